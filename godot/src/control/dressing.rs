//! The maps that textures and channels own: reading them, and making them for a stroke.

use super::{TerrainControlLayers, TerrainControlMap};
use crate::texture::TerrainTexture;
use belvedere_core::diagnostic::{Code, Diagnostic};
use belvedere_core::paint::stroke::Ink;
use belvedere_core::paint::{Channel, ControlMap, Controls, MAX_TEXTURES, MapKind, TextureSlot};
use godot::prelude::*;

type Held = Option<Gd<TerrainControlMap>>;
/// The maps that one stroke paints, each with its ink.
pub type Inks = Vec<(Gd<TerrainControlMap>, Ink)>;

fn pixels(map: &Held, name: &str, found: &mut Vec<Diagnostic>) -> Option<ControlMap> {
    let map = map.as_ref()?;
    found.extend(damage(map, name).map(|message| Diagnostic::new(Code::BadData, message)));
    map.bind().pixels.value.clone()
}

fn damage(map: &Gd<TerrainControlMap>, name: &str) -> Option<String> {
    let error = map.bind().get_error();
    (!error.is_empty()).then(|| format!("The paint of {name} ({}) cannot be used or edited: {error}.", map.get_path()))
}

impl TerrainControlLayers {
    /// By the names that their files get.
    pub(super) fn dressing_maps(&self) -> Vec<(String, Gd<TerrainControlMap>)> {
        let textures = self
            .textures
            .iter_shared()
            .enumerate()
            .map(|(index, slot)| (format!("texture_{index}"), slot.and_then(|slot| slot.bind().paint.clone())));
        let channels = self
            .channels
            .iter_shared()
            .enumerate()
            .map(|(index, own)| (format!("channel_{index}"), own.and_then(|own| own.bind().paint.clone())));
        textures
            .chain(channels)
            .chain([("restored".into(), self.restored.clone())])
            .filter_map(|(name, map)| Some((name, map?)))
            .collect()
    }

    pub(super) fn read_dressing(&self, controls: &mut Controls, found: &mut Vec<Diagnostic>) {
        let mask = |map: Option<ControlMap>| if let Some(ControlMap::Mask(raster)) = map { Some(raster) } else { None };
        controls.restored = mask(pixels(&self.restored, "the restored areas", found));
        for slot in self.textures.iter_shared() {
            let read = slot.map(|slot| {
                let own = slot.bind();
                TextureSlot {
                    biomes: if own.auto_enabled { own.auto_biomes.to_vec() } else { Vec::new() },
                    map: if own.auto_enabled { own.auto_map.to_string() } else { String::new() },
                    paint: mask(pixels(&own.paint, "a texture", found)).filter(|_| own.paint_visible),
                    carve_depth: own.paint_carve_depth as f32,
                    cave_paint_id: if own.paint_visible { own.cave_paint_id } else { 0 },
                }
            });
            controls.textures.push(read.unwrap_or_default());
        }
        for channel in self.channels.iter_shared().flatten() {
            let raster = if let Some(ControlMap::Channel(raster)) = pixels(&channel.bind().paint, "a channel", found) {
                Some(raster)
            } else {
                None
            };
            controls.channels.push(Channel { name: channel.get_name().into(), raster });
        }
    }

    fn ready(&self, held: &mut Held, kind: MapKind, name: &str) -> Result<Gd<TerrainControlMap>, String> {
        let map = held.get_or_insert_with(|| {
            TerrainControlMap::with(ControlMap::blank(kind, crate::convert::ivec2(self.resolution)), self.id())
        });
        damage(map, name).map_or(Ok(map.clone()), Err)
    }

    pub fn channel_inks(&self, index: i32, value: i32) -> Result<Inks, String> {
        let mut channel = self
            .channels
            .get(index as usize)
            .flatten()
            .ok_or(format!("There is no channel {index}. Add one, or change channel_index."))?;
        let most = if channel.bind().bits == 16 { u16::MAX } else { u8::MAX.into() };
        let value = u16::try_from(value)
            .ok()
            .filter(|&value| value <= most)
            .ok_or(format!("channel_value is {value}. Set it between 0 and {most}."))?;
        Ok(vec![(self.ready(&mut channel.bind_mut().paint, MapKind::Channel, "the channel")?, Ink::Value(value))])
    }

    fn paintable_texture(&self, index: i32) -> Result<Gd<TerrainTexture>, String> {
        let slot = self.textures.get(index as usize).flatten().filter(|_| (index as usize) < MAX_TEXTURES);
        let slot = slot.ok_or(format!("There is no texture {index}. Add one, or change texture_index."))?;
        let hidden = "The texture's paint is hidden. Show it, or choose another texture.";
        Some(slot).filter(|slot| slot.bind().paint_visible).ok_or(hidden.into())
    }

    /// A texture with none, or with an earlier slot's, gets one above `taken` and above every other slot's.
    pub fn cave_paint_id(&self, index: i32, taken: u32) -> Result<u32, String> {
        let mut slot = self.paintable_texture(index)?;
        let ids: Vec<_> =
            self.textures.iter_shared().map(|own| own.map_or(0, |own| own.bind().cave_paint_id)).collect();
        if ids[index as usize] == 0 || ids[..index as usize].contains(&ids[index as usize]) {
            slot.bind_mut().cave_paint_id = ids.into_iter().fold(taken, u32::max).saturating_add(1);
        }
        Ok(slot.bind().cave_paint_id)
    }

    /// Paint is meant to be seen, so adding it claims its cells and rubs out the shown textures that lie over it.
    pub fn texture_inks(&self, index: i32, ink: Ink) -> Result<Inks, String> {
        let mut slot = self.paintable_texture(index)?;
        let own = self.ready(&mut slot.bind_mut().paint, MapKind::Mask, "the texture")?;
        let above =
            self.textures.iter_shared().skip(index as usize + 1).flatten().filter(|slot| slot.bind().paint_visible);
        let rubbed = above.filter_map(|slot| slot.bind().paint.clone()).chain(self.restored.clone());
        let rubbed = rubbed.filter(|map| ink == Ink::Value(255) && *map != own && damage(map, "").is_none());
        Ok([(own.clone(), ink)].into_iter().chain(rubbed.map(|map| (map, Ink::Value(0)))).collect())
    }

    pub fn restored_inks(&mut self, ink: Ink) -> Result<Inks, String> {
        let mut restored = self.restored.clone();
        let map = self.ready(&mut restored, MapKind::Mask, "the restored areas")?;
        self.restored = restored;
        Ok(vec![(map, ink)])
    }
}
