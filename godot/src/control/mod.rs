//! The `TerrainControlLayers` resource: its properties, and the palette's operations.

mod api_files;
mod dressing;
mod map;
mod profiles;
mod read;
mod slot;
mod slots;
mod texture;

pub use dressing::Inks;
pub use map::TerrainControlMap;
pub use slots::Address;
pub use texture::image_of;

use crate::biome::TerrainBiome;
use crate::channel::TerrainChannel;
use crate::convert;
use crate::list::List;
use crate::texture::TerrainTexture;
use belvedere_core::inputs::BUILT_IN_MASKS;
use belvedere_core::paint::{ControlMap, MAX_BIOMES, MAX_MASKS, MapKind, default_color};
use glam::DVec2;
use godot::classes::{Curve, Resource, Texture2D};
use godot::prelude::*;
use profiles::Profiles;
use slot::Slot;
use slots::Slots;
use std::cell::{RefCell, RefMut};

/// The most pixels along the side of a painted map.
const MAX_PAINT_SIDE: i32 = 8192;

/// What artists paint on a terrain: biomes, slope limits and masks.
///
/// It owns its pixels. An assigned texture is read into them, and read again when it changes, until it is painted
/// over. The texture itself is never written. Reading a painted map's property gives a copy of it as a texture.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainControlLayers {
    /// The pixels along X and Z of painted maps, whatever the terrain's resolution. Changing it resamples the paint.
    #[export(range = (2.0, 8192.0, 1.0, suffix = "px"))]
    #[var(set)]
    #[init(val = Vector2i::new(1024, 1024))]
    pub resolution: Vector2i,

    /// Remaps the base height wherever a biome has no profile of its own. Its domain spans base 0 to 1.
    #[export]
    height_profile: Option<Gd<Curve>>,

    /// The biomes by id. An id with no entry is neutral, and can still be painted and queried.
    #[export_group(name = "Biomes")]
    #[export]
    biomes: List<Option<Gd<TerrainBiome>>>,

    /// Red is the biome id, green a second id, and blue the second's share. A grey id map works too.
    #[export]
    #[var(get, set, usage_flags = [EDITOR])]
    biome_map: PhantomVar<Option<Gd<Texture2D>>>,

    /// The width in metres over which one biome's ground turns into the next one's.
    #[export(range = (0.0, 200.0, 0.5, or_greater, suffix = "m"))]
    #[init(val = 32.0)]
    biome_blend_distance: f64,

    /// Red from 0 to 1 is a limit from 0° to 90°, so white is no limit.
    #[export_group(name = "Slope Limits")]
    #[export]
    #[var(get, set, usage_flags = [EDITOR])]
    slope_limit_map: PhantomVar<Option<Gd<Texture2D>>>,

    /// Up to 32 masks. A mask's value is red times alpha.
    #[export_group(name = "Masks")]
    #[export]
    #[var(get, set, usage_flags = [EDITOR])]
    mask_layers: PhantomVar<List<Option<Gd<Texture2D>>>>,

    /// The name of each mask, as in the map `mask:NAME`. A mask with none is `mask_INDEX`.
    #[export]
    mask_names: List<GString>,

    /// The colour of each mask in the palette and the overlay. A mask with none has one of its own.
    #[export]
    mask_colors: PackedColorArray,

    /// Metres that each mask adds to the ground where it is full.
    #[export]
    mask_height_offsets: PackedFloat32Array,

    /// Up to 16 texture slots, bottom first. With any, the default material draws them instead of biome colours.
    #[export_group(name = "Textures and Channels")]
    #[export]
    pub textures: List<Option<Gd<TerrainTexture>>>,

    /// Named maps of whole numbers, for a game's own use.
    #[export]
    pub channels: List<Option<Gd<TerrainChannel>>>,

    /// Where painted textures have been handed back to the automatic ones.
    #[var(usage_flags = [STORAGE])]
    restored: Option<Gd<TerrainControlMap>>,

    /// The stored form of all the maps, with a format version.
    #[var(get, set, usage_flags = [STORAGE])]
    maps: PhantomVar<VarDictionary>,

    slots: RefCell<Slots>,
    profiles: RefCell<Profiles>,
    base: Base<Resource>,
}

#[godot_api]
impl TerrainControlLayers {
    /// Sets [member resolution], and resamples the painted maps.
    #[func]
    fn set_resolution(&mut self, resolution: Vector2i) {
        let size = convert::ivec2(resolution);
        if size.min_element() < 2 || size.max_element() > MAX_PAINT_SIDE {
            return godot_error!(
                "resolution is {resolution}, so it was not changed. Set each side between 2 and {MAX_PAINT_SIDE}."
            );
        }
        if std::mem::replace(&mut self.resolution, resolution) != resolution {
            self.painted_maps().iter_mut().for_each(|map| map.bind_mut().resize(size));
            self.base_mut().emit_changed();
        }
    }

    /// Returns [member biome_map].
    #[func]
    fn get_biome_map(&self) -> Option<Gd<Texture2D>> {
        self.slots().biome.texture()
    }

    /// Sets [member biome_map].
    #[func]
    fn set_biome_map(&mut self, texture: Option<Gd<Texture2D>>) {
        self.assign(Address::Biome, texture);
    }

    /// Returns [member slope_limit_map].
    #[func]
    fn get_slope_limit_map(&self) -> Option<Gd<Texture2D>> {
        self.slots().slope_limit.texture()
    }

    /// Sets [member slope_limit_map].
    #[func]
    fn set_slope_limit_map(&mut self, texture: Option<Gd<Texture2D>>) {
        self.assign(Address::SlopeLimit, texture);
    }

    /// Returns [member mask_layers].
    #[func]
    fn get_mask_layers(&self) -> List<Option<Gd<Texture2D>>> {
        List(self.slots().mask_textures())
    }

    /// Sets [member mask_layers].
    #[func]
    fn set_mask_layers(&mut self, textures: List<Option<Gd<Texture2D>>>) {
        // The array may be the shared one, which is about to be rewritten.
        let textures = textures.duplicate_shallow();
        self.slots().set_mask_textures(textures, self.id());
        self.base_mut().emit_changed();
    }

    /// Returns [member maps].
    #[func]
    fn get_maps(&self) -> VarDictionary {
        self.read_textures().store()
    }

    /// Sets [member maps].
    #[func]
    fn set_maps(&mut self, maps: VarDictionary) {
        self.slots.borrow_mut().restore(&maps, self.id());
        self.base_mut().emit_changed();
    }

    /// Adds a biome in a colour of its own, and returns its id, or -1 when all 256 are taken.
    #[func]
    fn add_biome(&mut self, name: GString) -> i32 {
        // Paint of a removed biome keeps its id, so a free id is reused only as a last resort.
        let next = Some(self.biomes.len()).filter(|&next| next < MAX_BIOMES);
        let Some(id) = next.or_else(|| self.biomes.iter_shared().position(|biome| biome.is_none())) else { return -1 };
        let (mut biome, [red, green, blue]) = (TerrainBiome::new_gd(), default_color(id as u8));
        biome.set_name(&name);
        biome.bind_mut().color = Color::from_rgba8(red, green, blue, 255);
        let mut biomes: Vec<_> = self.biomes.iter_shared().collect();
        biomes.resize(biomes.len().max(id + 1), None);
        biomes[id] = Some(biome);
        self.biomes = biomes.into_iter().collect();
        self.base_mut().emit_changed();
        id as i32
    }

    /// Empties a biome's entry. The other biomes keep their ids, and its own paint becomes neutral.
    #[func]
    fn remove_biome(&mut self, id: i32) {
        self.biomes = (0..).zip(self.biomes.iter_shared()).map(|(own, biome)| biome.filter(|_| own != id)).collect();
        self.base_mut().emit_changed();
    }

    /// Adds an unpainted mask, and returns its index, or -1 when all 32 are taken. A name in use gets a number.
    #[func]
    fn add_mask(&mut self, name: GString) -> i32 {
        let masks = self.slots().masks.iter().map(|slot| slot.vacant).collect::<Vec<_>>();
        let index = masks.iter().position(|&vacant| vacant).unwrap_or(masks.len());
        if index >= MAX_MASKS || self.slots().refusal().is_some() {
            return -1;
        }
        let is_free = |name: &String| !BUILT_IN_MASKS.contains(&name.as_str()) && !self.mask_names.contains(name);
        let name = [name.to_string()].into_iter().chain((2..).map(|number| format!("{name}_{number}"))).find(is_free);
        let blank = ControlMap::blank(MapKind::Mask, convert::ivec2(self.resolution));
        self.replace_mask(index, Slot::painted(blank, self.id()), &name.unwrap_or_default());
        index as i32
    }

    /// Removes a mask with its paint. The other masks keep their indexes, names and height offsets.
    #[func]
    fn remove_mask(&mut self, index: i32) {
        if (index as usize) < self.slots().masks.len() {
            self.replace_mask(index as usize, Slot::vacant(), "");
        }
    }

    /// The index of every mask that has not been removed.
    #[func]
    fn get_mask_indexes(&self) -> PackedInt32Array {
        (0..).zip(&self.slots().masks).filter(|(_, slot)| !slot.vacant).map(|(index, _)| index).collect()
    }

    /// The size in metres that the paint covers, or zero before the first stroke.
    #[func]
    fn get_paint_extent(&self) -> Vector2 {
        let extents = self.painted_maps().into_iter().filter_map(|map| map.bind().pixels.value.as_ref()?.extent());
        convert::vector2(extents.fold(DVec2::ZERO, DVec2::max))
    }

    /// Stretches all the paint to cover `extent` metres, around the terrain's centre.
    #[func]
    fn stretch_paint(&mut self, extent: Vector2) {
        if !(extent.is_finite() && extent.x > 0.0 && extent.y > 0.0) {
            return godot_error!("The paint cannot be stretched to {extent}. Give both sides in metres, above zero.");
        }
        let [now, wanted] =
            [self.get_paint_extent(), extent].map(|extent| DVec2::new(extent.x.into(), extent.y.into()));
        for mut map in self.painted_maps() {
            if let Some(pixels) = &mut map.bind_mut().pixels.value {
                pixels.set_extent(pixels.extent().map(|own| own / now * wanted));
            }
        }
        self.base_mut().emit_changed();
    }

    /// The resources that hold the pixels, by names such as `biome` and `mask_0`, for saving them as files.
    #[func]
    fn get_control_maps(&self) -> VarDictionary {
        let mut maps = VarDictionary::new();
        for (address, slot) in self.read_textures().iter_mut() {
            let name = if let Address::Mask(index) = address {
                format!("mask_{index}")
            } else {
                address.name().replace("_map", "")
            };
            if let Some(map) = &slot.map {
                maps.set(name.as_str(), map);
            }
        }
        self.dressing_maps().iter().for_each(|(name, map)| maps.set(name.as_str(), map));
        maps
    }

    /// The colour of a mask, whether or not it has an entry in [member mask_colors].
    #[func]
    pub fn get_mask_color(&self, index: i32) -> Color {
        let hue = (0.9 + f64::from(index) * 0.382).rem_euclid(1.0);
        self.mask_colors.get(index as usize).unwrap_or_else(|| Color::from_hsv(hue, 0.6, 1.0))
    }

    /// The colour of a biome id, whether or not it has an entry in [member biomes].
    #[func]
    fn get_biome_color(&self, id: i32) -> Color {
        let [red, green, blue] = default_color(id as u8);
        self.biomes
            .get(id as usize)
            .flatten()
            .map_or(Color::from_rgba8(red, green, blue, 255), |biome| biome.bind().color)
    }
}

impl TerrainControlLayers {
    fn id(&self) -> InstanceId {
        self.base().instance_id()
    }

    fn slots(&self) -> RefMut<'_, Slots> {
        let mut slots = self.slots.borrow_mut();
        slots.read_back(self.id());
        slots
    }

    /// The slots, with every assigned texture read.
    fn read_textures(&self) -> RefMut<'_, Slots> {
        let mut slots = self.slots();
        slots.iter_mut().for_each(|(address, slot)| drop(slot.pixels(address.kind(), self.id())));
        slots
    }

    fn painted_maps(&self) -> Vec<Gd<TerrainControlMap>> {
        let own = self.dressing_maps().into_iter().map(|(_, map)| map);
        self.slots()
            .iter_mut()
            .filter(|(_, slot)| slot.is_painted())
            .filter_map(|(_, slot)| slot.map.clone())
            .chain(own)
            .collect()
    }

    fn assign(&mut self, address: Address, texture: Option<Gd<Texture2D>>) {
        if let Some(slot) = self
            .slots()
            .get(address)
            .filter(|slot| texture.is_none() || !(slot.is(texture.as_ref()) || slot.outlasts(texture.as_ref())))
        {
            *slot = Slot::assigned(texture, self.id());
        }
        self.base_mut().emit_changed();
    }

    fn replace_mask(&mut self, index: usize, slot: Slot, name: &str) {
        let mut slots = self.slots();
        let count = slots.masks.len().max(index + 1);
        slots.masks.resize_with(count, Slot::vacant);
        slots.masks[index] = slot;
        slots.publish();
        drop(slots);
        // New arrays, since the undo history may hold the old ones.
        let mut names: Vec<_> = self.mask_names.iter_shared().collect();
        names.resize(names.len().max(index + 1), GString::new());
        names[index] = name.into();
        self.mask_names = names.into_iter().collect();
        self.mask_height_offsets.resize(self.mask_height_offsets.len().max(count));
        self.mask_height_offsets[index] = 0.0;
        self.base_mut().emit_changed();
    }

    /// The map to paint on, made if it is missing, and taken over if it follows a texture.
    pub fn paintable(&mut self, address: Address, extent: DVec2) -> Result<Gd<TerrainControlMap>, String> {
        let (kind, owner, size) = (address.kind(), self.id(), convert::ivec2(self.resolution));
        let mut slots = self.slots();
        if let Some(refusal) = slots.refusal().or_else(|| slots.get(address)?.damage(kind, &address.name())) {
            return Err(refusal);
        }
        if let Some(map) = slots.get(address).filter(|slot| slot.is_painted()).and_then(|slot| slot.map.clone()) {
            return Ok(map);
        }
        let mut pixels =
            slots.get(address).and_then(|slot| slot.pixels(kind, owner)).unwrap_or(ControlMap::blank(kind, size));
        if pixels.size().cmplt(size).any() {
            pixels = crate::workers::run(|| pixels.resampled(pixels.size().max(size)));
        }
        pixels.set_extent(Some(extent));
        let slot = Slot::painted(pixels, owner);
        let map = slot.map.clone().ok_or("")?;
        match (slots.get(address).filter(|own| !own.vacant), address) {
            (Some(own), _) => {
                *own = slot;
                slots.publish();
            }
            (None, Address::Mask(index @ ..MAX_MASKS)) => {
                drop(slots);
                let name = self.mask_names.get(index).filter(|name| !name.is_empty());
                let offset = self.mask_height_offsets.get(index).unwrap_or_default();
                self.replace_mask(index, slot, &name.map_or(format!("mask_{index}"), String::from));
                self.mask_height_offsets[index] = offset;
            }
            (None, _) => return Err(format!("There is no such mask. Set mask_index between 0 and {}.", MAX_MASKS - 1)),
        }
        Ok(map)
    }

    /// Fixes a map's extent at its first stroke, and widens it to cover a terrain that has grown since.
    pub fn fit(pixels: &mut ControlMap, extent: DVec2) {
        pixels.set_extent(pixels.extent().or(Some(extent)));
        crate::workers::run(|| pixels.grow_to(extent, MAX_PAINT_SIDE));
    }
}
