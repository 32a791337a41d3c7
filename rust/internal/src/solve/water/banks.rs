//! The ground in and beside a channel or a basin, on one tile.
//!
//! The land is clamped between two surfaces that both pass through the waterline at the bank's slope. The upper one is
//! the bed, and then the face of a cut. The lower one rises to a low crest, and falls away again as a levee's back. So
//! the depth changes evenly across the waterline, which is what keeps that free of saw teeth.

use crate::grid::{Lattice, Rect, TILE, Tile};
use crate::math::{lerp, max, min, smoothstep, soft_min, tan_degrees};
use crate::model::water::Banks;
use crate::noise::perlin;
use crate::simd::vectorized;
use glam::IVec2;

/// The metres by which a bank's crest stands above the water.
pub const CREST_HEIGHT: f32 = 0.45;
/// The width of that crest in metres, beyond two cell diagonals.
const CREST: f32 = 2.0;
/// A bank has its whole shape over this share of its reach, and fades into the land over the rest.
const SHAPED_SHARE: f32 = 0.375;
/// A bank reaches at least this many cell diagonals, so that its shaped part holds the samples beside the water.
const LEAST_REACH: f32 = 6.0;
/// It reaches this much further for each metre between the land and the water, up to the limit in metres.
const REACH_PER_METRE: f32 = 2.2;
const MOST_ADDED_REACH: f32 = 140.0;
/// A bank is no steeper than this share of the terrain's slope limit, which leaves room for its unevenness.
const LIMIT_SHARE: f32 = 0.62;
/// Corners between a bank and the land are rounded over this many metres of height.
const ROUNDING: f32 = 1.6;
/// The metres across the swells of a bank's face, each with the share by which it changes the slope.
const SWELLS: [(f32, f32); 2] = [(31.0, 0.75), (9.0, 0.25)];
/// A bed's side would come to this many times its depth, were it not rounded off.
pub const SIDE_OVERSHOOT: f32 = 1.3;

/// What all the bodies of water near a tile ask of it.
pub struct BankField {
    /// Metres beyond the nearest waterline, and negative in the water.
    pub beyond: Tile<f32>,
    /// The level at that waterline.
    pub nearest_level: Tile<f32>,
    pub depth: Tile<f32>,
    /// From 1 at a waterline to 0 at the end of its reach.
    nearness: Tile<f32>,
    /// The sum of the weights, and the weighted sums of the level, the slope and the freeboard.
    sums: [Tile<f32>; 4],
}

/// A place on a waterline, as one sample sees it.
pub struct Waterline {
    pub beyond: f32,
    pub level: f32,
    pub slope: f32,
    pub freeboard: f32,
    /// From 1 at the waterline to 0 at the end of its reach.
    pub nearness: f32,
}

impl Banks {
    /// Returns their rise over run, on a terrain whose ground may be no steeper than `steepest`.
    pub(super) fn slope(&self, steepest: f32) -> f32 {
        (tan_degrees(self.slope_degrees.into()) as f32).min(steepest * LIMIT_SHARE).max(0.02)
    }

    /// Returns the metres from the water to untouched land, where the land is `rise` above the water or below it.
    pub(super) fn reach(&self, rise: f32, lattice: &Lattice) -> f32 {
        self.width.max(LEAST_REACH * lattice.diagonal() as f32) + (rise.abs() * REACH_PER_METRE).min(MOST_ADDED_REACH)
    }
}

/// Returns the depth of a bed, some metres in from its waterline.
#[inline(always)]
pub fn depth_within(metres: f32, side_slope: f32, depth: f32) -> f32 {
    soft_min(max(metres, 0.0) * side_slope, depth, depth * (SIDE_OVERSHOOT - 1.0))
}

impl BankField {
    pub fn new() -> Box<Self> {
        let zeros = [[0.0; TILE]; TILE];
        let beyond = [[f32::MAX; TILE]; TILE];
        Box::new(Self { beyond, nearest_level: zeros, depth: zeros, nearness: zeros, sums: [zeros; 4] })
    }

    /// Away from the water, levels are weighted by inverse distance (Shepard 1968), so that no step appears between two
    /// reaches at different heights.
    #[inline(always)]
    pub fn add(&mut self, x: usize, z: usize, line: Waterline) {
        let is_nearest = (line.beyond < self.beyond[z][x]) & (line.nearness > 0.0);
        self.nearest_level[z][x] = if is_nearest { line.level } else { self.nearest_level[z][x] };
        self.beyond[z][x] = if is_nearest { line.beyond } else { self.beyond[z][x] };
        self.nearness[z][x] = max(self.nearness[z][x], line.nearness);
        let distance = max(line.beyond, 0.0) + 1.0;
        let closeness = max(line.nearness, 0.0) / (distance * distance);
        let weight = closeness * closeness;
        self.sums[0][z][x] += weight;
        self.sums[1][z][x] += weight * line.level;
        self.sums[2][z][x] += weight * line.slope;
        self.sums[3][z][x] += weight * line.freeboard;
    }

    pub fn shape(&self, land: &Tile<f32>, lattice: &Lattice, key: IVec2) -> Tile<f32> {
        let origin = lattice.position(Rect::of_tile(key).min).as_vec2();
        let cell = lattice.spacing.x as f32;
        let diagonal = lattice.diagonal() as f32;
        let mut ground = *land;
        vectorized!(for (z, row) in ground.iter_mut().enumerate() {
            if self.sums[0][z].iter().all(|&weight| weight == 0.0) {
                continue;
            }
            for (x, height) in row.iter_mut().enumerate() {
                let swell = |(size, share): (f32, f32)| {
                    perlin(size as u32, (origin.x + x as f32 * cell) / size, (origin.y + z as f32 * cell) / size)
                        * share
                };
                let shaped = self.height_at(x, z, *height, 1.0 + swell(SWELLS[0]) + swell(SWELLS[1]), diagonal);
                *height = if self.sums[0][z][x] > 1e-30 { shaped } else { *height };
            }
        });
        ground
    }

    /// `unevenness` multiplies the slope above the water.
    #[inline(always)]
    fn height_at(&self, x: usize, z: usize, land: f32, unevenness: f32, diagonal: f32) -> f32 {
        let per_weight = 1.0 / max(self.sums[0][z][x], 1e-30);
        let slope = self.sums[2][z][x] * per_weight;
        let freeboard = self.sums[3][z][x] * per_weight;
        let beyond = self.beyond[z][x];
        let remoteness = smoothstep((beyond - diagonal) / (4.0 * diagonal));
        let level = lerp(self.nearest_level[z][x], self.sums[1][z][x] * per_weight, remoteness);

        // The two surfaces, as heights above the water.
        let face_slope = slope * lerp(1.0, max(unevenness, 0.2), smoothstep(beyond / (2.0 * diagonal)));
        let face = max(beyond, 0.0) * face_slope;
        let back = max(beyond - CREST - 2.0 * diagonal, 0.0) * face_slope;
        let upper = if beyond < 0.0 { -self.depth[z][x] } else { face };
        let crest = soft_min(face, freeboard + diagonal * slope * 0.5, freeboard);
        let lower = if beyond < 0.0 { min(beyond * slope, upper) } else { max(crest, 0.0) - back };

        let rounding = min(upper - lower, ROUNDING);
        let cut = soft_min(land, level + upper, rounding);
        let filled = -soft_min(-cut, -(level + lower), rounding);
        let share = smoothstep(self.nearness[z][x] / (1.0 - SHAPED_SHARE));
        let faded = if share < 1.0 { lerp(land, filled, share) } else { filled };
        if beyond < 0.0 { min(faded, level + upper) } else { faded }
    }
}
