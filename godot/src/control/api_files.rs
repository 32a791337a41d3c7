//! `TerrainControlLayers`' import of masks and biome maps, and the palettes of an export.

use super::TerrainControlLayers;
use super::slot::Slot;
use crate::biome::TerrainBiome;
use crate::{aftermath, files, workers};
use belvedere_files::colors::{Rgb, match_palette};
use belvedere_files::read::{self, Layout, Picture, Scale};
use belvedere_files::write::export::Channel;
use belvedere_files::{Error as FileError, Result};
use belvedere_internal::model::controls::{ControlMap, MAX_MASKS, MapKind, default_color};
use belvedere_internal::terrain::{Map, Terrain};
use glam::IVec2;
use godot::global::Error;
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainControlLayers {
    /// Adds a mask, named after a file, from its first channel times its alpha. It covers the terrain.
    #[func(gd_self)]
    fn import_mask(this: Gd<Self>, path: GString) -> Error {
        let imported = aftermath::read(&this, |layers| {
            layers.add_mask_from(&path, "", &layers.open(&path, 1)?, |[red, .., alpha]| red * alpha);
            Ok(())
        });
        files::report("import", &path, imported)
    }

    /// Adds a mask for each of a file's red, green and blue, and for its alpha if it has one.
    #[func(gd_self)]
    fn import_splat_map(this: Gd<Self>, path: GString) -> Error {
        let imported = aftermath::read(&this, |layers| {
            let picture = layers.open(&path, 4)?;
            if picture.channels < 3 {
                return Err(FileError::Refused("It is grey, and a splat map has colours. Import it as a mask.".into()));
            }
            for (channel, suffix) in ["_r", "_g", "_b", "_a"].into_iter().enumerate().take(picture.channels) {
                layers.add_mask_from(&path, suffix, &picture, |color| color[channel]);
            }
            Ok(())
        });
        files::report("import", &path, imported)
    }

    /// Replaces the biome paint with a colour-coded map. Each pixel gets the biome nearest in colour. A colour that
    /// covers 0.5% of the map and is like no biome's becomes a new biome.
    #[func(gd_self)]
    fn import_biome_map(this: Gd<Self>, path: GString) -> Error {
        let imported = aftermath::change(&this, |layers| {
            layers.replace_biome_paint(&layers.open(&path, 0)?);
            aftermath::emit_changed(&this);
            Ok(())
        });
        files::report("import", &path, imported.unwrap_or(Ok(())))
    }
}

fn index(at: IVec2, size: IVec2) -> usize {
    (at.y * size.x + at.x) as usize
}

fn rgb(color: Color) -> Rgb {
    [color.r8(), color.g8(), color.b8()]
}

impl TerrainControlLayers {
    /// Reads a file for which there must be room for so many masks.
    fn open(&self, path: &GString, masks: usize) -> Result<Picture> {
        if let Some(message) = self.refusal() {
            return Err(FileError::Refused(message));
        }
        if self.get_mask_indexes().len() + masks > MAX_MASKS {
            return Err(FileError::Refused(format!("There can be only {MAX_MASKS} masks. Remove some first.")));
        }
        let path = files::on_disk(path);
        let picture = workers::run(|| read::open(&path, Layout::default()))?;
        if picture.scale == Scale::Metres {
            return Err(FileError::Refused("It holds heights in metres. Import it as a heightmap.".into()));
        }
        Ok(picture)
    }

    fn replace_biome_paint(&mut self, picture: &Picture) {
        let mut palette: Vec<_> = self.biomes.iter_shared().map(|biome| Some(rgb(biome?.bind().color))).collect();
        let ids = workers::run(|| match_palette(picture, &mut palette));
        let new_biome = |(id, color): (usize, Option<Rgb>)| Some(TerrainBiome::with(&format!("Biome {id}"), color?));
        let added = palette.into_iter().enumerate().skip(self.biomes.len()).map(new_biome);
        self.biomes = self.biomes.iter_shared().chain(added).collect();

        let size = picture.size.as_ivec2();
        let pixel = |at| [f32::from(ids[index(at, size)]) / 255.0, 0.0, 0.0, 1.0];
        let map = workers::run(|| ControlMap::from_image(MapKind::Biome, size, pixel));
        self.slots().biome = Slot::painted(map, self.id());
    }

    fn add_mask_from(&self, path: &GString, suffix: &str, picture: &Picture, value: impl Fn([f32; 4]) -> f32 + Sync) {
        let size = picture.size.as_ivec2();
        let pixel = |at| [value(picture.color(index(at, size))), 0.0, 0.0, 1.0];
        let map = workers::run(|| ControlMap::from_image(MapKind::Mask, size, pixel));
        self.add_painted_mask(&format!("{}{suffix}", path.get_file().get_basename()), map);
    }

    /// The biomes, masks and channels of a terrain built from these layers.
    pub fn exported_channels(&self, terrain: &Terrain) -> Vec<Channel> {
        let channel = |map: String| {
            let name = map.split_once(':').map_or("biome", |parts| parts.1).to_owned();
            let mask = |color| (255.0, false, vec![(0, "none".into(), [0; 3]), (255, name.clone(), color)]);
            let (gain, wide, palette) = match terrain.map_named(&map)? {
                Map::BiomeId => {
                    let biomes = (0..).zip(self.biomes.iter_shared()).filter_map(|(id, biome)| Some((id, biome?)));
                    (
                        1.0,
                        false,
                        biomes.map(|(id, biome)| (id, biome.get_name().into(), rgb(biome.bind().color))).collect(),
                    )
                }
                Map::Mask(index) => mask(rgb(self.get_mask_color(index as i32))),
                Map::RailMask(_) | Map::PlatformMask(_) => mask([255; 3]),
                Map::Channel(_) => {
                    let channel =
                        self.channels.iter_shared().flatten().find(|channel| channel.get_name() == name.as_str())?;
                    let channel = channel.bind();
                    let swatch = |(place, &value): (usize, &i32)| {
                        let color = channel.colors.get(place).map_or(default_color(value as u8), rgb);
                        (value, channel.labels.get(place).map_or(value.to_string(), String::from), color)
                    };
                    (1.0, channel.bits > 8, channel.values.as_slice().iter().enumerate().map(swatch).collect())
                }
                _ => return None,
            };
            Some(Channel { name, map, gain, wide, palette })
        };
        terrain.map_names().into_iter().filter_map(channel).collect()
    }
}
