//! The JSON files of an export. Jackdaw's two have its keys, in its order.

use serde::Serialize;

#[derive(Serialize)]
pub struct Manifest<'a> {
    pub format: &'a str,
    pub format_version: u32,
    pub source_scene: &'a str,
    pub terrain: Terrain,
    pub quantization: Option<Quantization>,
    pub heightmap: Heightmap<'a>,
    pub channels: Vec<Channel<'a>>,
    pub placements_file: &'a str,
}

#[derive(Serialize)]
pub struct Terrain {
    pub cells_per_edge: usize,
    pub world_size_m: [f64; 2],
    pub max_height_m: f64,
    /// X and Z of the first sample.
    pub terrain_origin_m: [f64; 2],
}

#[derive(Serialize)]
pub struct Quantization {
    pub cell_size_m: f64,
    pub elevation_step_m: f64,
}

#[derive(Serialize)]
pub struct Heightmap<'a> {
    pub file: &'a str,
    pub bit_depth: u8,
    pub encoding: &'a str,
    pub base_m: f64,
    pub step_m: f64,
}

#[derive(Serialize)]
pub struct Channel<'a> {
    pub name: &'a str,
    pub file: &'a str,
    pub bit_depth: u8,
    pub element: &'a str,
    pub palette: Vec<Swatch<'a>>,
}

#[derive(Serialize)]
pub struct Swatch<'a> {
    pub value: i32,
    pub label: &'a str,
    pub color: String,
}

#[derive(Serialize)]
pub struct Placements<'a> {
    pub format_version: u32,
    pub placements: Vec<Placement<'a>>,
}

#[derive(Serialize)]
pub struct Placement<'a> {
    pub name: &'a str,
    pub asset: Option<&'a str>,
    pub translation_m: [f32; 3],
    pub rotation_quat: [f32; 4],
    pub scale: [f32; 3],
    pub components: Empty,
}

#[derive(Serialize)]
pub struct Empty {}

/// Our own `terrain.json`.
#[derive(Serialize)]
pub struct Extras<'a> {
    pub format_version: u32,
    pub size: [u32; 2],
    pub centre_m: [f64; 3],
    pub yaw_radians: f64,
    pub maps: Vec<FloatMap<'a>>,
    pub rails: Vec<Rail>,
}

#[derive(Serialize)]
pub struct FloatMap<'a> {
    pub name: &'a str,
    pub file: String,
}

#[derive(Serialize)]
pub struct Rail {
    pub points_m: Vec<[f64; 3]>,
}

pub fn pretty(document: &impl Serialize) -> std::io::Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(document)?;
    bytes.push(b'\n');
    Ok(bytes)
}
