//! Owns the ground's colliders: one static body for each square of cells, and for each chunk of the caves.
//!
//! Each has a body of its own, since changing one shape of a body rebuilds all of them.

use crate::{aftermath, threads};
use belvedere_internal::query::Change;
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::collision::{ColliderQueue, Coverage, Heightfield, Piece, Solid, Triangle};
use glam::DVec3;
use godot::classes::node::InternalMode;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{
    CollisionShape3D, ConcavePolygonShape3D, Engine, HeightMapShape3D, PhysicsMaterial, PhysicsServer3D, SceneTree,
    Shape3D, StaticBody3D,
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

fn shape(solid: &Solid, terrain: &Terrain) -> Gd<Shape3D> {
    match solid {
        Solid::Heightfield(field) => heightfield(field, terrain),
        Solid::Triangles(triangles) => concave(triangles),
    }
}

/// Returns a piece as the physics engine needs it. On a narrow terrain, Jolt needs the holes that pad a heightfield to
/// a square, and with them GodotPhysics would miss a ray along the terrain's edge.
pub fn solid_of(piece: Piece, terrain: &Terrain) -> Option<Solid> {
    match piece.solid(terrain)? {
        Solid::Heightfield(field) if crate::physics::is_jolt() => Some(Solid::Heightfield(field.padded_to_a_square())),
        solid => Some(solid),
    }
}

/// Both physics engines leave out the triangles around a height that is NaN.
fn heightfield(field: &Heightfield, terrain: &Terrain) -> Gd<Shape3D> {
    let size = field.samples.size();
    let cell_size = terrain.inputs().cell_size;
    let heights: Vec<_> = field.heights.iter().map(|height| height / cell_size).collect();
    let mut shape = HeightMapShape3D::new_gd();
    shape.set_map_width(size.x);
    shape.set_map_depth(size.y);
    shape.set_map_data(&heights.into());
    shape.upcast()
}

pub fn concave(triangles: &[Triangle]) -> Gd<Shape3D> {
    let corners = triangles.as_flattened().iter().map(|corner| Vector3::from_array(corner.to_array()));
    let mut shape = ConcavePolygonShape3D::new_gd();
    shape.set_faces(&corners.collect::<Vec<_>>().into());
    shape.upcast()
}

/// Returns a body with its one shape as its only child.
pub fn body(solid: &Solid, terrain: &Terrain, physics: &Physics) -> Gd<StaticBody3D> {
    let lattice = terrain.lattice();
    let mut body = StaticBody3D::new_alloc();
    let mut holder = CollisionShape3D::new_alloc();
    if let Solid::Heightfield(field) = solid {
        let samples = field.samples;
        let centre = lattice.position(samples.min).midpoint(lattice.position(samples.max - 1));
        // A heightfield's cells are one unit wide.
        holder.set_scale(Vector3::splat(terrain.inputs().cell_size));
        body.set_position(crate::convert::vector3(DVec3::new(centre.x, 0.0, centre.y)));
    }
    holder.set_shape(&shape(solid, terrain));
    body.add_child(&holder);
    physics.apply(&mut body);
    body
}

fn shape_holder(body: &Gd<StaticBody3D>) -> Option<Gd<CollisionShape3D>> {
    body.get_children().front()?.try_cast().ok()
}

/// Has the shape of a body outside the tree built now. Jolt would build them all in the frame that the terrain enters it.
///
/// It builds a shape when that first comes into a space, and keeps it. So a body that meets nothing takes it there and back.
pub fn prepare(body: &Gd<StaticBody3D>, parent: &Gd<Node3D>) -> Option<()> {
    if parent.is_inside_tree() || !threads::is_main() {
        return None;
    }
    let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
    let space = tree.get_root()?.find_world_3d()?.get_space();
    let shape = shape_holder(body)?.get_shape()?;
    let mut server = PhysicsServer3D::singleton();
    let carrier = server.body_create();
    server.body_set_mode(carrier, BodyMode::STATIC);
    server.body_set_collision_layer(carrier, 0);
    server.body_set_collision_mask(carrier, 0);
    server.body_add_shape(carrier, shape.get_rid());
    server.body_set_space(carrier, space);
    server.free_rid(carrier);
    Some(())
}

struct Made {
    body: Gd<StaticBody3D>,
    /// That of the solid which its shape was made from.
    checksum: u32,
}

#[derive(Default)]
pub struct Colliders {
    made: HashMap<Piece, Made>,
    physics: Physics,
    pub queue: ColliderQueue,
}

impl Colliders {
    pub fn set_physics(&mut self, physics: &Physics) {
        if *physics != self.physics {
            self.replace_freed();
            self.made.values_mut().for_each(|made| physics.apply(&mut made.body));
            self.physics = physics.clone();
        }
    }

    /// Has the bodies that a user has freed made again.
    pub fn replace_freed(&mut self) {
        for (piece, _) in self.made.extract_if(|_, made| !made.body.is_instance_valid()) {
            self.queue.remake(piece);
        }
    }

    /// Works out what is due, after the terrain has changed or the coverage has moved.
    pub fn plan(&mut self, terrain: &Terrain, change: Option<&Change>, coverage: &Coverage) {
        let dropped = self.queue.plan(terrain, change, coverage);
        dropped.iter().filter_map(|piece| self.made.remove(piece)).for_each(|made| aftermath::free(made.body));
    }

    /// Makes the most urgent piece.
    pub fn build_next(&mut self, holder: &Gd<Node3D>, terrain: &Terrain) {
        for piece in self.queue.next_pieces(terrain) {
            self.build(piece, holder, terrain);
        }
    }

    fn build(&mut self, piece: Piece, holder: &Gd<Node3D>, terrain: &Terrain) {
        let known = self.made.remove(&piece).filter(|made| made.body.is_instance_valid());
        let Some(solid) = solid_of(piece, terrain) else {
            if let Some(made) = known {
                aftermath::free(made.body);
            }
            return;
        };
        let checksum = solid.checksum();
        let known_holder = known.as_ref().and_then(|made| shape_holder(&made.body));
        let body = match (known, known_holder) {
            (Some(known), Some(_)) if known.checksum == checksum => known.body,
            (Some(known), Some(known_holder)) => reshape(known.body, known_holder, &shape(&solid, terrain)),
            (broken, _) => {
                if let Some(made) = broken {
                    aftermath::free(made.body);
                }
                let body = body(&solid, terrain, &self.physics);
                aftermath::attach(holder, &body, InternalMode::DISABLED);
                body
            }
        };
        prepare(&body, holder);
        self.made.insert(piece, Made { body, checksum });
    }
}

fn reshape(body: Gd<StaticBody3D>, mut holder: Gd<CollisionShape3D>, shape: &Gd<Shape3D>) -> Gd<StaticBody3D> {
    holder.set_shape(shape);
    // GodotPhysics sees a new shape only at its next step, which in the editor never comes, or when the body moves.
    if body.is_inside_tree() {
        let place = body.get_global_transform().to_variant();
        PhysicsServer3D::singleton().body_set_state(body.get_rid(), BodyState::TRANSFORM, &place);
    }
    body
}
