//! Pulls a string taut round a circle at each waypoint.
//!
//! Each circle is placed so that the middle of its arc is on its waypoint. Two that the string would have to pass
//! between are pushed apart until it can, two that overtake each other become one, and one that the string no longer
//! touches is taken away. Whatever those steps do, the result is made of common tangents and of arcs of these circles,
//! so it keeps the radius.
//!
//! A radius is positive when the string turns toward its heading's `perp`. Headings are angles that are never wrapped,
//! so that a turn of more than half a circle is told from a turn the other way.

mod arcs;
mod polygon;

pub use arcs::{Arc, Taut};

use super::Waypoint;
use glam::DVec2;
use polygon::{Polygon, unwrap_near};
use std::f64::consts::{FRAC_PI_2, PI};

/// Rounds of placing the circles, after each of which those that are not touched go.
const ROUNDS: usize = 4;
/// Each round places the circles this many times, and each placing pushes every pair apart this many.
const PLACINGS: usize = 8;
const PUSHES: usize = 12;
/// A waypoint at which the polygon turns less than this many radians may be passed on either side.
const NEARLY_STRAIGHT: f64 = 0.2;
/// A circle goes this share of the way to its place, which keeps neighbours from swinging each other to and fro.
const PLACING_SHARE: f64 = 0.6;
/// Two circles within the first multiple of the distance that they need are pushed out to the second.
const PUSHED_WITHIN: f64 = 1.0005;
const PUSHED_TO: f64 = 1.002;
/// A turn of this many radians round one circle, beyond that of a whole lap, is a loop.
const LOOPING_TURN: f64 = 1.75 * PI;

#[derive(Clone, Copy)]
struct Circle {
    /// The first and the last of the waypoints that it stands for.
    waypoint: usize,
    last_waypoint: usize,
    centre: DVec2,
    /// Zero at an end that may be left in any direction.
    radius: f64,
    /// How readily it is pushed. An end's is zero.
    give: f64,
}

/// The straight from one circle to the next.
#[derive(Clone, Copy)]
struct Tangent {
    heading: f64,
    /// Negative when the circles leave no way between them.
    length: f64,
}

/// The circles that the string goes round, in order.
struct Belt<'a> {
    polygon: &'a Polygon<'a>,
    circles: Vec<Circle>,
    /// The heading at each end that must have one.
    end_headings: [Option<f64>; 2],
    transition: f64,
}

/// Returns `None` if the ends leave no room for the radius, short of a loop.
pub fn pull(
    waypoints: &[Waypoint],
    headings: [Option<DVec2>; 2],
    closed: bool,
    radius: f64,
    transition: f64,
) -> Option<Taut> {
    let polygon = Polygon::new(waypoints, closed);
    let corners = polygon.corners(radius);
    let sides = |end: usize| if headings[end].is_some() { &[1.0, -1.0][..] } else { &[0.0] };
    let both_sides =
        sides(0).iter().flat_map(|&first| sides(1).iter().map(move |&last| [first * radius, last * radius]));
    let strings =
        both_sides.filter_map(|end_radii| Belt::new(&polygon, &corners, headings, end_radii, transition).tighten());
    let length = |string: &Taut| string.arcs.iter().map(|arc| arc.length).sum::<f64>();
    // The one that keeps most waypoints is best, and then the shortest.
    strings
        .min_by(|(a, a_kept), (b, b_kept)| b_kept.cmp(a_kept).then(length(a).total_cmp(&length(b))))
        .map(|(string, _)| string)
}

impl<'a> Belt<'a> {
    fn new(
        polygon: &'a Polygon,
        corners: &[Circle],
        headings: [Option<DVec2>; 2],
        end_radii: [f64; 2],
        transition: f64,
    ) -> Self {
        let last = polygon.waypoints.len() - 1;
        let legs = [polygon.headings[0], polygon.headings[polygon.headings.len() - 1]];
        let end_circle = |end: usize, waypoint: usize, inward: f64| {
            // The average reaches half its width past an end, so the string goes straight for as far.
            let heading = headings[end].unwrap_or_default();
            let centre = polygon.waypoints[waypoint].at
                + heading * (transition * 0.5 * inward)
                + heading.perp() * end_radii[end];
            Circle { waypoint, last_waypoint: waypoint, centre, radius: end_radii[end], give: 0.0 }
        };
        let circles = match polygon.closed {
            true => corners.to_vec(),
            false => [&[end_circle(0, 0, 1.0)], corners, &[end_circle(1, last, -1.0)]].concat(),
        };
        let end_headings = [0, 1].map(|end| headings[end].map(|heading| unwrap_near(heading.to_angle(), legs[end])));
        Self { polygon, circles, end_headings, transition }
    }

    /// Returns the string, and how many circles it goes round.
    fn tighten(mut self) -> Option<(Taut, usize)> {
        // First the circles settle on their waypoints.
        for _ in 0..ROUNDS {
            for _ in 0..PLACINGS {
                self.push_apart();
                self.merge_overtaken();
                self.place_circles();
            }
            self.push_apart();
            self.merge_overtaken();
            self.remove_some_untouched();
        }
        // Then they are placed no more, and go until the string touches all that are left.
        loop {
            self.push_apart();
            if !self.merge_overtaken() && !self.remove_some_untouched() {
                break;
            }
        }
        let tangents = self.tangents();
        let is_sound = |place: usize| {
            self.slack(&tangents, place) == 0.0
                && self.turn(&tangents, place).abs() < LOOPING_TURN + self.polygon.lap_turn.abs()
        };
        (0..self.circles.len()).all(is_sound).then(|| (self.string(&tangents), self.circles.len()))
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.circles.len();
        (0..count - usize::from(!self.polygon.closed)).map(move |from| [from, (from + 1) % count])
    }

    fn tangents(&self) -> Vec<Tangent> {
        let tangent = |[from, to]: [Circle; 2]| {
            let between = to.centre - from.centre;
            let offset = to.radius - from.radius;
            let square = between.length_squared() - offset * offset;
            let length = square.abs().sqrt().copysign(square);
            let expected = self.polygon.heading_between(from.last_waypoint, to.waypoint);
            let heading = if between.length() < 1e-9 {
                expected
            } else {
                between.to_angle() - libm::atan2(offset, length.max(0.0))
            };
            Tangent { heading: unwrap_near(heading, expected), length }
        };
        self.pairs().map(|pair| tangent(pair.map(|place| self.circles[place]))).collect()
    }

    /// Returns the tangents into and out of a circle. Beyond an end there is one with no length.
    fn around(&self, tangents: &[Tangent], place: usize) -> [Tangent; 2] {
        let last = tangents[tangents.len() - 1];
        let beyond = |end: usize, inner: Tangent| Tangent {
            heading: self.end_headings[end].unwrap_or(inner.heading),
            length: 0.0,
        };
        let into = match place {
            0 if self.polygon.closed => Tangent { heading: last.heading - self.polygon.lap_turn, ..last },
            0 => beyond(0, tangents[0]),
            _ => tangents[place - 1],
        };
        [into, tangents.get(place).copied().unwrap_or(beyond(1, last))]
    }

    fn turn(&self, tangents: &[Tangent], place: usize) -> f64 {
        let [into, out] = self.around(tangents, place);
        out.heading - into.heading
    }

    /// Returns zero if the string goes round a circle, and otherwise a measure of how badly it fails to.
    fn slack(&self, tangents: &[Tangent], place: usize) -> f64 {
        let wrong_way = (-self.turn(tangents, place) * self.circles[place].radius.signum() - 1e-9).max(0.0);
        let is_blocked = self.around(tangents, place).iter().any(|tangent| tangent.length < 0.0);
        // Of two circles that block each other, the one with the lesser turn goes.
        wrong_way + if is_blocked { 1e-3 / (1.0 + self.turn(tangents, place).abs()) } else { 0.0 }
    }

    /// Returns the tangents' headings, with those of short ones drawn toward the polygon's. The least move of a circle
    /// swings a short tangent far, so circles that were placed by it would never settle.
    fn steady_tangents(&self, tangents: &[Tangent]) -> Vec<Tangent> {
        let steady = |([from, to], tangent): ([usize; 2], &Tangent)| {
            let [from, to] = [self.circles[from], self.circles[to]];
            let expected = self.polygon.heading_between(from.last_waypoint, to.waypoint);
            let trust = (tangent.length / from.radius.abs().max(to.radius.abs())).clamp(0.0, 1.0);
            Tangent { heading: expected + (tangent.heading - expected) * trust, ..*tangent }
        };
        self.pairs().zip(tangents).map(steady).collect()
    }

    fn place_circles(&mut self) {
        let tangents = self.tangents();
        let steady = self.steady_tangents(&tangents);
        for place in (0..self.circles.len()).filter(|&place| self.circles[place].give > 0.0).collect::<Vec<_>>() {
            let [into, out] = self.around(&steady, place);
            let turn = out.heading - into.heading;
            let heading = DVec2::from_angle(into.heading + turn * 0.5);
            let drawn_in = self.drawn_in(&tangents, place);
            let circle = &mut self.circles[place];
            let has_room = into.length.min(out.length) > 0.0 && turn.abs() < FRAC_PI_2;
            let is_slight = circle.waypoint == circle.last_waypoint
                && self.polygon.turn_at(circle.waypoint).abs() < NEARLY_STRAIGHT;
            // A circle that the string has come to turn away from moves to the other side of it.
            if turn * circle.radius < 0.0 && has_room && is_slight {
                circle.centre -= heading.perp() * (2.0 * circle.radius);
                circle.radius = -circle.radius;
            }
            circle.centre = circle.centre.lerp(self.polygon.centre_for(circle, heading, drawn_in), PLACING_SHARE);
        }
    }

    /// Waypoints that turn one way more tightly than the radius put their circles in the wrong order. Each such pair
    /// becomes one circle. Returns whether there was one.
    fn merge_overtaken(&mut self) -> bool {
        let mut goes = vec![false; self.circles.len()];
        for [from, to] in self.pairs() {
            let [first, second] = [self.circles[from], self.circles[to]];
            let onward = DVec2::from_angle(self.polygon.heading_between(first.last_waypoint, second.waypoint));
            let are_alike = first.radius == second.radius && first.give * second.give > 0.0;
            let is_overtaken = (second.centre - first.centre).dot(onward) <= 0.0;
            if are_alike && is_overtaken && !goes[from] && !goes[to] && to > from {
                let centre = first.centre.midpoint(second.centre);
                self.circles[from] =
                    Circle { last_waypoint: second.last_waypoint, centre, give: first.give.min(second.give), ..first };
                goes[to] = true;
            }
        }
        self.circles = self.circles.iter().zip(&goes).filter(|(_, goes)| !**goes).map(|(&circle, _)| circle).collect();
        goes.contains(&true)
    }

    /// Returns how far inside the middle of a circle's arc the finished curve will pass.
    fn drawn_in(&self, tangents: &[Tangent], place: usize) -> f64 {
        let turn = self.turn(tangents, place).abs();
        let widening = self.widening(tangents, place);
        let by_widening = if widening > 0.0 { widening * (1.0 / libm::cos(turn * 0.5) - 1.0) } else { 0.0 };
        let radius = self.circles[place].radius.abs() + widening;
        let arc = (radius * turn).min(self.transition);
        let by_averaging = arc / radius * ((self.transition - arc) / 8.0 + arc * arc / (24.0 * self.transition));
        by_widening + by_averaging
    }

    fn push_apart(&mut self) {
        for [from, to] in (0..PUSHES).flat_map(|_| self.pairs()).collect::<Vec<_>>() {
            let [first, second] = [self.circles[from], self.circles[to]];
            let between = second.centre - first.centre;
            let needed = (second.radius - first.radius).abs();
            let give = first.give + second.give;
            if between.length() < needed * PUSHED_WITHIN && give > 0.0 {
                let push = between.normalize_or(DVec2::X) * (needed * PUSHED_TO - between.length()) / give;
                self.circles[from].centre -= push * first.give;
                self.circles[to].centre += push * second.give;
            }
        }
    }

    /// Removes each circle that is slacker than its neighbours, and returns whether there was one.
    fn remove_some_untouched(&mut self) -> bool {
        let tangents = self.tangents();
        let count = self.circles.len();
        let slack = |place: usize| self.slack(&tangents, place % count) * self.circles[place % count].give;
        let stays = |&place: &usize| slack(place) <= slack(place + count - 1) || slack(place) < slack(place + 1);
        let mut kept: Vec<_> = (0..count).filter(stays).map(|place| self.circles[place]).collect();
        // All round a closed string the slack can be equal.
        if kept.len() == count && count > 1 && slack(0) > 0.0 {
            kept.remove(0);
        }
        self.circles = kept;
        self.circles.len() < count
    }
}
