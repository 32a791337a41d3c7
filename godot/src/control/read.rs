//! Reads the control layers into the core's plain data.

use super::{Address, MaskKeys, TerrainControlLayers};
use crate::{lost, threads};
use belvedere_internal::model::controls::{Biome, BiomeShape, ControlMap, Controls, Mask};
use belvedere_internal::model::cover::Cover;
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::dressing::Dressing;
use belvedere_internal::model::map_names::{MapId, MapNames};
use godot::classes::Curve;
use godot::prelude::*;

/// The control layers at one time.
#[derive(Default)]
pub struct Reading {
    pub controls: Controls,
    pub cover: Cover,
    pub dressing: Dressing,
    pub mask_keys: MaskKeys,
    pub map_names: MapNames,
}

impl TerrainControlLayers {
    pub fn read(&self, found: &mut Vec<Diagnostic>) -> Reading {
        let mut controls = Controls { blend_distance: self.biome_blend_distance as f32, ..Controls::default() };
        found.extend(self.refusal().map(|message| Diagnostic::new(Code::BadData, message)));
        let mut cover = Cover { biomes: self.cover_biomes(), under: None };
        let mut dressing = Dressing::default();
        self.read_maps(&mut controls, &mut cover, &mut dressing, found);
        let map_names = self.map_names();
        self.read_dressing(&mut controls, &mut dressing, &map_names, found);
        for (id, biome) in self.biomes.iter_shared().enumerate() {
            found.extend(biome.and_then(|biome| lost::diagnose(biome.upcast_ref(), || format!("biomes[{id}]"))));
        }
        let mut profile = |curve: &Option<Gd<Curve>>, owner: &dyn Fn() -> String| {
            threads::lock(&self.profiles).of(curve.as_ref()).unwrap_or_else(|()| {
                let message = format!(
                    "The height_profile of {} is not a number everywhere, so it is ignored. Reset its points.",
                    owner()
                );
                found.push(Diagnostic::new(Code::BadCurve, message));
                None
            })
        };
        controls.profile = profile(&self.height_profile, &|| "the control layers".into());
        for (id, biome) in self.biomes.iter_shared().enumerate() {
            controls.biomes.push(biome.map(|biome| {
                let biome = biome.bind();
                let profile = profile(&biome.height_profile, &|| format!("biome {id}"));
                Biome {
                    color: [biome.color.r, biome.color.g, biome.color.b].map(|channel| (channel * 255.0 + 0.5) as u8),
                    shape: BiomeShape { profile, scale: biome.height_scale as f32, offset: biome.height_offset as f32 },
                }
            }));
        }
        Reading { controls, cover, dressing, mask_keys: self.mask_keys(), map_names }
    }

    /// Returns the ids of the biomes that are cover alone.
    pub fn cover_biomes(&self) -> Vec<u8> {
        let biomes = (0..=u8::MAX).zip(self.biomes.iter_shared());
        biomes
            .filter(|(_, biome)| biome.as_ref().is_some_and(|biome| biome.bind().cover_only))
            .map(|(id, _)| id)
            .collect()
    }

    pub fn mask_keys(&self) -> MaskKeys {
        self.slots().roll.keys()
    }

    fn map_names(&self) -> MapNames {
        let slots = self.slots();
        let masks = slots.roll.identities().zip(&slots.masks).filter(|(_, slot)| !slot.vacant);
        let masks = masks.map(|((key, names), _)| (MapId::Mask(self.id().to_i64(), key), names.clone()));
        let channels = self.channels.iter_shared().flatten();
        let channels = channels.map(|channel| (MapId::Channel(channel.instance_id().to_i64()), channel.bind().names()));
        MapNames(masks.chain(channels).collect())
    }

    fn read_maps(
        &self,
        controls: &mut Controls,
        cover: &mut Cover,
        dressing: &mut Dressing,
        found: &mut Vec<Diagnostic>,
    ) {
        let mut slots = self.settled();
        let readable = slots.refusal().is_none();
        let names: Vec<_> = slots.roll.identities().map(|(_, names)| names.current.clone()).collect();
        let height_offsets = slots.roll.height_offsets.clone();
        for (address, slot) in slots.iter_mut() {
            let pixels = slot.pixels(address.kind(), self.id());
            found.extend(slot.diagnose(address.kind(), &address.name()));
            match (address, pixels) {
                (Address::Mask(_), _) if slot.vacant => controls.masks.push(Mask::default()),
                (Address::Mask(index), pixels) => {
                    if slot.is_empty() {
                        let message = format!(
                            "{} is empty, so it is zero everywhere. Paint it, assign a texture, or remove it.",
                            address.name()
                        );
                        found.push(Diagnostic::new(Code::BadTexture, message));
                    }
                    controls.masks.push(Mask {
                        name: names[index].clone(),
                        raster: if let Some(ControlMap::Mask(raster)) = pixels { Some(raster) } else { None },
                        height_offset: height_offsets.get(index).unwrap_or_default(),
                    });
                }
                (Address::Tint(index), Some(ControlMap::Mask(raster))) => dressing.tint[index] = Some(raster),
                (Address::UnderCover, Some(ControlMap::Biome(raster))) => cover.under = Some(raster),
                (_, Some(ControlMap::Biome(raster))) => controls.biome_map = Some(raster),
                (_, Some(ControlMap::SlopeLimit(raster))) => controls.slope_limit_map = Some(raster),
                _ => {}
            }
        }
        let names = slots.roll.names.len();
        let masks = controls.masks.len();
        if names > masks && readable {
            let message = format!(
                "mask_names has {names} entries for {masks} masks. Remove the spare names, or add their masks."
            );
            found.push(Diagnostic::new(Code::BadSetting, message));
        }
    }
}
