//! Takes a scatter from its settings to its nodes: the models, then the placements, then what draws and collides.

use super::TerrainScatter;
use super::bodies::MAX_BODIES_SETTING;
use super::display::{Display, Staging};
use super::draws::{Draw, Look};
use super::fading::Copies;
use super::placing::Placing;
use super::stock::{Stock, transform};
use crate::convert::Viewpoint;
use crate::prop::{Model, Source};
use crate::{aftermath, editor, threads, workers};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::scatter::{Placements, Removals, Request, Square};
use belvedere_internal::view::{Beam, Eye};
use glam::{Affine3A, DVec2, DVec3, Vec3Swizzles};
use godot::classes::Engine;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The time in a frame after which no scatter starts to build anything more.
const FRAME_BUDGET: Duration = Duration::from_micros(700);
/// The editor has no game to keep smooth.
const EDITOR_FRAME_BUDGET: Duration = Duration::from_millis(6);
/// A scatter that tries no more places than this is placed within the frame.
const FEW_CANDIDATES: f64 = 2048.0;
/// Up to so many removals are shown one by one. With more, the nodes are built again.
const FEW_REMOVALS: usize = 16;
/// Props near a viewer are placed again when that has moved by this share of their reach.
const STEP_SHARE: f64 = 0.04;
/// For an orthogonal camera, they reach the first of these multiples of their view distance that fills its picture.
const REACH_FACTORS: [f64; 4] = [1.0, 1.5, 2.0, 2.5];

thread_local! {
    /// The number of a frame, and the time that all scatters have spent building in it.
    static SPENT: Cell<(u64, Duration)> = const { Cell::new((0, Duration::ZERO)) };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    AtOnce,
    InFrame,
}

#[derive(Default)]
pub struct Runtime {
    /// What `models` were made from.
    sources: Vec<Option<Source>>,
    pub models: Vec<Model>,
    /// What `draws` were made for.
    look: Option<Look>,
    draws: Vec<Vec<Draw>>,
    copies: Copies,
    collision_layer: Option<u32>,
    pub placing: Placing,
    /// How many props stand in each region.
    pub counts: FxHashMap<Square, usize>,
    pub display: Display,
    eyes: Vec<DVec3>,
    holder: Option<Gd<Node3D>>,
    /// What is wrong with the settings alone.
    faults: Vec<Diagnostic>,
    pub diagnostics: Vec<Diagnostic>,
    /// Whether `scattered` is to be emitted when the work is done.
    owes_signal: bool,
}

impl Runtime {
    pub fn is_busy(&self) -> bool {
        self.placing.is_due()
            || !self.display.is_current()
            || self.placing.current.is_some() && self.display.must_choose()
    }

    /// Moves the placements on, and marks the nodes of those that have changed.
    fn place(&mut self, pace: Pace, removals: &Removals) {
        let old = self.placing.current.clone();
        match pace {
            Pace::AtOnce => self.placing.finish(),
            Pace::InFrame => self.placing.advance(),
        }
        let new = self.placing.current.clone();
        if old.as_ref().map(Arc::as_ptr) == new.as_ref().map(Arc::as_ptr) {
            return;
        }
        self.owes_signal = true;
        let [old_key, new_key] = [&old, &new].map(|placements| Some(placements.as_ref()?.pattern().key));
        if old_key != new_key {
            self.display.retire();
            self.counts.clear();
        }
        if let Some(new) = new {
            self.renew(&new, &new.changed, removals);
        }
        workers::discard(old, false);
    }

    fn renew(&mut self, placements: &Placements, regions: &[Square], removals: &Removals) {
        self.display.outdate(regions);
        regions.iter().for_each(|&region| self.recount(placements, region, removals));
    }

    fn recount(&mut self, placements: &Placements, key: Square, removals: &Removals) {
        match placements.region(key) {
            Some(region) => {
                self.counts.insert(key, region.props.iter().filter(|placed| placed.stands(removals)).count())
            }
            None => self.counts.remove(&key),
        };
    }
}

impl TerrainScatter {
    pub(super) fn refresh(this: &Gd<Self>, pace: Pace) {
        Self::read_settings(this, pace);
        let pace = aftermath::change(this, |scatter| {
            let pace = if scatter.is_small() { Pace::AtOnce } else { pace };
            scatter.place(pace);
            scatter.runtime.display.check(pace == Pace::AtOnce);
            scatter.with_stock(|display, stock, staging| display.choose(stock, staging));
            pace
        });
        let Some(pace) = pace else { return };
        // Nodes enter the tree as each borrow ends, so each step has its own, and that time is counted too.
        let step = || aftermath::change(this, Self::build_step).unwrap_or_default();
        loop {
            while if pace == Pace::AtOnce { step() } else { within_budget(step) } {}
            let has_more = aftermath::change(this, |scatter| {
                scatter.runtime.display.settle();
                !scatter.runtime.display.is_current()
            });
            if pace == Pace::InFrame || has_more != Some(true) || !step() {
                break;
            }
        }
        if aftermath::change(this, Self::report) == Some(true) && this.is_instance_valid() {
            this.clone().emit_signal("scattered", &[]);
        }
    }

    /// Notes what the settings ask for.
    pub(super) fn read_settings(this: &Gd<Self>, pace: Pace) {
        // An item's scene runs scripts when it is instantiated, so that is done between borrows.
        if let Some(sources) = aftermath::change(this, Self::changed_sources).flatten() {
            let models = sources.iter().map(|source| source.as_ref().map(Source::model).unwrap_or_default()).collect();
            aftermath::change(this, |scatter| {
                scatter.runtime.models = models;
                scatter.runtime.look = None;
                scatter.runtime.draws.clear();
                scatter.runtime.display.outdate_bodies();
            });
        }
        aftermath::change(this, |scatter| {
            scatter.follow();
            let beams = scatter.read_eyes();
            scatter.read_look(&beams);
            scatter.read_request(pace, &beams);
        });
    }

    /// What each item is made from, if that has changed since the last call.
    fn changed_sources(&mut self) -> Option<Vec<Option<Source>>> {
        let sources: Vec<_> = self.items.iter_shared().map(|item| item?.bind().source()).collect();
        (sources != self.runtime.sources).then(|| {
            self.runtime.sources.clone_from(&sources);
            sources
        })
    }

    /// Notes where the terrain's viewers are. If they are all orthogonal cameras, returns what each sees.
    fn read_eyes(&mut self) -> Vec<Beam> {
        let target = self.get_target();
        let Some(target) = target.as_ref().map(Gd::bind) else { return Vec::new() };
        let eyes = target.eyes();
        self.runtime.eyes = eyes.iter().filter_map(|eye| Some(eye.place_on(target.terrain()?))).collect();
        eyes.iter().map(Eye::beam).collect::<Option<_>>().unwrap_or_default()
    }

    fn read_look(&mut self, beams: &[Beam]) {
        let distance = beams.iter().map(Beam::apparent_distance).reduce(f64::min);
        let look =
            distance.map_or(self.look(), |distance| self.look().seen_from(distance as f32, &self.runtime.models));
        let collision_layer = self.collision_enabled.then_some(self.collision_layer);
        let runtime = &mut self.runtime;
        if runtime.look.replace(look) != Some(look) {
            runtime.copies = Copies::default();
            runtime.draws = runtime.models.iter().map(|model| look.draws(model, &mut runtime.copies)).collect();
            runtime.display.outdate_tiles();
            runtime.owes_signal = true;
        }
        if std::mem::replace(&mut runtime.collision_layer, collision_layer) != collision_layer {
            runtime.display.outdate_bodies();
            runtime.owes_signal = true;
        }
        runtime.copies.follow();
    }

    fn read_request(&mut self, pace: Pace, beams: &[Beam]) {
        let mut faults = Vec::new();
        let mut recipe = self.recipe(&mut faults);
        let target = self.get_target();
        let message = "There is no terrain to scatter on. Set terrain, or make this node a terrain's child.";
        faults.extend(target.is_none().then(|| Diagnostic::new(Code::MissingNode, message)));
        let reach = self.near_viewer_only.then(|| reach_for(beams, self.view_distance.max(0.0).min(1e6)));
        let runtime = &mut self.runtime;
        runtime.faults = faults;
        let known = runtime.placing.wanted.take();
        let Some(target) = target.as_ref().map(Gd::bind) else { return };
        let wants_colors = runtime.draws.iter().flatten().any(|draw| draw.has_instance_data && !draw.piece.is_impostor);
        recipe.coloring = wants_colors.then(|| target.coloring());

        let mut eyes: Vec<DVec2> = runtime.eyes.iter().map(|eye| eye.xz()).collect();
        if let Some((known, reach)) = known.as_ref().zip(reach).filter(|(known, _)| known.eyes.len() == eyes.len())
            && pace == Pace::InFrame
            && known.eyes.iter().zip(&eyes).all(|(old, new)| old.distance(*new) < reach * STEP_SHARE)
        {
            eyes.clone_from(&known.eyes);
        }
        let recipe =
            known.map(|known| known.recipe).filter(|known| **known == recipe).unwrap_or_else(|| Arc::new(recipe));
        runtime.placing.wanted = target.shared_terrain().map(|terrain| Request { recipe, terrain, eyes, reach });
    }

    fn is_small(&self) -> bool {
        self.runtime.placing.wanted.as_ref().is_none_or(|Request { recipe, terrain, .. }| {
            terrain.lattice().extent().element_product() * f64::from(recipe.scatter.density) <= FEW_CANDIDATES
                && self.runtime.counts.len() <= FEW_CANDIDATES as usize
                && self.runtime.counts.values().sum::<usize>() <= FEW_CANDIDATES as usize
        })
    }

    /// Moves the placements on, and shows the removals that are new.
    pub(super) fn place(&mut self, pace: Pace) {
        let mut edits = threads::lock(&self.edits);
        let runtime = &mut self.runtime;
        runtime.place(pace, &edits.removals);
        let unshown = std::mem::take(&mut edits.unshown);
        let Some(placements) = runtime.placing.current.clone() else { return };
        if unshown.len() > FEW_REMOVALS {
            let all: Vec<_> = placements.regions().map(|(key, _)| key).collect();
            return runtime.renew(&placements, &all, &edits.removals);
        }
        for (region, placed) in unshown.into_iter().filter_map(|removal| placements.find(removal.id(&placements)?)) {
            runtime.recount(&placements, region, &edits.removals);
            let stock = Stock {
                placements: &placements,
                removals: &edits.removals,
                models: &runtime.models,
                draws: &runtime.draws,
            };
            runtime.display.follow_removal(region, placed, stock);
        }
    }

    fn with_stock<R>(&mut self, work: impl FnOnce(&mut Display, Stock, &Staging) -> R) -> Option<R> {
        let placements = self.runtime.placing.current.clone()?;
        let holder = self.holder();
        let edits = threads::lock(&self.edits);
        let Runtime { display, models, draws, eyes, look, collision_layer, .. } = &mut self.runtime;
        let stock = Stock { placements: &placements, removals: &edits.removals, models, draws };
        let view_distance = look.as_ref()?.view_distance.into();
        Some(work(display, stock, &Staging { holder: &holder, eyes, view_distance, collision_layer: *collision_layer }))
    }

    /// Frees or builds the nodes of one square. Returns false if there were none to do.
    fn build_step(&mut self) -> bool {
        self.runtime.display.free_one() || self.with_stock(Display::build_one).unwrap_or_default()
    }

    /// Gathers the diagnostics, and returns whether `scattered` is due.
    fn report(&mut self) -> bool {
        self.align();
        let runtime = &mut self.runtime;
        let mut found: Vec<_> = runtime.placing.refusal().into_iter().chain(&runtime.faults).cloned().collect();
        for (index, model) in runtime.models.iter().enumerate().filter(|(_, model)| !model.problems.is_empty()) {
            let name = self.items.entry(index).map(|item| item.get_name()).filter(|name| !name.is_empty());
            let title = name.map_or(format!("items[{index}]"), |name| format!("\"{name}\", items[{index}],"));
            for (code, fault) in &model.problems {
                found.push(Diagnostic::new(*code, format!("{title} {fault}.")));
            }
        }
        if runtime.display.lacks_bodies() {
            let message = format!(
                "The props of all scatters would take over half of the physics engine's bodies, so the furthest of these do \
                 not collide. Raise {MAX_BODIES_SETTING} in the project's settings, or turn collision off for small props."
            );
            found.push(Diagnostic::new(Code::TooManyBodies, message));
        }
        let is_signal_due = !runtime.is_busy() && std::mem::take(&mut runtime.owes_signal);
        if found != runtime.diagnostics {
            runtime.diagnostics = found;
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
        is_signal_due
    }

    /// It is internal and unowned, so placements are never saved.
    fn holder(&mut self) -> Gd<Node3D> {
        if let Some(holder) = aftermath::alive(&self.runtime.holder) {
            return holder;
        }
        let holder = self.runtime.holder.insert(Node3D::new_alloc()).clone();
        self.align();
        aftermath::attach(&self.base().clone(), &holder, InternalMode::BACK);
        holder
    }

    /// Stands the holder where the terrain is, and returns it if that moved it. It is placed from this node, so that it
    /// goes along at once with any parent that the two share.
    pub(super) fn align(&self) -> Option<Gd<Node3D>> {
        let mut holder = aftermath::alive(&self.runtime.holder)?;
        let from_terrain = Viewpoint::of(&self.get_target()?.upcast()).space_of(&self.base().clone());
        let place = Affine3A::from_cols_array(&from_terrain.inverse().to_cols_array().map(|value| value as f32));
        // A node that is scaled to nothing has no space to place it in.
        let is_free = !place.is_finite();
        let place = if is_free { self.to_world() } else { transform(place) };
        (holder.is_set_as_top_level() != is_free || holder.get_transform() != place).then(|| {
            holder.set_as_top_level(is_free);
            holder.set_transform(place);
            holder
        })
    }
}

/// Returns how far around the eyes there are props, of those that exist only near viewers.
fn reach_for(beams: &[Beam], view_distance: f64) -> f64 {
    let close_enough = beams.iter().filter(|beam| beam.apparent_distance() < view_distance);
    let spread = close_enough.map(Beam::spread).fold(0.0, f64::max);
    let reaches = REACH_FACTORS.map(|factor| factor * view_distance);
    reaches.into_iter().find(|&reach| reach >= spread).unwrap_or(reaches[reaches.len() - 1])
}

/// An editor that draws slowly gives each frame more, or its props would take a minute to follow an undo.
fn editor_budget() -> Duration {
    const SHARE_OF_FRAME: f64 = 0.15;
    let frames_per_second = Engine::singleton().get_frames_per_second().max(1.0);
    EDITOR_FRAME_BUDGET.max(Duration::from_secs_f64(SHARE_OF_FRAME / frames_per_second))
}

/// Takes a step if this frame has time left for one, and returns what that does.
fn within_budget(step: impl FnOnce() -> bool) -> bool {
    let frame = Engine::singleton().get_process_frames();
    let spent = Some(SPENT.get()).filter(|&(known, _)| known == frame).map_or(Duration::ZERO, |(_, spent)| spent);
    let budget = if editor::is_running() { editor_budget() } else { FRAME_BUDGET };
    if spent >= budget {
        return false;
    }
    let start = Instant::now();
    let has_worked = step();
    SPENT.set((frame, if has_worked { spent + start.elapsed() } else { spent }));
    has_worked
}
