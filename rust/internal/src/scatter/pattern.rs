//! Candidate places that keep their distance: darts thrown on a square that wraps round, repeated without end.

use crate::geometry::Area;
use crate::grid::{Lattice, Rect};
use crate::math::mix;
use glam::{DVec2, IVec2};

/// Candidates in one repeat.
const POINTS: usize = 4096;
/// The most darts that fit in a square of the spacing's side before throwing stalls.
const PACKING: f64 = 0.6;
/// A region, which is drawn and culled as one, is at most this many metres wide unless props are very sparse.
const REGION: f64 = 256.0;
const MOST_REGIONS_ACROSS: i32 = 16;
/// Throwing gives up after this many darts for each candidate.
const DARTS_PER_POINT: u32 = 40;
/// Even with no spacing asked for, candidates keep this share of their mean distance, which looks more natural.
const NATURAL_SPACING: f64 = 0.4;
/// A spacing is widened by this factor and these metres, so that it outlasts rounding to `f32`.
const SPACING_FACTOR: f64 = 1.0005;
const SPACING_MARGIN: f64 = 0.002;

pub struct Pattern {
    /// The seed, the density and the spacing that it was made for.
    pub key: (i64, f32, f32),
    /// Regions along the side of one repeat, and each one's side in metres.
    across: i32,
    side: f64,
    /// Each region's candidates from its own corner, in an order that keeps neighbours together.
    points: Vec<Vec<DVec2>>,
}

impl Pattern {
    pub fn new(seed: i64, density: f32, min_spacing: f32) -> Self {
        let wanted = f64::from(density).clamp(1e-7, PACKING / f64::from(min_spacing * min_spacing).clamp(1e-9, 1e6));
        let repeat = (POINTS as f64 / wanted).sqrt();
        let asked = f64::from(min_spacing) * SPACING_FACTOR + SPACING_MARGIN * f64::from(min_spacing > 0.0);
        let spacing = asked.max(NATURAL_SPACING / wanted.sqrt());
        let across = ((repeat / REGION).ceil() as i32).clamp(1, MOST_REGIONS_ACROSS);
        let side = repeat / f64::from(across);
        let regions = Rect::sized(IVec2::ZERO, IVec2::splat(across));
        let mut points = vec![Vec::new(); regions.area()];
        let mut all = throw_darts(seed, repeat, spacing);
        // Sorting by a coarse grid and then by a finer one keeps neighbours together.
        all.sort_by_cached_key(|at| {
            ((at / repeat * 16.0).as_ivec2().to_array(), (at / repeat * 32.0).as_ivec2().to_array())
        });
        for at in all {
            let region = (at / side).as_ivec2().min(regions.max - 1);
            points[regions.index(region)].push(at - region.as_dvec2() * side);
        }
        Self { key: (seed, density, min_spacing), across, side, points }
    }

    /// Returns a region's side in metres.
    pub fn region_side(&self) -> f64 {
        self.side
    }

    pub(super) fn candidates_per_region(&self) -> f64 {
        self.points.iter().map(Vec::len).sum::<usize>() as f64 / self.points.len() as f64
    }

    /// Candidates per square metre.
    pub(super) fn density(&self) -> f32 {
        (self.candidates_per_region() / (self.side * self.side)) as f32
    }

    /// The regions that a box touches.
    pub fn regions(&self, low: DVec2, high: DVec2) -> Rect {
        Rect::new(Lattice::floor(low / self.side), Lattice::floor(high / self.side) + 1)
    }

    /// A terrain's samples in and around a region.
    pub fn samples(&self, region: IVec2, terrain: &Lattice) -> Rect {
        let Area { low, high } = self.area(region);
        terrain.cover(low, high)
    }

    pub(super) fn region_at(&self, place: DVec2) -> IVec2 {
        Lattice::floor(place / self.side)
    }

    pub(super) fn area(&self, region: IVec2) -> Area {
        Area { low: region.as_dvec2() * self.side, high: (region + 1).as_dvec2() * self.side }
    }

    pub fn distance(&self, region: IVec2, place: DVec2) -> f64 {
        let Area { low, high } = self.area(region);
        place.clamp(low, high).distance(place)
    }

    pub(super) fn candidate(&self, region: IVec2, index: usize) -> Option<DVec2> {
        self.candidates(region).nth(index)
    }

    pub(super) fn candidates(&self, region: IVec2) -> impl Iterator<Item = DVec2> {
        let repeat = region.rem_euclid(IVec2::splat(self.across));
        self.points[(repeat.y * self.across + repeat.x) as usize]
            .iter()
            .map(move |at| region.as_dvec2() * self.side + at)
    }
}

/// Returns up to [`POINTS`] places that are `spacing` apart, on a square of side `repeat` that wraps round.
///
/// This is Poisson-disc sampling by dart throwing. A bucket is at least the spacing wide, so nine are tested.
fn throw_darts(seed: i64, repeat: f64, spacing: f64) -> Vec<DVec2> {
    let cells = Rect::sized(IVec2::ZERO, IVec2::splat(((repeat / spacing) as i32).max(1)));
    let mut buckets = vec![Vec::<DVec2>::new(); cells.area()];
    let mut count = 0;
    let seed_bits = mix(seed as u32 ^ mix((seed >> 32) as u32 ^ 0x5bd1_e995));
    for dart in 0..POINTS as u32 * DARTS_PER_POINT {
        let share_along = |axis: u32| f64::from(mix(mix(seed_bits ^ (dart * 2 + axis)))) / 4_294_967_296.0;
        let at = DVec2::new(share_along(0), share_along(1)) * repeat;
        let cell = (at / repeat * cells.max.as_dvec2()).as_ivec2();
        let is_clear = Rect::around(cell).points().all(|near| {
            let shift = near.div_euclid(cells.max).as_dvec2() * repeat;
            let bucket = &buckets[cells.index(near.rem_euclid(cells.max))];
            bucket.iter().all(|other| (other + shift).distance_squared(at) >= spacing * spacing)
        });
        if is_clear {
            buckets[cells.index(cell)].push(at);
            count += 1;
        }
        if count == POINTS {
            break;
        }
    }
    buckets.concat()
}
