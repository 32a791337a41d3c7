//! A stroke on the control layers, and its record.

use super::TerrainControlPainter as Painter;
use crate::control::{Address, Inks, TerrainControlLayers, TerrainControlMap};
use crate::generator::TerrainGenerator;
use crate::workers;
use belvedere_core::paint::brush::{Brush, Falloff};
use belvedere_core::paint::stroke::{Ink, Patch, Stroke};
use belvedere_core::paint::{ControlMap, NO_LIMIT};
use glam::DVec2;
use godot::prelude::*;

/// The properties of the layers that making a map can change.
const LAYOUT: [&str; 3] = ["maps", "mask_names", "mask_height_offsets"];

/// What a stroke painted on, and what it had to make first.
struct Target {
    layers: Gd<TerrainControlLayers>,
    /// The terrain that was given new layers.
    created_for: Option<Gd<TerrainGenerator>>,
    /// The values of [`LAYOUT`] before and after, if a map was made or taken over from a texture.
    layout: Option<[[Variant; 3]; 2]>,
}

pub struct Painting {
    target: Target,
    /// Each map, as it was before, and the stroke on it.
    parts: Vec<(Gd<TerrainControlMap>, ControlMap, Stroke)>,
    mode: i32,
}

/// For the modes that paint masks.
pub fn mask_ink(painter: &Painter) -> Option<Ink> {
    match painter.mode {
        Painter::MODE_MASK | Painter::MODE_MASK_FILL => Some(coverage(painter)),
        Painter::MODE_MASK_SMOOTH => Some(Ink::Smooth),
        _ => None,
    }
}

fn coverage(painter: &Painter) -> Ink {
    Ink::Value(if painter.invert { 0 } else { 255 })
}

fn inks(painter: &Painter, layers: &mut TerrainControlLayers, extent: DVec2) -> Result<Inks, String> {
    let value = |paint: u16, erase: u16| Ink::Value(if painter.invert { erase } else { paint });
    let (address, ink) = match painter.mode {
        Painter::MODE_BIOME => match u8::try_from(painter.biome_id) {
            Ok(id) => (Address::Biome, value(id.into(), 0)),
            Err(_) => return Err(format!("biome_id is {}. Set it between 0 and 255.", painter.biome_id)),
        },
        Painter::MODE_SLOPE_LIMIT => match painter.slope_limit_degrees {
            degrees @ 0.0..=90.0 => (Address::SlopeLimit, value((degrees * 100.0).round() as u16, NO_LIMIT)),
            degrees => return Err(format!("slope_limit_degrees is {degrees}. Set it between 0 and 90.")),
        },
        Painter::MODE_SLOPE_LIMIT_SMOOTH => (Address::SlopeLimit, Ink::Smooth),
        Painter::MODE_TEXTURE | Painter::MODE_TEXTURE_FILL => {
            return layers.texture_inks(painter.texture_index, coverage(painter));
        }
        Painter::MODE_TEXTURE_SMOOTH => return layers.texture_inks(painter.texture_index, Ink::Smooth),
        Painter::MODE_RESTORE_AUTO => return layers.restored_inks(coverage(painter)),
        Painter::MODE_CHANNEL => {
            return layers.channel_inks(painter.channel_index, if painter.invert { 0 } else { painter.channel_value });
        }
        mode => (
            Address::Mask(painter.mask_index as usize),
            mask_ink(painter).ok_or(format!("mode is {mode}. Set it to one of the MODE constants."))?,
        ),
    };
    Ok(vec![(layers.paintable(address, extent)?, ink)])
}

impl Painting {
    pub fn begin(painter: &Painter, mut terrain: Gd<TerrainGenerator>) -> Result<Self, String> {
        let (extent, known) = (terrain.bind().planned_lattice().extent(), terrain.bind().control_layers.clone());
        let mut layers = known.clone().unwrap_or_else(TerrainControlLayers::new_gd);
        let layout = |layers: &Gd<TerrainControlLayers>| LAYOUT.map(|property| layers.get(property));
        let old = layout(&layers);
        let inks = inks(painter, &mut layers.bind_mut(), extent)?;
        let new = layout(&layers);
        terrain.bind_mut().control_layers = Some(layers.clone());

        let part = |(map, ink): (Gd<TerrainControlMap>, Ink)| {
            let mut held = map.clone();
            let mut bound = held.bind_mut();
            let pixels = bound.pixels.value.as_mut()?;
            let before = pixels.clone();
            TerrainControlLayers::fit(pixels, extent);
            Some((map, before, Stroke::new(pixels, ink)))
        };
        let target = Target {
            layers,
            created_for: known.is_none().then_some(terrain),
            layout: (old != new).then_some([old, new]),
        };
        Ok(Self { target, parts: inks.into_iter().filter_map(part).collect(), mode: painter.mode })
    }

    pub fn extend(&mut self, brush: &Brush, position: DVec2, pressure: f32) {
        let (brush, pressure) = match self.mode {
            Painter::MODE_MASK_FILL | Painter::MODE_TEXTURE_FILL => {
                (Brush { falloff: Falloff::Flat, ..*brush }, pressure)
            }
            // A whole number is either there or not.
            Painter::MODE_CHANNEL => (Brush { falloff: Falloff::Flat, opacity: 1.0, ..*brush }, 1.0),
            _ => (*brush, pressure),
        };
        for (map, _, stroke) in &mut self.parts {
            if let Some(pixels) = &mut map.bind_mut().pixels.value {
                workers::run(|| stroke.extend(pixels, &brush, position, pressure));
            }
        }
    }

    pub fn lift(&mut self) {
        self.parts.iter_mut().for_each(|(_, _, stroke)| stroke.lift());
    }

    pub fn finish(self) -> Painted {
        let patch = |(map, before, _): (Gd<TerrainControlMap>, ControlMap, Stroke)| {
            let patch = Patch::between(&before, map.bind().pixels.value.as_ref().unwrap_or(&before));
            (map, patch)
        };
        self.target.layers.clone().emit_changed();
        Painted { target: self.target, patches: self.parts.into_iter().map(patch).collect() }
    }
}

pub struct Painted {
    target: Target,
    patches: Vec<(Gd<TerrainControlMap>, Patch)>,
}

impl Painted {
    pub fn apply(&self, forward: bool) {
        for (map, patch) in &self.patches {
            if !map.clone().bind_mut().pixels.value.as_mut().is_some_and(|pixels| patch.apply(pixels, forward)) {
                return godot_error!(
                    "The stroke was made at another resolution, so it was left as it is. Set that resolution again first."
                );
            }
        }
        let mut layers = self.target.layers.clone();
        if let Some(layout) = &self.target.layout {
            LAYOUT.iter().zip(&layout[usize::from(forward)]).for_each(|(property, value)| layers.set(*property, value));
        }
        if let Some(mut terrain) = self.target.created_for.clone().filter(Gd::is_instance_valid) {
            terrain.bind_mut().control_layers = forward.then(|| layers.clone());
        }
        layers.emit_changed();
    }

    pub fn is_empty(&self) -> bool {
        self.patches.iter().all(|(_, patch)| patch.is_empty()) && self.target.layout.is_none()
    }

    pub fn byte_size(&self) -> usize {
        self.patches.iter().map(|(_, patch)| patch.byte_size()).sum()
    }
}
