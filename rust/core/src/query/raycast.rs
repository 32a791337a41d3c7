//! Rays against the surface, with no collider.
//!
//! The ray's height above the ground is linear between its crossings of cell edges and diagonals, so a hit is a
//! change of sign from one crossing to the next. Nothing can slip between two triangles.

use super::surface::{cell_at, height_at, normal_of};
use crate::Terrain;
use crate::inputs::MAX_HEIGHT;
use glam::{DVec3, Vec3, Vec3Swizzles, vec2};

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub position: DVec3,
    /// Of the triangle, pointing up.
    pub normal: Vec3,
    /// Metres from the ray's start.
    pub distance: f64,
}

impl Terrain {
    /// The first point of the surface on a ray, from above or below.
    pub fn raycast(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        let direction = direction.try_normalize().filter(|_| from.is_finite())?;
        let (mut now, end) = self.clip(from, direction)?;
        let above = |t: f64| {
            let point = from + direction * t;
            point.y - f64::from(height_at(self.heights(), &self.lattice, point.xz()))
        };
        // Cell edges along X and Z, and diagonals, lie where these three coordinates are whole numbers.
        let (start, speed) =
            (self.lattice.locate((from + direction * now).xz()), direction.xz() / self.lattice.spacing);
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
            if gap * next_gap <= 0.0 {
                let share = if gap == next_gap { 0.0 } else { gap / (gap - next_gap) };
                let distance = now + (next - now) * share;
                let normal = self.face_normal(from + direction * ((now + next) * 0.5));
                return Some(Hit { position: from + direction * distance, normal, distance });
            }
            if next >= end {
                break;
            }
            crossings[family] += 1.0 / speeds[family].abs();
            (now, gap) = (next, next_gap);
        }
        None
    }

    /// The stretch of the ray that is over the terrain and within the range of heights.
    fn clip(&self, from: DVec3, direction: DVec3) -> Option<(f64, f64)> {
        let flat = self.lattice.extent() * (0.5 + 1e-7) + self.lattice.spacing * 1e-4;
        let half = DVec3::new(flat.x, f64::from(MAX_HEIGHT) * 2.0, flat.y);
        let (mut enter, mut leave) = (0.0f64, f64::INFINITY);
        for axis in 0..3 {
            if direction[axis] != 0.0 {
                let [a, b] = [-half[axis], half[axis]].map(|side| (side - from[axis]) / direction[axis]);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if from[axis].abs() > half[axis] {
                return None;
            }
        }
        (enter <= leave).then_some((enter, leave))
    }

    fn face_normal(&self, point: DVec3) -> Vec3 {
        let (cell, across) = cell_at(&self.lattice, point.xz());
        let [a, b, c, d] = self.heights().quad(cell);
        let rise = if across.x + across.y > 1.0 { vec2(d - c, d - b) } else { vec2(b - a, c - a) };
        normal_of(rise / self.inputs.cell_size)
    }
}
