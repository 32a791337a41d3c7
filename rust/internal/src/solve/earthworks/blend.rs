//! Builds one tile: pins its beds and pads, and blends them into the land and into each other.
//!
//! Each footprint works out the change that it would make alone. The changes are averaged by an authority that is
//! infinite on the footprint and zero at its reach, so each holds exactly and no step appears between two of them.

use super::bed::Bed;
use super::site::{PadPart, Site, Stretch};
use crate::grid::{Lattice, Rect, TILE, Tile};
use crate::math::{clamp, max, min, smoothstep, soft_min};
use crate::simd::vectorized;
use crate::solve::footprint::{BED_TOLERANCE, Effect, PAD_TOLERANCE};
use glam::{IVec2, ivec2};
use std::sync::Arc;

/// The shoulder and the toe of a straight face are rounded over this many cells.
const ROUNDING_CELLS: f32 = 1.5;
/// A pad that gives way to a bed leaves this many metres beside it for each metre between their heights.
const STRIP_RUN: f32 = 1.5;
/// On the strip beside such a bed, the pad counts as up to this share of its blend away.
const STRIP_BLEND_SHARE: f32 = 0.9;
static WHOLE: Tile<f32> = [[1.0; TILE]; TILE];

/// Two of a site's owners that want one sample at different heights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contest {
    pub winner: usize,
    pub loser: usize,
}

pub struct Built {
    pub ground: Arc<Tile<f32>>,
    pub pins: [u64; TILE],
    pub contests: Vec<Contest>,
}

/// What one footprint asks of a tile.
struct Demand<'a> {
    owner: usize,
    /// Metres beyond the pinned samples. Zero or less on them.
    beyond: Tile<f32>,
    height: &'a Tile<f32>,
    /// The share of it that is left, beyond the end of its earthworks.
    kept: &'a Tile<f32>,
    /// Metres from the pinned samples to untouched land.
    width: Tile<f32>,
    /// The samples that it pins only if no other wants them.
    yielding: [u64; TILE],
    strength: f32,
    side_slope: f32,
    effect: Effect,
    /// The metres by which another may hold its samples off their height.
    tolerance: f32,
}

/// A tile while footprints are added to it.
struct Blender<'a> {
    land: &'a Tile<f32>,
    lattice: &'a Lattice,
    key: IVec2,
    changes: Tile<f32>,
    authority: Tile<f32>,
    pinned: Tile<f32>,
    owners: Tile<u32>,
    pins: [u64; TILE],
    /// The pins that a later footprint may take over.
    loose_pins: [u64; TILE],
    contests: Vec<Contest>,
}

pub fn build(site: &Site, land: &Arc<Tile<f32>>, lattice: &Lattice, key: IVec2) -> Built {
    if *site == Site::default() {
        return Built { ground: land.clone(), pins: [0; TILE], contests: Vec::new() };
    }
    let blank = [[0.0; TILE]; TILE];
    let mut blender = Blender {
        land,
        lattice,
        key,
        changes: blank,
        authority: blank,
        pinned: blank,
        owners: [[0; TILE]; TILE],
        pins: [0; TILE],
        loose_pins: [0; TILE],
        contests: Vec::new(),
    };
    let cell = lattice.spacing.x as f32;
    let beds: Vec<_> = site.stretches.iter().map(|stretch| (stretch, Bed::new(stretch, cell))).collect();
    // The first to pin a sample keeps it, so this order is the precedence.
    for part in &site.pads {
        blender.add_pad(part, &beds);
    }
    for (stretch, bed) in &beds {
        blender.add_bed(stretch, bed);
    }
    let ground = vectorized!(blender.heights());
    let is_untouched = bytemuck::bytes_of(&ground) == bytemuck::bytes_of(&**land);
    let ground = if is_untouched { land.clone() } else { Arc::new(ground) };
    Built { ground, pins: blender.pins, contests: blender.contests }
}

impl Blender<'_> {
    fn add_pad(&mut self, part: &PadPart, beds: &[(&Stretch, Bed)]) {
        let pad = &*part.pad;
        let margin = self.lattice.diagonal();
        let first = Rect::of_tile(self.key).min;
        let width = (pad.blend_distance - margin).max(1e-3) as f32;
        let mut beyond = [[0.0; TILE]; TILE];
        vectorized!(for (z, row) in (0..).zip(&mut beyond) {
            for (x, beyond) in (0..).zip(row) {
                *beyond = (pad.distance(self.lattice.position(first + ivec2(x, z))) - margin) as f32;
            }
        });
        // The pad lets go of each bed that it gives way to, and of a strip in which the ground can climb to it.
        for (stretch, bed) in beds.iter().filter(|(stretch, _)| part.gives_way_to.contains(&stretch.owner)) {
            for (z, x) in (0..TILE).flat_map(|z| (0..TILE).map(move |x| (z, x))) {
                let off_bed = bed.distance[z][x] - bed.pinned_width[z][x];
                let gap = (bed.height[z][x] - pad.height).abs();
                let strip = min(gap * STRIP_RUN, stretch.radius - bed.pinned_width[z][x]);
                if off_bed < strip && gap > PAD_TOLERANCE && bed.kept.as_ref().is_none_or(|kept| kept[z][x] > 0.0) {
                    if beyond[z][x] <= 0.0 {
                        self.note(Contest { winner: stretch.owner, loser: part.owner });
                    }
                    beyond[z][x] = max(beyond[z][x], width * STRIP_BLEND_SHARE * (1.0 - max(off_bed, 0.0) / strip));
                }
            }
        }
        self.add(&mut Demand {
            owner: part.owner,
            beyond,
            height: &[[pad.height; TILE]; TILE],
            kept: &WHOLE,
            width: [[width; TILE]; TILE],
            yielding: [0; TILE],
            strength: 1.0,
            side_slope: 0.0,
            effect: pad.effect,
            tolerance: PAD_TOLERANCE,
        });
    }

    fn add_bed(&mut self, stretch: &Stretch, bed: &Bed) {
        let mut demand = Demand {
            owner: stretch.owner,
            beyond: bed.distance,
            height: &bed.height,
            kept: bed.kept.as_deref().unwrap_or(&WHOLE),
            width: bed.pinned_width,
            yielding: bed.past_joined_ends,
            strength: stretch.strength,
            side_slope: stretch.side_slope,
            effect: stretch.effect,
            // A bed is a little off where it bends, so a smaller difference than its tolerance can take it past that.
            tolerance: BED_TOLERANCE * 0.25,
        };
        for (beyond, width) in demand.beyond.as_flattened_mut().iter_mut().zip(demand.width.as_flattened_mut()) {
            *beyond -= *width;
            *width = stretch.radius - *width;
        }
        self.add(&mut demand);
    }

    fn add(&mut self, demand: &mut Demand) {
        if demand.effect != Effect::Holds {
            self.leave_out_forbidden(demand);
        }
        if demand.side_slope > 0.0 {
            let rounding = self.lattice.spacing.x as f32 * ROUNDING_CELLS;
            vectorized!(self.blend(
                demand,
                #[inline(always)]
                |depth, beyond, width, _| depth - face(demand.side_slope, width, rounding, depth, beyond)
            ));
        } else {
            vectorized!(self.blend(
                demand,
                #[inline(always)]
                |depth, _, _, share| depth * share
            ));
        }
        if demand.strength == 1.0 {
            self.pin(demand);
        }
    }

    /// Puts the samples that it would move the wrong way out of its reach.
    fn leave_out_forbidden(&self, demand: &mut Demand) {
        for (z, x) in (0..TILE).flat_map(|z| (0..TILE).map(move |x| (z, x))) {
            let would_fill = demand.height[z][x] > self.land[z][x];
            if would_fill == (demand.effect == Effect::OnlyCuts) {
                demand.beyond[z][x] = demand.width[z][x];
            }
        }
    }

    /// `moved` gives how far the land moves, from its distance to the footprint's height, the distance beyond the
    /// pinned samples, the width of the blend, and the smooth share that is left there.
    #[inline(always)]
    fn blend(&mut self, demand: &Demand, moved: impl Fn(f32, f32, f32, f32) -> f32) {
        for z in 0..TILE {
            for x in 0..TILE {
                let width = demand.width[z][x];
                let beyond = clamp(demand.beyond[z][x], 0.0, width);
                let gone = smoothstep(beyond / width);
                let wanted = demand.height[z][x] - self.land[z][x];
                let strength = demand.strength * demand.kept[z][x];
                let change = moved(wanted.abs(), beyond, width, 1.0 - gone).copysign(wanted) * strength;
                let authority = (1.0 - gone) * strength / (gone * strength + (1.0 - strength) + 1e-9);
                self.changes[z][x] += change * authority;
                self.authority[z][x] += authority;
            }
        }
    }

    fn pin(&mut self, demand: &Demand) {
        for z in 0..TILE {
            let beyond = &demand.beyond[z];
            let kept = &demand.kept[z];
            let mut wanted = vectorized!(
                (0..TILE).fold(0u64, |bits, x| bits | u64::from((beyond[x] <= 0.0) & (kept[x] == 1.0)) << x)
            );
            let free = !self.pins[z] | self.loose_pins[z] & !demand.yielding[z];
            self.pins[z] |= wanted;
            self.loose_pins[z] = self.loose_pins[z] & !(wanted & free) | wanted & free & demand.yielding[z];
            while wanted != 0 {
                let x = wanted.trailing_zeros() as usize;
                wanted &= wanted - 1;
                if free >> x & 1 == 1 {
                    self.pinned[z][x] = demand.height[z][x];
                    self.owners[z][x] = demand.owner as u32;
                } else if (demand.height[z][x] - self.pinned[z][x]).abs() > demand.tolerance {
                    self.note(Contest { winner: self.owners[z][x] as usize, loser: demand.owner });
                }
            }
        }
    }

    fn note(&mut self, contest: Contest) {
        if contest.winner != contest.loser && !self.contests.contains(&contest) {
            self.contests.push(contest);
        }
    }

    #[inline(always)]
    fn heights(&self) -> Tile<f32> {
        let mut heights = *self.land;
        for (z, row) in heights.iter_mut().enumerate() {
            for (x, height) in row.iter_mut().enumerate() {
                let change = self.changes[z][x] / max(self.authority[z][x], 1e-30);
                let blended = if change == 0.0 { *height } else { *height + change };
                *height = if self.pins[z] >> x & 1 == 1 { self.pinned[z][x] } else { blended };
            }
        }
        heights
    }
}

/// How far a straight face has got from the bed toward land that is `depth` away. The shoulder and the toe are
/// rounded over `rounding` metres, since a sharp edge that crosses the grid at an angle would show as saw teeth.
#[inline(always)]
fn face(side_slope: f32, width: f32, rounding: f32, depth: f32, beyond: f32) -> f32 {
    let rounding = min(rounding, width / 3.0);
    let shoulder = min(beyond, rounding);
    let run = shoulder * shoulder / (2.0 * rounding) + (beyond - shoulder);
    let slope = max(side_slope, depth / (width - 1.5 * rounding));
    let rise = slope * run;
    let toe = min(min(slope * min(run, rounding), depth), slope * rounding);
    soft_min(rise, depth, toe)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::footprint::{Outline, Pad};
    use crate::solve::memo::Memo;
    use glam::DVec2;

    #[test]
    fn a_footprint_moves_the_ground_only_in_the_ways_that_its_effect_allows() {
        let lattice = Lattice::centred(IVec2::splat(64), DVec2::ONE);
        let slope = Arc::new([std::array::from_fn(|x| x as f32); TILE]);
        let heights_on_pad = |effect| {
            let pad = Pad {
                centre: DVec2::ZERO,
                axis: DVec2::X,
                outline: Outline::Rounded { half_size: DVec2::ZERO, radius: 10.0 },
                height: 32.0,
                blend_distance: 10.0,
                yard_radius: 0.0,
                effect,
                gives_way: false,
            };
            let pads = vec![PadPart { owner: 0, pad: Memo::new(pad, None), gives_way_to: Vec::new() }];
            let built = build(&Site { pads, stretches: Vec::new() }, &slope, &lattice, IVec2::ZERO);
            [built.ground[32][27], built.ground[32][37]]
        };
        assert_eq!(heights_on_pad(Effect::Holds), [32.0, 32.0]);
        assert_eq!(heights_on_pad(Effect::OnlyCuts), [27.0, 32.0]);
        assert_eq!(heights_on_pad(Effect::OnlyFills), [32.0, 37.0]);
    }
}
