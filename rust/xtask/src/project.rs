//! Scratch Godot projects, so that tests can save files and change settings without touching the checkout.

use crate::{root, target};
use anyhow::Result;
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
    fs::create_dir_all(project.with_extension("home"))?;
    // Flushing keeps printed lines in order with errors.
    let common = "config_version=5\n[application]\nconfig/name=\"Belvedere\"\nrun/flush_stdout_on_print=true\n";
    fs::write(project.join("project.godot"), format!("{common}{settings}\n"))?;
    register_extension(&project)?;
    Ok(project)
}

pub fn physics(engine: &str) -> String {
    format!("[physics]\n3d/physics_engine=\"{engine}\"\n")
}

pub fn plugins(configs: &[&str]) -> String {
    let listed: Vec<_> =
        ["addons/belvedere"].iter().chain(configs).map(|folder| format!("\"res://{folder}/plugin.cfg\"")).collect();
    format!("[editor_plugins]\nenabled=PackedStringArray({})\n", listed.join(", "))
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            copy_tree(&entry.path(), &to.join(entry.file_name()))?;
        } else {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}
