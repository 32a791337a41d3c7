//! The natural ground: base, height profile, biome and mask changes, landforms, the island and the edit layers, one tile at a time.

mod base;
mod beyond;
mod biomes;
mod cover;
mod island;
mod landforms;
mod recipe;
mod underlay;

pub use biomes::Pooled;
pub use cover::Uncovered;
pub use recipe::Recipe;
pub use underlay::{Underlay, stamp_of};

use crate::grid::filter::Kernel;
use crate::grid::{Dirty, Grid, Lattice, Rect, TILE, Tile};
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

/// One tile of the natural ground, with its flow and its sediment where it has any.
pub struct MadeTile {
    pub heights: Arc<Tile<f32>>,
    traces: [Option<Arc<Tile<u8>>>; 2],
}

impl Recipe {
    /// Makes the tiles of the ground and of its traces that hold stale samples again.
    pub fn update(
        &self,
        ground: &mut Grid<f32>,
        traces: &mut [Grid<u8>; 2],
        stale: &Dirty,
        monitor: &Monitor,
    ) -> Result<(), Cancelled> {
        let keys = stale.tiles(0, ground.rect());
        let pooled = Pooled::default();
        let done = AtomicUsize::new(0);
        let tiles = keys.par_iter().map(|&key| {
            monitor.check()?;
            monitor.reach(PROGRESS * done.fetch_add(1, Ordering::Relaxed) as f32 / keys.len() as f32);
            Ok((key, self.make_tile(key, &pooled)))
        });
        for (key, made) in tiles.collect::<Result<Vec<_>, _>>()? {
            ground.set_tile(key, Some(made.heights));
            for (grid, tile) in traces.iter_mut().zip(made.traces) {
                grid.set_tile(key, tile);
            }
        }
        Ok(())
    }

    pub fn make_tile(&self, key: IVec2, pooled: &Pooled) -> MadeTile {
        let settings = &self.settings;
        let lattice = &settings.lattice;
        let samples = Rect::of_tile(key);
        let mut tile = [[0.0; TILE]; TILE];
        let mut traces = [None, None];
        if let Some(base) = &self.base {
            tile = base.values.tile(key).map_or(tile, |values| **values);
            traces = base.traces.each_ref().map(|trace| trace.tile(key).cloned());
        } else if let Some(map) = &self.heightmap {
            map.on(lattice).resample(Kernel::Linear, lattice, samples, tile.as_flattened_mut());
        } else {
            let origin = lattice.origin + settings.noise_offset.as_dvec2();
            settings.noise.fill_tile(&Lattice { origin, ..*lattice }, key, &mut tile);
        }
        let biome_map = self.biome_map.as_ref().map(|uncovered| &uncovered.map);
        biomes::shape(settings, biome_map, pooled, samples, &mut tile);
        for (raster, offset) in self.masks.iter().zip(&settings.mask_offsets) {
            let mut mask = [0.0; TILE * TILE];
            raster.on(lattice).resample(Kernel::Spline, lattice, samples, &mut mask);
            vectorized!(for (height, mask) in tile.as_flattened_mut().iter_mut().zip(&mask) {
                *height += mask / 255.0 * offset;
            });
        }
        landforms::lay(self, key, &mut tile, &mut traces);
        island::sink(settings, key, &mut tile);
        for edit in &self.edits {
            edit.layer.add_to(lattice, key, edit.height_alpha, &mut tile);
        }
        vectorized!(for height in tile.as_flattened_mut() {
            *height = clamp(*height, -MAX_HEIGHT, MAX_HEIGHT);
        });
        MadeTile { heights: Arc::new(tile), traces }
    }
}
