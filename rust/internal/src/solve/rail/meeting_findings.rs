//! Measures a meeting of two solved lines, and reports a jump, a kink or too little room between them.
//!
//! Two beds that want the same ground are left to the audit, which measures the ground itself.

use super::crossing::{Touch, touches, true_crossing};
use super::findings::Findings;
use super::heights::LEVEL_CROSSING;
use super::junctions::Encounter;
use super::meeting::{Contact, Meeting};
use super::series::largest;
use super::structures::{Met, Placed, headroom_needed, underpass};
use crate::grid::Lattice;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::rail::Structure;
use crate::solve::footprint::BED_TOLERANCE;

/// A clearance counts as kept if it is short by no more than this many metres.
const SHORT_BY: f64 = 1e-3;
/// Lines that have no length in which to climb need a grade without end. None as steep as this is quoted.
const ENDLESS_GRADE: f64 = 10.0;

pub fn add(line: Placed, met: &Met, meeting: &Meeting, lattice: &Lattice, findings: &mut Findings) {
    let pair = Pair { line, other: met.other, meeting, lattice };
    findings.diagnostics.extend(pair.squeezed_tunnel());
    if met.order.is_eq() {
        findings.diagnostics.extend(pair.over_its_own_bed());
    }
    // All the rest is the same from both sides, and is reported by the later one.
    if met.order.is_gt() || met.order.is_eq() && meeting.is_first_side() {
        return;
    }
    let mut found = Vec::new();
    for touch in touches(line.course, met.other.course, meeting) {
        let gap = touch.gap(line.surface(), met.other.surface());
        if gap.abs() <= BED_TOLERANCE.into() {
            findings.junctions.push(Encounter { foot: touch.foot, other: met.stamp, other_foot: touch.other_foot });
            found.extend(pair.kink(&touch));
        } else if touch.ends != [false; 2] {
            found.extend(pair.jump(&touch, gap));
        }
    }
    if found.is_empty() {
        found.extend(pair.too_little_clearance().or_else(|| pair.uneven_floor()));
    }
    findings.diagnostics.extend(found);
}

struct Pair<'a> {
    line: Placed<'a>,
    other: Placed<'a>,
    meeting: &'a Meeting,
    lattice: &'a Lattice,
}

impl Pair<'_> {
    fn other_name(&self) -> String {
        match std::ptr::eq(self.line.course, self.other.course) {
            true => "itself".to_owned(),
            false => format!("rail \"{}\"", self.other.course.name),
        }
    }

    fn structures(&self, contact: &Contact) -> [Structure; 2] {
        [self.line.structure_at(contact.point), self.other.structures[contact.foot.segment]]
    }

    fn kink(&self, touch: &Touch) -> Option<Diagnostic> {
        let step = touch.kink(self.line.surface(), self.other.surface())?;
        let what = format!(
            "continues {} with a step of {:.1}% in grade. Line up their handles, or give them more room to the next stop.",
            self.other_name(),
            step * 100.0
        );
        Some(self.line.report(Code::ConstraintConflict, touch.foot.nearest_point(), what))
    }

    /// Reports a line that ends on another in plan, and not at its height.
    fn jump(&self, touch: &Touch, gap: f64) -> Option<Diagnostic> {
        let point = touch.foot.nearest_point();
        let other_point = touch.other_foot.nearest_point();
        let unmet = [(self.line, point), (self.other, other_point)].into_iter().find_map(|(line, point)| {
            let unmet = line.profile.unmet.iter().find(|unmet| unmet.points.contains(&point))?;
            Some((unmet.grade, line.course.max_grade()))
        });
        let side = if gap > 0.0 { "above" } else { "below" };
        let what = format!("should meet {}, and is {:.2} m {side} it", self.other_name(), gap.abs());
        if let Some((needed, limit)) = unmet {
            let why = match needed < ENDLESS_GRADE {
                true => format!("that needs {:.1}%, limit {:.1}%", needed * 100.0, limit * 100.0),
                false => "both are held there".to_owned(),
            };
            let fix = "Bring the stops that these lines lead to closer in height, lengthen the lines or raise rail_max_grade.";
            return Some(
                self.line.report(Code::GradeUnreachable, point, format!("{what}: {why}. {fix}")).needing_grade(needed),
            );
        }
        let contact = Contact { point, foot: touch.other_foot };
        let is_audited = self.structures(&contact) == [Structure::Earthworks; 2];
        let are_drawn = !self.line.course.is_fitted(point) && !self.other.course.is_fitted(other_point);
        let passes_clear =
            are_drawn && touch.ends != [true; 2] && gap.abs() >= self.line.course.settings.clearance.into();
        (!is_audited && !passes_clear).then(|| {
            self.line.report(Code::ConstraintConflict, point, format!("{what}. Move them apart, or to one height."))
        })
    }

    /// Returns places that are on both beds, each as a contact and the metres that the line is above the other there.
    fn gaps(&self) -> impl Iterator<Item = (&Contact, f64)> {
        let reach = self.line.course.widest + self.other.course.widest + 1.0;
        let near = self.meeting.contacts.iter().filter(move |contact| contact.foot.distance <= reach);
        near.flat_map(move |contact| {
            [-1.0, -0.5, 0.0, 0.5, 1.0]
                .into_iter()
                .filter_map(move |share| Some((contact, self.gap_at(contact, share, reach as usize + 1)?)))
        })
    }

    /// `share` is the way from the line's middle to its right edge. The other line is searched for `reach` points each way.
    fn gap_at(&self, contact: &Contact, share: f64, reach: usize) -> Option<f64> {
        let [course, other] = [self.line.course, self.other.course];
        let half_width = f64::from(course.half_widths[contact.point]);
        let probe =
            course.plan.points[contact.point].at + course.plan.headings(contact.point)[1].perp() * half_width * share;
        let other_foot =
            other.plan.nearest_among(contact.foot.segment.saturating_sub(reach)..=contact.foot.segment + reach, probe);
        // The worst place is on the other bed's edge, so a probe that is just off that bed is moved onto it.
        let other_width = f64::from(other.half_widths[other_foot.segment]);
        let aside = other.plan.aside(&other_foot, probe).clamp(-other_width, other_width);
        let at = other.plan.position_of(&other_foot) + other.plan.heading_at(&other_foot).perp() * aside;
        let foot = course.plan.nearest_among(contact.point.saturating_sub(2)..=contact.point + 1, at);
        let is_on_both = at.distance(probe) <= 1.0
            && foot.distance <= half_width + 1e-6
            && course.plan.overrun(&foot, at).abs() < 1e-6;
        is_on_both.then(|| self.line.surface().at(&foot, at) - self.other.surface().at(&other_foot, at))
    }

    fn too_little_clearance(&self) -> Option<Diagnostic> {
        let [course, other] = [self.line.course, self.other.course];
        let closest = self.meeting.closest();
        let gap = -self.line.rise_to(&self.other, closest);
        let crossing = true_crossing(course, other, self.meeting);
        let asked = crossing.and_then(|crossing| crossing.rise_asked(course, other, gap, self.lattice));
        let [upper, lower] = if gap > 0.0 { [course, other] } else { [other, course] };
        let structures = self.structures(closest);
        // A tunnel under anything but a bridge has a diagnostic of its own.
        let is_squeezed =
            structures[usize::from(gap > 0.0)] == Structure::Tunnel && !structures.contains(&Structure::Bridge);
        let passes = gap.abs() > LEVEL_CROSSING && structures != [Structure::Earthworks; 2];
        let rise = asked.or(passes.then(|| f64::from(upper.settings.clearance).copysign(gap)))?;
        let headroom = headroom_needed(lower.settings.tunnel.height, self.lattice);
        if is_squeezed && gap / rise > 0.0 && gap.abs() > LEVEL_CROSSING && gap.abs() < headroom {
            return None;
        }
        let room = self.gaps().map(|(contact, gap)| (contact.point, gap * rise.signum()));
        let (point, least) = room.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let what = format!(
            "goes {} {} by {least:.1} m, and needs {:.1} m. Give it more room to climb, raise rail_max_grade or lower rail_clearance.",
            if rise > 0.0 { "over" } else { "under" },
            self.other_name(),
            rise.abs()
        );
        (least < rise.abs() - SHORT_BY).then(|| self.line.report(Code::ConstraintConflict, point, what))
    }

    /// Reports lines that overlap at nearly one height in a tunnel or on a bridge, where there is no ground to measure.
    fn uneven_floor(&self) -> Option<Diagnostic> {
        let on_ground = |contact: &Contact| self.structures(contact) == [Structure::Earthworks; 2];
        if self.meeting.contacts.iter().all(on_ground) {
            return None;
        }
        let gaps = self.gaps().filter(|&(contact, gap)| !on_ground(contact) && gap.abs() <= LEVEL_CROSSING);
        let (point, gap) = largest(gaps.map(|(contact, gap)| (contact.point, gap)));
        let what = format!(
            "shares a tunnel or a bridge with {}, at heights {:.2} m apart. Move them apart, make both level there, or set rail_crossing.",
            self.other_name(),
            gap.abs()
        );
        (gap.abs() > BED_TOLERANCE.into()).then(|| self.line.report(Code::ConstraintConflict, point, what))
    }

    /// Reports a tunnel that passes under a bed or another tunnel with too little rock between.
    fn squeezed_tunnel(&self) -> Option<Diagnostic> {
        let is_under_ground = |contact: &&Contact| {
            matches!(self.structures(contact), [Structure::Tunnel, Structure::Earthworks | Structure::Tunnel])
        };
        let rises = self
            .meeting
            .contacts
            .iter()
            .filter(is_under_ground)
            .map(|contact| (contact.point, self.line.rise_to(&self.other, contact)));
        let (point, gap) = rises.filter(|&(_, rise)| rise > LEVEL_CROSSING).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let needed = headroom_needed(self.line.course.settings.tunnel.height, self.lattice);
        let what = format!(
            "tunnels {gap:.1} m under rail \"{}\", and needs {needed:.1} m. Move one up or down, or lower rail_tunnel_height.",
            self.other.course.name
        );
        (gap < needed).then(|| self.line.report(Code::ConstraintConflict, point, what))
    }

    fn over_its_own_bed(&self) -> Option<Diagnostic> {
        let underpass = underpass(self.line, self.meeting)?;
        let what = format!(
            "runs over its own bed, {:.2} m higher. The lower track keeps the ground. Move one aside, or set rail_bridge_height.",
            underpass.gap
        );
        Some(self.line.report(Code::ConstraintConflict, underpass.worst_point, what))
    }
}
