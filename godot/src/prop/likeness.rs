//! Reads a model's triangles and colours, so that it can be drawn without the engine.

use super::Piece;
use crate::control::image_of;
use crate::convert::ivec2;
use crate::{images, uniforms};
use belvedere_internal::query::color::linear_from_srgb;
use belvedere_internal::scatter::portrait::{self, Surface, Vertex};
use glam::{IVec2, Vec3};
use godot::classes::base_material_3d::{Flags, TextureParam, Transparency};
use godot::classes::image::Format;
use godot::classes::mesh::ArrayType;
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial, Texture2D};
use godot::prelude::*;

/// A shader's colour is taken from the first uniforms with one of these in their names.
const COLOR_WORDS: [&str; 4] = ["albedo", "diffuse", "base", "color"];
/// Textures are shrunk to this side, which is still finer than a view of the whole prop.
const LARGEST_SIDE: i32 = 256;

/// The colour of one material.
struct Paint {
    color: Color,
    texture: Option<Gd<Texture2D>>,
    is_cut_out: bool,
    /// Whether vertex colours multiply it, and if so whether they are sRGB.
    vertex_colors: Option<bool>,
    /// The scale and the offset of its UVs.
    uv: [Vector2; 2],
}

impl Paint {
    const PLAIN: Self = Self {
        color: Color::WHITE,
        texture: None,
        is_cut_out: false,
        vertex_colors: None,
        uv: [Vector2::ONE, Vector2::ZERO],
    };

    /// `None` for a shader in which no colour can be found.
    fn of(material: Option<Gd<Material>>) -> Option<Self> {
        match material.map(Gd::try_cast::<BaseMaterial3D>) {
            Some(Ok(material)) => Some(Self {
                color: material.get_albedo(),
                texture: material.get_texture(TextureParam::ALBEDO),
                is_cut_out: material.get_transparency() != Transparency::DISABLED,
                vertex_colors: material
                    .get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR)
                    .then(|| material.get_flag(Flags::SRGB_VERTEX_COLOR)),
                uv: [material.get_uv1_scale(), material.get_uv1_offset()]
                    .map(|vector| Vector2::new(vector.x, vector.y)),
            }),
            Some(Err(material)) => Self::of_shader(&material.try_cast().ok()?),
            None => Some(Self { color: Color::LIGHT_GRAY, ..Self::PLAIN }),
        }
    }

    fn of_shader(material: &Gd<ShaderMaterial>) -> Option<Self> {
        let shader = material.get_shader()?;
        let names = uniforms::names(&shader);
        let values_with = |word: &str| {
            let matching: Vec<_> = names.iter().filter(|name| name.to_lowercase().contains(word)).collect();
            matching.into_iter().map(|name| material.get_shader_parameter(name))
        };
        let is_ours = crate::impostor::is_foliage(material);
        let words = &COLOR_WORDS[..if is_ours { 1 } else { COLOR_WORDS.len() }];
        let as_color = |value: Variant| {
            let of_vector =
                || value.try_to::<Vector3>().ok().map(|vector| Color::from_rgb(vector.x, vector.y, vector.z));
            value.try_to::<Color>().ok().or_else(of_vector)
        };
        let texture =
            words.iter().copied().flat_map(values_with).find_map(|value| value.try_to::<Gd<Texture2D>>().ok());
        let color = words.iter().copied().flat_map(values_with).find_map(as_color);
        (is_ours || texture.is_some() || color.is_some()).then(|| Self {
            color: color.unwrap_or(Color::WHITE),
            texture,
            is_cut_out: shader.get_code().contains("ALPHA") || shader.get_code().contains("discard"),
            vertex_colors: is_ours.then_some(true),
            ..Self::PLAIN
        })
    }
}

fn linear(color: Color) -> Vec3 {
    [color.r, color.g, color.b].map(linear_from_srgb).into()
}

fn texels(texture: &Gd<Texture2D>) -> Option<(IVec2, Vec<[u8; 4]>)> {
    let original = image_of(texture).filter(|image| !image.is_empty())?;
    let mut image = images::decompressed(images::copy_of(&original))?;
    image.clear_mipmaps();
    image.convert(Format::RGBA8);
    let size = ivec2(image.get_size()).min(IVec2::splat(LARGEST_SIDE));
    // Any other filter would thin out the alpha of needles and blades.
    image.resize_ex(size.x, size.y).interpolation(godot::classes::image::Interpolation::NEAREST).done();
    Some((size, image.get_data().as_slice().as_chunks().0.to_vec()))
}

/// Returns the surfaces of some pieces, or why they cannot be read.
pub fn surfaces(pieces: &[Piece]) -> Result<Vec<Surface>, &'static str> {
    let mut surfaces = Vec::new();
    for piece in pieces {
        for (index, material) in (0..).zip(piece.materials()) {
            let paint = Paint::of(material).ok_or(
                "one of its shaders has no colour or texture with \"albedo\" in its name. Set such a uniform in the material",
            )?;
            let unreadable = "a texture has no pixels here, as on a server. Bake it in the editor";
            let texture = paint.texture.as_ref().map(|texture| texels(texture).ok_or(unreadable)).transpose()?;
            let arrays = piece.mesh.surface_get_arrays(index);
            let vertices = vertices(&arrays, piece.place, &paint);
            let indexes = match array::<PackedInt32Array>(&arrays, ArrayType::INDEX) {
                listed if listed.is_empty() => (0..vertices.len() as u32).collect(),
                listed => listed.as_slice().iter().map(|&index| index as u32).collect::<Vec<_>>(),
            };
            surfaces.push(Surface {
                vertices,
                triangles: indexes.as_chunks().0.to_vec(),
                texture,
                is_cut_out: paint.is_cut_out,
            });
        }
    }
    Ok(surfaces)
}

fn array<T: FromGodot + Default>(arrays: &VarArray, kind: ArrayType) -> T {
    arrays.get(kind.ord() as usize).and_then(|array| array.try_to().ok()).unwrap_or_default()
}

fn vertices(arrays: &VarArray, place: Transform3D, paint: &Paint) -> Vec<Vertex> {
    let normals: PackedVector3Array = array(arrays, ArrayType::NORMAL);
    let uvs: PackedVector2Array = array(arrays, ArrayType::TEX_UV);
    let colors: PackedColorArray = array(arrays, ArrayType::COLOR);
    let vertex = |(index, &position): (usize, &Vector3)| {
        let vertex_color = match paint.vertex_colors.zip(colors.get(index)) {
            Some((true, color)) => linear(color),
            Some((false, color)) => Vec3::new(color.r, color.g, color.b),
            None => Vec3::ONE,
        };
        Vertex {
            position: (place * position).to_array().into(),
            normal: Vec3::from((place.basis * normals.get(index).unwrap_or(Vector3::UP)).to_array())
                .normalize_or_zero(),
            uv: (uvs.get(index).unwrap_or_default() * paint.uv[0] + paint.uv[1]).to_array().into(),
            color: vertex_color * linear(paint.color),
        }
    };
    array::<PackedVector3Array>(arrays, ArrayType::VERTEX).as_slice().iter().enumerate().map(vertex).collect()
}

/// Returns a number that differs when the size, the count of vertices or the colours of some pieces do. It reads nothing
/// back from the GPU, so a texture that has only been repainted is not noticed.
pub fn fingerprint(pieces: &[Piece]) -> u32 {
    let mut numbers = Vec::new();
    for piece in pieces {
        let bounds = piece.place * piece.mesh.get_aabb();
        numbers.extend([bounds.position, bounds.size].into_iter().flat_map(|vector| vector.to_array()));
        for (surface, material) in (0..).zip(piece.materials()) {
            let mesh = piece.mesh.clone().try_cast::<godot::classes::ArrayMesh>().ok();
            numbers.extend(mesh.map(|mesh| mesh.surface_get_array_len(surface) as f32));
            let paint = Paint::of(material).unwrap_or(Paint::PLAIN);
            numbers.extend([paint.color.r, paint.color.g, paint.color.b, paint.texture.is_some().into()]);
        }
    }
    portrait::fingerprint(&numbers)
}
