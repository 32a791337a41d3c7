//! Keeps `base_heightmap` as the core's tiles, reading it again only when it says that it has changed.

use crate::images::Pixels;
use crate::watch::Watch;
use crate::{lost, storage};
use belvedere_internal::grid::{Grid, Raster};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use godot::classes::Image;
use godot::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};

/// A pixel that is this far from zero counts as not a number.
const MAX_MAGNITUDE: f32 = 1e20;

#[derive(Default)]
pub struct Heightmap {
    image: Option<Watch<Image>>,
    raster: Option<Raster<f32>>,
    problem: Option<&'static str>,
    has_read: bool,
}

impl Heightmap {
    pub fn read(&mut self, image: Option<&Gd<Image>>, found: &mut Vec<Diagnostic>) -> Option<Raster<f32>> {
        if self.image.as_ref().map(|watch| &watch.resource) != image {
            *self = Self { image: image.cloned().map(Watch::new), ..Self::default() };
        }
        if let Some(lost) = lost::diagnose(image?.upcast_ref(), || "base_heightmap".into()) {
            found.push(lost);
            return None;
        }
        if self.image.as_mut()?.take_change() {
            if std::mem::replace(&mut self.has_read, true) {
                storage::note_heightmap_edit(image?);
            }
            let has_voids = AtomicBool::new(false);
            self.raster = Pixels::of(image?, true).map(|pixels| {
                let base = |at| {
                    Some(pixels.at(at)[0]).filter(|base| base.abs() < MAX_MAGNITUDE).unwrap_or_else(|| {
                        has_voids.store(true, Ordering::Relaxed);
                        0.0
                    })
                };
                crate::workers::run(|| Grid::from_fn(pixels.size, 0.0, base)).into()
            });
            self.problem = match self.raster {
                None => Some(
                    "base_heightmap has no pixels that can be read, so the noise is used. Assign another image, or clear it.",
                ),
                Some(_) => has_voids
                    .into_inner()
                    .then_some("base_heightmap has pixels that are not numbers, and 0 is used for them. Fill them in."),
            };
        }
        found.extend(self.problem.map(|message| Diagnostic::new(Code::BadTexture, message)));
        self.raster.clone()
    }
}
