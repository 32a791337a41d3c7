//! Watches what the navigation is made from, and has it baked and shown.

use super::baking::Baking;
use super::order::{self, Order};
use super::regions::{Access, Regions};
use super::{TerrainNavigation, extras};
use crate::convert::{self, world_transform};
use crate::generator::TerrainGenerator;
use crate::scatter::{Listing, TerrainScatter};
use crate::{aftermath, editor, workers};
use belvedere_internal::navigation::{Extras, Step};
use glam::{DAffine3, Vec3Swizzles};
use godot::classes::Input;
use godot::global::MouseButton;
use godot::prelude::*;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The user's nodes are looked over for a change this often.
const LOOK_INTERVAL: Duration = Duration::from_millis(250);

/// What tells that the user's nodes have to be read again.
#[derive(Default, PartialEq)]
struct Arrangement {
    places: Vec<(InstanceId, DAffine3)>,
    settings: Vec<Variant>,
}

#[derive(Default)]
pub struct Runtime {
    pub baking: Baking,
    pub regions: Regions,
    is_requested: bool,
    owes_signal: bool,
    extras: Arc<Extras>,
    arrangement: Arrangement,
    looked_at: Option<Instant>,
}

impl Runtime {
    pub fn request(&mut self) {
        self.is_requested = true;
    }

    pub fn cancel(&mut self) {
        self.is_requested = false;
        self.owes_signal = false;
        self.baking.stop();
    }

    pub fn is_busy(&self) -> bool {
        self.is_requested || self.baking.is_busy()
    }
}

impl TerrainNavigation {
    /// Returns `None` if the terrain is not built, or a handler has freed either node.
    pub(super) fn bake_now(this: &Gd<Self>, terrain: &Gd<TerrainGenerator>) -> Option<()> {
        let obstacles = terrain.is_instance_valid().then(|| TerrainScatter::listings_on(terrain))?;
        aftermath::change(this, |node| node.runtime.request())?;
        Self::place_order(this, terrain.is_instance_valid().then_some(terrain)?, obstacles)?;
        aftermath::change(this, |node| {
            let step = node.runtime.baking.finish();
            node.show(terrain, step);
        });
        Self::report(this);
        Some(())
    }

    pub(super) fn advance(this: &Gd<Self>) {
        let Some(terrain) = this.bind().get_target() else {
            aftermath::change(this, Self::forget_tiles);
            return;
        };
        // A drag in the editor is left all the cores.
        let is_dragging = editor::is_running() && Input::singleton().is_mouse_button_pressed(MouseButton::LEFT);
        let is_wanted = this.bind().runtime.is_requested || this.bind().auto_bake && !is_dragging;
        let is_waiting = this.bind().runtime.is_requested && terrain.bind().is_generating();
        if is_wanted
            && !is_waiting
            && let Some(obstacles) = TerrainScatter::placed_obstacles_on(&terrain)
        {
            Self::place_order(this, &terrain, obstacles);
        }
        let fraction = aftermath::change(this, |node| {
            let generator = terrain.bind();
            let places =
                generator.eyes().into_iter().filter_map(|eye| Some(eye.place_on(generator.terrain()?).xz())).collect();
            let step = node.runtime.baking.advance(places);
            let has_news = step.is_some() && node.runtime.baking.is_busy();
            node.show(&terrain, step);
            has_news.then(|| node.runtime.baking.fraction())
        });
        if let Some(fraction) = fraction.flatten().filter(|_| this.is_instance_valid()) {
            this.clone().emit_signal("progress", &[fraction.to_variant()]);
        }
        Self::report(this);
    }

    fn forget_tiles(&mut self) {
        self.runtime.regions.clear();
        self.runtime.baking = Baking::default();
    }

    fn place_order(this: &Gd<Self>, terrain: &Gd<TerrainGenerator>, obstacles: Vec<Listing>) -> Option<()> {
        let mesh = this.bind().read_settings();
        let root = this.clone().upcast::<Node3D>();
        let space = order::space_of(&root, terrain);
        // A user's own parser may run while the nodes are read, so that is done between borrows.
        let has_changed = aftermath::change(this, |node| node.look_over_extras(&mesh, terrain))?;
        let extras = has_changed.then(|| extras::read(&mesh, &root, space));
        aftermath::change(this, |node| {
            let runtime = &mut node.runtime;
            if let Some(extras) = extras.filter(|extras| *extras != *runtime.extras) {
                runtime.extras = Arc::new(extras);
            }
            let terrain = terrain.bind();
            let settings = order::settings(&mesh, &terrain, terrain.terrain()?.lattice().rect(), space)?;
            let order = Order::new(&terrain, settings, runtime.extras.clone(), obstacles, runtime.baking.order())?;
            runtime.owes_signal |= runtime.baking.ask_for(order);
            if std::mem::take(&mut runtime.is_requested) {
                runtime.owes_signal = true;
                runtime.baking.go_on();
            }
            Some(())
        })?
    }

    /// Returns whether the user's nodes have to be read again.
    fn look_over_extras(&mut self, mesh: &Gd<Resource>, terrain: &Gd<TerrainGenerator>) -> bool {
        if !self.runtime.is_requested && self.runtime.looked_at.is_some_and(|time| time.elapsed() < LOOK_INTERVAL) {
            return false;
        }
        let viewpoint = convert::Viewpoint::of(&terrain.clone().upcast());
        let nodes = extras::nodes(mesh, &self.base().clone()).into_iter().filter_map(|node| node.try_cast().ok());
        let arrangement = Arrangement {
            places: nodes.map(|node: Gd<Node3D>| (node.instance_id(), viewpoint.space_of(&node))).collect(),
            settings: extras::GEOMETRY_SETTINGS.iter().map(|&property| mesh.get(property)).collect(),
        };
        let runtime = &mut self.runtime;
        runtime.looked_at = Some(Instant::now());
        let has_changed = runtime.is_requested || arrangement != runtime.arrangement;
        runtime.arrangement = arrangement;
        has_changed
    }

    fn show(&mut self, terrain: &Gd<TerrainGenerator>, step: Option<Step>) {
        let parent = self.base().clone();
        let place = order::space_of(&parent, terrain).inverse();
        let place = if place.is_finite() { convert::transform(place) } else { world_transform(terrain) };
        let Runtime { regions, baking, .. } = &mut self.runtime;
        // A region that is only disabled would still take the edges of any other that lies on it.
        if !self.enabled || regions.is_damaged() || step.as_ref().is_some_and(|step| step.is_new_layout) {
            regions.clear();
        }
        regions.follow(place, Access { layers: self.navigation_layers, map: self.map });
        let Some(navigation) = baking.current.as_ref().filter(|_| self.enabled) else { return };
        match step {
            Some(step) if step.is_new_layout || !regions.is_empty() => regions.show(&step.meshes, &parent, place),
            _ if regions.is_empty() => regions.show(&workers::run(|| navigation.tiles()), &parent, place),
            _ => {}
        }
    }

    fn report(this: &Gd<Self>) {
        let is_due = |node: &mut Self| !node.runtime.is_busy() && std::mem::take(&mut node.runtime.owes_signal);
        if aftermath::change(this, is_due) == Some(true) {
            this.clone().emit_signal("baked", &[]);
        }
    }
}
