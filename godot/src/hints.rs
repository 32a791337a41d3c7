//! Describes settings to the inspector.

use belvedere_internal::setting::Setting;
use belvedere_internal::terrain::{BUILT_IN_MAPS, Quantity};
use godot::prelude::*;

/// Returns the hint string of a setting's slider. A value beyond either end can be typed if it is allowed.
pub fn slider(setting: Setting) -> GString {
    let slider = setting.slider;
    let mut hint = format!("{},{},{}", slider.low, slider.high, slider.step);
    if setting.allowed[1] > slider.high as f32 {
        hint += ",or_greater";
    }
    if setting.allowed[0] < slider.low as f32 {
        hint += ",or_less";
    }
    if slider.is_exponential {
        hint += ",exp";
    }
    match slider.unit {
        "" => {}
        "°" => hint += ",degrees",
        unit => hint += &format!(",suffix:{unit}"),
    }
    GString::from(&hint)
}

/// Returns the names of the maps that every terrain has, as suggestions.
pub fn map_names() -> GString {
    GString::from(&BUILT_IN_MAPS.iter().map(|map| map.name).collect::<Vec<_>>().join(","))
}

/// Like [`map_names`], of those that run from 0 to 1.
pub fn share_map_names() -> GString {
    let maps = BUILT_IN_MAPS.iter().filter(|map| map.quantity == Quantity::Share);
    GString::from(&maps.map(|map| map.name).collect::<Vec<_>>().join(","))
}
