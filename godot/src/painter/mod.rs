//! The `TerrainControlPainter` node: this file holds the brush's settings.

mod brush_kind;
mod carve;
mod cover;
mod editing;
mod open;
mod paint;
mod part;
mod sculpt;
mod stroke;

use crate::convert::choice;
use crate::edit_layer::TerrainEditLayer;
use crate::generator::TerrainGenerator;
use crate::height_image::HeightImage;
use crate::hints::slider;
use belvedere_internal::tools::brush;
use belvedere_internal::tools::brush::{Brush, Falloff, Shape};
use belvedere_internal::tools::paint as map_paint;
use belvedere_internal::tools::sculpt::settings;
use brush_kind::BrushKind;
use godot::classes::Texture2D;
use godot::prelude::*;
use open::OpenStroke;

const SHAPES: [Shape; 3] = [Shape::Circle, Shape::Square, Shape::Diamond];
const FALLOFFS: [Falloff; 5] = [Falloff::Smooth, Falloff::Linear, Falloff::Spherical, Falloff::Tip, Falloff::Flat];

/// Paints and sculpts a [TerrainGenerator], in the editor or from a game.
///
/// Call [method begin_stroke], [method stroke_to] for each position, then [method end_stroke]. A stroke is unbroken
/// however far apart its positions are, and never exceeds its opacity. Selecting this node in the editor opens
/// the viewport tools on its settings.
///
/// Any number of painters may have strokes open on one terrain. None takes away what another has done.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TerrainControlPainter {
    /// The terrain to paint on. When empty, the parent.
    #[export]
    #[var(get)]
    terrain: Option<Gd<TerrainGenerator>>,
    /// Which brush is used, as one of the MODE constants. It is read when a stroke begins.
    #[export]
    #[var(hint = ENUM, hint_string = brushes::mode_names())]
    mode: i32,
    /// Erases paint, or turns a sculpting brush into its opposite. It is read when a stroke begins.
    #[export]
    invert: bool,

    /// The layer that is sculpted or dug, and that masks are painted into. When empty, masks go to the control layers, and
    /// sculpting goes to the topmost layer that takes it, or to a new one.
    #[export]
    edit_layer: Option<Gd<TerrainEditLayer>>,

    /// The brush's radius.
    #[export_group(name = "Brush", prefix = "brush_")]
    #[export]
    #[var(hint = RANGE, hint_string = slider(brush::RADIUS))]
    #[init(val = brush::RADIUS.default)]
    brush_size: f64,
    /// The share of the radius that is at full strength.
    #[export]
    #[var(hint = RANGE, hint_string = slider(brush::HARDNESS))]
    #[init(val = brush::HARDNESS.default)]
    brush_hardness: f64,
    /// The most that one stroke of paint changes any place, and the strength of a sculpting brush.
    #[export]
    #[var(hint = RANGE, hint_string = slider(brush::OPACITY))]
    #[init(val = brush::OPACITY.default)]
    brush_opacity: f64,
    /// The brush's outline, along the terrain's own axes.
    #[export(enum = (Circle, Square, Diamond))]
    brush_shape: i32,
    /// How the strength falls from the hard middle to the rim.
    #[export(enum = (Smooth, Linear, Spherical, Tip, Flat))]
    brush_falloff: i32,

    /// The biome that [constant MODE_BIOME] paints.
    #[export_group(name = "Paint")]
    #[export]
    #[var(hint = RANGE, hint_string = slider(map_paint::BIOME_ID))]
    #[init(val = map_paint::BIOME_ID.default as i32)]
    biome_id: i32,
    /// The limit that [constant MODE_SLOPE_LIMIT] paints.
    #[export]
    #[var(hint = RANGE, hint_string = slider(map_paint::SLOPE_LIMIT))]
    #[init(val = map_paint::SLOPE_LIMIT.default)]
    slope_limit_degrees: f64,
    /// The mask that the mask brushes paint. One that does not exist yet is made.
    #[export(range = (0.0, 31.0, 1.0))]
    mask_index: i32,
    /// The texture slot that the texture brushes paint.
    #[export(range = (0.0, 15.0, 1.0))]
    texture_index: i32,
    /// The colour that [constant MODE_TINT] multiplies the ground by. White leaves it as it is.
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(0.9, 0.72, 0.5))]
    tint_color: Color,
    /// How wet that brush leaves the ground. Wet ground is darker and glossy.
    #[export(range = (0.0, 1.0, 0.01))]
    tint_wetness: f64,
    /// The channel that [constant MODE_CHANNEL] paints.
    #[export(range = (0.0, 15.0, 1.0, or_greater))]
    channel_index: i32,
    /// The value that it paints there.
    #[export(range = (0.0, 255.0, 1.0, or_greater))]
    #[init(val = 1)]
    channel_value: i32,

    /// Which way [constant MODE_FLATTEN] may move the ground.
    #[export_group(name = "Sculpt")]
    #[export]
    #[var(hint = ENUM, hint_string = "Both Ways,Raise Only,Lower Only")]
    flatten_mode: i32,
    /// The world's Y that [constant MODE_SET_HEIGHT] moves the ground to.
    #[export]
    #[var(hint = RANGE, hint_string = slider(settings::TARGET_HEIGHT))]
    #[init(val = settings::TARGET_HEIGHT.default)]
    target_height: f64,
    /// How many plateaus [constant MODE_TERRACE] makes across the terrain's height range.
    #[export]
    #[var(hint = RANGE, hint_string = slider(settings::TERRACE_STEPS))]
    #[init(val = settings::TERRACE_STEPS.default as i32)]
    terrace_steps: i32,
    /// 0 rounds the steps off, and 1 makes them sheer.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.5)]
    terrace_sharpness: f64,
    /// [constant MODE_THERMAL_EROSION] moves only ground that is steeper than this.
    #[export]
    #[var(hint = RANGE, hint_string = slider(settings::TALUS))]
    #[init(val = settings::TALUS.default)]
    talus_degrees: f64,

    /// The character of the noise that [constant MODE_NOISE] adds.
    #[export_group(name = "Noise", prefix = "noise_")]
    #[export(enum = (FBM, Ridged, Billow, Hybrid, Warped))]
    noise_fractal: i32,
    /// The width of its largest bumps.
    #[export]
    #[var(hint = RANGE, hint_string = slider(settings::NOISE_SCALE))]
    #[init(val = settings::NOISE_SCALE.default)]
    noise_scale: f64,
    /// How many ever finer layers of it are added.
    #[export]
    #[var(hint = RANGE, hint_string = slider(settings::NOISE_OCTAVES))]
    #[init(val = settings::NOISE_OCTAVES.default as i32)]
    noise_octaves: i32,
    /// The ratio of each octave's frequency to the last's.
    #[export]
    #[var(hint = RANGE, hint_string = slider(settings::NOISE_LACUNARITY))]
    #[init(val = settings::NOISE_LACUNARITY.default)]
    noise_lacunarity: f64,
    /// The ratio of each octave's height to the last's.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.45)]
    noise_gain: f64,
    /// How far warped noise is bent, as a share of [member noise_scale].
    #[export]
    #[var(hint = RANGE, hint_string = slider(settings::NOISE_WARP_SHARE))]
    #[init(val = settings::NOISE_WARP_SHARE.default)]
    noise_warp_share: f64,
    /// Picks the pattern.
    #[export(range = (0.0, 9999.0, 1.0, or_greater, or_less))]
    noise_seed: i64,

    /// The shape that [constant MODE_STAMP] presses when there is no image.
    #[export_group(name = "Stamp", prefix = "stamp_")]
    #[export(enum = (Dome, Cone, Bell, Mesa, Ridge, Crater, Noise))]
    #[init(val = Self::STAMP_BELL)]
    stamp_preset: i32,
    /// A shape of your own. Its red channel is the height, and it covers the square around the brush.
    #[export]
    stamp_image: Option<Gd<Texture2D>>,
    /// The stamp's height where its shape is 1.
    #[export]
    #[var(hint = RANGE, hint_string = slider(settings::STAMP_HEIGHT))]
    #[init(val = settings::STAMP_HEIGHT.default)]
    stamp_height: f64,
    /// Turns the stamp about Y.
    #[export]
    #[var(hint = RANGE, hint_string = slider(settings::STAMP_ROTATION))]
    #[init(val = settings::STAMP_ROTATION.default)]
    stamp_rotation_degrees: f64,
    /// How it meets the ground. The last three stand it on the height of the ground at its centre.
    #[export(enum = (Add, Subtract, Replace, Max, Min))]
    stamp_blend: i32,

    stamp_pixels: HeightImage<Texture2D>,
    open: Option<OpenStroke>,
    refusal: GString,
    base: Base<Node>,
}

/// Holds a value between 0 and 1. NaN becomes 0.
fn unit(value: f64) -> f32 {
    if value > 0.0 { value.min(1.0) as f32 } else { 0.0 }
}

impl TerrainControlPainter {
    fn kind(&self) -> Result<&'static BrushKind, String> {
        let kind = brushes::BRUSHES.iter().find(|kind| kind.mode == self.mode);
        kind.ok_or_else(|| format!("mode is {}. Set it to one of the MODE constants.", self.mode))
    }

    fn brush(&self) -> Brush {
        Brush {
            radius: if self.brush_size > 0.0 { self.brush_size.min(brush::RADIUS.allowed[1].into()) } else { 0.0 },
            hardness: unit(self.brush_hardness),
            opacity: unit(self.brush_opacity),
            shape: choice(self.brush_shape, &SHAPES),
            falloff: choice(self.brush_falloff, &FALLOFFS),
        }
    }
}

// After the class, because their blocks use macros that the derive defines.
mod constants;

mod api;
mod brushes;
