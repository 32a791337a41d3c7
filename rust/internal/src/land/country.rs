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
    let drift = noise(patch.places(), Use::Drift.of(seed), 6100.0);
    let spots = Spots::new(
        &row!(|i| (patch.xs[i] * cosine + patch.zs[i] * sine + drift[i] * 900.0) * (1.0 / SPACING) + ranges.valley[0]),
        &row!(|i| (patch.zs[i] * cosine - patch.xs[i] * sine) * (1.0 / SPACING) + ranges.valley[1]),
    );
    let [heights, across, down] = ranges.heights.spline(&spots);
    patch.cover = ranges.cover.linear(&spots);
    patch.flow = ranges.flow.linear(&spots);
    for i in 0..TILE {
        let scale = 1.0 + drift[i] * 0.2;
        patch.heights[i] = heights[i] * scale;
        patch.slopes[0][i] = (across[i] * cosine - down[i] * sine) * scale * (1.0 / SPACING);
        patch.slopes[1][i] = (down[i] * cosine + across[i] * sine) * scale * (1.0 / SPACING);
    }
}

/// Gives gentle ground its river terraces, hummocks and stream beds.
#[inline(always)]
fn shape_floors(patch: &mut Patch, seed: u32) {
    let scallops = noise(patch.places(), Use::Scallops.of(seed), 130.0);
    let hummocks = noise(patch.places(), Use::Hummocks.of(seed), 27.0);
    for i in 0..TILE {
        let steepness = patch.steepness(i);
        // Bumps are kept within what the slope can drain.
        let scalloping =
            min(min(patch.heights[i] * 0.9, 5.0), smoothstep(2.0 - patch.heights[i] * 0.05) + steepness * 35.0);
        let height = patch.heights[i] + scallops[i] * scalloping;
        // Terraces show here and there, and only on the floors of the main valleys.
        let within = split((height + hummocks[i] * 0.25) * (1.0 / TERRACE)).1;
        let terracing = (smoothstep((within - 0.5) * 5.0 + 0.5) - within) * TERRACE * 0.4;
        let shown =
            smoothstep(2.0 - height * 0.1) * smoothstep(2.0 - steepness * 12.0) * smoothstep(0.4 - scallops[i] * 3.0);
        let bed = BED_DEPTH * (1.0 - smoothstep(patch.flow[i] * 1.6 - 0.4));
        patch.heights[i] = height + terracing * shown + hummocks[i] * min(steepness * 6.0, 0.9) + bed;
    }
}
