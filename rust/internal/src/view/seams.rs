//! The triangles of a grid of vertices.
//!
//! Where a chunk meets a coarser one it leaves out every second vertex of that edge, and takes the coarser chunk's
//! values for the rest. So the meshes are closed as they stand, under any material.

use super::CHUNK_CELLS;
use crate::grid::Rect;
use glam::{IVec2, ivec2};
use std::sync::OnceLock;

/// Which edges and corners of a grid of vertices touch a coarser chunk.
pub struct Seams {
    pub last: IVec2,
    pub coarser: u16,
}

impl Seams {
    #[inline]
    fn is_coarser(&self, toward: IVec2) -> bool {
        toward != IVec2::ZERO && self.coarser >> (toward.y * 3 + toward.x + 4) & 1 == 1
    }

    /// -1 on the first row or column, 1 on the last, and otherwise 0.
    #[inline]
    fn border(&self, vertex: IVec2) -> IVec2 {
        IVec2::from(vertex.cmpeq(self.last)) - IVec2::from(vertex.cmpeq(IVec2::ZERO))
    }

    #[inline]
    pub fn is_shared(&self, vertex: IVec2) -> bool {
        let border = self.border(vertex);
        border != IVec2::ZERO
            && [border, border * IVec2::X, border * IVec2::Y].into_iter().any(|toward| self.is_coarser(toward))
    }

    /// Returns the vertices that it has in common with coarser chunks.
    pub fn shared(&self) -> impl Iterator<Item = IVec2> {
        let rows = 0..if self.coarser == 0 { 0 } else { self.last.y + 1 };
        let on_border = rows.flat_map(|z| {
            let step = if z == 0 || z == self.last.y { 1 } else { self.last.x as usize };
            (0..=self.last.x).step_by(step).map(move |x| ivec2(x, z))
        });
        on_border.filter(|&vertex| self.is_shared(vertex))
    }

    /// A vertex that the coarser neighbour lacks slides along the edge onto the next. Sliding backward on the near
    /// edges and forward on the far ones flattens no triangle at a corner.
    pub fn used(&self, vertex: IVec2) -> IVec2 {
        let border = self.border(vertex);
        match (border.x, border.y) {
            (0, side) if vertex.x % 2 == 1 && self.is_coarser(border) => vertex + ivec2(side, 0),
            (side, 0) if vertex.y % 2 == 1 && self.is_coarser(border) => vertex + ivec2(0, side),
            _ => vertex,
        }
    }

    pub fn indices(&self) -> Vec<u32> {
        /// Those of a whole chunk, for each set of coarser neighbours.
        static OF_CHUNKS: [OnceLock<Vec<u32>>; 1 << 9] = [const { OnceLock::new() }; 1 << 9];
        match OF_CHUNKS.get(usize::from(self.coarser)).filter(|_| self.last == IVec2::splat(CHUNK_CELLS)) {
            Some(known) => known.get_or_init(|| self.new_indices()).clone(),
            None => self.new_indices(),
        }
    }

    fn new_indices(&self) -> Vec<u32> {
        let width = self.last.x as u32 + 1;
        let cells = Rect::sized(IVec2::ZERO, self.last);
        let mut indices = Vec::with_capacity(cells.area() * 6);
        let inner = if self.coarser == 0 { cells } else { cells.grow(-1) };
        for z in 0..self.last.y {
            for cell in (0..self.last.x).map(|x| ivec2(x, z)) {
                let first = cell.y as u32 * width + cell.x as u32;
                if inner.contains(cell) {
                    indices.extend_from_slice(&[
                        first,
                        first + 1,
                        first + width,
                        first + 1,
                        first + width + 1,
                        first + width,
                    ]);
                    continue;
                }
                let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| self.used(cell + corner));
                let [a, b, c, d] = corners.map(|at| at.y as u32 * width + at.x as u32);
                indices.extend(
                    [[a, b, c], [b, d, c]].into_iter().filter(|[a, b, c]| a != b && b != c && a != c).flatten(),
                );
            }
        }
        indices
    }
}
