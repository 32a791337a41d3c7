//! The two texture arrays. A changed slot is packed in the background, and only its own layer is sent again.

use super::layer::{Layer, Layout, Recipe};
use crate::generator::display::Budget;
use belvedere_internal::view::packing::Encoding;
use godot::classes::{Image, RenderingServer, Texture2DArray};
use godot::prelude::*;

/// Every slot is resized to the largest texture's side, up to this.
const LARGEST_SIDE: i32 = 2048;
/// Layers no larger than this are packed at once, which is quicker than waiting a frame.
const SMALL_SIDE: i32 = 128;
/// Arrays with more texels than this, which would take 64 MiB, are compressed unless told otherwise.
const MOST_PLAIN_TEXELS: usize = 6 << 20;
/// No more texels than this are being packed at a time, since their sources take 20 bytes each.
const MOST_TEXELS_IN_WORK: usize = 8 << 20;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Compression {
    /// It compresses large arrays, as suits the GPU.
    #[default]
    Automatic,
    Fixed(Encoding),
}

pub struct Shown {
    pub layout: Layout,
    count: usize,
    /// The colours and the surfaces.
    pub arrays: [Gd<Texture2DArray>; 2],
}

#[derive(Default)]
pub struct Arrays {
    layers: Vec<Layer>,
    compression: Compression,
    pub shown: Option<Shown>,
    /// Set while new arrays are being made, which replace the old when all their layers are packed.
    next: Option<Layout>,
}

impl Arrays {
    pub fn layer_of(&self, recipe: &Recipe) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.recipe == *recipe)
    }

    pub fn is_current(&self) -> bool {
        !self.layers.iter().any(Layer::is_due)
    }

    /// Notes which layers are wanted, and which of them have to be packed again.
    pub fn follow(&mut self, recipes: &[Recipe], compression: Compression) {
        let count = self.layers.len();
        self.layers.retain(|layer| recipes.contains(&layer.recipe));
        let mut has_changed = std::mem::replace(&mut self.compression, compression) != compression;
        has_changed |= self.layers.len() != count;
        for recipe in recipes {
            if self.layer_of(recipe).is_none() {
                self.layers.push(Layer::new(recipe.clone()));
                has_changed = true;
            }
        }
        for layer in &mut self.layers {
            if layer.take_change() {
                layer.restart();
                has_changed = true;
            }
        }
        if self.layers.is_empty() {
            *self = Self::default();
        } else if has_changed {
            self.plan();
        }
    }

    fn plan(&mut self) {
        let largest = self.layers.iter().map(|layer| layer.recipe.largest_side()).max().unwrap_or_default();
        let side = (largest.clamp(4, LARGEST_SIDE) as u32).next_power_of_two() as usize;
        let count = self.layers.len();
        let encoding = match self.compression {
            Compression::Fixed(encoding) => encoding,
            Compression::Automatic if side * side * count <= MOST_PLAIN_TEXELS => Encoding::Plain,
            Compression::Automatic => native_encoding(),
        };
        let layout = Layout { side: side as i32, encoding };
        let fits = |shown: &Shown| shown.layout == layout && (count..count * 2).contains(&shown.count);
        if self.next.map_or(!self.shown.as_ref().is_some_and(fits), |next| next != layout) {
            self.next = Some(layout);
            self.layers.iter_mut().for_each(Layer::restart);
        }
    }

    /// Does as much of the work as there is time for. Returns whether the arrays were replaced.
    pub fn advance(&mut self, budget: Budget) -> bool {
        let Some(layout) = self.next.or(self.shown.as_ref().map(|shown| shown.layout)) else { return false };
        self.layers.iter_mut().for_each(Layer::poll);
        if budget.deadline.is_none() || layout.side <= SMALL_SIDE {
            self.layers.iter_mut().filter(|layer| layer.is_due()).for_each(|layer| layer.pack_now(layout));
        }
        if self.next.is_none() {
            self.send_layers(budget);
        } else if self.is_current() {
            self.replace(layout);
            return true;
        }
        let most_in_work = MOST_TEXELS_IN_WORK / (layout.side * layout.side) as usize;
        while self.layers.iter().filter(|layer| layer.is_packing()).count() < most_in_work
            && self.layers.iter_mut().any(|layer| layer.step(layout))
            && budget.has_time()
        {}
        false
    }

    fn send_layers(&mut self, budget: Budget) {
        let Some(shown) = &mut self.shown else { return };
        for index in 0..self.layers.len() {
            let Some(images) = self.layers[index].take_images() else { continue };
            let is_free = |&place: &usize| self.layers.iter().all(|layer| layer.place != Some(place));
            let Some(place) = self.layers[index].place.or_else(|| (0..shown.count).find(is_free)) else { continue };
            for (array, image) in shown.arrays.iter_mut().zip(&images) {
                array.update_layer(image, place as i32);
            }
            self.layers[index].place = Some(place);
            if !budget.has_time() {
                return;
            }
        }
    }

    fn replace(&mut self, layout: Layout) {
        let mut images: [Array<Gd<Image>>; 2] = Default::default();
        for layer in &mut self.layers {
            let packed = layer.take_images();
            layer.place = packed.is_some().then_some(images[0].len());
            images.iter_mut().zip(packed.iter().flatten()).for_each(|(images, image)| images.push(image));
        }
        let count = images[0].len();
        let arrays = images.map(|images| {
            let mut array = Texture2DArray::new_gd();
            array.create_from_images(&images);
            array
        });
        self.shown = Some(Shown { layout, count, arrays });
        self.next = None;
    }
}

fn native_encoding() -> Encoding {
    let server = RenderingServer::singleton();
    if server.has_os_feature("etc2") && !server.has_os_feature("s3tc") { Encoding::Etc2 } else { Encoding::S3tc }
}
