//! Chooses where a bridge's piers stand.
//!
//! Each point of a span is free if a pier there has ground under it and is clear of every bed and narrow river. Each run of free
//! points gets a pier at both its ends, and is divided evenly between them.

use super::bridge::{Bay, Pier, body_half_width};
use super::piece::{Work, WorkKind};
use super::row::{Row, row_at};
use super::site::{HEADROOM, Site};
use crate::model::diagnostic::Diagnostic;
use crate::model::rail::Structure;
use crate::model::style::{Bridge, BridgeKind};
use crate::solve::footprint::runs;
use glam::{Vec2, Vec3Swizzles};
use std::ops::Range;

/// A pier keeps this many metres from a bed.
const BED_MARGIN: f64 = 0.8;
/// A pier widens by this for each metre down, on each side, up to the limit.
pub const BATTER: f32 = 0.025;
pub const MOST_BATTER: f32 = 1.0;
/// The least and the greatest length of an abutment, in metres.
const ABUTMENT: [f64; 2] = [2.0, 12.0];
/// No arch is longer than this many bays, and any bay that is longer than the second number is reported.
const LONGEST_ARCH: f64 = 1.7;
const LONGEST_BAY: f64 = 6.0;
/// Two supports stand at least this share of a bay apart.
const SHORTEST_BAY: f64 = 0.4;
/// An abutment takes at most the first share of a free run, and a bay over a narrow bed at most the second.
const ABUTMENT_SHARE: f64 = 0.25;
const SPARE_SHARE: f64 = 0.3;
/// A gap of less than this many metres between two supports is none.
const LEAST_GAP: f64 = 0.01;

struct Support {
    /// The offsets of its two faces.
    offsets: [f64; 2],
    is_abutment: bool,
}

struct Survey<'a> {
    site: &'a Site<'a>,
    bridge: &'a Bridge,
    rows: &'a [Row],
}

pub fn plan(site: &Site, rows: &[Row], works: &mut Vec<Work>, found: &mut Vec<Diagnostic>) {
    let spans = site.line.ribbon.structure_runs().into_iter().filter(|run| run.0 == Structure::Bridge);
    for (_, segments) in spans {
        let Some(bridge) = &site.line.kit.style.bridge else {
            let what =
                "is on a bridge, and its style has none. Give the style a bridge, or set rail_bridge_height to 0.";
            return found.push(site.report(&rows[segments.start], what));
        };
        Survey { site, bridge, rows }.plan_span(segments.start..segments.end + 1, works, found);
    }
}

impl Survey<'_> {
    fn plan_span(&self, points: Range<usize>, works: &mut Vec<Work>, found: &mut Vec<Diagnostic>) {
        let [start, end] = [points.start, points.end - 1].map(|point| self.rows[point].offset);
        let beds: Vec<_> = points.clone().map(|point| self.bed_under(point)).collect();
        let has_footing = |point: usize| self.lowest_ground(&self.rows[point]).is_some();
        let mut is_free: Vec<_> =
            points.clone().zip(&beds).map(|(point, bed)| bed.is_none() && has_footing(point)).collect();
        for river in self.rivers_to_span(&points) {
            is_free[river].fill(false);
        }
        let supports = self.supports(&points, &is_free);
        for &Support { offsets, is_abutment } in &supports {
            let pier = Pier { offsets, foot: self.foot(offsets), is_abutment };
            works.push(Work::new(WorkKind::Pier(pier), self.rows, offsets));
        }

        // A bay spans each gap. An arch must be held at both ends, be short enough, and clear what is under it.
        let edges: Vec<_> =
            [start].into_iter().chain(supports.iter().flat_map(|support| support.offsets)).chain([end]).collect();
        for &offsets in edges.as_chunks().0.iter().filter(|[from, to]| to - from > LEAST_GAP) {
            let length = offsets[1] - offsets[0];
            let is_held = offsets[0] > start && offsets[1] < end;
            if !is_held || length > LONGEST_BAY * f64::from(self.bridge.bay_length) {
                let what = format!(
                    "has {length:.0} m of bridge with no room for a pier. Move it off what lies below, or onto the terrain."
                );
                found.push(self.site.report(&row_at(self.rows, offsets[0].midpoint(offsets[1])), &what));
            }
            let mut bay = Bay { offsets, is_arch: self.bridge.kind == BridgeKind::Viaduct && is_held };
            let clears = |(row, bed): (&Row, &Option<f32>)| {
                let is_in_bay = (offsets[0] + self.half_reach()..offsets[1] - self.half_reach()).contains(&row.offset);
                bed.is_none_or(|bed| !is_in_bay || row.middle.y + bay.soffit(self.bridge, row.offset) >= bed + HEADROOM)
            };
            let first = self.rows[points.clone()].partition_point(|row| row.offset < offsets[0]);
            let under_bay = self.rows[points.start + first..].iter().zip(&beds[first..]);
            let is_clear = under_bay.take_while(|(row, _)| row.offset < offsets[1]).all(clears);
            bay.is_arch &= is_clear && length <= LONGEST_ARCH * f64::from(self.bridge.bay_length);
            works.push(Work::new(WorkKind::Bay(bay), self.rows, offsets));
        }
    }

    /// Returns the places among some points that are over a river which one bay can cross.
    fn rivers_to_span(&self, points: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let is_over_river = |row: &Row| {
            let half = body_half_width(row);
            Site::across(row, [-half, half]).any(|at| self.site.terrain.water_flow(at.xz().as_dvec2()) != Vec2::ZERO)
        };
        let longest = (LONGEST_ARCH - 0.1) * f64::from(self.bridge.bay_length);
        let all = runs(&self.rows[points.clone()].iter().map(is_over_river).collect::<Vec<_>>());
        let count = points.len();
        let is_between_banks =
            move |run: &Range<usize>| run.start > 0 && run.end < count && run.len() as f64 <= longest;
        all.into_iter().filter(|run| run.0).map(|(_, run)| run).filter(is_between_banks)
    }

    /// Returns the piers and the abutments, in order.
    fn supports(&self, points: &Range<usize>, is_free: &[bool]) -> Vec<Support> {
        let rows = &self.rows[points.clone()];
        let bay_length = f64::from(self.bridge.bay_length);
        let half = f64::from(self.bridge.pier_thickness) * 0.5;
        let all = runs(is_free);
        let mut supports = Vec::new();
        for (place, (_, free)) in all.iter().enumerate().filter(|(_, run)| run.0) {
            let free_rows = &rows[free.clone()];
            let [first, last] = [free_rows[0].offset, free_rows[free_rows.len() - 1].offset];
            let is_at_ends = [free.start == 0, free.end == rows.len()];

            // A narrow bed gets a whole bay, so that the piers beside it keep step with the rest.
            let spare = |blocked: Option<&(bool, Range<usize>)>| {
                blocked.map_or(0.0, |blocked| {
                    ((bay_length - blocked.1.len() as f64) * 0.5).clamp(0.0, (last - first) * SPARE_SHARE)
                })
            };
            let longest_abutment = ABUTMENT[1].min((last - first) * ABUTMENT_SHARE);
            // These are the middles of the run's first and last piers, and then their outer faces.
            let from = match is_at_ends[0] {
                true => first + self.abutment_length(free_rows.iter()).min(longest_abutment) - half,
                false => first + spare(all.get(place - 1)),
            };
            let to = match is_at_ends[1] {
                true => last - self.abutment_length(free_rows.iter().rev()).min(longest_abutment) + half,
                false => last - spare(all.get(place + 1)),
            };
            let near_face = if is_at_ends[0] { first } else { from - half };
            let far_face = if is_at_ends[1] { last } else { to + half };
            let near = near_face.max(rows[0].offset);
            let far = far_face.min(rows[rows.len() - 1].offset);
            if to - from < (bay_length * SHORTEST_BAY).max(half * 3.0) {
                // There is room for only one support.
                let middle = from.midpoint(to);
                let alone = [(middle - half).max(near), (middle + half).min(far)];
                let is_abutment = is_at_ends.contains(&true);
                supports.push(Support { offsets: if is_abutment { [near, far] } else { alone }, is_abutment });
                continue;
            }
            let bays = ((to - from) / bay_length).round().max(1.0);
            supports.push(Support { offsets: [near, from + half], is_abutment: is_at_ends[0] });
            for pier in 1..bays as usize {
                let middle = from + (to - from) * pier as f64 / bays;
                supports.push(Support { offsets: [middle - half, middle + half], is_abutment: false });
            }
            supports.push(Support { offsets: [to - half, far], is_abutment: is_at_ends[1] });
        }
        // Two that are kept apart only by a single blocked point can overlap.
        supports.dedup_by(|next, last| next.offsets[0] < last.offsets[1] + LEAST_GAP);
        supports
    }

    /// An abutment goes on until the ground has fallen away under the deck.
    fn abutment_length<'r>(&self, mut rows: impl Iterator<Item = &'r Row> + Clone) -> f64 {
        let Some(start) = rows.clone().next().map(|row| row.offset) else { return 0.0 };
        let has_room = |row: &&Row| {
            let depth = self.site.height(row.middle).map_or(f32::MAX, |ground| row.middle.y - ground);
            depth > self.bridge.deck_depth + 1.0 || (row.offset - start).abs() >= ABUTMENT[1]
        };
        rows.find(has_room).map_or(ABUTMENT[1], |row| (row.offset - start).abs()).max(ABUTMENT[0])
    }

    /// Returns the metres from a pier's middle within which no bed may lie, along the line.
    fn half_reach(&self) -> f64 {
        BED_MARGIN + f64::from(MOST_BATTER) * 0.5
    }

    fn bed_under(&self, point: usize) -> Option<f32> {
        let row = &self.rows[point];
        let height = self.site.height(row.middle).map_or(0.0, |ground| row.middle.y - ground);
        let batter = (height * BATTER).clamp(0.0, MOST_BATTER);
        let margin = f64::from(self.bridge.pier_thickness * 0.5 + batter) + BED_MARGIN;
        self.site.bed_under(row, point, body_half_width(row), margin)
    }

    /// Returns the lowest ground across a pier at a row, or `None` if part of it has none.
    fn lowest_ground(&self, row: &Row) -> Option<f32> {
        let half = body_half_width(row) + MOST_BATTER;
        let places = [-half, -half * 0.5, 0.0, half * 0.5, half].map(|x| row.place(Vec2::X * x));
        places.into_iter().try_fold(f32::MAX, |lowest, at| Some(lowest.min(self.site.ground_under(at)?)))
    }

    /// Returns how far below the bed a support must reach to have ground under all of it, as a height.
    fn foot(&self, [from, to]: [f64; 2]) -> f32 {
        let [from, to] = [from - f64::from(MOST_BATTER), to + f64::from(MOST_BATTER)];
        let steps = (to - from).ceil();
        let depth_at = |step: usize| {
            let row = row_at(self.rows, from + (to - from) * step as f64 / steps);
            Some(self.lowest_ground(&row)? - row.edge(0).y.max(row.edge(1).y))
        };
        (0..=steps as usize).filter_map(depth_at).fold(0.0, f32::min)
    }
}
