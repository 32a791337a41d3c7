//! Makes a save hold data itself, wherever naming the data's file would not give it back.
//!
//! The engine saves a resource that has a file as that file's name, even if it has changed since. So for the length
//! of a save such a resource goes under another path, or under none.

use super::data::Data;
use super::named::Named;
use crate::threads;
use godot::prelude::*;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// The real path of each resource that goes under another, and how many saves need that. Saves may overlap on
/// several threads.
static REAL_PATHS: Mutex<BTreeMap<InstanceId, (String, usize)>> = Mutex::new(BTreeMap::new());

/// Resources that go under other paths until this is dropped.
#[derive(Default)]
pub struct Aliases(Vec<(Gd<Resource>, GString)>);

impl Aliases {
    /// An empty path has the resource saved inside whatever holds it.
    pub fn add(&mut self, resource: &Gd<Resource>, path: &GString) {
        let mut real_paths = threads::lock(&REAL_PATHS);
        real_paths.entry(resource.instance_id()).or_insert_with(|| (resource.get_path().into(), 0)).1 += 1;
        resource.clone().set_path_cache(path);
        self.0.push((resource.clone(), path.clone()));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Drop for Aliases {
    fn drop(&mut self) {
        let mut real_paths = threads::lock(&REAL_PATHS);
        for (resource, alias) in &mut self.0 {
            let Some((real_path, saves)) = real_paths.get_mut(&resource.instance_id()) else { continue };
            *saves -= 1;
            if *saves == 0 {
                // The editor's save lists what it has embedded in the engine's cache, and this takes it out again.
                if resource.get_path() != *alias {
                    resource.set_path("");
                }
                resource.set_path_cache(real_path.as_str());
                real_paths.remove(&resource.instance_id());
            }
        }
    }
}

fn real_path(resource: &Gd<Resource>) -> GString {
    threads::lock(&REAL_PATHS).get(&resource.instance_id()).map_or_else(|| resource.get_path(), |(path, _)| path.into())
}

/// Whether a resource has no file of its own, whatever another thread's save is calling it.
pub fn is_built_in(resource: &Gd<Resource>) -> bool {
    let path = real_path(resource);
    path.is_empty() || path.contains("::") || path.begins_with("local://")
}

/// Readies a resource for being saved to `target`.
pub fn unsaved_data(resource: &Gd<Resource>, target: &GString) -> Aliases {
    let mut aliases = Aliases::default();
    embed(&Named::by(resource), target, &mut aliases);
    aliases
}

/// Returns whether any of the data is not what its holder's file would give.
fn embed(named: &Named, target: &GString, aliases: &mut Aliases) -> bool {
    let mut differs = false;
    for entry in &named.entries {
        let resource = entry.data.resource();
        if is_built_in(&resource) {
            differs |= entry.data.is_unsaved() || !target.begins_with("res://");
        } else if must_embed(&entry.data, &real_path(&resource), target) {
            aliases.add(&resource, &GString::new());
            differs = true;
        }
    }
    for holder in &named.filed_holders {
        if embed(&Named::by(holder), target, aliases) {
            aliases.add(holder, &GString::new());
            differs = true;
        }
    }
    differs
}

fn must_embed(data: &Data, path: &GString, target: &GString) -> bool {
    // A saved game takes even unchanged paint and layers along. The level's own may be played on before it is loaded,
    // or be replaced by an update.
    let leaves_project = path.begins_with("res://") && !target.begins_with("res://");
    let is_played_on = !matches!(data, Data::Heightmap(_));
    data.is_readable()
        && (leaves_project && is_played_on || data.is_unsaved() && (leaves_project || !data.is_held_by(path)))
}
