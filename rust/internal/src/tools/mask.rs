//! A stroke that paints a mask into an edit layer.

use super::brush::Brush;
use super::paint::{Ink, Painting};
use super::stroke::{CanvasFull, Stroke};
use crate::grid::{Grid, Raster};
use crate::model::controls::ControlMap;
use crate::model::inputs::Inputs;
use crate::model::layer::{Edit, Layer};
use crate::solve::masks::Stack;
use glam::{DVec3, IVec2};

/// A stroke on a mask as it is seen, with the difference going into a layer.
pub struct MaskPainting {
    /// What the layer calls the mask.
    key: u8,
    alpha: f32,
    painting: Painting,
    seen_before: Raster<u8>,
    seen_now: ControlMap,
    paint_before: Raster<i16>,
}

impl MaskPainting {
    /// `inputs` hold the mask, at `index`, and the layer, which keeps its paint on that mask under `key`. If it has
    /// none yet, it gets `size` pixels.
    pub fn new(inputs: &Inputs, edit: &Edit, index: usize, key: u8, size: IVec2, ink: Ink) -> Self {
        let blank = Raster { grid: Grid::new(size, 0), extent: Some(inputs.lattice().extent()) };
        let paint_before = edit.layer.masks.get(&key).cloned().unwrap_or(blank);
        let mut seen_before = paint_before.blank(0);
        if let Some(stack) = Stack::of(inputs, index) {
            stack.compose(&inputs.lattice(), &paint_before.grid.rect().into(), &mut seen_before);
        }
        let seen_now = ControlMap::Mask(seen_before.clone());
        let painting = Painting::new(&seen_now, ink);
        Self { key, alpha: edit.weight_alpha, painting, seen_before, seen_now, paint_before }
    }
}

impl Stroke for MaskPainting {
    type Canvas = Layer;

    fn extend(&mut self, layer: &mut Layer, brush: &Brush, position: DVec3, pressure: f32) -> Result<(), CanvasFull> {
        let seen_last = self.seen_now.clone();
        self.painting.extend(&mut self.seen_now, brush, position, pressure)?;
        let (ControlMap::Mask(last), ControlMap::Mask(now)) = (&seen_last, &self.seen_now) else { return Ok(()) };
        for pixel in now.grid.diff(&last.grid).rects().iter().flat_map(|rect| rect.points()) {
            let change = (f32::from(now.grid.get(pixel)) - f32::from(self.seen_before.grid.get(pixel))) / self.alpha;
            let paint = layer.masks.entry(self.key).or_insert_with(|| self.paint_before.clone());
            if paint.grid.rect().contains(pixel) {
                paint.grid.set(pixel, self.paint_before.grid.get(pixel).saturating_add(change.round() as i16));
            }
        }
        Ok(())
    }

    fn lift(&mut self) {
        self.painting.lift();
    }
}
