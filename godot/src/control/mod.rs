//! The `TerrainControlLayers` resource: its properties, and the palette's operations.

mod api_files;
mod dressing;
mod masks;
mod painting;
mod profiles;
mod read;
mod slot;
mod slots;
mod texture;

pub use masks::MaskKeys;
pub use painting::{Inks, MadeMap};
pub use read::Reading;
pub use slots::Address;
pub use texture::image_of;

use crate::biome::TerrainBiome;
use crate::channel::TerrainChannel;
use crate::control_map::TerrainControlMap;
use crate::copying::Copying;
use crate::list::List;
use crate::texture::TerrainTexture;
use crate::{aftermath, convert, lost, threads};
use belvedere_internal::model::controls::{ControlMap, MAX_BIOMES, MAX_MASKS, MapKind, default_color};
use belvedere_internal::model::inputs::BUILT_IN_MASKS;
use glam::DVec2;
use godot::classes::{Curve, Resource, Texture2D};
use godot::prelude::*;
use profiles::Profiles;
use slot::Slot;
use slots::Slots;
use std::sync::{Mutex, MutexGuard};

/// The most pixels along the side of a painted map.
const MAX_PAINT_SIDE: i32 = 8192;

/// What artists paint on a terrain: biomes, slope limits and masks.
///
/// It owns its pixels. An assigned texture is read into them, and read again when it changes, until it is painted
/// over. The texture itself is never written. Reading a painted map's property gives a copy of it as a texture.
///
/// A duplicate has its own paint of every kind, and so its own textures and channels.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainControlLayers {
    /// Internal, and always false. `duplicate()` sets it, which tells the new resource to take its own paint.
    #[var(get, set, usage_flags = [STORAGE])]
    copy_marker: PhantomVar<bool>,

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
    #[var(set)]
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

    /// Up to 32 masks. A mask's value is red times alpha. When they are reordered or one is taken out, their names,
    /// colours and offsets follow by the next build or save, unless you have changed those too.
    #[export_group(name = "Masks")]
    #[export]
    #[var(get, set, usage_flags = [EDITOR])]
    mask_layers: PhantomVar<List<Option<Gd<Texture2D>>>>,

    /// The name of each mask, as in the map `mask:NAME`. A mask with none is `mask_INDEX`. Rules follow a renamed mask.
    #[export]
    #[var(get, set)]
    mask_names: PhantomVar<List<GString>>,

    /// The colour of each mask in the palette and the overlay. A mask with none has one of its own.
    #[export]
    #[var(get, set)]
    mask_colors: PhantomVar<PackedColorArray>,

    /// Metres that each mask adds to the ground where it is full.
    #[export]
    #[var(get, set)]
    mask_height_offsets: PhantomVar<PackedFloat32Array>,

    /// Up to 16 texture slots, bottom first. With any, the default material draws them instead of biome colours.
    #[export_group(name = "Textures and Channels")]
    #[export]
    #[var(set)]
    pub textures: List<Option<Gd<TerrainTexture>>>,

    /// Named maps of whole numbers, for a game's own use.
    #[export]
    #[var(set)]
    pub channels: List<Option<Gd<TerrainChannel>>>,

    /// Where painted textures have been handed back to the automatic ones.
    #[var(set, usage_flags = [STORAGE])]
    restored: Option<Gd<TerrainControlMap>>,

    /// The stored form of all the maps, with a format version.
    #[var(get, set, usage_flags = [STORAGE])]
    maps: PhantomVar<VarDictionary>,

    copying: Copying,
    /// No user's code runs while this is locked.
    slots: Mutex<Slots>,
    profiles: Mutex<Profiles>,
    base: Base<Resource>,
}

#[godot_api]
impl TerrainControlLayers {
    /// Internal: always false. It is the first property that a copy or a save reads, so the masks settle here.
    #[func]
    fn get_copy_marker(&self) -> bool {
        drop(self.settled());
        false
    }

    /// Internal: notes that a copy is being made.
    #[func]
    fn set_copy_marker(&mut self, _marker: bool) {
        self.copying.start();
    }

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
            self.painted_maps().iter().for_each(|map| map.bind().resize(size));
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

    /// Returns [member mask_names].
    #[func]
    fn get_mask_names(&self) -> List<GString> {
        List(self.slots().roll.names.clone())
    }

    /// Sets [member mask_names].
    #[func]
    fn set_mask_names(&mut self, names: List<GString>) {
        self.slots().roll.names = if self.is_copy() { names.duplicate_shallow() } else { names.0 };
    }

    /// Returns [member mask_colors].
    #[func]
    fn get_mask_colors(&self) -> PackedColorArray {
        self.slots().roll.colors.clone()
    }

    /// Sets [member mask_colors].
    #[func]
    fn set_mask_colors(&mut self, colors: PackedColorArray) {
        self.slots().roll.colors = colors;
    }

    /// Returns [member mask_height_offsets].
    #[func]
    fn get_mask_height_offsets(&self) -> PackedFloat32Array {
        self.slots().roll.height_offsets.clone()
    }

    /// Sets [member mask_height_offsets].
    #[func]
    fn set_mask_height_offsets(&mut self, offsets: PackedFloat32Array) {
        self.slots().roll.height_offsets = offsets;
    }

    /// Sets [member biomes].
    #[func]
    fn set_biomes(&mut self, biomes: List<Option<Gd<TerrainBiome>>>) {
        self.biomes = if self.is_copy() { List(biomes.duplicate_shallow()) } else { biomes };
    }

    /// Sets [member textures].
    #[func]
    fn set_textures(&mut self, textures: List<Option<Gd<TerrainTexture>>>) {
        self.textures = if self.is_copy() { dressing::copies(&textures) } else { textures };
    }

    /// Sets [member channels].
    #[func]
    fn set_channels(&mut self, channels: List<Option<Gd<TerrainChannel>>>) {
        self.channels = if self.is_copy() { dressing::copies(&channels) } else { channels };
        // Their names are noted now, so that a rename before the first build is seen as one.
        self.channels.iter_shared().flatten().for_each(|channel| drop(channel.bind().names()));
    }

    /// Sets [member restored].
    #[func]
    fn set_restored(&mut self, map: Option<Gd<TerrainControlMap>>) {
        self.restored = map.map(|map| TerrainControlMap::claimed(map, self.id(), self.is_copy()));
    }

    /// Returns [member maps].
    #[func]
    fn get_maps(&self) -> VarDictionary {
        self.read_textures().store()
    }

    /// Sets [member maps].
    #[func]
    fn set_maps(&mut self, maps: VarDictionary) {
        let is_copy = self.copying.finish(&self.base());
        threads::lock(&self.slots).restore(&maps, self.id(), is_copy);
        self.base_mut().emit_changed();
    }

    /// Adds a biome in a colour of its own, and returns its id, or -1 when all 256 are taken.
    #[func]
    fn add_biome(&mut self, name: GString) -> i32 {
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
        self.biomes = (0..).zip(self.biomes.iter_shared()).map(|(own, biome)| biome.filter(|_| own != id)).collect();
        self.base_mut().emit_changed();
    }

    /// Adds an unpainted mask, and returns its index, or -1 when all 32 are taken. A name in use gets a number.
    #[func(gd_self)]
    fn add_mask(this: Gd<Self>, name: GString) -> i32 {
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
    fn get_mask_indexes(&self) -> PackedInt32Array {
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
        let [now, wanted] =
            [self.get_paint_extent(), extent].map(|extent| DVec2::new(extent.x.into(), extent.y.into()));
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
    fn id(&self) -> InstanceId {
        self.base().instance_id()
    }

    fn is_copy(&self) -> bool {
        self.copying.is_underway(&self.base())
    }

    /// The slots, with whatever a script has done to `mask_layers` in place.
    fn slots(&self) -> MutexGuard<'_, Slots> {
        let mut slots = threads::lock(&self.slots);
        slots.read_back(self.id());
        slots
    }

    /// Like [`Self::slots`], for when a script is taken to have finished rearranging the masks.
    fn settled(&self) -> MutexGuard<'_, Slots> {
        let mut slots = self.slots();
        slots.settle();
        slots
    }

    /// The slots, with every assigned texture read.
    fn read_textures(&self) -> MutexGuard<'_, Slots> {
        let mut slots = self.settled();
        for (address, slot) in slots.iter_mut() {
            // Reading a texture waits for the main thread, which may be waiting for this lock.
            if threads::is_main() || slot.map.is_none() {
                slot.pixels(address.kind(), self.id());
            }
        }
        slots
    }

    /// Why nothing may be edited.
    pub fn refusal(&self) -> Option<String> {
        lost::message(&self.base(), || "control_layers".into()).or_else(|| self.slots().refusal())
    }

    /// The maps that it holds itself, by the names that their files get.
    pub fn own_maps(&self) -> Vec<(String, Gd<TerrainControlMap>)> {
        let mut maps = Vec::new();
        for (address, slot) in self.read_textures().iter_mut() {
            maps.extend(slot.map.clone().map(|map| (address.file_name(), map)));
        }
        maps.extend(self.restored.clone().map(|map| ("restored".into(), map)));
        maps
    }

    /// Those of its textures and channels too.
    fn control_maps(&self) -> Vec<(String, Gd<TerrainControlMap>)> {
        let paint = |(name, holder): (String, Gd<Resource>)| Some((name, holder.get("paint").try_to().ok()?));
        self.own_maps().into_iter().chain(self.dressing().into_iter().filter_map(paint)).collect()
    }

    /// Puts another map in the place of one that it holds itself.
    pub fn replace_map(&mut self, old: &Gd<TerrainControlMap>, new: Gd<TerrainControlMap>) {
        let new = Some(TerrainControlMap::claimed(new, self.id(), false));
        if self.restored.as_ref() == Some(old) {
            self.restored.clone_from(&new);
        }
        let mut slots = self.settled();
        for (_, slot) in slots.iter_mut().filter(|(_, slot)| slot.map.as_ref() == Some(old)) {
            slot.map.clone_from(&new);
        }
        slots.publish();
        slots.settle();
    }

    fn painted_maps(&self) -> Vec<Gd<TerrainControlMap>> {
        let painted = |(_, slot): (Address, &mut Slot)| slot.map.clone().filter(|_| slot.is_painted());
        let own: Vec<_> = self.slots().iter_mut().filter_map(painted).collect();
        let paints = self.dressing().into_iter().filter_map(|(_, holder)| holder.get("paint").try_to().ok());
        own.into_iter().chain(paints).chain(self.restored.clone()).collect()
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

    /// Returns the new mask's index, unless all are taken.
    fn add_painted_mask(&self, name: &str, pixels: ControlMap) -> Option<usize> {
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
