//! What strokes work on: control maps and edit layers.

use crate::grid::Overlap;
use crate::model::controls::{ControlMap, with_raster};
use crate::model::layer::Layer;
use crate::model::volume::VolumeKeys;
use glam::IVec2;
use std::fmt::Debug;

/// Data in shared tiles, so that a copy is cheap and two states can be compared part by part.
pub trait Canvas: Clone + PartialEq + Debug + Send {
    /// Names some of its parts.
    type Parts: Clone + Debug;

    /// Returns the parts that differ, or `None` if there are none.
    fn differing_parts(before: &Self, after: &Self) -> Option<Self::Parts>;

    /// Returns a canvas that holds only the given parts of this one.
    fn excerpt(&self, parts: &Self::Parts) -> Self;

    /// Replaces some parts with those of an excerpt.
    fn paste(&mut self, excerpt: &Self, parts: &Self::Parts);

    /// Whether the parts of one canvas mean the same on the other.
    fn is_laid_out_like(&self, other: &Self) -> bool;

    /// Makes the change between two other states on this one, by a three-way merge. Returns false, and does nothing,
    /// if it is laid out differently.
    fn merge_change(&mut self, from: &Self, to: &Self, overlap: Overlap) -> bool;

    fn bytes_held(&self) -> usize;
}

#[derive(Clone, Debug)]
pub enum MapParts {
    Tiles(Vec<IVec2>),
    /// The size or the extent differs too.
    Whole,
}

impl Canvas for ControlMap {
    type Parts = MapParts;

    fn differing_parts(before: &Self, after: &Self) -> Option<MapParts> {
        if !before.is_laid_out_like(after) || before.extent() != after.extent() {
            return Some(MapParts::Whole);
        }
        let tiles = before.differing_tiles(after);
        (!tiles.is_empty()).then_some(MapParts::Tiles(tiles))
    }

    fn excerpt(&self, parts: &MapParts) -> Self {
        let mut excerpt = Self::blank(self.kind(), self.size());
        excerpt.paste(self, parts);
        excerpt
    }

    fn paste(&mut self, excerpt: &Self, parts: &MapParts) {
        match parts {
            MapParts::Tiles(tiles) => self.copy_tiles(excerpt, tiles),
            MapParts::Whole => self.clone_from(excerpt),
        }
    }

    fn is_laid_out_like(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.size() == other.size()
    }

    fn merge_change(&mut self, from: &Self, to: &Self, overlap: Overlap) -> bool {
        self.carry(from, to, overlap)
    }

    fn bytes_held(&self) -> usize {
        with_raster!(self, raster => raster.grid.byte_size())
    }
}

#[derive(Clone, Debug)]
pub struct LayerParts {
    height_chunks: Vec<IVec2>,
    /// The key of each mask, with its tiles.
    mask_tiles: Vec<(u8, Vec<IVec2>)>,
    volume: VolumeKeys,
}

impl Canvas for Layer {
    type Parts = LayerParts;

    fn differing_parts(before: &Self, after: &Self) -> Option<LayerParts> {
        let heights = after.deltas.diff(&before.deltas);
        let mut mask_tiles = Vec::new();
        for (&key, mask) in &after.masks {
            let changed = match before.masks.get(&key) {
                Some(earlier) if earlier == mask => continue,
                Some(earlier) => earlier.grid.diff(&mask.grid),
                None => mask.grid.rect().into(),
            };
            mask_tiles.push((key, changed.tiles(0, mask.grid.rect())));
        }
        let volume = VolumeKeys::between(&before.volume, &after.volume);
        let differs = !(heights.is_empty() && mask_tiles.is_empty() && volume.is_empty());
        differs.then(|| LayerParts { height_chunks: heights.tiles(0, heights.bounds()), mask_tiles, volume })
    }

    fn excerpt(&self, parts: &LayerParts) -> Self {
        let mut excerpt = Self::default();
        excerpt.paste(self, parts);
        excerpt
    }

    fn paste(&mut self, excerpt: &Self, parts: &LayerParts) {
        if self.cell_size == 0.0 {
            self.cell_size = excerpt.cell_size;
            self.origin = excerpt.origin;
        }
        for &chunk in &parts.height_chunks {
            self.deltas.set_chunk(chunk, excerpt.deltas.chunk(chunk).cloned());
        }
        parts.volume.copy(&excerpt.volume, &mut self.volume);
        for (key, tiles) in &parts.mask_tiles {
            let known = self.masks.remove(key);
            let Some(source) = excerpt.masks.get(key) else { continue };
            let mut mask =
                known.filter(|mask| mask.grid.size() == source.grid.size()).unwrap_or_else(|| source.blank(0));
            mask.grid.extend(tiles.iter().map(|&tile| (tile, source.grid.tile(tile).cloned())));
            self.masks.insert(*key, mask);
        }
    }

    /// A layer has no bounds, so any part fits.
    fn is_laid_out_like(&self, _other: &Self) -> bool {
        true
    }

    fn merge_change(&mut self, from: &Self, to: &Self, overlap: Overlap) -> bool {
        self.carry(from, to, overlap);
        true
    }

    fn bytes_held(&self) -> usize {
        self.byte_size()
    }
}
