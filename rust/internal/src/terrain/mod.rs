//! A solved terrain.

mod advice;
pub mod distance;
mod map;
mod shape;
pub(crate) mod shoreline;

pub use map::{BUILT_IN_MAPS, Map, Quantity};
pub use shape::Measure;

use crate::grid::{Dirty, Grid, Lattice, MAX_RESOLUTION, Rect};
use crate::model::diagnostic::Diagnostic;
use crate::model::inputs::Inputs;
use crate::monitor::{Cancelled, Monitor};
use crate::solve;
use crate::solve::cave::Caves;
use crate::solve::footprint::Footprints;
use crate::solve::rail::Network;
use crate::solve::water::{DRY, Water};
use crate::solve::{Previous, Purpose, Stages};
use distance::Distances;
use glam::IVec2;
use shape::Shape;
use shoreline::Shoreline;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// About the most that a fresh build and its view hold for each sample, and what a landscape adds to that.
const BYTES_PER_SAMPLE: u64 = 14;
const LANDSCAPE_BYTES_PER_SAMPLE: u64 = 6;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BuildError {
    #[error("resolution is {} × {}, so nothing was built. Set each side between 2 and {MAX_RESOLUTION}.", .0.x, .0.y)]
    Resolution(IVec2),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Never changes once built, so any thread may read it while the next one is made.
///
/// The grids share every tile that a stage leaves alone, so two of them are dense at most: the natural ground,
/// and the ground after terracing and slope limits.
pub struct Terrain {
    given: Inputs,
    /// With the edit layers' paint laid on the masks.
    pub(crate) inputs: Inputs,
    pub(crate) lattice: Lattice,
    pub(crate) stages: Stages,
    pub(crate) distances: Distances,
    pub(crate) shape: Shape,
    shoreline: OnceLock<Arc<Shoreline>>,
    diagnostics: Vec<Diagnostic>,
    timings: Vec<(&'static str, Duration)>,
}

impl Terrain {
    /// Solves a terrain. With a `previous` one, only what has changed is redone, and the result is the same.
    pub fn build(given: Inputs, previous: Option<&Self>, monitor: &Monitor) -> Result<Self, BuildError> {
        Self::build_for(Purpose::Use, given, previous, monitor)
    }

    pub(crate) fn build_for(
        purpose: Purpose,
        mut given: Inputs,
        previous: Option<&Self>,
        monitor: &Monitor,
    ) -> Result<Self, BuildError> {
        Self::check_resolution(given.resolution)?;
        let mut diagnostics = given.repair();
        let lattice = given.lattice();
        let previous = previous.filter(|previous| previous.lattice == lattice);
        let inputs = solve::masks::composed(&given, previous.map(|previous| [&previous.given, &previous.inputs]));
        let solution = solve::solve(&inputs, previous.map(Self::as_previous), purpose, monitor)?;
        diagnostics.extend(solution.diagnostics);
        let mut terrain = Self {
            given,
            inputs,
            lattice,
            stages: solution.stages,
            distances: Distances::default(),
            shape: Shape::new(&lattice),
            shoreline: OnceLock::new(),
            diagnostics,
            timings: solution.timings,
        };
        // A terrain whose shoreline has been asked for will be asked again, and most of that still holds.
        if let Some((known, previous)) = previous.and_then(|previous| Some((previous.shoreline.get()?, previous))) {
            let changed = terrain.changed_depths(previous);
            terrain.shoreline = OnceLock::from(if changed.is_empty() {
                known.clone()
            } else {
                Arc::new(Shoreline::new(&terrain, Some((known, &changed))))
            });
        }
        if let Some(previous) = previous {
            terrain.shape.inherit(&terrain, previous);
        }
        let of_textures = terrain.report_texture_maps();
        terrain.diagnostics.extend(of_textures);
        Ok(terrain)
    }

    fn as_previous(&self) -> Previous<'_> {
        Previous { inputs: &self.inputs, stages: &self.stages }
    }

    pub fn check_resolution(resolution: IVec2) -> Result<(), BuildError> {
        let allowed = resolution.min_element() >= 2 && resolution.max_element() <= MAX_RESOLUTION;
        if allowed { Ok(()) } else { Err(BuildError::Resolution(resolution)) }
    }

    /// About the most memory that a fresh build and its view hold at once.
    pub fn bytes_needed(resolution: IVec2) -> u64 {
        resolution.as_u64vec2().element_product() * BYTES_PER_SAMPLE
    }

    /// Like [`Self::bytes_needed`], with the base and the traces that a landscape keeps.
    pub fn bytes_needed_for(inputs: &Inputs) -> u64 {
        let of_landscape = if inputs.landscape.is_some() { LANDSCAPE_BYTES_PER_SAMPLE } else { 0 };
        Self::bytes_needed(inputs.resolution) + inputs.resolution.as_u64vec2().element_product() * of_landscape
    }

    /// The inputs as they were used, after [`Inputs::repair`].
    #[allow(clippy::misnamed_getters, reason = "the field of that name holds masks that are derived")]
    pub fn inputs(&self) -> &Inputs {
        &self.given
    }

    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    /// The final ground: the one that is drawn, queried and collided with.
    #[inline]
    pub fn heights(&self) -> &Grid<f32> {
        &self.stages.ground
    }

    /// The ground before terracing, slope limits and earthworks.
    pub fn natural_heights(&self) -> &Grid<f32> {
        &self.stages.natural
    }

    /// The ground after terracing, slope limits, rivers and lakes, which the earthworks are cut into.
    pub fn land_heights(&self) -> &Grid<f32> {
        &self.stages.water.ground
    }

    pub fn water(&self) -> &Water {
        &self.stages.water
    }

    /// Returns a checksum of the natural ground, which an erosion layer keeps to tell when that has changed.
    pub fn natural_stamp(&self) -> u32 {
        solve::natural::stamp_of(&self.stages.natural)
    }

    /// Whether the ground under the layer with an `index` is not what it was made on.
    pub fn is_erosion_stale(&self, index: usize) -> bool {
        let mut layers = self.inputs.eroded_layers.iter().zip(&self.stages.underlays);
        layers.any(|(layer, underlay)| layer.index == index && !underlay.is_under(layer))
    }

    /// Returns the samples at which the water may be deeper or shallower than on another terrain with the same lattice.
    pub(crate) fn changed_depths(&self, other: &Self) -> Dirty {
        let [levels, other_levels] = [self, other].map(|terrain| &terrain.water().levels);
        if self.water().is_empty() && other.water().is_empty() {
            return Dirty::default();
        }
        let is_wet = |rect: &Rect| levels.uniform(rect.grow(1)) != Some(DRY);
        let moved_ground = self.heights().diff(other.heights());
        let moved_beds: Dirty = moved_ground.rects().iter().copied().filter(is_wet).collect();
        moved_beds.with(&levels.diff(other_levels))
    }

    pub(crate) fn shoreline(&self) -> &Shoreline {
        // It is not made inside the cell, where a worker that took up another task while it waited could come back to it.
        if self.shoreline.get().is_none() {
            self.shoreline.set(Arc::new(Shoreline::new(self, None))).ok();
        }
        self.shoreline.wait()
    }

    pub fn network(&self) -> &Network {
        &self.stages.network
    }

    pub fn footprints(&self) -> &Footprints {
        &self.stages.network.footprints
    }

    pub fn caves(&self) -> &Caves {
        &self.stages.caves
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How long each stage of this build took.
    pub fn timings(&self) -> &[(&'static str, Duration)] {
        &self.timings
    }
}
