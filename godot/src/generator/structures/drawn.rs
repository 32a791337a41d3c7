//! Owns the nodes that draw structures.

use super::packed::{Packed, multimesh, plain_material};
use crate::aftermath;
use crate::generator::chunks::{Chunks, Look};
use crate::style::resource_of;
use belvedere_internal::structures::mesh::Copies;
use belvedere_internal::view::StructurePart;
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, GeometryInstance3D, Material, MultiMeshInstance3D};
use godot::prelude::*;
use std::collections::HashMap;

/// The copies of one mesh, and the material that replaces its own.
type Batch = (Gd<MultiMeshInstance3D>, Option<Gd<Material>>);

/// Meshes that have been sent to the renderer, and are waiting to be shown.
#[derive(Default)]
pub struct Sent {
    meshes: Vec<(StructurePart, Gd<ArrayMesh>)>,
    copies: Vec<(StructurePart, Copies)>,
}

#[derive(Default)]
pub struct Drawn {
    pub meshes: Chunks<StructurePart>,
    copies: HashMap<StructurePart, Vec<Batch>>,
    look: Look,
    plain: Option<Gd<Material>>,
}

/// Returns a node that draws some copies, or `None` if their mesh has been freed.
pub fn copies_node(copies: &Copies, look: &Look) -> Option<Gd<MultiMeshInstance3D>> {
    let multimesh = multimesh(copies)?;
    let mut node = MultiMeshInstance3D::new_alloc();
    node.set_multimesh(&multimesh);
    Look { material: copies.model.material.and_then(resource_of), ..look.clone() }.apply(&mut node);
    Some(node)
}

impl Drawn {
    /// Structures take the ground's shadows, layers and lighting, and keep their own materials.
    pub fn set_look(&mut self, ground: &Look) {
        let look = ground.without_materials();
        if look != self.look {
            for (node, material) in self.copies.values_mut().flatten() {
                Look { material: material.clone(), ..look.clone() }.apply(node);
            }
            self.meshes.set_look(look.clone());
            self.look = look;
        }
    }

    /// Forgets the nodes that a user has freed, and returns whether any of them was drawing.
    pub fn forget_freed(&mut self) -> bool {
        let mut has_lost_copies = false;
        for nodes in self.copies.values_mut() {
            has_lost_copies |= nodes.extract_if(.., |(node, _)| !node.is_instance_valid()).count() > 0;
        }
        self.meshes.forget_freed() || has_lost_copies
    }

    pub fn parts(&self) -> Vec<StructurePart> {
        self.meshes.parts().into_iter().chain(self.copies.keys().copied()).collect()
    }

    pub fn send(&mut self, holder: &Gd<Node3D>, part: StructurePart, packed: Packed, sent: &mut Sent) {
        sent.meshes.extend(packed.to_mesh(self.plain.get_or_insert_with(plain_material)).map(|mesh| (part, mesh)));
        sent.copies.extend(packed.copies.into_iter().map(|copies| (part, copies)));
        self.meshes.reserve(holder, sent.meshes.len());
    }

    pub fn swap(&mut self, holder: &Gd<Node3D>, removed: &[StructurePart], sent: Sent) {
        self.meshes.swap(holder, removed, sent.meshes);
        for (node, _) in removed.iter().filter_map(|part| self.copies.remove(part)).flatten() {
            aftermath::free(node);
        }
        for (part, copies) in sent.copies {
            let Some(node) = copies_node(&copies, &self.look) else { continue };
            aftermath::attach(holder, &node, InternalMode::DISABLED);
            let material = node.get_material_override();
            self.copies.entry(part).or_default().push((node, material));
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Gd<GeometryInstance3D>> {
        let meshes = self.meshes.nodes().filter(|node| node.is_instance_valid()).map(|node| node.clone().upcast());
        let copies = self.copies.values().flatten().map(|(node, _)| node).filter(|node| node.is_instance_valid());
        meshes.chain(copies.map(|node| node.clone().upcast()))
    }
}
