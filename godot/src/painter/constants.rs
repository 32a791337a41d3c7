//! `TerrainControlPainter`'s constants, apart from its modes.

use super::{__godot_TerrainControlPainter_Funcs, TerrainControlPainter};
use crate::aftermath;
use crate::generator::TerrainGenerator;
use godot::prelude::*;

#[godot_api]
impl TerrainControlPainter {
    /// Returns [member terrain], or null if that has been freed.
    // It is here because the accessors of properties must be in the class's first block.
    #[func]
    pub(super) fn get_terrain(&self) -> Option<Gd<TerrainGenerator>> {
        aftermath::alive(&self.terrain)
    }

    /// A round brush.
    #[constant]
    pub const SHAPE_CIRCLE: i32 = 0;
    /// A square brush.
    #[constant]
    pub const SHAPE_SQUARE: i32 = 1;
    /// A square brush on its corner.
    #[constant]
    pub const SHAPE_DIAMOND: i32 = 2;
    /// Eases out of the middle and into the rim.
    #[constant]
    pub const FALLOFF_SMOOTH: i32 = 0;
    /// Falls evenly.
    #[constant]
    pub const FALLOFF_LINEAR: i32 = 1;
    /// Stays full for longer, then drops.
    #[constant]
    pub const FALLOFF_SPHERICAL: i32 = 2;
    /// Drops at once, then tails off.
    #[constant]
    pub const FALLOFF_TIP: i32 = 3;
    /// Full to the rim.
    #[constant]
    pub const FALLOFF_FLAT: i32 = 4;
    /// Flattening raises and lowers.
    #[constant]
    pub const FLATTEN_BOTH_WAYS: i32 = 0;
    /// Flattening only raises.
    #[constant]
    pub const FLATTEN_RAISE_ONLY: i32 = 1;
    /// Flattening only lowers.
    #[constant]
    pub const FLATTEN_LOWER_ONLY: i32 = 2;
    /// The octaves are simply added.
    #[constant]
    pub const FRACTAL_FBM: i32 = 0;
    /// Sharp crests.
    #[constant]
    pub const FRACTAL_RIDGED: i32 = 1;
    /// Round bumps with creases between.
    #[constant]
    pub const FRACTAL_BILLOW: i32 = 2;
    /// Smooth hollows and rough peaks.
    #[constant]
    pub const FRACTAL_HYBRID: i32 = 3;
    /// Bent by [member noise_warp_share].
    #[constant]
    pub const FRACTAL_WARPED: i32 = 4;
    /// A rounded hill.
    #[constant]
    pub const STAMP_DOME: i32 = 0;
    /// A pointed hill.
    #[constant]
    pub const STAMP_CONE: i32 = 1;
    /// A hill that eases into the ground.
    #[constant]
    pub const STAMP_BELL: i32 = 2;
    /// A hill with a level top.
    #[constant]
    pub const STAMP_MESA: i32 = 3;
    /// A long crest.
    #[constant]
    pub const STAMP_RIDGE: i32 = 4;
    /// A bowl with a raised rim.
    #[constant]
    pub const STAMP_CRATER: i32 = 5;
    /// A rough hill.
    #[constant]
    pub const STAMP_NOISE: i32 = 6;
    /// The stamp is added to the ground.
    #[constant]
    pub const BLEND_ADD: i32 = 0;
    /// The stamp is taken from the ground.
    #[constant]
    pub const BLEND_SUBTRACT: i32 = 1;
    /// The stamp replaces the ground.
    #[constant]
    pub const BLEND_REPLACE: i32 = 2;
    /// The higher of the stamp and the ground stays.
    #[constant]
    pub const BLEND_MAX: i32 = 3;
    /// The lower of the stamp and the ground stays.
    #[constant]
    pub const BLEND_MIN: i32 = 4;
}
