//! Tells whether lines that were solved in turn meet with no jump, kink or conflict.

use super::{LEVEL_CROSSING, Lines, Profile};
use crate::geometry::Area;
use crate::grid::Lattice;
use crate::model::rail::Structure;
use crate::solve::footprint::BED_TOLERANCE;
use crate::solve::rail::crossing::{touches, true_crossing};
use crate::solve::rail::meeting::{Contact, Meeting};
use crate::solve::rail::structures;
use crate::solve::rail::surface::Surface;
use std::cell::LazyCell;

/// Earthworks are summed in single precision, so two beds are taken to agree up to this many metres more.
const ROUNDING: f64 = 2e-4;

/// `profile_of` gives the profile of each neighbour that has one yet.
pub fn is_sound<'a>(
    lines: &Lines,
    line: usize,
    profile: &Profile,
    profile_of: impl Fn(usize) -> Option<&'a Profile>,
) -> bool {
    let lattice = &lines.settings.lattice;
    let course = lines.courses[line];
    let structures = LazyCell::new(|| structures::choose(course, profile, &[]));
    lines.neighbours[line].iter().all(|neighbour| {
        let Some(other_profile) = profile_of(neighbour.line) else { return true };
        let other = lines.courses[neighbour.line];
        let other_structures = LazyCell::new(|| structures::choose(other, other_profile, &[]));
        let surfaces = [profile.surface(course), other_profile.surface(other)];
        let is_carried = |contact: &Contact| {
            let gap = gap_at(surfaces, contact);
            let upper = if gap > 0.0 { course } else { other };
            let kinds =
                || [structures[contact.point.min(course.plan.last() - 1)], other_structures[contact.foot.segment]];
            gap.abs() > LEVEL_CROSSING && (upper.settings.bridge_height > 0.0 || kinds() != [Structure::Earthworks; 2])
        };
        neighbour.meetings.iter().all(|meeting| is_sound_meeting(surfaces, meeting, is_carried, lattice))
    })
}

fn gap_at([line, other]: [Surface; 2], contact: &Contact) -> f64 {
    line.heights[contact.point] - other.at(&contact.foot, line.course.plan.points[contact.point].at)
}

/// `is_carried` tells whether a bridge or a tunnel keeps the two lines apart at a contact.
fn is_sound_meeting(
    surfaces: [Surface; 2],
    meeting: &Meeting,
    is_carried: impl Fn(&Contact) -> bool,
    lattice: &Lattice,
) -> bool {
    let [line, other] = surfaces;
    let closest = meeting.closest();
    let are_drawn = !line.course.is_fitted(closest.point) && !other.course.is_fitted(closest.foot.segment);
    if are_drawn && gap_at(surfaces, closest).abs() >= LEVEL_CROSSING {
        // Neither would be moved.
        return true;
    }
    if let Some(crossing) = true_crossing(line.course, other.course, meeting) {
        let gap = crossing.gap(line, other);
        if crossing.rise_asked(line.course, other.course, gap, lattice).is_some_and(|rise| gap / rise < 1.0) {
            return false;
        }
    }
    for touch in touches(line.course, other.course, meeting).iter().filter(|touch| touch.ends != [false; 2]) {
        if touch.gap(line, other).abs() > BED_TOLERANCE.into() || touch.kink(line, other).is_some() {
            return false;
        }
    }
    meeting.contacts.iter().all(|contact| samples_agree(surfaces, contact, lattice) || is_carried(contact))
}

/// Whether the samples that both lines pin, on the segment after a contact, get the same height from each.
fn samples_agree([line, other]: [Surface; 2], contact: &Contact, lattice: &Lattice) -> bool {
    let plan = &line.course.plan;
    let segment = contact.point.min(plan.last() - 1);
    let reach = (line.course.pinned_width + other.course.pinned_width) as usize + 2;
    let far_side = contact.foot.segment.saturating_sub(reach)..=contact.foot.segment + reach;
    let samples = lattice.points_in(Area::at(plan.points[contact.point].at).grow(line.course.pinned_width + 1.0));
    samples.intersect(lattice.rect()).points().map(|sample| lattice.position(sample)).all(|at| {
        let foot = plan.polyline.foot_on(segment, at);
        let is_abreast = foot.across > 0.0 && foot.across < 1.0
            || plan.overrun(&foot, at) != 0.0
            || foot.across == 0.0 && plan.polyline.foot_on(plan.segments_at(segment)[0], at).distance >= foot.distance;
        if !is_abreast || foot.distance > line.course.pinned_width {
            return true;
        }
        let other_foot = other.course.plan.nearest_among(far_side.clone(), at);
        other_foot.distance > other.course.pinned_width
            || (line.at(&foot, at) - other.at(&other_foot, at)).abs() <= f64::from(BED_TOLERANCE) + ROUNDING
    })
}
