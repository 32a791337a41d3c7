//! Joins still and running water into one sheet, and closes its edge.
//!
//! Each dry sample beside the water is raised to that water's level if it is lower, and is given a level itself. So the
//! sheet reaches a cell under its banks, and no dry ground beside it is lower than it.

use super::DRY;
use crate::grid::{Grid, Rect, TILE, Tile};
use crate::math::max;
use crate::simd::vectorized;
use glam::IVec2;
use std::sync::Arc;

const SIDE: usize = TILE + 2;

/// Returns a tile's ground and its levels.
pub fn seal(ground: &Grid<f32>, still: &Grid<f32>, running: &Grid<f32>, key: IVec2) -> [Option<Arc<Tile<f32>>>; 2] {
    let is_clear_of = |levels: &Grid<f32>| Rect::around(key).points().all(|key| levels.tile(key).is_none());
    let is_drowned = still.tile(key).is_some_and(|levels| !levels.as_flattened().contains(&DRY));
    let Some(unsealed) = ground.tile(key).filter(|_| !(is_drowned || is_clear_of(still) && is_clear_of(running)))
    else {
        return [ground.tile(key).cloned(), still.tile(key).cloned()];
    };
    let window = Rect::of_tile(key).grow(1);
    let heights = ground.read(window);
    let mut claims = still.read(window);
    for (claim, running) in claims.iter_mut().zip(running.read(window)) {
        *claim = if *claim == DRY { running } else { *claim };
    }
    let wet: Vec<_> =
        claims.iter().zip(&heights).map(|(&claim, &height)| if claim > height { claim } else { DRY }).collect();

    let mut sealed = **unsealed;
    let mut levels = [[DRY; TILE]; TILE];
    vectorized!(for z in 0..TILE {
        let [before, here, after] = [0, 1, 2].map(|row| &wet[(z + row) * SIDE..][..SIDE]);
        let highest: [f32; SIDE] = std::array::from_fn(|x| max(max(before[x], here[x]), after[x]));
        let claims = &claims[(z + 1) * SIDE..][..SIDE];
        for x in 0..TILE {
            let beside = max(max(highest[x], highest[x + 1]), highest[x + 2]);
            let is_wet = here[x + 1] != DRY;
            sealed[z][x] = if is_wet { sealed[z][x] } else { max(beside, sealed[z][x]) };
            // A river's own level keeps its surface smooth under the bank.
            levels[z][x] = if beside == DRY || claims[x + 1] == DRY { beside } else { claims[x + 1] };
        }
    });
    let sealed = if sealed == **unsealed { unsealed.clone() } else { Arc::new(sealed) };
    [Some(sealed), levels.as_flattened().iter().any(|&level| level != DRY).then(|| Arc::new(levels))]
}
