//! The `TerrainStorage` class: checked saving for games, and what the editor's plugin asks about storage.

use super::claim::{self, Work};
use super::data::Data;
use super::named::Named;
use super::{embed, filing, folder, loader, pack, scenes, snapshot, write};
use crate::{lost, threads};
use godot::global::Error;
use godot::prelude::*;

/// Saves a player's work so that a failure loses nothing.
///
/// See "Saved games" in the manual.
#[derive(GodotClass)]
#[class(tool, no_init, base = Object)]
struct TerrainStorage {}

#[godot_api]
impl TerrainStorage {
    /// Like [method PackedScene.pack], but it also keeps the work on terrains and scatters that are inside instanced
    /// scenes. Returns null if the level cannot be packed, and logs why.
    #[func]
    fn pack(level: Option<Gd<Node>>) -> Option<Gd<PackedScene>> {
        let Some(level) = level else {
            godot_error!("Nothing was packed. Pass the node that owns the level's nodes.");
            return None;
        };
        if threads::refuses(&level, "pack") {
            return None;
        }
        let packed = pack::with_work_in_instances(level);
        packed.inspect_err(|error| godot_error!("The level could not be packed: {error:?}.")).ok()
    }

    /// Like [method ResourceSaver.save], but the file is written aside and checked before it replaces an earlier one.
    /// On an error, such as a full disk, the earlier file stays and the cause is logged. Whatever paint and layers the
    /// resource holds are saved as they are now. It may be called on any thread.
    #[func]
    fn save(resource: Option<Gd<Resource>>, path: GString, #[opt(default = 0)] flags: i64) -> Error {
        let flags = u32::try_from(flags).ok();
        let Some((resource, flags)) = resource.zip(flags).filter(|_| !path.is_empty()) else {
            godot_error!("Nothing was saved. Pass a resource, a path, and any of ResourceSaver's flags.");
            return Error::ERR_INVALID_PARAMETER;
        };
        if let Some(message) = lost::message(&resource, || "The resource".into()) {
            godot_error!("{message}");
            return Error::ERR_INVALID_DATA;
        }
        let resource = snapshot::for_saving(&resource);
        let _embedded = embed::unsaved_data(&resource, &path);
        match write::checked(&resource, &path, flags) {
            Ok(()) => Error::OK,
            Err(failure) => {
                godot_error!("{}", failure.message(&path));
                failure.code
            }
        }
    }

    /// Internal: saves a resource as a new binary file in a scene's folder, and returns its path or nothing.
    #[func]
    fn _save_beside(scene: GString, resource: Option<Gd<Resource>>, stem: GString) -> GString {
        let Some(resource) = resource.filter(|_| scene.begins_with("res://")) else { return GString::new() };
        let extension = if resource.is_class("PackedScene") { "scn" } else { "res" };
        let path = folder::new_path(&scene, &stem.to_string(), extension, |_| false);
        let flags = godot::classes::resource_saver::SaverFlags::COMPRESS.ord() as u32;
        if filing::report(&path, write::checked(&resource, &path, flags)) { path } else { GString::new() }
    }

    /// Internal: gives a terrain its own `control_layers` or `edit_layers`, if it has been showing another scene's.
    /// Returns why changes to them could not be saved, or nothing.
    #[func]
    fn _claim(terrain: Option<Gd<Node>>, property: GString) -> GString {
        let work = if property == "edit_layers" { Work::EditLayers(None) } else { Work::ControlLayers };
        terrain.and_then(|terrain| claim::claim(&terrain, work).err()).as_deref().unwrap_or_default().into()
    }

    /// Internal: whether a terrain may change a resource that it holds without first taking a copy.
    #[func]
    fn _is_own(terrain: Option<Gd<Node>>, resource: Option<Gd<Resource>>) -> bool {
        terrain.zip(resource).is_some_and(|(terrain, resource)| claim::is_own(&terrain, &resource))
    }

    /// Internal: control layers that share nothing with these but resources in files of their own.
    #[func]
    fn _copy_control_layers(layers: Option<Gd<crate::control::TerrainControlLayers>>) -> Option<Gd<Resource>> {
        let layers = layers?.upcast::<Resource>();
        if lost::is_lost(&layers) { Some(layers) } else { claim::copy_control_layers(&layers) }
    }

    /// Internal: what would be lost by closing a scene, or with an empty path any scene, or else nothing.
    #[func]
    fn _describe_unsaved(scene: GString) -> GString {
        for (terrain, root) in scenes::terrains() {
            if !scene.is_empty() && root.get_scene_file_path() != scene {
                continue;
            }
            if scenes::has_unsaved_work(&terrain) || scenes::is_unwritten(&root) {
                return GString::from(&format!("\"{}\" has paint or sculpting that is not saved.", terrain.get_name()));
            }
        }
        GString::new()
    }

    /// Internal: a map or a layer in an open scene whose file has changed under unsaved work, or null.
    #[func]
    fn _find_conflict() -> Option<Gd<Resource>> {
        let mut all = scenes::terrains().into_iter().flat_map(|(terrain, _)| Named::on(&terrain).all_data());
        all.find(Data::has_conflict).map(|data| data.resource())
    }

    /// Internal: drops the unsaved work of a scene that is being closed.
    #[func]
    fn _close_scene(path: GString) {
        super::discard::closing(&path);
    }

    /// Internal: loads the files that were missing or damaged, if they are back.
    #[func]
    fn _recover_lost_files() {
        loader::recover();
    }
}
