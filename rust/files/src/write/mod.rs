//! Writes single maps and whole exports.

mod documents;
pub mod export;
mod folder;
pub mod guard;

use crate::{Proceed, Result, range, refuse};
use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
use glam::UVec2;
use std::io::Error as IoError;
use std::path::Path;

fn grey_png(size: UVec2, wide: bool, pixels: impl Iterator<Item = u16>) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.x, size.y);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(if wide { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    encoder.set_compression(png::Compression::Fast);
    let bytes: Vec<u8> =
        if wide { pixels.flat_map(u16::to_be_bytes).collect() } else { pixels.map(|level| level as u8).collect() };
    let mut writer = encoder.write_header().map_err(IoError::other)?;
    writer.write_image_data(&bytes).and_then(|()| writer.finish()).map_err(IoError::other)?;
    Ok(file)
}

/// Writes PNG16, R16 or EXR, as the extension says. EXR holds the values themselves. The others span `span`, or
/// else the values' own range, which a file beside them records.
pub fn map(path: &Path, size: UVec2, values: &[f32], span: Option<(f32, f32)>, proceed: Proceed) -> Result<()> {
    proceed(0.3)?;
    let (low, high) =
        span.or_else(|| range(values)).map_or((0.0, 1.0), |(low, high)| (f64::from(low), f64::from(high)));
    let pixels = values.iter().map(|&value| ((f64::from(value) - low) / (high - low) * 65535.0).round() as u16);
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let about = serde_json::json!({ "format_version": 1, "size": size.to_array(), "min": low, "max": high });
    let about = (format!("{name}.json"), format!("{about:#}\n").into_bytes());
    let files = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "png" => vec![(name, grey_png(size, true, pixels)?), about],
        "r16" | "raw" => vec![(name, pixels.flat_map(u16::to_le_bytes).collect()), about],
        "exr" => {
            let width = size.x as usize;
            let mut file = std::io::Cursor::new(Vec::new());
            let channel = SpecificChannels::build().with_channel::<f32>("R");
            let channel = channel.with_pixel_fn(|at: Vec2<usize>| (values[at.1 * width + at.0],));
            let image = Image::from_channels((width, size.y as usize), channel);
            image.write().to_buffered(&mut file).map_err(IoError::other)?;
            vec![(name, file.into_inner())]
        }
        _ => return refuse("Its name gives no format. End it in .png, .r16 or .exr."),
    };
    proceed(0.9)?;
    replace_files(path.parent().unwrap_or(Path::new(".")), &files)
}

/// Writes files into a folder, each by its name and its bytes. On an error, those that were there stay as they were.
pub fn replace_files(folder: &Path, files: &[(String, Vec<u8>)]) -> Result<()> {
    let mut staging = folder::Staging::new(folder)?;
    for (name, bytes) in files {
        staging.add(name, bytes)?;
    }
    staging.commit(&[])
}
