//! The `TerrainTexture` resource.

use crate::control_map::TerrainControlMap;
use crate::copying::Copying;
use crate::hints::{self, slider};
use crate::list::List;
use crate::scatter_rule::TerrainScatterRule;
use belvedere_internal::model::controls;
use belvedere_internal::model::dressing::Placing;
use belvedere_internal::model::map_names::MapReference;
use godot::classes::base_material_3d::TextureParam;
use godot::classes::{BaseMaterial3D, Texture2D};
use godot::prelude::*;
use std::sync::Mutex;

/// One texture slot of a terrain's material: how it looks, and where it goes.
///
/// The first slot covers everything. Each later one lies over those before it, wherever its rules allow. Paint
/// lies over them all. The textures may be of any size and format. A duplicate has its own paint and rules.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainTexture {
    /// Internal, and always false. `duplicate()` sets it, which tells the new resource to take its own paint.
    #[var(usage_flags = [STORAGE])]
    copy_marker: Copying,
    /// Drop a material here to take its textures, colour and roughness. It is not kept.
    #[export]
    #[var(get, set, usage_flags = [EDITOR])]
    from_material: PhantomVar<Option<Gd<BaseMaterial3D>>>,
    /// Multiplies [member albedo_texture].
    #[export(color_no_alpha)]
    #[init(val = Color::WHITE)]
    pub albedo_color: Color,
    /// The colour.
    #[export]
    pub albedo_texture: Option<Gd<Texture2D>>,
    /// A normal map, with green pointing up.
    #[export]
    pub normal_texture: Option<Gd<Texture2D>>,
    /// Decides which texture shows first where two blend. When empty, the brighter does.
    #[export]
    pub height_texture: Option<Gd<Texture2D>>,
    /// Multiplies [member roughness_texture].
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    pub roughness: f64,
    /// The roughness, in [member roughness_channel].
    #[export]
    pub roughness_texture: Option<Gd<Texture2D>>,
    /// The channel of [member roughness_texture] that is read. Green suits an ORM texture.
    #[export(enum = (Red, Green, Blue, Alpha))]
    pub roughness_channel: i32,
    /// The ambient occlusion, in [member ao_channel].
    #[export]
    pub ao_texture: Option<Gd<Texture2D>>,
    /// The channel of [member ao_texture] that is read. Red suits an ORM texture.
    #[export(enum = (Red, Green, Blue, Alpha))]
    pub ao_channel: i32,
    /// Repeats per metre.
    #[export(range = (0.005, 4.0, 0.001, exp, or_greater, suffix = "/m"))]
    #[init(val = 0.25)]
    pub tiling: f64,
    /// Breaks up the repetition by turning and shifting patches of it. 0 is off.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.5)]
    pub detiling: f64,
    /// Repeats per metre of a second, larger copy, which takes over with distance so that the first never shows as a
    /// grid. About an eighth of [member tiling] suits rock. 0 is off.
    #[export(range = (0.0, 1.0, 0.001, or_greater, suffix = "/m"))]
    pub far_tiling: f64,
    /// How strongly it is banded by height where the ground is steep, as bedded rock is. 0 is off.
    #[export(range = (0.0, 1.0, 0.01))]
    pub strata: f64,
    /// The share of [member TerrainShading.color_variation] that it takes. Snow wants little.
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = 1.0)]
    pub color_variation: f64,

    /// Whether it appears by itself, wherever all the rules below allow. Otherwise it is only painted.
    #[export_group(name = "Automatic", prefix = "auto_")]
    #[export]
    pub auto_enabled: bool,
    /// Each allows a share of it by one map, such as `height`, `curvature` or `wetness`, as for props.
    #[export]
    #[var(set)]
    pub auto_rules: List<Option<Gd<TerrainScatterRule>>>,
    /// The ids of the biomes that it appears in. When empty, any.
    #[export]
    pub auto_biomes: PackedInt32Array,
    /// A map from 0 to 1 that it follows, such as `mask:rail`, `mask:NAME` or `flow`. For a map in metres or degrees,
    /// use [member auto_rules].
    #[export]
    #[var(hint = ENUM_SUGGESTION, hint_string = hints::share_map_names())]
    pub auto_map: GString,
    /// The least and the greatest slope that it covers, in degrees.
    #[export(range = (0.0, 90.0, 0.1, degrees))]
    #[init(val = Vector2::new(0.0, 90.0))]
    pub auto_slope_range: Vector2,
    /// How many degrees outside that range it fades over.
    #[export(range = (0.0, 45.0, 0.1, degrees))]
    #[init(val = 8.0)]
    pub auto_slope_feather: f64,
    /// The surfaces of caves and tunnels that it covers. A floor or a roof with no texture of its own takes the
    /// walls'. With none for those, caves look as cliffs do.
    #[export(flags = (Floor = 1, Wall = 2, Roof = 4))]
    pub auto_cave_surfaces: u32,

    /// Whether its paint is shown. Hiding the paint loses none of it.
    #[export_group(name = "Paint", prefix = "paint_")]
    #[export]
    #[init(val = true)]
    pub paint_visible: bool,
    /// How far the ground is lowered under full paint.
    #[export]
    #[var(hint = RANGE, hint_string = slider(controls::CARVE_DEPTH))]
    #[init(val = controls::CARVE_DEPTH.default)]
    pub paint_carve_depth: f64,
    /// The paint.
    #[var(set, usage_flags = [STORAGE])]
    pub paint: Option<Gd<TerrainControlMap>>,
    /// What edit layers call its paint on caves, so that the paint follows it to another slot. 0 until it has any.
    #[var(usage_flags = [STORAGE])]
    pub cave_paint_id: u32,

    pub auto_map_reference: Mutex<MapReference>,
    base: Base<Resource>,
}

#[godot_api]
impl TerrainTexture {
    /// Cave surfaces that face up.
    #[constant]
    const CAVE_FLOOR: u32 = 1;
    /// Cave surfaces that face sideways.
    #[constant]
    const CAVE_WALL: u32 = 2;
    /// Cave surfaces that face down.
    #[constant]
    const CAVE_ROOF: u32 = 4;

    /// Sets [member paint].
    #[func]
    fn set_paint(&mut self, paint: Option<Gd<TerrainControlMap>>) {
        let is_copy = self.copy_marker.finish(&self.base());
        self.paint = paint.map(|paint| TerrainControlMap::claimed(paint, self.base().instance_id(), is_copy));
    }

    /// Sets [member auto_rules].
    #[func]
    fn set_auto_rules(&mut self, rules: List<Option<Gd<TerrainScatterRule>>>) {
        // A rule in a file of its own is meant to be shared.
        let copy = |mut rule: Gd<TerrainScatterRule>| match rule.is_built_in() {
            true => rule.call("duplicate", &[]).try_to().ok(),
            false => Some(rule),
        };
        let is_copy = self.copy_marker.is_underway(&self.base());
        self.auto_rules = if is_copy { rules.iter_shared().map(|rule| copy(rule?)).collect() } else { rules };
    }

    /// Returns null, since [member from_material] is not kept.
    #[func]
    fn get_from_material(&self) -> Option<Gd<BaseMaterial3D>> {
        None
    }

    /// Takes the textures, colour and roughness of a material.
    #[func]
    fn set_from_material(&mut self, material: Option<Gd<BaseMaterial3D>>) {
        let Some(material) = material else { return };
        let orm = material.get_texture(TextureParam::ORM).filter(|_| material.is_class("ORMMaterial3D"));
        self.albedo_color = material.get_albedo();
        self.albedo_texture = material.get_texture(TextureParam::ALBEDO);
        self.normal_texture = material.get_texture(TextureParam::NORMAL);
        self.height_texture = material.get_texture(TextureParam::HEIGHTMAP);
        self.roughness = material.get_roughness().into();
        // The fifth choice is greyscale, for which red serves.
        self.roughness_channel = if orm.is_some() { 1 } else { material.get_roughness_texture_channel().ord() % 4 };
        self.ao_channel = if orm.is_some() { 0 } else { material.get_ao_texture_channel().ord() % 4 };
        self.roughness_texture = orm.clone().or_else(|| material.get_texture(TextureParam::ROUGHNESS));
        self.ao_texture = orm.or_else(|| material.get_texture(TextureParam::AMBIENT_OCCLUSION));
    }
}

impl TerrainTexture {
    /// Returns where it appears by itself, without its name and its rules.
    pub fn placing(&self) -> Placing {
        let surfaces = [Self::CAVE_FLOOR, Self::CAVE_WALL, Self::CAVE_ROOF];
        Placing {
            is_automatic: self.auto_enabled,
            slopes: self.auto_slope_range.to_array(),
            slope_feather: self.auto_slope_feather as f32,
            cave_surfaces: surfaces.map(|surface| self.auto_cave_surfaces & surface != 0),
            ..Placing::default()
        }
    }

    /// Like [`Self::placing`], as the ground texture of a line style, which covers its bed at any slope.
    pub fn placing_under_line(&self) -> Placing {
        Placing { is_automatic: true, slopes: Placing::default().slopes, ..self.placing() }
    }
}
