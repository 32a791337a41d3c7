//! One pass from inputs to things that the engine can take. It touches no node or shared resource, so any thread may run it.

use super::pictures::Upload;
use super::structures::Packed;
use super::surface::Surface;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::monitor::Monitor;
use belvedere_internal::query::Change;
use belvedere_internal::terrain::{BuildError, Terrain};
use belvedere_internal::view::{Occluder, Part, Sight, StructurePart, View, WaterMesh, WaterPart};
use glam::DVec3;
use godot::global::Error;
use rayon::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub struct Outcome {
    pub view: Arc<View>,
    pub change: Option<Change>,
    /// The corners of a box around the ground that changed, as it was and as it is.
    pub bounds: Option<[DVec3; 2]>,
    pub surfaces: Vec<(Part, Surface)>,
    pub removed: Vec<Part>,
    pub structures: Vec<(StructurePart, Packed)>,
    pub removed_structures: Vec<StructurePart>,
    pub water: Vec<(WaterPart, WaterMesh)>,
    pub removed_water: Vec<WaterPart>,
    pub pictures: Vec<Upload>,
    pub occluder: Option<Occluder>,
    pub view_time: Duration,
    /// Whether it holds every mesh and picture, and replaces all that there are.
    pub is_whole: bool,
}

/// Why a resolution cannot be built, if so. It answers at once, before anything is allocated.
pub fn refusal(inputs: &Inputs, old: Option<&View>) -> Option<(Error, String)> {
    if let Err(error) = Terrain::check_resolution(inputs.resolution) {
        return Some((Error::ERR_INVALID_PARAMETER, error.to_string()));
    }
    let needed = Terrain::bytes_needed_for(inputs);
    let size = inputs.resolution;
    let fits = old.is_some_and(|old| old.terrain.lattice().size == size) || belvedere_files::memory::has_room(needed);
    (!fits).then(|| {
        let message = format!(
            "A resolution of {} × {} needs {} MiB of memory, which is not free, so nothing was built. Lower it, and \
             raise cell_size.",
            size.x,
            size.y,
            needed >> 20
        );
        (Error::ERR_OUT_OF_MEMORY, message)
    })
}

/// With no inputs, only the view is brought up to date. `None` when there is no terrain yet either.
pub fn run(
    inputs: Option<Inputs>,
    old: Option<&View>,
    sight: &Sight,
    needs_redraw: bool,
    monitor: &Monitor,
) -> Result<Option<Outcome>, BuildError> {
    let known = old.map(|old| &old.terrain);
    let terrain = match (inputs, known) {
        (Some(inputs), _) if known.is_none_or(|known| *known.inputs() != inputs) => {
            Arc::new(Terrain::build(inputs, known.map(Arc::as_ref), monitor)?)
        }
        (_, Some(known)) => known.clone(),
        (_, None) => return Ok(None),
    };
    let start = Instant::now();
    let drawn = old.filter(|_| !needs_redraw);
    let mut update = View::update_packed(drawn, terrain.clone(), &sight.on(&terrain), monitor, Surface::pack)?;
    if let (None, Some(known)) = (drawn, known) {
        update.change = (!Arc::ptr_eq(known, &terrain)).then(|| Change::between(Some(known), &terrain));
    }
    let (water, dry): (Vec<_>, Vec<_>) = update.water.into_iter().partition(|(_, mesh)| !mesh.indices.is_empty());
    Ok(Some(Outcome {
        bounds: update.change.as_ref().and_then(|change| change.bounds(known.map(Arc::as_ref), &terrain)),
        occluder: update.view.occluder(),
        view: Arc::new(update.view),
        change: update.change,
        surfaces: update.meshes,
        removed: update.removed,
        structures: update.structures.meshes.into_par_iter().map(|(part, mesh)| (part, mesh.into())).collect(),
        removed_structures: update.structures.removed,
        water,
        removed_water: dry.into_iter().map(|(part, _)| part).collect(),
        pictures: update.pictures.into_iter().map(Upload::from).collect(),
        view_time: start.elapsed(),
        is_whole: drawn.is_none(),
    }))
}
