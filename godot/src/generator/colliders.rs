//! Owns the ground's colliders: one static body for each square of cells.
//!
//! Jolt builds a heightfield quickly only when it is square, so the last square of a row is pulled back to overlap
//! the one before. Each has a body of its own, since changing one shape of a body rebuilds all of them.

use belvedere_core::Terrain;
use belvedere_core::grid::{Dirty, Lattice, Rect};
use glam::{DVec2, DVec3, IVec2};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{CollisionShape3D, HeightMapShape3D, PhysicsMaterial, PhysicsServer3D, StaticBody3D};
use godot::prelude::*;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Default, PartialEq)]
pub struct Physics {
    pub layer: u32,
    pub mask: u32,
    pub material: Option<Gd<PhysicsMaterial>>,
}

impl Physics {
    fn apply(&self, body: &mut StaticBody3D) {
        body.set_collision_layer(self.layer);
        body.set_collision_mask(self.mask);
        body.set_physics_material_override(self.material.as_ref());
    }
}

/// Where colliders are wanted.
#[derive(Clone, Default, PartialEq)]
pub enum Coverage {
    #[default]
    Nowhere,
    Everywhere,
    /// Within a radius of some places.
    Around(Vec<DVec2>, f64),
}

/// Cells along a square's side. Jolt allows about ten thousand bodies, so the largest terrains have larger squares.
fn side(lattice: &Lattice) -> i32 {
    let cells = lattice.size - 1;
    match cells.min_element() {
        // A ribbon would need too many squares, so it gets oblongs.
        ..16 => 128,
        least => least.min(if cells.element_product() > 8192 * 8192 { 256 } else { 128 }),
    }
}

pub fn squares(lattice: &Lattice) -> Rect {
    Rect::sized(IVec2::ZERO, lattice.size - 1).blocks(side(lattice))
}

fn samples(lattice: &Lattice, key: IVec2) -> Rect {
    let side = side(lattice);
    Rect::sized((key * side).min(lattice.size - 1 - side), IVec2::splat(side + 1)).intersect(lattice.rect())
}

fn shape(terrain: &Terrain, key: IVec2) -> Gd<HeightMapShape3D> {
    let (samples, scale) = (samples(terrain.lattice(), key), terrain.inputs().cell_size);
    let mut heights = terrain.heights().read(samples);
    heights.iter_mut().for_each(|height| *height /= scale);
    let mut shape = HeightMapShape3D::new_gd();
    shape.set_map_width(samples.size().x);
    shape.set_map_depth(samples.size().y);
    shape.set_map_data(&heights.into());
    shape
}

/// A body with its one shape as its only child. A heightfield's cells are one unit wide, so the shape is scaled.
pub fn body(terrain: &Terrain, key: IVec2, physics: &Physics) -> Gd<StaticBody3D> {
    let (lattice, samples) = (terrain.lattice(), samples(terrain.lattice(), key));
    let centre = lattice.position(samples.min).midpoint(lattice.position(samples.max - 1));
    let (mut body, mut holder) = (StaticBody3D::new_alloc(), CollisionShape3D::new_alloc());
    holder.set_scale(Vector3::splat(terrain.inputs().cell_size));
    holder.set_shape(&shape(terrain, key));
    body.set_position(crate::convert::vector3(DVec3::new(centre.x, 0.0, centre.y)));
    body.add_child(&holder);
    physics.apply(&mut body);
    body
}

#[derive(Default)]
pub struct Colliders {
    bodies: HashMap<IVec2, Gd<StaticBody3D>>,
    lattice: Option<Lattice>,
    coverage: Coverage,
    physics: Physics,
    /// The squares to make or remake. The last is the most urgent.
    due: Vec<IVec2>,
}

impl Colliders {
    pub fn set_physics(&mut self, physics: Physics) {
        if physics != self.physics {
            self.bodies.values_mut().for_each(|body| physics.apply(body));
            self.physics = physics;
        }
    }

    /// Works out what is due, after the ground has `changed` or the coverage has moved.
    pub fn plan(&mut self, lattice: &Lattice, changed: &Dirty, coverage: Coverage) {
        let moved = self.lattice.replace(*lattice) != Some(*lattice);
        if !moved && changed.is_empty() && coverage == self.coverage {
            return;
        }
        let (side, all) = (side(lattice), squares(lattice));
        let within = |slack: f64| match &coverage {
            Coverage::Nowhere => Dirty::default(),
            Coverage::Everywhere => all.into(),
            Coverage::Around(places, radius) => places
                .iter()
                .map(|&place| lattice.cover(place - radius * slack, place + radius * slack).blocks(side).intersect(all))
                .collect(),
        };
        // A square is kept a little longer than it is wanted, so that a body on a border does not churn it.
        let kept = within(1.5);
        let is_kept = |key: IVec2| !moved && kept.touches(Rect::sized(key, IVec2::ONE));
        let mut due: HashSet<_> = self.due.drain(..).filter(|&key| is_kept(key)).collect();
        if moved || coverage != self.coverage {
            self.bodies.extract_if(|&key, _| !is_kept(key)).for_each(|(_, body)| body.free());
            due.extend(
                within(1.0).rects().iter().flat_map(|rect| rect.points()).filter(|key| !self.bodies.contains_key(key)),
            );
        }
        let near = changed.blocks(side, side, lattice.rect()).into_iter().filter(|key| self.bodies.contains_key(key));
        due.extend(near.filter(|&key| changed.touches(samples(lattice, key))));
        self.due.extend(due);
        let places = if let Coverage::Around(places, _) = &coverage { places.as_slice() } else { &[DVec2::ZERO] };
        let distance = |key: IVec2| {
            places.iter().map(|place| place.distance(lattice.position(key * side + side / 2)) as i64).min()
        };
        self.due.sort_by_cached_key(|&key| (std::cmp::Reverse(distance(key)), key.to_array()));
        self.coverage = coverage;
    }

    pub fn is_current(&self) -> bool {
        self.due.is_empty()
    }

    /// Makes the most urgent square, and returns whether there was one.
    pub fn build_next(&mut self, holder: &mut Gd<Node3D>, terrain: &Terrain) -> bool {
        let Some(key) = self.due.pop() else { return false };
        match self
            .bodies
            .get_mut(&key)
            .and_then(|body| Some((body.get_child(0)?.try_cast::<CollisionShape3D>().ok()?, body)))
        {
            Some((mut known, body)) => {
                known.set_shape(&shape(terrain, key));
                // GodotPhysics sees a new shape only at its next step, which in the editor never comes, or when the body moves.
                if body.is_inside_tree() {
                    let place = body.get_global_transform().to_variant();
                    PhysicsServer3D::singleton().body_set_state(body.get_rid(), BodyState::TRANSFORM, &place);
                }
            }
            None => {
                let body = body(terrain, key, &self.physics);
                holder.add_child(&body);
                self.bodies.insert(key, body);
            }
        }
        true
    }
}
