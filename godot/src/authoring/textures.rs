//! Turns dropped files into the settings of texture slots.

use super::TerrainAuthoring;
use belvedere_files::roles::{Role, TextureSet, sets_of};
use godot::classes::Texture2D;
use godot::prelude::*;

const RED: i32 = 0;
const GREEN: i32 = 1;

/// Returns the properties of a slot that a texture sets.
fn settings_for(role: Role, texture: &Gd<Texture2D>) -> VarDictionary {
    match role {
        Role::Albedo => vdict! { "albedo_texture" => texture },
        Role::Normal | Role::DirectXNormal => vdict! { "normal_texture" => texture },
        Role::Height => vdict! { "height_texture" => texture },
        Role::Occlusion => vdict! { "ao_texture" => texture, "ao_channel" => RED },
        Role::Roughness => vdict! { "roughness_texture" => texture, "roughness_channel" => RED },
        Role::OcclusionAndRoughness => vdict! {
            "ao_texture" => texture, "ao_channel" => RED, "roughness_texture" => texture, "roughness_channel" => GREEN,
        },
        Role::Unused => VarDictionary::new(),
    }
}

fn describe(set: &TextureSet, textures: &[Gd<Texture2D>]) -> VarDictionary {
    let mut settings = VarDictionary::new();
    let mut notes = PackedStringArray::new();
    for &(index, role) in &set.members {
        let file = textures[index].get_path().get_file();
        match role {
            Role::DirectXNormal if set.has(Role::Normal) => continue,
            Role::DirectXNormal => notes.push(&format!(
                "{file} is a DirectX normal map, so its bumps will be lit from the wrong side. Turn on Normal Map Invert Y \
                 for it in the Import dock."
            )),
            Role::Unused => notes.push(&format!("{file} was left out, since the ground has no use for such a map.")),
            _ => {}
        }
        settings.extend_dictionary(&settings_for(role, &textures[index]), true);
    }
    vdict! { "name" => &GString::from(&set.name).capitalize(), "settings" => &settings, "notes" => &notes }
}

#[godot_api(secondary)]
impl TerrainAuthoring {
    /// Internal: sorts textures into materials by their files' names. Each has a `name`, the `settings` of its slot, and
    /// `notes` for the user.
    #[func]
    fn _sort_textures(textures: Array<Option<Gd<Texture2D>>>) -> Array<VarDictionary> {
        let textures: Vec<_> = textures.iter_shared().flatten().collect();
        let split = |path: GString| [path.get_base_dir(), path.get_file().get_basename()].map(|part| part.to_string());
        let paths: Vec<_> = textures.iter().map(|texture| split(texture.get_path())).collect();
        let files: Vec<_> = paths.iter().map(|[folder, name]| (folder.as_str(), name.as_str())).collect();
        sets_of(&files).iter().map(|set| describe(set, &textures)).collect()
    }
}
