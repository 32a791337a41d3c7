//! Stand-ins for resources whose files did not load.
//!
//! A stand-in has the class and the path of what it stands for. So whatever holds it keeps its place, and a save names
//! the file again. It is reported as `bad_data`, takes no edits and is never written.

use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use godot::classes::ClassDb;
use godot::prelude::*;

/// Holds the path that did not load.
const LOST: &str = "_belvedere_lost";
/// The editor's loader of text scenes puts a bare resource with this metadata in place of a file that did not load.
const ENGINE_LOST: &str = "__load_path__";

/// What is wrong with a lost file, to follow a colon.
pub const PROBLEM: &str = "its file is missing or damaged. Restore it from version control or a backup";

pub fn stand_in(class: &StringName, path: &GString) -> Option<Gd<Resource>> {
    let mut resource = ClassDb::singleton().instantiate(class).try_to::<Gd<Resource>>().ok()?;
    resource.set_meta(LOST, &path.to_variant());
    resource.set_name(&path.get_file().get_basename());
    Some(resource)
}

/// A stand-in of an engine class, if `value` is the bare resource that the engine uses instead.
pub fn stand_in_for_bare(value: &Variant, class: &str) -> Option<Gd<Resource>> {
    let bare = value.try_to::<Gd<Resource>>().ok().filter(|resource| resource.has_meta(ENGINE_LOST))?;
    let path = bare.get_meta(ENGINE_LOST).stringify();
    let mut resource = stand_in(&class.into(), &path)?;
    resource.set_path_cache(&path);
    Some(resource)
}

pub fn is_lost(resource: &Resource) -> bool {
    resource.has_meta(LOST)
}

pub fn mark_found(resource: &mut Resource) {
    resource.remove_meta(LOST);
}

/// The message for a stand-in. `name` says where it is held, such as `textures[2]`.
pub fn message(resource: &Resource, name: impl FnOnce() -> String) -> Option<String> {
    is_lost(resource).then(|| format!("{} ({}) cannot be used or edited: {PROBLEM}.", name(), resource.get_meta(LOST)))
}

pub fn diagnose(resource: &Resource, name: impl FnOnce() -> String) -> Option<Diagnostic> {
    message(resource, name).map(|message| Diagnostic::new(Code::BadData, message))
}
