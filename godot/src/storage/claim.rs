//! Gives a terrain in the editor its own copy of work that belongs to another scene, before that work is changed.
//!
//! An inherited scene or an instance shows the other scene's work, and follows it, until it is first edited. It then
//! takes over a whole property: all of the control layers, or all of the edit layers.

use super::data::Data;
use super::named::{Entry, Named};
use super::{folder, namers, scenes};
use crate::control::TerrainControlLayers;
use crate::{editor, lost, tree};
use godot::prelude::*;

/// What is about to be changed.
pub enum Work {
    ControlLayers,
    /// The list, or one layer in it.
    EditLayers(Option<Gd<Resource>>),
}

/// Which state of another scene's data a copy has.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Saved,
    Shown,
}

/// The resources that a terrain gave up for copies of its own, and those copies.
pub struct Claim {
    terrain: Gd<Node>,
    swaps: Vec<[Gd<Resource>; 2]>,
}

impl Claim {
    /// Puts the copies in (`forward`), or the other scene's resources back.
    pub fn apply(&self, forward: bool) {
        if self.terrain.is_instance_valid() {
            for [theirs, ours] in &self.swaps {
                if forward { replace(&self.terrain, theirs, ours) } else { replace(&self.terrain, ours, theirs) }
            }
            scenes::note_what_it_holds(&self.terrain);
        }
    }

    /// Two claims on one terrain as one.
    pub fn join(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        first
            .into_iter()
            .chain(second)
            .reduce(|first, second| Self { swaps: [first.swaps, second.swaps].concat(), ..first })
    }

    /// What stands for a resource now.
    pub fn copy_of(&self, resource: &Gd<Resource>) -> Option<Gd<Resource>> {
        self.swaps.iter().find(|[theirs, _]| theirs == resource).map(|[_, ours]| ours.clone())
    }
}

/// Readies a terrain for a change, or says why the change could not be saved. `None` when nothing had to be copied.
pub fn claim(terrain: &Gd<Node>, work: Work) -> Result<Option<Claim>, String> {
    let Some(root) = scenes::root_of(terrain) else { return Ok(None) };
    let (changed, held) = match work {
        Work::ControlLayers => (control_layers(terrain), control_layers(terrain).into_iter().collect()),
        Work::EditLayers(layer) => (layer, edit_layers(terrain)),
    };
    let mut swaps = Vec::new();
    if !changed.is_some_and(|resource| folder::is_shared(&resource)) {
        if let Some(instance) = closed_instance(terrain, &root) {
            return Err(format!(
                "Turn on Editable Children for \"{}\", or open {}. Changes to \"{}\" would not be saved otherwise.",
                instance.get_name(),
                instance.get_scene_file_path(),
                terrain.get_name()
            ));
        }
        let (owned, foreign): (Vec<_>, Vec<_>) = held.into_iter().partition(|resource| is_own(terrain, resource));
        owned.iter().for_each(scenes::expect_edit_by_owner);
        swaps.extend(
            foreign.into_iter().filter_map(|resource| Some([resource.clone(), copy(&resource, Version::Shown)?])),
        );
    }
    let claim = Claim { terrain: terrain.clone(), swaps };
    claim.apply(true);
    separate(terrain, Version::Shown, |entry| entry.holder.is_some());
    Ok(Some(claim).filter(|claim| !claim.swaps.is_empty()))
}

/// Replaces each of the `wanted` data that is another scene's with a copy, for good. Returns whether there was any.
/// The maps of control layers that are themselves another scene's are left to those.
pub fn separate(terrain: &Gd<Node>, version: Version, wanted: impl Fn(&Entry) -> bool) -> bool {
    let mut has_copied = false;
    for (entry, home) in entries(terrain) {
        let resource = entry.data.resource();
        if !wanted(&entry) || is_own_in(terrain, &resource, &home) {
            continue;
        }
        let Some(ours) = copy(&resource, version) else { continue };
        match (entry.holder.map(Gd::try_cast::<TerrainControlLayers>), entry.data) {
            (Some(Ok(mut layers)), Data::Map(map)) => layers.bind_mut().replace_map(&map, ours.cast()),
            (Some(Err(mut holder)), _) => holder.set("paint", &ours.to_variant()),
            _ => replace(terrain, &resource, &ours),
        }
        has_copied = true;
    }
    has_copied
}

/// The control layers and the data of a terrain, and whether each is its own.
pub fn holdings(terrain: &Gd<Node>) -> Vec<(Gd<Resource>, bool)> {
    let layers = control_layers(terrain).map(|layers| (layers.clone(), is_own(terrain, &layers)));
    let data = entries(terrain).into_iter().map(|(entry, home)| {
        let resource = entry.data.resource();
        let is_own = is_own_in(terrain, &resource, &home);
        (resource, is_own)
    });
    layers.into_iter().chain(data).collect()
}

/// The data that a terrain holds, each with the home that it should have, but for the maps in another scene's control
/// layers.
fn entries(terrain: &Gd<Node>) -> Vec<(Entry, GString)> {
    let Some(root) = scenes::root_of(terrain) else { return Vec::new() };
    let has_own_layers = control_layers(terrain).is_none_or(|layers| is_own(terrain, &layers));
    let mut entries = Vec::new();
    let mut homes = vec![(Named::on(terrain), root.get_scene_file_path())];
    while let Some((named, home)) = homes.pop() {
        homes.extend(named.filed_holders.iter().map(|holder| (Named::by(holder), holder.get_path())));
        let is_ours_to_manage = |entry: &Entry| has_own_layers || entry.holder.is_none();
        entries.extend(named.entries.into_iter().filter(is_ours_to_manage).map(|entry| (entry, home.clone())));
    }
    entries
}

/// Whether a terrain may change a resource that it holds, and have that saved with its scene.
pub fn is_own(terrain: &Gd<Node>, resource: &Gd<Resource>) -> bool {
    scenes::root_of(terrain).is_none_or(|root| is_own_in(terrain, resource, &root.get_scene_file_path()))
}

fn is_own_in(terrain: &Gd<Node>, resource: &Gd<Resource>, home: &GString) -> bool {
    // A holder's file is the user's wherever it lies, since we never make one.
    let is_shared = folder::is_shared(resource) || !resource.is_built_in() && super::named::is_holder(resource);
    if is_shared || scenes::has_owned(terrain, resource) {
        return true;
    }
    let root = scenes::root_of(terrain);
    let mut owners = scenes::terrains().into_iter().filter(|(other, _)| scenes::has_owned(other, resource));
    if root.as_ref().is_some_and(|root| root.get_scene_file_path() != *home) {
        // It is in a holder with a file of its own, which other scenes may be painting on too.
        let is_fellows = owners.any(|(other, _)| control_layers(&other) == control_layers(terrain));
        return is_fellows || resource.get_path().is_empty() || folder::is_at_home(resource, home);
    }
    if resource.get_path().is_empty() {
        return owners.all(|(_, their_root)| Some(their_root) == root);
    }
    // A branch that was saved as a scene names files in the folder of the scene that it came from, and is now in.
    let names_it =
        |instance: &Gd<Node>| namers::named_by_file(&instance.get_scene_file_path()).contains(&resource.get_path());
    folder::is_at_home(resource, home) && !instances_around(terrain).iter().any(names_it)
}

/// Whether a resource is saved with the outermost scene that a node belongs to, or has not been saved at all.
pub fn is_in_own_scene(node: &Node, resource: &Resource) -> bool {
    let outermost = scenes::owners(node).last();
    let home = outermost.map_or_else(|| node.get_scene_file_path(), |root| root.get_scene_file_path());
    resource.get_path().is_empty() || resource.is_built_in() && folder::is_at_home(resource, &home)
}

/// The instances that a terrain is the root of or comes with, innermost first.
fn instances_around(terrain: &Gd<Node>) -> Vec<Gd<Node>> {
    let root = scenes::root_of(terrain);
    let owners = std::iter::once(terrain.clone()).chain(scenes::owners(terrain));
    owners.filter(|node| Some(node) != root.as_ref() && !node.get_scene_file_path().is_empty()).collect()
}

/// The instance that keeps a terrain's properties from being saved, since its children are not editable.
fn closed_instance(terrain: &Gd<Node>, root: &Gd<Node>) -> Option<Gd<Node>> {
    let is_closed = |instance: &Gd<Node>| instance != terrain && !root.is_editable_instance(instance);
    instances_around(terrain).into_iter().rfind(is_closed)
}

fn control_layers(terrain: &Gd<Node>) -> Option<Gd<Resource>> {
    terrain.get("control_layers").try_to().ok()
}

fn edit_layers(terrain: &Gd<Node>) -> Vec<Gd<Resource>> {
    let layers = terrain.get("edit_layers").try_to::<AnyArray>();
    layers.iter().flat_map(AnyArray::iter_shared).filter_map(|layer| layer.try_to().ok()).collect()
}

/// `None` for what could not be read, which stays where it is so that its file is still named.
fn copy(resource: &Gd<Resource>, version: Version) -> Option<Gd<Resource>> {
    let Some(data) = Data::of_any_kind(resource) else {
        return (!lost::is_lost(resource)).then(|| copy_control_layers(resource))?;
    };
    let is_ahead_of_file = version == Version::Saved && data.is_unsaved() && !resource.is_built_in();
    let saved = is_ahead_of_file.then(|| Data::load(&resource.get_path())).flatten();
    let copy = data.is_readable().then(|| saved.unwrap_or_else(|| data.copy()))?;
    if version == Version::Saved {
        // The scene's file still names what this is a copy of, so closing the scene would lose nothing.
        copy.mark_saved();
    }
    Some(copy.resource())
}

/// A duplicate has its own paint. This one has its own biomes and profiles too, unless those have files.
pub fn copy_control_layers(layers: &Gd<Resource>) -> Option<Gd<Resource>> {
    let owned_copy = |value: Variant| match value.try_to::<Gd<Resource>>() {
        Ok(mut resource) if resource.is_built_in() => resource.call("duplicate", &[true.to_variant()]),
        _ => value,
    };
    let mut copy = layers.clone().call("duplicate", &[]).try_to::<Gd<Resource>>().ok()?;
    let biomes: VarArray = copy.get("biomes").try_to::<AnyArray>().ok()?.iter_shared().map(owned_copy).collect();
    let profile = owned_copy(copy.get("height_profile"));
    copy.set("biomes", &biomes.to_variant());
    copy.set("height_profile", &profile);
    Some(copy)
}

/// Puts one resource in another's place on a terrain, and on the scene's painters of that terrain.
fn replace(terrain: &Gd<Node>, old: &Gd<Resource>, new: &Gd<Resource>) {
    let mut terrain = terrain.clone();
    let old = old.to_variant();
    let swapped = |value: Variant| if value == old { new.to_variant() } else { value };
    for property in ["control_layers", "base_heightmap"] {
        if terrain.get(property) == old {
            terrain.set(property, &new.to_variant());
        }
    }
    let Ok(layers) = terrain.get("edit_layers").try_to::<AnyArray>() else { return };
    if !layers.iter_shared().any(|layer| layer == old) {
        return;
    }
    terrain.set("edit_layers", &layers.iter_shared().map(swapped).collect::<VarArray>().to_variant());
    let Some(root) = scenes::root_of(&terrain).filter(|_| editor::is_running()) else { return };
    for mut painter in tree::descendants(&root, "TerrainControlPainter").iter_shared() {
        if painter.get("edit_layer") == old && painter.call("get_target", &[]) == terrain.to_variant() {
            painter.set("edit_layer", &new.to_variant());
        }
    }
}
