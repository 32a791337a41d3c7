//! The heights along one line: pinned at stops, as drawn where that keeps the grade, and fitted elsewhere.
//!
//! Every step keeps neighbours within their allowed rise, so the result does too.

use super::FOLLOWED;
use super::envelope::Envelope;
use super::fit::fit;
use super::rounding::{VERTICAL_CURVE, round_off};
use super::unrolled::Unrolled;
use crate::model::rail::RailSettings;
use crate::solve::footprint::{BED_TOLERANCE, runs_where};
use crate::solve::rail::course::Course;
use crate::solve::rail::plan::SPACING;
use crate::solve::rail::series::{known_heights, running_sums};
use std::collections::BTreeMap;

/// Heights for some of a line's points, which it takes all together or not at all.
pub type Request = Vec<(usize, f64)>;

/// Returns one height for each point. Fitted points stay above `floor`. Each request is granted if the grade, the stops
/// and the earlier requests allow.
pub fn solve(course: &Course, floor: f64, requests: &[Request]) -> Vec<f64> {
    if course.committed.is_some() {
        return course.plan.points.iter().map(|point| point.drawn).collect();
    }
    let line = Unrolled::new(course);
    let pins = grant(course, &line, requests);
    let within_pins = line.envelope(&pins);
    let drawn = line.spread(|point| (!course.is_fitted(point)).then_some(course.plan.points[point].drawn));

    // A drawn height stays where it keeps the grade, and otherwise moves as little as it can.
    let within_drawing = line.envelope(&drawn);
    let past_water = line.within(&course.fording.preferred);
    let kept_dry = |place: usize, height: f64| past_water.as_ref().map_or(height, |room| room.clamp(place, height));
    let regraded =
        |place: usize| drawn[place].map(|_| within_pins.clamp(place, kept_dry(place, within_drawing.middle(place))));
    let known: Vec<_> = (0..pins.len()).map(|place| pins[place].or_else(|| regraded(place))).collect();
    let mut heights = fit_between(course, &line, &known, |place, height| kept_dry(place, height.max(floor)));

    for places in runs_where(free_to_round(&drawn, &heights, &pins).into_iter()) {
        round_off(&line, &mut heights, places);
    }
    if course.plan.is_closed() {
        heights = join_laps(&line, &heights, &within_pins);
    }
    line.keep_within(&course.fording.room, &within_pins, &mut heights);
    line.kept.clone().map(|place| pins[place].unwrap_or(heights[place])).collect()
}

/// Returns the height of each place that is at a stop, or in a request that can be granted.
fn grant(course: &Course, line: &Unrolled, requests: &[Request]) -> Vec<Option<f64>> {
    let mut pins = line.spread(|point| course.held_height(point));
    if requests.is_empty() {
        return pins;
    }
    let rise_from_start = running_sums(line.allowed.iter().copied());
    let lap = if course.plan.is_closed() { course.plan.last() } else { pins.len() };
    let mut held: BTreeMap<_, _> = known_heights(pins.iter().copied()).collect();
    for request in requests {
        let on_each_lap =
            |&(point, height): &(usize, f64)| (point..pins.len()).step_by(lap).map(move |place| (place, height));
        let wanted = request.iter().filter(|&&(point, _)| point < lap).flat_map(on_each_lap);
        let added: BTreeMap<_, _> = wanted.filter(|(place, _)| !held.contains_key(place)).collect();
        held.extend(&added);
        let places: Vec<_> = added.into_keys().collect();
        if !places.chunk_by(|a, b| a + 1 == *b).all(|run| keeps_grade(&held, run, &rise_from_start)) {
            for place in places {
                held.remove(&place);
            }
        }
    }
    for (place, height) in held {
        pins[place] = Some(height);
    }
    pins
}

/// Whether a run of held places keeps the grade, within itself and to the nearest held place on each side.
fn keeps_grade(held: &BTreeMap<usize, f64>, run: &[usize], rise_from_start: &[f64]) -> bool {
    let before = held.range(..run[0]).next_back();
    let (places, heights): (Vec<usize>, Vec<_>) = before
        .into_iter()
        .chain(held.range(run[0]..).take(run.len() + 1))
        .map(|(&place, &height)| (place, Some(height)))
        .unzip();
    let allowed: Vec<_> = places.windows(2).map(|pair| rise_from_start[pair[1]] - rise_from_start[pair[0]]).collect();
    Envelope::around(&heights, &allowed).is_open(1e-6)
}

/// Fills in the unknown heights with the line that moves the least earth. `lifted` takes a height out of the water.
fn fit_between(
    course: &Course,
    line: &Unrolled,
    known: &[Option<f64>],
    lifted: impl Fn(usize, f64) -> f64,
) -> Vec<f64> {
    if !known.contains(&None) {
        return known.iter().flatten().copied().collect();
    }
    let room = line.envelope(known);
    let within_room = |heights: &[f64]| -> Vec<f64> {
        heights.iter().enumerate().map(|(place, &height)| room.clamp(place, lifted(place, height))).collect()
    };
    let land = line.spread(|point| course.land[point]);
    let mut heights = fit(&within_room(&land), &line.allowed);
    // A line with no radius may be from a scene of the first release, whose ground must stay as it is.
    if course.settings.min_radius > 0.0 {
        heights = within_room(&heights);
        straighten_structures(course, line, known, &land, &mut heights);
    }
    within_room(&heights)
}

/// The fit follows the land even where no earth is moved. So this takes the hump out of each tunnel and the sag out of
/// each bridge, down or up to an even grade between its ends.
fn straighten_structures(course: &Course, line: &Unrolled, known: &[Option<f64>], land: &[f64], heights: &mut [f64]) {
    let rise_from_start = running_sums(line.allowed.iter().copied());
    let tunnels: fn(&RailSettings, f64) -> bool = RailSettings::calls_for_tunnel;
    // The sign makes a bridge's height above the land read as a tunnel's depth under it.
    for (sign, calls_for) in [(1.0, tunnels), (-1.0, RailSettings::calls_for_bridge)] {
        let is_structure =
            |place: usize| known[place].is_none() && calls_for(&course.settings, (land[place] - heights[place]) * sign);
        for places in runs_where((0..heights.len()).map(is_structure)) {
            let first = places.start;
            let last = places.end - 1;
            let most_rise = (rise_from_start[last] - rise_from_start[first]).max(f64::MIN_POSITIVE);
            for place in first + 1..last {
                let share = (rise_from_start[place] - rise_from_start[first]) / most_rise;
                let even = heights[first] + (heights[last] - heights[first]) * share;
                heights[place] = (heights[place] * sign).min(even * sign) * sign;
            }
        }
    }
}

/// Returns which places are rounded: those that are fitted or have been regraded, with room beside them for the curve.
fn free_to_round(drawn: &[Option<f64>], heights: &[f64], pins: &[Option<f64>]) -> Vec<bool> {
    let mut is_free: Vec<_> = drawn.iter().map(Option::is_none).collect();
    let moves: Vec<_> =
        drawn.iter().zip(heights).map(|(drawn, height)| drawn.map_or(0.0, |drawn| (drawn - height).abs())).collect();
    // A curve that misses its limit by a hair, as a written-back one may, would be moved further by the rounding.
    if moves.iter().any(|&moved| moved > BED_TOLERANCE.into()) {
        let room = (VERTICAL_CURVE / SPACING) as usize;
        for place in (0..moves.len()).filter(|&place| moves[place] > FOLLOWED) {
            is_free[place.saturating_sub(room)..(place + room).min(moves.len())].fill(true);
        }
    }
    is_free.iter().zip(pins).map(|(&is_free, pin)| is_free && pin.is_none()).collect()
}

/// The laps of a closed line can differ by a little, so the middle one is repeated and made to meet itself.
fn join_laps(line: &Unrolled, heights: &[f64], within_pins: &Envelope) -> Vec<f64> {
    let repeated = line.envelope(&line.spread(|point| Some(heights[line.kept.start + point])));
    let mut joined: Vec<_> = (0..heights.len()).map(|place| within_pins.clamp(place, repeated.middle(place))).collect();
    joined[line.kept.end - 1] = joined[line.kept.start];
    joined
}
