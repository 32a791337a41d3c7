//! A heightmap with a landscape's fine relief, in place of what is too fine for its pixels to hold.

use super::chance::folded;
use super::relief::Patch;
use super::spots::{Row, Spots, row};
use crate::grid::{Lattice, Raster};
use crate::model::landscape::Landscape;
use crate::simd::vectorized;

/// Relief up to this many pixels across is added, and in any case up to this many nominal metres.
const COARSEST_PIXELS: f32 = 2.6;
const LEAST_COARSEST: f32 = 10.0;

pub struct Survey<'a> {
    pub heightmap: &'a Raster<f32>,
    pub pixels: Lattice,
    /// The metres from base 0 to base 1.
    pub height_range: f32,
    pub landscape: &'a Landscape,
    pub seed: i64,
}

impl Survey<'_> {
    /// Returns the land at some places, which are in metres. Its heights are in the heightmap's unit.
    pub fn at(&self, xs: &Row, zs: &Row) -> Patch {
        let scale = self.landscape.nominal_scale();
        let origin = self.pixels.origin.as_vec2();
        let spacing = self.pixels.spacing.as_vec2();
        let spots = Spots::new(&row!(|i| (xs[i] - origin.x) / spacing.x), &row!(|i| (zs[i] - origin.y) / spacing.y));
        let taps = spots.taps_of(&self.heightmap.grid);
        let bases = vectorized!(spots.interpolated(&taps));
        let [_, across, down] = vectorized!(spots.spline(&taps));
        let per_base = self.height_range.max(1e-3) * scale;

        let mut patch = Patch::at(row!(|i| xs[i] * scale), row!(|i| zs[i] * scale));
        patch.heights = row!(|i| bases[i] * per_base);
        patch.slopes =
            [row!(|i| across[i] * self.height_range / spacing.x), row!(|i| down[i] * self.height_range / spacing.y)];
        patch.cover_by_slope();
        let smooth = patch.heights;
        let coarsest = (spacing.max_element() * COARSEST_PIXELS * scale).max(LEAST_COARSEST);
        patch.roughen(&self.landscape.relief, folded(self.seed), coarsest);
        patch.heights = row!(|i| bases[i] + (patch.heights[i] - smooth[i]) / per_base);
        patch
    }
}
