//! Owns the paged textures that shaders read the terrain from.

use crate::images::Handover;
use crate::threads::Bytes;
use belvedere_internal::view::{Page, Paging, Picture, PictureUpdate, Weight};
use godot::classes::image::Format;
use godot::classes::{Image, ShaderMaterial, Texture2DArray};
use godot::prelude::*;
use rayon::prelude::*;

/// The names of the uniforms in our shaders.
const UNIFORMS: [&str; 8] = [
    "belvedere_normals",
    "belvedere_biomes",
    "belvedere_map",
    "belvedere_weights",
    "belvedere_far_weights",
    "belvedere_shade",
    "belvedere_tint",
    "belvedere_allowed",
];

/// Returns the index of a picture's uniform, its format, and whether it has mipmaps.
fn slot(picture: &Picture) -> (usize, Format, bool) {
    match picture {
        Picture::Normals => (0, Format::RG8, true),
        Picture::Biomes => (1, Format::RGBA8, true),
        Picture::Map(_) => (2, Format::RF, false),
        Picture::Splat(_) | Picture::Slots(_) => (3, Format::RGBA8, true),
        Picture::Far(_) => (4, Format::RGBA8, true),
        Picture::Shade => (5, Format::RG8, true),
        Picture::Tint => (6, Format::RGBA8, true),
        Picture::Allowed(_) => (7, Format::R8, true),
    }
}

/// An update on its way to the renderer.
pub struct Upload {
    /// Its pages have been taken out.
    update: PictureUpdate,
    pages: Vec<(usize, Bytes)>,
    /// For a new texture, its pages so far, last first.
    images: Vec<Handover>,
}

impl From<PictureUpdate> for Upload {
    fn from(mut update: PictureUpdate) -> Self {
        let pages = update.pages.par_drain(..).map(|Page { index, bytes }| (index, Bytes::of(&bytes))).collect();
        Self { update, pages, images: Vec::new() }
    }
}

#[derive(Default)]
pub struct Pictures {
    textures: [Option<(Gd<Texture2DArray>, Paging)>; UNIFORMS.len()],
    /// Those that the picture of the texture slots holds.
    pub weights: Vec<Weight>,
    /// Counts the times that a texture was replaced, so that materials know to take the new one.
    pub revision: u64,
}

impl Pictures {
    /// Sends one page, and returns whether there was one.
    pub fn send_page(&mut self, upload: &mut Upload) -> bool {
        let Some((index, bytes)) = upload.pages.pop() else { return false };
        let (slot, format, mipmaps) = slot(&upload.update.picture);
        let side = upload.update.paging.side;
        let page = Image::create_from_data(side, side, mipmaps, format, &bytes.0);
        match &mut self.textures[slot] {
            Some((texture, _)) if !upload.update.is_new => texture.update_layer(page.as_ref(), index as i32),
            _ => upload.images.extend(page.as_ref().map(Handover::copy_of)),
        }
        true
    }

    /// Call it once all the pages are sent.
    pub fn finish(&mut self, upload: Upload) {
        if upload.update.is_new {
            let mut texture = Texture2DArray::new_gd();
            texture.create_from_images(&upload.images.into_iter().rev().map(Handover::into_image).collect());
            self.textures[slot(&upload.update.picture).0] = Some((texture, upload.update.paging));
            if let Picture::Slots(weights) = upload.update.picture {
                self.weights = weights;
            }
            self.revision += 1;
        }
    }

    /// Frees the textures of all other pictures.
    pub fn keep_only<'a>(&mut self, pictures: impl Iterator<Item = &'a Picture>) {
        let mut is_kept = [false; UNIFORMS.len()];
        let mut has_weights = false;
        for picture in pictures {
            is_kept[slot(picture).0] = true;
            has_weights |= matches!(picture, Picture::Slots(_));
        }
        self.weights.retain(|_| has_weights);
        for (texture, is_kept) in self.textures.iter_mut().zip(is_kept) {
            self.revision += u64::from(texture.take_if(|_| !is_kept).is_some());
        }
    }

    /// A picture that is absent has no pages.
    pub fn bind(&self, material: &mut ShaderMaterial) {
        for (name, paged) in UNIFORMS.iter().zip(&self.textures) {
            let Some((texture, paging)) = paged else {
                material.set_shader_parameter(*name, &Variant::nil());
                material.set_shader_parameter(&format!("{name}_pages"), &Vector4::ZERO.to_variant());
                continue;
            };
            let Paging { texels, side, count } = paging;
            let scale = (1.0 / texels.spacing).as_vec2();
            let shift = (-texels.origin / texels.spacing).as_vec2();
            let pages = Vector4::new(texels.size.x as f32, texels.size.y as f32, *side as f32, count.x as f32);
            material.set_shader_parameter(*name, &texture.to_variant());
            material.set_shader_parameter(
                &format!("{name}_place"),
                &Vector4::new(scale.x, scale.y, shift.x, shift.y).to_variant(),
            );
            material.set_shader_parameter(&format!("{name}_pages"), &pages.to_variant());
        }
    }
}
