//! A line laid out straight, with the most that each of its segments may rise.

use super::envelope::Envelope;
use crate::solve::rail::course::Course;
use crate::solve::rail::series::known_heights;
use std::ops::Range;

/// A closed line goes round three times and the middle lap is kept, so that its start is solved like any other point.
/// An index into it is called a place.
pub struct Unrolled {
    /// The plan's point at each place.
    pub points: Vec<usize>,
    /// From each place to the next: the metres in plan, the steepest grade, and the rise that it allows.
    pub lengths: Vec<f64>,
    pub grades: Vec<f64>,
    pub allowed: Vec<f64>,
    pub kept: Range<usize>,
}

impl Unrolled {
    /// Between two stops that are too far apart in height, the grade is raised to what they need.
    pub fn new(course: &Course) -> Self {
        let plan = &course.plan;
        let count = plan.last();
        let (points, kept): (Vec<_>, _) = match plan.is_closed() {
            true => ((0..=3 * count).map(|place| place % count).collect(), count..2 * count + 1),
            false => ((0..=count).collect(), 0..count + 1),
        };
        let length = |&point: &usize| plan.points[point].at.distance(plan.points[point + 1].at);
        let lengths: Vec<_> = points[..points.len() - 1].iter().map(length).collect();
        let mut grades: Vec<_> = points[..lengths.len()].iter().map(|&point| course.grade_allowed(point)).collect();
        let at_stops: Vec<_> = known_heights(points.iter().map(|&point| course.held_height(point))).collect();
        for &[(from, first_height), (to, second_height)] in at_stops.array_windows() {
            let needed = (second_height - first_height).abs() / lengths[from..to].iter().sum::<f64>();
            for grade in &mut grades[from..to] {
                *grade = needed.max(*grade);
            }
        }
        let allowed = grades.iter().zip(&lengths).map(|(grade, length)| grade * length).collect();
        Self { points, lengths, grades, allowed, kept }
    }

    /// Returns a value for each place, given one for each of the plan's points.
    pub fn spread<T>(&self, value_at: impl Fn(usize) -> T) -> Vec<T> {
        self.points.iter().map(|&point| value_at(point)).collect()
    }

    /// Returns the heights from which it can keep within some bounds at each of the plan's points, if there are any.
    pub fn within(&self, bounds: &[[f64; 2]]) -> Option<Envelope> {
        (!bounds.is_empty()).then(|| Envelope::within(self.points.iter().map(|&point| bounds[point]), &self.allowed))
    }

    /// Moves heights into such bounds, as far as the pins allow. Rounding lowers a crest by a little, which a bridge
    /// cannot spare.
    pub fn keep_within(&self, bounds: &[[f64; 2]], within_pins: &Envelope, heights: &mut [f64]) {
        let Some(room) = self.within(bounds) else { return };
        for (place, height) in heights.iter_mut().enumerate() {
            *height = within_pins.clamp(place, room.clamp(place, *height));
        }
    }

    pub fn envelope(&self, known: &[Option<f64>]) -> Envelope {
        Envelope::around(known, &self.allowed)
    }
}
