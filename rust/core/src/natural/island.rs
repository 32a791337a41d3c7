//! Sinks the land toward the terrain's edge.

use crate::Inputs;
use crate::grid::{Rect, TILE, Tile};
use crate::math::{lerp, smoothstep};
use crate::noise::Noise;
use glam::IVec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Island {
    /// The share of the way from the edge to the centre over which the land rises.
    pub falloff: f32,
    /// How far below sea level the edge ends, in metres.
    pub depth: f32,
    /// 0 is an ellipse; 1 has deep bays.
    pub roughness: f32,
}

impl Default for Island {
    fn default() -> Self {
        Self { falloff: 0.6, depth: 10.0, roughness: 0.5 }
    }
}

impl Island {
    pub(super) fn sink(&self, inputs: &Inputs, key: IVec2, tile: &mut Tile<f32>) {
        let lattice = inputs.lattice();
        let half = lattice.extent() * 0.5;
        let frequency = (1.5 / half.min_element()) as f32;
        let mut bays = [[0.0; TILE]; TILE];
        Noise { seed: !inputs.noise.seed, frequency, octaves: 3, ..Noise::default() }
            .fill_tile(&lattice, key, &mut bays);
        let sea_bed = inputs.sea_level - self.depth;
        let samples = tile.as_flattened_mut().iter_mut().zip(bays.as_flattened());
        for (at, (height, bay)) in Rect::of_tile(key).points().zip(samples) {
            // Bays only push the coast inward, so the edge always reaches the sea bed.
            let outward = (lattice.position(at) / half).length() as f32 * (1.0 + 0.6 * self.roughness * bay);
            let land = smoothstep((1.0 - outward) / self.falloff);
            if land < 1.0 {
                *height = lerp(sea_bed, *height, land);
            }
        }
    }
}
