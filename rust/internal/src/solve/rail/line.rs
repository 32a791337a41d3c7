//! A solved line, and what can be asked of it.

use crate::geometry::Segment;
use crate::model::committed::{Committed, CommittedPoint};
use crate::model::rail::RailSettings;
use crate::model::style::LineStyle;
use crate::solve::footprint::Ribbon;
use crate::solve::memo::Memo;
use std::ops::Deref;
use std::sync::Arc;

/// A ribbon, and the rails that it was solved from.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// The `index` of each rail that it is made of.
    pub members: Vec<usize>,
    pub name: String,
    pub groups: Vec<String>,
    pub settings: RailSettings,
    /// Radians, at each point.
    pub tilts: Vec<f32>,
    pub ribbon: Memo<Ribbon>,
    pub style: Option<Arc<LineStyle>>,
}

impl Deref for Line {
    type Target = Ribbon;

    fn deref(&self) -> &Ribbon {
        &self.ribbon
    }
}

impl Line {
    /// Returns half the width that the settings give the bed.
    pub fn half_bed(&self) -> f64 {
        f64::from(self.settings.bed_width) * 0.5
    }

    /// Returns the line as it is now, in a form that no edit moves.
    pub fn commit(&self) -> Committed {
        let point = |point: usize| CommittedPoint {
            position: self.points[point],
            tilt: self.tilts[point],
            cross_slope: self.cross_slopes[point],
            structure: self.structure_at(point),
        };
        Committed { points: (0..self.points.len()).map(point).collect(), closed: self.is_closed() }
    }

    /// Returns the radians that it turns in a metre at each point, positive to the right.
    pub fn curvatures(&self) -> impl Iterator<Item = f64> {
        let turn = |[into, out]: &[Segment; 2]| {
            let angle = libm::atan2(into.along.perp_dot(out.along), into.along.dot(out.along));
            angle / into.along.length().midpoint(out.along.length())
        };
        let segments = &self.plan.segments;
        let at_ends = if self.is_closed() { turn(&[segments[segments.len() - 1], segments[0]]) } else { 0.0 };
        [at_ends].into_iter().chain(segments.array_windows().map(turn)).chain([at_ends])
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment> + Clone {
        self.plan.segments.iter().copied()
    }
}
