//! Takes the biomes that are cover alone off the biome map, to leave those that shape the ground.

use crate::grid::{Dirty, Lattice, Raster, TILE};
use crate::model::controls::BiomePixel;
use crate::model::cover::Cover;
use glam::IVec2;
use rayon::prelude::*;
use std::sync::Arc;

#[derive(Clone)]
pub struct Uncovered {
    painted: Raster<BiomePixel>,
    cover: Cover,
    pub map: Raster<BiomePixel>,
}

impl Uncovered {
    /// An `old` one is of the same terrain.
    pub fn new(painted: &Raster<BiomePixel>, cover: &Cover, terrain: &Lattice, old: Option<&Self>) -> Self {
        let mut new = Self { painted: painted.clone(), cover: cover.clone(), map: painted.clone() };
        if cover.biomes.is_empty() {
            return new;
        }
        let pixels = painted.on(terrain).lattice;
        let mut stale: Dirty = pixels.rect().into();
        if let Some(old) = old.filter(|old| old.cover.biomes == cover.biomes && old.map.blank(0u8) == painted.blank(0))
        {
            let unders = [old.cover.under.as_ref(), cover.under.as_ref()];
            let samples = Raster::changed_samples(unders, terrain, |under| under.spacing);
            stale = samples
                .map(|rect| pixels.cover_rect(terrain, rect, terrain.spacing))
                .with(&old.painted.grid.diff(&painted.grid));
            new.map = old.map.clone();
        }
        let under = cover.under.as_ref().map(|under| under.on(terrain));
        let make_tile = |key: IVec2| {
            let mut tile = painted.grid.tile(key).map_or([[painted.grid.fill(); TILE]; TILE], |tile| **tile);
            for at in painted.grid.tile_rect(key).points() {
                let pixel = &mut tile[at.y as usize % TILE][at.x as usize % TILE];
                if cover.is_on(*pixel) {
                    *pixel = under.map_or([0; 3], |under| under.nearest(pixels.position(at)));
                }
            }
            (key, Some(Arc::new(tile)))
        };
        let tiles: Vec<_> = stale.tiles(0, pixels.rect()).into_par_iter().map(make_tile).collect();
        new.map.grid.extend(tiles);
        new
    }
}
