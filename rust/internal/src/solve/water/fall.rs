//! The levels of a stretch of river: as near to the land as they can be without ever rising.

use crate::math::{lerp, smoothstep, split};
use crate::noise::perlin;
use std::collections::BinaryHeap;

/// Raising a river above the land costs this many times what sinking it does.
const FILL_COST: u32 = 12;
/// Integer steps in a metre.
const UNITS: f32 = 4096.0;
/// A reach starts to break into pools and drops at the first of these grades, and has done so at the second.
const STEPPED_GRADES: [f32; 2] = [0.07, 0.16];
/// A drop takes up this share of its step's length.
const DROP_SHARE: f32 = 0.35;
/// A step is at least this many points long.
const LEAST_STEP_POINTS: f32 = 3.0;
/// The grade is measured over this many points each way.
const GRADE_POINTS: usize = 4;
/// Lengths are rounded to this many steps a metre.
const LENGTH_STEPS: f32 = 64.0;

/// Noise over the height of a river, counted in steps.
struct StepNoise {
    seed: u32,
    waves_per_step: f32,
    /// The line through the plane of noise along which it is read.
    row: f32,
    strength: f32,
}

/// This shifts each drop up or down, in steps.
const UNEVENNESS: StepNoise = StepNoise { seed: 7, waves_per_step: 0.31, row: 0.37, strength: 2.2 };
/// Runs of steps take turns with even rapids by this noise. The bias favours the steps.
const RUNS: StepNoise = StepNoise { seed: 11, waves_per_step: 0.23, row: 0.61, strength: 3.0 };
const RUN_BIAS: f32 = 0.7;

impl StepNoise {
    fn at(&self, steps: f32) -> f32 {
        perlin(self.seed, steps * self.waves_per_step, self.row) * self.strength
    }
}

/// Returns the levels that never rise and that cost the least, for a cost that grows evenly with each miss.
///
/// That is isotonic regression to a quantile, by the slope trick as in a rail's `fit`. A river may fall as steeply as it
/// likes, so only the break points on one side need be kept.
pub fn fit(wanted: &[f32]) -> Vec<f32> {
    // Depths below zero are used, so that the highest break point is the best level so far.
    let mut breaks: BinaryHeap<(i64, u32)> = BinaryHeap::new();
    let mut depths = Vec::with_capacity(wanted.len());
    for level in wanted {
        breaks.push(((-level * UNITS) as i64, FILL_COST + 1));
        if let Some((depth, weight)) = breaks.pop().filter(|&(_, weight)| weight > 1) {
            breaks.push((depth, weight - 1));
        }
        depths.push(breaks.peek().map_or(0, |&(depth, _)| depth));
    }
    for point in (1..depths.len()).rev() {
        depths[point - 1] = depths[point - 1].min(depths[point]);
    }
    depths.into_iter().map(|depth| -depth as f32 / UNITS).collect()
}

/// Averages each value with its two neighbours. The ends stay, and values that never rose still do not.
pub fn evened(values: &[f32]) -> Vec<f32> {
    let mut result = values.to_vec();
    for (even, &[before, here, after]) in result.iter_mut().skip(1).zip(values.array_windows()) {
        *even = (before + after + here * 2.0) * 0.25;
    }
    result
}

/// Returns the fall in a metre around a point, measured over `points` each way.
pub fn grade_at(levels: &[f32], offsets: &[f64], point: usize, points: usize) -> f32 {
    let first = point.saturating_sub(points);
    let last = (point + points).min(levels.len() - 1);
    // Offsets are sums from the source. Rounding their difference keeps an edit upstream from showing here.
    let length = ((offsets[last] - offsets[first]) * f64::from(LENGTH_STEPS)).round() as f32 / LENGTH_STEPS;
    (levels[first] - levels[last]) / length.max(0.01)
}

/// How steep reaches are broken into pools and drops.
pub struct Steps {
    /// From 0 to 1.
    pub amount: f32,
    /// The usual height of one, in metres.
    pub height: f32,
    /// The steepest that a drop may be.
    pub steepest: f32,
    /// About the metres between points.
    pub spacing: f32,
}

impl Steps {
    /// Lowers the levels toward a staircase with uneven steps. The result may rise by a little where the grade changes.
    pub fn cut_into(&self, levels: &[f32], offsets: &[f64]) -> Vec<f32> {
        let stepped = |point: usize| {
            let grade = grade_at(levels, offsets, point, GRADE_POINTS).max(1e-6);
            let is_steep = smoothstep((grade - STEPPED_GRADES[0]) / (STEPPED_GRADES[1] - STEPPED_GRADES[0]));
            let has_room = smoothstep(self.height / (grade * self.spacing) - LEAST_STEP_POINTS);
            let allowed = ((self.steepest / grade - 1.0) * DROP_SHARE * 0.5).clamp(0.0, 1.0);
            let steps = levels[point] / self.height;
            let (_, within) = split(steps + UNEVENNESS.at(steps));
            let is_stepped_here = smoothstep(RUN_BIAS + RUNS.at(steps));
            let sunk = (within - smoothstep((within - 1.0) / DROP_SHARE + 1.0)).max(0.0) * self.height;
            let share = (self.amount * is_steep * has_room * is_stepped_here).min(allowed);
            lerp(levels[point], levels[point] - sunk, share)
        };
        (0..levels.len()).map(stepped).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_falling_levels_on_a_fine_ladder_are_cheaper() {
        let land: Vec<f32> = (0..90).map(|i| (crate::math::mix(i / 2) % 40 + (90 - i) / 3) as f32 * 0.25).collect();
        let miss = |level: f32, land: f32| ((level - land) * FILL_COST as f32).max(land - level);
        let mut best = vec![0.0; 81];
        for &land in &land {
            let from_above = |rung: usize| best[rung..].iter().copied().fold(f32::MAX, f32::min);
            best = (0..81).map(|rung| from_above(rung) + miss(rung as f32 * 0.25, land)).collect();
        }
        let levels = fit(&land);
        assert!(levels.is_sorted_by(|a, b| a >= b));
        let cost: f32 = levels.iter().zip(&land).map(|(&level, &land)| miss(level, land)).sum();
        assert_eq!(cost, best.into_iter().fold(f32::MAX, f32::min));
    }
}
