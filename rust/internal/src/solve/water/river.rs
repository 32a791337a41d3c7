//! Solves one river on the land, among the water that it touches.
//!
//! Wherever it touches other water it is held at that water's level. Between those places its level is fitted to the land.

use super::Settings;
use super::banks::CREST_HEIGHT;
use super::channel::Channel;
use super::contact::{Contact, Point};
use super::course::{Course, CoursePoint, offsets_along, step_of};
use super::fall::{self, Steps};
use super::sections::{fit_widths_to_grid, sections_of, taper};
use crate::grid::Grid;
use crate::grid::triangles::height_at;
use crate::model::diagnostic::{Code, place};
use crate::model::water::RiverShape;
use crate::solve::footprint::{runs, runs_where};
use glam::DVec3;

// These are in metres.
/// A river is not carried further than this above the land to reach other water.
const MOST_FILL: f32 = 8.0;
/// A gorge that is deeper than this is reported, and so is a mouth that lies further than the next above the source.
const DEEP: f32 = 20.0;
const UPHILL: f32 = 2.0;
/// Where rivers meet, their levels differ by up to this from one bank to the other.
pub const CONFLUENCE_SLACK: f32 = 0.25;
/// The least and the greatest height of a step, which is otherwise this share of the width.
const STEP_HEIGHTS: [f32; 2] = [2.0, 6.0];
const STEP_WIDTHS: f32 = 0.35;

/// A river is sunk by as much as the land falls over this many cell diagonals.
const INCISION: f64 = 1.6;
/// A river that goes on for no more than this many widths beyond another was meant to end in it.
const OVERSHOOT_WIDTHS: f32 = 2.5;
/// A drop is no steeper than this share of the terrain's slope limit, since its banks must be steeper than it is.
const DROP_LIMIT_SHARE: f32 = 0.3;

/// Something that is wrong with a river. `what` finishes a sentence that starts with its name.
#[derive(Debug, PartialEq)]
pub struct Finding {
    pub code: Code,
    pub position: DVec3,
    pub what: String,
}

pub struct Surroundings<'a> {
    pub settings: &'a Settings,
    pub land: &'a Grid<f32>,
    pub still_levels: &'a Grid<f32>,
    /// The rivers near it that have been solved.
    pub rivers: Vec<&'a Channel>,
    /// Whether a river that is still to be solved meets its source, and its mouth.
    pub awaited_ends: [bool; 2],
}

/// A river has no channel if nothing is left of it.
pub fn solve(shape: &RiverShape, course: &Course, around: &Surroundings) -> (Option<Channel>, Vec<Finding>) {
    let mut points = survey(course, around);
    let mut findings = Vec::new();
    findings.extend(course.ring_at.map(|at| {
        let position = DVec3::new(at.x, height_at(around.land, &around.settings.lattice, at).into(), at.y);
        let what = format!(
            "runs in a ring, and water cannot, so it ends near {}. Open the curve, or draw a lake.",
            place(position)
        );
        Finding { code: Code::BadWater, position, what }
    }));
    join_ends(&mut points);
    let blockage = hold_at_contacts(&mut points);
    if points.len() < 2 {
        findings.extend(blockage);
        return (None, findings);
    }
    let offsets = offsets_along(points.iter().map(|point| point.course.at));
    let [levels, bank_levels] = fit_levels(shape, &points, &offsets, around.settings);
    let awaited_ends = [around.awaited_ends[0], around.awaited_ends[1] && blockage.is_none()];
    findings.extend(blockage.or_else(|| report_gorge(&points, &levels)));

    let mut sections = sections_of(shape, &points, [&levels, &bank_levels], &offsets, around.settings);
    for (end, point) in [points[0], points[points.len() - 1]].iter().enumerate() {
        if point.contact.is_none() && !awaited_ends[end] && around.settings.lattice.holds(point.course.at) {
            taper(&mut sections, &offsets, end, shape, around.settings);
        }
    }
    fit_widths_to_grid(&mut sections, &levels, &offsets, &around.settings.lattice);
    (Some(Channel::new(sections)), findings)
}

fn survey(course: &Course, around: &Surroundings) -> Vec<Point> {
    let lattice = &around.settings.lattice;
    let survey_point = |(index, point): (usize, &CoursePoint)| {
        let heading = course.plan.segments[index.min(course.plan.segments.len() - 1)].direction();
        let to_edge = heading.perp() * f64::from(point.half_width);
        let [land, left, right] =
            [point.at, point.at - to_edge, point.at + to_edge].map(|at| height_at(around.land, lattice, at));
        let contact = Contact::of(point, around.still_levels, &around.rivers, lattice);
        // On a slope its banks must be as high as the water just upstream, so it lies deeper in the land.
        let ahead = height_at(around.land, lattice, point.at + heading * INCISION * lattice.diagonal());
        let wanted = land.min(left).min(right) - (land - ahead).max(0.0) - CREST_HEIGHT;
        Point { course: *point, contact, land, wanted }
    };
    course.points.iter().enumerate().map(survey_point).collect()
}

/// Carries an end on into the water that it nearly reaches, and drops the part that lies well within a river or just
/// beyond one.
fn join_ends(points: &mut Vec<Point>) {
    let end = points[points.len() - 1].course;
    let overshoots = |&last: &usize| {
        let is_short = points[last].course.at.distance(end.at) < f64::from(end.asked_width * OVERSHOOT_WIDTHS);
        let has_arrived = points[..last].iter().any(|point| point.contact.is_none());
        is_short && has_arrived && points[last].contact.is_some_and(|contact| !contact.is_still())
    };
    if let Some(last) = points.iter().rposition(|point| point.contact.is_some()).filter(overshoots) {
        points.truncate(last + 1);
    }
    let in_water = points.iter().rposition(|point| point.contact.is_none()).map_or(1, |dry| dry + 1);
    let is_in_river = |point: &Point| point.contact.is_some_and(|contact| contact.is_within && !contact.is_still());
    if let Some(mouth) = points[in_water..].iter().position(is_in_river) {
        points.truncate(in_water + mouth + 1);
    }
    let carried_on = |end: &Point| {
        let contact = end.contact.filter(|contact| !contact.is_within)?;
        Some(Point { course: CoursePoint { at: contact.at, ..end.course }, ..*end })
    };
    points.extend(points.last().and_then(carried_on));
    points.splice(0..0, carried_on(&points[0]));
}

/// Gives each contact the level that the river takes there. The river is ended before the first that it cannot reach.
fn hold_at_contacts(points: &mut Vec<Point>) -> Option<Finding> {
    let mut ceiling = f32::INFINITY;
    let mut free_from = 0;
    let others: Vec<_> = points.iter().map(|point| point.contact.map(|contact| contact.with)).collect();
    for (_, run) in runs(&others).into_iter().filter(|(other, _)| other.is_some()) {
        // A tributary has the other river's level where it ends, and a branch has it where it starts.
        let mut floor = f32::NEG_INFINITY;
        let is_mouth = run.end == points.len();
        for contact in points[run.clone()].iter_mut().rev().filter(|_| is_mouth).flat_map(|point| &mut point.contact) {
            floor = floor.max(contact.level);
            contact.level = floor;
        }
        let first = points[run.start].contact?;
        let lowest = (free_from..run.start).min_by(|&a, &b| points[a].wanted.total_cmp(&points[b].wanted));
        let lowest_level = lowest.map_or(ceiling, |lowest| points[lowest].wanted.min(ceiling));
        let slack = if first.is_still() { 0.0 } else { CONFLUENCE_SLACK };
        if first.level > (ceiling + slack).min(lowest_level + MOST_FILL) {
            points.truncate(lowest.map_or(run.start, |lowest| lowest + 1));
            let position = DVec3::new(first.at.x, first.level.into(), first.at.y);
            let what = format!(
                "would have to climb {:.1} m to reach the water near {}, so it ends before that. Reverse it, lead it \
                 over higher ground, or lower that water.",
                first.level - lowest_level,
                place(position)
            );
            return Some(Finding { code: Code::RiverUphill, position, what });
        }
        for contact in points[run.clone()].iter_mut().flat_map(|point| &mut point.contact) {
            ceiling = ceiling.min(contact.level);
            contact.level = ceiling;
        }
        free_from = run.end;
    }
    None
}

/// Returns the levels, and those that it would have without pools and drops.
fn fit_levels(shape: &RiverShape, points: &[Point], offsets: &[f64], settings: &Settings) -> [Vec<f32>; 2] {
    let held = |point: usize| Some(points.get(point)?.contact?.level);
    let steps = Steps {
        amount: shape.falls,
        height: (shape.width * STEP_WIDTHS).clamp(STEP_HEIGHTS[0], STEP_HEIGHTS[1]),
        steepest: settings.steepest * DROP_LIMIT_SHARE,
        spacing: step_of(shape, &settings.lattice) as f32,
    };
    let mut levels: Vec<_> = (0..points.len()).map(|point| held(point).unwrap_or_default()).collect();
    let mut even_levels = levels.clone();
    for free in runs_where(points.iter().map(|point| point.contact.is_none())) {
        let mut ceiling = held(free.start.wrapping_sub(1)).unwrap_or(f32::INFINITY);
        let floor = held(free.end).unwrap_or(f32::NEG_INFINITY);
        let wanted: Vec<_> = points[free.clone()].iter().map(|point| point.wanted.max(floor).min(ceiling)).collect();
        levels[free.clone()].copy_from_slice(&fall::fit(&wanted));

        // The held points at its ends take part, so that it is rounded into them.
        let span = free.start.saturating_sub(1)..(free.end + 1).min(points.len());
        let even = fall::evened(&fall::evened(&levels[span.clone()]));
        let stepped = steps.cut_into(&even, &offsets[span.clone()]);
        for point in free {
            ceiling = ceiling.min(stepped[point - span.start].max(floor));
            levels[point] = ceiling;
            even_levels[point] = even[point - span.start].max(ceiling);
        }
    }
    [levels, even_levels]
}

fn report_gorge(points: &[Point], levels: &[f32]) -> Option<Finding> {
    let cut_at = |point: usize| points[point].land - levels[point];
    let deepest = (0..points.len()).max_by(|&a, &b| cut_at(a).total_cmp(&cut_at(b)))?;
    let at = points[deepest].course.at;
    let position = DVec3::new(at.x, levels[deepest].into(), at.y);
    let surface_at = |point: &Point| point.contact.map_or(point.land, |contact| contact.level);
    let climb = surface_at(&points[points.len() - 1]) - surface_at(&points[0]);
    let gorge = format!("cuts a gorge {:.0} m deep near {}", cut_at(deepest), place(position));
    if climb > UPHILL {
        let what = format!(
            "is drawn uphill: it ends {climb:.0} m above its source, and so {gorge}. Reverse it, or lead it to lower ground."
        );
        return Some(Finding { code: Code::RiverUphill, position, what });
    }
    let what =
        format!("{gorge}, since it cannot rise. Lead it round that ground, or put a lake in the hollow before it.");
    (cut_at(deepest) > DEEP).then_some(Finding { code: Code::DeepEarthworks, position, what })
}
