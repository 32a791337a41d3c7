//! Sinks the land toward the terrain's edge.

use super::recipe::Settings;
use crate::grid::{Rect, TILE, Tile};
use crate::math::{lerp, smoothstep};
use crate::noise::Noise;
use glam::IVec2;

/// The noise that makes bays has this many waves from the middle of the terrain to its nearest edge.
const BAY_WAVES: f64 = 1.5;
/// At full roughness, the deepest bay makes a place count as this share further out.
const BAY_DEPTH: f32 = 0.6;

/// Returns the height of the ground all round an island.
pub fn sea_bed(settings: &Settings) -> Option<f32> {
    settings.island.map(|(island, sea_level)| sea_level - island.depth)
}

pub fn sink(settings: &Settings, key: IVec2, tile: &mut Tile<f32>) {
    let Some((island, sea_level)) = settings.island else { return };
    let lattice = settings.lattice;
    let half = lattice.extent() * 0.5;
    let frequency = (BAY_WAVES / half.min_element()) as f32;
    let mut bays = [[0.0; TILE]; TILE];
    Noise { seed: !settings.noise.seed, frequency, octaves: 3, ..Noise::default() }.fill_tile(&lattice, key, &mut bays);
    let sea_bed = sea_level - island.depth;
    let samples = tile.as_flattened_mut().iter_mut().zip(bays.as_flattened());
    for (at, (height, bay)) in Rect::of_tile(key).points().zip(samples) {
        // Bays only push the coast inward, so the edge always reaches the sea bed.
        let outward = (lattice.position(at) / half).length() as f32 * (1.0 + BAY_DEPTH * island.roughness * bay);
        let land = smoothstep((1.0 - outward) / island.falloff);
        if land < 1.0 {
            *height = lerp(sea_bed, *height, land);
        }
    }
}
