//! PNG, JPEG, WebP, TGA and the other formats of the `image` crate.

use super::{Picture, Scale};
use crate::{Error, Result, checked_size, damaged};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use rayon::prelude::*;
use std::io::Cursor;

/// DEFLATE cannot shrink anything further than this.
const BEST_RATIO: usize = 1032;

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::Unsupported(what) => Error::Refused(format!("This kind is not read ({what}). Save it as PNG.")),
        other => damaged(other),
    }
}

fn decoder(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    reader.into_decoder().map_err(explain)
}

/// Whether a file has a sound header of a format.
pub fn is_one(bytes: &[u8], format: ImageFormat) -> bool {
    decoder(bytes, format).is_ok()
}

pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<Picture> {
    check_length(bytes, format)?;
    let mut decoder = decoder(bytes, format)?;
    let (width, height) = decoder.dimensions();
    let size = checked_size(width.into(), height.into())?;
    let color = decoder.color_type();
    let channels = usize::from(color.channel_count());
    crate::check_memory(size, channels, color.bytes_per_pixel().into())?;
    // Cameras and some editors store a picture turned, with a note of how to show it.
    let is_turned = matches!(format, ImageFormat::Jpeg | ImageFormat::WebP);
    let orientation = if is_turned { decoder.orientation().map_err(explain)? } else { Orientation::NoTransforms };
    let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
    image.apply_orientation(orientation);
    let (values, scale) = if let Some(wide) = image.as_flat_samples_u16() {
        (wide.samples.par_iter().copied().map(f32::from).collect(), Scale::Levels(65535.0))
    } else if let Some(floats) = image.as_flat_samples_f32() {
        (floats.samples.to_vec(), Scale::Unknown)
    } else {
        (image.as_bytes().par_iter().copied().map(f32::from).collect(), Scale::Levels(255.0))
    };
    Ok(Picture::new(name_of(format), [image.width(), image.height()].into(), channels, values, scale))
}

/// Finds the cut-off files that a decoder would take long over, or would fill with grey.
fn check_length(bytes: &[u8], format: ImageFormat) -> Result<()> {
    match format {
        ImageFormat::Png => {
            let mut decoder = png::Decoder::new(Cursor::new(bytes));
            let header = decoder.read_header_info().map_err(damaged)?;
            checked_size(header.width.into(), header.height.into())?;
            if header.raw_bytes() / BEST_RATIO > bytes.len() {
                return Err(damaged("it is too short for the size in its header"));
            }
        }
        ImageFormat::Jpeg => {
            // The end marker follows the start of the last scan. A thumbnail has both of its own, earlier on.
            let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xff, marker]);
            if last(0xd9) < last(0xda) {
                return Err(damaged("its end is missing"));
            }
        }
        _ => {}
    }
    Ok(())
}

fn name_of(format: ImageFormat) -> &'static str {
    match format {
        ImageFormat::Png => "PNG",
        ImageFormat::Jpeg => "JPEG",
        ImageFormat::WebP => "WebP",
        ImageFormat::Tga => "TGA",
        ImageFormat::Bmp => "BMP",
        ImageFormat::Gif => "GIF",
        ImageFormat::Hdr => "Radiance HDR",
        _ => "Netpbm",
    }
}
