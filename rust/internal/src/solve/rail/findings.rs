//! Reports what one solved line could not have, or has at a price.

use super::course::Course;
use super::heights::{LEVEL_CROSSING, Profile};
use super::meeting::Meeting;
use super::structures::{Placed, headroom_needed, largest, underpass};
use crate::grid::Lattice;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::rail::Structure;
use crate::solve::footprint::BED_TOLERANCE;

/// Cuttings and embankments beyond this many metres are reported.
const DEEP: f64 = 20.0;

/// The structures of the line and its neighbours are their final ones.
pub fn of_line(line: Placed, neighbours: &[(Placed, &[Meeting])], lattice: &Lattice) -> Vec<Diagnostic> {
    let mut found = line.course.diagnostics.clone();
    found.extend(unreachable_stops(line.course, line.profile));
    found.extend(regrading(line.course, line.profile));
    found.extend(deepest_earthworks(line));
    for (other, meetings) in neighbours {
        for meeting in *meetings {
            found.extend(squeezed_tunnel(line, *other, meeting, lattice));
            if std::ptr::eq(line.course, other.course) {
                found.extend(over_its_own_bed(line, meeting));
            }
        }
    }
    found
}

impl Placed<'_> {
    pub fn report(&self, code: Code, point: usize, what: String) -> Diagnostic {
        self.course.report(code, self.course.position(point, self.profile.height(point)), what)
    }

    pub fn structure_at(&self, point: usize) -> Structure {
        self.structures[point.min(self.structures.len() - 1)]
    }
}

/// Reports each two stops in a row that are too far apart in height.
fn unreachable_stops(course: &Course, profile: &Profile) -> Vec<Diagnostic> {
    let plan = &course.plan;
    let at_stop = |point: usize| Some((point, course.stop_at[point]?, plan.points[point].distance));
    let mut at_stops: Vec<_> = (0..=plan.last()).filter_map(at_stop).collect();
    if let Some(&(point, stop, distance)) = at_stops.first().filter(|_| plan.is_closed()) {
        at_stops.push((point, stop, distance + plan.length()));
    }
    let mut found = Vec::new();
    for &[(from, first, start), (to, second, end)] in at_stops.array_windows() {
        let rise = f64::from(course.stops[first].height - course.stops[second].height).abs();
        if rise > course.max_grade() * (end - start) + 1e-4 {
            let middle = if to > from { from.midpoint(to) } else { from };
            let what = format!(
                "between \"{}\" and \"{}\" needs {:.1}%, limit {:.1}%. Bring their heights closer, lengthen the line or \
                 raise rail_max_grade.",
                course.stops[first].name,
                course.stops[second].name,
                rise / (end - start) * 100.0,
                course.max_grade() * 100.0
            );
            found.push(course.report(Code::GradeUnreachable, course.position(middle, profile.heights[middle]), what));
        }
    }
    found
}

/// Reports the drawn point that has moved furthest from its curve.
fn regrading(course: &Course, profile: &Profile) -> Option<Diagnostic> {
    let points = &course.plan.points;
    let drawn = (0..points.len()).filter(|&point| !points[point].fitted);
    let (point, moved) = largest(drawn.map(|point| (point, profile.heights[point] - points[point].drawn)));
    if moved.abs() <= BED_TOLERANCE.into() {
        return None;
    }
    let drawn_segments = points.array_windows().filter(|[from, to]| !from.fitted && !to.fitted);
    let grades = drawn_segments.map(|[from, to]| (to.drawn - from.drawn).abs() / (to.distance - from.distance));
    let steepest = grades.fold(0.0, f64::max);
    let why = match steepest > course.max_grade() + 1e-4 {
        true => format!("the curve needs {:.1}%, limit {:.1}%", steepest * 100.0, course.max_grade() * 100.0),
        false => "it has to meet a stop, a stub or another rail".to_owned(),
    };
    let side = if moved > 0.0 { "above" } else { "below" };
    let what =
        format!("runs {:.2} m {side} its curve: {why}. Write the solved line back, or move the points.", moved.abs());
    Some(course.report(Code::RailRegraded, course.position(point, profile.heights[point]), what))
}

fn deepest_earthworks(line: Placed) -> Option<Diagnostic> {
    let settings = &line.course.settings;
    let on_ground = (0..line.profile.heights.len()).filter(|&point| line.structure_at(point) == Structure::Earthworks);
    let (point, above) = largest(on_ground.map(|point| (point, line.profile.heights[point] - line.course.land[point])));
    let (works, remedy, remedy_depth) = match above > 0.0 {
        true => ("embankment", "rail_bridge_height", settings.bridge_height),
        false => ("cutting", "rail_tunnel_depth", settings.tunnel_depth),
    };
    // Up to about the depth that the designer has chosen for a structure, earthworks are as intended.
    if above.abs() <= DEEP.max(f64::from(remedy_depth) * 1.5) || settings.strength == 0.0 {
        return None;
    }
    let what = format!("needs a {:.0} m {works}. Move the line, allow a steeper grade, or use {remedy}.", above.abs());
    Some(line.report(Code::DeepEarthworks, point, what))
}

/// Reports a tunnel that passes under a bed or another tunnel with too little rock between.
fn squeezed_tunnel(line: Placed, other: Placed, meeting: &Meeting, lattice: &Lattice) -> Option<Diagnostic> {
    let contacts = meeting.contacts.iter().filter(|contact| {
        line.structure_at(contact.point) == Structure::Tunnel
            && other.structures[contact.foot.segment] != Structure::Bridge
    });
    let rises = contacts.map(|contact| (contact.point, line.rise_to(&other, contact)));
    let (point, gap) = rises.filter(|&(_, rise)| rise > LEVEL_CROSSING).min_by(|a, b| a.1.total_cmp(&b.1))?;
    let needed = headroom_needed(line.course.settings.tunnel.height, lattice);
    let what = format!(
        "tunnels {gap:.1} m under rail \"{}\", and needs {needed:.1} m. Move one up or down, or lower rail_tunnel_height.",
        other.course.name
    );
    (gap < needed).then(|| line.report(Code::ConstraintConflict, point, what))
}

fn over_its_own_bed(line: Placed, meeting: &Meeting) -> Option<Diagnostic> {
    let underpass = underpass(line, meeting)?;
    let what = format!(
        "runs over its own bed, {:.2} m higher. The lower track keeps the ground. Move one aside, or set \
         rail_bridge_height.",
        underpass.gap
    );
    Some(line.report(Code::ConstraintConflict, underpass.worst_point, what))
}
