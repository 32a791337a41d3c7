//! A solved line, and what can be asked of it.

use super::{RailSettings, Structure};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The `index` of each rail that it is made of.
    pub members: Vec<usize>,
    pub name: String,
    pub groups: Vec<String>,
    pub settings: RailSettings,
    /// At most a metre apart in plan. When closed, the last repeats the first.
    pub points: Vec<DVec3>,
    pub closed: bool,
    /// Radians, at each point.
    pub tilts: Vec<f32>,
    /// Metres along the line in space, at each point.
    pub offsets: Vec<f64>,
    /// The height of the land before earthworks, at each point.
    pub ground: Vec<f32>,
    /// What carries each segment.
    pub structures: Vec<Structure>,
    /// Sharp turns in plan, each with how far from it the two sides' beds overlap.
    pub(crate) corners: Vec<(DVec2, f64)>,
    /// The segments that keep their bed where the line passes over itself.
    pub(crate) underpasses: Vec<Range<usize>>,
}

impl Line {
    pub fn half_bed(&self) -> f64 {
        f64::from(self.settings.bed_width) * 0.5
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment> + Clone {
        self.points.windows(2).map(|pair| Segment::new(pair[0].xz(), pair[1].xz()))
    }

    /// The points of each run of segments whose structure is wanted.
    pub fn parts(&self, wanted: impl Fn(Structure) -> bool) -> impl Iterator<Item = &[DVec3]> {
        self.structure_runs()
            .into_iter()
            .filter(move |run| wanted(run.0))
            .map(|(_, run)| &self.points[run.start..=run.end])
    }
}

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

    pub fn bounds(&self) -> (DVec2, DVec2) {
        (self.from.min(self.from + self.along), self.from.max(self.from + self.along))
    }
}
