//! Lays the mask paint that edit layers carry over the control layers' masks.

use crate::grid::{Dirty, Lattice, Raster, TILE};
use crate::model::inputs::Inputs;
use glam::IVec2;
use rayon::prelude::*;
use std::sync::Arc;

/// Returns the inputs with the layers' paint laid on their masks. `previous` is an earlier argument and its result.
pub fn composed(given: &Inputs, previous: Option<[&Inputs; 2]>) -> Inputs {
    let terrain = given.lattice();
    let mut inputs = given.clone();
    for (index, mask) in inputs.controls.masks.iter_mut().enumerate().filter(|(_, mask)| !mask.is_vacant()) {
        let Some(stack) = Stack::of(given, index) else { continue };
        let Some(blank) = stack.blank_result() else { continue };
        let reusable = previous.and_then(|[old_given, old_result]| {
            let result =
                old_result.controls.masks.get(index)?.raster.clone().filter(|result| result.blank(0) == blank)?;
            let stale = stack.stale_pixels(&Stack::of(old_given, index)?, &terrain, &blank.on(&terrain).lattice)?;
            Some((result, stale))
        });
        let everything = blank.grid.rect().into();
        let (mut result, stale) = reusable.unwrap_or((blank, everything));
        stack.compose(&terrain, &stale, &mut result);
        mask.raster = Some(result);
    }
    inputs
}

/// All that one mask is made from.
pub(crate) struct Stack<'a> {
    base: Option<&'a Raster<u8>>,
    /// The paint of each layer that shows any, bottom first.
    paints: Vec<&'a Raster<i16>>,
    alphas: Vec<f32>,
}

impl<'a> Stack<'a> {
    pub fn of(inputs: &'a Inputs, mask: usize) -> Option<Self> {
        let base = inputs.controls.masks.get(mask)?.raster.as_ref();
        let shown = inputs.edits.iter().filter(|edit| edit.weight_alpha != 0.0);
        let (paints, alphas) =
            shown.filter_map(|edit| Some((edit.layer.masks.get(&(mask as u8))?, edit.weight_alpha))).unzip();
        Some(Self { base, paints, alphas })
    }

    /// Has the finer of the two layouts, so that neither loses detail. `None` when no layer has paint on the mask.
    fn blank_result(&self) -> Option<Raster<u8>> {
        let first = self.paints.first()?;
        let finer_base = self.base.filter(|base| base.grid.rect().area() > first.grid.rect().area());
        Some(finer_base.map_or(first.blank(0), |base| base.blank(0)))
    }

    /// Returns the pixels of the result that may differ from those of an old stack, or `None` if all may.
    fn stale_pixels(&self, old: &Self, terrain: &Lattice, pixels: &Lattice) -> Option<Dirty> {
        let Self { base, paints, alphas } = self;
        if *alphas != old.alphas {
            return None;
        }
        let reach = |pixels: &Lattice| pixels.spacing;
        let mut samples = Raster::changed_samples([old.base, *base], terrain, reach);
        for (before, after) in old.paints.iter().zip(paints) {
            samples = samples.with(&Raster::changed_samples([Some(before), Some(after)], terrain, reach));
        }
        Some(samples.map(|rect| pixels.cover_rect(terrain, rect, terrain.spacing + pixels.spacing)))
    }

    /// Works out the pixels of `result` that `stale` covers.
    pub fn compose(&self, terrain: &Lattice, stale: &Dirty, result: &mut Raster<u8>) {
        let pixels = result.on(terrain).lattice;
        let base = self.base.map(|base| base.on(terrain));
        let paints: Vec<_> = self.paints.iter().map(|paint| paint.on(terrain)).collect();
        let make_tile = |key: IVec2| {
            let mut tile = [[0; TILE]; TILE];
            for pixel in result.grid.tile_rect(key).points() {
                let position = pixels.position(pixel);
                let added: f32 =
                    paints.iter().zip(&self.alphas).map(|(paint, alpha)| paint.bilinear(position) * alpha).sum();
                tile[pixel.y as usize % TILE][pixel.x as usize % TILE] =
                    (base.map_or(0.0, |base| base.bilinear(position)) + added + 0.5) as u8;
            }
            (key, (tile != [[0; TILE]; TILE]).then(|| Arc::new(tile)))
        };
        let tiles: Vec<_> = stale.tiles(0, result.grid.rect()).into_par_iter().map(make_tile).collect();
        result.grid.extend(tiles);
    }
}
