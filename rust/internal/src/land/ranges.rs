//! The coarse solve of a landscape: ranges and valleys on a square that wraps round, so that the land has no edge.
//!
//! It has a fixed size, whatever the terrain's. Main valleys wind across it at height 0, and all else drains to them.
//! Lengths are nominal metres: those of a landscape with the default `range_width`.

use super::chance::{Use, signed, stream};
use super::deposits;
use super::plane::{Plane, blurred};
use super::streams::{Law, Streams};
use crate::math::{clamp, lerp, max, min, smoothstep, square};
use crate::model::landscape::RangeShape;
use crate::monitor::{Cancelled, Monitor};

/// The height of the high peaks.
pub const NOMINAL_HEIGHT: f32 = 500.0;
pub const SIDE: usize = 512;
/// Metres between nodes.
pub const SPACING: f32 = 15.0;
const MAIN_VALLEYS: usize = 2;
/// The nodes along a side of each grid, and the rounds on it.
const LEVELS: [(usize, usize); 4] = [(FIRST_SIDE, 12), (128, 10), (256, 6), (SIDE, 3)];
const FIRST_SIDE: usize = 64;
/// Scree spreads over at most this many nodes, and streams are pushed aside by about this many.
const SCREE_NODES: usize = 5;
const WINDING_NODES: f32 = 7.5;
/// The slope of a hillside on rock of middling hardness, what a hardness of 1 adds to it, and its least and greatest.
const MEAN_SLOPE: f32 = 0.8;
const SLOPE_BY_HARDNESS: f32 = 0.36;
const SLOPES: [f32; 2] = [0.4, 1.25];
/// A main valley wanders by about this share of the gap to the next.
const VALLEY_WANDER: f32 = 0.22;
/// The height of the peaks is judged from one node in this many.
const SAMPLING_STEP: usize = 61;
// Each of these pairs is for no plateau, and for a full one.
/// The share of the ground that lies below the high peaks.
const BELOW_PEAKS: [f32; 2] = [0.965, 0.4];
/// The most that heights are multiplied by.
const MOST_SCALE: [f32; 2] = [1.3, 8.0];
/// About the most metres that ground rises above the knee, which is where planing starts.
const ABOVE_KNEE: [f32; 2] = [300.0, 22.0];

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
        // Hard rock stands steeper, and so makes the high peaks.
        let hardness = Plane::noise(FIRST_SIDE, 8, 4, 0.8, Use::Hardness.of(seed));
        let mut slopes = Plane::from_fn(FIRST_SIDE, |node| {
            clamp(MEAN_SLOPE + SLOPE_BY_HARDNESS * hardness.values[node], SLOPES[0], SLOPES[1])
        });
        let outlets = main_valleys(FIRST_SIDE, Use::MainValleys.of(seed));
        let lumps = Plane::noise(FIRST_SIDE, 16, 3, 0.9, Use::Lumps.of(seed));
        let coarseness = (SIDE / FIRST_SIDE) as f32;
        let streams = Streams::grown(&lumps, outlets.iter().copied(), SPACING * coarseness, Use::Routing.of(seed));
        monitor.check()?;
        let mut streams = streams.settled(&law_of(shape), &mut slopes, &LEVELS);
        monitor.check()?;
        fit_heights(&mut streams, shape);

        let cover = deposits::lay(&mut streams, &scree_tops(shape, &slopes, seed), SPACING, SCREE_NODES);
        let flow = streams.flow(1.0);
        round_off(&mut streams.heights, &cover, shape);

        // Streams that have come down from a coarse grid run straight, and this makes them wind.
        let pushes = [Use::PushEast, Use::PushSouth].map(|push| Plane::noise(SIDE, 16, 4, 0.56, push.of(seed)));
        let [mut heights, cover, flow] =
            [streams.heights, cover, flow].map(|plane| plane.warped(&pushes, WINDING_NODES));
        sharpen_crests(&mut heights, &cover, shape);
        let valley = [outlets[0] % FIRST_SIDE, outlets[0] / FIRST_SIDE].map(|node| node as f32 * coarseness);
        Ok(Self { heights, cover, flow, valley })
    }
}

fn law_of(shape: &RangeShape) -> Law {
    Law {
        hillside: lerp(380.0, 110.0, shape.branching),
        foot: 260.0,
        floor_share: shape.valley_width * 0.2,
        widest_floor: shape.valley_width * 300.0,
        steepening: (shape.sharpness - 0.3) / NOMINAL_HEIGHT,
    }
}

/// Returns how far above the valleys' floors scree starts. It comes in patches, and reaches highest under cliffs.
fn scree_tops(shape: &RangeShape, slopes: &Plane, seed: u32) -> Plane {
    let patches = Plane::noise(SIDE, 32, 2, 0.6, Use::ScreePatches.of(seed));
    Plane::from_fn(SIDE, |node| {
        shape.scree * max(220.0 + 150.0 * patches.values[node], 20.0) * square(slopes.values[node])
    })
}

/// Blurs soft hills, and loose ground anywhere.
fn round_off(heights: &mut Plane, cover: &Plane, shape: &RangeShape) {
    let softness = 1.0 - shape.sharpness;
    let shares = Plane::from_fn(SIDE, |node| max(softness, smoothstep(cover.values[node] + 1.0) * 0.5));
    heights.relax(1 + (8.0 * square(softness)) as usize, &shares, blurred);
}

/// Warping and the spline that reads the plane both round the crests of bare rock, and this makes up for them.
fn sharpen_crests(heights: &mut Plane, cover: &Plane, shape: &RangeShape) {
    // A blur by a negative share sharpens. On a plateau that would raise a lip along each rim.
    let share = -1.4 * shape.sharpness * (1.0 - shape.plateau);
    let shares = Plane::from_fn(SIDE, |node| share * smoothstep(-cover.values[node] / 10.0));
    heights.relax(
        1,
        &shares,
        #[inline(always)]
        |block, share| max(blurred(block, share), block[1][1]),
    );
}

/// Returns the nodes of some winding lines, each of which goes once round the square.
fn main_valleys(side: usize, seed: u32) -> Vec<usize> {
    let bends = Plane::noise(side, 8, 2, 0.8, seed);
    let gap = side as f32 / MAIN_VALLEYS as f32;
    let mut nodes = Vec::new();
    for valley in 0..MAIN_VALLEYS {
        let middle = (valley as f32 + 1.0 + 0.1 * signed(stream(seed, valley as u32))) * gap;
        let bends = bends.row(valley * side / MAIN_VALLEYS);
        let row_at = |x: usize| (middle + bends[x % side] * gap * VALLEY_WANDER) as usize;
        for x in 0..side {
            let between = row_at(x).min(row_at(x + 1)) + 1..row_at(x).max(row_at(x + 1));
            nodes.extend([row_at(x)].into_iter().chain(between).map(|z| z % side * side + x));
        }
    }
    nodes
}

/// Scales the ground so that its high peaks have the nominal height, and planes it off to make a plateau.
fn fit_heights(streams: &mut Streams, shape: &RangeShape) {
    let mut sampled: Vec<_> = streams.heights.values.iter().step_by(SAMPLING_STEP).copied().collect();
    let rank = (sampled.len() as f32 * lerp(BELOW_PEAKS[0], BELOW_PEAKS[1], shape.plateau)) as usize;
    let (_, &mut peak_height, _) = sampled.select_nth_unstable_by(rank, f32::total_cmp);
    let scale = 0.9 * NOMINAL_HEIGHT / peak_height;
    // Narrow ranges stay low, rather than becoming walls.
    let scale = scale.min(lerp(MOST_SCALE[0], MOST_SCALE[1], shape.plateau));
    let knee = NOMINAL_HEIGHT * 0.86;
    let headroom = lerp(ABOVE_KNEE[0], ABOVE_KNEE[1], shape.plateau.sqrt());
    let fitted = |height: f32| {
        let excess = max(height * scale - knee, 0.0);
        // What is above the knee keeps a little slope, so that a plateau still drains.
        min(height * scale, knee) + excess * 0.02 + excess / (1.0 + excess / headroom)
    };
    streams.heights = Plane::from_fn(SIDE, |node| fitted(streams.heights.values[node]));
    streams.floors = Plane::from_fn(SIDE, |node| fitted(streams.floors.values[node]));
}
