//! Where data files lie. Those of `level.tscn`, their home, are in `level_terrain/`.

use godot::classes::FileAccess;
use godot::prelude::*;

const SUFFIX: &str = "_terrain";

pub fn of(home: &GString) -> GString {
    GString::from(&format!("{}{SUFFIX}", home.get_basename()))
}

/// Whether a file is in the folder of some home. Any other is the user's own, and is shared.
pub fn is_managed(path: &GString) -> bool {
    path.get_base_dir().ends_with(SUFFIX)
}

/// Whether a resource is in a file that the user gave it.
pub fn is_shared(resource: &Resource) -> bool {
    !resource.is_built_in() && !is_managed(&resource.get_path())
}

/// Whether a resource is saved inside a home or in its folder.
pub fn is_at_home(resource: &Resource, home: &GString) -> bool {
    let path = resource.get_path();
    !home.is_empty()
        && if resource.is_built_in() {
            path.get_slice("::", 0).as_ref() == Some(home)
        } else {
            path.get_base_dir() == of(home)
        }
}

/// Whether a path is one that the editor keeps track of.
pub fn is_in_project(path: &GString) -> bool {
    path.begins_with("res://") && !path.begins_with("res://.") && !path.begins_with("res://godot/exported/")
}

/// The first of `stem`, `stem_2` and so on in a home's folder that is free, or that `may_reuse` allows.
pub fn new_path(home: &GString, stem: &str, extension: &str, mut may_reuse: impl FnMut(&GString) -> bool) -> GString {
    /// Leaves room for a number, an extension and the prefix of a staged file within any system's limit on names.
    const MAX_STEM_LETTERS: usize = 50;
    let stem: String = stem.chars().filter(|letter| !letter.is_control()).take(MAX_STEM_LETTERS).collect();
    // A name that starts with a dot is hidden from the editor, and so from exports.
    let stem = GString::from(stem.trim_start_matches('.')).validate_filename();
    let folder = of(home);
    let mut path = folder.path_join(&format!("{stem}.{extension}"));
    for number in 2.. {
        // A stand-in has the path of a file that is missing, and that may yet be restored.
        let is_taken = FileAccess::file_exists(&path) || super::loader::stands_in_for(&path);
        if !is_taken || may_reuse(&path) {
            break;
        }
        path = folder.path_join(&format!("{stem}_{number}.{extension}"));
    }
    path
}
