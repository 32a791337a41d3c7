//! Turns a terrain into built-in nodes.

use super::chunks::Look;
use super::colliders::{self, Physics};
use super::structures::baked::{self, Repeats};
use super::surface::Surface;
use super::water::{self, Data};
use belvedere_internal::grid::Rect;
use belvedere_internal::view::collision::Piece;
use belvedere_internal::view::{MAX_MESH_VERTICES, View};
use glam::IVec2;
use godot::classes::{Material, MeshInstance3D};
use godot::prelude::*;

/// Cells along a baked mesh's side: few enough for 16-bit indices, and for Godot to cull.
const CELLS: i32 = 128;

pub fn bake(
    view: &View,
    lod: u32,
    mut look: Look,
    water_material: Option<Gd<Material>>,
    physics: Option<Physics>,
) -> Result<Gd<Node3D>, String> {
    let terrain = &*view.terrain;
    let lattice = terrain.lattice();
    if ((lattice.size - 1) >> lod).as_u64vec2().element_product() > MAX_MESH_VERTICES as u64 {
        return Err("The bake would have more than 4097 × 4097 vertices, so nothing was made. Raise lod.".into());
    }
    look.material.get_or_insert_with(super::materials::plain);
    let mut root = Node3D::new_alloc();
    let side = CELLS << lod;
    let mut adopt = |mut node: Gd<Node>, name: String| {
        node.set_name(&name);
        root.add_child(&node);
        node.set_owner(&root);
        for mut shape in node.get_children().iter_shared() {
            shape.set_name("Shape");
            shape.set_owner(&root);
        }
    };
    for key in Rect::sized(IVec2::ZERO, lattice.size - 1).blocks(side).points() {
        let mesh = terrain.mesh(Rect::sized(key * side, IVec2::splat(side + 1)), lod);
        let Some(mesh) = mesh.filter(|mesh| !mesh.indices.is_empty()) else { continue };
        let mut node = MeshInstance3D::new_alloc();
        node.set_mesh(&Surface::pack(mesh).to_mesh());
        look.apply(&mut node);
        adopt(node.upcast(), format!("Mesh_{}_{}", key.x, key.y));
    }
    for piece in Piece::all(terrain) {
        let name = match piece {
            Piece::Ground([x, z]) => format!("Body_{x}_{z}"),
            Piece::Cave([x, y, z]) => format!("Cave_{x}_{y}_{z}"),
        };
        if let Some(body) = physics.as_ref().and_then(|physics| colliders::body(piece, terrain, physics)) {
            adopt(body.upcast(), name);
        }
    }
    let water_material = water_material.or_else(|| (!terrain.water().is_empty()).then(water::shipped_material));
    let water = water::nodes(terrain, &water::look(&look, water_material), Data::ForShaders);
    for node in baked::nodes(view.structures(), lod, &look, physics.as_ref(), Repeats::Batched).into_iter().chain(water)
    {
        let name = node.get_name().to_string();
        adopt(node, name);
    }
    Ok(root)
}
