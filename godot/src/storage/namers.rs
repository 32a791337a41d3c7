//! Finds out which files of the project name a data file.
//!
//! It reads the folders themselves, since the editor may not have noticed a copy that was made behind its back. What
//! each file names is remembered until the file changes.

use super::folder;
use crate::{files, threads};
use godot::classes::{FileAccess, ResourceLoader, ResourceUid};
use godot::prelude::*;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::time::SystemTime;

const EXTENSIONS: [&str; 4] = ["tscn", "scn", "tres", "res"];

struct Reading {
    /// The file's time and length.
    version: (Option<SystemTime>, u64),
    /// Only those in the folder of some home.
    named: Vec<String>,
}

static READINGS: Mutex<BTreeMap<String, Reading>> = Mutex::new(BTreeMap::new());

/// The files that a file on disk names.
pub fn named_by_file(path: &GString) -> Vec<GString> {
    if !FileAccess::file_exists(path) {
        return Vec::new();
    }
    // Each is a path, or a UID, a class and a path with `::` between. The UID holds where the engine knows it.
    let resolve = |dependency: &GString| {
        let dependency = dependency.to_string();
        let uids = ResourceUid::singleton();
        let uid = uids.text_to_id(dependency.split("::").next().unwrap_or_default());
        if uids.has_id(uid) { uids.get_id_path(uid) } else { dependency.rsplit("::").next().unwrap_or_default().into() }
    };
    ResourceLoader::singleton().get_dependencies(path).as_slice().iter().map(resolve).collect()
}

/// Which file names which, as of the first question. It is quick to make, and reads nothing until it is asked.
#[derive(Default)]
pub struct Namers {
    has_scanned: bool,
}

impl Namers {
    /// Whether any file but `home` names a data file.
    pub fn is_named_elsewhere(&mut self, path: &GString, home: &GString) -> bool {
        let mut readings = threads::lock(&READINGS);
        if !std::mem::replace(&mut self.has_scanned, true) {
            let mut old = std::mem::take(&mut *readings);
            scan(&files::on_disk(&"res://".into()), &"res://".into(), &mut old, &mut readings);
        }
        let path = path.to_string();
        readings.iter().any(|(file, reading)| *home != file.as_str() && reading.named.contains(&path))
    }
}

/// Reads one folder, and those in it, leaving out what the editor does.
fn scan(
    on_disk: &Path,
    in_project: &GString,
    old: &mut BTreeMap<String, Reading>,
    new: &mut BTreeMap<String, Reading>,
) {
    /// Links between folders can form a ring.
    const MAX_DEPTH: usize = 32;
    if on_disk.join(".gdignore").exists() || in_project.count("/", ..) > MAX_DEPTH {
        return;
    }
    for entry in std::fs::read_dir(on_disk).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let extension = name.rsplit('.').next().unwrap_or_default().to_lowercase();
        let may_matter =
            EXTENSIONS.contains(&extension.as_str()) || entry.file_type().is_ok_and(|kind| !kind.is_file());
        let Some(about) = (may_matter && !name.starts_with('.')).then(|| entry.path().metadata().ok()).flatten() else {
            continue;
        };
        let path = in_project.path_join(&name);
        if about.is_dir() {
            scan(&entry.path(), &path, old, new);
        } else if EXTENSIONS.contains(&extension.as_str()) && !(extension == "res" && folder::is_managed(&path)) {
            let version = (about.modified().ok(), about.len());
            let reading =
                old.remove(&path.to_string()).filter(|reading| reading.version == version).unwrap_or_else(|| {
                    let named = named_by_file(&path).into_iter().filter(folder::is_managed).map(String::from).collect();
                    Reading { version, named }
                });
            new.insert(path.into(), reading);
        }
    }
}
