//! Packs the meshes of structures on a worker, and turns them into the engine's resources on the main thread.

use crate::generator::surface::{LAYOUT_VERSION, attribute_bytes, octahedral, unorm16};
use crate::style::resource_of;
use belvedere_internal::model::style::Asset;
use belvedere_internal::structures::mesh::{Copies, Mesh, Surface};
use glam::{IVec2, Vec2, Vec3};
use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::{ArrayFormat, PrimitiveType};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{ArrayMesh, Material, MultiMesh, StandardMaterial3D};
use godot::prelude::*;

const PLAIN_COLOR: Color = Color::from_rgb(0.5, 0.49, 0.47);

pub struct Packed {
    surfaces: Vec<PackedSurface>,
    pub copies: Vec<Copies>,
    /// In texels, if the surfaces have `UV2`.
    lightmap_size: Option<IVec2>,
}

struct PackedSurface {
    material: Option<Asset>,
    /// All positions, and then each vertex's normal and tangent.
    vertices: Vec<u8>,
    attributes: Vec<Attributes>,
    second_uvs: Option<Vec<Vec2>>,
    /// They have 16 bits each, if that is enough.
    indices: Vec<u8>,
    index_count: usize,
    bounds: [Vec3; 2],
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Attributes {
    color: [u8; 4],
    uv: [f32; 2],
}

/// What is drawn where a style has no material.
pub fn plain_material() -> Gd<Material> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_albedo(PLAIN_COLOR);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.upcast()
}

impl From<Mesh> for Packed {
    fn from(mesh: Mesh) -> Self {
        Self {
            surfaces: mesh.surfaces.iter().map(PackedSurface::new).collect(),
            copies: mesh.copies,
            lightmap_size: None,
        }
    }
}

impl Packed {
    /// `texel` is in metres.
    pub fn for_lightmap(mut mesh: Mesh, texel: f32) -> Self {
        let (places, size) = mesh.unwrap(texel);
        let mut packed = Self { lightmap_size: Some(size), ..Self::from(mesh) };
        for (surface, places) in packed.surfaces.iter_mut().zip(places) {
            surface.second_uvs = Some(places);
        }
        packed
    }

    /// Returns `None` if it has only copies of other meshes.
    pub fn to_mesh(&self, plain: &Gd<Material>) -> Option<Gd<ArrayMesh>> {
        let surfaces: VarArray = self.surfaces.iter().map(|surface| surface.describe(plain).to_variant()).collect();
        (!surfaces.is_empty()).then(|| {
            let mut mesh = ArrayMesh::new_gd();
            mesh.set("_surfaces", &surfaces.to_variant());
            if let Some(size) = self.lightmap_size {
                mesh.set_lightmap_size_hint(crate::convert::vector2i(size));
            }
            mesh
        })
    }
}

impl PackedSurface {
    fn new(surface: &Surface) -> Self {
        let corners = &surface.corners;
        let frame = |(corner, tangent): (&belvedere_internal::structures::mesh::Corner, &glam::Vec4)| {
            let [normal_u, normal_v] = octahedral(corner.normal);
            let [tangent_u, tangent_v] = octahedral(tangent.truncate());
            // The tangent's second number also carries the side that the binormal is on.
            let half = tangent_v.max(1.0 / f32::from(i16::MAX)) * 0.5 + 0.5;
            let sided_v = if tangent.w > 0.0 { half } else { 1.0 - half };
            let mut frame = [normal_u, normal_v, tangent_u, sided_v].map(unorm16);
            // The renderer takes this pair as the mark of a compressed mesh. The other corner is the same direction.
            if frame[2..] == [0, u16::MAX] {
                frame[2] = u16::MAX;
            }
            frame
        };
        let positions: Vec<_> = corners.iter().map(|corner| corner.position.to_array()).collect();
        let frames: Vec<_> = corners.iter().zip(&surface.tangents).map(frame).collect();
        let attributes = corners.iter().map(|corner| {
            let shade = (corner.shade * 255.0 + 0.5) as u8;
            Attributes { color: [shade, shade, shade, 255], uv: corner.uv.into() }
        });
        let indices = match corners.len() <= 1 << 16 {
            true => surface.indices.iter().flat_map(|&index| (index as u16).to_ne_bytes()).collect(),
            false => bytemuck::cast_slice(&surface.indices).to_vec(),
        };
        let widen =
            |[low, high]: [Vec3; 2], position: &[f32; 3]| [low.min((*position).into()), high.max((*position).into())];
        Self {
            material: surface.material,
            vertices: [bytemuck::cast_slice(&positions), bytemuck::cast_slice::<_, u8>(&frames)].concat(),
            attributes: attributes.collect(),
            second_uvs: None,
            indices,
            index_count: surface.indices.len(),
            bounds: positions.iter().fold([Vec3::MAX, Vec3::MIN], widen),
        }
    }

    fn describe(&self, plain: &Gd<Material>) -> VarDictionary {
        let arrays = [
            ArrayFormat::VERTEX,
            ArrayFormat::NORMAL,
            ArrayFormat::TANGENT,
            ArrayFormat::COLOR,
            ArrayFormat::TEX_UV,
            ArrayFormat::INDEX,
        ];
        let second_uv = self.second_uvs.as_ref().map(|_| ArrayFormat::TEX_UV2);
        let [low, high] = self.bounds.map(|corner| Vector3::from_array(corner.to_array()));
        vdict! {
            "format" => arrays.iter().chain(&second_uv).fold(LAYOUT_VERSION, |format, array| format | array.ord()) as i64,
            "primitive" => PrimitiveType::TRIANGLES.ord(),
            "vertex_data" => &PackedByteArray::from(self.vertices.as_slice()),
            "attribute_data" => &attribute_bytes(&self.attributes, self.second_uvs.as_deref()),
            "vertex_count" => self.attributes.len() as i64,
            "index_data" => &PackedByteArray::from(self.indices.as_slice()),
            "index_count" => self.index_count as i64,
            "aabb" => Aabb::new(low, high - low),
            "uv_scale" => Vector4::ZERO,
            "material" => &self.material.and_then(resource_of::<Material>).unwrap_or_else(|| plain.clone()),
        }
    }
}

/// Returns `None` if the mesh has been freed.
pub fn multimesh(copies: &Copies) -> Option<Gd<MultiMesh>> {
    let rows_of = |place: &glam::Affine3A| glam::Mat4::from(*place).transpose().to_cols_array().into_iter().take(12);
    let mut multimesh = MultiMesh::new_gd();
    multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
    multimesh.set_mesh(&resource_of::<godot::classes::Mesh>(copies.model.mesh)?);
    multimesh.set_instance_count(copies.places.len() as i32);
    multimesh.set_buffer(&copies.places.iter().flat_map(rows_of).collect());
    Some(multimesh)
}
