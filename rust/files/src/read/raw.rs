//! Files with no header: RAW, R16, R32 and SRTM tiles.

use super::survey::{Projection, System};
use super::{Picture, Scale};
use crate::{Result, area, checked_size, refuse};
use glam::{DVec2, UVec2};

pub const EXTENSIONS: [&str; 7] = ["raw", "r8", "r16", "r32", "f32", "hgt", "bin"];
const SRTM_VOID: i16 = i16::MIN;
/// The rows of an SRTM tile, at three seconds of arc and at one.
const SRTM_ROWS: [u32; 2] = [1201, 3601];
/// About so many bytes are read to judge the byte order, and whether the samples are floats.
const JUDGED_BYTES: usize = 1 << 20;

/// What a file with no header cannot say. Whatever is left out is inferred.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub size: Option<UVec2>,
    pub big_endian: Option<bool>,
}

fn side_of(samples: usize) -> Option<u64> {
    Some(samples.isqrt()).filter(|side| side * side == samples).map(|side| side as u64)
}

fn read(bytes: &[u8], width: usize, is_big_endian: bool) -> impl Iterator<Item = f32> {
    bytes.chunks_exact(width).map(move |sample| match (sample, is_big_endian) {
        (&[a, b], false) | (&[b, a], true) => f32::from(u16::from_le_bytes([a, b])),
        (&[a, b, c, d], false) | (&[d, c, b, a], true) => f32::from_le_bytes([a, b, c, d]),
        _ => f32::from(sample[0]),
    })
}

/// A stretch from the middle is enough to judge by, and avoids an island's flat edge.
fn middle(bytes: &[u8], width: usize, is_big_endian: bool) -> Vec<f32> {
    let skip = bytes.len().saturating_sub(JUDGED_BYTES) / 8 * 4;
    read(&bytes[skip..bytes.len() - skip], width, is_big_endian).collect()
}

fn is_height(value: f32) -> bool {
    value == 0.0 || (1e-12..1e6).contains(&value.abs())
}

/// Ground read in the wrong byte order is noise, or floats that no height could be.
fn wrongness(bytes: &[u8], width: usize, is_big_endian: bool) -> f64 {
    let jump = |pair: &[f32]| match (pair[0], pair[1]) {
        (a, b) if width < 4 => (a - b).abs(),
        (a, b) if is_height(a) && is_height(b) => (a - b).abs() / (a.abs() + b.abs()).max(f32::MIN_POSITIVE),
        _ => 1.0,
    };
    middle(bytes, width, is_big_endian).windows(2).map(jump).map(f64::from).sum()
}

/// Whether all but one in a hundred of the samples are heights when read as floats, in either byte order.
fn has_floats(bytes: &[u8]) -> bool {
    [false, true].into_iter().any(|is_big_endian| {
        let values = middle(bytes, 4, is_big_endian);
        values.iter().filter(|&&value| !is_height(value)).count() <= values.len() / 100
    })
}

/// Returns the size, and the bytes of one sample. With no size given, the file must be square.
fn size_and_width(bytes: &[u8], extension: &str, given_size: Option<UVec2>) -> Result<(UVec2, usize)> {
    let length = bytes.len();
    let named_width = match extension {
        "r8" => Some(1),
        "r16" | "hgt" => Some(2),
        "r32" | "f32" => Some(4),
        _ => None,
    };
    let suits_name = |width: usize| named_width.is_none_or(|named| named == width);
    let mut widths =
        [4, 2, 1].into_iter().filter(|&width| length > 0 && length.is_multiple_of(width) && suits_name(width));
    if let Some(size) = given_size {
        let size = checked_size(size.x.into(), size.y.into())?;
        if let Some(width) = widths.find(|&width| area(size) * width == length) {
            return Ok((size, width));
        }
        let UVec2 { x, y: z } = size;
        let needed = area(size) * named_width.unwrap_or(2);
        return refuse(format!(
            "It has {length} bytes, and {x} × {z} needs {needed}. Correct the size, or export it again if it is cut off."
        ));
    }
    for width in widths {
        // A square of floats is as long as a square of bytes with twice the side, so the name or the values decide.
        if let Some(side) = side_of(length / width)
            && (named_width.is_some() || width != 4 || has_floats(bytes))
        {
            return Ok((checked_size(side, side)?, width));
        }
    }
    refuse(format!(
        "It has no header, and its {length} bytes make no square. Give its size, or export it again if it is cut off."
    ))
}

pub fn decode(bytes: &[u8], stem: &str, extension: &str, layout: Layout) -> Result<Picture> {
    let (size, width) = size_and_width(bytes, extension, layout.size)?;
    crate::check_memory(size, 1, width)?;
    let latitude = latitude_of(stem);
    if extension == "hgt" || (width == 2 && latitude.is_some() && SRTM_ROWS.contains(&size.y)) {
        return Ok(srtm(bytes, size, latitude));
    }
    let is_big_endian =
        layout.big_endian.unwrap_or_else(|| wrongness(bytes, width, true) * 2.0 < wrongness(bytes, width, false));
    let (format, scale) = match width {
        1 => ("RAW, 8 bits", Scale::Levels(255.0)),
        2 => ("RAW, 16 bits", Scale::Levels(65535.0)),
        _ => ("RAW, 32-bit floats", Scale::Unknown),
    };
    let mut picture = Picture::new(format, size, 1, read(bytes, width, is_big_endian).collect(), scale);
    if is_big_endian && layout.big_endian.is_none() {
        picture.warnings.push("It is read as big-endian, since the other byte order gives noise.".into());
    }
    Ok(picture)
}

/// Returns the latitude of the middle of the tile that a name such as `N35E138` stands for.
fn latitude_of(stem: &str) -> Option<f64> {
    let name = stem.to_uppercase();
    let degrees: u8 = name.get(1..3).filter(|_| matches!(name.get(3..4), Some("E" | "W")))?.parse().ok()?;
    match name.get(..1)? {
        "N" => Some(f64::from(degrees) + 0.5),
        "S" => Some(0.5 - f64::from(degrees)),
        _ => None,
    }
}

fn srtm(bytes: &[u8], size: UVec2, latitude: Option<f64>) -> Picture {
    let heights = bytes.as_chunks().0.iter().map(|&pair| i16::from_be_bytes(pair));
    let values = heights.map(|height| if height == SRTM_VOID { f32::NAN } else { height.into() }).collect();
    let mut picture = Picture::new("SRTM", size, 1, values, Scale::Metres);
    let degrees = DVec2::ONE / (size - 1).as_dvec2();
    picture.spacing = Some(System::new(Projection::Angles).ground_metres(degrees, latitude.unwrap_or_default()));
    if latitude.is_none() {
        picture.warnings.push(
            "Its name gives no latitude, so it is as wide as at the equator. Name it as it came, such as N35E138.hgt."
                .into(),
        );
    }
    picture
}
