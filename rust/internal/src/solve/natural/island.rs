//! Sinks the land toward the terrain's edge.

use crate::grid::{Rect, TILE, Tile};
use crate::math::{lerp, smoothstep};
use crate::model::inputs::Inputs;
use crate::model::island::Island;
use crate::noise::Noise;
use glam::IVec2;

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
