//! Finds the stretches on which one line runs close to another, or to a distant part of itself.

use super::course::Course;
use super::plan::Plan;
use crate::geometry::{Foot, Polyline};
use std::ops::RangeInclusive;

/// One point of a line, and the nearest point of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub point: usize,
    pub foot: Foot,
}

/// Consecutive points of a line whose pinned samples may overlap another's. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Meeting {
    pub contacts: Vec<Contact>,
}

/// A line that another one meets.
#[derive(Clone, Copy)]
pub struct Neighbour<'a> {
    /// Its place among the lines. A line may be its own neighbour.
    pub line: usize,
    pub meetings: &'a [Meeting],
}

impl Meeting {
    pub fn points(&self) -> RangeInclusive<usize> {
        self.contacts[0].point..=self.contacts[self.contacts.len() - 1].point
    }

    /// Returns the points of the other line between which the contacts lie.
    pub fn other_points(&self) -> RangeInclusive<usize> {
        let segments = self.contacts.iter().map(|contact| contact.foot.segment);
        segments.clone().min().unwrap_or(0)..=segments.max().unwrap_or(0) + 1
    }

    /// A line's meeting with itself is found from both sides. This tells the side that comes first along it.
    pub fn is_first_side(&self) -> bool {
        self.contacts[0].point < *self.other_points().start()
    }

    pub fn closest(&self) -> &Contact {
        let closer = |best: &usize, other: &usize| {
            self.contacts[*best].foot.distance.total_cmp(&self.contacts[*other].foot.distance)
        };
        &self.contacts[(0..self.contacts.len()).min_by(closer).unwrap_or(0)]
    }
}

/// Returns the meetings of a line with another, which may be itself, in order along the first.
pub fn meetings(course: &Course, other: &Course) -> Vec<Meeting> {
    if course.settings.strength == 0.0 || other.settings.strength == 0.0 {
        return Vec::new();
    }
    let is_itself = std::ptr::eq(course, other);
    let plan = &course.plan;
    let theirs = &other.plan.polyline;
    let reach = course.pinned_width + other.pinned_width + 0.5;
    // A line is always near itself; only a part that has gone away and come back counts.
    let counts = |point: usize, segment: usize| {
        !is_itself || plan.separation(plan.points[point].distance, plan.points[segment].distance) > 2.0 * reach + 2.0
    };
    let mut contacts: Vec<Contact> = Vec::new();
    for block in plan.polyline.blocks_near(theirs.area.grow(reach)) {
        let mut near = theirs.blocks_near(plan.polyline.block_area(block).grow(reach));
        near.retain(|&other| !is_itself || other.abs_diff(block) > 2 || turns_back(plan, block, other));
        let segments = plan.polyline.block_segments(block);
        let last_point = Some(plan.last()).filter(|&last| last == segments.end);
        for point in segments.chain(last_point).filter(|_| !near.is_empty()) {
            let candidates =
                near.iter().flat_map(|&block| theirs.block_segments(block)).filter(|&segment| counts(point, segment));
            let feet =
                candidates.map(|segment| foot_on(theirs, segment, plan, point)).filter(|foot| foot.distance <= reach);
            contacts.extend(feet.min_by(|a, b| a.distance.total_cmp(&b.distance)).map(|foot| Contact { point, foot }));
        }
    }
    contacts.chunk_by(|a, b| a.point + 1 == b.point).map(|run| Meeting { contacts: run.to_vec() }).collect()
}

/// Heights are interpolated with this, so it must not round as [`Polyline::foot_on`] does: saved ground would change.
fn foot_on(polyline: &Polyline, segment: usize, plan: &Plan, point: usize) -> Foot {
    let at = plan.points[point].at;
    let piece = &polyline.segments[segment];
    let across = ((at - piece.from).dot(piece.along) / piece.along.length_squared()).clamp(0.0, 1.0);
    Foot { segment, across, distance: at.distance(piece.from + piece.along * across) }
}

/// Whether the line bends enough, from one block to a nearby one, that it could come back to itself.
fn turns_back(plan: &Plan, block: usize, other: usize) -> bool {
    let first = &plan.points[plan.polyline.block_segments(block.min(other)).start];
    let last = &plan.points[plan.polyline.block_segments(block.max(other)).end];
    last.distance - first.distance - first.at.distance(last.at) > 1.0
}
