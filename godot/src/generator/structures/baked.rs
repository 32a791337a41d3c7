//! Structures as built-in nodes, for a bake.

use super::bodies;
use super::drawn::copies_node;
use super::packed::{Packed, plain_material};
use crate::generator::chunks::Look;
use crate::generator::colliders::Physics;
use belvedere_internal::structures::{Quality, Structures};
use belvedere_internal::view::collision::Stretch;
use godot::classes::MeshInstance3D;
use godot::prelude::*;

/// The metres that a lightmap's texel covers on a structure.
const TEXEL: f32 = 0.25;

/// Returns named nodes that are in no tree.
pub fn nodes(structures: &Structures, lod: u32, look: &Look) -> Vec<Gd<Node>> {
    let look = look.without_materials();
    let plain = plain_material();
    let mut nodes = Vec::new();
    let mut add = |mut node: Gd<Node>, name: String| {
        node.set_name(&name);
        nodes.push(node);
    };
    for (index, block) in structures.blocks().enumerate() {
        let packed = Packed::for_lightmap(block.whole_mesh(&Quality::for_ground(lod)), TEXEL * (1 << lod) as f32);
        if let Some(mesh) = packed.to_mesh(&plain) {
            let mut node = MeshInstance3D::new_alloc();
            node.set_mesh(&mesh);
            look.apply(&mut node);
            add(node.upcast(), format!("Structure_{index}"));
        }
        for (kind, copies) in packed.copies.iter().enumerate() {
            if let Some(node) = copies_node(copies, &look) {
                add(node.upcast(), format!("Repeat_{index}_{kind}_0"));
            }
        }
    }
    nodes
}

/// Returns named bodies that are in no tree.
pub fn bodies(structures: &Structures, physics: &Physics) -> impl Iterator<Item = Gd<Node>> {
    Stretch::all(structures).into_iter().enumerate().filter_map(|(index, stretch)| {
        let mut body = bodies::body(&stretch, physics)?;
        body.set_name(&format!("StructureBody_{index}"));
        Some(body.upcast())
    })
}
