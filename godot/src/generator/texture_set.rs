//! Packs the texture slots into two texture arrays and a few uniforms, again only for what has changed.

use crate::control::image_of;
use crate::images::{Pixels, image};
use crate::texture::TerrainTexture;
use crate::watch::Watch;
use belvedere_internal::model::controls::MAX_TEXTURES;
use belvedere_internal::view::Weight;
use glam::IVec2;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, ShaderMaterial, Texture2D, Texture2DArray};
use godot::prelude::*;
use rayon::prelude::*;

/// Every slot is resized to the largest texture's side, up to this.
const LARGEST: i32 = 2048;

/// One slot's albedo, height, normal, roughness and occlusion textures, and what they were packed into.
#[derive(Default)]
struct Packed {
    sources: [Option<Watch<Texture2D>>; 5],
    channels: [usize; 2],
    /// Albedo with height, and normal with roughness and occlusion.
    images: Option<[Gd<Image>; 2]>,
}

impl Packed {
    fn follow(&mut self, slot: &TerrainTexture) {
        let wanted = [
            &slot.albedo_texture,
            &slot.height_texture,
            &slot.normal_texture,
            &slot.roughness_texture,
            &slot.ao_texture,
        ];
        let channels = [slot.roughness_channel, slot.ao_channel].map(|channel| channel.clamp(0, 3) as usize);
        let mut changed = std::mem::replace(&mut self.channels, channels) != channels;
        for (source, wanted) in self.sources.iter_mut().zip(wanted) {
            if source.as_ref().map(|watch| &watch.resource) != wanted.as_ref() {
                *source = wanted.clone().map(Watch::new);
                changed = true;
            }
            changed |= source.as_mut().is_some_and(Watch::take_change);
        }
        self.images.take_if(|_| changed);
    }

    fn pack(&self, side: i32) -> Option<[Gd<Image>; 2]> {
        let read = |source: &Option<Watch<Texture2D>>| {
            let mut copy = Image::new_gd();
            copy.copy_from(&image_of(&source.as_ref()?.resource).filter(|image| !image.is_empty())?);
            (!copy.is_compressed() || copy.decompress() == godot::global::Error::OK).then_some(())?;
            copy.clear_mipmaps();
            copy.convert(Format::RGBA8);
            copy.resize_ex(side, side).interpolation(Interpolation::TRILINEAR).done();
            Pixels::of(&copy, false)
        };
        let [albedo, height, normal, roughness, ao] = self.sources.each_ref().map(read);
        let channels = self.channels;
        let texel = |index: i32| {
            let at = |pixels: &Option<Pixels>, or: [f32; 4]| {
                pixels.as_ref().map_or(or, |pixels| pixels.at(IVec2::new(index % side, index / side)))
            };
            let [r, g, b, _] = at(&albedo, [1.0; 4]);
            let [x, y, ..] = at(&normal, [0.5; 4]);
            let height = at(&height, [if albedo.is_some() { (r + g + b) / 3.0 } else { 0.5 }; 4])[0];
            let bytes = |values: [f32; 4]| values.map(|value| (value * 255.0 + 0.5) as u8);
            (
                bytes([r, g, b, height]),
                bytes([x, y, at(&roughness, [1.0; 4])[channels[0]], at(&ao, [1.0; 4])[channels[1]]]),
            )
        };
        let (colors, surfaces): (Vec<_>, Vec<_>) =
            crate::workers::run(|| (0..side * side).into_par_iter().map(texel).unzip());
        let made = |texels: Vec<[u8; 4]>| {
            let mut made = image(IVec2::splat(side), Format::RGBA8, false, texels.as_flattened())?;
            made.generate_mipmaps();
            Some(made)
        };
        Some([made(colors)?, made(surfaces)?])
    }
}

#[derive(Default)]
pub struct TextureSet {
    slots: Vec<Packed>,
    arrays: Vec<Gd<Texture2DArray>>,
    /// For each slot: its tint and roughness; its tiling, detiling and whether it is automatic; its slope band.
    numbers: Vec<[Vector4; 3]>,
    /// The slots that cover caves' floors, walls and roofs, or -1.
    cave_slots: Vector3i,
    /// Counts the changes, so that materials know to be fed again.
    pub revision: u64,
}

impl TextureSet {
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The ground textures of styles come after the terrain's own slots, and follow their lines alone.
    pub fn follow(&mut self, slots: &[Option<Gd<TerrainTexture>>], of_styles: &[Gd<TerrainTexture>]) {
        let listed_count = slots.len();
        let listed = slots.iter().map(|slot| slot.clone().unwrap_or_else(TerrainTexture::new_gd));
        let added = of_styles.iter().filter(|_| listed_count > 0).cloned();
        let slots: Vec<_> = listed.chain(added).take(MAX_TEXTURES).collect();
        let resized = self.slots.len() != slots.len();
        self.slots.resize_with(slots.len(), Packed::default);
        self.slots.iter_mut().zip(&slots).for_each(|(packed, slot)| packed.follow(&slot.bind()));
        if resized || self.slots.iter().any(|packed| packed.images.is_none()) {
            self.pack();
        }
        let numbers = slots.iter().enumerate().map(|(index, slot)| {
            let is_of_style = index >= listed_count;
            let settings = slot.bind();
            let Color { r, g, b, .. } = settings.albedo_color;
            let band = if is_of_style { Vector2::new(0.0, 90.0) } else { settings.auto_slope_range };
            let is_automatic = settings.auto_enabled || is_of_style;
            let tiling = Vector4::new(settings.tiling as f32, settings.detiling as f32, is_automatic.into(), 0.0);
            [
                Vector4::new(r, g, b, settings.roughness as f32),
                tiling,
                Vector4::new(band.x, band.y, settings.auto_slope_feather as f32, 0.0),
            ]
        });
        let numbers: Vec<_> = numbers.collect();
        let [floor, wall, roof] =
            [1, 2, 4].map(|bit| slots.iter().rposition(|slot| slot.bind().auto_cave_surfaces & bit != 0));
        let cave_slots =
            Vector3i::from_array([floor.or(wall), wall, roof.or(wall)].map(|slot| slot.map_or(-1, |slot| slot as i32)));
        self.revision += u64::from((&numbers, cave_slots) != (&self.numbers, self.cave_slots));
        self.numbers = numbers;
        self.cave_slots = cave_slots;
    }

    fn pack(&mut self) {
        let sources = self.slots.iter().flat_map(|packed| packed.sources.iter().flatten());
        let largest =
            sources.map(|watch| watch.resource.get_width().max(watch.resource.get_height())).max().unwrap_or_default();
        let side = (largest.clamp(4, LARGEST) as u32).next_power_of_two() as i32;
        for packed in self
            .slots
            .iter_mut()
            .filter(|packed| packed.images.as_ref().is_none_or(|images| images[0].get_width() != side))
        {
            packed.images = packed.pack(side);
        }
        let array = |which: usize| {
            let mut array = Texture2DArray::new_gd();
            array.create_from_images(
                &self.slots.iter().filter_map(|packed| Some(packed.images.as_ref()?[which].clone())).collect(),
            );
            array
        };
        self.arrays = if self.is_empty() { Vec::new() } else { vec![array(0), array(1)] };
        self.revision += 1;
    }

    pub fn bind(&self, material: &mut ShaderMaterial, weights: &[Weight]) {
        material.set_shader_parameter("belvedere_texture_count", &(self.slots.len() as i32).to_variant());
        material.set_shader_parameter("belvedere_weight_count", &(weights.len() as i32).to_variant());
        material.set_shader_parameter("belvedere_cave_slots", &self.cave_slots.to_variant());
        for (name, array) in ["belvedere_albedos", "belvedere_surfaces"].into_iter().zip(&self.arrays) {
            material.set_shader_parameter(name, &array.to_variant());
        }
        let place =
            |weight: Weight| weights.iter().position(|&listed| listed == weight).map_or(-1.0, |place| place as f32);
        let numbers = self.numbers.iter().enumerate().flat_map(|(slot, &[tint, tiling, band])| {
            [
                tint,
                Vector4 { w: place(Weight::Automatic(slot)), ..tiling },
                Vector4 { w: place(Weight::Painted(slot)), ..band },
            ]
        });
        material.set_shader_parameter("belvedere_slots", &numbers.collect::<PackedVector4Array>().to_variant());
    }
}
