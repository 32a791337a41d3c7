//! Rays against the surface, with no collider.
//!
//! The ray's height above the ground is linear between its crossings of cell edges and diagonals, so a hit is a
//! change of sign from one crossing to the next. Nothing can slip between two triangles. The volume's chunks are
//! tried in the order in which the ray enters their boxes.

use crate::grid::triangles::{cell_at, height_at, normal_of};
use crate::model::inputs::MAX_HEIGHT;
use crate::terrain::Terrain;
use glam::{DVec2, DVec3, Mat3, Vec3, Vec3Swizzles, vec2};

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub position: DVec3,
    /// Of the triangle, pointing into the air.
    pub normal: Vec3,
    /// The one that the surface is lit by.
    pub smooth_normal: Vec3,
    /// Metres from the ray's start.
    pub distance: f64,
}

impl Terrain {
    /// The first point of the surface on a ray, from either side. It sees caves, and passes through holes.
    pub fn raycast(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        let direction = direction.try_normalize().filter(|_| from.is_finite())?;
        let mut nearest = self.trace(from, direction, |at| !self.caves().openings.cuts(&self.lattice, at));
        let entered = self.caves().chunks().filter_map(|(_, surface)| {
            let [low, high] = surface.bounds.map(|corner| corner.as_dvec3());
            Some((clip(from, direction, [low - 1e-3, high + 1e-3])?.0, surface))
        });
        let mut entered: Vec<_> = entered.collect();
        entered.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (enters, surface) in entered {
            let limit = nearest.map_or(f64::INFINITY, |hit| hit.distance);
            if enters > limit {
                break;
            }
            if let Some((distance, corners, weights)) = surface.raycast(from, direction).filter(|hit| hit.0 < limit) {
                let [a, b, c] = corners.map(|corner| corner.position);
                let normals = corners.map(|corner| corner.normal);
                let normal = (c - a).cross(b - a).normalize_or(normals[0]);
                let smooth_normal =
                    (Mat3::from_cols(normals[0], normals[1], normals[2]) * weights).normalize_or(normal);
                nearest = Some(Hit { position: from + direction * distance, normal, smooth_normal, distance });
            }
        }
        nearest
    }

    /// Like [`Self::raycast`], on the heightfield as it would be with no caves and no holes.
    pub fn raycast_heightfield(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        self.trace(from, direction.try_normalize().filter(|_| from.is_finite())?, |_| true)
    }

    fn trace(&self, from: DVec3, direction: DVec3, is_there: impl Fn(DVec2) -> bool) -> Option<Hit> {
        let flat = self.lattice.extent() * (0.5 + 1e-7) + self.lattice.spacing * 1e-4;
        let half = DVec3::new(flat.x, f64::from(MAX_HEIGHT) * 2.0, flat.y);
        let (mut now, end) = clip(from, direction, [-half, half])?;
        let above = |t: f64| {
            let point = from + direction * t;
            point.y - f64::from(height_at(self.heights(), &self.lattice, point.xz()))
        };
        // Cell edges along X and Z, and diagonals, lie where these three coordinates are whole numbers.
        let start = self.lattice.locate((from + direction * now).xz());
        let speed = direction.xz() / self.lattice.spacing;
        let speeds = [speed.x, speed.y, speed.x + speed.y];
        let mut crossings = [start.x, start.y, start.x + start.y];
        for (at, speed) in crossings.iter_mut().zip(speeds) {
            let next = if speed > 0.0 { at.floor() + 1.0 } else { at.ceil() - 1.0 };
            *at = if speed == 0.0 { f64::INFINITY } else { now + (next - *at) / speed };
        }
        let mut gap = above(now);
        // Bounded by the lines that a ray can cross, even when rounding stops it from advancing.
        for _ in 0..2 * self.lattice.size.element_sum() + 8 {
            let family = (0..3).min_by(|&a, &b| crossings[a].total_cmp(&crossings[b]))?;
            let next = crossings[family].min(end);
            let next_gap = above(next);
            let middle = from + direction * ((now + next) * 0.5);
            if gap * next_gap <= 0.0 && is_there(middle.xz()) {
                let share = if gap == next_gap { 0.0 } else { gap / (gap - next_gap) };
                let distance = now + (next - now) * share;
                let position = from + direction * distance;
                let normal = self.face_normal(middle);
                return Some(Hit {
                    position,
                    normal,
                    smooth_normal: normal_of(self.gradient(position.xz())),
                    distance,
                });
            }
            if next >= end {
                break;
            }
            crossings[family] += 1.0 / speeds[family].abs();
            now = next;
            gap = next_gap;
        }
        None
    }

    fn face_normal(&self, point: DVec3) -> Vec3 {
        let (cell, across) = cell_at(&self.lattice, point.xz());
        let [a, b, c, d] = self.heights().quad(cell);
        let rise = if across.x + across.y > 1.0 { vec2(d - c, d - b) } else { vec2(b - a, c - a) };
        normal_of(rise / self.inputs.cell_size)
    }
}

/// The stretch of a ray that is within a box.
fn clip(from: DVec3, direction: DVec3, [low, high]: [DVec3; 2]) -> Option<(f64, f64)> {
    let mut enter = 0.0f64;
    let mut leave = f64::INFINITY;
    for axis in 0..3 {
        if direction[axis] != 0.0 {
            let [a, b] = [low, high].map(|side| (side[axis] - from[axis]) / direction[axis]);
            enter = enter.max(a.min(b));
            leave = leave.min(a.max(b));
        } else if !(low[axis]..=high[axis]).contains(&from[axis]) {
            return None;
        }
    }
    (enter <= leave).then_some((enter, leave))
}
