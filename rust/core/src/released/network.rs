//! Solved lines and platforms.

use super::Convert;
use super::inputs::RailSettings;
use belvedere_internal::geometry::Segment;
use belvedere_internal::glam::{DVec2, DVec3, Vec3Swizzles};
use belvedere_internal::model::rail::{Knot, Structure};
use belvedere_internal::solve::footprint::{Effect, Outline, Pad};
use belvedere_internal::solve::rail::{self, Span};
use std::ops::Range;
use std::sync::Arc;

/// The hard constraints, solved.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Network {
    /// In order of precedence, as are the platforms.
    pub lines: Vec<Line>,
    pub platforms: Vec<Platform>,
}

impl Network {
    pub(super) fn of(network: &rail::Network) -> Self {
        Self {
            lines: network.lines.iter().map(Line::of).collect(),
            platforms: network.pads().filter_map(|(station, pad)| Platform::of(station, pad)).collect(),
        }
    }

    /// The line that a rail is part of.
    pub fn line_of(&self, rail: usize) -> Option<&Line> {
        self.lines.iter().find(|line| line.members.contains(&rail))
    }
}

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
    pub(super) current: Arc<rail::Line>,
}

impl Line {
    fn of(line: &Arc<rail::Line>) -> Self {
        Self {
            members: line.members.clone(),
            name: line.name.clone(),
            groups: line.groups.clone(),
            settings: line.settings.convert(),
            points: line.points.clone(),
            closed: line.is_closed(),
            tilts: line.tilts.clone(),
            offsets: line.offsets.clone(),
            ground: line.ground.clone(),
            structures: line.structures.clone(),
            current: line.clone(),
        }
    }

    pub fn half_bed(&self) -> f64 {
        f64::from(self.settings.bed_width) * 0.5
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment> + Clone {
        self.points.windows(2).map(|pair| Segment::new(pair[0].xz(), pair[1].xz()))
    }

    /// The points of each run of segments whose structure is wanted.
    pub fn parts(&self, wanted: impl Fn(Structure) -> bool) -> impl Iterator<Item = &[DVec3]> {
        let runs = self.structure_runs().into_iter().filter(move |&(structure, _)| wanted(structure));
        runs.map(|(_, segments)| &self.points[segments.start..=segments.end])
    }

    /// Each run of segments with one structure.
    pub fn structure_runs(&self) -> Vec<(Structure, Range<usize>)> {
        self.current.structure_runs()
    }

    /// The spans in order, covering the whole line.
    pub fn spans(&self) -> Vec<Span> {
        self.current.spans()
    }

    /// A Bézier curve within `tolerance` metres of the line. With 0 it is every point, without handles. When the
    /// line is closed, the last point is left out.
    pub fn knots(&self, tolerance: f64) -> Vec<Knot> {
        self.current.knots(tolerance)
    }
}

/// The ground within `radius` of a rectangle. One or the other is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platform {
    /// The `index` of its station.
    pub station: usize,
    pub centre: DVec2,
    pub axis: DVec2,
    pub half_size: DVec2,
    pub radius: f64,
    pub height: f32,
    pub blend_distance: f64,
    pub yard_radius: f64,
    pub is_stop: bool,
}

impl Platform {
    /// The released inputs can give no other outline.
    fn of(station: usize, pad: &Pad) -> Option<Self> {
        let &Pad { centre, axis, height, blend_distance, yard_radius, gives_way, .. } = pad;
        let Outline::Rounded { half_size, radius } = pad.outline else { return None };
        Some(Self {
            station,
            centre,
            axis,
            half_size,
            radius,
            height,
            blend_distance,
            yard_radius,
            is_stop: !gives_way,
        })
    }

    fn pad(&self) -> Pad {
        let &Self { centre, axis, half_size, radius, height, blend_distance, yard_radius, is_stop, .. } = self;
        let outline = Outline::Rounded { half_size, radius };
        Pad { centre, axis, outline, height, blend_distance, yard_radius, effect: Effect::Holds, gives_way: !is_stop }
    }

    /// Metres beyond the edge, negative inside.
    pub fn distance(&self, position: DVec2) -> f64 {
        self.pad().distance(position)
    }

    /// The corners of a box around all that lies within `margin` of the edge.
    pub fn bounds(&self, margin: f64) -> (DVec2, DVec2) {
        let area = self.pad().area(margin);
        (area.low, area.high)
    }

    pub fn position(&self) -> DVec3 {
        self.pad().position()
    }
}
