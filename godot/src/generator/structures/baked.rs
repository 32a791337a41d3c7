//! Structures as built-in nodes, for a bake or a glTF file.

use super::bodies;
use super::drawn::copies_node;
use super::packed::{Packed, plain_material};
use crate::generator::chunks::Look;
use crate::generator::colliders::Physics;
use crate::style::resource_of;
use belvedere_internal::structures::mesh::Copies;
use belvedere_internal::structures::{Detail, Quality, Structures};
use godot::classes::{Material, Mesh, MeshInstance3D};
use godot::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeats {
    Batched,
    /// glTF has no batches.
    Separate,
}

/// Returns the level of detail that suits ground with every 2^`lod`th vertex.
fn quality_for(lod: u32) -> Quality {
    let of_ground = Detail::ALL[(lod as usize).div_ceil(2).min(Detail::ALL.len() - 1)];
    of_ground.quality()
}

/// Returns named nodes that are in no tree.
pub fn nodes(
    structures: &Structures,
    lod: u32,
    look: &Look,
    physics: Option<&Physics>,
    repeats: Repeats,
) -> Vec<Gd<Node>> {
    let look = look.without_materials();
    let plain = plain_material();
    let mut nodes = Vec::new();
    let mut add = |mut node: Gd<Node>, name: String| {
        node.set_name(&name);
        nodes.push(node);
    };
    for (index, block) in structures.blocks().enumerate() {
        let packed = Packed::from(block.whole_mesh(&quality_for(lod)));
        if let Some(mesh) = packed.to_mesh(&plain) {
            let mut node = MeshInstance3D::new_alloc();
            node.set_mesh(&mesh);
            look.apply(&mut node);
            add(node.upcast(), format!("Structure_{index}"));
        }
        for (kind, copies) in packed.copies.iter().enumerate() {
            let made: Vec<Gd<Node>> = match repeats {
                Repeats::Batched => copies_node(copies, &look).into_iter().map(Gd::upcast).collect(),
                Repeats::Separate => separate(copies),
            };
            for (count, node) in made.into_iter().enumerate() {
                add(node, format!("Repeat_{index}_{kind}_{count}"));
            }
        }
        if let Some(body) = physics.and_then(|physics| bodies::body(block, physics)) {
            add(body.upcast(), format!("StructureBody_{index}"));
        }
    }
    nodes
}

fn separate(copies: &Copies) -> Vec<Gd<Node>> {
    let Some(mesh) = resource_of::<Mesh>(copies.model.mesh) else { return Vec::new() };
    let node_at = |place: &glam::Affine3A| {
        let [x, y, z, origin] = place.to_cols_array_2d().map(Vector3::from_array);
        let mut node = MeshInstance3D::new_alloc();
        node.set_mesh(&mesh);
        node.set_material_override(copies.model.material.and_then(resource_of::<Material>).as_ref());
        node.set_transform(Transform3D::from_cols(x, y, z, origin));
        node.upcast()
    };
    copies.places.iter().map(node_at).collect()
}
