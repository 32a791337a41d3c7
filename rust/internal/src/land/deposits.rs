//! Scree and fans: cones of loose ground that lean on the foot of each slope, and reach highest in its gullies.

use super::plane::{Plane, blurred, climbed};
use super::streams::Streams;
use crate::math::{clamp, lerp, max, min, smoothstep};

/// Bare rock counts as at most this many metres above the loose ground beside it.
pub const BAREST: f32 = 14.0;
/// The slope of a cone at its top, and where it runs out on the floor.
const REPOSE: f32 = 0.6;
const RUN_OUT: f32 = 0.16;
/// A cone steepens from the one to the other over this many metres above the floor.
const RUN_OUT_HEIGHT: f32 = 16.0;
/// A node is wholly in a gully once it drains a square with a side of this many metres.
const GULLY_CATCHMENT: f32 = 160.0;
/// A cone starts no thicker than these shares of its height above the floor, and of the height of its top.
const THICKNESS_BY_HEIGHT: f32 = 0.16;
const THICKNESS_BY_TOP: f32 = 0.08;
/// Cones get thinner where the rock is under this many metres high.
const RIVER_REACH: f32 = 20.0;

/// Raises the ground to the cones, and returns their thickness. That is negative on bare rock.
///
/// `tops` is how far above the valley's floor the cones start, in metres.
pub fn lay(streams: &mut Streams, tops: &Plane, spacing: f32, rounds: usize) -> Plane {
    let Streams { heights, catchments, floors, .. } = &*streams;
    let side = heights.side;
    // Depths below level are used, so that a cone spreads as ground climbs.
    let mut depths = Plane::from_fn(side, |node| {
        let above_floor = heights.values[node] - floors.values[node];
        let in_gully = smoothstep(catchments.values[node] / GULLY_CATCHMENT);
        let top = tops.values[node] * (0.35 + 0.65 * in_gully);
        let in_full = min(above_floor * THICKNESS_BY_HEIGHT, top * THICKNESS_BY_TOP);
        let above_top = max(above_floor - top, 0.0);
        let thickness = in_full * (0.2 + 0.8 * in_gully) - above_top * 2.0;
        -heights.values[node] - thickness
    });
    // Each round spreads the cones one node further down.
    depths.relax(
        rounds,
        floors,
        #[inline(always)]
        |block, floor| {
            let above_floor = -min(min(block[1][0], block[1][2]), min(block[0][1], block[2][1])) - floor;
            let slope = lerp(RUN_OUT, REPOSE, min(max(above_floor, 0.0) / RUN_OUT_HEIGHT, 1.0));
            min(block[1][1], climbed(block, slope * spacing))
        },
    );
    // The main rivers carry off whatever reaches them, so cones get thinner as the rock under them nears height 0.
    let mut thickest = Plane::from_fn(side, |node| min(heights.values[node], RIVER_REACH) * 2.5);
    thickest.relax(
        2,
        floors,
        #[inline(always)]
        |block, _| min(blurred(block, 1.0), block[1][1] + 1.0),
    );
    let mut surface = Plane::from_fn(side, |node| {
        let rock = heights.values[node];
        rock + clamp(-depths.values[node] - rock, 0.0, max(thickest.values[node] - 3.0, 0.0))
    });
    streams.silt_up(&mut surface);
    let cover = Plane::from_fn(side, |node| {
        let thickness = surface.values[node] - heights.values[node];
        if thickness > 0.0 { thickness } else { max(-depths.values[node] - heights.values[node], -BAREST) }
    });
    streams.heights = surface;
    cover
}
