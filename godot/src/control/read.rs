//! Reads the control layers into the core's plain data.

use super::{Address, TerrainControlLayers};
use belvedere_core::diagnostic::{Code, Diagnostic};
use belvedere_core::paint::{Biome, BiomeShape, ControlMap, Controls, Mask};
use godot::classes::Curve;
use godot::prelude::*;

impl TerrainControlLayers {
    pub fn read(&self, found: &mut Vec<Diagnostic>) -> Controls {
        let mut controls = Controls { blend_distance: self.biome_blend_distance as f32, ..Controls::default() };
        self.read_maps(&mut controls, found);
        self.read_dressing(&mut controls, found);
        let mut profile = |curve: &Option<Gd<Curve>>, owner: &dyn Fn() -> String| {
            self.profiles.borrow_mut().of(curve.as_ref()).unwrap_or_else(|()| {
                let message = format!(
                    "The height_profile of {} is not a number everywhere, so it is ignored. Reset its points.",
                    owner()
                );
                found.push(Diagnostic::new(Code::BadCurve, message));
                None
            })
        };
        controls.profile = profile(&self.height_profile, &|| "the control layers".into());
        for (id, biome) in self.biomes.iter_shared().enumerate() {
            controls.biomes.push(biome.map(|biome| {
                let biome = biome.bind();
                let profile = profile(&biome.height_profile, &|| format!("biome {id}"));
                Biome {
                    color: [biome.color.r, biome.color.g, biome.color.b].map(|channel| (channel * 255.0 + 0.5) as u8),
                    shape: BiomeShape { profile, scale: biome.height_scale as f32, offset: biome.height_offset as f32 },
                }
            }));
        }
        controls
    }

    fn read_maps(&self, controls: &mut Controls, found: &mut Vec<Diagnostic>) {
        let mut slots = self.slots();
        found.extend(slots.refusal().map(|message| Diagnostic::new(Code::BadData, message)));
        let readable = slots.refusal().is_none();
        for (address, slot) in slots.iter_mut() {
            let pixels = slot.pixels(address.kind(), self.id());
            found.extend(slot.diagnose(address.kind(), &address.name()));
            match (address, pixels) {
                (Address::Mask(_), _) if slot.vacant => controls.masks.push(Mask::default()),
                (Address::Mask(index), pixels) => {
                    if slot.is_empty() {
                        let message = format!(
                            "{} is empty, so it is zero everywhere. Paint it, assign a texture, or remove it.",
                            address.name()
                        );
                        found.push(Diagnostic::new(Code::BadTexture, message));
                    }
                    let name = self.mask_names.get(index).filter(|name| !name.is_empty());
                    controls.masks.push(Mask {
                        name: name.map_or(format!("mask_{index}"), String::from),
                        raster: if let Some(ControlMap::Mask(raster)) = pixels { Some(raster) } else { None },
                        height_offset: self.mask_height_offsets.get(index).unwrap_or_default(),
                    });
                }
                (_, Some(ControlMap::Biome(raster))) => controls.biome_map = Some(raster),
                (_, Some(ControlMap::SlopeLimit(raster))) => controls.slope_limit_map = Some(raster),
                _ => {}
            }
        }
        let (names, masks) = (self.mask_names.len(), controls.masks.len());
        if names > masks && readable {
            let message = format!(
                "mask_names has {names} entries for {masks} masks. Remove the spare names, or add their masks."
            );
            found.push(Diagnostic::new(Code::BadSetting, message));
        }
    }
}
