//! A solved line as a curve with few points, for a designer to go on editing.
//!
//! Each span is made as long as one cubic can follow the line. A cubic is fitted by least squares, with its points'
//! parameters improved between fits (Schneider, "An algorithm for automatically fitting digitized curves", 1990). Its
//! handles keep the line's direction in plan, so the curve has no corners that the line lacks.

use super::Line;
use super::plan::CORNER;
use crate::geometry::bezier;
use crate::model::rail::Knot;
use glam::{DMat2, DVec2, DVec3, Vec3Swizzles};

/// Heights matter more than the plan, since the ground is held to them. They get this share of the tolerance.
const HEIGHT_SHARE: f64 = 0.1;
/// The curve's tilt may miss the line's by this many radians.
const TILT_TOLERANCE: f32 = 0.01;
const FITTING_ROUNDS: usize = 12;
/// A span that is too long may fit again when it is longer still, so this many failures in a row end the search.
const PATIENCE: usize = 6;
/// Each try makes a span longer by one point, and by one more for every so many that it has.
const GROWTH_POINTS: usize = 24;
/// A fit is given up when its span is more than this many times as long as a handle.
const MOST_HANDLE_LENGTHS: f64 = 20.0;
const NEWTON_STEPS: usize = 3;

/// The handle out of a span's first point, and the one into its last.
type Handles = [DVec3; 2];

impl Line {
    /// A Bézier curve within `tolerance` metres of the line. With 0 it is every point, without handles. When the
    /// line is closed, the last point is left out.
    pub fn knots(&self, tolerance: f64) -> Vec<Knot> {
        let knot = |index: usize| Knot { tilt: self.tilts[index], ..self.points[index].into() };
        let mut knots = vec![knot(0)];
        let mut from = 0;
        while from < self.points.len() - 1 {
            let (to, [out, back]) =
                if tolerance > 0.0 { self.longest_span(from, tolerance) } else { (from + 1, [DVec3::ZERO; 2]) };
            if let Some(previous) = knots.last_mut() {
                previous.handle_out = out;
            }
            knots.push(Knot { handle_in: back, ..knot(to) });
            from = to;
        }
        if let Some(end) = knots.pop_if(|_| self.is_closed()) {
            knots[0].handle_in = end.handle_in;
        }
        knots
    }

    fn longest_span(&self, from: usize, tolerance: f64) -> (usize, Handles) {
        let last = self.points.len() - 1;
        let mut best = (from + 1, self.plain_handles(from, from + 1));
        let mut to = from + 1;
        let mut failures = 0;
        while to < last && failures < PATIENCE {
            // Growing by a share keeps the work in proportion to the span's length. No corner is stepped over.
            let further = (to + 1 + (to - from) / GROWTH_POINTS).min(last);
            let corner = (to + 1..further).find(|&index| self.is_corner(index));
            to = corner.unwrap_or(further);
            failures += 1;
            if let Some(handles) = self.fit(from, to, tolerance) {
                best = (to, handles);
                failures = 0;
            }
        }
        best
    }

    fn is_corner(&self, index: usize) -> bool {
        self.corners.iter().any(|corner| corner.0 == self.points[index].xz())
    }

    /// Returns handles along the line that are each a third of the span.
    fn plain_handles(&self, from: usize, to: usize) -> Handles {
        // Across a point where the line is smooth, and along the span's own side at a corner.
        let leaving = |index: usize, toward: usize| {
            let onward = (self.points[toward] - self.points[index]).normalize();
            let behind = (2 * index).checked_sub(toward).and_then(|behind| self.points.get(behind));
            let arriving = behind.map(|&behind| (self.points[index] - behind).normalize());
            arriving
                .filter(|arriving| arriving.dot(onward) > CORNER)
                .map_or(onward, |arriving| (arriving + onward).normalize())
        };
        [leaving(from, from + 1), leaving(to, to - 1)]
            .map(|direction| direction * (self.offsets[to] - self.offsets[from]) / 3.0)
    }

    /// Returns `None` if no cubic was found that keeps within the tolerance.
    fn fit(&self, from: usize, to: usize, tolerance: f64) -> Option<Handles> {
        let length = self.offsets[to] - self.offsets[from];
        let inner = from + 1..to;
        let mut parameters: Vec<_> =
            inner.clone().map(|index| (self.offsets[index] - self.offsets[from]) / length).collect();
        let mut handles = self.plain_handles(from, to);
        for _ in 0..FITTING_ROUNDS {
            let controls =
                [self.points[from], self.points[from] + handles[0], self.points[to] + handles[1], self.points[to]];
            let mut is_within = true;
            for (index, parameter) in inner.clone().zip(&mut parameters) {
                *parameter = abreast(controls, self.points[index].xz(), *parameter);
                let miss = bezier(controls, *parameter) - self.points[index];
                let tilt = crate::math::lerp(self.tilts[from], self.tilts[to], *parameter as f32);
                is_within &= miss.length() <= tolerance
                    && miss.y.abs() <= tolerance * HEIGHT_SHARE
                    && (tilt - self.tilts[index]).abs() <= TILT_TOLERANCE;
            }
            if is_within {
                return Some(handles);
            }
            handles = improved(controls, &self.points[inner.clone()], &parameters)?;
            if handles.iter().any(|handle| !(length / MOST_HANDLE_LENGTHS..length).contains(&handle.length())) {
                return None;
            }
        }
        None
    }
}

fn heading([a, b, c, d]: [DVec3; 4], parameter: f64) -> DVec3 {
    let rest = 1.0 - parameter;
    3.0 * (rest * rest * (b - a) + 2.0 * rest * parameter * (c - b) + parameter * parameter * (d - c))
}

/// Returns the parameter of the curve's place that is nearest in plan to a point, by Newton's method from a guess.
fn abreast(controls: [DVec3; 4], point: DVec2, guess: f64) -> f64 {
    (0..NEWTON_STEPS).fold(guess, |parameter, _| {
        let way = heading(controls, parameter).xz();
        (parameter + (point - bezier(controls, parameter).xz()).dot(way) / way.length_squared()).max(0.0).min(1.0)
    })
}

/// One step of Gauss and Newton on the handles' lengths, which counts only the miss across the curve. Then their
/// heights, by linear least squares.
fn improved(controls: [DVec3; 4], points: &[DVec3], parameters: &[f64]) -> Option<Handles> {
    /// Keeps the lengths as they are on a straight, where they make no difference.
    const DAMPING: f64 = 1e-6;
    let handles = [controls[1] - controls[0], controls[2] - controls[3]];
    let mut lengths = LeastSquares::damped(DAMPING * points.len() as f64);
    let mut heights = LeastSquares::damped(DAMPING);
    for (point, &parameter) in points.iter().zip(parameters) {
        let weights = 3.0 * parameter * (1.0 - parameter) * DVec2::new(1.0 - parameter, parameter);
        let miss = *point - bezier(controls, parameter);
        let across = heading(controls, parameter).xz().perp().normalize_or_zero();
        let pulls = handles.map(|handle| handle.xz().normalize_or_zero().dot(across));
        lengths.add(weights * DVec2::from(pulls), miss.xz().dot(across));
        heights.add(weights, miss.y);
    }
    let longer = lengths.solve();
    let higher = heights.solve();
    let change = |end: usize| {
        let handle = handles[end];
        handle * (1.0 + longer[end] / handle.xz().length()) + DVec3::Y * higher[end]
    };
    let keeps_its_way = |end: usize| change(end).xz().dot(handles[end].xz()) > 0.0;
    (keeps_its_way(0) && keeps_its_way(1)).then(|| [change(0), change(1)])
}

/// The normal equations for two unknowns.
struct LeastSquares {
    matrix: DMat2,
    right_side: DVec2,
}

impl LeastSquares {
    fn damped(damping: f64) -> Self {
        Self { matrix: DMat2::IDENTITY * damping, right_side: DVec2::ZERO }
    }

    fn add(&mut self, factors: DVec2, wanted: f64) {
        self.matrix += DMat2::from_cols(factors * factors.x, factors * factors.y);
        self.right_side += factors * wanted;
    }

    fn solve(&self) -> DVec2 {
        self.matrix.inverse() * self.right_side
    }
}
