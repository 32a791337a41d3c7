//! All the colliders of a terrain. Those of the ground and those of the structures are made in one order: nearest to a
//! viewer or a body first.

use super::colliders::{Colliders, Physics};
use super::structures::Bodies;
use belvedere_internal::view::View;
use belvedere_internal::view::collision::{Coverage, Urgency};
use glam::DVec2;
use godot::prelude::*;

#[derive(Default)]
pub struct Collision {
    pub ground: Colliders,
    structures: Bodies,
    urgency: Urgency,
}

impl Collision {
    pub fn set_physics(&mut self, physics: &Physics) {
        self.ground.set_physics(physics);
        self.structures.set_physics(physics);
    }

    /// Has the bodies that a user has freed made again.
    pub fn replace_freed(&mut self) {
        self.ground.replace_freed();
        self.structures.replace_freed();
    }

    /// `places` are where colliders are needed first.
    pub fn plan(&mut self, view: &View, coverage: &Coverage, places: impl Iterator<Item = DVec2>) {
        self.ground.plan(&view.terrain, None, coverage);
        self.structures.plan(view.structures(), coverage);
        // Whole metres, so that a body at rest has nothing sorted again.
        self.urgency = Urgency(places.map(DVec2::round).collect());
    }

    pub fn due_count(&self) -> usize {
        self.ground.queue.due_count() + self.structures.queue.due_count()
    }

    pub fn is_current_at(&self, place: DVec2) -> bool {
        self.ground.queue.is_current_at(place) && self.structures.queue.is_current_at(place)
    }

    /// Returns the metres to the most urgent collider of the ground, and to that of the structures.
    fn prioritize(&mut self) -> [Option<u64>; 2] {
        [self.ground.queue.prioritize(&self.urgency), self.structures.queue.prioritize(&self.urgency)]
    }

    /// Whether a collider is due within some metres of a place that needs it.
    pub fn is_due_within(&mut self, radius: f64) -> bool {
        self.has_places() && self.prioritize().into_iter().flatten().any(|metres| metres as f64 <= radius)
    }

    pub fn has_places(&self) -> bool {
        !self.urgency.0.is_empty()
    }

    /// Makes the most urgent collider, and returns whether there was one.
    pub fn make_next(&mut self, holder: &Gd<Node3D>, view: &View) -> bool {
        match self.prioritize() {
            [None, None] => return false,
            [Some(ground), structure] if structure.is_none_or(|structure| ground <= structure) => {
                self.ground.build_next(holder, &view.terrain);
            }
            _ => self.structures.build_next(holder),
        }
        true
    }
}
