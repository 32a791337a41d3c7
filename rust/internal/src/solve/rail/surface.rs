//! The surface of one line's bed, as other lines meet it.

use super::course::Course;
use crate::geometry::Foot;
use glam::DVec2;

#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub course: &'a Course,
    /// At each point of the course, as are the cross-slopes.
    pub heights: &'a [f64],
    pub cross_slopes: &'a [f32],
}

impl Surface<'_> {
    pub fn grade(&self, segment: usize) -> f64 {
        (self.heights[segment + 1] - self.heights[segment]) / self.course.plan.segment_length(segment)
    }

    /// Returns how much the grade grows in a metre, at a point.
    pub fn vertical_curvature(&self, point: usize) -> f64 {
        let plan = &self.course.plan;
        let [into, out] = plan.segments_at(point);
        (self.grade(out) - self.grade(into)) / plan.segment_length(into).midpoint(plan.segment_length(out))
    }

    /// Returns the height at a position, given its foot. Beyond an end the bed is level.
    pub fn at(&self, foot: &Foot, position: DVec2) -> f64 {
        let aside = self.course.plan.aside(foot, position);
        foot.interpolate(|point| self.heights[point] + f64::from(self.cross_slopes[point]) * aside)
    }

    /// Like [`Self::at`], but the grade is carried on beyond an end.
    pub fn carried_to(&self, foot: &Foot, position: DVec2) -> f64 {
        self.at(foot, position) + self.grade(foot.segment) * self.course.plan.overrun(foot, position)
    }

    /// Returns how much it rises for each metre along X and Z.
    pub fn gradient(&self, foot: &Foot) -> DVec2 {
        let heading = self.course.plan.heading_at(foot);
        heading * self.grade(foot.segment) + heading.perp() * foot.interpolate(|point| self.cross_slopes[point].into())
    }
}
