//! Finds where the final ground is still too steep, which only pins can cause.

use super::{Limits, Padded, SIDE, read_padded};
use crate::grid::{Grid, Rect, TILE};
use crate::math::max;
use crate::simd::vectorized;
use glam::{IVec2, ivec2};

/// A rise may exceed its limit by this many metres, and by this share of the height. That covers the rounding of
/// heights to integers and back.
const ROUNDING: f32 = 1e-4;
const ROUNDING_SHARE: f32 = 3e-7;

/// A sample, and its slope to the neighbour that exceeds their limit by most.
#[derive(Clone, Copy, Debug)]
pub struct Breach {
    pub sample: IVec2,
    /// Rise over run.
    pub gradient: f32,
    pub limit: f32,
}

impl Breach {
    pub fn excess(&self) -> f32 {
        self.gradient - self.limit
    }
}

/// Returns the breaches in a tile, row after row.
pub fn breaches(ground: &Grid<f32>, limits: &Limits, key: IVec2) -> Vec<Breach> {
    let mut found = Vec::new();
    if limits.is_free(key) {
        return found;
    }
    let mut heights: Padded<f32> = [[0.0; SIDE]; SIDE];
    let mut gradients: Padded<f32> = [[0.0; SIDE]; SIDE];
    vectorized!(read_padded(ground, key, &mut heights));
    limits.read_gradients(key, &mut gradients);
    vectorized!(for step in [ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(-1, 1)] {
        let length = (step.as_dvec2() * limits.settings.lattice.spacing).length() as f32;
        let far_columns = (1 + step.x) as usize..(1 + step.x) as usize + TILE;
        for z in 1..=TILE {
            let near = &heights[z][1..=TILE];
            let far = &heights[z + step.y as usize][far_columns.clone()];
            let near_limit = &gradients[z][1..=TILE];
            let far_limit = &gradients[z + step.y as usize][far_columns.clone()];
            let is_too_steep = |x: usize| {
                let excess = (near[x] - far[x]).abs() - max(near_limit[x], far_limit[x]) * length;
                excess > ROUNDING + near[x].abs() * ROUNDING_SHARE
            };
            if (0..TILE).fold(0, |any, x| any | u32::from(is_too_steep(x))) == 0 {
                continue;
            }
            for x in (0..TILE).filter(|&x| is_too_steep(x)) {
                let sample = Rect::of_tile(key).min + ivec2(x as i32, z as i32 - 1);
                if ground.rect().contains(sample) && ground.rect().contains(sample + step) {
                    let gradient = (near[x] - far[x]).abs() / length;
                    found.push(Breach { sample, gradient, limit: max(near_limit[x], far_limit[x]) });
                }
            }
        }
    });
    let place = |breach: &Breach| (breach.sample.y, breach.sample.x);
    found.sort_by(|a, b| place(a).cmp(&place(b)).then(b.excess().total_cmp(&a.excess())));
    found.dedup_by_key(|breach| breach.sample);
    found
}
