//! Solves both envelopes on one tile, given its neighbours' rims.

use super::{Padded, Pass, Role, SIDE, read_padded};
use crate::grid::{TILE, Tile, TileMap};
use crate::math::{min, round};
use crate::simd::vectorized;
use glam::{IVec2, ivec2};
use std::cell::RefCell;
use std::f32::consts::SQRT_2;
use std::sync::Arc;

/// Integer steps in a metre. `MAX_HEIGHT` is chosen so that a height plus a cost fits an `i32`.
const UNITS: f32 = 32_768.0;
const MAX_COST: f32 = 1_073_741_824.0;

/// For the low envelope and the negated high one: the top, bottom, left and right edges of a tile.
pub type Rim = [[[i32; TILE]; 4]; 2];

pub struct Visit {
    pub ground: Option<Arc<Tile<f32>>>,
    pub rim: Option<Arc<Rim>>,
    /// One bit for each neighbour, row after row, that this tile can now tighten.
    pub pulls: u16,
    /// Likewise for each that leaned on a value of the earlier rim which has since eased.
    pub strands: u16,
}

/// The costs of the edges that start in one row. `anti[x]` joins `x + 1` in this row to `x` in the next.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Edges {
    east: [i32; SIDE],
    south: [i32; SIDE],
    diagonal: [i32; SIDE],
    anti: [i32; SIDE],
}

#[derive(bytemuck::Zeroable)]
struct Costs {
    rows: [Edges; SIDE],
    /// 0 when the first row stands for all, else 1.
    stride: usize,
}

impl Costs {
    #[inline(always)]
    fn row(&self, z: usize) -> &Edges {
        &self.rows[z * self.stride]
    }
}

#[derive(bytemuck::Zeroable)]
struct Window {
    floats: Padded<f32>,
    input: Padded<i32>,
    /// The low envelope, and the high one negated so that both are minima.
    envelopes: [Padded<i32>; 2],
    costs: Costs,
    former: Padded<i32>,
    settled: Padded<i32>,
    /// Each sample's limit as the cost of a straight edge and of a diagonal one.
    limits: [Padded<i32>; 2],
}

thread_local! {
    static WINDOW: RefCell<Box<Window>> = RefCell::new(bytemuck::zeroed_box());
}

pub fn visit(pass: &Pass, key: IVec2, rims: &TileMap<Rim>, before: &TileMap<Rim>) -> Visit {
    WINDOW.with_borrow_mut(|window| {
        window.load(pass, key, rims);
        let Window { envelopes, costs, .. } = &mut **window;
        for envelope in envelopes {
            vectorized!(settle(envelope, costs));
        }
        let (pulls, strands) = vectorized!(window.effect_on_neighbours(before.get(key).map(Arc::as_ref)));
        Visit { ground: vectorized!(window.combine(pass, key)), rim: vectorized!(window.rim()), pulls, strands }
    })
}

#[inline(always)]
fn quantize(metres: f32) -> i32 {
    let (whole, count) = round(metres);
    count * UNITS as i32 + round((metres - whole) * UNITS).1
}

#[inline(always)]
fn quantize_all(from: &Padded<f32>, to: &mut Padded<i32>) {
    for (units, &metres) in to.as_flattened_mut().iter_mut().zip(from.as_flattened()) {
        *units = quantize(metres);
    }
}

/// Two units short, which covers the rounding of the heights at both ends, and never zero.
#[inline(always)]
fn limit_cost(rise: f32) -> i32 {
    (quantize(min(rise, MAX_COST / UNITS)) - 2).max(1)
}

impl Window {
    fn load(&mut self, pass: &Pass, key: IVec2, rims: &TileMap<Rim>) {
        let mut load = |grid, to: &mut Padded<i32>| {
            read_padded(grid, key, &mut self.floats);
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
        vectorized!(self.load_costs(pass, key));
        vectorized!(self.start_envelopes(key, rims));
    }

    /// An edge may be as steep as its limit, but no steeper than both its former slope and 45°, so that limiting
    /// builds no wall where the limit ends. What is already settled always fits, whatever `f32` did to it.
    #[inline(always)]
    fn load_costs(&mut self, pass: &Pass, key: IVec2) {
        let cell = pass.limits.lattice.spacing.x as f32;
        let lengths = [cell, cell * SQRT_2];
        let natural = matches!(pass.role, Role::Natural { .. });
        match pass.limits.uniform_gradient(key) {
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

    #[inline(always)]
    fn start_envelopes(&mut self, key: IVec2, rims: &TileMap<Rim>) {
        let [low, high] = &mut self.envelopes;
        *low = self.input;
        for (high, input) in high.as_flattened_mut().iter_mut().zip(self.input.as_flattened()) {
            *high = -input;
        }
        const LAST: usize = SIDE - 1;
        for (field, envelope) in self.envelopes.iter_mut().enumerate() {
            let rim = |dx, dz| rims.get(key + ivec2(dx, dz)).map(|rim| &rim[field]);
            for (dz, z, side) in [(-1, 0, 1), (1, LAST, 0)] {
                if let Some(rim) = rim(0, dz) {
                    envelope[z][1..LAST].copy_from_slice(&rim[side]);
                }
                envelope[z][0] = rim(-1, dz).map_or(envelope[z][0], |rim| rim[side][TILE - 1]);
                envelope[z][LAST] = rim(1, dz).map_or(envelope[z][LAST], |rim| rim[side][0]);
            }
            for (dx, x, side) in [(-1, 0, 3), (1, LAST, 2)] {
                if let Some(rim) = rim(dx, 0) {
                    envelope[1..LAST].iter_mut().zip(rim[side]).for_each(|(row, value)| row[x] = value);
                }
            }
        }
    }

    #[inline(always)]
    fn rim(&self) -> Option<Arc<Rim>> {
        let rim = [edges_of(&self.envelopes[0], 1), edges_of(&self.envelopes[1], 1)];
        let spread =
            rim[0].as_flattened().iter().zip(rim[1].as_flattened()).fold(0, |any, (low, high)| any | (low + high));
        (spread != 0).then(|| Arc::new(rim))
    }

    /// See [`Visit::pulls`] and [`Visit::strands`].
    #[inline(always)]
    fn effect_on_neighbours(&self, before: Option<&Rim>) -> (u16, u16) {
        let (mut pulls, mut strands) = (0, 0);
        let costs = self.outward_costs();
        for (field, envelope) in self.envelopes.iter().enumerate() {
            let sign = 1 - 2 * field as i32;
            let now = edges_of(envelope, 1);
            // With no earlier rim the old values were the input's. A neighbour that has not been reset sees the
            // same input as before, and an envelope never exceeds its input, so nothing has eased.
            let old = before.map_or(&now, |rim| &rim[field]);
            for side in 0..4 {
                let (halo, halo_input) = (halo_of(envelope, side), halo_of(&self.input, side));
                let (mut pulled, mut stranded) = ([false; SIDE], [false; SIDE]);
                for (slant, costs) in costs[side].iter().enumerate() {
                    for i in 0..TILE {
                        let (outer, cost) = (halo[i + slant], costs[i]);
                        let leaned = (old[side][i] + cost == outer) & (outer < sign * halo_input[i + slant]);
                        pulled[i + slant] |= now[side][i] + cost < outer;
                        stranded[i + slant] |= leaned & (now[side][i] > old[side][i]);
                    }
                }
                let bits = [[0, 1, 2], [6, 7, 8], [0, 3, 6], [2, 5, 8]][side];
                for (marks, flags) in [(&mut pulls, pulled), (&mut strands, stranded)] {
                    let middle = flags[1..=TILE].iter().fold(false, |any, &flag| any | flag);
                    *marks |= u16::from(flags[0]) << bits[0] | u16::from(middle) << bits[1];
                    *marks |= u16::from(flags[SIDE - 1]) << bits[2];
                }
            }
        }
        (pulls, strands)
    }

    /// For each side and each sample along it, the costs to the three halo samples that it touches.
    #[inline(always)]
    fn outward_costs(&self) -> [[[i32; TILE]; 3]; 4] {
        let mut out = [[[0; TILE]; 3]; 4];
        let (top, bottom) = (self.costs.row(0), self.costs.row(TILE));
        for i in 0..TILE {
            let (above, own) = (self.costs.row(i), self.costs.row(i + 1));
            let sides = [
                [top.diagonal[i], top.south[i + 1], top.anti[i + 1]],
                [bottom.anti[i], bottom.south[i + 1], bottom.diagonal[i + 1]],
                [above.diagonal[0], own.east[0], own.anti[0]],
                [above.anti[TILE], own.east[TILE], own.diagonal[TILE]],
            ];
            for (out, costs) in out.iter_mut().zip(sides) {
                [out[0][i], out[1][i], out[2][i]] = costs;
            }
        }
        out
    }

    /// The tile's heights. A sample that the limits leave alone keeps its exact float.
    #[inline(always)]
    fn combine(&self, pass: &Pass, key: IVec2) -> Option<Arc<Tile<f32>>> {
        let mut tile = pass.unlimited(key)?;
        // Truncating an exact mix keeps integer limits. Split in two, the product fits 32 bits.
        let fill_share = ((1.0 - pass.limits.cut_share) * 32_768.0) as u32;
        let pins = if let Role::Pinned { pins, .. } = pass.role { Some(pins.get(key)) } else { None };
        for z in 0..TILE {
            let [input, low, high] =
                [&self.input, &self.envelopes[0], &self.envelopes[1]].map(|plane| &plane[z + 1][1..=TILE]);
            if (0..TILE).fold(0, |any, x| any | (low[x] + high[x])) == 0 {
                continue;
            }
            let mut row = [0; TILE];
            match pins {
                None => {
                    for x in 0..TILE {
                        let spread = (-high[x] - low[x]) as u32;
                        row[x] =
                            low[x] + ((spread >> 15) * fill_share + (((spread & 0x7fff) * fill_share) >> 15)) as i32;
                    }
                }
                Some(pins) => {
                    let pinned = pins.map_or(0, |pins| pins[z]);
                    for x in 0..TILE {
                        let (cut, fill) = (input[x] - low[x], -high[x] - input[x]);
                        let change = give_way(cut, fill, self.former[z + 1][x + 1] - input[x]);
                        row[x] = input[x] + if pinned >> x & 1 == 1 { 0 } else { change };
                    }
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

/// The change to a free sample that low pins want `cut` and high pins want filled. When both do, the pins are in
/// conflict, and the shape of the earthworks, `built`, picks a way between them that meets each without a wall.
#[inline(always)]
fn give_way(cut: i32, fill: i32, built: i32) -> i32 {
    // The freedom shrinks to nothing at the border of the conflict, where one of the two is zero.
    let freedom = cut.min(fill).min(1 << 28) * 2;
    built.max(fill - cut - freedom.min(fill)).min(fill - cut + freedom.min(cut))
}

#[inline(always)]
fn edge_costs<const FROM: usize, const TO: usize>(
    out: &mut [i32; SIDE],
    [a, b]: [usize; 2],
    (limits, at_45_degrees): (&Padded<i32>, i32),
    former: &Padded<i32>,
    settled: Option<&Padded<i32>>,
) {
    let out = &mut out[..SIDE - 1];
    for (x, cost) in out.iter_mut().enumerate() {
        let limit = limits[a][x + FROM].max(limits[b][x + TO]);
        *cost = limit.min((former[a][x + FROM] - former[b][x + TO]).abs().max(at_45_degrees));
    }
    if let Some(settled) = settled {
        for (x, cost) in out.iter_mut().enumerate() {
            *cost = (*cost).max((settled[a][x + FROM] - settled[b][x + TO]).abs());
        }
    }
}

/// The top, bottom, left and right runs that lie `inset` samples inside the window.
#[inline(always)]
fn edges_of(plane: &Padded<i32>, inset: usize) -> [[i32; TILE]; 4] {
    let (mut edges, far) = ([[0; TILE]; 4], SIDE - 1 - inset);
    for i in 0..TILE {
        let values = [plane[inset][i + 1], plane[far][i + 1], plane[i + 1][inset], plane[i + 1][far]];
        [edges[0][i], edges[1][i], edges[2][i], edges[3][i]] = values;
    }
    edges
}

#[inline(always)]
fn halo_of(plane: &Padded<i32>, side: usize) -> [i32; SIDE] {
    let at = side % 2 * (SIDE - 1);
    if side < 2 { plane[at] } else { std::array::from_fn(|z| plane[z][at]) }
}

/// Sweeps down and up until nothing moves. Each sweep settles every edge that points its way.
#[inline(always)]
fn settle(plane: &mut Padded<i32>, costs: &Costs) {
    sweep_down(plane, costs);
    while sweep_up(plane, costs) && sweep_down(plane, costs) {}
}

#[inline(always)]
fn sweep_down(plane: &mut Padded<i32>, costs: &Costs) -> bool {
    let mut moved = false;
    for z in 1..=TILE {
        let (done, rest) = plane.split_at_mut(z);
        let (from, row, edges, east) = (&done[z - 1], &mut rest[0], costs.row(z - 1), &costs.row(z).east);
        moved |= pull(row, from, [&edges.diagonal[..TILE], &edges.south[1..], &edges.anti[1..]]);
        if (0..TILE).fold(0, |any, x| any | (row[x] + east[x] - row[x + 1])) < 0 {
            moved = true;
            let mut last = row[0];
            for x in 0..TILE {
                last = row[x + 1].min(last + east[x]);
                row[x + 1] = last;
            }
        }
    }
    moved
}

#[inline(always)]
fn sweep_up(plane: &mut Padded<i32>, costs: &Costs) -> bool {
    let mut moved = false;
    for z in (1..=TILE).rev() {
        let (rest, done) = plane.split_at_mut(z + 1);
        let (from, row, edges) = (&done[0], &mut rest[z], costs.row(z));
        moved |= pull(row, from, [&edges.anti[..TILE], &edges.south[1..], &edges.diagonal[1..]]);
        if (1..=TILE).fold(0, |any, x| any | (row[x + 1] + edges.east[x] - row[x])) < 0 {
            moved = true;
            let mut last = row[TILE + 1];
            for x in (1..=TILE).rev() {
                last = row[x].min(last + edges.east[x]);
                row[x] = last;
            }
        }
    }
    moved
}

/// Tightens a row from the three nearest samples of the row beside it.
#[inline(always)]
fn pull(row: &mut [i32; SIDE], from: &[i32; SIDE], [left, straight, right]: [&[i32]; 3]) -> bool {
    let mut moved = 0;
    for x in 0..TILE {
        let best = (from[x] + left[x]).min(from[x + 1] + straight[x]).min(from[x + 2] + right[x]).min(row[x + 1]);
        moved |= best ^ row[x + 1];
        row[x + 1] = best;
    }
    moved != 0
}
