//! Packs a core mesh into the bytes that Godot stores a surface as.
//!
//! Workers do the packing, and the main thread only hands the bytes on. The layout is that of `ArrayMesh`'s
//! saved form, which Godot keeps readable in every version.

use crate::threads::Bytes;
use belvedere_internal::view::Mesh;
use glam::{IVec2, Vec2, Vec3};
use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayCustomFormat, ArrayFormat, PrimitiveType};
use godot::prelude::*;

/// Marks the surface layout of Godot 4.2 and later.
pub const LAYOUT_VERSION: u64 = 1 << 35;

pub struct Surface {
    /// All positions, then each vertex's normal and tangent.
    vertices: Bytes,
    attributes: Bytes,
    /// They have 16 bits each, if that is enough.
    indices: Bytes,
    vertex_count: usize,
    index_count: usize,
    bounds: [Vec3; 2],
    /// In texels, if the attributes have `UV2`.
    lightmap_size: Option<IVec2>,
}

/// Returns the bytes of vertices' attributes, each of which starts with a colour and `UV`, with any `UV2` after those.
pub fn attribute_bytes<T: bytemuck::Pod>(attributes: &[T], second_uvs: Option<&[Vec2]>) -> PackedByteArray {
    const SECOND_UV_OFFSET: usize = 12;
    let Some(second_uvs) = second_uvs else { return bytemuck::cast_slice::<_, u8>(attributes).into() };
    let mut bytes = Vec::with_capacity(size_of_val(attributes) + size_of_val(second_uvs));
    for (vertex, second_uv) in attributes.iter().zip(second_uvs) {
        let (before, after) = bytemuck::bytes_of(vertex).split_at(SECOND_UV_OFFSET);
        for part in [before, bytemuck::bytes_of(&second_uv.to_array()), after] {
            bytes.extend_from_slice(part);
        }
    }
    bytes.into()
}

/// Godot's octahedral encoding, from 0 to 1.
#[inline]
pub fn octahedral(direction: Vec3) -> [f32; 2] {
    let Vec3 { x, y, z } = direction * (1.0 / direction.abs().element_sum());
    let folded = if z >= 0.0 { [x, y] } else { [(1.0 - y.abs()).copysign(x), (1.0 - x.abs()).copysign(y)] };
    folded.map(|value| value * 0.5 + 0.5)
}

/// Spreads a number from 0 to 1 over 16 bits, as Godot does.
#[inline]
pub fn unorm16(value: f32) -> u16 {
    (value * f32::from(u16::MAX)) as i32 as u16
}

impl Surface {
    pub fn pack(mesh: Mesh) -> Self {
        let frames = mesh.normals.iter().map(|&normal| {
            // The tangent runs along +X, as U does. The small term gives one to a wall that faces along Z.
            let tangent = Vec3::new(normal.y + 1e-20, -normal.x, 0.0);
            let [normal_u, normal_v] = octahedral(normal);
            let [tangent_u, tangent_v] = octahedral(tangent);
            [normal_u, normal_v, tangent_u, tangent_v * 0.5 + 0.5].map(unorm16)
        });
        let frames: Vec<_> = frames.collect();
        let indices = match mesh.positions.len() <= 1 << 16 {
            true => Bytes::of(&mesh.indices.iter().map(|&index| index as u16).collect::<Vec<_>>()),
            false => Bytes::of(&mesh.indices),
        };
        Self {
            vertices: Bytes::of(
                &[bytemuck::cast_slice::<_, u8>(&mesh.positions), bytemuck::cast_slice(&frames)].concat(),
            ),
            attributes: Bytes::of(&mesh.attributes),
            indices,
            vertex_count: mesh.positions.len(),
            index_count: mesh.indices.len(),
            bounds: mesh.bounds,
            lightmap_size: None,
        }
    }

    /// `texel` is in metres.
    pub fn pack_for_lightmap(mesh: Mesh, texel: f32) -> Self {
        let (mesh, atlas) = mesh.unwrapped(texel);
        let attributes = Bytes(attribute_bytes(&mesh.attributes, Some(&atlas.places)));
        Self { attributes, lightmap_size: Some(atlas.size), ..Self::pack(mesh) }
    }

    pub fn to_mesh(&self) -> Gd<ArrayMesh> {
        let arrays = [
            ArrayFormat::VERTEX,
            ArrayFormat::NORMAL,
            ArrayFormat::TANGENT,
            ArrayFormat::COLOR,
            ArrayFormat::TEX_UV,
            ArrayFormat::CUSTOM0,
            ArrayFormat::CUSTOM1,
            ArrayFormat::CUSTOM2,
            ArrayFormat::CUSTOM3,
            ArrayFormat::INDEX,
        ];
        // The other custom arrays are RGBA8, whose code is zero.
        let morph = (ArrayCustomFormat::RGB_FLOAT.ord() as u64) << ArrayFormat::CUSTOM3_SHIFT.ord();
        let format = arrays.iter().fold(LAYOUT_VERSION | morph, |format, array| format | array.ord());
        let format = format | self.lightmap_size.map_or(0, |_| ArrayFormat::TEX_UV2.ord());
        let [low, high] = self.bounds.map(|corner| Vector3::from_array(corner.to_array()));
        let surface = vdict! {
            "format" => format as i64,
            "primitive" => PrimitiveType::TRIANGLES.ord(),
            "vertex_data" => &self.vertices.0,
            "attribute_data" => &self.attributes.0,
            "vertex_count" => self.vertex_count as i64,
            "index_data" => &self.indices.0,
            "index_count" => self.index_count as i64,
            "aabb" => Aabb::new(low, high - low),
            "uv_scale" => Vector4::ZERO,
        };
        let mut mesh = ArrayMesh::new_gd();
        if self.index_count > 0 {
            mesh.set("_surfaces", &varray![&surface].to_variant());
        }
        if let Some(size) = self.lightmap_size {
            mesh.set_lightmap_size_hint(crate::convert::vector2i(size));
        }
        mesh
    }
}
