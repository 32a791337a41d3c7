//! Builds solids in a line's own coordinates: metres along it, to its right, and above its bed.
//!
//! Everything is a loft between outlines across the line, so it bends, climbs and banks with the line.

use super::sweep::uv_start;
use super::{Corner, Cutout, Mesh};
use crate::geometry::outline::{self, rectangle};
use crate::model::style::Asset;
use crate::structures::row::{Row, row_at, simplified};
use crate::structures::{Detail, Quality};
use glam::{Vec2, Vec3, vec2};

/// The shade of a face that closes an opening.
const DARKNESS: f32 = 0.02;

pub struct Mason<'a> {
    pub rows: &'a [Row],
    pub quality: &'a Quality,
    pub cutouts: &'a [Cutout],
    pub mesh: &'a mut Mesh,
}

/// A point of an outline, in the row where that stands.
type Point<'a> = (&'a Row, Vec2);

impl Mason<'_> {
    pub fn row(&self, offset: f64) -> Row {
        row_at(self.rows, offset)
    }

    /// Returns the metres that foundations go on into the ground.
    pub fn footing(&self) -> f32 {
        let is_over_tunnel = self.rows.iter().any(|row| row.stretch.is_over_tunnel);
        if is_over_tunnel { Detail::Near.quality().footing } else { self.quality.footing }
    }

    /// Joins outlines with equal numbers of points, each at its offset, in either order. They go clockwise as seen from
    /// behind. A closed one repeats its first point.
    pub fn loft(&mut self, material: Option<Asset>, outlines: &[(f64, Vec<Vec2>)]) {
        for pair in outlines.array_windows::<2>() {
            let [(start, first), (end, second)] =
                if pair[0].0 <= pair[1].0 { [&pair[0], &pair[1]] } else { [&pair[1], &pair[0]] };
            let [row, next] = [*start, *end].map(|offset| self.row(offset));
            for (&[a, b], &[d, c]) in first.array_windows().zip(second.array_windows()) {
                self.face(material, &[(&row, a), (&row, b), (&next, c), (&next, d)]);
            }
        }
    }

    /// Lofts, and closes both ends.
    pub fn solid(&mut self, material: Option<Asset>, outlines: &[(f64, Vec<Vec2>)]) {
        self.loft(material, outlines);
        let [first, last] = [&outlines[0], &outlines[outlines.len() - 1]];
        self.end(material, first.0, &first.1, first.0 > last.0);
        self.end(material, last.0, &last.1, first.0 < last.0);
    }

    pub fn end(&mut self, material: Option<Asset>, offset: f64, outline: &[Vec2], looks_ahead: bool) {
        let row = self.row(offset);
        for [a, b, c] in outline::triangles(outline) {
            let corners = if looks_ahead { [a, b, c] } else { [a, c, b] };
            self.face(material, &corners.map(|corner| (&row, outline[corner])));
        }
    }

    /// Returns one outline at both of two offsets, and wherever the line bends between them.
    pub fn along(&self, [from, to]: [f64; 2], outline: &[Vec2]) -> Vec<(f64, Vec<Vec2>)> {
        let [start, end] = [from.min(to), from.max(to)];
        let between = self.rows.iter().copied().filter(|row| start < row.offset && row.offset < end);
        let rows: Vec<_> = [self.row(start)].into_iter().chain(between).chain([self.row(end)]).collect();
        simplified(&rows, self.quality).iter().map(|row| (row.offset, outline.to_vec())).collect()
    }

    pub fn extrude(&mut self, material: Option<Asset>, offsets: [f64; 2], outline: &[Vec2]) {
        self.solid(material, &self.along(offsets, outline));
    }

    pub fn block(&mut self, material: Option<Asset>, offsets: [f64; 2], [a, b]: [f32; 2], heights: [f32; 2]) {
        self.extrude(material, offsets, &rectangle([a.min(b), a.max(b)], heights));
    }

    /// Adds an upright face that is nearly black, along the line and looking away from it, to close an opening.
    pub fn darkness(&mut self, material: Option<Asset>, offsets: [f64; 2], aside: f32, [bottom, top]: [f32; 2]) {
        let [first, last] = if aside < 0.0 { [offsets[1], offsets[0]] } else { offsets }.map(|offset| self.row(offset));
        let corner = |(row, height): (&Row, f32)| Corner {
            position: row.place(vec2(aside, height)),
            normal: row.right() * aside.signum(),
            uv: vec2((row.offset - offsets[0]) as f32, -height),
            shade: DARKNESS,
        };
        self.mesh.add_solid(
            material,
            &[(&first, bottom), (&last, bottom), (&last, top), (&first, top)].map(corner),
            &[],
        );
    }

    /// Adds a flat face, which goes anticlockwise as seen from outside. Courses of masonry lie level on it.
    fn face<const N: usize>(&mut self, material: Option<Asset>, points: &[Point; N]) {
        let positions = points.map(|(row, point)| row.place(point));
        let Some(normal) = (positions[2] - positions[0]).cross(positions[N - 1] - positions[1]).try_normalize() else {
            return;
        };
        let facing = Vec3::new(normal.dot(points[0].0.right()), normal.y, normal.dot(points[0].0.ahead)).abs();
        let uv_start = uv_start(self.rows);
        let corners: [Corner; N] = std::array::from_fn(|index| {
            let (row, point) = points[index];
            let along = (row.offset - uv_start) as f32;
            let down = -positions[index].y;
            let uv = match facing.max_position() {
                0 => vec2(along, down),
                1 => vec2(point.x, along),
                _ => vec2(point.x, down),
            };
            Corner { position: positions[index], normal, uv, shade: 1.0 }
        });
        self.mesh.add_solid(material, &corners, self.cutouts);
    }
}
