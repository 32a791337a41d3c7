//! Fills voids, and smooths the steps of a coarse source.

use glam::UVec2;
use rayon::prelude::*;

const SMOOTHING_PASSES: usize = 16;

/// Gives each NaN the value of a coarser copy, filled likewise. There must be a number somewhere.
pub fn fill_voids(values: &mut [f32], size: UVec2) {
    if values.len() == 1 || !values.iter().any(|value| value.is_nan()) {
        return;
    }
    let half = (size + 1) / 2;
    let index = |at: UVec2, size: UVec2| (at.y * size.x + at.x) as usize;
    let place = |index: usize, size: UVec2| UVec2::new(index as u32 % size.x, index as u32 / size.x);
    let corners = |at: UVec2, size: UVec2| {
        [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| index((at + step).min(size - 1), size))
    };
    let mean = |index| {
        let known =
            corners(place(index, half) * 2, size).map(|at| values[at]).into_iter().filter(|value| !value.is_nan());
        known.clone().sum::<f32>() / known.count() as f32
    };
    let mut coarse: Vec<f32> = (0..crate::area(half)).into_par_iter().map(mean).collect();
    fill_voids(&mut coarse, half);
    values.par_iter_mut().enumerate().filter(|(_, value)| value.is_nan()).for_each(|(index, value)| {
        let at = (place(index, size).as_vec2() / 2.0 - 0.25).max(glam::Vec2::ZERO);
        let [a, b, c, d] = corners(at.as_uvec2(), half).map(|at| coarse[at]);
        let share = at.fract();
        let near = a + (b - a) * share.x;
        let far = c + (d - c) * share.x;
        *value = near + (far - near) * share.y;
    });
}

/// Blurs, but keeps each value within half a `step` of its own, so that it still rounds to what the file holds.
pub fn smooth_steps(source: &[f32], size: UVec2, step: f32) -> Vec<f32> {
    let width = size.x as usize;
    let last = size.y as usize - 1;
    let mut values = source.to_vec();
    let mut next = source.to_vec();
    for _ in 0..SMOOTHING_PASSES {
        next.par_chunks_mut(width).enumerate().for_each(|(z, row)| {
            let [above, middle, below] = [z.max(1) - 1, z, (z + 1).min(last)].map(|z| &values[z * width..][..width]);
            for (x, (value, stored)) in row.iter_mut().zip(&source[z * width..]).enumerate() {
                let mean =
                    (above[x] + below[x] + middle[x] + middle[x.max(1) - 1] + middle[(x + 1).min(width - 1)]) / 5.0;
                *value = mean.max(stored - step / 2.0).min(stored + step / 2.0);
            }
        });
        std::mem::swap(&mut values, &mut next);
    }
    values
}
