//! The `TerrainChannel` resource.

use crate::control_map::TerrainControlMap;
use crate::copying::Copying;
use crate::{convert, threads};
use belvedere_internal::model::map_names::NameHistory;
use godot::prelude::*;
use std::sync::Mutex;

/// Painted whole numbers for a game's own use, such as where a player may build. It is the map `channel:NAME`,
/// where NAME is its `resource_name`, and is zero wherever it is unpainted. A duplicate has its own paint.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainChannel {
    /// Internal, and always false. `duplicate()` sets it, which tells the new resource to take its own paint.
    #[var(usage_flags = [STORAGE])]
    copy_marker: Copying,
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
    #[var(set, usage_flags = [STORAGE])]
    pub paint: Option<Gd<TerrainControlMap>>,
    /// What it used to be called, oldest first. A rule that still has one of these names follows the channel.
    #[var(get, set, usage_flags = [STORAGE])]
    former_names: PhantomVar<PackedStringArray>,

    names: Mutex<NameHistory>,
    base: Base<Resource>,
}

#[godot_api]
impl TerrainChannel {
    /// Sets [member paint].
    #[func]
    fn set_paint(&mut self, paint: Option<Gd<TerrainControlMap>>) {
        let is_copy = self.copy_marker.finish(&self.base());
        self.paint = paint.map(|paint| TerrainControlMap::claimed(paint, self.base().instance_id(), is_copy));
    }

    /// Returns [member former_names].
    #[func]
    fn get_former_names(&self) -> PackedStringArray {
        convert::packed_strings(&self.names().former)
    }

    /// Sets [member former_names].
    #[func]
    fn set_former_names(&mut self, names: PackedStringArray) {
        *threads::lock(&self.names) = NameHistory::with_former(convert::strings(&names));
    }
}

impl TerrainChannel {
    pub fn names(&self) -> NameHistory {
        let mut names = threads::lock(&self.names);
        names.notice(&self.base().get_name().to_string());
        names.clone()
    }
}
