//! A chain of segments in plan, indexed so that a question about one place costs the same however long it is.

use super::{Area, AreaIndex, Segment};
use glam::DVec2;
use std::ops::Range;

#[derive(Debug, PartialEq)]
pub struct Polyline {
    pub segments: Vec<Segment>,
    /// Whether the last segment ends where the first starts.
    pub closed: bool,
    pub area: Area,
    /// The area of each block of [`Self::BLOCK`] segments.
    blocks: AreaIndex,
}

/// The point of a polyline that is nearest to some position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Foot {
    pub segment: usize,
    /// The way along that segment, from 0 to 1.
    pub across: f64,
    /// Metres from the position.
    pub distance: f64,
}

impl Foot {
    pub fn nearest_point(&self) -> usize {
        self.segment + usize::from(self.across > 0.5)
    }

    /// Interpolates values that are given at the polyline's points.
    pub fn interpolate(&self, value_at: impl Fn(usize) -> f64) -> f64 {
        let start = value_at(self.segment);
        start + (value_at(self.segment + 1) - start) * self.across
    }
}

impl Polyline {
    /// Segments that share a box in the index.
    pub const BLOCK: usize = 16;

    /// There must be two or more points. When closed, the last repeats the first.
    pub fn new(points: &[DVec2], closed: bool) -> Self {
        let segments: Vec<_> = points.windows(2).map(|pair| Segment::new(pair[0], pair[1])).collect();
        let block_area = |first: usize| Area::around(points[first..].iter().take(Self::BLOCK + 1).copied());
        let blocks = AreaIndex::new((0..segments.len()).step_by(Self::BLOCK).map(block_area).collect());
        Self { segments, closed, area: Area::around(points.iter().copied()), blocks }
    }

    pub fn block_segments(&self, block: usize) -> Range<usize> {
        block * Self::BLOCK..((block + 1) * Self::BLOCK).min(self.segments.len())
    }

    pub fn block_area(&self, block: usize) -> Area {
        self.blocks.areas()[block]
    }

    /// Returns the blocks that reach into an area, in order.
    pub fn blocks_near(&self, area: Area) -> Vec<usize> {
        self.blocks.overlapping_in_order(area)
    }

    /// Returns, in order, every segment that reaches into an area, and some beside them.
    pub fn segments_near(&self, area: Area) -> impl Iterator<Item = usize> {
        self.blocks_near(area).into_iter().flat_map(|block| self.block_segments(block))
    }

    /// Like [`Self::segments_near`], in no fixed order and with no allocation.
    pub fn any_segments_near(&self, area: Area) -> impl Iterator<Item = usize> {
        self.blocks.overlapping(area).flat_map(|block| self.block_segments(block))
    }

    /// Returns every segment within `reach` metres of a position, and some beside them, in no fixed order.
    pub fn segments_within(&self, position: DVec2, reach: f64) -> impl Iterator<Item = usize> {
        let blocks = self.blocks.nearest_first(position).take_while(move |&(_, distance)| distance <= reach);
        blocks.flat_map(|(block, _)| self.block_segments(block))
    }

    pub fn foot_on(&self, segment: usize, position: DVec2) -> Foot {
        let piece = &self.segments[segment];
        Foot { segment, across: piece.across(position), distance: piece.offset(position).length() }
    }

    /// Returns the nearest point on the segments that count, if one is within `reach` metres.
    pub fn nearest(&self, position: DVec2, reach: f64, counts: impl Fn(usize) -> bool) -> Option<Foot> {
        let square = |segment: usize| match counts(segment) {
            true => self.segments[segment].offset(position).length_squared(),
            false => f64::INFINITY,
        };
        Some(self.foot_on(self.least(position, reach, square)?, position))
    }

    /// Returns the segment for which a squared distance is least, if that distance is within `reach`. The distance may
    /// be any that is no shorter than the one in plan. Of equals, the first is chosen.
    pub fn least(&self, position: DVec2, reach: f64, square_of: impl Fn(usize) -> f64) -> Option<usize> {
        let mut least = reach * reach;
        let mut best = None;
        for (block, distance) in self.blocks.nearest_first(position) {
            // The slack keeps rounding from hiding an equal.
            if distance * distance > least + 1e-9 {
                break;
            }
            for segment in self.block_segments(block) {
                let square = square_of(segment);
                if square < least || square == least && square.is_finite() && best.is_none_or(|best| segment < best) {
                    least = square;
                    best = Some(segment);
                }
            }
        }
        best
    }
}
