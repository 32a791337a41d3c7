//! Finds the maps that a stroke paints on, and makes those that are missing.

use super::slot::Slot;
use super::{Address, MAX_PAINT_SIDE, TerrainControlLayers};
use crate::control_map::TerrainControlMap;
use crate::texture::TerrainTexture;
use crate::{aftermath, convert, lost, workers};
use belvedere_internal::model::controls::default_mask_name;
use belvedere_internal::model::controls::{ControlMap, MAX_MASKS, MAX_TEXTURES, MapKind};
use belvedere_internal::tools::paint::Ink;
use glam::DVec2;
use godot::prelude::*;
use std::cell::Cell;
use std::sync::Arc;

/// The maps that one stroke paints, each with its ink.
pub type Inks = Vec<(Gd<TerrainControlMap>, Ink)>;

/// A map that was made for a stroke, or taken over from a texture, and what it replaced.
pub struct MadeMap {
    address: Address,
    pub map: Gd<TerrainControlMap>,
    unpainted: ControlMap,
    replaced: Slot,
    /// How many masks there were.
    mask_count: usize,
    /// The key of the mask that was made, which a redo gives it again.
    key: Cell<Option<u8>>,
}

impl TerrainControlLayers {
    /// The map to paint on. It is made if it is missing, and taken over if it follows a texture.
    pub fn paintable(
        &self,
        address: Address,
        extent: DVec2,
    ) -> Result<(Gd<TerrainControlMap>, Option<MadeMap>), String> {
        if matches!(address, Address::Mask(MAX_MASKS..)) {
            return Err(format!("There is no such mask. Set mask_index between 0 and {}.", MAX_MASKS - 1));
        }
        let kind = address.kind();
        let mut slots = self.settled();
        let mask_count = slots.masks.len();
        let mut replaced = slots.get(address).map_or_else(Slot::vacant, |slot| slot.clone());
        if let Some(damage) = replaced.damage(kind, &address.name()) {
            return Err(damage);
        }
        if let Some(map) = replaced.map.clone().filter(|_| replaced.is_painted()) {
            return Ok((map, None));
        }
        drop(slots);

        let size = convert::ivec2(self.resolution);
        let mut unpainted = replaced.pixels(kind, self.id()).unwrap_or_else(|| ControlMap::blank(kind, size));
        if unpainted.size().cmplt(size).any() {
            unpainted = workers::run(|| unpainted.resampled(unpainted.size().max(size)));
        }
        unpainted.set_extent(Some(extent));
        let map = TerrainControlMap::with(unpainted.clone(), self.id());
        let made = MadeMap { address, map: map.clone(), unpainted, replaced, mask_count, key: Cell::new(None) };
        self.put_in(&made);
        Ok((map, Some(made)))
    }

    pub fn has_biomes_under_cover(&self) -> bool {
        self.slots().under_cover.is_painted()
    }

    pub fn has_tint(&self, index: usize) -> bool {
        !self.slots().tint[index].is_empty()
    }

    /// Puts a made map in its place, unless someone has painted there since it was taken out.
    pub fn put_in(&self, made: &MadeMap) {
        let mut slots = self.settled();
        let is_held = slots.iter_mut().any(|(_, slot)| slot.map.as_ref() == Some(&made.map));
        let is_new = slots.get(made.address).is_none_or(|slot| slot.vacant);
        if is_held || slots.get(made.address).is_some_and(|slot| slot.is_painted()) {
            return;
        }
        slots.put(made.address, Slot::holding(made.map.clone()));
        if is_new && let Address::Mask(index) = made.address {
            // A script may have named the mask before it was painted.
            let name = slots.roll.names.get(index).filter(|name| !name.is_empty());
            let offset = slots.roll.height_offsets.get(index).unwrap_or_default();
            slots.roll.name(index, &name.map_or_else(|| default_mask_name(index), String::from), offset);
            made.key.set(Some(slots.roll.rekey(index, made.key.get())));
        }
        aftermath::emit_changed(&self.to_gd());
    }

    /// Takes a made map out again, unless another stroke has painted on it or is doing so.
    pub fn take_out(&self, made: &MadeMap) {
        let is_unpainted = made.map.bind().pixels.read(|pixels| *pixels == made.unpainted) == Some(true);
        if !is_unpainted || Arc::strong_count(&made.map.bind().in_use) > 1 {
            return;
        }
        let mut slots = self.settled();
        let place = slots.iter_mut().find(|(_, slot)| slot.map.as_ref() == Some(&made.map));
        let Some(address) = place.map(|(address, _)| address) else { return };
        slots.put(address, made.replaced.clone());
        if made.replaced.vacant
            && let Address::Mask(index) = address
        {
            slots.roll.name(index, "", 0.0);
            let last_used = slots.masks.iter().rposition(|slot| !slot.vacant);
            let count = last_used.map_or(0, |last| last + 1).max(made.mask_count);
            slots.masks.truncate(count);
            slots.roll.truncate(count);
            slots.publish();
        }
        aftermath::emit_changed(&self.to_gd());
    }

    /// Whether it is as a stroke would make it: with no map, biome, texture or channel.
    pub fn is_blank(&self) -> bool {
        let is_unpainted = |map: &Gd<TerrainControlMap>| {
            Arc::strong_count(&map.bind().in_use) == 1 && map.bind().pixels.read(ControlMap::is_blank) == Some(true)
        };
        let has_only_restored = self.own_maps().len() == usize::from(self.restored.is_some());
        has_only_restored
            && self.restored.iter().all(is_unpainted)
            && self.biomes.is_empty()
            && self.dressing().is_empty()
    }

    /// Fixes a map's extent at its first stroke, and widens it to cover a terrain that has grown since.
    pub fn fit(pixels: &mut ControlMap, extent: DVec2) {
        pixels.set_extent(pixels.extent().or(Some(extent)));
        workers::run(|| pixels.grow_to(extent, MAX_PAINT_SIDE));
    }

    /// The paint of a texture or a channel. It is made if it is missing.
    fn paint_of(
        &self,
        holder: &Gd<impl Inherits<Resource>>,
        kind: MapKind,
        name: &str,
    ) -> Result<Gd<TerrainControlMap>, String> {
        let mut holder = holder.clone().upcast::<Resource>();
        if let Some(message) = lost::message(&holder, || format!("The file of {name}")) {
            return Err(message);
        }
        let map = holder.get("paint").try_to::<Gd<TerrainControlMap>>().unwrap_or_else(|_| {
            let map =
                TerrainControlMap::with(ControlMap::blank(kind, convert::ivec2(self.resolution)), holder.instance_id());
            holder.set("paint", &map.to_variant());
            map
        });
        let damage = map.bind().damage(name);
        damage.map_or(Ok(map), Err)
    }

    pub fn channel_inks(&self, index: i32, value: i32) -> Result<Inks, String> {
        let channel = self.channels.entry(index);
        let channel = channel.ok_or(format!("There is no channel {index}. Add one, or change channel_index."))?;
        let most = if channel.bind().bits == 16 { u16::MAX } else { u8::MAX.into() };
        let value = u16::try_from(value)
            .ok()
            .filter(|&value| value <= most)
            .ok_or(format!("channel_value is {value}. Set it between 0 and {most}."))?;
        Ok(vec![(self.paint_of(&channel, MapKind::Channel, "the channel")?, Ink::Value(value))])
    }

    fn paintable_texture(&self, index: i32) -> Result<Gd<TerrainTexture>, String> {
        let texture = self.textures.entry(index).filter(|_| (index as usize) < MAX_TEXTURES);
        let texture = texture.ok_or(format!("There is no texture {index}. Add one, or change texture_index."))?;
        if let Some(message) = lost::message(texture.upcast_ref(), || format!("textures[{index}]")) {
            return Err(message);
        }
        let hidden = "The texture's paint is hidden. Show it, or choose another texture.";
        Some(texture).filter(|texture| texture.bind().paint_visible).ok_or(hidden.into())
    }

    /// A texture with none, or with an earlier slot's, gets one above `taken` and above every other slot's.
    pub fn cave_paint_id(&self, index: i32, taken: u32) -> Result<u32, String> {
        let mut texture = self.paintable_texture(index)?;
        let ids: Vec<_> =
            self.textures.iter_shared().map(|slot| slot.map_or(0, |slot| slot.bind().cave_paint_id)).collect();
        let earlier = &ids[..index as usize];
        let id = ids[index as usize];
        if id == 0 || earlier.contains(&id) {
            texture.bind_mut().cave_paint_id = ids.into_iter().fold(taken, u32::max).saturating_add(1);
        }
        Ok(texture.bind().cave_paint_id)
    }

    /// Paint is meant to be seen, so adding it claims its cells and rubs out the shown textures that lie over it.
    pub fn texture_inks(&self, index: i32, ink: Ink) -> Result<Inks, String> {
        let paint = self.paint_of(&self.paintable_texture(index)?, MapKind::Mask, "the texture")?;
        let above = self.textures.iter_shared().skip(index as usize + 1).flatten();
        let above =
            above.filter(|texture| texture.bind().paint_visible).filter_map(|texture| texture.bind().paint.clone());
        let mut inks = vec![(paint, ink)];
        for map in above.chain(self.restored.clone()).filter(|_| ink == Ink::Value(255)) {
            if map.bind().pixels.is_readable() && inks.iter().all(|(listed, _)| *listed != map) {
                inks.push((map, Ink::Value(0)));
            }
        }
        Ok(inks)
    }

    pub fn restored_inks(this: &mut Gd<Self>, ink: Ink) -> Result<Inks, String> {
        let known = this.bind().restored.clone();
        let map = known.unwrap_or_else(|| {
            let blank = ControlMap::blank(MapKind::Mask, convert::ivec2(this.bind().resolution));
            let map = TerrainControlMap::with(blank, this.instance_id());
            this.bind_mut().restored = Some(map.clone());
            map
        });
        let damage = map.bind().damage("the restored areas");
        damage.map_or(Ok(vec![(map, ink)]), Err)
    }
}
