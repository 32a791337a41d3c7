//! Reads an assigned texture into a control map, and shows a painted map as a texture.

use crate::images::{self, Pixels};
use crate::workers;
use belvedere_internal::model::controls::{ControlMap, MapKind};
use godot::classes::image::Format;
use godot::classes::{AtlasTexture, ConfigFile, FileAccess, Image, ImageTexture, NoiseTexture2D, Texture2D};
use godot::prelude::*;

/// The values of the import setting `compress/mode` that lose detail: Lossy, VRAM Compressed and Basis Universal.
const LOSSY_MODES: [i32; 3] = [1, 2, 4];

pub struct Reading {
    pub pixels: Option<ControlMap>,
    /// What is wrong with the texture and how to mend it, to follow its name in a sentence.
    pub problem: Option<&'static str>,
}

pub fn read(texture: &Gd<Texture2D>, kind: MapKind) -> Reading {
    let image = image_of(texture);
    let Some(pixels) = image.as_ref().and_then(|image| Pixels::of(image, kind == MapKind::SlopeLimit)) else {
        // A noise texture has no image until it has generated one, and says so with `changed`.
        let pending = texture.clone().try_cast::<NoiseTexture2D>().is_ok_and(|noise| noise.get_noise().is_some());
        let problem = "has no pixels that can be read. Give it an image, or assign another texture";
        return Reading { pixels: None, problem: (!pending).then_some(problem) };
    };
    let map = workers::run(|| ControlMap::from_image(kind, pixels.size, |at| pixels.at(at)));
    let problem = if kind == MapKind::Biome && (image.is_some_and(|image| image.is_compressed()) || is_lossy(texture)) {
        Some(
            "is compressed with loss, which changes biome ids. In the Import dock, set Compress > Mode to Lossless and Detect 3D to Disabled",
        )
    } else {
        map.forbids_all_slope().then_some("is all black, which allows no slope anywhere. White is no limit")
    };
    Reading { pixels: Some(map), problem }
}

pub fn image_of(texture: &Gd<Texture2D>) -> Option<Gd<Image>> {
    let Ok(atlas) = texture.clone().try_cast::<AtlasTexture>() else { return texture.get_image() };
    // Godot cannot crop a compressed atlas itself.
    let whole = images::decompressed(images::copy_of(&image_of(&atlas.get_atlas()?)?))?;
    let region = atlas.get_region();
    if region.has_area() {
        whole.get_region(Rect2i::new(region.position.to_vector2i(), region.size.to_vector2i()))
    } else {
        Some(whole)
    }
}

/// A lossy import looks like any other image. Only its import settings tell.
fn is_lossy(texture: &Gd<Texture2D>) -> bool {
    let path = format!("{}.import", texture.get_path());
    let mut settings = ConfigFile::new_gd();
    FileAccess::file_exists(&path)
        && settings.load(&path) == godot::global::Error::OK
        && settings.has_section_key("params", "compress/mode")
        && settings.get_value("params", "compress/mode").try_to::<i32>().is_ok_and(|mode| LOSSY_MODES.contains(&mode))
}

/// A new texture each time: without a renderer, an `ImageTexture` keeps the first image that it was given.
pub fn show(map: &ControlMap) -> Option<Gd<ImageTexture>> {
    let format = match map.kind() {
        MapKind::Biome => Format::RGB8,
        MapKind::SlopeLimit | MapKind::Channel => Format::RF,
        MapKind::Mask => Format::L8,
    };
    ImageTexture::create_from_image(&images::image(map.size(), format, false, &map.to_image())?)
}
