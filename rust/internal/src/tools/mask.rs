//! A stroke that paints a mask into an edit layer.

use super::brush::Brush;
use super::paint::{Ink, Stroke};
use crate::grid::{Grid, Raster};
use crate::model::controls::ControlMap;
use crate::model::inputs::Inputs;
use crate::model::layer::{Edit, Layer};
use crate::solve::masks::compose;
use glam::{DVec2, IVec2};

/// A stroke on a mask as it is seen, with the difference going into a layer.
pub struct MaskStroke {
    index: u8,
    alpha: f32,
    stroke: Stroke,
    /// The mask as seen before the stroke and now, and the layer's paint before it.
    seen: [ControlMap; 2],
    paint: Raster<i16>,
}

impl MaskStroke {
    /// `inputs` hold the mask and the layer. If the layer has no paint on the mask yet, it gets `size` pixels.
    pub fn new(inputs: &Inputs, edit: &Edit, index: u8, size: IVec2, ink: Ink) -> Self {
        let blank = Raster { grid: Grid::new(size, 0), extent: Some(inputs.lattice().extent()) };
        let paint = edit.layer.masks.get(&index).cloned().unwrap_or(blank);
        let mut seen = paint.blank(0);
        if usize::from(index) < inputs.controls.masks.len() {
            compose(inputs, index.into(), &paint.grid.rect().into(), &mut seen);
        }
        let seen = ControlMap::Mask(seen);
        Self { index, alpha: edit.weight_alpha, stroke: Stroke::new(&seen, ink), seen: [seen.clone(), seen], paint }
    }

    /// Writes the paint under another index than the mask's own, for a layer that knows its masks by keys.
    pub fn keyed(self, key: u8) -> Self {
        Self { index: key, ..self }
    }

    pub fn lift(&mut self) {
        self.stroke.lift();
    }

    pub fn extend(&mut self, layer: &mut Layer, brush: &Brush, position: DVec2, pressure: f32) {
        let last = self.seen[1].clone();
        self.stroke.extend(&mut self.seen[1], brush, position, pressure);
        let [ControlMap::Mask(before), ControlMap::Mask(now)] = &self.seen else { return };
        let ControlMap::Mask(last) = last else { return };
        for at in now.grid.diff(&last.grid).rects().iter().flat_map(|rect| rect.points()) {
            let change = (f32::from(now.grid.get(at)) - f32::from(before.grid.get(at))) / self.alpha;
            let paint = layer.masks.entry(self.index).or_insert_with(|| self.paint.clone());
            if paint.grid.rect().contains(at) {
                paint.grid.set(at, self.paint.grid.get(at).saturating_add(change.round() as i16));
            }
        }
    }
}
