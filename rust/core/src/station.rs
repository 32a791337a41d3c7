//! Stations, and the level platforms that they ask of the ground.

use crate::diagnostic::{Checker, Code, Diagnostic, Subject};
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice};
use crate::inputs::{HEIGHTS, MAX_HEIGHT, MAX_REACH};
use glam::{DVec2, DVec3, Vec2, Vec3Swizzles, dvec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StationSettings {
    /// Of a round platform, in metres.
    pub radius: f32,
    /// Added to the station's height.
    pub flatten_height: f32,
    /// Metres from the platform's edge to untouched land.
    pub blend_distance: f32,
    /// How far from the station `mask:platform` reaches, when that is beyond the platform.
    pub yard_radius: f32,
    /// Of a rectangular platform, along the station's own X and Z. Zero is round.
    pub size: Vec2,
    /// Takes the height from the natural ground instead of from the station.
    pub on_ground: bool,
    /// Lines are level with a stop. A lookout gives way to them.
    pub is_stop: bool,
}

impl Default for StationSettings {
    fn default() -> Self {
        Self {
            radius: 15.0,
            flatten_height: 0.0,
            blend_distance: 20.0,
            yard_radius: 0.0,
            size: Vec2::ZERO,
            on_ground: false,
            is_stop: true,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Station {
    /// The caller's number for it, which diagnostics give back.
    pub index: usize,
    pub name: String,
    pub groups: Vec<String>,
    pub position: DVec3,
    /// The station's own X axis in plan. Zero stands for the terrain's.
    pub axis: DVec2,
    pub settings: StationSettings,
}

impl Station {
    /// Returns whether the station can be used.
    pub(crate) fn repair(&mut self, found: &mut Vec<Diagnostic>) -> bool {
        let subject = Subject::Station(self.index);
        if !within_reach(self.position) {
            let (name, position) = (&self.name, self.position);
            let message = format!("Station \"{name}\" is at {position}, so it is left out. Move it onto the terrain.");
            found.push(Diagnostic::new(Code::BadSetting, message).about(subject));
            return false;
        }
        self.axis = self.axis.try_normalize().unwrap_or(DVec2::X);
        let (own, default) = (&mut self.settings, StationSettings::default());
        let mut check = Checker { found, owner: Some((subject, &self.name)) };
        let distances = [0.0, 10_000.0];
        check.range("station_influence_radius", &mut own.radius, distances, default.radius);
        check.range("station_flatten_height", &mut own.flatten_height, HEIGHTS, 0.0);
        check.range("station_blend_distance", &mut own.blend_distance, distances, default.blend_distance);
        check.range("station_yard_radius", &mut own.yard_radius, distances, 0.0);
        check.range("station_size.x", &mut own.size.x, distances, 0.0);
        check.range("station_size.y", &mut own.size.y, distances, 0.0);
        true
    }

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

/// False for NaN too.
pub(crate) fn within_reach(position: DVec3) -> bool {
    position.abs().cmple(DVec3::new(MAX_REACH, MAX_HEIGHT.into(), MAX_REACH)).all()
}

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
