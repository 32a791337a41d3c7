//! Reads the textures and the channels, each of which holds its own paint.

use super::TerrainControlLayers;
use crate::control_map::TerrainControlMap;
use crate::list::List;
use crate::texture::TerrainTexture;
use crate::{lost, threads};
use belvedere_internal::grid::Raster;
use belvedere_internal::model::controls::{Channel, ControlMap, Controls, TextureSlot};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::dressing::{Dressing, Placing};
use belvedere_internal::model::map_names::MapNames;
use godot::prelude::*;

/// Copies of textures or channels, each with its own paint. A stand-in stays, so that its file is still named.
pub fn copies<T: Inherits<Resource>>(originals: &List<Option<Gd<T>>>) -> List<Option<Gd<T>>> {
    let copy = |original: Gd<T>| match lost::is_lost(original.upcast_ref()) {
        true => Some(original),
        false => original.upcast::<Resource>().call("duplicate", &[]).try_to().ok(),
    };
    originals.iter_shared().map(|original| copy(original?)).collect()
}

fn pixels(map: Option<&Gd<TerrainControlMap>>, name: &str, found: &mut Vec<Diagnostic>) -> Option<ControlMap> {
    let map = map?.bind();
    found.extend(map.damage(name).map(|message| Diagnostic::new(Code::BadData, message)));
    map.pixels.value()
}

fn coverage(map: Option<ControlMap>) -> Option<Raster<u8>> {
    if let ControlMap::Mask(raster) = map? { Some(raster) } else { None }
}

/// The map that a texture follows. If that has been renamed, the texture is given the new name.
fn followed_map(texture: &mut Gd<TerrainTexture>, names: &MapNames) -> String {
    let written = texture.bind().auto_map.to_string();
    let current = threads::lock(&texture.bind().auto_map_reference).follow(&written, names);
    // A texture in a file of its own may serve other control layers, where the old name still holds.
    if current != written && texture.is_built_in() {
        texture.bind_mut().auto_map = GString::from(&current);
    }
    current
}

/// `index` is that of its slot. A rule on a map that has been renamed is given the new name, as the texture is.
fn placing_of(texture: &Gd<TerrainTexture>, index: usize, names: &MapNames, found: &mut Vec<Diagnostic>) -> Placing {
    let mut placing = texture.bind().placing();
    placing.name =
        Some(texture.get_name().to_string()).filter(|name| !name.is_empty()).unwrap_or(format!("Texture {index}"));
    let resources: Vec<_> = texture.bind().auto_rules.iter_shared().enumerate().collect();
    for (place, resource) in resources.into_iter().filter(|_| placing.is_automatic) {
        let Some(mut resource) = resource else { continue };
        found.extend(lost::diagnose(resource.upcast_ref(), || format!("textures[{index}].auto_rules[{place}]")));
        let rule = resource.bind().read(names);
        if resource.bind().map != rule.map.as_str() && resource.is_built_in() && texture.is_built_in() {
            resource.bind_mut().map = GString::from(&rule.map);
        }
        placing.rules.push(rule);
    }
    placing
}

impl TerrainControlLayers {
    /// The textures and the channels, by the names that the files of their paint get.
    pub fn dressing(&self) -> Vec<(String, Gd<Resource>)> {
        fn named<T: Inherits<Resource>>(kind: &str, list: &List<Option<Gd<T>>>) -> Vec<(String, Gd<Resource>)> {
            let entries = list.iter_shared().enumerate();
            entries.filter_map(|(index, entry)| Some((format!("{kind}_{index}"), entry?.upcast()))).collect()
        }
        [named("texture", &self.textures), named("channel", &self.channels)].concat()
    }

    pub(super) fn read_dressing(
        &self,
        controls: &mut Controls,
        dressing: &mut Dressing,
        names: &MapNames,
        found: &mut Vec<Diagnostic>,
    ) {
        controls.restored = coverage(pixels(self.restored.as_ref(), "the restored areas", found));
        for (index, texture) in self.textures.iter_shared().enumerate() {
            let placing = texture.as_ref().map(|texture| placing_of(texture, index, names, found));
            dressing.placings.push(placing.unwrap_or_default());
            let slot = texture.map(|mut texture| {
                found.extend(lost::diagnose(texture.upcast_ref(), || format!("textures[{index}]")));
                let map = followed_map(&mut texture, names);
                let texture = texture.bind();
                TextureSlot {
                    biomes: if texture.auto_enabled { texture.auto_biomes.to_vec() } else { Vec::new() },
                    map: if texture.auto_enabled { map } else { String::new() },
                    paint: coverage(pixels(texture.paint.as_ref(), "a texture", found))
                        .filter(|_| texture.paint_visible),
                    carve_depth: texture.paint_carve_depth as f32,
                    cave_paint_id: if texture.paint_visible { texture.cave_paint_id } else { 0 },
                }
            });
            controls.textures.push(slot.unwrap_or_default());
        }
        for (index, channel) in self.channels.iter_shared().enumerate() {
            let Some(channel) = channel else { continue };
            found.extend(lost::diagnose(channel.upcast_ref(), || format!("channels[{index}]")));
            let raster = match pixels(channel.bind().paint.as_ref(), "a channel", found) {
                Some(ControlMap::Channel(raster)) => Some(raster),
                _ => None,
            };
            controls.channels.push(Channel { name: channel.get_name().into(), raster });
        }
    }
}
