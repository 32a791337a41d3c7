//! What stands for a terrain in the engine: its meshes, textures, materials and colliders.
//!
//! Nodes are added and freed through `aftermath`, so a user's handlers may run between any two borrows.

use super::chunks::{Chunks, Look};
use super::colliders::Physics;
use super::collision::Collision;
use super::materials::Materials;
use super::occluder::LiveOccluder;
use super::overlays::Overlay;
use super::pictures::{Pictures, Upload};
use super::pipeline::Outcome;
use super::scene::Snapshot;
use super::structures::{Drawn, Sent};
use super::textures::Compression;
use super::water;
use crate::aftermath;
use crate::control::TerrainControlLayers;
use crate::shading::Shading;
use belvedere_internal::model::rule::Rule;
use belvedere_internal::view::collision::Coverage;
use belvedere_internal::view::{Eye, Part, Sight, View, WaterPart};
use glam::DVec2;
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, Material};
use godot::prelude::*;
use std::time::Instant;

/// The generator's properties that need no build, as they are in this frame.
pub struct Presentation {
    pub node: Gd<Node3D>,
    /// With the user's material, and no overlay.
    pub look: Look,
    pub water_material: Option<Gd<Material>>,
    pub physics: Physics,
    pub coverage: Coverage,
    /// The places of the bodies that need colliders first, and how many metres around them and the eyes those reach.
    pub bodies: Vec<DVec2>,
    pub collision_radius: f64,
    pub control_layers: Option<Gd<TerrainControlLayers>>,
    pub shading: Shading,
    pub compression: Compression,
    /// The overlay shows this, if there is one.
    pub previewed_rule: Option<Rule>,
    pub overlay: Option<&'static Overlay>,
    /// The mask or the channel that the overlay shows.
    pub overlay_index: i32,
    pub eyes: Vec<Eye>,
    pub detail: f32,
    pub occludes: bool,
}

/// Which colliders may be made.
#[derive(Clone, Copy, PartialEq)]
pub enum Allowed {
    None,
    /// Those that a viewer or a body is near.
    Near,
    All,
}

/// The time that a build or a frame may spend on the main thread.
#[derive(Clone, Copy)]
pub struct Budget {
    /// `None` when the caller waits for everything.
    pub deadline: Option<Instant>,
    pub colliders: Allowed,
    /// A frame that has uploaded no build makes one collider in any case, so that a slow machine still gets there.
    pub is_idle: bool,
}

impl Budget {
    pub const UNLIMITED: Self = Self { deadline: None, colliders: Allowed::All, is_idle: false };

    pub fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }
}

/// A result on its way to the renderer.
pub struct Staging {
    pub outcome: Outcome,
    meshes: Vec<(Part, Gd<ArrayMesh>)>,
    structures: Sent,
    water: Vec<(WaterPart, Gd<ArrayMesh>)>,
    uploads: Vec<Upload>,
    /// Whether it took more than a frame to send. The swap is then a frame's work too.
    is_large: bool,
}

impl From<Outcome> for Staging {
    fn from(mut outcome: Outcome) -> Self {
        let uploads = std::mem::take(&mut outcome.pictures);
        Self { outcome, meshes: Vec::new(), structures: Sent::default(), water: Vec::new(), uploads, is_large: false }
    }
}

#[derive(Default)]
pub struct Display {
    /// Everything generated hangs from this internal node with no owner, so it is neither saved nor duplicated.
    holder: Option<Gd<Node3D>>,
    /// How many children the holder had when its colliders were last checked.
    child_count: i32,
    /// Whether what is drawn no longer matches the last view, so that all of it has to be made again.
    pub needs_redraw: bool,
    pub chunks: Chunks<Part>,
    pub collision: Collision,
    pub structures: Drawn,
    occluder: LiveOccluder,
    pub water: Chunks<WaterPart>,
    /// It is loaded when there is first any water.
    shipped_water: Option<Gd<Material>>,
    pictures: Pictures,
    pub materials: Materials,
}

impl Display {
    /// Whatever a user has freed of the holder is forgotten here, and so made again.
    fn holder(&mut self, terrain: &Gd<Node3D>) -> Gd<Node3D> {
        let holder = aftermath::alive(&self.holder).unwrap_or_else(|| {
            let mut holder = Node3D::new_alloc();
            holder.set_name("Generated");
            aftermath::attach(terrain, &holder, InternalMode::BACK);
            self.child_count = -1;
            holder
        });
        self.holder = Some(holder.clone());
        if self.child_count != holder.get_child_count() {
            self.child_count = holder.get_child_count();
            self.collision.replace_freed();
        }
        holder
    }

    /// Applies the properties that need no build, and returns how the terrain of a snapshot is being looked at.
    pub fn dress(&mut self, wanted: &Presentation, snapshot: Option<&Snapshot>, budget: Budget) -> Sight {
        self.holder(&wanted.node);
        self.needs_redraw |= self.chunks.forget_freed() | self.structures.forget_freed() | self.water.forget_freed();
        self.needs_redraw |= self.occluder.forget_freed();
        let ground_textures = snapshot.map_or(&[][..], |snapshot| &snapshot.nodes.styles.ground_textures);
        self.materials.follow(wanted, ground_textures, budget);
        let [material, overlay] = self.materials.choose(wanted.look.material.as_ref());
        self.chunks.set_look(Look { material, overlay, ..wanted.look });
        self.collision.set_physics(&wanted.physics);
        self.structures.set_look(&wanted.look);
        if wanted.water_material.is_none() && snapshot.is_some_and(|snapshot| !snapshot.inputs.waters.is_empty()) {
            self.shipped_water.get_or_insert_with(water::shipped_material);
        }
        self.water
            .set_look(water::look(&wanted.look, wanted.water_material.clone().or_else(|| self.shipped_water.clone())));
        let pictures = snapshot.map(|snapshot| self.materials.pictures(wanted, &snapshot.inputs));
        let pictures = pictures.unwrap_or_default();
        Sight { eyes: wanted.eyes.clone(), detail: wanted.detail, pictures, occludes: wanted.occludes }
    }

    /// Sends as much of a result as there is time for, and returns whether it is ready to be swapped in.
    pub fn send(&mut self, staging: &mut Staging, terrain: &Gd<Node3D>, budget: Budget) -> bool {
        let holder = self.holder(terrain);
        let mut may_swap = true;
        loop {
            if let Some((part, surface)) = staging.outcome.surfaces.pop() {
                staging.meshes.push((part, surface.to_mesh()));
                self.chunks.reserve(&holder, staging.meshes.len());
            } else if let Some((part, packed)) = staging.outcome.structures.pop() {
                self.structures.send(&holder, part, packed, &mut staging.structures);
            } else if let Some((part, mesh)) = staging.outcome.water.pop() {
                staging.water.push((part, water::to_mesh(&mesh)));
                self.water.reserve(&holder, staging.water.len());
            } else if !staging.uploads.iter_mut().any(|upload| self.pictures.send_page(upload)) {
                return may_swap;
            }
            may_swap = !staging.is_large;
            if !budget.has_time() {
                staging.is_large = true;
                return false;
            }
        }
    }

    /// Shows a result that has all been sent.
    pub fn swap(&mut self, staging: Staging, terrain: &Gd<Node3D>) -> Outcome {
        let Staging { outcome, meshes, structures, water, uploads, .. } = staging;
        let holder = self.holder(terrain);
        for upload in uploads {
            self.pictures.finish(upload);
        }
        let removed = if outcome.is_whole { self.chunks.parts() } else { outcome.removed.clone() };
        self.chunks.swap(&holder, &removed, meshes);
        let removed = if outcome.is_whole { self.structures.parts() } else { outcome.removed_structures.clone() };
        self.structures.swap(&holder, &removed, structures);
        let removed = if outcome.is_whole { self.water.parts() } else { outcome.removed_water.clone() };
        self.water.swap(&holder, &removed, water);
        self.occluder.show(&holder, outcome.occluder.as_ref());
        self.needs_redraw &= !outcome.is_whole;
        outcome
    }

    /// Feeds the shaders, and works out which colliders are due.
    pub fn settle(&mut self, view: &View, sight: &Sight, wanted: &Presentation) {
        let settings = sight.on(&view.terrain);
        let viewers = if settings.viewers.is_empty() { &view.layout.viewers } else { &settings.viewers };
        self.pictures.keep_only(view.pictures());
        self.materials.feed(&view.terrain, &self.pictures, viewers, view.layout.reach);
        let places = settings.viewers.iter().map(|viewer| viewer.position).chain(wanted.bodies.iter().copied());
        self.collision.plan(view, &wanted.coverage, places);
    }

    /// Makes the most urgent collider, and returns whether there was one.
    pub fn make_collider(&mut self, view: &View) -> bool {
        aftermath::alive(&self.holder).is_some_and(|holder| self.collision.make_next(&holder, view))
    }

    /// Frees one old mesh, and returns whether there was one.
    pub fn tidy(&mut self) -> bool {
        self.chunks.tidy() || self.structures.meshes.tidy() || self.water.tidy()
    }
}
