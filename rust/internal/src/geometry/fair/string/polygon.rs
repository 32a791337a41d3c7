//! The polygon through the waypoints, which gives the string its first circles and the headings that it should have.

use super::Circle;
use crate::geometry::fair::{Waypoint, radius_that_fits};
use glam::DVec2;
use std::f64::consts::TAU;

/// A zigzag is too fine to be followed if it has room for less than this share of the radius.
const FINEST_ZIGZAG: f64 = 0.6;
/// No waypoint is dropped once there are this few.
const FEW_WAYPOINTS: usize = 4;
/// How readily a firm waypoint's circle is pushed, where any other's is 1.
const FIRM_GIVE: f64 = 0.01;

pub struct Polygon<'a> {
    pub waypoints: &'a [Waypoint],
    pub closed: bool,
    /// The heading of the leg from each waypoint, in radians.
    pub headings: Vec<f64>,
    /// The metres from the first waypoint to each, and for a closed one round to the first again.
    pub distances: Vec<f64>,
    /// The whole turn in one lap of a closed one.
    pub lap_turn: f64,
}

/// Returns the angle that is the same direction as one, and nearest to another.
pub fn unwrap_near(angle: f64, near: f64) -> f64 {
    angle - ((angle - near) / TAU).round() * TAU
}

impl<'a> Polygon<'a> {
    pub fn new(waypoints: &'a [Waypoint], closed: bool) -> Self {
        let mut headings: Vec<f64> = Vec::new();
        let mut distances = vec![0.0];
        for from in 0..waypoints.len() - usize::from(!closed) {
            let leg = waypoints[(from + 1) % waypoints.len()].at - waypoints[from].at;
            headings.push(unwrap_near(leg.to_angle(), headings.last().copied().unwrap_or(0.0)));
            distances.push(distances[from] + leg.length());
        }
        let lap_turn = unwrap_near(headings[0], headings[headings.len() - 1]) - headings[0];
        Self { waypoints, closed, headings, distances, lap_turn }
    }

    /// Returns the mean heading from one waypoint on to another.
    pub fn heading_between(&self, from: usize, to: usize) -> f64 {
        let count = self.headings.len();
        let mut sum = 0.0;
        let mut length = 0.0;
        for leg in from..if to > from { to } else { to + count } {
            let leg_length = self.distances[leg % count + 1] - self.distances[leg % count];
            sum += (self.headings[leg % count] + if leg >= count { self.lap_turn } else { 0.0 }) * leg_length;
            length += leg_length;
        }
        sum / length.max(1e-9)
    }

    /// Returns a circle for each waypoint between the ends, without those that zigzag too finely to be followed.
    pub fn corners(&self, radius: f64) -> Vec<Circle> {
        let mut chain = Chain { polygon: self, kept: (0..self.waypoints.len()).collect() };
        loop {
            let goes = chain.fine_zigzags(radius);
            if chain.kept.len() <= FEW_WAYPOINTS || !goes.contains(&true) {
                break;
            }
            chain.kept = chain.kept.iter().zip(goes).filter(|(_, goes)| !goes).map(|(&waypoint, _)| waypoint).collect();
        }
        let inner = (0..chain.kept.len()).filter(|&place| chain.is_inner(place));
        inner.map(|place| chain.circle(place, radius)).collect()
    }

    /// Returns where a circle's centre lies if, with this heading in its middle, it best fits its waypoints.
    pub fn centre_for(&self, circle: &Circle, heading: DVec2, drawn_in: f64) -> DVec2 {
        let waypoints = &self.waypoints[circle.waypoint..=circle.last_waypoint];
        let count = waypoints.len() as f64;
        let mean = waypoints.iter().map(|waypoint| waypoint.at).sum::<DVec2>() / count;
        let depth =
            |waypoint: &Waypoint| (circle.radius.powi(2) - heading.dot(waypoint.at - mean).powi(2)).max(0.0).sqrt();
        mean + heading.perp() * (waypoints.iter().map(depth).sum::<f64>() / count - drawn_in) * circle.radius.signum()
    }

    pub fn turn_at(&self, waypoint: usize) -> f64 {
        let before = if waypoint == 0 {
            self.headings[self.headings.len() - 1] - self.lap_turn
        } else {
            self.headings[waypoint - 1]
        };
        self.headings[waypoint] - before
    }
}

/// The waypoints that are left while zigzags are taken out. A place among them wraps round.
struct Chain<'a> {
    polygon: &'a Polygon<'a>,
    kept: Vec<usize>,
}

impl Chain<'_> {
    fn waypoint(&self, place: usize) -> Waypoint {
        self.polygon.waypoints[self.kept[place % self.kept.len()]]
    }

    fn is_inner(&self, place: usize) -> bool {
        let count = self.kept.len();
        self.polygon.closed || (1..count - 1).contains(&(place % count))
    }

    /// Returns the legs into and out of a waypoint.
    fn legs(&self, place: usize) -> [DVec2; 2] {
        let before = self.waypoint(place + self.kept.len() - 1).at;
        let here = self.waypoint(place).at;
        let after = self.waypoint(place + 1).at;
        [here - before, after - here]
    }

    fn turn(&self, place: usize) -> f64 {
        let [into, out] = self.legs(place);
        if self.is_inner(place) { into.angle_to(out) } else { 0.0 }
    }

    /// Returns twice the area that a waypoint adds, by which Visvalingam's simplification ranks it.
    fn weight(&self, place: usize) -> f64 {
        let [into, out] = self.legs(place);
        if self.waypoint(place).is_firm { f64::INFINITY } else { into.perp_dot(out).abs() }
    }

    /// Marks the lesser end of each leg that zigzags too finely, but never a firm waypoint, nor two in a row.
    fn fine_zigzags(&self, radius: f64) -> Vec<bool> {
        let count = self.kept.len();
        let mut goes = vec![false; count];
        for place in 0..count {
            let turns = [self.turn(place), self.turn(place + 1)];
            let [_, leg] = self.legs(place);
            let is_zigzag = turns[0] * turns[1] < 0.0;
            let is_too_fine = is_zigzag && radius_that_fits(leg.length(), turns) < radius * FINEST_ZIGZAG;
            let lesser = if self.weight(place) < self.weight(place + 1) { place } else { (place + 1) % count };
            let is_beside_one = goes[(lesser + count - 1) % count] || goes[(lesser + 1) % count];
            goes[lesser] |= is_too_fine && !is_beside_one && self.weight(lesser).is_finite();
        }
        goes
    }

    /// Returns the circle that touches a waypoint from inside its turn.
    fn circle(&self, place: usize, radius: f64) -> Circle {
        let Waypoint { at, is_firm } = self.waypoint(place);
        let [into, out] = self.legs(place).map(DVec2::normalize_or_zero);
        let turn = self.turn(place);
        let radius = radius.copysign(turn);
        let middle = DVec2::from_angle(turn * 0.5).rotate(if into == DVec2::ZERO { out } else { into });
        Circle {
            waypoint: self.kept[place],
            last_waypoint: self.kept[place],
            centre: at + middle.perp() * radius,
            radius,
            give: if is_firm { FIRM_GIVE } else { 1.0 },
        }
    }
}
