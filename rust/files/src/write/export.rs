//! Jackdaw's terrain export, version 2. What that format has no place for goes under `belvedere/`.

use super::folder::Staging;
use super::grey_png;
use crate::read::{is_inside, text};
use crate::{Proceed, Result, checked_size, range, refuse};
use glam::{Affine3A, DVec2, DVec3, UVec2};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::path::Path;

pub(crate) const FORMAT: &str = "jackdaw-terrain-export";
pub(crate) const VERSION: i64 = 2;
pub(crate) const ENCODING: &str = "unsigned-steps-from-base";
pub(crate) const EXTRAS: &str = "belvedere/terrain.json";
const RAW_HEIGHTS: &str = "heights.f32";
const DISTANCES: [&str; 2] = ["rail_distance", "station_distance"];
const OF_WATER: [&str; 2] = ["water_depth", "water_distance"];

pub struct Channel {
    pub name: String,
    /// The map that holds it.
    pub map: String,
    /// What that map's values are multiplied by.
    pub gain: f32,
    pub wide: bool,
    /// Value, label and colour.
    pub palette: Vec<(i32, String, [u8; 3])>,
}

pub struct Placement {
    pub name: String,
    pub asset: Option<String>,
    /// In the terrain's local space.
    pub transform: Affine3A,
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    pub cell_size: Option<f64>,
    pub elevation_step: Option<f64>,
    pub raw_heights: bool,
}

pub struct Export {
    pub source_scene: String,
    pub size: UVec2,
    pub cell_size: f64,
    pub max_height: f64,
    /// Where the middle of the terrain is in the world.
    pub centre: DVec3,
    pub yaw: f64,
    pub channels: Vec<Channel>,
    pub placements: Vec<Placement>,
    /// The points of each solved line, in local space.
    pub rails: Vec<Vec<DVec3>>,
    pub has_water: bool,
}

/// A name that is a plain file name on every system.
fn file_name(name: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let name: String = name.chars().take(60).map(safe).collect();
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
    let is_device = ["", "con", "prn", "aux", "nul", "com", "lpt"].contains(&stem.as_str());
    format!("channels/{name}{}.png", if is_device { "_" } else { "" })
}

fn pretty(value: &Value) -> Vec<u8> {
    format!("{value:#}\n").into_bytes()
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The files of an earlier export in a folder that a new one may not have.
fn earlier_files(folder: &Path) -> Result<Vec<String>> {
    let Ok(bytes) = std::fs::read(folder.join("manifest.json")) else { return Ok(Vec::new()) };
    let manifest: Value = serde_json::from_str(&text(&bytes)).unwrap_or_default();
    if manifest["format"] != FORMAT {
        return refuse("It has a manifest.json that is not a terrain export's. Choose another folder.");
    }
    let files = manifest["channels"].as_array().into_iter().flatten().filter_map(|channel| channel["file"].as_str());
    let files = files.filter(|name| name.starts_with("channels/")).chain([
        RAW_HEIGHTS,
        "belvedere/water_depth.f32",
        "belvedere/water_distance.f32",
    ]);
    Ok(files.filter(|name| is_inside(folder, name).unwrap_or_default()).map(String::from).collect())
}

impl Export {
    /// `sample` fills in a map's values at local positions. The folder's other files are left alone, and on an error
    /// so is an earlier export.
    pub fn write(
        &self,
        folder: &Path,
        options: Options,
        sample: impl Fn(&str, &[DVec2], &mut [f32]) + Sync,
        proceed: Proceed,
    ) -> Result<()> {
        if [options.cell_size, options.elevation_step].iter().flatten().any(|size| !size.is_normal() || *size < 0.0) {
            return refuse("cell_size and elevation_step must be above 0. Correct them, or leave them out.");
        }
        self.check_names()?;
        let extent = (self.size - 1).as_dvec2() * self.cell_size;
        let cell = options.cell_size.unwrap_or(self.cell_size);
        let counts = (extent / cell - 1e-6).ceil() + 1.0;
        let size = checked_size(counts.x as u64, counts.y as u64)?;
        // The format holds only squares, so the last row or column is repeated.
        let side = size.max_element() as usize;
        let stale = earlier_files(folder)?;
        // The heights and the placements are a step each.
        let step_count = self.channels.len() + self.float_maps().count() + 2;
        let mut steps_done = 0;
        let mut grid = |map: &str| {
            proceed(steps_done as f32 / step_count as f32)?;
            steps_done += 1;
            let mut values = vec![0.0; side * side];
            values.par_chunks_mut(side).enumerate().for_each(|(z, row)| {
                let place = |x| (DVec2::new(x as f64, z as f64) * cell).min(extent) - extent / 2.0;
                sample(map, &(0..side).map(place).collect::<Vec<_>>(), row);
            });
            Result::Ok(values)
        };
        let heights: Vec<_> =
            grid("height")?.into_iter().map(|height| (f64::from(height) + self.centre.y) as f32).collect();
        let (base, step) = steps(&heights, options.elevation_step)?;
        let square = UVec2::splat(side as u32);
        let mut staging = Staging::new(folder)?;
        let pixels = heights.iter().map(|&height| ((f64::from(height) - base) / step).round() as u16);
        staging.add("heightmap.png", &grey_png(square, true, pixels)?)?;
        if options.raw_heights {
            staging.add(RAW_HEIGHTS, &floats(&heights))?;
        }
        for channel in &self.channels {
            let pixels = grid(&channel.map)?.into_iter().map(|value| (value * channel.gain).round() as u16);
            staging.add(&file_name(&channel.name), &grey_png(square, channel.wide, pixels)?)?;
        }
        for map in self.float_maps() {
            staging.add(&format!("belvedere/{map}.f32"), &floats(&grid(map)?))?;
        }
        staging.add(EXTRAS, &pretty(&self.extras(size)))?;
        staging.add("placements.json", &pretty(&self.placements()))?;
        let quantization = json!({ "cell_size_m": cell, "elevation_step_m": step });
        let manifest = json!({
            "format": FORMAT,
            "format_version": VERSION,
            "source_scene": self.source_scene,
            "terrain": {
                "cells_per_edge": side,
                "world_size_m": DVec2::splat((side - 1) as f64 * cell).to_array(),
                "max_height_m": self.max_height,
                "terrain_origin_m": (self.centre - DVec3::new(extent.x, 0.0, extent.y) / 2.0).to_array(),
            },
            "quantization": options.cell_size.or(options.elevation_step).map(|_| quantization),
            "heightmap": { "file": "heightmap.png", "bit_depth": 16, "encoding": ENCODING, "base_m": base, "step_m": step },
            "channels": self.channels.iter().map(Channel::entry).collect::<Vec<_>>(),
            "placements_file": "placements.json",
        });
        staging.add("manifest.json", &pretty(&manifest))?;
        proceed(1.0)?;
        staging.commit(&stale)
    }

    fn check_names(&self) -> Result<()> {
        let mut taken = HashMap::new();
        for Channel { name, map, .. } in &self.channels {
            if let Some(other) = taken.insert(file_name(name).to_lowercase(), map) {
                return refuse(format!("\"{other}\" and \"{map}\" would both be {}. Rename one.", file_name(name)));
            }
        }
        Ok(())
    }

    fn placements(&self) -> Value {
        let entry = |placement: &Placement| {
            let (scale, rotation, translation) = placement.transform.to_scale_rotation_translation();
            json!({
                "name": placement.name,
                "asset": placement.asset,
                "translation_m": (translation.as_dvec3() + self.centre).to_array(),
                "rotation_quat": rotation.to_array(),
                "scale": scale.to_array(),
                "components": {},
            })
        };
        json!({ "format_version": 1, "placements": self.placements.iter().map(entry).collect::<Vec<_>>() })
    }

    fn float_maps(&self) -> impl Iterator<Item = &'static str> {
        DISTANCES.into_iter().chain(OF_WATER.into_iter().filter(|_| self.has_water))
    }

    fn extras(&self, size: UVec2) -> Value {
        let rail = |points: &Vec<DVec3>| json!({ "points_m": points.iter().map(|point| (point + self.centre).to_array()).collect::<Vec<_>>() });
        json!({
            "format_version": 1,
            "size": size.to_array(),
            "centre_m": self.centre.to_array(),
            "yaw_radians": self.yaw,
            "maps": self.float_maps().map(|map| json!({ "name": map, "file": format!("belvedere/{map}.f32") })).collect::<Vec<_>>(),
            "rails": self.rails.iter().map(rail).collect::<Vec<_>>(),
        })
    }
}

/// The height of pixel 0, and of one step.
fn steps(heights: &[f32], step: Option<f64>) -> Result<(f64, f64)> {
    let (low, high) = range(heights).map_or((0.0, 0.0), |(low, high)| (f64::from(low), f64::from(high)));
    let Some(step) = step else { return Ok((low, if high > low { (high - low) / 65535.0 } else { 1.0 })) };
    let base = (low / step).round() * step;
    if ((high - base) / step).round() > 65535.0 {
        let span = high - low;
        let least = (high - low) / 65534.0;
        return refuse(format!("{span:.1} m of height is over 65535 steps. Make elevation_step more than {least:.6}."));
    }
    Ok((base, step))
}

impl Channel {
    fn entry(&self) -> Value {
        let swatch = |(value, label, [red, green, blue]): &(i32, String, [u8; 3])| json!({ "value": value, "label": label, "color": format!("#{red:02x}{green:02x}{blue:02x}") });
        json!({
            "name": self.name,
            "file": file_name(&self.name),
            "bit_depth": if self.wide { 16 } else { 8 },
            "element": if self.wide { "u16" } else { "u8" },
            "palette": self.palette.iter().map(swatch).collect::<Vec<_>>(),
        })
    }
}
