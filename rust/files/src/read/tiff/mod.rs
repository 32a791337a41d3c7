//! TIFF and GeoTIFF: turns stored samples into a picture, with its voids and what it says of its own meaning.

mod colors;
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
    let mut picture = colors::picture_of(samples, &mut decoder, is_located, palette_void)?;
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
