//! Keeps a rail on the lines that it is anchored to, by moving its points before it is laid out.

use super::course::Course;
use super::plan::{Plan, PlanPoint};
use super::series::known_heights;
use crate::geometry::Polyline;
use crate::model::diagnostic::Code;
use crate::model::rail::{Knot, Rail};
use crate::solve::footprint::runs_where;
use glam::{DVec2, DVec3, Vec3Swizzles};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

/// A parallel line has a knot for about every so many points of the line that it follows.
const PARALLEL_STEP: usize = 6;

/// A parallel line is shorter on the inside of a curve, so it may be this many times as steep as the one that it follows.
const INSIDE_OF_A_CURVE: f64 = 1.1;

/// A stretch of a line between two stops that make it steeper than its limit.
#[derive(Clone, Debug, PartialEq)]
pub struct SteepLeg {
    pub line_name: String,
    pub plan: Arc<Polyline>,
    pub segments: Range<usize>,
    pub grade: f64,
    pub pinned_width: f64,
}

/// Returns the steep legs of a line, and those that it has taken over from others.
pub fn steep_legs(course: &Course) -> Vec<SteepLeg> {
    let held: Vec<_> = known_heights((0..=course.plan.last()).map(|point| course.held_height(point))).collect();
    let needed = |&[(from, first), (to, second)]: &[(usize, f64); 2]| {
        (from..to, (second - first).abs() / (course.plan.points[to].distance - course.plan.points[from].distance))
    };
    let too_steep = held.array_windows().map(needed).filter(|(_, grade)| *grade > course.max_grade() + 1e-6);
    let leg = |(segments, grade)| SteepLeg {
        line_name: course.name.clone(),
        plan: course.plan.polyline.clone(),
        segments,
        grade,
        pinned_width: course.pinned_width,
    };
    too_steep.chain(course.borrowed_grades.iter().cloned()).map(leg).collect()
}

/// Lets a line be as steep as its anchor wherever their beds touch. That is reported, and the lines still meet.
pub fn borrow_grade(course: &mut Course, leg: &SteepLeg) {
    let grade = leg.grade * INSIDE_OF_A_CURVE;
    let reach = leg.pinned_width + course.pinned_width + 2.0;
    let touches =
        |point: &PlanPoint| leg.plan.nearest(point.at, reach, |segment| leg.segments.contains(&segment)).is_some();
    for segments in runs_where(course.plan.points[..course.plan.last()].iter().map(touches)) {
        let middle = segments.start.midpoint(segments.end);
        if leg.grade > course.max_grade() {
            let what = format!(
                "follows rail \"{}\" where that needs {:.1}%, limit {:.1}%. Ease that line first.",
                leg.line_name,
                leg.grade * 100.0,
                course.max_grade() * 100.0
            );
            let place = course.position(middle, course.land[middle]);
            course.diagnostics.push(course.report(Code::GradeUnreachable, place, what));
            course.borrowed_grades.push((segments, grade));
        }
    }
}

/// Returns the lines in rounds, each after the lines that its rails are anchored to. In a ring of anchors, one line has
/// to come before its anchor. `line_of` gives the line that each rail is part of.
pub fn rounds(groups: &[Vec<&Rail>], line_of: &FxHashMap<usize, usize>) -> Vec<Vec<usize>> {
    let mut graph = DiGraph::<(), ()>::with_capacity(groups.len(), 0);
    let nodes: Vec<NodeIndex> = groups.iter().map(|_| graph.add_node(())).collect();
    for (members, &node) in groups.iter().zip(&nodes) {
        for anchor in members.iter().flat_map(|rail| rail.anchors.rails()).filter_map(|rail| line_of.get(&rail)) {
            graph.add_edge(node, nodes[*anchor], ());
        }
    }
    let mut round_of: Vec<Option<usize>> = vec![None; groups.len()];
    let mut rounds: Vec<Vec<usize>> = Vec::new();
    let mut walk = DfsPostOrder::empty(&graph);
    // Going from the last line, the earliest in a ring is the one that is left unanchored.
    for &start in nodes.iter().rev() {
        walk.move_to(start);
        while let Some(node) = walk.next(&graph) {
            let anchors = graph.neighbors(node).filter_map(|anchor| round_of[anchor.index()]);
            let round = anchors.max().map_or(0, |latest| latest + 1);
            round_of[node.index()] = Some(round);
            rounds.resize(rounds.len().max(round + 1), Vec::new());
            rounds[round].push(node.index());
        }
    }
    rounds
}

/// Returns a rail with its points on or beside its anchors. An anchor for which `plan_of` gives nothing is passed over.
pub fn anchored<'r, 'p>(rail: &'r Rail, plan_of: impl Fn(usize) -> Option<&'p Plan>) -> Cow<'r, Rail> {
    let mut rail = Cow::Borrowed(rail);
    let anchors = rail.anchors;
    let Some(last) = rail.knots.len().checked_sub(1) else { return rail };
    for (anchor, knot) in anchors.ends.into_iter().zip([0, last]) {
        if let Some(plan) = anchor.and_then(&plan_of) {
            set_on(&mut rail.to_mut().knots[knot], plan);
        }
    }
    if let Some((plan, spacing)) = anchors.beside.and_then(|(anchor, spacing)| Some((plan_of(anchor)?, spacing))) {
        let ends = [0, last].map(|knot| rail.knots[knot].position);
        rail.to_mut().knots = parallel(plan, ends, spacing.into());
    }
    rail
}

/// Moves a knot to the nearest place on a plan. The handle that points out of its line is turned along that plan.
fn set_on(knot: &mut Knot, plan: &Plan) {
    let Some(foot) = plan.polyline.nearest(knot.position.xz(), f64::INFINITY, |_| true) else { return };
    knot.position = level(plan.position_of(&foot)).with_y(knot.position.y);
    let heading = level(plan.heading_at(&foot));
    let has_one_handle = (knot.handle_in == DVec3::ZERO) != (knot.handle_out == DVec3::ZERO);
    for handle in [&mut knot.handle_in, &mut knot.handle_out].into_iter().filter(|_| has_one_handle) {
        if *handle != DVec3::ZERO {
            *handle = heading * handle.length().copysign(handle.dot(heading));
        }
    }
}

/// Returns the knots of a curve beside a plan, between two places, on the side of the first.
fn parallel(plan: &Plan, ends: [DVec3; 2], spacing: f64) -> Vec<Knot> {
    let feet = ends.map(|end| plan.polyline.nearest(end.xz(), f64::INFINITY, |_| true));
    let [Some(start), Some(end)] = feet else { return Vec::new() };
    let aside = spacing.copysign(plan.aside(&start, ends[0].xz()));
    let [first, last] = [start, end].map(|foot| foot.nearest_point());
    let steps = first.abs_diff(last).div_ceil(PARALLEL_STEP).max(1);
    let way = if last < first { -1.0 } else { 1.0 };
    let place = |step: usize| {
        let point = (first * (steps - step) + last * step) / steps;
        // With these weights it is the tangent of the circle through the point and its neighbours.
        let [into, out] = plan.headings(point);
        let [before, after] = plan.segments_at(point).map(|segment| plan.segment_length(segment));
        let heading = (into * after + out * before).normalize_or(out);
        let at = &plan.points[point];
        (level(at.at + heading.perp() * aside).with_y(at.drawn), level(heading) * way)
    };
    let places: Vec<_> = (0..=steps).map(place).collect();
    let knot = |step: usize| {
        let (position, heading) = places[step];
        let handle_to = |other: usize, sign: f64| {
            let chord = places[other].0 - position;
            (heading * sign * chord.xz().length()).with_y(chord.y) / 3.0
        };
        let handle_in = handle_to(step.saturating_sub(1), -1.0);
        Knot { position, handle_in, handle_out: handle_to((step + 1).min(steps), 1.0), tilt: 0.0 }
    };
    (0..=steps).map(knot).collect()
}

fn level(plan: DVec2) -> DVec3 {
    DVec3::new(plan.x, 0.0, plan.y)
}
