//! Material that moves without water. What one cell loses its neighbour gains, so none is made or lost.

use super::Heightfield;
use crate::grid::Rect;
use crate::math::{clamp, min};
use crate::simd::vectorized;
use glam::IVec2;
use rayon::prelude::*;

/// The share of their excess difference that passes between two neighbours in one step. A cell has eight.
const RATE: f32 = 0.12;

/// Moves ground that is steeper than `talus` part of the way down. A pair moves by the lesser of its weights.
pub fn slide(field: &mut Heightfield, talus: f32, weights: Option<&[f32]>) {
    exchange(field, talus, RATE, weights);
}

/// Rounds the ground off. `amount` is at most 1.
pub fn creep(field: &mut Heightfield, amount: f32) {
    exchange(field, 0.0, RATE * amount, None);
}

fn exchange(field: &mut Heightfield, talus: f32, rate: f32, weights: Option<&[f32]>) {
    let before = field.heights.clone();
    let size = field.size;
    let spacing = field.spacing;
    let width = size.x as usize;
    let ones = vec![1.0; size.x as usize];
    field.heights.par_chunks_mut(width).with_min_len(32).enumerate().for_each(|(z, out)| {
        let rows = |z: usize| {
            (&before[z * width..][..width], weights.map_or(&ones[..], |weights| &weights[z * width..][..width]))
        };
        let steps = Rect::around(IVec2::ZERO).points();
        for step in steps.filter(|&step| step != IVec2::ZERO && (0..size.y).contains(&(z as i32 + step.y))) {
            let stable = talus * (step.as_vec2() * spacing).length();
            let count = width - step.x.unsigned_abs() as usize;
            let first = usize::from(step.x < 0);
            let other_first = usize::from(step.x > 0);
            let (here, here_weights) = rows(z);
            let (other, other_weights) = rows(z.wrapping_add_signed(step.y as isize));
            let here = &here[first..][..count];
            let here_weights = &here_weights[first..][..count];
            let out = &mut out[first..][..count];
            let other = &other[other_first..][..count];
            let other_weights = &other_weights[other_first..][..count];
            vectorized!(for x in 0..count {
                let rise = other[x] - here[x];
                out[x] += (rise - clamp(rise, -stable, stable)) * rate * min(here_weights[x], other_weights[x]);
            });
        }
    });
}
