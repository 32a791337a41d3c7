//! Takes back what a scene did not save, when it is closed.
//!
//! Its resources outlive it for as long as another scene or the inspector holds them, and the engine hands those same
//! resources to whatever loads the scene next.

use super::named::{self, Named};
use super::{claim, folder, scenes};
use godot::classes::packed_scene::GenEditState;
use godot::classes::resource_loader::CacheMode;
use godot::classes::{ClassDb, FileAccess, ResourceLoader};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

pub fn closing(path: &GString) {
    let mut inside_scene = Vec::new();
    for (terrain, _) in scenes::terrains().into_iter().filter(|(_, root)| root.get_scene_file_path() == *path) {
        for entry in Named::on(&terrain).entries {
            let resource = entry.data.resource();
            let has_managed_file = !resource.is_built_in() && !folder::is_shared(&resource);
            if has_managed_file && entry.data.is_unsaved() && claim::is_own(&terrain, &resource) {
                entry.data.reload();
            }
            inside_scene.extend(entry.holder);
            inside_scene.push(resource);
        }
    }
    let prefix = format!("{path}::");
    inside_scene.retain(|resource| resource.get_path().begins_with(&prefix) && !resource.is_class("Image"));
    if inside_scene.is_empty() || !FileAccess::file_exists(path) {
        return;
    }
    // Loading sets only what the file lists, so the first paint on a map would stay.
    inside_scene.iter_mut().for_each(reset);
    let is_used_by_others = ResourceLoader::singleton().has_cached(path);
    let scene = ResourceLoader::singleton().load_ex(path).cache_mode(CacheMode::REPLACE).done();
    // The editor cannot compare an inherited scene with a base that has not been instantiated since it was loaded.
    let scene = scene.filter(|_| is_used_by_others).and_then(|scene| scene.try_cast::<PackedScene>().ok());
    if let Some(root) = scene.and_then(|scene| scene.instantiate_ex().edit_state(GenEditState::INSTANCE).done()) {
        root.free();
    }
}

/// Gives a resource's stored properties their defaults.
fn reset(resource: &mut Gd<Resource>) {
    let class = StringName::from(&resource.get_class());
    let Ok(new) = ClassDb::singleton().instantiate(&class).try_to::<Gd<Resource>>() else { return };
    for name in named::properties(&new, PropertyUsageFlags::STORAGE) {
        if name != "script" && resource.get(&name) != new.get(&name) {
            resource.set(&name, &new.get(&name));
        }
    }
}
