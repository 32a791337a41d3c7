//! The settings that turn a terrain into an island.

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
        Self { falloff: 0.6, depth: 10.0, roughness: 0.5 }
    }
}
