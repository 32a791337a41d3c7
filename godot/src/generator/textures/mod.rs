//! Turns the texture slots into two texture arrays and the uniforms of `textures.gdshaderinc`.

mod arrays;
mod layer;

pub use arrays::Compression;

use super::display::Budget;
use crate::texture::TerrainTexture;
use arrays::Arrays;
use belvedere_internal::model::controls::MAX_TEXTURES;
use belvedere_internal::model::dressing::Dressing;
use belvedere_internal::query::color::{SlotColor, linear_from_srgb};
use belvedere_internal::view::Weight;
use belvedere_internal::view::packing::Encoding;
use glam::Vec3;
use godot::classes::ShaderMaterial;
use godot::prelude::*;
use layer::Recipe;

/// How one slot is drawn.
#[derive(Clone, PartialEq)]
struct Look {
    tint: Color,
    roughness: f32,
    tiling: f32,
    far_tiling: f32,
    detiling: f32,
    strata: f32,
    variation: f32,
    /// Its index in the arrays. With none yet, it is drawn in its mean colour.
    layer: Option<usize>,
    mean: Color,
}

#[derive(Default)]
pub struct TextureSet {
    arrays: Arrays,
    looks: Vec<Look>,
    /// Without their rules, which are the terrain's business.
    dressing: Dressing,
    /// Counts the changes, so that materials know to be fed again.
    pub revision: u64,
}

impl TextureSet {
    pub fn is_empty(&self) -> bool {
        self.looks.is_empty()
    }

    pub fn has_strata(&self) -> bool {
        self.looks.iter().any(|look| look.strata > 0.0)
    }

    /// The ground textures of styles come after the terrain's own slots, and follow their lines alone.
    pub fn follow(
        &mut self,
        slots: &[Option<Gd<TerrainTexture>>],
        of_styles: &[Gd<TerrainTexture>],
        compression: Compression,
        budget: Budget,
    ) {
        let listed_count = slots.len();
        let listed = slots.iter().map(|slot| slot.clone().unwrap_or_else(TerrainTexture::new_gd));
        let added = of_styles.iter().filter(|_| listed_count > 0).cloned();
        let slots: Vec<_> = listed.chain(added).take(MAX_TEXTURES).collect();
        let slots: Vec<_> = slots.iter().map(Gd::bind).collect();
        let recipes: Vec<_> = slots.iter().map(|slot| Recipe::of(slot)).collect();
        self.arrays.follow(&recipes, compression);
        let has_new_arrays = self.arrays.advance(budget);

        let mut looks = Vec::new();
        let mut dressing = Dressing::default();
        for (index, (slot, recipe)) in slots.iter().zip(&recipes).enumerate() {
            let Some(layer) = self.arrays.layer_of(recipe) else { continue };
            // A slot whose texture has been swapped keeps the old one until the new is ready.
            let former = self.looks.get(index).filter(|_| layer.place.is_none() && self.looks.len() == slots.len());
            looks.push(Look {
                tint: slot.albedo_color,
                roughness: slot.roughness as f32,
                tiling: slot.tiling as f32,
                far_tiling: slot.far_tiling.max(0.0) as f32,
                detiling: slot.detiling as f32,
                strata: slot.strata.max(0.0).min(1.0) as f32,
                variation: slot.color_variation.max(0.0).min(2.0) as f32,
                layer: former.map_or(layer.place, |former| former.layer),
                mean: former.map_or(layer.mean, |former| former.mean),
            });
            dressing.placings.push(if index < listed_count { slot.placing() } else { slot.placing_under_line() });
        }
        self.revision += u64::from(has_new_arrays || looks != self.looks || dressing != self.dressing);
        self.looks = looks;
        self.dressing = dressing;
    }

    pub fn colors(&self) -> Vec<SlotColor> {
        let linear = |color: Color| Vec3::from([color.r, color.g, color.b].map(linear_from_srgb));
        let of_look =
            |look: &Look| SlotColor { mean: linear(look.mean) * linear(look.tint), variation: look.variation };
        self.looks.iter().map(of_look).collect()
    }

    /// `weights` are those of the picture that the material has.
    pub fn bind(&self, material: &mut ShaderMaterial, weights: &[Weight]) {
        let mut set = |name: &str, value: Variant| material.set_shader_parameter(&format!("belvedere_{name}"), &value);
        set("texture_count", (self.looks.len() as i32).to_variant());
        let shown = self.arrays.shown.as_ref();
        set("albedos", shown.map(|shown| shown.arrays[0].clone()).to_variant());
        set("surfaces", shown.map(|shown| shown.arrays[1].clone()).to_variant());
        set("is_compressed", shown.is_some_and(|shown| shown.layout.encoding != Encoding::Plain).to_variant());
        let as_int = |index: Option<usize>| index.map_or(-1, |index| index as i32);
        set("cave_slots", Vector3i::from_array(self.dressing.cave_slots().map(as_int)).to_variant());
        for (name, kind) in [("automatic_planes", Weight::Automatic as fn(_) -> _), ("painted_planes", Weight::Painted)]
        {
            let plane =
                |first: usize| as_int(weights.iter().position(|&weight| weight == kind(first)).map(|at| at / 4));
            set(name, Vector4i::from_array([0, 4, 8, 12].map(plane)).to_variant());
        }

        let of_look = |look: &Look| {
            let Color { r, g, b, .. } = look.tint;
            [
                Vector4::new(r, g, b, look.roughness),
                Vector4::new(look.tiling, look.detiling, as_int(look.layer) as f32, look.far_tiling),
                Vector4::new(look.mean.a, look.strata, look.variation, 0.0),
            ]
        };
        set("slots", self.looks.iter().flat_map(of_look).collect::<PackedVector4Array>().to_variant());
        let means = self.looks.iter().map(|look| Vector3::new(look.mean.r, look.mean.g, look.mean.b));
        set("mean_colors", means.collect::<PackedVector3Array>().to_variant());

        let mut bands = [[[0.0; 4]; 4]; MAX_TEXTURES / 4];
        for (slot, placing) in self.dressing.placings.iter().enumerate().skip(1) {
            let [least, greatest] = placing.slopes;
            let numbers = [placing.is_automatic.into(), least, greatest, 1.0 / (placing.slope_feather + 0.001)];
            bands[slot / 4].iter_mut().zip(numbers).for_each(|(row, number)| row[slot % 4] = number);
        }
        let rows = bands.as_flattened().iter().copied().map(Vector4::from_array);
        set("bands", rows.collect::<PackedVector4Array>().to_variant());
    }
}
