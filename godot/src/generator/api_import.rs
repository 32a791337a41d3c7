//! `TerrainGenerator`'s import of heightmaps.

use super::TerrainGenerator;
use crate::files::{self, Options};
use crate::import_source::Location;
use crate::{convert, images, threads, workers};
use belvedere_files::heights::{Encoding, Heights};
use belvedere_files::read::{self, Layout};
use belvedere_files::{Error as FileError, MAX_SIDE, Result};
use belvedere_internal::model::inputs::{CELL_SIZE, MAX_HEIGHT};
use godot::classes::image::Format;
use godot::global::Error;
use godot::prelude::*;

/// The most pixels along the side of a preview.
const PREVIEW_SIDE: u32 = 320;
const ENCODINGS: [(&str, Encoding); 5] = [
    ("auto", Encoding::Auto),
    ("fractions", Encoding::Fractions),
    ("metres", Encoding::Metres),
    ("terrain_rgb", Encoding::TerrainRgb),
    ("terrarium", Encoding::Terrarium),
];

#[godot_api(secondary)]
impl TerrainGenerator {
    /// Sets [member base_heightmap] and [member resolution] from a picture, a RAW, GeoTIFF, SRTM, BIL, XYZ or ASCII
    /// grid file, or an export's manifest. A file in metres also sets the height range, and one with a spacing
    /// [member cell_size]. The options are `min_height`, `max_height`, `cell_size`, `longer_side`, `smooth`, `flip`,
    /// `encoding`, `size` and `big_endian`. On an error, which is logged, nothing changes.
    #[func(gd_self)]
    fn import_heightmap(
        mut this: Gd<Self>,
        path: GString,
        #[opt(default = Options::default())] options: Options,
    ) -> Error {
        if threads::refuses(this.upcast_ref(), "import_heightmap") {
            return Error::ERR_UNAVAILABLE;
        }
        let imported = read(&path, &options).map(|(heights, properties)| {
            for warning in heights.warnings.iter() {
                godot_warn!("{path}: {warning}");
            }
            properties.iter_shared().for_each(|(name, value)| this.set(&name.to_string(), &value));
        });
        files::report("import", &path, imported)
    }

    /// What [method import_heightmap] would do, with nothing changed or logged. It may be called on any thread.
    /// Gives `error` and `message`, and on success `properties` to set, `warnings`, `format`, `size`, `is_coarse`
    /// and a shaded `preview`.
    #[func]
    fn read_heightmap(path: GString, #[opt(default = Options::default())] options: Options) -> VarDictionary {
        let (heights, properties) = match read(&path, &options) {
            Ok(read) => read,
            Err(error) => return vdict! { "error" => files::code(&error), "message" => error.to_string().as_str() },
        };
        let (size, shades) = heights.shaded(PREVIEW_SIDE);
        vdict! {
            "error" => Error::OK,
            "message" => "",
            "properties" => &properties,
            "warnings" => &convert::packed_strings(&heights.warnings),
            "format" => heights.format,
            "size" => convert::vector2i(heights.size.as_ivec2()),
            "is_coarse" => heights.is_coarse,
            "preview" => &images::image(size.as_ivec2(), Format::L8, false, &shades).to_variant(),
        }
    }

    /// Internal: for the export plugin, the other files that importing a file would read, by their paths on disk.
    #[func]
    fn _files_read_with(path: GString) -> PackedStringArray {
        read::companions(&files::on_disk(&path)).iter().map(|path| GString::from(&*path.to_string_lossy())).collect()
    }
}

fn read(path: &GString, options: &Options) -> Result<(Heights, VarDictionary)> {
    options.only(&[
        "min_height",
        "max_height",
        "cell_size",
        "longer_side",
        "smooth",
        "flip",
        "encoding",
        "size",
        "big_endian",
    ])?;
    let layout = Layout { size: options.size("size")?, big_endian: options.flag("big_endian")? };
    let encoding = options.choice("encoding", &ENCODINGS)?;
    let smooth = options.flag("smooth")?;
    let flip = options.flag("flip")?;
    let side = options.number("longer_side")?;
    let cell = options.number("cell_size")?;
    if side.is_some_and(|side| !(2.0..=f64::from(MAX_SIDE)).contains(&side)) || cell.is_some_and(|cell| cell <= 0.0) {
        return Err(FileError::Refused(format!("Keep longer_side from 2 to {MAX_SIDE}, and cell_size above 0.")));
    }
    let low = options.number("min_height")?;
    let high = options.number("max_height")?;
    let location = Location::of(path);
    let mut heights = workers::run(|| {
        let mut picture = location.open(layout)?;
        if flip.unwrap_or_default() {
            picture.flip();
        }
        Heights::of(picture, encoding.unwrap_or_default(), smooth.unwrap_or_default())
    })?;
    let low = low.or(heights.metres.map(|range| range.0.into()));
    let high = high.or(heights.metres.map(|range| range.1.into()));
    if low.zip(high).is_some_and(|(low, high)| low > high) {
        return Err(FileError::Refused("min_height is above max_height. Correct one of them.".into()));
    }
    let (resolution, file_cell) = heights.grid(side.map(|side| side as u32));
    let [least_cell, most_cell] = CELL_SIZE.allowed.map(f64::from);
    if let Some(cell) = cell.or(file_cell).filter(|&cell| !(least_cell..=most_cell).contains(&cell)) {
        heights.warnings.push(format!(
            "Its cells are {cell:.3} m, and a terrain's are from {least_cell} to {most_cell} m, so its width will be wrong. \
             Change the resolution, or crop it."
        ));
    }
    if let Some(height) = low.into_iter().chain(high).find(|height| height.abs() > MAX_HEIGHT.into()) {
        heights.warnings.push(format!(
            "It reaches {height:.0} m, and a terrain's heights stop at ±{MAX_HEIGHT} m. If that marks a void, declare \
             it as no-data. Otherwise set the height range."
        ));
    }
    let image = images::image(heights.size.as_ivec2(), Format::RF, false, bytemuck::cast_slice(&heights.base));
    let mut properties =
        vdict! { "base_heightmap" => &image.to_variant(), "resolution" => convert::vector2i(resolution.as_ivec2()) };
    for (name, value) in [("min_height", low), ("max_height", high), ("cell_size", cell.or(file_cell))] {
        if let Some(value) = value {
            properties.set(name, value);
        }
    }
    Ok((heights, properties))
}
