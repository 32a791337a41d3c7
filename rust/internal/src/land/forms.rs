//! The shapes of mountains, mesas, volcanoes and craters, each on a square that holds a disc of radius 1.

use super::cells::{circle, noise};
use super::chance::{Use, byte, folded, stream};
use super::deposits::{self, BAREST};
use super::plane::{Plane, blurred};
use super::spots::{Row, row};
use super::streams::{Law, Streams};
use crate::grid::TILE;
use crate::math::{clamp, lerp, max, min, smoothstep, square};
use crate::model::landform::{Kind, Shape};
use crate::monitor::{Cancelled, Monitor};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// Seeds share this many forms, which bounds the time and the memory that many landforms take.
const FORMS_OF_A_KIND: i64 = 64;
const SIDE: usize = 256;
/// The node at the disc's middle, and the nodes in its radius.
pub const MIDDLE: f32 = 128.0;
pub const NODES_IN_RADIUS: f32 = 124.0;
/// Nominal metres between nodes, as the mountain is solved.
const SPACING: f32 = 8.0;
/// The nodes along a side of each grid, and the rounds on it.
const LEVELS: [(usize, usize); 4] = [(32, 10), (64, 8), (128, 4), (SIDE, 2)];
/// A mountain drains to the nodes that are further than this toward its rim.
const OUTLETS_BEYOND: f32 = 0.97;
/// Its scree starts this many nominal metres above the floors, and spreads over at most this many nodes.
const SCREE_TOP: f32 = 50.0;
const SCREE_NODES: usize = 6;
/// Its streams are pushed aside by about this many nodes.
const WINDING_NODES: f32 = 5.0;
/// The size of the lobes of a rim, in radii.
const LOBE_SIZE: f32 = 0.7;

pub struct Form {
    /// 0 at the rim, and about 1 at the top or -1 at the bottom.
    pub heights: Plane,
    /// As a patch has them.
    pub cover: Plane,
    pub flow: Plane,
}

/// The forms that some landforms have, each solved once.
#[derive(Clone, Default)]
pub struct Forms(FxHashMap<(Kind, u32), Arc<Form>>);

/// Returns the seed of a landform's form. Its relief has the whole seed.
pub fn seed_of(shape: &Shape) -> u32 {
    folded(shape.seed.rem_euclid(FORMS_OF_A_KIND))
}

impl Forms {
    pub fn new<'a>(
        shapes: impl Iterator<Item = &'a Shape>,
        known: &Self,
        monitor: &Monitor,
    ) -> Result<Self, Cancelled> {
        let solved = shapes.filter(|shape| !shape.kind.follows_a_path() && shape.kind != Kind::Image);
        let keys: FxHashSet<_> = solved.map(|shape| (shape.kind, seed_of(shape))).collect();
        let made = |&(kind, seed): &(Kind, u32)| {
            monitor.check()?;
            Ok(((kind, seed), known.0.get(&(kind, seed)).cloned().unwrap_or_else(|| Arc::new(Form::new(kind, seed)))))
        };
        keys.par_iter().map(made).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn of(&self, shape: &Shape) -> Option<Arc<Form>> {
        self.0.get(&(shape.kind, seed_of(shape))).cloned()
    }
}

/// Returns how far some places on the disc are toward its uneven rim, from 0 in the middle to 1.
#[inline(always)]
pub fn outwardness(kind: Kind, seed: u32, [us, vs]: [&Row; 2]) -> Row {
    let unevenness = if matches!(kind, Kind::Mountain | Kind::Mesa) { 0.4 } else { 0.14 };
    let lobes = noise([us, vs], Use::Lobes.of(seed), LOBE_SIZE);
    row!(|i| (us[i] * us[i] + vs[i] * vs[i]).sqrt() * (1.0 + unevenness * max(lobes[i] + 0.35, 0.0)))
}

impl Form {
    pub fn new(kind: Kind, seed: u32) -> Self {
        let outward = outwardness_plane(kind, seed, SIDE);
        let mountain = Self::mountain(kind, seed, &outward);
        let shaped = |shape: &(dyn Fn(f32, f32) -> [f32; 2] + Sync)| {
            let [heights, cover] = [0, 1].map(|part| {
                Plane::from_fn(SIDE, |node| shape(min(outward.values[node], 1.0), mountain.heights.values[node])[part])
            });
            Self { heights, cover, flow: Plane::filled(SIDE, 0.0) }
        };
        match kind {
            Kind::Mesa => shaped(&mesa),
            Kind::Volcano => shaped(&volcano),
            Kind::Crater => shaped(&crater),
            _ => mountain,
        }
    }

    /// Solves a mountain as ranges are solved, with outlets all round its foot.
    fn mountain(kind: Kind, seed: u32, outward: &Plane) -> Self {
        let law = Law { hillside: 110.0, floor_share: 0.0, widest_floor: 0.0, foot: 200.0, steepening: 0.0015 };
        let first_side = LEVELS[0].0;
        // Its sides are steepest near the middle, and on hard rock.
        let coarse = outwardness_plane(kind, seed, first_side);
        let hardness = Plane::noise(first_side, 8, 3, 0.7, Use::Hardness.of(seed));
        let hardness_at = |node: usize| 1.0 + 0.3 * hardness.values[node];
        let mut slopes =
            Plane::from_fn(first_side, |node| max(1.15 - 0.5 * coarse.values[node], 0.3) * hardness_at(node));

        // Streams grow inward from its foot and from its main valleys, and the ground settles around them.
        let lumps = Plane::noise(first_side, 8, 3, 0.9, Use::Lumps.of(seed));
        let around = (0..coarse.values.len()).filter(|&node| coarse.values[node] > OUTLETS_BEYOND);
        let outlets = around.chain(valley_mouths(Use::MainValleys.of(seed), first_side));
        let spacing = SPACING * (SIDE / first_side) as f32;
        let mut streams =
            Streams::grown(&lumps, outlets, spacing, Use::Routing.of(seed)).settled(&law, &mut slopes, &LEVELS);

        // Scree is laid, and then everything is warped so that the streams wind.
        let cover = deposits::lay(&mut streams, &Plane::filled(SIDE, SCREE_TOP), SPACING, SCREE_NODES);
        let pushes = [Use::PushEast, Use::PushSouth].map(|push| Plane::noise(SIDE, 8, 3, 0.55, push.of(seed)));
        let flow = streams.flow(0.0);
        let [mut heights, cover, flow] =
            [streams.heights, cover, flow].map(|plane| plane.warped(&pushes, WINDING_NODES));
        heights.relax(1, &Plane::filled(SIDE, 0.5), blurred);

        // The higher ground stands on a broad swell, and both run out gently.
        let solved_top = heights.values.iter().copied().fold(1.0, f32::max);
        let heights = Plane::from_fn(SIDE, |node| {
            let inward = max(1.0 - outward.values[node], 0.0);
            heights.values[node] / solved_top * smoothstep(inward * 1.6) * (0.8 + 0.2 * inward)
                + inward * inward * (0.45 + 0.15 * inward)
        });
        let top = heights.values.iter().copied().fold(0.0, f32::max);
        Self { heights: Plane::from_fn(SIDE, |node| heights.values[node] / top), cover, flow }
    }
}

/// Returns the nodes of some valleys that reach in from the rim. The ground between them becomes the main ridges.
fn valley_mouths(seed: u32, side: usize) -> impl Iterator<Item = usize> {
    let count = 3 + seed % 3;
    (0..count).flat_map(move |valley| {
        let chance = stream(seed, valley);
        let head = (side as f32 * lerp(0.15, 0.28, byte(chance, 0))) as usize;
        let bearing = byte(seed, 1) + (valley as f32 + 0.5 * byte(chance, 1)) / count as f32;
        (head..side / 2).map(move |outward| {
            let bend = (byte(chance, 2) - 0.5) * 0.3 * outward as f32 / side as f32;
            let [x, z] = circle(bearing + bend).map(|way| (side as f32 * 0.5 + way * outward as f32 + 0.5) as usize);
            z % side * side + x % side
        })
    })
}

fn outwardness_plane(kind: Kind, seed: u32, side: usize) -> Plane {
    let on_disc = |node: usize| ((node * SIDE / side) as f32 - MIDDLE) / NODES_IN_RADIUS;
    Plane::by_rows(side, |z, out| {
        for (batch, out) in out.chunks_mut(TILE).enumerate() {
            let outward = outwardness(kind, seed, [&row!(|i| on_disc(batch * TILE + i)), &[on_disc(z); TILE]]);
            out.copy_from_slice(&outward[..out.len()]);
        }
    })
}

// Each of these is given the way to the rim and the mountain's height there, and returns a height and a cover.

/// A cap of rock stands on a skirt of scree. The mountain's valleys become bays in the cliff.
fn mesa(outward: f32, mountain: f32) -> [f32; 2] {
    // These are shares of its height.
    const SKIRT: f32 = 0.52;
    const CLIFF: f32 = 0.44;
    const DOME: f32 = 0.04;
    let inward = max((1.0 - outward) * 0.4 + mountain * 0.75, (1.0 - outward) * 0.8 - 0.06);
    let skirt = min(inward / 0.3, 1.0);
    let cliff = smoothstep((inward - 0.29) / 0.06);
    let top = smoothstep((inward - 0.34) / 0.02);
    let height = SKIRT * skirt * skirt + CLIFF * cliff + DOME * smoothstep((inward - 0.33) * 2.0);
    [height, lerp(lerp(2.0, -BAREST, smoothstep(skirt * 4.0 - 3.0)), 3.0, top)]
}

/// A cone steepens toward the bowl in its top.
fn volcano(outward: f32, mountain: f32) -> [f32; 2] {
    /// The bowl's share of the radius.
    const CRATER: f32 = 0.13;
    let inward = (1.0 - outward) / (1.0 - CRATER);
    let flank = inward * inward * (0.55 + 0.45 * inward) * 0.92 + mountain * 0.1;
    let bowl = 0.8 + 0.2 * smoothstep(outward / CRATER * 0.6) / smoothstep(0.6);
    let height = if outward < CRATER * 1.5 { min(flank, bowl) } else { flank };
    [height, lerp(3.0, -8.0, smoothstep(inward * 2.5 - 0.3))]
}

/// A bowl with a level floor lies within a raised rim.
fn crater(outward: f32, mountain: f32) -> [f32; 2] {
    // The floor ends and the rim stands at these shares of the radius.
    const FLOOR: f32 = 0.15;
    const RIM: f32 = 0.6;
    let up_the_wall = clamp((outward - FLOOR) / (RIM - FLOOR), 0.0, 1.0);
    let beyond = min((1.0 - outward) / (1.0 - RIM), 1.0);
    let rim = 0.22 + 0.3 * mountain;
    let height = if outward < RIM {
        lerp(-1.0, rim, square(up_the_wall) * (1.4 - 0.4 * up_the_wall))
    } else {
        rim * (square(beyond) * beyond)
    };
    [height, lerp(3.0, -BAREST, smoothstep(min(up_the_wall, beyond) * 2.0 - 0.8))]
}
