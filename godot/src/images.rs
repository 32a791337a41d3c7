//! Reads Godot's images of any format, and makes new ones.

use glam::IVec2;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

/// A private copy of an image's pixels, safe to read on any thread.
pub struct Pixels {
    pub size: IVec2,
    bytes: Vec<u8>,
    format: Format,
}

impl Pixels {
    /// `None` when the image is empty, or compressed in a way that this build of Godot cannot undo. With
    /// `red_only`, the other channels may be dropped.
    pub fn of(image: &Gd<Image>, red_only: bool) -> Option<Self> {
        if image.is_empty() {
            return None;
        }
        let mut copy = decompressed(copy_of(image))?;
        copy.clear_mipmaps();
        let format = match copy.get_format() {
            kept @ (Format::L8 | Format::R8 | Format::RF) => kept,
            Format::LA8 | Format::RG8 | Format::RGB8 | Format::RGBA8 => Format::RGBA8,
            _ if red_only => Format::RF,
            _ => Format::RGBAF,
        };
        copy.convert(format);
        Some(Self { size: IVec2::new(copy.get_width(), copy.get_height()), bytes: copy.get_data().to_vec(), format })
    }

    /// Red, green, blue and alpha. An image of one channel has only red.
    pub fn at(&self, at: IVec2) -> [f32; 4] {
        let index = at.y as usize * self.size.x as usize + at.x as usize;
        let byte = |index: usize| f32::from(self.bytes[index]) / 255.0;
        let float = |index: usize| f32::from_le_bytes(self.bytes.as_chunks().0[index]);
        match self.format {
            Format::RGBA8 => [0, 1, 2, 3].map(|channel| byte(index * 4 + channel)),
            Format::RGBAF => [0, 1, 2, 3].map(|channel| float(index * 4 + channel)),
            Format::RF => [float(index), 0.0, 0.0, 1.0],
            _ => [byte(index), 0.0, 0.0, 1.0],
        }
    }
}

pub fn image(size: IVec2, format: Format, mipmaps: bool, bytes: &[u8]) -> Option<Gd<Image>> {
    Image::create_from_data(size.x, size.y, mipmaps, format, &PackedByteArray::from(bytes))
}

/// Returns a copy with no file. Godot copies the pixels only when one of the two changes.
pub fn copy_of(image: &Gd<Image>) -> Gd<Image> {
    let mut copy = Image::new_gd();
    copy.copy_from(image);
    copy
}

/// Decompresses an image in place. Returns `None` if this build of Godot cannot undo its compression.
pub fn decompressed(mut image: Gd<Image>) -> Option<Gd<Image>> {
    let is_plain = !image.is_compressed() || image.decompress() == godot::global::Error::OK;
    is_plain.then_some(image)
}

/// A private copy of an image, which may go to another thread.
pub struct Handover(Gd<Image>);

// SAFETY: nothing else refers to the copy, and Godot lets any one thread at a time use an image.
#[allow(unsafe_code, reason = "gdext marks no object as Send")]
unsafe impl Send for Handover {}

impl Handover {
    pub fn copy_of(image: &Gd<Image>) -> Self {
        Self(copy_of(image))
    }

    pub fn into_image(self) -> Gd<Image> {
        self.0
    }
}
