//! The `TerrainShading` resource.

use crate::images::image;
use belvedere_internal::query::color::{Coloring, PATTERN, PATTERN_SIDE};
use glam::IVec2;
use godot::classes::image::Format;
use godot::classes::{ImageTexture, Os, ShaderMaterial};
use godot::prelude::*;

/// These two defaults, in metres, also serve the strata of a terrain with no shading.
const VARIATION_SIZE: f32 = 260.0;
const STRATA_THICKNESS: f32 = 14.0;

/// What makes a terrain's ground look like land rather than a tiled texture. A terrain with none has none of this.
///
/// It works with textures and without. Each [TerrainTexture] says how much of the variation and the strata it takes,
/// and has its own [member TerrainTexture.far_tiling].
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainShading {
    /// How much the ground is lighter or darker, and lusher or more parched, from place to place. 0 is off.
    #[export(range = (0.0, 1.5, 0.01))]
    #[init(val = 0.6)]
    color_variation: f64,
    /// The width of the largest patches of that. The smallest are a hundredth of it.
    #[export(range = (10.0, 2000.0, 1.0, exp, or_greater, suffix = "m"))]
    #[init(val = VARIATION_SIZE.into())]
    color_variation_size: f64,
    /// The thickness of the largest beds of rock in textures that have [member TerrainTexture.strata].
    #[export(range = (0.5, 100.0, 0.1, exp, or_greater, suffix = "m"))]
    #[init(val = STRATA_THICKNESS.into())]
    strata_thickness: f64,
    /// How much gullies, hollows and the feet of cliffs are darkened, by the map `occlusion`. 0 is off.
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = 1.0)]
    sky_occlusion: f64,
    /// How dark and glossy the ground is at the water's edge. 0 is off.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.8)]
    shore_wetness: f64,
    /// Light draws textures in about half the time. It shows one texture's pattern at a place, and has no detiling and no
    /// strata. Automatic is Light on phones and the web, and Full elsewhere.
    #[export(enum = (Automatic, Full, Light))]
    quality: i32,
    base: Base<Resource>,
}

#[godot_api]
impl TerrainShading {
    /// Light on phones and the web, and Full elsewhere.
    #[constant]
    const QUALITY_AUTOMATIC: i32 = 0;
    /// Every feature.
    #[constant]
    const QUALITY_FULL: i32 = 1;
    /// For weak GPUs.
    #[constant]
    const QUALITY_LIGHT: i32 = 2;

    pub fn read(&self) -> Shading {
        let number = |value: f64, least: f64, most: f64| value.max(least).min(most) as f32;
        let is_weak = || ["mobile", "web"].into_iter().any(|feature| Os::singleton().has_feature(feature));
        Shading {
            is_on: true,
            is_light: self.quality == Self::QUALITY_LIGHT || self.quality == Self::QUALITY_AUTOMATIC && is_weak(),
            coloring: Coloring {
                slots: Vec::new(),
                variation: number(self.color_variation, 0.0, 4.0),
                variation_size: number(self.color_variation_size, 0.1, 1e6),
                shore_wetness: number(self.shore_wetness, 0.0, 1.0),
            },
            strata_thickness: number(self.strata_thickness, 0.01, 1e4),
            sky_occlusion: number(self.sky_occlusion, 0.0, 4.0),
        }
    }
}

/// The settings of a [`TerrainShading`], each in range. The default is that of a terrain with none.
#[derive(Clone, PartialEq)]
pub struct Shading {
    is_on: bool,
    pub is_light: bool,
    /// It has no slots.
    pub coloring: Coloring,
    strata_thickness: f32,
    sky_occlusion: f32,
}

impl Default for Shading {
    fn default() -> Self {
        let coloring = Coloring { variation_size: VARIATION_SIZE, ..Coloring::default() };
        Self { is_on: false, is_light: false, coloring, strata_thickness: STRATA_THICKNESS, sky_occlusion: 0.0 }
    }
}

impl Shading {
    /// Whether the picture of the occlusion and the shores is drawn.
    pub fn has_shade(&self) -> bool {
        self.sky_occlusion > 0.0 || self.coloring.shore_wetness > 0.0
    }

    /// Sets the uniforms of `shading.gdshaderinc`.
    pub fn bind(&self, material: &mut ShaderMaterial) {
        let mut set = |name: &str, value: Variant| material.set_shader_parameter(&format!("belvedere_{name}"), &value);
        set("has_shading", self.is_on.to_variant());
        set("variation", self.coloring.variation.to_variant());
        set("pattern_scale", self.coloring.pattern_scale().to_variant());
        set("strata_thickness", self.strata_thickness.to_variant());
        set("sky_occlusion", self.sky_occlusion.to_variant());
        set("shore_wetness", self.coloring.shore_wetness.to_variant());
    }
}

/// Returns the noise that colour varies by, as a new texture.
pub fn pattern() -> Option<Gd<ImageTexture>> {
    let mut image = image(IVec2::splat(PATTERN_SIDE as i32), Format::RGBA8, false, PATTERN.as_flattened())?;
    image.generate_mipmaps();
    ImageTexture::create_from_image(&image)
}
