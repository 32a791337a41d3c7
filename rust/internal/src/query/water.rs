//! Questions about the water at one place. It is measured against the heightfield, whatever has been dug under that.

use crate::grid::triangles::{cell_at, on_triangles};
use crate::solve::water::DRY;
use crate::terrain::Terrain;
use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

impl Terrain {
    /// Returns the water's level and its depth. `None` on dry land. Beyond the edge, only the sea goes on.
    #[inline]
    pub fn water_at(&self, position: DVec2) -> Option<[f32; 2]> {
        let (cell, across) = cell_at(&self.lattice, position);
        let levels = self.water().levels_around(cell);
        if levels[0] == DRY {
            return None;
        }
        let level = on_triangles(levels, across);
        let depth = level - on_triangles(self.heights().quad(cell), across);
        let is_there = self.lattice.holds(position) || Some(level) == self.water().sea_level();
        (depth > 0.0 && is_there).then_some([level, depth])
    }

    /// It is 0 on dry land.
    #[inline]
    pub fn water_depth(&self, position: DVec2) -> f32 {
        self.water_at(position).map_or(0.0, |[_, depth]| depth)
    }

    /// Whether a triangle of the ground is anywhere more than `deepest` metres under water. One in a cave below is not.
    pub fn is_too_deep_to_wade(&self, triangle: [Vec3; 3], deepest: f32) -> bool {
        let is_too_deep = |place: Vec3| {
            let water = self.water_at(place.xz().as_dvec2());
            water.is_some_and(|[level, depth]| depth > deepest && place.y > level - depth - self.inputs.cell_size)
        };
        !self.water().is_empty()
            && (triangle.into_iter().any(is_too_deep) || is_too_deep(triangle.iter().sum::<Vec3>() / 3.0))
    }

    /// Returns the water's velocity in metres a second, along X and Z. It is zero on dry land.
    pub fn water_flow(&self, position: DVec2) -> Vec2 {
        if self.water_at(position).is_none() || !self.lattice.holds(position) {
            return Vec2::ZERO;
        }
        let (cell, across) = cell_at(&self.lattice, position);
        let corners = self.water().currents.quad(cell).map(|current| current.velocity());
        Vec2::new(on_triangles(corners.map(|at| at.x), across), on_triangles(corners.map(|at| at.y), across))
    }
}
