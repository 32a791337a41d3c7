//! Stations as designers place them, and the settings of their platforms.

use super::diagnostic::{Checker, Code, Diagnostic, Subject};
use super::inputs::{HEIGHTS, MAX_HEIGHT, MAX_REACH};
use glam::{DVec2, DVec3, Vec2};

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
}

/// False for NaN too.
pub(crate) fn within_reach(position: DVec3) -> bool {
    position.abs().cmple(DVec3::new(MAX_REACH, MAX_HEIGHT.into(), MAX_REACH)).all()
}
