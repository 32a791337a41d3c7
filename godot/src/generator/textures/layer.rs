//! One set of textures on its way into a layer of the arrays. The main thread only fetches images, and workers do the rest.

use crate::control::image_of;
use crate::images::{Handover, decompressed, image};
use crate::texture::TerrainTexture;
use crate::watch::Watch;
use crate::workers::{self, Job, Lane, Progress};
use belvedere_internal::view::packing::{Encoding, Sources};
use glam::IVec2;
use godot::classes::image::{Format, Interpolation};
use godot::classes::{Image, Texture2D};
use godot::prelude::*;
use rayon::prelude::*;

/// The albedo, height, normal, roughness and occlusion textures.
const SOURCES: usize = 5;

/// What a layer is made from. Slots with the same share one.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    textures: [Option<Gd<Texture2D>>; SOURCES],
    /// The channels that the roughness and the occlusion are read from.
    channels: [usize; 2],
}

impl Recipe {
    pub fn of(slot: &TerrainTexture) -> Self {
        let textures = [
            &slot.albedo_texture,
            &slot.height_texture,
            &slot.normal_texture,
            &slot.roughness_texture,
            &slot.ao_texture,
        ];
        let channels = [slot.roughness_channel, slot.ao_channel].map(|channel| channel.clamp(0, 3) as usize);
        Self { textures: textures.map(Clone::clone), channels }
    }

    pub fn largest_side(&self) -> i32 {
        self.textures.iter().flatten().map(|texture| texture.get_width().max(texture.get_height())).max().unwrap_or(0)
    }
}

/// What all layers of the arrays have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub side: i32,
    pub encoding: Encoding,
}

pub struct Packed {
    /// The colours and the surfaces.
    pub images: [Option<Handover>; 2],
    mean: [u8; 4],
}

enum State {
    /// It holds the images of the first so many textures.
    Fetching(Vec<Option<Handover>>),
    Packing(Job<Packed>),
    Packed(Packed),
    Sent,
}

pub struct Layer {
    pub recipe: Recipe,
    watches: Vec<Watch<Texture2D>>,
    state: State,
    /// Its index in the arrays. While it is packed again, that still holds what it was.
    pub place: Option<usize>,
    /// The mean sRGB colour and height.
    pub mean: Color,
}

impl Layer {
    pub fn new(recipe: Recipe) -> Self {
        let watches = recipe.textures.iter().flatten().cloned().map(Watch::new).collect();
        Self {
            recipe,
            watches,
            state: State::Fetching(Vec::new()),
            place: None,
            mean: Color::from_rgba(0.5, 0.5, 0.5, 0.5),
        }
    }

    /// Returns whether any of its textures has changed. That is so the first time.
    pub fn take_change(&mut self) -> bool {
        self.watches.iter_mut().fold(false, |has_changed, watch| watch.take_change() | has_changed)
    }

    pub fn restart(&mut self) {
        self.state = State::Fetching(Vec::new());
    }

    pub fn is_packing(&self) -> bool {
        matches!(self.state, State::Packing(_))
    }

    pub fn is_due(&self) -> bool {
        matches!(self.state, State::Fetching(_) | State::Packing(_))
    }

    /// Fetches one image, or with all of them starts to pack. Returns false if it is past that.
    pub fn step(&mut self, layout: Layout) -> bool {
        let State::Fetching(images) = &mut self.state else { return false };
        match self.recipe.textures.get(images.len()) {
            Some(texture) => images.push(fetch(texture)),
            None => {
                let images = std::mem::take(images);
                let channels = self.recipe.channels;
                self.state = State::Packing(Job::start(Lane::Tools, move |_| pack(images, channels, layout)));
            }
        }
        true
    }

    pub fn poll(&mut self) {
        let State::Packing(job) = &self.state else { return };
        match job.poll() {
            Progress::Running => {}
            Progress::Done(packed) => self.accept(packed),
            Progress::Failed => self.state = State::Sent,
        }
    }

    pub fn pack_now(&mut self, layout: Layout) {
        let images = self.recipe.textures.iter().map(fetch).collect();
        let channels = self.recipe.channels;
        self.accept(workers::run(move || pack(images, channels, layout)));
    }

    fn accept(&mut self, packed: Packed) {
        let [red, green, blue, height] = packed.mean;
        self.mean = Color::from_rgba8(red, green, blue, height);
        self.state = State::Packed(packed);
    }

    /// Hands over the two images, once.
    pub fn take_images(&mut self) -> Option<[Gd<Image>; 2]> {
        let State::Packed(packed) = &mut self.state else { return None };
        let [colors, surfaces] = std::mem::take(&mut packed.images);
        self.state = State::Sent;
        Some([colors?.into_image(), surfaces?.into_image()])
    }
}

fn fetch(texture: &Option<Gd<Texture2D>>) -> Option<Handover> {
    image_of(texture.as_ref()?).filter(|image| !image.is_empty()).map(|image| Handover::copy_of(&image))
}

fn pack(images: Vec<Option<Handover>>, channels: [usize; 2], layout: Layout) -> Packed {
    let resized = |image: Option<Handover>| {
        let mut image = image?.into_image();
        image.clear_mipmaps();
        let mut image = decompressed(image)?;
        image.convert(Format::RGBA8);
        image.resize_ex(layout.side, layout.side).interpolation(Interpolation::TRILINEAR).done();
        Some(image.get_data().to_vec())
    };
    let bytes: Vec<_> = images.into_par_iter().map(resized).collect();
    let [albedo, height, normal, roughness, occlusion] =
        std::array::from_fn(|index| bytes[index].as_ref().map(|bytes| bytes.as_chunks().0));
    let roughness = roughness.zip(Some(channels[0]));
    let occlusion = occlusion.zip(Some(channels[1]));
    let packed = Sources { albedo, height, normal, roughness, occlusion }.pack(layout.side as usize, layout.encoding);
    let format = match layout.encoding {
        Encoding::Plain => Format::RGBA8,
        Encoding::S3tc => Format::DXT5,
        Encoding::Etc2 => Format::ETC2_RGBA8,
    };
    let made =
        |bytes: Vec<u8>| image(IVec2::splat(layout.side), format, true, &bytes).map(|image| Handover::copy_of(&image));
    Packed { images: [packed.colors, packed.surfaces].map(made), mean: packed.mean }
}
