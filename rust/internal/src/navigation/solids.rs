//! Samples a scene in the columns over a tile's cells.
//!
//! The ground is read at each cell's middle. A triangle counts in every cell that it passes through, so that no wall is
//! too thin to block the way. A column's solids do not depend on which tile it is read for.

use super::layout::Layout;
use super::scene::Scene;
use crate::geometry::Area;
use crate::grid::Rect;
use crate::grid::triangles::{cell_at, on_triangles};
use crate::solve::cave::CELLS;
use crate::structures::Quality;
use glam::{DVec3, IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};

#[derive(Clone, Copy)]
pub struct Solid {
    pub bottom: f32,
    pub top: f32,
    /// Whether its top is level enough to stand on.
    pub is_walkable: bool,
}

pub struct Solids {
    pub window: Rect,
    /// One for each column. Its heights are NaN where the heightfield is cut.
    pub ground: Vec<Solid>,
    /// All the rest, each with its column, in order of column.
    pub others: Vec<(u32, Solid)>,
}

impl Solids {
    pub fn of(scene: &Scene, key: IVec2) -> Self {
        let layout = &scene.layout;
        let window = layout.window_of(key);
        let max_gradient = scene.sources.settings.agent.max_gradient();
        let mut solids = Self { window, ground: read_ground(scene, window, max_gradient), others: Vec::new() };
        each_triangle(scene, key, |triangle| solids.add_triangle(triangle, layout, max_gradient));
        solids.others.sort_by_key(|&(column, _)| column);
        solids
    }

    fn add_triangle(&mut self, triangle: [Vec3; 3], layout: &Layout, max_gradient: f32) {
        let corners = triangle.map(|corner| {
            let cell = layout.corners.locate(corner.xz().as_dvec2());
            DVec3::new(cell.x, corner.y.into(), cell.y)
        });
        let normal = (triangle[2] - triangle[0]).cross(triangle[1] - triangle[0]);
        let is_walkable = normal.y > 0.0 && normal.xz().length() <= normal.y * max_gradient;
        let rise_per_cell = (-normal.xz() / normal.y * layout.cell_size()).as_dvec2();
        let mut row = Vec::new();
        let mut part = Vec::new();
        for z in cells_crossed(&corners, 2, [self.window.min.y, self.window.max.y]) {
            clip_to_cell(&corners, 2, z, &mut row);
            for x in cells_crossed(&row, 0, [self.window.min.x, self.window.max.x]) {
                clip_to_cell(&row, 0, x, &mut part);
                let Some([bottom, top]) = span_of(&part, 1) else { continue };
                let from_corner = ivec2(x, z).as_dvec2() + 0.5 - corners[0].xz();
                let at_middle = corners[0].y + rise_per_cell.dot(from_corner);
                let top = if is_walkable { at_middle.clamp(bottom, top) } else { top };
                let solid = Solid { bottom: bottom as f32, top: top as f32, is_walkable };
                self.others.push((self.window.index(ivec2(x, z)) as u32, solid));
            }
        }
    }
}

fn read_ground(scene: &Scene, window: Rect, max_gradient: f32) -> Vec<Solid> {
    let terrain = &*scene.sources.terrain;
    let lattice = terrain.lattice();
    let samples = lattice.points_in(scene.layout.area_of(window));
    let heights = terrain.heights().read(samples);
    let width = samples.size().x as usize;
    let openings = &terrain.caves().openings;
    let may_be_cut = openings.may_cut(samples);
    let max_rise = max_gradient * terrain.inputs().cell_size;
    let under = |cell: IVec2| cell_at(lattice, scene.layout.middle_of(cell));
    let columns: Vec<_> = (window.min.x..window.max.x).map(|x| under(ivec2(x, window.min.y))).collect();

    let mut ground = Vec::with_capacity(window.area());
    for z in window.min.y..window.max.y {
        let (row, down) = under(ivec2(window.min.x, z));
        for (x, (column, along)) in (window.min.x..).zip(&columns) {
            let first = samples.index(ivec2(column.x, row.y));
            let quad = [first, first + 1, first + width, first + width + 1].map(|index| heights[index]);
            let across = Vec2::new(along.x, down.y);
            let right_angle = if across.element_sum() > 1.0 { quad[3] } else { quad[0] };
            let rise = Vec2::new(quad[1] - right_angle, quad[2] - right_angle);
            let is_cut = may_be_cut && openings.cuts(lattice, scene.layout.middle_of(ivec2(x, z)));
            let top = if is_cut { f32::NAN } else { on_triangles(quad, across) };
            ground.push(Solid { bottom: top, top, is_walkable: rise.length_squared() <= max_rise * max_rise });
        }
    }
    ground
}

/// Visits the triangles of the caves, the structures and the extras that may reach a tile.
fn each_triangle(scene: &Scene, key: IVec2, mut visit: impl FnMut([Vec3; 3])) {
    let terrain = &*scene.sources.terrain;
    let area = scene.layout.area_of(scene.layout.window_of(key));
    let mut offer = |triangle: [Vec3; 3]| {
        if Area::around(triangle.map(|corner| corner.xz().as_dvec2())).overlaps(area) {
            visit(triangle);
        }
    };
    for surface in terrain.caves().chunks_in(terrain.lattice().points_in(area).grow(1).blocks(CELLS)) {
        surface.triangles().for_each(|corners| offer(corners.map(|corner| corner.position)));
    }
    let Some(contents) = scene.contents.get(&key) else { return };
    for block in &contents.blocks {
        let mesh = block.mesh(block.pieces_reaching(area), &Quality::SOLID);
        mesh.triangles().for_each(&mut offer);
        for copies in &mesh.copies {
            let model = scene.sources.models.get(&copies.model.mesh).map_or(&[][..], Vec::as_slice);
            copies.triangles(model).for_each(&mut offer);
        }
    }
    contents.extras.triangles.iter().copied().for_each(offer);
}

fn span_of(polygon: &[DVec3], axis: usize) -> Option<[f64; 2]> {
    let spans = polygon.iter().map(|corner| [corner[axis]; 2]);
    spans.reduce(|[low, high], [value, _]| [low.min(value), high.max(value)])
}

/// Returns the cells along an axis that a polygon enters. Ending on a cell's edge does not count.
fn cells_crossed(polygon: &[DVec3], axis: usize, [first, end]: [i32; 2]) -> std::ops::Range<i32> {
    let Some([low, high]) = span_of(polygon, axis) else { return 0..0 };
    let start = low.floor() as i32;
    start.max(first)..(high.ceil() as i32).max(start.saturating_add(1)).min(end)
}

/// Clips a convex polygon to the slab of one cell along an axis, as Sutherland and Hodgman do to a plane.
fn clip_to_cell(polygon: &[DVec3], axis: usize, cell: i32, clipped: &mut Vec<DVec3>) {
    let near = f64::from(cell);
    let far = near + 1.0;
    clipped.clear();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        if (near..=far).contains(&from[axis]) {
            clipped.push(from);
        }
        for plane in if from[axis] < to[axis] { [near, far] } else { [far, near] } {
            if (from[axis] - plane) * (to[axis] - plane) < 0.0 {
                clipped.push(from.lerp(to, (plane - from[axis]) / (to[axis] - from[axis])));
            }
        }
    }
}
