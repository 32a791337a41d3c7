//! The undo record of an edit layer.

use crate::grid::Overlap;
use crate::model::layer::Layer;
use crate::model::volume::VolumeKeys;
use glam::IVec2;

/// Takes a layer from one state to another and back, holding only the chunks that differ.
#[derive(Clone, Debug)]
pub struct LayerPatch {
    /// Before and after, with nothing but those chunks.
    sides: [Layer; 2],
    keys: Vec<IVec2>,
    /// The tiles that differ in each mask that does.
    mask_keys: Vec<(u8, Vec<IVec2>)>,
    volume_keys: VolumeKeys,
}

impl LayerPatch {
    pub fn between(before: &Layer, after: &Layer) -> Self {
        let changed = after.deltas.diff(&before.deltas);
        let masks =
            after.masks.iter().filter(|&(index, mask)| before.masks.get(index) != Some(mask)).map(|(&index, mask)| {
                let dirty = before.masks.get(&index).map_or(mask.grid.rect().into(), |old| old.grid.diff(&mask.grid));
                (index, dirty.tiles(0, mask.grid.rect()))
            });
        let mut patch = Self {
            sides: Default::default(),
            keys: changed.tiles(0, changed.bounds()),
            mask_keys: masks.collect(),
            volume_keys: VolumeKeys::between(&before.volume, &after.volume),
        };
        patch.sides = [before, after].map(|side| {
            let mut part = Layer::default();
            patch.copy(side, &mut part);
            part
        });
        patch
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty() && self.mask_keys.is_empty() && self.volume_keys.is_empty()
    }

    pub fn byte_size(&self) -> usize {
        self.sides.iter().map(Layer::byte_size).sum()
    }

    /// Puts back the state after (`forward`) or before.
    pub fn apply(&self, layer: &mut Layer, forward: bool) {
        self.copy(&self.sides[usize::from(forward)], layer);
    }

    /// Like [`Self::apply`], but keeps what others have done since, in the same chunks too. The heights add up, so
    /// each call must go the other way from the last.
    pub fn apply_among_others(&self, layer: &mut Layer, forward: bool) {
        let [before, after] = &self.sides;
        match forward {
            true => layer.carry(before, after, Overlap::Paints),
            false => layer.carry(after, before, Overlap::Yields),
        }
    }

    fn copy(&self, from: &Layer, to: &mut Layer) {
        if to.cell_size == 0.0 {
            (to.cell_size, to.origin) = (from.cell_size, from.origin);
        }
        self.keys.iter().for_each(|&key| to.deltas.set_chunk(key, from.deltas.chunk(key).cloned()));
        self.volume_keys.copy(&from.volume, &mut to.volume);
        for (index, keys) in &self.mask_keys {
            let Some(source) = from.masks.get(index) else {
                to.masks.remove(index);
                continue;
            };
            let known = to.masks.remove(index).filter(|own| own.grid.size() == source.grid.size());
            let mut mask = known.unwrap_or_else(|| source.blank(0));
            mask.grid.extend(keys.iter().map(|&key| (key, source.grid.tile(key).cloned())));
            to.masks.insert(*index, mask);
        }
    }
}
