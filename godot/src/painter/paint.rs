//! A stroke on the control layers, and its record.

use super::TerrainControlPainter as Painter;
use crate::control::{Address, TerrainControlLayers, TerrainControlMap};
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
    map: Gd<TerrainControlMap>,
    /// The terrain that was given new layers.
    created_for: Option<Gd<TerrainGenerator>>,
    /// The values of [`LAYOUT`] before and after, if the map was made or taken over from a texture.
    layout: Option<[[Variant; 3]; 2]>,
}

pub struct Painting {
    target: Target,
    before: ControlMap,
    stroke: Stroke,
    fills: bool,
}

pub fn ink(painter: &Painter) -> Result<(Address, Ink), String> {
    let value = |paint: u16, erase: u16| Ink::Value(if painter.invert { erase } else { paint });
    let mask = Address::Mask(painter.mask_index as usize);
    match painter.mode {
        Painter::MODE_BIOME => match u8::try_from(painter.biome_id) {
            Ok(id) => Ok((Address::Biome, value(id.into(), 0))),
            Err(_) => Err(format!("biome_id is {}. Set it between 0 and 255.", painter.biome_id)),
        },
        Painter::MODE_SLOPE_LIMIT => match painter.slope_limit_degrees {
            degrees @ 0.0..=90.0 => Ok((Address::SlopeLimit, value((degrees * 100.0).round() as u16, NO_LIMIT))),
            degrees => Err(format!("slope_limit_degrees is {degrees}. Set it between 0 and 90.")),
        },
        Painter::MODE_SLOPE_LIMIT_SMOOTH => Ok((Address::SlopeLimit, Ink::Smooth)),
        Painter::MODE_MASK | Painter::MODE_MASK_FILL => Ok((mask, value(255, 0))),
        Painter::MODE_MASK_SMOOTH => Ok((mask, Ink::Smooth)),
        mode => Err(format!("mode is {mode}. Set it to one of the MODE constants.")),
    }
}

impl Painting {
    pub fn begin(painter: &Painter, mut terrain: Gd<TerrainGenerator>) -> Result<Self, String> {
        let ((address, ink), extent) = (ink(painter)?, terrain.bind().planned_lattice().extent());
        let known = terrain.bind().control_layers.clone();
        let mut layers = known.clone().unwrap_or_else(TerrainControlLayers::new_gd);
        let layout = |layers: &Gd<TerrainControlLayers>| LAYOUT.map(|property| layers.get(property));
        let old = layout(&layers);
        let mut map = layers.bind_mut().paintable(address, extent)?;
        let new = layout(&layers);
        terrain.bind_mut().control_layers = Some(layers.clone());

        let mut bound = map.bind_mut();
        let pixels = bound.pixels.value.as_mut().ok_or("The map has no pixels. Clear it.")?;
        let before = pixels.clone();
        TerrainControlLayers::fit(pixels, extent);
        let stroke = Stroke::new(pixels, ink);
        drop(bound);
        let target = Target {
            layers,
            map,
            created_for: known.is_none().then_some(terrain),
            layout: (old != new).then_some([old, new]),
        };
        Ok(Self { target, before, stroke, fills: painter.mode == Painter::MODE_MASK_FILL })
    }

    pub fn extend(&mut self, brush: &Brush, position: DVec2, pressure: f32) {
        let (brush, stroke) =
            (if self.fills { Brush { falloff: Falloff::Flat, ..*brush } } else { *brush }, &mut self.stroke);
        if let Some(pixels) = &mut self.target.map.bind_mut().pixels.value {
            workers::run(|| stroke.extend(pixels, &brush, position, pressure));
        }
    }

    pub fn lift(&mut self) {
        self.stroke.lift();
    }

    pub fn finish(self) -> Painted {
        let patch = Patch::between(&self.before, self.target.map.bind().pixels.value.as_ref().unwrap_or(&self.before));
        self.target.layers.clone().emit_changed();
        Painted { target: self.target, patch }
    }
}

pub struct Painted {
    target: Target,
    patch: Patch,
}

impl Painted {
    pub fn apply(&self, forward: bool) {
        let (mut layers, mut map) = (self.target.layers.clone(), self.target.map.clone());
        if !map.bind_mut().pixels.value.as_mut().is_some_and(|pixels| self.patch.apply(pixels, forward)) {
            return godot_error!(
                "The stroke was made at another resolution, so it was left as it is. Set that resolution again first."
            );
        }
        if let Some(layout) = &self.target.layout {
            LAYOUT.iter().zip(&layout[usize::from(forward)]).for_each(|(property, value)| layers.set(*property, value));
        }
        if let Some(mut terrain) = self.target.created_for.clone().filter(Gd::is_instance_valid) {
            terrain.bind_mut().control_layers = forward.then(|| layers.clone());
        }
        layers.emit_changed();
    }

    pub fn is_empty(&self) -> bool {
        self.patch.is_empty() && self.target.layout.is_none()
    }

    pub fn byte_size(&self) -> usize {
        self.patch.byte_size()
    }
}
