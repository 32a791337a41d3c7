//! Makes grey or RGB, with or without alpha, of whatever a TIFF's samples stand for.

use super::explain;
use super::samples::{Decoder, Photometric, Samples};
use crate::read::{Picture, Scale};
use crate::{Result, area, check_memory, damaged};
use rayon::prelude::*;
use tiff::tags::Tag;

/// Values of `ExtraSamples`.
const PREMULTIPLIED_ALPHA: u16 = 1;
const STRAIGHT_ALPHA: u16 = 2;

/// Which of a pixel's stored bands are kept.
struct Bands {
    /// There is one for grey, and there are three for RGB.
    color_count: usize,
    /// The index of the band that is read as alpha.
    alpha: Option<usize>,
    /// Whether the file itself calls that band alpha.
    is_alpha_marked: bool,
    is_premultiplied: bool,
}

impl Bands {
    fn of(decoder: &mut Decoder, photometric: Photometric, channels: usize) -> Result<Self> {
        let needed = match photometric {
            Photometric::Cmyk => 4,
            Photometric::Rgb | Photometric::YCbCr => 3,
            _ => 1,
        };
        if channels < needed {
            return Err(damaged("it has fewer channels than its kind of colour needs"));
        }
        let extras = decoder.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
        let first_extra = channels.saturating_sub(extras.len());
        let alpha_extra = extras.iter().position(|extra| [PREMULTIPLIED_ALPHA, STRAIGHT_ALPHA].contains(extra));
        let marked_alpha = alpha_extra.map(|extra| first_extra + extra).filter(|alpha| (1..channels).contains(alpha));

        // Bands that are not named as colours are read as red, green, blue and alpha, as a splat map's are meant.
        let is_color = photometric == Photometric::Palette || marked_alpha.unwrap_or(channels) >= 3;
        let after_colors = needed.max(3);
        let unmarked_alpha = (channels > after_colors).then_some(after_colors);
        Ok(Self {
            color_count: if is_color { 3 } else { 1 },
            alpha: marked_alpha.or(unmarked_alpha),
            is_alpha_marked: marked_alpha.is_some(),
            is_premultiplied: alpha_extra.is_some_and(|extra| extras[extra] == PREMULTIPLIED_ALPHA),
        })
    }
}

/// A file that `is_located` is an elevation model. `palette_void` is the index in its palette that marks a void.
pub fn picture_of(
    samples: Samples,
    decoder: &mut Decoder,
    is_located: bool,
    palette_void: Option<f64>,
) -> Result<Picture> {
    let Samples { size, channels, mut values, scale, photometric } = samples;
    let full = scale.full();
    let Bands { color_count, alpha, is_alpha_marked, is_premultiplied } = Bands::of(decoder, photometric, channels)?;
    let divides_by_alpha = is_premultiplied && !is_located;
    let has_palette = photometric == Photometric::Palette;
    let palette = if has_palette { palette(decoder, full)? } else { Vec::new() };

    let color_of = |pixel: &[f32]| match photometric {
        Photometric::Palette if palette_void == Some(pixel[0].into()) => [f32::NAN; 3],
        Photometric::Palette => palette.get(pixel[0] as usize).copied().unwrap_or_default(),
        Photometric::Cmyk => [0, 1, 2].map(|ink| (full - pixel[ink]) * (full - pixel[3]) / full),
        Photometric::YCbCr => rgb_of_ycbcr(pixel, full),
        // GDAL gives an elevation model's values as they are stored.
        Photometric::WhiteIsZero if !is_located && scale != Scale::Metres => [full - pixel[0]; 3],
        _ if color_count == 3 => [pixel[0], pixel[1], pixel[2]],
        _ => [pixel[0]; 3],
    };
    let convert = |(target, pixel): (&mut [f32], &[f32])| {
        let opacity = alpha.map_or(1.0, |alpha| pixel[alpha] / full);
        let gain = if divides_by_alpha && opacity > 0.0 { 1.0 / opacity } else { 1.0 };
        let color = color_of(pixel).map(|value| value * gain);
        target[..color_count].copy_from_slice(&color[..color_count]);
        if let Some(alpha) = alpha {
            target[color_count] = if has_palette { opacity * 255.0 } else { pixel[alpha] };
        }
    };

    let kept_channels = color_count + usize::from(alpha.is_some());
    let is_as_stored = matches!(photometric, Photometric::BlackIsZero | Photometric::Rgb);
    if !is_as_stored || kept_channels != channels || divides_by_alpha {
        check_memory(size, kept_channels, 0)?;
        let mut converted = vec![0.0; area(size) * kept_channels];
        converted.par_chunks_mut(kept_channels).zip(values.par_chunks(channels)).for_each(convert);
        values = converted;
    }
    let kept_scale = if has_palette { Scale::Levels(255.0) } else { scale };
    let mut picture = Picture::new("TIFF", size, kept_channels, values, kept_scale);
    picture.alpha_marks_voids = is_located && is_alpha_marked;
    Ok(picture)
}

/// Returns each index's colour, from 0 to 255. The file holds all reds, then all greens, then all blues, in 16 bits.
fn palette(decoder: &mut Decoder, last_index: f32) -> Result<Vec<[f32; 3]>> {
    let levels = decoder.get_tag_u16_vec(Tag::ColorMap).map_err(explain)?;
    let count = levels.len() / 3;
    if count <= last_index as usize {
        return Err(damaged("its palette is too short"));
    }
    // Some old programs store 8 bits there.
    let shift = if levels.iter().all(|&level| level < 256) { 0 } else { 8 };
    Ok((0..count).map(|index| [0, 1, 2].map(|channel| f32::from(levels[channel * count + index] >> shift))).collect())
}

/// By ITU-R BT.601 at full range, as JPEG uses it.
fn rgb_of_ycbcr(pixel: &[f32], full: f32) -> [f32; 3] {
    let luma = pixel[0];
    let blue = pixel[1] - (full + 1.0) / 2.0;
    let red = pixel[2] - (full + 1.0) / 2.0;
    [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue]
        .map(|value| value.round().clamp(0.0, full))
}
