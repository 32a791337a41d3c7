//! Finds the data that a resource would name if it were saved.

use super::data::Data;
use crate::channel::TerrainChannel;
use crate::control::TerrainControlLayers;
use crate::texture::TerrainTexture;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use std::collections::HashSet;

/// An array can hold itself, so the search goes no deeper than this.
pub const MAX_DEPTH: usize = 32;

pub struct Entry {
    pub data: Data,
    /// What a file of it would be called.
    pub stem: String,
    /// The control layers, texture or channel that paints on it.
    pub holder: Option<Gd<Resource>>,
}

/// What one file names, itself or through the resources that are saved inside it.
#[derive(Default)]
pub struct Named {
    pub entries: Vec<Entry>,
    /// The holders that have files of their own, and so name their data themselves.
    pub filed_holders: Vec<Gd<Resource>>,
    seen: HashSet<InstanceId>,
}

/// Whether a resource is one of those that hold painted maps.
pub fn is_holder(resource: &Gd<Resource>) -> bool {
    [TerrainControlLayers::class_id(), TerrainTexture::class_id(), TerrainChannel::class_id()]
        .iter()
        .any(|class| resource.is_class(&class.to_gstring()))
}

pub fn has_script(resource: &Gd<Resource>) -> bool {
    resource.get_script().is_some()
}

/// The names of the properties that have all of some usage flags.
pub fn properties(resource: &Gd<Resource>, usage: PropertyUsageFlags) -> Vec<StringName> {
    let has_usage = |info: &VarDictionary| {
        info.get_or_nil("usage").try_to::<i64>().is_ok_and(|flags| flags as u64 & usage.ord() == usage.ord())
    };
    resource
        .get_property_list()
        .iter_shared()
        .filter(has_usage)
        .map(|info| StringName::from(&info.get_or_nil("name").stringify()))
        .collect()
}

impl Named {
    pub fn by(resource: &Gd<Resource>) -> Self {
        let mut named = Self::default();
        named.seen.insert(resource.instance_id());
        named.search_resource(resource, "", 0);
        named
    }

    /// What a terrain holds, whether its own scene would name it or another.
    pub fn on(terrain: &Gd<Node>) -> Self {
        let mut named = Self::default();
        for property in ["control_layers", "edit_layers", "base_heightmap"] {
            named.search_property(&terrain.get_name(), &property.into(), &terrain.get(property));
        }
        named
    }

    /// The data of the filed holders too, and theirs.
    pub fn all_data(&self) -> Vec<Data> {
        let mut all: Vec<_> = self.entries.iter().map(|entry| entry.data.clone()).collect();
        for holder in &self.filed_holders {
            all.extend(Self::by(holder).all_data());
        }
        all
    }

    fn search_resource(&mut self, resource: &Gd<Resource>, prefix: &str, depth: usize) {
        if let Ok(scene) = resource.clone().try_cast::<PackedScene>() {
            self.search_scene(&scene);
        } else if let Ok(layers) = resource.clone().try_cast::<TerrainControlLayers>() {
            let maps = layers.bind().own_maps();
            for (name, map) in maps {
                self.add(Data::Map(map), format!("{prefix}{name}"), Some(resource));
            }
            let dressing = layers.bind().dressing();
            for (name, holder) in dressing {
                self.search_value(&holder.to_variant(), &format!("{prefix}{name}"), depth);
            }
        } else if is_holder(resource) {
            if let Ok(paint) = resource.get("paint").try_to() {
                self.add(Data::Map(paint), prefix.strip_suffix('_').unwrap_or("paint").into(), Some(resource));
            }
        } else if has_script(resource) {
            for name in properties(resource, PropertyUsageFlags::STORAGE | PropertyUsageFlags::SCRIPT_VARIABLE) {
                self.search_value(&resource.get(&name), &format!("{prefix}{name}"), depth);
            }
        }
    }

    fn search_scene(&mut self, scene: &Gd<PackedScene>) {
        let Some(state) = scene.get_state() else { return };
        for node in 0..state.get_node_count() {
            for property in 0..state.get_node_property_count(node) {
                let value = state.get_node_property_value(node, property);
                if matches!(value.get_type(), VariantType::OBJECT | VariantType::ARRAY | VariantType::DICTIONARY) {
                    self.search_property(
                        &state.get_node_name(node),
                        &state.get_node_property_name(node, property),
                        &value,
                    );
                }
            }
        }
    }

    fn search_property(&mut self, node: &StringName, property: &StringName, value: &Variant) {
        match value.try_to() {
            Ok(image) if *property == "base_heightmap" => {
                self.add(Data::Heightmap(image), format!("{node}_heightmap"), None)
            }
            _ => self.search_value(value, &node.to_string(), 0),
        }
    }

    fn search_value(&mut self, value: &Variant, name: &str, depth: usize) {
        let parts = match value.get_type() {
            _ if depth > MAX_DEPTH => return,
            VariantType::ARRAY => value.try_to::<AnyArray>().ok(),
            VariantType::DICTIONARY => value.try_to::<AnyDictionary>().ok().map(|entries| entries.values_array()),
            VariantType::OBJECT => {
                if let Ok(resource) = value.try_to() {
                    self.search_object(&resource, name, depth + 1);
                }
                None
            }
            _ => None,
        };
        for part in parts.iter().flat_map(AnyArray::iter_shared) {
            self.search_value(&part, name, depth + 1);
        }
    }

    fn search_object(&mut self, resource: &Gd<Resource>, name: &str, depth: usize) {
        if let Some(data) = Data::of(resource) {
            return self.add(data, format!("{name}_{}", resource.get_name()), None);
        }
        if !self.seen.insert(resource.instance_id()) {
            return;
        }
        if super::embed::is_built_in(resource) {
            self.search_resource(resource, &format!("{name}_"), depth);
        } else if is_holder(resource) {
            self.filed_holders.push(resource.clone());
        }
    }

    fn add(&mut self, data: Data, stem: String, holder: Option<&Gd<Resource>>) {
        if self.seen.insert(data.resource().instance_id()) {
            self.entries.push(Entry { data, stem, holder: holder.cloned() });
        }
    }
}
