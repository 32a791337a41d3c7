//! Holds a line at the heights that a designer has pinned, as far as its grade allows.

use super::course::Course;
use crate::math::smoothstep;
use crate::model::diagnostic::Code;
use crate::solve::footprint::BED_TOLERANCE;
use glam::{DVec3, Vec3Swizzles};

/// A drawn line is bent toward a pin over at least this many metres each way.
const LEAST_BEND: f64 = 30.0;
/// A smooth step is half as steep again as a straight one, so this many times a straight run keeps half the grade.
const BEND_RUN: f64 = 3.0;

/// Stops and earlier pins come first. A pin that they put out of reach is met as nearly as it can be, and reported.
pub fn apply(course: &mut Course, pin: DVec3) {
    let Some(foot) = course.plan.polyline.nearest(pin.xz(), f64::INFINITY, |_| true) else { return };
    let is_closed = course.plan.is_closed();
    let last = course.plan.last();
    let point = if is_closed { foot.nearest_point() % last } else { foot.nearest_point() };
    let distance = course.plan.points[point].distance;
    let separations: Vec<_> =
        course.plan.points.iter().map(|other| course.plan.separation(distance, other.distance)).collect();

    let mut height = pin.y;
    for (other, separation) in separations.iter().enumerate() {
        if let Some(held) = course.held_height(other) {
            let rise = separation * course.max_grade();
            height = height.clamp(held - rise, held + rise);
        }
    }
    if (height - pin.y).abs() > BED_TOLERANCE.into() {
        let what = format!(
            "is pinned at {:.1} m, and its stops and earlier pins let it reach {height:.1} m. Move the pin, or raise \
             rail_max_grade.",
            pin.y
        );
        course.diagnostics.push(course.report(Code::GradeUnreachable, course.position(point, height), what));
    }
    if !course.is_fitted(point) {
        bend_drawing(course, &separations, height - course.plan.points[point].drawn);
    }
    course.height_pins.insert(point, height);
    if is_closed && point == 0 {
        course.height_pins.insert(last, height);
    }
}

/// Raises the drawn heights around a pin, so that the drawing itself passes through it. Held points stay.
fn bend_drawing(course: &mut Course, separations: &[f64], rise: f64) {
    let held = (0..separations.len()).filter(|&point| course.held_height(point).is_some());
    let room = held.map(|point| separations[point]).fold(f64::INFINITY, f64::min);
    let reach = (BEND_RUN * rise.abs() / course.max_grade().max(1e-6)).max(LEAST_BEND).min(room).max(1e-6);
    for (point, separation) in course.plan.points.iter_mut().zip(separations) {
        point.drawn += rise * f64::from(1.0 - smoothstep((separation / reach) as f32));
    }
}
