//! Decodes heightmaps and pictures. `kind` tells a file's format, and each format has a module.

mod ascii;
mod bil;
mod exr;
mod foreign;
mod header;
mod kind;
mod manifest;
mod pictures;
mod raw;
mod source;
mod survey;
mod tiff;
mod xyz;

pub use raw::Layout;
pub use source::{Disk, Source, companions};

use crate::Result;
use glam::{DVec2, UVec2};
use kind::Kind;
use source::Origin;
use std::borrow::Cow;
use std::path::Path;

/// What a file's numbers mean, as far as it says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Whole numbers from 0 up to this.
    Levels(f32),
    Metres,
    /// Floats, which may be either metres or fractions.
    Unknown,
}

impl Scale {
    /// Returns the value that stands for white.
    fn full(self) -> f32 {
        if let Self::Levels(full) = self { full } else { 1.0 }
    }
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
    /// Whether the last channel is an alpha that is 0 where there are no heights.
    pub alpha_marks_voids: bool,
    /// Metres between samples along X and Z.
    pub spacing: Option<DVec2>,
    pub warnings: Vec<String>,
}

impl Picture {
    fn new(format: &'static str, size: UVec2, channels: usize, values: Vec<f32>, scale: Scale) -> Self {
        Self { format, size, channels, values, scale, alpha_marks_voids: false, spacing: None, warnings: Vec::new() }
    }

    /// RGBA from 0 to 1.
    pub fn color(&self, index: usize) -> [f32; 4] {
        let full = self.scale.full();
        match self.values[index * self.channels..][..self.channels] {
            [grey] => [grey, grey, grey, full],
            [grey, alpha] => [grey, grey, grey, alpha],
            [red, green, blue] => [red, green, blue, full],
            [red, green, blue, alpha, ..] => [red, green, blue, alpha],
            [] => [0.0; 4],
        }
        .map(|value| (value / full).max(0.0).min(1.0))
    }

    /// Swaps north and south.
    pub fn flip(&mut self) {
        let row_length = self.size.x as usize * self.channels;
        let (north, south) = self.values.split_at_mut(self.size.y as usize / 2 * row_length);
        for (upper, lower) in north.chunks_mut(row_length).zip(south.rchunks_mut(row_length)) {
            upper.swap_with_slice(lower);
        }
    }

    /// Swaps east and west.
    fn mirror(&mut self) {
        for row in self.values.chunks_mut(self.size.x as usize * self.channels) {
            row.reverse();
            row.chunks_mut(self.channels).for_each(<[f32]>::reverse);
        }
    }
}

pub fn open(path: &Path, layout: Layout) -> Result<Picture> {
    open_from(&Disk, path, layout)
}

pub fn open_from(source: &dyn Source, path: &Path, layout: Layout) -> Result<Picture> {
    decode_from(&source.read(path)?, Origin { source, path }, layout)
}

/// `path` locates the files that belong with this one, and names the formats that have no header.
pub fn decode(bytes: &[u8], path: &Path, layout: Layout) -> Result<Picture> {
    decode_from(bytes, Origin { source: &Disk, path }, layout)
}

fn decode_from(bytes: &[u8], origin: Origin, layout: Layout) -> Result<Picture> {
    let whole_text = || crate::require_memory(2 * bytes.len() as u64).map(|()| text(bytes));
    match kind::of(bytes, origin, layout)? {
        Kind::Picture(format) => pictures::decode(bytes, format),
        Kind::Exr => exr::decode(bytes),
        Kind::Tiff => tiff::decode(bytes, origin),
        Kind::Manifest => manifest::decode(&whole_text()?, origin),
        Kind::AsciiGrid => ascii::decode(&whole_text()?, origin),
        Kind::Xyz => xyz::decode(&whole_text()?, origin),
        Kind::Bil(header) => bil::decode(bytes, &header, origin),
        Kind::Raw => raw::decode(bytes, &origin.stem(), &origin.extension(), layout),
    }
}

/// UTF-8, or what a byte-order mark says.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
