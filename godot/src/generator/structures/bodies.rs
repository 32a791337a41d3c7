//! Owns the colliders of structures: one static body for each block of a line.

use crate::aftermath;
use crate::generator::colliders::Physics;
use crate::style::resource_of;
use belvedere_internal::solve::memo::{Memo, Stamp};
use belvedere_internal::structures::{Block, Quality, Structures};
use belvedere_internal::view::collision::{BlockQueue, Coverage};
use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::classes::{CollisionShape3D, ConcavePolygonShape3D, Mesh, StaticBody3D};
use godot::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Bodies {
    bodies: HashMap<Stamp, Gd<StaticBody3D>>,
    physics: Physics,
    queue: BlockQueue,
}

/// Returns the corners of the triangles that bodies and navigation meet.
pub fn solid_faces(block: &Block) -> Vec<Vec3> {
    let mesh = block.whole_mesh(&Quality::SOLID);
    let mut faces: Vec<_> = mesh.triangles().flatten().collect();
    for copies in &mesh.copies {
        let corners = resource_of::<Mesh>(copies.model.mesh).map(|mesh| mesh.get_faces()).unwrap_or_default();
        for place in &copies.places {
            faces.extend(corners.as_slice().iter().map(|corner| place.transform_point3(corner.to_array().into())));
        }
    }
    faces
}

/// Returns a body with its one shape as its only child, or `None` if there is nothing to collide with.
pub fn body(block: &Block, physics: &Physics) -> Option<Gd<StaticBody3D>> {
    let faces = Some(solid_faces(block)).filter(|faces| !faces.is_empty())?;
    let mut shape = ConcavePolygonShape3D::new_gd();
    shape.set_faces(&faces.into_iter().map(|corner| Vector3::from_array(corner.into())).collect());
    let mut holder = CollisionShape3D::new_alloc();
    holder.set_shape(&shape);
    let mut body = StaticBody3D::new_alloc();
    body.add_child(&holder);
    physics.apply(&mut body);
    Some(body)
}

impl Bodies {
    pub fn set_physics(&mut self, physics: &Physics) {
        if *physics != self.physics {
            self.replace_freed();
            self.bodies.values_mut().for_each(|body| physics.apply(body));
            self.physics = physics.clone();
        }
    }

    /// Has the bodies that a user has freed made again.
    pub fn replace_freed(&mut self) {
        for (stamp, _) in self.bodies.extract_if(|_, body| !body.is_instance_valid()) {
            self.queue.forget(stamp);
        }
    }

    pub fn plan(&mut self, structures: &Arc<Structures>, coverage: &Coverage) {
        self.queue.plan(structures, coverage);
        self.free_outdated();
    }

    pub fn is_current(&self) -> bool {
        self.queue.is_current()
    }

    /// Makes the most urgent body, and returns whether one was due.
    pub fn build_next(&mut self, holder: &Gd<Node3D>) -> bool {
        let Some(block): Option<Memo<Block>> = self.queue.next_block() else { return false };
        if let Some(body) = body(&block, &self.physics) {
            aftermath::attach(holder, &body, InternalMode::DISABLED);
            self.bodies.insert(block.stamp(), body);
        }
        self.free_outdated();
        true
    }

    fn free_outdated(&mut self) {
        self.queue.take_outdated().iter().filter_map(|stamp| self.bodies.remove(stamp)).for_each(aftermath::free);
    }
}
