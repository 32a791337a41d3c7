//! All that the natural ground is made from. The stage sees nothing else of the inputs.

use super::biomes::Blur;
use crate::grid::filter::Kernel;
use crate::grid::{Dirty, Lattice, Raster};
use crate::model::controls::{BiomePixel, BiomeShape};
use crate::model::inputs::Inputs;
use crate::model::island::Island;
use crate::model::layer::Edit;
use crate::model::profile::Profile;
use crate::noise::Noise;
use std::collections::BTreeMap;

/// A change to any of these reaches every sample.
#[derive(Clone, PartialEq)]
pub struct Settings {
    pub lattice: Lattice,
    pub noise: Noise,
    pub min_height: f32,
    pub max_height: f32,
    pub profile: Option<Profile>,
    /// Every biome that is not neutral, by id.
    pub biomes: BTreeMap<u8, BiomeShape>,
    pub blend_distance: f32,
    /// The metres that each of the recipe's `masks` adds where it is full.
    pub mask_offsets: Vec<f32>,
    /// The island, and the level of the sea around it.
    pub island: Option<(Island, f32)>,
}

/// The settings, and the pictures, in which a change reaches only the samples near it.
#[derive(Clone)]
pub struct Recipe {
    pub settings: Settings,
    pub heightmap: Option<Raster<f32>>,
    /// Absent when no biome shapes the ground.
    pub biome_map: Option<Raster<BiomePixel>>,
    /// The masks and the textures' paint that move the ground.
    pub masks: Vec<Raster<u8>>,
    pub edits: Vec<Edit>,
}

impl Recipe {
    pub fn of(inputs: &Inputs) -> Self {
        let controls = &inputs.controls;
        let mut biomes = BTreeMap::new();
        for (id, biome) in (0..=u8::MAX).zip(&controls.biomes) {
            if let Some(biome) = biome.as_ref().filter(|biome| biome.shape != BiomeShape::default()) {
                biomes.insert(id, biome.shape.clone());
            }
        }
        let raising = controls.masks.iter().map(|mask| (&mask.raster, mask.height_offset));
        let carving = controls.textures.iter().map(|texture| (&texture.paint, -texture.carve_depth));
        let moving = raising.chain(carving).filter(|&(_, offset)| offset != 0.0);
        let (masks, mask_offsets) = moving.filter_map(|(raster, offset)| Some((raster.clone()?, offset))).unzip();
        Self {
            heightmap: inputs.heightmap.clone(),
            biome_map: controls.biome_map.clone().filter(|_| !biomes.is_empty()),
            masks,
            edits: inputs.edits.clone(),
            settings: Settings {
                lattice: inputs.lattice(),
                noise: inputs.noise,
                min_height: inputs.min_height,
                max_height: inputs.max_height,
                profile: controls.profile.clone(),
                biomes,
                blend_distance: controls.blend_distance,
                mask_offsets,
                island: inputs.island.map(|island| (island, inputs.sea_level)),
            },
        }
    }

    /// Returns the samples whose natural height may differ from what an old recipe gave.
    pub fn stale_samples(&self, old: &Self) -> Dirty {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self { settings, heightmap, biome_map, masks, edits } = self;
        let lattice = &settings.lattice;
        if *settings != old.settings || heightmap.is_some() != old.heightmap.is_some() {
            return lattice.rect().into();
        }
        let reach_of = |kernel: Kernel| move |pixels: &Lattice| pixels.spacing * kernel.radius();
        let heightmaps = [old.heightmap.as_ref(), heightmap.as_ref()];
        let mut stale = Raster::changed_samples(heightmaps, lattice, reach_of(Kernel::Linear));
        for (before, after) in old.masks.iter().zip(masks) {
            stale =
                stale.with(&Raster::changed_samples([Some(before), Some(after)], lattice, reach_of(Kernel::Spline)));
        }
        let blur_reach = |pixels: &Lattice| Blur::new(pixels, settings.blend_distance).reach();
        let biomes = Raster::changed_samples([old.biome_map.as_ref(), biome_map.as_ref()], lattice, blur_reach);
        stale.with(&biomes).with(&Edit::changed_samples(&old.edits, edits, lattice))
    }
}
