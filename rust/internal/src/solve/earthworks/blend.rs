//! Builds one tile: pins its beds and platforms, and blends them into the land and into each other.
//!
//! Each feature works out the change that it would make alone. The changes are averaged by an authority that is
//! infinite on the feature and zero at its reach, so each holds exactly and no step appears between two of them.

use super::bed::Bed;
use super::site::{Site, Stretch, Yard};
use crate::grid::{Lattice, Rect, TILE, Tile};
use crate::math::{clamp, max, min, smoothstep};
use crate::model::diagnostic::Subject;
use crate::simd::vectorized;
use crate::solve::rail::BED_TOLERANCE;
use glam::{DVec3, IVec2, ivec2};
use std::sync::Arc;

/// Metres.
const PLATFORM_TOLERANCE: f32 = 0.0005;
static WHOLE: Tile<f32> = [[1.0; TILE]; TILE];

/// Two features that pin one sample to different heights.
#[derive(Clone, Copy, Debug)]
pub struct Clash {
    pub winner: Subject,
    pub loser: Subject,
    /// Metres.
    pub gap: f32,
    pub position: DVec3,
}

pub struct Built {
    pub ground: Arc<Tile<f32>>,
    pub pins: [u64; TILE],
    /// The worst for each pair of features.
    pub clashes: Vec<Clash>,
}

/// What one feature asks of a tile.
struct Demand<'a> {
    subject: Subject,
    /// Metres beyond the pinned samples. Zero or less on them.
    beyond: Tile<f32>,
    height: &'a Tile<f32>,
    /// The share of it that is left, beyond the end of its earthworks.
    kept: &'a Tile<f32>,
    /// Metres from the pinned samples to untouched land.
    width: f32,
    strength: f32,
    side_slope: f32,
}

struct Canvas<'a> {
    land: &'a Tile<f32>,
    lattice: &'a Lattice,
    key: IVec2,
    changes: Tile<f32>,
    authority: Tile<f32>,
    pinned: Tile<f32>,
    /// For each pinned sample, the place of its feature in `subjects`.
    owners: Tile<u32>,
    subjects: Vec<Subject>,
    pins: [u64; TILE],
    clashes: Vec<Clash>,
}

pub fn build(site: &Site, land: &Arc<Tile<f32>>, lattice: &Lattice, key: IVec2) -> Built {
    let blank = [[0.0; TILE]; TILE];
    let mut canvas = Canvas {
        land,
        lattice,
        key,
        changes: blank,
        authority: blank,
        pinned: blank,
        owners: [[0; TILE]; TILE],
        subjects: Vec::new(),
        pins: [0; TILE],
        clashes: Vec::new(),
    };
    let beds: Vec<_> =
        site.stretches.iter().map(|stretch| (stretch, Bed::new(stretch, lattice.spacing.x as f32))).collect();
    // The first to pin a sample keeps it, so this order is the precedence.
    for yard in &site.yards {
        canvas.add_platform(yard, &beds);
    }
    for (stretch, bed) in &beds {
        canvas.add(&Demand {
            subject: stretch.subject,
            beyond: bed.distance.map(|row| row.map(|distance| distance - stretch.pinned_width)),
            height: &bed.height,
            kept: bed.kept.as_deref().unwrap_or(&WHOLE),
            width: stretch.radius - stretch.pinned_width,
            strength: stretch.strength,
            side_slope: stretch.side_slope,
        });
    }
    let ground = vectorized!(canvas.heights());
    let untouched = bytemuck::bytes_of(&ground) == bytemuck::bytes_of(&**land);
    Built {
        ground: if untouched { land.clone() } else { Arc::new(ground) },
        pins: canvas.pins,
        clashes: canvas.clashes,
    }
}

impl Canvas<'_> {
    fn add_platform(&mut self, yard: &Yard, beds: &[(&Stretch, Bed)]) {
        let (platform, margin) = (&yard.platform, self.lattice.diagonal());
        let (subject, first) = (Subject::Station(platform.station), Rect::of_tile(self.key).min);
        let width = (platform.blend_distance - margin).max(1e-3) as f32;
        let mut beyond = [[0.0; TILE]; TILE];
        vectorized!(for (z, row) in (0..).zip(&mut beyond) {
            for (x, beyond) in (0..).zip(row) {
                *beyond = (platform.distance(self.lattice.position(first + ivec2(x, z))) - margin) as f32;
            }
        });
        // A lookout lets go of a strip beside each bed that crosses it, about as wide as the step is high.
        for (stretch, bed) in beds.iter().filter(|(stretch, _)| yard.yields_to.contains(&stretch.subject)) {
            for (z, x) in (0..TILE).flat_map(|z| (0..TILE).map(move |x| (z, x))) {
                let (off_bed, gap) =
                    (bed.distance[z][x] - stretch.pinned_width, (bed.height[z][x] - platform.height).abs());
                let strip = min(gap * 1.5, stretch.radius - stretch.pinned_width);
                if off_bed < strip && gap > PLATFORM_TOLERANCE && bed.kept.as_ref().is_none_or(|kept| kept[z][x] > 0.0)
                {
                    if beyond[z][x] <= 0.0 {
                        self.clash(stretch.subject, subject, gap, [x, z], bed.height[z][x]);
                    }
                    beyond[z][x] = max(beyond[z][x], width * 0.9 * (1.0 - max(off_bed, 0.0) / strip));
                }
            }
        }
        self.add(&Demand {
            subject,
            beyond,
            height: &[[platform.height; TILE]; TILE],
            kept: &WHOLE,
            width,
            strength: 1.0,
            side_slope: 0.0,
        });
    }

    fn add(&mut self, demand: &Demand) {
        if demand.side_slope > 0.0 {
            let rounding = self.lattice.spacing.x as f32 * 1.5;
            vectorized!(self.blend(
                demand,
                #[inline(always)]
                |depth, beyond, _| depth - face(demand, rounding, depth, beyond)
            ));
        } else {
            vectorized!(self.blend(
                demand,
                #[inline(always)]
                |depth, _, share| depth * share
            ));
        }
        if demand.strength == 1.0 {
            self.pin(demand);
        }
    }

    /// `moved` gives how far the land moves, from its distance to the feature's height, the distance beyond the
    /// pinned samples, and the smooth share that is left there.
    #[inline(always)]
    fn blend(&mut self, demand: &Demand, moved: impl Fn(f32, f32, f32) -> f32) {
        for z in 0..TILE {
            for x in 0..TILE {
                let beyond = clamp(demand.beyond[z][x], 0.0, demand.width);
                let (gone, wanted) = (smoothstep(beyond / demand.width), demand.height[z][x] - self.land[z][x]);
                let strength = demand.strength * demand.kept[z][x];
                let change = moved(wanted.abs(), beyond, 1.0 - gone).copysign(wanted) * strength;
                let authority = (1.0 - gone) * strength / (gone * strength + (1.0 - strength) + 1e-9);
                self.changes[z][x] += change * authority;
                self.authority[z][x] += authority;
            }
        }
    }

    fn pin(&mut self, demand: &Demand) {
        let owner = self.subjects.len() as u32;
        self.subjects.push(demand.subject);
        for z in 0..TILE {
            let (beyond, kept) = (&demand.beyond[z], &demand.kept[z]);
            let mut wanted = vectorized!(
                (0..TILE).fold(0u64, |bits, x| bits | u64::from((beyond[x] <= 0.0) & (kept[x] == 1.0)) << x)
            );
            while wanted != 0 {
                let x = wanted.trailing_zeros() as usize;
                wanted &= wanted - 1;
                let (height, held) = (demand.height[z][x], self.pinned[z][x]);
                if self.pins[z] >> x & 1 == 0 {
                    self.pins[z] |= 1 << x;
                    (self.pinned[z][x], self.owners[z][x]) = (height, owner);
                } else {
                    let winner = self.subjects[self.owners[z][x] as usize];
                    self.clash(winner, demand.subject, (height - held).abs(), [x, z], held);
                }
            }
        }
    }

    fn clash(&mut self, winner: Subject, loser: Subject, gap: f32, [x, z]: [usize; 2], height: f32) {
        let sample = Rect::of_tile(self.key).min + ivec2(x as i32, z as i32);
        let tolerance = if matches!(loser, Subject::Station(_)) { PLATFORM_TOLERANCE } else { BED_TOLERANCE };
        // A line that runs over itself is reported when it is solved.
        if gap <= tolerance || winner == loser || !self.lattice.rect().contains(sample) {
            return;
        }
        let at = self.lattice.position(sample);
        let clash = Clash { winner, loser, gap, position: DVec3::new(at.x, height.into(), at.y) };
        match self.clashes.iter_mut().find(|known| (known.winner, known.loser) == (winner, loser)) {
            Some(known) if known.gap < gap => *known = clash,
            Some(_) => {}
            None => self.clashes.push(clash),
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
fn face(demand: &Demand, rounding: f32, depth: f32, beyond: f32) -> f32 {
    let rounding = min(rounding, demand.width / 3.0);
    let shoulder = min(beyond, rounding);
    let run = shoulder * shoulder / (2.0 * rounding) + (beyond - shoulder);
    let slope = max(demand.side_slope, depth / (demand.width - 1.5 * rounding));
    let (rise, toe) = (slope * run, min(min(slope * min(run, rounding), depth), slope * rounding));
    let overlap = max(toe - (rise - depth).abs(), 0.0);
    min(rise, depth) - overlap * overlap / max(4.0 * toe, 1e-20)
}
