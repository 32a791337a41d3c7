//! Puts a stand-in where a scene names a file of ours that does not load, and takes it away when the file is back.
//!
//! Left to itself, a game fails to load the whole scene, and the editor drops the whole array that names the file.
//! These loaders come after the engine's, so they are asked only when those have failed.

use super::data::Data;
use super::folder;
use crate::{lost, threads};
use godot::classes::resource_loader::CacheMode;
use godot::classes::{FileAccess, IResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use std::cell::RefCell;
use std::sync::Mutex;

const HEIGHTMAP: &str = "Image";
const CLASSES: [&str; 16] = [
    "TerrainBiome",
    "TerrainBridgeStyle",
    "TerrainChannel",
    "TerrainControlLayers",
    "TerrainControlMap",
    "TerrainEditLayer",
    "TerrainImpostor",
    "TerrainLandscape",
    "TerrainLineRepeat",
    "TerrainLineSection",
    "TerrainLineStyle",
    "TerrainScatterItem",
    "TerrainScatterRule",
    "TerrainShading",
    "TerrainTexture",
    HEIGHTMAP,
];

struct StandIn {
    id: InstanceId,
    path: String,
    /// The time of the file that did not load, or 0 if there was none.
    modified: u64,
}

static STAND_INS: Mutex<Vec<StandIn>> = Mutex::new(Vec::new());

thread_local! {
    static LOADERS: RefCell<Vec<Gd<TerrainStandInLoader>>> = const { RefCell::new(Vec::new()) };
}

/// There is one for each class, since a loader is not told which class is wanted when it is asked to load.
#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct TerrainStandInLoader {
    class: StringName,
}

#[godot_api]
impl IResourceFormatLoader for TerrainStandInLoader {
    fn recognize_path(&self, path: GString, wanted_class: StringName) -> bool {
        // A saved game that does not load should fail as a whole, so only the project's files are stood in for.
        wanted_class == self.class
            && path.begins_with("res://")
            && (self.class != HEIGHTMAP || folder::is_managed(&path))
    }

    fn load(&self, path: GString, original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        let Some(resource) = lost::stand_in(&self.class, &original_path) else {
            return Error::ERR_FILE_CORRUPT.to_variant();
        };
        match Data::of(&resource) {
            Some(Data::Map(map)) => map.bind().pixels.mark_lost(),
            Some(Data::Layer(layer)) => layer.bind().contents.mark_lost(),
            _ => {}
        }
        let stand_in = StandIn { id: resource.instance_id(), path: original_path.into(), modified: modified(&path) };
        let mut stand_ins = threads::lock(&STAND_INS);
        stand_ins.retain(|known| known.id.lookup_validity());
        stand_ins.push(stand_in);
        resource.to_variant()
    }
}

pub fn install() {
    for class in CLASSES {
        let loader = Gd::from_object(TerrainStandInLoader { class: class.into() });
        ResourceLoader::singleton().add_resource_format_loader(&loader);
        LOADERS.with_borrow_mut(|loaders| loaders.push(loader));
    }
}

pub fn uninstall() {
    for loader in LOADERS.take() {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

pub fn stands_in_for(path: &GString) -> bool {
    threads::lock(&STAND_INS).iter().any(|stand_in| *path == stand_in.path.as_str() && stand_in.id.lookup_validity())
}

/// Fills each stand-in whose file has come back or been replaced.
pub fn recover() {
    let stand_ins = std::mem::take(&mut *threads::lock(&STAND_INS));
    for stand_in in stand_ins {
        let Ok(mut resource) = Gd::<Resource>::try_from_instance_id(stand_in.id) else { continue };
        let now = modified(&GString::from(&stand_in.path));
        if now != 0 && now != stand_in.modified && fill(&mut resource) {
            lost::mark_found(&mut resource);
            resource.emit_changed();
        } else {
            threads::lock(&STAND_INS).push(StandIn { modified: now, ..stand_in });
        }
    }
}

fn modified(path: &GString) -> u64 {
    if FileAccess::file_exists(path) { FileAccess::get_modified_time(path) } else { 0 }
}

/// Gives a resource what its file holds, and returns whether that loaded.
fn fill(resource: &mut Gd<Resource>) -> bool {
    if let Some(data) = Data::of_any_kind(resource) {
        return data.reload();
    }
    let loaded = ResourceLoader::singleton().load_ex(&resource.get_path()).cache_mode(CacheMode::IGNORE).done();
    let Some(loaded) = loaded.filter(|loaded| loaded.get_class() == resource.get_class()) else { return false };
    for name in super::named::properties(&loaded, PropertyUsageFlags::STORAGE) {
        resource.set(&name, &loaded.get(&name));
    }
    true
}
