//! The channels and the palettes of an export.

use super::TerrainControlLayers;
use crate::channel::TerrainChannel;
use belvedere_files::colors::Rgb;
use belvedere_files::write::export::Channel;
use belvedere_internal::model::controls::default_color;
use belvedere_internal::terrain::{Map, Terrain};
use godot::prelude::*;

pub(super) fn rgb(color: Color) -> Rgb {
    [color.r8(), color.g8(), color.b8()]
}

/// The value, the label and the colour of each entry.
type Palette = Vec<(i32, String, Rgb)>;

/// The value that a full mask is exported as.
const FULL_MASK: u8 = 255;
const BLACK: Rgb = [0; 3];
const WHITE: Rgb = [255; 3];

impl TerrainControlLayers {
    /// Returns the biomes, masks and channels of a terrain built from these layers.
    pub fn exported_channels(&self, terrain: &Terrain) -> Vec<Channel> {
        terrain.map_names().into_iter().filter_map(|map| self.exported_channel(terrain, map)).collect()
    }

    /// Returns `None` for a map that is not exported as a channel.
    fn exported_channel(&self, terrain: &Terrain, map: String) -> Option<Channel> {
        let name = map.split_once(':').map_or("biome", |(_, name)| name).to_owned();
        match terrain.map_named(&map)? {
            Map::BiomeId => Some(Channel { name, map, gain: 1.0, wide: false, palette: self.biome_palette() }),
            Map::Mask(index) => Some(mask_channel(name, map, rgb(self.get_mask_color(index as i32)))),
            Map::RailMask(_) | Map::PlatformMask(_) => Some(mask_channel(name, map, WHITE)),
            Map::Channel(_) => {
                let channel =
                    self.channels.iter_shared().flatten().find(|channel| channel.get_name() == name.as_str())?;
                let channel = channel.bind();
                Some(Channel { name, map, gain: 1.0, wide: channel.bits > 8, palette: channel_palette(&channel) })
            }
            _ => None,
        }
    }

    fn biome_palette(&self) -> Palette {
        let biomes = (0..).zip(self.biomes.iter_shared()).filter_map(|(id, biome)| Some((id, biome?)));
        biomes.map(|(id, biome)| (id, biome.get_name().into(), rgb(biome.bind().color))).collect()
    }
}

fn mask_channel(name: String, map: String, color: Rgb) -> Channel {
    let palette = vec![(0, "none".into(), BLACK), (FULL_MASK.into(), name.clone(), color)];
    Channel { name, map, gain: FULL_MASK.into(), wide: false, palette }
}

fn channel_palette(channel: &TerrainChannel) -> Palette {
    let swatch = |(place, &value): (usize, &i32)| {
        let color = channel.colors.get(place).map_or(default_color(value as u8), rgb);
        let label = channel.labels.get(place).map_or(value.to_string(), String::from);
        (value, label, color)
    };
    channel.values.as_slice().iter().enumerate().map(swatch).collect()
}
