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
        // Even with no spacing asked for, a little looks more natural. The margin outlasts rounding to f32.
        let spacing = (f64::from(min_spacing) * 1.0005 + 0.002 * f64::from(min_spacing > 0.0)).max(0.4 / wanted.sqrt());
        let cells = Rect::sized(IVec2::ZERO, IVec2::splat(((repeat / spacing) as i32).max(1)));
        let mut buckets = vec![Vec::<DVec2>::new(); cells.area()];
        let mut count = 0;
        let seed_bits = mix(seed as u32 ^ mix((seed >> 32) as u32 ^ 0x5bd1_e995));
        for dart in 0..POINTS as u32 * 40 {
            let at =
                DVec2::from([0, 1].map(|axis| f64::from(mix(mix(seed_bits ^ (dart * 2 + axis)))) / 4_294_967_296.0))
                    * repeat;
            let cell = (at / repeat * cells.max.as_dvec2()).as_ivec2();
            let clear = Rect::around(cell).points().all(|near| {
                let shift = near.div_euclid(cells.max).as_dvec2() * repeat;
                buckets[cells.index(near.rem_euclid(cells.max))]
                    .iter()
                    .all(|other| (other + shift).distance_squared(at) >= spacing * spacing)
            });
            if clear {
                buckets[cells.index(cell)].push(at);
                count += 1;
            }
            if count == POINTS {
                break;
            }
        }
        let across = ((repeat / REGION).ceil() as i32).clamp(1, 16);
        let side = repeat / f64::from(across);
        let regions = Rect::sized(IVec2::ZERO, IVec2::splat(across));
        let mut points = vec![Vec::new(); regions.area()];
        let mut all = buckets.concat();
        all.sort_by_cached_key(|at| {
            ((at / repeat * 16.0).as_ivec2().to_array(), (at / repeat * 32.0).as_ivec2().to_array())
        });
        for at in all {
            let region = (at / side).as_ivec2().min(regions.max - 1);
            points[regions.index(region)].push(at - region.as_dvec2() * side);
        }
        Self { key: (seed, density, min_spacing), across, side, points }
    }

    /// Metres.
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
        terrain.cover(region.as_dvec2() * self.side, (region + 1).as_dvec2() * self.side)
    }

    pub(super) fn region_at(&self, place: DVec2) -> IVec2 {
        Lattice::floor(place / self.side)
    }

    pub(super) fn area(&self, region: IVec2) -> Area {
        Area { low: region.as_dvec2() * self.side, high: (region + 1).as_dvec2() * self.side }
    }

    pub fn distance(&self, region: IVec2, place: DVec2) -> f64 {
        place.clamp(region.as_dvec2() * self.side, (region + 1).as_dvec2() * self.side).distance(place)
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
