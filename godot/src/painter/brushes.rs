//! The table of brushes, and their constants. The painter, its `mode` property and the editor's tools all read it.

use super::brush_kind::Action::{Carve, PaintMaps, PaintMask, Sculpt};
use super::brush_kind::{BrushKind, Tip};
use super::paint::{self, Target};
use super::{TerrainControlPainter, TerrainControlPainter as Painter, sculpt};
use crate::control::Address;
use crate::generator::TerrainGenerator as Terrain;
use belvedere_internal::tools::carve::Carver;
use belvedere_internal::tools::paint::Ink;
use belvedere_internal::tools::sculpt::Sculptor;
use godot::prelude::*;

const FALLOFF: &[&str] = &["brush_hardness", "brush_falloff"];
const FALLOFF_AND_OPACITY: &[&str] = &["brush_hardness", "brush_falloff", "brush_opacity"];

/// In the order in which the editor offers them.
pub const BRUSHES: &[BrushKind] = &[
    BrushKind::new(Painter::MODE_BIOME, "Biome", "biome", PaintMaps(paint::biome))
        .hint("Paints the chosen biome.")
        .inverse("erases"),
    BrushKind::new(Painter::MODE_SLOPE_LIMIT, "Slope Limit", "slope_limit", PaintMaps(paint::slope_limit))
        .hint("Paints the steepest that the ground may be.")
        .inverse("erases")
        .smoothing(Painter::MODE_SLOPE_LIMIT_SMOOTH)
        .overlay(Terrain::PREVIEW_SLOPE_LIMIT)
        .options(&[("slope_limit_degrees", "Limit")]),
    BrushKind::new(
        Painter::MODE_SLOPE_LIMIT_SMOOTH,
        "Slope Limit Smooth",
        "slope_limit",
        PaintMaps(|_| Ok((Target::Own(Address::SlopeLimit), Ink::Smooth))),
    )
    .hint("Blurs the painted limits.")
    .title("Smooth Limits")
    .overlay(Terrain::PREVIEW_SLOPE_LIMIT),
    BrushKind::new(Painter::MODE_MASK, "Mask", "mask", PaintMask(paint::coverage))
        .hint("Paints the chosen mask.")
        .inverse("erases")
        .smoothing(Painter::MODE_MASK_SMOOTH)
        .overlay(Terrain::PREVIEW_MASK_INDEX),
    BrushKind::new(Painter::MODE_MASK_FILL, "Mask Fill", "mask", PaintMask(paint::coverage))
        .hint("Fills to the rim.")
        .title("Fill Mask")
        .tip(Tip::Flat)
        .inverse("erases")
        .smoothing(Painter::MODE_MASK_SMOOTH)
        .overlay(Terrain::PREVIEW_MASK_INDEX),
    BrushKind::new(Painter::MODE_MASK_SMOOTH, "Mask Smooth", "mask", PaintMask(|_| Ink::Smooth))
        .hint("Blurs the chosen mask.")
        .title("Smooth Mask")
        .overlay(Terrain::PREVIEW_MASK_INDEX),
    BrushKind::new(Painter::MODE_TEXTURE, "Texture", "texture", PaintMaps(paint::texture))
        .hint("Paints the chosen texture.")
        .inverse("erases")
        .smoothing(Painter::MODE_TEXTURE_SMOOTH),
    BrushKind::new(Painter::MODE_TEXTURE_FILL, "Texture Fill", "texture", PaintMaps(paint::texture))
        .hint("Fills to the rim.")
        .title("Fill Texture")
        .tip(Tip::Flat)
        .inverse("erases")
        .smoothing(Painter::MODE_TEXTURE_SMOOTH),
    BrushKind::new(
        Painter::MODE_TEXTURE_SMOOTH,
        "Texture Smooth",
        "texture",
        PaintMaps(|painter| Ok((Target::Texture(painter.texture_index), Ink::Smooth))),
    )
    .hint("Blurs the chosen texture's paint.")
    .title("Smooth Texture"),
    BrushKind::new(
        Painter::MODE_RESTORE_AUTO,
        "Restore Auto",
        "texture",
        PaintMaps(|painter| Ok((Target::Restored, paint::coverage(painter)))),
    )
    .hint("Hands the ground back to the automatic textures, and keeps the paint under them.")
    .inverse("brings the paint back"),
    BrushKind::new(Painter::MODE_TINT, "Tint", "tint", PaintMaps(paint::tint))
        .hint("Multiplies the ground by a colour, and sets how wet it is.")
        .inverse("erases")
        .smoothing(Painter::MODE_TINT_SMOOTH)
        .options(&[("tint_color", "Colour"), ("tint_wetness", "Wetness")]),
    BrushKind::new(Painter::MODE_WETNESS, "Wetness", "tint", PaintMaps(paint::wetness))
        .hint("Wets the ground, and leaves its colour alone.")
        .inverse("dries")
        .smoothing(Painter::MODE_TINT_SMOOTH),
    BrushKind::new(Painter::MODE_TINT_SMOOTH, "Tint Smooth", "tint", PaintMaps(paint::tint_smoothing))
        .hint("Blurs the tint and the wetness.")
        .title("Smooth Tint"),
    BrushKind::new(Painter::MODE_CHANNEL, "Channel", "channel", PaintMaps(paint::channel))
        .hint("Paints the chosen value.")
        .tip(Tip::Whole)
        .inverse("erases")
        .overlay(Terrain::PREVIEW_CHANNEL)
        .options(&[("channel_value", "Value")]),
    BrushKind::new(
        Painter::MODE_RAISE,
        "Raise",
        "sculpt",
        Sculpt(|painter| Ok(if painter.invert { Sculptor::Lower } else { Sculptor::Raise })),
    )
    .hint("Raises the ground.")
    .inverse("lowers")
    .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(
        Painter::MODE_LOWER,
        "Lower",
        "sculpt",
        Sculpt(|painter| Ok(if painter.invert { Sculptor::Raise } else { Sculptor::Lower })),
    )
    .hint("Lowers the ground.")
    .inverse("raises")
    .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(Painter::MODE_NOISE, "Noise", "sculpt", Sculpt(sculpt::noise))
        .hint("Roughens the ground.")
        .smoothing(Painter::MODE_SMOOTH)
        .options(&[
            ("noise_fractal", "Kind"),
            ("noise_scale", "Scale"),
            ("noise_octaves", "Octaves"),
            ("noise_lacunarity", "Lacunarity"),
            ("noise_gain", "Gain"),
            ("noise_warp_share", "Warp"),
            ("noise_seed", "Seed"),
        ]),
    BrushKind::new(
        Painter::MODE_PINCH,
        "Pinch",
        "sculpt",
        Sculpt(|painter| Ok(if painter.invert { Sculptor::Smooth } else { Sculptor::Pinch })),
    )
    .hint("Sharpens crests and hollows.")
    .inverse("softens")
    .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(Painter::MODE_CLIFF, "Cliff", "sculpt", Sculpt(|painter| Ok(Sculptor::Cliff(!painter.invert))))
        .hint("Steepens the slope under the brush.")
        .inverse("eases")
        .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(Painter::MODE_ERASE, "Erase", "sculpt", Sculpt(|_| Ok(Sculptor::Erase)))
        .hint("Takes the chosen layer's sculpting away.")
        .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(Painter::MODE_FLATTEN, "Flatten", "level", Sculpt(sculpt::flatten))
        .hint("Levels toward the height where the stroke began.")
        .smoothing(Painter::MODE_SMOOTH)
        .options(&[("flatten_mode", "Way")]),
    BrushKind::new(Painter::MODE_SET_HEIGHT, "Set Height", "level", Sculpt(sculpt::set_height))
        .hint("Levels toward a height. The eyedropper picks one.")
        .smoothing(Painter::MODE_SMOOTH)
        .options(&[("target_height", "Height")]),
    BrushKind::new(
        Painter::MODE_RAMP,
        "Ramp",
        "level",
        Sculpt(|painter| Ok(Sculptor::Ramp { flipped: painter.invert })),
    )
    .hint("Drag from one end of the ramp to the other.")
    .inverse("flips")
    .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(Painter::MODE_TERRACE, "Terrace", "level", Sculpt(sculpt::terrace))
        .hint("Gathers the ground into plateaus.")
        .smoothing(Painter::MODE_SMOOTH)
        .options(&[("terrace_steps", "Steps"), ("terrace_sharpness", "Sharpness")]),
    BrushKind::new(Painter::MODE_SMOOTH, "Smooth", "level", Sculpt(|_| Ok(Sculptor::Smooth)))
        .hint("Evens out small bumps.")
        .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(Painter::MODE_WIDE_SMOOTH, "Wide Smooth", "level", Sculpt(|_| Ok(Sculptor::WideSmooth)))
        .hint("Evens out large bumps.")
        .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(Painter::MODE_RELAX, "Relax", "level", Sculpt(|_| Ok(Sculptor::Relax)))
        .hint("Evens out single samples.")
        .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(Painter::MODE_HYDRAULIC_EROSION, "Hydraulic Erosion", "erode", Sculpt(|_| Ok(Sculptor::Hydraulic)))
        .hint("Cuts gullies, and leaves their sediment below.")
        .smoothing(Painter::MODE_SMOOTH),
    BrushKind::new(Painter::MODE_THERMAL_EROSION, "Thermal Erosion", "erode", Sculpt(sculpt::thermal))
        .hint("Lets steep ground slide down.")
        .smoothing(Painter::MODE_SMOOTH)
        .options(&[("talus_degrees", "Talus")]),
    BrushKind::new(
        Painter::MODE_STAMP,
        "Stamp",
        "stamp",
        Sculpt(|painter| sculpt::stamp(painter).map(Sculptor::Stamp)),
    )
    .hint("Presses a shape. Drag to move it before letting go.")
    .inverse("inverts")
    .smoothing(Painter::MODE_SMOOTH)
    .options(&[
        ("stamp_preset", "Shape"),
        ("stamp_image", "An image to use instead"),
        ("stamp_height", "Height"),
        ("stamp_rotation_degrees", "Turn"),
        ("stamp_blend", "Blend"),
    ]),
    BrushKind::new(Painter::MODE_DIG, "Dig", "cave", Carve(|invert| if invert { Carver::Fill } else { Carver::Dig }))
        .hint("Digs into any surface. Click again to go deeper.")
        .inverse("fills")
        .smoothing(Painter::MODE_CAVE_SMOOTH)
        .unused(FALLOFF),
    BrushKind::new(
        Painter::MODE_CAVE_FILL,
        "Cave Fill",
        "cave",
        Carve(|invert| if invert { Carver::Dig } else { Carver::Fill }),
    )
    .hint("Builds rock out from any surface.")
    .title("Fill Cave")
    .inverse("digs")
    .smoothing(Painter::MODE_CAVE_SMOOTH)
    .unused(FALLOFF),
    BrushKind::new(Painter::MODE_CAVE_SMOOTH, "Cave Smooth", "cave", Carve(|_| Carver::Smooth))
        .hint("Evens out any surface.")
        .title("Smooth Cave"),
    BrushKind::new(
        Painter::MODE_CAVE_TEXTURE,
        "Cave Texture",
        "cave",
        Carve(|invert| Carver::Texture { id: 0, erases: invert }),
    )
    .hint("Paints the chosen texture.")
    .inverse("erases"),
    BrushKind::new(Painter::MODE_CAVE_ERASE, "Cave Erase", "cave", Carve(|_| Carver::Erase))
        .hint("Takes the chosen layer's caves away.")
        .title("Erase Cave")
        .unused(FALLOFF_AND_OPACITY),
    BrushKind::new(Painter::MODE_HOLE, "Hole", "cave", Carve(|invert| Carver::Hole { closes: invert }))
        .hint("Cuts a plain hole, for an entrance of your own.")
        .inverse("closes")
        .unused(FALLOFF_AND_OPACITY),
];

#[godot_api(secondary)]
impl TerrainControlPainter {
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
    /// Paints [member tint_color] and [member tint_wetness].
    #[constant]
    pub const MODE_TINT: i32 = 33;
    /// Wets the ground, and leaves its colour alone.
    #[constant]
    pub const MODE_WETNESS: i32 = 34;
    /// Blurs the tint and the wetness.
    #[constant]
    pub const MODE_TINT_SMOOTH: i32 = 35;

    /// Internal: describes each brush to the editor's tools.
    #[func]
    fn _get_brushes() -> Array<VarDictionary> {
        BRUSHES.iter().map(BrushKind::describe).collect()
    }
}

/// Returns the choices of the `mode` property.
pub fn mode_names() -> GString {
    let mut kinds: Vec<_> = BRUSHES.iter().collect();
    kinds.sort_by_key(|kind| kind.mode);
    GString::from(&kinds.iter().map(|kind| kind.name).collect::<Vec<_>>().join(","))
}
