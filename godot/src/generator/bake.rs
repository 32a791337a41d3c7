//! Turns a terrain into built-in nodes.

use super::chunks::Look;
use super::colliders::{self, Physics};
use super::occluder;
use super::structures::baked;
use super::surface::Surface;
use super::water;
use crate::workers;
use belvedere_internal::grid::Rect;
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::collision::Piece;
use belvedere_internal::view::{MAX_MESH_VERTICES, Occluder, Underside, View};
use glam::IVec2;
use godot::classes::{Material, MeshInstance3D};
use godot::prelude::*;
use rayon::prelude::*;

/// Cells along a baked mesh's side: few enough for 16-bit indices, and for Godot to cull.
const CELLS: i32 = 128;
/// The occluder has at most about this many blocks along the terrain's side, and a block at least so many cells.
const OCCLUDER_BLOCKS: u32 = 256;
const LEAST_BLOCK_CELLS: u32 = 4;
/// So many meshes are packed at a time, since each is in memory twice until the engine has it.
const BATCH: usize = 32;

pub struct Settings {
    pub lod: u32,
    pub look: Look,
    pub water_material: Option<Gd<Material>>,
    pub physics: Option<Physics>,
    pub occludes: bool,
}

pub fn bake(view: &View, settings: Settings) -> Result<Gd<Node3D>, String> {
    let Settings { lod, mut look, water_material, physics, occludes } = settings;
    let terrain = &*view.terrain;
    if ((terrain.lattice().size - 1) >> lod).as_u64vec2().element_product() > MAX_MESH_VERTICES as u64 {
        return Err("The bake would have more than 4097 × 4097 vertices, so nothing was made. Raise lod.".into());
    }
    look.material.get_or_insert_with(super::materials::plain);
    let water_material = water_material.or_else(|| (!terrain.water().is_empty()).then(water::shipped_material));

    let mut nodes = ground(terrain, lod, &look, occludes);
    nodes.extend(physics.iter().flat_map(|physics| bodies(terrain, physics)));
    nodes.extend(baked::nodes(view.structures(), lod, &look));
    nodes.extend(physics.iter().flat_map(|physics| baked::bodies(view.structures(), physics)));
    nodes.extend(water::nodes(terrain, &water::look(&look, water_material)));

    let mut root = Node3D::new_alloc();
    for mut node in nodes {
        root.add_child(&node);
        node.set_owner(&root);
        for mut shape in node.get_children().iter_shared() {
            shape.set_name("Shape");
            shape.set_owner(&root);
        }
    }
    Ok(root)
}

/// Returns the ground's meshes, and its occluder if it `occludes`.
fn ground(terrain: &Terrain, lod: u32, look: &Look, occludes: bool) -> Vec<Gd<Node>> {
    let cells = terrain.lattice().size - 1;
    let side = CELLS << lod;
    let block_cells =
        ((cells.max_element() as u32 >> lod) / OCCLUDER_BLOCKS).max(LEAST_BLOCK_CELLS).next_power_of_two();
    // A lightmap has two texels to a cell of the mesh.
    let texel = terrain.inputs().cell_size * (1 << lod) as f32 / 2.0;
    let pack = |&key: &IVec2| {
        let samples = Rect::sized(key * side, IVec2::splat(side + 1));
        let mesh = terrain.mesh(samples, lod).filter(|mesh| !mesh.indices.is_empty())?;
        let underside = occludes.then(|| Underside::of(&mesh, terrain, samples, lod, block_cells as i32));
        Some((key, Surface::pack_for_lightmap(mesh, texel), underside))
    };
    let keys: Vec<_> = Rect::sized(IVec2::ZERO, cells).blocks(side).points().collect();
    let packed =
        keys.chunks(BATCH).flat_map(|keys| workers::run(|| keys.par_iter().filter_map(pack).collect::<Vec<_>>()));
    let mut nodes = Vec::new();
    let mut undersides = Vec::new();
    for (key, surface, underside) in packed {
        let mut node = MeshInstance3D::new_alloc();
        node.set_name(&format!("Mesh_{}_{}", key.x, key.y));
        node.set_mesh(&surface.to_mesh());
        look.apply(&mut node);
        nodes.push(node.upcast());
        undersides.extend(underside);
    }
    nodes.extend(occludes.then(|| occluder::node(&Occluder::of(&undersides, terrain)).upcast()));
    nodes
}

fn bodies(terrain: &Terrain, physics: &Physics) -> impl Iterator<Item = Gd<Node>> {
    Piece::all(terrain).filter_map(move |piece| {
        let mut body = colliders::body(&colliders::solid_of(piece, terrain)?, terrain, physics);
        body.set_name(&match piece {
            Piece::Ground([x, z]) => format!("Body_{x}_{z}"),
            Piece::Cave([x, y, z]) => format!("Cave_{x}_{y}_{z}"),
        });
        Some(body.upcast())
    })
}
