//! Owns the ground's colliders: one static body for each square of cells, and for each chunk of the caves.
//!
//! Each has a body of its own, since changing one shape of a body rebuilds all of them.

use crate::aftermath;
use belvedere_internal::grid::Rect;
use belvedere_internal::query::Change;
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::collision::{ColliderQueue, Coverage, Piece, samples};
use glam::{DVec3, IVec3};
use godot::classes::node::InternalMode;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{
    CollisionShape3D, ConcavePolygonShape3D, HeightMapShape3D, PhysicsMaterial, PhysicsServer3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;
use std::collections::HashMap;

#[derive(Clone, Default, PartialEq)]
pub struct Physics {
    pub layer: u32,
    pub mask: u32,
    pub material: Option<Gd<PhysicsMaterial>>,
}

impl Physics {
    pub fn apply(&self, body: &mut StaticBody3D) {
        body.set_collision_layer(self.layer);
        body.set_collision_mask(self.mask);
        body.set_physics_material_override(self.material.as_ref());
    }
}

/// Returns `None` when there is nothing to collide with.
fn shape(piece: Piece, terrain: &Terrain) -> Option<Gd<Shape3D>> {
    match piece {
        Piece::Ground(key) => heightfield(terrain, samples(terrain.lattice(), key.into())),
        Piece::Cave(key) => triangles(terrain, key.into()),
    }
}

/// Returns a body with its one shape as its only child.
pub fn body(piece: Piece, terrain: &Terrain, physics: &Physics) -> Option<Gd<StaticBody3D>> {
    let shape = shape(piece, terrain)?;
    let lattice = terrain.lattice();
    let mut body = StaticBody3D::new_alloc();
    let mut holder = CollisionShape3D::new_alloc();
    if let Piece::Ground(key) = piece {
        let samples = samples(lattice, key.into());
        let centre = lattice.position(samples.min).midpoint(lattice.position(samples.max - 1));
        // A heightfield's cells are one unit wide.
        holder.set_scale(Vector3::splat(terrain.inputs().cell_size));
        body.set_position(crate::convert::vector3(DVec3::new(centre.x, 0.0, centre.y)));
    }
    holder.set_shape(&shape);
    body.add_child(&holder);
    physics.apply(&mut body);
    Some(body)
}

/// Both physics engines leave out the triangles around a height that is NaN.
fn heightfield(terrain: &Terrain, samples: Rect) -> Option<Gd<Shape3D>> {
    let mut heights = terrain.heights().read(samples);
    let scale = terrain.inputs().cell_size;
    let openings = &terrain.caves().openings;
    for height in heights.iter_mut() {
        *height /= scale;
    }
    if openings.may_cut(samples) {
        samples
            .points()
            .zip(&mut heights)
            .filter(|(at, _)| openings.is_cut(*at))
            .for_each(|(_, height)| *height = f32::NAN);
        heights.iter().find(|height| !height.is_nan())?;
    }
    let mut shape = HeightMapShape3D::new_gd();
    shape.set_map_width(samples.size().x);
    shape.set_map_depth(samples.size().y);
    shape.set_map_data(&heights.into());
    Some(shape.upcast())
}

fn triangles(terrain: &Terrain, key: IVec3) -> Option<Gd<Shape3D>> {
    let corners = terrain.caves().chunk(key)?.triangles().flatten();
    let mut shape = ConcavePolygonShape3D::new_gd();
    shape.set_faces(&corners.map(|corner| Vector3::from_array(corner.position.into())).collect::<Vec<_>>().into());
    Some(shape.upcast())
}

#[derive(Default)]
pub struct Colliders {
    bodies: HashMap<Piece, Gd<StaticBody3D>>,
    physics: Physics,
    queue: ColliderQueue,
}

impl Colliders {
    pub fn set_physics(&mut self, physics: Physics) {
        if physics != self.physics {
            self.replace_freed();
            self.bodies.values_mut().for_each(|body| physics.apply(body));
            self.physics = physics;
        }
    }

    /// Has the bodies that a user has freed made again.
    pub fn replace_freed(&mut self) {
        for (piece, _) in self.bodies.extract_if(|_, body| !body.is_instance_valid()) {
            self.queue.remake(piece);
        }
    }

    /// Works out what is due, after the terrain has changed or the coverage has moved.
    pub fn plan(&mut self, terrain: &Terrain, change: Option<&Change>, coverage: &Coverage) {
        let dropped = self.queue.plan(terrain, change, coverage);
        dropped.iter().filter_map(|piece| self.bodies.remove(piece)).for_each(aftermath::free);
    }

    pub fn is_current(&self) -> bool {
        self.queue.is_current()
    }

    /// Makes the most urgent piece, and returns whether there was one.
    pub fn build_next(&mut self, holder: &Gd<Node3D>, terrain: &Terrain) -> bool {
        let pieces = self.queue.next_pieces(terrain);
        for &piece in &pieces {
            self.build(piece, holder, terrain);
        }
        !pieces.is_empty()
    }

    fn build(&mut self, piece: Piece, holder: &Gd<Node3D>, terrain: &Terrain) {
        let known = self.bodies.remove(&piece).filter(Gd::is_instance_valid);
        let shape_holder =
            known.as_ref().and_then(|body| body.get_children().front()?.try_cast::<CollisionShape3D>().ok());
        let body = match (known, shape_holder) {
            (Some(body), Some(shape_holder)) => reshape(body, shape_holder, shape(piece, terrain)),
            (known, _) => {
                if let Some(broken) = known {
                    aftermath::free(broken);
                }
                body(piece, terrain, &self.physics)
                    .inspect(|body| aftermath::attach(holder, body, InternalMode::DISABLED))
            }
        };
        self.bodies.extend(body.map(|body| (piece, body)));
    }
}

/// With no shape, the body is freed.
fn reshape(
    body: Gd<StaticBody3D>,
    mut holder: Gd<CollisionShape3D>,
    shape: Option<Gd<Shape3D>>,
) -> Option<Gd<StaticBody3D>> {
    let Some(shape) = shape else {
        aftermath::free(body);
        return None;
    };
    holder.set_shape(&shape);
    // GodotPhysics sees a new shape only at its next step, which in the editor never comes, or when the body moves.
    if body.is_inside_tree() {
        let place = body.get_global_transform().to_variant();
        PhysicsServer3D::singleton().body_set_state(body.get_rid(), BodyState::TRANSFORM, &place);
    }
    Some(body)
}
