//! Questions about the heightfield at one place.

use crate::grid::triangles::{cell_at, height_at, normal_of, on_triangles};
use crate::grid::{CELL_CORNERS, Rect, TILE};
use crate::math::{max, min, terraced};
use crate::simd::vectorized;
use crate::terrain::Terrain;
use glam::{DVec2, IVec2, Vec2, Vec3, vec2};
use rayon::prelude::*;

/// The range of no heights at all.
const EMPTY: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];

impl Terrain {
    /// `None` off the terrain.
    #[inline]
    pub fn height(&self, position: DVec2) -> Option<f32> {
        self.lattice.holds(position).then(|| height_at(self.heights(), &self.lattice, position))
    }

    /// Whether the heightfield has a hole at a position. Its heights go on across one.
    #[inline]
    pub fn is_hole(&self, position: DVec2) -> bool {
        self.caves().openings.is_hole(&self.lattice, position)
    }

    /// The smooth normal that the ground is lit by.
    pub fn normal(&self, position: DVec2) -> Option<Vec3> {
        self.lattice.holds(position).then(|| normal_of(self.gradient(position)))
    }

    pub(super) fn natural_height(&self, position: DVec2) -> f32 {
        let (cell, across) = cell_at(&self.lattice, position);
        on_triangles(self.natural_heights().quad(cell).map(|height| terraced(height, self.inputs.height_step)), across)
    }

    pub(super) fn gradient(&self, position: DVec2) -> Vec2 {
        let (cell, across) = cell_at(&self.lattice, position);
        let corners = CELL_CORNERS.map(|corner| self.sample_gradient(cell + corner));
        vec2(on_triangles(corners.map(|at| at.x), across), on_triangles(corners.map(|at| at.y), across))
    }

    /// Central differences, and one-sided ones at the edge.
    pub(super) fn sample_gradient(&self, sample: IVec2) -> Vec2 {
        let along = |axis: IVec2| {
            let low = (sample - axis).max(IVec2::ZERO);
            let high = (sample + axis).min(self.lattice.size - 1);
            (self.heights().get(high) - self.heights().get(low))
                / ((high - low).element_sum() as f32 * self.inputs.cell_size)
        };
        vec2(along(IVec2::X), along(IVec2::Y))
    }

    /// The lowest and highest sample in a rectangle.
    pub fn height_range(&self, rect: Rect) -> [f32; 2] {
        let of_tile = |key: IVec2| {
            let part = rect.intersect(Rect::of_tile(key)).shift(-Rect::of_tile(key).min);
            let mut low = [f32::INFINITY; TILE];
            let mut high = [f32::NEG_INFINITY; TILE];
            vectorized!(for row in
                self.heights().tile(key).iter().flat_map(|tile| &tile[part.min.y as usize..part.max.y as usize])
            {
                for x in 0..TILE {
                    low[x] = min(low[x], row[x]);
                    high[x] = max(high[x], row[x]);
                }
            });
            (part.min.x as usize..part.max.x as usize).map(|x| [low[x], high[x]]).fold(EMPTY, widen)
        };
        let keys: Vec<_> = rect.tiles().points().collect();
        keys.into_par_iter().with_min_len(32).map(of_tile).reduce(|| EMPTY, widen)
    }
}

fn widen([low, high]: [f32; 2], [other_low, other_high]: [f32; 2]) -> [f32; 2] {
    [min(low, other_low), max(high, other_high)]
}
