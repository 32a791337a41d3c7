//! Decides how a line gets past each piece of water, and what heights that asks of it.

use super::course::Course;
use super::heights;
use super::plan::SPACING;
use super::sounding::{Crossed, Sounding};
use super::structures::headroom_needed;
use crate::grid::Lattice;
use crate::model::rail::{Crossing, Structure};
use crate::solve::footprint::{Culvert, CulvertMouth, runs_where};
use crate::solve::water::{DRY, FREEBOARD, Water};
use std::ops::Range;

// These are in metres.
/// A bed lies this far above a stream that passes under it.
pub const CULVERT_RISE: f64 = 2.0;
/// A culvert takes up no more of a line than this, and four times its bed. A stream that needs more is bridged.
const LONGEST_CULVERT: f64 = 16.0;
/// A fitted line keeps its height for at least this far beyond the water, so that its vertical curves end before it.
const LEAD: f64 = 20.0;
/// It clears the water by this much more than it must, so that rounding cannot tell against it.
const SPARE: f64 = 0.005;
/// A bridge goes on for this far beyond the water, and further by its height over the slope.
const BANK_ROOM: f64 = 2.0;
const ABUTMENT_SLOPE: f64 = 1.3;

pub const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// What water asks of one line. It is all empty for a line that comes near none.
#[derive(Debug, Default, PartialEq)]
pub struct Fording {
    pub passages: Vec<Passage>,
    /// The lowest and the highest that each point may be.
    pub room: Vec<[f64; 2]>,
    /// The same, narrowed to what it would rather keep to.
    pub preferred: Vec<[f64; 2]>,
    /// The metres that a bridge and a tunnel go on beyond the water, however close to its level they are.
    bridge_margin: f64,
    tunnel_margin: f64,
}

/// Points in a row at which a line crosses water.
#[derive(Debug, PartialEq)]
pub struct Passage {
    pub points: Range<usize>,
    /// Earthworks are a causeway over still water, and have a culvert over a river.
    pub structure: Structure,
}

impl Fording {
    /// `dry_heights` are those that the line would have if there were no water.
    pub fn plan(course: &Course, dry_heights: &[f64], lattice: &Lattice) -> Self {
        let soundings = &course.soundings;
        let crossings = runs_where(soundings.iter().map(|sounding| sounding.crossed != Crossed::Nothing));
        let passage_over =
            |points: Range<usize>| Passage { structure: structure_over(course, &points, dry_heights), points };
        let passages: Vec<_> = crossings.into_iter().map(passage_over).collect();

        let bridge_margin = BANK_ROOM + 3.0 * lattice.spacing.x;
        let tunnel_margin = Water::holding_reach(lattice) + bridge_margin;
        let mut fording = Self { passages, bridge_margin, tunnel_margin, ..Self::default() };
        fording.room = fording.room_of(course, dry_heights, lattice);
        fording.preferred = preferred(course, &fording.room, dry_heights, lattice);
        fording
    }

    fn room_of(&self, course: &Course, dry_heights: &[f64], lattice: &Lattice) -> Vec<[f64; 2]> {
        let soundings = &course.soundings;
        let on_shore = |point: usize| match is_in_tunnel(course, point, dry_heights) {
            true => UNBOUNDED,
            false => [f64::from(soundings[point].touched) + FREEBOARD, f64::INFINITY],
        };
        let mut room: Vec<_> = (0..soundings.len()).map(on_shore).collect();
        for Passage { points, structure } in &self.passages {
            if *structure == Structure::Tunnel {
                let margin = self.tunnel_margin as usize;
                let beside_it = points.start.saturating_sub(margin)..(points.end + margin).min(room.len());
                for point in beside_it.filter(|&point| soundings[point].crossed == Crossed::Nothing) {
                    room[point] = UNBOUNDED;
                }
            }
            for point in points.clone() {
                let Sounding { touched, bottom, crossed, .. } = soundings[point];
                let overhang = f64::from(course.cross_slopes[point].abs()) * course.widest + SPARE;
                let rise = match structure {
                    Structure::Bridge => course.settings.clearance.into(),
                    _ if crossed == Crossed::StillWater => FREEBOARD,
                    _ => CULVERT_RISE,
                };
                room[point] = match structure {
                    Structure::Tunnel => {
                        let headroom = headroom_needed(course.settings.tunnel.height, lattice);
                        [f64::NEG_INFINITY, f64::from(bottom) - headroom - overhang]
                    }
                    _ => [f64::from(touched) + rise.max(FREEBOARD) + overhang, f64::INFINITY],
                };
            }
        }
        room
    }

    /// Returns the bridge or the tunnel that each segment must be, given the line's heights.
    pub fn structures(&self, course: &Course, height: impl Fn(usize) -> f64) -> Vec<Option<Structure>> {
        let count = course.plan.last();
        let mut structures = vec![None; if self.passages.is_empty() { 0 } else { count }];
        for Passage { points, structure } in
            self.passages.iter().filter(|passage| passage.structure != Structure::Earthworks)
        {
            let beyond = |point: usize| {
                let rise = (height(point) - f64::from(course.soundings[point].touched)).abs();
                let margin = if *structure == Structure::Bridge { self.bridge_margin } else { self.tunnel_margin };
                (margin + rise / ABUTMENT_SLOPE).min(count as f64) as isize
            };
            let span = points.start as isize - beyond(points.start)..points.end as isize - 1 + beyond(points.end - 1);
            for segment in span.filter(|segment| course.plan.is_closed() || (0..count as isize).contains(segment)) {
                structures[segment.rem_euclid(count as isize) as usize] = Some(*structure);
            }
        }
        structures
    }

    /// Returns the culverts of a line whose segments have these structures.
    pub fn culverts(&self, course: &Course, structures: &[Structure], lattice: &Lattice) -> Vec<Culvert> {
        let is_on_ground = |point: usize| structures[point.min(structures.len() - 1)] == Structure::Earthworks;
        let culvert_of = |passage: &Passage| {
            let points = &passage.points;
            let mouth = |side: usize| {
                let is_open = |&point: &usize| course.soundings[point].at_sides[side] != DRY && is_on_ground(point);
                let ends = [points.clone().find(is_open)?, points.clone().rfind(is_open)?];
                let levels = (ends[0]..=ends[1]).map(|point| course.soundings[point].at_sides[side]);
                Some(CulvertMouth { points: ends, level: levels.fold(DRY, f32::max) })
            };
            let reach = course.pinned_width + Water::holding_reach(lattice);
            Culvert { points: [points.start, points.end - 1], mouths: [0, 1].map(mouth), reach }
        };
        let is_culvert = |passage: &&Passage| {
            let is_over_river =
                |point: usize| course.soundings[point].crossed != Crossed::StillWater && is_on_ground(point);
            passage.structure == Structure::Earthworks && passage.points.clone().any(is_over_river)
        };
        self.passages.iter().filter(is_culvert).map(culvert_of).collect()
    }
}

/// Whether the line is in a tunnel at a point whatever the water does.
fn is_in_tunnel(course: &Course, point: usize, heights: &[f64]) -> bool {
    let is_deep = course.settings.calls_for_tunnel(course.land[point] - heights[point]);
    course.forced_at(point).map_or(is_deep, |forced| forced == Structure::Tunnel)
}

fn structure_over(course: &Course, points: &Range<usize>, dry_heights: &[f64]) -> Structure {
    let middle = points.start.midpoint(points.end - 1);
    if let Some(committed) = &course.committed {
        return committed.points[middle].structure;
    }
    if let Some(forced) = course.forced_at(middle) {
        return forced;
    }
    if course.settings.crossing == Crossing::Under
        || points.clone().all(|point| is_in_tunnel(course, point, dry_heights))
    {
        return Structure::Tunnel;
    }
    let is_small = course.soundings[points.clone()].iter().all(|sounding| sounding.crossed == Crossed::Stream);
    let length = course.plan.points[points.end - 1].distance - course.plan.points[points.start].distance;
    let fits = is_small && length <= LONGEST_CULVERT + 8.0 * course.pinned_width;
    if fits && course.settings.crossing != Crossing::Over { Structure::Earthworks } else { Structure::Bridge }
}

/// A drawn line that is clear of the water already is left exactly as it is.
fn preferred(course: &Course, room: &[[f64; 2]], dry_heights: &[f64], lattice: &Lattice) -> Vec<[f64; 2]> {
    let mut preferred = room.to_vec();
    let lead = (LEAD.max(heights::curve_length(course, lattice) * 0.5) / SPACING).min(room.len() as f64) as usize + 1;
    for (point, &[low, high]) in room.iter().enumerate() {
        let is_fitted = course.is_fitted(point);
        if is_fitted && [low, high] != UNBOUNDED || !(low..=high).contains(&dry_heights[point]) {
            for near in &mut preferred[point.saturating_sub(lead)..(point + lead + 1).min(room.len())] {
                *near = [near[0].max(low), near[1].min(high)];
            }
        }
        if is_fitted && !is_in_tunnel(course, point, dry_heights) && course.settings.crossing != Crossing::Under {
            let above_water = f64::from(course.soundings[point].beside) + FREEBOARD;
            preferred[point][0] = preferred[point][0].max(above_water.min(course.land[point]));
        }
    }
    preferred
}
