//! Lays the landforms on the ground, in their order.

use super::base::places_of;
use super::recipe::Recipe;
use crate::geometry::Area;
use crate::grid::{Dirty, Lattice, Rect, TILE, Tile};
use crate::land::{Forms, Laid};
use crate::math::lerp;
use crate::model::landform::Landform;
use glam::IVec2;
use std::sync::Arc;

/// Returns the landforms made ready. One that has not changed is the `known` one itself.
pub fn prepare(landforms: &[Landform], forms: &Forms, known: &[Arc<Laid>]) -> Vec<Arc<Laid>> {
    let prepared = |(place, landform): (usize, &Landform)| {
        let mut likeliest_first = known.get(place).into_iter().chain(known);
        let same = likeliest_first.find(|laid| laid.outline.shape == landform.shape).cloned();
        same.unwrap_or_else(|| Arc::new(Laid::new(&landform.shape, forms)))
    };
    landforms.iter().enumerate().map(prepared).collect()
}

/// Returns the areas of all but those that both lists start with or end with.
pub fn changed_areas(old: &[Arc<Laid>], new: &[Arc<Laid>]) -> Vec<Area> {
    let is_same =
        |(old, new): &(&Arc<Laid>, &Arc<Laid>)| Arc::ptr_eq(old, new) || old.outline.shape == new.outline.shape;
    if old.len() == new.len() {
        let changed = old.iter().zip(new).filter(|pair| !is_same(pair));
        return changed.flat_map(|(old, new)| [old.outline.area, new.outline.area]).collect();
    }
    let head = old.iter().zip(new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    old[head..old.len() - tail].iter().chain(&new[head..new.len() - tail]).map(|laid| laid.outline.area).collect()
}

pub fn changed_samples(old: &[Arc<Laid>], new: &[Arc<Laid>], lattice: &Lattice) -> Dirty {
    changed_areas(old, new).into_iter().map(|area| lattice.points_in(area)).collect()
}

/// `traces` are the tile's flow and sediment, which are copied only if a landform lies on it.
pub fn lay(recipe: &Recipe, key: IVec2, tile: &mut Tile<f32>, traces: &mut [Option<Arc<Tile<u8>>>; 2]) {
    let lattice = &recipe.settings.lattice;
    let area = lattice.area_of(Rect::of_tile(key));
    for laid in recipe.landforms.iter().filter(|laid| laid.outline.area.overlaps(area)) {
        let [xs, zs] = places_of(lattice, key);
        for (z, heights) in tile.iter_mut().enumerate() {
            let Some((patch, shown)) = laid.lay(&recipe.settings.relief_of, [&xs, &[zs[z]; TILE]], heights) else {
                continue;
            };
            for (kind, trace) in traces.iter_mut().enumerate() {
                let trace = Arc::make_mut(trace.get_or_insert_with(|| Arc::new([[0; TILE]; TILE])));
                for (x, value) in trace[z].iter_mut().enumerate() {
                    *value = (lerp((*value).into(), patch.traces(x)[kind] * 255.0, shown[x]) + 0.5) as u8;
                }
            }
        }
    }
}
