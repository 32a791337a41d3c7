//! Samples a route at even steps of its length in plan.
//!
//! Each piece is sampled by itself, so moving one point of a curve leaves the other pieces' samples as they were.

use super::route::Piece;
use crate::geometry::{Foot, Polyline};
use crate::math::lerp;
use crate::model::committed::Committed;
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The longest step between samples, in metres.
pub const SPACING: f64 = 1.0;
/// A turn at a single point is a corner when its cosine is below this: about 8°.
pub const CORNER: f64 = 0.99;
/// A curved piece is measured along at least this many chords.
const LEAST_CHORDS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlanPoint {
    pub at: DVec2,
    /// Metres along the plan.
    pub distance: f64,
    /// The height that the curve gives it.
    pub drawn: f64,
    pub tilt: f32,
    /// Whether its height comes from the land instead.
    pub fitted: bool,
}

/// Two or more points, no two neighbours in one place. When closed, the last repeats the first.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub points: Vec<PlanPoint>,
    pub polyline: Arc<Polyline>,
}

impl Plan {
    /// Returns `None` if the pieces have no length in plan.
    pub fn sample(pieces: &[Piece], closed: bool) -> Option<Self> {
        let mut points: Vec<PlanPoint> = Vec::new();
        for piece in pieces {
            let positions = even_points(piece);
            for (step, position) in positions.iter().enumerate() {
                let at = position.xz();
                match points.last_mut() {
                    Some(last) if step == 0 || last.at.distance(at) < 1e-4 => last.fitted &= piece.fitted,
                    last => {
                        let distance = last.map_or(0.0, |last| last.distance + last.at.distance(at));
                        let tilt = lerp(piece.tilts[0], piece.tilts[1], step as f32 / (positions.len() - 1) as f32);
                        points.push(PlanPoint { at, distance, drawn: position.y, tilt, fitted: piece.fitted });
                    }
                }
            }
        }
        let last = points.len().checked_sub(1).filter(|&last| last > 0)?;
        if closed {
            points[0].fitted &= points[last].fitted;
            points[last] = PlanPoint { distance: points[last].distance, ..points[0] };
        }
        let places: Vec<_> = points.iter().map(|point| point.at).collect();
        Some(Self { points, polyline: Arc::new(Polyline::new(&places, closed)) })
    }

    pub fn of_committed(line: &Committed) -> Self {
        let places: Vec<_> = line.points.iter().map(|point| point.position.xz()).collect();
        let mut points: Vec<PlanPoint> = Vec::new();
        for (point, &at) in line.points.iter().zip(&places) {
            let distance = points.last().map_or(0.0, |last| last.distance + last.at.distance(at));
            points.push(PlanPoint { at, distance, drawn: point.position.y, tilt: point.tilt, fitted: false });
        }
        Self { points, polyline: Arc::new(Polyline::new(&places, line.closed)) }
    }

    pub fn segment_length(&self, segment: usize) -> f64 {
        self.points[segment + 1].distance - self.points[segment].distance
    }

    pub fn distance_of(&self, foot: &Foot) -> f64 {
        foot.interpolate(|point| self.points[point].distance)
    }

    pub fn position_of(&self, foot: &Foot) -> DVec2 {
        self.points[foot.segment].at.lerp(self.points[foot.segment + 1].at, foot.across)
    }

    pub fn heading_at(&self, foot: &Foot) -> DVec2 {
        self.polyline.segments[foot.segment].direction()
    }

    /// Returns the metres that a position lies to the right of its foot.
    pub fn aside(&self, foot: &Foot, position: DVec2) -> f64 {
        self.heading_at(foot).perp_dot(position - self.points[foot.segment].at)
    }

    /// Returns the metres that a position lies past the plan's end, which are negative before its start.
    pub fn overrun(&self, foot: &Foot, position: DVec2) -> f64 {
        let is_at_end =
            self.is_end(foot.segment) && foot.across == 0.0 || self.is_end(foot.segment + 1) && foot.across == 1.0;
        if is_at_end { self.heading_at(foot).dot(position - self.position_of(foot)) } else { 0.0 }
    }

    pub fn foot_of_point(&self, point: usize) -> Foot {
        let segment = point.min(self.last() - 1);
        Foot { segment, across: (point - segment) as f64, distance: 0.0 }
    }

    /// Returns the nearest place to a position on the segments that start at some points.
    pub fn nearest_among(&self, points: RangeInclusive<usize>, position: DVec2) -> Foot {
        let first = (*points.start()).min(self.last() - 1);
        let last = (*points.end()).min(self.last() - 1);
        let square = |segment: &usize| self.polyline.segments[*segment].offset(position).length_squared();
        let nearest = (first..=last).min_by(|a, b| square(a).total_cmp(&square(b)));
        self.polyline.foot_on(nearest.unwrap_or(first), position)
    }

    /// Returns the place at some metres along the plan, or the nearer end.
    pub fn foot_at(&self, distance: f64) -> Foot {
        let segment = self.points.partition_point(|point| point.distance <= distance).clamp(1, self.last()) - 1;
        let across = (distance - self.points[segment].distance) / self.segment_length(segment);
        Foot { segment, across: across.clamp(0.0, 1.0), distance: 0.0 }
    }

    /// Returns the segments into and out of a point. At an end they are the same one.
    pub fn segments_at(&self, point: usize) -> [usize; 2] {
        let count = self.last();
        match self.is_closed() {
            true => [(point + count - 1) % count, point % count],
            false => [point.saturating_sub(1), point.min(count - 1)],
        }
    }

    /// Returns the radians turned in a metre, positive to the right.
    pub fn curvature(&self, point: usize) -> f64 {
        let [into, out] = self.headings(point);
        let [before, after] = self.segments_at(point).map(|segment| self.segment_length(segment));
        libm::atan2(into.perp_dot(out), into.dot(out)) / before.midpoint(after)
    }

    pub fn is_closed(&self) -> bool {
        self.polyline.closed
    }

    /// Returns the index of the last point, which is also the number of segments.
    pub fn last(&self) -> usize {
        self.points.len() - 1
    }

    pub fn length(&self) -> f64 {
        self.points[self.last()].distance
    }

    pub fn is_end(&self, point: usize) -> bool {
        !self.is_closed() && (point == 0 || point == self.last())
    }

    /// Returns the shorter way along the plan between two distances.
    pub fn separation(&self, a: f64, b: f64) -> f64 {
        let direct = (a - b).abs();
        if self.is_closed() { direct.min(self.length() - direct) } else { direct }
    }

    /// Returns the directions of travel into and out of a point.
    pub fn headings(&self, point: usize) -> [DVec2; 2] {
        self.segments_at(point).map(|segment| self.polyline.segments[segment].direction())
    }

    /// Returns the points at which the line turns sharply, each with the cosine of its turn.
    pub fn corners(&self) -> impl Iterator<Item = (usize, f64)> {
        let turn = |point| {
            let [into, out] = self.headings(point);
            (point, into.dot(out))
        };
        (0..self.points.len()).map(turn).filter(|&(_, cosine)| cosine < CORNER)
    }
}

/// The piece's ends and evenly spaced points between them.
fn even_points(piece: &Piece) -> Vec<DVec3> {
    let steps_for = |length: f64| (length / SPACING - 1e-6).ceil().max(1.0) as usize;
    let [start, .., end] = piece.points;
    let mut points = vec![start];
    if piece.is_straight() {
        let steps = steps_for(piece.hull_length());
        points.extend((1..steps).map(|step| start + (end - start) * (step as f64 / steps as f64)));
    } else {
        // A table of lengths along the curve is read backward, to find the parameter at each even step.
        let fine = steps_for(piece.hull_length()).max(LEAST_CHORDS);
        let mut lengths = vec![0.0];
        let mut last = start.xz();
        for step in 1..=fine {
            let point = piece.at(step as f64 / fine as f64).xz();
            lengths.push(lengths[step - 1] + last.distance(point));
            last = point;
        }
        let steps = steps_for(lengths[fine]);
        let mut index = 0;
        for step in 1..steps {
            let wanted = lengths[fine] * step as f64 / steps as f64;
            while lengths[index + 1] < wanted {
                index += 1;
            }
            let across = (wanted - lengths[index]) / (lengths[index + 1] - lengths[index]);
            points.push(piece.at((index as f64 + across) / fine as f64));
        }
    }
    points.push(end);
    points
}
