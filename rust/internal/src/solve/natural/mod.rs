//! The natural ground: base, height profile, biome and mask changes, the island and the edit layers, one tile at a time.

mod biomes;
mod island;
mod recipe;

pub use biomes::Pooled;
pub use recipe::Recipe;

use crate::grid::filter::Kernel;
use crate::grid::{Dirty, Grid, Rect, TILE, Tile};
use crate::math::clamp;
use crate::model::inputs::MAX_HEIGHT;
use crate::monitor::{Cancelled, Monitor};
use crate::simd::vectorized;
use glam::IVec2;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The share of a build's progress that this stage stands for.
const PROGRESS: f32 = 0.35;

impl Recipe {
    /// Makes the tiles of `ground` that hold stale samples again.
    pub fn update(&self, ground: &mut Grid<f32>, stale: &Dirty, monitor: &Monitor) -> Result<(), Cancelled> {
        let keys = stale.tiles(0, ground.rect());
        let pooled = Pooled::default();
        let done = AtomicUsize::new(0);
        let tiles = keys.par_iter().map(|&key| {
            monitor.check()?;
            monitor.reach(PROGRESS * done.fetch_add(1, Ordering::Relaxed) as f32 / keys.len() as f32);
            Ok((key, Some(self.make_tile(key, &pooled))))
        });
        ground.extend(tiles.collect::<Result<Vec<_>, _>>()?);
        Ok(())
    }

    pub fn make_tile(&self, key: IVec2, pooled: &Pooled) -> Arc<Tile<f32>> {
        let settings = &self.settings;
        let lattice = &settings.lattice;
        let samples = Rect::of_tile(key);
        let mut tile = [[0.0; TILE]; TILE];
        match &self.heightmap {
            Some(map) => map.on(lattice).resample(Kernel::Linear, lattice, samples, tile.as_flattened_mut()),
            None => settings.noise.fill_tile(lattice, key, &mut tile),
        }
        biomes::shape(settings, self.biome_map.as_ref(), pooled, samples, &mut tile);
        for (raster, offset) in self.masks.iter().zip(&settings.mask_offsets) {
            let mut mask = [0.0; TILE * TILE];
            raster.on(lattice).resample(Kernel::Spline, lattice, samples, &mut mask);
            vectorized!(for (height, mask) in tile.as_flattened_mut().iter_mut().zip(&mask) {
                *height += mask / 255.0 * offset;
            });
        }
        island::sink(settings, key, &mut tile);
        for edit in &self.edits {
            edit.layer.add_to(lattice, key, edit.height_alpha, &mut tile);
        }
        vectorized!(for height in tile.as_flattened_mut() {
            *height = clamp(*height, -MAX_HEIGHT, MAX_HEIGHT);
        });
        Arc::new(tile)
    }
}
