//! `TerrainControlLayers`' import of masks and biome maps. A file is read and converted on a worker, and only then
//! do the layers change.

use super::TerrainControlLayers;
use super::exported::rgb;
use super::slot::Slot;
use crate::biome::TerrainBiome;
use crate::file_job::{TerrainFileJob, proceed};
use crate::import_source::Location;
use crate::{aftermath, files, workers};
use belvedere_files::colors::{Rgb, match_palette};
use belvedere_files::read::{Layout, Picture, Scale};
use belvedere_files::{Error as FileError, Result};
use belvedere_internal::model::controls::{ControlMap, MAX_MASKS, MapKind};
use belvedere_internal::monitor::Monitor;
use glam::IVec2;
use godot::global::Error;
use godot::prelude::*;

/// Floats are taken as 0 to 1. Renderers overshoot that a little, so only a value above this is warned of.
const OVERSHOOT: f32 = 1.1;

#[derive(Clone, Copy)]
enum Kind {
    Mask,
    Splat,
    Biomes,
}

enum Imported {
    /// Each mask comes with the ending of its name.
    Masks(Vec<(&'static str, ControlMap)>),
    /// The paint, the colours that it was matched to, and those of the biomes that it adds.
    Biomes { map: ControlMap, known: Vec<Option<Rgb>>, added: Vec<Option<Rgb>> },
}

#[godot_api(secondary)]
impl TerrainControlLayers {
    /// Adds a mask, named after a file, from its first channel times its alpha. It covers the terrain.
    #[func(gd_self)]
    fn import_mask(this: Gd<Self>, path: GString) -> Error {
        import_now(&this, &path, Kind::Mask)
    }

    /// Adds a mask for each of a file's red, green and blue, and for its alpha if it has one.
    #[func(gd_self)]
    fn import_splat_map(this: Gd<Self>, path: GString) -> Error {
        import_now(&this, &path, Kind::Splat)
    }

    /// Replaces the biome paint with a colour-coded map. Each pixel gets the biome nearest in colour. A colour that
    /// covers 0.5% of the map and is like no biome's becomes a new biome.
    #[func(gd_self)]
    fn import_biome_map(this: Gd<Self>, path: GString) -> Error {
        import_now(&this, &path, Kind::Biomes)
    }

    /// Like [method import_mask], in the background. Nothing changes until [method TerrainFileJob.finish].
    #[func(gd_self)]
    fn import_mask_async(this: Gd<Self>, path: GString) -> Gd<TerrainFileJob> {
        import_later(this, path, Kind::Mask)
    }

    /// Like [method import_splat_map], in the background. Nothing changes until [method TerrainFileJob.finish].
    #[func(gd_self)]
    fn import_splat_map_async(this: Gd<Self>, path: GString) -> Gd<TerrainFileJob> {
        import_later(this, path, Kind::Splat)
    }

    /// Like [method import_biome_map], in the background. Nothing changes until [method TerrainFileJob.finish].
    #[func(gd_self)]
    fn import_biome_map_async(this: Gd<Self>, path: GString) -> Gd<TerrainFileJob> {
        import_later(this, path, Kind::Biomes)
    }
}

fn import_now(layers: &Gd<TerrainControlLayers>, path: &GString, kind: Kind) -> Error {
    let read = reading(layers, path, kind).and_then(|work| workers::run(|| work(&Monitor::default())));
    files::report("import", path, read.and_then(|imported| apply(layers, path, imported)))
}

fn import_later(layers: Gd<TerrainControlLayers>, path: GString, kind: Kind) -> Gd<TerrainFileJob> {
    let work = reading(&layers, &path, kind);
    TerrainFileJob::import(&path.clone(), work, move |imported| apply(&layers, &path, imported))
}

/// Returns the work of reading a file, if the layers have room for it.
fn reading(
    layers: &Gd<TerrainControlLayers>,
    path: &GString,
    kind: Kind,
) -> Result<impl FnOnce(&Monitor) -> Result<Imported> + use<>> {
    let masks = match kind {
        Kind::Mask => 1,
        Kind::Splat => 3,
        Kind::Biomes => 0,
    };
    let palette = aftermath::read(layers, |layers| layers.check_room(masks).map(|()| layers.biome_colors()))?;
    let location = Location::of(path);
    let path = path.to_string();
    Ok(move |monitor: &Monitor| {
        proceed(monitor, 0.1)?;
        let picture = location.open(Layout::default())?;
        proceed(monitor, 0.6)?;
        check_range(&picture, &path)?;
        convert(&picture, kind, palette)
    })
}

/// Refuses a file of heights, and warns of one whose values will be clipped.
fn check_range(picture: &Picture, path: &str) -> Result<()> {
    let (low, high) = belvedere_files::range(&picture.values).unwrap_or_default();
    match picture.scale {
        Scale::Metres if low < 0.0 || high > 1.0 => {
            Err(FileError::Refused("It holds heights in metres. Import it as a heightmap.".into()))
        }
        Scale::Unknown if high > OVERSHOOT => {
            godot_warn!("{path}: It has values up to {high}, and all above 1 count as 1. Scale it to 0 to 1.");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn convert(picture: &Picture, kind: Kind, known: Vec<Option<Rgb>>) -> Result<Imported> {
    let size = picture.size.as_ivec2();
    let index = |at: IVec2| (at.y * size.x + at.x) as usize;
    let mask = |value: &(dyn Fn([f32; 4]) -> f32 + Sync)| {
        ControlMap::from_image(MapKind::Mask, size, |at| [value(picture.color(index(at))), 0.0, 0.0, 1.0])
    };
    match kind {
        Kind::Mask => Ok(Imported::Masks(vec![("", mask(&|[red, .., alpha]| red * alpha))])),
        Kind::Splat if picture.channels < 3 => {
            Err(FileError::Refused("It is grey, and a splat map has colours. Import it as a mask.".into()))
        }
        Kind::Splat => {
            let endings = ["_r", "_g", "_b", "_a"].into_iter().enumerate().take(picture.channels);
            Ok(Imported::Masks(endings.map(|(channel, ending)| (ending, mask(&|color| color[channel]))).collect()))
        }
        Kind::Biomes => {
            let mut palette = known.clone();
            let ids = match_palette(picture, &mut palette);
            let pixel = |at| [f32::from(ids[index(at)]) / 255.0, 0.0, 0.0, 1.0];
            let map = ControlMap::from_image(MapKind::Biome, size, pixel);
            Ok(Imported::Biomes { map, added: palette.split_off(known.len()), known })
        }
    }
}

fn apply(layers: &Gd<TerrainControlLayers>, path: &GString, imported: Imported) -> Result<()> {
    let applied = aftermath::change(layers, |target| match imported {
        Imported::Masks(masks) => {
            target.check_room(masks.len())?;
            for (ending, map) in masks {
                target.add_painted_mask(&format!("{}{ending}", path.get_file().get_basename()), map);
            }
            Ok(())
        }
        Imported::Biomes { known, .. } if known != target.biome_colors() => {
            Err(FileError::Refused("The biomes were changed while it was being read. Import it again.".into()))
        }
        Imported::Biomes { map, known, added } => {
            let new_biome =
                |(id, color): (usize, Option<Rgb>)| Some(TerrainBiome::with(&format!("Biome {id}"), color?));
            target.biomes = target.biomes.iter_shared().chain((known.len()..).zip(added).map(new_biome)).collect();
            target.slots().biome = Slot::painted(map, target.id());
            aftermath::emit_changed(layers);
            Ok(())
        }
    });
    applied.unwrap_or(Ok(()))
}

impl TerrainControlLayers {
    fn check_room(&self, masks: usize) -> Result<()> {
        let is_full = self.get_mask_indexes().len() + masks > MAX_MASKS;
        let of_room = || is_full.then(|| format!("There can be only {MAX_MASKS} masks. Remove some first."));
        self.refusal().or_else(of_room).map_or(Ok(()), |message| Err(FileError::Refused(message)))
    }

    fn biome_colors(&self) -> Vec<Option<Rgb>> {
        self.biomes.iter_shared().map(|biome| Some(rgb(biome?.bind().color))).collect()
    }
}
