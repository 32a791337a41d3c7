//! The natural ground at any places, on the terrain or beyond its edge, without masks or sculpting.

use super::recipe::Recipe;
use super::{biomes, island};
use crate::geometry::Area;
use crate::grid::{TILE, Tile};
use crate::math::clamp;
use crate::model::inputs::MAX_HEIGHT;
use glam::DVec2;
use std::array::from_fn;

/// Returns a place that has been reflected at each edge of the terrain until it lies on it.
fn mirrored(place: f32, extent: f64) -> f32 {
    let along = (f64::from(place) + extent * 0.5).rem_euclid(extent * 2.0);
    (extent * 0.5 - (along - extent).abs()) as f32
}

impl Recipe {
    /// Takes a tile's worth of places, as their X and their Z, and each biome with its share of them. A heightmap goes
    /// on as its own reflection.
    pub fn ground_at<'a>(&self, places: &[Tile<f32>; 2], shares: impl Iterator<Item = (u8, &'a [f32])>) -> Tile<f32> {
        let settings = &self.settings;
        let extent = settings.lattice.extent();
        let moved = |change: &dyn Fn(f32, usize) -> f32| -> [Tile<f32>; 2] {
            from_fn(|axis| places[axis].map(|row| row.map(|place| change(place, axis))))
        };
        let mut heights = [[0.0; TILE]; TILE];
        if let Some(map) = &self.heightmap {
            let [xs, zs] = moved(&|place, axis| mirrored(place, extent[axis]));
            let map = map.on(&settings.lattice);
            let plain = |row: usize| from_fn(|i| map.bilinear(DVec2::new(xs[row][i].into(), zs[row][i].into())));
            heights = from_fn(|row| {
                self.base.as_ref().map_or_else(|| plain(row), |base| base.at(&xs[row], &zs[row]).heights)
            });
        } else if let Some(base) = &self.base {
            heights = from_fn(|row| base.at(&places[0][row], &places[1][row]).heights);
        } else {
            settings.noise.fill_scattered(&moved(&|place, axis| place + settings.noise_offset[axis]), &mut heights);
        }
        let base = std::mem::replace(&mut heights, [[0.0; TILE]; TILE]);
        for (id, shares) in shares {
            let mut shaped = base;
            biomes::shape_as(settings, id, &mut shaped);
            for ((height, shaped), share) in
                heights.as_flattened_mut().iter_mut().zip(shaped.as_flattened()).zip(shares)
            {
                *height += shaped * share;
            }
        }
        for ((heights, xs), zs) in heights.iter_mut().zip(&places[0]).zip(&places[1]) {
            let area = Area::around(xs.iter().zip(zs).map(|(&x, &z)| DVec2::new(x.into(), z.into())));
            for laid in self.landforms.iter().filter(|laid| laid.outline.area.overlaps(area)) {
                laid.lay(&settings.relief_of, [xs, zs], heights);
            }
        }
        let sea_bed = island::sea_bed(settings);
        heights.map(|row| row.map(|height| clamp(sea_bed.unwrap_or(height), -MAX_HEIGHT, MAX_HEIGHT)))
    }

    /// Whether [`Self::ground_at`] gives what another recipe's does, on the terrain's edge and beyond it.
    pub fn is_same_beyond(&self, old: &Self) -> bool {
        let inside = self.settings.lattice.area_of(self.settings.lattice.rect().grow(-1));
        let is_inside = |area: &Area| inside.contains(area.low) && inside.contains(area.high);
        self.settings == old.settings
            && self.heightmap == old.heightmap
            && super::landforms::changed_areas(&old.landforms, &self.landforms).iter().all(is_inside)
    }
}
