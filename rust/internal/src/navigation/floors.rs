//! The tops of a tile's solids: which of them an agent can stand on, and how it steps between them.
//!
//! Around every open floor, the links form a whole grid of three by three.

use super::layout::{Agent, Layout};
use super::scene::{Obstruction, Post, Scene};
use super::solids::{Solid, Solids};
use crate::geometry::{Area, outline};
use crate::grid::Rect;
use glam::{IVec2, Vec2, Vec3Swizzles};
use std::collections::VecDeque;
use std::ops::Range;

pub const EAST: usize = 0;
pub const SOUTH: usize = 1;
pub const WEST: usize = 2;
pub const NORTH: usize = 3;
/// A link that leads nowhere. It is the index of a floor that is in no column, and whose own links lead nowhere.
const NOWHERE: u32 = 0;
/// The lengths of a straight step and of a diagonal one, in half cells.
const STRAIGHT: u8 = 2;
const DIAGONAL: u8 = 3;
/// A post reaches this many metres, and its radius, below its foot, to meet the ground on its downhill side.
const POST_ROOT: f32 = 1.0;

#[derive(Clone, Copy)]
struct Floor {
    height: f32,
    ceiling: f32,
    links: [u32; 4],
    /// Whether an agent's middle may be over it.
    is_open: bool,
}

impl Floor {
    fn new(height: f32, ceiling: f32, is_open: bool) -> Self {
        Self { height, ceiling, links: [NOWHERE; 4], is_open }
    }
}

pub struct Floors {
    window: Rect,
    /// Where each column's floors start, lowest first, and then where the last one's end.
    starts: Vec<u32>,
    floors: Vec<Floor>,
}

impl Floors {
    pub fn of(scene: &Scene, key: IVec2) -> Self {
        let layout = &scene.layout;
        let agent = &scene.sources.settings.agent;
        let contents = scene.contents.get(&key);
        let obstructions = contents.map_or(&[][..], |contents| &contents.extras.obstructions);
        let mut floors = Self::on(&Solids::of(scene, key), agent);
        floors.close_deep_water(scene);
        for post in contents.iter().flat_map(|contents| &contents.posts) {
            floors.close_post(post, layout);
        }
        for obstruction in obstructions.iter().filter(|obstruction| !obstruction.is_exact) {
            floors.close_obstruction(obstruction, layout);
        }
        floors.link(agent, layout.cell_size());
        floors.erode(layout.radius_cells);
        for obstruction in obstructions.iter().filter(|obstruction| obstruction.is_exact) {
            floors.close_obstruction(obstruction, layout);
        }
        floors
    }

    fn on(solids: &Solids, agent: &Agent) -> Self {
        let mut starts = Vec::with_capacity(solids.ground.len() + 1);
        let mut floors = Vec::with_capacity(solids.ground.len() + 1);
        floors.push(Floor::new(f32::NAN, f32::NAN, false));
        let mut others = solids.others.iter().peekable();
        let mut stack = Vec::new();
        for (column, ground) in (0..).zip(&solids.ground) {
            starts.push(floors.len() as u32);
            stack.clear();
            while let Some(&(_, solid)) = others.next_if(|other| other.0 == column) {
                stack.push(solid);
            }
            if ground.top.is_nan() {
                add_floors(&mut stack, agent, &mut floors);
            } else if stack.is_empty() {
                floors.push(Floor::new(ground.top, f32::INFINITY, ground.is_walkable));
            } else {
                stack.push(*ground);
                add_floors(&mut stack, agent, &mut floors);
            }
        }
        starts.push(floors.len() as u32);
        Self { window: solids.window, starts, floors }
    }

    pub fn count(&self) -> usize {
        self.floors.len()
    }

    #[inline]
    fn in_column(&self, column: usize) -> Range<u32> {
        self.starts[column]..self.starts[column + 1]
    }

    #[inline]
    pub fn in_cell(&self, cell: IVec2) -> Range<u32> {
        self.in_column(self.window.index(cell))
    }

    #[inline]
    pub fn is_open(&self, floor: u32) -> bool {
        self.floors[floor as usize].is_open
    }

    #[inline]
    pub fn step(&self, floor: u32, way: usize) -> u32 {
        self.floors[floor as usize].links[way]
    }

    #[inline]
    fn height(&self, floor: u32) -> f32 {
        self.floors[floor as usize].height
    }

    /// Returns the height at the south-east corner of a floor that is one of the nine around an open one.
    pub fn corner_height(&self, floor: u32) -> f32 {
        let east = self.step(floor, EAST);
        let around = [floor, east, self.step(floor, SOUTH), self.step(east, SOUTH)];
        around.map(|floor| self.height(floor)).iter().sum::<f32>() / 4.0
    }

    /// Whether some floor is within `tolerance` of a height, at a place that is counted in cells.
    #[inline]
    pub fn pass_through(&self, place: Vec2, height: f32, tolerance: f32) -> bool {
        let cell = place.as_ivec2().clamp(self.window.min, self.window.max - 1);
        let from_middle = place - cell.as_vec2() - 0.5;
        let ways = [if from_middle.x < 0.0 { WEST } else { EAST }, if from_middle.y < 0.0 { NORTH } else { SOUTH }];
        self.in_cell(cell).any(|floor| {
            let at_middle = self.height(floor);
            let rises = ways.map(|way| match self.step(floor, way) {
                NOWHERE => 0.0,
                next => self.height(next) - at_middle,
            });
            (at_middle + from_middle.abs().dot(rises.into()) - height).abs() <= tolerance
        })
    }

    fn close(&mut self, cell: IVec2, [lowest, highest]: [f32; 2]) {
        for index in self.in_cell(cell) {
            let floor = &mut self.floors[index as usize];
            floor.is_open &= !(lowest..=highest).contains(&floor.height);
        }
    }

    /// A cave under the water stays open, since no water enters it.
    fn close_deep_water(&mut self, scene: &Scene) {
        let terrain = &*scene.sources.terrain;
        let wading_depth = scene.sources.settings.agent.wading_depth;
        if terrain.water().is_empty() {
            return;
        }
        for cell in self.window.points() {
            if let Some([level, depth]) = terrain.water_at(scene.layout.middle_of(cell)) {
                self.close(cell, [level - depth - terrain.inputs().cell_size, level - wading_depth]);
            }
        }
    }

    fn close_post(&mut self, post: &Post, layout: &Layout) {
        let centre = post.foot.xz().as_dvec2();
        // However thin it is, it closes the cell that it stands in.
        let radius = f64::from(post.radius).max(layout.corners.diagonal() * 0.5);
        let heights = [post.foot.y - post.radius - POST_ROOT, post.foot.y + post.height];
        for cell in layout.corners.points_in(Area::at(centre).grow(radius)).intersect(self.window).points() {
            if layout.middle_of(cell).distance(centre) <= radius {
                self.close(cell, heights);
            }
        }
    }

    fn close_obstruction(&mut self, obstruction: &Obstruction, layout: &Layout) {
        let area = Area::around(obstruction.outline.iter().map(Vec2::as_dvec2));
        for cell in layout.corners.points_in(area).intersect(self.window).points() {
            if outline::contains(&obstruction.outline, layout.middle_of(cell).as_vec2()) {
                self.close(cell, obstruction.heights);
            }
        }
    }

    /// Links each open floor to the first in the next cell that is a step, or a walkable slope, away.
    fn link(&mut self, agent: &Agent, cell_size: f32) {
        let highest_step = agent.max_climb.max(agent.max_gradient() * cell_size) + 1e-3;
        let width = self.window.size().x as usize;
        let count = self.window.area();
        let mut link_columns = |from: usize, to: usize, way: usize| {
            let back = way + 2;
            for first in self.in_column(from) {
                for second in self.in_column(to) {
                    let [a, b] = [first, second].map(|floor| &self.floors[floor as usize]);
                    let has_headroom = a.ceiling.min(b.ceiling) - a.height.max(b.height) >= agent.height;
                    let are_free = a.is_open && b.is_open && a.links[way] == NOWHERE && b.links[back] == NOWHERE;
                    if are_free && has_headroom && (a.height - b.height).abs() <= highest_step {
                        self.floors[first as usize].links[way] = second;
                        self.floors[second as usize].links[back] = first;
                    }
                }
            }
        };
        for row in (0..count).step_by(width) {
            for column in row..row + width - 1 {
                link_columns(column, column + 1, EAST);
            }
            for column in row..(row + width).min(count - width) {
                link_columns(column, column + width, SOUTH);
            }
        }
    }

    /// Closes the floors within some cells of any edge, by a chamfer distance that spreads from the edges alone.
    fn erode(&mut self, cells: i32) {
        let is_on_edge = |floor: u32| {
            (0..4).any(|way| {
                let turned = (way + 1) % 4;
                let diagonal = self.step(self.step(floor, way), turned);
                diagonal == NOWHERE || diagonal != self.step(self.step(floor, turned), way)
            })
        };
        let reach = cells as u8 * STRAIGHT;
        let mut distances = vec![reach; self.count()];
        let mut waiting: VecDeque<_> =
            (0..self.count() as u32).filter(|&at| self.is_open(at) && is_on_edge(at)).collect();
        for &floor in &waiting {
            distances[floor as usize] = 0;
        }
        while let Some(floor) = waiting.pop_front() {
            self.floors[floor as usize].is_open = false;
            for way in 0..4 {
                let straight = self.step(floor, way);
                for (next, length) in [(straight, STRAIGHT), (self.step(straight, (way + 1) % 4), DIAGONAL)] {
                    let distance = distances[floor as usize] + length;
                    if next != NOWHERE && distance < distances[next as usize] {
                        distances[next as usize] = distance;
                        waiting.push_back(next);
                    }
                }
            }
        }
    }
}

/// Adds the floors of one column. Solids with no room to stand between them count as one, whose top is walkable if a
/// walkable top lies within a step of it.
fn add_floors(solids: &mut [Solid], agent: &Agent, floors: &mut Vec<Floor>) {
    solids.sort_by(|a, b| a.bottom.total_cmp(&b.bottom));
    let mut top = f32::NEG_INFINITY;
    let mut walkable_top = f32::NEG_INFINITY;
    for (index, solid) in solids.iter().enumerate() {
        top = top.max(solid.top);
        if solid.is_walkable {
            walkable_top = walkable_top.max(solid.top);
        }
        let ceiling = solids.get(index + 1).map_or(f32::INFINITY, |next| next.bottom);
        if ceiling - top >= agent.height {
            floors.push(Floor::new(top, ceiling, top - walkable_top <= agent.max_climb));
            walkable_top = f32::NEG_INFINITY;
        }
    }
}
