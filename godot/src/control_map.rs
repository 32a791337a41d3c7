//! The `TerrainControlMap` resource: one map's pixels, in a file of their own.
//!
//! A map belongs to the one resource that paints on it: control layers, a texture or a channel. Any other that is
//! given it takes a copy.

use crate::stored::{Codec, Stored};
use crate::{editor, lost, threads, workers};
use belvedere_internal::grid::codec::DecodeError;
use belvedere_internal::model::controls::ControlMap;
use glam::IVec2;
use godot::classes::Resource;
use godot::prelude::*;
use std::sync::{Arc, Mutex};

/// How many changes of size can be undone without loss.
const MAX_RESIZES: usize = 16;

/// The pixels of one painted map of a [TerrainControlLayers].
///
/// The editor saves each in a binary file of its own, and rewrites it only when it has changed.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainControlMap {
    /// The pixels, compressed, with a format version and a checksum.
    #[var(get, set, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,

    #[init(val = Stored::new(None))]
    pub pixels: Stored<ControlMap>,
    /// Each open stroke on the map holds a clone of this.
    pub in_use: Arc<()>,
    owner: Mutex<Option<InstanceId>>,
    /// Each recent change of size, before and after, so that undoing one loses nothing.
    resizes: Mutex<Vec<[ControlMap; 2]>>,
    base: Base<Resource>,
}

impl Codec for ControlMap {
    fn to_bytes(&self) -> Vec<u8> {
        self.encode()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Self::decode(bytes)
    }
}

#[godot_api]
impl TerrainControlMap {
    /// Returns [member data].
    #[func]
    fn get_data(&self) -> PackedByteArray {
        self.pixels.bytes_for(&self.base())
    }

    /// Sets [member data].
    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        self.pixels.set_bytes(data);
    }

    /// Whether the file changed on disk while there was unsaved paint. Until [method resolve_conflict] is called,
    /// the paint stays.
    #[func]
    fn has_conflict(&self) -> bool {
        self.pixels.has_conflict()
    }

    /// Keeps the unsaved paint, or with `use_file` replaces it with what is on disk.
    #[func]
    fn resolve_conflict(&self, use_file: bool) {
        self.pixels.resolve_conflict(use_file);
    }

    /// Whether the pixels differ from those last loaded or marked as saved.
    #[func]
    fn is_unsaved(&self) -> bool {
        self.pixels.is_unsaved()
    }

    /// Records that the pixels as they are now have been written to disk.
    #[func]
    fn mark_saved(&self) {
        self.pixels.mark_saved();
    }

    /// Why [member data] could not be read, or an empty string. Such a map refuses edits.
    #[func]
    fn get_error(&self) -> GString {
        self.pixels.error().as_deref().unwrap_or_default().into()
    }
}

impl TerrainControlMap {
    pub fn with(pixels: ControlMap, owner: InstanceId) -> Gd<Self> {
        let mut map = Self::new_gd();
        map.bind_mut().pixels = Stored::new(Some(pixels));
        *threads::lock(&map.bind().owner) = Some(owner);
        map
    }

    /// A map with the same pixels, and no owner or file.
    pub fn copy(&self) -> Gd<Self> {
        let mut copy = Self::new_gd();
        copy.bind_mut().pixels = self.pixels.clone();
        copy.bind().pixels.resolve_conflict(false);
        copy
    }

    /// The map that `owner` is to paint on: `map` itself, or a copy if the owner `is_copy` or the map is another's.
    pub fn claimed(map: Gd<Self>, owner: InstanceId, is_copy: bool) -> Gd<Self> {
        if lost::is_lost(map.upcast_ref()) {
            return map;
        }
        let known_owner = *threads::lock(&map.bind().owner);
        let is_taken = known_owner.is_some_and(|other| other != owner && other.lookup_validity());
        // In the editor a file belongs to its scene, whichever was loaded first. `storage` sees to that.
        let is_filed = editor::is_running() && !map.is_built_in();
        let map = if is_copy || is_taken && !is_filed { map.bind().copy() } else { map };
        *threads::lock(&map.bind().owner) = Some(owner);
        map
    }

    /// Why the paint cannot be used, and so must not be painted over. `name` says what it is the paint of.
    pub fn damage(&self, name: &str) -> Option<String> {
        let problem = self.pixels.error()?;
        Some(Self::describe_damage(name, &self.base().get_path(), &problem))
    }

    pub fn describe_damage(name: &str, path: &GString, problem: &str) -> String {
        let file = if path.is_empty() { String::new() } else { format!(" ({path})") };
        format!("The paint of {name}{file} cannot be used or edited: {problem}.")
    }

    pub fn resize(&self, size: IVec2) {
        let mut resizes = threads::lock(&self.resizes);
        self.pixels.change(|pixels| {
            if pixels.size() == size {
                return;
            }
            let mut source = &*pixels;
            let mut steps = resizes.iter().rev();
            // Going back through resizes that nothing was painted between, a drag of the slider resamples only once.
            while source.size() != size
                && let Some([before, _]) = steps.find(|[_, after]| after == source)
            {
                source = before;
            }
            let source = source.clone();
            let resized = if source.size() == size { source.clone() } else { workers::run(|| source.resampled(size)) };
            if !resizes.iter().any(|[before, _]| *before == resized) {
                resizes.push([source, resized.clone()]);
                let excess = resizes.len().saturating_sub(MAX_RESIZES);
                resizes.drain(..excess);
            }
            *pixels = resized;
        });
    }
}
