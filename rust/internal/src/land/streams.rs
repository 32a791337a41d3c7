//! Ground in balance with the streams that drain it.
//!
//! This is the stream-power law at steady state, after Braun and Willett (2013) and Tzathas and others (2024). Each
//! node drains to a lower neighbour, areas are summed downstream, and heights are then set upstream from the outlets
//! by a slope that falls as the area grows. A few rounds on each of several ever finer grids give branching valleys.
//! Every node but an outlet always has a lower neighbour, so there is never a hollow.

use super::chance::{byte, stream};
use super::plane::{Plane, block_at, blurred, climbed};
use crate::math::{lerp, max, min, smoothstep, square};
use crate::simd::vectorized;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::SQRT_2;

/// The four along the axes come first.
const STEPS: [[isize; 2]; 8] = [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, -1], [-1, 1], [1, 1]];
const OUTLET: u8 = 8;
/// Slopes are evened out over this many nodes after each round, which takes away the grid's eight directions.
const EVENING: usize = 3;

/// How steep the ground is for the area that drains over it. Lengths are in metres.
#[derive(Clone, Copy)]
pub struct Law {
    /// A stream that drains a square of this side is half as steep as a hillside.
    pub hillside: f32,
    /// Half the width of a valley's floor, for each metre of the side of the square that it drains.
    pub floor_share: f32,
    /// Half the width of the floor at an outlet, which no other is wider than.
    pub widest_floor: f32,
    /// About how far from a floor the hillsides reach their full slope.
    pub foot: f32,
    /// Hillsides are steeper by this share for each metre that they lie above the outlets.
    pub steepening: f32,
}

/// Hillsides get no steeper above this many metres.
const STEEPEST_HEIGHT: f32 = 400.0;
/// The slope across the floor at an outlet, and the least that any ground has.
const MAIN_FLOOR_SLOPE: f32 = 0.022;
const LEAST_SLOPE: f32 = 0.004;
/// A stream has no floor until it drains a square of this side.
const FLOORLESS: f32 = 480.0;
/// The slope across a new floor, as a share of its stream's.
const FLOOR_SLOPE_SHARE: f32 = 0.6;
/// A hillside starts at the floor's edge this share of the way from the floor's slope to its own.
const FOOT_SHARE: f32 = 0.25;
/// A stream counts as a full river once it drains a square with a side of this many metres.
const RIVER_CATCHMENT: f32 = 1100.0;

pub struct Streams {
    /// Metres between nodes.
    spacing: f32,
    seed: u32,
    pub heights: Plane,
    /// The side of the square that has the area which each node drains, in metres.
    pub catchments: Plane,
    /// The height of the valley floor that each node drains to.
    pub floors: Plane,
    /// The step to the neighbour that each node drains to.
    ways: Vec<u8>,
    /// Every node, each before the one that it drains to.
    order: Vec<u32>,
}

fn length_of(way: u8) -> f32 {
    if way < 4 { 1.0 } else { SQRT_2 }
}

impl Streams {
    /// Grows the first streams from the outlets, by Dijkstra's method. They go round the higher of some `lumps`.
    pub fn grown(lumps: &Plane, outlets: impl Iterator<Item = usize>, spacing: f32, seed: u32) -> Self {
        let costs = Plane::from_fn(lumps.side, |node| square(max(1.0 + lumps.values[node], 0.1)));
        let mut heights = Plane::filled(costs.side, f32::INFINITY);
        // The bits of a float that is not negative are in the order of its value.
        let mut open: BinaryHeap<_> = outlets.map(|node| Reverse((0, node))).collect();
        while let Some(Reverse((bits, node))) = open.pop() {
            if heights.values[node].is_finite() {
                continue;
            }
            heights.values[node] = f32::from_bits(bits);
            for way in 0..OUTLET {
                let next = heights.step(node, STEPS[usize::from(way)]);
                if heights.values[next].is_infinite() {
                    let height = heights.values[node] + costs.values[next] * length_of(way) * spacing;
                    open.push(Reverse((height.to_bits(), next)));
                }
            }
        }
        Self::on(heights, spacing, seed)
    }

    fn on(heights: Plane, spacing: f32, seed: u32) -> Self {
        Self {
            spacing,
            seed,
            ways: vec![OUTLET; heights.values.len()],
            order: Vec::new(),
            catchments: Plane::filled(heights.side, 0.0),
            floors: Plane::filled(heights.side, 0.0),
            heights,
        }
    }

    /// Settles the streams on each of some ever finer grids, given as their sides and their rounds. The first is the grid
    /// that they are on. The `slopes` of hillsides are made finer with them.
    pub fn settled(mut self, law: &Law, slopes: &mut Plane, levels: &[(usize, usize)]) -> Self {
        for &(side, rounds) in levels {
            if side > self.heights.side {
                self = self.refined();
                *slopes = slopes.doubled();
            }
            self.settle(law, slopes, rounds);
        }
        self
    }

    /// Brings the ground nearer to its balance. `slopes` are those of hillsides.
    fn settle(&mut self, law: &Law, slopes: &Plane, rounds: usize) {
        for _ in 0..rounds {
            self.route();
            self.gather();
            let rises = self.raise(law, slopes);
            self.heights.relax(
                EVENING,
                &rises,
                #[inline(always)]
                |block, rise| min(block[1][1], climbed(block, rise)),
            );
        }
    }

    /// Each node leans toward some directions by chance, which keeps streams from running straight.
    fn route(&mut self) {
        let seed = self.seed;
        self.heights.stencil(&mut self.ways, |z, rows, out| {
            vectorized!(for x in 0..out.len() {
                let block = block_at(rows, x, out.len());
                let chance = stream(seed, (z * out.len() + x) as u32);
                let mut steepest = 0.0;
                let mut best = u32::from(OUTLET);
                for (way, [east, south]) in STEPS.into_iter().enumerate() {
                    let drop = block[1][1] - block[(1 + south) as usize][(1 + east) as usize];
                    let leaning = (20 + (chance >> (way * 4) & 15)) as i32 as f32;
                    let pull = drop * leaning * (1.0 / length_of(way as u8));
                    best = if pull > steepest { way as u32 } else { best };
                    steepest = max(pull, steepest);
                }
                out[x] = best as u8;
            })
        });
    }

    #[inline(always)]
    fn receiver(&self, node: usize) -> Option<usize> {
        STEPS.get(usize::from(self.ways[node])).map(|&step| self.heights.step(node, step))
    }

    /// Puts the nodes in order from the springs down, and sums their areas on the way.
    fn gather(&mut self) {
        const DONE: u8 = u8::MAX;
        let count = self.ways.len();
        let mut waiting = vec![0u8; count];
        for receiver in (0..count).filter_map(|node| self.receiver(node)) {
            waiting[receiver] += 1;
        }
        let mut areas = vec![1u32; count];
        let mut order = Vec::with_capacity(count);
        for mut node in 0..count {
            while waiting[node] == 0 {
                waiting[node] = DONE;
                order.push(node as u32);
                let Some(receiver) = self.receiver(node) else { break };
                areas[receiver] += areas[node];
                waiting[receiver] -= 1;
                node = receiver;
            }
        }
        self.catchments = Plane::from_fn(self.heights.side, |node| (areas[node] as i32 as f32).sqrt() * self.spacing);
        self.order = order;
    }

    /// Sets the heights from the outlets up. Returns the rise for a step at each node.
    fn raise(&mut self, law: &Law, slopes: &Plane) -> Plane {
        let mut rises = Plane::from_fn(slopes.side, |node| {
            // A node's own area is no stream, or coarse grids would have gentler hillsides than fine ones.
            slopes.values[node] / (1.0 + (self.catchments.values[node] - self.spacing) / law.hillside)
        });
        // For each node, the metres of floor that are left beyond it, and that floor's slope.
        let mut floors = vec![[law.widest_floor, MAIN_FLOOR_SLOPE]; self.order.len()];
        for node in self.order.iter().rev().map(|&node| node as usize) {
            let Some(receiver) = self.receiver(node) else { continue };
            let length = length_of(self.ways[node]) * self.spacing;
            let below = self.heights.values[receiver];
            let open = rises.values[node] * (1.0 + law.steepening * min(below, STEEPEST_HEIGHT));
            // A node starts a floor of its own if that is wider than what is left of the one that it drains to.
            let new_room = min((self.catchments.values[node] - FLOORLESS) * law.floor_share, law.widest_floor);
            let [room, floor_slope] = floors[receiver];
            floors[node] = if new_room > room - length {
                [new_room, open * FLOOR_SLOPE_SHARE]
            } else {
                [room - length, floor_slope]
            };
            let [room, floor_slope] = floors[node];
            // Soft rock runs out into the floor, and hard rock meets it at a cliff.
            let foot = law.foot * max(1.15 - slopes.values[node], 0.05);
            let off_floor = if room > 0.0 { 0.0 } else { min(FOOT_SHARE - room / foot, 1.0) };
            let slope = max(lerp(min(floor_slope, open), open, off_floor), LEAST_SLOPE);
            self.heights.values[node] = below + slope * length;
            self.floors.values[node] = if room > 0.0 { below } else { self.floors.values[receiver] };
            rises.values[node] = slope * self.spacing;
        }
        rises
    }

    /// Returns how much water runs over each node, from 0 on a crest to 1 in a river.
    pub fn flow(&self, at_outlets: f32) -> Plane {
        let mut flow = Plane::from_fn(self.heights.side, |node| {
            let size = ((self.catchments.values[node] - self.spacing) / RIVER_CATCHMENT).sqrt();
            if self.ways[node] == OUTLET { at_outlets } else { smoothstep(size * 1.15 - 0.15) }
        });
        // A stream that is one node wide would break up where it runs along a diagonal.
        flow.relax(
            1,
            &self.heights,
            #[inline(always)]
            |block, _| {
                let most = |row: [f32; 3]| max(row[0], max(row[1], row[2]));
                min(blurred(block, 1.0) * 1.7, most([most(block[0]), most(block[1]), most(block[2])]))
            },
        );
        flow
    }

    /// Fills in the valleys behind whatever dams them on a surface that lies over this ground.
    pub fn silt_up(&self, surface: &mut Plane) {
        for node in self.order.iter().rev().map(|&node| node as usize) {
            if let Some(receiver) = self.receiver(node) {
                let least = surface.values[receiver] + LEAST_SLOPE * self.spacing;
                surface.values[node] = max(surface.values[node], least);
            }
        }
    }

    /// Returns the same streams on a grid that is twice as fine. Each new node lies between two old ones.
    fn refined(self) -> Self {
        let coarse = &self.heights;
        let seed = stream(self.seed, u32::MAX);
        let heights = Plane::by_rows(coarse.side * 2, |z, out| {
            for (x, pair) in out.as_chunks_mut().0.iter_mut().enumerate() {
                let first = z / 2 * coarse.side + x;
                let [east, south, across] = [[1, 0], [0, 1], [1, 1]].map(|step| coarse.step(first, step));
                let chance = stream(seed, (z * coarse.side + x) as u32);
                let between = |from: usize, to: usize, which: u32| {
                    lerp(coarse.values[from], coarse.values[to], 0.3 + 0.4 * byte(chance, which))
                };
                if z % 2 == 0 {
                    *pair = [coarse.values[first], between(first, east, 0)];
                    continue;
                }
                // The middle of a cell is on the lower diagonal, so that it dams no stream.
                *pair = [between(first, south, 0), min(between(first, across, 1), between(east, south, 2))];
            }
        });
        Self::on(heights, self.spacing * 0.5, seed)
    }
}
