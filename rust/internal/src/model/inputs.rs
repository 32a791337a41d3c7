//! Everything that a terrain is made from, as plain data, and the limits on it.

use super::controls::{self, Channel, Controls, MAX_BIOMES, MAX_MASKS, MAX_TEXTURES, Mask};
use super::cover::Cover;
use super::diagnostic::{Checker, Code, Diagnostic};
use super::dressing::Dressing;
use super::erosion::ErodedLayer;
use super::island::{self, Island};
use super::landform::{Landform, MAX_LANDFORMS};
use super::landscape::Landscape;
use super::layer::{self, Edit};
use super::rail::Rail;
use super::station::Station;
use super::water::Waters;
use crate::grid::{Lattice, MAX_RESOLUTION, Raster};
use crate::noise::{self, Noise};
use crate::setting::Setting;
use glam::{DVec2, IVec2, Vec2};

/// Heights stay within this many metres of zero, so that the slope solver can hold them as integers.
pub const MAX_HEIGHT: f32 = 16_000.0;
/// Rails and stations lie within this many metres of the centre.
pub const MAX_REACH: f64 = 1e6;
/// The most rails of one terrain, and the most stations.
pub const MAX_NODES: usize = 10_000;
/// The masks that every terrain has.
pub const BUILT_IN_MASKS: [&str; 2] = ["platform", "rail"];

pub(crate) const HEIGHTS: [f32; 2] = [-MAX_HEIGHT, MAX_HEIGHT];
pub(crate) const DISTANCES: [f32; 2] = [0.0, 10_000.0];

pub const RESOLUTION: Setting =
    Setting::new("resolution", 513.0, [2.0, MAX_RESOLUTION as f32]).slider(2.0, MAX_RESOLUTION as f64, 1.0);
pub const CELL_SIZE: Setting = Setting::new("cell_size", 1.0, [0.01, 1000.0]).slider(0.01, 16.0, 0.01).unit("m");
pub const LOWEST: Setting = Setting::new("min_height", 0.0, HEIGHTS).slider(-500.0, 500.0, 0.1).unit("m");
pub const HIGHEST: Setting = Setting::new("max_height", 64.0, HEIGHTS).slider(0.0, 1000.0, 0.1).unit("m");
pub const SEA_LEVEL: Setting = Setting::new("sea_level", 0.0, HEIGHTS).slider(-100.0, 100.0, 0.1).unit("m");
pub const HEIGHT_STEP: Setting = Setting::new("height_step", 0.0, [0.0, 1000.0]).slider(0.0, 20.0, 0.01).unit("m");
pub const MAX_SLOPE: Setting = Setting::new("max_slope_degrees", 90.0, [0.0, 90.0]).slider(0.0, 90.0, 0.1).unit("°");
pub const CUT_SHARE: Setting = Setting::new("slope_cut_share", 0.5, [0.0, 1.0]);
pub const NOISE_OFFSET: Setting = Setting::new("noise_offset", 0.0, [-100_000.0, 100_000.0]).unit("m");
pub const HORIZON: Setting =
    Setting::new("horizon_distance", 0.0, [0.0, 100_000.0]).slider(0.0, 20_000.0, 1.0).unit("m");

#[derive(Clone, Debug, PartialEq)]
pub struct Inputs {
    /// Samples along X and Z.
    pub resolution: IVec2,
    /// Metres between samples.
    pub cell_size: f32,
    /// The heights that base 0 and base 1 map to.
    pub min_height: f32,
    pub max_height: f32,
    pub noise: Noise,
    /// Replaces the noise. Nominally 0..1.
    pub heightmap: Option<Raster<f32>>,
    /// Replaces the noise, or with a heightmap gives that its fine relief. It has the noise's seed.
    pub landscape: Option<Landscape>,
    /// The place in the noise or the landscape that lies at the terrain's middle, in metres.
    pub noise_offset: Vec2,
    /// Each is laid on those before it.
    pub landforms: Vec<Landform>,
    /// How many metres of coarse land lie beyond the edge.
    pub horizon_distance: f32,
    pub island: Option<Island>,
    pub sea_level: f32,
    pub waters: Waters,
    pub controls: Controls,
    pub cover: Cover,
    pub dressing: Dressing,
    /// Bottom first.
    pub edits: Vec<Edit>,
    pub eroded_layers: Vec<ErodedLayer>,
    /// The height of a terrace in metres, or 0.
    pub height_step: f32,
    /// 90 is no limit.
    pub max_slope_degrees: f32,
    /// How much of an over-steep slope is mended by cutting rather than filling.
    pub slope_cut_share: f32,
    /// In order of precedence.
    pub rails: Vec<Rail>,
    /// In order of precedence.
    pub stations: Vec<Station>,
}

impl Default for Inputs {
    fn default() -> Self {
        Self {
            resolution: IVec2::splat(RESOLUTION.default as i32),
            cell_size: CELL_SIZE.initial(),
            min_height: LOWEST.initial(),
            max_height: HIGHEST.initial(),
            noise: Noise::default(),
            heightmap: None,
            landscape: None,
            noise_offset: Vec2::ZERO,
            landforms: Vec::new(),
            horizon_distance: HORIZON.initial(),
            island: None,
            sea_level: SEA_LEVEL.initial(),
            waters: Waters::default(),
            controls: Controls::default(),
            cover: Cover::default(),
            dressing: Dressing::default(),
            edits: Vec::new(),
            eroded_layers: Vec::new(),
            height_step: HEIGHT_STEP.initial(),
            max_slope_degrees: MAX_SLOPE.initial(),
            slope_cut_share: CUT_SHARE.initial(),
            rails: Vec::new(),
            stations: Vec::new(),
        }
    }
}

impl Inputs {
    pub fn lattice(&self) -> Lattice {
        Lattice::centred(self.resolution, DVec2::splat(self.cell_size.into()))
    }

    /// Replaces or drops whatever cannot be used, and says so. Afterwards every number is finite and in range.
    pub fn repair(&mut self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        self.repair_ground(&mut Checker { found: &mut found, owner: None });
        self.repair_controls(&mut found);
        self.dressing.repair(&mut found);
        self.repair_landforms(&mut found);
        self.waters.repair(&mut found);
        self.rails.retain_mut(|rail| rail.repair(&mut found));
        self.stations.retain_mut(|station| station.repair(&mut found));
        found
    }

    fn repair_ground(&mut self, check: &mut Checker) {
        check.setting(CELL_SIZE, &mut self.cell_size);
        check.setting(LOWEST, &mut self.min_height);
        check.setting(HIGHEST.at_least(self.min_height).falling_back_to(self.min_height), &mut self.max_height);
        check.setting(SEA_LEVEL, &mut self.sea_level);
        check.setting(HEIGHT_STEP, &mut self.height_step);
        check.setting(MAX_SLOPE, &mut self.max_slope_degrees);
        check.setting(CUT_SHARE, &mut self.slope_cut_share);

        for edit in &mut self.edits {
            check.named("An edit layer's height_alpha", layer::HEIGHT_ALPHA, &mut edit.height_alpha);
            check.named("An edit layer's weight_alpha", layer::WEIGHT_ALPHA, &mut edit.weight_alpha);
        }
        // A layer that was never laid on a terrain indexes this one's samples.
        let lattice = self.lattice();
        for layer in self.edits.iter_mut().map(|edit| &mut edit.layer).filter(|layer| layer.cell_size == 0.0) {
            layer.cell_size = lattice.spacing.x;
            layer.origin = lattice.origin;
        }

        let mut octaves = self.noise.octaves as i32 as f32;
        check.setting(noise::OCTAVES, &mut octaves);
        self.noise.octaves = octaves as u32;
        check.setting(noise::FREQUENCY, &mut self.noise.frequency);
        check.setting(noise::LACUNARITY, &mut self.noise.lacunarity);
        check.setting(noise::GAIN, &mut self.noise.gain);
        check.setting(noise::WARP, &mut self.noise.warp);
        check.setting(noise::WARP_FREQUENCY, &mut self.noise.warp_frequency);

        check.named("noise_offset.x", NOISE_OFFSET, &mut self.noise_offset.x);
        check.named("noise_offset.y", NOISE_OFFSET, &mut self.noise_offset.y);
        check.setting(HORIZON, &mut self.horizon_distance);
        if let Some(landscape) = &mut self.landscape {
            landscape.repair(check);
        }

        if let Some(shape) = &mut self.island {
            check.setting(island::FALLOFF, &mut shape.falloff);
            check.setting(island::DEPTH, &mut shape.depth);
            check.setting(island::ROUGHNESS, &mut shape.roughness);
        }
    }

    /// A mask that a landform names is made, after the others, if there is none.
    fn repair_landforms(&mut self, found: &mut Vec<Diagnostic>) {
        if self.landforms.len() > MAX_LANDFORMS {
            let count = self.landforms.len();
            let message =
                format!("There are {count} landforms, and only the first {MAX_LANDFORMS} are used. Remove the rest.");
            found.push(Diagnostic::new(Code::BadLandform, message));
            self.landforms.truncate(MAX_LANDFORMS);
        }
        self.landforms.retain_mut(|landform| landform.repair(found));
        let masks = &mut self.controls.masks;
        for Landform { index, name, mask, .. } in self.landforms.iter_mut().filter(|landform| !landform.mask.is_empty())
        {
            if masks.iter().any(|known| known.name == *mask) {
                continue;
            }
            if masks.len() < MAX_MASKS && !BUILT_IN_MASKS.contains(&mask.as_str()) {
                masks.push(Mask { name: mask.clone(), ..Mask::default() });
                continue;
            }
            let message = format!(
                "The landform \"{name}\" cannot paint \"{mask}\": that name is taken, or there are {MAX_MASKS} masks already. Name another mask."
            );
            found.push(Diagnostic { feature: Some(*index), ..Diagnostic::new(Code::BadLandform, message) });
            mask.clear();
        }
    }

    fn repair_controls(&mut self, found: &mut Vec<Diagnostic>) {
        let controls = &mut self.controls;
        for (name, count, most) in [
            ("biomes", controls.biomes.len(), MAX_BIOMES),
            ("mask_layers", controls.masks.len(), MAX_MASKS),
            ("textures", controls.textures.len(), MAX_TEXTURES),
        ] {
            if count > most {
                let message =
                    format!("{name} has {count} entries, and only the first {most} are used. Remove the rest.");
                found.push(Diagnostic::new(Code::BadSetting, message));
            }
        }
        controls.biomes.truncate(MAX_BIOMES);
        controls.masks.truncate(MAX_MASKS);
        controls.textures.truncate(MAX_TEXTURES);
        let mut names = std::collections::HashSet::new();
        controls.channels.retain(|Channel { name, .. }| {
            let usable = !name.is_empty() && names.insert(name.clone());
            if !usable {
                let message =
                    format!("The channel name \"{name}\" is empty or taken, so that channel is left out. Rename it.");
                found.push(Diagnostic::new(Code::BadSetting, message));
            }
            usable
        });

        let mut taken: Vec<String> = BUILT_IN_MASKS.map(String::from).into();
        for (index, mask) in controls.masks.iter_mut().enumerate().filter(|(_, mask)| !mask.is_vacant()) {
            let wanted = if mask.name.is_empty() { controls::default_mask_name(index) } else { mask.name.clone() };
            mask.name.clone_from(&wanted);
            while taken.contains(&mask.name) {
                mask.name = format!("{}_{index}", mask.name);
            }
            if mask.name != wanted {
                let used = &mask.name;
                let message = format!("The mask name \"{wanted}\" is taken, so mask {index} is \"{used}\". Rename it.");
                found.push(Diagnostic::new(Code::BadSetting, message));
            }
            taken.push(mask.name.clone());
        }

        let mut check = Checker { found, owner: None };
        check.setting(controls::BLEND_DISTANCE, &mut controls.blend_distance);
        for (index, mask) in controls.masks.iter_mut().enumerate() {
            check.named(format_args!("mask_height_offsets[{index}]"), controls::MASK_OFFSET, &mut mask.height_offset);
        }
        for texture in &mut controls.textures {
            check.named("A texture's carve_depth", controls::CARVE_DEPTH, &mut texture.carve_depth);
        }
        for (id, biome) in controls.biomes.iter_mut().enumerate() {
            let Some(biome) = biome else { continue };
            check.named(format_args!("height_scale of biome {id}"), controls::BIOME_SCALE, &mut biome.shape.scale);
            check.named(format_args!("height_offset of biome {id}"), controls::BIOME_OFFSET, &mut biome.shape.offset);
        }
    }
}
