//! Reads a layer into the plain data that a terrain is built from.

use super::TerrainEditLayer;
use crate::control::MaskKeys;
use crate::threads;
use belvedere_internal::grid::Lattice;
use belvedere_internal::model::layer::Edit;

impl TerrainEditLayer {
    /// Returns its contents with its alphas, or `None` when it is hidden or damaged.
    pub fn edit_now(&self) -> Option<Edit> {
        let layer = self.contents.value().filter(|_| self.visible)?;
        Some(Edit { layer, height_alpha: self.height_alpha as f32, weight_alpha: self.weight_alpha as f32 })
    }

    /// Fixes the cell size and the origin, if they are not yet.
    pub fn lay_on(&self, terrain: &Lattice) {
        self.contents.change(|layer| {
            if layer.cell_size == 0.0 {
                layer.cell_size = terrain.spacing.x;
                layer.origin = terrain.origin;
            }
        });
    }

    /// Returns what a terrain builds from, or why it cannot. The paint on masks is given by the masks' indexes.
    pub fn read(&self, terrain: impl FnOnce() -> Lattice, masks: &MaskKeys) -> Result<Option<Edit>, String> {
        self.note_settings();
        if let Some(error) = self.contents.error() {
            return Err(error);
        }
        if self.contents.read(|layer| layer.cell_size == 0.0 && layer.deltas.keys().next().is_some()) == Some(true) {
            self.lay_on(&terrain());
        }
        threads::lock(&self.mask_keys).clone_from(&masks.by_index);
        self.contents.change(|layer| layer.masks.retain(|key, _| !masks.expired.contains(key)));
        let mut edit = self.edit_now();
        if let Some(Edit { layer, .. }) = &mut edit {
            let mut by_key = std::mem::take(&mut layer.masks);
            let indexed =
                (0..=u8::MAX).zip(&masks.by_index).filter_map(|(index, key)| Some((index, by_key.remove(key)?)));
            layer.masks = indexed.collect();
        }
        Ok(edit)
    }
}
