//! Gives a line vertical curves of a least radius, through its pins and within its caps.
//!
//! A moving average bounds the curvature and keeps the grade, but misses the pins. So near each pin the averaged grades
//! are all shifted by one amount, and held within the grades that a curve from either end could have. The total rise
//! grows with the shift, so bisection finds the shift that arrives at the right height.

use crate::grid::Lattice;
use crate::solve::footprint::runs_where;
use crate::solve::rail::course::Course;
use crate::solve::rail::heights::unrolled::Unrolled;
use crate::solve::rail::series::running_sums;

/// With no radius given, a line eases from level to its full grade within this many metres.
const FULL_GRADE_RUN: f64 = 10.0;
/// The most that a vertical curve may bulge from a cell's diagonal, in metres.
const MOST_BULGE: f64 = 0.01;
/// A radius that is asked for is exceeded by this factor, so that it still holds on heights in single precision.
const SPARE_RADIUS: f64 = 1.02;
/// Where two pins leave no room for the curvature, it is raised by this factor, as often as it takes.
const SHARPENING: f64 = 1.25;
const BISECTIONS: usize = 48;
/// A miss of this much counts as none, both in metres and in grade.
const EXACT: f64 = 1e-8;
/// The sharpening stops short of this change of grade in a metre.
const MOST_CURVATURE: f64 = 10.0;

/// Returns the greatest change of grade in a metre.
pub fn curvature_of(course: &Course, lattice: &Lattice) -> f64 {
    let for_grid = 8.0 * MOST_BULGE / (lattice.diagonal() * lattice.diagonal());
    let asked = 1.0 / (f64::from(course.settings.vertical_radius) * SPARE_RADIUS);
    (course.max_grade() / FULL_GRADE_RUN).min(for_grid).min(asked).max(1e-7)
}

/// Returns the metres of a vertical curve from the steepest fall to the steepest climb.
pub fn turning_run(course: &Course, curvature: f64) -> f64 {
    2.0 * course.max_grade() / curvature
}

/// Lowers values, one for each segment, until none rises faster than `rate` a metre from another.
pub fn spread_least(values: &mut [f64], lengths: &[f64], rate: f64) {
    for next in 1..values.len() {
        values[next] = values[next].min(values[next - 1] + rate * lengths[next].midpoint(lengths[next - 1]));
    }
    for next in (1..values.len()).rev() {
        values[next - 1] = values[next - 1].min(values[next] + rate * lengths[next].midpoint(lengths[next - 1]));
    }
}

pub struct Easing<'a> {
    line: &'a Unrolled,
    rough: &'a [f64],
    curvature: f64,
    /// The metres over which the heights have been averaged, and the result.
    width: f64,
    smooth: Vec<f64>,
}

/// One end of a part of the line.
#[derive(Clone, Copy)]
struct Anchor {
    place: usize,
    height: f64,
    /// `None` at an end of the line.
    grade: Option<f64>,
    /// Whether it may be left, which only an end of the line with no pin may.
    is_loose: bool,
}

impl<'a> Easing<'a> {
    /// `rough` keeps the line's grades. It is averaged over no more than it needs.
    pub fn new(line: &'a Unrolled, rough: &'a [f64], curvature: f64, max_grade: f64) -> Self {
        let distances = running_sums(line.lengths.iter().copied());
        let widest =
            (2.0 * max_grade / curvature).max(1.0).min(distances[line.kept.end - 1] - distances[line.kept.start]);
        let mut easing = Self { line, rough, curvature, width: widest.min(2.0 * FULL_GRADE_RUN), smooth: Vec::new() };
        loop {
            easing.smooth = moving_average(&distances, rough, easing.width);
            if easing.width >= widest || easing.keeps_curvature() {
                return easing;
            }
            easing.width = (easing.width * std::f64::consts::SQRT_2).min(widest);
        }
    }

    pub fn width(&self) -> f64 {
        self.width
    }

    /// Returns a height for each place. The rough heights must pass through the pins.
    pub fn through(&self, pins: &[Option<f64>]) -> Vec<f64> {
        let mut heights = self.rough.to_vec();
        for free in runs_where(pins.iter().map(Option::is_none)) {
            let from = self.anchor_at_pin(pins, free.start.saturating_sub(1), free.start.checked_sub(2));
            let to = self.anchor_at_pin(
                pins,
                free.end.min(pins.len() - 1),
                Some(free.end + 1).filter(|&place| place < pins.len()),
            );
            if let Some(eased) = self.near_both_ends(from, to).or_else(|| self.as_gently_as_possible(from, to)) {
                heights[free.clone()].copy_from_slice(&eased[free.start - from.place..free.end - from.place]);
            }
        }
        heights
    }

    fn smooth_grade(&self, segment: usize) -> f64 {
        (self.smooth[segment + 1] - self.smooth[segment]) / self.line.lengths[segment]
    }

    fn keeps_curvature(&self) -> bool {
        let allowed = |next: usize| self.curvature * self.line.lengths[next].midpoint(self.line.lengths[next - 1]);
        (1..self.line.lengths.len())
            .all(|next| (self.smooth_grade(next) - self.smooth_grade(next - 1)).abs() <= allowed(next))
    }

    /// Returns an anchor on the averaged line, at a place that is not an end.
    fn anchor_between(&self, place: usize) -> Anchor {
        let before = self.line.lengths[place - 1];
        let after = self.line.lengths[place];
        let grade = (self.smooth_grade(place - 1) * after + self.smooth_grade(place) * before) / (before + after);
        let cap = self.line.grades[place - 1].min(self.line.grades[place]);
        Anchor { place, height: self.smooth[place], grade: Some(grade.clamp(-cap, cap)), is_loose: false }
    }

    /// `behind` is the next place away from the stretch that is being eased.
    fn anchor_at_pin(&self, pins: &[Option<f64>], place: usize, behind: Option<usize>) -> Anchor {
        let grade = behind.and_then(|behind| match pins[behind] {
            Some(_) => Some(
                (self.rough[place.max(behind)] - self.rough[place.min(behind)]) / self.line.lengths[place.min(behind)],
            ),
            None => self.anchor_between(place).grade,
        });
        Anchor { place, height: self.rough[place], grade, is_loose: pins[place].is_none() }
    }

    /// Leaves the middle of a stretch as it was averaged, so that a change at one end does not reach the other.
    fn near_both_ends(&self, from: Anchor, to: Anchor) -> Option<Vec<f64>> {
        let windows = (1..usize::BITS).map(|doublings| (self.width.ceil() as usize) << doublings);
        windows.take_while(|window| from.place + 2 * window < to.place).find_map(|window| {
            let anchors = [from, self.anchor_between(from.place + window), self.anchor_between(to.place - window), to];
            let mut heights = Vec::new();
            for &[from, to] in anchors.array_windows() {
                heights.pop();
                heights.extend(self.part(from, to, self.curvature)?);
            }
            Some(heights)
        })
    }

    fn as_gently_as_possible(&self, from: Anchor, to: Anchor) -> Option<Vec<f64>> {
        let curvatures = std::iter::successors(Some(self.curvature), |curvature| Some(curvature * SHARPENING));
        curvatures
            .take_while(|&curvature| curvature < MOST_CURVATURE)
            .find_map(|curvature| self.part(from, to, curvature))
    }

    /// Returns the heights from one anchor to another, both included, if a curvature allows any.
    fn part(&self, from: Anchor, to: Anchor, curvature: f64) -> Option<Vec<f64>> {
        let segments = from.place..to.place;
        let lengths = &self.line.lengths[segments.clone()];
        // Each grade is bounded by the caps, and by what a curve from either anchor could reach.
        let steepest = |way: f64| {
            let mut grades = self.line.grades[segments.clone()].to_vec();
            for (end, grade) in [(0, from.grade), (lengths.len() - 1, to.grade)] {
                grades[end] =
                    grades[end].min(grade.map_or(f64::INFINITY, |grade| grade * way + curvature * lengths[end] * 0.5));
            }
            spread_least(&mut grades, lengths, curvature);
            grades
        };
        let climbs = steepest(1.0);
        let falls = steepest(-1.0);
        if climbs.iter().zip(&falls).any(|(climb, fall)| climb + fall < -EXACT) {
            return None;
        }

        // The averaged grades are all shifted by one amount, within those bounds.
        let averaged: Vec<_> = segments.clone().map(|segment| self.smooth_grade(segment)).collect();
        let averaged = within_rate(averaged, lengths, curvature);
        let rises = |shift: f64| {
            let grades = averaged
                .iter()
                .zip(&falls)
                .zip(&climbs)
                .map(move |((grade, fall), climb)| (grade + shift).max(-fall).min(*climb));
            grades.zip(lengths).map(|(grade, length)| grade * length)
        };
        let miss = |shift: f64| rises(shift).sum::<f64>() - (to.height - from.height);

        // Bisection finds the shift that arrives at the far anchor. A loose anchor takes up any miss that is left.
        let most_shift =
            2.0 * climbs.iter().chain(&falls).chain(&averaged).fold(0.0, |most, grade| grade.abs().max(most));
        let mut shifts = [-most_shift, most_shift];
        let is_out_of_reach = miss(shifts[0]) > EXACT || miss(shifts[1]) < -EXACT;
        if is_out_of_reach && !from.is_loose && !to.is_loose {
            return None;
        }
        let mut shift = 0.0;
        for _ in 0..BISECTIONS {
            let miss = miss(shift);
            if miss.abs() <= EXACT * 0.01 {
                break;
            }
            shifts[usize::from(miss > 0.0)] = shift;
            shift = shifts[0].midpoint(shifts[1]);
        }
        let start = if from.is_loose { from.height - miss(shift) } else { from.height };
        Some(running_sums(rises(shift)).into_iter().map(|rise| start + rise).collect())
    }
}

/// Returns the nearest values that change no faster than `rate` a metre: the middle of their two envelopes.
fn within_rate(mut values: Vec<f64>, lengths: &[f64], rate: f64) -> Vec<f64> {
    let mut upside_down: Vec<_> = values.iter().map(|value| -value).collect();
    spread_least(&mut values, lengths, rate);
    spread_least(&mut upside_down, lengths, rate);
    values.iter().zip(upside_down).map(|(below, above)| (below - above) * 0.5).collect()
}

/// Returns the mean height over `width` metres around each place. Past an end the line is reflected through that end.
fn moving_average(distances: &[f64], heights: &[f64], width: f64) -> Vec<f64> {
    let last = heights.len() - 1;
    let length = distances[last];
    let areas = running_sums(
        (0..last).map(|place| heights[place].midpoint(heights[place + 1]) * (distances[place + 1] - distances[place])),
    );
    // Points are about evenly spaced, so a guess at the place is mostly right.
    let area_within = |distance: f64| {
        let guess = ((distance / length * last as f64) as usize).min(last - 1);
        let is_right = distances[guess] <= distance && distance < distances[guess + 1];
        let place =
            if is_right { guess } else { distances.partition_point(|&start| start <= distance).clamp(1, last) - 1 };
        let along = distance - distances[place];
        let grade = (heights[place + 1] - heights[place]) / (distances[place + 1] - distances[place]);
        areas[place] + (heights[place] + grade * along * 0.5) * along
    };
    let area_to = |distance: f64| match distance {
        ..0.0 => area_within(-distance) + 2.0 * heights[0] * distance,
        _ if distance > length => area_within(2.0 * length - distance) + 2.0 * heights[last] * (distance - length),
        _ => area_within(distance),
    };
    distances
        .iter()
        .map(|distance| (area_to(distance + width * 0.5) - area_to(distance - width * 0.5)) / width)
        .collect()
}
