//! One round of rain: water is routed downhill, cuts by the stream power law, and drops what it cannot carry.
//!
//! The cut is solved implicitly from the outlets upward, after Braun and Willett, so it is stable at any strength.
//! Each cell picks its way down with a little chance, which keeps streams off the grid's eight directions.

use super::Heightfield;
use crate::grid::Rect;
use crate::math::mix;
use crate::simd::vectorized;
use glam::IVec2;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NEIGHBOURS: [(i32, i32); 8] = [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
/// A cell takes this share of what its stream cannot carry, up to this share of the room below its ceiling.
const DROPPED_SHARE: f32 = 0.5;
const ROOM_SHARE: f32 = 0.9;

pub struct Rain {
    /// How far up a one-cell stream the cut eats in a round, in cells. It grows with the root of the flow.
    pub incision: f32,
    /// The share of the water that is lost in each cell.
    pub evaporation: f32,
    pub capacity: f32,
    /// Whether hollows fill and spill over, rather than swallowing their streams.
    pub overflows: bool,
    /// How fast a stream along a diagonal cuts and carries, against one along an axis.
    pub diagonal_pace: f32,
}

impl Rain {
    fn pace(&self, cell: usize, receiver: u32, width: i32) -> f32 {
        let apart = cell.abs_diff(receiver as usize);
        if apart == 1 || apart == width as usize { 1.0 } else { self.diagonal_pace }
    }
}

/// The state of a round, kept so that its buffers are reused.
#[derive(Default)]
pub struct River {
    /// The cell that each drains into, or itself.
    receivers: Vec<u32>,
    /// Every cell, each before its receiver.
    order: Vec<u32>,
    /// In cells of rain.
    pub water: Vec<f32>,
    /// Metres of loose sediment, if the caller has given it a size.
    pub sediment: Vec<f32>,
    load: Vec<f32>,
}

impl River {
    /// Returns the material that left over the edge, as metres of one cell.
    pub fn run(&mut self, field: &mut Heightfield, rain: &Rain, seed: u32) -> f64 {
        let filled = rain.overflows.then(|| fill_hollows(field));
        self.route(field, filled.as_ref().unwrap_or(&field.heights), seed);
        self.gather(rain);
        let heights = &mut field.heights;
        self.load.clear();
        self.load.resize(heights.len(), 0.0);
        for cell in self.order.iter().rev().map(|&cell| cell as usize) {
            let power = rain.incision * self.water[cell].sqrt() * rain.pace(cell, self.receivers[cell], field.size.x);
            self.load[cell] = (heights[cell] - heights[self.receivers[cell] as usize]).max(0.0) * power / (1.0 + power);
            heights[cell] -= self.load[cell];
        }
        self.sediment.iter_mut().zip(&self.load).for_each(|(loose, cut)| *loose = (*loose - cut).max(0.0));
        self.deposit(field, rain)
    }

    /// Points each cell at the neighbour that pulls hardest. A row tries one way at a time, so that it is vectorised.
    fn route(&mut self, field: &Heightfield, surface: &[f32], seed: u32) {
        let size = field.size;
        let width = field.size.x as usize;
        self.receivers.resize(surface.len(), 0);
        let rows = self.receivers.par_chunks_mut(width).with_min_len(16).enumerate();
        let buffers = || (vec![0.0; width], vec![0; width]);
        rows.for_each_init(buffers, |(steepest, chances), (z, receivers)| {
            let row_start = z * width;
            vectorized!(for x in 0..width {
                receivers[x] = (row_start + x) as u32;
                chances[x] = mix(mix(seed) ^ receivers[x]);
                steepest[x] = 0.0;
            });
            let ways = NEIGHBOURS.into_iter().map(IVec2::from).enumerate();
            for (way, step) in ways.filter(|(_, step)| (0..size.y).contains(&(z as i32 + step.y))) {
                let per_metre = 1.0 / (step.as_vec2() * field.spacing).length();
                let first = usize::from(step.x < 0);
                let count = width - step.x.unsigned_abs() as usize;
                let first_neighbour = (row_start + first).wrapping_add_signed((step.y * size.x + step.x) as isize);
                let here = &surface[row_start + first..][..count];
                let there = &surface[first_neighbour..][..count];
                let chances = &chances[first..][..count];
                let steepest = &mut steepest[first..][..count];
                let receivers = &mut receivers[first..][..count];
                vectorized!(for x in 0..count {
                    let leaning = (7 + (chances[x] >> (way * 4) & 15)) as i32 as f32;
                    let pull = (here[x] - there[x]) * per_metre * leaning;
                    receivers[x] = if pull > steepest[x] { (first_neighbour + x) as u32 } else { receivers[x] };
                    steepest[x] = if pull > steepest[x] { pull } else { steepest[x] };
                });
            }
        });
    }

    /// Orders the cells from the springs down, adding up the water on the way.
    fn gather(&mut self, rain: &Rain) {
        const DONE: u8 = u8::MAX;
        let mut waiting = vec![0u8; self.receivers.len()];
        for (cell, &receiver) in self.receivers.iter().enumerate() {
            waiting[receiver as usize] += u8::from(receiver as usize != cell);
        }
        self.water.clear();
        self.water.resize(waiting.len(), 1.0);
        self.order.clear();
        for mut cell in 0..waiting.len() {
            while waiting[cell] == 0 {
                waiting[cell] = DONE;
                self.order.push(cell as u32);
                let receiver = self.receivers[cell] as usize;
                if receiver != cell {
                    self.water[receiver] += self.water[cell] * (1.0 - rain.evaporation);
                    waiting[receiver] -= 1;
                    cell = receiver;
                }
            }
        }
    }

    fn deposit(&mut self, field: &mut Heightfield, rain: &Rain) -> f64 {
        let size = field.size;
        let heights = &mut field.heights;
        let mut carried_off = 0.0;
        // A stream's bed is not built above the lowest stream that feeds it.
        let mut ceilings = vec![f32::INFINITY; heights.len()];
        let mut stranded = Vec::new();
        for cell in self.order.iter().map(|&cell| cell as usize) {
            let receiver = self.receivers[cell] as usize;
            let water = self.water[cell];
            let load = self.load[cell];
            let carried =
                rain.capacity * rain.incision * water * water.sqrt() * (heights[cell] - heights[receiver]).max(0.0);
            let carried = carried * rain.pace(cell, receiver as u32, size.x);
            let dropped =
                ((load - carried) * DROPPED_SHARE).min((ceilings[cell] - heights[cell]) * ROOM_SHARE).max(0.0);
            heights[cell] += dropped;
            if let Some(loose) = self.sediment.get_mut(cell) {
                *loose += dropped;
            }
            if receiver != cell {
                self.load[receiver] += load - dropped;
                ceilings[receiver] = ceilings[receiver].min(heights[cell]);
                continue;
            }
            let at = IVec2::new(cell as i32 % size.x, cell as i32 / size.x);
            if at.min_element() == 0 || (size - 1 - at).min_element() == 0 {
                carried_off += f64::from(load - dropped);
            } else {
                stranded.push((at, load - dropped));
            }
        }
        for (at, load) in stranded {
            spread(field, at, load);
        }
        carried_off
    }
}

/// Lays a load that ended in a hollow as a low mound, wider for a larger load.
fn spread(field: &mut Heightfield, centre: IVec2, load: f32) {
    let radius = ((load / field.spacing.x * 12.0).sqrt().sqrt() * 1.5).clamp(1.0, 24.0) + 1.0;
    let all = Rect::sized(IVec2::ZERO, field.size);
    let cells = Rect::sized(centre, IVec2::ONE).grow(radius as i32).intersect(all);
    let share = |at: IVec2| (1.0 - (at - centre).as_vec2().length_squared() / (radius * radius)).max(0.0);
    let scale = load / cells.points().map(share).sum::<f32>();
    for at in cells.points() {
        field.heights[all.index(at)] += share(at) * scale;
    }
}

/// The ground with every hollow filled to its spill point, and tilted toward it just enough to drain. The tilt is
/// uneven, or streams would cross a lake in straight lines. The method is a priority flood, inward from the edge.
fn fill_hollows(field: &Heightfield) -> Vec<f32> {
    let all = Rect::sized(IVec2::ZERO, field.size);
    let mut filled = field.heights.clone();
    let mut reached = vec![false; field.heights.len()];
    // The bits of a float, arranged to order as its value does, above the cell's number.
    let key = |height: f32, cell: usize| {
        Reverse(u64::from(height.to_bits() ^ ((height.to_bits() as i32 >> 31) as u32 | 1 << 31)) << 32 | cell as u64)
    };
    let mut open = BinaryHeap::new();
    for cell in all.points().filter(|&at| !all.grow(-1).contains(at)).map(|at| all.index(at)) {
        reached[cell] = true;
        open.push(key(filled[cell], cell));
    }
    while let Some(Reverse(lowest)) = open.pop() {
        let cell = lowest as u32 as usize;
        let at = IVec2::new(cell as i32 % field.size.x, cell as i32 / field.size.x);
        let level = filled[cell];
        // The least rise is a few steps of a float at this height, so that rounding never loses it.
        let least_rise = (level.abs() * 4e-7).max(1e-5);
        let neighbours = NEIGHBOURS.map(|step| at + IVec2::from(step));
        for next in neighbours.into_iter().filter(|&next| all.contains(next)).map(|next| all.index(next)) {
            if !std::mem::replace(&mut reached[next], true) {
                let rise = least_rise * (1 + mix(next as u32) % 16) as f32;
                filled[next] = filled[next].max(level + rise);
                open.push(key(filled[next], next));
            }
        }
    }
    filled
}
