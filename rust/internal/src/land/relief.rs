//! Fine relief: gullies, ledges and crags, worked out a place at a time from the smooth ground there.
//!
//! Gullies are stripes that run down the slope, blended between cells, and each octave is steered by the walls of the
//! last. That idea is Clay John's (2018) and Rune Skovbo Johansen's (2026). All relief is in proportion to the slope,
//! so level ground stays level, and water still finds its way down.

use super::cells::{CORNERS, Cells, circle, noise};
use super::chance::{Use, byte, of_cell, stream};
use super::deposits::BAREST;
use super::spots::{Row, row};
use crate::grid::TILE;
use crate::math::{clamp, lerp, max, min, smoothstep, split, square};
use crate::model::landscape::Relief;
use crate::simd::vectorized;

/// The metres from one gully to the next in each octave, with the steepness of its walls against the slope's.
const GULLIES: [(f32, f32); 4] = [(81.0, 0.7), (37.0, 0.6), (16.0, 0.42), (7.3, 0.26)];
/// The side of a cell of gullies, in gullies.
const GULLIES_IN_A_CELL: f32 = 1.3;
/// The metres across a block of rock in each octave, with how far it stands out.
const BLOCKS: [(f32, f32); 4] = [(47.0, 0.6), (19.0, 0.65), (8.3, 0.8), (3.4, 0.85)];
/// The thickness of a bed of rock in each octave, in metres.
const BEDS: [f32; 3] = [83.0, 23.0, 6.7];

/// Relief grows with the slope up to this.
const STEEPEST: f32 = 1.25;
/// The metres across the bumps of the two noises that vary the relief.
const BROAD_SIZE: f32 = 310.0;
const PATCHY_SIZE: f32 = 83.0;
/// At 1, those noises shift a dipping bed by this many metres of height.
const BROAD_DIP: f32 = 60.0;
const PATCHY_DIP: f32 = 12.0;
/// The size of a bed's faults, in thicknesses of that bed.
const FAULT_SIZE: f32 = 2.2;
/// A gully's profile is scaled by this share of its spacing.
const GULLY_DEPTH_SHARE: f32 = 0.13;
/// The borders of blocks lean by this many metres for each metre of height.
const BLOCK_SHEAR: f32 = 0.4;
/// The share of the relief that shows through loose ground.
const BURIED_SHARE: f32 = 0.3;
/// With no deposits, soil lies on slopes under this gradient, and is up to this many metres thick.
const STEEPEST_SOIL: f32 = 0.3;
const THICKEST_SOIL: f32 = 3.0;

/// The ground at a batch of places, in metres.
#[derive(Clone)]
pub struct Patch {
    pub xs: Row,
    pub zs: Row,
    pub heights: Row,
    /// The rise for a metre along X, and along Z.
    pub slopes: [Row; 2],
    /// The thickness of loose ground, which is negative on bare rock.
    pub cover: Row,
    /// From 0 on a crest to 1 in a river.
    pub flow: Row,
}

/// What varies slowly from place to place, and sets how much of each kind of relief there is.
struct Character {
    broad: Row,
    patchy: Row,
    steepness: Row,
    /// From 0 under loose ground to 1.
    bareness: Row,
    gully_depth: Row,
    /// From 0 where there is soil to 1 on crags.
    rock: Row,
}

impl Character {
    #[inline(always)]
    fn of(patch: &Patch, relief: &Relief, seed: u32) -> Self {
        let broad = noise(patch.places(), Use::Broad.of(seed), BROAD_SIZE);
        let patchy = noise(patch.places(), Use::Hardness.of(seed), PATCHY_SIZE);
        let steepness: Row = row!(|i| patch.steepness(i));
        let bareness: Row = row!(|i| smoothstep(0.35 - patch.cover[i] * 0.1));
        let gully_depth = row!(|i| {
            let softness = clamp(1.1 - broad[i] * 1.8, 0.3, 1.8);
            relief.gullies * softness * smoothstep(steepness[i] * 4.0 - 0.2) * (0.6 + 0.4 * bareness[i])
        });
        let rock = row!(|i| {
            let exposure = steepness[i] + broad[i] * 0.5 + patchy[i] * 0.45 - patch.flow[i] * 0.5 + relief.crags * 0.6;
            smoothstep((exposure - 0.95) * 2.4) * bareness[i]
        });
        Self { broad, patchy, steepness, bareness, gully_depth, rock }
    }
}

#[inline(always)]
fn is_anywhere(shares: &Row) -> bool {
    shares.iter().fold(false, |found, &share| found | (share > 0.0))
}

impl Patch {
    /// Returns level ground at height 0.
    pub fn at(xs: Row, zs: Row) -> Self {
        let blank = [0.0; TILE];
        Self { xs, zs, heights: blank, slopes: [blank; 2], cover: blank, flow: blank }
    }

    #[inline(always)]
    pub fn places(&self) -> [&Row; 2] {
        [&self.xs, &self.zs]
    }

    /// Returns the rise over the run at one of its places.
    #[inline(always)]
    pub(super) fn steepness(&self, i: usize) -> f32 {
        (square(self.slopes[0][i]) + square(self.slopes[1][i])).sqrt()
    }

    /// Covers gentle ground with soil, for land that has had no deposits laid on it.
    #[inline(always)]
    pub(super) fn cover_by_slope(&mut self) {
        self.cover = row!(|i| clamp((STEEPEST_SOIL - self.steepness(i)) * 50.0, -BAREST, THICKEST_SOIL));
    }

    /// Returns the maps `flow` and `sediment` at one of its places.
    #[inline(always)]
    pub fn traces(&self, i: usize) -> [f32; 2] {
        [clamp(self.flow[i], 0.0, 1.0), smoothstep(self.cover[i] * 0.4 + 0.7)]
    }

    /// Lays the relief on the rock, and lets loose ground bury it. What is much over `coarsest` metres is left out.
    pub fn roughen(&mut self, relief: &Relief, seed: u32, coarsest: f32) {
        let smooth = self.heights;
        vectorized!(self.limit_slopes());
        let character = vectorized!(Character::of(self, relief, seed));
        let kept = |size: f32| smoothstep(2.0 - size / coarsest);
        for (octave, &(spacing, steepness)) in (Use::Gullies as u32..).zip(&GULLIES) {
            // Slight gullies have no rills in them.
            let strength = steepness * kept(spacing) * smoothstep(relief.gullies * spacing * 0.3);
            // Rills would make a crag look melted, and a whole hillside of them would look combed.
            let spared = smoothstep(1.5 - spacing / 24.0) * 0.75;
            let depth: Row = row!(|i| character.gully_depth[i]
                * (1.0 - spared * max(character.rock[i], smoothstep(0.6 + character.patchy[i] * 3.0))));
            if strength > 0.0 && is_anywhere(&depth) {
                vectorized!(self.cut_gullies(stream(seed, octave), spacing, strength, &depth));
            }
        }
        for (octave, &thickness) in (Use::Beds as u32..).zip(&BEDS) {
            let outcrops = if relief.ledges > 0.5 { &character.bareness } else { &character.rock };
            if relief.ledges > 0.0 && is_anywhere(outcrops) {
                // A bed takes up about twice its thickness across a slope.
                let bed_seed = stream(seed, octave);
                vectorized!(self.step_ledges(bed_seed, thickness, relief.ledges, kept(thickness * 2.0), &character));
            }
        }
        for (octave, &(side, boldness)) in (Use::Blocks as u32..).zip(&BLOCKS) {
            let strength = boldness * min(relief.crags * 2.0, 0.8 + relief.crags * 0.4) * kept(side);
            if strength > 0.0 && is_anywhere(&character.rock) {
                vectorized!(self.break_blocks(stream(seed, octave), side, strength, &character.rock));
            }
        }
        vectorized!(self.bury(&smooth));
    }

    /// Relief in proportion to the slope of a cliff would stand up in spikes above it.
    #[inline(always)]
    fn limit_slopes(&mut self) {
        let [east, south] = &self.slopes;
        let kept: Row = row!(|i| STEEPEST / max(self.steepness(i), STEEPEST));
        self.slopes = [row!(|i| east[i] * kept[i]), row!(|i| south[i] * kept[i])];
    }

    #[inline(always)]
    pub(super) fn cut_gullies(&mut self, seed: u32, spacing: f32, strength: f32, depth: &Row) {
        let side = spacing * GULLIES_IN_A_CELL;
        let cells = Cells::new(seed, side);
        let [east, south] = &self.slopes;
        let steepness: Row = row!(|i| (east[i] * east[i] + south[i] * south[i] + 1e-8).sqrt());
        let per_steepness: Row = row!(|i| 1.0 / steepness[i]);
        let contour: [Row; 2] = [row!(|i| -south[i] * per_steepness[i]), row!(|i| east[i] * per_steepness[i])];
        let pace = cells.turned([&contour[0], &contour[1]]);
        let spots = cells.locate(self.places());

        // Each corner has stripes of its own phase, which are summed as arrows that turn once for each gully.
        let mut arrows = [[0.0; TILE]; 2];
        for corner in &CORNERS {
            let corner = cells.corner(&spots, *corner);
            let [across, down] = &corner.offsets;
            for i in 0..TILE {
                let weight = fading(across[i]) * fading(down[i]);
                let gullies = (across[i] * pace[0][i] + down[i] * pace[1][i]) * (side * GULLIES_IN_A_CELL);
                let [cosine, sine] =
                    circle(gullies * (0.7 + 0.6 * byte(corner.chances[i], 1)) + byte(corner.chances[i], 0));
                arrows[0][i] += cosine * weight;
                arrows[1][i] += sine * weight;
            }
        }

        // Where the stripes cancel, the gully fades. Elsewhere it has a sharp rib and a nearly sharp bed.
        for i in 0..TILE {
            let size = (arrows[0][i] * arrows[0][i] + arrows[1][i] * arrows[1][i] + 1e-8).sqrt();
            let per_size = 1.0 / size;
            let cosine = clamp(arrows[0][i] * per_size, -1.0, 1.0);
            let profile = (1.0 + cosine).sqrt() - (1.0 - cosine * 0.9).sqrt();
            let wall = strength * depth[i] * min(steepness[i], 1.0) * smoothstep(size * 1.6);
            self.heights[i] += profile * wall * (spacing * GULLY_DEPTH_SHARE);
            // The walls steer the next octave, and the bed carries a stream.
            let lean = clamp(arrows[1][i] * per_size * -2.5, -1.0, 1.0) * wall * 0.75;
            self.slopes[0][i] += contour[0][i] * lean;
            self.slopes[1][i] += contour[1][i] * lean;
            let stream = smoothstep(-profile - 0.45) * min(wall * 4.0, 1.0) * (0.15 + spacing * 0.003);
            self.flow[i] = max(self.flow[i], stream);
        }
    }

    /// Each bed of rock gives a bench and a cliff. Higher ground stays higher, so this dams nothing.
    #[inline(always)]
    fn step_ledges(&mut self, seed: u32, thickness: f32, amount: f32, kept: f32, character: &Character) {
        let Character { broad, patchy, steepness, bareness, rock, .. } = character;
        // Beds that show everywhere lie flat. Others dip, and come and go.
        let everywhere = smoothstep(amount * 2.5 - 1.25);
        let dip = 1.0 - everywhere * 0.9;
        // Thin beds are broken by faults, or they would look like contour lines.
        let faults = noise(self.places(), seed, thickness * FAULT_SIZE);
        let strength = min(amount * 2.0, 0.6 + 0.25 * amount) * kept;
        for i in 0..TILE {
            let dipped_height = self.heights[i] + (broad[i] * BROAD_DIP + patchy[i] * PATCHY_DIP) * dip;
            let (bed, within) = split(dipped_height * (1.0 / thickness) + faults[i] * 0.5 * dip);
            // Chance sets how far up each bed its cliff is, and whether the bed is hard enough to show.
            let chance = of_cell(seed, bed, 0);
            let stepped = smoothstep((within - 0.3 - 0.4 * byte(chance, 0)) * 3.4 + 0.5);
            let hardness = smoothstep(
                byte(chance, 1) * 2.0 - 0.5 + everywhere * thickness * 0.009 + (patchy[i] + faults[i]) * 1.5 * dip,
            );
            let shown = max(rock[i] * smoothstep(steepness[i] * 2.5), everywhere * bareness[i]);
            // A bed that dips is mostly cut into the slope. Built out, it would stand over each crest as a tower.
            let step = min(stepped - within, (stepped - within) * lerp(0.35, 1.0, everywhere));
            self.heights[i] += step * thickness * strength * hardness * shown;
        }
    }

    /// Each cell is a block that is tilted against the slope, so that a broken face lies between it and the next.
    #[inline(always)]
    fn break_blocks(&mut self, seed: u32, side: f32, strength: f32, rock: &Row) {
        let cells = Cells::new(seed, side);
        // Shearing by the height bends the cells' borders.
        let spots = cells.locate([&row!(|i| self.xs[i] + self.heights[i] * BLOCK_SHEAR), &self.zs]);
        let slope = cells.turned([&self.slopes[0], &self.slopes[1]]);
        let mut sums = [0.0; TILE];
        let mut weights = [1e-20; TILE];
        for corner in &CORNERS {
            let corner = cells.corner(&spots, *corner);
            let [across, down] = &corner.offsets;
            for i in 0..TILE {
                let chance = corner.chances[i];
                // The sixth power gives nearly all the say to one corner, which leaves a narrow face between two.
                let nearness = (1.0 - across[i].abs()) * (1.0 - down[i].abs()) * (0.3 + byte(chance, 0)) + 1e-3;
                let weight = (nearness * nearness * nearness) * (nearness * nearness * nearness);
                let uphill = across[i] * slope[0][i] + down[i] * slope[1][i];
                let sideways = down[i] * slope[0][i] - across[i] * slope[1][i];
                let tilt = uphill * (0.15 - 0.85 * byte(chance, 1)) + sideways * (byte(chance, 2) - 0.5) * 0.9;
                sums[i] += (tilt * side + (byte(chance, 3) - 0.5) * 0.25) * weight;
                weights[i] += weight;
            }
        }
        for i in 0..TILE {
            self.heights[i] += sums[i] / weights[i] * (side * strength) * rock[i];
        }
    }

    /// Rock that the relief has cut below the loose ground is covered by it, all but a trace.
    #[inline(always)]
    fn bury(&mut self, smooth: &Row) {
        for (i, smooth) in smooth.iter().enumerate() {
            let relief = self.heights[i] - smooth;
            let rock = relief - max(self.cover[i], 0.0);
            let loose = min(self.cover[i], 0.0) + relief * BURIED_SHARE;
            self.heights[i] = smooth + max(rock, loose);
            self.cover[i] = loose - rock;
        }
    }
}

/// Falls smoothly from 1 at a corner to 0 at the next.
#[inline(always)]
fn fading(offset: f32) -> f32 {
    1.0 - offset * offset * (3.0 - 2.0 * offset.abs())
}
