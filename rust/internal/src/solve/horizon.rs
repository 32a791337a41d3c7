//! Coarse land beyond the terrain's edge, on rings whose cells grow with their distance.
//!
//! It is the natural ground, carried on, and each biome on the edge goes on outward. Wherever sculpting or earthworks have
//! moved the edge from that, the difference fades with distance, so there is no wall.

use super::natural::Recipe;
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice, TILE};
use crate::math::{lerp, smoothstep};
use crate::model::controls::BiomePixel;
use glam::{DVec2, Vec3};
use rayon::prelude::*;
use std::array::from_fn;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The cells along each side of a ring, and all round it.
pub const SIDE_CELLS: usize = 128;
pub const RING_CELLS: usize = 4 * SIDE_CELLS;
const MOST_RINGS: usize = 112;
/// A difference at the edge fades out over this share of the terrain's half size, or this many times itself.
const FADE_SHARE: f32 = 0.35;
const FADE_RUN: f32 = 8.0;

pub struct Horizon {
    distance: f32,
    /// The half sizes of each ring, in metres. The first is the terrain's edge.
    pub rings: Vec<DVec2>,
    /// Those that shape the ground at each vertex of the edge.
    biomes: Vec<BiomePixel>,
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
    pub fn position(&self, ring: usize, vertex: usize) -> Vec3 {
        let place = place_on(self.rings[ring], vertex).as_vec2();
        Vec3::new(place.x, self.heights[ring * RING_CELLS + vertex % RING_CELLS], place.y)
    }

    /// `old` is an earlier one on the same lattice, with its recipe. It is given back if nothing has changed.
    pub fn new(distance: f32, recipe: &Recipe, ground: &Grid<f32>, old: Option<(&Arc<Self>, &Recipe)>) -> Arc<Self> {
        let lattice = &recipe.settings.lattice;
        let on_edge = (0..RING_CELLS).map(|vertex| place_on(lattice.extent() * 0.5, vertex));
        let edge: Vec<_> = on_edge.clone().map(|place| height_at(ground, lattice, place)).collect();
        let biome_map = recipe.biome_map.as_ref().map(|uncovered| uncovered.map.on(lattice));
        let biomes: Vec<_> = on_edge.map(|place| biome_map.map_or([0; 3], |map| map.nearest(place))).collect();
        let old = old.filter(|(old, old_recipe)| {
            old.distance == distance && old.biomes == biomes && recipe.is_same_beyond(old_recipe)
        });
        let (rings, natural) = match old {
            Some((old, _)) if old.heights[..RING_CELLS] == edge => return old.clone(),
            Some((old, _)) => (old.rings.clone(), old.natural.clone()),
            None => {
                let rings = rings_around(lattice, distance.into());
                let natural = Arc::new(natural_on(&rings, &biomes, recipe));
                (rings, natural)
            }
        };
        let mut heights = natural.to_vec();
        let mut differences: Vec<_> = edge.iter().zip(natural.iter()).map(|(edge, natural)| edge - natural).collect();
        let least_run = rings[0].max_element() as f32 * FADE_SHARE;
        for (ring, heights) in rings.iter().zip(heights.chunks_mut(RING_CELLS)).skip(1) {
            let beyond = (ring.x - rings[0].x) as f32;
            differences = spread(&differences);
            for (height, difference) in heights.iter_mut().zip(&differences) {
                *height += difference * smoothstep(1.0 - beyond / least_run.max(difference.abs() * FADE_RUN));
            }
        }
        heights[..RING_CELLS].copy_from_slice(&edge);
        Arc::new(Self { distance, rings, biomes, natural, heights })
    }
}

/// Each ring is larger than the last by one ratio, which keeps their cells square until there would be too many.
fn rings_around(lattice: &Lattice, distance: f64) -> Vec<DVec2> {
    let half = lattice.extent() * 0.5;
    let growth = libm::log1p(distance / half.max_element());
    let count = (growth * SIDE_CELLS as f64 * 0.5).ceil().clamp(2.0, MOST_RINGS as f64);
    (0..=count as usize).map(|ring| half + half.max_element() * libm::expm1(growth * ring as f64 / count)).collect()
}

/// Returns values on a ring as they are on the next, a little blurred.
fn spread(values: &[f32]) -> Vec<f32> {
    let around = |vertex: usize| [vertex + RING_CELLS - 1, vertex, vertex + 1].map(|near| values[near % RING_CELLS]);
    (0..RING_CELLS).map(|vertex| around(vertex).iter().sum::<f32>() / 3.0).collect()
}

/// Returns each biome that is on the edge, with its share of every vertex of some rings.
fn shares_of(biomes: &[BiomePixel], ring_count: usize) -> Vec<(u8, Vec<f32>)> {
    let ids: BTreeSet<_> = biomes.iter().flat_map(|&[first, second, _]| [first, second]).collect();
    let of_id = |id: u8| {
        let on_edge = |&[first, second, share]: &BiomePixel| {
            lerp((first == id).into(), (second == id).into(), f32::from(share) / 255.0)
        };
        let rings =
            std::iter::successors(Some(biomes.iter().map(on_edge).collect()), |ring: &Vec<f32>| Some(spread(ring)));
        (id, rings.take(ring_count).flatten().collect())
    };
    ids.into_iter().map(of_id).collect()
}

fn natural_on(rings: &[DVec2], biomes: &[BiomePixel], recipe: &Recipe) -> Vec<f32> {
    let shares = shares_of(biomes, rings.len());
    let mut heights = vec![0.0; rings.len() * RING_CELLS];
    heights.par_chunks_mut(TILE * TILE).enumerate().for_each(|(batch, heights)| {
        let place = |index: usize| place_on(rings[(index / RING_CELLS).min(rings.len() - 1)], index);
        let places = from_fn(|axis| from_fn(|row| from_fn(|i| place((batch * TILE + row) * TILE + i)[axis] as f32)));
        let shares = shares.iter().map(|(id, shares)| (*id, &shares[batch * TILE * TILE..]));
        heights.copy_from_slice(&recipe.ground_at(&places, shares).as_flattened()[..heights.len()]);
    });
    heights
}
