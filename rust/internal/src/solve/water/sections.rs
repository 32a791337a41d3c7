//! Gives a river whose levels are known its size, its banks and its current at each point.

use super::Settings;
use super::banks::CREST_HEIGHT;
use super::channel::Section;
use super::contact::Point;
use super::course::narrowest;
use super::fall;
use crate::grid::Lattice;
use crate::math::{lerp, smoothstep};
use crate::model::water::RiverShape;

/// A taper leaves a river at least this many metres deep.
const TAPERED_DEPTH: f32 = 0.3;
/// Foam is carried about this many metres.
const FOAM_RUN: f32 = 14.0;
/// An end that meets no water tapers over this many widths, to this share of its size.
const TAPER_WIDTHS: f64 = 7.0;
const TAPERED_SHARE: f32 = 0.12;
/// Its current is felt for this many widths into still water.
const RUN_OUT_WIDTHS: f32 = 2.5;
/// At this grade a river needs to be a whole cell diagonal wide on each side, to stay unbroken between its banks.
const WIDENING_GRADE: f32 = 0.04;
/// Each side of a river moves out by no more than this in a metre.
const MOST_WIDENING: f32 = 0.5;
/// Water starts to foam at the first of these grades, and is white at the second.
const FOAMING_GRADES: [f32; 2] = [0.04, 0.8];
/// The speed is multiplied by one more than this times the root of the grade, as in Chézy's formula, up to the limit.
const SPEED_GAIN: f32 = 4.0;
const MOST_SPEED_GAIN: f32 = 4.0;
/// The reach of the banks changes by no more than this in a metre.
const REACH_SLOPE: f32 = 0.7;
/// The grade is measured over this many points each way: for the foam, for the width and for the speed.
const FOAM_POINTS: usize = 1;
const WIDTH_POINTS: usize = 2;
const SPEED_POINTS: usize = 4;
/// A steep reach is widened to this many cell diagonals on each side.
const STEEP_HALF_WIDTH: f32 = 1.05;

/// The levels are the river's own, and those that it would have without pools and drops.
pub fn sections_of(
    shape: &RiverShape,
    points: &[Point],
    [levels, bank_levels]: [&[f32]; 2],
    offsets: &[f64],
    settings: &Settings,
) -> Vec<Section> {
    let is_in_still_water =
        |point: &Point| point.contact.is_some_and(|contact| contact.is_still() && contact.is_within);
    let step = |point: usize| points[point].course.at.distance(points[point.saturating_sub(1)].course.at) as f32;

    // The share of the current that is left falls with the distance into still water, from either side.
    let stirring = points.iter().map(|point| f32::from(!is_in_still_water(point))).collect();
    let stirring = spread(stirring, |point| step(point) / (RUN_OUT_WIDTHS * shape.width));
    let reach_at = |(point, level): (&Point, &f32)| {
        shape.banks.reach(if is_in_still_water(point) { 0.0 } else { point.land - level }, &settings.lattice)
    };
    let reaches = spread(points.iter().zip(bank_levels).map(reach_at).collect(), |point| step(point) * REACH_SLOPE);
    // A bank has no crest at a lake's shore, where it would end in a step.
    let freeboards: Vec<_> =
        points.iter().map(|point| if point.contact.is_some() { 0.0 } else { CREST_HEIGHT }).collect();
    let freeboards = fall::evened(&fall::evened(&freeboards));

    let mut foam: f32 = 0.0;
    let section_at = |(index, point): (usize, &Point)| {
        let grade = fall::grade_at(levels, offsets, index, FOAM_POINTS);
        let broken = ((grade - FOAMING_GRADES[0]) / (FOAMING_GRADES[1] - FOAMING_GRADES[0])).clamp(0.0, 1.0).sqrt();
        foam = broken.max(foam - step(index) / FOAM_RUN);
        let gain =
            (1.0 + SPEED_GAIN * fall::grade_at(levels, offsets, index, SPEED_POINTS).sqrt()).min(MOST_SPEED_GAIN);
        Section {
            at: point.course.at,
            level: levels[index],
            bank_level: bank_levels[index],
            half_width: point.course.half_width,
            depth: point.course.depth,
            bank_slope: shape.banks.slope(settings.steepest),
            freeboard: freeboards[index],
            reach: reaches[index],
            speed: shape.speed * gain * smoothstep(stirring[index]),
            foam,
            is_stream: point.course.asked_width <= shape.culvert_width,
        }
    };
    points.iter().enumerate().map(section_at).collect()
}

/// Widens steep reaches that the grid would break, and evens out any widening that is so sudden that the water of one
/// section would cover the next.
pub fn fit_widths_to_grid(sections: &mut [Section], levels: &[f32], offsets: &[f64], lattice: &Lattice) {
    let narrowness = |(point, section): (usize, &Section)| {
        let steepness = smoothstep(fall::grade_at(levels, offsets, point, WIDTH_POINTS) / WIDENING_GRADE);
        -section.half_width.max(lerp(narrowest(lattice), lattice.diagonal() as f32 * STEEP_HALF_WIDTH, steepness))
    };
    let widening = |point: usize| sections[point].at.distance(sections[point - 1].at) as f32 * MOST_WIDENING;
    let evened = spread(sections.iter().enumerate().map(narrowness).collect(), widening);
    for (section, narrowness) in sections.iter_mut().zip(evened) {
        section.half_width = -narrowness;
    }
}

/// Raises values until none is lower than a neighbour by more than `fall` gives for the step before the later one.
fn spread(mut values: Vec<f32>, fall: impl Fn(usize) -> f32) -> Vec<f32> {
    for point in 1..values.len() {
        values[point] = values[point].max(values[point - 1] - fall(point));
    }
    for point in (1..values.len()).rev() {
        values[point - 1] = values[point - 1].max(values[point] - fall(point));
    }
    values
}

/// Narrows the source (0) or the mouth (1).
pub fn taper(sections: &mut [Section], offsets: &[f64], end: usize, shape: &RiverShape, settings: &Settings) {
    let length = offsets[offsets.len() - 1];
    let run = (TAPER_WIDTHS * f64::from(shape.width)).min(length / 3.0).max(1e-3);
    for (section, offset) in sections.iter_mut().zip(offsets) {
        let from_end = if end == 0 { *offset } else { length - offset };
        if from_end < run {
            let share = lerp(TAPERED_SHARE, 1.0, smoothstep((from_end / run) as f32));
            section.half_width = (section.half_width * share).max(narrowest(&settings.lattice));
            section.depth = (section.depth * share.sqrt()).max(section.depth.min(TAPERED_DEPTH));
            section.is_stream |= section.half_width * 2.0 <= shape.culvert_width;
        }
    }
}
