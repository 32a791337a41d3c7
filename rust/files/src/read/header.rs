//! ESRI's headers, which are keys with a value each: at the top of an ASCII grid, or in a `.hdr` or an old `.prj`.

use super::survey::Grid;
use crate::{Result, checked_size, damaged};
use glam::{DVec2, UVec2};
use std::collections::HashMap;

/// Reads a number with a decimal point or a decimal comma.
pub fn number(word: &str) -> Option<f64> {
    word.parse().or_else(|_| word.replace(',', ".").parse()).ok()
}

/// Keys and values are in lower case.
#[derive(Default)]
pub struct Header(HashMap<String, String>);

impl Header {
    pub fn of_lines(text: &str) -> Self {
        let mut header = Self::default();
        for line in text.split(['\n', '\r']) {
            let mut words = line.split_whitespace().filter(|&word| word != "=");
            if let (Some(key), Some(value)) = (words.next(), words.next()) {
                header.insert(key, value);
            }
        }
        header
    }

    pub fn insert(&mut self, key: &str, value: &str) {
        self.0.insert(key.to_lowercase(), value.to_lowercase());
    }

    pub fn word(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str)
    }

    /// Returns the value of the first of the keys that is there.
    pub fn number(&self, keys: &[&str]) -> Result<Option<f64>> {
        let found = keys.iter().find_map(|key| Some((key, self.word(key)?)));
        found.map(|(key, word)| number(word).ok_or_else(|| damaged(format!("{key} has no number")))).transpose()
    }

    pub fn count(&self, key: &str) -> Result<Option<u64>> {
        match self.number(&[key])? {
            Some(count) if count.fract() != 0.0 || count < 0.0 => Err(damaged(format!("{key} is not a whole number"))),
            count => Ok(count.map(|count| count as u64)),
        }
    }

    pub fn size(&self) -> Result<UVec2> {
        let side = |key| self.count(key)?.ok_or_else(|| damaged(format!("its header has no {key}")));
        checked_size(side("ncols")?, side("nrows")?)
    }

    pub fn void(&self) -> Result<Option<f64>> {
        self.number(&["nodata_value", "nodata"])
    }

    /// Returns `None` when there is no cell size.
    pub fn grid(&self) -> Result<Option<Grid>> {
        let across = self.number(&["cellsize", "dx", "xdim"])?;
        let down = self.number(&["cellsize", "dy", "ydim"])?;
        let Some(step) = across.zip(down).map(DVec2::from) else { return Ok(None) };
        let half = (self.size()?.as_dvec2() - 1.0) * step / 2.0;
        let middle = |first_middles: &[&str], edge: &str, half: f64, step: f64| -> Result<Option<f64>> {
            let from_middle = self.number(first_middles)?.map(|first| first + half);
            Ok(from_middle.or(self.number(&[edge])?.map(|edge| edge + step / 2.0 + half)))
        };
        let east = middle(&["xllcenter", "ulxmap"], "xllcorner", half.x, step.x)?;
        let north = middle(&["yllcenter"], "yllcorner", half.y, step.y)?;
        let north = north.or(self.number(&["ulymap"])?.map(|top| top - half.y));
        Ok(Some(Grid { step, middle: DVec2::new(east.unwrap_or(half.x), north.unwrap_or(half.y)) }))
    }
}
