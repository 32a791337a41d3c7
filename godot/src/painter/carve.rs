//! The cave brushes: their settings, where a ray puts them, and a stroke of one.

use super::{Active, TerrainControlPainter as Painter, editing};
use crate::convert::{Frame, dvec3};
use crate::generator::TerrainGenerator;
use belvedere_core::cave::{Carver, Carving};
use belvedere_core::edit::{Edit, Layer, Sculpting, Sculptor};
use belvedere_core::paint::brush::Brush;
use belvedere_core::{Inputs, Terrain};
use glam::{DVec3, Vec3Swizzles};
use godot::prelude::*;
use std::sync::Arc;

/// Without the texture's id. `None` when the mode is not a cave brush.
fn kind(painter: &Painter) -> Option<Carver> {
    Some(match painter.mode {
        Painter::MODE_DIG | Painter::MODE_CAVE_FILL if painter.invert == (painter.mode == Painter::MODE_CAVE_FILL) => {
            Carver::Dig
        }
        Painter::MODE_DIG | Painter::MODE_CAVE_FILL => Carver::Fill,
        Painter::MODE_CAVE_SMOOTH => Carver::Smooth,
        Painter::MODE_CAVE_ERASE => Carver::Erase,
        Painter::MODE_CAVE_TEXTURE => Carver::Texture { id: 0, erases: painter.invert },
        Painter::MODE_HOLE => Carver::Hole { closes: painter.invert },
        _ => return None,
    })
}

pub fn carver(painter: &Painter, terrain: &Gd<TerrainGenerator>) -> Result<Option<Carver>, String> {
    let Some(Carver::Texture { erases, .. }) = kind(painter) else { return Ok(kind(painter)) };
    let (terrain, layer_id) = (terrain.bind(), |layer: &Layer| layer.volume.last_texture_id());
    let taken =
        terrain.edit_layers.iter_shared().flatten().filter_map(|own| own.bind().contents.value.as_ref().map(layer_id));
    let controls = terrain.control_layers.clone().unwrap_or_else(crate::control::TerrainControlLayers::new_gd);
    let id = controls.bind().cave_paint_id(painter.texture_index, taken.max().unwrap_or_default())?;
    Ok(Some(Carver::Texture { id, erases }))
}

pub fn radius(painter: &Painter) -> f64 {
    let Some((carver, terrain)) = kind(painter).zip(painter.get_target()) else { return painter.brush().radius };
    let cell = editing::chosen_layer(painter, &terrain)
        .and_then(|layer| Some(layer.bind().contents.value.as_ref()?.cell_size));
    let cell = cell.filter(|&cell| cell > 0.0).unwrap_or_else(|| terrain.bind().planned_lattice().spacing.x);
    carver.radius(&painter.brush(), cell)
}

pub fn aim(painter: &Painter, from: Vector3, direction: Vector3) -> Option<Vector3> {
    let (target, digging) = match &painter.active {
        Some((_, Active::Layer(editing))) => (painter.get_target()?, editing.digging()),
        _ => (painter.get_target()?, None),
    };
    let terrain = digging.and_then(|digging| digging.seen.clone()).or_else(|| target.bind().shared_terrain())?;
    let frame = Frame::of(&target);
    let (from, direction) = (frame.local(from), frame.to_local.transform_vector3(dvec3(direction)));
    let outward = match digging.map(|digging| digging.carver).or(kind(painter)) {
        None | Some(Carver::Hole { .. }) => {
            return Some(frame.world(terrain.raycast_heightfield(from, direction)?.position));
        }
        Some(Carver::Dig) => 1.0,
        Some(Carver::Fill) => -1.0,
        Some(_) => 0.0,
    };
    let (hit, standoff) =
        (terrain.raycast(from, direction)?, radius(painter) * f64::from(1.0 - painter.brush().opacity));
    Some(frame.world(hit.position + hit.smooth_normal.as_dvec3() * standoff * outward))
}

pub struct Digging {
    carver: Carver,
    carving: Carving,
    /// The terrain when the stroke began.
    seen: Option<Arc<Terrain>>,
    /// Smoothing works on the heightfield too, and this is its stroke there.
    ground: Option<Sculpting>,
    /// Whether the layer has filled up.
    is_full: bool,
    has_reported: bool,
}

impl Digging {
    pub fn new(inputs: Inputs, edit: &Edit, carver: Carver, seen: Option<Arc<Terrain>>) -> Self {
        let carving = Carving::new(&inputs.lattice(), &edit.layer, carver);
        let smooths = carver == Carver::Smooth && edit.height_alpha.abs() >= 0.01;
        Self {
            carver,
            carving,
            seen,
            ground: smooths.then(|| Sculpting::new(inputs, edit, Sculptor::Smooth)),
            is_full: false,
            has_reported: false,
        }
    }

    /// The heightfield is smoothed only as far as the cave brush reaches.
    fn ground_brush(&self, layer: &Layer, brush: &Brush) -> Brush {
        Brush { radius: self.carver.radius(brush, layer.cell_size), ..*brush }
    }

    pub fn extend(&mut self, layer: &mut Layer, brush: &Brush, position: DVec3, pressure: f32) {
        self.is_full |= !self.carving.extend(layer, brush, position, pressure);
        let brush = self.ground_brush(layer, brush);
        let Some(ground) = &mut self.ground else { return };
        match self.seen.as_ref().and_then(|terrain| terrain.height(position.xz())) {
            Some(height) if (position.y - f64::from(height)).abs() < brush.radius * 0.25 => {
                ground.extend(layer, &brush, position.xz(), pressure);
            }
            _ => ground.lift(),
        }
    }

    pub fn hold(&mut self, layer: &mut Layer, brush: &Brush, seconds: f64) {
        self.carving.hold(layer, brush, seconds);
        let brush = self.ground_brush(layer, brush);
        self.ground.iter_mut().for_each(|ground| ground.hold(layer, &brush, seconds));
    }

    pub fn lift(&mut self) {
        self.carving.lift();
        self.ground.iter_mut().for_each(Sculpting::lift);
    }

    pub fn report(&mut self, layer: &GString) {
        if self.is_full && !std::mem::replace(&mut self.has_reported, true) {
            godot_error!(
                "The layer \"{layer}\" holds as much of caves as one can, so the brush stopped. Go on in a new layer."
            );
        }
    }
}
