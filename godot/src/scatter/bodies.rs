//! The bodies that collide for the props of one square.

use super::stock::{Stock, stance, transform};
use crate::aftermath;
use crate::prop::BodyKind;
use belvedere_internal::scatter::{PropId, Square};
use glam::{Affine3A, Vec3};
use godot::classes::{ProjectSettings, StaticBody3D};
use godot::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

pub const MAX_BODIES_SETTING: &str = "physics/jolt_physics_3d/limits/max_bodies";

/// The bodies of all scatters together.
static COUNT: AtomicUsize = AtomicUsize::new(0);

/// Jolt has room for only so many bodies, and the props leave half of them to everything else.
fn most_bodies() -> usize {
    let settings = ProjectSettings::singleton();
    let most = settings.get_setting(MAX_BODIES_SETTING).try_to::<u32>().ok().filter(|_| crate::physics::is_jolt());
    most.map_or(usize::MAX, |most| most as usize / 2)
}

struct Body {
    node: Gd<StaticBody3D>,
    kind: BodyKind,
    /// The prop of each shape. A shape's owner has the same number as the shape.
    ids: Vec<PropId>,
}

impl Body {
    /// A scene's own layers count only while the scatter's are the default.
    fn new(kind: &BodyKind, layer: u32) -> Option<Self> {
        if COUNT.load(Ordering::Relaxed) >= most_bodies() {
            return None;
        }
        COUNT.fetch_add(1, Ordering::Relaxed);
        let mut node = StaticBody3D::new_alloc();
        node.set_collision_layer(kind.layer.filter(|_| layer == 1).unwrap_or(layer));
        node.set_physics_material_override(kind.material.as_ref());
        Some(Self { node, kind: kind.clone(), ids: Vec::new() })
    }
}

impl Drop for Body {
    fn drop(&mut self) {
        COUNT.fetch_sub(1, Ordering::Relaxed);
    }
}

/// There is one for each kind of body that the items have.
#[derive(Default)]
pub struct Bodies {
    all: Vec<Body>,
    /// Whether there was no room for one.
    pub is_lacking: bool,
}

impl Bodies {
    /// A removed prop has its shapes too, disabled.
    pub fn build(square: Square, stock: Stock, layer: u32) -> Self {
        let mut bodies = Self::default();
        for placed in stock.placements.props_in(square) {
            let Some(model) = stock.models.get(placed.prop.item as usize) else { continue };
            let stance = transform(evenly_scaled(stance(placed, model.root)));
            for solid in &model.solids {
                let Some(body) = bodies.of_kind(&solid.kind, layer) else { return Self { is_lacking: true, ..bodies } };
                let itself = body.node.clone();
                let owner = body.node.create_shape_owner(&itself);
                body.node.shape_owner_set_transform(owner, stance * solid.place);
                if !placed.stands(stock.removals) {
                    body.node.shape_owner_set_disabled(owner, true);
                }
                body.node.shape_owner_add_shape(owner, &solid.shape);
                body.ids.push(placed.id);
            }
        }
        bodies
    }

    fn of_kind(&mut self, kind: &BodyKind, layer: u32) -> Option<&mut Body> {
        if self.all.iter().all(|body| body.kind != *kind) {
            self.all.push(Body::new(kind, layer)?);
        }
        self.all.iter_mut().find(|body| body.kind == *kind)
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Gd<StaticBody3D>> {
        self.all.iter().map(|body| &body.node)
    }

    pub fn is_whole(&self) -> bool {
        self.nodes().all(Gd::is_instance_valid)
    }

    pub fn set_standing(&mut self, id: PropId, stands: bool) {
        for body in self.all.iter_mut().filter(|body| body.node.is_instance_valid()) {
            for (owner, _) in (0..).zip(&body.ids).filter(|(_, of_shape)| **of_shape == id) {
                body.node.shape_owner_set_disabled(owner, !stands);
            }
        }
    }

    pub fn prop_of(&self, body: InstanceId, shape: usize) -> Option<PropId> {
        self.all.iter().find(|known| known.node.instance_id_unchecked() == body)?.ids.get(shape).copied()
    }

    pub fn free(self) {
        self.nodes().filter(|node| node.is_instance_valid()).cloned().for_each(aftermath::free);
    }
}

/// Shapes can only be scaled evenly, so they take the prop's width.
fn evenly_scaled(prop: Affine3A) -> Affine3A {
    let width = prop.x_axis.length();
    prop * Affine3A::from_scale(Vec3::new(1.0, width / prop.y_axis.length(), width / prop.z_axis.length()))
}
