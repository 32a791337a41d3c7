//! A solved terrain, and the order of the stages that make it.

use crate::cave::{Caves, Ground};
use crate::diagnostic::{Code, Diagnostic};
use crate::earthworks::{Earthworks, Sites, report_breaches, report_clashes};
use crate::grid::{Grid, Lattice};
use crate::inputs::{Inputs, MAX_RESOLUTION};
use crate::monitor::{Cancelled, Monitor};
use crate::natural;
use crate::query::distance::Distances;
use crate::rail::Network;
use crate::slope::{Audit, Limited, Limits, Pass, Role};
use glam::IVec2;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use crate::query::change::Change;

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
    pub(crate) network: Arc<Network>,
    pub(crate) distances: Distances,
    diagnostics: Vec<Diagnostic>,
    timings: Vec<(&'static str, Duration)>,
}

#[derive(Clone)]
pub(crate) struct Stages {
    pub natural: Grid<f32>,
    pub limited: Limited,
    pub works: Earthworks,
    /// The earthworks after the slope limits, with nothing pinned.
    eased: Limited,
    /// The same with beds and platforms put back.
    repinned: Grid<f32>,
    pub finished: Limited,
    audit: Audit,
    pub caves: Caves,
}

impl Stages {
    fn new(size: IVec2) -> Self {
        Self {
            natural: Grid::new(size, 0.0),
            limited: Limited::new(size),
            works: Earthworks::new(size),
            eased: Limited::new(size),
            repinned: Grid::new(size, 0.0),
            finished: Limited::new(size),
            audit: Audit::default(),
            caves: Caves::new(size),
        }
    }
}

impl Terrain {
    /// Solves a terrain. With a `previous` one, only what has changed is redone, and the result is the same.
    pub fn build(mut given: Inputs, previous: Option<&Self>, monitor: &Monitor) -> Result<Self, BuildError> {
        Self::check_resolution(given.resolution)?;
        let mut diagnostics = given.repair();
        let lattice = given.lattice();
        let previous = previous.filter(|previous| previous.lattice == lattice);
        let inputs = crate::edit::masks::composed(&given, previous.map(|previous| [&previous.given, &previous.inputs]));
        let old = previous.map_or_else(|| Stages::new(lattice.size), |previous| previous.stages.clone());
        let (mut new, old_inputs) = (old.clone(), previous.map(|previous| &previous.inputs));
        let (mut timings, mut clock) = (Vec::new(), Instant::now());
        let mut finish = |stage, fraction| {
            timings.push((stage, std::mem::replace(&mut clock, Instant::now()).elapsed()));
            monitor.reach(fraction);
        };

        natural::update(&mut new.natural, &inputs, old_inputs, monitor)?;
        finish("natural ground", 0.35);

        let limits = Limits::new(&inputs);
        let relimited = match old_inputs {
            Some(old) if (old.height_step, old.slope_cut_share) == (inputs.height_step, inputs.slope_cut_share) => {
                Limits::changed(old, &inputs)
            }
            _ => lattice.rect().into(),
        };
        let dirty = new.natural.reconcile(&old.natural).with(&relimited);
        new.limited.update(
            &Pass::new(&limits, &new.natural, Role::Natural { step: inputs.height_step }),
            &dirty,
            monitor,
        )?;
        let dirty = new.limited.ground.reconcile(&old.limited.ground).with(&relimited);
        let land = &new.limited.ground;
        finish("slope limits", 0.8);

        let unmoved =
            previous.filter(|previous| previous.network.still_holds(&previous.inputs, &inputs, &new.natural, land));
        let network = unmoved
            .map_or_else(|| Arc::new(Network::solve(&inputs, &new.natural, land)), |previous| previous.network.clone());
        diagnostics.extend_from_slice(&network.diagnostics);
        finish("lines", 0.82);

        let sites = if unmoved.is_some() { old.works.sites.clone() } else { Sites::survey(&network, &lattice) };
        let repinned = new.works.update(sites, land, &dirty, &lattice, monitor)?;
        let dirty = new.works.ground.reconcile(&old.works.ground).with(&repinned).with(&dirty);
        let built = &new.works.ground;
        finish("earthworks", 0.87);

        let limits = limits.waiving(&network.faces);
        let relimited = limits.moved_faces(previous.map_or(&[], |previous| &previous.network.faces)).with(&relimited);
        let dirty = dirty.with(&relimited);
        new.eased.update(&Pass::new(&limits, built, Role::Earthworks { settled: land }), &dirty, monitor)?;
        let dirty = new.eased.ground.reconcile(&old.eased.ground).with(&dirty);
        let settled = &new.eased.ground;
        new.works.restore_pins(settled, &dirty, &mut new.repinned);
        new.finished.update(
            &Pass::new(&limits, &new.repinned, Role::Pinned { settled, built, pins: &new.works.pins }),
            &dirty,
            monitor,
        )?;
        let dirty = new.finished.ground.reconcile(&old.finished.ground);
        new.audit = old.audit.updated(&new.finished, settled, &new.works.pins, &limits, &relimited.with(&dirty));
        finish("slope limits on earthworks", 0.9);

        let ground = Ground { lattice, heights: &new.finished.ground, pins: &new.works.pins };
        new.caves = old.caves.updated(&inputs, &network, &ground, &dirty.with(&repinned), monitor)?;
        diagnostics.extend_from_slice(new.caves.diagnostics());
        finish("caves", 0.92);

        diagnostics.extend(report_clashes(&new.works, &inputs, &network));
        diagnostics.extend(report_breaches(&new.audit, &new.finished.ground, &inputs, &network));
        let mut terrain = Self {
            given,
            inputs,
            lattice,
            stages: new,
            network,
            distances: Distances::default(),
            diagnostics,
            timings,
        };
        let maps = terrain.inputs.controls.textures.iter().map(|slot| &slot.map);
        let unknown = maps.filter(|map| !map.is_empty() && terrain.map_named(map).is_none()).map(|map| {
            Diagnostic::new(
                Code::BadSetting,
                format!(
                    "A texture follows the map \"{map}\", which does not exist. Use one of: {}.",
                    terrain.map_names().join(", ")
                ),
            )
        });
        terrain.diagnostics.extend(unknown.collect::<Vec<_>>());
        Ok(terrain)
    }

    pub fn check_resolution(resolution: IVec2) -> Result<(), BuildError> {
        let allowed = resolution.min_element() >= 2 && resolution.max_element() <= MAX_RESOLUTION;
        if allowed { Ok(()) } else { Err(BuildError::Resolution(resolution)) }
    }

    /// About the most memory that a fresh build and its view hold at once.
    pub fn bytes_needed(resolution: IVec2) -> u64 {
        resolution.as_u64vec2().element_product() * 14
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
        &self.stages.finished.ground
    }

    /// The ground before terracing, slope limits and earthworks.
    pub fn natural_heights(&self) -> &Grid<f32> {
        &self.stages.natural
    }

    /// The ground after terracing and slope limits, which the earthworks are cut into.
    pub fn land_heights(&self) -> &Grid<f32> {
        &self.stages.limited.ground
    }

    pub fn network(&self) -> &Network {
        &self.network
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
