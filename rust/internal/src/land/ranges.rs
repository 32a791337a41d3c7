//! The coarse solve of a landscape: ranges and valleys on a square that wraps round, so that the land has no edge.
//!
//! It has a fixed size, whatever the terrain's. Main valleys wind across it at height 0, and all else drains to them.
//! Lengths are nominal metres: those of a landscape with the default `range_width`.

use super::chance::{signed, stream};
use super::deposits;
use super::plane::{Plane, blurred};
use super::streams::{Law, Streams};
use crate::math::{clamp, lerp, max, min, smoothstep};
use crate::model::landscape::RangeShape;
use crate::monitor::{Cancelled, Monitor};

/// The height of the high peaks.
pub const NOMINAL_HEIGHT: f32 = 500.0;
pub const SIDE: usize = 512;
/// Metres between nodes.
pub const SPACING: f32 = 15.0;
const MAIN_VALLEYS: usize = 2;
/// The nodes along a side of each grid, and the rounds on it.
const LEVELS: [(usize, usize); 4] = [(64, 12), (128, 10), (256, 6), (SIDE, 3)];

pub struct Ranges {
    pub heights: Plane,
    /// The thickness of loose ground, which is negative on bare rock.
    pub cover: Plane,
    /// From 0 on a crest to 1 in a river.
    pub flow: Plane,
    /// A node in a main valley.
    pub valley: [f32; 2],
}

impl Ranges {
    pub fn solve(shape: &RangeShape, seed: u32, monitor: &Monitor) -> Result<Self, Cancelled> {
        let law = Law {
            hillside: lerp(380.0, 110.0, shape.branching),
            foot: 260.0,
            floor_share: shape.valley_width * 0.2,
            widest_floor: shape.valley_width * 270.0,
            steepening: (shape.sharpness * 1.0 - 0.3) / NOMINAL_HEIGHT,
        };
        let first_side = LEVELS[0].0;
        let hardness = Plane::noise(first_side, 8, 4, 0.8, stream(seed, 1));
        let mut slopes = Plane::from_fn(first_side, |node| clamp(0.8 + 0.36 * hardness.values[node], 0.4, 1.25));
        let outlets = main_valleys(first_side, stream(seed, 2));
        let lumps = Plane::noise(first_side, 16, 3, 0.9, stream(seed, 3));
        let costs = Plane::from_fn(first_side, |node| max(1.0 + lumps.values[node], 0.1).powi(2));
        let scale = (SIDE / first_side) as f32;
        let mut streams = Streams::grown(&costs, outlets.iter().copied(), SPACING * scale, stream(seed, 4));
        for (side, rounds) in LEVELS {
            monitor.check()?;
            if side > first_side {
                streams = streams.refined();
                slopes = slopes.doubled();
            }
            streams.settle(&law, &slopes, rounds);
        }
        monitor.check()?;
        fit_heights(&mut streams, shape);

        let patches = Plane::noise(SIDE, 32, 2, 0.6, stream(seed, 5));
        let tops = Plane::from_fn(SIDE, |node| {
            shape.scree * max(220.0 + 150.0 * patches.values[node], 20.0) * slopes.values[node].powi(2)
        });
        let cover = deposits::lay(&mut streams, &tops, SPACING, 5);
        let flow = streams.flow(1.0);
        let mut heights = streams.heights;
        let rounding =
            Plane::from_fn(SIDE, |node| max(1.0 - shape.sharpness, smoothstep(cover.values[node] + 1.0) * 0.5));
        heights.relax(1 + (8.0 * (1.0 - shape.sharpness).powi(2)) as usize, &rounding, blurred);

        // Streams that have come down from a coarse grid run straight, and this makes them wind.
        let pushes = [6, 7].map(|number| Plane::noise(SIDE, 16, 4, 0.56, stream(seed, number)));
        let [mut heights, cover, flow] = [heights, cover, flow].map(|plane| plane.warped(&pushes, 7.5));
        // Warping and the spline that reads the plane both round the crests, and this makes up for them.
        let sharpening = Plane::from_fn(SIDE, |node| {
            -1.4 * shape.sharpness * (1.0 - shape.plateau) * smoothstep(-cover.values[node] / 10.0)
        });
        heights.relax(
            1,
            &sharpening,
            #[inline(always)]
            |block, share| max(blurred(block, share), block[1][1]),
        );
        let valley = [outlets[0] % first_side, outlets[0] / first_side].map(|node| node as f32 * scale);
        Ok(Self { heights, cover, flow, valley })
    }
}

/// Returns the nodes of some winding lines, each of which goes once round the square.
fn main_valleys(side: usize, seed: u32) -> Vec<usize> {
    let bends = Plane::noise(side, 8, 2, 0.8, seed);
    let gap = side as f32 / MAIN_VALLEYS as f32;
    let mut nodes = Vec::new();
    for valley in 0..MAIN_VALLEYS {
        let middle = (valley as f32 + 1.0 + 0.1 * signed(stream(seed, valley as u32))) * gap;
        let bends = bends.row(valley * side / MAIN_VALLEYS);
        let row_at = |x: usize| (middle + bends[x % side] * gap * 0.22) as usize;
        for x in 0..side {
            let between = row_at(x).min(row_at(x + 1)) + 1..row_at(x).max(row_at(x + 1));
            nodes.extend([row_at(x)].into_iter().chain(between).map(|z| z % side * side + x));
        }
    }
    nodes
}

/// Scales the ground so that its high peaks have the nominal height, and planes it off to make a plateau.
fn fit_heights(streams: &mut Streams, shape: &RangeShape) {
    let mut sampled: Vec<_> = streams.heights.values.iter().step_by(61).copied().collect();
    let rank = (sampled.len() as f32 * lerp(0.965, 0.4, shape.plateau)) as usize;
    let scale = 0.9 * NOMINAL_HEIGHT / *sampled.select_nth_unstable_by(rank, f32::total_cmp).1;
    // Narrow ranges stay low, rather than becoming walls.
    let scale = scale.min(lerp(1.3, 8.0, shape.plateau));
    let knee = NOMINAL_HEIGHT * 0.86;
    let fitted = |height: f32| {
        let excess = max(height * scale - knee, 0.0);
        // What is above the knee keeps a little slope, so that a plateau still drains.
        min(height * scale, knee) + excess * 0.02 + excess / (1.0 + excess / lerp(300.0, 22.0, shape.plateau.sqrt()))
    };
    streams.heights = Plane::from_fn(SIDE, |node| fitted(streams.heights.values[node]));
    streams.floors = Plane::from_fn(SIDE, |node| fitted(streams.floors.values[node]));
}
