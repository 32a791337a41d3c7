//! Fractal noise, sampled in local metres and spread over 0..1.
//!
//! Sculpting is stored on top of this ground, so no constant or order of operations here may ever change.

mod gradient;
mod mottle;

use crate::grid::{Lattice, TILE, TILE_SIDE, Tile};
use crate::math::{clamp, mix};
use crate::setting::Setting;
use crate::simd::vectorized;
use ::noise::NoiseFn;
use glam::IVec2;
pub(crate) use gradient::{perlin, perlin_in_cell};
use gradient::{perlin_grid, simplex};
pub(crate) use mottle::Mottle;
use std::array::from_fn;

pub const MAX_OCTAVES: u32 = 16;

pub const FREQUENCY: Setting =
    Setting::new("noise_frequency", 0.004, [0.0, 10.0]).slider(0.0001, 0.1, 0.00001).exponential().unit("/m");
pub const OCTAVES: Setting =
    Setting::new("noise_octaves", 6.0, [1.0, MAX_OCTAVES as f32]).slider(1.0, 16.0, 1.0).falling_back_to(1.0);
pub const LACUNARITY: Setting = Setting::new("noise_lacunarity", 2.0, [1.0, 4.0]);
pub const GAIN: Setting = Setting::new("noise_gain", 0.42, [0.0, 1.0]);
pub const WARP: Setting = Setting::new("noise_warp", 0.0, [0.0, 10_000.0]).slider(0.0, 200.0, 0.1).unit("m");
pub const WARP_FREQUENCY: Setting =
    Setting::new("noise_warp_frequency", 0.004, [0.0, 10.0]).slider(0.0001, 0.1, 0.00001).exponential().unit("/m");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NoiseKind {
    #[default]
    Perlin,
    Simplex,
    Value,
    Cellular,
    OpenSimplex,
    /// Zero everywhere.
    Flat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fractal {
    #[default]
    Fbm,
    /// Sharp crests, rougher toward the peaks.
    Ridged,
    /// Round hills with creased valleys.
    Billow,
    /// Smooth valleys and rough peaks.
    Hybrid,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Noise {
    pub seed: i64,
    pub kind: NoiseKind,
    pub fractal: Fractal,
    /// Of the first octave, per metre.
    pub frequency: f32,
    pub octaves: u32,
    /// The ratio of each octave's frequency to the last's.
    pub lacunarity: f32,
    /// The ratio of each octave's amplitude to the last's.
    pub gain: f32,
    /// About how far positions are pushed around before sampling, in metres.
    pub warp: f32,
    /// Per metre.
    pub warp_frequency: f32,
}

impl Default for Noise {
    fn default() -> Self {
        Self {
            seed: 0,
            kind: NoiseKind::Perlin,
            fractal: Fractal::Fbm,
            frequency: FREQUENCY.initial(),
            octaves: OCTAVES.default as u32,
            lacunarity: LACUNARITY.initial(),
            gain: GAIN.initial(),
            warp: WARP.initial(),
            warp_frequency: WARP_FREQUENCY.initial(),
        }
    }
}

#[derive(Clone, Copy)]
enum Places<'a> {
    Grid(&'a [f32; TILE], &'a [f32; TILE]),
    Scattered(&'a [Tile<f32>; 2]),
}

#[derive(Clone, Copy)]
struct Octave {
    seed: u32,
    frequency: f32,
    amplitude: f32,
}

impl Octave {
    /// Each octave has its own offset, or all would pass through zero at the origin.
    #[inline(always)]
    fn locate(&self, metres: f32, axis: u32) -> f32 {
        let offset = ((self.seed >> (16 * axis)) & 0xffff) as f32 / 65_536.0;
        clamp(metres * self.frequency + offset, -2e6, 2e6)
    }
}

/// The standard deviation of one octave. Every kind is scaled to it.
const DEVIATION: f32 = 0.25;
/// How many standard deviations of the sum reach 0 and 1.
const SPREAD: f32 = 2.9;

impl Noise {
    /// The noise on one tile of a lattice.
    pub fn fill_tile(&self, lattice: &Lattice, key: IVec2, out: &mut Tile<f32>) {
        let along = |axis: usize| from_fn(|i| lattice.position(key * TILE_SIDE + i as i32)[axis] as f32);
        self.fill(&along(0), &along(1), out);
    }

    /// The noise at every pairing of the given X and Z positions.
    pub fn fill(&self, xs: &[f32; TILE], zs: &[f32; TILE], out: &mut Tile<f32>) {
        self.fill_at(Places::Grid(xs, zs), out);
    }

    /// The noise at a tile's worth of places, given as their X and their Z.
    pub(crate) fn fill_scattered(&self, places: &[Tile<f32>; 2], out: &mut Tile<f32>) {
        self.fill_at(Places::Scattered(places), out);
    }

    fn fill_at(&self, places: Places, out: &mut Tile<f32>) {
        *out = [[0.0; TILE]; TILE];
        if self.kind == NoiseKind::Flat {
            return;
        }
        // The mean of |octave| is 0.82 deviations, and its own deviation is 0.57.
        let folded = |value: f32| (value.abs() - 0.82 * DEVIATION) * (1.0 / 0.57);
        let roughness = |sum: f32| clamp(0.85 + 1.6 * sum, 0.2, 1.5);
        match self.fractal {
            Fractal::Fbm => self.sum(places, out, |sum, value, amplitude| sum + value * amplitude),
            Fractal::Billow => self.sum(places, out, |sum, value, amplitude| sum + folded(value) * amplitude),
            Fractal::Ridged => {
                self.sum(places, out, |sum, value, amplitude| sum - folded(value) * amplitude * 1.25 * roughness(sum));
            }
            Fractal::Hybrid => {
                self.sum(places, out, |sum, value, amplitude| sum + value * amplitude * 1.15 * roughness(sum));
            }
        }
        vectorized!(for value in out.as_flattened_mut() {
            // A soft shoulder, so that the rare extremes round off instead of being clipped flat.
            let sum = clamp(*value, -1.0, 1.0);
            *value = 0.5 + sum * (0.75 - 0.25 * sum * sum);
        });
    }

    fn seed_of(&self, stream: u32) -> u32 {
        mix(mix(mix(self.seed as u32) ^ (self.seed >> 32) as u32).wrapping_add(stream.wrapping_mul(0x9e37_79b9)) ^ 1)
    }

    fn each_octave(&self) -> impl Iterator<Item = Octave> {
        let count = self.octaves.clamp(1, MAX_OCTAVES);
        let powers = |ratio: f32| std::iter::successors(Some(1.0f32), move |last| Some(last * ratio));
        let variance: f32 = powers(self.gain).take(count as usize).map(|amplitude| amplitude * amplitude).sum();
        let scale = 1.0 / (variance.sqrt() * DEVIATION * SPREAD);
        (0..count).zip(powers(self.lacunarity).zip(powers(self.gain))).map(move |(index, (frequency, amplitude))| {
            Octave { seed: self.seed_of(index), frequency: frequency * self.frequency, amplitude: amplitude * scale }
        })
    }

    fn sum(&self, places: Places, out: &mut Tile<f32>, add: impl Fn(f32, f32, f32) -> f32) {
        if let (Places::Grid(xs, zs), NoiseKind::Perlin, 0.0) = (places, self.kind, self.warp) {
            for octave in self.each_octave() {
                vectorized!(perlin_grid(&octave, xs, zs, out, |sum, value| add(sum, value, octave.amplitude)));
            }
            return;
        }
        let points = self.warped(places);
        for octave in self.each_octave() {
            let add = |sum, value| add(sum, value, octave.amplitude);
            let mut through = |source: &dyn NoiseFn<f64, 2>, mean: f32, scale: f32| {
                let sample = |x: f32, z: f32| (source.get([x.into(), z.into()]) as f32 - mean) * scale;
                each_point(&octave, &points, out, sample, add);
            };
            let seed = octave.seed;
            match self.kind {
                NoiseKind::Value => through(&::noise::Value::new(seed), 0.0, 0.56),
                NoiseKind::OpenSimplex => through(&::noise::OpenSimplex::new(seed), 0.0, 1.15),
                NoiseKind::Cellular => {
                    let cells = ::noise::Worley::new(seed).set_return_type(::noise::core::worley::ReturnType::Distance);
                    through(&cells, -0.15, 0.7);
                }
                NoiseKind::Simplex => vectorized!(each_point(
                    &octave,
                    &points,
                    out,
                    #[inline(always)]
                    |x, z| simplex(seed, x, z),
                    add
                )),
                NoiseKind::Perlin | NoiseKind::Flat => vectorized!(add_perlin(&octave, &points, out, add)),
            }
        }
    }

    /// The X and the Z of every sample, after the domain warp.
    fn warped(&self, places: Places) -> [Tile<f32>; 2] {
        let mut points = match places {
            Places::Grid(xs, zs) => [[*xs; TILE], zs.map(|z| [z; TILE])],
            Places::Scattered(points) => *points,
        };
        if self.warp != 0.0 {
            for (axis, plane) in (0..).zip(&mut points) {
                for (index, frequency, amplitude) in [(0, 1.0, 2.0), (1, 2.0, 0.7)] {
                    let seed = self.seed_of(MAX_OCTAVES + axis * 2 + index);
                    let octave = Octave { seed, frequency: frequency * self.warp_frequency, amplitude };
                    let push = self.warp * amplitude;
                    let pushed = |at, value| at + value * push;
                    match places {
                        Places::Grid(xs, zs) => vectorized!(perlin_grid(&octave, xs, zs, plane, pushed)),
                        Places::Scattered(points) => vectorized!(add_perlin(&octave, points, plane, pushed)),
                    }
                }
            }
        }
        points
    }
}

#[inline(always)]
fn add_perlin(octave: &Octave, points: &[Tile<f32>; 2], out: &mut Tile<f32>, add: impl Fn(f32, f32) -> f32) {
    each_point(
        octave,
        points,
        out,
        #[inline(always)]
        |x, z| perlin(octave.seed, x, z),
        add,
    );
}

#[inline(always)]
fn each_point(
    octave: &Octave,
    [xs, zs]: &[Tile<f32>; 2],
    out: &mut Tile<f32>,
    sample: impl Fn(f32, f32) -> f32,
    add: impl Fn(f32, f32) -> f32,
) {
    for ((sum, &x), &z) in out.as_flattened_mut().iter_mut().zip(xs.as_flattened()).zip(zs.as_flattened()) {
        *sum = add(*sum, sample(octave.locate(x, 0), octave.locate(z, 1)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_kernel_matches_perlin_point_by_point() {
        for frequency in [0.002, 0.11, 3.7] {
            let octave = Octave { seed: mix(7), frequency, amplitude: 1.0 };
            let xs = from_fn(|i| i as f32 - 40.0);
            let zs = from_fn(|i| i as f32 * 0.7 - 9.0);
            let mut fast = [[0.0; TILE]; TILE];
            perlin_grid(&octave, &xs, &zs, &mut fast, |_, value| value);
            for (row, z) in fast.iter().zip(zs) {
                for (value, x) in row.iter().zip(xs) {
                    let slow = perlin(octave.seed, octave.locate(x, 0), octave.locate(z, 1));
                    assert!((value - slow).abs() < 1e-5, "{value} against {slow} at {x}, {z}");
                }
            }
        }
    }
}
