//! The `TerrainScatterRule` resource.

use crate::hints::{self, slider};
use crate::threads;
use belvedere_internal::model::map_names::{MapNames, MapReference};
use belvedere_internal::scatter;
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
    #[var(hint = ENUM_SUGGESTION, hint_string = hints::map_names())]
    #[init(val = "slope".into())]
    pub map: GString,
    /// The least value that allows the full density.
    #[export]
    #[init(val = scatter::RULE_MIN.default)]
    pub min_value: f64,
    /// The greatest value that allows the full density.
    #[export]
    #[init(val = scatter::RULE_MAX.default)]
    pub max_value: f64,
    /// How far outside that range the density falls to nothing, in the map's own unit.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::RULE_FEATHER))]
    #[init(val = scatter::RULE_FEATHER.default)]
    pub feather: f64,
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
