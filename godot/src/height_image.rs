//! Keeps the red channel of a landform's or a stamp's image as heights, and reads it again only when it changes.

use crate::images::Pixels;
use crate::watch::Watch;
use crate::workers;
use belvedere_internal::grid::{Grid, Raster};
use godot::classes::Image;
use godot::prelude::*;

/// A pixel that is this far from zero, or is not a number, counts as zero.
const MAX_MAGNITUDE: f32 = 1e6;

pub struct HeightImage<T: GodotClass> {
    watch: Option<Watch<T>>,
    heights: Option<Raster<f32>>,
}

impl<T: GodotClass> Default for HeightImage<T> {
    fn default() -> Self {
        Self { watch: None, heights: None }
    }
}

impl<T: Inherits<Resource>> HeightImage<T> {
    /// Returns `None` if the image that `image_of` finds in the resource has no pixels that can be read.
    pub fn read(&mut self, resource: &Gd<T>, image_of: fn(&Gd<T>) -> Option<Gd<Image>>) -> Option<Raster<f32>> {
        self.watch.take_if(|watch| watch.resource != *resource);
        let watch = self.watch.get_or_insert_with(|| Watch::new(resource.clone()));
        if watch.take_change() {
            let pixels = image_of(resource).and_then(|image| Pixels::of(&image, true));
            self.heights = pixels.as_ref().map(heights_of);
        }
        self.heights.clone()
    }
}

fn heights_of(pixels: &Pixels) -> Raster<f32> {
    let height = |at| {
        let [red, ..] = pixels.at(at);
        if red.abs() < MAX_MAGNITUDE { red } else { 0.0 }
    };
    workers::run(|| Grid::from_fn(pixels.size, 0.0, height)).into()
}
