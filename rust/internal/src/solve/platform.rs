//! The level platform that a station asks of the ground.

use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice};
use crate::model::inputs::MAX_HEIGHT;
use crate::model::station::Station;
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles, dvec2};

/// The ground within `radius` of a rectangle. One or the other is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platform {
    /// The `index` of its station.
    pub station: usize,
    pub centre: DVec2,
    pub axis: DVec2,
    pub half_size: DVec2,
    pub radius: f64,
    pub height: f32,
    pub blend_distance: f64,
    pub yard_radius: f64,
    pub is_stop: bool,
}

impl Platform {
    /// Metres beyond the edge, negative inside.
    #[inline(always)]
    pub fn distance(&self, position: DVec2) -> f64 {
        let offset = position - self.centre;
        let beyond = dvec2(offset.dot(self.axis), self.axis.perp_dot(offset)).abs() - self.half_size;
        beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - self.radius
    }

    /// The corners of a box around all that lies within `margin` of the edge.
    pub fn bounds(&self, margin: f64) -> (DVec2, DVec2) {
        let half =
            self.axis.abs() * self.half_size.x + self.axis.perp().abs() * self.half_size.y + self.radius + margin;
        (self.centre - half, self.centre + half)
    }

    pub fn position(&self) -> DVec3 {
        DVec3::new(self.centre.x, self.height.into(), self.centre.y)
    }

    /// Whether a segment comes within `margin` of the platform.
    pub(crate) fn touches(&self, mut from: DVec2, mut to: DVec2, margin: f64) -> bool {
        // Distance to a convex shape is convex along a segment, so a third can be dropped at each step.
        loop {
            let (near, far) = (from.lerp(to, 1.0 / 3.0), from.lerp(to, 2.0 / 3.0));
            let (length, at_near, at_far) = (from.distance(to), self.distance(near), self.distance(far));
            if at_near.min(at_far) <= margin + 1e-4 {
                return true;
            }
            if at_near.min(at_far) - length / 3.0 > margin || length < 1e-4 {
                return false;
            }
            if at_near < at_far { to = far } else { from = near }
        }
    }
}

impl Station {
    pub(crate) fn platform(&self, natural: &Grid<f32>, lattice: &Lattice) -> Platform {
        let (own, centre) = (&self.settings, self.position.xz());
        let base = if own.on_ground { height_at(natural, lattice, centre) } else { self.position.y as f32 };
        Platform {
            station: self.index,
            centre,
            axis: self.axis,
            half_size: own.size.as_dvec2() * 0.5,
            radius: if own.size == Vec2::ZERO { own.radius.into() } else { 0.0 },
            height: (base + own.flatten_height).clamp(-MAX_HEIGHT, MAX_HEIGHT),
            blend_distance: own.blend_distance.into(),
            yard_radius: own.yard_radius.into(),
            is_stop: own.is_stop,
        }
    }
}
