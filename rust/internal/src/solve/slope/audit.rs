//! Finds where the final ground is still too steep, which only beds and platforms can cause.

use super::{Limited, Limits, Padded, SIDE, read_padded};
use crate::grid::{Dirty, Grid, Pins, Rect, TILE};
use crate::math::max;
use crate::simd::vectorized;
use glam::{IVec2, ivec2};
use rayon::prelude::*;
use std::collections::BTreeMap;

/// The pair of samples in a tile that exceeds its limit by most.
#[derive(Clone, Copy, Debug)]
pub struct Breach {
    pub sample: IVec2,
    /// Rise over run.
    pub gradient: f32,
    pub limit: f32,
}

/// The verdict on each tile that holds a pin, or that pins have moved.
#[derive(Clone, Debug, Default)]
pub struct Audit(BTreeMap<(i32, i32), Option<Breach>>);

impl Audit {
    /// `settled` is the ground before the pins were put back.
    pub fn updated(&self, done: &Limited, settled: &Grid<f32>, pins: &Pins, limits: &Limits, dirty: &Dirty) -> Self {
        if !limits.any() {
            return Self::default();
        }
        let mut keys: Vec<_> =
            done.ground.tiles().unshared(settled.tiles()).chain(pins.iter().map(|(key, _)| key)).collect();
        super::sort_keys(&mut keys);
        let verdict = |key: IVec2| match self.0.get(&(key.y, key.x)) {
            Some(&known) if !dirty.touches(Rect::of_tile(key).grow(1)) => known,
            _ => inspect(&done.ground, limits, key),
        };
        Self(keys.par_iter().with_min_len(8).map(|&key| ((key.y, key.x), verdict(key))).collect())
    }

    pub fn breaches(&self) -> impl Iterator<Item = Breach> {
        self.0.values().flatten().copied()
    }
}

fn inspect(ground: &Grid<f32>, limits: &Limits, key: IVec2) -> Option<Breach> {
    if limits.is_free(key) {
        return None;
    }
    let [mut heights, mut gradients]: [Padded<f32>; 2] = [[[0.0; SIDE]; SIDE]; 2];
    read_padded(ground, key, &mut heights);
    limits.read_gradients(key, &mut gradients);
    let (mut worst, mut most) = (None, 0.0);
    for step in [ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(-1, 1)] {
        let length = (step.as_dvec2() * limits.lattice.spacing).length() as f32;
        for z in 1..=TILE {
            let (next, from) = (z + step.y as usize, (1 + step.x) as usize);
            let (near, far) = (&heights[z][1..=TILE], &heights[next][from..from + TILE]);
            let (near_limit, far_limit) = (&gradients[z][1..=TILE], &gradients[next][from..from + TILE]);
            // The allowance covers the rounding of heights to integers and back.
            let excess = |x: usize| {
                (near[x] - far[x]).abs() - max(near_limit[x], far_limit[x]) * length - (1e-4 + near[x].abs() * 3e-7)
            };
            if !vectorized!((0..TILE).fold(false, |any, x| any | (excess(x) > most))) {
                continue;
            }
            for x in 0..TILE {
                let sample = Rect::of_tile(key).min + ivec2(x as i32, z as i32 - 1);
                if excess(x) > most && ground.rect().contains(sample) && ground.rect().contains(sample + step) {
                    most = excess(x);
                    let gradient = (near[x] - far[x]).abs() / length;
                    worst = Some(Breach { sample, gradient, limit: max(near_limit[x], far_limit[x]) });
                }
            }
        }
    }
    worst
}
