//! Solves both envelopes on one tile, given its neighbours' rims, and mixes them into heights.

use super::costs::{Costs, Edges, UNITS, edge_costs, limit_cost, quantize_all};
use super::rim::{NeighbourMarks, Rim, fill_halo, mark_neighbours, rim_of};
use super::sweep::settle;
use super::{Padded, Pass, Role, SIDE, read_padded};
use crate::grid::{TILE, Tile, TileMap};
use crate::simd::vectorized;
use glam::IVec2;
use std::cell::RefCell;
use std::f32::consts::SQRT_2;
use std::sync::Arc;

/// The share of an over-steep slope that is filled is a fraction with this many bits.
const SHARE_BITS: u32 = 15;

pub struct Visit {
    pub ground: Option<Arc<Tile<f32>>>,
    pub rim: Option<Arc<Rim>>,
    pub marks: NeighbourMarks,
}

/// The working memory for one tile and its halo. Heights are in [`UNITS`].
#[derive(bytemuck::Zeroable)]
struct Window {
    /// Holds whatever is being converted to integers.
    floats: Padded<f32>,
    input: Padded<i32>,
    /// The low envelope, and the high one negated so that both are minima.
    envelopes: [Padded<i32>; 2],
    costs: Costs,
    /// The earthworks as they were built, when the role has them.
    former: Padded<i32>,
    /// The ground that already keeps the limits, when the role has it.
    settled: Padded<i32>,
    /// Each sample's limit as the cost of a straight edge and of a diagonal one.
    limits: [Padded<i32>; 2],
}

thread_local! {
    static WINDOW: RefCell<Box<Window>> = RefCell::new(bytemuck::zeroed_box());
}

/// `rims` are the latest, and `before` those from before this update began.
pub fn visit(pass: &Pass, key: IVec2, rims: &TileMap<Rim>, before: &TileMap<Rim>) -> Visit {
    WINDOW.with_borrow_mut(|window| {
        window.load_heights(pass, key);
        vectorized!(window.load_costs(pass, key));
        vectorized!(window.start_envelopes(key, rims));
        let Window { envelopes, costs, .. } = &mut **window;
        vectorized!(settle(envelopes, costs));
        let old_rim = before.get(key).map(Arc::as_ref);
        Visit {
            marks: vectorized!(mark_neighbours(&window.envelopes, &window.input, &window.costs, old_rim)),
            ground: vectorized!(window.combine(pass, key)),
            rim: vectorized!(rim_of(&window.envelopes).map(Arc::new)),
        }
    })
}

impl Window {
    fn load_heights(&mut self, pass: &Pass, key: IVec2) {
        let mut load = |grid, to: &mut Padded<i32>| {
            vectorized!(read_padded(grid, key, &mut self.floats));
            pass.terrace(self.floats.as_flattened_mut());
            vectorized!(quantize_all(&self.floats, to));
        };
        load(pass.input, &mut self.input);
        if let Role::Earthworks { settled } | Role::Pinned { settled, .. } = pass.role {
            load(settled, &mut self.settled);
        }
        if let Role::Pinned { built, .. } = pass.role {
            load(built, &mut self.former);
        }
    }

    /// An edge may be as steep as its limit, but no steeper than both its former slope and 45°, so that limiting
    /// builds no wall where the limit ends. What is already settled always fits, whatever `f32` did to it.
    #[inline(always)]
    fn load_costs(&mut self, pass: &Pass, key: IVec2) {
        let cell = pass.limits.settings.lattice.spacing.x as f32;
        let lengths = [cell, cell * SQRT_2];
        let natural = matches!(pass.role, Role::Natural { .. });
        match pass.limits.uniform_gradient(key) {
            // Under one limit of 45° or less every row has the same costs, so only the first is filled in.
            Some(gradient @ ..=1.0) if natural => {
                let [straight, slanted] = lengths.map(|length| [limit_cost(gradient * length); SIDE]);
                self.costs.rows[0] = Edges { east: straight, south: straight, diagonal: slanted, anti: slanted };
                self.costs.stride = 0;
                return;
            }
            Some(gradient) => {
                for (costs, length) in self.limits.iter_mut().zip(lengths) {
                    costs.as_flattened_mut().fill(limit_cost(gradient * length));
                }
            }
            None => {
                pass.limits.read_gradients(key, &mut self.floats);
                for (costs, length) in self.limits.iter_mut().zip(lengths) {
                    for (cost, gradient) in costs.as_flattened_mut().iter_mut().zip(self.floats.as_flattened()) {
                        *cost = limit_cost(gradient * length);
                    }
                }
            }
        }
        self.costs.stride = 1;
        let former = if matches!(pass.role, Role::Pinned { .. }) { &self.former } else { &self.input };
        let settled = (!natural).then_some(&self.settled);
        let [straight, slanted] = [0, 1].map(|kind| (&self.limits[kind], limit_cost(lengths[kind])));
        for (z, edges) in self.costs.rows.iter_mut().enumerate() {
            let below = (z + 1).min(SIDE - 1);
            edge_costs::<0, 1>(&mut edges.east, [z, z], straight, former, settled);
            edge_costs::<0, 0>(&mut edges.south, [z, below], straight, former, settled);
            edge_costs::<0, 1>(&mut edges.diagonal, [z, below], slanted, former, settled);
            edge_costs::<1, 0>(&mut edges.anti, [z, below], slanted, former, settled);
        }
    }

    /// Both envelopes start as the input, and can only tighten from there.
    #[inline(always)]
    fn start_envelopes(&mut self, key: IVec2, rims: &TileMap<Rim>) {
        let [low, negated_high] = &mut self.envelopes;
        *low = self.input;
        for (negated, input) in negated_high.as_flattened_mut().iter_mut().zip(self.input.as_flattened()) {
            *negated = -input;
        }
        fill_halo(&mut self.envelopes, key, rims);
    }

    /// Returns the tile's heights. A sample that the limits leave alone keeps its exact float.
    #[inline(always)]
    fn combine(&self, pass: &Pass, key: IVec2) -> Option<Arc<Tile<f32>>> {
        let mut tile = pass.unlimited(key)?;
        let fill_share = ((1.0 - pass.limits.settings.cut_share) * (1 << SHARE_BITS) as f32) as u32;
        for z in 0..TILE {
            let input = &self.input[z + 1][1..=TILE];
            let low = &self.envelopes[0][z + 1][1..=TILE];
            let negated_high = &self.envelopes[1][z + 1][1..=TILE];
            let is_within_limits = (0..TILE).fold(0, |any, x| any | (low[x] + negated_high[x])) == 0;
            if is_within_limits {
                continue;
            }
            let mut row = [0; TILE];
            if let Role::Pinned { pins, .. } = pass.role {
                let pinned = pins.get(key).map_or(0, |pins| pins[z]);
                for x in 0..TILE {
                    let cut = input[x] - low[x];
                    let fill = -negated_high[x] - input[x];
                    let change = give_way(cut, fill, self.former[z + 1][x + 1] - input[x]);
                    row[x] = input[x] + if pinned >> x & 1 == 1 { 0 } else { change };
                }
            } else {
                for x in 0..TILE {
                    row[x] = mix(low[x], -negated_high[x], fill_share);
                }
            }
            let heights = &mut Arc::make_mut(&mut tile)[z];
            for x in 0..TILE {
                heights[x] = if row[x] == input[x] { heights[x] } else { row[x] as f32 / UNITS };
            }
        }
        Some(tile)
    }
}

/// Returns a height some way from one envelope to the other. Truncating an exact mix keeps integer limits.
#[inline(always)]
fn mix(low: i32, high: i32, share: u32) -> i32 {
    // Split in two, the product fits 32 bits.
    let spread = (high - low) as u32;
    let upper = spread >> SHARE_BITS;
    let lower = spread & ((1 << SHARE_BITS) - 1);
    low + (upper * share + ((lower * share) >> SHARE_BITS)) as i32
}

/// The change to a free sample that low pins want `cut` and high pins want filled. When both do, the pins are in
/// conflict, and the shape of the earthworks, `built`, picks a way between them that meets each without a wall.
#[inline(always)]
fn give_way(cut: i32, fill: i32, built: i32) -> i32 {
    // The freedom shrinks to nothing at the border of the conflict, where one of the two is zero.
    let freedom = cut.min(fill).min(1 << 28) * 2;
    built.max(fill - cut - freedom.min(fill)).min(fill - cut + freedom.min(cut))
}
