//! The `TerrainEditLayer` resource: its properties and its methods.

mod merging;
mod read;
mod state;

pub use state::LayerState;

use crate::erosion::{Making, TerrainErosion};
use crate::hints::slider;
use crate::stored::{Codec, Stored};
use crate::{convert, lost, threads};
use belvedere_internal::grid::Rect;
use belvedere_internal::grid::codec::DecodeError;
use belvedere_internal::model::inputs::MAX_HEIGHT;
use belvedere_internal::model::layer::{self, Deltas, Layer};
use glam::IVec2;
use godot::classes::Resource;
use godot::global::Error;
use godot::prelude::*;
use state::Settings;
use std::sync::{Arc, Mutex};

/// The least and the most metres between a layer's points.
const MIN_CELL_SIZE: f64 = 0.01;
const MAX_CELL_SIZE: f64 = 4000.0;
/// A layer's origin lies within this many metres of the terrain's.
const MAX_ORIGIN_DISTANCE: f32 = 1e8;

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
    #[export]
    #[var(hint = RANGE, hint_string = slider(layer::HEIGHT_ALPHA))]
    #[init(val = layer::HEIGHT_ALPHA.default)]
    height_alpha: f64,
    /// How much of its paint on masks and caves counts.
    #[export]
    #[var(hint = RANGE, hint_string = slider(layer::WEIGHT_ALPHA))]
    #[init(val = layer::WEIGHT_ALPHA.default)]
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
    /// What erosion made it with, and on what ground. Read it with [method get_erosion].
    #[var(get, set, usage_flags = [STORAGE])]
    erosion_data: PhantomVar<VarDictionary>,

    pub making: Option<Making>,
    #[init(val = Stored::new(Some(Layer::default())))]
    pub contents: Stored<Layer>,
    /// These are taken when a terrain first reads it, since loading sets the properties in no useful order.
    saved_settings: Mutex<Option<Settings>>,
    /// The key under which it keeps each mask's paint, by the mask's index, as of the last time that it was read.
    mask_keys: Mutex<Vec<u8>>,
    /// Each open stroke on the layer holds a clone of this.
    pub in_use: Arc<()>,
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
    pub const KIND_MANUAL: i32 = 0;
    /// Made by [method TerrainGenerator.erode].
    #[constant]
    pub const KIND_EROSION: i32 = 1;
    /// Owned by a tool of your own, which writes it through [method set_delta].
    #[constant]
    const KIND_SCRIPT: i32 = 2;

    /// The metres that the layer moves one point by, before [member height_alpha].
    #[func]
    fn get_delta(&self, x: i32, z: i32) -> f32 {
        self.contents.read(|layer| layer.deltas.get(IVec2::new(x, z))).unwrap_or_default()
    }

    /// Sets the metres that the layer moves one point by. Indexes lie within 32768 of zero.
    #[func]
    fn set_delta(&self, x: i32, z: i32, metres: f32) {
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
    fn add_delta(&self, x: i32, z: i32, metres: f32) {
        self.set_delta(x, z, self.get_delta(x, z) + metres);
    }

    /// Forgets the heights in a rectangle of points. With an empty one, forgets everything that the layer holds.
    #[func]
    fn clear(&self, #[opt(default = Rect2i::default())] rect: Rect2i) {
        self.edit(|layer| match rect.size {
            Vector2i::ZERO => *layer = Layer::on(&layer.lattice()),
            _ => layer.deltas.clear(convert::rect(rect)),
        });
    }

    /// Forgets the layer's paint on one mask.
    #[func]
    fn clear_mask(&self, index: i32) {
        let Ok(index) = u8::try_from(index) else { return };
        let keys = threads::lock(&self.mask_keys);
        let key = keys.get(usize::from(index)).copied().or((!keys.contains(&index)).then_some(index));
        // It works even when the layer is locked, since the mask is gone.
        self.contents.change(|layer| layer.masks.retain(|&painted, _| Some(painted) != key));
    }

    /// How many chunks hold anything. One has 64 × 64 points, or in a cave 16 × 16 × 16.
    #[func]
    fn get_chunk_count(&self) -> i64 {
        self.contents.read(Layer::chunk_count).unwrap_or_default() as i64
    }

    /// The first point of each chunk that holds heights.
    #[func]
    fn get_chunk_origins(&self) -> Array<Vector2i> {
        let origins =
            |layer: &Layer| layer.deltas.keys().map(|key| convert::vector2i(Rect::of_tile(key).min)).collect();
        self.contents.read(origins).unwrap_or_default()
    }

    /// The memory that its chunks take.
    #[func]
    fn get_byte_size(&self) -> i64 {
        self.contents.read(Layer::byte_size).unwrap_or_default() as i64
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
    pub fn copy(&self) -> Gd<Self> {
        let copy = Self::new_gd();
        Self::put_back(&copy, &self.state());
        threads::lock(&copy.bind().mask_keys).clone_from(&threads::lock(&self.mask_keys));
        copy
    }

    /// Takes on the contents and the settings of another layer, such as an earlier [method copy].
    #[func(gd_self)]
    fn restore(this: Gd<Self>, from: Option<Gd<Self>>) {
        let Some(state) = from.map(|from| from.bind().state()) else { return };
        match lost::message(this.upcast_ref(), || "The layer".into()) {
            Some(message) => godot_error!("{message}"),
            None => Self::put_back(&this, &state),
        }
    }

    /// Takes in another layer. The alphas of both are applied, so the ground stays as it is, and its own become 1.
    /// The other layer is left as it was. Fails if either is hidden or damaged, if this one is locked, if the other
    /// lies more than 32768 of its points away, or if resampling the other onto its cells would add more than 256 MiB.
    #[func(gd_self)]
    fn merge(mut this: Gd<Self>, upper: Option<Gd<Self>>) -> Error {
        let lower = this.bind().edit_now().filter(|_| !this.bind().locked);
        let Some(edits) = lower.zip(upper.and_then(|upper| upper.bind().edit_now())) else {
            return Error::ERR_UNAVAILABLE;
        };
        match merging::merged(edits.into()) {
            Ok(layer) => {
                let mut lower = this.bind_mut();
                lower.contents.change(|contents| *contents = layer);
                // Eroding it again would lose what it has taken in.
                lower.making = None;
                lower.height_alpha = 1.0;
                lower.weight_alpha = 1.0;
                Error::OK
            }
            Err((error, message)) => {
                godot_error!("{message}");
                error
            }
        }
    }

    /// Returns [member cell_size].
    #[func]
    fn get_cell_size(&self) -> f64 {
        self.contents.read(|layer| layer.cell_size).unwrap_or_default()
    }

    /// Sets [member cell_size].
    #[func]
    fn set_cell_size(&mut self, metres: f64) {
        if !(MIN_CELL_SIZE..=MAX_CELL_SIZE).contains(&metres) {
            return godot_error!(
                "cell_size is {metres}, so it was not changed. Set it between {MIN_CELL_SIZE} and {MAX_CELL_SIZE}."
            );
        }
        self.edit(|layer| layer.cell_size = metres);
    }

    /// Returns [member origin].
    #[func]
    fn get_origin(&self) -> Vector2 {
        convert::vector2(self.contents.read(|layer| layer.origin).unwrap_or_default())
    }

    /// Sets [member origin]. A layer with no cell size yet gets one of 1.
    #[func]
    fn set_origin(&mut self, origin: Vector2) {
        if !(origin.is_finite() && origin.length() < MAX_ORIGIN_DISTANCE) {
            return godot_error!("origin is {origin}, so it was not changed. Give a place near the terrain.");
        }
        self.edit(|layer| {
            layer.origin = convert::dvec2(origin);
            layer.cell_size = if layer.cell_size > 0.0 { layer.cell_size } else { 1.0 };
        });
    }

    /// Returns [member data].
    #[func]
    fn get_data(&self) -> PackedByteArray {
        self.contents.bytes_for(&self.base())
    }

    /// Sets [member data].
    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        self.contents.set_bytes(data);
        *threads::lock(&self.saved_settings) = None;
    }

    /// A copy of the settings that [method TerrainGenerator.erode] made it with, or null if it has none or its [member kind]
    /// has been changed.
    #[func]
    pub fn get_erosion(&self) -> Option<Gd<TerrainErosion>> {
        self.erosion().map(Making::settings)
    }

    /// Returns [member erosion_data].
    #[func]
    fn get_erosion_data(&self) -> VarDictionary {
        self.making.as_ref().map(Making::store).unwrap_or_default()
    }

    /// Sets [member erosion_data].
    #[func]
    fn set_erosion_data(&mut self, stored: VarDictionary) {
        self.making = Making::restore(&stored);
    }

    /// Whether the file changed on disk while there was unsaved work. Until [method resolve_conflict] is called,
    /// the work stays.
    #[func]
    fn has_conflict(&self) -> bool {
        self.contents.has_conflict()
    }

    /// Keeps the unsaved work, or with `use_file` replaces it with what is on disk.
    #[func]
    fn resolve_conflict(&self, use_file: bool) {
        self.contents.resolve_conflict(use_file);
    }

    /// Whether it differs from what was last loaded or marked as saved.
    #[func]
    pub fn is_unsaved(&self) -> bool {
        let settings = self.settings();
        self.contents.is_unsaved()
            || threads::lock(&self.saved_settings).as_ref().is_some_and(|saved| *saved != settings)
    }

    /// Records that the layer as it is now has been written to disk.
    #[func]
    pub fn mark_saved(&self) {
        self.contents.mark_saved();
        *threads::lock(&self.saved_settings) = Some(self.settings());
    }

    /// Why [member data] could not be read, or an empty string. Such a layer refuses edits.
    #[func]
    fn get_error(&self) -> GString {
        self.contents.error().as_deref().unwrap_or_default().into()
    }
}

impl TerrainEditLayer {
    pub fn with(name: &str, kind: i32, layer: Layer) -> Gd<Self> {
        let mut made = Self::new_gd();
        made.set_name(name);
        made.bind_mut().kind = kind;
        made.bind_mut().contents = Stored::new(Some(layer));
        made
    }

    /// Returns how it was eroded. A layer of another kind may have been sculpted, and eroding it again would lose that.
    pub fn erosion(&self) -> Option<&Making> {
        self.making.as_ref().filter(|_| self.kind == Self::KIND_EROSION)
    }

    /// Returns why it takes no edits: it is damaged, it is locked, or `otherwise` names another problem.
    pub fn refusal(&self, otherwise: Option<String>) -> Option<String> {
        let lock = || self.locked.then(|| "it is locked. Unlock it, or choose another layer".into());
        let problem = self.contents.error().or_else(lock).or(otherwise)?;
        Some(format!("The layer \"{}\" cannot be edited: {problem}.", self.base().get_name()))
    }

    fn edit(&self, change: impl FnOnce(&mut Layer)) {
        match self.refusal(None) {
            Some(refusal) => godot_error!("{refusal}"),
            None => drop(self.contents.change(change)),
        }
    }
}
