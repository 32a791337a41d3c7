//! Meshes for another program: they have nothing that only our shaders understand, and their colours are linear.

use crate::generator::structures::plain_material;
use crate::generator::water;
use crate::style::resource_of;
use belvedere_internal::model::style::Asset;
use belvedere_internal::structures;
use belvedere_internal::view::{self, WaterMesh};
use glam::{Vec3, Vec4};
use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, ImporterMesh, Material, Mesh, StandardMaterial3D};
use godot::meta::PackedElement;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// Private copies of the materials and the meshes that an export needs.
pub struct Looks {
    ground: Gd<Material>,
    plain: Gd<Material>,
    water: Gd<Material>,
    materials: FxHashMap<Asset, Gd<Material>>,
    models: FxHashMap<Asset, Gd<ImporterMesh>>,
}

#[allow(unsafe_code, reason = "gdext marks no object as sendable")]
// SAFETY: nothing else refers to these resources, and the engine counts references to their textures atomically.
unsafe impl Send for Looks {}

impl Looks {
    /// `assets` are those of the terrain's styles.
    pub fn of(assets: &[Asset]) -> Self {
        let material = |&asset: &Asset| Some((asset, resource_of::<Material>(asset)?.duplicate_resource()));
        let model = |&asset: &Asset| Some((asset, copy_of(&resource_of(asset)?)));
        let mut ground = StandardMaterial3D::new_gd();
        ground.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        Self {
            ground: ground.upcast(),
            plain: plain_material(),
            water: water::plain_material(),
            materials: assets.iter().filter_map(material).collect(),
            models: assets.iter().filter_map(model).collect(),
        }
    }

    pub fn material(&self, asset: Asset) -> Option<Gd<Material>> {
        self.materials.get(&asset).cloned()
    }

    pub fn model(&self, asset: Asset) -> Option<&Gd<ImporterMesh>> {
        self.models.get(&asset)
    }
}

fn copy_of(mesh: &Gd<Mesh>) -> Gd<ImporterMesh> {
    let mut copy = ImporterMesh::new_gd();
    let of_arrays = mesh.clone().try_cast::<ArrayMesh>().ok();
    for index in 0..mesh.get_surface_count() {
        let primitive =
            of_arrays.as_ref().map_or(PrimitiveType::TRIANGLES, |mesh| mesh.surface_get_primitive_type(index));
        let material = mesh.surface_get_material(index).map(|material| material.duplicate_resource());
        copy.add_surface_ex(primitive, &mesh.surface_get_arrays(index)).material(material.as_ref()).done();
    }
    copy
}

struct Arrays(VarArray);

impl Arrays {
    fn new(positions: impl Iterator<Item = Vec3>, normals: impl Iterator<Item = Vec3>, indices: &[u32]) -> Self {
        let vector = |vector: Vec3| Vector3::from_array(vector.into());
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
        Self(arrays)
            .with(ArrayType::VERTEX, positions.map(vector))
            .with(ArrayType::NORMAL, normals.map(vector))
            .with(ArrayType::INDEX, indices.iter().map(|&index| index as i32))
    }

    fn with<T: PackedElement>(mut self, kind: ArrayType, values: impl Iterator<Item = T>) -> Self {
        self.0.set(kind.ord() as usize, &PackedArray::from(values.collect::<Vec<_>>()).to_variant());
        self
    }

    fn add_to(self, mut mesh: Gd<ImporterMesh>, material: &Gd<Material>) -> Gd<ImporterMesh> {
        mesh.add_surface_ex(PrimitiveType::TRIANGLES, &self.0).material(material).done();
        mesh
    }
}

pub fn ground(mesh: view::Mesh, looks: &Looks) -> Gd<ImporterMesh> {
    let linear: [f32; 256] = std::array::from_fn(|level| Color::from_rgba8(level as u8, 0, 0, 0).srgb_to_linear().r);
    let color = |vertex: &view::Attributes| {
        let [red, green, blue, _] = vertex.color.map(|level| linear[usize::from(level)]);
        Color::from_rgb(red, green, blue)
    };
    // The tangent runs along +X, as U does.
    let tangent = |normal: &Vec3| Vec3::new(normal.y, -normal.x, 0.0).normalize_or(Vec3::X).extend(1.0).to_array();
    Arrays::new(mesh.positions.iter().copied().map(Vec3::from), mesh.normals.iter().copied(), &mesh.indices)
        .with(ArrayType::TANGENT, mesh.normals.iter().flat_map(tangent))
        .with(ArrayType::COLOR, mesh.attributes.iter().map(color))
        .with(ArrayType::TEX_UV, mesh.attributes.iter().map(|vertex| Vector2::from_array(vertex.uv)))
        .add_to(ImporterMesh::new_gd(), &looks.ground)
}

pub fn structure(mesh: &structures::mesh::Mesh, looks: &Looks) -> Gd<ImporterMesh> {
    mesh.surfaces.iter().fold(ImporterMesh::new_gd(), |whole, surface| {
        let corners = || surface.corners.iter();
        let material = surface.material.and_then(|material| looks.material(material));
        Arrays::new(corners().map(|corner| corner.position), corners().map(|corner| corner.normal), &surface.indices)
            .with(ArrayType::TANGENT, surface.tangents.iter().flat_map(Vec4::to_array))
            .with(ArrayType::COLOR, corners().map(|corner| Color::from_rgb(corner.shade, corner.shade, corner.shade)))
            .with(ArrayType::TEX_UV, corners().map(|corner| Vector2::from_array(corner.uv.into())))
            .add_to(whole, material.as_ref().unwrap_or(&looks.plain))
    })
}

pub fn water(mesh: &WaterMesh, looks: &Looks) -> Gd<ImporterMesh> {
    let vertices = || mesh.vertices.iter();
    Arrays::new(vertices().map(|vertex| vertex.position), vertices().map(|vertex| vertex.normal), &mesh.indices)
        .add_to(ImporterMesh::new_gd(), &looks.water)
}
