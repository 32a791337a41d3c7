//! Tells what kind of meeting two lines have in plan, and what their settings ask of it.

use super::course::Course;
use super::meeting::{Contact, Meeting};
use super::structures::headroom_needed;
use super::surface::Surface;
use crate::geometry::Foot;
use crate::grid::Lattice;
use crate::model::rail::{Crossing, Structure};

/// Middles that come within this many metres of each other touch. It is more than half the step between two points.
const TOUCHING: f64 = 0.75;
/// A line continues another if the cosine of the turn between them is at least this.
const CARRIES_ON: f64 = 0.9;
/// A change of grade at a joint counts as a kink when it is this much more than those beside it.
const KINK: f64 = 0.003;

/// A place at which the middles of two lines come together.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub foot: Foot,
    pub other_foot: Foot,
    /// Whether this line, and the other, ends there.
    pub ends: [bool; 2],
}

/// Returns each place at which one line ends on the other's bed. If there is none, returns where their middles touch.
pub fn touches(course: &Course, other: &Course, meeting: &Meeting) -> Vec<Touch> {
    let reach = |line: &Course, foot: &Foot| f64::from(line.half_widths[foot.segment]).max(TOUCHING);
    let is_near_end = |line: &Course, foot: &Foot| {
        let distance = line.plan.distance_of(foot);
        !line.plan.is_closed() && distance.min(line.plan.length() - distance) <= TOUCHING
    };
    let mut found = Vec::new();
    for contact in meeting.contacts.iter().filter(|contact| course.plan.is_end(contact.point)) {
        if contact.foot.distance <= reach(other, &contact.foot) {
            let foot = course.plan.foot_of_point(contact.point);
            found.push(Touch { foot, other_foot: contact.foot, ends: [true, is_near_end(other, &contact.foot)] });
        }
    }
    let far_side = meeting.other_points();
    for end in [0, other.plan.last()].into_iter().filter(|end| other.plan.is_end(*end) && far_side.contains(end)) {
        let at = other.plan.points[end].at;
        let foot = course.plan.nearest_among(meeting.points(), at);
        let is_known = found.iter().any(|touch| other.plan.position_of(&touch.other_foot).distance(at) <= TOUCHING);
        if foot.distance <= reach(course, &foot) && !is_known {
            found.push(Touch {
                foot,
                other_foot: other.plan.foot_of_point(end),
                ends: [is_near_end(course, &foot), true],
            });
        }
    }
    let closest = meeting.closest();
    if found.is_empty() && closest.foot.distance <= TOUCHING {
        found.push(intersection(course, other, closest));
    }
    found
}

/// Returns where the two middles cross, within a metre of a contact.
fn intersection(course: &Course, other: &Course, contact: &Contact) -> Touch {
    let point = &course.plan.points[contact.point];
    let closing = other.plan.heading_at(&contact.foot).perp_dot(course.plan.headings(contact.point)[1]);
    let onward = if closing.abs() > 1e-3 { -other.plan.aside(&contact.foot, point.at) / closing } else { 0.0 };
    let foot = course.plan.foot_at(point.distance + onward.clamp(-1.0, 1.0));
    let beside = contact.foot.segment.saturating_sub(2)..=contact.foot.segment + 2;
    Touch { foot, other_foot: other.plan.nearest_among(beside, course.plan.position_of(&foot)), ends: [false; 2] }
}

/// Returns the place at which a line passes from one side of the other to the other side, with neither ending there.
pub fn true_crossing(course: &Course, other: &Course, meeting: &Meeting) -> Option<Touch> {
    let side = |contact: &Contact| other.plan.aside(&contact.foot, course.plan.points[contact.point].at);
    let first = &meeting.contacts[0];
    let last = &meeting.contacts[meeting.contacts.len() - 1];
    // A closed line's meeting is cut in two at its start, so one half may not show both sides.
    let is_cut = course.plan.is_closed() && (first.point == 0 || last.point == course.plan.last());
    let changes_side = side(first) * side(last) < 0.0 || is_cut;
    touches(course, other, meeting).into_iter().find(|touch| changes_side && touch.ends == [false; 2])
}

impl Touch {
    /// Returns the metres that the line lies above the other one.
    pub fn gap(&self, line: Surface, other: Surface) -> f64 {
        let at = line.course.plan.position_of(&self.foot);
        line.at(&self.foot, at) - other.carried_to(&self.other_foot, at)
    }

    /// Returns the step in grade, if one line continues the other here and does not carry on its grade.
    pub fn kink(&self, line: Surface, other: Surface) -> Option<f64> {
        // Each gives the way into its line from the joint, the grade that way, and how fast the grade is changing.
        let inward = |surface: Surface, foot: &Foot| {
            let plan = &surface.course.plan;
            let is_start = plan.distance_of(foot) < plan.length() * 0.5;
            let (segment, next, sign) = match is_start {
                true => (0, 1.min(plan.last() - 1), 1.0),
                false => (plan.last() - 1, plan.last().saturating_sub(2), -1.0),
            };
            let bending = (surface.grade(next) - surface.grade(segment)).abs();
            (plan.polyline.segments[segment].direction() * sign, surface.grade(segment) * sign, bending)
        };
        let (heading, grade, bending) = inward(line, &self.foot);
        let (other_heading, other_grade, other_bending) = inward(other, &self.other_foot);
        let step = (grade + other_grade).abs();
        let continues = self.ends == [true; 2] && -heading.dot(other_heading) >= CARRIES_ON;
        (continues && step > KINK + bending.max(other_bending)).then_some(step)
    }

    /// Returns the metres by which two lines should clear each other, as [`Self::rise_asked`] does, if their own
    /// heights already have one on a bridge over the other, or in a tunnel under it.
    pub fn rise_at_hand(&self, line: Surface, other: Surface, lattice: &Lattice) -> Option<f64> {
        let gap = self.gap(line, other);
        let sides = [(line, self.foot), (other, self.other_foot)];
        let [(upper, upper_foot), (lower, lower_foot)] = if gap > 0.0 { sides } else { [sides[1], sides[0]] };
        let above_land =
            |line: Surface, foot: Foot| foot.interpolate(|point| line.heights[point] - line.course.land[point]);
        let is_bridge = upper.course.settings.calls_for_bridge(above_land(upper, upper_foot));
        let is_tunnel = lower.course.settings.calls_for_tunnel(-above_land(lower, lower_foot));
        let mut needed = f64::from(upper.course.settings.clearance);
        if is_tunnel {
            needed = needed.max(headroom_needed(lower.course.settings.tunnel.height, lattice));
        }
        // They part if that moves them less than meeting would.
        ((is_bridge || is_tunnel) && gap.abs() > needed * 0.5).then(|| needed.copysign(gap))
    }

    /// Returns the least metres that the line must lie above the other at a true crossing, or below it if negative.
    ///
    /// The line's own `rail_crossing` counts first, then the other's, and then a bridge that is forced on just one of
    /// them. Such a bridge may also pass well under the other line, so it needs the `gap` that there would be.
    pub fn rise_asked(&self, course: &Course, other: &Course, gap: f64, lattice: &Lattice) -> Option<f64> {
        let by_setting = |line: &Course| {
            let clearance = f64::from(line.settings.clearance);
            match line.settings.crossing {
                Crossing::Over => Some(clearance),
                Crossing::Under => Some(-clearance.max(headroom_needed(line.settings.tunnel.height, lattice))),
                Crossing::Level | Crossing::Match | Crossing::Automatic => None,
            }
        };
        let is_bridge = |line: &Course, foot: &Foot| line.forced_at(foot.segment) == Some(Structure::Bridge);
        let by_bridge = match [is_bridge(course, &self.foot), is_bridge(other, &self.other_foot)] {
            [true, false] => Some(f64::from(course.settings.clearance)),
            [false, true] => Some(-f64::from(other.settings.clearance)),
            _ => None,
        };
        let by_bridge = by_bridge.map(|rise| if gap.abs() >= rise.abs() { rise.copysign(gap) } else { rise });
        by_setting(course).or(by_setting(other).map(|rise| -rise)).or(by_bridge)
    }
}
