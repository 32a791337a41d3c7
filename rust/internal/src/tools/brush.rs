//! The footprint of a brush.

use crate::setting::Setting;
use glam::{DVec2, dvec2};

pub const RADIUS: Setting =
    Setting::new("brush_size", 16.0, [0.1, 1e5]).slider(0.1, 500.0, 0.1).exponential().unit("m");
pub const HARDNESS: Setting = Setting::new("brush_hardness", 0.5, [0.0, 1.0]);
pub const OPACITY: Setting = Setting::new("brush_opacity", 1.0, [0.0, 1.0]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Circle,
    Square,
    Diamond,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Falloff {
    #[default]
    Smooth,
    Linear,
    /// Stays full for longer, then drops.
    Spherical,
    /// Drops at once, then tails off.
    Tip,
    /// Full to the rim.
    Flat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    /// Metres.
    pub radius: f64,
    /// The share of the radius that is at full strength.
    pub hardness: f32,
    pub opacity: f32,
    pub shape: Shape,
    pub falloff: Falloff,
}

impl Default for Brush {
    fn default() -> Self {
        Self {
            radius: RADIUS.default,
            hardness: HARDNESS.initial(),
            opacity: OPACITY.initial(),
            shape: Shape::Circle,
            falloff: Falloff::Smooth,
        }
    }
}

impl Shape {
    /// The radius at which this shape passes through `offset`.
    #[inline(always)]
    pub fn distance(self, offset: DVec2) -> f64 {
        match self {
            Self::Circle => offset.length(),
            Self::Square => offset.abs().max_element(),
            Self::Diamond => offset.abs().element_sum(),
        }
    }

    /// For a brush that moves by `travel`: how far along, from 0 to 1, it comes closest to `offset`.
    #[inline(always)]
    pub fn closest(self, offset: DVec2, travel: DVec2) -> f64 {
        // `max` also turns the NaN of no travel into 0.
        let when_level = |axis: DVec2| (offset.dot(axis) / travel.dot(axis)).max(0.0).min(1.0);
        // The distance of a polygon is least where the point passes one of its corners' directions.
        let [a, b] = match self {
            Self::Circle => return when_level(travel),
            Self::Square => [dvec2(1.0, 1.0), dvec2(1.0, -1.0)].map(when_level),
            Self::Diamond => [DVec2::X, DVec2::Y].map(when_level),
        };
        if self.distance(offset - travel * a) <= self.distance(offset - travel * b) { a } else { b }
    }
}

impl Brush {
    /// From 1 in the middle to 0 beyond the radius, before opacity.
    #[inline(always)]
    pub fn weight(&self, offset: DVec2) -> f32 {
        let outward = (self.shape.distance(offset) / self.radius) as f32;
        if outward >= 1.0 {
            return 0.0;
        }
        let gone = if outward <= self.hardness { 0.0 } else { (outward - self.hardness) / (1.0 - self.hardness) };
        match self.falloff {
            Falloff::Smooth => 1.0 - crate::math::smoothstep(gone),
            Falloff::Linear => 1.0 - gone,
            Falloff::Spherical => (1.0 - gone * gone).sqrt(),
            Falloff::Tip => (1.0 - gone) * (1.0 - gone),
            Falloff::Flat => 1.0,
        }
    }
}
