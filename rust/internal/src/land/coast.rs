//! The coast of a landscape. The land falls toward +Z, so that its valleys drown as inlets and its spurs end in cliffs.

use super::cells::noise;
use super::chance::Use;
use super::deposits::BAREST;
use super::relief::Patch;
use crate::grid::TILE;
use crate::math::{clamp, lerp, max, min, smoothstep};

// All in nominal metres.
/// The sea's floor lies at most this far below the shore.
const SEA_DEPTH: f32 = 30.0;
/// The Z of the coast, from the least of it to the most.
const REACH: [f32; 2] = [1300.0, -100.0];
/// Waves level what is less than this high into beaches.
const BEACH_HEIGHT: f32 = 14.0;
/// The slope of a cliff, and of the rock that runs out under the water from its foot.
const CLIFF_SLOPE: f32 = 2.2;
const SHELF_SLOPE: f32 = 0.08;

/// `coast` is from 0 to 1.
#[inline(always)]
pub fn cut(patch: &mut Patch, coast: f32, seed: u32) {
    let bays = noise(patch.places(), Use::Bays.of(seed), 1100.0);
    let coves = noise(patch.places(), Use::Coves.of(seed), 240.0);
    let notches = noise(patch.places(), Use::Notches.of(seed), 55.0);
    for i in 0..TILE {
        // The ranges get lower toward the sea, and sink into it.
        let inland = lerp(REACH[0], REACH[1], coast) - patch.zs[i] + bays[i] * 420.0;
        let lowering = lerp(0.45, 1.0, smoothstep(inland / 1500.0));
        let drowning = lerp(-28.0, 6.0, smoothstep((inland + 100.0) / 900.0));
        let land = patch.heights[i] * lowering + drowning;

        // The sea cuts them back. High ground holds out longer, and so makes headlands.
        let from_shore = inland + coves[i] * 130.0 + notches[i] * 30.0 + min(land, 120.0) * 1.2 - 100.0;
        let cliff = max(from_shore * CLIFF_SLOPE, from_shore * SHELF_SLOPE);
        let on_cliff = smoothstep((land - cliff) * 0.1) * smoothstep(from_shore * 0.1);
        let height = min(land, cliff);

        let above_beach = smoothstep(height / BEACH_HEIGHT);
        let depth = max(-height, 0.0);
        patch.heights[i] = max(height, 0.0) * lerp(0.4, 1.0, above_beach) - depth / (2.0 + depth / SEA_DEPTH);
        patch.slopes[0][i] *= lowering * above_beach * (1.0 - on_cliff);
        patch.slopes[1][i] = lerp(patch.slopes[1][i] * lowering, -1.5, on_cliff) * above_beach;
        patch.cover[i] = lerp(4.0, lerp(patch.cover[i], -BAREST, on_cliff), above_beach);
        patch.flow[i] *= clamp(height, 0.0, 1.0) * (1.0 - on_cliff);
    }
}
