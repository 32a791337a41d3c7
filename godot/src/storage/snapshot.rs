//! Gives a thread that saves its own copy of our resources, so that the game can go on changing the real ones.
//!
//! Each resource is held for as long as it takes to read its properties, and pixels are shared rather than copied. The
//! engine's saver must not read the real ones: see [`threads::alone`] for what its shared borrows would do.

use super::data::Data;
use super::embed::is_built_in;
use super::named::{self, MAX_DEPTH};
use crate::biome::TerrainBiome;
use crate::channel::TerrainChannel;
use crate::control::TerrainControlLayers;
use crate::control_map::TerrainControlMap;
use crate::edit_layer::TerrainEditLayer;
use crate::erosion::TerrainErosion;
use crate::impostor::TerrainImpostor;
use crate::landscape::TerrainLandscape;
use crate::scatter_item::TerrainScatterItem;
use crate::scatter_rule::TerrainScatterRule;
use crate::shading::TerrainShading;
use crate::style::{TerrainBridgeStyle, TerrainLineRepeat, TerrainLineSection, TerrainLineStyle};
use crate::texture::TerrainTexture;
use crate::{lost, threads};
use godot::classes::ClassDb;
use godot::obj::bounds::DeclUser;
use godot::obj::{Bounds, WithBaseField};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use std::collections::HashMap;

/// What to save in place of a resource: itself on the main thread, and otherwise a copy if it holds anything of ours.
pub fn for_saving(resource: &Gd<Resource>) -> Gd<Resource> {
    let copy = if threads::is_main() { None } else { Snapshot::default().of_resource(resource, 0) };
    copy.unwrap_or_else(|| resource.clone())
}

/// Its methods return `None` for what needs no copy.
#[derive(Default)]
struct Snapshot {
    /// So that what is held twice is still one resource, and a cycle ends.
    copies: HashMap<InstanceId, Option<Gd<Resource>>>,
}

/// A new resource of some class, and the properties that it is yet to be given.
struct Reading {
    copy: Gd<Resource>,
    properties: Vec<(StringName, Variant)>,
}

impl Snapshot {
    fn of_value(&mut self, value: &Variant, depth: usize) -> Option<Variant> {
        let keys: Vec<Variant> = match value.get_type() {
            _ if depth > MAX_DEPTH => return None,
            VariantType::OBJECT => return Some(self.of_held(&value.try_to().ok()?, depth + 1)?.to_variant()),
            VariantType::ARRAY => (0..value.try_to::<AnyArray>().ok()?.len() as i64).map(Variant::from).collect(),
            VariantType::DICTIONARY => value.try_to::<AnyDictionary>().ok()?.keys_array().iter_shared().collect(),
            _ => return None,
        };
        let mut copy = None;
        for key in keys {
            if let Some(part) = self.of_value(&value.call("get", std::slice::from_ref(&key)), depth + 1) {
                copy.get_or_insert_with(|| value.call("duplicate", &[])).call("set", &[key, part]);
            }
        }
        copy
    }

    /// A resource with a file of its own is saved as that file's name, unless it can hold a player's work.
    fn of_held(&mut self, resource: &Gd<Resource>, depth: usize) -> Option<Gd<Resource>> {
        let holds_work = named::is_holder(resource) || Data::of(resource).is_some();
        (holds_work || is_built_in(resource)).then(|| self.of_resource(resource, depth))?
    }

    fn of_resource(&mut self, resource: &Gd<Resource>, depth: usize) -> Option<Gd<Resource>> {
        let id = resource.instance_id();
        if let Some(known) = self.copies.get(&id) {
            return known.clone();
        }
        self.copies.insert(id, None);
        let copy = match read_ours(resource) {
            _ if lost::is_lost(resource) => None,
            Some(reading) => Some(self.fill(reading, depth)),
            None if resource.is_class("PackedScene") || named::has_script(resource) => self.of_other(resource, depth),
            None => None,
        };
        self.copies.insert(id, copy.clone());
        copy
    }

    fn fill(&mut self, Reading { mut copy, properties }: Reading, depth: usize) -> Gd<Resource> {
        for (name, value) in properties {
            copy.set(&name, &self.of_value(&value, depth).unwrap_or(value));
        }
        copy
    }

    /// A packed scene or a user's own resource is copied only to put our copies in.
    fn of_other(&mut self, resource: &Gd<Resource>, depth: usize) -> Option<Gd<Resource>> {
        let properties = stored_properties(resource);
        let holds_ours = properties.iter().any(|(_, value)| self.of_value(value, depth).is_some());
        let copy = holds_ours.then(|| new_like(resource))??;
        Some(self.fill(Reading { copy, properties }, depth))
    }
}

/// `None` for a resource of any class but ours.
fn read_ours(resource: &Gd<Resource>) -> Option<Reading> {
    let readers = [
        read::<TerrainBiome>,
        read::<TerrainBridgeStyle>,
        read::<TerrainChannel>,
        read::<TerrainControlLayers>,
        read::<TerrainControlMap>,
        read::<TerrainEditLayer>,
        read::<TerrainErosion>,
        read::<TerrainImpostor>,
        read::<TerrainLandscape>,
        read::<TerrainLineRepeat>,
        read::<TerrainLineSection>,
        read::<TerrainLineStyle>,
        read::<TerrainScatterItem>,
        read::<TerrainScatterRule>,
        read::<TerrainShading>,
        read::<TerrainTexture>,
    ];
    readers.into_iter().find_map(|read| read(resource))
}

/// Reads a resource while other threads wait for it.
fn read<T>(resource: &Gd<Resource>) -> Option<Reading>
where
    T: WithBaseField + Inherits<Resource> + Bounds<Declarer = DeclUser>,
{
    let mut typed = resource.clone().try_cast::<T>().ok()?;
    let mut exclusive = typed.bind_mut();
    let _open_to_this_thread = exclusive.base_mut();
    let copy = Data::of(resource).map(|data| data.copy().resource()).or_else(|| new_like(resource))?;
    Some(Reading { copy, properties: stored_properties(resource) })
}

fn new_like(resource: &Gd<Resource>) -> Option<Gd<Resource>> {
    ClassDb::singleton().instantiate(&StringName::from(&resource.get_class())).try_to().ok()
}

/// Without the bytes of a map or a layer, which are slow to make, and which its copy has already.
fn stored_properties(resource: &Gd<Resource>) -> Vec<(StringName, Variant)> {
    let is_data = Data::of(resource).is_some();
    let mut names = named::properties(resource, PropertyUsageFlags::STORAGE);
    names.retain(|name| *name != "copy_marker" && !(is_data && *name == "data"));
    names.into_iter().map(|name| (name.clone(), resource.get(&name))).collect()
}
