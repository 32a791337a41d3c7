//! Settles one envelope within a window.
//!
//! This is the two-pass chamfer distance transform (Rosenfeld and Pfaltz 1966). Its edges' costs vary, so a cheapest
//! path can turn back, and the passes are repeated until nothing moves.

use super::costs::Costs;
use super::{Padded, SIDE};
use crate::grid::TILE;

/// Sweeps down and up until nothing moves. Each sweep settles every edge that points its way.
#[inline(always)]
pub fn settle(plane: &mut Padded<i32>, costs: &Costs) {
    sweep_down(plane, costs);
    while sweep_up(plane, costs) && sweep_down(plane, costs) {}
}

/// Tightens each row from the one above it, and then from left to right. Returns whether anything moved.
#[inline(always)]
fn sweep_down(plane: &mut Padded<i32>, costs: &Costs) -> bool {
    let mut moved = false;
    for z in 1..=TILE {
        let (done, rest) = plane.split_at_mut(z);
        let from = &done[z - 1];
        let row = &mut rest[0];
        let edges = costs.row(z - 1);
        let east = &costs.row(z).east;
        moved |= pull(row, from, [&edges.diagonal[..TILE], &edges.south[1..], &edges.anti[1..]]);
        // Along a row each sample waits on the last, which is slow. So a quick test asks first if any would move.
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

/// Tightens each row from the one below it, and then from right to left. Returns whether anything moved.
#[inline(always)]
fn sweep_up(plane: &mut Padded<i32>, costs: &Costs) -> bool {
    let mut moved = false;
    for z in (1..=TILE).rev() {
        let (rest, done) = plane.split_at_mut(z + 1);
        let from = &done[0];
        let row = &mut rest[z];
        let edges = costs.row(z);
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
