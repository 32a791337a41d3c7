//! The ground in and beside a channel or a basin, on one tile.
//!
//! The land is clamped between two surfaces that both pass through the waterline at the bank's slope. The upper one is
//! the bed, and then the face of a cut. The lower one rises to a low crest, and falls away again as a levee's back. So
//! the depth changes evenly across the waterline, which is what keeps that free of saw teeth.
//!
//! Distances are exact near the water. A gorge's banks reach a long way, so further out they are worked out at every fourth
//! sample, and interpolated.

use crate::grid::{Lattice, Rect, TILE, Tile};
use crate::math::{clamp, lerp, max, min, smoothstep, soft_min, tan_degrees};
use crate::model::water::Banks;
use crate::noise::perlin;
use crate::simd::vectorized;
use glam::{IVec2, Vec2};
use std::array::from_fn;
use std::ops::Range;

/// The metres by which a bank's crest stands above the water.
pub const CREST_HEIGHT: f32 = 0.45;
/// The width of that crest in metres, beyond two cell diagonals.
const CREST: f32 = 2.0;
/// A bank has its whole shape over this share of its reach, and fades into the land over the rest.
const SHAPED_SHARE: f32 = 0.375;
/// A bank reaches at least this many cell diagonals, so that its shaped part holds the samples beside the water.
const LEAST_REACH: f32 = 6.0;
/// It reaches this much further for each metre between the land and the water, up to the limit in metres.
const REACH_PER_METRE: f32 = 2.0;
const MOST_ADDED_REACH: f32 = 80.0;
/// A bank is no steeper than this share of the terrain's slope limit, which leaves room for its unevenness.
const LIMIT_SHARE: f32 = 0.62;
/// Corners between a bank and the land are rounded over this many metres of height.
const ROUNDING: f32 = 1.6;
/// The metres across the swells of a bank's face, each with the share by which it changes the slope.
const SWELLS: [(f32, f32); 2] = [(31.0, 0.75), (9.0, 0.25)];
/// A bed's side would come to this many times its depth, were it not rounded off.
pub const SIDE_OVERSHOOT: f32 = 1.3;

/// The distance that stands for none at all.
const FAR: f32 = 1e9;
/// Samples from one node to the next, and the nodes along a tile's side. A row of them is padded so that it vectorises.
const NODE_STEP: usize = 4;
const NODES: usize = TILE / NODE_STEP + 1;
const PADDED_NODES: usize = NODES.next_multiple_of(8);
/// A shore is felt at nodes this many cells beyond its reach, so that every node beside a shaped sample has values.
const FELT_CELLS: f32 = 6.0;

/// A bank has at least this rise over run.
const LEAST_SLOPE: f32 = 0.02;
/// Swells leave a face at least this share of its slope.
const LEAST_UNEVENNESS: f32 = 0.2;
/// A node has values if its weights add up to more than this.
const LEAST_WEIGHT: f32 = 1e-36;

type Nodes = [[f32; PADDED_NODES]; NODES];

/// What all the bodies of water near a tile ask of it.
pub struct BankField {
    /// Metres beyond the nearest waterline, and negative in the water. It is known only within `exact_band` of one.
    pub beyond: Tile<f32>,
    /// The level at that waterline.
    pub nearest_level: Tile<f32>,
    pub depth: Tile<f32>,
    cell: f32,
    far_beyond: Nodes,
    /// From 1 at a waterline to 0 at the end of its reach, and less beyond.
    nearness: Nodes,
    /// The sum of the weights, and the weighted sums of the level, the slope and the freeboard.
    sums: [Nodes; 4],
}

/// A straight piece of a river, or of a lake's shore. Each pair is of its start and its end.
pub struct Shore {
    /// In metres from the tile's first sample.
    pub from: Vec2,
    pub along: Vec2,
    per_square: f32,
    pub half_widths: [f32; 2],
    pub levels: [f32; 2],
    /// What the banks rise from, away from the water.
    pub bank_levels: [f32; 2],
    pub freeboards: [f32; 2],
    pub reaches: [f32; 2],
    pub slope: f32,
}

/// What the nodes give for one row of samples.
struct FarRow {
    beyond: Row,
    nearness: Row,
    levels: Row,
    slopes: Row,
    freeboards: Row,
}

type Row = [f32; TILE];

/// Returns the metres from a waterline within which a [`BankField`] must be given exact distances.
pub fn exact_band(lattice: &Lattice) -> f32 {
    LEAST_REACH * lattice.diagonal() as f32
}

/// Returns the metres beyond a bank's reach within which it can change a tile.
pub fn felt_margin(lattice: &Lattice) -> f64 {
    f64::from(FELT_CELLS + 1.0) * lattice.spacing.x
}

impl Shore {
    /// Returns one with no width, height or reach.
    pub fn between(from: Vec2, along: Vec2) -> Self {
        let per_square = 1.0 / along.length_squared().max(1e-12);
        Self {
            from,
            along,
            per_square,
            half_widths: [0.0; 2],
            levels: [0.0; 2],
            bank_levels: [0.0; 2],
            freeboards: [0.0; 2],
            reaches: [0.0; 2],
            slope: 0.0,
        }
    }

    /// Returns how far along it a place is, from 0 to 1, and the square of the distance to that place.
    #[inline(always)]
    pub fn foot(&self, x: f32, z: f32) -> (f32, f32) {
        let east = x - self.from.x;
        let south = z - self.from.y;
        let share = clamp((east * self.along.x + south * self.along.y) * self.per_square, 0.0, 1.0);
        let east = east - self.along.x * share;
        let south = south - self.along.y * share;
        (share, east * east + south * south)
    }

    /// Returns the columns and the rows within some metres of it, among `count` that are `step` metres apart.
    #[inline(always)]
    pub fn indexes_within(&self, metres: f32, step: f32, count: usize) -> [Range<usize>; 2] {
        let low = (self.from.min(self.from + self.along) - metres) / step;
        let high = (self.from.max(self.from + self.along) + metres) / step + 1.0;
        [
            (low.x as usize).min(count)..(high.x as usize).min(count),
            (low.y as usize).min(count)..(high.y as usize).min(count),
        ]
    }
}

#[inline(always)]
pub fn at([start, end]: [f32; 2], share: f32) -> f32 {
    lerp(start, end, share)
}

impl Banks {
    /// Returns their rise over run, on a terrain whose ground may be no steeper than `steepest`.
    pub(super) fn slope(&self, steepest: f32) -> f32 {
        (tan_degrees(self.slope_degrees.into()) as f32).min(steepest * LIMIT_SHARE).max(LEAST_SLOPE)
    }

    /// Returns the metres from the water to untouched land, where the land is `rise` above the water or below it.
    pub(super) fn reach(&self, rise: f32, lattice: &Lattice) -> f32 {
        self.width.max(exact_band(lattice)) + (rise.abs() * REACH_PER_METRE).min(MOST_ADDED_REACH)
    }
}

/// Returns the depth of a bed, some metres in from its waterline.
#[inline(always)]
pub fn depth_within(metres: f32, side_slope: f32, depth: f32) -> f32 {
    soft_min(max(metres, 0.0) * side_slope, depth, depth * (SIDE_OVERSHOOT - 1.0))
}

impl BankField {
    pub fn new(lattice: &Lattice) -> Box<Self> {
        let nodes = |value: f32| [[value; PADDED_NODES]; NODES];
        Box::new(Self {
            beyond: [[FAR; TILE]; TILE],
            nearest_level: [[0.0; TILE]; TILE],
            depth: [[0.0; TILE]; TILE],
            cell: lattice.spacing.x as f32,
            far_beyond: nodes(FAR),
            nearness: nodes(-1.0),
            sums: [nodes(0.0); 4],
        })
    }

    /// Adds a shore's banks at the nodes. Levels are weighted by inverse distance (Shepard 1968), so that no step appears
    /// between two reaches at different heights.
    #[inline(always)]
    pub fn add_banks(&mut self, shore: &Shore) {
        let step = self.cell * NODE_STEP as f32;
        let margin = self.cell * FELT_CELLS;
        let radius = max(shore.half_widths[0], shore.half_widths[1]) + max(shore.reaches[0], shore.reaches[1]) + margin;
        let [_, rows] = shore.indexes_within(radius, step, NODES);
        let [weights, levels, slopes, freeboards] = &mut self.sums;
        for z in rows {
            let far_beyond = &mut self.far_beyond[z];
            let nearness = &mut self.nearness[z];
            let weights = &mut weights[z];
            let levels = &mut levels[z];
            let slopes = &mut slopes[z];
            let freeboards = &mut freeboards[z];
            for x in 0..PADDED_NODES {
                let (share, square) = shore.foot(x as i32 as f32 * step, z as i32 as f32 * step);
                let beyond = square.sqrt() - at(shore.half_widths, share);
                let reach = at(shore.reaches, share);
                let room = reach + margin - beyond;
                let distance = max(beyond, 0.0) + step * 0.5;
                let closeness = max(room, 0.0) / ((reach + margin) * distance * distance);
                let weight = closeness * closeness;
                far_beyond[x] = min(far_beyond[x], if room > 0.0 { beyond } else { FAR });
                nearness[x] = max(nearness[x], if room > 0.0 { 1.0 - beyond / reach } else { -1.0 });
                weights[x] += weight;
                levels[x] += weight * at(shore.bank_levels, share);
                slopes[x] += weight * shore.slope;
                freeboards[x] += weight * at(shore.freeboards, share);
            }
        }
    }

    pub fn shape(&self, land: &Tile<f32>, lattice: &Lattice, key: IVec2) -> Tile<f32> {
        let origin = lattice.position(Rect::of_tile(key).min).as_vec2();
        let diagonal = lattice.diagonal() as f32;
        let [weights, sums @ ..] = &self.sums;
        let [levels, slopes, freeboards] =
            sums.each_ref().map(|sums| from_fn(|z| from_fn(|x| sums[z][x] / max(weights[z][x], LEAST_WEIGHT))));
        // A sample is shaped only if all four of its nodes have values.
        let nearness: Nodes =
            from_fn(|z| from_fn(|x| if weights[z][x] > LEAST_WEIGHT { self.nearness[z][x] } else { -FAR }));
        let mut ground = *land;
        vectorized!(for (z, row) in ground.iter_mut().enumerate() {
            let nearness = row_between(&nearness, z);
            if !(0..TILE).fold(false, |any, x| any | (nearness[x] > 0.0) | (self.beyond[z][x] < FAR)) {
                continue;
            }
            let far = FarRow {
                beyond: row_between(&self.far_beyond, z),
                nearness,
                levels: row_between(&levels, z),
                slopes: row_between(&slopes, z),
                freeboards: row_between(&freeboards, z),
            };
            let mut unevenness = [1.0; TILE];
            let is_under_water = self.beyond[z].iter().fold(true, |all, &beyond| all & (beyond < 0.0));
            for (size, share) in SWELLS.into_iter().filter(|_| !is_under_water) {
                let south = (origin.y + z as f32 * self.cell) / size;
                for (x, unevenness) in (0..TILE as i32).zip(&mut unevenness) {
                    *unevenness += perlin(size as u32, (origin.x + x as f32 * self.cell) / size, south) * share;
                }
            }
            self.shape_row(z, &far, &unevenness, diagonal, row);
        });
        ground
    }

    /// `unevenness` multiplies the slope above the water.
    #[inline(always)]
    fn shape_row(&self, z: usize, far: &FarRow, unevenness: &Row, diagonal: f32, heights: &mut Row) {
        let exact = &self.beyond[z];
        let nearest_levels = &self.nearest_level[z];
        let depths = &self.depth[z];
        let per_diagonal = 1.0 / diagonal;
        for x in 0..TILE {
            let remoteness = smoothstep((exact[x] * per_diagonal - 1.0) * (1.0 / (LEAST_REACH - 1.0)));
            let beyond = if remoteness < 1.0 { lerp(exact[x], far.beyond[x], remoteness) } else { far.beyond[x] };
            // The steps of a rapid are left behind sooner, or each would put a rib in the bank.
            let evenness = smoothstep((exact[x] * per_diagonal - 1.0) * 0.5);
            let level = if evenness < 1.0 { lerp(nearest_levels[x], far.levels[x], evenness) } else { far.levels[x] };
            let nearness = max(far.nearness[x], 1.0 - exact[x].abs() * per_diagonal * (1.0 / LEAST_REACH));
            let slope = far.slopes[x];

            // The two surfaces, as heights above the water.
            let face_slope =
                slope * lerp(1.0, max(unevenness[x], LEAST_UNEVENNESS), smoothstep(beyond * per_diagonal * 0.5));
            let face = max(beyond, 0.0) * face_slope;
            let back = max(beyond - CREST - 2.0 * diagonal, 0.0) * face_slope;
            let upper = if beyond < 0.0 { -depths[x] } else { face };
            let crest = soft_min(face, far.freeboards[x] + diagonal * slope * 0.5, far.freeboards[x]);
            let lower = if beyond < 0.0 { min(beyond * slope, upper) } else { max(crest, 0.0) - back };

            // The land is clamped between them, and the result fades back into the land toward the end of the reach.
            let land = heights[x];
            let rounding = min(upper - lower, ROUNDING);
            let cut = soft_min(land, level + upper, rounding);
            let filled = -soft_min(-cut, -(level + lower), rounding);
            let share = smoothstep(nearness * (1.0 / (1.0 - SHAPED_SHARE)));
            let partly = if share > 0.0 { lerp(land, filled, share) } else { land };
            let faded = if share < 1.0 { partly } else { filled };
            heights[x] = if beyond < 0.0 { min(faded, level + upper) } else { faded };
        }
    }
}

#[inline(always)]
fn row_between(nodes: &Nodes, z: usize) -> Row {
    let share = |index: usize| (index % NODE_STEP) as f32 * (1.0 / NODE_STEP as f32);
    let [above, below] = [&nodes[z / NODE_STEP], &nodes[z / NODE_STEP + 1]];
    let mut across = [0.0; PADDED_NODES];
    for x in 0..PADDED_NODES {
        across[x] = if share(z) > 0.0 { lerp(above[x], below[x], share(z)) } else { above[x] };
    }
    let mut row = [0.0; TILE];
    for (values, &[left, right]) in row.as_chunks_mut::<NODE_STEP>().0.iter_mut().zip(across.array_windows()) {
        for (index, value) in values.iter_mut().enumerate() {
            *value = lerp(left, right, share(index));
        }
    }
    row
}
