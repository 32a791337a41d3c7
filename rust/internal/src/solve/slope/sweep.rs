//! Settles both envelopes within a window.
//!
//! This is the two-pass chamfer distance transform (Rosenfeld and Pfaltz 1966). Its edges' costs vary, so a cheapest
//! path can turn back, and the passes are repeated until nothing moves.

use super::costs::Costs;
use super::{Padded, SIDE};
use crate::grid::TILE;

/// A bit for each row of the window.
type Rows = u128;

/// Sweeps down and up until nothing moves. Each sweep settles every edge that points its way, so a row has to be
/// looked at again only when it has moved, or the row that it is tightened from has.
///
/// The two envelopes are swept row and row about. Each step of one waits on its last, and the other's fills that wait.
#[inline(always)]
pub fn settle(planes: &mut [Padded<i32>; 2], costs: &Costs) {
    sweep_down(planes, costs, Rows::MAX);
    let mut moved = sweep_up(planes, costs, Rows::MAX);
    while moved != 0 {
        moved = sweep_down(planes, costs, moved);
        moved = sweep_up(planes, costs, moved);
    }
}

/// Tightens each row from the one above it, and then from left to right. Returns the rows that moved.
#[inline(always)]
fn sweep_down(planes: &mut [Padded<i32>; 2], costs: &Costs, stale: Rows) -> Rows {
    let mut all_moved = 0;
    for z in 1..=TILE {
        if (stale | all_moved) >> (z - 1) & 0b11 == 0 {
            continue;
        }
        let edges = costs.row(z - 1);
        let east = &costs.row(z).east;
        let mut moved = false;
        for plane in planes.iter_mut() {
            let (done, rest) = plane.split_at_mut(z);
            moved |= pull(&mut rest[0], &done[z - 1], [&edges.diagonal[..TILE], &edges.south[1..], &edges.anti[1..]]);
        }
        let [low, high] = planes.each_mut().map(|plane| &mut plane[z]);
        // Along a row each sample waits on the last, which is slow. So a quick test asks first if any would move.
        if (0..TILE).fold(0, |any, x| any | (east[x] + (low[x] - low[x + 1]).min(high[x] - high[x + 1]))) < 0 {
            moved = true;
            let mut last = [low[0], high[0]];
            for x in 0..TILE {
                last = [low[x + 1].min(last[0] + east[x]), high[x + 1].min(last[1] + east[x])];
                [low[x + 1], high[x + 1]] = last;
            }
        }
        all_moved |= Rows::from(moved) << z;
    }
    all_moved
}

/// Tightens each row from the one below it, and then from right to left. Returns the rows that moved.
#[inline(always)]
fn sweep_up(planes: &mut [Padded<i32>; 2], costs: &Costs, stale: Rows) -> Rows {
    let mut all_moved = 0;
    for z in (1..=TILE).rev() {
        if (stale | all_moved) >> z & 0b11 == 0 {
            continue;
        }
        let edges = costs.row(z);
        let east = &edges.east;
        let mut moved = false;
        for plane in planes.iter_mut() {
            let (rest, done) = plane.split_at_mut(z + 1);
            moved |= pull(&mut rest[z], &done[0], [&edges.anti[..TILE], &edges.south[1..], &edges.diagonal[1..]]);
        }
        let [low, high] = planes.each_mut().map(|plane| &mut plane[z]);
        if (1..=TILE).fold(0, |any, x| any | (east[x] + (low[x + 1] - low[x]).min(high[x + 1] - high[x]))) < 0 {
            moved = true;
            let mut last = [low[TILE + 1], high[TILE + 1]];
            for x in (1..=TILE).rev() {
                last = [low[x].min(last[0] + east[x]), high[x].min(last[1] + east[x])];
                [low[x], high[x]] = last;
            }
        }
        all_moved |= Rows::from(moved) << z;
    }
    all_moved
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
