//! The stages that turn a model into ground, and their order.
//!
//! Each stage keeps its result from the last build, redoes the samples whose input differs, and passes on the samples
//! whose result differs. So an edit costs what it changes, and gives the same bits as a build from nothing.

pub(crate) mod masks;
pub(crate) mod natural;
pub mod platform;

pub mod rail;

pub(crate) mod slope;

pub(crate) mod earthworks;

pub mod cave;

use crate::grid::{Dirty, Grid};
use crate::model::diagnostic::Diagnostic;
use crate::model::inputs::Inputs;
use crate::monitor::{Cancelled, Monitor};
use cave::{Caves, Ground};
use earthworks::{Earthworks, Sites, report_breaches, report_clashes};
use glam::IVec2;
use rail::Network;
use slope::{Audit, Limited, Limits, Pass, Role};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The result of each stage, in order.
#[derive(Clone)]
pub(crate) struct Stages {
    pub natural: Grid<f32>,
    /// The land: the natural ground after terracing and slope limits.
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

/// An earlier build on the same lattice.
#[derive(Clone, Copy)]
pub(crate) struct Previous<'a> {
    pub inputs: &'a Inputs,
    pub stages: &'a Stages,
    pub network: &'a Arc<Network>,
}

pub(crate) struct Solution {
    pub stages: Stages,
    pub network: Arc<Network>,
    pub diagnostics: Vec<Diagnostic>,
    pub timings: Vec<(&'static str, Duration)>,
}

/// Runs the stages on inputs that have been repaired.
pub(crate) fn solve(inputs: &Inputs, previous: Option<Previous>, monitor: &Monitor) -> Result<Solution, Cancelled> {
    let old = previous.map_or_else(|| Stages::new(inputs.resolution), |previous| previous.stages.clone());
    let mut build = Build { inputs, previous, monitor, new: old.clone(), old };
    let mut clock = Clock { monitor, stage_start: Instant::now(), timings: Vec::new() };

    build.make_natural_ground()?;
    clock.finish("natural ground", 0.35);

    let limits_changed = build.changed_limits();
    let land_changed = build.limit_land(&limits_changed)?;
    clock.finish("slope limits", 0.8);

    let network = build.solve_lines();
    clock.finish("lines", 0.82);

    let pins_changed = build.make_earthworks(&network, &land_changed)?;
    let works_changed = build.new.works.ground.reconcile(&build.old.works.ground).with(&pins_changed);
    clock.finish("earthworks", 0.87);

    let ground_changed = build.limit_earthworks(&network, works_changed.with(&land_changed), &limits_changed)?;
    clock.finish("slope limits on earthworks", 0.9);

    build.make_caves(&network, &ground_changed.with(&pins_changed))?;
    clock.finish("caves", 0.92);

    let diagnostics = build.diagnose(&network);
    Ok(Solution { stages: build.new, network, diagnostics, timings: clock.timings })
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

/// Times the stages, and reports the progress as each ends.
struct Clock<'a> {
    monitor: &'a Monitor,
    stage_start: Instant,
    timings: Vec<(&'static str, Duration)>,
}

impl Clock<'_> {
    fn finish(&mut self, stage: &'static str, progress: f32) {
        self.timings.push((stage, self.stage_start.elapsed()));
        self.stage_start = Instant::now();
        self.monitor.reach(progress);
    }
}

/// A build under way. `new` starts as a copy of `old`, and shares its tiles until a stage replaces them.
struct Build<'a> {
    inputs: &'a Inputs,
    previous: Option<Previous<'a>>,
    monitor: &'a Monitor,
    old: Stages,
    new: Stages,
}

impl Build<'_> {
    fn make_natural_ground(&mut self) -> Result<(), Cancelled> {
        natural::update(&mut self.new.natural, self.inputs, self.previous.map(|previous| previous.inputs), self.monitor)
    }

    /// Returns the samples whose slope limit, or whose way of meeting it, is not what it was.
    fn changed_limits(&self) -> Dirty {
        let method = |inputs: &Inputs| (inputs.height_step, inputs.slope_cut_share);
        match self.previous {
            Some(previous) if method(previous.inputs) == method(self.inputs) => {
                Limits::changed(previous.inputs, self.inputs)
            }
            _ => self.inputs.lattice().rect().into(),
        }
    }

    /// Terraces the natural ground and limits its slopes. Returns where later stages must look again.
    fn limit_land(&mut self, limits_changed: &Dirty) -> Result<Dirty, Cancelled> {
        let stale = self.new.natural.reconcile(&self.old.natural).with(limits_changed);
        let limits = Limits::new(self.inputs);
        let pass = Pass::new(&limits, &self.new.natural, Role::Natural { step: self.inputs.height_step });
        self.new.limited.update(&pass, &stale, self.monitor)?;
        Ok(self.new.limited.ground.reconcile(&self.old.limited.ground).with(limits_changed))
    }

    /// Solves the lines and platforms, or keeps the previous ones if nothing that they read has changed.
    fn solve_lines(&self) -> Arc<Network> {
        let natural = &self.new.natural;
        let land = &self.new.limited.ground;
        match self.previous {
            Some(previous) if previous.network.still_holds(previous.inputs, self.inputs, natural, land) => {
                previous.network.clone()
            }
            _ => Arc::new(Network::solve(self.inputs, natural, land)),
        }
    }

    /// Cuts and fills the land, and pins the samples of beds and platforms. Returns where the pins have changed.
    fn make_earthworks(&mut self, network: &Arc<Network>, land_changed: &Dirty) -> Result<Dirty, Cancelled> {
        let lattice = self.inputs.lattice();
        let is_unmoved = self.previous.is_some_and(|previous| Arc::ptr_eq(previous.network, network));
        let sites = if is_unmoved { self.old.works.sites.clone() } else { Sites::survey(network, &lattice) };
        self.new.works.update(sites, &self.new.limited.ground, land_changed, &lattice, self.monitor)
    }

    /// Limits the slopes that the earthworks have made. Returns where the final ground has changed.
    fn limit_earthworks(
        &mut self,
        network: &Network,
        works_changed: Dirty,
        limits_changed: &Dirty,
    ) -> Result<Dirty, Cancelled> {
        let Self { old, new, monitor, .. } = self;
        // The faces of portals and abutments are steep on purpose, so the limits are waived on them.
        let limits = Limits::new(self.inputs).waiving(&network.faces);
        let old_faces = self.previous.map_or(&[][..], |previous| &previous.network.faces);
        let limits_changed = limits.moved_faces(old_faces).with(limits_changed);
        let stale = works_changed.with(&limits_changed);

        // First everything is eased, beds and platforms included.
        let built = &new.works.ground;
        let easing = Pass::new(&limits, built, Role::Earthworks { settled: &new.limited.ground });
        new.eased.update(&easing, &stale, monitor)?;
        let stale = new.eased.ground.reconcile(&old.eased.ground).with(&stale);

        // Then they are put back, and the ground around them gives way.
        let settled = &new.eased.ground;
        let pins = &new.works.pins;
        new.works.restore_pins(settled, &stale, &mut new.repinned);
        let pinning = Pass::new(&limits, &new.repinned, Role::Pinned { settled, built, pins });
        new.finished.update(&pinning, &stale, monitor)?;
        let ground_changed = new.finished.ground.reconcile(&old.finished.ground);

        // Last, whatever is still too steep is noted for the diagnostics.
        new.audit = old.audit.updated(&new.finished, settled, pins, &limits, &limits_changed.with(&ground_changed));
        Ok(ground_changed)
    }

    fn make_caves(&mut self, network: &Network, ground_changed: &Dirty) -> Result<(), Cancelled> {
        let lattice = self.inputs.lattice();
        let ground = Ground { lattice, heights: &self.new.finished.ground, pins: &self.new.works.pins };
        self.new.caves = self.old.caves.updated(self.inputs, network, &ground, ground_changed, self.monitor)?;
        Ok(())
    }

    fn diagnose(&self, network: &Network) -> Vec<Diagnostic> {
        let mut found = network.diagnostics.clone();
        found.extend_from_slice(self.new.caves.diagnostics());
        found.extend(report_clashes(&self.new.works, self.inputs, network));
        found.extend(report_breaches(&self.new.audit, &self.new.finished.ground, self.inputs, network));
        found
    }
}
