//! What one line can do, given its stops, what was drawn, and the lines that it has to take as they are.

use super::caps::wanted_caps;
use super::easing::{curvature_of, spread_least, turning_run};
use super::join::{Kind, Side};
use super::pins::{NEARLY, Pins, apply_caps};
use super::roles::Role;
use super::{Part, Profile};
use crate::grid::Lattice;
use crate::solve::footprint::runs_where;
use crate::solve::rail::banking;
use crate::solve::rail::course::Course;
use crate::solve::rail::heights::Unmet;
use crate::solve::rail::heights::envelope::Envelope;
use crate::solve::rail::heights::unrolled::Unrolled;
use crate::solve::rail::series::running_sums;
use crate::solve::rail::surface::Surface;
use std::ops::RangeInclusive;

/// Junctions are placed as if vertical curves had this share of their greatest curvature, so that those fit with ease.
const COMFORT: f64 = 0.7;
/// A line may have to turn from any grade at a point that is not level. Up to this share of its rise is kept back for that.
const TURNING_SHARE: f64 = 0.2;
/// A line clears another by this many metres more than it must, so that rounding cannot tell against it.
const SPARE_CLEARANCE: f64 = 0.005;

#[derive(Debug, PartialEq)]
pub struct Leeway {
    /// The height of each point that must have one.
    pub pins: Vec<Option<f64>>,
    /// The first and the last point of each run of those.
    pub pinned_ends: Vec<usize>,
    /// The steepest grade of each segment.
    pub caps: Vec<f64>,
    /// The same, lowered to what a vertical curve from a gentler segment allows. A leader keeps within these.
    pub eased_caps: Vec<f64>,
    /// The points of each run of segments that must be level.
    pub level_runs: Vec<RangeInclusive<usize>>,
    /// The most that it can rise from its start to each point.
    reach: Vec<f64>,
    /// The same, with room for vertical curves.
    easy_reach: Vec<f64>,
    /// The greatest change of grade in a metre.
    pub curvature: f64,
    pub bounds: Vec<Bound>,
    /// The heights at each point from which it can keep out of the water, as far as its pins allow. Empty if it is near none.
    pub past_water: Vec<[f64; 2]>,
    pub cross_slopes: Vec<f32>,
    pub unmet: Vec<Unmet>,
}

/// Points that must lie between two heights, to clear another line.
#[derive(Debug, PartialEq)]
pub struct Bound {
    pub points: RangeInclusive<usize>,
    pub room: [f64; 2],
}

impl Leeway {
    pub fn new(course: &Course, alone: &Profile, parts: &[Part], lattice: &Lattice) -> Self {
        let mut line = Unrolled::new(course);
        let is_committed = course.committed.is_some();
        let known_height = |point| if is_committed { Some(alone.heights[point]) } else { course.held_height(point) };
        let mut pins = Pins::new(course, &line, known_height);
        let unmet = request_heights(course, alone, parts, &mut pins);
        let bounds = merged(parts.iter().filter_map(|part| bound(course, alone, part, &pins)).collect());
        let pins = pins.into_places();
        let curvature = curvature_of(course, lattice);
        let caps = wanted_caps(course, parts, turning_run(course, curvature));
        apply_caps(&mut line, |segment| caps[segment], &pins);

        let past_water = past_water(course, &line, &pins);

        let mut easy_grades = line.grades.clone();
        spread_least(&mut easy_grades, &line.lengths, curvature * COMFORT);
        let segments = line.kept.start..line.kept.end - 1;
        let reach_with =
            |grades: &[f64]| running_sums(segments.clone().map(|place| grades[place] * line.lengths[place]));
        let pins = pins[line.kept.clone()].to_vec();
        let pinned = runs_where(pins.iter().map(Option::is_some));
        let level = runs_where(segments.clone().map(|place| line.grades[place] == 0.0));
        Self {
            level_runs: level.into_iter().map(|run| run.start..=run.end).collect(),
            pinned_ends: pinned.into_iter().flat_map(|points| [points.start, points.end - 1]).collect(),
            pins,
            eased_caps: easy_grades[segments.clone()].to_vec(),
            caps: line.grades[segments.clone()].to_vec(),
            reach: reach_with(&line.grades),
            easy_reach: reach_with(&easy_grades),
            curvature,
            bounds,
            past_water,
            cross_slopes: if is_committed { course.cross_slopes.clone() } else { cross_slopes(course, parts) },
            unmet,
        }
    }

    /// Returns the rise from one point on to another that leaves room for vertical curves, and the most that there can be.
    pub fn rises(&self, course: &Course, from: usize, to: usize) -> [f64; 2] {
        let rise = |reach: &[f64]| reach[to] - reach[from] + if to <= from { reach[reach.len() - 1] } else { 0.0 };
        // A vertical curve from the steepest fall to the steepest climb loses this much rise.
        let turning = course.max_grade() * turning_run(course, self.curvature);
        let on_a_grade = [from, to]
            .into_iter()
            .filter(|&point| course.plan.segments_at(point).iter().all(|&segment| self.caps[segment] > 0.0));
        let easy_rise = rise(&self.easy_reach);
        [easy_rise - (turning * on_a_grade.count() as f64).min(easy_rise * TURNING_SHARE), rise(&self.reach)]
    }

    /// Returns the points around one that must all have its height.
    pub fn level_run(&self, point: usize) -> RangeInclusive<usize> {
        let run = self.level_runs.get(self.level_runs.partition_point(|run| *run.end() < point));
        run.filter(|run| run.contains(&point)).cloned().unwrap_or(point..=point)
    }
}

impl Part<'_> {
    /// Returns the other line's surface, if this line is to take it as it is.
    fn taken_surface(&self) -> Option<Surface<'_>> {
        let is_taken = matches!(self.role, Role::TakesDrawn | Role::TakesSolved | Role::Parts);
        self.profile.filter(|_| is_taken).map(|profile| profile.surface(self.other))
    }

    pub fn shares_surface(&self) -> bool {
        !matches!(self.join.kind, Kind::Clear(_))
    }
}

/// Returns the heights of another line's surface at the points of a side.
pub fn heights_on(surface: Surface, course: &Course, side: &Side) -> Vec<f64> {
    side.contacts
        .iter()
        .map(|contact| surface.carried_to(&contact.foot, course.plan.points[contact.point].at))
        .collect()
}

/// Pins what was drawn and what is taken from other lines, and returns what could not be.
fn request_heights(course: &Course, alone: &Profile, parts: &[Part], pins: &mut Pins) -> Vec<Unmet> {
    let mut unmet = Vec::new();
    let mut take = |part: &Part, pins: &mut Pins| {
        let Some(surface) = part.taken_surface().filter(|_| part.shares_surface()) else { return };
        if let Err(grade) = pins.request(*part.side.points().start(), &heights_on(surface, course, part.side), NEARLY) {
            unmet.push(Unmet { points: part.side.points(), grade });
        }
    };
    // A drawn line that nearly meets another is moved before the rest of it is held.
    let is_near_miss = |part: &&Part| part.join.kind != Kind::Match && !course.is_fitted(part.side.middle());
    for part in parts.iter().filter(is_near_miss) {
        take(part, pins);
    }
    let held = parts.iter().filter(|part| part.role == Role::Holds).map(|part| part.side.points());
    let borders = course.drawn_points().filter(|&point| {
        course.is_fitted(point.saturating_sub(1)) || course.is_fitted((point + 1).min(course.plan.last()))
    });
    for points in held.chain(borders.map(|point| point..=point)) {
        // Only such a move can make this fail, and then the meeting is measured and reported as it comes out.
        pins.request(*points.start(), &alone.heights[points], NEARLY).ok();
    }
    // Junctions come before crossings, which a bridge can stand in for.
    for is_crossing in [false, true] {
        for part in parts.iter().filter(|part| !is_near_miss(part) && part.join.is_crossing == is_crossing) {
            take(part, pins);
        }
    }
    unmet
}

/// Returns the heights at which the line clears another, or comes as near to it as its pins allow.
fn bound(course: &Course, alone: &Profile, part: &Part, pins: &Pins) -> Option<Bound> {
    let Kind::Clear(rise) = part.join.kind else { return None };
    let rise = if std::ptr::eq(part.side, &part.join.sides[0]) { rise } else { -rise };
    let surface = part.taken_surface()?;
    // Heights are multiplied by this, so that the line always has to be above.
    let up = rise.signum();
    let banking = |line: &Course, slopes: &[f32], side: &Side| {
        side.points().map(|point| f64::from(slopes[point].abs()) * line.widest).fold(0.0, f64::max)
    };
    let overhang =
        banking(course, &course.cross_slopes, part.side) + banking(part.other, &part.other.cross_slopes, part.far_side);
    let highest = part.far_side.points().map(|point| surface.heights[point] * up).fold(f64::MIN, f64::max);
    let least = match part.role {
        Role::Parts => {
            (surface.heights[part.far_side.middle()].midpoint(alone.heights[part.side.middle()])) * up
                + (rise.abs() + overhang) * 0.5
        }
        _ => highest + rise.abs() + overhang,
    };
    let reachable =
        part.side.points().map(|point| pins.room(point)[usize::from(up > 0.0)] * up).fold(f64::INFINITY, f64::min);
    let least = reachable.min(least + SPARE_CLEARANCE);
    let room = if up > 0.0 { [least, f64::INFINITY] } else { [f64::NEG_INFINITY, -least] };
    Some(Bound { points: part.side.points(), room })
}

fn past_water(course: &Course, line: &Unrolled, pins: &[Option<f64>]) -> Vec<[f64; 2]> {
    let Some(Envelope { low, high }) = line.within(&course.fording.preferred) else { return Vec::new() };
    let within_pins = line.envelope(pins);
    let room_at =
        |place: usize| [low[place].min(high[place]), high[place]].map(|height| within_pins.clamp(place, height));
    line.kept.clone().map(room_at).collect()
}

/// Makes one bound of those that overlap and hold the line the same way, as two tracks do that it crosses together.
fn merged(mut bounds: Vec<Bound>) -> Vec<Bound> {
    bounds.sort_by_key(|bound| *bound.points.start());
    bounds.dedup_by(|next, last| {
        let is_one = next.points.start() <= last.points.end() && next.room[0].is_finite() == last.room[0].is_finite();
        if is_one {
            last.points = *last.points.start()..=*last.points.end().max(next.points.end());
            last.room = [last.room[0].max(next.room[0]), last.room[1].min(next.room[1])];
        }
        is_one
    });
    bounds
}

/// A bed is level across at stops and junctions, unless it matches another line's surface there.
fn cross_slopes(course: &Course, parts: &[Part]) -> Vec<f32> {
    let mut given = course.level_at_stops();
    for part in parts.iter().filter(|part| part.shares_surface() && !part.join.keeps_banking) {
        for contact in &part.side.contacts {
            let right = course.plan.headings(contact.point)[1].perp();
            let slope = match part.join.kind {
                Kind::Match => part.taken_surface().map(|surface| surface.gradient(&contact.foot).dot(right) as f32),
                _ => Some(0.0),
            };
            given[contact.point] = given[contact.point].or(slope);
        }
    }
    banking::held(&course.plan, &banking::wanted(&course.plan, &course.settings), &given)
}
