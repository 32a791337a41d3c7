//! Chooses the ground's material and overlay, and feeds those that include our shader code.
//!
//! A user's material is never written to. If it includes our code, a private copy follows its parameters.

use super::display::{Budget, Presentation};
use super::overlays::{Overlay, Style};
use super::pictures::Pictures;
use super::textures::TextureSet;
use crate::shading::{self, Shading};
use crate::texture::TerrainTexture;
use crate::uniforms;
use crate::watch::Watch;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::query::color::Coloring;
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::{Picture, Viewer};
use godot::classes::base_material_3d::Flags;
use godot::classes::{ImageTexture, Material, ResourceLoader, Shader, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;

const SHADERS: &str = "res://addons/belvedere/shaders";
/// For ground with no textures, with them, and with them on a weak GPU.
const DEFAULT_SHADERS: [&str; 3] = ["terrain", "textured", "textured_light"];
/// The size of `belvedere_viewers` in the shader include.
pub const MAX_VIEWERS: usize = 4;

/// Shows the vertex colours with nothing of the add-on's.
pub fn plain() -> Gd<Material> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
    material.upcast()
}

fn shipped_material(name: &str) -> Option<Gd<ShaderMaterial>> {
    let path = format!("{SHADERS}/{name}.gdshader");
    let shader = ResourceLoader::singleton().exists(&path).then(|| try_load::<Shader>(&path).ok())??;
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(&shader);
    Some(material)
}

/// A private copy of a user's shader material.
struct Mirror {
    shader: Watch<Shader>,
    /// `None` when the shader does not include ours.
    copy: Option<(Gd<ShaderMaterial>, Vec<StringName>)>,
}

impl Mirror {
    fn follow(&mut self, source: &Gd<ShaderMaterial>) -> Option<Gd<ShaderMaterial>> {
        if self.shader.take_change() {
            let names = uniforms::names(&self.shader.resource).into_iter();
            let (ours, theirs): (Vec<_>, Vec<_>) = names.partition(|name| name.starts_with("belvedere_"));
            self.copy =
                (!ours.is_empty()).then(|| (ShaderMaterial::new_gd(), theirs.iter().map(StringName::from).collect()));
            if let Some((copy, _)) = &mut self.copy {
                copy.set_shader(&self.shader.resource);
            }
        }
        let (copy, names) = self.copy.as_mut()?;
        for name in names.iter() {
            let value = source.get_shader_parameter(name);
            if value != copy.get_shader_parameter(name) {
                copy.set_shader_parameter(name, &value);
            }
        }
        if copy.get_next_pass() != source.get_next_pass() || copy.get_render_priority() != source.get_render_priority()
        {
            copy.set_next_pass(source.get_next_pass().as_ref());
            copy.set_render_priority(source.get_render_priority());
        }
        Some(copy.clone())
    }
}

/// All that the shaders' uniforms are set from.
#[derive(PartialEq)]
struct Fed {
    materials: [Option<Gd<ShaderMaterial>>; 2],
    overlay_mode: Option<i32>,
    pictures: u64,
    heights: [f32; 2],
    palette: Vec<Vector4>,
    textures: u64,
    shading: Shading,
}

#[derive(Default)]
pub struct Materials {
    /// With its index among [`DEFAULT_SHADERS`]. No other is kept, since it would hold on to the texture arrays.
    default: Option<(usize, Gd<Material>)>,
    textures: TextureSet,
    shading: Shading,
    /// It is made when it is first needed.
    pattern: Option<Gd<ImageTexture>>,
    mirror: Option<Mirror>,
    overlay_material: Option<Gd<ShaderMaterial>>,
    /// The ground's material if it includes our code, and the overlay if one is shown.
    active: [Option<Gd<ShaderMaterial>>; 2],
    overlay: Option<&'static Overlay>,
    /// The sRGB colours of the mask or channel shown, each with its value.
    palette: Vec<Vector4>,
    /// The name of the channel shown.
    channel: String,
    fed: Option<Fed>,
    viewers: Option<(Vec<Viewer>, f64)>,
}

impl Materials {
    /// Reads the textures, and the colours of the mask or channel that an overlay shows.
    pub fn follow(&mut self, wanted: &Presentation, of_styles: &[Gd<TerrainTexture>], budget: Budget) {
        let overlay = wanted.overlay;
        let index = wanted.overlay_index;
        self.overlay = overlay;
        self.shading.clone_from(&wanted.shading);
        // The borrow is exclusive for the reason given at `threads::alone`.
        let mut layers = wanted.control_layers.clone();
        let layers = layers.as_mut().map(Gd::bind_mut);
        self.textures.follow(
            &layers.as_ref().map(|layers| layers.textures.iter_shared().collect::<Vec<_>>()).unwrap_or_default(),
            of_styles,
            wanted.compression,
            budget,
        );
        let entry = |Color { r, g, b, .. }: Color, value: i32| Vector4::new(r, g, b, value as f32);
        let channel = layers
            .as_ref()
            .filter(|_| overlay.is_some_and(|overlay| matches!(overlay.style, Style::Channel)))
            .and_then(|layers| layers.channels.entry(index));
        self.channel = channel.as_ref().map(|channel| channel.get_name().into()).unwrap_or_default();
        self.palette = match channel {
            Some(channel) => {
                let channel = channel.bind();
                let swatches = channel.colors.as_slice().iter().zip(channel.values.as_slice());
                swatches.map(|(&color, &value)| entry(color, value)).collect()
            }
            None => layers.map(|layers| entry(layers.get_mask_color(index), -1)).into_iter().collect(),
        };
    }

    pub fn coloring(&self) -> Coloring {
        Coloring { slots: self.textures.colors(), ..self.shading.coloring.clone() }
    }

    /// The material and the overlay to draw with.
    pub fn choose(&mut self, chosen: Option<&Gd<Material>>) -> [Option<Gd<Material>>; 2] {
        let (material, ours) = match chosen {
            None => {
                let kind = if self.textures.is_empty() { 0 } else { 1 + usize::from(self.shading.is_light) };
                self.default.take_if(|(known, _)| *known != kind);
                let make = || (kind, shipped_material(DEFAULT_SHADERS[kind]).map_or_else(plain, Gd::upcast));
                let (_, default) = self.default.get_or_insert_with(make);
                (default.clone(), default.clone().try_cast().ok())
            }
            Some(chosen) => {
                let copy = self.mirror_of(chosen);
                (copy.clone().map_or(chosen.clone(), Gd::upcast), copy)
            }
        };
        let shown = self.overlay.is_some();
        if shown && self.overlay_material.is_none() {
            self.overlay_material = shipped_material("overlay");
        }
        self.active = [ours, self.overlay_material.clone().filter(|_| shown)];
        [Some(material), self.active[1].clone().map(Gd::upcast)]
    }

    fn mirror_of(&mut self, material: &Gd<Material>) -> Option<Gd<ShaderMaterial>> {
        let source = material.clone().try_cast::<ShaderMaterial>().ok()?;
        let shader = source.get_shader()?;
        self.mirror.take_if(|mirror| mirror.shader.resource != shader);
        self.mirror.get_or_insert_with(|| Mirror { shader: Watch::new(shader), copy: None }).follow(&source)
    }

    /// The textures that the chosen materials read.
    pub fn pictures(&self, wanted: &Presentation, inputs: &Inputs) -> Vec<Picture> {
        let mut pictures =
            if self.active.iter().any(Option::is_some) { vec![Picture::Normals, Picture::Biomes] } else { Vec::new() };
        if self.active[0].is_some() {
            pictures.extend([Picture::Slots(Vec::new()), Picture::Far(Vec::new()), Picture::Tint]);
            pictures.extend(self.shading.has_shade().then_some(Picture::Shade));
        }
        pictures.extend(wanted.previewed_rule.clone().map(|rule| Picture::Allowed(vec![rule])));
        let mask = inputs.controls.masks.get(wanted.overlay_index as usize);
        let overlay_map = self.overlay.and_then(|overlay| match overlay.style {
            Style::Mask => Some(mask.map_or(String::new(), |mask| format!("mask:{}", mask.name))),
            Style::Channel => Some(format!("channel:{}", self.channel)),
            Style::Map(name, _) => Some(name.into()),
            Style::Biomes | Style::Contours | Style::Rule | Style::Steepness(_) => None,
        });
        pictures.extend(overlay_map.map(Picture::Map));
        pictures
    }

    pub fn feed(&mut self, terrain: &Terrain, pictures: &Pictures, viewers: &[Viewer], reach: f64) {
        let heights = [terrain.inputs().min_height, terrain.inputs().max_height];
        let fed = Some(Fed {
            materials: self.active.clone(),
            overlay_mode: self.overlay.map(|overlay| overlay.mode),
            pictures: pictures.revision,
            heights,
            palette: self.palette.clone(),
            textures: self.textures.revision,
            shading: self.shading.clone(),
        });
        let morphs = self.active[0].is_some();
        if fed != self.fed {
            self.fed = fed;
            self.viewers = None;
            if self.pattern.is_none() && (self.shading != Shading::default() || self.textures.has_strata()) {
                self.pattern = shading::pattern();
            }
            for material in self.active.iter_mut().flatten() {
                pictures.bind(material);
                material.set_shader_parameter("belvedere_height_range", &Vector2::from_array(heights).to_variant());
                self.textures.bind(material, &pictures.weights);
                self.shading.bind(material);
                material.set_shader_parameter("belvedere_pattern", &self.pattern.to_variant());
                material.set_shader_parameter(
                    "belvedere_palette",
                    &PackedVector4Array::from(self.palette.as_slice()).to_variant(),
                );
            }
            if let Some((overlay, material)) = self.overlay.zip(self.active[1].as_mut()) {
                overlay.bind(material);
            }
        }
        if self.viewers.as_ref().is_none_or(|(known, known_reach)| known != viewers || *known_reach != reach) {
            self.viewers = Some((viewers.to_vec(), reach));
            let packed = |viewer: &Viewer| {
                Vector3::new(viewer.position.x as f32, viewer.altitude as f32, viewer.position.y as f32)
            };
            let viewers: PackedVector3Array = viewers.iter().cycle().take(MAX_VIEWERS).map(packed).collect();
            for material in self.active.iter_mut().flatten() {
                material.set_shader_parameter("belvedere_viewers", &viewers.to_variant());
                // Over a material that does not morph, the overlay must not either.
                material.set_shader_parameter("belvedere_reach", &(if morphs { reach } else { 0.0 }).to_variant());
            }
        }
    }
}
