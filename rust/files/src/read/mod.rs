//! Tells a file's format from its content, and decodes it.

mod ascii;
mod exr;
mod geo;
mod manifest;
mod png;
mod raw;
mod tiff;

pub(crate) use manifest::is_inside;
pub use raw::Layout;

use crate::{Error, MAX_SIDE, Result, refuse};
use glam::{DVec2, UVec2};
use std::path::Path;

/// Four channels of `f32` at the largest size, and room for a header.
const MAX_BYTES: u64 = 17 * MAX_SIDE as u64 * MAX_SIDE as u64;

/// What a file's numbers mean, as far as it says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Whole numbers from 0 up to this.
    Levels(f32),
    Metres,
    /// Floats, which may be either metres or fractions.
    Unknown,
}

#[derive(Debug)]
pub struct Picture {
    pub format: &'static str,
    pub size: UVec2,
    /// Grey, grey and alpha, RGB or RGBA.
    pub channels: usize,
    /// Interleaved and as stored, with no gamma. A void is NaN.
    pub values: Vec<f32>,
    pub scale: Scale,
    /// Metres between samples along X and Z.
    pub spacing: Option<DVec2>,
    pub warnings: Vec<String>,
}

impl Picture {
    fn new(format: &'static str, size: UVec2, channels: usize, values: Vec<f32>, scale: Scale) -> Self {
        Self { format, size, channels, values, scale, spacing: None, warnings: Vec::new() }
    }

    /// RGBA from 0 to 1.
    pub fn color(&self, index: usize) -> [f32; 4] {
        let full = if let Scale::Levels(full) = self.scale { full } else { 1.0 };
        match self.values[index * self.channels..][..self.channels] {
            [grey] => [grey, grey, grey, full],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, full],
            [red, green, blue, alpha, ..] => [red, green, blue, alpha],
            [] => [0.0; 4],
        }
        .map(|value| (value / full).max(0.0).min(1.0))
    }
}

pub fn open(path: &Path, layout: Layout) -> Result<Picture> {
    decode(&bytes_of(path)?, path, layout)
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let about = path.metadata().map_err(Error::Unreadable)?;
    if !about.is_file() || about.len() > MAX_BYTES {
        return refuse("It is not a file, or is over 4 GB. Choose a heightmap, cropped if need be.");
    }
    crate::require_memory(about.len())?;
    std::fs::read(path).map_err(Error::Unreadable)
}

/// `path` locates a manifest's files, and names the formats that have no header.
pub fn decode(bytes: &[u8], path: &Path, layout: Layout) -> Result<Picture> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let start = text(&bytes[..bytes.len().min(512)]).trim_start().to_lowercase();
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => png::decode(bytes),
        [0x76, 0x2f, 0x31, 0x01, ..] => exr::decode(bytes),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => tiff::decode(bytes),
        _ if start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) && is_text(&start) => {
            manifest::decode(&text(bytes), path)
        }
        _ if start.contains("ncols") => {
            crate::require_memory(bytes.len() as u64)?;
            ascii::decode(&text(bytes))
        }
        [0xff, 0xd8, 0xff, 0xdb | 0xe0..=0xef, ..] | [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, 8, ..]
            if !raw::EXTENSIONS.contains(&extension.as_str()) =>
        {
            refuse("It is a JPEG or an archive. Unpack it, or save it as PNG, EXR or TIFF.")
        }
        _ if ["png", "exr", "tif", "tiff", "json", "asc", "webp", "bmp", "tga"].contains(&extension.as_str()) => {
            refuse("Its content is not PNG, EXR, TIFF, an ASCII grid or a manifest. Save it as one of those.")
        }
        _ => raw::decode(bytes, &path.file_stem().unwrap_or_default().to_string_lossy(), &extension, layout),
    }
}

fn is_text(text: &str) -> bool {
    text.chars().all(|letter| !letter.is_control() || letter.is_whitespace())
}

/// UTF-8, or UTF-16 with a byte-order mark.
pub(crate) fn text(bytes: &[u8]) -> String {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into(),
    }
}
