//! Runs builds, and hands their results to the engine a few milliseconds at a time.
//!
//! One job runs at a time, and the newest request waits behind it. A result is staged, swapped in within one frame,
//! and then given colliders. Signals are queued here, and emitted once the terrain is no longer borrowed.
//! Nodes are added and freed through `aftermath`, so a user's handlers may run between any two borrows.

use super::TerrainGenerator;
use super::chunks::{Chunks, Look};
use super::colliders::{Colliders, Physics};
use super::heightmap::Heightmap;
use super::materials::Materials;
use super::pictures::{Pictures, Upload};
use super::pipeline::{self, Outcome, Sight};
use super::published::Publication;
use super::rail_curve::{Outputs, Write};
use super::scene::Snapshot;
use crate::convert::world_transform;
use crate::workers::{self, Job, Lane, Progress};
use crate::{aftermath, editor};
use belvedere_internal::grid::Rect;
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::terrain::{BuildError, Terrain};
use belvedere_internal::view::{Part, View};
use glam::DVec3;
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, Input};
use godot::global::Error;
use godot::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// No new piece of work is begun in a frame after this long.
const FRAME_BUDGET: Duration = Duration::from_micros(1500);
/// The editor has no game to keep smooth, and a drag should show as soon as it can.
const EDITOR_FRAME_BUDGET: Duration = Duration::from_millis(8);
/// A build that has run this long and is not half done gives way to a newer request, but never twice in a row.
const PATIENCE: Duration = Duration::from_millis(300);
/// The editor makes colliders once the ground has been still for this long.
const SETTLE: Duration = Duration::from_millis(150);

/// A build that replaces more tiles than this frees enough memory to be worth handing back.
const HUGE_TILES: usize = 4000;

pub enum Event {
    Progress(f32),
    Output(Box<Write>),
    MapsChanged(Vec<String>, Rect),
    Generated(Option<[DVec3; 2]>),
    DiagnosticsChanged,
    ErosionProgress(f32),
    Eroded(Option<Gd<crate::edit_layer::TerrainEditLayer>>),
}

struct Running {
    job: Job<Result<Option<Outcome>, BuildError>>,
    /// `None` when only the view is being updated.
    snapshot: Option<Snapshot>,
    replaced_another: bool,
}

struct Staging {
    outcome: Outcome,
    snapshot: Option<Snapshot>,
    meshes: Vec<(Part, Gd<ArrayMesh>)>,
    uploads: Vec<Upload>,
    /// Whether it took more than a frame to send. The swap is then a frame's work too.
    is_large: bool,
}

/// The time that a build or a frame may spend on the main thread.
#[derive(Clone, Copy)]
pub struct Budget {
    /// `None` when the caller waits for everything.
    deadline: Option<Instant>,
    /// Whether colliders may be made.
    pub collides: bool,
    /// A frame that has uploaded no build makes one collider in any case, so that a slow machine still gets there.
    pub is_idle: bool,
}

impl Budget {
    pub const UNLIMITED: Self = Self { deadline: None, collides: true, is_idle: false };

    pub fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }
}

#[derive(Default)]
pub struct Runtime {
    pub view: Option<Arc<View>>,
    /// What the terrain in `view` was built from.
    pub built: Option<Snapshot>,
    /// The latest snapshot that a build was asked for, whatever came of it.
    requested: Option<Snapshot>,
    waiting: Option<Snapshot>,
    running: Option<Running>,
    staging: Option<Staging>,
    /// Signals of a build whose colliders are still being made.
    held: Vec<Event>,
    pub events: Vec<Event>,
    /// Why the latest request built nothing.
    refusal: Option<Diagnostic>,
    swapped_at: Option<Instant>,
    pub view_time: Duration,
    pub first_build_due: bool,
    /// An overlay and a mask that are shown instead of those in the properties.
    pub preview: Option<(i32, i32)>,

    holder: Option<Gd<Node3D>>,
    /// How many children the holder had when its colliders were last checked.
    child_count: i32,
    needs_redraw: bool,
    pub erosion: Option<super::api_erosion::Eroding>,
    pub heightmap: Heightmap,
    pub chunks: Chunks,
    pub colliders: Colliders,
    pictures: Pictures,
    materials: Materials,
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
        self.refusal.iter().chain(scene).chain(self.terrain().into_iter().flat_map(Terrain::diagnostics))
    }

    pub fn is_generating(&self) -> bool {
        self.waiting.is_some()
            || !self.held.is_empty()
            || self.running.as_ref().is_some_and(|running| running.snapshot.is_some())
            || self.staging.as_ref().is_some_and(|staging| staging.snapshot.is_some())
    }

    fn drop_jobs(&mut self) {
        self.waiting = None;
        self.running = None;
    }

    pub fn cancel(&mut self) {
        self.drop_jobs();
        self.first_build_due = false;
        // Pages of a staged build may be in the textures already.
        self.needs_redraw |= self.staging.take_if(|staging| staging.snapshot.is_some()).is_some();
        // A build that has been swapped in is the last terrain now. It is announced, and its colliders follow.
        self.events.append(&mut self.held);
    }

    fn refuse(&mut self, message: String) {
        self.drop_jobs();
        self.refusal = Some(Diagnostic::new(Code::BadSetting, message));
        self.events.push(Event::DiagnosticsChanged);
    }

    fn stage(&mut self, mut outcome: Outcome, snapshot: Option<Snapshot>) {
        let uploads = outcome.pictures.drain(..).map(Upload::from).collect();
        self.staging = Some(Staging { outcome, snapshot, meshes: Vec::new(), uploads, is_large: false });
    }
}

impl TerrainGenerator {
    /// Everything generated hangs from one internal node with no owner, so it is neither saved nor duplicated.
    /// Whatever a user has freed of it is forgotten here, and so made again.
    fn holder(&mut self) -> Gd<Node3D> {
        let holder = aftermath::alive(&self.runtime.holder).unwrap_or_else(|| {
            let mut holder = Node3D::new_alloc();
            holder.set_name("Generated");
            aftermath::attach(&self.base().clone(), &holder, InternalMode::BACK);
            self.runtime.child_count = -1;
            holder
        });
        let runtime = &mut self.runtime;
        runtime.holder = Some(holder.clone());
        if std::mem::replace(&mut runtime.child_count, holder.get_child_count()) != runtime.child_count {
            runtime.colliders.replace_freed();
        }
        holder
    }

    /// Applies the properties that need no build, and returns how the terrain is being looked at.
    fn dress(&mut self) -> Sight {
        self.holder();
        self.runtime.needs_redraw |= self.runtime.chunks.forget_freed();
        let (mode, mask) = self.runtime.preview.unwrap_or((self.biome_preview_mode, self.preview_mask_index));
        self.runtime.materials.follow(self.control_layers.as_ref(), mode, mask);
        let [material, overlay] = self.runtime.materials.choose(self.material.as_ref(), mode);
        let (look, physics) = (Look { material, overlay, ..self.look() }, self.physics());
        self.runtime.chunks.set_look(look);
        self.runtime.colliders.set_physics(physics);
        let inputs = self.runtime.requested.as_ref().map(|snapshot| &snapshot.inputs);
        let pictures = inputs.map(|inputs| self.runtime.materials.pictures(mask, inputs)).unwrap_or_default();
        Sight { eyes: self.eyes(), detail: self.lod_detail as f32, pictures, needs_redraw: self.runtime.needs_redraw }
    }

    pub(super) fn look(&self) -> Look {
        Look {
            material: self.material.clone(),
            overlay: None,
            cast_shadow: self.cast_shadow,
            layers: self.render_layers,
            gi_mode: self.gi_mode,
        }
    }

    pub(super) fn physics(&self) -> Physics {
        Physics { layer: self.collision_layer, mask: self.collision_mask, material: self.collision_material.clone() }
    }

    /// Records a request, and checks that it can be met.
    fn accept(&mut self, snapshot: &Snapshot) -> Result<(), Error> {
        let runtime = &mut self.runtime;
        (runtime.requested, runtime.first_build_due) = (Some(snapshot.clone()), false);
        let Some((error, message)) = pipeline::refusal(&snapshot.inputs, runtime.view.as_deref()) else {
            return Ok(());
        };
        runtime.refuse(message);
        Err(error)
    }

    pub(super) fn build_now(&mut self) -> Result<(), Error> {
        let snapshot = self.snapshot();
        self.accept(&snapshot)?;
        self.runtime.drop_jobs();
        self.runtime.needs_redraw |= self.runtime.chunks.forget_freed();
        // Part of a staged result is already in the textures, so it is finished rather than dropped.
        while self.runtime.staging.is_some() {
            self.upload(Budget::UNLIMITED);
        }
        let (inputs, old, sight) = (snapshot.inputs.clone(), self.runtime.view.clone(), self.dress());
        let outcome = workers::run(|| pipeline::run(Some(inputs), old.as_deref(), &sight, &Monitor::default()));
        drop(old);
        self.runtime.stage(outcome.ok().flatten().ok_or(Error::FAILED)?, Some(snapshot));
        self.upload(Budget::UNLIMITED);
        self.settle(&sight);
        Ok(())
    }

    pub(super) fn request_build(&mut self) {
        let snapshot = self.snapshot();
        self.request(snapshot);
        self.start_ticking();
    }

    fn request(&mut self, snapshot: Snapshot) {
        if self.accept(&snapshot).is_ok() {
            self.runtime.waiting = Some(snapshot);
        }
    }

    /// One frame's work, up to the colliders. Returns what is left of the frame, unless there is nothing to do.
    pub(super) fn advance(&mut self) -> Option<Budget> {
        let in_editor = editor::is_running();
        let in_tree = self.base().is_inside_tree();
        let deadline = Some(Instant::now() + if in_editor { EDITOR_FRAME_BUDGET } else { FRAME_BUDGET });
        self.collect_erosion();
        if !in_tree && !self.runtime.is_generating() {
            self.stop_ticking_if_idle();
            return None;
        }
        let transform = world_transform(&self.base());
        self.runtime.publication.move_to(transform);
        if self.auto_regenerate && in_tree && self.runtime.requested.is_some() {
            let snapshot = self.snapshot();
            if self.runtime.requested.as_ref() != Some(&snapshot) {
                self.request(snapshot);
            }
        }
        let sight = self.dress();
        self.collect();
        let is_idle = self.runtime.staging.as_ref().is_none_or(|staging| staging.snapshot.is_none());
        let budget = Budget { deadline, collides: true, is_idle };
        self.upload(budget);
        self.launch(&sight);
        self.settle(&sight);
        if in_editor {
            self.runtime.events.append(&mut self.runtime.held);
        }
        let dragging = || Input::singleton().is_mouse_button_pressed(godot::global::MouseButton::LEFT);
        let still = || self.runtime.swapped_at.is_some_and(|at| at.elapsed() > SETTLE) && !dragging();
        Some(Budget { collides: !in_editor || still(), ..budget })
    }

    fn collect(&mut self) {
        let runtime = &mut self.runtime;
        let Some(running) = &mut runtime.running else { return };
        match running.job.poll() {
            Progress::Running if running.snapshot.is_some() => {
                runtime.events.push(Event::Progress(running.job.monitor.fraction()))
            }
            Progress::Running => {}
            Progress::Done(Ok(Some(outcome))) => {
                let snapshot = runtime.running.take().and_then(|running| running.snapshot);
                runtime.stage(outcome, snapshot);
            }
            Progress::Done(_) => runtime.running = None,
            Progress::Failed => runtime
                .refuse("The build failed, and the last terrain stays. Please report the error in the log.".into()),
        }
    }

    fn launch(&mut self, sight: &Sight) {
        let runtime = &mut self.runtime;
        let outrun = |running: &mut Running| {
            !running.replaced_another && running.job.age() > PATIENCE && running.job.monitor.fraction() < 0.5
        };
        let replaced_another = runtime.waiting.is_some() && runtime.running.take_if(outrun).is_some();
        if runtime.running.is_some() || runtime.staging.is_some() {
            return;
        }
        // The next build waits for this one's colliders, or a steady stream of them would leave none current.
        let snapshot = runtime.waiting.take_if(|_| runtime.held.is_empty());
        let sight = Sight { needs_redraw: runtime.needs_redraw, ..sight.clone() };
        let is_current = |view: &Arc<View>| !sight.needs_redraw && view.suits(&sight.on(&view.terrain));
        if snapshot.is_none() && runtime.view.as_ref().is_none_or(is_current) {
            return;
        }
        let inputs = snapshot.as_ref().map(|snapshot| snapshot.inputs.clone());
        let old = runtime.view.clone();
        let job = Job::start(Lane::Builds, move |monitor| pipeline::run(inputs, old.as_deref(), &sight, monitor));
        runtime.running = Some(Running { job, snapshot, replaced_another });
    }

    /// Sends as much of the staged result as there is time for, and swaps it in once all is sent.
    fn upload(&mut self, budget: Budget) {
        let Some(mut staging) = self.runtime.staging.take() else { return };
        let holder = self.holder();
        let (runtime, mut may_swap) = (&mut self.runtime, true);
        loop {
            if let Some((chunk, surface)) = staging.outcome.surfaces.pop() {
                staging.meshes.push((chunk, surface.to_mesh()));
                runtime.chunks.reserve(&holder, staging.meshes.len());
            } else if !staging.uploads.iter_mut().any(|upload| runtime.pictures.send_page(upload)) {
                if may_swap {
                    return self.swap(staging, &holder);
                }
                break;
            }
            may_swap = !staging.is_large;
            if !budget.has_time() {
                break;
            }
        }
        runtime.staging = Some(Staging { is_large: true, ..staging });
    }

    fn swap(&mut self, Staging { outcome, snapshot, meshes, uploads, .. }: Staging, holder: &Gd<Node3D>) {
        let transform = world_transform(&self.base());
        let (coverage, id) = (self.coverage(), self.base().instance_id());
        let runtime = &mut self.runtime;
        let before: Vec<_> = runtime.diagnostics().cloned().collect();
        uploads.into_iter().for_each(|upload| runtime.pictures.finish(upload));
        let removed = if outcome.is_whole { runtime.chunks.parts() } else { outcome.removed };
        runtime.chunks.swap(holder, &removed, meshes);
        runtime.needs_redraw &= !outcome.is_whole;
        runtime.publication.set(id, outcome.view.terrain.clone(), transform);
        let huge = outcome.change.as_ref().is_some_and(|change| change.heights.rects().len() > HUGE_TILES);
        workers::discard(runtime.view.replace(outcome.view.clone()), huge);
        let Some(snapshot) = snapshot else { return };

        let (terrain, change) = (&outcome.view.terrain, outcome.change.as_ref());
        runtime.colliders.plan(terrain, change, coverage);
        runtime.events.extend(
            runtime
                .outputs
                .due(&snapshot.nodes, terrain.network())
                .into_iter()
                .map(|write| Event::Output(write.into())),
        );
        if runtime.requested.as_ref().is_some_and(|latest| latest.inputs.resolution == snapshot.inputs.resolution) {
            runtime.refusal = None;
        }
        (runtime.built, runtime.swapped_at, runtime.view_time) =
            (Some(snapshot), Some(Instant::now()), outcome.view_time);
        if !runtime.diagnostics().eq(&before) {
            runtime.events.push(Event::DiagnosticsChanged);
        }
        runtime.held.push(Event::Progress(1.0));
        if let Some(maps) = change.map(|change| &change.maps).filter(|maps| !maps.is_empty()) {
            let region = maps.iter().fold(Rect::default(), |all, (_, rect)| all.union(*rect));
            runtime.held.push(Event::MapsChanged(maps.iter().map(|(name, _)| name.clone()).collect(), region));
        }
        runtime.held.push(Event::Generated(outcome.bounds));
    }

    /// Feeds the shaders, and works out which colliders are due.
    fn settle(&mut self, sight: &Sight) {
        let Some(view) = self.runtime.view.clone() else { return };
        let coverage = self.coverage();
        let (runtime, settings) = (&mut self.runtime, sight.on(&view.terrain));
        let viewers = if settings.viewers.is_empty() { &view.layout.viewers } else { &settings.viewers };
        runtime.materials.feed(&view.terrain, &runtime.pictures, viewers, view.layout.reach);
        runtime.colliders.plan(&view.terrain, None, coverage);
    }

    /// Spends what time is left on colliders and on freeing old meshes. A collider costs most when it enters the
    /// tree, and that runs users' handlers, so the terrain is borrowed anew for each.
    pub(super) fn finish_frame(this: &Gd<Self>, budget: Budget) {
        let mut is_owed = budget.is_idle;
        let step = |terrain: &mut Self, is_owed: bool| {
            let may_collide = budget.collides && (is_owed || budget.has_time());
            if may_collide && terrain.make_collider() {
                return true;
            }
            let runtime = &mut terrain.runtime;
            while runtime.chunks.tidy() && budget.has_time() {}
            if runtime.colliders.is_current() {
                runtime.events.append(&mut runtime.held);
            }
            false
        };
        while aftermath::change(this, |terrain| step(terrain, is_owed)) == Some(true) {
            is_owed = false;
        }
    }

    /// Makes the most urgent collider, and returns whether there was one.
    fn make_collider(&mut self) -> bool {
        let holder = aftermath::alive(&self.runtime.holder);
        let Some((holder, view)) = holder.zip(self.runtime.view.as_ref()) else { return false };
        self.runtime.colliders.build_next(&holder, &view.terrain)
    }
}
