//! What tiles tell each other: the outermost samples of their envelopes.
//!
//! A window is a tile with a halo of one sample all round it. The halo is filled from the neighbours' rims before the
//! tile is solved, and compared with the tile's new rim afterwards.

use super::costs::Costs;
use super::{Padded, SIDE};
use crate::grid::{TILE, TileMap};
use glam::{IVec2, ivec2};

const TOP: usize = 0;
const BOTTOM: usize = 1;
const LEFT: usize = 2;
const RIGHT: usize = 3;
const LAST: usize = SIDE - 1;
/// For each side, the bits of the neighbours at its first corner, along it, and at its last corner.
const NEIGHBOUR_BITS: [[u16; 3]; 4] = [[0, 1, 2], [6, 7, 8], [0, 3, 6], [2, 5, 8]];

/// The four sides of the low envelope, and of the negated high one.
pub type Rim = [Sides; 2];
type Sides = [[i32; TILE]; 4];

/// Each has one bit for each neighbour, row after row.
#[derive(Clone, Copy, Default)]
pub struct NeighbourMarks {
    /// Those that this tile can now tighten.
    pub pulled: u16,
    /// Those that leaned on a value of the earlier rim which has since eased.
    pub stranded: u16,
}

/// Returns the rim of two envelopes, or `None` if they are equal all round it, and so equal to the input.
#[inline(always)]
pub fn rim_of([low, negated_high]: &[Padded<i32>; 2]) -> Option<Rim> {
    let rim = [sides_of(low), sides_of(negated_high)];
    let pairs = rim[0].as_flattened().iter().zip(rim[1].as_flattened());
    let spread = pairs.fold(0, |any, (low, negated_high)| any | (low + negated_high));
    (spread != 0).then_some(rim)
}

/// Copies the neighbours' rims into the halo. Where a neighbour has none, the halo keeps the input.
#[inline(always)]
pub fn fill_halo(envelopes: &mut [Padded<i32>; 2], key: IVec2, rims: &TileMap<Rim>) {
    for (which, envelope) in envelopes.iter_mut().enumerate() {
        let neighbour = |dx, dz| rims.get(key + ivec2(dx, dz)).map(|rim| &rim[which]);
        for (dz, z, facing) in [(-1, 0, BOTTOM), (1, LAST, TOP)] {
            if let Some(sides) = neighbour(0, dz) {
                envelope[z][1..LAST].copy_from_slice(&sides[facing]);
            }
            if let Some(sides) = neighbour(-1, dz) {
                envelope[z][0] = sides[facing][TILE - 1];
            }
            if let Some(sides) = neighbour(1, dz) {
                envelope[z][LAST] = sides[facing][0];
            }
        }
        for (dx, x, facing) in [(-1, 0, RIGHT), (1, LAST, LEFT)] {
            let Some(sides) = neighbour(dx, 0) else { continue };
            for (row, value) in envelope[1..LAST].iter_mut().zip(sides[facing]) {
                row[x] = value;
            }
        }
    }
}

/// Compares a solved tile with its halo, and with the rim that it had `before`.
#[inline(always)]
pub fn mark_neighbours(
    envelopes: &[Padded<i32>; 2],
    input: &Padded<i32>,
    costs: &Costs,
    before: Option<&Rim>,
) -> NeighbourMarks {
    let mut marks = NeighbourMarks::default();
    let outward_costs = outward_costs(costs);
    for (which, (envelope, sign)) in envelopes.iter().zip([1, -1]).enumerate() {
        let now = sides_of(envelope);
        // With no earlier rim the old values were the input's. A neighbour that has not been reset sees the same
        // input as before, and an envelope never exceeds its input, so nothing has eased.
        let old = before.map_or(&now, |rim| &rim[which]);
        for side in [TOP, BOTTOM, LEFT, RIGHT] {
            let halo = halo_of(envelope, side);
            let halo_input = halo_of(input, side);
            let mut pulled = [false; SIDE];
            let mut stranded = [false; SIDE];
            // Each sample of the side touches three of the halo.
            for (slant, costs) in outward_costs[side].iter().enumerate() {
                for i in 0..TILE {
                    let outer = halo[i + slant];
                    let leaned = (old[side][i] + costs[i] == outer) & (outer < sign * halo_input[i + slant]);
                    pulled[i + slant] |= now[side][i] + costs[i] < outer;
                    stranded[i + slant] |= leaned & (now[side][i] > old[side][i]);
                }
            }
            marks.pulled |= neighbour_bits(&pulled, side);
            marks.stranded |= neighbour_bits(&stranded, side);
        }
    }
    marks
}

/// Returns the neighbours that hold the flagged samples of one side of the halo.
#[inline(always)]
fn neighbour_bits(flags: &[bool; SIDE], side: usize) -> u16 {
    let [first, middle, last] = NEIGHBOUR_BITS[side];
    let any_along = flags[1..=TILE].iter().fold(false, |any, &flag| any | flag);
    u16::from(flags[0]) << first | u16::from(any_along) << middle | u16::from(flags[LAST]) << last
}

/// Returns, for each side and each sample along it, the costs to the three halo samples that it touches.
#[inline(always)]
fn outward_costs(costs: &Costs) -> [[[i32; TILE]; 3]; 4] {
    let mut outward = [[[0; TILE]; 3]; 4];
    let top = costs.row(0);
    let bottom = costs.row(TILE);
    for i in 0..TILE {
        let above = costs.row(i);
        let row = costs.row(i + 1);
        let sides = [
            [top.diagonal[i], top.south[i + 1], top.anti[i + 1]],
            [bottom.anti[i], bottom.south[i + 1], bottom.diagonal[i + 1]],
            [above.diagonal[0], row.east[0], row.anti[0]],
            [above.anti[TILE], row.east[TILE], row.diagonal[TILE]],
        ];
        for (side, costs) in outward.iter_mut().zip(sides) {
            [side[0][i], side[1][i], side[2][i]] = costs;
        }
    }
    outward
}

#[inline(always)]
fn sides_of(window: &Padded<i32>) -> Sides {
    let mut sides = [[0; TILE]; 4];
    for i in 0..TILE {
        sides[TOP][i] = window[1][i + 1];
        sides[BOTTOM][i] = window[TILE][i + 1];
        sides[LEFT][i] = window[i + 1][1];
        sides[RIGHT][i] = window[i + 1][TILE];
    }
    sides
}

#[inline(always)]
fn halo_of(window: &Padded<i32>, side: usize) -> [i32; SIDE] {
    match side {
        TOP => window[0],
        BOTTOM => window[LAST],
        LEFT => std::array::from_fn(|z| window[z][0]),
        _ => std::array::from_fn(|z| window[z][LAST]),
    }
}
