//! Cuts the ground into the squares of a quadtree, each of which is drawn, or collided with, as one.

use super::placements::Placements;
use crate::geometry::Area;
use crate::grid::{Lattice, Rect};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles, ivec2};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// No square is more than two to this power regions wide.
pub(super) const TOP_LEVEL: i32 = 6;
/// No square that is drawn is less than two to this power regions wide.
const LEAST_DRAWN_LEVEL: i32 = -4;
/// A square that has been split stays so until the viewer is this many of its sides away. It splits at one.
const MERGING_SIDES: f64 = 1.25;
/// The most props in one body, unless a small part of a region has more. Changing one rebuilds the body's whole tree.
const MOST_IN_BODY: usize = 1100;
/// The fewest and the most candidates in a square that is drawn.
const DRAWN_CANDIDATES: [f64; 2] = [8.0, 20_000.0];

/// At level 0 it is a region, and each level above is twice as wide. Those of one level are ordered row after row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    pub level: i32,
    z: i32,
    x: i32,
}

impl Square {
    fn new(level: i32, at: IVec2) -> Self {
        Self { level, z: at.y, x: at.x }
    }

    pub fn of_region(region: IVec2) -> Self {
        Self::new(0, region)
    }

    pub fn at(self) -> IVec2 {
        ivec2(self.x, self.z)
    }

    fn within(self, level: i32) -> Self {
        Self::new(level, self.at() >> (level - self.level))
    }

    /// Returns itself, and then each larger square that it lies in.
    pub(super) fn lineage(self) -> impl Iterator<Item = Self> {
        (self.level..=TOP_LEVEL).map(move |level| self.within(level))
    }

    fn quarters(self) -> [Self; 4] {
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|step| Self::new(self.level - 1, self.at() * 2 + step))
    }

    pub fn overlaps(self, other: Self) -> bool {
        let level = self.level.max(other.level);
        self.within(level) == other.within(level)
    }

    /// Returns the regions that it covers, or the one that it lies in.
    pub(super) fn regions(self) -> Rect {
        let level = self.level.max(0);
        Rect::sized(self.within(level).at() << level, IVec2::ONE << level)
    }

    pub fn side(self, region_side: f64) -> f64 {
        libm::ldexp(region_side, self.level)
    }

    fn area(self, region_side: f64) -> Area {
        let side = self.side(region_side);
        Area { low: self.at().as_dvec2() * side, high: (self.at() + 1).as_dvec2() * side }
    }

    /// Whether a prop of one of its regions is its own. A prop that rounding has put outside its region is some square's.
    pub fn holds(self, place: DVec2, region_side: f64) -> bool {
        if self.level >= 0 {
            return true;
        }
        let first = self.within(0).at() << -self.level;
        let last = first + (1 << -self.level) - 1;
        Lattice::floor(place / self.side(region_side)).clamp(first, last) == self.at()
    }
}

impl Placements {
    /// Returns the least and the greatest level at which props are drawn, given the sides that would suit, in metres.
    pub fn levels_between(&self, sides: [f64; 2]) -> [i32; 2] {
        let pattern = self.pattern();
        let [lowest, highest] = DRAWN_CANDIDATES.map(|count| libm::log2(count / pattern.candidates_per_region()) / 2.0);
        let [least, greatest] = sides.map(|side| libm::log2(side / pattern.region_side()));
        let greatest = (greatest.min(highest).floor() as i32).clamp(0, TOP_LEVEL);
        [(least.max(lowest).round() as i32).clamp(LEAST_DRAWN_LEVEL, greatest), greatest]
    }

    /// Returns the squares to draw, nearest first. None but the smallest is nearer to an eye than it is wide. With no eyes,
    /// they are the regions.
    pub fn squares_to_draw(&self, eyes: &[DVec3], levels: [i32; 2], was_split: impl Fn(Square) -> bool) -> Vec<Square> {
        let [least, greatest] = if eyes.is_empty() { [0, 0] } else { levels };
        let side = self.pattern().region_side();
        self.cut(greatest, eyes, |square, extent| {
            let sides = if was_split(square) { MERGING_SIDES } else { 1.0 };
            square.level > least && extent.distance(square.area(side), eyes) < square.side(side) * sides
        })
    }

    /// Returns the squares that have a body each, nearest first. They are as few as keeps each body small.
    pub fn squares_to_collide(&self, eyes: &[DVec3]) -> Vec<Square> {
        self.cut(TOP_LEVEL, eyes, |square, extent| extent.count >> (-2 * square.level).max(0) > MOST_IN_BODY)
    }

    fn cut(&self, top: i32, eyes: &[DVec3], splits: impl Fn(Square, Extent) -> bool) -> Vec<Square> {
        let mut extents = FxHashMap::<Square, Extent>::default();
        let mut roots = BTreeSet::new();
        for (key, region) in self.regions().filter(|(_, region)| !region.props.is_empty()) {
            let of_region = Extent { count: region.props.len(), heights: region.heights };
            for level in 0..=top {
                extents
                    .entry(key.within(level))
                    .and_modify(|extent| *extent = extent.with(of_region))
                    .or_insert(of_region);
            }
            roots.insert(key.within(top));
        }
        let mut waiting: Vec<_> = roots.into_iter().rev().collect();
        let mut leaves = Vec::new();
        while let Some(square) = waiting.pop() {
            let Some(&extent) = extents.get(&square.within(square.level.max(0))) else { continue };
            if splits(square, extent) {
                waiting.extend(square.quarters());
            } else {
                leaves.push((extent.distance(square.area(self.pattern().region_side()), eyes) as u64, square));
            }
        }
        leaves.sort_unstable();
        leaves.into_iter().map(|(_, square)| square).collect()
    }
}

/// How many props some regions have, and the lowest and the highest of their feet.
#[derive(Clone, Copy)]
struct Extent {
    count: usize,
    heights: [f32; 2],
}

impl Extent {
    fn with(self, other: Self) -> Self {
        let heights = [self.heights[0].min(other.heights[0]), self.heights[1].max(other.heights[1])];
        Self { count: self.count + other.count, heights }
    }

    fn distance(self, area: Area, eyes: &[DVec3]) -> f64 {
        let from = |eye: &DVec3| {
            let rise = (f64::from(self.heights[0]) - eye.y).max(eye.y - f64::from(self.heights[1])).max(0.0);
            (eye.xz().clamp(area.low, area.high) - eye.xz()).extend(rise).length()
        };
        eyes.iter().map(from).fold(f64::INFINITY, f64::min)
    }
}
