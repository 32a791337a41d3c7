//! The `TerrainControlMap` resource: one map's pixels, in a file of their own.

use crate::stored::{Codec, Stored};
use crate::workers;
use belvedere_core::codec::DecodeError;
use belvedere_core::paint::ControlMap;
use glam::IVec2;
use godot::classes::Resource;
use godot::prelude::*;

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
    /// The layers that paint on it. Any others that are given it take a copy.
    pub owner: Option<InstanceId>,
    /// Each recent change of size, before and after, so that undoing one loses nothing.
    resizes: Vec<[ControlMap; 2]>,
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
        self.pixels.bytes()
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
    fn resolve_conflict(&mut self, use_file: bool) {
        self.pixels.resolve_conflict(use_file);
    }

    /// Whether the pixels differ from those last loaded or marked as saved.
    #[func]
    fn is_unsaved(&self) -> bool {
        self.pixels.is_unsaved()
    }

    /// Records that the pixels as they are now have been written to disk.
    #[func]
    fn mark_saved(&mut self) {
        self.pixels.mark_saved();
    }

    /// Why [member data] could not be read, or an empty string. Such a map refuses edits.
    #[func]
    pub fn get_error(&self) -> GString {
        self.pixels.error()
    }
}

impl TerrainControlMap {
    pub fn with(pixels: ControlMap, owner: InstanceId) -> Gd<Self> {
        let mut map = Self::new_gd();
        map.bind_mut().pixels.value = Some(pixels);
        Self::claimed(map, owner)
    }

    /// `map` itself, unless other layers paint on it.
    pub fn claimed(mut map: Gd<Self>, owner: InstanceId) -> Gd<Self> {
        if map.bind().owner.is_some_and(|other| other != owner && other.lookup_validity()) {
            let mut copy = Self::new_gd();
            copy.bind_mut().pixels = map.bind().pixels.clone();
            map = copy;
        }
        map.bind_mut().owner = Some(owner);
        map
    }

    pub fn resize(&mut self, size: IVec2) {
        let Some(pixels) = self.pixels.value.as_mut().filter(|pixels| pixels.size() != size) else { return };
        let (mut source, mut steps) = (&*pixels, self.resizes.iter().rev());
        // Going back through resizes that nothing was painted between, a drag of the slider resamples only once.
        while source.size() != size
            && let Some([before, _]) = steps.find(|[_, after]| after == source)
        {
            source = before;
        }
        let resized = if source.size() == size { source.clone() } else { workers::run(|| source.resampled(size)) };
        let known = self.resizes.iter().any(|[before, _]| *before == resized);
        if !known {
            self.resizes.push([source.clone(), resized.clone()]);
            self.resizes.drain(..self.resizes.len().saturating_sub(16));
        }
        *pixels = resized;
    }
}
