//! The channels and the palettes of an export.

use super::TerrainControlLayers;
use belvedere_files::colors::Rgb;
use belvedere_files::write::export::Channel;
use belvedere_internal::model::controls::default_color;
use belvedere_internal::terrain::{Map, Terrain};
use godot::prelude::*;

pub(super) fn rgb(color: Color) -> Rgb {
    [color.r8(), color.g8(), color.b8()]
}

impl TerrainControlLayers {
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
