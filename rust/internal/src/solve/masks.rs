//! Lays the mask paint that edit layers carry over the control layers' masks.

use crate::grid::{Dirty, Lattice, Raster, TILE};
use crate::model::inputs::Inputs;
use glam::IVec2;
use rayon::prelude::*;
use std::sync::Arc;

/// Each layer's paint on one mask, with its alpha.
fn paints(inputs: &Inputs, mask: usize) -> Vec<(&Raster<i16>, f32)> {
    let shown = inputs.edits.iter().filter(|edit| edit.weight_alpha != 0.0);
    shown.filter_map(|edit| Some((edit.layer.masks.get(&(mask as u8))?, edit.weight_alpha))).collect()
}

/// Lays the paint on the pixels of `out` that `stale` covers.
pub(crate) fn compose(inputs: &Inputs, mask: usize, stale: &Dirty, out: &mut Raster<u8>) {
    let terrain = inputs.lattice();
    let (pixels, base) =
        (out.on(&terrain).lattice, inputs.controls.masks[mask].raster.as_ref().map(|base| base.on(&terrain)));
    let paints: Vec<_> = paints(inputs, mask).into_iter().map(|(paint, alpha)| (paint.on(&terrain), alpha)).collect();
    let make = |key: IVec2| {
        let mut tile = [[0; TILE]; TILE];
        for at in out.grid.tile_rect(key).points() {
            let position = pixels.position(at);
            let added: f32 = paints.iter().map(|(paint, alpha)| paint.bilinear(position) * alpha).sum();
            tile[at.y as usize % TILE][at.x as usize % TILE] =
                (base.map_or(0.0, |base| base.bilinear(position)) + added + 0.5) as u8;
        }
        (key, (tile != [[0; TILE]; TILE]).then(|| Arc::new(tile)))
    };
    let tiles: Vec<_> = stale.tiles(0, out.grid.rect()).into_par_iter().map(make).collect();
    out.grid.extend(tiles);
}

/// The inputs with the layers' paint laid on their masks. `previous` is an earlier argument and its result.
pub fn composed(given: &Inputs, previous: Option<[&Inputs; 2]>) -> Inputs {
    let (mut inputs, terrain) = (given.clone(), given.lattice());
    for (index, mask) in inputs.controls.masks.iter_mut().enumerate().filter(|(_, mask)| !mask.is_vacant()) {
        let now = paints(given, index);
        let Some((first, _)) = now.first() else { continue };
        // The finer of the two layouts, so that neither loses detail.
        let base = mask.raster.take();
        let layout = base
            .as_ref()
            .filter(|base| base.grid.rect().area() > first.grid.rect().area())
            .map_or(first.blank(0), |base| base.blank(0));
        let pixels = layout.on(&terrain).lattice;
        let known = previous.and_then(|[old, result]| {
            let (then, kept) = (paints(old, index), result.controls.masks.get(index)?.raster.clone()?);
            let alphas = |paints: &[(&Raster<i16>, f32)]| paints.iter().map(|paint| paint.1).collect::<Vec<_>>();
            (kept.blank(0) == layout && alphas(&then) == alphas(&now)).then(|| {
                let reach = |pixels: &Lattice| pixels.spacing;
                let under = Raster::changed_samples(
                    [old.controls.masks[index].raster.as_ref(), base.as_ref()],
                    &terrain,
                    reach,
                );
                let over = then
                    .iter()
                    .zip(&now)
                    .map(|(old, new)| Raster::changed_samples([Some(old.0), Some(new.0)], &terrain, reach));
                (
                    kept,
                    over.fold(under, |all, own| all.with(&own))
                        .map(|rect| pixels.cover_rect(&terrain, rect, terrain.spacing + pixels.spacing)),
                )
            })
        });
        let (mut out, stale) = known.unwrap_or((layout, pixels.rect().into()));
        compose(given, index, &stale, &mut out);
        mask.raster = Some(out);
    }
    inputs
}
