//! A stroke that is being drawn.

use super::brush_kind::Tip;
use super::carve::{self, Digging};
use super::part::{Motion, OpenPart, Stopped};
use super::stroke::{TerrainStroke, Undo};
use crate::aftermath;
use crate::generator::TerrainGenerator;
use belvedere_internal::tools::brush::Brush;
use godot::prelude::*;

pub struct OpenStroke {
    pub terrain: Gd<TerrainGenerator>,
    /// The control layers or the edit layer that it works on.
    pub resource: Gd<Resource>,
    /// What had to be copied or made before it could begin, in that order.
    pub preparations: Vec<Box<dyn Undo>>,
    pub parts: Vec<Box<dyn OpenPart>>,
    pub tip: Tip,
    pub digging: Option<Digging>,
}

impl OpenStroke {
    pub fn new(terrain: Gd<TerrainGenerator>, resource: Gd<Resource>) -> Self {
        Self { terrain, resource, preparations: Vec::new(), parts: Vec::new(), tip: Tip::Soft, digging: None }
    }

    /// Returns why the brush has stopped, if it has.
    pub fn step(&mut self, brush: &Brush, motion: Motion) -> Result<(), String> {
        let has_room = || carve::room_left(&self.terrain).is_some();
        let adds_caves = self.digging.as_ref().is_some_and(|digging| digging.carver.adds_caves());
        for part in &mut self.parts {
            part.step(brush, motion, adds_caves.then_some(&has_room)).map_err(|stopped| match stopped {
                Stopped::LayerFull => carve::layer_is_full(&self.resource),
                Stopped::TerrainFull => carve::terrain_is_full(),
            })?;
        }
        Ok(())
    }

    pub fn finish(self) -> Gd<TerrainStroke> {
        let mut steps = self.preparations;
        steps.extend(self.parts.into_iter().filter_map(OpenPart::finish));
        aftermath::emit_changed(&self.resource);
        TerrainStroke::of(self.resource, steps)
    }
}
