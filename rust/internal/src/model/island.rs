//! The settings that turn a terrain into an island.

use super::inputs::MAX_HEIGHT;
use crate::setting::Setting;

pub const FALLOFF: Setting = Setting::new("island_falloff", 0.6, [0.01, 1.0]).slider(0.01, 1.0, 0.01);
pub const DEPTH: Setting = Setting::new("island_depth", 10.0, [0.1, MAX_HEIGHT]).slider(0.1, 100.0, 0.1).unit("m");
pub const ROUGHNESS: Setting = Setting::new("island_roughness", 0.5, [0.0, 1.0]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Island {
    /// The share of the way from the edge to the centre over which the land rises.
    pub falloff: f32,
    /// How far below sea level the edge ends, in metres.
    pub depth: f32,
    /// 0 is an ellipse; 1 has deep bays.
    pub roughness: f32,
}

impl Default for Island {
    fn default() -> Self {
        Self { falloff: FALLOFF.initial(), depth: DEPTH.initial(), roughness: ROUGHNESS.initial() }
    }
}
