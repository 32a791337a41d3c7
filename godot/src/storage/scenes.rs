//! Keeps track of the terrains in the editor's open scenes, and of the data that is theirs.

use super::claim::{self, Version, Work};
use super::data::Data;
use super::named::Named;
use super::{filing, namers};
use crate::edit_layer::{LayerState, TerrainEditLayer};
use crate::{editor, threads};
use godot::classes::Engine;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

/// What is known of one terrain. It holds ids, so that it keeps no scene or resource alive.
struct Known {
    root: InstanceId,
    /// What has been its own, and stays so when the scene's file is renamed or moved.
    owned: HashSet<InstanceId>,
    /// The layers of other scenes that it shows, as they were when its own scene last came to the front.
    borrowed: HashMap<InstanceId, LayerState>,
}

#[derive(Default)]
struct Scenes {
    terrains: HashMap<InstanceId, Known>,
    /// The root of the scene that is about to be saved, and the frame in which that was announced.
    saving: Option<(InstanceId, u64)>,
    /// The roots whose last save failed.
    unwritten: HashSet<InstanceId>,
}

thread_local! {
    static SCENES: RefCell<Scenes> = RefCell::default();
}

fn node(id: InstanceId) -> Option<Gd<Node>> {
    Gd::try_from_instance_id(id).ok()
}

/// A node's owner, that one's owner, and so on out to the outermost scene.
pub fn owners(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_owner(), |owner| owner.get_owner())
}

/// The root of the open scene that a terrain is in. There is none in a game.
pub fn root_of(terrain: &Gd<Node>) -> Option<Gd<Node>> {
    let root = node(SCENES.with_borrow(|scenes| Some(scenes.terrains.get(&terrain.instance_id())?.root))?)?;
    (root == *terrain || root.is_ancestor_of(terrain)).then_some(root)
}

/// Every terrain in an open scene, with the scene's root, in a fixed order.
pub fn terrains() -> Vec<(Gd<Node>, Gd<Node>)> {
    let mut ids: Vec<_> = SCENES.with_borrow_mut(|scenes| {
        scenes.terrains.retain(|id, _| id.lookup_validity());
        scenes.terrains.keys().copied().collect()
    });
    ids.sort();
    ids.into_iter().filter_map(node).filter_map(|terrain| Some((terrain.clone(), root_of(&terrain)?))).collect()
}

pub fn terrains_in(root: &Gd<Node>) -> Vec<Gd<Node>> {
    terrains().into_iter().filter(|(_, their_root)| their_root == root).map(|(terrain, _)| terrain).collect()
}

/// Whether a resource has been this terrain's own while it was open.
pub fn has_owned(terrain: &Gd<Node>, resource: &Gd<Resource>) -> bool {
    let id = resource.instance_id();
    SCENES.with_borrow(|scenes| {
        scenes.terrains.get(&terrain.instance_id()).is_some_and(|known| known.owned.contains(&id))
    })
}

/// A terrain has entered the tree: its scene has been opened or brought to the front, or it has been added to one.
pub fn entered(terrain: &Gd<Node>) {
    let root = editor::is_running().then(|| terrain.get_tree().get_edited_scene_root()).flatten();
    let Some(root) = root.filter(|root| root == terrain || root.is_ancestor_of(terrain)) else { return };
    if root_of(terrain).as_ref() != Some(&root) {
        open(terrain, &root);
        // The editor drops a scene's history when it rebuilds the scene, and with that its mark as unsaved.
        if has_unsaved_work(terrain) {
            editor::mark_scene_unsaved();
        }
    }
    note_what_it_holds(terrain);
}

/// Whether a terrain has changed any of its own data that has a file, or is yet to get one.
pub fn has_unsaved_work(terrain: &Gd<Node>) -> bool {
    Named::on(terrain).all_data().iter().any(|data| {
        let resource = data.resource();
        data.is_unsaved() && !resource.get_path().contains("::") && has_owned(terrain, &resource)
    })
}

fn open(terrain: &Gd<Node>, root: &Gd<Node>) {
    let home = root.get_scene_file_path();
    // The editor rebuilds a scene when one that it uses has changed. The new nodes take over the old ones' data.
    let is_predecessor = |known: &&Known| {
        known.root != root.instance_id() && node(known.root).is_some_and(|old| old.get_scene_file_path() == home)
    };
    SCENES.with_borrow_mut(|scenes| {
        let owned = scenes.terrains.values().filter(is_predecessor).flat_map(|known| &known.owned).copied().collect();
        scenes
            .terrains
            .insert(terrain.instance_id(), Known { root: root.instance_id(), owned, borrowed: HashMap::new() });
    });
    // A scene that was copied names the original's files, and so has been given the very same resources.
    let named_files = namers::named_by_file(&home);
    claim::separate(terrain, Version::Saved, |entry| {
        entry.holder.is_some() || named_files.contains(&entry.data.resource().get_path())
    });
    let named = Named::on(terrain);
    for data in named.all_data() {
        if let Data::Layer(layer) = &data {
            layer.bind().note_settings();
            // The file of an empty layer has no data to set, so loading it has not marked it.
            if !layer.is_built_in() && !layer.bind().contents.was_stored() && data.is_held_by(&layer.get_path()) {
                data.mark_saved();
            }
        }
    }
    named.filed_holders.iter().for_each(filing::note_holder);
}

/// Records which resources are a terrain's own, and the state of the layers that are not.
pub fn note_what_it_holds(terrain: &Gd<Node>) {
    let mut owned = Vec::new();
    let mut borrowed = Vec::new();
    for (resource, is_own) in claim::holdings(terrain) {
        if is_own {
            owned.push(resource.instance_id());
        } else if let Ok(layer) = resource.try_cast::<TerrainEditLayer>() {
            borrowed.push((layer.instance_id(), layer.bind().state()));
        }
    }
    SCENES.with_borrow_mut(|scenes| {
        if let Some(known) = scenes.terrains.get_mut(&terrain.instance_id()) {
            known.owned.retain(|id| id.lookup_validity());
            known.owned.extend(owned);
            for (id, state) in borrowed.into_iter().filter(|_| terrain.is_inside_tree()) {
                known.borrowed.entry(id).or_insert(state);
            }
        }
    });
}

/// The scene that owns a layer is about to change it, so no scene that borrows it may take the change for its own.
pub fn expect_edit_by_owner(layer: &Gd<Resource>) {
    SCENES.with_borrow_mut(|scenes| {
        for known in scenes.terrains.values_mut() {
            known.borrowed.remove(&layer.instance_id());
        }
    });
}

/// A terrain has left the tree: its scene has gone to the back or been closed, or it has been taken out of it.
pub fn left(terrain: &Gd<Node>) {
    if let Some(root) = root_of(terrain) {
        keep_edits_to_borrowed_layers(&root);
    }
    SCENES.with_borrow_mut(|scenes| {
        if let Some(known) = scenes.terrains.get_mut(&terrain.instance_id()) {
            known.borrowed.clear();
        }
    });
}

/// The inspector and scripts can edit an inherited layer without asking. If one has changed while this scene was in
/// front, the change was meant for this scene. So the scene takes a copy, and the layer is put back as it was.
fn keep_edits_to_borrowed_layers(root: &Gd<Node>) {
    let mut edited = Vec::new();
    for terrain in terrains_in(root) {
        let borrowed = SCENES.with_borrow(|scenes| Some(scenes.terrains.get(&terrain.instance_id())?.borrowed.clone()));
        let was_edited = |(id, state): (InstanceId, LayerState)| {
            let layer = Gd::<TerrainEditLayer>::try_from_instance_id(id).ok()?;
            let is_edited = layer.bind().is_unsaved() && layer.bind().state() != state;
            is_edited.then_some((layer, state))
        };
        let layers: Vec<_> = borrowed.into_iter().flatten().filter_map(was_edited).collect();
        if !layers.is_empty() && claim::claim(&terrain, Work::EditLayers(None)).is_ok() {
            edited.extend(layers);
        }
    }
    for (layer, state) in edited {
        TerrainEditLayer::put_back(&layer, &state);
    }
}

/// The editor is about to pack a terrain's scene.
pub fn before_save(terrain: &Gd<Node>) {
    let Some(root) = root_of(terrain) else { return };
    keep_edits_to_borrowed_layers(&root);
    SCENES
        .with_borrow_mut(|scenes| scenes.saving = Some((root.instance_id(), Engine::singleton().get_process_frames())));
}

pub fn after_save(terrain: &Gd<Node>) {
    SCENES.with_borrow_mut(|scenes| scenes.saving = None);
    let Some(root) = root_of(terrain) else { return };
    note_what_it_holds(terrain);
    // The editor has been told that the scene was written, since it would otherwise have tried for itself.
    if terrain.is_inside_tree() && is_unwritten(&root) {
        editor::mark_scene_unsaved();
    }
}

/// The root of the scene that the editor has just packed, if that is what is being saved. It answers once.
pub fn take_saving() -> Option<Gd<Node>> {
    let (root, frame) = threads::is_main().then(|| SCENES.with_borrow_mut(|scenes| scenes.saving.take()))??;
    node(root).filter(|_| frame == Engine::singleton().get_process_frames())
}

pub fn note_write(root: &Gd<Node>, has_succeeded: bool) {
    SCENES.with_borrow_mut(|scenes| match has_succeeded {
        true => scenes.unwritten.remove(&root.instance_id()),
        false => scenes.unwritten.insert(root.instance_id()),
    });
}

pub fn is_unwritten(root: &Gd<Node>) -> bool {
    SCENES.with_borrow(|scenes| scenes.unwritten.contains(&root.instance_id()))
}

pub fn forget_all() {
    SCENES.take();
}
