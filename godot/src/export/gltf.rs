//! Writes a mesh as glTF. The engine makes the file, and since it does not notice a full disk, it does so in a
//! scratch folder. Only a file that is whole replaces the user's.

use belvedere_files::write::{guard, replace_files};
use belvedere_files::{Error as FileError, Result};
use godot::classes::{ArrayMesh, GltfDocument, GltfState, MeshInstance3D};
use godot::global::Error;
use godot::prelude::*;
use std::path::Path;

/// The nodes that `children` makes become children of the ground's node, and are freed with it.
pub fn write(
    mesh: &Gd<ArrayMesh>,
    children: impl FnOnce() -> Vec<Gd<Node>>,
    name: &StringName,
    path: &Path,
) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let draft = scratch.path().join(path.file_name().unwrap_or_default());
    let mut node = MeshInstance3D::new_alloc();
    // A glTF node needs a name, and a terrain that has never been in a tree may have none.
    node.set_name(if name.is_empty() { "Terrain".into() } else { name.to_string() }.as_str());
    node.set_mesh(mesh);
    node.set_material_override(&crate::generator::materials::plain());
    for child in children() {
        node.add_child(&child);
    }
    let mut document = GltfDocument::new_gd();
    let state = GltfState::new_gd();
    let error = match document.append_from_scene(&node, &state) {
        Error::OK => document.write_to_filesystem(&state, draft.to_string_lossy().as_ref()),
        error => error,
    };
    node.free();
    if error != Error::OK {
        return Err(FileError::Unwritable(std::io::Error::other(format!("{error:?}"))));
    }
    // A `.gltf` has its buffer in a second file, and its textures in a folder.
    let mut files = Vec::new();
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(scratch.path().join(&folder))? {
            let entry = entry?;
            let name = format!("{folder}{}", entry.file_name().to_string_lossy());
            if entry.path().is_dir() {
                folders.push(name + "/");
                continue;
            }
            guard::check_complete(&entry.path())?;
            files.push((name, std::fs::read(entry.path())?));
        }
    }
    replace_files(path.parent().unwrap_or(Path::new(".")), &files)
}
