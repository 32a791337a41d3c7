//! Decides where a line runs on earthworks, in a tunnel or on a bridge, and makes its ribbon.

use super::course::Course;
use super::heights::{LEVEL_CROSSING, Profile};
use super::meeting::{Contact, Meeting};
use super::series::{largest, running_sums};
use super::surface::Surface;
use crate::grid::Lattice;
use crate::model::rail::{Crossing, Structure};
use crate::solve::footprint::{BED_TOLERANCE, Effect, Ribbon, runs};
use crate::solve::memo::Stamp;
use glam::DVec3;
use std::cmp::Ordering;
use std::ops::Range;

/// Two tunnels or two bridges that are closer than this become one, in metres.
const SHORTEST_GAP: f64 = 24.0;
/// After that, one that is shorter than this becomes earthworks.
const SHORTEST_STRUCTURE: f64 = 16.0;
/// The least rock between a tunnel's crown and a bed or a platform over it, in cells.
const COVER_CELLS: f64 = 2.0;
/// A bridge over a line goes on for this many metres more than its abutments need.
const SPARE_SPAN: f64 = 3.0;

/// Returns the least height above a tunnel's floor at which a bed or a platform can lie.
pub fn headroom_needed(tunnel_height: f32, lattice: &Lattice) -> f64 {
    f64::from(tunnel_height) + COVER_CELLS * lattice.spacing.x
}

/// A line with its heights, and with the structures that it would have if no other line were there.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub course: &'a Course,
    pub profile: &'a Profile,
    pub structures: &'a [Structure],
}

/// A line that another one meets.
pub struct Met<'a> {
    pub other: Placed<'a>,
    /// Of its course.
    pub stamp: Stamp,
    /// Whether it comes before the line that meets it, is that line, or comes after.
    pub order: Ordering,
    pub meetings: &'a [Meeting],
}

impl<'a> Placed<'a> {
    pub fn surface(&self) -> Surface<'a> {
        self.profile.surface(self.course)
    }

    /// Returns the metres that another line lies above this one.
    pub fn rise_to(&self, other: &Placed, contact: &Contact) -> f64 {
        contact.foot.interpolate(|point| other.profile.height(point)) - self.profile.height(contact.point)
    }
}

/// Returns the structure of each segment. `past_lines` has the bridges and tunnels that other lines call for, which,
/// like those at water, are made however low and short they are.
pub fn choose(course: &Course, profile: &Profile, past_lines: &[Option<Structure>]) -> Vec<Structure> {
    if let Some(committed) = &course.committed {
        return committed.points[..course.plan.last()].iter().map(|point| point.structure).collect();
    }
    let settings = &course.settings;
    if settings.strength == 0.0 {
        return vec![Structure::Earthworks; course.plan.last()];
    }
    let offsets = offsets_along(&profile.points(course));
    let past_water = course.fording.structures(course, |point| profile.height(point));
    let called_for = |segment: usize| [&past_water[..], past_lines].iter().find_map(|needed| *needed.get(segment)?);
    let is_at_stop = |segment: usize| course.stop_at[segment].is_some() || course.stop_at[segment + 1].is_some();
    let above_land = |point: usize| profile.height(point) - course.land[point];
    let by_depth = |segment: usize| match (above_land(segment) + above_land(segment + 1)) * 0.5 {
        _ if is_at_stop(segment) => Structure::Earthworks,
        above if settings.calls_for_tunnel(-above) => Structure::Tunnel,
        above if settings.calls_for_bridge(above) => called_for(segment).unwrap_or(Structure::Bridge),
        _ => called_for(segment).unwrap_or(Structure::Earthworks),
    };
    let mut chosen: Vec<_> = (0..course.plan.last()).map(by_depth).collect();

    // Short gaps are closed, and then short structures dropped, on a line that is cut open where none is split.
    let count = chosen.len();
    let opening = if course.plan.is_closed() { place_to_open(&chosen) } else { 0 };
    chosen.rotate_left(opening);
    let segments = |places: &Range<usize>| places.clone().map(|place| (place + opening) % count);
    let length =
        |places: &Range<usize>| segments(places).map(|segment| offsets[segment + 1] - offsets[segment]).sum::<f64>();
    for [(before, _), (between, gap), (after, _)] in runs(&chosen).array_windows() {
        let can_close = *between == Structure::Earthworks && !segments(gap).any(is_at_stop);
        if before == after && can_close && length(gap) < SHORTEST_GAP {
            chosen[gap.clone()].fill(*before);
        }
    }
    for (_, run) in runs(&chosen) {
        if length(&run) < SHORTEST_STRUCTURE && segments(&run).all(|segment| called_for(segment).is_none()) {
            chosen[run].fill(Structure::Earthworks);
        }
    }
    chosen.rotate_right(opening);

    // The designer's own choices come last.
    for (segment, structure) in chosen.iter_mut().enumerate().filter(|&(segment, _)| !is_at_stop(segment)) {
        let middle = offsets[segment].midpoint(offsets[segment + 1]);
        if let Some(forced) = course.forced_spans.iter().rfind(|span| (span.start..span.end).contains(&middle)) {
            *structure = forced.structure;
        }
    }
    chosen
}

/// Returns the middle of a closed line's longest earthworks, or else a place between two structures.
fn place_to_open(structures: &[Structure]) -> usize {
    let all = runs(structures);
    let earthworks = all.iter().filter(|(structure, _)| *structure == Structure::Earthworks);
    match earthworks.max_by_key(|(_, run)| run.len()) {
        Some((_, run)) => run.start.midpoint(run.end),
        None => all[0].1.end % structures.len(),
    }
}

/// Returns the metres along a line in space at each of its points.
fn offsets_along(points: &[DVec3]) -> Vec<f64> {
    running_sums(points.array_windows().map(|[from, to]| from.distance(*to)))
}

/// Makes a line's ribbon. `neighbours` are the lines that it meets, itself included, with those meetings.
pub fn make_ribbon(line: Placed, neighbours: &[Met], lattice: &Lattice) -> Ribbon {
    let course = line.course;
    let settings = &course.settings;
    let mut past_lines = vec![None; course.plan.last()];
    for met in neighbours {
        for meeting in met.meetings {
            for structure in [Structure::Tunnel, Structure::Bridge] {
                for segment in segments_to_span(line, met.other, meeting, structure, lattice) {
                    past_lines[segment] = Some(structure);
                }
            }
        }
    }
    let structures = if past_lines.iter().any(Option::is_some) {
        choose(course, line.profile, &past_lines)
    } else {
        line.structures.to_vec()
    };
    let with_itself = neighbours.iter().filter(|met| met.order.is_eq()).flat_map(|met| met.meetings);
    let structured = Placed { structures: &structures, ..line };
    let underpasses =
        with_itself.filter_map(|meeting| underpass(structured, meeting)).map(|underpass| underpass.segments).collect();
    // The sharper the turn, the further from it the two beds overlap.
    let overlap = |cosine: f64| course.pinned_width / ((1.0 + cosine) * 0.5).max(1.0 / 16.0).sqrt();
    let points = line.profile.points(course);
    let mut ribbon = Ribbon {
        offsets: offsets_along(&points),
        points,
        plan: course.plan.polyline.clone(),
        half_widths: course.half_widths.clone(),
        widest: course.widest,
        cross_slopes: line.profile.cross_slopes.clone(),
        ground: course.land.iter().map(|&height| height as f32).collect(),
        culverts: course.fording.culverts(course, &structures, lattice),
        structures,
        ground_runs: Vec::new(),
        corners: course.plan.corners().map(|(point, cosine)| (course.plan.points[point].at, overlap(cosine))).collect(),
        underpasses,
        ends: line.profile.ends,
        influence_radius: settings.influence_radius,
        strength: settings.strength,
        side_slope_degrees: settings.side_slope_degrees,
        tunnel: settings.tunnel,
        effect: Effect::Holds,
        is_built_on: course.is_built_on,
    };
    ribbon.ground_runs = ribbon.find_ground_runs(lattice.spacing.x);
    ribbon
}

/// Returns the metres between two lines at a contact, if the first has to pass the other by this structure there.
fn depth_to_span(
    line: Placed,
    other: Placed,
    contact: &Contact,
    structure: Structure,
    lattice: &Lattice,
) -> Option<f64> {
    let settings = &line.course.settings;
    let rise = line.rise_to(&other, contact);
    let theirs = other.structures[contact.foot.segment];
    if structure == Structure::Tunnel {
        return (settings.crossing == Crossing::Under && rise > LEVEL_CROSSING && theirs != Structure::Bridge)
            .then_some(rise);
    }
    let may_bridge = settings.bridge_height > 0.0 || settings.crossing == Crossing::Over;
    let is_in_a_tunnel = theirs == Structure::Tunnel || other.course.settings.crossing == Crossing::Under;
    let is_deep_in_a_tunnel = is_in_a_tunnel && -rise >= headroom_needed(other.course.settings.tunnel.height, lattice);
    (may_bridge && -rise > LEVEL_CROSSING && !is_deep_in_a_tunnel).then_some(-rise)
}

/// Returns the segments that have to be a bridge or a tunnel for another line to keep its bed, with their faces.
fn segments_to_span(
    line: Placed,
    other: Placed,
    meeting: &Meeting,
    structure: Structure,
    lattice: &Lattice,
) -> Vec<usize> {
    // A line that goes under is deep enough only where the two beds overlap, and the meeting is a little longer.
    let is_passed_under = structure == Structure::Bridge && other.course.settings.crossing == Crossing::Under;
    if is_passed_under && depth_to_span(line, other, meeting.closest(), structure, lattice).is_none() {
        return Vec::new();
    }
    let mut span: Option<Range<isize>> = None;
    for contact in &meeting.contacts {
        if let Some(depth) = depth_to_span(line, other, contact, structure, lattice) {
            let room = (depth + line.course.widest + SPARE_SPAN) as isize;
            let needed = contact.point as isize - room..contact.point as isize + room;
            span = Some(span.map_or(needed.clone(), |span| span.start.min(needed.start)..span.end.max(needed.end)));
        }
    }
    let count = line.course.plan.last() as isize;
    let on_line =
        span.into_iter().flatten().filter(|segment| line.course.plan.is_closed() || (0..count).contains(segment));
    on_line.map(|segment| segment.rem_euclid(count) as usize).collect()
}

/// The lower side of a line's meeting with itself, where both sides are on earthworks.
pub struct Underpass {
    pub segments: Range<usize>,
    /// The point at which the two sides are furthest apart in height, and the metres between them.
    pub worst_point: usize,
    pub gap: f64,
}

pub fn underpass(line: Placed, meeting: &Meeting) -> Option<Underpass> {
    let last = line.course.plan.last();
    let is_on_ground = |segment: usize| line.structures[segment.min(last - 1)] == Structure::Earthworks;
    let on_ground =
        meeting.contacts.iter().filter(|contact| is_on_ground(contact.point) && is_on_ground(contact.foot.segment));
    let rises = on_ground.map(|contact| (contact.point, line.rise_to(&line, contact)));
    let (worst_point, rise) = largest(rises.clone());
    let is_lower_side = rises.map(|(_, rise)| rise).sum::<f64>() >= 0.0;
    let points = meeting.points();
    (is_lower_side && rise.abs() > f64::from(BED_TOLERANCE) * 0.5).then(|| Underpass {
        segments: points.start().saturating_sub(1)..(points.end() + 1).min(last),
        worst_point,
        gap: rise.abs(),
    })
}
