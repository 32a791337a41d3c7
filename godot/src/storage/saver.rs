//! Steps in ahead of the engine's savers whenever what is saved holds authored data.
//!
//! It writes no format of its own. It readies the data, and then has the engine write the file.

use super::data::Data;
use super::named::{self, Named};
use super::write::{self, Failure};
use super::{embed, filing, folder, scenes, snapshot};
use crate::lost;
use godot::classes::resource_saver::SaverFlags;
use godot::classes::{IResourceFormatSaver, ResourceSaver};
use godot::global::Error;
use godot::obj::EngineBitfield;
use godot::prelude::*;
use std::cell::RefCell;

/// Has the engine go on to its next saver.
const PASS: Error = Error::ERR_FILE_UNRECOGNIZED;

thread_local! {
    static SAVER: RefCell<Option<Gd<TerrainSaver>>> = const { RefCell::new(None) };
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatSaver)]
struct TerrainSaver {}

#[godot_api]
impl IResourceFormatSaver for TerrainSaver {
    fn recognize(&self, resource: Option<Gd<Resource>>) -> bool {
        let may_hold_data = |resource: &Gd<Resource>| {
            resource.is_class("PackedScene") || named::is_holder(resource) || named::has_script(resource)
        };
        !write::is_writing()
            && resource.is_some_and(|resource| {
                may_hold_data(&resource) || Data::of(&resource).is_some() || lost::is_lost(&resource)
            })
    }

    fn recognize_path(&self, _resource: Option<Gd<Resource>>, _path: GString) -> bool {
        true
    }

    #[func(gd_self)]
    fn save(_this: Gd<Self>, resource: Option<Gd<Resource>>, path: GString, flags: u32) -> Error {
        let Some(resource) = resource else { return PASS };
        if lost::is_lost(&resource) && resource.get_path() == path {
            godot_warn!("{path} was not saved over, since it did not load. Restore it, or remove it.");
            return Error::OK;
        }
        if let Some(saved) =
            write::is_tracked_by_editor(&path).then(|| save_in_editor(&resource, &path, flags)).flatten()
        {
            return conclude(&path, saved);
        }
        let original = resource;
        let resource = snapshot::for_saving(&original);
        if resource == original && Data::of(&resource).is_none() && Named::by(&resource).all_data().is_empty() {
            return PASS;
        }
        let _embedded = embed::unsaved_data(&resource, &path);
        write::unchecked(&resource, &path, flags)
    }
}

pub fn install() {
    let saver = TerrainSaver::new_gd();
    ResourceSaver::singleton().add_resource_format_saver_ex(&saver).at_front(true).done();
    SAVER.set(Some(saver));
}

pub fn uninstall() {
    scenes::forget_all();
    if let Some(saver) = SAVER.take() {
        ResourceSaver::singleton().remove_resource_format_saver(&saver);
    }
}

/// `None` when the save is not one of the editor's own, but a script's.
fn save_in_editor(resource: &Gd<Resource>, path: &GString, flags: u32) -> Option<Result<(), Failure>> {
    if let Ok(mut packed) = resource.clone().try_cast::<PackedScene>()
        && let Some(root) = scenes::take_saving()
    {
        return Some(filing::save_scene(&root, &mut packed, path, flags));
    }
    // The editor sets this flag on all its saves, but for the one that duplicates a file.
    let is_editors = u64::from(flags) & SaverFlags::REPLACE_SUBRESOURCE_PATHS.ord() != 0;
    if resource.get_path() != *path {
        let is_duplicate = !is_editors && !resource.is_built_in() && !Named::by(resource).entries.is_empty();
        return is_duplicate.then(|| filing::save_copy(resource, path, flags));
    }
    match Data::of(resource) {
        // With any scene, the editor saves every resource that has been edited. This one waits for its own scene.
        Some(data) if is_editors && folder::is_managed(path) && is_in_open_scene(&data) => Some(Ok(())),
        Some(data) if is_editors => {
            filing::save_in_place(&data);
            Some(Ok(()))
        }
        None if named::is_holder(resource) => Some(filing::save_holder(resource, flags)),
        _ => None,
    }
}

fn is_in_open_scene(data: &Data) -> bool {
    let is_owner = |terrain: &Gd<Node>| {
        Named::on(terrain).all_data().contains(data) || scenes::has_owned(terrain, &data.resource())
    };
    scenes::terrains().iter().any(|(terrain, _)| is_owner(terrain))
}

/// After an error the engine tries its own savers. That is harmless only if they cannot open the file either: on a
/// full disk they would replace the last good file with a part of one.
fn conclude(path: &GString, saved: Result<(), Failure>) -> Error {
    match saved {
        Err(Failure { code: code @ (Error::ERR_CANT_OPEN | Error::ERR_FILE_CANT_OPEN | PASS), .. }) => code,
        _ => {
            filing::report(path, saved);
            Error::OK
        }
    }
}
