//! Turns the water's meshes into the engine's, and chooses their material.

use super::chunks::Look;
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::{WaterMesh, WaterPart, WaterVertex};
use godot::classes::base_material_3d::Transparency;
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Material, MeshInstance3D, ResourceLoader, StandardMaterial3D};
use godot::meta::PackedElement;
use godot::prelude::*;

const SHIPPED: &str = "res://addons/belvedere/shaders/water.tres";

pub fn shipped_material() -> Gd<Material> {
    ResourceLoader::singleton().exists(SHIPPED).then(|| try_load(SHIPPED).ok()).flatten().unwrap_or_else(plain_material)
}

/// Returns clear blue with nothing of the add-on's.
pub fn plain_material() -> Gd<Material> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(Color::from_rgba(0.1, 0.28, 0.34, 0.8));
    material.set_transparency(Transparency::ALPHA);
    material.set_roughness(0.1);
    material.upcast()
}

/// Water is on the ground's layers, and neither casts shadows nor is baked into the lighting.
pub fn look(ground: &Look, material: Option<Gd<Material>>) -> Look {
    Look {
        material,
        overlay: None,
        cast_shadow: ShadowCastingSetting::OFF.ord(),
        layers: ground.layers,
        gi_mode: GiMode::DISABLED.ord(),
    }
}

/// The vertices hold their data as `water.gdshaderinc` reads it.
pub fn to_mesh(mesh: &WaterMesh) -> Gd<ArrayMesh> {
    fn packed<T: PackedElement>(mesh: &WaterMesh, read: impl Fn(&WaterVertex) -> T) -> Variant {
        PackedArray::from(mesh.vertices.iter().map(read).collect::<Vec<_>>()).to_variant()
    }
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    let mut put = |kind: ArrayType, values: Variant| arrays.set(kind.ord() as usize, &values);
    put(ArrayType::VERTEX, packed(mesh, |vertex| Vector3::from_array(vertex.position.into())));
    put(ArrayType::NORMAL, packed(mesh, |vertex| Vector3::from_array(vertex.normal.into())));
    put(ArrayType::INDEX, PackedInt32Array::from(bytemuck::cast_slice::<_, i32>(&mesh.indices)).to_variant());
    put(ArrayType::TEX_UV, packed(mesh, |vertex| Vector2::from_array(vertex.flow.into())));
    put(ArrayType::TEX_UV2, packed(mesh, |vertex| Vector2::new(vertex.depth, vertex.foam)));
    put(ArrayType::COLOR, packed(mesh, |vertex| Color::from_rgba(vertex.bottomless, 0.0, 0.0, 1.0)));
    let mut made = ArrayMesh::new_gd();
    made.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
    made
}

/// Returns named nodes that are in no tree, for a bake.
pub fn nodes(terrain: &Terrain, look: &Look) -> Vec<Gd<Node>> {
    let node_of = |part: WaterPart| {
        let name = match part {
            WaterPart::Patch([x, z]) => format!("Water_{x}_{z}"),
            WaterPart::OpenSea => "OpenSea".into(),
        };
        let mesh = Some(part.mesh(terrain)).filter(|mesh| !mesh.indices.is_empty())?;
        let mut node = MeshInstance3D::new_alloc();
        node.set_name(&name);
        node.set_mesh(&to_mesh(&mesh));
        look.apply(&mut node);
        Some(node.upcast())
    };
    WaterPart::all(terrain).into_iter().filter_map(node_of).collect()
}
