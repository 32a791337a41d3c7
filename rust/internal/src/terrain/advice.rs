//! Reports textures that follow a map which cannot do what was meant.

use super::{Map, Quantity, Terrain};
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::rule::Rule;

/// A terrain whose heights span more metres than this is unlikely to have a border within its first metre.
const TALL: f32 = 10.0;

impl Terrain {
    pub(super) fn report_texture_maps(&self) -> Vec<Diagnostic> {
        let mut messages = Vec::new();
        for (index, texture) in self.inputs.controls.textures.iter().enumerate() {
            let name = self.inputs.dressing.placings.get(index).map_or("", |placing| &placing.name);
            let title = if name.is_empty() { "A texture".into() } else { format!("The texture \"{name}\"") };
            let of_map = (!texture.map.is_empty()).then(|| self.fault_of_map(&texture.map)).flatten();
            let of_rules = self.inputs.dressing.rules_of(index).iter().filter_map(|rule| self.fault_of_rule(rule));
            messages.extend(of_map.into_iter().chain(of_rules).map(|fault| format!("{title} {fault}.")));
        }
        messages.into_iter().map(|message| Diagnostic::new(Code::BadSetting, message)).collect()
    }

    /// Returns why a texture cannot follow the map with some name at all.
    fn fault_of_name(&self, name: &str) -> Option<String> {
        match self.map_named(name) {
            None => {
                let known = self.map_names().join(", ");
                Some(format!("follows the map \"{name}\", which does not exist. Use one of: {known}"))
            }
            Some(Map::Texture(_)) => Some(format!(
                "follows \"{name}\", which is made from the textures' own rules, so it is not placed. Give it that \
                 texture's rules instead"
            )),
            Some(_) => None,
        }
    }

    fn fault_of_map(&self, name: &str) -> Option<String> {
        let unit = match self.map_named(name).map(|map| map.quantity()) {
            Some(Quantity::Elevation | Quantity::Metres | Quantity::Distance) => "metres",
            Some(Quantity::Degrees | Quantity::Bearing) => "degrees",
            _ => return self.fault_of_name(name),
        };
        Some(format!(
            "has \"{name}\" as its auto_map, which takes a map from 0 to 1. That map is in {unit}, so the texture covers \
             all ground where it is over 1. Clear auto_map, and add a rule on \"{name}\" to auto_rules"
        ))
    }

    fn fault_of_rule(&self, rule: &Rule) -> Option<String> {
        let [low, high] = rule.range;
        let lowest = self.inputs.min_height;
        let highest = self.inputs.max_height;
        let is_height = self.map_named(&rule.map).is_some_and(|map| map.quantity() == Quantity::Elevation);
        // Beside a sea, a border just above zero is a beach.
        let is_open_above = high == f32::INFINITY && self.water().sea_level().is_none() && self.inputs.island.is_none();
        if !is_height || low <= 0.0 || low >= 1.0 || highest - lowest <= TALL || high != 1.0 && !is_open_above {
            return self.fault_of_name(&rule.map);
        }
        let metres = (lowest + (highest - lowest) * low).round();
        Some(format!(
            "has a rule on \"{}\" from {low}, as if heights ran from 0 to 1. They are metres, from {lowest} to {highest}. \
             For that share of the way up, set min_value to {metres}",
            rule.map
        ))
    }
}
