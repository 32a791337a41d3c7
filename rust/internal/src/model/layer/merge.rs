//! Merges edit layers into one that gives the same ground, masks, flow, sediment and caves.

use super::{Edit, Layer};
use crate::grid::{Grid, Lattice, Raster, Sample, Tile};
use glam::{DVec2, IVec2};

/// The most pixels along the side of a merged raster, unless one of its parts has more.
const MAX_MERGED_SIDE: i32 = 8192;

impl Edit {
    /// One layer that does at full strength what these do together, on the first one's points.
    pub fn merge(edits: &[Self]) -> Layer {
        let first_placed = edits.iter().find(|edit| edit.layer.cell_size > 0.0);
        let mut merged = first_placed.map(|edit| Layer::on(&edit.layer.lattice())).unwrap_or_default();
        let lattice = if first_placed.is_some() { merged.lattice() } else { Lattice::centred(IVec2::ONE, DVec2::ONE) };
        for edit in edits {
            // A layer that was never laid on a terrain has only indexes, which stand for the merged layer's points.
            let layer = match edit.layer.cell_size > 0.0 {
                true => edit.layer.clone(),
                false => Layer { cell_size: lattice.spacing.x, origin: lattice.origin, ..edit.layer.clone() },
            };
            let reach = layer.reach(&lattice, &layer.deltas.occupied());
            for key in reach.tiles(0, reach.bounds()) {
                merged.deltas.change(key, |tile| layer.add_to(&lattice, key, edit.height_alpha, tile));
            }
            merged.volume.absorb(&lattice, &layer.volume, &layer.lattice(), edit.weight_alpha);

            for (&index, paint) in &layer.masks {
                let add = |lower: f32, upper: f32| (lower + upper * edit.weight_alpha).round() as i16;
                let sum = combine(merged.masks.get(&index), paint, add);
                merged.masks.insert(index, sum);
            }
            // The maps `flow` and `sediment` show the strongest of the layers, each faded by its height alpha.
            let fade = edit.height_alpha.clamp(0.0, 1.0);
            for (merged_trace, trace) in merged.traces.iter_mut().zip(&layer.traces) {
                if let Some(trace) = trace {
                    let strongest = |lower: f32, upper: f32| lower.max(upper * fade).round() as u8;
                    *merged_trace = Some(combine(merged_trace.as_ref(), trace, strongest));
                }
            }
        }
        merged
    }

    /// About the most memory that [`Self::merge`] would need, which grows as layers are resampled onto finer cells.
    pub fn merged_byte_size(edits: &[Self]) -> f64 {
        let merged_cell = edits.iter().map(|edit| edit.layer.cell_size).find(|&cell| cell > 0.0).unwrap_or(1.0);
        let resampled_size = |layer: &Layer| {
            let ratio = layer.cell_size / merged_cell;
            let height_bytes = (layer.deltas.keys().count() * size_of::<Tile<f32>>()) as f64;
            (height_bytes + layer.volume.byte_size() as f64 * ratio) * ratio * ratio
        };
        edits.iter().map(|edit| resampled_size(&edit.layer)).sum()
    }
}

/// Mixes two rasters onto pixels that cover both and are as fine as the finer, so that neither loses anything.
fn combine<T: Sample + Into<f32>>(
    lower: Option<&Raster<T>>,
    upper: &Raster<T>,
    mix: impl Fn(f32, f32) -> T + Sync,
) -> Raster<T> {
    let blank = upper.blank(T::zeroed());
    let lower = lower.unwrap_or(&blank);
    let extent = lower.extent.into_iter().chain(upper.extent).reduce(DVec2::max);
    let whole = Lattice::spanning(IVec2::splat(2), extent.unwrap_or(DVec2::ONE));
    let lower = lower.on(&whole);
    let upper = upper.on(&whole);

    let spacing = lower.lattice.spacing.min(upper.lattice.spacing);
    let largest = lower.grid.size().max(upper.grid.size()).max(IVec2::splat(MAX_MERGED_SIDE));
    let size = ((whole.extent() / spacing - 1e-6).ceil() + 1.0).min(largest.as_dvec2()).as_ivec2();
    let pixels = Lattice::spanning(size, whole.extent());
    let pixel = |at| mix(lower.bilinear(pixels.position(at)), upper.bilinear(pixels.position(at)));
    Raster { grid: Grid::from_fn(size, T::zeroed(), pixel), extent }
}
