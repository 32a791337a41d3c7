//! The heights of all lines.

mod envelope;
mod fit;
mod in_turn;
mod rounding;
mod single;
mod unrolled;

pub use in_turn::LEVEL_CROSSING;

use super::course::Course;
use super::network::Lines;
use crate::solve::footprint::End;
use crate::solve::memo::Memo;
use glam::DVec3;

/// Heights are rounded to this many steps a metre, so that rounding noise from a distant edit moves nothing.
const HEIGHT_STEPS: f64 = 4_194_304.0;

/// How one line lies in space.
#[derive(Debug, PartialEq)]
pub struct Profile {
    /// At each point of the course, as are the cross-slopes.
    pub heights: Vec<f64>,
    pub cross_slopes: Vec<f32>,
    pub ends: [End; 2],
}

impl Profile {
    /// Returns a profile with no banking.
    fn flat(course: &Course, heights: Vec<f64>) -> Self {
        Self { heights, cross_slopes: vec![0.0; course.plan.points.len()], ends: [End::Level; 2] }
    }

    pub fn height(&self, point: usize) -> f64 {
        (self.heights[point] * HEIGHT_STEPS).round() / HEIGHT_STEPS
    }

    pub fn points(&self, course: &Course) -> Vec<DVec3> {
        (0..self.heights.len()).map(|point| course.position(point, self.height(point))).collect()
    }
}

/// `old` holds each line's last profile, if it had one.
pub fn solve(lines: &Lines, old: &[Option<&Memo<Profile>>]) -> Vec<Memo<Profile>> {
    let mut solved: Vec<Option<Memo<Profile>>> = vec![None; lines.courses.len()];
    for line in in_turn::order(lines) {
        let earlier = lines.neighbours[line].iter().filter_map(|neighbour| solved[neighbour.line].as_ref());
        let inputs = lines.surroundings(line).chain(earlier.map(Memo::stamp));
        solved[line] = Some(Memo::refresh(old[line], inputs, || in_turn::solve(lines, line, &solved)));
    }
    solved.into_iter().flatten().collect()
}
