//! The stages that turn a model into ground, and their order.
//!
//! Each stage keeps its result from the last build, redoes the samples whose input differs, and passes on the samples
//! whose result differs. So an edit costs what it changes, and gives the same bits as a build from nothing.

pub mod memo;

pub mod footprint;

pub(crate) mod masks;
pub(crate) mod natural;
pub(crate) mod slope;

pub mod water;

mod platform;
pub mod rail;

mod earthworks;

pub mod cave;

mod audit;

pub(crate) mod horizon;

use crate::grid::{Dirty, Grid, Pins};
use crate::model::diagnostic::Diagnostic;
use crate::model::inputs::Inputs;
use crate::monitor::{Cancelled, Monitor};
use audit::{Audit, Finished, WaterAudit};
use cave::{Caves, Ground};
use earthworks::Earthworks;
use footprint::Difference;
use glam::IVec2;
use horizon::Horizon;
use natural::{Recipe, Underlay};
use rail::Network;
use slope::{Limited, Limits, Pass, Role};
use std::sync::Arc;
use std::time::{Duration, Instant};
use water::Water;

/// The result of each stage, in order.
#[derive(Clone)]
pub(crate) struct Stages {
    /// Absent only before the first build.
    pub recipe: Option<Arc<Recipe>>,
    pub natural: Grid<f32>,
    /// The flow and the sediment of the landscape and the landforms.
    pub traces: [Grid<u8>; 2],
    /// One for each of the inputs' eroded layers.
    pub underlays: Vec<Arc<Underlay>>,
    /// The land: the natural ground after terracing and slope limits.
    pub limited: Limited,
    pub water: Water,
    pub network: Arc<Network>,
    works: Earthworks,
    /// The earthworks, kept off the water.
    held: Grid<f32>,
    /// That after the slope limits, with nothing pinned.
    eased: Limited,
    /// The same with beds, platforms and shores put back, and which samples those are.
    repinned: Grid<f32>,
    pins: Pins,
    /// That after the slope limits again.
    finished: Limited,
    /// The final ground. It differs from the last only where the water and the limits cannot both hold.
    pub ground: Grid<f32>,
    audit: Audit,
    water_audit: WaterAudit,
    pub caves: Caves,
    pub horizon: Option<Arc<Horizon>>,
}

/// An earlier build on the same lattice.
#[derive(Clone, Copy)]
pub(crate) struct Previous<'a> {
    pub inputs: &'a Inputs,
    pub stages: &'a Stages,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Use,
    /// The result is only measured and then dropped, so its tunnels are not meshed.
    Preview,
}

pub(crate) struct Solution {
    pub stages: Stages,
    pub diagnostics: Vec<Diagnostic>,
    pub timings: Vec<(&'static str, Duration)>,
}

/// Runs the stages on inputs that have been repaired.
pub(crate) fn solve(
    inputs: &Inputs,
    previous: Option<Previous>,
    purpose: Purpose,
    monitor: &Monitor,
) -> Result<Solution, Cancelled> {
    let blank = Stages::new(inputs.resolution);
    let old = previous.map_or(&blank, |previous| previous.stages);
    let mut build =
        Build { inputs, old_inputs: previous.map(|previous| previous.inputs), monitor, old, new: old.clone() };
    let mut clock = Clock { monitor, stage_start: Instant::now(), timings: Vec::new() };

    build.make_natural_ground()?;
    clock.finish("natural ground", 0.35);

    let limits_changed = build.changed_limits();
    let land_changed = build.limit_land(&limits_changed)?;
    clock.finish("slope limits", 0.8);

    let water_changed = build.make_water(&land_changed);
    let land_changed = land_changed.with(&water_changed);
    clock.finish("water", 0.81);

    let network = build.solve_constraints(&land_changed, &water_changed);
    let differences = network.footprints.differences(&old.network.footprints);
    clock.finish("lines", 0.82);

    let moved = build.samples_under(&differences);
    let pins_changed = build.make_earthworks(&moved, &land_changed)?;
    let works_changed = build.new.works.ground.reconcile(&old.works.ground).with(&pins_changed);
    let works_changed = build.hold_shores(works_changed, &land_changed);
    clock.finish("earthworks", 0.87);

    // The faces of portals and abutments are steep on purpose, so the limits are waived on them.
    let limits = Limits::of(inputs).waiving(&network.footprints);
    let stale = limits.moved_faces(&differences).with(&works_changed).with(&land_changed);
    let ground_changed = build.limit_earthworks(&limits, &stale)?;
    let beside_new_water = water_changed.map(|rect| rect.grow(Water::samples_beside(&inputs.lattice())));
    let stale = stale.with(&ground_changed).with(&moved).with(&beside_new_water);
    let stale = build.audit(&limits, &stale, &differences);
    clock.finish("slope limits on earthworks", 0.9);

    build.make_caves(&ground_changed.with(&pins_changed), purpose)?;
    build.audit_water(&limits, &stale, &water_changed);
    clock.finish("caves", 0.92);

    if inputs.horizon_distance > 0.0 && purpose == Purpose::Use {
        build.make_horizon();
        clock.finish("horizon", 0.92);
    } else {
        build.new.horizon = None;
    }

    Ok(Solution { diagnostics: build.diagnose(), stages: build.new, timings: clock.timings })
}

impl Stages {
    fn new(size: IVec2) -> Self {
        Self {
            recipe: None,
            natural: Grid::new(size, 0.0),
            traces: [Grid::new(size, 0), Grid::new(size, 0)],
            underlays: Vec::new(),
            limited: Limited::new(size),
            water: Water::dry(&Grid::new(size, 0.0)),
            network: Arc::default(),
            works: Earthworks::new(size),
            held: Grid::new(size, 0.0),
            pins: Pins::covering(size),
            eased: Limited::new(size),
            repinned: Grid::new(size, 0.0),
            finished: Limited::new(size),
            ground: Grid::new(size, 0.0),
            audit: Audit::default(),
            water_audit: WaterAudit::default(),
            caves: Caves::new(size),
            horizon: None,
        }
    }

    fn as_finished<'a>(&'a self, limits: &'a Limits) -> Finished<'a> {
        Finished {
            ground: &self.ground,
            water: &self.water,
            eased: &self.eased.ground,
            works: &self.works,
            limits,
            footprints: &self.network.footprints,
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
///
/// Each stage is handed only its own part of the inputs, which it compares as a whole with the last build's.
struct Build<'a> {
    inputs: &'a Inputs,
    old_inputs: Option<&'a Inputs>,
    monitor: &'a Monitor,
    old: &'a Stages,
    new: Stages,
}

impl Build<'_> {
    fn everywhere(&self) -> Dirty {
        self.inputs.lattice().rect().into()
    }

    fn make_natural_ground(&mut self) -> Result<(), Cancelled> {
        let known = self.old.recipe.as_deref();
        let recipe = Recipe::of(self.inputs, known, self.monitor)?;
        let stale = known.map_or_else(|| self.everywhere(), |known| recipe.stale_samples(known));
        recipe.update(&mut self.new.natural, &mut self.new.traces, &stale, self.monitor)?;
        let underlay = |(place, layer): (usize, _)| {
            Arc::new(Underlay::new(&recipe, layer, self.old.underlays.get(place).map(Arc::as_ref)))
        };
        self.new.underlays = self.inputs.eroded_layers.iter().enumerate().map(underlay).collect();
        self.new.recipe = Some(Arc::new(recipe));
        Ok(())
    }

    /// Returns the samples whose slope limit, or whose way of meeting it, is not what it was.
    fn changed_limits(&self) -> Dirty {
        self.old_inputs.map_or_else(|| self.everywhere(), |old| Limits::of(self.inputs).stale_samples(&Limits::of(old)))
    }

    /// Terraces the natural ground and limits its slopes. Returns where later stages must look again.
    fn limit_land(&mut self, limits_changed: &Dirty) -> Result<Dirty, Cancelled> {
        let stale = self.new.natural.reconcile(&self.old.natural).with(limits_changed);
        let limits = Limits::of(self.inputs);
        let pass = Pass::new(&limits, &self.new.natural, Role::Natural { step: limits.settings.height_step });
        self.new.limited.update(&pass, &stale, self.monitor)?;
        Ok(self.new.limited.ground.reconcile(&self.old.limited.ground).with(limits_changed))
    }

    /// Floods the land, and carves it. Returns the samples at which that has another result.
    fn make_water(&mut self, land_changed: &Dirty) -> Dirty {
        let settings = water::Settings::of(self.inputs);
        let is_as_it_was = |old: &Inputs| old.waters == self.inputs.waters && water::Settings::of(old) == settings;
        if land_changed.is_empty() && self.old_inputs.is_some_and(is_as_it_was) {
            return Dirty::default();
        }
        let (water, changed) =
            self.old.water.updated(&self.inputs.waters, settings, &self.new.limited.ground, land_changed);
        self.new.water = water;
        changed
    }

    /// Turns the stations and the rails into footprints.
    fn solve_constraints(&mut self, land_changed: &Dirty, water_changed: &Dirty) -> Arc<Network> {
        let settings = rail::Settings::of(self.inputs);
        let old = &self.old.network;
        let water = &self.new.water;
        let given = rail::Given {
            has_slope_limits: Limits::of(self.inputs).any(),
            settings,
            rails: &self.inputs.rails,
            platforms: &platform::solve(
                &self.inputs.stations,
                &self.new.natural,
                water,
                &settings.lattice,
                &old.platforms,
            ),
            land: &water.ground,
            water,
            land_changed,
            water_changed,
        };
        self.new.network = Arc::new(old.updated(&given));
        self.new.network.clone()
    }

    /// Returns the samples that changed footprints reach, or used to.
    fn samples_under(&self, differences: &[Difference]) -> Dirty {
        let lattice = self.inputs.lattice();
        let footprints = differences.iter().flat_map(Difference::sides);
        footprints.fold(Dirty::default(), |all, footprint| all.with(&earthworks::samples_reached(footprint, &lattice)))
    }

    /// Cuts and fills the land, and pins the samples of beds and pads. Returns where the pins have changed.
    fn make_earthworks(&mut self, moved: &Dirty, land_changed: &Dirty) -> Result<Dirty, Cancelled> {
        let Stages { works, network, water, .. } = &mut self.new;
        works.update(&network.footprints, moved, &water.ground, land_changed, &self.inputs.lattice(), self.monitor)
    }

    /// Keeps the earthworks off the water. Returns where the result has changed, with where the earthworks have.
    fn hold_shores(&mut self, works_changed: Dirty, land_changed: &Dirty) -> Dirty {
        let Stages { water, works, held, .. } = &mut self.new;
        water.hold(&works.ground, &works.pins, &works_changed.clone().with(land_changed), held);
        let is_dry = water.is_empty() && self.old.water.is_empty();
        if is_dry { works_changed } else { held.reconcile(&self.old.held).with(&works_changed) }
    }

    /// Limits the slopes that the water and the earthworks have made. Returns where the final ground has changed.
    fn limit_earthworks(&mut self, limits: &Limits, stale: &Dirty) -> Result<Dirty, Cancelled> {
        let Self { old, new, monitor, .. } = self;

        // First everything is eased, beds, pads and shores included.
        let built = &new.held;
        let easing = Pass::new(limits, built, Role::Earthworks { settled: &new.limited.ground });
        new.eased.update(&easing, stale, monitor)?;
        let stale = new.eased.ground.reconcile(&old.eased.ground).with(stale);

        // Then they are put back, and the ground around them gives way.
        let settled = &new.eased.ground;
        new.works.restore_pins(settled, &stale, &mut new.repinned);
        for (key, pins) in new.water.restore_shores(built, &new.works.pins, &stale, &mut new.repinned) {
            new.pins.set(key, pins);
        }
        let pinning = Pass::new(limits, &new.repinned, Role::Pinned { settled, built, pins: &new.pins });
        new.finished.update(&pinning, &stale, monitor)?;
        let finished_changed = new.finished.ground.reconcile(&old.finished.ground);
        if new.water.is_empty() && old.water.is_empty() {
            new.ground.clone_from(&new.finished.ground);
            return Ok(finished_changed);
        }

        // A shore that has given way to a bed, or to another part of the water, is put back once more.
        let stale = stale.with(&finished_changed);
        for key in stale.tiles(0, built.rect()) {
            new.ground.set_tile(key, new.finished.ground.tile(key).cloned());
        }
        new.water.restore_shores(built, &new.works.pins, &stale, &mut new.ground);
        Ok(new.ground.reconcile(&old.ground))
    }

    fn audit(&mut self, limits: &Limits, stale: &Dirty, differences: &[Difference]) -> Dirty {
        let mut audit = std::mem::take(&mut self.new.audit);
        let inspected = audit.update(&self.new.as_finished(limits), stale, differences);
        self.new.audit = audit;
        inspected
    }

    fn audit_water(&mut self, limits: &Limits, stale: &Dirty, water_changed: &Dirty) {
        let Self { old, new, .. } = self;
        if new.water.is_empty() {
            new.water_audit = WaterAudit::default();
            return;
        }
        let stale = new.caves.openings.diff(&old.caves.openings).with(stale);
        new.water_audit = old.water_audit.updated(&new.as_finished(limits), &new.caves.openings, &stale);
        if !water_changed.is_empty() || self.old_inputs.is_some_and(|old| old.waters != self.inputs.waters) {
            new.water_audit.rename(&new.water);
        }
    }

    fn make_caves(&mut self, ground_changed: &Dirty, purpose: Purpose) -> Result<(), Cancelled> {
        let lattice = self.inputs.lattice();
        let ground = Ground { lattice, heights: &self.new.ground, pins: &self.new.works.pins };
        let layers = cave::DugLayer::all_of(self.inputs);
        let (caves, due) = self.old.caves.with_sources(layers, &self.new.network.footprints, &ground, ground_changed);
        self.new.caves = caves;
        if purpose == Purpose::Use { self.new.caves.remake(&due, &ground, self.monitor) } else { Ok(()) }
    }

    fn make_horizon(&mut self) {
        let old = self.old.horizon.as_ref().zip(self.old.recipe.as_deref());
        let made = |recipe| Horizon::new(self.inputs.horizon_distance, recipe, &self.new.ground, old);
        self.new.horizon = self.new.recipe.as_deref().map(made);
    }

    fn diagnose(&self) -> Vec<Diagnostic> {
        let network = &self.new.network;
        let mut found = network.diagnostics.clone();
        found.extend(self.new.caves.report(&network.footprints));
        found.extend(self.new.audit.report(&network.footprints));
        found.extend(self.new.water.report());
        found.extend(self.new.water_audit.report(&self.new.water, &network.footprints));
        let eroded = self.new.underlays.iter().zip(&self.inputs.eroded_layers);
        found.extend(eroded.filter_map(|(underlay, layer)| underlay.report(layer)));
        found
    }
}
