//! A row is the frame in which a cross-section is placed. A line has one about every metre.

use super::Quality;
use crate::math::lerp;
use crate::model::style::Spans;
use crate::solve::rail::SpanKind;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// The sign of X on the left and on the right.
pub const SIDES: [f32; 2] = [-1.0, 1.0];
/// Between two rows, the shade may differ from an even fade by this much.
const SHADE_TOLERANCE: f32 = 0.08;
/// A simplified line lies at most this many metres under the true one, so that it stays above its bed.
const MOST_SUNK: f32 = 0.045;
/// What comes within this many metres of a bed above loses this share of its height from there up.
const PRESSED_DEPTH: f32 = 0.9;
const PRESSING: f32 = 0.85;

/// What lies over a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    Sky,
    /// A tunnel whose outside can be seen.
    Shell,
    Ground,
    /// So far from a portal that it cannot be seen from afar.
    Deep,
}

/// What holds from one row to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub span: SpanKind,
    pub cover: Cover,
    /// Whether it is part of the round piece beyond an end. There the arms turn, and the middle stays.
    pub is_cap: bool,
    /// Whether another line's tunnel lies under it, which nothing may reach down into.
    pub is_over_tunnel: bool,
}

impl Stretch {
    pub fn is_in(&self, spans: Spans) -> bool {
        spans.0 >> self.span as u32 & 1 == 1
    }

    pub fn is_on_earthworks(&self) -> bool {
        self.is_in(Spans::EARTHWORKS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    /// Metres along the line.
    pub offset: f64,
    pub middle: Vec3,
    /// The level direction of the line.
    pub ahead: Vec3,
    /// Where a metre to the left and to the right leads, with the banking, and the mitre at a corner.
    pub arms: [Vec3; 2],
    pub half_width: f32,
    /// The metres by which each side is widened into a junction.
    pub flares: [f32; 2],
    /// How far the way has been made flat, from 0 to 1, and the height that it then has above the bed.
    pub evenness: f32,
    pub even_height: f32,
    /// Metres above the land.
    pub fill: f32,
    /// 1 in daylight, and less in a tunnel.
    pub shade: f32,
    /// The metres up to a bed that passes close over a portal. What is built here is pressed down to keep under it.
    pub headroom: f32,
    pub stretch: Stretch,
    /// What dashes are counted by, here and at the next row. At a turnout these are the other line's offsets.
    pub dash_offsets: [f64; 2],
}

impl Row {
    /// Returns the place of a point that is X metres to the right, and Y above the bed.
    pub fn place(&self, point: Vec2) -> Vec3 {
        let excess = (point.y - (self.headroom - PRESSED_DEPTH)).max(0.0);
        let height = point.y - excess * PRESSING;
        self.middle + self.arms[usize::from(point.x > 0.0)] * point.x.abs() + Vec3::Y * height
    }

    pub fn right(&self) -> Vec3 {
        self.ahead.cross(Vec3::Y)
    }

    pub fn edge(&self, side: usize) -> Vec3 {
        self.middle + self.arms[side] * (self.half_width + self.flares[side])
    }

    pub fn unbanked(&self) -> Self {
        Self { arms: self.arms.map(|arm| arm.with_y(0.0)), ..*self }
    }

    /// Returns the row at a share of the way to the next one.
    pub fn toward(&self, next: &Self, share: f32) -> Self {
        Self {
            offset: self.offset + (next.offset - self.offset) * f64::from(share),
            middle: self.middle + (next.middle - self.middle) * share,
            ahead: self.ahead.lerp(next.ahead, share).normalize_or(self.ahead),
            arms: [0, 1].map(|side| self.arms[side].lerp(next.arms[side], share)),
            half_width: lerp(self.half_width, next.half_width, share),
            flares: [0, 1].map(|side| lerp(self.flares[side], next.flares[side], share)),
            evenness: lerp(self.evenness, next.evenness, share),
            even_height: lerp(self.even_height, next.even_height, share),
            fill: lerp(self.fill, next.fill, share),
            shade: lerp(self.shade, next.shade, share),
            headroom: self.headroom.min(next.headroom),
            ..*self
        }
    }
}

/// Returns the row at an offset. Beyond the ends of the two or more rows, it goes straight on.
pub fn row_at(rows: &[Row], offset: f64) -> Row {
    let next = rows.partition_point(|row| row.offset <= offset).clamp(1, rows.len() - 1);
    let length = rows[next].offset - rows[next - 1].offset;
    let share = if length > 0.0 { (offset - rows[next - 1].offset) / length } else { 0.0 };
    let row = rows[next - 1].toward(&rows[next], share.clamp(0.0, 1.0) as f32);
    Row { offset, middle: row.middle + row.ahead * (offset - row.offset) as f32, ..row }
}

/// Returns the two or more rows that hold some offsets between them.
pub fn rows_around(rows: &[Row], [start, end]: [f64; 2]) -> &[Row] {
    let first = rows.partition_point(|row| row.offset <= start).clamp(1, rows.len() - 1) - 1;
    let last = rows.partition_point(|row| row.offset < end).clamp(first + 1, rows.len() - 1);
    &rows[first..=last]
}

/// Returns the rows that a level of detail needs, by the Douglas-Peucker method. The first and the last are kept, and
/// so is each at which the stretch changes.
pub fn simplified(rows: &[Row], quality: &Quality) -> Vec<Row> {
    let mut kept = vec![rows[0]];
    let mut first = 0;
    for last in 1..rows.len() {
        let [before, after] = [last - 1, (last + 1).min(rows.len() - 1)].map(|row| rows[row].headroom);
        let is_change = rows[last].stretch != rows[first].stretch || before != after;
        if last + 1 == rows.len() || is_change || rows[first].stretch.is_cap {
            keep_needed(&rows[first..=last], quality, &mut kept);
            first = last;
        }
    }
    kept
}

/// Adds the rows after the first that are needed.
fn keep_needed(rows: &[Row], quality: &Quality, kept: &mut Vec<Row>) {
    let first = &rows[0];
    let last = &rows[rows.len() - 1];
    let [aside, up] = quality.tolerances;
    let down = if first.stretch.span == SpanKind::Bridge { up } else { up.min(MOST_SUNK) };
    let edges = [0, 1].map(|side| [first.edge(side), last.edge(side)]);
    let error_of = |row: &Row| {
        let share = ((row.offset - first.offset) / (last.offset - first.offset)) as f32;
        let misses = [0, 1].map(|side| row.edge(side) - edges[side][0] - (edges[side][1] - edges[side][0]) * share);
        let worst_miss = misses.map(|miss| (miss.xz().length() / aside).max(-miss.y / up).max(miss.y / down));
        let evening = (row.evenness - lerp(first.evenness, last.evenness, share)).abs() * row.even_height / up;
        let shading = (row.shade - lerp(first.shade, last.shade, share)).abs() / SHADE_TOLERANCE;
        worst_miss[0].max(worst_miss[1]).max(evening).max(shading)
    };
    let errors = (1..rows.len() - 1).map(|index| (index, error_of(&rows[index])));
    match errors.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((index, error)) if error > 1.0 => {
            keep_needed(&rows[..=index], quality, kept);
            keep_needed(&rows[index..], quality, kept);
        }
        _ => kept.push(*last),
    }
}
