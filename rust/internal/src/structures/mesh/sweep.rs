//! Sweeps a cross-section along rows, whole or in dashes.

use super::cutout::is_cut;
use super::neighbour::ways_of;
use super::{Corner, Cutout, Mesh, cutouts_for};
use crate::model::style::Role;
use crate::solve::footprint::runs;
use crate::structures::kit::{Part, Shape};
use crate::structures::piece::Piece;
use crate::structures::row::{Cover, Row, Stretch, row_at, simplified};
use crate::structures::{Detail, Quality};
use glam::{Vec2, Vec3, vec2};

/// Texture coordinates start again after this many metres, so that they stay exact. Most textures repeat a whole number
/// of times in it.
const UV_PERIOD: f64 = 2400.0;
/// A dash is bent with the line if it is longer than this, in metres.
const STIFF_DASH: f64 = 0.5;
/// A branch's parapet starts inside the main line's. It is this many metres higher, so that their tops do not flicker.
const LED_LIFT: f32 = 0.012;

struct Sweeper<'a> {
    shape: &'a Shape,
    quality: &'a Quality,
    cutouts: Vec<Cutout>,
    /// With these, only what lies in them is made.
    confines: Option<Vec<Cutout>>,
    /// Whether it is part of a tunnel that stands in the open.
    is_solid: bool,
    /// The offset at which U is 0.
    uv_start: f64,
    mesh: &'a mut Mesh,
}

/// Returns the offset from which the texture coordinates of some rows are counted.
pub fn uv_start(rows: &[Row]) -> f64 {
    (rows[0].offset / UV_PERIOD).floor() * UV_PERIOD
}

/// Adds one shape along a piece. `rows` are those of the piece that the level of detail keeps.
pub fn sweep(shape: &Shape, piece: &Piece, rows: &[Row], quality: &Quality, mesh: &mut Mesh) {
    let is_seen = |stretch: &Stretch| shape.is_seen_along(stretch, quality);
    if !shape.is_made_at(quality) || !rows[..rows.len() - 1].iter().any(|row| is_seen(&row.stretch)) {
        return;
    }
    let confines = (shape.role() == Role::Crossing).then(|| ways_of(&piece.neighbours, quality));
    if confines.as_ref().is_some_and(Vec::is_empty) {
        return;
    }
    let cutouts = cutouts_for(shape.part, shape.role(), shape.section.is_dashed(), &piece.neighbours, quality);
    let uv_start = uv_start(rows);
    let mut sweeper = Sweeper { shape, quality, cutouts, confines, is_solid: false, uv_start, mesh };
    if shape.section.is_dashed() {
        return sweeper.dashes(&piece.rows, rows);
    }
    let is_upright = shape.role() == Role::Barrier || shape.part == Part::Bench;
    if is_upright && !sweeper.cutouts.is_empty() {
        let lift = if piece.neighbours.iter().any(|neighbour| neighbour.leads) { LED_LIFT } else { 0.0 };
        let lifted = |row: &Row| Row { middle: row.middle + Vec3::Y * lift, ..*row };
        return sweeper.uncut_lengths(&piece.rows.iter().map(lifted).collect::<Vec<_>>());
    }
    let goes_on = |stretch: Option<Stretch>| stretch.is_some_and(|stretch| shape.runs_along(&stretch));
    for (index, [row, next]) in rows.array_windows().enumerate().filter(|(_, [row, _])| is_seen(&row.stretch)) {
        sweeper.is_solid = shape.part != Part::Styled && row.stretch.cover == Cover::Shell;
        sweeper.strip(row, next);
        let before = if index == 0 { piece.beside[0] } else { Some(rows[index - 1].stretch) };
        let after = if index + 2 == rows.len() { piece.beside[1] } else { Some(next.stretch) };
        if !goes_on(before) && !row.stretch.is_cap {
            sweeper.end(row, -1.0);
        }
        if !goes_on(after) && !row.stretch.is_cap {
            sweeper.end(next, 1.0);
        }
    }
}

impl Sweeper<'_> {
    fn corner(&self, row: &Row, point: usize, normal: Vec2) -> Corner {
        let mut placed = self.shape.point_in(point, row);
        if self.shape.role() == Role::Marking {
            placed.y += self.quality.marking_lift;
        }
        let position = row.place(placed);
        let drawn = self.shape.points()[point];
        let arm = row.arms[usize::from(drawn.x > 0.0)];
        let right = (if drawn.x > 0.0 { arm } else { -arm }).normalize_or(Vec3::X);
        let up = (Vec3::Y - right * right.y).normalize_or(Vec3::Y);
        // The texture lies still where a point is moved by a flare, a mitre or a round end.
        let from_middle = position - row.middle;
        let along = (row.offset - self.uv_start) as f32 + from_middle.dot(row.ahead);
        let around = self.shape.around[point] + from_middle.dot(row.right()) - drawn.x;
        Corner {
            position,
            normal: right * normal.x + up * normal.y,
            uv: if self.shape.section.turns_texture { vec2(around, along) } else { vec2(along, around) },
            shade: if self.shape.part == Part::Shell { 1.0 } else { row.shade },
        }
    }

    fn add(&mut self, corners: &[Corner]) {
        let material = self.shape.section.material;
        if self.is_solid {
            return self.mesh.add_solid(material, corners, &self.cutouts);
        }
        let Some(confines) = &self.confines else { return self.mesh.add(material, corners, &self.cutouts) };
        for part in confines.iter().filter_map(|space| space.part_inside(corners)) {
            self.mesh.add(material, &part, &self.cutouts);
        }
    }

    fn sides(&mut self, row: &Row, next: &Row) {
        for (side, &[first, second]) in self.shape.normals.iter().enumerate() {
            let [a, d] = [row, next].map(|row| self.corner(row, side, first));
            let [b, c] = [row, next].map(|row| self.corner(row, side + 1, second));
            self.add(&[a, b, c, d]);
        }
    }

    fn strip(&mut self, row: &Row, next: &Row) {
        self.sides(row, next);
        let rests_on_ground = matches!(self.shape.role(), Role::Base | Role::Way) && !self.shape.section.closed;
        if rests_on_ground && row.stretch.is_on_earthworks() && !self.quality.is_solid {
            self.skirts(row, next);
        }
    }

    /// A parapet that is cut at a slant would be hollow, so it stops square at the last row that is clear.
    fn uncut_lengths(&mut self, rows: &[Row]) {
        let cutouts = std::mem::take(&mut self.cutouts);
        // Its middle decides, so that a wall and its coping stop together.
        let xs = self.shape.points().iter().map(|point| point.x.abs());
        let middle = xs.clone().fold(f32::MAX, f32::min).midpoint(xs.fold(0.0, f32::max));
        let spine = |row: &Row, point: usize| {
            let corner = self.corner(row, point, Vec2::Y);
            let drawn = self.shape.points()[point].x;
            let shift = if self.shape.part == Part::Bench { 0.0 } else { middle.copysign(drawn) - drawn };
            Corner { position: corner.position + row.right() * shift, ..corner }
        };
        let is_clear = |[row, next]: &[Row; 2]| {
            let is_side_cut = |side: usize| {
                is_cut(&[spine(row, side), spine(row, side + 1), spine(next, side + 1), spine(next, side)], &cutouts)
            };
            self.shape.is_seen_along(&row.stretch, self.quality) && !(0..self.shape.normals.len()).any(is_side_cut)
        };
        let clear: Vec<_> = rows.array_windows().map(is_clear).collect();
        for (_, strips) in runs(&clear).into_iter().filter(|&(is_clear, _)| is_clear) {
            for [row, next] in simplified(&rows[strips.start..=strips.end], self.quality).array_windows() {
                self.sides(row, next);
            }
            self.end(&rows[strips.start], -1.0);
            self.end(&rows[strips.end], 1.0);
        }
    }

    /// Carries each edge that touches the bed straight down, so that it still meets ground that is drawn coarsely.
    /// From furthest away every edge is, so that one strip can stand for a whole line.
    fn skirts(&mut self, row: &Row, next: &Row) {
        let last = self.shape.points().len() - 1;
        for (point, side) in [(0, 0), (last, last - 1)] {
            if self.shape.points()[point].y > 0.0 && self.quality.detail != Detail::Distant {
                continue;
            }
            let [top, next_top] = [row, next].map(|row| self.corner(row, point, self.shape.normals[side][0]));
            let is_over_tunnel = row.stretch.is_over_tunnel;
            let lowered = |corner: Corner, row: &Row| {
                let footing = self.quality.footing + row.fill * self.quality.fill_share;
                let depth = if is_over_tunnel { Detail::Near.quality().footing } else { footing };
                let across = if self.shape.section.turns_texture { Vec2::X } else { Vec2::Y };
                Corner { position: corner.position - Vec3::Y * depth, uv: corner.uv + across * depth, ..corner }
            };
            let [foot, next_foot] = [lowered(top, row), lowered(next_top, next)];
            self.add(&if point == 0 { [foot, top, next_top, next_foot] } else { [top, foot, next_foot, next_top] });
        }
    }

    /// Closes the shape at a row. `way` is 1 if the face looks ahead, and -1 if it looks back.
    fn end(&mut self, row: &Row, way: f32) {
        if self.quality.detail > Detail::Middle {
            return;
        }
        for &[a, b, c] in &self.shape.end_triangles {
            let corner = |point: usize| {
                let drawn = self.shape.points()[point];
                Corner { normal: row.ahead * way, uv: vec2(drawn.x, -drawn.y), ..self.corner(row, point, Vec2::Y) }
            };
            self.add(&(if way > 0.0 { [a, b, c] } else { [a, c, b] }).map(corner));
        }
    }

    /// A short dash belongs to the row at which its middle lies, and a long one is made a row at a time. All rest on the rows that are kept.
    fn dashes(&mut self, all_rows: &[Row], kept_rows: &[Row]) {
        let length = f64::from(self.shape.section.dash_length);
        let period = length + f64::from(self.shape.section.dash_gap);
        let rows = without_caps(kept_rows);
        for [row, next] in all_rows.array_windows() {
            if !self.shape.is_seen_along(&row.stretch, self.quality) {
                continue;
            }
            // Dashes are counted from half a period in, so that none lies across the line's start.
            let [from, to] = row.dash_offsets.map(|offset| offset / period - 0.5);
            let offset_of = |count: f64| row.offset + (next.offset - row.offset) * (count - from) / (to - from);
            if length <= STIFF_DASH {
                for count in from.min(to).ceil() as i64..from.max(to).ceil() as i64 {
                    let middle = offset_of(count as f64);
                    self.dash(rows, [middle - length * 0.5, middle + length * 0.5], [true; 2]);
                }
                continue;
            }
            let half = length * 0.5 / period;
            for count in (from.min(to) - half).ceil() as i64..(from.max(to) + half).ceil() as i64 {
                let ends = [count as f64 - half, count as f64 + half].map(offset_of);
                let [start, end] = [ends[0].min(ends[1]), ends[0].max(ends[1])];
                if self.shape.role() == Role::Marking && self.is_dash_cut(rows, [start, end]) {
                    continue;
                }
                let within = [start.max(row.offset), end.min(next.offset)];
                self.dash(rows, within, [start >= row.offset, end <= next.offset]);
            }
        }
    }

    /// A stub of paint looks like a mistake, so a dash is painted whole or not at all.
    fn is_dash_cut(&self, rows: &[Row], offsets: [f64; 2]) -> bool {
        let [start, end] = offsets.map(|offset| row_at(rows, offset));
        let last = self.shape.points().len() - 1;
        let corners = [(&start, 0), (&start, last), (&end, last), (&end, 0)];
        is_cut(&corners.map(|(row, point)| self.corner(row, point, Vec2::Y)), &self.cutouts)
    }

    fn dash(&mut self, rows: &[Row], offsets: [f64; 2], has_ends: [bool; 2]) {
        let [start, end] = offsets.map(|offset| row_at(rows, offset));
        self.sides(&start, &end);
        if has_ends[0] {
            self.end(&start, -1.0);
        }
        if has_ends[1] {
            self.end(&end, 1.0);
        }
    }
}

/// Returns the rows from the first of the line itself to the last.
fn without_caps(rows: &[Row]) -> &[Row] {
    let first = rows.iter().position(|row| !row.stretch.is_cap).unwrap_or(0);
    let end = rows[first..].iter().position(|row| row.stretch.is_cap).map_or(rows.len(), |cap| first + cap + 1);
    &rows[first..end]
}
