//! The `TerrainChannel` resource.

use crate::control::TerrainControlMap;
use godot::prelude::*;

/// Painted whole numbers for a game's own use, such as where a player may build. It is the map `channel:NAME`,
/// where NAME is its `resource_name`, and is zero wherever it is unpainted.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainChannel {
    /// How many bits a value has: 8 for up to 255, or 16 for up to 65535.
    #[export]
    #[var(hint = ENUM, hint_string = "8 Bits:8,16 Bits:16")]
    #[init(val = 8)]
    pub bits: i32,
    /// The values that the palette offers.
    #[export_group(name = "Palette")]
    #[export]
    pub values: PackedInt32Array,
    /// The name of each of [member values].
    #[export]
    pub labels: PackedStringArray,
    /// The colour of each of [member values] in the palette and the overlay.
    #[export]
    pub colors: PackedColorArray,
    /// The paint.
    #[var(usage_flags = [STORAGE])]
    pub paint: Option<Gd<TerrainControlMap>>,
}
