//! The `TerrainImpostor` resource.

use crate::images::image;
use belvedere_internal::scatter::portrait::{Frame, VIEW_SIDE, VIEWS};
use godot::classes::image::Format;
use godot::classes::mesh::PrimitiveType;
use godot::classes::portable_compressed_texture_2d::CompressionMode;
use godot::classes::{Material, Mesh, PortableCompressedTexture2D, Shader, ShaderMaterial, SurfaceTool, Texture2D};
use godot::prelude::*;

const SHADER: &str = "res://addons/belvedere/shaders/impostor.gdshader";
const FOLIAGE_SHADER: &str = "res://addons/belvedere/shaders/foliage.gdshader";
/// These uniforms of the foliage's shader have the same meaning in the impostor's.
const SHARED_UNIFORMS: [&str; 2] = ["color_variation", "translucency"];

/// Pictures of a prop from all round, which stand in for it from afar at one or two triangles each.
///
/// [method TerrainScatterItem.bake_impostor] makes one. Each picture has eight views across, and four from level to high.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainImpostor {
    /// The colour, with the outline in its alpha.
    #[export]
    albedo_texture: Option<Gd<Texture2D>>,
    /// The normal, in the prop's own space.
    #[export]
    normal_texture: Option<Gd<Texture2D>>,
    /// The radius of the upright cylinder that the views frame, the height of its middle, and half its own height.
    #[var(usage_flags = [STORAGE])]
    frame: Vector3,
    /// Tells whether the prop has changed since this was baked.
    #[var(usage_flags = [STORAGE])]
    fingerprint: u32,
    base: Base<Resource>,
}

/// The settings of a [`TerrainImpostor`].
#[derive(Clone, PartialEq)]
pub struct Impostor {
    textures: [Option<Gd<Texture2D>>; 2],
    frame: [u32; 3],
    pub fingerprint: u32,
}

impl TerrainImpostor {
    pub fn of(pictures: [Vec<[u8; 4]>; 2], frame: Frame, fingerprint: u32) -> Gd<Self> {
        let texture = |texels: Vec<[u8; 4]>| {
            let mut image = image(VIEWS * VIEW_SIDE, Format::RGBA8, false, texels.as_flattened())?;
            image.generate_mipmaps();
            let mut texture = PortableCompressedTexture2D::new_gd();
            // Outside the editor it would otherwise be saved empty.
            texture.set_keep_compressed_buffer(true);
            texture.create_from_image(&image, CompressionMode::LOSSLESS);
            Some(texture.upcast())
        };
        let [albedo_texture, normal_texture] = pictures.map(texture);
        let frame = Vector3::new(frame.radius, frame.middle, frame.half_height);
        Gd::from_init_fn(|base| Self { albedo_texture, normal_texture, frame, fingerprint, base })
    }

    pub fn read(&self) -> Impostor {
        let textures = [self.albedo_texture.clone(), self.normal_texture.clone()];
        Impostor { textures, frame: self.frame.to_array().map(f32::to_bits), fingerprint: self.fingerprint }
    }
}

/// Returns one triangle that covers a unit quad, with the same UVs there.
pub fn triangle() -> Gd<Mesh> {
    let corners = [Vector2::new(-1.0, -0.5), Vector2::new(0.0, 1.5), Vector2::new(1.0, -0.5)];
    let mut tool = SurfaceTool::new_gd();
    tool.begin(PrimitiveType::TRIANGLES);
    for corner in corners {
        tool.set_normal(Vector3::BACK);
        tool.set_uv(Vector2::new(0.5 + corner.x, 0.5 - corner.y));
        tool.add_vertex(Vector3::new(corner.x, corner.y, 0.0));
    }
    tool.commit().unwrap_or_default().upcast()
}

pub fn is_foliage(material: &ShaderMaterial) -> bool {
    material.get_shader().is_some_and(|shader| shader.get_path() == FOLIAGE_SHADER)
}

impl Impostor {
    /// Returns a material that is lit and varied as the last foliage among the prop's own is, or `None` with no pictures.
    pub fn material(&self, of_prop: &[Gd<Material>]) -> Option<Gd<ShaderMaterial>> {
        let mut material = ShaderMaterial::new_gd();
        material.set_shader(&try_load::<Shader>(SHADER).ok()?);
        for (name, texture) in ["albedo_texture", "normal_texture"].into_iter().zip(&self.textures) {
            material.set_shader_parameter(name, &texture.as_ref()?.to_variant());
        }
        material.set_shader_parameter("frame", &Vector3::from_array(self.frame.map(f32::from_bits)).to_variant());
        let shaded = of_prop.iter().filter_map(|material| material.clone().try_cast::<ShaderMaterial>().ok());
        if let Some(foliage) = shaded.rev().find(|material| is_foliage(material)) {
            material.set_shader_parameter("is_foliage", &true.to_variant());
            for name in SHARED_UNIFORMS {
                material.set_shader_parameter(name, &foliage.get_shader_parameter(name));
            }
        }
        Some(material)
    }
}
