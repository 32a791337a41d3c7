//! PNG of every depth and colour type.

use super::{Picture, Scale};
use crate::{Result, checked_size, damaged};
use png::{BitDepth, Decoder, Transformations};
use rayon::prelude::*;

/// DEFLATE cannot shrink anything further than this.
const BEST_RATIO: usize = 1032;

pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let mut decoder = Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(damaged)?;
    let size = checked_size(header.width.into(), header.height.into())?;
    if header.raw_bytes() / BEST_RATIO > bytes.len() {
        return Err(damaged("it is too short for the size in its header"));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (color, depth) = reader.output_color_type();
    crate::check_memory(size, color.samples(), color.samples() * (depth as usize).div_ceil(8))?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    let (values, full) = if frame.bit_depth == BitDepth::Sixteen {
        (pixels.as_chunks().0.par_iter().map(|&pair| f32::from(u16::from_be_bytes(pair))).collect(), 65535.0)
    } else {
        (pixels.into_par_iter().map(f32::from).collect(), 255.0)
    };
    Ok(Picture::new("PNG", size, frame.color_type.samples(), values, Scale::Levels(full)))
}
