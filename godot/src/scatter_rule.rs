//! The `TerrainScatterRule` resource.

use crate::map_names::{MapNames, MapReference};
use crate::threads;
use belvedere_internal::scatter::Rule;
use godot::prelude::*;
use std::sync::Mutex;

/// Limits a [TerrainScatter] by one map. The shares that its rules allow multiply into its density.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainScatterRule {
    /// The name of any map of the terrain. Heights are in the terrain's local space. It follows a renamed mask or
    /// channel.
    #[export]
    #[var(hint = ENUM_SUGGESTION, hint_string = "slope,height,biome_id,rail_distance,station_distance,mask:rail,mask:platform,flow,sediment")]
    #[init(val = "slope".into())]
    pub map: GString,
    /// The least value that allows the full density.
    #[export]
    #[init(val = f64::NEG_INFINITY)]
    min_value: f64,
    /// The greatest value that allows the full density.
    #[export]
    #[init(val = f64::INFINITY)]
    max_value: f64,
    /// How far outside that range the density falls to nothing, in the map's own unit.
    #[export(range = (0.0, 50.0, 0.01, or_greater))]
    feather: f64,
    /// For biomes and channels: when not empty, these values are allowed instead of the range.
    #[export]
    ids: PackedInt32Array,
    /// Allows what would be refused, and refuses what would be allowed.
    #[export]
    invert: bool,

    reference: Mutex<MapReference>,
    base: Base<Resource>,
}

impl TerrainScatterRule {
    pub fn read(&self, names: &MapNames) -> Rule {
        let range = [self.min_value as f32, self.max_value as f32];
        Rule {
            map: threads::lock(&self.reference).follow(&self.map.to_string(), names),
            range,
            feather: self.feather as f32,
            ids: self.ids.to_vec(),
            invert: self.invert,
        }
    }
}
