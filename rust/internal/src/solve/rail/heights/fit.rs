//! The line within a grade that needs the least earth moved.
//!
//! The cost of missing the ground is a sum of absolute values that grows faster than linearly, as a cutting's
//! cross-section does. Let `f(h)` be the least cost of the line so far if it now has height `h`. That is convex and
//! piecewise linear, so it can be kept as the heights at which its slope rises by one. This form of dynamic
//! programming is known as the slope trick (see Rote 2019, "Isotonic Regression by Dynamic Programming").

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Integer steps in a metre. Integers make the result at one end independent of rounding at the other.
const UNITS: f64 = 65_536.0;
/// The misses, in metres, at which the cost steepens.
const BREAKS: [f64; 5] = [-7.0, -2.5, 0.0, 2.5, 7.0];

/// Returns heights near `ground` whose neighbours differ by at most `allowed`, which has one entry for each pair.
pub fn fit(ground: &[f64], allowed: &[f64]) -> Vec<f64> {
    // Going forward, note the cheapest height of each point if the line were to end there.
    let mut cost = ConvexCost::default();
    let mut heights = Vec::with_capacity(ground.len());
    for (point, &height) in ground.iter().enumerate() {
        if point > 0 {
            cost.allow_step(units(allowed[point - 1]));
        }
        for miss in BREAKS {
            cost.add_distance_from(units(height + miss));
        }
        heights.push(cost.cheapest());
    }
    // Going back, take the nearest to that from which the next point can be reached.
    for point in (0..allowed.len()).rev() {
        let next = heights[point + 1];
        let step = units(allowed[point]);
        heights[point] = heights[point].clamp(next - step, next + step);
    }
    heights.into_iter().map(|height| height as f64 / UNITS).collect()
}

fn units(metres: f64) -> i64 {
    (metres * UNITS) as i64
}

/// A convex function of height, as its break points below and above the range in which it is least.
#[derive(Default)]
struct ConvexCost {
    /// Each is stored `spread` too high.
    below: BinaryHeap<i64>,
    /// Each is stored `spread` too low.
    above: BinaryHeap<Reverse<i64>>,
    spread: i64,
}

impl ConvexCost {
    /// Lets the height change by up to `step` for free. That moves the two sides apart, which `spread` does for all
    /// their break points at once.
    fn allow_step(&mut self, step: i64) {
        self.spread += step;
    }

    /// Adds `|h - target|`, which is two break points. Each goes in on one side and pushes the innermost one across.
    fn add_distance_from(&mut self, target: i64) {
        self.below.push(target + self.spread);
        if let Some(highest) = self.below.pop() {
            self.above.push(Reverse(highest - 2 * self.spread));
        }
        self.above.push(Reverse(target - self.spread));
        if let Some(Reverse(lowest)) = self.above.pop() {
            self.below.push(lowest + 2 * self.spread);
        }
    }

    /// Returns the middle of the range in which it is least.
    fn cheapest(&self) -> i64 {
        match (self.below.peek(), self.above.peek()) {
            (Some(low), Some(Reverse(high))) => (low + high) / 2,
            _ => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_on_a_fine_ladder_of_heights_is_cheaper() {
        let ground: Vec<f64> = (0..60).map(|i| f64::from(crate::math::mix(i / 5) % 80) * 0.25).collect();
        let miss = |height: f64, ground: f64| BREAKS.iter().map(|at| (height - ground - at).abs()).sum::<f64>();
        let mut best = vec![0.0; 81];
        for &ground in &ground {
            let reach = |level: usize| {
                best[level.saturating_sub(1)..(level + 2).min(81)].iter().copied().fold(f64::MAX, f64::min)
            };
            best = (0..81).map(|level| reach(level) + miss(level as f64 * 0.25, ground)).collect();
        }
        let line = fit(&ground, &[0.25; 59]);
        assert!(line.windows(2).all(|pair| (pair[0] - pair[1]).abs() <= 0.25));
        let cost: f64 = line.iter().zip(&ground).map(|(&height, &ground)| miss(height, ground)).sum();
        assert!(cost <= best.into_iter().fold(f64::MAX, f64::min) + 1e-6);
    }
}
