//! The files of Godot projects, and scratch ones so that tests can save files and change settings without touching the checkout.

use crate::{root, target};
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// A project that was never imported does not load its extension unless it is listed.
pub fn register_extension(project: &Path) -> Result<()> {
    let list = project.join(".godot/extension_list.cfg");
    if !list.exists() {
        fs::create_dir_all(project.join(".godot"))?;
        fs::write(list, "res://addons/belvedere/belvedere.gdextension\n")?;
    }
    Ok(())
}

/// A new project with copies of the add-on and the given folders, and these lines in its `project.godot`.
pub fn scratch(name: &str, folders: &[&str], settings: &str) -> Result<PathBuf> {
    let project = target().join("projects").join(name);
    for stale in [&project, &project.with_extension("home")].into_iter().filter(|folder| folder.exists()) {
        fs::remove_dir_all(stale)?;
    }
    for folder in ["addons"].iter().chain(folders) {
        copy_tree(&root().join(folder), &project.join(folder))?;
    }
    write_settings(&project, settings)?;
    register_extension(&project)?;
    Ok(project)
}

/// `settings` go on from the `[application]` section.
pub fn write_settings(project: &Path, settings: &str) -> Result<()> {
    fs::create_dir_all(project.with_extension("home"))?;
    // Flushing keeps printed lines in order with errors.
    let common = "config_version=5\n[application]\nconfig/name=\"Belvedere\"\nrun/flush_stdout_on_print=true\n";
    Ok(fs::write(project.join("project.godot"), format!("{common}{settings}\n"))?)
}

pub fn physics(engine: &str) -> String {
    format!("[physics]\n3d/physics_engine=\"{engine}\"\n")
}

pub fn plugins(configs: &[&str]) -> String {
    let listed: Vec<_> =
        ["addons/belvedere"].iter().chain(configs).map(|folder| format!("\"res://{folder}/plugin.cfg\"")).collect();
    format!("[editor_plugins]\nenabled=PackedStringArray({})\n", listed.join(", "))
}

/// Every file under a folder, as a path from it with forward slashes.
pub fn files_in(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.file_type()?.is_dir() {
            names.extend(files_in(&entry.path())?.into_iter().map(|inner| format!("{name}/{inner}")));
        } else {
            names.push(name);
        }
    }
    Ok(names)
}

pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    files_in(from)?.into_iter().try_for_each(|name| replace(&to.join(&name), &fs::read(from.join(&name))?))
}

/// Writing over a library that an editor has loaded would crash it. A rename leaves the old one mapped.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let folder = path.parent().unwrap_or(path);
    let fresh = path.with_added_extension("tmp");
    let written =
        fs::create_dir_all(folder).and_then(|()| fs::write(&fresh, bytes)).and_then(|()| fs::rename(&fresh, path));
    written.inspect_err(|_| drop(fs::remove_file(&fresh))).with_context(|| {
        format!("Could not write {}. Check that its folder is writable, close Godot, and try again", path.display())
    })
}
