//! `TerrainControlPainter`'s constants.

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

    /// Paints [member biome_id].
    #[constant]
    pub const MODE_BIOME: i32 = 0;
    /// Paints [member slope_limit_degrees].
    #[constant]
    pub const MODE_SLOPE_LIMIT: i32 = 1;
    /// Paints the mask [member mask_index].
    #[constant]
    pub const MODE_MASK: i32 = 2;
    /// Blurs that mask.
    #[constant]
    pub const MODE_MASK_SMOOTH: i32 = 3;
    /// Fills that mask to the brush's rim, with no falloff.
    #[constant]
    pub const MODE_MASK_FILL: i32 = 4;
    /// Blurs the slope limits.
    #[constant]
    pub const MODE_SLOPE_LIMIT_SMOOTH: i32 = 5;
    /// Raises the ground.
    #[constant]
    pub const MODE_RAISE: i32 = 6;
    /// Lowers the ground.
    #[constant]
    pub const MODE_LOWER: i32 = 7;
    /// Evens out small bumps.
    #[constant]
    pub const MODE_SMOOTH: i32 = 8;
    /// Levels toward the height at which the stroke began.
    #[constant]
    pub const MODE_FLATTEN: i32 = 9;
    /// Levels toward [member target_height].
    #[constant]
    pub const MODE_SET_HEIGHT: i32 = 10;
    /// Takes the layer's own sculpting away.
    #[constant]
    pub const MODE_ERASE: i32 = 11;
    /// Adds noise.
    #[constant]
    pub const MODE_NOISE: i32 = 12;
    /// Gathers the ground into plateaus.
    #[constant]
    pub const MODE_TERRACE: i32 = 13;
    /// Makes an even slope from where the stroke began to where it is.
    #[constant]
    pub const MODE_RAMP: i32 = 14;
    /// Lets steep ground slide down.
    #[constant]
    pub const MODE_THERMAL_EROSION: i32 = 15;
    /// Cuts gullies, and leaves their sediment below.
    #[constant]
    pub const MODE_HYDRAULIC_EROSION: i32 = 16;
    /// Sharpens crests and hollows.
    #[constant]
    pub const MODE_PINCH: i32 = 17;
    /// Moves each point toward its four neighbours.
    #[constant]
    pub const MODE_RELAX: i32 = 18;
    /// Evens out large bumps.
    #[constant]
    pub const MODE_WIDE_SMOOTH: i32 = 19;
    /// Steepens the slope under the brush.
    #[constant]
    pub const MODE_CLIFF: i32 = 20;
    /// Presses a shape, which follows the brush until the stroke ends.
    #[constant]
    pub const MODE_STAMP: i32 = 21;
    /// Paints the texture [member texture_index], and claims its cells from the automatic ones.
    #[constant]
    pub const MODE_TEXTURE: i32 = 22;
    /// Blurs that texture's paint.
    #[constant]
    pub const MODE_TEXTURE_SMOOTH: i32 = 23;
    /// Paints that texture to the brush's rim, with no falloff.
    #[constant]
    pub const MODE_TEXTURE_FILL: i32 = 24;
    /// Hands cells back to the automatic textures. The paint under them is kept.
    #[constant]
    pub const MODE_RESTORE_AUTO: i32 = 25;
    /// Paints [member channel_value] into the channel [member channel_index].
    #[constant]
    pub const MODE_CHANNEL: i32 = 26;
    /// Digs the brush's solid shape out of the ground, around the position and at its height.
    #[constant]
    pub const MODE_DIG: i32 = 27;
    /// Builds that shape out of rock, in a cave or in the open air.
    #[constant]
    pub const MODE_CAVE_FILL: i32 = 28;
    /// Evens out whatever surface is within that shape.
    #[constant]
    pub const MODE_CAVE_SMOOTH: i32 = 29;
    /// Takes the layer's own digging, filling and cave paint away.
    #[constant]
    pub const MODE_CAVE_ERASE: i32 = 30;
    /// Paints the texture [member texture_index] on what has been dug, filled or tunnelled.
    #[constant]
    pub const MODE_CAVE_TEXTURE: i32 = 31;
    /// Cuts a hole in the heightfield, for an entrance mesh of your own.
    #[constant]
    pub const MODE_HOLE: i32 = 32;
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
