//! TIFF and GeoTIFF: turns stored samples into a picture, with its voids and what it says of its own meaning.

mod geo;
mod samples;

use super::source::{Origin, Sidecar};
use super::{Picture, Scale};
use crate::{Error, Result, damaged, refuse};
use rayon::prelude::*;
use samples::{Decoder, Photometric, Samples};
use std::io::Cursor;
use tiff::TiffError;
use tiff::tags::Tag;

/// The value of `NewSubfileType` for the mask of the full-size image.
const MASK_SUBFILE: u32 = 4;
/// A file's smaller copies and their masks are far fewer than this.
const MOST_IMAGES: usize = 64;
/// Values of `ExtraSamples`.
const PREMULTIPLIED_ALPHA: u16 = 1;
const STRAIGHT_ALPHA: u16 = 2;

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::UnsupportedError(what) => Error::Refused(format!(
            "This kind of TIFF is not read ({what}). Save it with 8, 16 or 32 bits, and with Deflate or LZW."
        )),
        other => damaged(other),
    }
}

fn open(bytes: &[u8]) -> Result<Decoder<'_>> {
    Decoder::new(Cursor::new(bytes)).map_err(explain)
}

pub fn decode(bytes: &[u8], origin: Origin) -> Result<Picture> {
    let mut decoder = open(bytes)?;
    if decoder.get_tag_u32(Tag::Orientation).is_ok_and(|orientation| orientation != 1) {
        return refuse("It is stored turned or mirrored. Save it again with its first row at the top.");
    }
    let mut survey = geo::survey(&mut decoder, origin)?;
    // GDAL leaves out a tile that holds only voids, or only zeros if the file has no value for a void.
    let samples = samples::read(bytes, 0, survey.void.unwrap_or(0.0) as f32)?;
    if samples.scale == Scale::Metres && survey.void.is_none() {
        survey.void = Some(i16::MIN.into());
    }
    let is_located = survey.is_located();
    let palette_void = if samples.photometric == Photometric::Palette { survey.void.take() } else { None };
    let mut picture = colors(samples, &mut decoder, is_located, palette_void)?;
    if is_located {
        picture.format = "GeoTIFF";
    }
    if let Some(mask) = mask(bytes, &mut decoder, origin, &mut picture.warnings)? {
        if mask.size != picture.size {
            return Err(damaged("its mask of voids is of another size"));
        }
        let pixels = picture.values.par_chunks_mut(picture.channels).zip(mask.values.par_chunks(mask.channels));
        pixels.filter(|(_, mask)| mask[0] == 0.0).for_each(|(pixel, _)| pixel.fill(f32::NAN));
    }
    survey.apply(picture)
}

/// Makes grey or RGB, with or without alpha, of whatever the samples stand for.
fn colors(samples: Samples, decoder: &mut Decoder, is_located: bool, palette_void: Option<f64>) -> Result<Picture> {
    let Samples { size, channels, values, mut scale, photometric } = samples;
    let full = if let Scale::Levels(full) = scale { full } else { 1.0 };
    let extras = decoder.get_tag_u16_vec(Tag::ExtraSamples).unwrap_or_default();
    let first_extra = channels.saturating_sub(extras.len());
    let marked_alpha = extras.iter().position(|extra| [PREMULTIPLIED_ALPHA, STRAIGHT_ALPHA].contains(extra));
    let is_premultiplied = marked_alpha.is_some_and(|extra| extras[extra] == PREMULTIPLIED_ALPHA) && !is_located;
    let marked_alpha = marked_alpha.map(|extra| first_extra + extra).filter(|alpha| (1..channels).contains(alpha));
    let needed = match photometric {
        Photometric::Cmyk => 4,
        Photometric::Rgb | Photometric::YCbCr => 3,
        _ => 1,
    };
    if channels < needed {
        return Err(damaged("it has fewer channels than its kind of colour needs"));
    }
    // Bands that are not named as colours are read as red, green, blue and alpha, as a splat map's are meant.
    let is_color = photometric == Photometric::Palette || marked_alpha.unwrap_or(channels) >= 3;
    let alpha = marked_alpha.or((channels > needed.max(3)).then_some(needed.max(3)));
    let palette = if photometric == Photometric::Palette { palette(decoder, full)? } else { Vec::new() };
    let color_channels = if is_color { 3 } else { 1 };
    let kept_channels = color_channels + usize::from(alpha.is_some());
    let color_of = |pixel: &[f32]| match photometric {
        Photometric::Palette if palette_void == Some(pixel[0].into()) => [f32::NAN; 3],
        Photometric::Palette => palette.get(pixel[0] as usize).copied().unwrap_or_default(),
        Photometric::Cmyk => [0, 1, 2].map(|ink| (full - pixel[ink]) * (full - pixel[3]) / full),
        Photometric::YCbCr => rgb_of_ycbcr(pixel, full),
        // GDAL gives an elevation model's values as they are stored.
        Photometric::WhiteIsZero if !is_located && scale != Scale::Metres => [full - pixel[0]; 3],
        _ if is_color => [pixel[0], pixel[1], pixel[2]],
        _ => [pixel[0]; 3],
    };
    let is_as_stored = matches!(photometric, Photometric::BlackIsZero | Photometric::Rgb);
    let mut kept = values;
    if !is_as_stored || kept_channels != channels || is_premultiplied {
        crate::check_memory(size, kept_channels, 0)?;
        let mut converted = vec![0.0; crate::area(size) * kept_channels];
        converted.par_chunks_mut(kept_channels).zip(kept.par_chunks(channels)).for_each(|(target, pixel)| {
            let opacity = alpha.map_or(1.0, |alpha| pixel[alpha] / full);
            let gain = if is_premultiplied && opacity > 0.0 { 1.0 / opacity } else { 1.0 };
            target[..color_channels].copy_from_slice(&color_of(pixel).map(|value| value * gain)[..color_channels]);
            if let Some(alpha) = alpha {
                target[color_channels] = if palette.is_empty() { pixel[alpha] } else { opacity * 255.0 };
            }
        });
        kept = converted;
    }
    if photometric == Photometric::Palette {
        scale = Scale::Levels(255.0);
    }
    let mut picture = Picture::new("TIFF", size, kept_channels, kept, scale);
    picture.alpha_marks_voids = is_located && marked_alpha.is_some();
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

/// Returns the image that is 0 at the voids, from inside the file or from beside it.
fn mask(bytes: &[u8], decoder: &mut Decoder, origin: Origin, warnings: &mut Vec<String>) -> Result<Option<Samples>> {
    for index in 1..MOST_IMAGES {
        if !decoder.more_images() {
            break;
        }
        if let Err(error) = decoder.next_image() {
            warnings.push(format!(
                "Only its first image can be read ({error}). If it marks voids by a mask, they are lost."
            ));
            break;
        }
        if decoder.get_tag_u32(Tag::NewSubfileType).is_ok_and(|kind| kind == MASK_SUBFILE) {
            return samples::read(bytes, index, 0.0).map(Some);
        }
    }
    origin.sidecar(Sidecar::Mask)?.map(|bytes| samples::read(&bytes, 0, 0.0)).transpose()
}
