//! The `TerrainScatterItem` resource, and the meshes and shapes that it stands for.

use crate::convert::world_transform;
use crate::hints::slider;
use belvedere_internal::scatter;
use godot::classes::{CollisionShape3D, CylinderShape3D, Material, Mesh, MeshInstance3D, Shape3D};
use godot::prelude::*;

/// One thing that a [TerrainScatter] places: a mesh, or the meshes and collision shapes of a scene.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainScatterItem {
    /// Drawn with its own materials.
    #[export]
    pub mesh: Option<Gd<Mesh>>,
    /// Used instead of [member mesh]. Its scripts do not run until a placement is promoted.
    #[export]
    pub scene: Option<Gd<PackedScene>>,
    /// How often it is chosen, against the other items.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::ITEM_WEIGHT))]
    #[init(val = scatter::ITEM_WEIGHT.default)]
    pub weight: f64,
    /// Of its trunk or body. It is the obstacle in navigation, and the collider if its scene has no shapes.
    #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.5)]
    radius: f64,
    /// Whether a baked navigation mesh goes around it.
    #[export]
    #[init(val = true)]
    blocks_navigation: bool,
    base: Base<Resource>,
}

/// What decides an item's parts.
#[derive(Clone, PartialEq)]
pub struct Source(Option<Gd<Mesh>>, Option<Gd<PackedScene>>, f32, bool);

/// Each part has its transform within the item.
#[derive(Default)]
pub struct Parts {
    pub meshes: Vec<(Gd<Mesh>, Option<Gd<Material>>, Transform3D)>,
    pub shapes: Vec<(Gd<Shape3D>, Transform3D)>,
    /// The radius and the height, if it blocks navigation.
    pub obstacle: Option<(f32, f32)>,
}

impl TerrainScatterItem {
    /// `None` when it has no mesh and no scene.
    pub fn source(&self) -> Option<Source> {
        let radius = self.radius.max(0.01).min(1e4) as f32;
        let source = Source(self.mesh.clone(), self.scene.clone(), radius, self.blocks_navigation);
        (self.mesh.is_some() || self.scene.is_some()).then_some(source)
    }
}

impl Source {
    pub fn parts(&self) -> Parts {
        let Self(mesh, scene, radius, blocks) = self;
        let mut parts = Parts::default();
        match scene.as_ref().filter(|scene| scene.can_instantiate()).and_then(|scene| scene.instantiate()) {
            Some(root) => {
                // A placement replaces the root's own transform, as it does when promoted.
                root.clone()
                    .try_cast::<Node3D>()
                    .into_iter()
                    .for_each(|mut root| root.set_transform(Transform3D::IDENTITY));
                parts.collect(&root);
                root.free();
            }
            None => parts.meshes.extend(mesh.clone().map(|mesh| (mesh, None, Transform3D::IDENTITY))),
        }
        let height = parts.meshes.iter().map(|(mesh, _, place)| (*place * mesh.get_aabb()).end().y).fold(0.1, f32::max);
        if parts.shapes.is_empty() && !parts.meshes.is_empty() {
            let mut trunk = CylinderShape3D::new_gd();
            trunk.set_radius(*radius);
            trunk.set_height(height);
            parts.shapes.push((trunk.upcast(), Transform3D::IDENTITY.translated(Vector3::UP * height * 0.5)));
        }
        parts.obstacle = (*blocks && !parts.meshes.is_empty()).then_some((*radius, height));
        parts
    }
}

impl Parts {
    fn collect(&mut self, node: &Gd<Node>) {
        if let Some(drawn) = node.clone().try_cast::<MeshInstance3D>().ok().filter(|drawn| drawn.is_visible()) {
            let only_surface = || {
                (drawn.get_surface_override_material_count() == 1).then(|| drawn.get_surface_override_material(0))?
            };
            self.meshes.extend(
                drawn
                    .get_mesh()
                    .map(|mesh| (mesh, drawn.get_material_override().or_else(only_surface), world_transform(&drawn))),
            );
        } else if let Some(solid) = node
            .clone()
            .try_cast::<CollisionShape3D>()
            .ok()
            .filter(|solid| solid.get_parent().is_none_or(|parent| !parent.is_class("Area3D")))
        {
            self.shapes.extend(solid.get_shape().map(|shape| (shape, world_transform(&solid))));
        }
        node.get_children().iter_shared().for_each(|child| self.collect(&child));
    }
}
