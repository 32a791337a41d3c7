//! The measures by which ground is compared with real land.

use belvedere_internal::glam::{IVec2, Vec2};
use belvedere_internal::grid::Grid;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub fn gradients(ground: &Grid<f32>, cell: f32) -> impl Iterator<Item = Vec2> {
    let rise = move |at: IVec2, step: IVec2| (ground.get(at + step) - ground.get(at - step)) / (2.0 * cell);
    ground.rect().grow(-1).points().map(move |at| Vec2::new(rise(at, IVec2::X), rise(at, IVec2::Y)))
}

/// Returns the share of the ground whose slope, in degrees, counts.
pub fn share_with_slope(ground: &Grid<f32>, cell: f32, counts: impl Fn(f32) -> bool) -> f64 {
    let counted = gradients(ground, cell).filter(|gradient| counts(gradient.length().atan().to_degrees()));
    counted.count() as f64 / ground.rect().grow(-1).area() as f64
}

/// Returns the mean of cos(4 × aspect), weighted by slope.
pub fn grid_bias(ground: &Grid<f32>) -> f64 {
    let weighted = |gradient: Vec2| gradient.length() * (4.0 * gradient.to_angle()).cos();
    let total =
        |part: &dyn Fn(Vec2) -> f32| gradients(ground, 1.0).map(|gradient| f64::from(part(gradient))).sum::<f64>();
    total(&weighted) / total(&Vec2::length)
}

/// Returns the share that flooding to the spill point covers by more than 0.2% of the relief.
pub fn share_in_hollows(ground: &Grid<f32>) -> f64 {
    let all = ground.rect();
    let heights = ground.read(all);
    let lowest = heights.iter().copied().fold(f32::MAX, f32::min);
    let relief = heights.iter().copied().fold(f32::MIN, f32::max) - lowest;
    let mut is_reached = vec![false; heights.len()];
    let edge = all.points().filter(|&at| !all.grow(-1).contains(at));
    let mut open: BinaryHeap<_> =
        edge.map(|at| Reverse(((ground.get(at) - lowest).to_bits(), at.to_array()))).collect();
    let mut flooded = 0;
    while let Some(Reverse((bits, at))) = open.pop() {
        let at = IVec2::from(at);
        if std::mem::replace(&mut is_reached[all.index(at)], true) {
            continue;
        }
        flooded += usize::from(f32::from_bits(bits) - (heights[all.index(at)] - lowest) > 0.002 * relief);
        for next in [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|step| at + step) {
            if all.contains(next) && !is_reached[all.index(next)] {
                open.push(Reverse((bits.max((heights[all.index(next)] - lowest).to_bits()), next.to_array())));
            }
        }
    }
    flooded as f64 / heights.len() as f64
}
