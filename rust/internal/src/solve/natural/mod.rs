//! The natural ground: base, height profile, biome and mask changes, the island and the edit layers, one tile at a time.

mod biomes;
mod island;

use crate::grid::filter::Kernel;
use crate::grid::{Dirty, Grid, Lattice, Raster, Rect, TILE, Tile};
use crate::math::clamp;
use crate::model::controls::{BiomeShape, Mask};
use crate::model::inputs::{Inputs, MAX_HEIGHT};
use crate::monitor::{Cancelled, Monitor};
use crate::simd::vectorized;
use glam::IVec2;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The share of a build's progress that this stage stands for.
const PROGRESS: f32 = 0.35;

/// Brings `ground` up to date with `inputs`. `previous` is what it was last made from, on the same lattice.
pub(crate) fn update(
    ground: &mut Grid<f32>,
    inputs: &Inputs,
    previous: Option<&Inputs>,
    monitor: &Monitor,
) -> Result<(), Cancelled> {
    let stale = previous.map_or(ground.rect().into(), |previous| stale_samples(previous, inputs));
    let keys = stale.tiles(0, ground.rect());
    let done = AtomicUsize::new(0);
    let tiles = keys.par_iter().map(|&key| {
        monitor.check()?;
        monitor.reach(PROGRESS * done.fetch_add(1, Ordering::Relaxed) as f32 / keys.len() as f32);
        Ok((key, Some(make_tile(inputs, key))))
    });
    ground.extend(tiles.collect::<Result<Vec<_>, _>>()?);
    Ok(())
}

pub(crate) fn make_tile(inputs: &Inputs, key: IVec2) -> Arc<Tile<f32>> {
    let (lattice, rect) = (inputs.lattice(), Rect::of_tile(key));
    let mut tile = [[0.0; TILE]; TILE];
    match &inputs.heightmap {
        Some(map) => map.on(&lattice).resample(Kernel::Linear, &lattice, rect, tile.as_flattened_mut()),
        None => inputs.noise.fill_tile(&lattice, key, &mut tile),
    }
    biomes::shape(inputs, rect, &mut tile);
    for (raster, offset) in raising_masks(inputs) {
        let mut mask = [0.0; TILE * TILE];
        raster.on(&lattice).resample(Kernel::Spline, &lattice, rect, &mut mask);
        vectorized!(for (height, mask) in tile.as_flattened_mut().iter_mut().zip(&mask) {
            *height += mask / 255.0 * offset;
        });
    }
    if let Some(island) = &inputs.island {
        island.sink(inputs, key, &mut tile);
    }
    for edit in &inputs.edits {
        edit.layer.add_to(&lattice, key, edit.height_alpha, &mut tile);
    }
    vectorized!(for height in tile.as_flattened_mut() {
        *height = clamp(*height, -MAX_HEIGHT, MAX_HEIGHT);
    });
    Arc::new(tile)
}

fn raising_masks(inputs: &Inputs) -> impl Iterator<Item = (&Raster<u8>, f32)> {
    let raises = |mask: &&Mask| mask.height_offset != 0.0;
    let masks = inputs
        .controls
        .masks
        .iter()
        .filter(raises)
        .filter_map(|mask| Some((mask.raster.as_ref()?, mask.height_offset)));
    let carving = inputs.controls.textures.iter().filter(|slot| slot.carve_depth != 0.0);
    masks.chain(carving.filter_map(|slot| Some((slot.paint.as_ref()?, -slot.carve_depth))))
}

/// Every biome that is not neutral, with its id.
fn shaping_biomes(inputs: &Inputs) -> impl Iterator<Item = (usize, &BiomeShape)> {
    let shapes = inputs.controls.biomes.iter().enumerate().filter_map(|(id, biome)| Some((id, &biome.as_ref()?.shape)));
    shapes.filter(|(_, shape)| **shape != BiomeShape::default())
}

fn stale_samples(old: &Inputs, new: &Inputs) -> Dirty {
    let lattice = new.lattice();
    let offsets = |inputs| raising_masks(inputs).map(|(_, offset)| offset);
    let same_recipe = (old.noise, old.min_height, old.max_height) == (new.noise, new.min_height, new.max_height)
        && old.island == new.island
        && (new.island.is_none() || old.sea_level == new.sea_level)
        && old.heightmap.is_some() == new.heightmap.is_some()
        && old.controls.profile == new.controls.profile
        && old.controls.blend_distance == new.controls.blend_distance
        && shaping_biomes(old).eq(shaping_biomes(new))
        && offsets(old).eq(offsets(new));
    if !same_recipe {
        return lattice.rect().into();
    }
    let reach = |kernel: Kernel| move |pixels: &Lattice| pixels.spacing * kernel.radius();
    let heightmaps = [old, new].map(|inputs| inputs.heightmap.as_ref());
    let mut stale = Raster::changed_samples(heightmaps, &lattice, reach(Kernel::Linear));
    for ((old, _), (new, _)) in raising_masks(old).zip(raising_masks(new)) {
        stale = stale.with(&Raster::changed_samples([Some(old), Some(new)], &lattice, reach(Kernel::Spline)));
    }
    if shaping_biomes(new).next().is_some() {
        let maps = [old, new].map(|inputs| inputs.controls.biome_map.as_ref());
        let reach = |pixels: &Lattice| biomes::Blur::new(pixels, new.controls.blend_distance).reach();
        stale = stale.with(&Raster::changed_samples(maps, &lattice, reach));
    }
    stale.with(&crate::model::layer::Edit::changed_samples(&old.edits, &new.edits, &lattice))
}
