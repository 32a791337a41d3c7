//! The kinds of authored data that get a file of their own, behind one face.

use crate::control_map::TerrainControlMap;
use crate::edit_layer::TerrainEditLayer;
use crate::{images, lost, threads};
use godot::classes::resource_loader::CacheMode;
use godot::classes::{FileAccess, Image, ResourceLoader};
use godot::prelude::*;
use std::collections::BTreeSet;
use std::sync::Mutex;

/// An image is the engine's class, and keeps no record of having been edited.
static EDITED_HEIGHTMAPS: Mutex<BTreeSet<InstanceId>> = Mutex::new(BTreeSet::new());

pub fn note_heightmap_edit(image: &Gd<Image>) {
    let mut edited = threads::lock(&EDITED_HEIGHTMAPS);
    edited.retain(|id| id.lookup_validity());
    edited.insert(image.instance_id());
}

#[derive(Clone, PartialEq)]
pub enum Data {
    Map(Gd<TerrainControlMap>),
    Layer(Gd<TerrainEditLayer>),
    Heightmap(Gd<Image>),
}

impl Data {
    /// A map or a layer. Whether an image is a heightmap depends on what holds it.
    pub fn of(resource: &Gd<Resource>) -> Option<Self> {
        resource.clone().try_cast().map(Self::Map).or_else(|other| other.try_cast().map(Self::Layer)).ok()
    }

    /// Like [`Self::of`], for a resource that is known to be data.
    pub fn of_any_kind(resource: &Gd<Resource>) -> Option<Self> {
        Self::of(resource).or_else(|| resource.clone().try_cast().map(Self::Heightmap).ok())
    }

    pub fn resource(&self) -> Gd<Resource> {
        match self {
            Self::Map(map) => map.clone().upcast(),
            Self::Layer(layer) => layer.clone().upcast(),
            Self::Heightmap(image) => image.clone().upcast(),
        }
    }

    /// Whether it could be read. If not, its file is never written, moved or copied.
    pub fn is_readable(&self) -> bool {
        match self {
            Self::Map(map) => map.bind().pixels.is_readable(),
            Self::Layer(layer) => layer.bind().contents.is_readable(),
            Self::Heightmap(image) => !lost::is_lost(image.upcast_ref()),
        }
    }

    /// Whether its file has changed under unsaved work, and the user has yet to choose between them.
    pub fn has_conflict(&self) -> bool {
        match self {
            Self::Map(map) => map.bind().pixels.has_conflict(),
            Self::Layer(layer) => layer.bind().contents.has_conflict(),
            Self::Heightmap(_) => false,
        }
    }

    pub fn is_unsaved(&self) -> bool {
        self.is_readable()
            && match self {
                Self::Map(map) => map.bind().pixels.is_unsaved(),
                Self::Layer(layer) => layer.bind().is_unsaved(),
                Self::Heightmap(image) => threads::lock(&EDITED_HEIGHTMAPS).contains(&image.instance_id()),
            }
    }

    /// Whether it came from a file, or is a copy of something that did.
    pub fn was_stored(&self) -> bool {
        match self {
            Self::Map(map) => map.bind().pixels.was_stored(),
            Self::Layer(layer) => layer.bind().contents.was_stored(),
            Self::Heightmap(_) => false,
        }
    }

    pub fn mark_saved(&self) {
        match self {
            Self::Map(map) => map.bind().pixels.mark_saved(),
            Self::Layer(layer) => layer.bind().mark_saved(),
            Self::Heightmap(image) => drop(threads::lock(&EDITED_HEIGHTMAPS).remove(&image.instance_id())),
        }
    }

    /// A copy with no file. It shares the pixels or chunks until either is edited.
    pub fn copy(&self) -> Self {
        match self {
            Self::Map(map) => Self::Map(map.bind().copy()),
            Self::Layer(layer) => {
                let mut copy = layer.bind().copy();
                copy.set_local_to_scene(layer.is_local_to_scene());
                Self::Layer(copy)
            }
            Self::Heightmap(image) => Self::Heightmap(images::copy_of(image)),
        }
    }

    /// The stored form of a map or a layer.
    pub fn encode(&self) -> Option<PackedByteArray> {
        match self {
            Self::Map(map) => Some(map.bind().pixels.bytes()),
            Self::Layer(layer) => Some(layer.bind().contents.bytes()),
            Self::Heightmap(_) => None,
        }
    }

    /// What a file holds now, whatever is in the engine's cache.
    pub fn load(path: &GString) -> Option<Self> {
        let load = || ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::IGNORE).done();
        let mut resource = FileAccess::file_exists(path).then(load)??;
        resource.set_path_cache("");
        Self::of_any_kind(&resource)
    }

    /// Whether a file gives this data back.
    pub fn is_held_by(&self, path: &GString) -> bool {
        match (self, Self::load(path)) {
            (Self::Map(map), Some(Self::Map(loaded))) => map.bind().pixels.value() == loaded.bind().pixels.value(),
            (Self::Layer(layer), Some(Self::Layer(loaded))) => layer.bind().state() == loaded.bind().state(),
            (Self::Heightmap(image), Some(Self::Heightmap(loaded))) => image.get_data() == loaded.get_data(),
            _ => false,
        }
    }

    /// Drops whatever is unsaved, and takes on what its file holds. Returns false if that does not load.
    pub fn reload(&self) -> bool {
        match (self, Self::load(&self.resource().get_path())) {
            (Self::Map(map), Some(Self::Map(loaded))) => map.bind().pixels.reload_from(&loaded.bind().pixels),
            (Self::Layer(layer), Some(Self::Layer(loaded))) => {
                let state = loaded.bind().state();
                TerrainEditLayer::put_back(layer, &state);
            }
            (Self::Heightmap(image), Some(Self::Heightmap(loaded))) => {
                image.clone().copy_from(&loaded);
                image.clone().emit_changed();
            }
            _ => return false,
        }
        self.mark_saved();
        true
    }
}
