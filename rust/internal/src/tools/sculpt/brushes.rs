//! What one dab of each sculpting brush does to a patch of ground.

use super::Stamp;
use crate::grid::{Lattice, Rect, TILE, box_blur};
use crate::math::{lerp, smoothstep};
use crate::noise::Noise;
use crate::tools::erosion::{Heightfield, rivers, thermal};
use glam::IVec2;

/// One dab of raise at full strength, as a share of the brush's radius.
const RISE: f32 = 0.02;
/// The share of the way to its target that one dab at full strength goes.
const EASE: f32 = 0.5;
/// The same share, for smoothing.
const SMOOTHING_EASE: f32 = 0.8;
/// The shares of the brush's radius that a close mean and a wide one reach.
const CLOSE_REACH: f64 = 0.06;
const WIDE_REACH: f64 = 0.25;
/// One dab of pinch or cliff adds this share of a height's difference from the mean.
const SHARPENING: f32 = 0.15;
/// The share of a terrace's step that its riser takes at full sharpness.
const NARROWEST_RISER: f32 = 0.04;
const SLIDES_IN_A_DAB: usize = 4;
/// The rain of one hydraulic dab. Its streams keep their leanings for some dabs, and the ground creeps after each.
const RAIN: rivers::Rain =
    rivers::Rain { incision: 0.1, evaporation: 0.01, capacity: 1.2, overflows: false, diagonal_pace: 1.0 };
const DABS_WITH_ONE_SEED: u32 = 8;
const CREEP_AFTER_RAIN: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Towards {
    Both,
    RaiseOnly,
    LowerOnly,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sculptor {
    Raise,
    Lower,
    /// Toward the mean of the ground close by.
    Smooth,
    /// Toward the mean over a quarter of the brush's radius.
    WideSmooth,
    /// Toward the mean of the four neighbours.
    Relax,
    /// Toward the height at which the stroke began.
    Flatten(Towards),
    SetHeight(f32),
    /// Takes the layer's own deltas away.
    Erase,
    Noise(Noise),
    /// Into `steps` plateaus across the terrain's height range.
    Terrace {
        steps: u32,
        sharpness: f32,
    },
    /// An even slope from the ground where the stroke began to the ground where it is now.
    Ramp {
        flipped: bool,
    },
    /// Slides down whatever is steeper than this many degrees.
    Thermal(f32),
    Hydraulic,
    /// Sharpens crests and hollows.
    Pinch,
    /// Steepens the slope under the brush, or with `false` eases it.
    Cliff(bool),
    Stamp(Stamp),
}

/// A rectangle of a layer's points under one dab.
pub struct Dab<'a> {
    pub lattice: &'a Lattice,
    pub rect: Rect,
    /// The ground now, over `rect` and `margin` more points all round.
    pub heights: &'a [f32],
    pub margin: i32,
    /// Over `rect`, with opacity and pressure.
    pub weights: &'a [f32],
    pub radius: f32,
    /// Where the stroke began.
    pub first_height: f32,
    /// The terrain's `min_height` and `max_height`.
    pub range: [f32; 2],
    /// How many dabs the stroke has had.
    pub count: u32,
}

impl Sculptor {
    /// Whether it is made anew wherever the brush is, rather than built up in dabs.
    pub(super) fn is_placed(&self) -> bool {
        matches!(self, Self::Ramp { .. } | Self::Stamp(_))
    }

    /// How many points around the brush a dab reads.
    pub(super) fn margin(&self, radius_in_points: f64) -> i32 {
        match self {
            Self::Smooth => ((radius_in_points * CLOSE_REACH) as i32).max(1),
            Self::WideSmooth | Self::Pinch => ((radius_in_points * WIDE_REACH) as i32).max(2),
            Self::Relax => 1,
            _ => 0,
        }
    }

    /// How far the dab moves each point of its rectangle.
    pub(super) fn moves(&self, dab: &Dab) -> Vec<f32> {
        let here = dab.mean(0);
        let each =
            |change: &dyn Fn(usize, f32) -> f32| (0..here.len()).map(|i| change(i, here[i]) * dab.weights[i]).collect();
        let toward = |targets: Vec<f32>, share: f32| {
            let places = targets.iter().zip(&here).zip(dab.weights);
            places.map(|((target, here), weight)| (target - here) * share * weight).collect()
        };
        match *self {
            Self::Raise => dab.weights.iter().map(|weight| weight * dab.radius * RISE).collect(),
            Self::Lower => dab.weights.iter().map(|weight| -weight * dab.radius * RISE).collect(),
            Self::Smooth | Self::WideSmooth => toward(dab.mean(dab.margin), SMOOTHING_EASE),
            Self::Relax => toward(dab.neighbour_mean(), EASE),
            Self::Flatten(Towards::Both) => each(&|_, height| (dab.first_height - height) * EASE),
            Self::Flatten(Towards::RaiseOnly) => each(&|_, height| (dab.first_height - height).max(0.0) * EASE),
            Self::Flatten(Towards::LowerOnly) => each(&|_, height| (dab.first_height - height).min(0.0) * EASE),
            Self::SetHeight(target) => each(&|_, height| (target - height) * EASE),
            Self::Noise(noise) => {
                let values = dab.noise(&noise);
                each(&|i, _| (values[i] - 0.5) * 2.0 * dab.radius.min(0.4 / noise.frequency) * RISE)
            }
            Self::Terrace { steps, sharpness } => {
                let step = ((dab.range[1] - dab.range[0]) / steps.max(1) as f32).max(0.01);
                each(&|_, height| {
                    let level = (height - dab.range[0]) / step;
                    // Each plateau gathers the ground within half a step of it.
                    let riser = smoothstep((level - level.floor() - 0.5) / lerp(1.0, NARROWEST_RISER, sharpness) + 0.5);
                    (dab.range[0] + (level.floor() + riser) * step - height) * EASE
                })
            }
            Self::Pinch => {
                // The finest detail is left out, or it would grow into spikes.
                let fine = dab.mean(1);
                let wide = dab.mean(dab.margin);
                each(&|i, _| ((fine[i] - wide[i]) * SHARPENING).clamp(-dab.radius * RISE, dab.radius * RISE))
            }
            Self::Cliff(steepens) => {
                let pivot = dab.weighted_mean(&here);
                let most = dab.radius * RISE;
                let sign = if steepens { 1.0 } else { -1.0 };
                each(&|_, height| ((height - pivot) * SHARPENING).clamp(-most, most) * sign)
            }
            Self::Thermal(degrees) => {
                let talus = crate::math::tan_degrees(degrees.into()) as f32;
                let mut field = dab.field(&here);
                for _ in 0..SLIDES_IN_A_DAB {
                    thermal::slide(&mut field, talus, Some(dab.weights));
                }
                field.heights.iter().zip(&here).map(|(after, before)| after - before).collect()
            }
            Self::Hydraulic => {
                let mut field = dab.field(&here);
                rivers::River::default().run(&mut field, &RAIN, dab.count / DABS_WITH_ONE_SEED);
                thermal::creep(&mut field, CREEP_AFTER_RAIN);
                toward(field.heights, 1.0)
            }
            // These work on the layer or on the stroke as a whole.
            Self::Erase | Self::Ramp { .. } | Self::Stamp(_) => vec![0.0; here.len()],
        }
    }
}

impl Dab<'_> {
    /// The mean over `reach` points each way, at each point of the rectangle.
    fn mean(&self, reach: i32) -> Vec<f32> {
        let wide = self.rect.grow(self.margin);
        let read = self.rect.grow(reach);
        let row = |z| &self.heights[wide.index(IVec2::new(read.min.x, z))..][..read.size().x as usize];
        let heights = (read.min.y..read.max.y).map(row).collect::<Vec<_>>().concat();
        if reach == 0 { heights } else { box_blur(&heights, read.size(), IVec2::splat(reach)) }
    }

    /// Returns the mean of some heights over the rectangle, by the brush's weights.
    fn weighted_mean(&self, heights: &[f32]) -> f32 {
        let total: f64 = self.weights.iter().map(|&weight| f64::from(weight)).sum();
        let places = heights.iter().zip(self.weights);
        let sum: f64 = places.map(|(&height, &weight)| f64::from(height) * f64::from(weight)).sum();
        (sum / total.max(1e-9)) as f32
    }

    fn neighbour_mean(&self) -> Vec<f32> {
        let wide = self.rect.grow(self.margin);
        let pair = |at: IVec2, axis: IVec2| self.heights[wide.index(at - axis)] + self.heights[wide.index(at + axis)];
        self.rect.points().map(|at| (pair(at, IVec2::X) + pair(at, IVec2::Y)) * 0.25).collect()
    }

    fn noise(&self, noise: &Noise) -> Vec<f32> {
        let mut values = vec![0.0; self.rect.area()];
        let mut tile = [[0.0; TILE]; TILE];
        for key in self.rect.tiles().points() {
            noise.fill_tile(self.lattice, key, &mut tile);
            for at in self.rect.intersect(Rect::of_tile(key)).points() {
                values[self.rect.index(at)] = tile.as_flattened()[Rect::of_tile(key).index(at)];
            }
        }
        values
    }

    fn field(&self, heights: &[f32]) -> Heightfield {
        Heightfield { size: self.rect.size(), spacing: self.lattice.spacing.as_vec2(), heights: heights.to_vec() }
    }
}
