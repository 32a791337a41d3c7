//! One stroke on a control map.
//!
//! A stroke keeps the most that the brush has covered each pixel, swept exactly along its path, and always paints
//! from the map as it was before. So it has no gaps, does not depend on how the path was cut into events, and
//! never exceeds its opacity.

use super::brush::Brush;
use super::stroke::{CanvasFull, Stroke};
use crate::grid::{Grid, Lattice, Raster, Rect, Sample, TILE, Tile};
use crate::math::lerp;
use crate::model::controls::{BiomePixel, ControlMap};
use crate::model::cover::Cover;
use crate::setting::Setting;
use crate::solve::natural::Uncovered;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rayon::prelude::*;
use std::sync::Arc;

/// Smoothing averages over this share of the brush's radius.
const SMOOTHING_REACH: f64 = 0.25;
/// It reaches at most this many pixels each way.
const WIDEST_BLUR: i32 = 48;
/// A brush that is widened to a pixel is made at least this hard, so that it still leaves a mark.
const PIXEL_HARDNESS: f32 = 0.7;

pub const BIOME_ID: Setting = Setting::new("biome_id", 1.0, [0.0, 255.0]).slider(0.0, 255.0, 1.0);
pub const SLOPE_LIMIT: Setting =
    Setting::new("slope_limit_degrees", 15.0, [0.0, 90.0]).slider(0.0, 90.0, 0.1).unit("°");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    /// A biome id, a channel's value, a slope limit in hundredths of a degree, or a mask's value in 255ths.
    Value(u16),
    /// Blurs masks and slope limits. Ids are left as they are.
    Smooth,
}

pub struct Painting {
    before: ControlMap,
    lattice: Lattice,
    ink: Ink,
    /// Biomes that are copied in place of the ink, with the least weight at which they are.
    copied: Option<(Raster<BiomePixel>, f32)>,
    coverage: Grid<f32>,
    /// The latest position and pen pressure.
    last: Option<(DVec2, f32)>,
}

impl Stroke for Painting {
    type Canvas = ControlMap;

    fn extend(
        &mut self,
        map: &mut ControlMap,
        brush: &Brush,
        position: DVec3,
        pressure: f32,
    ) -> Result<(), CanvasFull> {
        self.sweep_to(map, brush, position.xz(), pressure);
        Ok(())
    }

    fn lift(&mut self) {
        self.last = None;
    }
}

impl Painting {
    /// `map` must have an extent.
    pub fn new(map: &ControlMap, ink: Ink) -> Self {
        let lattice = Lattice::spanning(map.size(), map.extent().unwrap_or(DVec2::ONE));
        Self { before: map.clone(), lattice, ink, copied: None, coverage: Grid::new(map.size(), 0.0), last: None }
    }

    /// Begins a stroke on a biome map that copies another, which has an extent, wherever it is over some weight.
    pub fn copying(map: &ControlMap, source: Raster<BiomePixel>, least_weight: f32) -> Self {
        Self { copied: Some((source, least_weight)), ..Self::new(map, Ink::Value(0)) }
    }

    /// Moves the brush to `position`, and paints what it passes on `map`, the one that the stroke began on.
    fn sweep_to(&mut self, map: &mut ControlMap, brush: &Brush, position: DVec2, pressure: f32) {
        if (map.kind(), map.size()) != (self.before.kind(), self.before.size()) {
            return;
        }
        // A brush smaller than a pixel would fall between them.
        let least = self.lattice.spacing.max_element() * 1.01;
        let brush = if brush.radius < least {
            Brush { radius: least, hardness: brush.hardness.max(PIXEL_HARDNESS), ..*brush }
        } else {
            *brush
        };
        let last = self.last.replace((position, pressure)).unwrap_or((position, pressure));
        let swept = self.swept_tiles(&brush, last, (position, pressure));

        let blur = (brush.radius * SMOOTHING_REACH / self.lattice.spacing).round().as_ivec2();
        let blur = blur.clamp(IVec2::ONE, IVec2::splat(WIDEST_BLUR));
        for (key, rect, coverage) in swept {
            match (&self.before, &mut *map, self.ink) {
                (ControlMap::Biome(before), ControlMap::Biome(map), Ink::Value(id)) => {
                    let copied = self.copied.as_ref().map(|(source, least)| (source.on(&self.lattice), *least));
                    repaint(&mut map.grid, key, rect, &coverage, |at, weight| match copied {
                        Some((source, least)) if weight >= least => source.nearest(self.lattice.position(at)),
                        Some(_) => before.grid.get(at),
                        None => add_biome(before.grid.get(at), id as u8, weight),
                    });
                }
                (ControlMap::SlopeLimit(before), ControlMap::SlopeLimit(map), ink) => {
                    let value = toward(&before.grid, ink, rect, blur);
                    repaint(&mut map.grid, key, rect, &coverage, |at, weight| value(at, weight) as u16);
                }
                (ControlMap::Mask(before), ControlMap::Mask(map), ink) => {
                    let value = toward(&before.grid, ink, rect, blur);
                    repaint(&mut map.grid, key, rect, &coverage, |at, weight| value(at, weight) as u8);
                }
                (ControlMap::Channel(before), ControlMap::Channel(map), Ink::Value(value)) => {
                    repaint(&mut map.grid, key, rect, &coverage, |at, weight| {
                        if weight >= 0.5 { value } else { before.grid.get(at) }
                    });
                }
                _ => {}
            }
            self.coverage.set_tile(key, Some(coverage));
        }
    }

    /// Sweeps the brush between two positions, each with its pen pressure. Returns the key of each tile whose coverage
    /// grows, the pixels within which it does, and its new coverage.
    fn swept_tiles(
        &self,
        brush: &Brush,
        (from, first_pressure): (DVec2, f32),
        (position, pressure): (DVec2, f32),
    ) -> Vec<(IVec2, Rect, Arc<Tile<f32>>)> {
        let travel = position - from;
        let reach = self
            .lattice
            .cover(from.min(position) - brush.radius, from.max(position) + brush.radius)
            .intersect(self.lattice.rect());
        let tile_reach = (brush.radius + self.lattice.spacing.max_element() * TILE as f64) * 1.5;
        let path = crate::geometry::Segment::new(from, position);
        let near = |&key: &IVec2| path.offset(self.lattice.position(Rect::of_tile(key).min)).length() <= tile_reach;
        let sweep = |key: IVec2| {
            let mut coverage = self.coverage.tile(key).map_or([[0.0; TILE]; TILE], |tile| **tile);
            let mut grown = Rect::default();
            for at in Rect::of_tile(key).intersect(reach).points() {
                let offset = self.lattice.position(at) - from;
                let along = brush.shape.closest(offset, travel);
                let weight = brush.weight(offset - travel * along)
                    * brush.opacity
                    * lerp(first_pressure, pressure, along as f32);
                let covered = &mut coverage[at.y as usize % TILE][at.x as usize % TILE];
                if weight > *covered {
                    *covered = weight;
                    grown = grown.union(Rect::sized(at, IVec2::ONE));
                }
            }
            (!grown.is_empty()).then(|| (key, grown, Arc::new(coverage)))
        };
        let keys: Vec<_> = reach.tiles().points().filter(near).collect();
        keys.into_par_iter().filter_map(sweep).collect()
    }
}

fn repaint<T: Sample>(
    grid: &mut Grid<T>,
    key: IVec2,
    rect: Rect,
    coverage: &Tile<f32>,
    pixel: impl Fn(IVec2, f32) -> T,
) {
    let tile = grid.tile_mut(key);
    for at in rect.points() {
        let x = at.x as usize % TILE;
        let z = at.y as usize % TILE;
        if coverage[z][x] > 0.0 {
            tile[z][x] = pixel(at, coverage[z][x]);
        }
    }
}

/// A pixel of `rect` moved toward the ink by a weight, plus a half for rounding.
fn toward<T: Sample + Into<f32>>(before: &Grid<T>, ink: Ink, rect: Rect, blur: IVec2) -> impl Fn(IVec2, f32) -> f32 {
    let blurred = (ink == Ink::Smooth).then(|| {
        let wide = Rect::new(rect.min - blur, rect.max + blur);
        crate::grid::box_blur(&before.read(wide).into_iter().map(Into::into).collect::<Vec<_>>(), wide.size(), blur)
    });
    move |at, weight| {
        let target = match ink {
            Ink::Value(value) => value.into(),
            Ink::Smooth => blurred.as_ref().map_or(0.0, |blurred| blurred[rect.index(at)]),
        };
        lerp(before.get(at).into(), target, weight) + 0.5
    }
}

/// A pixel holds two ids, so when a third is painted the weakest gives its share to the others.
fn add_biome([first, second, share]: BiomePixel, id: u8, weight: f32) -> BiomePixel {
    let shares = [(first, 255 - share), (second, share)];
    let of_painted = shares.into_iter().filter(|&(biome, _)| biome == id);
    let had: f32 = of_painted.map(|(_, share)| f32::from(share)).sum();
    let now = (lerp(had, 255.0, weight) + 0.5) as u8;
    // Of two others with equal shares, the first stays.
    let of_others = shares.into_iter().filter(|&(biome, _)| biome != id).rev();
    let other = of_others.max_by_key(|&(_, share)| share).map_or(id, |(biome, _)| biome);
    let weakest_left = f32::from(share.min(255 - share)) * (1.0 - weight);
    match now {
        _ if had == 0.0 && f32::from(now) <= weakest_left => [first, second, share],
        255 => [id, id, 0],
        128.. => [id, other, 255 - now],
        _ => [other, id, now],
    }
}

/// Returns the biomes that shape the ground, which are those of a map with its cover taken off.
pub fn uncovered(painted: &Raster<BiomePixel>, cover: &Cover, terrain: &Lattice) -> Raster<BiomePixel> {
    Uncovered::new(painted, cover, terrain, None).map
}
