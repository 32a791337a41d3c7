//! Reports what one solved line could not have, or has at a price.

use super::course::Course;
use super::fording::{Passage, UNBOUNDED};
use super::heights::Profile;
use super::junctions::Encounter;
use super::meeting_findings;
use super::series::largest;
use super::structures::{Met, Placed};
use crate::grid::Lattice;
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::rail::Structure;
use crate::solve::footprint::{BED_TOLERANCE, runs_where};

/// A tunnel is reported if the land is below half its height for this many metres.
const OPEN_AIR: f64 = 10.0;
/// A vertical radius counts as kept down to this share of it.
const KEPT_SHARE: f64 = 0.99;
/// Cuttings and embankments beyond this many metres are reported.
const DEEP: f64 = 20.0;
/// Earthworks are as intended up to this many times the depth at which a tunnel or a bridge takes over.
const INTENDED_DEPTHS: f64 = 1.5;
/// No remedy offers a clearance of fewer metres than this, since a deck would then lie in the water.
const LEAST_CLEARANCE: f64 = 2.0;

#[derive(Debug, Default, PartialEq)]
pub struct Findings {
    pub diagnostics: Vec<Diagnostic>,
    /// Where it shares a surface with an earlier line, or with itself.
    pub junctions: Vec<Encounter>,
}

/// The structures of the line and its neighbours are their final ones.
pub fn of_line(line: Placed, neighbours: &[Met], lattice: &Lattice) -> Findings {
    let mut found = line.course.diagnostics.clone();
    found.extend(unreachable_stops(line.course, line.profile));
    found.extend(committed_too_steep(line));
    found.extend(regrading(line.course, line.profile));
    found.extend(sharpest_change_of_grade(line).or_else(|| folded_bed(line)));
    found.extend(deepest_earthworks(line));
    found.extend(tunnel_in_open_air(line));
    found.extend(line.course.fording.passages.iter().filter_map(|passage| too_near_water(line, passage)));
    let mut findings = Findings { diagnostics: found, junctions: Vec::new() };
    for met in neighbours {
        for meeting in met.meetings {
            meeting_findings::add(line, met, meeting, lattice, &mut findings);
        }
    }
    findings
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
            let place = course.position(middle, profile.heights[middle]);
            found.push(course.report(Code::GradeUnreachable, place, what).needing_grade(rise / (end - start)));
        }
    }
    found
}

fn committed_too_steep(line: Placed) -> Option<Diagnostic> {
    line.course.committed.as_ref()?;
    let (segment, grade) =
        largest((0..line.course.plan.last()).map(|segment| (segment, line.surface().grade(segment))));
    let limit = line.course.max_grade();
    let what = format!(
        "was committed at {:.1}%, limit {:.1}%. Release it, or raise rail_max_grade.",
        grade.abs() * 100.0,
        limit * 100.0
    );
    (grade.abs() > limit + 1e-4).then(|| line.report(Code::GradeUnreachable, segment, what))
}

/// Reports the drawn point that has moved furthest from its curve.
fn regrading(course: &Course, profile: &Profile) -> Option<Diagnostic> {
    let points = &course.plan.points;
    let (point, moved) = profile.regraded;
    if moved.abs() <= BED_TOLERANCE.into() {
        return None;
    }
    let drawn_segments = points.array_windows().filter(|[from, to]| !from.fitted && !to.fitted);
    let grades = drawn_segments.map(|[from, to]| (to.drawn - from.drawn).abs() / (to.distance - from.distance));
    let steepest = grades.fold(0.0, f64::max);
    let why = match steepest > course.max_grade() + 1e-4 {
        true => format!("the curve needs {:.1}%, limit {:.1}%", steepest * 100.0, course.max_grade() * 100.0),
        false if course.fording.preferred.iter().any(|&room| room != UNBOUNDED) => {
            "it has to keep out of the water, or to meet a stop or another rail".to_owned()
        }
        false => "it has to meet a stop, a stub or another rail".to_owned(),
    };
    let side = if moved > 0.0 { "above" } else { "below" };
    let what =
        format!("runs {:.2} m {side} its curve: {why}. Write the solved line back, or move the points.", moved.abs());
    Some(course.report(Code::RailRegraded, course.position(point, profile.heights[point]), what))
}

fn deepest_earthworks(line: Placed) -> Option<Diagnostic> {
    let settings = &line.course.settings;
    // Up to about the depth that the designer has chosen for a structure, earthworks are as intended.
    let is_unintended = |above: f64| {
        let structure_depth = if above > 0.0 { settings.bridge_height } else { settings.tunnel_depth };
        above.abs() > DEEP.max(f64::from(structure_depth) * INTENDED_DEPTHS)
    };
    let on_ground = (0..line.profile.heights.len()).filter(|&point| line.structure_at(point) == Structure::Earthworks);
    let rises = on_ground.map(|point| (point, line.profile.heights[point] - line.course.land[point]));
    let (point, above) = largest(rises.filter(|&(_, above)| is_unintended(above)));
    if above == 0.0 || settings.strength == 0.0 {
        return None;
    }
    let (works, remedy) =
        if above > 0.0 { ("embankment", "rail_bridge_height") } else { ("cutting", "rail_tunnel_depth") };
    let what = format!("needs a {:.0} m {works}. Move the line, allow a steeper grade, or use {remedy}.", above.abs());
    Some(line.report(Code::DeepEarthworks, point, what))
}

fn sharpest_change_of_grade(line: Placed) -> Option<Diagnostic> {
    let plan = &line.course.plan;
    let least = line.course.settings.vertical_radius;
    if least == 0.0 || line.course.committed.is_some() {
        return None;
    }
    let surface = line.surface();
    let curvature_at = |point: usize| (point, surface.vertical_curvature(point));
    let (point, curvature) = largest((0..plan.points.len()).map(curvature_at));
    let radius = 1.0 / curvature.abs();
    let what = format!(
        "changes grade with a radius of {radius:.0} m, limit {least} m. Give it more room between its stops and junctions, \
         or lower rail_vertical_radius."
    );
    (radius < f64::from(least) * KEPT_SHARE).then(|| line.report(Code::RadiusUnreachable, point, what))
}

fn folded_bed(line: Placed) -> Option<Diagnostic> {
    let (point, error) = line.profile.too_sharp?;
    let what = format!(
        "changes grade so suddenly that the ground misses it by {:.0} cm. Give it more room between its stops, junctions and \
         crossings, or raise rail_max_grade.",
        (error * 100.0).ceil()
    );
    Some(line.report(Code::RadiusUnreachable, point, what))
}

/// Reports the longest stretch of a forced tunnel that has no hill to go through.
fn tunnel_in_open_air(line: Placed) -> Option<Diagnostic> {
    let course = line.course;
    if course.forced_spans.is_empty() {
        return None;
    }
    let half_height = f64::from(course.settings.tunnel.height) * 0.5;
    let is_exposed = |point: usize| {
        let is_forced =
            line.structure_at(point) == Structure::Tunnel && course.forced_at(point) == Some(Structure::Tunnel);
        is_forced && course.land[point] < line.profile.heights[point] + half_height
    };
    let exposed = runs_where((0..course.plan.last()).map(is_exposed)).into_iter();
    let distance = |point: usize| course.plan.points[point].distance;
    let (middle, length) =
        largest(exposed.map(|run| (run.start.midpoint(run.end), distance(run.end) - distance(run.start))));
    let what = format!(
        "has a forced tunnel that runs {length:.0} m through open air. Lower the line, or shorten the span in rail_forced_spans."
    );
    (length >= OPEN_AIR).then(|| line.report(Code::TunnelInOpenAir, middle, what))
}

/// Reports the point of a passage that is furthest from the heights which the water asks for.
fn too_near_water(line: Placed, passage: &Passage) -> Option<Diagnostic> {
    let course = line.course;
    let shortfall = |point: usize| {
        let [low, high] = course.fording.room[point];
        let height = line.profile.height(point);
        (point, (low - height).max(height - high).max(0.0))
    };
    let (point, missing) = largest(passage.points.clone().map(shortfall));
    let (need, way, setting) = match passage.structure {
        Structure::Bridge => ("to clear the water", "higher", "lower rail_clearance"),
        Structure::Tunnel => ("to pass under the water", "lower", "lower rail_tunnel_height"),
        Structure::Earthworks => ("to keep above the water", "higher", "lower the water"),
    };
    let fix = match course.committed {
        Some(_) => "It is committed: release it".to_owned(),
        None => format!("Move its stops and junctions that way or further off, raise rail_max_grade, or {setting}"),
    };
    let what = format!("must be {missing:.2} m {way} {need}. {fix}.");
    let clearance = ((f64::from(course.settings.clearance) - missing) * 10.0 - 1.0).floor() / 10.0;
    let can_be_lowered = passage.structure == Structure::Bridge && clearance >= LEAST_CLEARANCE;
    let remedy = can_be_lowered.then_some(("rail_clearance", clearance));
    (missing > BED_TOLERANCE.into())
        .then(|| Diagnostic { remedy, ..line.report(Code::ConstraintConflict, point, what) })
}
