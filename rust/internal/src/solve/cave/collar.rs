//! The ring of triangles that joins marching cubes to the heightfield.
//!
//! Heightfield colliders can only leave out all six triangles around a sample, so more are cut out than marching
//! cubes replaces. The collar puts those back, each split at every vertex that marching cubes has on its sides.

use super::columns::Columns;
use super::openings::{Marks, triangle};
use super::{CELLS, Surface, Vertex};
use glam::IVec2;
use std::collections::BTreeMap;

/// Adds each triangle to the chunk that it starts in, by level.
pub fn add(columns: &Columns, marks: &Marks, chunks: &mut BTreeMap<i32, Surface>) {
    for cell in columns.cells().points().filter(|&cell| marks.has_cut(cell) && !marks.is_open(cell)) {
        for is_far_half in
            [false, true].into_iter().filter(|&far| marks.is_cut(cell, far) && !marks.is_holed(cell, far))
        {
            let surface = chunks.entry(columns.span(columns.samples.index(cell))[0].div_euclid(CELLS)).or_default();
            let [corner, along_x, along_z] = triangle(cell, is_far_half);
            let outward = if is_far_half { 1 } else { -1 };
            let [first, second] = [(along_x, IVec2::Y), (along_z, IVec2::X)].map(|(end, aside)| {
                let side = side(columns, [corner, end], marks.is_open(cell + aside * outward));
                side.into_iter().map(|vertex| surface.push(vertex)).collect::<Vec<_>>()
            });
            let corner = surface.push(columns.vertex(corner));
            let end = first[first.len() - 1];
            surface.indices.extend([corner, first[0], second[0]]);
            surface.indices.extend(first.windows(2).flat_map(|pair| [pair[0], pair[1], second[0]]));
            surface.indices.extend(second.windows(2).flat_map(|pair| [end, pair[1], pair[0]]));
        }
    }
}

/// The vertices after `from` on the way to the next sample.
fn side(columns: &Columns, [from, to]: [IVec2; 2], is_split: bool) -> Vec<Vertex> {
    let [start, end] = [from, to].map(|at| columns.levels[columns.samples.index(at)]);
    let levels = (start.min(end) + 1..=start.max(end)).filter(|_| is_split);
    let mut vertices: Vec<_> = levels.map(|level| columns.crossing(from.min(to), (to - from).abs(), level)).collect();
    if start > end {
        vertices.reverse();
    }
    vertices.push(columns.vertex(to));
    vertices
}
