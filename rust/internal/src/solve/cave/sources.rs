//! All that shapes the volume apart from the ground, and the chunks that it reaches.

use super::bore::Bore;
use super::limit::{Allowance, chunks_of_volume};
use super::march::TexturePaint;
use super::tunnels::Tunnels;
use super::{CELLS, field};
use crate::grid::{Dirty, Lattice, Rect};
use crate::model::inputs::Inputs;
use crate::model::volume::{Space, Volume};
use crate::solve::memo::Stamp;
use glam::{IVec2, IVec3, Vec3Swizzles, ivec3};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

/// An edit layer that holds caves or holes. These are all that the stage sees of the inputs.
#[derive(Clone, PartialEq)]
pub struct DugLayer {
    pub(super) volume: Volume,
    settings: LayerSettings,
}

/// A change to any of these reaches all of a layer's volume.
#[derive(Clone, PartialEq)]
struct LayerSettings {
    lattice: Lattice,
    /// The id of each texture slot's paint. It is empty, and the alpha is 0, when the layer has no paint.
    texture_ids: Vec<u32>,
    paint_alpha: f32,
}

impl DugLayer {
    /// Returns them bottom first.
    pub fn all_of(inputs: &Inputs) -> Vec<Self> {
        let mut layers = Vec::new();
        for edit in inputs.edits.iter().filter(|edit| !edit.layer.volume.is_empty()) {
            let mut settings =
                LayerSettings { lattice: edit.layer.lattice(), texture_ids: Vec::new(), paint_alpha: 0.0 };
            if !edit.layer.volume.paints.is_empty() {
                settings.texture_ids = inputs.controls.textures.iter().map(|slot| slot.cave_paint_id).collect();
                settings.paint_alpha = edit.weight_alpha;
            }
            layers.push(Self { volume: edit.layer.volume.clone(), settings });
        }
        layers
    }

    pub(super) fn lattice(&self) -> Lattice {
        self.settings.lattice
    }

    pub(super) fn space(&self) -> Space {
        Space::from(&self.settings.lattice)
    }

    /// Returns the terrain's samples that read some of the layer's points.
    fn samples_reading(&self, points: &Dirty, terrain: &Lattice) -> Dirty {
        points.map(|rect| terrain.cover_rect(&self.settings.lattice, rect, self.settings.lattice.spacing))
    }
}

/// What has been left out to stay within [`super::MAX_CHUNKS`].
#[derive(Clone, Copy)]
pub enum Refusal {
    Layer,
    Ribbon(Stamp),
}

#[derive(Default)]
pub struct Sources {
    pub layers: Vec<DugLayer>,
    pub tunnels: Vec<Arc<Tunnels>>,
    pub refusals: Vec<Refusal>,
    /// For each square, the level of each of its chunks that something reaches, and which tunnels if it is those.
    reached: FxHashMap<IVec2, Vec<(i32, Option<usize>)>>,
    /// The squares in which a hole may cut a sample.
    holed: FxHashSet<IVec2>,
}

impl Sources {
    /// Takes each layer and then each ribbon's tunnels whole, unless they do not fit.
    pub fn admit(layers: &[DugLayer], tunnels: &[Arc<Tunnels>], terrain: &Lattice) -> Self {
        let mut sources = Self { layers: layers.to_vec(), ..Self::default() };
        let mut allowance = Allowance::default();
        let mut holes = Dirty::default();
        for layer in &mut sources.layers {
            if !allowance.take(chunks_of_volume(terrain, &layer.volume, layer.space())) {
                layer.volume.shape = Default::default();
                sources.refusals.push(Refusal::Layer);
            }
            holes = holes.with(&layer.samples_reading(&layer.volume.holes.occupied(), terrain));
        }
        sources.holed = holes.blocks(CELLS, 1, terrain.rect()).into_iter().collect();
        for chunk in allowance.taken() {
            sources.reached.entry(chunk.xz()).or_default().push((chunk.y, None));
        }
        for candidate in tunnels {
            if !allowance.take(candidate.chunks()) {
                sources.refusals.push(Refusal::Ribbon(candidate.ribbon));
                continue;
            }
            for chunk in candidate.chunks() {
                sources.reached.entry(chunk.xz()).or_default().push((chunk.y, Some(sources.tunnels.len())));
            }
            sources.tunnels.push(candidate.clone());
        }
        sources
    }

    /// Returns the samples whose columns may differ.
    pub fn changed_since(&self, old: &Self, terrain: &Lattice) -> Dirty {
        let mut dirty = Tunnels::changed_samples(&old.tunnels, &self.tunnels, terrain);
        let differing = |layer: &DugLayer, other: &Volume| layer.samples_reading(&layer.volume.diff(other), terrain);
        for index in 0..self.layers.len().max(old.layers.len()) {
            match (self.layers.get(index), old.layers.get(index)) {
                (Some(after), Some(before)) if after.settings == before.settings => {
                    dirty = dirty.with(&differing(after, &before.volume));
                }
                (after, before) => {
                    for layer in after.into_iter().chain(before) {
                        dirty = dirty.with(&differing(layer, &Volume::default()));
                    }
                }
            }
        }
        dirty
    }

    pub fn is_empty(&self) -> bool {
        self.reached.is_empty() && self.holed.is_empty()
    }

    /// Whether a square can have a chunk or a cut sample.
    pub fn may_shape(&self, square: IVec2) -> bool {
        self.holed.contains(&square) || Rect::around(square).points().any(|near| self.reached.contains_key(&near))
    }

    /// Returns the level of each chunk over a square that something reaches, with its bores.
    pub fn over(&self, square: IVec2) -> BTreeMap<i32, Vec<&Bore>> {
        let mut levels = BTreeMap::<_, Vec<_>>::new();
        for &(level, tunnels) in self.reached.get(&square).into_iter().flatten() {
            let bores =
                tunnels.into_iter().flat_map(|place| self.tunnels[place].bores_in(ivec3(square.x, level, square.y)));
            levels.entry(level).or_default().extend(bores);
        }
        levels
    }

    /// Returns the paint on a chunk, topmost first.
    pub fn paints(&self, terrain: &Lattice, key: IVec3) -> Vec<TexturePaint> {
        let mut found = Vec::new();
        for layer in self.layers.iter().rev() {
            for (id, paint) in &layer.volume.paints {
                let Some(slot) = layer.settings.texture_ids.iter().position(|known| known == id) else { continue };
                let Some(weights) = Space::from(terrain).read(field::corners(key), &layer.space(), paint) else {
                    continue;
                };
                found.push(TexturePaint { slot: slot as u8, weights, alpha: layer.settings.paint_alpha });
            }
        }
        found
    }
}
