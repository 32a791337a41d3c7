//! ESRI ASCII grids.

use super::{Picture, Scale, geo};
use crate::{Result, area, checked_size, damaged};
use glam::DVec2;
use std::collections::HashMap;

/// A cell size under this is taken to be degrees: it is about 1 km, and no elevation model has 1 cm cells.
const MOST_DEGREES: f64 = 0.01;

fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

pub fn decode(text: &str) -> Result<Picture> {
    // DOS tools end a file with Ctrl+Z.
    let mut words = text.trim_end_matches('\u{1a}').split_whitespace().peekable();
    let mut header = HashMap::new();
    while let Some(key) = words.next_if(|word| word.starts_with(char::is_alphabetic) && number(word).is_none()) {
        let value = words.next().and_then(number).ok_or_else(|| damaged(format!("{key:.40} has no number")))?;
        header.insert(key.to_lowercase(), value);
    }
    let get = |keys: &[&str]| keys.iter().find_map(|&key| header.get(key).copied());
    let count = |key| {
        get(&[key]).filter(|count| count.fract() == 0.0).ok_or_else(|| damaged(format!("{key} is not a whole number")))
    };
    let size = checked_size(count("ncols")? as u64, count("nrows")? as u64)?;
    // Each height takes a digit and a space, so a header that claims more is damage, and is reported below.
    if area(size) * 2 <= text.len() {
        crate::check_memory(size, 1, size_of::<f32>())?;
    }
    let void = get(&["nodata_value", "nodata"]).unwrap_or(-9999.0) as f32;
    let height = |(index, word): (usize, &str)| match number(word) {
        Some(value) => Ok(if value as f32 == void { f32::NAN } else { value as f32 }),
        None => Err(damaged(format!("\"{word:.40}\" in row {} is not a number", index / size.x as usize + 1))),
    };
    let values = words.enumerate().map(height).collect::<Result<Vec<_>>>()?;
    if values.len() != area(size) {
        return Err(damaged(format!(
            "it has {} heights, and {} × {} needs {}",
            values.len(),
            size.x,
            size.y,
            area(size)
        )));
    }
    let mut picture = Picture::new("ASCII grid", size, 1, values, Scale::Metres);
    picture.spacing = get(&["cellsize", "dx"]).zip(get(&["cellsize", "dy"])).map(DVec2::from);
    let south = get(&["yllcorner", "yllcenter"]).filter(|south| south.abs() <= 90.0);
    if let Some((step, south)) = picture.spacing.filter(|step| step.x < MOST_DEGREES).zip(south) {
        picture.spacing = Some(geo::metres(step, south + step.y * f64::from(size.y) / 2.0));
        picture.warnings.push("Its cell size is read as degrees of latitude and longitude.".into());
    }
    Ok(picture)
}
