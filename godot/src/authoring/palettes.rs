//! New biomes, masks and channels, and the names of those that have none.

use super::TerrainAuthoring;
use crate::channel::TerrainChannel;
use crate::control::{HUE_STEP, TerrainControlLayers};
use crate::list::List;
use belvedere_internal::model::controls::{MAX_MASKS, default_mask_name};
use godot::prelude::*;

/// The palette offers this many biomes before there are any, and the first stroke makes them.
const FIRST_BIOMES: i32 = 2;

type Layers = Option<Gd<TerrainControlLayers>>;

fn default_biome_name(id: i32) -> GString {
    if id == 0 { "Ground".into() } else { GString::from(&format!("Biome {id}")) }
}

/// Returns the index of a mask that may be labelled. Until there is a mask, the palette offers a first, which is made here.
fn mask_to_label(layers: &Gd<TerrainControlLayers>, index: i32) -> Option<usize> {
    if layers.bind().get_mask_indexes().is_empty() {
        TerrainAuthoring::_add_mask(Some(layers.clone()));
    }
    usize::try_from(index).ok().filter(|&index| index < MAX_MASKS)
}

#[godot_api(secondary)]
impl TerrainAuthoring {
    /// Internal: the ids of the biomes that the palette offers.
    #[func]
    pub(super) fn _get_biome_ids(layers: Layers) -> PackedInt32Array {
        match layers.filter(|layers| !layers.bind().biomes.is_empty()) {
            Some(layers) => {
                (0..).zip(layers.bind().biomes.iter_shared()).filter_map(|(id, biome)| biome.and(Some(id))).collect()
            }
            None => (0..FIRST_BIOMES).collect(),
        }
    }

    /// Internal: what a biome is called, whether or not it has an entry.
    #[func]
    pub(super) fn _get_biome_name(layers: Layers, id: i32) -> GString {
        let name = layers.and_then(|layers| layers.bind().biomes.entry(id)).map(|biome| biome.get_name());
        name.filter(|name| !name.is_empty()).unwrap_or_else(|| default_biome_name(id))
    }

    /// Internal: gives layers with no biomes the ones that the palette has been offering.
    #[func]
    fn _add_first_biomes(layers: Layers) {
        let Some(mut layers) = layers.filter(|layers| layers.bind().biomes.is_empty()) else { return };
        for id in 0..FIRST_BIOMES {
            layers.bind_mut().add_biome(default_biome_name(id));
        }
    }

    /// Internal: adds a biome under its default name, and returns its id or -1.
    #[func]
    fn _add_biome(layers: Layers) -> i32 {
        Self::_add_first_biomes(layers.clone());
        let Some(mut layers) = layers else { return -1 };
        let name = default_biome_name(layers.bind().biomes.len() as i32);
        layers.bind_mut().add_biome(name)
    }

    /// Internal: what a mask is called, whether or not it exists yet.
    #[func]
    fn _get_mask_name(layers: Layers, index: i32) -> GString {
        let name = layers.and_then(|layers| layers.bind().get_mask_names().get(usize::try_from(index).ok()?));
        name.filter(|name| !name.is_empty()).unwrap_or_else(|| GString::from(&default_mask_name(index as usize)))
    }

    /// Internal: adds a mask under its default name, and returns its index or -1.
    #[func]
    fn _add_mask(layers: Layers) -> i32 {
        let Some(layers) = layers else { return -1 };
        let name = default_mask_name(layers.bind().get_mask_indexes().len());
        TerrainControlLayers::add_mask(layers, GString::from(&name))
    }

    /// Internal: sets one entry of `mask_names`, in a new array.
    #[func]
    fn _rename_mask(layers: Layers, index: i32, name: GString) {
        let Some(mut layers) = layers else { return };
        let Some(index) = mask_to_label(&layers, index) else { return };
        let mut names: Vec<_> = layers.bind().get_mask_names().iter_shared().collect();
        names.resize(names.len().max(index + 1), GString::new());
        names[index] = name;
        layers.bind_mut().set_mask_names(names.into_iter().collect::<List<_>>());
    }

    /// Internal: sets one entry of `mask_colors`. The masks before it keep the colours that they had.
    #[func]
    fn _recolor_mask(layers: Layers, index: i32, color: Color) {
        let Some(mut layers) = layers else { return };
        let Some(index) = mask_to_label(&layers, index) else { return };
        let count = layers.bind().get_mask_colors().len().max(index + 1);
        let mut colors: PackedColorArray = (0..count as i32).map(|mask| layers.bind().get_mask_color(mask)).collect();
        colors[index] = color;
        layers.bind_mut().set_mask_colors(colors);
    }

    /// Internal: a channel with one value, and a name that no other has.
    #[func]
    fn _make_channel(layers: Layers) -> Gd<TerrainChannel> {
        let channels: Vec<_> = layers.map(|layers| layers.bind().channels.iter_shared().collect()).unwrap_or_default();
        let is_free = |name: &String| channels.iter().flatten().all(|channel| channel.get_name() != name.as_str());
        let mut names = (channels.len()..).map(|number| format!("channel_{number}"));
        let mut channel = TerrainChannel::new_gd();
        channel.set_name(&names.find(is_free).unwrap_or_default());
        for (property, value) in Self::_get_longer_palette(Some(channel.clone())).iter_shared() {
            channel.set(&property.to_string(), &value);
        }
        channel
    }

    /// Internal: a channel's palette with one more value, by property.
    #[func]
    fn _get_longer_palette(channel: Option<Gd<TerrainChannel>>) -> VarDictionary {
        let Some(channel) = channel else { return VarDictionary::new() };
        let channel = channel.bind();
        let value = channel.values.as_slice().iter().max().map_or(1, |last| last.saturating_add(1));
        let mut values = channel.values.clone();
        let mut labels = channel.labels.clone();
        let mut colors = channel.colors.clone();
        values.push(value);
        labels.push(&format!("Value {value}"));
        colors.push(Color::from_hsv((f64::from(value) * HUE_STEP).rem_euclid(1.0), 0.65, 0.95));
        vdict! { "values" => &values, "labels" => &labels, "colors" => &colors }
    }
}
