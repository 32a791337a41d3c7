//! A grid of heights as triangles. Each cell is split from (x + 1, z) to (x, z + 1), as Godot's colliders split it.

use super::{Grid, Lattice};
use glam::{DVec2, IVec2, Vec2, Vec3};

/// The cell under a position, and the way across it. Off the lattice, the nearest edge.
#[inline]
pub fn cell_at(lattice: &Lattice, position: DVec2) -> (IVec2, Vec2) {
    let indexes = lattice.locate(position);
    let cell = indexes.as_ivec2().min(lattice.size - 2).max(IVec2::ZERO);
    (cell, (indexes - cell.as_dvec2()).as_vec2().clamp(Vec2::ZERO, Vec2::ONE))
}

/// The height within a cell whose corners are in the order of [`Grid::quad`].
#[inline]
pub fn on_triangles([a, b, c, d]: [f32; 4], across: Vec2) -> f32 {
    if across.x + across.y > 1.0 {
        d + (c - d) * (1.0 - across.x) + (b - d) * (1.0 - across.y)
    } else if across.x == 1.0 {
        b
    } else if across.y == 1.0 {
        c
    } else {
        a + (b - a) * across.x + (c - a) * across.y
    }
}

#[inline]
pub fn height_at(grid: &Grid<f32>, lattice: &Lattice, position: DVec2) -> f32 {
    let (cell, across) = cell_at(lattice, position);
    on_triangles(grid.quad(cell), across)
}

#[inline(always)]
pub fn normal_of(gradient: Vec2) -> Vec3 {
    Vec3::new(-gradient.x, 1.0, -gradient.y).normalize()
}
