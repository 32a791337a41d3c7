//! Stations as designers place them, and the settings of their platforms.

use super::diagnostic::{Checker, Code, Diagnostic, Subject};
use super::inputs::{DISTANCES, HEIGHTS, MAX_HEIGHT, MAX_REACH};
use crate::geometry::{AreaIndex, Segment};
use crate::setting::Setting;
use glam::{DVec2, DVec3, Vec2};

/// The most corners of an outline.
pub const MAX_CORNERS: usize = 256;

pub const RADIUS: Setting = Setting::new("station_influence_radius", 15.0, DISTANCES).slider(0.0, 100.0, 0.1).unit("m");
pub const FLATTEN_HEIGHT: Setting =
    Setting::new("station_flatten_height", 0.0, HEIGHTS).slider(-10.0, 10.0, 0.01).unit("m");
pub const BLEND_DISTANCE: Setting =
    Setting::new("station_blend_distance", 20.0, DISTANCES).slider(0.0, 100.0, 0.1).unit("m");
pub const YARD_RADIUS: Setting = Setting::new("station_yard_radius", 0.0, DISTANCES).slider(0.0, 200.0, 0.1).unit("m");
pub const SIZE: Setting = Setting::new("station_size", 0.0, DISTANCES).slider(0.0, 200.0, 0.1).unit("m");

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
            radius: RADIUS.initial(),
            flatten_height: FLATTEN_HEIGHT.initial(),
            blend_distance: BLEND_DISTANCE.initial(),
            yard_radius: YARD_RADIUS.initial(),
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
    /// The corners of a platform, along the station's own X and Z. When there are any, they replace its size and radius.
    pub outline: Vec<DVec2>,
}

impl Station {
    /// Returns whether the station can be used.
    pub(crate) fn repair(&mut self, found: &mut Vec<Diagnostic>) -> bool {
        let subject = Subject::Station(self.index);
        if !within_reach(self.position) {
            let name = &self.name;
            let position = self.position;
            let message = format!("Station \"{name}\" is at {position}, so it is left out. Move it onto the terrain.");
            found.push(Diagnostic::new(Code::BadSetting, message).about(subject));
            return false;
        }
        self.axis = self.axis.try_normalize().unwrap_or(DVec2::X);
        let settings = &mut self.settings;
        let mut check = Checker { found, owner: Some((subject, &self.name)) };
        check.setting(RADIUS, &mut settings.radius);
        check.setting(FLATTEN_HEIGHT, &mut settings.flatten_height);
        check.setting(BLEND_DISTANCE, &mut settings.blend_distance);
        check.setting(YARD_RADIUS, &mut settings.yard_radius);
        check.named("station_size.x", SIZE, &mut settings.size.x);
        check.named("station_size.y", SIZE, &mut settings.size.y);
        if let Err(problem) = tidy_outline(&mut self.outline) {
            let message = format!("The station_outline of \"{}\" is ignored, since {problem}.", self.name);
            found.push(Diagnostic::new(Code::BadSetting, message).at(self.position).about(subject));
            self.outline.clear();
        }
        true
    }
}

/// Drops repeated corners. The error gives the cause and the fix.
pub(super) fn tidy_outline(corners: &mut Vec<DVec2>) -> Result<(), String> {
    if corners.is_empty() {
        return Ok(());
    }
    if corners.len() > MAX_CORNERS {
        return Err(format!("it has {} corners. Give it at most {MAX_CORNERS}", corners.len()));
    }
    let reach = f64::from(DISTANCES[1]);
    if let Some(corner) = corners.iter().position(|corner| !corner.abs().cmple(DVec2::splat(reach)).all()) {
        return Err(format!("corner {corner} is not a number, or is too far away. Keep it within {reach} m"));
    }
    corners.dedup_by(|next, last| next.distance(*last) < 1e-4);
    if corners.len() > 1 && corners[0].distance(corners[corners.len() - 1]) < 1e-4 {
        corners.pop();
    }
    let sides = sides_of(corners);
    if let Some([first, second]) = crossing_sides(&sides) {
        return Err(format!(
            "it crosses itself: the side after corner {first} meets the one after corner {second}. List its corners in order round it"
        ));
    }
    let doubled_area: f64 = sides.iter().map(|side| side.from.perp_dot(side.along)).sum();
    if doubled_area.abs() < 1e-6 {
        return Err("it has no area. Give it three or more corners that are not in a line".into());
    }
    Ok(())
}

pub fn sides_of(corners: &[DVec2]) -> Vec<Segment> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| Segment::new(from, to)).collect()
}

/// Returns the first two sides that meet anywhere but at a corner which they share.
fn crossing_sides(sides: &[Segment]) -> Option<[usize; 2]> {
    let index = AreaIndex::new(sides.iter().map(Segment::area).collect());
    sides.iter().enumerate().find_map(|(first, side)| {
        let are_apart = |second: usize| second > first + 1 && second - first < sides.len() - 1;
        let meets = |&second: &usize| are_apart(second) && side.distance_to(&sides[second]) < 1e-9;
        Some([first, index.overlapping(side.area()).filter(meets).min()?])
    })
}

/// False for NaN too.
pub(crate) fn within_reach(position: DVec3) -> bool {
    position.abs().cmple(DVec3::new(MAX_REACH, MAX_HEIGHT.into(), MAX_REACH)).all()
}
