//! Fits one line between the heights that it has been given.

use super::easing::{Easing, turning_run};
use super::keys::Orders;
use super::leeway::{Leeway, heights_on};
use super::pins::{Pins, apply_caps};
use super::roles::Role;
use super::{Part, Profile};
use crate::grid::Lattice;
use crate::solve::footprint::End;
use crate::solve::rail::course::Course;
use crate::solve::rail::heights::envelope::Envelope;
use crate::solve::rail::heights::folds::worst_bend;
use crate::solve::rail::heights::unrolled::Unrolled;
use crate::solve::rail::heights::{FOLLOWED, Unmet};
use crate::solve::rail::series::{known_heights, largest};

/// A drawn curve keeps its vertical radius down to this share of it.
const KEPT_SHARE: f64 = 0.995;

pub fn profile(
    course: &Course,
    alone: &Profile,
    parts: &[Part],
    leeway: &Leeway,
    orders: &Orders,
    lattice: &Lattice,
) -> Profile {
    let is_given_up = |place: usize| orders.given_up.binary_search_by_key(&place, |given_up| given_up.0).is_ok();
    let kept: Vec<_> =
        parts.iter().enumerate().filter(|(place, _)| !is_given_up(*place)).map(|(_, part)| part).collect();
    let is_undisturbed = parts.iter().all(|part| part.role == Role::Ignores) && course.settings.vertical_radius == 0.0;
    let heights = match is_undisturbed || course.committed.is_some() {
        true => alone.heights.clone(),
        false => heights(course, &alone.heights, &kept, leeway, orders),
    };
    let mut profile = Profile::new(course, heights, lattice);
    profile.cross_slopes.clone_from(&leeway.cross_slopes);
    profile.unmet.clone_from(&leeway.unmet);
    for &(place, grade) in &orders.given_up {
        profile.unmet.push(Unmet { points: parts[place].side.points(), grade });
    }
    let has_moved = |point: usize| (profile.heights[point] - alone.heights[point]).abs() > FOLLOWED;
    let is_reshaped =
        |point: usize| has_moved(point) || course.is_fitted(point) && !is_undisturbed && course.committed.is_none();
    profile.too_sharp = worst_bend(profile.surface(course), is_reshaped, lattice);
    let ends = [0, course.plan.last()];
    for part in kept.iter().filter(|part| part.shares_surface()) {
        for end in (0..2).filter(|&end| course.plan.is_end(ends[end]) && part.side.points().contains(&ends[end])) {
            profile.ends[end] = End::Joined;
        }
    }

    // A drawn line that has been told to leave its curve is reported only if its grade makes it, or its ends move.
    let is_told = |part: &Part| part.role != Role::Holds && part.join.kind.is_one_sided();
    if course.settings.vertical_radius > 0.0 || parts.iter().any(is_told) {
        let loose_ends = (0..2).filter(|&end| profile.ends[end] != End::Joined).map(|end| ends[end]);
        let moves = loose_ends
            .filter(|&end| course.plan.is_end(end) && !course.is_fitted(end))
            .map(|end| (end, profile.heights[end] - course.plan.points[end].drawn));
        let (point, _) = largest(moves.chain([alone.regraded]));
        let is_unmoved = alone.regraded == (point, 0.0);
        let rise = if is_unmoved { 0.0 } else { profile.heights[point] - course.plan.points[point].drawn };
        profile.regraded = (point, rise);
    }
    profile
}

fn heights(course: &Course, alone: &[f64], parts: &[&Part], leeway: &Leeway, orders: &Orders) -> Vec<f64> {
    let mut line = Unrolled::new(course);
    let mut pins = pin(course, &line, alone, parts, leeway, orders);
    apply_caps(&mut line, |segment| leeway.caps[segment], &pins);

    // The heights that it had alone are moved as little as its caps and its pins allow.
    let wanted = line.spread(|point| alone[point]);
    let within_caps = line.envelope(&wanted.iter().copied().map(Some).collect::<Vec<_>>());
    let within_pins = Envelope::around(&pins, &unhurried(course, &line, leeway, &pins));
    let past_water = line.within(&course.fording.preferred);
    let kept_dry = |place: usize, height: f64| past_water.as_ref().map_or(height, |room| room.clamp(place, height));
    let rough: Vec<_> = (0..pins.len())
        .map(|place| pins[place].unwrap_or(within_pins.clamp(place, kept_dry(place, within_caps.middle(place)))))
        .collect();

    // Vertical curves are put in. Drawn points that are far from any change stay as they are.
    let easing = Easing::new(&line, &rough, leeway.curvature, course.max_grade());
    let is_disturbed = disturbed(course, &line, &wanted, &rough, easing.width() * 2.0);
    for place in (0..pins.len()).filter(|&place| !course.is_fitted(line.points[place]) && !is_disturbed[place]) {
        pins[place] = Some(rough[place]);
    }
    let mut heights = easing.through(&pins);
    if past_water.is_some() {
        line.keep_within(&course.fording.room, &line.envelope(&pins), &mut heights);
    }
    let mut heights = heights[line.kept.clone()].to_vec();
    if course.plan.is_closed() {
        heights[course.plan.last()] = heights[0];
    }
    heights
}

/// Returns the height of each place that must have one. All these requests are granted as nearly as the grade allows.
fn pin(
    course: &Course,
    line: &Unrolled,
    alone: &[f64],
    parts: &[&Part],
    leeway: &Leeway,
    orders: &Orders,
) -> Vec<Option<f64>> {
    let mut pins = Pins::new(course, line, |point| leeway.pins[point]);
    let mut grant = |first: usize, heights: &[f64]| pins.request(first, heights, f64::INFINITY).ok();
    // Where it lies beside one leader and beyond the end of another, the one that is there counts.
    for is_beside in [true, false] {
        for part in parts.iter().filter(|part| part.role == Role::Follows) {
            let Some(leader) = part.profile else { continue };
            let heights = heights_on(leader.surface(part.other), course, part.side);
            let first = *part.side.points().start();
            let points = if is_beside { part.side.abreast.clone() } else { part.side.points() };
            grant(*points.start(), &heights[points.start() - first..=points.end() - first]);
        }
    }
    // A key just beyond a leader would leave no room to turn from that leader's grade, and only guides later lines.
    let mut led: Vec<_> = parts
        .iter()
        .filter(|part| part.role == Role::Follows)
        .flat_map(|part| [*part.side.points().start(), *part.side.points().end()])
        .collect();
    led.sort_unstable();
    let room = turning_run(course, leeway.curvature) as usize;
    let is_near_a_leader =
        |point: usize| led.get(led.partition_point(|&end| end + room < point)).is_some_and(|&end| end <= point + room);
    for &(point, height) in &orders.keys {
        let run = leeway.level_run(point);
        let is_bound = leeway.bounds.iter().any(|bound| bound.points.contains(&point));
        if run.start() < run.end() || is_bound || !is_near_a_leader(point) {
            grant(point, &vec![height; run.count()]);
        }
    }
    // Where it clears another line it has an even grade, unless it can stay just as it was drawn.
    for bound in &leeway.bounds {
        let [first, last] = [*bound.points.start(), *bound.points.end()];
        let [start, end] = [first, last].map(|point| pins.room(point)[0]);
        let is_clear =
            |point: usize| !course.is_fitted(point) && (bound.room[0]..=bound.room[1]).contains(&alone[point]);
        let is_as_drawn = (start - alone[first]).abs().max((end - alone[last]).abs()) < FOLLOWED
            && bound.points.clone().all(is_clear);
        let distance = |point: usize| course.plan.points[point].distance - course.plan.points[first].distance;
        let height = |point: usize| {
            if is_as_drawn { alone[point] } else { start + (end - start) * distance(point) / distance(last).max(1e-9) }
        };
        pins.request(first, &bound.points.clone().map(height).collect::<Vec<_>>(), f64::INFINITY).ok();
    }
    pins.into_places()
}

/// Returns the rise that each segment may have on its way to a pin. A fitted stretch between two pins keeps back what the
/// graph kept back for vertical curves, or it would spend that on a hump.
fn unhurried(course: &Course, line: &Unrolled, leeway: &Leeway, pins: &[Option<f64>]) -> Vec<f64> {
    let mut allowed = line.allowed.clone();
    let held: Vec<_> = known_heights(pins.iter().copied()).collect();
    for &[(from, first_height), (to, second_height)] in held.array_windows() {
        if to > from + 1 && line.points[from + 1..to].iter().all(|&point| course.is_fitted(point)) {
            let [easy_rise, _] = leeway.rises(course, line.points[from], line.points[to]);
            let share = easy_rise.max((second_height - first_height).abs()) / allowed[from..to].iter().sum::<f64>();
            for rise in &mut allowed[from..to] {
                *rise *= share.min(1.0);
            }
        }
    }
    allowed
}

/// Returns which places are within `reach` metres of one that has moved, or at which the line bends too sharply.
fn disturbed(course: &Course, line: &Unrolled, wanted: &[f64], rough: &[f64], reach: f64) -> Vec<bool> {
    let grade = |place: usize| (rough[place + 1] - rough[place]) / line.lengths[place];
    let radius = f64::from(course.settings.vertical_radius) * KEPT_SHARE;
    let is_sharp = |place: usize| {
        (1..line.lengths.len()).contains(&place)
            && (grade(place) - grade(place - 1)).abs() * radius > line.lengths[place].midpoint(line.lengths[place - 1])
    };
    let is_cause = |place: usize| (rough[place] - wanted[place]).abs() > FOLLOWED || is_sharp(place);
    let mut distances: Vec<_> =
        (0..rough.len()).map(|place| if is_cause(place) { 0.0 } else { f64::INFINITY }).collect();
    for (place, length) in line.lengths.iter().enumerate() {
        distances[place + 1] = distances[place + 1].min(distances[place] + length);
    }
    for (place, length) in line.lengths.iter().enumerate().rev() {
        distances[place] = distances[place].min(distances[place + 1] + length);
    }
    distances.into_iter().map(|distance| distance <= reach).collect()
}
