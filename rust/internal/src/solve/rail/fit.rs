//! The line within a grade that needs the least earth moved.
//!
//! Dynamic programming over convex piecewise-linear costs, kept as two heaps of break points. The cost of missing
//! the ground is a sum of absolute values that grows faster than linearly, as a cutting's cross-section does.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Integers make the result at one end independent of rounding at the other.
const UNITS: f64 = 65_536.0;
/// The misses, in metres, at which the cost steepens.
const BREAKS: [f64; 5] = [-7.0, -2.5, 0.0, 2.5, 7.0];

/// Heights near `ground` whose neighbours differ by at most `allowed`, which has one entry for each pair.
pub fn fit(ground: &[f64], allowed: &[f64]) -> Vec<f64> {
    let units = |metres: f64| (metres * UNITS) as i64;
    let (mut below, mut above) = (BinaryHeap::new(), BinaryHeap::new());
    // Each step lets the cheapest range widen both ways, which shifts the two heaps apart by this much.
    let mut widened = 0;
    let mut cheapest = Vec::with_capacity(ground.len());
    for (index, &height) in ground.iter().enumerate() {
        widened += index.checked_sub(1).map_or(0, |pair| units(allowed[pair]));
        for point in BREAKS.map(|miss| units(height + miss)) {
            below.push(point + widened);
            above.extend(below.pop().map(|top| Reverse(top - 2 * widened)));
            above.push(Reverse(point - widened));
            below.extend(above.pop().map(|Reverse(bottom)| bottom + 2 * widened));
        }
        let range = below.peek().zip(above.peek());
        cheapest.push(range.map_or(0, |(top, Reverse(bottom))| (top + bottom) / 2));
    }
    for pair in (0..allowed.len()).rev() {
        let (next, step) = (cheapest[pair + 1], units(allowed[pair]));
        cheapest[pair] = cheapest[pair].clamp(next - step, next + step);
    }
    cheapest.into_iter().map(|height| height as f64 / UNITS).collect()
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
