//! Owns a set of mesh nodes, such as those that draw the ground.

use crate::aftermath;
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, GeometryInstance3D, Material, MeshInstance3D};
use godot::prelude::*;
use std::collections::HashMap;
use std::hash::Hash;

#[derive(Clone, Default, PartialEq)]
pub struct Look {
    pub material: Option<Gd<Material>>,
    pub overlay: Option<Gd<Material>>,
    pub cast_shadow: i32,
    pub layers: u32,
    pub gi_mode: i32,
}

impl Look {
    pub fn without_materials(&self) -> Self {
        Self { material: None, overlay: None, ..*self }
    }

    pub fn apply(&self, node: &mut GeometryInstance3D) {
        node.set_material_override(self.material.as_ref());
        node.set_material_overlay(self.overlay.as_ref());
        node.set_cast_shadows_setting(
            ShadowCastingSetting::try_from_ord(self.cast_shadow).unwrap_or(ShadowCastingSetting::ON),
        );
        node.set_layer_mask(self.layers);
        node.set_gi_mode(GiMode::try_from_ord(self.gi_mode).unwrap_or(GiMode::STATIC));
    }
}

pub struct Chunks<Part> {
    nodes: HashMap<Part, Gd<MeshInstance3D>>,
    /// Nodes with no mesh, kept because adding a node costs more than giving one a mesh.
    spare: Vec<Gd<MeshInstance3D>>,
    /// Meshes no longer drawn, freed a few at a time.
    retired: Vec<Gd<godot::classes::Mesh>>,
    look: Look,
}

impl<Part> Default for Chunks<Part> {
    fn default() -> Self {
        Self { nodes: HashMap::new(), spare: Vec::new(), retired: Vec::new(), look: Look::default() }
    }
}

impl<Part: Copy + Eq + Hash> Chunks<Part> {
    /// Forgets the nodes that a user has freed, and returns whether any of them was drawing.
    pub fn forget_freed(&mut self) -> bool {
        let count = self.nodes.len();
        self.nodes.retain(|_, node| node.is_instance_valid());
        self.spare.retain(Gd::is_instance_valid);
        self.nodes.len() < count
    }

    pub fn parts(&self) -> Vec<Part> {
        self.nodes.keys().copied().collect()
    }

    pub fn set_look(&mut self, look: Look) {
        if look != self.look {
            self.nodes.values_mut().chain(&mut self.spare).for_each(|node| look.apply(node));
            self.look = look;
        }
    }

    /// Makes sure of a node for the `count`th new mesh, ahead of the swap.
    pub fn reserve(&mut self, holder: &Gd<Node3D>, count: usize) {
        while self.nodes.len() + self.spare.len() < count {
            let mut node = MeshInstance3D::new_alloc();
            self.look.apply(&mut node);
            aftermath::attach(holder, &node, InternalMode::DISABLED);
            self.spare.push(node);
        }
    }

    /// Changes every chunk at once, so that no frame shows a crack.
    pub fn swap(&mut self, holder: &Gd<Node3D>, removed: &[Part], meshes: Vec<(Part, Gd<ArrayMesh>)>) {
        for mut node in removed.iter().filter_map(|chunk| self.nodes.remove(chunk)) {
            self.retired.extend(node.get_mesh());
            node.set_mesh(Gd::null_arg());
            self.spare.push(node);
        }
        for (chunk, mesh) in meshes {
            let known = self.nodes.get(&chunk).cloned();
            self.reserve(holder, self.nodes.len() + usize::from(known.is_none()));
            let Some(mut node) = known.or_else(|| self.spare.pop()) else { continue };
            self.retired.extend(node.get_mesh());
            node.set_mesh(&mesh);
            self.nodes.insert(chunk, node);
        }
    }

    /// Frees one old mesh, and returns whether there was one.
    pub fn tidy(&mut self) -> bool {
        self.retired.pop().is_some()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Gd<MeshInstance3D>> {
        self.nodes.values()
    }
}
