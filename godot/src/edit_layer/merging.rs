//! Merges two layers into one, unless that would be too large to hold or to save.

use crate::workers;
use belvedere_internal::model::layer::{Deltas, Edit, Layer};
use godot::global::Error;

/// The bytes in a mebibyte.
const MIB: f64 = 1024.0 * 1024.0;
/// The most bytes that a merge may add to those of its layers.
const MAX_GROWTH: f64 = 256.0 * MIB;
/// A layer whose `height_alpha` is further from zero than this is not merged.
const MAX_HEIGHT_ALPHA: f32 = 100.0;
/// With its origin this many of the lower layer's cells away, the upper layer's points have no index on the lower one.
const MAX_CELLS_APART: f64 = 1e6;

/// The code that a script is given, and the message that is logged.
type Refusal = (Error, String);

/// Returns the one layer that a lower and an upper one make, or why there is none.
pub fn merged(edits: [Edit; 2]) -> Result<Layer, Refusal> {
    check_alphas(&edits)?;
    check_growth(&edits)?;
    let layer = is_within_reach(&edits).then(|| workers::run(|| Edit::merge(&edits)));
    layer.filter(Layer::is_storable).ok_or_else(|| {
        let message = format!(
            "The merged layer would reach more than {} of its points from its origin, and could not be saved, so \
             nothing was merged. Keep the layers apart, or merge onto one with larger cells.",
            Deltas::MAX_INDEX
        );
        (Error::ERR_PARAMETER_RANGE_ERROR, message)
    })
}

fn check_alphas(edits: &[Edit; 2]) -> Result<(), Refusal> {
    let has_usable_alphas =
        |edit: &Edit| edit.height_alpha.abs() <= MAX_HEIGHT_ALPHA && (0.0..=1.0).contains(&edit.weight_alpha);
    if !edits.iter().all(has_usable_alphas) {
        let message = format!(
            "An alpha is out of range, so nothing was merged. Keep height_alpha within {MAX_HEIGHT_ALPHA} of zero, and \
             weight_alpha between 0 and 1."
        );
        return Err((Error::ERR_PARAMETER_RANGE_ERROR, message));
    }
    Ok(())
}

fn check_growth(edits: &[Edit; 2]) -> Result<(), Refusal> {
    let needed = Edit::merged_byte_size(edits);
    let held: usize = edits.iter().map(|edit| edit.layer.byte_size()).sum();
    if needed > held as f64 + MAX_GROWTH {
        let message = format!(
            "Merging onto this layer's finer cells would take {:.0} MiB, so nothing was merged. Put the coarser layer \
             below, and merge onto that.",
            needed / MIB
        );
        return Err((Error::ERR_OUT_OF_MEMORY, message));
    }
    Ok(())
}

/// A layer with no cell size has no place yet, and so is within reach of any other.
fn is_within_reach(edits: &[Edit; 2]) -> bool {
    let [lower, upper] = edits.each_ref().map(|edit| &edit.layer);
    lower.cell_size == 0.0
        || upper.cell_size == 0.0
        || lower.origin.distance(upper.origin) < lower.cell_size * MAX_CELLS_APART
}
