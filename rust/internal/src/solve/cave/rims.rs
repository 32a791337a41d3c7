//! Which cells of each level of detail are within their own size of an opening's rim.
//!
//! They are kept as counts, so that a rim which comes or goes costs only its own samples.

use crate::grid::{MAX_RESOLUTION, Rect};
use glam::IVec2;
use rustc_hash::FxHashMap;

/// Meshes read a few levels above the coarsest that is drawn.
const LEVELS: usize = MAX_RESOLUTION.ilog2() as usize + 4;

/// Each array starts at level 1. A cell whose count is zero is left out.
#[derive(Clone, Debug, Default)]
pub struct Rims {
    /// How many of a cell's four quarters hold some rim.
    holding: [FxHashMap<IVec2, u8>; LEVELS],
    /// How many of the nine cells around it do.
    near: [FxHashMap<IVec2, u8>; LEVELS],
}

impl Rims {
    /// Notes that a sample has become part of a rim, or has stopped being so.
    pub fn count(&mut self, sample: IVec2, is_rim: bool) {
        for (level, (holding, near)) in (1..).zip(self.holding.iter_mut().zip(&mut self.near)) {
            let cell = sample >> level;
            if !adjust(holding, cell, is_rim) {
                return;
            }
            for beside in Rect::around(cell).points() {
                adjust(near, beside, is_rim);
            }
        }
    }

    pub fn is_near(&self, level: u32, cell: IVec2) -> bool {
        self.near.get((level as usize).wrapping_sub(1)).is_some_and(|cells| cells.contains_key(&cell))
    }
}

/// Counts one more or one less, and returns whether that made the first or took the last.
fn adjust(counts: &mut FxHashMap<IVec2, u8>, cell: IVec2, is_more: bool) -> bool {
    let count = counts.entry(cell).or_default();
    if is_more {
        *count += 1;
        return *count == 1;
    }
    *count -= 1;
    *count == 0 && counts.remove(&cell).is_some()
}
