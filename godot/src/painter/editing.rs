//! Begins a stroke on an edit layer.

use super::TerrainControlPainter as Painter;
use super::carve::{self, Digging};
use super::open::OpenStroke;
use super::part::Part;
use super::stroke::Undo;
use crate::convert::ivec2;
use crate::edit_layer::TerrainEditLayer;
use crate::generator::TerrainGenerator;
use crate::{threads, workers};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::layer::{Edit, Layer};
use belvedere_internal::terrain::Terrain;
use belvedere_internal::tools::carve::Carver;
use belvedere_internal::tools::cave_stroke::CaveStroke;
use belvedere_internal::tools::mask::MaskPainting;
use belvedere_internal::tools::paint::Ink;
use belvedere_internal::tools::sculpt::{Sculpting, Sculptor};
use belvedere_internal::tools::stroke::Stroke;
use godot::prelude::*;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A stroke is refused on a layer whose alpha has a magnitude outside this range.
const USABLE_ALPHAS: RangeInclusive<f32> = 0.01..=100.0;

type LayerStroke = Box<dyn Stroke<Canvas = Layer>>;

/// The property of a layer that fades what a stroke makes.
#[derive(Clone, Copy)]
enum Fade {
    Height,
    Weight,
    Nothing,
}

/// Returns the painter's layer, or else the topmost that takes the brush.
pub fn chosen_layer(painter: &Painter, terrain: &Gd<TerrainGenerator>) -> Option<Gd<TerrainEditLayer>> {
    let is_open = |layer: &Gd<TerrainEditLayer>| layer.bind().get_refusal().is_empty();
    painter.edit_layer.clone().or_else(|| terrain.bind().edit_layers.iter_shared().flatten().filter(is_open).last())
}

pub fn sculpt(painter: &Painter, terrain: Gd<TerrainGenerator>, sculptor: Sculptor) -> Result<OpenStroke, String> {
    let built = terrain.bind().shared_terrain();
    begin(painter, terrain, Fade::Height, |inputs, edit| {
        Ok(Box::new(workers::run(|| Sculpting::new(inputs, built.as_deref(), edit, sculptor))))
    })
}

pub fn carve(painter: &Painter, terrain: Gd<TerrainGenerator>, carver: Carver) -> Result<OpenStroke, String> {
    let carver = carve::with_texture_id(painter, &terrain, carver)?;
    if let Some(refusal) = carve::lack_of_room(painter, &terrain, carver) {
        return Err(refusal);
    }
    let seen = terrain.bind().shared_terrain();
    let fade = if matches!(carver, Carver::Texture { .. }) { Fade::Weight } else { Fade::Nothing };
    let stroke = begin(painter, terrain, fade, |inputs, edit| {
        Ok(Box::new(workers::run(|| CaveStroke::new(inputs, edit, carver, seen.clone()))))
    })?;
    Ok(OpenStroke { digging: Some(Digging { carver, seen }), ..stroke })
}

pub fn paint_mask(painter: &Painter, terrain: Gd<TerrainGenerator>, ink: Ink) -> Result<OpenStroke, String> {
    let controls = terrain.bind().control_layers.clone();
    begin(painter, terrain, Fade::Weight, |inputs, edit| {
        let index = painter.mask_index as usize;
        let exists = inputs.controls.masks.get(index).is_some_and(|mask| !mask.is_vacant());
        // A mask that only landforms paint is not among the control layers'.
        let controls = controls.filter(|controls| exists && index < controls.bind().mask_keys().by_index.len());
        let controls = controls.ok_or(format!(
            "There is no mask {} for the layer to paint. Add it to the control layers first.",
            painter.mask_index
        ))?;
        let size = ivec2(controls.bind().resolution);
        let key = controls.bind().mask_keys().by_index[index];
        Ok(Box::new(workers::run(|| MaskPainting::new(inputs, edit, index, key, size, ink))))
    })
}

/// Begins on the chosen layer, or on a new one if there is none.
fn begin(
    painter: &Painter,
    mut terrain: Gd<TerrainGenerator>,
    fade: Fade,
    make_stroke: impl FnOnce(&Inputs, &Edit) -> Result<LayerStroke, String>,
) -> Result<OpenStroke, String> {
    let known = chosen_layer(painter, &terrain);
    let layer = known
        .clone()
        .unwrap_or_else(|| TerrainEditLayer::with("Sculpt", TerrainEditLayer::KIND_MANUAL, Layer::default()));
    let mut stroke = OpenStroke::new(terrain.clone(), layer.clone().upcast());
    if known.is_none() {
        let added = AddedLayer { terrain: terrain.clone(), layer: layer.clone() };
        added.apply(true);
        stroke.preparations.push(Box::new(added));
    }
    let opened =
        read_for_stroke(&mut terrain, &layer, fade).and_then(|(inputs, edit)| Ok((make_stroke(&inputs, &edit)?, edit)));
    let (layer_stroke, edit) =
        opened.inspect_err(|_| stroke.preparations.iter().for_each(|added| added.apply(false)))?;
    stroke.parts.push(Part::open(layer, &edit.layer, None, layer_stroke));
    Ok(stroke)
}

/// Checks that a layer takes the brush. Returns the terrain's inputs, and the layer's part in them.
fn read_for_stroke(
    terrain: &mut Gd<TerrainGenerator>,
    layer: &Gd<TerrainEditLayer>,
    fade: Fade,
) -> Result<(Inputs, Edit), String> {
    let refusal = layer.bind().get_refusal();
    if !refusal.is_empty() {
        return Err(refusal.into());
    }
    let name = layer.get_name();
    if !terrain.bind().edit_layers.contains(Some(layer)) {
        return Err(format!(
            "The layer \"{name}\" is not in the terrain's edit_layers. Add it there, or clear edit_layer."
        ));
    }
    let inputs = terrain.bind_mut().snapshot().inputs;
    Terrain::check_resolution(inputs.resolution).map_err(|error| error.to_string())?;
    layer.bind().lay_on(&inputs.lattice());
    let alpha = |edit: &Edit| match fade {
        Fade::Height => edit.height_alpha,
        Fade::Weight => edit.weight_alpha,
        Fade::Nothing => 1.0,
    };
    let property = if matches!(fade, Fade::Height) { "height_alpha" } else { "weight_alpha" };
    let edit = layer.bind().edit_now().filter(|edit| USABLE_ALPHAS.contains(&alpha(edit).abs()));
    Ok((inputs, edit.ok_or(format!("The layer \"{name}\" would not show the stroke. Set its {property} to 1."))?))
}

/// A layer that was put on top of a terrain's for a stroke.
struct AddedLayer {
    terrain: Gd<TerrainGenerator>,
    layer: Gd<TerrainEditLayer>,
}

impl Undo for AddedLayer {
    fn apply(&self, forward: bool) {
        // It stays if another painter has worked on it, or is doing so.
        let is_in_use = threads::alone(&self.layer, |layer| {
            layer.contents.read(Layer::chunk_count) != Some(0) || Arc::strong_count(&layer.in_use) > 1
        });
        if !self.terrain.is_instance_valid() || is_in_use && !forward {
            return;
        }
        let mut terrain = self.terrain.clone();
        let layers = &mut terrain.bind_mut().edit_layers;
        if layers.contains(Some(&self.layer)) != forward {
            let others = layers.iter_shared().filter(|other| other.as_ref() != Some(&self.layer));
            *layers = others.chain(forward.then(|| Some(self.layer.clone()))).collect();
        }
    }
}
