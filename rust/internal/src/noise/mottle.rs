//! The noise that breaks up borders. It depends on its size alone, so rules of one size share their patches.

use super::gradient::{perlin, perlin_grid};
use super::{Noise, Octave};
use crate::grid::{TILE, Tile};
use crate::math::clamp;
use crate::simd::vectorized;
use glam::Vec2;

const OCTAVES: usize = 4;

#[derive(Clone)]
pub struct Mottle([Octave; OCTAVES]);

impl Mottle {
    /// `size` is the width in metres of its largest patches.
    pub fn new(size: f32) -> Self {
        let noise = Noise {
            seed: size.to_bits().into(),
            frequency: 1.0 / size,
            octaves: OCTAVES as u32,
            // With a ratio that is not whole, no two octaves share their lattice lines.
            lacunarity: 2.27,
            gain: 0.62,
            ..Noise::default()
        };
        let octaves: Vec<_> = noise.each_octave().collect();
        Self(std::array::from_fn(|index| octaves[index]))
    }

    /// Returns a value from 0 to 1.
    pub fn at(&self, position: Vec2) -> f32 {
        let of_octave = |octave: &Octave| {
            perlin(octave.seed, octave.locate(position.x, 0), octave.locate(position.y, 1)) * octave.amplitude
        };
        spread(self.0.iter().map(of_octave).sum())
    }

    /// Writes the noise at every pairing of the given X and Z positions.
    pub fn fill(&self, xs: &[f32; TILE], zs: &[f32; TILE], out: &mut Tile<f32>) {
        *out = [[0.0; TILE]; TILE];
        vectorized!({
            for octave in &self.0 {
                perlin_grid(octave, xs, zs, out, |sum, value| sum + value * octave.amplitude);
            }
            out.as_flattened_mut().iter_mut().for_each(|value| *value = spread(*value));
        });
    }
}

#[inline(always)]
fn spread(sum: f32) -> f32 {
    clamp(0.5 + sum * 0.55, 0.0, 1.0)
}
