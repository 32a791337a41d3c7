//! Writes the data of a scene, or of a holder with a file of its own, to the files in its folder.
//!
//! A file is written only when its data has changed, and is overwritten only when no other file names it. Data that
//! cannot be given a file is saved inside its home instead.

use super::claim::{self, Version};
use super::data::Data;
use super::embed::Aliases;
use super::named::{Entry, Named, properties};
use super::namers::{self, Namers};
use super::write::{self, Failure};
use super::{folder, scenes};
use crate::{editor, lost};
use godot::classes::FileAccess;
use godot::classes::resource_saver::SaverFlags;
use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

thread_local! {
    /// The digest of each filed holder as it was opened or last written. The engine does not notice what a stroke or
    /// a new file changes in one.
    static HOLDER_DIGESTS: RefCell<HashMap<InstanceId, u64>> = RefCell::default();
}

/// Saves the scene that the editor has packed from `root`.
pub fn save_scene(root: &Gd<Node>, packed: &mut Gd<PackedScene>, path: &GString, flags: u32) -> Result<(), Failure> {
    let terrains = scenes::terrains_in(root);
    // Whatever the scene would name is to be its own. Some is not yet, if a terrain was pasted or a list was edited.
    let named = Named::by(&packed.clone().upcast()).all_data();
    let mut has_copied = false;
    for terrain in &terrains {
        has_copied |= claim::separate(terrain, Version::Shown, |entry| named.contains(&entry.data));
        scenes::note_what_it_holds(terrain);
    }
    if has_copied {
        packed.pack(root);
    }

    let mut filing = Filing::new(|resource| terrains.iter().any(|terrain| scenes::has_owned(terrain, resource)));
    // What is in the user's own files is saved even if it comes with an instance, since it may be painted from here.
    for held in terrains.iter().map(Named::on) {
        for holder in held.filed_holders.iter() {
            filing.save_holder_if_changed(holder);
        }
        let shared = held.entries.iter().filter(|entry| folder::is_shared(&entry.data.resource()));
        shared.for_each(|entry| save_in_place(&entry.data));
    }
    let saved = filing.save(&packed.clone().upcast(), path, flags);
    scenes::note_write(root, saved.is_ok());
    saved
}

/// Saves control layers, a texture or a channel to its own file.
pub fn save_holder(holder: &Gd<Resource>, flags: u32) -> Result<(), Failure> {
    let terrains = scenes::terrains();
    Filing::new(|resource| terrains.iter().any(|(terrain, _)| scenes::has_owned(terrain, resource)))
        .save_holder(holder, flags)
}

/// Saves a scene or a holder under a second name, as the FileSystem dock's Duplicate does, with its own data files.
pub fn save_copy(resource: &Gd<Resource>, path: &GString, flags: u32) -> Result<(), Failure> {
    let mut aliases = Aliases::default();
    for Entry { data, stem, .. } in Named::by(resource).entries {
        let original = data.resource();
        if data.is_readable() && !folder::is_shared(&original) {
            let file = folder::new_path(path, &stem, "res", |_| false);
            let is_written = report(&file, write::checked(&data.copy().resource(), &file, flags_for(&data)));
            aliases.add(&original, &if is_written { file } else { GString::new() });
        }
    }
    write::checked(resource, path, flags)
}

/// Writes data to the file that it has, if it has changed.
pub fn save_in_place(data: &Data) {
    let path = data.resource().get_path();
    // An image in a file of the user's is the engine's to save, and may be an imported one.
    let is_ours = !matches!(data, Data::Heightmap(_)) || folder::is_managed(&path);
    if is_ours
        && is_writable(data)
        && needs_writing(data)
        && report(&path, write::checked(&data.resource(), &path, flags_for(data)))
    {
        data.mark_saved();
    }
}

/// Takes a holder as it is for what its file holds, unless that is known.
pub fn note_holder(holder: &Gd<Resource>) {
    let digest = digest(holder);
    HOLDER_DIGESTS.with_borrow_mut(|digests| {
        digests.retain(|id, _| id.lookup_validity());
        digests.entry(holder.instance_id()).or_insert(digest);
    });
    Named::by(holder).filed_holders.iter().for_each(note_holder);
}

/// One save, which may reach several homes.
struct Filing<F> {
    /// Whether data in another home's folder is this one's, and so moves with it.
    is_own: F,
    namers: Namers,
}

impl<F: Fn(&Gd<Resource>) -> bool> Filing<F> {
    fn new(is_own: F) -> Self {
        Self { is_own, namers: Namers::default() }
    }

    fn save(&mut self, resource: &Gd<Resource>, home: &GString, flags: u32) -> Result<(), Failure> {
        let _embedded = self.file_data(&Named::by(resource), home);
        write::checked(resource, home, flags)
    }

    fn save_holder(&mut self, holder: &Gd<Resource>, flags: u32) -> Result<(), Failure> {
        self.save(holder, &holder.get_path(), flags)?;
        let digest = digest(holder);
        HOLDER_DIGESTS.with_borrow_mut(|digests| digests.insert(holder.instance_id(), digest));
        Ok(())
    }

    fn save_holder_if_changed(&mut self, holder: &Gd<Resource>) {
        if lost::is_lost(holder) {
            return;
        }
        let home = holder.get_path();
        let named = Named::by(holder);
        for inner in named.filed_holders.iter() {
            self.save_holder_if_changed(inner);
        }
        let embedded = self.file_data(&named, &home);
        let digest = digest(holder);
        let is_current = HOLDER_DIGESTS.with_borrow(|digests| digests.get(&holder.instance_id()) == Some(&digest));
        let flags = SaverFlags::REPLACE_SUBRESOURCE_PATHS.ord() as u32;
        if !(is_current && embedded.is_empty()) && report(&home, write::checked(holder, &home, flags)) {
            HOLDER_DIGESTS.with_borrow_mut(|digests| digests.insert(holder.instance_id(), digest));
        }
    }

    /// Returns the data that has to be saved inside the home.
    fn file_data(&mut self, named: &Named, home: &GString) -> Aliases {
        let mut embedded = Aliases::default();
        for Entry { data, stem, .. } in named.entries.iter().filter(|entry| is_writable(&entry.data)) {
            let mut resource = data.resource();
            let path = resource.get_path();
            let has_file = !resource.is_built_in();
            let is_at_home = has_file && folder::is_at_home(&resource, home);
            if folder::is_shared(&resource)
                || is_at_home && !(needs_writing(data) && self.namers.is_named_elsewhere(&path, home))
            {
                save_in_place(data);
            } else if !has_file || is_at_home || (self.is_own)(&resource) {
                let file = folder::new_path(home, stem, "res", |file| self.is_spare(file, data, named, home));
                if report(&file, write::checked(&resource, &file, flags_for(data))) {
                    resource.take_over_path(&file);
                    data.mark_saved();
                } else {
                    embedded.add(&resource, &GString::new());
                }
            }
        }
        embedded
    }

    /// What is local to a scene is copied each time that the scene is opened, and the copy has no path. It goes back
    /// to the file that the home names and that nothing holds any more, or each save would make another.
    fn is_spare(&mut self, file: &GString, data: &Data, named: &Named, home: &GString) -> bool {
        let is_held = || named.entries.iter().any(|entry| entry.data.resource().get_path() == *file);
        let is_copy = data.was_stored() && data.resource().get_path().is_empty();
        is_copy
            && !is_held()
            && namers::named_by_file(home).contains(file)
            && !self.namers.is_named_elsewhere(file, home)
    }
}

fn is_writable(data: &Data) -> bool {
    data.is_readable() && !data.has_conflict()
}

fn needs_writing(data: &Data) -> bool {
    data.is_unsaved() || !FileAccess::file_exists(&data.resource().get_path())
}

/// Maps and layers compress themselves.
fn flags_for(data: &Data) -> u32 {
    if matches!(data, Data::Heightmap(_)) { SaverFlags::COMPRESS.ord() as u32 } else { 0 }
}

/// Shows a failure, and returns whether there was none.
pub fn report(path: &GString, written: Result<(), Failure>) -> bool {
    written.inspect_err(|failure| editor::show_error(&failure.message(path))).is_ok()
}

/// Stands for all that a holder's file would say.
fn digest(holder: &Gd<Resource>) -> u64 {
    let mut hasher = DefaultHasher::new();
    hash_properties(holder, &mut hasher);
    hasher.finish()
}

fn hash_properties(resource: &Gd<Resource>, hasher: &mut DefaultHasher) {
    for name in properties(resource, PropertyUsageFlags::STORAGE) {
        let value = resource.get(&name);
        value.hash_u32().hash(hasher);
        let parts: Vec<_> =
            value.try_to::<AnyArray>().map_or_else(|_| vec![value], |array| array.iter_shared().collect());
        for part in parts.iter().filter_map(|part| part.try_to::<Gd<Resource>>().ok()) {
            part.get_path().to_string().split("::").next().hash(hasher);
            if part.is_built_in() && part.get_class().begins_with("Terrain") && Data::of(&part).is_none() {
                hash_properties(&part, hasher);
            }
        }
    }
}
