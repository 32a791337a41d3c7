//! Owns the ground's colliders: one static body for each square of cells, and for each chunk of the caves.
//!
//! Jolt builds a heightfield quickly only when it is square, so the last square of a row is pulled back to overlap
//! the one before. Each has a body of its own, since changing one shape of a body rebuilds all of them.

use crate::aftermath;
use belvedere_internal::grid::{Dirty, Lattice, Rect};
use belvedere_internal::query::Change;
use belvedere_internal::solve::cave::Caves;
use belvedere_internal::terrain::Terrain;
use glam::{DVec2, DVec3, IVec2, IVec3};
use godot::classes::node::InternalMode;
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{
    CollisionShape3D, ConcavePolygonShape3D, HeightMapShape3D, PhysicsMaterial, PhysicsServer3D, Shape3D, StaticBody3D,
};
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

fn squares(lattice: &Lattice) -> Rect {
    Rect::sized(IVec2::ZERO, lattice.size - 1).blocks(side(lattice))
}

fn samples(lattice: &Lattice, key: IVec2) -> Rect {
    let side = side(lattice);
    Rect::sized((key * side).min(lattice.size - 1 - side), IVec2::splat(side + 1)).intersect(lattice.rect())
}

/// What one body stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    Ground([i32; 2]),
    Cave([i32; 3]),
}

impl Piece {
    pub fn all(terrain: &Terrain) -> impl Iterator<Item = Self> {
        let caves = terrain.caves().chunks().map(|(key, _)| Self::Cave(key.into()));
        squares(terrain.lattice()).points().map(|key| Self::Ground(key.into())).chain(caves)
    }

    /// The squares that it lies in.
    fn squares(self, lattice: &Lattice) -> Rect {
        match self {
            Self::Ground(key) => Rect::sized(key.into(), IVec2::ONE),
            Self::Cave(key) => {
                let samples = Caves::samples(key.into());
                Rect::new(samples.min, samples.max - 1).blocks(side(lattice))
            }
        }
    }

    /// `None` when there is nothing to collide with.
    fn shape(self, terrain: &Terrain) -> Option<Gd<Shape3D>> {
        match self {
            Self::Ground(key) => heightfield(terrain, samples(terrain.lattice(), key.into())),
            Self::Cave(key) => triangles(terrain, key.into()),
        }
    }

    /// A body with its one shape as its only child.
    pub fn body(self, terrain: &Terrain, physics: &Physics) -> Option<Gd<StaticBody3D>> {
        let (shape, lattice) = (self.shape(terrain)?, terrain.lattice());
        let (mut body, mut holder) = (StaticBody3D::new_alloc(), CollisionShape3D::new_alloc());
        if let Self::Ground(key) = self {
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
}

/// Both physics engines leave out the triangles around a height that is NaN.
fn heightfield(terrain: &Terrain, samples: Rect) -> Option<Gd<Shape3D>> {
    let (mut heights, scale, openings) =
        (terrain.heights().read(samples), terrain.inputs().cell_size, &terrain.caves().openings);
    heights.iter_mut().for_each(|height| *height /= scale);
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
    /// `None` for a square that is all hole.
    bodies: HashMap<Piece, Option<Gd<StaticBody3D>>>,
    lattice: Option<Lattice>,
    coverage: Coverage,
    physics: Physics,
    /// Those to make or remake. The last is the most urgent.
    due: Vec<Piece>,
    /// The squares in which ground has passed between the heightfield and the caves. What is due there is made in
    /// one go, or for some frames that ground could be in neither.
    joined: HashSet<IVec2>,
}

impl Colliders {
    pub fn set_physics(&mut self, physics: Physics) {
        if physics != self.physics {
            self.replace_freed();
            self.bodies.values_mut().flatten().for_each(|body| physics.apply(body));
            self.physics = physics;
        }
    }

    /// Has the bodies that a user has freed made again.
    pub fn replace_freed(&mut self) {
        let freed = self.bodies.extract_if(|_, body| body.as_ref().is_some_and(|body| !body.is_instance_valid()));
        self.due.extend(freed.map(|(piece, _)| piece));
    }

    /// Works out what is due, after the terrain has changed or the coverage has moved.
    pub fn plan(&mut self, terrain: &Terrain, change: Option<&Change>, coverage: Coverage) {
        let (lattice, caves) = (terrain.lattice(), change.map_or(&[][..], |change| &change.caves));
        let changed = change.map(|change| change.heights.clone().with(&change.openings)).unwrap_or_default();
        let moved = self.lattice.replace(*lattice) != Some(*lattice);
        if !moved && changed.is_empty() && caves.is_empty() && coverage == self.coverage {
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
        let (wanted, kept) = (within(1.0), within(1.5));
        let is_kept = |piece: Piece| !moved && kept.touches(piece.squares(lattice));
        let mut due: HashSet<_> = self.due.drain(..).filter(|&piece| is_kept(piece)).collect();
        if moved || coverage != self.coverage {
            self.bodies.extract_if(|&piece, _| !is_kept(piece)).filter_map(|(_, body)| body).for_each(aftermath::free);
            due.extend(
                Piece::all(terrain)
                    .filter(|piece| wanted.touches(piece.squares(lattice)) && !self.bodies.contains_key(piece)),
            );
        }
        let near = changed
            .blocks(side, side, lattice.rect())
            .into_iter()
            .filter(|&key| self.bodies.contains_key(&Piece::Ground(key.into())));
        due.extend(near.filter(|&key| changed.touches(samples(lattice, key))).map(|key| Piece::Ground(key.into())));
        due.extend(caves.iter().map(|&key| Piece::Cave(key.into())).filter(|&piece| is_kept(piece)));
        self.due.extend(due);
        self.joined.extend(
            change.filter(|_| !moved).iter().flat_map(|change| change.openings.blocks(side, 1, lattice.rect())),
        );
        let places = if let Coverage::Around(places, _) = &coverage { places.as_slice() } else { &[DVec2::ZERO] };
        let distance = |piece: Piece| {
            let middle = lattice.position(piece.squares(lattice).min * side + side / 2);
            places.iter().map(|place| place.distance(middle) as i64).min()
        };
        self.due.sort_by_cached_key(|&piece| {
            (std::cmp::Reverse(distance(piece)), piece.squares(lattice).min.to_array(), piece)
        });
        self.coverage = coverage;
    }

    pub fn is_current(&self) -> bool {
        self.due.is_empty()
    }

    /// Makes the most urgent piece, and returns whether there was one.
    pub fn build_next(&mut self, holder: &Gd<Node3D>, terrain: &Terrain) -> bool {
        let Some(piece) = self.due.pop() else { return false };
        self.build(piece, holder, terrain);
        let square = piece.squares(terrain.lattice()).min;
        if self.joined.remove(&square) {
            while let Some(piece) = self.due.pop_if(|next| next.squares(terrain.lattice()).min == square) {
                self.build(piece, holder, terrain);
            }
        }
        true
    }

    fn build(&mut self, piece: Piece, holder: &Gd<Node3D>, terrain: &Terrain) {
        let known = self.bodies.remove(&piece).flatten().filter(Gd::is_instance_valid);
        let shape_holder =
            known.as_ref().and_then(|body| body.get_children().front()?.try_cast::<CollisionShape3D>().ok());
        let body = match (known, shape_holder) {
            (Some(body), Some(shape_holder)) => reshape(body, shape_holder, piece.shape(terrain)),
            (known, _) => {
                known.into_iter().for_each(aftermath::free);
                piece
                    .body(terrain, &self.physics)
                    .inspect(|body| aftermath::attach(holder, body, InternalMode::DISABLED))
            }
        };
        if body.is_some() || matches!(piece, Piece::Ground(_)) {
            self.bodies.insert(piece, body);
        }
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
