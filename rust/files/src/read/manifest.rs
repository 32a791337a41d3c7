//! The heights of a terrain export, Jackdaw's or ours.
//!
//! Every number is read as a float, since Godot's JSON class writes 2 back as 2.0.

use super::source::Origin;
use super::{Picture, Scale, pictures, text};
use crate::write::export::{ENCODING, EXTRAS, FORMAT, VERSION};
use crate::{Error, Result, damaged, refuse};
use glam::{DVec2, UVec2};
use image::ImageFormat;
use serde::Deserialize;

/// What every version has. It is read first, so that a later version is not called damage.
#[derive(Deserialize)]
struct Heading {
    #[serde(default)]
    format: String,
    #[serde(default)]
    format_version: f64,
}

#[derive(Deserialize)]
pub struct Manifest {
    terrain: Terrain,
    pub heightmap: Heightmap,
}

#[derive(Deserialize)]
struct Terrain {
    cells_per_edge: f64,
    world_size_m: Extent,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Extent {
    Square(f64),
    Oblong([f64; 2]),
}

#[derive(Deserialize)]
pub struct Heightmap {
    pub file: String,
    encoding: String,
    base_m: f64,
    step_m: f64,
}

#[derive(Deserialize)]
struct Extras {
    size: [f64; 2],
}

impl Manifest {
    pub fn parse(json: &str) -> Result<Self> {
        let Heading { format, format_version } = serde_json::from_str(json).map_err(damaged)?;
        if format != FORMAT {
            return refuse(format!("Its format is not {FORMAT}. Choose the manifest.json of a terrain export."));
        }
        let advice = "is read. Update Belvedere, or export it again";
        if format_version != f64::from(VERSION) {
            return refuse(format!("Its format_version is {format_version}, and only {VERSION} {advice}."));
        }
        let manifest: Self = serde_json::from_str(json).map_err(damaged)?;
        let encoding = &manifest.heightmap.encoding;
        if encoding != ENCODING {
            return refuse(format!("Its encoding is \"{encoding:.60}\", and only \"{ENCODING}\" {advice}."));
        }
        Ok(manifest)
    }
}

pub fn decode(json: &str, origin: Origin) -> Result<Picture> {
    let Manifest { terrain, heightmap } = Manifest::parse(json)?;
    let name = &heightmap.file;
    let absent =
        |error| Error::Refused(format!("Its heightmap {name} cannot be read ({error}). Copy the whole export."));
    if !origin.source.is_inside(origin.folder(), name).map_err(absent)? {
        return refuse(format!("Its heightmap {name} is outside its folder. Put it beside the manifest."));
    }
    let whole = pictures::decode(&origin.source.read(&origin.folder().join(name))?, ImageFormat::Png)?;
    let side = terrain.cells_per_edge;
    if whole.size.as_dvec2() != DVec2::splat(side) || whole.scale != Scale::Levels(65535.0) || whole.channels != 1 {
        return Err(damaged(format!("{name} is not a 16-bit grey image of {side} × {side}")));
    }
    let size = unpadded(origin, whole.size.x).unwrap_or(whole.size).max(UVec2::splat(2));
    let rows = whole.values.chunks(side as usize).take(size.y as usize).flat_map(|row| &row[..size.x as usize]);
    let values = rows.map(|&pixel| (heightmap.base_m + f64::from(pixel) * heightmap.step_m) as f32).collect();
    let mut picture = Picture::new("Terrain export", size, 1, values, Scale::Metres);
    let extent = match terrain.world_size_m {
        Extent::Square(side) => DVec2::splat(side),
        Extent::Oblong(sides) => sides.into(),
    };
    picture.spacing = Some(extent / (side - 1.0));
    Ok(picture)
}

/// The size of an oblong terrain of ours, which was padded to a square.
fn unpadded(origin: Origin, side: u32) -> Option<UVec2> {
    if !origin.source.is_inside(origin.folder(), EXTRAS).ok()? {
        return None;
    }
    let bytes = origin.source.read(&origin.folder().join(EXTRAS)).ok()?;
    let extras: Extras = serde_json::from_str(&text(&bytes)).ok()?;
    Some(DVec2::from(extras.size).as_uvec2()).filter(|size| size.max_element() == side)
}
