//! Chooses what another line cuts out of one line's polygons, so that no two surfaces lie on top of each other.
//!
//! Each strip of the other line stands for the convex space under it.

use super::Cutout;
use crate::model::style::Role;
use crate::solve::footprint::BED_TOLERANCE;
use crate::solve::rail::SpanKind;
use crate::structures::kit::{Kit, Part, Shape};
use crate::structures::row::{Cover, Row, simplified};
use crate::structures::{Detail, Quality};
use std::sync::Arc;

/// A surface is cut where it is less than this many metres above the other line's.
const COINCIDENT: f32 = BED_TOLERANCE + 0.005;
/// A crossing replaces a way that is within this many metres of its height.
const FLUSH: f32 = 0.15;
/// A cut-out starts this many metres under the bed. One for markings or barriers reaches this far over it.
const DEPTH: f32 = 1.2;
const HEADROOM: f32 = 3.0;
/// The cut-out of a rail, a bed or a tunnel is this many metres larger than it, to take in upright faces on its border.
const SPARE: f32 = 0.003;
/// In the open, a line is kept clear up to this share of its tunnels' height.
const OPEN_SHARE: f32 = 0.75;

/// The part of another line that one piece of a line meets.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    pub kit: Arc<Kit>,
    pub rows: Vec<Row>,
    pub leads: bool,
    /// Whether the first of those rows is an end of its line, and whether the last is.
    pub has_ends: [bool; 2],
}

impl Neighbour {
    /// Returns the rows without the last metre at each end. A line that ends on the middle of a road leaves the marking there.
    fn rows_short_of_ends(&self) -> &[Row] {
        let [first, last] = [self.rows[0].offset, self.rows[self.rows.len() - 1].offset];
        let start = self.rows.partition_point(|row| self.has_ends[0] && row.offset == first);
        let end = self.rows.partition_point(|row| !self.has_ends[1] || row.offset < last);
        self.rows.get(start..end).unwrap_or_default()
    }
}

/// Returns the spaces that a shape of some part and role must keep out of.
pub fn cutouts_for(
    part: Part,
    role: Role,
    is_dashed: bool,
    neighbours: &[Neighbour],
    quality: &Quality,
) -> Vec<Cutout> {
    let mut cutouts = Vec::new();
    // From further away, each of the two surfaces may stray by this much more in height.
    let stray = quality.tolerances[1].min(Detail::Middle.quality().tolerances[1]) - Quality::SOLID.tolerances[1];
    for neighbour in neighbours {
        let rows =
            if role == Role::Marking && !neighbour.leads { neighbour.rows_short_of_ends() } else { &neighbour.rows };
        if rows.len() < 2 {
            continue;
        }
        let rows = simplified(rows, quality);
        if part == Part::Styled && role == Role::Barrier {
            add_bed(&rows, HEADROOM, &mut cutouts);
            continue;
        }
        if part != Part::Styled {
            add_passage(neighbour, &rows, &mut cutouts);
        }
        for shape in neighbour.kit.shapes.iter().filter(|shape| shape.is_made_at(quality)) {
            if let Some(above) = reach_over(shape, neighbour, part, role, is_dashed) {
                add_shape(shape, &rows, above + 2.0 * stray, &mut cutouts);
            }
        }
    }
    cutouts
}

/// Returns the spaces over the ways of a piece's neighbours. No two of one way overlap.
pub fn ways_of(neighbours: &[Neighbour], quality: &Quality) -> Vec<Cutout> {
    let mut spaces = Vec::new();
    for neighbour in neighbours {
        let rows = simplified(&neighbour.rows, quality);
        for shape in neighbour.kit.shapes.iter().filter(|shape| shape.role() == Role::Way && shape.is_made_at(quality))
        {
            add_shape(shape, &rows, FLUSH, &mut spaces);
        }
    }
    spaces
}

/// Returns the metres above one of a neighbour's shapes up to which it cuts another shape, if it does.
fn reach_over(cutter: &Shape, neighbour: &Neighbour, part: Part, role: Role, is_dashed: bool) -> Option<f32> {
    if part != Part::Styled || cutter.part != Part::Styled {
        return (part == Part::Shell && cutter.part == Part::Shell && neighbour.leads).then_some(COINCIDENT);
    }
    let is_alike = cutter.role() == role && (is_dashed || !cutter.section.is_dashed());
    match (role, cutter.role()) {
        (Role::Marking, Role::Way) => Some(HEADROOM),
        (Role::Marking, Role::Base) if !neighbour.kit.has_way => Some(HEADROOM),
        (Role::Base, Role::Way) => Some(COINCIDENT),
        (Role::Way, Role::Crossing) => Some(FLUSH),
        (Role::Base | Role::Way | Role::Rail | Role::Crossing, _) if is_alike && neighbour.leads => Some(COINCIDENT),
        _ => None,
    }
}

fn add_shape(shape: &Shape, rows: &[Row], above: f32, cutouts: &mut Vec<Cutout>) {
    for pair in rows.array_windows().filter(|[row, _]| shape.runs_along(&row.stretch)) {
        add_strips(shape, pair, above, cutouts);
    }
}

fn add_strips(shape: &Shape, [row, next]: &[Row; 2], above: f32, cutouts: &mut Vec<Cutout>) {
    let spare = if shape.role() == Role::Rail || shape.part == Part::Lining { SPARE } else { 0.0 };
    let bottom = row.middle.y.min(next.middle.y) - DEPTH;
    for side in 0..shape.points().len() - 1 {
        // A lining faces inward, and it is the air under it that cuts.
        let [left, right] = if shape.part == Part::Lining { [side + 1, side] } else { [side, side + 1] };
        let place = |point: usize, row: &Row| row.place(shape.point_in(point, row));
        let corners = [place(left, row), place(right, row), place(right, next), place(left, next)];
        cutouts.extend(Cutout::under(corners, bottom, above, spare));
    }
}

/// Adds the room that a line's vehicles need: the inside of its tunnels, and elsewhere the air over its bed.
fn add_passage(neighbour: &Neighbour, rows: &[Row], cutouts: &mut Vec<Cutout>) {
    let above = if neighbour.leads { COINCIDENT } else { -COINCIDENT };
    for pair in rows.array_windows::<2>() {
        if pair[0].stretch.span == SpanKind::Tunnel || pair[0].stretch.cover != Cover::Sky {
            add_strips(&neighbour.kit.passage, pair, above, cutouts);
        } else {
            add_bed(pair, neighbour.kit.tube.bore.y * OPEN_SHARE, cutouts);
        }
    }
}

fn add_bed(rows: &[Row], headroom: f32, cutouts: &mut Vec<Cutout>) {
    for [row, next] in rows.array_windows() {
        let bottom = row.middle.y.min(next.middle.y) - DEPTH;
        // It is a little narrower than the bed, to leave a parapet that carries on from the other line's.
        let edge = |row: &Row, side: usize| row.edge(side) - row.arms[side] * COINCIDENT;
        for corners in [
            [edge(row, 0), row.middle, next.middle, edge(next, 0)],
            [row.middle, edge(row, 1), edge(next, 1), next.middle],
        ] {
            cutouts.extend(Cutout::under(corners, bottom, headroom, SPARE));
        }
    }
}
