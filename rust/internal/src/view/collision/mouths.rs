//! Where the caves' triangles meet the heightfield.
//!
//! A heightfield cannot go on under a cave's floor, so it sinks toward the mouth instead, as an apron. The cave's collider
//! takes over that ground at its true height, and has its own apron beyond.

use super::apron::{Triangle, sinking};
use crate::grid::Rect;
use crate::solve::cave::{CELLS, Surface};
use crate::terrain::Terrain;
use glam::{IVec2, Vec3, Vec3Swizzles};

/// A vertex that is within this share of a cell from a sample is that sample.
const SAME_PLACE: f32 = 0.01;

/// The cells from each sample to the nearest mouth, counted along the axes and the diagonals.
pub struct Mouths {
    samples: Rect,
    cells: Vec<i32>,
}

impl Mouths {
    /// Measures some samples, up to `reach` cells from the mouths of all caves.
    pub fn near(terrain: &Terrain, samples: Rect, reach: i32) -> Self {
        let surfaces = terrain.caves().chunks_in(samples.grow(reach + 1).blocks(CELLS));
        Self::measure(surfaces.flat_map(|surface| shared_samples(terrain, surface)), samples, reach)
    }

    fn measure(shared: impl Iterator<Item = IVec2>, samples: Rect, reach: i32) -> Self {
        let mut shared: Vec<_> = shared.collect();
        shared.sort_unstable_by_key(IVec2::to_array);
        shared.dedup();
        let mut cells = vec![reach; samples.area()];
        for mouth in shared {
            for at in Rect::sized(mouth, IVec2::ONE).grow(reach).intersect(samples).points() {
                let known = &mut cells[samples.index(at)];
                *known = (at - mouth).abs().max_element().min(*known);
            }
        }
        Self { samples, cells }
    }

    pub fn cells_to(&self, sample: IVec2) -> i32 {
        self.cells[self.samples.index(sample)]
    }
}

fn ground_at(terrain: &Terrain, sample: IVec2) -> Vec3 {
    let place = terrain.lattice().position(sample).as_vec2();
    Vec3::new(place.x, terrain.heights().get(sample), place.y)
}

/// Returns the samples of the heightfield that are vertices of a cave's chunk too.
fn shared_samples(terrain: &Terrain, surface: &Surface) -> impl Iterator<Item = IVec2> {
    let on_ground = surface.vertices.iter().filter(|vertex| vertex.depth == 0.0);
    on_ground.filter_map(|vertex| {
        let sample = terrain.lattice().nearest(vertex.position.xz().as_dvec2());
        let is_same = ground_at(terrain, sample).distance(vertex.position) <= SAME_PLACE * terrain.inputs().cell_size;
        (is_same && !terrain.caves().openings.is_cut(sample)).then_some(sample)
    })
}

/// Returns the ground around a chunk's mouths. It is true for `apron` cells, and then sinks for as many.
pub fn verge(terrain: &Terrain, surface: &Surface, apron: i32) -> Vec<Triangle> {
    let reach = 2 * apron;
    let around = |sample: IVec2| Rect::sized(sample, IVec2::ONE).grow(reach);
    let samples = shared_samples(terrain, surface).map(around).fold(Rect::default(), Rect::union);
    let samples = samples.intersect(terrain.lattice().rect());
    let mouths = Mouths::measure(shared_samples(terrain, surface), samples, reach);
    let is_wanted = |corners: &[IVec2; 3]| {
        corners.iter().any(|&corner| mouths.cells_to(corner) < reach)
            && !corners.iter().any(|&corner| terrain.caves().openings.is_cut(corner))
    };
    let sunk = |sample: IVec2| {
        ground_at(terrain, sample) - Vec3::Y * sinking((mouths.cells_to(sample) - apron) as f32 / apron as f32)
    };
    let halves = |cell: IVec2| [[cell, cell + IVec2::X, cell + IVec2::Y], [cell + IVec2::X, cell + 1, cell + IVec2::Y]];
    let cells = Rect::new(samples.min, samples.max - 1);
    cells.points().flat_map(halves).filter(is_wanted).map(|corners| corners.map(sunk)).collect()
}
