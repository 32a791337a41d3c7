//! Keeps a checksum of the ground under each erosion layer, to tell when that is no longer what was eroded.

use super::biomes::Pooled;
use super::recipe::Recipe;
use crate::grid::{Dirty, Grid, Rect, Tile};
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::erosion::ErodedLayer;
use glam::IVec2;
use rayon::prelude::*;

#[derive(Clone)]
pub struct Underlay {
    recipe: Recipe,
    /// Of each tile, row after row.
    checksums: Vec<u32>,
}

fn checksum_of(tile: &Tile<f32>, key: IVec2, samples: Rect) -> u32 {
    let size = Rect::of_tile(key).intersect(samples).size();
    let mut sum = crc32fast::Hasher::new();
    for row in &tile[..size.y as usize] {
        sum.update(bytemuck::cast_slice(&row[..size.x as usize]));
    }
    sum.finalize()
}

/// Returns the stamp of some natural ground. Layers store it, so the way that it is made never changes.
pub fn stamp_of(ground: &Grid<f32>) -> u32 {
    let of_tile = |key: IVec2| ground.tile(key).map_or(0, |tile| checksum_of(tile, key, ground.rect()));
    crc32fast::hash(bytemuck::cast_slice(&ground.rect().tiles().points().map(of_tile).collect::<Vec<_>>()))
}

impl Underlay {
    /// Any `old` one on the same lattice will do, and the more alike it is the less is redone.
    pub fn new(whole: &Recipe, layer: &ErodedLayer, old: Option<&Self>) -> Self {
        let mut recipe = whole.clone();
        recipe.edits.truncate(layer.edits_under);
        let samples = recipe.settings.lattice.rect();
        let tiles = samples.tiles();
        let stale = old.map_or_else(|| Dirty::from(samples), |old| recipe.stale_samples(&old.recipe));
        let mut checksums = old.map_or_else(|| vec![0; tiles.area()], |old| old.checksums.clone());
        let pooled = Pooled::default();
        let remade = |key: IVec2| (key, checksum_of(&recipe.make_tile(key, &pooled).heights, key, samples));
        for (key, checksum) in stale.tiles(0, samples).into_par_iter().map(remade).collect::<Vec<_>>() {
            checksums[tiles.index(key)] = checksum;
        }
        Self { recipe, checksums }
    }

    pub fn is_under(&self, layer: &ErodedLayer) -> bool {
        crc32fast::hash(bytemuck::cast_slice(&self.checksums)) == layer.stamp
    }

    pub fn report(&self, layer: &ErodedLayer) -> Option<Diagnostic> {
        let message = || {
            format!(
                "The ground under the erosion layer \"{}\" has changed, so its valleys may no longer fit. Choose Terrain > Erode Again, or call erode_again().",
                layer.name
            )
        };
        (!self.is_under(layer)).then(|| Diagnostic::new(Code::ErosionStale, message()))
    }
}
