//! The cave brushes: their settings, where a ray puts them, and a stroke of one.

use super::{Active, TerrainControlPainter as Painter, editing};
use crate::convert::{Frame, dvec3};
use crate::edit_layer::TerrainEditLayer;
use crate::generator::TerrainGenerator;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::layer::{Edit, Layer};
use belvedere_internal::solve::cave::{Caves, MAX_CHUNKS, chunks_per_dab};
use belvedere_internal::terrain::Terrain;
use belvedere_internal::tools::brush::Brush;
use belvedere_internal::tools::carve::{Carver, Carving};
use belvedere_internal::tools::sculpt::{Sculpting, Sculptor};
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
    let taken = terrain.edit_layers.iter_shared().flatten().filter_map(|own| own.bind().contents.read(layer_id));
    let controls = terrain.control_layers.clone().unwrap_or_else(crate::control::TerrainControlLayers::new_gd);
    let id = controls.bind().cave_paint_id(painter.texture_index, taken.max().unwrap_or_default())?;
    Ok(Some(Carver::Texture { id, erases }))
}

pub fn radius(painter: &Painter) -> f64 {
    let Some((carver, terrain)) = kind(painter).zip(painter.get_target()) else { return painter.brush().radius };
    carver.radius(&painter.brush(), layer_cell(painter, &terrain))
}

/// The cell size of the layer that a stroke would go to.
fn layer_cell(painter: &Painter, terrain: &Gd<TerrainGenerator>) -> f64 {
    let cell =
        editing::chosen_layer(painter, terrain).and_then(|layer| layer.bind().contents.read(|layer| layer.cell_size));
    cell.filter(|&cell| cell > 0.0).unwrap_or_else(|| terrain.bind().planned_lattice().spacing.x)
}

/// How many more chunks the terrain's caves and tunnels may reach. `None` when they are past the limit.
pub fn room_left(terrain: &Gd<TerrainGenerator>) -> Option<usize> {
    let terrain = terrain.bind();
    let lattice = terrain.planned_lattice();
    let shown = terrain.edit_layers.iter_shared().flatten().filter_map(|layer| layer.bind().edit_now());
    let layers: Vec<_> = shown.map(|edit| edit.layer).collect();
    let built = terrain.terrain().filter(|built| *built.lattice() == lattice);
    Caves::room_left(&lattice, &layers, built.map(Terrain::caves))
}

/// Why a stroke may not begin, if even its first dab might not fit.
pub fn lack_of_room(painter: &Painter, terrain: &Gd<TerrainGenerator>, carver: Carver) -> Option<String> {
    let is_full =
        |layer: &Gd<TerrainEditLayer>| layer.bind().contents.read(|layer| carver.is_stopped_by(layer)) == Some(true);
    if let Some(layer) = editing::chosen_layer(painter, terrain).filter(is_full) {
        return Some(layer_is_full(&layer));
    }
    let cell = layer_cell(painter, terrain);
    let needed = chunks_per_dab(&terrain.bind().planned_lattice(), cell, carver.radius(&painter.brush(), cell));
    // A dab is seldom as large as it can be, so it is refused outright only near the limit.
    let needed = needed.min(MAX_CHUNKS / 10);
    (matches!(carver, Carver::Dig | Carver::Fill) && room_left(terrain).is_none_or(|room| room < needed))
        .then(terrain_is_full)
}

pub fn terrain_is_full() -> String {
    format!(
        "Caves and tunnels can reach at most {MAX_CHUNKS} chunks, so the brush can dig and fill no more. Use a smaller \
         brush, erase some caves, or raise cell_size."
    )
}

pub fn layer_is_full(layer: &Gd<TerrainEditLayer>) -> String {
    format!(
        "The layer \"{}\" holds as much of caves as one can, so the brush stopped. Go on in a new layer.",
        layer.get_name()
    )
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
}

impl Digging {
    pub fn new(inputs: Inputs, edit: &Edit, carver: Carver, seen: Option<Arc<Terrain>>) -> Self {
        let carving = Carving::new(&inputs.lattice(), &edit.layer, carver);
        let smooths = carver == Carver::Smooth && edit.height_alpha.abs() >= 0.01;
        Self { carver, carving, seen, ground: smooths.then(|| Sculpting::new(inputs, edit, Sculptor::Smooth)) }
    }

    /// The heightfield is smoothed only as far as the cave brush reaches.
    fn ground_brush(&self, layer: &Layer, brush: &Brush) -> Brush {
        Brush { radius: self.carver.radius(brush, layer.cell_size), ..*brush }
    }

    pub fn adds_caves(&self) -> bool {
        self.carver.adds_caves()
    }

    /// Returns false if the layer is full, and the brush did not get there.
    pub fn extend(&mut self, layer: &mut Layer, brush: &Brush, position: DVec3, pressure: f32) -> bool {
        let has_arrived = self.carving.extend(layer, brush, position, pressure);
        let brush = self.ground_brush(layer, brush);
        let Some(ground) = &mut self.ground else { return has_arrived };
        match self.seen.as_ref().and_then(|terrain| terrain.height(position.xz())) {
            Some(height) if (position.y - f64::from(height)).abs() < brush.radius * 0.25 => {
                ground.extend(layer, &brush, position.xz(), pressure);
            }
            _ => ground.lift(),
        }
        has_arrived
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
}
