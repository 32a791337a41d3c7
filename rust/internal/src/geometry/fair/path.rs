//! Straights and arcs end to end, and their moving average.

use super::string::{Arc, Taut};
use glam::DVec2;

/// The places, from -1 to 1, and the weights of three-point Gauss-Legendre quadrature.
const QUADRATURE: [(f64, f64); 3] =
    [(-0.774_596_669_241_483_4, 5.0 / 9.0), (0.0, 8.0 / 9.0), (0.774_596_669_241_483_4, 5.0 / 9.0)];
/// Each stretch between two waypoints is sampled by itself, unless it is shorter than this many metres.
const SHORTEST_STRETCH: f64 = 4.0;

pub struct Path {
    arcs: Vec<Arc>,
    /// The metres along the path at which each arc starts, and then its length.
    starts: Vec<f64>,
    pub waypoint_distances: Vec<f64>,
    closed: bool,
    transition: f64,
}

impl Path {
    pub fn new(string: Taut, closed: bool, transition: f64) -> Self {
        let mut starts = vec![0.0];
        for (index, arc) in string.arcs.iter().enumerate() {
            starts.push(starts[index] + arc.length);
        }
        Self { arcs: string.arcs, starts, waypoint_distances: string.waypoint_distances, closed, transition }
    }

    pub fn length(&self) -> f64 {
        self.starts[self.arcs.len()]
    }

    /// Returns points of the averaged path, each with the metres along the path.
    pub fn sample(&self) -> Vec<(DVec2, f64)> {
        let point = |distance: f64| {
            let position = |arc: usize, along: f64| self.arcs[arc].at(along);
            (moving_average(&self.starts, self.closed, distance, self.transition, position), distance)
        };
        let inner =
            self.waypoint_distances.iter().copied().filter(|&distance| distance < self.length() - SHORTEST_STRETCH);
        let mut points = vec![point(0.0)];
        let mut from = 0.0;
        for to in inner.chain([self.length()]) {
            if to - from >= SHORTEST_STRETCH || to == self.length() {
                let steps = (to - from).ceil().max(1.0);
                points.extend((1..=steps as usize).map(|step| point(from + (to - from) * step as f64 / steps)));
                from = to;
            }
        }
        points
    }
}

/// Returns the mean, over `width` metres around a distance, of a function that is smooth on each of several pieces.
///
/// `starts` holds where each piece starts, and then where the last ends. `value` takes a piece and the metres into it.
/// Past an open end the function is reflected through its value there, which keeps that value.
pub fn moving_average(
    starts: &[f64],
    closed: bool,
    distance: f64,
    width: f64,
    value: impl Fn(usize, f64) -> DVec2,
) -> DVec2 {
    let last = starts.len() - 2;
    let length = starts[last + 1];
    let width = width.min(length);
    let integral = |from: f64, to: f64| {
        let first = starts.partition_point(|&start| start <= from).saturating_sub(1);
        let mut sum = DVec2::ZERO;
        for piece in (first..=last).take_while(|&piece| starts[piece] < to) {
            let low = from.max(starts[piece]) - starts[piece];
            let half = (to.min(starts[piece + 1]) - starts[piece] - low) * 0.5;
            for (place, weight) in QUADRATURE {
                sum += value(piece, low + half * (1.0 + place)) * weight * half;
            }
        }
        sum
    };
    let before_start = (width * 0.5 - distance).max(0.0);
    let past_end = (distance + width * 0.5 - length).max(0.0);
    let inside = integral((distance - width * 0.5).max(0.0), (distance + width * 0.5).min(length));
    let outside = match closed {
        true => integral(length - before_start, length) + integral(0.0, past_end),
        false => {
            let at_ends = value(0, 0.0) * before_start + value(last, length - starts[last]) * past_end;
            at_ends * 2.0 - integral(0.0, before_start) - integral(length - past_end, length)
        }
    };
    (inside + outside) / width
}
