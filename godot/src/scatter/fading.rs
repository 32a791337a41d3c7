//! Private copies of materials that fade with distance. They follow their originals, which are never written to.

use crate::uniforms;
use godot::classes::base_material_3d::DistanceFadeMode;
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

/// The uniform of `props.gdshaderinc`.
const UNIFORM: &str = "belvedere_fade";
/// A level that does not fade in, or out, is given distances in metres that nothing is ever at.
const NEVER_COMING: [f32; 2] = [-2.0, -1.0];
const NEVER_GOING: [f32; 2] = [1e9, 2e9];

/// The distances over which a level fades in, and out.
#[derive(Clone, Copy)]
pub struct Zones {
    pub coming: Option<[f32; 2]>,
    pub going: Option<[f32; 2]>,
}

pub fn is_dithered_by_engine(material: &Option<Gd<Material>>) -> bool {
    material.as_ref().is_none_or(|material| material.is_class("BaseMaterial3D"))
}

pub fn can_fade(material: &Option<Gd<Material>>) -> bool {
    let shader = material.clone().and_then(|material| material.try_cast::<ShaderMaterial>().ok()?.get_shader());
    is_dithered_by_engine(material)
        || shader.is_some_and(|shader| uniforms::names(&shader).iter().any(|name| name == UNIFORM))
}

struct FadedCopy {
    original: Gd<Material>,
    copy: Gd<Material>,
    followed: Vec<StringName>,
}

#[derive(Default)]
pub struct Copies {
    all: Vec<FadedCopy>,
    turn: usize,
}

impl Copies {
    pub fn faded(&mut self, material: Option<Gd<Material>>, zones: Zones) -> Option<Gd<Material>> {
        let Some(zone) = zones.coming.or(zones.going.map(|[start, end]| [end, start])) else { return material };
        let original = material.unwrap_or_else(like_the_default);
        let copy = original.duplicate_resource();
        match copy.clone().try_cast::<BaseMaterial3D>() {
            Ok(mut copy) => {
                copy.set_distance_fade(DistanceFadeMode::PIXEL_DITHER);
                copy.set_distance_fade_min_distance(zone[0]);
                copy.set_distance_fade_max_distance(zone[1]);
            }
            Err(copy) => {
                let [start, arrived] = zones.coming.unwrap_or(NEVER_COMING);
                let [leaving, end] = zones.going.unwrap_or(NEVER_GOING);
                let distances = Vector4::new(start, arrived, leaving, end);
                copy.try_cast::<ShaderMaterial>().ok()?.set_shader_parameter(UNIFORM, &distances.to_variant());
            }
        }
        self.all.push(FadedCopy { followed: followed_properties(&original), original, copy: copy.clone() });
        Some(copy)
    }

    /// Brings one of them up to date, and at the next call another.
    pub fn follow(&mut self) {
        self.turn = (self.turn + 1) % self.all.len().max(1);
        let Some(FadedCopy { original, copy, followed }) = self.all.get_mut(self.turn) else { return };
        for name in followed.iter() {
            let value = original.get(name);
            if value != copy.get(name) {
                copy.set(name, &value);
            }
        }
    }
}

/// Returns what a surface with no material is drawn with.
fn like_the_default() -> Gd<Material> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(Color::from_rgb(0.8, 0.8, 0.8));
    material.set_roughness(0.8);
    material.set_metallic(0.2);
    material.upcast()
}

fn followed_properties(material: &Gd<Material>) -> Vec<StringName> {
    let is_stored = |info: &VarDictionary| {
        info.get_or_nil("usage")
            .try_to::<i64>()
            .is_ok_and(|usage| usage as u64 & PropertyUsageFlags::STORAGE.ord() != 0)
    };
    let is_kept_apart =
        |name: &String| name.starts_with("distance_fade") || name.starts_with("resource_") || name.ends_with(UNIFORM);
    let properties = material.get_property_list();
    let names = properties.iter_shared().filter(is_stored).map(|info| info.get_or_nil("name").to_string());
    names.filter(|name| !is_kept_apart(name)).map(|name| StringName::from(&name)).collect()
}
