//! A style's own values for the terrain's `rail_*` properties. Each is listed with a tick, and stored only when it is set.

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags as Usage};

const PREFIX: &str = "rail_";
/// These say which line a rail is, and not what kind.
const NOT_OF_A_KIND: [&str; 4] = ["rail_paths", "rail_line", "rail_output_path", "rail_style"];

/// By name.
#[derive(Clone, Default, PartialEq)]
pub struct RailValues(Vec<(String, Variant)>);

/// Returns the terrain's own descriptions of the properties that a style can set.
fn settable() -> impl Iterator<Item = PropertyInfo> {
    let listed: Vec<_> = ClassDb::singleton().class_get_property_list("TerrainGenerator").iter_shared().collect();
    listed.into_iter().filter_map(|entry| {
        let name = entry.get_or_nil("name").to_string();
        let number = |key: &str| entry.get_or_nil(key).try_to::<i32>().ok();
        (name.starts_with(PREFIX) && !NOT_OF_A_KIND.contains(&name.as_str())).then_some(())?;
        Some(PropertyInfo {
            variant_type: VariantType::try_from_ord(number("type")?)?,
            class_name: entry.get_or_nil("class_name").try_to().unwrap_or_default(),
            property_name: name.as_str().into(),
            hint_info: PropertyHintInfo {
                hint: PropertyHint::try_from_ord(number("hint")?)?,
                hint_string: entry.get_or_nil("hint_string").stringify(),
            },
            usage: Usage::EDITOR | Usage::CHECKABLE,
        })
    })
}

fn described(name: &str) -> Option<PropertyInfo> {
    name.starts_with(PREFIX).then(|| settable().find(|info| info.property_name == name))?
}

impl RailValues {
    pub fn find(&self, name: &str) -> Option<&Variant> {
        self.0.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    /// Returns null for one that is not set, and `None` for a name that is not of a setting.
    pub(super) fn get(&self, name: &str) -> Option<Variant> {
        self.find(name).cloned().or_else(|| described(name).map(|_| Variant::nil()))
    }

    /// Null unsets it. Returns whether the name is of a setting.
    pub(super) fn set(&mut self, name: &str, value: Variant) -> bool {
        let Some(info) = described(name) else { return false };
        let converted = match info.variant_type {
            _ if value.is_nil() => Ok(Variant::nil()),
            VariantType::FLOAT => value.try_to_relaxed::<f64>().map(|number| number.to_variant()),
            VariantType::INT => value.try_to_relaxed::<i64>().map(|number| number.to_variant()),
            VariantType::BOOL => value.try_to_relaxed::<bool>().map(|flag| flag.to_variant()),
            _ => value.try_to::<Gd<godot::classes::Curve>>().map(|curve| curve.to_variant()),
        };
        let Ok(converted) = converted else {
            godot_error!(
                "{name} cannot be \"{value}\", so it was not set. Give it the type that the terrain's has, or null."
            );
            return true;
        };
        self.0.retain(|entry| entry.0 != name);
        self.0.extend((!converted.is_nil()).then(|| (name.to_owned(), converted)));
        true
    }

    pub(super) fn list(&self) -> Vec<PropertyInfo> {
        let with_tick = |info: PropertyInfo| match self.find(&info.property_name.to_string()) {
            Some(_) => PropertyInfo { usage: info.usage | Usage::CHECKED | Usage::STORAGE, ..info },
            None => info,
        };
        [PropertyInfo::new_group("Rail", PREFIX)].into_iter().chain(settable().map(with_tick)).collect()
    }
}
