//! The `TerrainControlLayers` resource: its properties.

mod dressing;
mod exported;
mod importing;
mod maps;
mod masks;
mod painting;
mod palette;
mod profiles;
mod read;
mod slot;
mod slots;
mod texture;

pub use masks::{HUE_STEP, MaskKeys};
pub use painting::{Inks, MadeMap};
pub use profiles::Profiles;
pub use read::Reading;
pub use slots::Address;
pub use texture::image_of;

use crate::biome::TerrainBiome;
use crate::channel::TerrainChannel;
use crate::control_map::TerrainControlMap;
use crate::copying::Copying;
use crate::hints::slider;
use crate::list::List;
use crate::texture::TerrainTexture;
use crate::{convert, lost, threads};
use belvedere_internal::model::controls;
use godot::classes::{Curve, Resource, Texture2D};
use godot::prelude::*;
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
    pub biomes: List<Option<Gd<TerrainBiome>>>,

    /// Red is the biome id, green a second id, and blue the second's share. A grey id map works too.
    #[export]
    #[var(get, set, usage_flags = [EDITOR])]
    biome_map: PhantomVar<Option<Gd<Texture2D>>>,

    /// The width in metres over which one biome's ground turns into the next one's.
    #[export]
    #[var(hint = RANGE, hint_string = slider(controls::BLEND_DISTANCE))]
    #[init(val = controls::BLEND_DISTANCE.default)]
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
            for map in self.painted_maps().iter() {
                map.bind().resize(size);
            }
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
    pub fn get_mask_names(&self) -> List<GString> {
        List(self.slots().roll.names.clone())
    }

    /// Sets [member mask_names].
    #[func]
    pub fn set_mask_names(&mut self, names: List<GString>) {
        self.slots().roll.names = if self.is_copy() { names.duplicate_shallow() } else { names.0 };
    }

    /// Returns [member mask_colors].
    #[func]
    pub fn get_mask_colors(&self) -> PackedColorArray {
        self.slots().roll.colors.clone()
    }

    /// Sets [member mask_colors].
    #[func]
    pub fn set_mask_colors(&mut self, colors: PackedColorArray) {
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

    fn assign(&mut self, address: Address, texture: Option<Gd<Texture2D>>) {
        let is_replaced =
            |slot: &Slot| texture.is_none() || !(slot.is(texture.as_ref()) || slot.outlasts(texture.as_ref()));
        if let Some(slot) = self.slots().get(address).filter(|slot| is_replaced(slot)) {
            *slot = Slot::assigned(texture, self.id());
        }
        self.base_mut().emit_changed();
    }
}
