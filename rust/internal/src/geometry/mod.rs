//! Segments, curves and areas, with no notion of what they are for.

mod area;
pub mod fair;
pub mod outline;
mod polyline;

pub use area::{Area, AreaIndex};
pub use polyline::{Foot, Polyline};

use glam::{DVec2, DVec3};

/// A straight piece in plan. It may have no length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    pub from: DVec2,
    pub along: DVec2,
    inverse_square: f64,
}

impl Segment {
    pub fn new(from: DVec2, to: DVec2) -> Self {
        let square = from.distance_squared(to);
        Self { from, along: to - from, inverse_square: if square > 0.0 { 1.0 / square } else { 0.0 } }
    }

    /// How far along, from 0 to 1, its nearest point to `position` is.
    #[inline(always)]
    pub fn across(&self, position: DVec2) -> f64 {
        let across = (position - self.from).dot(self.along) * self.inverse_square;
        let across = if across > 0.0 { across } else { 0.0 };
        if across < 1.0 { across } else { 1.0 }
    }

    /// From its nearest point to `position`.
    #[inline(always)]
    pub fn offset(&self, position: DVec2) -> DVec2 {
        position - self.from - self.along * self.across(position)
    }

    /// Returns the least distance between two segments, which is zero if they cross.
    pub(crate) fn distance_to(&self, other: &Self) -> f64 {
        let ends = |segment: &Self| [segment.from, segment.from + segment.along];
        let separates = |line: &Self, [start, end]: [DVec2; 2]| {
            line.along.perp_dot(start - line.from) * line.along.perp_dot(end - line.from) < 0.0
        };
        if separates(self, ends(other)) && separates(other, ends(self)) {
            return 0.0;
        }
        let offsets =
            ends(other).map(|end| self.offset(end)).into_iter().chain(ends(self).map(|end| other.offset(end)));
        offsets.map(DVec2::length).fold(f64::INFINITY, f64::min)
    }

    pub(crate) fn area(&self) -> Area {
        Area::around([self.from, self.from + self.along])
    }

    pub(crate) fn direction(&self) -> DVec2 {
        self.along.normalize_or(DVec2::X)
    }

    pub fn bounds(&self) -> (DVec2, DVec2) {
        (self.from.min(self.from + self.along), self.from.max(self.from + self.along))
    }
}

/// Returns the point of a cubic Bézier curve at a parameter from 0 to 1.
///
/// It takes de Casteljau's steps, in a form that keeps a level curve exactly level.
pub fn bezier([a, b, c, d]: [DVec3; 4], t: f64) -> DVec3 {
    let step = |a: DVec3, b: DVec3| a + (b - a) * t;
    let first = step(a, b);
    let second = step(b, c);
    let third = step(c, d);
    step(step(first, second), step(second, third))
}
