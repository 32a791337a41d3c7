//! Everything that a terrain is made from, as plain data, and the limits on it.

use super::controls::{Channel, Controls, MAX_BIOMES, MAX_MASKS, MAX_TEXTURES};
use super::diagnostic::{Checker, Code, Diagnostic};
use super::island::Island;
use super::layer::Edit;
use super::rail::Rail;
use super::station::Station;
use crate::grid::{Lattice, Raster};
use crate::noise::{MAX_OCTAVES, Noise};
use glam::{DVec2, IVec2};

/// Heights stay within this many metres of zero, so that the slope solver can hold them as integers.
pub const MAX_HEIGHT: f32 = 16_000.0;
/// Rails and stations lie within this many metres of the centre.
pub const MAX_REACH: f64 = 1e6;
/// The masks that every terrain has.
pub const BUILT_IN_MASKS: [&str; 2] = ["platform", "rail"];

pub(crate) const HEIGHTS: [f32; 2] = [-MAX_HEIGHT, MAX_HEIGHT];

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
    pub island: Option<Island>,
    pub sea_level: f32,
    pub controls: Controls,
    /// Bottom first.
    pub edits: Vec<Edit>,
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
            resolution: IVec2::splat(513),
            cell_size: 1.0,
            min_height: 0.0,
            max_height: 64.0,
            noise: Noise::default(),
            heightmap: None,
            island: None,
            sea_level: 0.0,
            controls: Controls::default(),
            edits: Vec::new(),
            height_step: 0.0,
            max_slope_degrees: 90.0,
            slope_cut_share: 0.5,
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
        self.rails.retain_mut(|rail| rail.repair(&mut found));
        self.stations.retain_mut(|station| station.repair(&mut found));
        found
    }

    fn repair_ground(&mut self, check: &mut Checker) {
        let default = Self::default();
        check.range("cell_size", &mut self.cell_size, [0.01, 1000.0], default.cell_size);
        check.range("min_height", &mut self.min_height, HEIGHTS, default.min_height);
        check.range("max_height", &mut self.max_height, [self.min_height, MAX_HEIGHT], self.min_height);
        check.range("sea_level", &mut self.sea_level, HEIGHTS, default.sea_level);
        check.range("height_step", &mut self.height_step, [0.0, 1000.0], 0.0);
        check.range("max_slope_degrees", &mut self.max_slope_degrees, [0.0, 90.0], 90.0);
        check.range("slope_cut_share", &mut self.slope_cut_share, [0.0, 1.0], default.slope_cut_share);

        for edit in &mut self.edits {
            check.range("An edit layer's height_alpha", &mut edit.height_alpha, [-100.0, 100.0], 1.0);
            check.range("An edit layer's weight_alpha", &mut edit.weight_alpha, [0.0, 1.0], 1.0);
        }
        // A layer that was never laid on a terrain indexes this one's samples.
        let lattice = self.lattice();
        for layer in self.edits.iter_mut().map(|edit| &mut edit.layer).filter(|layer| layer.cell_size == 0.0) {
            (layer.cell_size, layer.origin) = (lattice.spacing.x, lattice.origin);
        }

        let (noise, default) = (&mut self.noise, default.noise);
        let mut octaves = noise.octaves as i32 as f32;
        check.range("noise_octaves", &mut octaves, [1.0, MAX_OCTAVES as f32], 1.0);
        noise.octaves = octaves as u32;
        check.range("noise_frequency", &mut noise.frequency, [0.0, 10.0], default.frequency);
        check.range("noise_lacunarity", &mut noise.lacunarity, [1.0, 4.0], default.lacunarity);
        check.range("noise_gain", &mut noise.gain, [0.0, 1.0], default.gain);
        check.range("noise_warp", &mut noise.warp, [0.0, 10_000.0], 0.0);
        check.range("noise_warp_frequency", &mut noise.warp_frequency, [0.0, 10.0], default.warp_frequency);

        if let Some(island) = &mut self.island {
            let default = Island::default();
            check.range("island_falloff", &mut island.falloff, [0.01, 1.0], default.falloff);
            check.range("island_depth", &mut island.depth, [0.1, MAX_HEIGHT], default.depth);
            check.range("island_roughness", &mut island.roughness, [0.0, 1.0], default.roughness);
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
            let message =
                || format!("The channel name \"{name}\" is empty or taken, so that channel is left out. Rename it.");
            found.extend((!usable).then(|| Diagnostic::new(Code::BadSetting, message())));
            usable
        });

        let mut taken: Vec<String> = BUILT_IN_MASKS.map(String::from).into();
        for (index, mask) in controls.masks.iter_mut().enumerate().filter(|(_, mask)| !mask.is_vacant()) {
            let wanted = if mask.name.is_empty() { format!("mask_{index}") } else { mask.name.clone() };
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
        let fallback = Controls::default().blend_distance;
        check.range("biome_blend_distance", &mut controls.blend_distance, [0.0, 2000.0], fallback);
        for (index, mask) in controls.masks.iter_mut().enumerate() {
            check.range(&format!("mask_height_offsets[{index}]"), &mut mask.height_offset, HEIGHTS, 0.0);
        }
        controls
            .textures
            .iter_mut()
            .for_each(|slot| check.range("A texture's carve_depth", &mut slot.carve_depth, HEIGHTS, 0.0));
        for (id, biome) in controls.biomes.iter_mut().enumerate() {
            let Some(biome) = biome else { continue };
            check.range(&format!("height_scale of biome {id}"), &mut biome.shape.scale, [-100.0, 100.0], 1.0);
            check.range(&format!("height_offset of biome {id}"), &mut biome.shape.offset, HEIGHTS, 0.0);
        }
    }
}
