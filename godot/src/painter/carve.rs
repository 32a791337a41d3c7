//! The cave brushes' limits, and where a ray puts a brush.

use super::{TerrainControlPainter as Painter, editing};
use crate::control::TerrainControlLayers;
use crate::convert::{Frame, dvec3};
use crate::edit_layer::TerrainEditLayer;
use crate::generator::TerrainGenerator;
use belvedere_internal::model::layer::Layer;
use belvedere_internal::solve::cave::{Caves, MAX_CHUNKS, chunks_per_dab};
use belvedere_internal::terrain::Terrain;
use belvedere_internal::tools::brush::Brush;
use belvedere_internal::tools::carve::Carver;
use belvedere_internal::tools::cave_stroke;
use godot::prelude::*;
use std::sync::Arc;

/// What an open stroke of a cave brush is aimed by.
pub struct Digging {
    pub carver: Carver,
    /// The terrain when the stroke began.
    pub seen: Option<Arc<Terrain>>,
}

/// Returns `None` when the mode is not a cave brush.
fn carver_of(painter: &Painter) -> Option<Carver> {
    painter.kind().ok()?.carver(painter.invert)
}

/// Gives a brush that paints caves the id of the painter's texture.
pub fn with_texture_id(painter: &Painter, terrain: &Gd<TerrainGenerator>, carver: Carver) -> Result<Carver, String> {
    let Carver::Texture { erases, .. } = carver else { return Ok(carver) };
    let terrain = terrain.bind();
    let last_id = |layer: &Layer| layer.volume.last_texture_id();
    let taken = terrain.edit_layers.iter_shared().flatten().filter_map(|layer| layer.bind().contents.read(last_id));
    let controls = terrain.control_layers.clone().unwrap_or_else(TerrainControlLayers::new_gd);
    let id = controls.bind().cave_paint_id(painter.texture_index, taken.max().unwrap_or_default())?;
    Ok(Carver::Texture { id, erases })
}

pub fn radius(painter: &Painter) -> f64 {
    let Some((carver, terrain)) = carver_of(painter).zip(painter.get_target()) else { return painter.brush().radius };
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
        return Some(layer_is_full(&layer.upcast()));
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

pub fn layer_is_full(layer: &Gd<Resource>) -> String {
    format!(
        "The layer \"{}\" holds as much of caves as one can, so the brush stopped. Go on in a new layer.",
        layer.get_name()
    )
}

pub fn aim(painter: &Painter, from: Vector3, direction: Vector3) -> Option<Vector3> {
    let target = painter.get_target()?;
    let digging = painter.open.as_ref().and_then(|stroke| stroke.digging.as_ref());
    let terrain = digging.and_then(|digging| digging.seen.clone()).or_else(|| target.bind().shared_terrain())?;
    let carver = digging.map(|digging| digging.carver).or(carver_of(painter));
    let brush = Brush { radius: radius(painter), ..painter.brush() };
    let frame = Frame::of(&target);
    let direction = frame.to_local.transform_vector3(dvec3(direction));
    Some(frame.world(cave_stroke::aim(&terrain, carver, &brush, frame.local(from), direction)?))
}
