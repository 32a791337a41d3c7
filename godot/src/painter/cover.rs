//! Begins a stroke of a biome, and keeps track of what lies under the biomes that are cover alone.
//!
//! Cover goes on the biome map as any biome does. As it does, what it hides is copied to a second map.

use super::open::OpenStroke;
use super::paint::{open_map, own_map};
use crate::control::{Address, TerrainControlLayers};
use crate::control_map::TerrainControlMap;
use crate::workers;
use belvedere_internal::grid::{Lattice, Raster};
use belvedere_internal::model::controls::{BiomePixel, ControlMap};
use belvedere_internal::model::cover::Cover;
use belvedere_internal::tools::paint::{Ink, Painting, uncovered};
use godot::prelude::*;

/// Erasing brings back what was under the cover wherever the brush has more than this weight.
const ERASING_WEIGHT: f32 = 0.5;

fn biomes_of(map: &Gd<TerrainControlMap>) -> Option<Raster<BiomePixel>> {
    match map.bind().pixels.value()? {
        ControlMap::Biome(raster) => Some(raster),
        _ => None,
    }
}

/// Opens the parts of a stroke that paints a biome, or erases with that biome in hand.
pub fn open(
    stroke: &mut OpenStroke,
    layers: &Gd<TerrainControlLayers>,
    id: u8,
    erases: bool,
    terrain: &Lattice,
) -> Result<(), String> {
    let extent = terrain.extent();
    let cover_biomes = layers.bind().cover_biomes();
    let is_cover = cover_biomes.contains(&id);
    let shown = own_map(stroke, layers, Address::Biome, extent)?;
    let has_under = layers.bind().has_biomes_under_cover();
    let under =
        (has_under || is_cover && !erases).then(|| own_map(stroke, layers, Address::UnderCover, extent)).transpose()?;
    let plain = |pixels: &ControlMap| Painting::new(pixels, Ink::Value(if erases { 0 } else { id.into() }));
    let Some(painted) = biomes_of(&shown).filter(|_| is_cover) else {
        stroke.parts.extend([shown].into_iter().chain(under).filter_map(|map| open_map(map, extent, plain)));
        return Ok(());
    };
    let cover = Cover { biomes: cover_biomes, under: under.as_ref().and_then(biomes_of) };
    let shapes = workers::run(|| uncovered(&painted, &cover, terrain));
    if erases {
        stroke.parts.extend(open_map(shown, extent, |pixels| Painting::copying(pixels, shapes, ERASING_WEIGHT)));
    } else {
        let copy_hidden = |pixels: &ControlMap| Painting::copying(pixels, shapes, 0.0);
        stroke.parts.extend(under.and_then(|map| open_map(map, extent, copy_hidden)));
        stroke.parts.extend(open_map(shown, extent, plain));
    }
    Ok(())
}
