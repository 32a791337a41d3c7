//! The base that a landscape gives, kept for every sample so that no edit has to work it out again.

use crate::grid::{Dirty, Grid, Lattice, Raster, Rect, TILE, TILE_SIDE, Tile};
use crate::land::{Country, Patch, Row, Survey};
use crate::math::round;
use crate::model::inputs::Inputs;
use crate::model::landscape::Landscape;
use crate::monitor::{Cancelled, Monitor};
use crate::simd::vectorized;
use glam::{IVec2, Vec2};
use rayon::prelude::*;
use std::array::from_fn;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The share of a build's progress that this stands for.
const PROGRESS: f32 = 0.3;
/// A batch of places is a square with this side. Places that lie close together share cells of noise, and kinds of relief.
const BLOCK: usize = TILE.isqrt();

/// A change to any of these reaches every sample.
#[derive(Clone, PartialEq)]
struct Settings {
    lattice: Lattice,
    landscape: Landscape,
    seed: i64,
    offset: Vec2,
    /// With a heightmap, the metres from base 0 to base 1.
    height_range: Option<f32>,
}

#[derive(Clone)]
enum Source {
    Country(Country),
    Heightmap(Raster<f32>),
}

#[derive(Clone)]
pub struct Base {
    settings: Settings,
    source: Source,
    pub values: Grid<f32>,
    /// Flow and sediment.
    pub traces: [Grid<u8>; 2],
}

/// Returns the X of each column of a tile, and the Z of each row.
pub fn places_of(lattice: &Lattice, key: IVec2) -> [Row; 2] {
    [0, 1].map(|axis| from_fn(|i| lattice.position(key * TILE_SIDE + i as i32)[axis] as f32))
}

impl Base {
    /// Returns `None` without a landscape. What still holds of an `old` base is kept.
    pub fn of(inputs: &Inputs, old: Option<&Self>, monitor: &Monitor) -> Result<Option<Self>, Cancelled> {
        let Some(landscape) = inputs.landscape else { return Ok(None) };
        let lattice = inputs.lattice();
        let height_range = inputs.heightmap.as_ref().map(|_| inputs.max_height - inputs.min_height);
        let settings =
            Settings { lattice, landscape, seed: inputs.noise.seed, offset: inputs.noise_offset, height_range };
        let (known_country, known_map) = match old.map(|old| &old.source) {
            Some(Source::Country(country)) => (Some(country), None),
            Some(Source::Heightmap(map)) => (None, Some(map)),
            None => (None, None),
        };
        let source = match &inputs.heightmap {
            Some(map) => Source::Heightmap(map.clone()),
            None => Source::Country(Country::new(landscape, settings.seed, known_country, monitor)?),
        };
        let (mut base, stale) = match old.filter(|old| old.settings == settings) {
            Some(old) => {
                let maps = [known_map, inputs.heightmap.as_ref()];
                (Self { source, ..old.clone() }, Raster::changed_samples(maps, &lattice, |pixels| pixels.spacing * 2.0))
            }
            None => {
                let traces = from_fn(|_| Grid::new(lattice.size, 0));
                (Self { settings, source, values: Grid::new(lattice.size, 0.0), traces }, lattice.rect().into())
            }
        };
        base.remake(&stale, monitor)?;
        Ok(Some(base))
    }

    /// Returns the base at any places on the terrain, and without a heightmap at any beyond it.
    pub fn at(&self, xs: &Row, zs: &Row) -> Patch {
        let Settings { lattice, landscape, seed, offset, height_range } = &self.settings;
        match &self.source {
            Source::Country(country) => country.at(&xs.map(|x| x + offset.x), &zs.map(|z| z + offset.y)),
            Source::Heightmap(heightmap) => {
                let pixels = heightmap.on(lattice).lattice;
                Survey { heightmap, pixels, height_range: height_range.unwrap_or(1.0), landscape, seed: *seed }
                    .at(xs, zs)
            }
        }
    }

    fn remake(&mut self, stale: &Dirty, monitor: &Monitor) -> Result<(), Cancelled> {
        let keys = stale.tiles(0, self.values.rect());
        let done = AtomicUsize::new(0);
        let tiles = keys.par_iter().map(|&key| {
            monitor.check()?;
            monitor.reach(PROGRESS * done.fetch_add(1, Ordering::Relaxed) as f32 / keys.len() as f32);
            Ok((key, self.make_tile(key)))
        });
        for (key, (values, traces)) in tiles.collect::<Result<Vec<_>, _>>()? {
            self.values.set_tile(key, Some(values));
            for (grid, tile) in self.traces.iter_mut().zip(traces) {
                grid.set_tile(key, Some(tile));
            }
        }
        Ok(())
    }

    fn make_tile(&self, key: IVec2) -> (Arc<Tile<f32>>, [Arc<Tile<u8>>; 2]) {
        let [xs, zs] = places_of(&self.settings.lattice, key);
        let mut values = [[0.0; TILE]; TILE];
        let mut flow = [[0; TILE]; TILE];
        let mut sediment = [[0; TILE]; TILE];
        let blocks = (self.values.tile_rect(key).size() + BLOCK as i32 - 1) / BLOCK as i32;
        for block in Rect::sized(IVec2::ZERO, blocks).points() {
            let [left, top] = block.to_array().map(|index| index as usize * BLOCK);
            let patch = self.at(&from_fn(|i| xs[left + i % BLOCK]), &from_fn(|i| zs[top + i / BLOCK]));
            let mut block_flow = [0; TILE];
            let mut block_sediment = [0; TILE];
            vectorized!(for i in 0..TILE {
                let [wet, loose] = patch.traces(i);
                block_flow[i] = round(wet * 255.0).1 as u8;
                block_sediment[i] = round(loose * 255.0).1 as u8;
            });
            for row in 0..BLOCK {
                let places = row * BLOCK..(row + 1) * BLOCK;
                values[top + row][left..][..BLOCK].copy_from_slice(&patch.heights[places.clone()]);
                flow[top + row][left..][..BLOCK].copy_from_slice(&block_flow[places.clone()]);
                sediment[top + row][left..][..BLOCK].copy_from_slice(&block_sediment[places]);
            }
        }
        (Arc::new(values), [Arc::new(flow), Arc::new(sediment)])
    }
}
