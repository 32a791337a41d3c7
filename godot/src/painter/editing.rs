//! A stroke on an edit layer, and its record.

use super::TerrainControlPainter as Painter;
use super::carve::{self, Digging};
use crate::convert::ivec2;
use crate::edit_layer::TerrainEditLayer;
use crate::generator::TerrainGenerator;
use crate::{aftermath, threads, workers};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::layer::{Edit, Layer};
use belvedere_internal::tools::brush::{Brush, Falloff};
use belvedere_internal::tools::carve::Carver;
use belvedere_internal::tools::draft::Draft;
use belvedere_internal::tools::layer_patch::LayerPatch;
use belvedere_internal::tools::mask::MaskStroke;
use belvedere_internal::tools::paint::Ink;
use belvedere_internal::tools::sculpt::{Sculpting, Sculptor};
use glam::{DVec3, Vec3Swizzles};
use godot::prelude::*;
use std::sync::Arc;

enum Work {
    Sculpt(Box<Sculpting>),
    /// The flag is set when the brush fills right to its rim.
    Mask(Box<MaskStroke>, bool),
    Cave(Box<Digging>),
}

pub struct Editing {
    layer: Gd<TerrainEditLayer>,
    /// The terrain that was given the layer for this stroke.
    created_for: Option<Gd<TerrainGenerator>>,
    draft: Draft<Layer>,
    work: Work,
    /// Whether the brush has said that it has run into a limit.
    has_reported: bool,
    _in_use: Arc<()>,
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
    layer: &Gd<TerrainEditLayer>,
    alpha: Alpha,
) -> Result<(Inputs, Edit), String> {
    let (refusal, name) = (layer.bind().get_refusal(), layer.get_name());
    if !refusal.is_empty() {
        return Err(refusal.into());
    }
    if !terrain.bind().edit_layers.contains(Some(layer)) {
        return Err(format!(
            "The layer \"{name}\" is not in the terrain's edit_layers. Add it there, or clear edit_layer."
        ));
    }
    let inputs = terrain.bind_mut().snapshot().inputs;
    belvedere_internal::terrain::Terrain::check_resolution(inputs.resolution).map_err(|error| error.to_string())?;
    layer.bind().lay_on(&inputs.lattice());
    let edit = layer.bind().edit_now().filter(|edit| (0.01..=100.0).contains(&alpha.1(edit).abs()));
    Ok((inputs, edit.ok_or(format!("The layer \"{name}\" would not show the stroke. Set its {} to 1.", alpha.0))?))
}

impl Editing {
    pub fn sculpt(painter: &Painter, terrain: Gd<TerrainGenerator>, sculptor: Sculptor) -> Result<Self, String> {
        let work = |inputs, edit: &Edit| Work::Sculpt(Sculpting::new(inputs, edit, sculptor).into());
        Self::on_any_layer(painter, terrain, ("height_alpha", |edit| edit.height_alpha), work)
    }

    pub fn carve(painter: &Painter, terrain: Gd<TerrainGenerator>, carver: Carver) -> Result<Self, String> {
        if let Some(refusal) = carve::lack_of_room(painter, &terrain, carver) {
            return Err(refusal);
        }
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
        let layer = known.clone().unwrap_or_else(|| TerrainEditLayer::with("Sculpt", 0, Layer::default()));
        let created_for = known.is_none().then(|| terrain.clone());
        list(&created_for, &layer, true);
        let (inputs, edit) = open(&mut terrain, &layer, alpha).inspect_err(|_| list(&created_for, &layer, false))?;
        Ok(Self::new(layer, created_for, &edit, work(inputs, &edit)))
    }

    fn new(layer: Gd<TerrainEditLayer>, created_for: Option<Gd<TerrainGenerator>>, edit: &Edit, work: Work) -> Self {
        let in_use = layer.bind().in_use.clone();
        Self { layer, created_for, draft: Draft::new(&edit.layer), work, has_reported: false, _in_use: in_use }
    }

    pub fn digging(&self) -> Option<&Digging> {
        if let Work::Cave(digging) = &self.work { Some(digging) } else { None }
    }

    pub fn mask(
        painter: &Painter,
        mut terrain: Gd<TerrainGenerator>,
        layer: Gd<TerrainEditLayer>,
        ink: Ink,
    ) -> Result<Self, String> {
        let (inputs, edit) = open(&mut terrain, &layer, ("weight_alpha", |edit| edit.weight_alpha))?;
        let index = painter.mask_index as usize;
        let exists = inputs.controls.masks.get(index).is_some_and(|mask| !mask.is_vacant());
        let controls = terrain.bind().control_layers.clone().filter(|_| exists).ok_or(format!(
            "There is no mask {} for the layer to paint. Add it to the control layers first.",
            painter.mask_index
        ))?;
        let size = ivec2(controls.bind().resolution);
        let key = controls.bind().mask_keys().by_index[index];
        // The stroke reads the layer's paint as the terrain does, by the mask's index, and writes it under its key.
        let masks = edit.layer.masks.get(&key).map(|paint| (index as u8, paint.clone())).into_iter().collect();
        let indexed = Edit { layer: Layer { masks, ..Layer::default() }, ..edit };
        let stroke = workers::run(|| MaskStroke::new(&inputs, &indexed, index as u8, size, ink).keyed(key));
        Ok(Self::new(layer, None, &edit, Work::Mask(stroke.into(), painter.mode == Painter::MODE_MASK_FILL)))
    }

    /// Lets the brush take a step. One that would take the caves past their limit is taken back, and gives false.
    fn apply(&mut self, terrain: &Gd<TerrainGenerator>, step: impl FnOnce(&mut Work, &mut Layer) + Send) -> bool {
        let adds_caves = self.digging().is_some_and(Digging::adds_caves);
        let Self { layer, draft, work, .. } = self;
        let take_step = |shared: &mut Layer| {
            let before = adds_caves.then(|| (draft.clone(), shared.clone()));
            workers::run(|| draft.step(shared, |contents| step(work, contents)));
            before.filter(|(_, before)| shared.volume.chunk_count() > before.volume.chunk_count())
        };
        let before_growth = threads::alone(layer, |layer| layer.contents.change(take_step)).flatten();
        let Some((draft_before, contents_before)) = before_growth.filter(|_| carve::room_left(terrain).is_none())
        else {
            return true;
        };
        *draft = draft_before;
        threads::alone(layer, |layer| layer.contents.change(|contents| *contents = contents_before));
        false
    }

    /// Returns why the brush has stopped, the first time that it does.
    pub fn extend(
        &mut self,
        terrain: &Gd<TerrainGenerator>,
        brush: &Brush,
        position: DVec3,
        pressure: f32,
    ) -> Option<String> {
        let mut has_arrived = true;
        let fits = self.apply(terrain, |work, layer| match work {
            Work::Sculpt(sculpting) => sculpting.extend(layer, brush, position.xz(), pressure),
            Work::Mask(stroke, true) => {
                stroke.extend(layer, &Brush { falloff: Falloff::Flat, ..*brush }, position.xz(), pressure)
            }
            Work::Mask(stroke, false) => stroke.extend(layer, brush, position.xz(), pressure),
            Work::Cave(digging) => has_arrived = digging.extend(layer, brush, position, pressure),
        });
        let refusal = match (fits, has_arrived) {
            (true, true) => return None,
            (false, _) => carve::terrain_is_full(),
            (_, false) => carve::layer_is_full(&self.layer),
        };
        (!std::mem::replace(&mut self.has_reported, true)).then_some(refusal)
    }

    pub fn hold(&mut self, terrain: &Gd<TerrainGenerator>, brush: &Brush, seconds: f64) {
        self.apply(terrain, |work, layer| match work {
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

    pub fn finish(self) -> Edited {
        let after = threads::alone(&self.layer, |layer| layer.contents.value()).unwrap_or_default();
        let patch = LayerPatch::between(&self.draft.finish(&after), &after);
        aftermath::emit_changed(&self.layer);
        Edited { layer: self.layer, created_for: self.created_for, patch }
    }
}

/// Puts a layer on top of a terrain's, or takes it off.
fn list(terrain: &Option<Gd<TerrainGenerator>>, layer: &Gd<TerrainEditLayer>, listed: bool) {
    if let Some(mut terrain) = aftermath::alive(terrain) {
        let mut terrain = terrain.bind_mut();
        if terrain.edit_layers.contains(Some(layer)) != listed {
            let others = terrain.edit_layers.iter_shared().filter(|other| other.as_ref() != Some(layer));
            terrain.edit_layers = others.chain(listed.then(|| Some(layer.clone()))).collect();
        }
    }
}

pub struct Edited {
    layer: Gd<TerrainEditLayer>,
    created_for: Option<Gd<TerrainGenerator>>,
    patch: LayerPatch,
}

impl Edited {
    pub fn apply(&self, forward: bool) -> bool {
        // A layer that was made for the stroke stays if another painter has worked on it, or is doing so.
        let is_in_use = threads::alone(&self.layer, |layer| {
            layer.contents.change(|contents| self.patch.apply_among_others(contents, forward));
            layer.contents.read(Layer::chunk_count) != Some(0) || Arc::strong_count(&layer.in_use) > 1
        });
        if forward || !is_in_use {
            list(&self.created_for, &self.layer, forward);
        }
        aftermath::emit_changed(&self.layer);
        true
    }

    pub fn is_empty(&self) -> bool {
        self.patch.is_empty() && self.created_for.is_none()
    }

    pub fn byte_size(&self) -> usize {
        self.patch.byte_size()
    }
}
