//! `TerrainControlLayers`' methods for its biomes, its masks and the extent of its paint.

use super::slot::Slot;
use super::{Address, TerrainControlLayers, masks};
use crate::biome::TerrainBiome;
use crate::{aftermath, convert};
use belvedere_internal::model::controls::{ControlMap, MAX_BIOMES, MAX_MASKS, MapKind, default_color};
use belvedere_internal::model::inputs::BUILT_IN_MASKS;
use glam::DVec2;
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainControlLayers {
    /// Adds a biome in a colour of its own, and returns its id, or -1 when all 256 are taken.
    #[func]
    pub fn add_biome(&mut self, name: GString) -> i32 {
        // Paint of a removed biome keeps its id, so a free id is reused only as a last resort.
        let next = Some(self.biomes.len()).filter(|&next| next < MAX_BIOMES);
        let Some(id) = next.or_else(|| self.biomes.iter_shared().position(|biome| biome.is_none())) else { return -1 };
        let mut biomes: Vec<_> = self.biomes.iter_shared().collect();
        biomes.resize(biomes.len().max(id + 1), None);
        biomes[id] = Some(TerrainBiome::with(&name.to_string(), default_color(id as u8)));
        self.biomes = biomes.into_iter().collect();
        self.base_mut().emit_changed();
        id as i32
    }

    /// Empties a biome's entry. The other biomes keep their ids, and its own paint becomes neutral.
    #[func]
    fn remove_biome(&mut self, id: i32) {
        self.biomes =
            (0..).zip(self.biomes.iter_shared()).map(|(place, biome)| biome.filter(|_| place != id)).collect();
        self.base_mut().emit_changed();
    }

    /// Adds an unpainted mask, and returns its index, or -1 when all 32 are taken. A name in use gets a number.
    #[func(gd_self)]
    pub fn add_mask(this: Gd<Self>, name: GString) -> i32 {
        let blank = ControlMap::blank(MapKind::Mask, convert::ivec2(this.bind().resolution));
        aftermath::read(&this, |layers| layers.add_painted_mask(&name.to_string(), blank))
            .map_or(-1, |index| index as i32)
    }

    /// Removes a mask with its paint, that in edit layers too. The other masks keep their indexes, names and height
    /// offsets.
    #[func]
    fn remove_mask(&mut self, index: i32) {
        let mut slots = self.settled();
        let Some(index) = usize::try_from(index).ok().filter(|&index| index < slots.masks.len()) else { return };
        slots.put(Address::Mask(index), Slot::vacant());
        slots.roll.retire(index);
        drop(slots);
        self.base_mut().emit_changed();
    }

    /// The index of every mask that has not been removed.
    #[func]
    pub fn get_mask_indexes(&self) -> PackedInt32Array {
        (0..).zip(&self.settled().masks).filter(|(_, slot)| !slot.vacant).map(|(index, _)| index).collect()
    }

    /// The size in metres that the paint covers, or zero before the first stroke.
    #[func]
    fn get_paint_extent(&self) -> Vector2 {
        let extents = self.painted_maps().into_iter().filter_map(|map| map.bind().pixels.read(ControlMap::extent)?);
        convert::vector2(extents.fold(DVec2::ZERO, DVec2::max))
    }

    /// Stretches all the paint to cover `extent` metres, around the terrain's centre.
    #[func]
    fn stretch_paint(&mut self, extent: Vector2) {
        if !(extent.is_finite() && extent.x > 0.0 && extent.y > 0.0) {
            return godot_error!("The paint cannot be stretched to {extent}. Give both sides in metres, above zero.");
        }
        let now = convert::dvec2(self.get_paint_extent());
        let wanted = convert::dvec2(extent);
        for map in self.painted_maps() {
            map.bind().pixels.change(|pixels| pixels.set_extent(pixels.extent().map(|extent| extent / now * wanted)));
        }
        self.base_mut().emit_changed();
    }

    /// The resources that hold the pixels, by names such as `biome` and `mask_0`, for saving them as files.
    #[func]
    fn get_control_maps(&self) -> VarDictionary {
        self.control_maps().iter().map(|(name, map)| (name.to_variant(), map.to_variant())).collect()
    }

    /// The colour of a mask, whether or not it has an entry in [member mask_colors].
    #[func]
    pub fn get_mask_color(&self, index: i32) -> Color {
        let chosen = usize::try_from(index).ok().and_then(|index| self.slots().roll.colors.get(index));
        chosen.unwrap_or_else(|| masks::default_color(index))
    }

    /// The colour of a biome id, whether or not it has an entry in [member biomes].
    #[func]
    fn get_biome_color(&self, id: i32) -> Color {
        let [red, green, blue] = default_color(id as u8);
        self.biomes.entry(id).map_or(Color::from_rgba8(red, green, blue, 255), |biome| biome.bind().color)
    }
}

impl TerrainControlLayers {
    /// Returns the new mask's index, unless all are taken.
    pub(super) fn add_painted_mask(&self, name: &str, pixels: ControlMap) -> Option<usize> {
        if self.refusal().is_some() {
            return None;
        }
        let mut slots = self.settled();
        let vacancy = slots.masks.iter().position(|slot| slot.vacant);
        let index = Some(vacancy.unwrap_or(slots.masks.len())).filter(|&index| index < MAX_MASKS)?;
        let is_free = |name: &String| !BUILT_IN_MASKS.contains(&name.as_str()) && !slots.roll.names.contains(name);
        let name = [name.into()].into_iter().chain((2..).map(|number| format!("{name}_{number}"))).find(is_free)?;
        slots.put(Address::Mask(index), Slot::painted(pixels, self.id()));
        slots.roll.name(index, &name, 0.0);
        aftermath::emit_changed(&self.to_gd());
        Some(index)
    }
}
