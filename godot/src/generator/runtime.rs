//! Runs the jobs that the scheduler asks for, and hands their results to the display a few milliseconds at a time.
//!
//! Signals are queued here, and emitted once the terrain is no longer borrowed.

use super::display::{Allowed, Budget, Display, Presentation, Staging};
use super::heightmap::Heightmap;
use super::nodes;
use super::pipeline::{self, Outcome};
use super::published::Publication;
use super::rail_curve::{Outputs, Write};
use super::scene::Snapshot;
use crate::convert::world_transform;
use crate::editor;
use crate::workers::{self, Job, Lane, Progress};
use belvedere_internal::grid::Rect;
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::schedule::Scheduler;
use belvedere_internal::terrain::{BuildError, Terrain};
use belvedere_internal::view::{Sight, View};
use glam::DVec3;
use godot::classes::Input;
use godot::global::{Error, MouseButton};
use godot::prelude::*;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// No new piece of work is begun in a frame after this long.
const FRAME_BUDGET: Duration = Duration::from_micros(1500);
/// The editor has no game to keep smooth, and a drag should show as soon as it can.
const EDITOR_FRAME_BUDGET: Duration = Duration::from_millis(8);
/// The editor makes colliders once the ground has been still for this long.
const SETTLE: Duration = Duration::from_millis(150);

/// A build that replaces more tiles than this frees enough memory to be worth handing back.
const HUGE_TILES: usize = 4000;

pub enum Event {
    Progress(f32),
    Output(Box<Write>),
    MapsChanged(Vec<String>, Rect),
    GroundReady,
    Generated(Option<[DVec3; 2]>),
    DiagnosticsChanged,
    ErosionProgress(f32),
    Eroded(Option<Gd<crate::edit_layer::TerrainEditLayer>>),
}

/// How the last build was asked for.
#[derive(Clone, Copy, Default)]
pub enum Haste {
    #[default]
    Background,
    WaitedFor,
    /// It was there already when the terrain entered the tree.
    BuiltAhead,
}

type Build = Job<Result<Option<Outcome>, BuildError>>;

#[derive(Default)]
pub struct Runtime {
    scheduler: Scheduler<Rc<Snapshot>, Build, Staging>,
    pub display: Display,
    pub view: Option<Arc<View>>,
    /// What the terrain in `view` was built from.
    pub built: Option<Rc<Snapshot>>,
    /// The latest snapshot that a build was asked for, whatever came of it.
    pub requested: Option<Rc<Snapshot>>,
    /// Signals of a build whose colliders are still being made.
    held: Vec<Event>,
    /// Whether `ground_ready` is still to be emitted for the last build, and how many metres of ground that waits for.
    pub owes_ground: bool,
    collision_radius: f64,
    pub events: Vec<Event>,
    /// Why the latest request built nothing.
    refusal: Option<Diagnostic>,
    swapped_at: Option<Instant>,
    pub view_time: Duration,
    pub first_build_due: bool,
    pub has_just_entered: bool,
    /// An overlay and a mask that are shown instead of those in the properties.
    pub preview: Option<(i32, i32)>,
    pub haste: Haste,
    pub previewed_rule: Option<Gd<crate::scatter_rule::TerrainScatterRule>>,
    pub erosion: Option<super::api_erosion::Eroding>,
    pub heightmap: Heightmap,
    pub node_cache: nodes::Cache,
    outputs: Outputs,
    publication: Publication,
}

impl Runtime {
    #[inline]
    pub fn terrain(&self) -> Option<&Terrain> {
        self.view.as_ref().map(|view| &*view.terrain)
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let scene = self.built.iter().flat_map(|snapshot| &snapshot.diagnostics);
        let of_build = self.view.iter().flat_map(|view| [view.terrain.diagnostics(), view.structures().diagnostics()]);
        self.refusal.iter().chain(scene).chain(of_build.flatten())
    }

    pub fn is_generating(&self) -> bool {
        self.scheduler.is_building()
    }

    /// Whether every collider is current.
    pub fn has_all_colliders(&self) -> bool {
        self.display.collision.due_count() == 0
    }

    pub fn cancel(&mut self) {
        self.first_build_due = false;
        // Pages of a staged build may be in the textures already.
        self.display.needs_redraw |= self.scheduler.cancel();
        // A build that has been swapped in is the last terrain now. It is announced, and its colliders follow.
        self.announce();
    }

    pub fn announce(&mut self) {
        self.scheduler.announce();
        self.events.append(&mut self.held);
    }

    fn refuse(&mut self, message: String) {
        self.scheduler.drop_jobs();
        self.refusal = Some(Diagnostic::new(Code::BadSetting, message));
        self.events.push(Event::DiagnosticsChanged);
    }

    /// Records a request, and checks that it can be met.
    fn accept(&mut self, snapshot: Snapshot) -> Result<Rc<Snapshot>, Error> {
        let snapshot = self.requested.insert(Rc::new(snapshot)).clone();
        self.first_build_due = false;
        let of_scene = snapshot.refusal.clone().map(|message| (Error::ERR_INVALID_PARAMETER, message));
        let Some((error, message)) = of_scene.or_else(|| pipeline::refusal(&snapshot.inputs, self.view.as_deref()))
        else {
            return Ok(snapshot);
        };
        self.refuse(message);
        Err(error)
    }

    pub fn request(&mut self, snapshot: Snapshot) {
        self.haste = Haste::Background;
        if let Ok(snapshot) = self.accept(snapshot) {
            self.scheduler.request(snapshot);
        }
    }

    pub fn build_now(&mut self, snapshot: Snapshot, wanted: &Presentation) -> Result<(), Error> {
        let snapshot = self.accept(snapshot)?;
        self.scheduler.drop_jobs();
        // Part of a staged result is already in the textures, so it is finished rather than dropped.
        while self.scheduler.staged().is_some() {
            self.upload(wanted, Budget::UNLIMITED);
        }
        let sight = self.display.dress(wanted, Some(&snapshot), Budget::UNLIMITED);
        let inputs = &snapshot.inputs;
        let old = self.view.as_deref();
        let needs_redraw = self.display.needs_redraw;
        let outcome =
            workers::run(|| pipeline::run(Some(inputs.clone()), old, &sight, needs_redraw, &Monitor::default()));
        self.scheduler.stage(outcome.ok().flatten().ok_or(Error::FAILED)?.into(), snapshot);
        self.upload(wanted, Budget::UNLIMITED);
        self.settle(&sight, wanted);
        Ok(())
    }

    /// Takes up a terrain that was built outside the tree. If `is_announced_again`, that follows its last collider.
    pub fn resume(&mut self, wanted: &Presentation, is_announced_again: bool) {
        let sight = self.display.dress(wanted, self.requested.as_deref(), Budget::UNLIMITED);
        self.settle(&sight, wanted);
        self.owes_ground = true;
        if is_announced_again {
            self.haste = Haste::BuiltAhead;
            self.scheduler.await_colliders();
            self.held.extend([Event::Progress(1.0), Event::Generated(None)]);
        }
    }

    /// Returns the time that this frame has, from now.
    pub fn frame_deadline() -> Instant {
        Instant::now() + if editor::is_running() { EDITOR_FRAME_BUDGET } else { FRAME_BUDGET }
    }

    /// Does one frame's work, up to the colliders, and returns what is left of the frame.
    pub fn advance(&mut self, wanted: &Presentation, deadline: Instant) -> Budget {
        self.publication.move_to(world_transform(&wanted.node));
        let sight = self.display.dress(
            wanted,
            self.requested.as_deref(),
            Budget { deadline: Some(deadline), ..Budget::UNLIMITED },
        );
        self.collect();
        let budget =
            Budget { deadline: Some(deadline), colliders: Allowed::All, is_idle: !self.scheduler.is_staging_a_build() };
        self.upload(wanted, budget);
        self.launch(&sight);
        self.settle(&sight, wanted);
        if !editor::is_running() {
            return budget;
        }
        // The editor has no bodies that could fall, so its colliders can wait until the artist does.
        self.announce();
        let is_still = self.swapped_at.is_some_and(|time| time.elapsed() > SETTLE);
        let is_idle = is_still && !Input::singleton().is_mouse_button_pressed(MouseButton::LEFT);
        Budget { colliders: if is_idle { Allowed::All } else { Allowed::None }, ..budget }
    }

    fn collect(&mut self) {
        let Some(job) = self.scheduler.running_job() else { return };
        match job.poll() {
            Progress::Running if self.scheduler.is_running_a_build() => {
                self.events.push(Event::Progress(job.monitor.fraction()))
            }
            Progress::Running => {}
            Progress::Done(result) => self.scheduler.finish_job(result.ok().flatten().map(Staging::from)),
            Progress::Failed => {
                self.refuse("The build failed, and the last terrain stays. Please report the error in the log.".into());
            }
        }
    }

    fn launch(&mut self, sight: &Sight) {
        let needs_redraw = self.display.needs_redraw;
        let is_view_stale =
            || self.view.as_ref().is_some_and(|view| needs_redraw || !view.suits(&sight.on(&view.terrain)));
        self.scheduler.launch(is_view_stale, |snapshot| {
            let inputs = snapshot.map(|snapshot| snapshot.inputs.clone());
            let old = self.view.clone();
            let sight = sight.clone();
            Job::start(Lane::Builds, move |monitor| {
                pipeline::run(inputs, old.as_deref(), &sight, needs_redraw, monitor)
            })
        });
    }

    /// Sends as much of the staged result as there is time for, and swaps it in once all is sent.
    fn upload(&mut self, wanted: &Presentation, budget: Budget) {
        let is_sent = self.scheduler.staged().is_some_and(|staging| self.display.send(staging, &wanted.node, budget));
        let Some((staging, snapshot)) = is_sent.then(|| self.scheduler.swap()).flatten() else { return };
        let diagnostics_before: Vec<_> = self.diagnostics().cloned().collect();
        let outcome = self.display.swap(staging, &wanted.node);
        self.publication.set(wanted.node.instance_id(), outcome.view.terrain.clone(), world_transform(&wanted.node));
        let is_huge = outcome.change.as_ref().is_some_and(|change| change.heights.rects().len() > HUGE_TILES);
        workers::discard(self.view.replace(outcome.view.clone()), is_huge);
        if let Some(snapshot) = snapshot {
            self.display.collision.ground.plan(&outcome.view.terrain, outcome.change.as_ref(), &wanted.coverage);
            self.record_build(&outcome, snapshot);
            if !self.diagnostics().eq(&diagnostics_before) {
                self.events.push(Event::DiagnosticsChanged);
            }
        }
    }

    /// Notes a build that has been swapped in, and queues its signals.
    fn record_build(&mut self, outcome: &Outcome, snapshot: Rc<Snapshot>) {
        let writes = self.outputs.due(&snapshot.nodes, outcome.view.terrain.network());
        self.events.extend(writes.into_iter().map(|write| Event::Output(write.into())));
        if self
            .requested
            .as_ref()
            .is_some_and(|latest| latest.refusal.is_none() && latest.inputs.resolution == snapshot.inputs.resolution)
        {
            self.refusal = None;
        }
        self.built = Some(snapshot);
        self.swapped_at = Some(Instant::now());
        self.owes_ground = true;
        self.view_time = outcome.view_time;
        self.held.push(Event::Progress(1.0));
        let all_samples = outcome.view.terrain.lattice().rect();
        for (names, region) in outcome.change.iter().flat_map(|change| change.maps_by_region(all_samples)) {
            self.held.push(Event::MapsChanged(names, region));
        }
        self.held.push(Event::Generated(outcome.bounds));
    }

    fn settle(&mut self, sight: &Sight, wanted: &Presentation) {
        if let Some(view) = &self.view {
            self.display.settle(view, sight, wanted);
            self.collision_radius = wanted.collision_radius;
        }
    }

    /// Makes one collider, or else spends what time is left on freeing old meshes. Returns whether it made one.
    pub fn spend(&mut self, budget: Budget, is_first_step: bool) -> bool {
        let collision = &mut self.display.collision;
        let is_due_nearby = collision.is_due_within(self.collision_radius);
        let is_ground_ready = if collision.has_places() { !is_due_nearby } else { collision.due_count() == 0 };
        if is_ground_ready && std::mem::take(&mut self.owes_ground) {
            self.events.push(Event::GroundReady);
        }
        let is_allowed = budget.colliders == Allowed::All || budget.colliders == Allowed::Near && is_due_nearby;
        let may_collide = is_allowed && (budget.is_idle && is_first_step || budget.has_time());
        if may_collide && self.view.as_ref().is_some_and(|view| self.display.make_collider(view)) {
            return true;
        }
        while self.display.tidy() && budget.has_time() {}
        if self.has_all_colliders() {
            self.announce();
        }
        false
    }
}
