//! Lays the mask paint that edit layers and landforms carry over the control layers' masks.

use crate::grid::{Dirty, Grid, Lattice, Raster, Rect, TILE, Tile};
use crate::land::Outline;
use crate::model::controls::Mask;
use crate::model::inputs::Inputs;
use crate::model::landform::Shape;
use glam::IVec2;
use rayon::prelude::*;
use std::sync::Arc;

/// The most pixels of a mask that only landforms paint.
const PLAIN_SIZE: IVec2 = IVec2::splat(1025);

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
    /// Those that paint it. They lie over the base, and under the layers.
    landforms: Vec<&'a Shape>,
    /// The pixels that it has if nothing else gives it any.
    plain_size: IVec2,
}

impl<'a> Stack<'a> {
    pub fn of(inputs: &'a Inputs, mask: usize) -> Option<Self> {
        let Mask { name, raster, .. } = inputs.controls.masks.get(mask)?;
        let painting = inputs.landforms.iter().filter(|landform| !name.is_empty() && landform.mask == *name);
        let landforms = painting.map(|landform| &landform.shape).collect();
        let shown = inputs.edits.iter().filter(|edit| edit.weight_alpha != 0.0);
        let (paints, alphas) =
            shown.filter_map(|edit| Some((edit.layer.masks.get(&(mask as u8))?, edit.weight_alpha))).unzip();
        Some(Self { base: raster.as_ref(), paints, alphas, landforms, plain_size: inputs.resolution.min(PLAIN_SIZE) })
    }

    /// Has the finer of the two layouts, so that neither loses detail. `None` when only the base has paint.
    fn blank_result(&self) -> Option<Raster<u8>> {
        let Some(first) = self.paints.first() else {
            let plain = || Grid::new(self.plain_size, 0).into();
            return (!self.landforms.is_empty()).then(|| self.base.map_or_else(plain, |base| base.blank(0)));
        };
        let finer_base = self.base.filter(|base| base.grid.rect().area() > first.grid.rect().area());
        Some(finer_base.map_or(first.blank(0), |base| base.blank(0)))
    }

    /// Returns the pixels of the result that may differ from those of an old stack, or `None` if all may.
    fn stale_pixels(&self, old: &Self, terrain: &Lattice, pixels: &Lattice) -> Option<Dirty> {
        let Self { base, paints, alphas, landforms, plain_size: _ } = self;
        if *alphas != old.alphas || landforms.len() != old.landforms.len() {
            return None;
        }
        let reach = |pixels: &Lattice| pixels.spacing;
        let mut samples = Raster::changed_samples([old.base, *base], terrain, reach);
        for (before, after) in old.paints.iter().zip(paints) {
            samples = samples.with(&Raster::changed_samples([Some(before), Some(after)], terrain, reach));
        }
        let mut stale = samples.map(|rect| pixels.cover_rect(terrain, rect, terrain.spacing + pixels.spacing));
        for (before, after) in old.landforms.iter().zip(landforms).filter(|(before, after)| before != after) {
            stale.add(pixels.points_in(Outline::new(before).area));
            stale.add(pixels.points_in(Outline::new(after).area));
        }
        Some(stale)
    }

    /// Works out the pixels of `result` that `stale` covers.
    pub fn compose(&self, terrain: &Lattice, stale: &Dirty, result: &mut Raster<u8>) {
        let pixels = result.on(terrain).lattice;
        let base = self.base.map(|base| base.on(terrain));
        let paints: Vec<_> = self.paints.iter().map(|paint| paint.on(terrain)).collect();
        let outlines: Vec<_> =
            self.landforms.iter().filter(|_| !stale.is_empty()).map(|shape| Outline::new(shape)).collect();
        let make_tile = |key: IVec2| {
            let covered = covered_by(&outlines, &pixels, key);
            let mut tile = [[0; TILE]; TILE];
            for pixel in result.grid.tile_rect(key).points() {
                let position = pixels.position(pixel);
                let added: f32 =
                    paints.iter().zip(&self.alphas).map(|(paint, alpha)| paint.bilinear(position) * alpha).sum();
                let [x, z] = pixel.to_array().map(|index| index as usize % TILE);
                let under = base.map_or(0.0, |base| base.bilinear(position)).max(covered[z][x] * 255.0);
                tile[z][x] = (under + added + 0.5) as u8;
            }
            (key, (tile != [[0; TILE]; TILE]).then(|| Arc::new(tile)))
        };
        let tiles: Vec<_> = stale.tiles(0, result.grid.rect()).into_par_iter().map(make_tile).collect();
        result.grid.extend(tiles);
    }
}

/// Returns the most that any landform covers each pixel of a tile.
fn covered_by(outlines: &[Outline], pixels: &Lattice, key: IVec2) -> Tile<f32> {
    let mut covered = [[0.0f32; TILE]; TILE];
    let rect = Rect::of_tile(key);
    for outline in outlines.iter().filter(|outline| outline.area.overlaps(pixels.area_of(rect))) {
        let xs = std::array::from_fn(|x| pixels.position(rect.min + x as i32).x as f32);
        for (z, row) in covered.iter_mut().enumerate() {
            let weights = outline.weights(&xs, &[pixels.position(rect.min + z as i32).y as f32; TILE]);
            *row = std::array::from_fn(|x| row[x].max(weights[x]));
        }
    }
    covered
}
