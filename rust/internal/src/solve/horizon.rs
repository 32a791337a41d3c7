//! Coarse land beyond the terrain's edge, on rings whose cells grow with their distance.
//!
//! It is the natural ground, carried on. Wherever paint, sculpting or earthworks have moved the terrain's edge from that,
//! the difference is spread over the nearest rings, so there is no wall.

use super::natural::Recipe;
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice, TILE};
use crate::math::smoothstep;
use glam::DVec2;
use rayon::prelude::*;
use std::array::from_fn;
use std::sync::Arc;

/// The cells along each side of a ring, and all round it.
pub const SIDE_CELLS: usize = 128;
pub const RING_CELLS: usize = 4 * SIDE_CELLS;
const MOST_RINGS: usize = 112;
/// A difference at the edge fades out over this many rings.
pub const BLEND_RINGS: usize = 20;

pub struct Horizon {
    distance: f32,
    /// The half sizes of each ring, in metres. The first is the terrain's edge.
    pub rings: Vec<DVec2>,
    natural: Arc<Vec<f32>>,
    /// Of each ring in turn, clockwise from its north-west corner.
    pub heights: Vec<f32>,
}

/// Returns the place of a vertex on a ring of some half sizes.
pub fn place_on(half: DVec2, vertex: usize) -> DVec2 {
    let along = (vertex % SIDE_CELLS) as f64 / SIDE_CELLS as f64 * 2.0 - 1.0;
    let on_square = [[along, -1.0], [1.0, along], [-along, 1.0], [-1.0, -along]];
    DVec2::from(on_square[vertex / SIDE_CELLS % 4]) * half
}

impl Horizon {
    /// `old` is an earlier one on the same lattice, with its recipe. It is given back if nothing has changed.
    pub fn new(distance: f32, recipe: &Recipe, ground: &Grid<f32>, old: Option<(&Arc<Self>, &Recipe)>) -> Arc<Self> {
        let lattice = &recipe.settings.lattice;
        let old = old.filter(|(old, old_recipe)| old.distance == distance && recipe.is_same_beyond(old_recipe));
        let on_edge = |vertex| height_at(ground, lattice, place_on(lattice.extent() * 0.5, vertex));
        let edge: Vec<_> = (0..RING_CELLS).map(on_edge).collect();
        let (rings, natural) = match old {
            Some((old, _)) if old.heights[..RING_CELLS] == edge => return old.clone(),
            Some((old, _)) => (old.rings.clone(), old.natural.clone()),
            None => {
                let rings = rings_around(lattice, distance.into());
                let natural = Arc::new(natural_on(&rings, recipe));
                (rings, natural)
            }
        };
        let mut heights = natural.to_vec();
        let mut differences: Vec<_> = edge.iter().zip(natural.iter()).map(|(edge, natural)| edge - natural).collect();
        let blended = BLEND_RINGS.min(rings.len());
        for (ring, heights) in heights.chunks_mut(RING_CELLS).enumerate().take(blended).skip(1) {
            let around = |vertex: usize| {
                [vertex + RING_CELLS - 1, vertex, vertex + 1].map(|near| differences[near % RING_CELLS])
            };
            differences = (0..RING_CELLS).map(|vertex| around(vertex).iter().sum::<f32>() / 3.0).collect();
            let kept = smoothstep(1.0 - ring as f32 / BLEND_RINGS as f32);
            for (height, difference) in heights.iter_mut().zip(&differences) {
                *height += difference * kept;
            }
        }
        heights[..RING_CELLS].copy_from_slice(&edge);
        Arc::new(Self { distance, rings, natural, heights })
    }
}

/// Each ring is larger than the last by one ratio, which keeps their cells square until there would be too many.
fn rings_around(lattice: &Lattice, distance: f64) -> Vec<DVec2> {
    let half = lattice.extent() * 0.5;
    let growth = libm::log1p(distance / half.max_element());
    let count = (growth * SIDE_CELLS as f64 * 0.5).ceil().clamp(2.0, MOST_RINGS as f64);
    (0..=count as usize).map(|ring| half + half.max_element() * libm::expm1(growth * ring as f64 / count)).collect()
}

fn natural_on(rings: &[DVec2], recipe: &Recipe) -> Vec<f32> {
    let mut heights = vec![0.0; rings.len() * RING_CELLS];
    heights.par_chunks_mut(TILE * TILE).enumerate().for_each(|(batch, heights)| {
        let place = |index: usize| place_on(rings[(index / RING_CELLS).min(rings.len() - 1)], index);
        let places = from_fn(|axis| from_fn(|row| from_fn(|i| place((batch * TILE + row) * TILE + i)[axis] as f32)));
        heights.copy_from_slice(&recipe.unpainted_at(&places).as_flattened()[..heights.len()]);
    });
    heights
}
