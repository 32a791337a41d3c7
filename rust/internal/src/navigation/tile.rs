//! The triangles of one tile, and the measure of how closely they lie to its floors.

use super::floors::Floors;
use super::scene::Scene;
use super::{patches, thinning};
use crate::grid::Rect;
use glam::{IVec2, Vec2};

/// How many metres a triangle may lie above or below the floors. A default agent reaches a waypoint from 1 m away.
pub const TOLERANCE: f32 = 0.4;
/// Where a bake ends within the terrain, its edge has a vertex every so many cells. So has the next bake's.
const SHARED_STEP: i32 = 4;
/// Heights are compared at least every so many cells.
const WIDEST_STRIDE: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// A corner of a cell.
    pub at: IVec2,
    pub height: f32,
}

#[derive(Debug, Default, PartialEq)]
pub struct Tile {
    pub cells: Rect,
    pub vertices: Vec<Vertex>,
    /// Clockwise from above.
    pub triangles: Vec<[u32; 3]>,
}

impl Tile {
    pub fn bake(scene: &Scene, key: IVec2) -> Self {
        let layout = &scene.layout;
        let cells_per_sample = scene.sources.terrain.inputs().cell_size / layout.cell_size();
        let site = Site {
            floors: Floors::of(scene, key),
            cells: layout.cells_of(key),
            all_cells: layout.cells,
            stride: (cells_per_sample as i32).clamp(1, WIDEST_STRIDE),
        };
        let least_island = scene.sources.settings.least_island;
        thinning::thinned(patches::cover(&site), &site, least_island * least_island)
    }

    /// Returns its vertices on the side that faces one way.
    pub fn border(&self, side: IVec2) -> impl Iterator<Item = Vertex> {
        let line = if side.element_sum() > 0 { self.cells.max } else { self.cells.min }.dot(side);
        self.vertices.iter().copied().filter(move |vertex| vertex.at.dot(side) == line)
    }
}

/// Whether two corners lie on the same side of some cells.
pub fn share_a_side(cells: Rect, a: IVec2, b: IVec2) -> bool {
    (a.cmpeq(b) & (a.cmpeq(cells.min) | a.cmpeq(cells.max))).any()
}

/// What a tile's triangles are fitted to.
pub struct Site {
    pub floors: Floors,
    pub cells: Rect,
    all_cells: Rect,
    stride: i32,
}

impl Site {
    pub fn is_on_border(&self, corner: IVec2) -> bool {
        share_a_side(self.cells, corner, corner)
    }

    /// Whether a corner must be a vertex, for a bake beside this one to join it.
    pub fn is_shared(&self, corner: IVec2) -> bool {
        share_a_side(self.all_cells, corner, corner) && (corner.x + corner.y) % SHARED_STEP == 0
    }

    /// Returns the corners in a box, both ends included, at which heights are compared.
    pub fn probes(&self, low: IVec2, high: IVec2) -> impl Iterator<Item = IVec2> {
        Rect::new((low + self.stride - 1) / self.stride, high / self.stride + 1).points().map(|step| step * self.stride)
    }

    pub fn fits_edge(&self, from: Vertex, to: Vertex, tolerance: f32) -> bool {
        let steps = ((to.at - from.at).abs().max_element() + self.stride - 1) / self.stride;
        (1..steps).all(|step| {
            let share = step as f32 / steps as f32;
            let place = from.at.as_vec2().lerp(to.at.as_vec2(), share);
            self.floors.pass_through(place, from.height + (to.height - from.height) * share, tolerance)
        })
    }

    /// Whether the inside of a triangle is close to the floors. Its edges are not tried.
    pub fn fits_triangle(&self, [a, b, c]: [Vertex; 3]) -> bool {
        let whole = (b.at - a.at).perp_dot(c.at - a.at);
        let rises = Vec2::new(b.height - a.height, c.height - a.height) / whole as f32;
        self.probes(a.at.min(b.at).min(c.at), a.at.max(b.at).max(c.at)).all(|probe| {
            let weights = IVec2::new((probe - a.at).perp_dot(c.at - a.at), (b.at - a.at).perp_dot(probe - a.at));
            let is_inside = weights.min_element() > 0 && weights.element_sum() < whole;
            !is_inside || self.floors.pass_through(probe.as_vec2(), a.height + rises.dot(weights.as_vec2()), TOLERANCE)
        })
    }
}
