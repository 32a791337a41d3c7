//! A stroke on an edit layer, and its record.

use super::TerrainControlPainter as Painter;
use super::carve::Digging;
use crate::convert::ivec2;
use crate::edit_layer::TerrainEditLayer;
use crate::generator::TerrainGenerator;
use crate::workers;
use belvedere_core::Inputs;
use belvedere_core::cave::Carver;
use belvedere_core::edit::{Edit, Layer, LayerPatch, MaskStroke, Sculpting, Sculptor};
use belvedere_core::paint::brush::{Brush, Falloff};
use belvedere_core::paint::stroke::Ink;
use glam::{DVec3, Vec3Swizzles};
use godot::prelude::*;

enum Work {
    Sculpt(Box<Sculpting>),
    /// With whether it fills to the rim.
    Mask(Box<MaskStroke>, bool),
    Cave(Box<Digging>),
}

pub struct Editing {
    layer: Gd<TerrainEditLayer>,
    /// The terrain that was given the layer for this stroke.
    created_for: Option<Gd<TerrainGenerator>>,
    before: Layer,
    work: Work,
}

/// The property that fades what a stroke makes, and its value.
type Alpha = (&'static str, fn(&Edit) -> f32);

pub fn chosen_layer(painter: &Painter, terrain: &Gd<TerrainGenerator>) -> Option<Gd<TerrainEditLayer>> {
    let open = |layer: &Gd<TerrainEditLayer>| layer.bind().get_refusal().is_empty();
    painter.edit_layer.clone().or_else(|| terrain.bind().edit_layers.iter_shared().flatten().filter(open).last())
}

/// Checks that a layer takes the brush, and gives the terrain's inputs and the layer's part in them.
fn open(
    terrain: &mut Gd<TerrainGenerator>,
    layer: &mut Gd<TerrainEditLayer>,
    alpha: Alpha,
) -> Result<(Inputs, Edit), String> {
    let (refusal, name) = (layer.bind().get_refusal(), layer.get_name());
    if !refusal.is_empty() {
        return Err(refusal.into());
    }
    if !terrain.bind().edit_layers.contains(Some(&*layer)) {
        return Err(format!(
            "The layer \"{name}\" is not in the terrain's edit_layers. Add it there, or clear edit_layer."
        ));
    }
    let inputs = terrain.bind_mut().snapshot().inputs;
    belvedere_core::Terrain::check_resolution(inputs.resolution).map_err(|error| error.to_string())?;
    layer.bind_mut().lay_on(|| inputs.lattice());
    let edit = layer.bind().edit_now().filter(|edit| (0.01..=100.0).contains(&alpha.1(edit).abs()));
    Ok((inputs, edit.ok_or(format!("The layer \"{name}\" would not show the stroke. Set its {} to 1.", alpha.0))?))
}

impl Editing {
    pub fn sculpt(painter: &Painter, terrain: Gd<TerrainGenerator>, sculptor: Sculptor) -> Result<Self, String> {
        let work = |inputs, edit: &Edit| Work::Sculpt(Sculpting::new(inputs, edit, sculptor).into());
        Self::on_any_layer(painter, terrain, ("height_alpha", |edit| edit.height_alpha), work)
    }

    pub fn carve(painter: &Painter, terrain: Gd<TerrainGenerator>, carver: Carver) -> Result<Self, String> {
        let (seen, is_paint) = (terrain.bind().shared_terrain(), matches!(carver, Carver::Texture { .. }));
        let work = |inputs, edit: &Edit| Work::Cave(Digging::new(inputs, edit, carver, seen).into());
        Self::on_any_layer(
            painter,
            terrain,
            ("weight_alpha", if is_paint { |edit| edit.weight_alpha } else { |_| 1.0 }),
            work,
        )
    }

    /// On the painter's layer, or else the topmost that takes the brush, or else a new one.
    fn on_any_layer(
        painter: &Painter,
        mut terrain: Gd<TerrainGenerator>,
        alpha: Alpha,
        work: impl FnOnce(Inputs, &Edit) -> Work,
    ) -> Result<Self, String> {
        let known = chosen_layer(painter, &terrain);
        let mut layer = known.clone().unwrap_or_else(|| TerrainEditLayer::with("Sculpt", 0, Layer::default()));
        let created_for = known.is_none().then(|| terrain.clone());
        list(&created_for, &layer, true);
        let (inputs, edit) =
            open(&mut terrain, &mut layer, alpha).inspect_err(|_| list(&created_for, &layer, false))?;
        Ok(Self { work: work(inputs, &edit), before: edit.layer, layer, created_for })
    }

    pub fn digging(&self) -> Option<&Digging> {
        if let Work::Cave(digging) = &self.work { Some(digging) } else { None }
    }

    pub fn mask(
        painter: &Painter,
        mut terrain: Gd<TerrainGenerator>,
        mut layer: Gd<TerrainEditLayer>,
        index: usize,
        ink: Ink,
    ) -> Result<Self, String> {
        let (inputs, edit) = open(&mut terrain, &mut layer, ("weight_alpha", |edit| edit.weight_alpha))?;
        let controls = terrain
            .bind()
            .control_layers
            .clone()
            .filter(|_| inputs.controls.masks.get(index).is_some_and(|mask| !mask.is_vacant()));
        let size = ivec2(
            controls
                .ok_or(format!("There is no mask {index} for the layer to paint. Add it to the control layers first."))?
                .bind()
                .resolution,
        );
        let stroke = workers::run(|| MaskStroke::new(&inputs, &edit, index as u8, size, ink));
        Ok(Self {
            work: Work::Mask(stroke.into(), painter.mode == Painter::MODE_MASK_FILL),
            before: edit.layer,
            layer,
            created_for: None,
        })
    }

    fn apply(&mut self, step: impl FnOnce(&mut Work, &mut Layer) + Send) {
        let work = &mut self.work;
        if let Some(layer) = &mut self.layer.bind_mut().contents.value {
            workers::run(|| step(work, layer));
        }
    }

    pub fn extend(&mut self, brush: &Brush, position: DVec3, pressure: f32) {
        self.apply(|work, layer| match work {
            Work::Sculpt(sculpting) => sculpting.extend(layer, brush, position.xz(), pressure),
            Work::Mask(stroke, true) => {
                stroke.extend(layer, &Brush { falloff: Falloff::Flat, ..*brush }, position.xz(), pressure)
            }
            Work::Mask(stroke, false) => stroke.extend(layer, brush, position.xz(), pressure),
            Work::Cave(digging) => digging.extend(layer, brush, position, pressure),
        });
        if let Work::Cave(digging) = &mut self.work {
            digging.report(&self.layer.get_name());
        }
    }

    pub fn hold(&mut self, brush: &Brush, seconds: f64) {
        self.apply(|work, layer| match work {
            Work::Sculpt(sculpting) => sculpting.hold(layer, brush, seconds),
            Work::Mask(..) => {}
            Work::Cave(digging) => digging.hold(layer, brush, seconds),
        });
    }

    pub fn lift(&mut self) {
        match &mut self.work {
            Work::Sculpt(sculpting) => sculpting.lift(),
            Work::Mask(stroke, _) => stroke.lift(),
            Work::Cave(digging) => digging.lift(),
        }
    }

    pub fn finish(mut self) -> Edited {
        let patch =
            LayerPatch::between(&self.before, self.layer.bind().contents.value.as_ref().unwrap_or(&self.before));
        self.layer.emit_changed();
        Edited { layer: self.layer, created_for: self.created_for, patch }
    }
}

/// Puts a layer on top of a terrain's, or takes it off.
fn list(terrain: &Option<Gd<TerrainGenerator>>, layer: &Gd<TerrainEditLayer>, listed: bool) {
    if let Some(mut terrain) = terrain.clone().filter(Gd::is_instance_valid) {
        let others: Vec<_> =
            terrain.bind().edit_layers.iter_shared().filter(|own| own.as_ref() != Some(layer)).collect();
        terrain.bind_mut().edit_layers = others.into_iter().chain(listed.then(|| Some(layer.clone()))).collect();
    }
}

pub struct Edited {
    layer: Gd<TerrainEditLayer>,
    created_for: Option<Gd<TerrainGenerator>>,
    patch: LayerPatch,
}

impl Edited {
    pub fn apply(&self, forward: bool) {
        let mut layer = self.layer.clone();
        layer.bind_mut().contents.value.iter_mut().for_each(|contents| self.patch.apply(contents, forward));
        list(&self.created_for, &layer, forward);
        layer.emit_changed();
    }

    pub fn is_empty(&self) -> bool {
        self.patch.is_empty() && self.created_for.is_none()
    }

    pub fn byte_size(&self) -> usize {
        self.patch.byte_size()
    }
}
