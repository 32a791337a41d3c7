//! Turns a decoded picture into a terrain's base.

use crate::read::{Picture, Scale};
use crate::{MAX_SIDE, Result, range, refuse, repair};
use glam::{DVec2, UVec2};
use rayon::prelude::*;

/// Beyond this a value marks a void, as the least `f32` does in many elevation models.
const TALLEST: f32 = 1e12;
/// Floats within this are fractions of the height range. Renderers overshoot 0 and 1 a little.
const FRACTIONS: std::ops::RangeInclusive<f32> = -0.1..=1.1;
/// The most metres between a terrain's samples. It must equal the limit of `CELL_SIZE` in `belvedere-internal`, on
/// which this crate does not depend.
pub const LARGEST_CELL: f64 = 1000.0;
/// All land and sea floor lies between these heights, in metres.
const EARTH: std::ops::RangeInclusive<f32> = -11_100.0..=9000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    /// What the file says, or else what its values suggest.
    #[default]
    Auto,
    Fractions,
    Metres,
    TerrainRgb,
    Terrarium,
}

#[derive(Debug)]
pub struct Heights {
    pub format: &'static str,
    pub size: UVec2,
    /// From 0 to 1.
    pub base: Vec<f32>,
    /// The heights of base 0 and 1, for a file in metres.
    pub metres: Option<(f32, f32)>,
    pub spacing: Option<DVec2>,
    /// Whether the source has only 256 levels.
    pub is_coarse: bool,
    pub warnings: Vec<String>,
}

impl Heights {
    pub fn of(picture: Picture, encoding: Encoding, smooth: bool) -> Result<Self> {
        let Picture { format, size, channels, scale, spacing, alpha_marks_voids, mut warnings, mut values } = picture;
        if alpha_marks_voids {
            let clear = values.par_chunks_mut(channels).filter(|pixel| pixel[channels - 1] == 0.0);
            clear.for_each(|pixel| pixel.fill(f32::NAN));
        }

        // Each pixel becomes one number.
        let pixels = values.par_chunks(channels);
        let mut base: Vec<f32> = match encoding {
            Encoding::TerrainRgb | Encoding::Terrarium if channels < 3 || scale != Scale::Levels(255.0) => {
                return refuse(
                    "That encoding needs 8-bit red, green and blue, which it lacks. Choose another encoding.",
                );
            }
            Encoding::TerrainRgb => pixels.map(|pixel| (packed(pixel) / 10.0 - 10000.0) as f32).collect(),
            Encoding::Terrarium => pixels.map(|pixel| (packed(pixel) / 256.0 - 32768.0) as f32).collect(),
            _ if channels == 1 => values,
            _ => {
                if channels >= 3 && pixels.clone().any(|pixel| (pixel[0] - pixel[1]).abs() > 0.0) {
                    warnings.push("It is in colour, and only red is read. For a map tile, set the encoding to terrain_rgb or terrarium.".into());
                }
                pixels.map(|pixel| pixel[0]).collect()
            }
        };

        // Voids are filled, and the steps of 8 bits are smoothed.
        let is_void = |value: &&mut f32| value.is_nan() || value.abs() > TALLEST;
        let voids = base.par_iter_mut().filter(is_void).map(|value| *value = f32::NAN).count();
        let Some((low, high)) = range(&base) else {
            return refuse("It holds only voids. Choose a tile that has land in it.");
        };
        if voids > 0 {
            repair::fill_voids(&mut base, size);
            warnings.push(format!("{voids} voids are filled from the ground around them."));
        }
        let is_tile = matches!(encoding, Encoding::TerrainRgb | Encoding::Terrarium);
        if is_tile && !(EARTH.contains(&low) && EARTH.contains(&high)) {
            warnings.push(format!("It runs from {low:.0} m to {high:.0} m, as no land does. Try the other encoding."));
        }
        let is_coarse = matches!(scale, Scale::Levels(full) if full <= 255.0) && !is_tile;
        if is_coarse && smooth {
            base = repair::smooth_steps(&base, size, 1.0);
        } else if is_coarse {
            warnings
                .push("It has only 8 bits, so slopes will show steps. Turn on smooth, or use a 16-bit file.".into());
        }

        // The numbers are brought between 0 and 1. They are metres unless some value stands for the full height.
        let full = match (encoding, scale) {
            (Encoding::Auto | Encoding::Fractions, Scale::Levels(full)) => Some(full),
            (Encoding::Fractions, _) => Some(1.0),
            (Encoding::Auto, Scale::Unknown) if FRACTIONS.contains(&low) && FRACTIONS.contains(&high) => Some(1.0),
            _ => None,
        };
        let metres = full.is_none().then_some((low, if high > low { high } else { low + 1.0 }));
        let (from, to) = metres.unwrap_or((0.0, full.unwrap_or(1.0)));
        base.par_iter_mut().for_each(|value| *value = (*value - from) / (to - from));

        let sound_spacing = spacing.filter(|spacing| spacing.is_finite() && spacing.min_element() > 0.0);
        if spacing.is_some() && sound_spacing.is_none() {
            warnings.push("Its spacing is not a positive number, and is ignored. Set the cell size.".into());
        }
        Ok(Self { format, size, base, metres, spacing: sound_spacing, is_coarse, warnings })
    }

    /// The resolution, and the cell size if it is known, of a terrain with square cells that keeps the file's shape.
    /// It keeps every sample, unless `longer_side` is given or the limit is reached. Cells that are larger than a
    /// terrain's may be are divided.
    pub fn grid(&self, longer_side: Option<u32>) -> (UVec2, Option<f64>) {
        let spacing = self.spacing.unwrap_or(DVec2::ONE);
        let extent = (self.size - 1).as_dvec2() * spacing;
        let cell = |side: u32| extent.max_element() / f64::from(side - 1);
        let divided = spacing.min_element() / (spacing.min_element() / LARGEST_CELL).ceil();
        let cell = longer_side.map_or(divided, cell).max(cell(MAX_SIDE));
        ((extent / cell).round().as_uvec2().max(UVec2::ONE) + 1, self.spacing.map(|_| cell))
    }

    /// Grey pixels of the relief lit from the north-west, at most `side` along each side.
    pub fn shaded(&self, side: u32) -> (UVec2, Vec<u8>) {
        /// These are the grey of level ground at the lowest height, and the most that light and height add to it.
        const LEVEL_GREY: f32 = 105.0;
        const LIGHT_GREY: f32 = 85.0;
        const HEIGHT_GREY: f32 = 65.0;
        /// A rise of this many times the mean gets three quarters of the light.
        const STEEP_RISES: f32 = 3.0;
        let size = self.grid(Some(side.min(self.size.max_element()))).0;
        let at = |x: u32, z: u32| {
            let sample = UVec2::new(x, z).min(size - 1) * (self.size - 1) / (size - 1);
            self.base[(sample.y * self.size.x + sample.x) as usize]
        };
        let places = || (0..size.y).flat_map(|z| (0..size.x).map(move |x| (x, z)));
        let rise = |(x, z): (u32, u32)| at(x + 1, z + 1) - at(x.max(1) - 1, z.max(1) - 1);
        let usual = (places().map(|pixel| rise(pixel).abs()).sum::<f32>() / crate::area(size) as f32).max(1e-9);
        let shade = |pixel: (u32, u32)| {
            LEVEL_GREY + LIGHT_GREY * (rise(pixel) / usual / STEEP_RISES).tanh() + HEIGHT_GREY * at(pixel.0, pixel.1)
        };
        (size, places().map(|pixel| shade(pixel) as u8).collect())
    }
}

fn packed(pixel: &[f32]) -> f64 {
    f64::from(pixel[0]) * 65536.0 + f64::from(pixel[1]) * 256.0 + f64::from(pixel[2])
}
