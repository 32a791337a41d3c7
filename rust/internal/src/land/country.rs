//! A landscape at any place: its ranges, laid on the ground at an angle, with a coast and fine relief.

use super::cells::{circle, noise};
use super::chance::{Use, folded};
use super::coast;
use super::ranges::{NOMINAL_HEIGHT, Ranges, SPACING};
use super::relief::Patch;
use super::spots::{Row, Spots, row};
use crate::grid::TILE;
use crate::math::{min, smoothstep, split};
use crate::model::landscape::Landscape;
use crate::monitor::{Cancelled, Monitor};
use crate::simd::vectorized;
use std::sync::Arc;

/// A river has cut its floor into terraces of this many nominal metres, and its bed this deep into the lowest.
const TERRACE: f32 = 4.5;
const BED_DEPTH: f32 = 0.9;
/// The nominal metres across the bumps of each noise.
const DRIFT_SIZE: f32 = 6100.0;
const SCALLOP_SIZE: f32 = 130.0;
const HUMMOCK_SIZE: f32 = 27.0;
/// A drift of 1 moves the ranges by this many nominal metres, and raises them by this share.
const DRIFT_REACH: f32 = 900.0;
const DRIFT_GROWTH: f32 = 0.2;
/// The most nominal metres by which a noise of 1 raises a scallop, and a hummock.
const HIGHEST_SCALLOP: f32 = 5.0;
const HIGHEST_HUMMOCK: f32 = 0.9;
/// A floor goes this share of the way from an even slope to level steps.
const TERRACE_SHARE: f32 = 0.4;

#[derive(Clone)]
pub struct Country {
    landscape: Landscape,
    seed: u32,
    ranges: Arc<Ranges>,
}

impl Country {
    /// The ranges of a `known` country are kept if they would come out the same.
    pub fn new(landscape: Landscape, seed: i64, known: Option<&Self>, monitor: &Monitor) -> Result<Self, Cancelled> {
        let seed = folded(seed);
        let ranges = match known.filter(|known| known.seed == seed && known.landscape.ranges == landscape.ranges) {
            Some(known) => known.ranges.clone(),
            None => Arc::new(Ranges::solve(&landscape.ranges, seed, monitor)?),
        };
        Ok(Self { landscape, seed, ranges })
    }

    /// Returns the land at places that are in metres. Its heights are 0 in the main valleys and 1 on high peaks.
    pub fn at(&self, xs: &Row, zs: &Row) -> Patch {
        let Self { landscape, seed, ranges } = self;
        let scale = landscape.nominal_scale();
        let mut patch = Patch::at(row!(|i| xs[i] * scale), row!(|i| zs[i] * scale));
        vectorized!(read_ranges(&mut patch, ranges, *seed));
        vectorized!(shape_floors(&mut patch, *seed));
        if landscape.coast > 0.0 {
            vectorized!(coast::cut(&mut patch, landscape.coast, *seed));
        }
        patch.roughen(&landscape.relief, *seed, f32::INFINITY);
        patch.heights = row!(|i| patch.heights[i] * (1.0 / NOMINAL_HEIGHT));
        patch
    }
}

/// The ranges repeat, so they are bent and scaled by noise that does not. A main valley passes near the origin.
#[inline(always)]
fn read_ranges(patch: &mut Patch, ranges: &Ranges, seed: u32) {
    // The main valleys run between the grid's eight directions.
    let [cosine, sine] = circle(((Use::Bearing.of(seed) % 8) as f32 + 0.5) / 8.0);
    let drift = noise(patch.places(), Use::Drift.of(seed), DRIFT_SIZE);
    let spots = Spots::new(
        &row!(|i| (patch.xs[i] * cosine + patch.zs[i] * sine + drift[i] * DRIFT_REACH) * (1.0 / SPACING)
            + ranges.valley[0]),
        &row!(|i| (patch.zs[i] * cosine - patch.xs[i] * sine) * (1.0 / SPACING) + ranges.valley[1]),
    );
    let [heights, across, down] = ranges.heights.spline(&spots);
    patch.cover = ranges.cover.linear(&spots);
    patch.flow = ranges.flow.linear(&spots);
    for i in 0..TILE {
        let scale = 1.0 + drift[i] * DRIFT_GROWTH;
        patch.heights[i] = heights[i] * scale;
        patch.slopes[0][i] = (across[i] * cosine - down[i] * sine) * scale * (1.0 / SPACING);
        patch.slopes[1][i] = (down[i] * cosine + across[i] * sine) * scale * (1.0 / SPACING);
    }
}

/// Gives gentle ground its river terraces, hummocks and stream beds.
#[inline(always)]
fn shape_floors(patch: &mut Patch, seed: u32) {
    let scallops = noise(patch.places(), Use::Scallops.of(seed), SCALLOP_SIZE);
    let hummocks = noise(patch.places(), Use::Hummocks.of(seed), HUMMOCK_SIZE);
    for i in 0..TILE {
        let steepness = patch.steepness(i);
        // Bumps are kept within what the slope can drain.
        let scalloping = min(
            min(patch.heights[i] * 0.9, HIGHEST_SCALLOP),
            smoothstep(2.0 - patch.heights[i] * 0.05) + steepness * 35.0,
        );
        let height = patch.heights[i] + scallops[i] * scalloping;
        // Terraces show here and there, and only on the floors of the main valleys.
        let (_, within) = split((height + hummocks[i] * 0.25) * (1.0 / TERRACE));
        let terracing = (smoothstep((within - 0.5) * 5.0 + 0.5) - within) * TERRACE * TERRACE_SHARE;
        let shown =
            smoothstep(2.0 - height * 0.1) * smoothstep(2.0 - steepness * 12.0) * smoothstep(0.4 - scallops[i] * 3.0);
        let bed = BED_DEPTH * (1.0 - smoothstep(patch.flow[i] * 1.6 - 0.4));
        patch.heights[i] = height + terracing * shown + hummocks[i] * min(steepness * 6.0, HIGHEST_HUMMOCK) + bed;
    }
}
