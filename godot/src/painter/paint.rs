//! A stroke on the control layers, and its record.

use super::TerrainControlPainter as Painter;
use crate::control::{Address, Inks, MadeMap, TerrainControlLayers};
use crate::control_map::TerrainControlMap;
use crate::generator::TerrainGenerator;
use crate::{aftermath, threads, workers};
use belvedere_internal::model::controls::{ControlMap, NO_LIMIT};
use belvedere_internal::tools::brush::{Brush, Falloff};
use belvedere_internal::tools::draft::Draft;
use belvedere_internal::tools::paint::{Ink, Patch, Stroke};
use glam::DVec2;
use godot::prelude::*;
use std::sync::Arc;

/// What a stroke painted on, and what it had to make first.
struct Target {
    layers: Gd<TerrainControlLayers>,
    /// The terrain that was given new layers.
    created_for: Option<Gd<TerrainGenerator>>,
    made: Option<MadeMap>,
}

/// The stroke on one map.
struct Part {
    map: Gd<TerrainControlMap>,
    /// The map before and after it was widened to cover the terrain, if it had to be.
    widening: Option<[ControlMap; 2]>,
    draft: Draft<ControlMap>,
    stroke: Stroke,
    _in_use: Arc<()>,
}

pub struct Painting {
    target: Target,
    parts: Vec<Part>,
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

fn inks(
    painter: &Painter,
    layers: &mut Gd<TerrainControlLayers>,
    extent: DVec2,
) -> Result<(Inks, Option<MadeMap>), String> {
    if let Some(refusal) = layers.bind().refusal() {
        return Err(refusal);
    }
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
            return Ok((layers.bind().texture_inks(painter.texture_index, coverage(painter))?, None));
        }
        Painter::MODE_TEXTURE_SMOOTH => {
            return Ok((layers.bind().texture_inks(painter.texture_index, Ink::Smooth)?, None));
        }
        Painter::MODE_RESTORE_AUTO => {
            return Ok((TerrainControlLayers::restored_inks(layers, coverage(painter))?, None));
        }
        Painter::MODE_CHANNEL => {
            let value = if painter.invert { 0 } else { painter.channel_value };
            return Ok((layers.bind().channel_inks(painter.channel_index, value)?, None));
        }
        mode => (
            Address::Mask(painter.mask_index as usize),
            mask_ink(painter).ok_or(format!("mode is {mode}. Set it to one of the MODE constants."))?,
        ),
    };
    let (map, made) = threads::alone(layers, |layers| layers.paintable(address, extent))?;
    Ok((vec![(map, ink)], made))
}

impl Part {
    fn begin(map: Gd<TerrainControlMap>, ink: Ink, extent: DVec2) -> Option<Self> {
        let [before, fitted] = map.bind().pixels.change(|pixels| {
            let before = pixels.clone();
            TerrainControlLayers::fit(pixels, extent);
            [before, pixels.clone()]
        })?;
        let in_use = map.bind().in_use.clone();
        Some(Self {
            map,
            draft: Draft::new(&fitted),
            stroke: Stroke::new(&fitted, ink),
            widening: (before != fitted).then_some([before, fitted]),
            _in_use: in_use,
        })
    }

    fn finish(self) -> Option<PaintedMap> {
        let after = self.map.bind().pixels.value()?;
        let before = self.draft.finish(&after);
        // If the map was resized under the stroke, there is nothing that an undo could go back to.
        let patch = Patch::between(if before.size() == after.size() { &before } else { &after }, &after);
        Some(PaintedMap { map: self.map, widening: self.widening, patch })
    }
}

impl Painting {
    pub fn begin(painter: &Painter, mut terrain: Gd<TerrainGenerator>) -> Result<Self, String> {
        let extent = terrain.bind().planned_lattice().extent();
        let known = terrain.bind().control_layers.clone();
        let mut layers = known.clone().unwrap_or_else(TerrainControlLayers::new_gd);
        let (inks, made) = inks(painter, &mut layers, extent)?;
        if known.is_none() {
            terrain.bind_mut().control_layers = Some(layers.clone());
        }
        Ok(Self {
            target: Target { layers, created_for: known.is_none().then_some(terrain), made },
            parts: inks.into_iter().filter_map(|(map, ink)| Part::begin(map, ink, extent)).collect(),
            mode: painter.mode,
        })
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
        for Part { map, draft, stroke, .. } in &mut self.parts {
            map.bind().pixels.change(|shared| {
                workers::run(|| draft.step(shared, |pixels| stroke.extend(pixels, &brush, position, pressure)));
            });
        }
    }

    pub fn lift(&mut self) {
        self.parts.iter_mut().for_each(|part| part.stroke.lift());
    }

    pub fn finish(self) -> Painted {
        aftermath::emit_changed(&self.target.layers);
        Painted { target: self.target, maps: self.parts.into_iter().filter_map(Part::finish).collect() }
    }
}

struct PaintedMap {
    map: Gd<TerrainControlMap>,
    widening: Option<[ControlMap; 2]>,
    patch: Patch,
}

impl PaintedMap {
    /// Returns the map as it would be after an undo or a redo, unless it has been resized since.
    fn applied(&self, forward: bool) -> Option<ControlMap> {
        let mut pixels = self.map.bind().pixels.value()?;
        // A map stays wide if anyone else has painted on it since.
        let resize = |pixels: &mut ControlMap, from: usize, to: usize| {
            if let Some(sides) = self.widening.as_ref().filter(|sides| sides[from] == *pixels) {
                pixels.clone_from(&sides[to]);
            }
        };
        if forward {
            resize(&mut pixels, 0, 1);
        }
        self.patch.apply_among_others(&mut pixels, forward).then_some(())?;
        if !forward {
            resize(&mut pixels, 1, 0);
        }
        Some(pixels)
    }
}

pub struct Painted {
    target: Target,
    maps: Vec<PaintedMap>,
}

impl Painted {
    pub fn apply(&self, forward: bool) -> bool {
        let Some(results) = self.maps.iter().map(|painted| painted.applied(forward)).collect::<Option<Vec<_>>>() else {
            godot_error!(
                "The stroke was made at another resolution, so it was left as it is. Set that resolution again first."
            );
            return false;
        };
        for (painted, result) in self.maps.iter().zip(results) {
            painted.map.bind().pixels.change(|pixels| *pixels = result);
        }
        let Target { layers, created_for, made } = &self.target;
        match made {
            Some(made) if forward => threads::alone(layers, |layers| layers.put_in(made)),
            Some(made) => threads::alone(layers, |layers| layers.take_out(made)),
            None => {}
        }
        if let Some(mut terrain) = aftermath::alive(created_for) {
            let held = &mut terrain.bind_mut().control_layers;
            if forward {
                held.get_or_insert_with(|| layers.clone());
            } else {
                held.take_if(|held| held == layers && layers.bind().is_blank());
            }
        }
        aftermath::emit_changed(layers);
        true
    }

    pub fn is_empty(&self) -> bool {
        self.target.made.is_none()
            && self.maps.iter().all(|painted| painted.patch.is_empty() && painted.widening.is_none())
    }

    pub fn byte_size(&self) -> usize {
        self.maps.iter().map(|painted| painted.patch.byte_size()).sum()
    }
}
