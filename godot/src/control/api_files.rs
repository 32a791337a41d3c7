//! `TerrainControlLayers`' import of masks and biome maps, and the palettes of an export.

use super::TerrainControlLayers;
use super::slot::Slot;
use crate::{files, workers};
use belvedere_core::Terrain;
use belvedere_core::paint::{ControlMap, MAX_MASKS, MapKind, default_color};
use belvedere_core::query::Map;
use belvedere_files::colors::{Rgb, match_palette};
use belvedere_files::read::{self, Layout, Picture, Scale};
use belvedere_files::write::export::Channel;
use belvedere_files::{Error as FileError, Result};
use glam::IVec2;
use godot::global::Error;
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainControlLayers {
    /// Adds a mask, named after a file, from its first channel times its alpha. It covers the terrain.
    #[func]
    fn import_mask(&mut self, path: GString) -> Error {
        let imported =
            self.open(&path, 1).map(|picture| self.add_mask_from(&path, "", &picture, |[red, .., alpha]| red * alpha));
        files::report("import", &path, imported)
    }

    /// Adds a mask for each of a file's red, green and blue, and for its alpha if it has one.
    #[func]
    fn import_splat_map(&mut self, path: GString) -> Error {
        let imported = self.open(&path, 4).and_then(|picture| {
            if picture.channels < 3 {
                return Err(FileError::Refused("It is grey, and a splat map has colours. Import it as a mask.".into()));
            }
            for (channel, suffix) in ["_r", "_g", "_b", "_a"].into_iter().enumerate().take(picture.channels) {
                self.add_mask_from(&path, suffix, &picture, |color| color[channel]);
            }
            Ok(())
        });
        files::report("import", &path, imported)
    }

    /// Replaces the biome paint with a colour-coded map. Each pixel gets the biome nearest in colour. A colour that
    /// covers 0.5% of the map and is like no biome's becomes a new biome.
    #[func]
    fn import_biome_map(&mut self, path: GString) -> Error {
        let imported = self.open(&path, 0).map(|picture| {
            let mut palette: Vec<_> = self.biomes.iter_shared().map(|own| Some(rgb(own?.bind().color))).collect();
            let (ids, size) = (workers::run(|| match_palette(&picture, &mut palette)), picture.size.as_ivec2());
            for (id, [red, green, blue]) in
                palette.into_iter().enumerate().skip(self.biomes.len()).filter_map(|(id, own)| Some((id, own?)))
            {
                self.add_biome(GString::from(&format!("Biome {id}")));
                self.biomes
                    .at(id)
                    .into_iter()
                    .for_each(|mut own| own.bind_mut().color = Color::from_rgba8(red, green, blue, 255));
            }
            let pixel = |at| [f32::from(ids[index(at, size)]) / 255.0, 0.0, 0.0, 1.0];
            let map = workers::run(|| ControlMap::from_image(MapKind::Biome, size, pixel));
            self.slots().biome = Slot::painted(map, self.id());
            self.base_mut().emit_changed();
        });
        files::report("import", &path, imported)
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
        if let Some(message) = self.slots().refusal() {
            return Err(FileError::Refused(message.to_string()));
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

    fn add_mask_from(
        &mut self,
        path: &GString,
        suffix: &str,
        picture: &Picture,
        value: impl Fn([f32; 4]) -> f32 + Sync,
    ) {
        let size = picture.size.as_ivec2();
        let pixel = |at| [value(picture.color(index(at, size))), 0.0, 0.0, 1.0];
        let map = workers::run(|| ControlMap::from_image(MapKind::Mask, size, pixel));
        let place = self.add_mask(GString::from(&format!("{}{suffix}", path.get_file().get_basename()))) as usize;
        self.replace_mask(place, Slot::painted(map, self.id()), &self.mask_names.at(place).to_string());
    }

    /// The biomes, masks and channels of a terrain built from these layers.
    pub fn exported_channels(&self, terrain: &Terrain) -> Vec<Channel> {
        let channel = |map: String| {
            let name = map.split_once(':').map_or("biome", |parts| parts.1).to_owned();
            let mask = |color| (255.0, false, vec![(0, "none".into(), [0; 3]), (255, name.clone(), color)]);
            let (gain, wide, palette) = match terrain.map_named(&map)? {
                Map::BiomeId => {
                    let biomes = (0..).zip(self.biomes.iter_shared()).filter_map(|(id, own)| Some((id, own?)));
                    (1.0, false, biomes.map(|(id, own)| (id, own.get_name().into(), rgb(own.bind().color))).collect())
                }
                Map::Mask(index) => mask(rgb(self.get_mask_color(index as i32))),
                Map::RailMask | Map::PlatformMask => mask([255; 3]),
                Map::Channel(index) => {
                    let own = self.channels.get(index).flatten()?;
                    let own = own.bind();
                    let swatch = |(place, &value): (usize, &i32)| {
                        let color = own.colors.get(place).map_or(default_color(value as u8), rgb);
                        (value, own.labels.get(place).map_or(value.to_string(), String::from), color)
                    };
                    (1.0, own.bits > 8, own.values.as_slice().iter().enumerate().map(swatch).collect())
                }
                _ => return None,
            };
            Some(Channel { name, map, gain, wide, palette })
        };
        terrain.map_names().into_iter().filter_map(channel).collect()
    }
}
