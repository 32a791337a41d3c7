//! The heightfield under one square of chunks, as the volume sees it.
//!
//! Marching cubes and the collar both take their ground vertices from here, so they meet to the bit.

use super::{CELLS, Ground, Vertex};
use crate::grid::triangles::normal_of;
use crate::grid::{Rect, TILE};
use crate::math::{clamp, min};
use glam::{IVec2, Vec3, vec2};

/// Points along a side of a chunk's field: its cells' corners, and one more all round for the normals.
pub const POINTS: usize = CELLS as usize + 3;
/// A vertex stays this share of an edge from its ends, so that no two coincide.
pub const APART: f32 = 1.0 / 256.0;

pub struct Columns<'a> {
    pub ground: &'a Ground<'a>,
    /// They may run past the terrain's edge, which repeats.
    pub samples: Rect,
    pub heights: Vec<f32>,
    /// The highest point of each that is not above the ground, and the share of a cell that the ground is above it.
    pub levels: Vec<i32>,
    pub parts: Vec<f32>,
    pub normals: Vec<Vec3>,
    /// Turns height above the ground into distance from it.
    pub scales: Vec<f32>,
}

impl<'a> Columns<'a> {
    pub fn new(ground: &'a Ground<'a>, square: IVec2) -> Self {
        let samples = Rect::sized(square * CELLS - 1, IVec2::splat(POINTS as i32));
        let cell = ground.lattice.spacing.x;
        let last = ground.lattice.size - 1;
        let wide = samples.grow(1);
        let around = ground.heights.read(wide);
        let normal = |at: IVec2| {
            let span = ((at + 1).clamp(IVec2::ZERO, last) - (at - 1).clamp(IVec2::ZERO, last)).max(IVec2::ONE);
            let rise = |axis: IVec2| around[wide.index(at + axis)] - around[wide.index(at - axis)];
            normal_of(vec2(rise(IVec2::X), rise(IVec2::Y)) * (1.0 / (span.as_vec2() * cell as f32)))
        };
        let (heights, normals): (Vec<_>, Vec<_>) =
            samples.points().map(|at| (around[wide.index(at)], normal(at))).unzip();
        let split = |&height: &f32| {
            let cells = f64::from(height) / cell;
            let level = cells as i32 - i32::from(cells < f64::from(cells as i32));
            (level, min((cells - f64::from(level)) as f32, 1.0 - f32::EPSILON))
        };
        let (levels, parts) = heights.iter().map(split).unzip();
        Self {
            scales: normals.iter().map(|normal| normal.y).collect(),
            ground,
            samples,
            heights,
            levels,
            parts,
            normals,
        }
    }

    /// The cells of the square that are on the terrain.
    pub fn cells(&self) -> Rect {
        Rect::new(self.samples.min + 1, (self.samples.max - 2).min(self.ground.lattice.size - 1))
    }

    /// Cells from the ground to a level of a column.
    #[inline(always)]
    pub fn distance(&self, column: usize, level: i32) -> f32 {
        ((level - self.levels[column]) as f32 - self.parts[column]) * self.scales[column]
    }

    /// The lowest and highest level of the cubes that the ground passes through, in the cell after a column.
    #[inline]
    pub fn span(&self, column: usize) -> [i32; 2] {
        let [a, b, c, d] = [0, 1, POINTS, POINTS + 1].map(|step| self.levels[column + step]);
        [a.min(b).min(c).min(d), a.max(b).max(c).max(d)]
    }

    /// The columns on a bed or a platform.
    pub fn pinned(&self) -> impl Iterator<Item = usize> {
        let is_pinned = |at: IVec2| {
            let pins = self.ground.pins.get(at >> TILE.ilog2());
            pins.is_some_and(|pins| pins[at.y as usize % TILE] >> (at.x as usize % TILE) & 1 == 1)
        };
        let any = self.samples.tiles().points().any(|key| self.ground.pins.get(key).is_some());
        let samples = if any { self.samples } else { Rect::default() };
        samples.points().enumerate().filter(move |&(_, at)| is_pinned(at)).map(|(column, _)| column)
    }

    /// The heightfield's own vertex.
    pub fn vertex(&self, sample: IVec2) -> Vertex {
        let column = self.samples.index(sample);
        let at = self.ground.lattice.position(sample).as_vec2();
        Vertex::on_ground(Vec3::new(at.x, self.heights[column], at.y), self.normals[column])
    }

    /// Where the heightfield's edge from `sample`, one step along `way`, crosses a level.
    pub fn crossing(&self, sample: IVec2, way: IVec2, level: i32) -> Vertex {
        let lattice = &self.ground.lattice;
        let [near, far] = [sample, sample + way].map(|at| self.samples.index(at));
        let above = |column: usize| (level - self.levels[column]) as f32 - self.parts[column];
        let across = clamp(above(near) / (above(near) - above(far)), APART, 1.0 - APART);
        let at = (lattice.position(sample) + way.as_dvec2() * (lattice.spacing.x * f64::from(across))).as_vec2();
        let height = (f64::from(level) * lattice.spacing.x) as f32;
        Vertex::on_ground(Vec3::new(at.x, height, at.y), self.normals[near].lerp(self.normals[far], across).normalize())
    }
}
