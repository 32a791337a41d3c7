//! Writes the ground, its structures and its water as glTF.
//!
//! The document is filled with meshes that the renderer never sees, so any thread may do it. The engine makes the file,
//! and since it does not notice a full disk, it does so in a scratch folder. Only a file that is whole replaces the user's.

use super::surfaces::{self, Looks};
use crate::file_job::proceed;
use belvedere_files::write::{guard, replace_files};
use belvedere_files::{Error as FileError, Result};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::structures::mesh::Copies;
use belvedere_internal::structures::{Quality, Structures};
use belvedere_internal::view::{View, WaterPart};
use godot::classes::{GltfDocument, GltfMesh, GltfNode, GltfState, ImporterMesh, Material};
use godot::global::Error;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::path::Path;

/// The index of the ground's node, which is the parent of all others.
const GROUND: i32 = 0;
const NO_PARENT: i32 = -1;

struct Contents {
    state: Gd<GltfState>,
    meshes: Array<Gd<GltfMesh>>,
}

impl Contents {
    /// Returns the mesh's index. `material` replaces that of each of its surfaces.
    fn add_mesh(&mut self, mesh: &Gd<ImporterMesh>, material: Option<Gd<Material>>) -> i32 {
        let mut entry = GltfMesh::new_gd();
        entry.set_mesh(mesh);
        let replacements = material.into_iter().cycle().take(mesh.get_surface_count() as usize);
        entry.set_instance_materials(&replacements.collect());
        self.meshes.push(&entry);
        self.meshes.len() as i32 - 1
    }

    fn add_node(&mut self, name: &str, mesh: i32, place: Transform3D, parent: i32) {
        let mut node = GltfNode::new_gd();
        node.set_name(name);
        node.set_original_name(name);
        node.set_mesh(mesh);
        node.set_xform(place);
        self.state.append_gltf_node(&node, Gd::null_arg(), parent);
    }

    fn add(&mut self, name: &str, mesh: &Gd<ImporterMesh>, parent: i32) {
        let index = self.add_mesh(mesh, None);
        self.add_node(name, index, Transform3D::IDENTITY, parent);
    }

    fn add_structures(&mut self, structures: &Structures, lod: u32, looks: &Looks, monitor: &Monitor) -> Result<()> {
        let mut models = FxHashMap::default();
        for (index, block) in structures.blocks().enumerate() {
            proceed(monitor, 0.3)?;
            let mesh = block.whole_mesh(&Quality::for_ground(lod));
            if !mesh.surfaces.is_empty() {
                self.add(&format!("Structure_{index}"), &surfaces::structure(&mesh, looks), GROUND);
            }
            for (kind, Copies { model, places }) in mesh.copies.iter().enumerate() {
                let Some(shape) = looks.model(model.mesh) else { continue };
                let add = || self.add_mesh(shape, model.material.and_then(|material| looks.material(material)));
                let mesh = *models.entry((model.mesh, model.material)).or_insert_with(add);
                for (count, place) in places.iter().enumerate() {
                    let place = crate::convert::transform(place.as_daffine3());
                    self.add_node(&format!("Repeat_{index}_{kind}_{count}"), mesh, place, GROUND);
                }
            }
        }
        Ok(())
    }
}

pub fn write(view: &View, lod: u32, looks: &Looks, name: &str, path: &Path, monitor: &Monitor) -> Result<()> {
    let terrain = &*view.terrain;
    let too_large = || FileError::Refused("The mesh is too large. Raise lod.".into());
    let mut contents = Contents { state: GltfState::new_gd(), meshes: Array::new() };
    let ground = terrain.mesh(terrain.lattice().rect(), lod).ok_or_else(too_large)?;
    proceed(monitor, 0.15)?;
    contents.add(name, &surfaces::ground(ground, looks), NO_PARENT);
    contents.add_structures(view.structures(), lod, looks, monitor)?;
    for part in WaterPart::all(terrain) {
        proceed(monitor, 0.35)?;
        let WaterPart::Patch([x, z]) = part else { continue };
        if let Some(mesh) = Some(part.mesh(terrain)).filter(|mesh| !mesh.indices.is_empty()) {
            contents.add(&format!("Water_{x}_{z}"), &surfaces::water(&mesh, looks), GROUND);
        }
    }
    let Contents { mut state, meshes } = contents;
    state.set_meshes(&meshes);
    state.set_scene_name(name);
    // Godot then imports the ground as the scene's root.
    state.add_used_extension("GODOT_single_root", false);

    proceed(monitor, 0.4)?;
    let scratch = tempfile::tempdir()?;
    let draft = scratch.path().join(path.file_name().unwrap_or_default());
    let error = GltfDocument::new_gd().write_to_filesystem(&state, draft.to_string_lossy().as_ref());
    if error != Error::OK {
        return Err(FileError::Unwritable(std::io::Error::other(format!("{error:?}"))));
    }
    let files = files_in(scratch.path())?;
    proceed(monitor, 0.9)?;
    replace_files(path.parent().unwrap_or(Path::new(".")), &files)
}

/// A `.gltf` has its buffer in a second file, and its textures in a folder.
fn files_in(scratch: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(scratch.join(&folder))? {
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
    Ok(files)
}
