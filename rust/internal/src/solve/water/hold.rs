//! Keeps later work off the water: cuts may not open a shore, and fills may not narrow a river.
//!
//! A cone down from the water is the floor under the ground, and a cone up from a river is its ceiling. Samples that are
//! pinned rank above both, so between them and the water the correction fades out.

use super::flood::Bits;
use super::{Current, DRY, Water};
use crate::grid::{Grid, Lattice, Rect, TILE, Tile};
use crate::math::{max, min, smoothstep};
use crate::simd::vectorized;
use glam::IVec2;
use std::f32::consts::SQRT_2;
use std::sync::Arc;

/// The metres from the water within which ground is held, and the least and the most samples that this may be.
const REACH: f64 = 14.0;
const REACH_SAMPLES: [i32; 2] = [4, 28];
/// A shore keeps its own shape for about this many metres beyond the samples that are beside the water.
const CREST: f32 = 2.0;
/// The cones' rise over run, unless the terrain's slope limit is lower.
const SLOPE: f32 = 1.0;
/// Slope limits may lower a shore to this many metres above still water.
const LEAST_RIM: f32 = 0.1;
/// Under a slope limit, the cones are no steeper than this share of it.
const LIMIT_SHARE: f32 = 0.95;

pub struct Hold<'a> {
    pub lattice: &'a Lattice,
    /// The ground as the water needs it.
    pub ground: &'a Grid<f32>,
    pub levels: &'a Grid<f32>,
    /// Without these, nothing is kept from filling.
    pub currents: Option<&'a Grid<Current>>,
    pub steepest: f32,
}

/// Returns how many samples from the water the ground is held, which is also how far a tile's result looks.
pub fn reach_of(lattice: &Lattice) -> i32 {
    ((REACH / lattice.spacing.x).ceil() as i32).clamp(REACH_SAMPLES[0], REACH_SAMPLES[1])
}

impl Hold<'_> {
    /// Returns a tile of `worked` ground, put back wherever the water needs it.
    pub fn tile_of(&self, worked: &Grid<f32>, key: IVec2, is_pinned: impl Fn(IVec2) -> bool) -> Option<Arc<Tile<f32>>> {
        let tile = worked.tile(key)?;
        let is_near_water = Rect::around(key).points().any(|key| self.levels.tile(key).is_some());
        let Some(needed) = self.ground.tile(key).filter(|needed| is_near_water && !Arc::ptr_eq(needed, tile)) else {
            return Some(tile.clone());
        };
        let reach = reach_of(self.lattice);
        let window = Rect::of_tile(key).grow(reach).intersect(self.lattice.rect());
        let mut wet = self.levels.read(window);
        for (level, height) in wet.iter_mut().zip(self.ground.read(window)) {
            *level = if *level > height { *level } else { DRY };
        }
        if wet.iter().all(|&level| level == DRY) {
            return Some(tile.clone());
        }

        // All four are spread as greatest values, so ceilings and distances are negated.
        let width = window.size().x as usize;
        let fall = SLOPE.min(self.steepest * LIMIT_SHARE) * self.lattice.spacing.x as f32;
        let crest_samples = (SQRT_2 + CREST / self.lattice.spacing.x as f32).min(reach as f32 * 0.5);
        let currents = self.currents.map_or_else(|| vec![Current::NONE; wet.len()], |currents| currents.read(window));
        let is_running = |index: usize| wet[index] != DRY && currents[index].is_in_channel();
        let floors = cones(wet.iter().map(|level| level + fall * crest_samples).collect(), width, fall);
        let ceilings =
            cones((0..wet.len()).map(|index| if is_running(index) { -wet[index] } else { DRY }).collect(), width, fall);
        let bounded = |sample: IVec2| {
            let index = window.index(sample);
            let [x, z] = sample.to_array().map(|along| along as usize % TILE);
            let ceiling = if is_running(index) { needed[z][x] } else { max(-ceilings[index], needed[z][x]) };
            min(max(tile[z][x], min(floors[index], needed[z][x])), ceiling)
        };
        let samples = worked.tile_rect(key);
        if samples.points().all(|sample| bounded(sample) == tile[sample.y as usize % TILE][sample.x as usize % TILE]) {
            return Some(tile.clone());
        }
        let to_water = cones(wet.iter().map(|&level| if level == DRY { DRY } else { 0.0 }).collect(), width, 1.0);
        let to_pins =
            cones(window.points().map(|sample| if is_pinned(sample) { 0.0 } else { DRY }).collect(), width, 1.0);

        let mut held = **tile;
        for sample in samples.points() {
            let from_water = -to_water[window.index(sample)];
            let from_shore = max(from_water - crest_samples, 0.0);
            let from_pins = min(-to_pins[window.index(sample)], reach as f32);
            let fading = smoothstep((1.0 - from_water / reach as f32) * 2.0);
            let share = if from_pins == 0.0 { 0.0 } else { from_pins / (from_pins + from_shore) * fading };
            let at = sample - Rect::of_tile(key).min;
            let height = &mut held[at.y as usize][at.x as usize];
            *height = if share == 1.0 { bounded(sample) } else { *height + (bounded(sample) - *height) * share };
        }
        Some(Arc::new(held))
    }
}

/// Puts back the samples in and beside the water that slope limits have moved the wrong way from where they were `held`.
/// Returns which those are. Samples that are pinned already are left alone.
pub fn restore_shores(water: &Water, held: &Grid<f32>, key: IVec2, pins: &Bits, ground: &mut Grid<f32>) -> Bits {
    let mut restored = [0; TILE];
    let Some(levels) = water.levels.tile(key).filter(|_| !ground.tiles().shares(held.tiles(), key)) else {
        return restored;
    };
    for sample in ground.tile_rect(key).points() {
        let [x, z] = sample.to_array().map(|along| along as usize % TILE);
        if levels[z][x] == DRY || pins[z] >> x & 1 == 1 {
            continue;
        }
        let needed = water.ground.get(sample);
        let current = water.currents.get(sample);
        let height = ground.get(sample);
        // A sample beside a sloping river may have to be higher than its own level.
        let least = if current == Current::NONE { needed.min(levels[z][x] + LEAST_RIM) } else { needed };
        let allowed = match levels[z][x] > needed {
            true if current.is_in_channel() => height.min(held.get(sample).max(needed)),
            true => height,
            false => height.max(held.get(sample).min(least)),
        };
        if allowed != height {
            ground.set(sample, allowed);
            restored[z] |= 1 << x;
        }
    }
    restored
}

/// Raises each value to the highest cone over it, where a cone from each falls by `fall` for each sample. This is a chamfer
/// distance transform (Rosenfeld and Pfaltz 1966), by one sweep down the rows and one back up.
fn cones(mut values: Vec<f32>, width: usize, fall: f32) -> Vec<f32> {
    let mut last = vec![DRY; width + 2];
    let mut sweep = |row: &mut [f32]| {
        vectorized!(for (value, &[left, above, right]) in row.iter_mut().zip(last.array_windows()) {
            *value = max(*value, max(above - fall, max(left, right) - fall * SQRT_2));
        });
        for x in 1..width {
            row[x] = max(row[x], row[x - 1] - fall);
            row[width - 1 - x] = max(row[width - 1 - x], row[width - x] - fall);
        }
        last[1..=width].copy_from_slice(row);
    };
    values.chunks_exact_mut(width).for_each(&mut sweep);
    values.chunks_exact_mut(width).rev().for_each(&mut sweep);
    values
}
