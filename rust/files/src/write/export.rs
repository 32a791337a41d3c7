//! Jackdaw's terrain export, version 2. What that format has no place for goes under `belvedere/`.

use super::documents::{self, pretty};
use super::folder::Staging;
use super::grey_png;
use crate::read::{Disk, Source, text};
use crate::{Proceed, Result, checked_size, range, refuse};
use glam::{Affine3A, DVec2, DVec3, UVec2, Vec3Swizzles};
use rayon::prelude::*;
use serde::Deserialize;
use std::collections::{HashMap, HashSet};
use std::path::Path;

pub(crate) const FORMAT: &str = "jackdaw-terrain-export";
pub(crate) const VERSION: u32 = 2;
pub(crate) const ENCODING: &str = "unsigned-steps-from-base";
pub(crate) const EXTRAS: &str = "belvedere/terrain.json";
const HEIGHTMAP: &str = "heightmap.png";
const PLACEMENTS: &str = "placements.json";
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

/// Returns a name that is a plain file name on every system, with only the letters that `is_kept` allows.
fn file_stem(name: &str, is_kept: fn(&char) -> bool) -> String {
    let safe = |letter: char| if is_kept(&letter) || letter == '-' { letter } else { '_' };
    let name: String = name.chars().take(60).map(safe).collect();
    let letters = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).to_lowercase();
    let is_device = ["", "con", "prn", "aux", "nul", "com", "lpt"].contains(&letters.as_str());
    if is_device { name + "_" } else { name }
}

fn float_map_file(map: &str) -> String {
    format!("belvedere/{map}.f32")
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The files of an earlier export in a folder that a new one may not have.
fn earlier_files(folder: &Path) -> Result<Vec<String>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Listing {
        format: String,
        channels: Vec<Listed>,
    }
    #[derive(Deserialize)]
    struct Listed {
        file: String,
    }
    let Ok(bytes) = std::fs::read(folder.join("manifest.json")) else { return Ok(Vec::new()) };
    let listing: Listing = serde_json::from_str(&text(&bytes)).unwrap_or_default();
    if listing.format != FORMAT {
        return refuse("It has a manifest.json that is not a terrain export's. Choose another folder.");
    }
    let files = listing.channels.iter().map(|channel| channel.file.as_str());
    let optional = [RAW_HEIGHTS, "belvedere/water_depth.f32", "belvedere/water_distance.f32"];
    let files = files.filter(|name| name.starts_with("channels/")).chain(optional);
    Ok(files.filter(|name| Disk.is_inside(folder, name).unwrap_or_default()).map(String::from).collect())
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
        let channels = self.channel_files()?;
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

        // The maps are written first, and then the documents that describe them.
        let heights: Vec<_> =
            grid("height")?.into_iter().map(|height| (f64::from(height) + self.centre.y) as f32).collect();
        let (base, step) = steps(&heights, options.elevation_step)?;
        let square = UVec2::splat(side as u32);
        let mut staging = Staging::new(folder)?;
        let pixels = heights.iter().map(|&height| ((f64::from(height) - base) / step).round() as u16);
        staging.add(HEIGHTMAP, &grey_png(square, true, pixels)?)?;
        if options.raw_heights {
            staging.add(RAW_HEIGHTS, &floats(&heights))?;
        }
        for (channel, file) in &channels {
            let pixels = grid(&channel.map)?.into_iter().map(|value| (value * channel.gain).round() as u16);
            staging.add(file, &grey_png(square, channel.wide, pixels)?)?;
        }
        for map in self.float_maps() {
            staging.add(&float_map_file(map), &floats(&grid(map)?))?;
        }
        staging.add(EXTRAS, &pretty(&self.extras(size))?)?;
        staging.add(PLACEMENTS, &pretty(&self.placements())?)?;
        let quantization = documents::Quantization { cell_size_m: cell, elevation_step_m: step };
        let manifest = documents::Manifest {
            format: FORMAT,
            format_version: VERSION,
            source_scene: &self.source_scene,
            terrain: documents::Terrain {
                cells_per_edge: side,
                world_size_m: [(side - 1) as f64 * cell; 2],
                max_height_m: self.max_height,
                terrain_origin_m: (self.centre.xz() - extent / 2.0).to_array(),
            },
            quantization: options.cell_size.or(options.elevation_step).map(|_| quantization),
            heightmap: documents::Heightmap {
                file: HEIGHTMAP,
                bit_depth: 16,
                encoding: ENCODING,
                base_m: base,
                step_m: step,
            },
            channels: channels.iter().map(|(channel, file)| channel.entry(file)).collect(),
            placements_file: PLACEMENTS,
        };
        staging.add("manifest.json", &pretty(&manifest)?)?;
        proceed(1.0)?;
        staging.commit(&stale)
    }

    /// Returns the channels by name, each with its file. Names that differ only in case or in punctuation are refused.
    /// Those that differ in letters outside ASCII, which a file's name may not have, are told apart by a number.
    fn channel_files(&self) -> Result<Vec<(&Channel, String)>> {
        let mut channels: Vec<_> = self.channels.iter().collect();
        channels.sort_by_key(|channel| &channel.name);
        let mut owners = HashMap::new();
        for Channel { name, map, .. } in &channels {
            let stem = file_stem(name, |letter| letter.is_alphanumeric());
            if let Some(other) = owners.insert(stem.to_lowercase(), map) {
                return refuse(format!("\"{other}\" and \"{map}\" would both be channels/{stem}.png. Rename one."));
            }
        }
        let mut taken: HashSet<_> = owners.into_keys().filter(|stem| stem.is_ascii()).collect();
        let mut files = Vec::new();
        for channel in channels {
            let plain = file_stem(&channel.name, char::is_ascii_alphanumeric);
            let mut stem = plain.clone();
            let has_lost_letters = plain != file_stem(&channel.name, |letter| letter.is_alphanumeric());
            let mut number = 1;
            while has_lost_letters && !taken.insert(stem.to_lowercase()) {
                number += 1;
                stem = format!("{plain}-{number}");
            }
            files.push((channel, format!("channels/{stem}.png")));
        }
        Ok(files)
    }

    fn placements(&self) -> documents::Placements<'_> {
        let mut placements: Vec<_> = self.placements.iter().map(|placement| placement.entry(self.centre)).collect();
        placements.par_sort_by(|first, second| {
            let mut places = first.translation_m.iter().zip(&second.translation_m).map(|(a, b)| a.total_cmp(b));
            let by_name = (first.name, first.asset).cmp(&(second.name, second.asset));
            by_name.then_with(|| places.find(|order| order.is_ne()).unwrap_or(by_name))
        });
        documents::Placements { format_version: 1, placements }
    }

    fn float_maps(&self) -> impl Iterator<Item = &'static str> {
        DISTANCES.into_iter().chain(OF_WATER.into_iter().filter(|_| self.has_water))
    }

    fn extras(&self, size: UVec2) -> documents::Extras<'_> {
        let rail = |points: &Vec<DVec3>| documents::Rail {
            points_m: points.iter().map(|point| (point + self.centre).to_array()).collect(),
        };
        let float_map = |name| documents::FloatMap { name, file: float_map_file(name) };
        documents::Extras {
            format_version: 1,
            size: size.to_array(),
            centre_m: self.centre.to_array(),
            yaw_radians: self.yaw,
            maps: self.float_maps().map(float_map).collect(),
            rails: self.rails.iter().map(rail).collect(),
        }
    }
}

/// The height of pixel 0, and of one step.
fn steps(heights: &[f32], step: Option<f64>) -> Result<(f64, f64)> {
    let (low, high) = range(heights).map_or((0.0, 0.0), |(low, high)| (f64::from(low), f64::from(high)));
    let Some(step) = step else { return Ok((low, if high > low { (high - low) / 65535.0 } else { 1.0 })) };
    let base = (low / step).round() * step;
    if ((high - base) / step).round() > 65535.0 {
        let span = high - low;
        let least = span / 65534.0;
        return refuse(format!("{span:.1} m of height is over 65535 steps. Make elevation_step more than {least:.6}."));
    }
    Ok((base, step))
}

impl Channel {
    fn entry<'a>(&'a self, file: &'a str) -> documents::Channel<'a> {
        let mut palette = Vec::new();
        for (value, label, [red, green, blue]) in &self.palette {
            palette.push(documents::Swatch { value: *value, label, color: format!("#{red:02x}{green:02x}{blue:02x}") });
        }
        palette.sort_by_key(|swatch| swatch.value);
        let (bit_depth, element) = if self.wide { (16, "u16") } else { (8, "u8") };
        documents::Channel { name: &self.name, file, bit_depth, element, palette }
    }
}

impl Placement {
    fn entry(&self, centre: DVec3) -> documents::Placement<'_> {
        let (scale, rotation, translation) = self.transform.to_scale_rotation_translation();
        documents::Placement {
            name: &self.name,
            asset: self.asset.as_deref(),
            // Jackdaw reads and sorts these as `f32`.
            translation_m: (translation.as_dvec3() + centre).as_vec3().to_array(),
            rotation_quat: rotation.to_array(),
            scale: scale.to_array(),
            components: documents::Empty {},
        }
    }
}
