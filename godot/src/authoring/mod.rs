//! The rules by which the editor's tools make, name and change data. Its scripts only show the results and record them.

mod erosion;
mod line_tools;
mod lines;
mod palettes;
mod props;
mod rules;
mod textures;

use belvedere_internal::model::controls::{MAX_BIOMES, MAX_MASKS, MAX_TEXTURES};
use godot::prelude::*;

/// Internal: what the editor's tools make and change. Nothing here is for scripts, and any of it may change.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct TerrainAuthoring {}

#[godot_api]
impl TerrainAuthoring {
    /// Internal: the most biomes, masks and textures that control layers have, by the name of their list.
    #[func]
    fn _get_limits() -> VarDictionary {
        vdict! { "biomes" => MAX_BIOMES as i64, "masks" => MAX_MASKS as i64, "textures" => MAX_TEXTURES as i64 }
    }
}
