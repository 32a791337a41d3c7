//! The heights of a terrain export, Jackdaw's or ours.

use super::{Picture, Scale, bytes_of, png, text};
use crate::write::export::{ENCODING, EXTRAS, FORMAT, VERSION};
use crate::{Error, Result, damaged, refuse};
use glam::{DVec2, UVec2};
use serde_json::Value;
use std::path::Path;

/// Whether an existing file lies in a folder, with links followed, by a name that does so on every system.
pub fn is_inside(folder: &Path, name: &str) -> std::io::Result<bool> {
    let is_plain = name.split(['/', '\\']).all(|part| !["", ".."].contains(&part) && !part.contains(':'));
    Ok(is_plain && folder.join(name).canonicalize()?.starts_with(folder.canonicalize()?))
}

fn pair(value: &Value) -> Option<DVec2> {
    value.as_f64().map(DVec2::splat).or_else(|| Some(DVec2::new(value[0].as_f64()?, value[1].as_f64()?)))
}

pub fn decode(json: &str, path: &Path) -> Result<Picture> {
    let manifest: Value = serde_json::from_str(json).map_err(damaged)?;
    if manifest["format"] != FORMAT {
        return refuse(format!("Its format is not {FORMAT}. Choose the manifest.json of a terrain export."));
    }
    let version = &manifest["format_version"];
    let heightmap = &manifest["heightmap"];
    if version != VERSION || heightmap["encoding"] != ENCODING {
        return refuse(format!(
            "Its format_version is {version} with the encoding {}, and only {VERSION} with \"{ENCODING}\" is read. Update Belvedere, or export it again.",
            heightmap["encoding"]
        ));
    }
    let missing = |key: &str| damaged(format!("it has no {key}"));
    let number = |key| heightmap[key].as_f64().ok_or_else(|| missing(key));
    let base = number("base_m")?;
    let step = number("step_m")?;
    let extent = pair(&manifest["terrain"]["world_size_m"]).ok_or_else(|| missing("world_size_m"))?;
    let name = heightmap["file"].as_str().ok_or_else(|| missing("heightmap file"))?;
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let absent =
        |error| Error::Refused(format!("Its heightmap {name} cannot be read ({error}). Copy the whole export."));
    if !is_inside(folder, name).map_err(absent)? {
        return refuse(format!("Its heightmap {name} is outside its folder. Put it beside the manifest."));
    }
    let whole = png::decode(&bytes_of(&folder.join(name))?)?;
    let side = manifest["terrain"]["cells_per_edge"].as_u64().ok_or_else(|| missing("cells_per_edge"))?;
    if whole.size.to_array().map(u64::from) != [side; 2] || whole.scale != Scale::Levels(65535.0) || whole.channels != 1
    {
        return Err(damaged(format!("{name} is not a 16-bit grey image of {side} × {side}")));
    }
    let size = unpadded(folder, side).unwrap_or(whole.size).clamp(UVec2::splat(2), whole.size);
    let rows = whole.values.chunks(side as usize).take(size.y as usize).flat_map(|row| &row[..size.x as usize]);
    let values = rows.map(|&pixel| (base + f64::from(pixel) * step) as f32).collect();
    let mut picture = Picture::new("Terrain export", size, 1, values, Scale::Metres);
    picture.spacing = Some(extent / (side - 1) as f64);
    Ok(picture)
}

/// The size of an oblong terrain of ours, which was padded to a square.
fn unpadded(folder: &Path, side: u64) -> Option<UVec2> {
    is_inside(folder, EXTRAS).ok()?.then_some(())?;
    let extras: Value = serde_json::from_str(&text(&bytes_of(&folder.join(EXTRAS)).ok()?)).ok()?;
    pair(&extras["size"]).map(|size| size.as_uvec2()).filter(|size| u64::from(size.max_element()) == side)
}
