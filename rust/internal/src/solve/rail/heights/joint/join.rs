//! Decides how two lines are to meet, and on which of their points.

use super::{Lines, Profile};
use crate::model::rail::{Crossing, Structure};
use crate::solve::footprint::BED_TOLERANCE;
use crate::solve::memo::Memo;
use crate::solve::rail::course::Course;
use crate::solve::rail::crossing::{Touch, touches, true_crossing};
use crate::solve::rail::heights::LEVEL_CROSSING;
use crate::solve::rail::meeting::{Contact, Meeting};
use std::ops::RangeInclusive;

/// Lines that are nowhere nearer to parallel than the angle with this sine, about 15°, are made level where they meet.
const ACROSS: f64 = 0.25;
/// Two ends that are further apart than this many metres have no grade to share.
const GAP: f64 = 1.0;
/// Two drawn tilts that differ by less than this, as cross-slopes, are the same.
const SAME_BANK: f32 = 0.002;
/// A tilt is carried through a joint only if the cosine of the turn there is more than this: about 2.5°.
const IN_LINE: f32 = 0.999;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Both lines are level, at one height.
    Level,
    /// They are near enough to parallel to share a grade, as at a turnout or a joint.
    Alongside,
    /// One takes the other's surface, cross-slope included.
    Match,
    /// The owner lies at least this many metres above the other line, or below it if negative.
    Clear(f64),
}

/// It belongs to whichever of its lines has the later [`rank`], and that line's side comes first.
#[derive(Debug, PartialEq)]
pub struct Join {
    /// The other line's place among the owner's neighbours.
    pub neighbour: usize,
    pub kind: Kind,
    pub sides: [Side; 2],
    /// Whether both lines go on beyond it, so that they could do without it.
    pub is_crossing: bool,
    /// Whether one line carries on the other's drawn tilt, so that neither need be level across.
    pub keeps_banking: bool,
}

impl Kind {
    /// Whether one line leaves the other alone, and does all the giving way itself.
    pub fn is_one_sided(self) -> bool {
        matches!(self, Self::Match | Self::Clear(_))
    }
}

#[derive(Debug, PartialEq)]
pub struct Side {
    /// The points in a row whose pinned samples the other line may want. There is at least one.
    pub contacts: Vec<Contact>,
    /// Those of them that are not beyond an end of the other line, or else the one that is least so.
    pub abreast: RangeInclusive<usize>,
    /// Whether even that one is well beyond it, so that only the round pieces at the lines' ends overlap.
    is_beyond: bool,
    /// Whether these points stay as they were drawn.
    pub is_fixed: bool,
}

impl Side {
    pub fn points(&self) -> RangeInclusive<usize> {
        self.contacts[0].point..=self.contacts[self.contacts.len() - 1].point
    }

    pub fn middle(&self) -> usize {
        self.contacts[self.contacts.len() / 2].point
    }
}

/// Lines that have been told how to cross come after all the others, since they are the ones to give way.
pub fn rank(lines: &Lines, line: usize) -> (bool, usize) {
    let course = lines.courses[line];
    let has_forced_bridge = course.forced_spans.iter().any(|span| span.structure == Structure::Bridge);
    (course.settings.crossing != Crossing::Level || has_forced_bridge, line)
}

pub fn owned_by(lines: &Lines, line: usize, alone: &[Memo<Profile>]) -> Vec<Join> {
    let mut joins = Vec::new();
    for (place, neighbour) in lines.neighbours[line].iter().enumerate() {
        let seen_by_other = &lines.neighbours[neighbour.line];
        let Ok(back) = seen_by_other.binary_search_by_key(&line, |seen| seen.line) else { continue };
        let pair = Pair {
            lines,
            courses: [line, neighbour.line].map(|line| &**lines.courses[line]),
            alone: [&alone[line], &alone[neighbour.line]],
            neighbour: place,
        };
        let is_owned = |meeting: &&Meeting| match neighbour.line == line {
            true => !meeting.is_first_side(),
            false => rank(lines, neighbour.line) < rank(lines, line),
        };
        for meeting in neighbour.meetings.iter().filter(is_owned) {
            joins.extend(
                far_sides(meeting, seen_by_other[back].meetings)
                    .iter()
                    .filter_map(|far_side| pair.join(meeting, far_side)),
            );
        }
    }
    joins
}

/// Returns the other line's contacts with a meeting. They are in two runs if the start of a closed line is among them.
fn far_sides(meeting: &Meeting, theirs: &[Meeting]) -> Vec<Vec<Contact>> {
    let near = meeting.points();
    let far = meeting.other_points();
    let first = theirs.partition_point(|other| other.points().end() < far.start());
    let overlapping = theirs[first..].iter().take_while(|other| other.points().start() <= far.end());
    let faces_it =
        |contact: &Contact| near.contains(&contact.foot.segment) || near.contains(&(contact.foot.segment + 1));
    overlapping.filter_map(|other| trimmed(&other.contacts, faces_it)).collect()
}

/// Returns the contacts from the first that counts to the last.
fn trimmed(contacts: &[Contact], counts: impl Fn(&Contact) -> bool) -> Option<Vec<Contact>> {
    Some(contacts[contacts.iter().position(&counts)?..=contacts.iter().rposition(&counts)?].to_vec())
}

/// Returns the sine of the angle between two lines at a contact.
pub fn sine_at(course: &Course, other: &Course, contact: &Contact) -> f64 {
    course.plan.headings(contact.point)[1].perp_dot(other.plan.heading_at(&contact.foot)).abs()
}

/// The owner and another line, which may be the same one.
struct Pair<'a> {
    lines: &'a Lines<'a>,
    courses: [&'a Course; 2],
    alone: [&'a Profile; 2],
    neighbour: usize,
}

impl Pair<'_> {
    /// Returns `None` if the lines' pinned samples do not overlap after all, or if both are drawn and far apart in height.
    fn join(&self, meeting: &Meeting, far_side: &[Contact]) -> Option<Join> {
        let [course, other] = self.courses;
        let surfaces = [self.alone[0].surface(course), self.alone[1].surface(other)];
        let mut sides = [self.side(0, &meeting.contacts)?, self.side(1, far_side)?];
        let closest = meeting.closest();
        let gap = surfaces[0].heights[closest.point]
            - surfaces[1].carried_to(&closest.foot, course.plan.points[closest.point].at);
        let crossing = true_crossing(course, other, meeting);
        let lattice = &self.lines.settings.lattice;
        let rise_at_hand = || {
            let automatic = crossing.filter(|_| course.settings.crossing == Crossing::Automatic)?;
            automatic.rise_at_hand(surfaces[0], surfaces[1], lattice)
        };
        let rise = crossing.and_then(|crossing| crossing.rise_asked(course, other, gap, lattice)).or_else(rise_at_hand);
        let joint = touches(course, other, meeting).into_iter().find(|touch| touch.ends == [true; 2]);
        let are_drawn = sides.iter().all(|side| side.is_fixed);
        let is_across = sides[0].contacts.iter().all(|contact| sine_at(course, other, contact) > ACROSS);
        let is_itself = std::ptr::eq(course, other);
        let is_frozen_on_a_bank =
            |side: usize| sides[side].points().any(|point| self.alone[side].cross_slopes[point] != 0.0);
        let may_match = matches!(course.settings.crossing, Crossing::Match | Crossing::Automatic);
        let is_told_to_match = may_match && joint.is_none() && !is_itself;

        let (kind, owner_yields) = match rise {
            Some(rise) => {
                let is_told_to_clear = !matches!(course.settings.crossing, Crossing::Level | Crossing::Match);
                (Kind::Clear(rise), is_told_to_clear && !self.clears(&sides, rise))
            }
            None if is_told_to_match => (Kind::Match, true),
            None if are_drawn && gap.abs() >= LEVEL_CROSSING => return None,
            None => {
                let kind = if is_frozen_on_a_bank(0) || is_frozen_on_a_bank(1) {
                    Kind::Match
                } else if is_across || is_itself || sides.iter().all(|side| side.is_beyond) {
                    Kind::Level
                } else {
                    Kind::Alongside
                };
                (kind, are_drawn && gap.abs() >= BED_TOLERANCE.into())
            }
        };
        sides[0].is_fixed &= !owner_yields || course.committed.is_some();
        // A drawn line that passes over itself is moved on both sides.
        sides[1].is_fixed &= !is_itself || rise.is_none() || sides[0].is_fixed;
        let keeps_banking = kind == Kind::Alongside && joint.is_some_and(|joint| self.carries_on_tilt(&joint));
        Some(Join { neighbour: self.neighbour, kind, sides, is_crossing: crossing.is_some(), keeps_banking })
    }

    /// Whether both lines have drawn tilts, which run straight on from one to the other at a joint.
    fn carries_on_tilt(&self, joint: &Touch) -> bool {
        let [course, other] = self.courses;
        // This is -1 where the lines run opposite ways, which swaps left and right.
        let way = course.plan.heading_at(&joint.foot).dot(other.plan.heading_at(&joint.other_foot)) as f32;
        let slope = course.cross_slopes[joint.foot.nearest_point()];
        let other_slope = other.cross_slopes[joint.other_foot.nearest_point()] * way;
        let are_drawn = self.courses.iter().all(|line| line.settings.design_speed == 0.0);
        are_drawn && way.abs() > IN_LINE && (slope - other_slope).abs() < SAME_BANK
    }

    /// Keeps the contacts whose cross-section reaches the other line's pinned samples.
    fn side(&self, side: usize, contacts: &[Contact]) -> Option<Side> {
        let course = self.courses[side];
        let other = self.courses[1 - side];
        let diagonal = self.lines.settings.lattice.diagonal();
        let overlaps = |contact: &Contact| {
            let at = course.plan.points[contact.point].at;
            let toward = (other.plan.position_of(&contact.foot) - at).normalize_or_zero();
            let reach = course.pinned_width * course.plan.headings(contact.point)[1].perp_dot(toward).abs();
            // The round piece beyond a joined end gives way, so only the cell there counts.
            let overrun = other.plan.overrun(&contact.foot, at).abs();
            let is_beyond = overrun > diagonal + course.pinned_width * sine_at(course, other, contact) + 1.0;
            !is_beyond && contact.foot.distance - reach <= other.pinned_width + 1.0
        };
        // If no cross-section does, the round piece beyond an end may still.
        let contacts =
            trimmed(contacts, overlaps).or_else(|| trimmed(contacts, |contact| course.plan.is_end(contact.point)))?;
        let overrun = |contact: &Contact| other.plan.overrun(&contact.foot, course.plan.points[contact.point].at).abs();
        let least_overrun = contacts.iter().map(overrun).fold(f64::INFINITY, f64::min);
        let abreast = trimmed(&contacts, |contact| overrun(contact) <= least_overrun.max(0.5))?;
        let abreast = abreast[0].point..=abreast[abreast.len() - 1].point;
        Some(Side {
            is_fixed: contacts.iter().all(|contact| !course.is_fitted(contact.point)),
            contacts,
            abreast,
            is_beyond: least_overrun > GAP,
        })
    }

    /// Whether both lines are drawn, and already clear each other.
    fn clears(&self, sides: &[Side; 2], rise: f64) -> bool {
        let [course, other] = self.courses;
        let gap = |contact: &Contact| {
            self.alone[0].heights[contact.point]
                - self.alone[1].surface(other).at(&contact.foot, course.plan.points[contact.point].at)
        };
        sides[1].is_fixed && sides[0].contacts.iter().all(|contact| gap(contact) / rise >= 1.0)
    }
}
