//! Turns the base into metres: each biome's own ground, mixed by weights that are blurred across borders.
//!
//! Ids are never interpolated. Each id present gets a plane of weights, pooled over blocks of pixels so that a
//! wide blend costs no more taps than a narrow one.

use super::recipe::Settings;
use crate::grid::filter::{Filter, Kernel};
use crate::grid::{Lattice, Placed, Raster, Rect, TILE, Tile};
use crate::model::controls::{BiomePixel, BiomeShape, MAX_BIOMES};
use crate::simd::vectorized;
use glam::{DVec2, IVec2, ivec2};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A block of more pixels than this is read for many tiles, so its sums are worth keeping.
const LARGE_BLOCK: i32 = 256;
/// The least and the greatest radius of the blur, in pixels.
const LEAST_RADIUS: DVec2 = DVec2::splat(1.5);
const MOST_RADIUS: DVec2 = DVec2::splat(1024.0);
/// Pixels are pooled until the radius is about this many blocks.
const RADIUS_BLOCKS: f64 = 3.0;

/// Each id that is present, in order, with the sum of its weights in each of some blocks.
type Sums = Vec<(u8, Vec<u32>)>;

/// The sums of the large blocks that the tiles of one build have needed.
#[derive(Default)]
pub struct Pooled(Mutex<FxHashMap<IVec2, Arc<OnceLock<Sums>>>>);

pub struct Blur {
    /// Pixels pooled into one block, along each axis.
    pool: IVec2,
    blocks: Lattice,
    /// In blocks.
    radius: DVec2,
}

impl Blur {
    pub fn new(pixels: &Lattice, blend_distance: f32) -> Self {
        let radius = (f64::from(blend_distance) * 0.5 / pixels.spacing).clamp(LEAST_RADIUS, MOST_RADIUS);
        let pool = (radius / RADIUS_BLOCKS).as_ivec2().max(IVec2::ONE);
        let blocks = Lattice {
            size: pixels.size / pool + 1,
            spacing: pixels.spacing * pool.as_dvec2(),
            origin: pixels.origin + (pool - 1).as_dvec2() * 0.5 * pixels.spacing,
        };
        Self { pool, blocks, radius: radius / pool.as_dvec2() }
    }

    /// How many metres away a pixel can matter.
    pub fn reach(&self) -> DVec2 {
        (self.radius + 2.0) * self.blocks.spacing
    }

    /// Returns each id's share of each of the blocks, in order of id.
    fn weights(&self, map: &Placed<BiomePixel>, blocks: Rect, pooled: &Pooled) -> Vec<(u8, Vec<f32>)> {
        let sums = if self.pool.element_product() > LARGE_BLOCK {
            self.shared_sums(map, blocks, pooled)
        } else {
            self.sums(map, blocks)
        };
        let full = (255 * self.pool.element_product()) as f32;
        sums.into_iter()
            .map(|(id, plane)| (id, plane.into_iter().map(|weight| weight as f32 / full).collect()))
            .collect()
    }

    /// Like [`Self::sums`], but no block is summed again for another tile.
    fn shared_sums(&self, map: &Placed<BiomePixel>, blocks: Rect, pooled: &Pooled) -> Sums {
        let entries: Vec<_> = {
            let mut known = pooled.0.lock().unwrap_or_else(PoisonError::into_inner);
            blocks.points().map(|block| (block, known.entry(block).or_default().clone())).collect()
        };
        let mut planes = BTreeMap::new();
        for (block, entry) in entries {
            for (id, sum) in entry.get_or_init(|| self.sums(map, Rect::sized(block, IVec2::ONE))) {
                planes.entry(*id).or_insert_with(|| vec![0; blocks.area()])[blocks.index(block)] = sum[0];
            }
        }
        planes.into_iter().collect()
    }

    fn sums(&self, map: &Placed<BiomePixel>, blocks: Rect) -> Sums {
        let mut planes: [Vec<u32>; MAX_BIOMES] = std::array::from_fn(|_| Vec::new());
        let mut add = |id: u8, index: usize, weight: u8, count: usize| {
            let plane = &mut planes[usize::from(id)];
            if weight > 0 {
                plane.resize(blocks.area(), 0);
                plane[index] += u32::from(weight) * count as u32;
            }
        };
        let mut row = vec![[0; 3]; (blocks.size().x * self.pool.x) as usize];
        for z in blocks.min.y * self.pool.y..blocks.max.y * self.pool.y {
            map.read_row(ivec2(blocks.min.x * self.pool.x, z), &mut row);
            let first = blocks.index(ivec2(blocks.min.x, z.div_euclid(self.pool.y)));
            for (index, block) in (first..).zip(row.chunks_exact(self.pool.x as usize)) {
                for run in block.chunk_by(PartialEq::eq) {
                    let [id, second, share] = run[0];
                    add(id, index, 255 - share, run.len());
                    add(second, index, share, run.len());
                }
            }
        }
        (0..=u8::MAX).zip(planes).filter(|(_, plane)| !plane.is_empty()).collect()
    }
}

/// Replaces the base on a tile with heights.
pub fn shape(
    settings: &Settings,
    biome_map: Option<&Raster<BiomePixel>>,
    pooled: &Pooled,
    rect: Rect,
    tile: &mut Tile<f32>,
) {
    let Some(map) = biome_map else { return shape_as(settings, 0, tile) };
    let lattice = settings.lattice;
    let map = map.on(&lattice);
    let blur = Blur::new(&map.lattice, settings.blend_distance);
    if let Some([id, _, 0]) = map.uniform(map.lattice.cover_rect(&lattice, rect, blur.reach())) {
        return shape_as(settings, id, tile);
    }
    let filter = Filter::new(blur.radius.to_array().map(Kernel::Bell), &blur.blocks, &lattice, rect);
    let blocks = filter.footprint();
    let planes = blur.weights(&map, blocks, pooled);
    let base = *tile;
    shape_as(settings, planes[0].0, tile);
    let first = *tile;
    for (id, plane) in &planes[1..] {
        let mut shaped = base;
        let mut weights = [0.0; TILE * TILE];
        shape_as(settings, *id, &mut shaped);
        filter.apply(|from, row| row.copy_from_slice(&plane[blocks.index(from)..][..row.len()]), &mut weights);
        let heights = tile.as_flattened_mut();
        let shaped = shaped.as_flattened();
        let first = first.as_flattened();
        vectorized!(
            for (((height, shaped), first), weight) in heights.iter_mut().zip(shaped).zip(first).zip(&weights) {
                *height += (shaped - first) * weight;
            }
        );
    }
}

pub fn shape_as(settings: &Settings, id: u8, tile: &mut Tile<f32>) {
    let neutral = BiomeShape::default();
    let shape = settings.biomes.get(&id).unwrap_or(&neutral);
    let scale = (settings.max_height - settings.min_height) * shape.scale;
    let offset = settings.min_height + shape.offset;
    let samples = tile.as_flattened_mut();
    match shape.profile.as_ref().or(settings.profile.as_ref()) {
        Some(profile) => vectorized!(for value in samples {
            *value = profile.at(*value) * scale + offset;
        }),
        None => vectorized!(for value in samples {
            *value = *value * scale + offset;
        }),
    }
}
