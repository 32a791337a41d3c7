//! The `TerrainBiome` resource.

use crate::hints::slider;
use belvedere_internal::model::controls;
use godot::classes::{Curve, Resource};
use godot::prelude::*;

/// One kind of land: its colour, and what it does to the ground.
///
/// Its id is its place in [member TerrainControlLayers.biomes], and its name is its `resource_name`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainBiome {
    /// Shown by the default material and the biome overlay, and written to each vertex's `COLOR`.
    #[export(color_no_alpha)]
    #[var(set)]
    #[init(val = Color::from_rgba8(104, 138, 70, 255))]
    pub color: Color,

    /// Leaves the ground as the biome that it is painted over shapes it, as a forest would. Its own height is not used.
    #[export]
    pub cover_only: bool,

    /// Remaps the base height in this biome. When empty, [member TerrainControlLayers.height_profile] is used.
    #[export_group(name = "Height", prefix = "height_")]
    #[export]
    pub height_profile: Option<Gd<Curve>>,

    /// Multiplies the height above [member TerrainGenerator.min_height].
    #[export]
    #[var(hint = RANGE, hint_string = slider(controls::BIOME_SCALE))]
    #[init(val = controls::BIOME_SCALE.default)]
    pub height_scale: f64,

    /// Metres added to the ground.
    #[export]
    #[var(hint = RANGE, hint_string = slider(controls::BIOME_OFFSET))]
    #[init(val = controls::BIOME_OFFSET.default)]
    pub height_offset: f64,

    base: Base<Resource>,
}

impl TerrainBiome {
    pub fn with(name: &str, [red, green, blue]: [u8; 3]) -> Gd<Self> {
        let mut biome = Self::new_gd();
        biome.set_name(name);
        biome.bind_mut().color = Color::from_rgba8(red, green, blue, 255);
        biome
    }
}

#[godot_api]
impl TerrainBiome {
    /// Sets [member color], and emits `changed`.
    #[func]
    fn set_color(&mut self, color: Color) {
        self.color = color;
        self.base_mut().emit_changed();
    }
}
