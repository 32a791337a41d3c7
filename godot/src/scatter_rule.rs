//! The `TerrainScatterRule` resource.

use crate::hints::{self, slider};
use crate::threads;
use belvedere_internal::model::map_names::{MapNames, MapReference};
use belvedere_internal::model::rule::{self, Rule};
use godot::prelude::*;
use std::sync::Mutex;

/// Limits a [TerrainScatter] or a [TerrainTexture] by one map. The shares that several rules allow are multiplied.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainScatterRule {
    /// The name of any map of the terrain. Heights are in the terrain's local space. It follows a renamed mask or
    /// channel.
    #[export]
    #[var(hint = ENUM_SUGGESTION, hint_string = hints::map_names())]
    #[init(val = "slope".into())]
    pub map: GString,
    /// The least value that allows the full share.
    #[export]
    #[init(val = rule::MIN_VALUE.default)]
    pub min_value: f64,
    /// The greatest value that allows the full share. On `aspect` it may be the lesser, for a range through north.
    #[export]
    #[init(val = rule::MAX_VALUE.default)]
    pub max_value: f64,
    /// How far outside that range the share falls to nothing, in the map's own unit.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rule::FEATHER))]
    #[init(val = rule::FEATHER.default)]
    pub feather: f64,
    /// For biomes and channels: when not empty, these values are allowed instead of the range.
    #[export]
    ids: PackedInt32Array,
    /// Allows what would be refused, and refuses what would be allowed.
    #[export]
    invert: bool,
    /// Breaks up the border: noise moves the ends of the range by about this much, in the map's own unit.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rule::NOISE_AMOUNT))]
    #[init(val = rule::NOISE_AMOUNT.default)]
    noise_amount: f64,
    /// The width of that noise's largest patches. Rules with the same size have the same patches.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rule::NOISE_SIZE))]
    #[init(val = rule::NOISE_SIZE.default)]
    noise_size: f64,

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
            noise_amount: self.noise_amount as f32,
            noise_size: self.noise_size as f32,
        }
    }
}
