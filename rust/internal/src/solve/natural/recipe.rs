//! All that the natural ground is made from. The stage sees nothing else of the inputs.

use super::base::Base;
use super::biomes::Blur;
use super::cover::Uncovered;
use super::landforms;
use crate::grid::filter::Kernel;
use crate::grid::{Dirty, Lattice, Raster};
use crate::land::{Forms, Laid};
use crate::model::controls::BiomeShape;
use crate::model::inputs::Inputs;
use crate::model::island::Island;
use crate::model::landscape::Landscape;
use crate::model::layer::Edit;
use crate::model::profile::Profile;
use crate::monitor::{Cancelled, Monitor};
use crate::noise::Noise;
use glam::Vec2;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A change to any of these reaches every sample.
#[derive(Clone, PartialEq)]
pub struct Settings {
    pub lattice: Lattice,
    pub noise: Noise,
    pub noise_offset: Vec2,
    pub has_landscape: bool,
    /// The landscape, or without one the default, whose relief landforms have.
    pub relief_of: Landscape,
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
    /// What the landscape gives, if there is one.
    pub base: Option<Base>,
    /// Absent when no biome shapes the ground.
    pub biome_map: Option<Uncovered>,
    pub landforms: Vec<Arc<Laid>>,
    forms: Forms,
    /// The masks and the textures' paint that move the ground.
    pub masks: Vec<Raster<u8>>,
    pub edits: Vec<Edit>,
}

impl Recipe {
    /// All that is dear to work out is taken from a `known` recipe on the same lattice, where it still holds.
    pub fn of(inputs: &Inputs, known: Option<&Self>, monitor: &Monitor) -> Result<Self, Cancelled> {
        let controls = &inputs.controls;
        let mut biomes = BTreeMap::new();
        for (id, biome) in (0..=u8::MAX).zip(&controls.biomes) {
            let is_cover = inputs.cover.biomes.contains(&id);
            if let Some(biome) = biome.as_ref().filter(|biome| biome.shape != BiomeShape::default() && !is_cover) {
                biomes.insert(id, biome.shape.clone());
            }
        }
        let raising = controls.masks.iter().map(|mask| (&mask.raster, mask.height_offset));
        let carving = controls.textures.iter().map(|texture| (&texture.paint, -texture.carve_depth));
        let moving = raising.chain(carving).filter(|&(_, offset)| offset != 0.0);
        let (masks, mask_offsets) = moving.filter_map(|(raster, offset)| Some((raster.clone()?, offset))).unzip();
        let shapes = inputs.landforms.iter().map(|landform| &landform.shape);
        let forms = Forms::new(shapes, known.map_or(&Forms::default(), |known| &known.forms), monitor)?;
        let known_biomes = known.and_then(|known| known.biome_map.as_ref());
        let uncovered = |painted| Uncovered::new(painted, &inputs.cover, &inputs.lattice(), known_biomes);
        Ok(Self {
            heightmap: inputs.heightmap.clone(),
            base: Base::of(inputs, known.and_then(|known| known.base.as_ref()), monitor)?,
            biome_map: controls.biome_map.as_ref().filter(|_| !biomes.is_empty()).map(uncovered),
            landforms: landforms::prepare(&inputs.landforms, &forms, known.map_or(&[], |known| &known.landforms)),
            forms,
            masks,
            edits: inputs.edits.clone(),
            settings: Settings {
                lattice: inputs.lattice(),
                noise: inputs.noise,
                noise_offset: inputs.noise_offset,
                has_landscape: inputs.landscape.is_some(),
                relief_of: inputs.landscape.unwrap_or_default(),
                min_height: inputs.min_height,
                max_height: inputs.max_height,
                profile: controls.profile.clone(),
                biomes,
                blend_distance: controls.blend_distance,
                mask_offsets,
                island: inputs.island.map(|island| (island, inputs.sea_level)),
            },
        })
    }

    /// Returns the samples whose natural height may differ from what an old recipe gave.
    pub fn stale_samples(&self, old: &Self) -> Dirty {
        // Every field is named, so that a new one cannot be forgotten here.
        let Self { settings, heightmap, base, biome_map, landforms, forms: _, masks, edits } = self;
        let lattice = &settings.lattice;
        if *settings != old.settings || heightmap.is_some() != old.heightmap.is_some() {
            return lattice.rect().into();
        }
        let reach_of = |kernel: Kernel| move |pixels: &Lattice| pixels.spacing * kernel.radius();
        let heightmaps = [old.heightmap.as_ref(), heightmap.as_ref()];
        let mut stale = Raster::changed_samples(heightmaps, lattice, reach_of(Kernel::Linear));
        if let (Some(before), Some(after)) = (&old.base, base) {
            stale = stale.with(&before.values.diff(&after.values));
        }
        stale = stale.with(&landforms::changed_samples(&old.landforms, landforms, lattice));
        for (before, after) in old.masks.iter().zip(masks) {
            stale =
                stale.with(&Raster::changed_samples([Some(before), Some(after)], lattice, reach_of(Kernel::Spline)));
        }
        let blur_reach = |pixels: &Lattice| Blur::new(pixels, settings.blend_distance).reach();
        let biome_maps =
            [&old.biome_map, biome_map].map(|uncovered| uncovered.as_ref().map(|uncovered| &uncovered.map));
        let biomes = Raster::changed_samples(biome_maps, lattice, blur_reach);
        stale.with(&biomes).with(&Edit::changed_samples(&old.edits, edits, lattice))
    }
}
