//! The `TerrainEditLayer` resource.

use crate::convert;
use crate::stored::{Codec, Stored};
use belvedere_core::codec::DecodeError;
use belvedere_core::edit::{Deltas, Edit, Layer};
use belvedere_core::grid::{Lattice, Rect};
use belvedere_core::inputs::MAX_HEIGHT;
use glam::{DVec2, IVec2};
use godot::classes::Resource;
use godot::global::Error;
use godot::prelude::*;

/// The most bytes that a merge may add to those of its layers.
const MERGE_GROWTH: f64 = 256.0 * 1024.0 * 1024.0;

/// Name, kind, visibility, lock and the two alphas.
type Settings = (GString, i32, bool, bool, f64, f64);

/// Sculpting or erosion, kept as differences from the ground under it, so that it outlives a change of seed. It also
/// holds caves, overhangs and holes, which keep their place in space.
///
/// A layer has its own cell size and origin, which `x` and `z` index. A new one takes them from the first terrain
/// that it is used on, so they are that terrain's samples. On any other spacing it is resampled as it is read.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainEditLayer {
    /// Who owns the contents. Only a manual layer takes the brush.
    #[export(enum = (Manual, Erosion, Script))]
    kind: i32,
    /// Whether it counts at all.
    #[export]
    #[init(val = true)]
    visible: bool,
    /// A locked layer refuses every edit.
    #[export]
    locked: bool,
    /// Multiplies its heights. 1 is unchanged, and a negative value subtracts.
    #[export(range = (-2.0, 2.0, 0.01, or_greater, or_less))]
    #[init(val = 1.0)]
    height_alpha: f64,
    /// How much of its paint on masks and caves counts.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    weight_alpha: f64,
    /// Metres between its points, or 0 until it is first used. Changing it scales the work.
    #[var(get, set, usage_flags = [NONE])]
    cell_size: PhantomVar<f64>,
    /// The local X and Z of point (0, 0). Changing it moves the work.
    #[var(get, set, usage_flags = [NONE])]
    origin: PhantomVar<Vector2>,
    /// The contents, compressed, with a format version and a checksum.
    #[var(get, set, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,

    #[init(val = Stored::new(Some(Layer::default())))]
    pub contents: Stored<Layer>,
    /// Taken when a terrain first reads it, since loading sets the properties in no useful order.
    saved_settings: Option<Settings>,
    base: Base<Resource>,
}

impl Codec for Layer {
    fn to_bytes(&self) -> Vec<u8> {
        self.encode()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Self::decode(bytes)
    }
}

#[godot_api]
impl TerrainEditLayer {
    /// Sculpted by hand.
    #[constant]
    const KIND_MANUAL: i32 = 0;
    /// Made by [method TerrainGenerator.erode].
    #[constant]
    pub const KIND_EROSION: i32 = 1;
    /// Owned by a tool of your own, which writes it through [method set_delta].
    #[constant]
    const KIND_SCRIPT: i32 = 2;

    /// The metres that the layer moves one point by, before [member height_alpha].
    #[func]
    fn get_delta(&self, x: i32, z: i32) -> f32 {
        self.contents.value.as_ref().map_or(0.0, |layer| layer.deltas.get(IVec2::new(x, z)))
    }

    /// Sets the metres that the layer moves one point by. Indexes lie within 32768 of zero.
    #[func]
    fn set_delta(&mut self, x: i32, z: i32, metres: f32) {
        if metres.is_nan() || !Rect::default().grow(Deltas::MAX_INDEX).contains(IVec2::new(x, z)) {
            return godot_error!(
                "A delta of {metres} at ({x}, {z}) was not set. Give a number, within {} points of zero.",
                Deltas::MAX_INDEX
            );
        }
        self.edit(|layer| layer.deltas.set(IVec2::new(x, z), metres.clamp(-2.0 * MAX_HEIGHT, 2.0 * MAX_HEIGHT)));
    }

    /// Adds to the metres that the layer moves one point by. The sum stops at 32 km either way.
    #[func]
    fn add_delta(&mut self, x: i32, z: i32, metres: f32) {
        self.set_delta(x, z, self.get_delta(x, z) + metres);
    }

    /// Forgets the heights in a rectangle of points. With an empty one, forgets everything that the layer holds.
    #[func]
    fn clear(&mut self, #[opt(default = Rect2i::default())] rect: Rect2i) {
        self.edit(|layer| match rect.size {
            Vector2i::ZERO => *layer = Layer::on(&layer.lattice()),
            _ => layer.deltas.clear(convert::rect(rect)),
        });
    }

    /// Forgets the layer's paint on one mask.
    #[func]
    fn clear_mask(&mut self, index: i32) {
        // Even when locked: the mask is gone, and its paint must not reappear on the next one with that index.
        self.contents.value.iter_mut().for_each(|layer| layer.masks.retain(|&own, _| i32::from(own) != index));
    }

    /// How many chunks hold anything. One has 64 × 64 points, or in a cave 16 × 16 × 16.
    #[func]
    fn get_chunk_count(&self) -> i64 {
        self.contents.value.as_ref().map_or(0, Layer::chunk_count) as i64
    }

    /// The first point of each chunk that holds heights.
    #[func]
    fn get_chunk_origins(&self) -> Array<Vector2i> {
        self.contents
            .value
            .iter()
            .flat_map(|layer| layer.deltas.keys())
            .map(|key| convert::vector2i(Rect::of_tile(key).min))
            .collect()
    }

    /// The memory that its chunks take.
    #[func]
    fn get_byte_size(&self) -> i64 {
        self.contents.value.as_ref().map_or(0, Layer::byte_size) as i64
    }

    /// Whether it holds nothing.
    #[func]
    fn is_empty(&self) -> bool {
        self.get_chunk_count() == 0
    }

    /// Why a brush may not work on it and what to do, or an empty string.
    #[func]
    pub fn get_refusal(&self) -> GString {
        let problem = match self.kind {
            Self::KIND_MANUAL => (!self.visible).then(|| "it is hidden. Show it, or choose another layer".into()),
            Self::KIND_EROSION => Some("it belongs to erosion. Choose or add another layer".into()),
            _ => Some("it belongs to a tool. Choose or add another layer".into()),
        };
        self.refusal(problem).unwrap_or_default().as_str().into()
    }

    /// Like `duplicate()`, but at once: the two share their chunks until one is edited.
    #[func]
    fn copy(&self) -> Gd<Self> {
        let mut copy = Self::new_gd();
        copy.bind_mut().become_like(self);
        copy
    }

    /// Takes on the contents and the settings of another layer, such as an earlier [method copy].
    #[func(gd_self)]
    fn restore(mut this: Gd<Self>, from: Option<Gd<Self>>) {
        if let Some(from) = from.filter(|from| *from != this) {
            this.bind_mut().become_like(&from.bind());
        }
    }

    /// Takes in another layer. The alphas of both are applied, so the ground stays as it is, and its own become 1.
    /// The other layer is left as it was. Fails if either is hidden or damaged, if this one is locked, or if
    /// resampling the other onto its cells would add more than 256 MiB.
    #[func(gd_self)]
    fn merge(mut this: Gd<Self>, upper: Option<Gd<Self>>) -> Error {
        let edits: Option<Vec<_>> = [Some(&this), upper.as_ref()]
            .into_iter()
            .map(|layer| layer?.bind().edit_now().filter(|_| !this.bind().locked))
            .collect();
        let Some(edits) = edits else { return Error::ERR_UNAVAILABLE };
        let (needed, held) =
            (Edit::merged_byte_size(&edits), edits.iter().map(|edit| edit.layer.byte_size()).sum::<usize>());
        if needed > held as f64 + MERGE_GROWTH {
            godot_error!(
                "Merging onto this layer's finer cells would take {:.0} MiB, so nothing was merged. Put the coarser layer below, and merge onto that.",
                needed / f64::from(1 << 20)
            );
            return Error::ERR_OUT_OF_MEMORY;
        }
        let mut own = this.bind_mut();
        (own.contents.value, own.height_alpha, own.weight_alpha) =
            (Some(crate::workers::run(|| Edit::merge(&edits))), 1.0, 1.0);
        Error::OK
    }

    /// Returns [member cell_size].
    #[func]
    fn get_cell_size(&self) -> f64 {
        self.contents.value.as_ref().map_or(0.0, |layer| layer.cell_size)
    }

    /// Sets [member cell_size].
    #[func]
    fn set_cell_size(&mut self, metres: f64) {
        if !(0.01..=4000.0).contains(&metres) {
            return godot_error!("cell_size is {metres}, so it was not changed. Set it between 0.01 and 4000.");
        }
        self.edit(|layer| layer.cell_size = metres);
    }

    /// Returns [member origin].
    #[func]
    fn get_origin(&self) -> Vector2 {
        convert::vector2(self.contents.value.as_ref().map_or(DVec2::ZERO, |layer| layer.origin))
    }

    /// Sets [member origin]. A layer with no cell size yet gets one of 1.
    #[func]
    fn set_origin(&mut self, origin: Vector2) {
        if !(origin.is_finite() && origin.length() < 1e8) {
            return godot_error!("origin is {origin}, so it was not changed. Give a place near the terrain.");
        }
        self.edit(|layer| {
            (layer.origin, layer.cell_size) = (
                DVec2::new(origin.x.into(), origin.y.into()),
                if layer.cell_size > 0.0 { layer.cell_size } else { 1.0 },
            )
        });
    }

    /// Returns [member data].
    #[func]
    fn get_data(&self) -> PackedByteArray {
        self.contents.bytes()
    }

    /// Sets [member data].
    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        self.contents.set_bytes(data);
        self.saved_settings = None;
    }

    /// Whether the file changed on disk while there was unsaved work. Until [method resolve_conflict] is called,
    /// the work stays.
    #[func]
    fn has_conflict(&self) -> bool {
        self.contents.has_conflict()
    }

    /// Keeps the unsaved work, or with `use_file` replaces it with what is on disk.
    #[func]
    fn resolve_conflict(&mut self, use_file: bool) {
        self.contents.resolve_conflict(use_file);
    }

    /// Whether it differs from what was last loaded or marked as saved.
    #[func]
    fn is_unsaved(&self) -> bool {
        self.contents.is_unsaved() || self.saved_settings.as_ref().is_some_and(|saved| *saved != self.settings())
    }

    /// Records that the layer as it is now has been written to disk.
    #[func]
    fn mark_saved(&mut self) {
        self.contents.mark_saved();
        self.saved_settings = Some(self.settings());
    }

    /// Why [member data] could not be read, or an empty string. Such a layer refuses edits.
    #[func]
    fn get_error(&self) -> GString {
        self.contents.error()
    }
}

impl TerrainEditLayer {
    pub fn with(name: &str, kind: i32, layer: Layer) -> Gd<Self> {
        let mut made = Self::new_gd();
        made.set_name(name);
        made.bind_mut().kind = kind;
        made.bind_mut().contents.value = Some(layer);
        made
    }

    fn settings(&self) -> Settings {
        (self.base().get_name(), self.kind, self.visible, self.locked, self.height_alpha, self.weight_alpha)
    }

    fn become_like(&mut self, other: &Self) {
        let name;
        (name, self.kind, self.visible, self.locked, self.height_alpha, self.weight_alpha) = other.settings();
        match &other.contents.value {
            Some(layer) if self.contents.value.is_some() => self.contents.value = Some(layer.clone()),
            _ => self.contents = other.contents.clone(),
        }
        self.base_mut().set_name(&name);
    }

    fn refusal(&self, otherwise: Option<String>) -> Option<String> {
        let damage = self.contents.value.is_none().then(|| self.contents.error().to_string());
        let problem = damage
            .or_else(|| self.locked.then(|| "it is locked. Unlock it, or choose another layer".into()))
            .or(otherwise)?;
        Some(format!("The layer \"{}\" cannot be edited: {problem}.", self.base().get_name()))
    }

    fn edit(&mut self, change: impl FnOnce(&mut Layer)) {
        match (self.refusal(None), &mut self.contents.value) {
            (None, Some(layer)) => change(layer),
            (refusal, _) => godot_error!("{}", refusal.unwrap_or_default()),
        }
    }

    /// `None` when it is hidden or damaged.
    pub fn edit_now(&self) -> Option<Edit> {
        let layer = self.contents.value.clone().filter(|_| self.visible)?;
        Some(Edit { layer, height_alpha: self.height_alpha as f32, weight_alpha: self.weight_alpha as f32 })
    }

    /// Fixes the cell size and the origin, if they are not yet.
    pub fn lay_on(&mut self, terrain: impl FnOnce() -> Lattice) {
        if let Some(layer) = self.contents.value.as_mut().filter(|layer| layer.cell_size == 0.0) {
            let terrain = terrain();
            (layer.cell_size, layer.origin) = (terrain.spacing.x, terrain.origin);
        }
    }

    /// What a terrain builds from, or why it cannot.
    pub fn read(&mut self, terrain: impl FnOnce() -> Lattice) -> Result<Option<Edit>, String> {
        if self.saved_settings.is_none() {
            self.saved_settings = Some(self.settings());
        }
        if self.contents.value.as_ref().ok_or_else(|| self.contents.error().to_string())?.deltas.keys().next().is_some()
        {
            self.lay_on(terrain);
        }
        Ok(self.edit_now())
    }
}
