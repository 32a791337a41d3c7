//! The coast of a landscape. The land falls toward +Z, so that its valleys drown as inlets and its spurs end in cliffs.

use super::cells::noise;
use super::chance::Use;
use super::deposits::BAREST;
use super::relief::Patch;
use crate::grid::TILE;
use crate::math::{clamp, lerp, max, min, smoothstep};

// These are in nominal metres.
/// The sea's floor lies at most this far below the shore.
const SEA_DEPTH: f32 = 30.0;
/// The Z of the coast, from the least of it to the most.
const REACH: [f32; 2] = [1300.0, -100.0];
/// Waves level what is less than this high into beaches.
const BEACH_HEIGHT: f32 = 14.0;
/// The thickness of sand on a beach.
const BEACH_COVER: f32 = 4.0;
/// The size of each kind of bend in the shore, and how far its noise moves the shore at 1.
const BAY_SIZE: f32 = 1100.0;
const BAY_REACH: f32 = 420.0;
const COVE_SIZE: f32 = 240.0;
const COVE_REACH: f32 = 130.0;
const NOTCH_SIZE: f32 = 55.0;
const NOTCH_REACH: f32 = 30.0;
/// The ranges regain their full height over this distance inland.
const LOWERING_WIDTH: f32 = 1500.0;
/// The land is moved by the first height out at sea and by the second inland, and changes over this distance.
const DROWNING: [f32; 2] = [-28.0, 6.0];
const DROWNING_WIDTH: f32 = 900.0;
/// Ground above this height reaches no further out to sea for it.
const HIGHEST_HEADLAND: f32 = 120.0;

/// The metres that a headland reaches out for each metre of its height.
const HEADLAND_REACH: f32 = 1.2;
/// The share of its height that the land keeps at the coast, and that a beach keeps at the waterline.
const COAST_SHARE: f32 = 0.45;
const BEACH_SHARE: f32 = 0.4;
/// The slope of a cliff, and of the rock that runs out under the water from its foot.
const CLIFF_SLOPE: f32 = 2.2;
const SHELF_SLOPE: f32 = 0.08;

/// `coast` is from 0 to 1.
#[inline(always)]
pub fn cut(patch: &mut Patch, coast: f32, seed: u32) {
    let bays = noise(patch.places(), Use::Bays.of(seed), BAY_SIZE);
    let coves = noise(patch.places(), Use::Coves.of(seed), COVE_SIZE);
    let notches = noise(patch.places(), Use::Notches.of(seed), NOTCH_SIZE);
    for i in 0..TILE {
        // The ranges get lower toward the sea, and sink into it.
        let inland = lerp(REACH[0], REACH[1], coast) - patch.zs[i] + bays[i] * BAY_REACH;
        let lowering = lerp(COAST_SHARE, 1.0, smoothstep(inland / LOWERING_WIDTH));
        let drowning = lerp(DROWNING[0], DROWNING[1], smoothstep((inland + 100.0) / DROWNING_WIDTH));
        let land = patch.heights[i] * lowering + drowning;

        // The sea cuts them back. High ground holds out longer, and so makes headlands.
        let headland = min(land, HIGHEST_HEADLAND) * HEADLAND_REACH;
        let from_shore = inland + coves[i] * COVE_REACH + notches[i] * NOTCH_REACH + headland - 100.0;
        let cliff = max(from_shore * CLIFF_SLOPE, from_shore * SHELF_SLOPE);
        let on_cliff = smoothstep((land - cliff) * 0.1) * smoothstep(from_shore * 0.1);
        let height = min(land, cliff);

        // Low ground is levelled into beaches, and the sea's floor flattens out toward its greatest depth.
        let above_beach = smoothstep(height / BEACH_HEIGHT);
        let depth = max(-height, 0.0);
        patch.heights[i] = max(height, 0.0) * lerp(BEACH_SHARE, 1.0, above_beach) - depth / (2.0 + depth / SEA_DEPTH);
        patch.slopes[0][i] *= lowering * above_beach * (1.0 - on_cliff);
        patch.slopes[1][i] = lerp(patch.slopes[1][i] * lowering, -1.5, on_cliff) * above_beach;
        patch.cover[i] = lerp(BEACH_COVER, lerp(patch.cover[i], -BAREST, on_cliff), above_beach);
        patch.flow[i] *= clamp(height, 0.0, 1.0) * (1.0 - on_cliff);
    }
}
