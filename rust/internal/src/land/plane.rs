//! A square of values that wraps round at its edges, with the filters that the coarse solve needs.

use super::chance::{signed, stream};
use super::spots::{Row, Spots, row};
use crate::grid::TILE;
use crate::math::{lerp, max, min};
use crate::simd::vectorized;
use rayon::prelude::*;

#[derive(Clone)]
pub struct Plane {
    /// A power of two.
    pub side: usize,
    pub values: Vec<f32>,
}

/// The rows above, at and below one row, each with a wrapped value added at both ends.
pub type Rows<'a> = [&'a [f32]; 3];

impl Plane {
    pub fn filled(side: usize, value: f32) -> Self {
        Self { side, values: vec![value; side * side] }
    }

    /// `value` is given a node's number.
    pub fn from_fn(side: usize, value: impl Fn(usize) -> f32 + Sync) -> Self {
        Self::by_rows(side, |z, row| {
            vectorized!(for (x, out) in row.iter_mut().enumerate() {
                *out = value(z * side + x);
            })
        })
    }

    pub fn by_rows(side: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut plane = Self::filled(side, 0.0);
        plane.values.par_chunks_mut(side).with_min_len(32).enumerate().for_each(|(z, row)| fill(z, row));
        plane
    }

    /// Returns smooth noise of about -1 to 1. Its first octave has `cells` bumps along a side.
    pub fn noise(side: usize, cells: usize, octaves: u32, gain: f32, seed: u32) -> Self {
        let mut plane = Self::filled(cells.min(side), 0.0);
        let mut amplitude = 1.0;
        for octave in 0.. {
            if octave < octaves {
                let seed = stream(seed, octave);
                for (node, value) in plane.values.iter_mut().enumerate() {
                    *value += signed(stream(seed, node as u32)) * amplitude;
                }
                amplitude *= gain;
            }
            if plane.side == side {
                break;
            }
            plane = plane.doubled();
        }
        plane
    }

    /// Returns the plane with twice as many nodes along a side, by one step of cubic B-spline subdivision.
    pub fn doubled(&self) -> Self {
        let mask = self.side - 1;
        Self::by_rows(self.side * 2, |z, out| {
            let [above, here, below] = [z / 2 + mask, z / 2, z / 2 + 1].map(|z| self.row(z));
            let weights = if z % 2 == 0 { [0.125, 0.75, 0.125] } else { [0.0, 0.5, 0.5] };
            let column = |x: usize| above[x] * weights[0] + here[x] * weights[1] + below[x] * weights[2];
            let mut before = column(mask);
            let mut middle = column(0);
            for (x, pair) in out.as_chunks_mut().0.iter_mut().enumerate() {
                let after = column((x + 1) & mask);
                *pair = [(before + after) * 0.125 + middle * 0.75, (middle + after) * 0.5];
                before = middle;
                middle = after;
            }
        })
    }

    #[inline(always)]
    pub fn row(&self, z: usize) -> &[f32] {
        &self.values[(z & (self.side - 1)) * self.side..][..self.side]
    }

    /// Returns the number of the node that is some steps from another.
    #[inline(always)]
    pub fn step(&self, node: usize, [east, south]: [isize; 2]) -> usize {
        let mask = self.side - 1;
        let row_start = (node & !mask).wrapping_add_signed(south * self.side as isize) & (self.values.len() - 1);
        row_start | node.wrapping_add_signed(east) & mask
    }

    /// Fills each row of `out` from the rows around it.
    pub fn stencil<T: Send>(&self, out: &mut [T], fill: impl Fn(usize, Rows, &mut [T]) + Sync) {
        const BAND: usize = 32;
        let side = self.side;
        out.par_chunks_mut(side * BAND).enumerate().for_each(|(band, out)| {
            let pad = |z: usize, padded: &mut Vec<f32>| {
                let row = self.row(z);
                padded.clear();
                padded.push(row[side - 1]);
                padded.extend_from_slice(row);
                padded.push(row[0]);
            };
            let mut rows: [Vec<f32>; 3] = Default::default();
            pad(band * BAND + side - 1, &mut rows[1]);
            pad(band * BAND, &mut rows[2]);
            for (z, out) in (band * BAND..).zip(out.chunks_mut(side)) {
                rows.rotate_left(1);
                pad(z + 1, &mut rows[2]);
                fill(z, [&rows[0], &rows[1], &rows[2]], out);
            }
        });
    }

    /// Replaces each value by a function of the nine around it and of its value in `beside`, several times over.
    pub fn relax(&mut self, rounds: usize, beside: &Self, rule: impl Fn([[f32; 3]; 3], f32) -> f32 + Sync) {
        let mut next = vec![0.0; self.values.len()];
        for _ in 0..rounds {
            self.stencil(&mut next, |z, rows, out| {
                let beside = &beside.row(z)[..out.len()];
                vectorized!(for x in 0..out.len() {
                    out[x] = rule(block_at(rows, x, out.len()), beside[x]);
                })
            });
            std::mem::swap(&mut self.values, &mut next);
        }
    }

    /// Returns the plane read at places that are pushed aside by some nodes, along X and along Z.
    pub fn warped(&self, pushes: &[Self; 2], reach: f32) -> Self {
        Self::by_rows(self.side, |z, out| {
            for (batch, out) in out.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
                let first = batch * TILE;
                let [east, south] = [0, 1].map(|axis| &pushes[axis].row(z)[first..][..TILE]);
                let xs = std::array::from_fn(|i| (first + i) as f32 + east[i] * reach);
                let zs = std::array::from_fn(|i| z as f32 + south[i] * reach);
                *out = vectorized!(self.linear(&Spots::new(&xs, &zs)));
            }
        })
    }

    #[inline(always)]
    fn at(&self, x: i32, z: i32) -> f32 {
        let mask = self.side - 1;
        self.values[(z as usize & mask) * self.side + (x as usize & mask)]
    }

    #[inline(always)]
    pub fn linear(&self, spots: &Spots) -> Row {
        let [a, b, c, d] = &spots.gather(
            #[inline(always)]
            |x, z| [self.at(x, z), self.at(x + 1, z), self.at(x, z + 1), self.at(x + 1, z + 1)],
        );
        row!(|i| lerp(lerp(a[i], b[i], spots.across[i]), lerp(c[i], d[i], spots.across[i]), spots.down[i]))
    }

    /// Returns the cubic B-spline through the plane, and its rise for each node along X and along Z.
    #[inline(always)]
    pub fn spline(&self, spots: &Spots) -> [Row; 3] {
        spots.spline(&spots.taps(
            #[inline(always)]
            |x, z| {
                let start = x as usize & (self.side - 1);
                match self.row(z as usize)[start..].first_chunk() {
                    Some(run) => *run,
                    None => [0, 1, 2, 3].map(|step| self.at(x + step, z)),
                }
            },
        ))
    }
}

#[inline(always)]
pub fn block_at(rows: Rows, x: usize, width: usize) -> [[f32; 3]; 3] {
    let three = |row: &[f32]| [row[..width][x], row[1..][..width][x], row[2..][..width][x]];
    [three(rows[0]), three(rows[1]), three(rows[2])]
}

/// Moves the middle of a block part of the way to a weighted mean of it all.
#[inline(always)]
pub fn blurred([above, here, below]: [[f32; 3]; 3], share: f32) -> f32 {
    let along = |row: [f32; 3]| (row[0] + row[2]) * 0.25 + row[1] * 0.5;
    lerp(here[1], along([along(above), along(here), along(below)]), share)
}

/// Returns the height that the middle of a block has if the ground rises to it by `rise` a node, from any direction.
///
/// This is Godunov's upwind solution of the eikonal equation, along the axes and along the diagonals.
#[inline(always)]
pub fn climbed([above, here, below]: [[f32; 3]; 3], rise: f32) -> f32 {
    let from = |first: f32, second: f32, rise: f32| {
        let gap = min((first - second).abs(), rise);
        min(first, second) + (gap + max(2.0 * rise * rise - gap * gap, 0.0).sqrt()) * 0.5
    };
    let straight = from(min(here[0], here[2]), min(above[1], below[1]), rise);
    min(straight, from(min(above[0], below[2]), min(above[2], below[0]), rise * std::f32::consts::SQRT_2))
}
