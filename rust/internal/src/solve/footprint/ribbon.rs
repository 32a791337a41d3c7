//! A footprint along a curve, with a width and a cross-slope at each point.

use super::{Effect, MASK_FADE};
use crate::geometry::{Area, Foot, Polyline};
use crate::grid::Lattice;
use crate::model::rail::{Structure, TunnelShape};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::ops::Range;
use std::sync::Arc;

/// The mean rise over run of the face that ends a cutting or an embankment.
const FACE_SLOPE: f64 = 1.8;
/// The least run of that face, in cells. Over fewer, the grid would show as saw teeth.
const FACE_CELLS: f64 = 3.0;
/// The greatest share of a tunnel or a bridge that one face takes up.
const FACE_SHARE: f64 = 0.4;
/// A cross-section has no more than this many points on each side of its middle.
const MOST_POINTS_ASIDE: f64 = 200.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Ribbon {
    /// At most a metre apart in plan. When closed, the last repeats the first.
    pub points: Vec<DVec3>,
    /// The same points seen from above.
    pub plan: Arc<Polyline>,
    /// Metres along it in space, at each point.
    pub offsets: Vec<f64>,
    /// Metres from the middle of the bed to its edge, at each point.
    pub half_widths: Vec<f32>,
    /// The greatest of those.
    pub widest: f64,
    /// How much the bed rises for each metre to the right, at each point.
    pub cross_slopes: Vec<f32>,
    /// The height of the land before earthworks, at each point.
    pub ground: Vec<f32>,
    /// What carries each segment.
    pub structures: Vec<Structure>,
    /// The parts that are on earthworks, as [`Self::find_ground_runs`] gives them.
    pub ground_runs: Vec<GroundRun>,
    /// Sharp turns in plan, each with how far from it the two sides' beds overlap.
    pub corners: Vec<(DVec2, f64)>,
    /// The segments that keep their bed where it passes over itself.
    pub underpasses: Vec<Range<usize>>,
    pub ends: [End; 2],
    pub culverts: Vec<Culvert>,

    /// Metres from its middle to untouched land.
    pub influence_radius: f32,
    /// Below 1 the ground only moves part of the way to the bed.
    pub strength: f32,
    /// Of straight cut and fill faces. 0 gives a rounded blend.
    pub side_slope_degrees: f32,
    pub tunnel: TunnelShape,
    pub effect: Effect,
    /// Whether something stands on its bed, which coarse ground must keep well under.
    pub is_built_on: bool,
}

/// What the round piece of bed beyond an end does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Level,
    /// It keeps the grade for one cell, since a cell cannot hold a change of grade.
    Sloped,
    /// It keeps the grade, and gives way to any bed that wants its ground.
    Joined,
}

/// The steep ground at a portal or an abutment. It lies within the tunnel's or the bridge's span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Face {
    /// Where the earthworks end, and the way out of them.
    pub at: DVec2,
    pub outward: DVec2,
    /// Metres from its foot to its top, in plan.
    pub run: f64,
    /// How far it reaches to each side.
    pub radius: f64,
}

impl Face {
    pub fn area(&self, lattice: &Lattice) -> Area {
        Area::at(self.at).grow(self.radius + self.run + lattice.diagonal() * 2.0)
    }
}

/// Where a stream passes under the bed.
#[derive(Clone, Debug, PartialEq)]
pub struct Culvert {
    /// The first and the last point that is over the stream.
    pub points: [usize; 2],
    /// On the left and on the right. There is none on a side where the stream does not come out.
    pub mouths: [Option<CulvertMouth>; 2],
    /// The metres from the ribbon's middle within which the stream cuts a notch in the earthworks.
    pub reach: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CulvertMouth {
    /// The first and the last point that it lies beside.
    pub points: [usize; 2],
    pub level: f32,
}

/// Segments in a row that are all on earthworks.
#[derive(Clone, Debug, PartialEq)]
pub struct GroundRun {
    /// On a closed ribbon it may go round past the start.
    pub first_segment: usize,
    /// For each of its segments, the metres in plan from that one's start back to the run's start, and on to its end.
    pub to_ends: Vec<[f64; 2]>,
    /// Before and after it. `None` where the ribbon ends, or goes on for ever.
    pub faces: [Option<Face>; 2],
}

/// Returns each run of equal values.
pub fn runs<T: PartialEq + Copy>(values: &[T]) -> Vec<(T, Range<usize>)> {
    let mut found = Vec::new();
    let mut start = 0;
    for run in values.chunk_by(PartialEq::eq) {
        found.push((run[0], start..start + run.len()));
        start += run.len();
    }
    found
}

/// Returns each run of flags that are set.
pub fn runs_where(flags: impl Iterator<Item = bool>) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (place, _) in flags.enumerate().filter(|&(_, is_set)| is_set) {
        match found.last_mut() {
            Some(run) if run.end == place => run.end += 1,
            _ => found.push(place..place + 1),
        }
    }
    found
}

impl Ribbon {
    pub fn is_closed(&self) -> bool {
        self.plan.closed
    }

    pub fn pins_ground(&self) -> bool {
        self.strength == 1.0
    }

    /// Samples are pinned a cell diagonal beyond the bed, so that every triangle inside it lies in the bed.
    pub fn pinned_width(&self, lattice: &Lattice) -> f64 {
        self.widest + lattice.diagonal()
    }

    /// Returns the metres from its middle within which it moves the ground.
    pub fn earthworks_radius(&self, lattice: &Lattice) -> f64 {
        f64::from(self.influence_radius).max(self.pinned_width(lattice) + 1e-3)
    }

    /// Returns the metres from its middle within which it has any effect.
    pub(super) fn reach(&self, lattice: &Lattice) -> f64 {
        let longest_face = self.faces().map(|face| face.run).fold(0.0, f64::max);
        let widest_notch = self.culverts.iter().map(|culvert| 2.0 * culvert.reach).fold(0.0, f64::max);
        let radius = self.earthworks_radius(lattice).max(self.tunnel.width.into()).max(widest_notch);
        radius + longest_face + lattice.diagonal() * 2.0 + MASK_FADE + 1.0
    }

    /// Returns all the ground that is steep on purpose: at portals, at abutments, and around culverts.
    pub fn faces(&self) -> impl Iterator<Item = Face> {
        let notch = |culvert: &Culvert| {
            let [first, last] = culvert.points.map(|point| self.points[point].xz());
            let outward = self.plan.segments[culvert.points[0].min(self.structures.len() - 1)].direction();
            let run = first.distance(last) + 2.0 * culvert.reach;
            Face { at: first - outward * culvert.reach, outward, run, radius: culvert.reach }
        };
        self.ground_runs.iter().flat_map(|run| run.faces).flatten().chain(self.culverts.iter().map(notch))
    }

    /// Returns the middle of the water at each mouth of one of its culverts.
    pub fn mouths_of(&self, culvert: &Culvert, lattice: &Lattice) -> impl Iterator<Item = DVec3> {
        [-1.0, 1.0].into_iter().zip(culvert.mouths).filter_map(move |(sign, mouth)| {
            let CulvertMouth { points: [first, last], level } = mouth?;
            let point = first.midpoint(last);
            let right = self.plan.segments[point.min(self.structures.len() - 1)].direction().perp();
            let at = self.points[point].xz()
                + right * sign * (f64::from(self.half_widths[point]) + 2.0 * lattice.diagonal());
            Some(DVec3::new(at.x, level.into(), at.y))
        })
    }

    pub fn is_on_ground(&self, segment: usize) -> bool {
        self.structures[segment] == Structure::Earthworks
    }

    /// Returns what carries the segment after a point, or before the last point.
    pub fn structure_at(&self, point: usize) -> Structure {
        self.structures[point.min(self.structures.len() - 1)]
    }

    pub fn half_width_at(&self, foot: &Foot) -> f64 {
        foot.interpolate(|point| self.half_widths[point].into())
    }

    /// Returns the height of the bed's surface at a position, given the foot of that position.
    pub fn surface_at(&self, foot: &Foot, position: DVec2) -> f64 {
        let segment = &self.plan.segments[foot.segment];
        let aside = segment.direction().perp_dot(position - segment.from);
        foot.interpolate(|point| self.points[point].y + f64::from(self.cross_slopes[point]) * aside)
    }

    /// Returns the metres beyond the bed's edge, whatever carries it.
    pub fn distance(&self, position: DVec2) -> f64 {
        let foot = self.plan.nearest(position, f64::INFINITY, |_| true);
        foot.map_or(f64::INFINITY, |foot| foot.distance - self.half_width_at(&foot))
    }

    /// Returns points of the bed's surface from its left edge to its right, some way along a segment and no more than
    /// `step` metres apart.
    pub fn cross_section(&self, segment: usize, across: f64, step: f64) -> impl Iterator<Item = DVec3> + use<> {
        let foot = Foot { segment, across, distance: 0.0 };
        let middle = self.points[segment].lerp(self.points[segment + 1], across);
        let right = self.plan.segments[segment].direction().perp();
        let slope = foot.interpolate(|point| self.cross_slopes[point].into());
        let to_edge = DVec3::new(right.x, slope, right.y) * self.half_width_at(&foot);
        let steps = (self.half_width_at(&foot) / step).ceil().clamp(1.0, MOST_POINTS_ASIDE) as i32;
        (-steps..=steps).map(move |part| middle + to_edge * (f64::from(part) / f64::from(steps)))
    }

    /// Returns each run of segments with one structure.
    pub fn structure_runs(&self) -> Vec<(Structure, Range<usize>)> {
        runs(&self.structures)
    }

    /// Works out the runs on earthworks from the structures, on a grid with cells of this size.
    pub fn find_ground_runs(&self, cell: f64) -> Vec<GroundRun> {
        let count = self.structures.len();
        let mut parts = self.structure_runs();
        if self.is_closed() && parts.len() > 1 && parts[0].0 == parts[parts.len() - 1].0 {
            let (_, first) = parts.remove(0);
            let last = parts.len() - 1;
            parts[last].1.end += first.end;
        }
        let mut found = Vec::new();
        for (place, (_, segments)) in parts.iter().enumerate().filter(|(_, part)| part.0 == Structure::Earthworks) {
            let goes_round = self.is_closed() && parts.len() > 1;
            let before = if place == 0 { parts.last().filter(|_| goes_round) } else { parts.get(place - 1) };
            let after = parts.get(place + 1).or(parts.first().filter(|_| goes_round));
            let first = segments.start;
            let last = (segments.end - 1) % count;
            let faces = [
                before.map(|(_, span)| self.face(first + 1, first, span, cell)),
                after.map(|(_, span)| self.face(last, last + 1, span, cell)),
            ];
            let lengths = segments.clone().map(|segment| self.plan.segments[segment % count].along.length());
            let mut metres = [0.0, lengths.clone().sum()];
            let mut to_ends = Vec::new();
            for length in lengths {
                to_ends.push(metres);
                metres = [metres[0] + length, metres[1] - length];
            }
            found.push(GroundRun { first_segment: first, to_ends, faces });
        }
        found
    }

    /// Returns the face at the point `end`, which looks away from the point `inner` and into a span of segments.
    fn face(&self, inner: usize, end: usize, span: &Range<usize>, cell: f64) -> Face {
        let segments = span.clone().map(|segment| segment % self.structures.len());
        let span_length: f64 = segments.map(|segment| self.offsets[segment + 1] - self.offsets[segment]).sum();
        let depth = (self.points[end].y - f64::from(self.ground[end])).abs();
        Face {
            at: self.points[end].xz(),
            outward: (self.points[end] - self.points[inner]).xz().normalize_or(DVec2::X),
            run: (depth / FACE_SLOPE).min(span_length * FACE_SHARE).max(FACE_CELLS * cell),
            radius: self.influence_radius.into(),
        }
    }
}
