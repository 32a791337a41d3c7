//! A coarse surface that lies inside the ground as it is drawn, so that it hides only what the ground does.
//!
//! Each of its vertices is under the lowest that the drawn mesh can morph to in any block around it. Blocks are left out
//! near holes, and wherever a cave comes up to them.

use super::Mesh;
use crate::grid::Rect;
use crate::solve::cave::CELLS;
use crate::terrain::Terrain;
use glam::{IVec2, Vec3, Vec3Swizzles};

/// The drawn mesh is finer than its own grid for up to this many of its cells around an opening.
const REFINED_CELLS: i32 = 4;

/// What lies under one mesh of the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Underside {
    /// The samples of the mesh.
    samples: Rect,
    level: u32,
    /// The samples along a block's side.
    step: i32,
    /// The corners of the blocks, counted from the mesh's first sample, and the height at each.
    corners: Rect,
    heights: Vec<f32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Occluder {
    pub vertices: Vec<Vec3>,
    pub indices: Vec<u32>,
}

impl Underside {
    /// `mesh` is that of some samples at a level. A block is `block_cells` of its cells along a side.
    pub fn of(mesh: &Mesh, terrain: &Terrain, samples: Rect, level: u32, block_cells: i32) -> Self {
        let samples = samples.intersect(terrain.lattice().rect());
        let cells = Rect::sized(IVec2::ZERO, samples.size() - 1).blocks(1 << level);
        let grid = Rect::sized(IVec2::ZERO, cells.max + 1);
        // The engine tests depth in few, large pixels. A cell of the mesh is about as large on the screen as one of those.
        let allowance = terrain.inputs().cell_size * (1 << level) as f32;
        let lowest_at = |vertex: IVec2| {
            let index = grid.index(vertex);
            let [to_next, to_after, _] = mesh.attributes[index].morph;
            mesh.positions[index][1] + to_next.min(to_next + to_after).min(0.0)
        };
        let lowest_around = |corner: IVec2| {
            let around = Rect::sized(corner * block_cells, IVec2::ONE).grow(block_cells).intersect(grid);
            around.points().map(lowest_at).fold(f32::INFINITY, f32::min) - allowance
        };
        let corners = Rect::sized(IVec2::ZERO, cells.blocks(block_cells).max + 1);
        Self {
            samples,
            level,
            step: block_cells << level,
            corners,
            heights: corners.points().map(lowest_around).collect(),
        }
    }

    fn sample_at(&self, corner: IVec2) -> IVec2 {
        (self.samples.min + corner * self.step).min(self.samples.max - 1)
    }

    fn is_solid(&self, block: IVec2, terrain: &Terrain) -> bool {
        let samples = Rect::new(self.sample_at(block), self.sample_at(block + 1) + 1);
        let corners = Rect::sized(block, IVec2::splat(2)).points();
        let lowest = corners.map(|corner| self.heights[self.corners.index(corner)]).fold(f32::INFINITY, f32::min);
        let area = terrain.lattice().area_of(samples);
        let comes_up = |[low, high]: [Vec3; 2]| {
            high.y >= lowest && low.xz().as_dvec2().cmple(area.high).all() && high.xz().as_dvec2().cmpge(area.low).all()
        };
        let caves = terrain.caves();
        let squares = samples.grow(1).blocks(CELLS);
        !caves.openings.may_cut(samples.grow(REFINED_CELLS << self.level))
            && !caves.chunks_in(squares).any(|surface| comes_up(surface.bounds))
    }
}

impl Occluder {
    pub fn of<'a>(undersides: impl IntoIterator<Item = &'a Underside>, terrain: &Terrain) -> Self {
        let mut occluder = Self::default();
        for underside in undersides {
            let corners = underside.corners;
            let first = occluder.vertices.len();
            for (corner, &height) in corners.points().zip(&underside.heights) {
                let place = terrain.lattice().position(underside.sample_at(corner)).as_vec2();
                occluder.vertices.push(Vec3::new(place.x, height, place.y));
            }
            let blocks = Rect::new(corners.min, corners.max - 1).points();
            for block in blocks.filter(|&block| underside.is_solid(block, terrain)) {
                let halves = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::X, IVec2::ONE, IVec2::Y];
                occluder.indices.extend(halves.map(|step| (first + corners.index(block + step)) as u32));
            }
        }
        occluder
    }
}
