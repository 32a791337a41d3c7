//! How damp the ground is: at the water's edge, along the ways that water takes, in hollows, and where that is painted.

use super::block::Block;
use super::rules::Places;
use crate::grid::distances::circle;
use crate::math::{max, smoothstep};
use crate::model::dressing::WETNESS;
use crate::simd::vectorized;
use crate::terrain::{Map, Measure, Terrain};
use glam::DVec2;

/// Ground is wet up to about this many metres above the water beside it.
const SHORE_HEIGHT: f32 = 1.5;
/// Level ground counts as rising at this gradient, so that it too dries out with distance.
const LEAST_GRADIENT: f32 = 0.25;
/// No shore is wider than this many metres.
pub(super) const SHORE_REACH: f64 = (SHORE_HEIGHT / LEAST_GRADIENT) as f64;
/// Neither a stream bed nor a hollow is as wet as a shore.
const WETTEST_LAND: f32 = 0.8;

/// Returns 1 at the waterline and under water, and falls to 0 up the bank.
#[inline(always)]
fn shore(distance: f32, gradient: f32) -> f32 {
    smoothstep(1.0 - distance * (LEAST_GRADIENT + gradient) / SHORE_HEIGHT)
}

#[inline(always)]
fn of_land(flow: f32, dampness: f32) -> f32 {
    (1.0 - (1.0 - dampness) * (1.0 - flow)) * WETTEST_LAND
}

impl Terrain {
    pub(super) fn wetness_at(&self, position: DVec2) -> f32 {
        let read = |map: Map| self.sampler(&map).at(position).unwrap_or_default();
        let painted = self.tint_at(position).w;
        let of_shore = shore(read(Map::WaterDistance), self.gradient(position).length());
        of_land(read(Map::Trace(0)), read(Map::Shape(Measure::Dampness))).max(of_shore).max(painted)
    }
}

impl Block<'_> {
    pub(super) fn wetness(&self) -> Vec<f32> {
        let mut values = self.values(&Map::Trace(0));
        let dampnesses = self.measures(Measure::Dampness);
        let shores = self.shores();
        let painted = self.coverage(self.terrain.inputs.dressing.tint[WETNESS].as_ref());
        let places = values.iter_mut().zip(&dampnesses).zip(shores.iter().zip(&painted));
        vectorized!(for ((value, &dampness), (&shore, &painted)) in places {
            *value = max(of_land(*value, dampness), max(shore, painted));
        });
        values
    }

    /// Returns how wet the water beside or over each point makes it.
    pub fn shores(&self) -> Vec<f32> {
        let (centre, radius) = circle(self.lattice, self.rect);
        let distance = self.terrain.sampler(&Map::WaterDistance).at(centre).unwrap_or_default();
        if f64::from(distance) > radius + SHORE_REACH {
            return vec![0.0; self.rect.area()];
        }
        let mut values = self.values(&Map::WaterDistance);
        let gradients = self.steepnesses();
        values.iter_mut().zip(gradients).for_each(|(value, gradient)| *value = shore(*value, gradient));
        values
    }
}
