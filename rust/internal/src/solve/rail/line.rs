//! A solved line, and what can be asked of it.

use crate::geometry::Segment;
use crate::model::rail::{RailSettings, Structure};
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
