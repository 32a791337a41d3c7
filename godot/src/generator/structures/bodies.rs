//! Owns the colliders of structures: one static body for each block of a line.

use crate::aftermath;
use crate::generator::colliders::{self, Physics};
use crate::style::resource_of;
use belvedere_internal::model::style::Asset;
use belvedere_internal::solve::memo::Stamp;
use belvedere_internal::structures::Structures;
use belvedere_internal::structures::mesh::Mesh;
use belvedere_internal::view::collision::{BlockQueue, Coverage, Stretch, Triangle};
use godot::classes::node::InternalMode;
use godot::classes::{CollisionShape3D, StaticBody3D};
use godot::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Bodies {
    bodies: HashMap<Vec<Stamp>, Gd<StaticBody3D>>,
    physics: Physics,
    pub queue: BlockQueue,
}

/// Returns the triangles of one of a style's meshes.
pub fn model_triangles(model: Asset) -> Vec<Triangle> {
    let corners = resource_of::<godot::classes::Mesh>(model).map(|mesh| mesh.get_faces()).unwrap_or_default();
    let triangles = corners.as_slice().as_chunks().0.iter();
    triangles.map(|triangle: &[Vector3; 3]| triangle.map(|corner| corner.to_array().into())).collect()
}

/// Returns the triangles of a mesh, and of all its copies of other meshes.
pub fn all_triangles(mesh: &Mesh) -> Vec<Triangle> {
    let mut triangles: Vec<_> = mesh.triangles().collect();
    for copies in &mesh.copies {
        triangles.extend(copies.triangles(&model_triangles(copies.model.mesh)));
    }
    triangles
}

/// Returns a body with its one shape as its only child, or `None` if there is nothing to collide with.
pub fn body(stretch: &Stretch, physics: &Physics) -> Option<Gd<StaticBody3D>> {
    let (mesh, apron) = stretch.solid();
    let mut triangles = Some(all_triangles(&mesh)).filter(|triangles| !triangles.is_empty())?;
    triangles.extend(apron);
    let mut holder = CollisionShape3D::new_alloc();
    holder.set_shape(&colliders::concave(&triangles));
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
        for (stamps, _) in self.bodies.extract_if(|_, body| !body.is_instance_valid()) {
            self.queue.forget(&stamps);
        }
    }

    pub fn plan(&mut self, structures: &Arc<Structures>, coverage: &Coverage) {
        self.queue.plan(structures, coverage);
        self.free_outdated();
    }

    /// Makes the most urgent body.
    pub fn build_next(&mut self, holder: &Gd<Node3D>) {
        let Some(stretch) = self.queue.next_stretch() else { return };
        if let Some(body) = body(&stretch, &self.physics) {
            colliders::prepare(&body, holder);
            aftermath::attach(holder, &body, InternalMode::DISABLED);
            self.bodies.insert(stretch.stamps(), body);
        }
        self.free_outdated();
    }

    fn free_outdated(&mut self) {
        self.queue.take_outdated().iter().filter_map(|stamps| self.bodies.remove(stamps)).for_each(aftermath::free);
    }
}
