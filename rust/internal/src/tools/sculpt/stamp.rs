//! Shapes that are pressed into the ground whole.

use crate::grid::{Lattice, Raster};
use crate::math::{lerp, smoothstep};
use crate::tools::brush::Brush;
use glam::{DVec2, IVec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Dome,
    Cone,
    Bell,
    Mesa,
    /// Runs along X.
    Ridge,
    Crater,
    Noise,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StampShape {
    Preset(Preset),
    /// Covers the square around the brush, corner to corner.
    Image(Raster<f32>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Add,
    Subtract,
    /// This and the next two stand the stamp on the height of the ground at its centre.
    Replace,
    Max,
    Min,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub shape: StampShape,
    /// Metres, where the shape is 1.
    pub height: f32,
    /// About Y, as a node turns.
    pub degrees: f64,
    pub blend: Blend,
}

impl Stamp {
    /// Turns an offset from the stamp's centre into the stamp's own frame.
    pub fn turn(&self) -> DVec2 {
        let (sine, cosine) = libm::sincos(self.degrees.to_radians());
        DVec2::new(cosine, sine)
    }

    /// The stamp's height at a point of its own frame, measured in radii.
    fn rise(&self, at: DVec2) -> f32 {
        let shape = match &self.shape {
            StampShape::Image(_) if at.abs().max_element() > 1.0 => 0.0,
            StampShape::Image(image) => image.on(&Lattice::spanning(IVec2::splat(2), DVec2::splat(2.0))).bilinear(at),
            StampShape::Preset(preset) => preset.shape(at),
        };
        shape * self.height
    }

    /// How far the ground moves at an offset in the stamp's own frame, where its centre's ground is at `base`.
    pub fn moves(&self, brush: &Brush, offset: DVec2, ground: f32, base: f32) -> f32 {
        let rise = self.rise(offset / brush.radius);
        let (moved, added) = match self.blend {
            Blend::Add => (rise, true),
            Blend::Subtract => (-rise, true),
            Blend::Replace => (base + rise - ground, false),
            Blend::Max => ((base + rise - ground).max(0.0), false),
            Blend::Min => ((base + rise - ground).min(0.0), false),
        };
        // A preset that is added already ends at nothing, and a falloff would only bend it.
        let fades_by_itself = added && matches!(self.shape, StampShape::Preset(_));
        let weight = if fades_by_itself { 1.0 } else { brush.weight(offset) };
        moved * brush.opacity * weight
    }
}

impl Preset {
    /// Zero from a radius of 1 outward.
    fn shape(self, at: DVec2) -> f32 {
        let radius = (at.length() as f32).min(1.0);
        let bell = 1.0 - smoothstep(radius);
        match self {
            Self::Dome => (1.0 - radius * radius).sqrt(),
            Self::Cone => 1.0 - radius,
            Self::Bell => bell,
            Self::Mesa => smoothstep((1.0 - radius) / 0.35),
            Self::Ridge => {
                let across = (1.0 - (at.y * at.y * 4.0 + 0.002).sqrt() as f32).max(0.0);
                across * across * smoothstep((1.0 - radius) / 0.6) * 1.096
            }
            // A bowl, inside a rim that reaches 0.4 at 0.65 of the radius.
            Self::Crater if radius < 0.65 => lerp(-1.0, 0.4, smoothstep(radius / 0.65 * radius / 0.65)),
            Self::Crater => 0.4 * smoothstep((1.0 - radius) / 0.35),
            Self::Noise => {
                let octave = |scale: f32| {
                    crate::noise::perlin(scale as u32, at.x as f32 * scale + 0.4, at.y as f32 * scale + 0.3) / scale
                };
                bell * (0.65 + 2.0 * (octave(2.0) + octave(5.0) + octave(11.0)))
            }
        }
    }
}
