//! A solved line as a curve with few points, for a designer to go on editing.

use super::Line;
use crate::geometry::bezier;
use crate::model::rail::Knot;
use glam::{DVec3, Vec3Swizzles};

impl Line {
    /// A Bézier curve within `tolerance` metres of the line. With 0 it is every point, without handles. When the
    /// line is closed, the last point is left out.
    pub fn knots(&self, tolerance: f64) -> Vec<Knot> {
        let last = self.points.len() - 1;
        let knot = |index: usize| Knot { tilt: self.tilts[index], ..self.points[index].into() };
        let mut knots = vec![knot(0)];
        let mut open: Vec<_> = if tolerance > 0.0 { vec![last] } else { (1..=last).rev().collect() };
        let mut from = 0;
        while let Some(&to) = open.last() {
            let [out, back] = if tolerance > 0.0 { self.handles(from, to) } else { [DVec3::ZERO; 2] };
            if to - from > 1 && self.strays(from, to, [out, back], tolerance) {
                let corner =
                    (from + 1..to).find(|&index| self.corners.iter().any(|corner| corner.0 == self.points[index].xz()));
                open.push(corner.unwrap_or(from.midpoint(to)));
                continue;
            }
            if let Some(previous) = knots.last_mut() {
                previous.handle_out = out;
            }
            knots.push(Knot { handle_in: back, ..knot(to) });
            from = to;
            open.pop();
        }
        if let Some(end) = knots.pop_if(|_| self.is_closed()) {
            knots[0].handle_in = end.handle_in;
        }
        knots
    }

    fn handles(&self, from: usize, to: usize) -> [DVec3; 2] {
        // Across a point where the line is smooth, and along the span's own side at a corner.
        let leaving = |index: usize, toward: usize| {
            let onward = (self.points[toward] - self.points[index]).normalize();
            let behind = (2 * index).checked_sub(toward).and_then(|behind| self.points.get(behind));
            let arriving = behind.map(|&behind| (self.points[index] - behind).normalize());
            arriving
                .filter(|arriving| arriving.dot(onward) > 0.99)
                .map_or(onward, |arriving| (arriving + onward).normalize())
        };
        [leaving(from, from + 1), leaving(to, to - 1)]
            .map(|direction| direction * (self.offsets[to] - self.offsets[from]) / 3.0)
    }

    fn strays(&self, from: usize, to: usize, [out, back]: [DVec3; 2], tolerance: f64) -> bool {
        let start = self.points[from];
        let end = self.points[to];
        (from + 1..to).any(|index| {
            let at = |t: f64| bezier([start, start + out, end + back, end], t);
            let point = self.points[index];
            let length = self.offsets[to] - self.offsets[from];
            let heading = (self.points[index + 1] - self.points[index - 1]).normalize_or_zero();
            // A few steps along the curve find the place that is abreast of the point.
            let abreast = (0..4).fold((self.offsets[index] - self.offsets[from]) / length, |t, _| {
                t + (point - at(t)).dot(heading) / length
            });
            let miss = at(abreast) - point;
            let tilt = crate::math::lerp(self.tilts[from], self.tilts[to], abreast as f32);
            // Heights matter more than the plan: the ground is held to them.
            miss.length() > tolerance || miss.y.abs() > tolerance * 0.1 || (tilt - self.tilts[index]).abs() > 0.01
        })
    }
}
