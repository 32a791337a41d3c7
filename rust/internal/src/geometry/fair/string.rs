//! Pulls a string taut round a circle at each waypoint.
//!
//! Each circle is placed so that the middle of its arc is on its waypoint. Two that the string would have to pass
//! between are pushed apart until it can, two that overtake each other become one, and one that the string no longer touches is taken away. Whatever those steps
//! do, the result is made of common tangents and of arcs of these circles, so it keeps the radius.
//!
//! A radius is positive when the string turns toward its heading's `perp`. Headings are angles that are never wrapped,
//! so that a turn of more than half a circle is told from a turn the other way.

use super::{Waypoint, radius_that_fits};
use glam::DVec2;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// Rounds of placing the circles, after each of which those that are not touched go.
const ROUNDS: usize = 4;
const PLACINGS: usize = 8;
const PUSHES: usize = 12;
/// A waypoint at which the polygon turns less than this many radians may be passed on either side.
const NEARLY_STRAIGHT: f64 = 0.2;
/// A gentle turn takes a larger radius, for which the straights beside it move out by up to this many metres.
const MOST_BULGE: f64 = 3.0;
/// For that it may take this share of each straight.
const STRAIGHT_SHARE: f64 = 0.45;

/// A straight has no curvature.
#[derive(Clone, Copy, Debug)]
pub struct Arc {
    start: DVec2,
    heading: f64,
    curvature: f64,
    pub length: f64,
}

impl Arc {
    pub fn at(&self, along: f64) -> DVec2 {
        let half_turn = self.curvature * along * 0.5;
        let chord = if half_turn.abs() < 1e-9 { along } else { along * libm::sin(half_turn) / half_turn };
        self.start + DVec2::from_angle(self.heading + half_turn) * chord
    }
}

pub struct Taut {
    pub arcs: Vec<Arc>,
    /// The metres along it at which each waypoint is passed.
    pub waypoint_distances: Vec<f64>,
}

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

/// The polygon through the waypoints, which the string's headings are unwrapped by.
struct Polygon<'a> {
    waypoints: &'a [Waypoint],
    closed: bool,
    /// Of the leg from each waypoint.
    headings: Vec<f64>,
    /// From the first waypoint to each, and for a closed one round to the first again.
    distances: Vec<f64>,
    /// The whole turn in one lap of a closed one.
    lap_turn: f64,
}

struct Belt<'a> {
    polygon: &'a Polygon<'a>,
    circles: Vec<Circle>,
    /// At each end that must have one.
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

/// Returns the angle that is the same direction as one, and nearest to another.
fn unwrap_near(angle: f64, near: f64) -> f64 {
    angle - ((angle - near) / TAU).round() * TAU
}

impl<'a> Polygon<'a> {
    fn new(waypoints: &'a [Waypoint], closed: bool) -> Self {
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
    fn heading_between(&self, from: usize, to: usize) -> f64 {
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
    fn corners(&self, radius: f64) -> Vec<Circle> {
        let mut kept: Vec<_> = (0..self.waypoints.len()).collect();
        loop {
            let count = kept.len();
            let at = |place: usize| self.waypoints[kept[place % count]].at;
            let is_inner = |place: usize| self.closed || (1..count - 1).contains(&place);
            let legs = |place: usize| [at(place) - at(place + count - 1), at(place + 1) - at(place)];
            let turn =
                |place: usize| if is_inner(place % count) { legs(place)[0].angle_to(legs(place)[1]) } else { 0.0 };
            // This is twice the area that a waypoint adds, by which Visvalingam's simplification ranks it.
            let weight = |place: usize| match self.waypoints[kept[place % count]].is_firm {
                true => f64::INFINITY,
                false => legs(place)[0].perp_dot(legs(place)[1]).abs(),
            };
            let mut goes = vec![false; count];
            for place in 0..count {
                let turns = [turn(place), turn(place + 1)];
                let is_too_fine =
                    turns[0] * turns[1] < 0.0 && radius_that_fits(legs(place)[1].length(), turns) < radius * 0.6;
                let lesser = if weight(place) < weight(place + 1) { place } else { (place + 1) % count };
                let is_beside_one = goes[(lesser + count - 1) % count] || goes[(lesser + 1) % count];
                goes[lesser] |= is_too_fine && !is_beside_one && weight(lesser).is_finite();
            }
            if count <= 4 || !goes.contains(&true) {
                let circle = |place: usize| {
                    let [into, out] = legs(place).map(DVec2::normalize_or_zero);
                    let radius = radius.copysign(turn(place));
                    let middle =
                        DVec2::from_angle(turn(place) * 0.5).rotate(if into == DVec2::ZERO { out } else { into });
                    let give = if self.waypoints[kept[place]].is_firm { 0.01 } else { 1.0 };
                    Circle {
                        waypoint: kept[place],
                        last_waypoint: kept[place],
                        centre: at(place) + middle.perp() * radius,
                        radius,
                        give,
                    }
                };
                return (0..count).filter(|&place| is_inner(place)).map(circle).collect();
            }
            kept = kept.iter().zip(goes).filter(|(_, goes)| !goes).map(|(&waypoint, _)| waypoint).collect();
        }
    }

    /// Returns where a circle's centre lies if, with this heading in its middle, it runs through its waypoints on the whole.
    fn centre_for(&self, circle: &Circle, heading: DVec2, drawn_in: f64) -> DVec2 {
        let waypoints = &self.waypoints[circle.waypoint..=circle.last_waypoint];
        let count = waypoints.len() as f64;
        let mean = waypoints.iter().map(|waypoint| waypoint.at).sum::<DVec2>() / count;
        let depth =
            |waypoint: &Waypoint| (circle.radius.powi(2) - heading.dot(waypoint.at - mean).powi(2)).max(0.0).sqrt();
        mean + heading.perp() * (waypoints.iter().map(depth).sum::<f64>() / count - drawn_in) * circle.radius.signum()
    }

    fn turn_at(&self, waypoint: usize) -> f64 {
        let before = if waypoint == 0 {
            self.headings[self.headings.len() - 1] - self.lap_turn
        } else {
            self.headings[waypoint - 1]
        };
        self.headings[waypoint] - before
    }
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
        loop {
            self.push_apart();
            if !self.merge_overtaken() && !self.remove_some_untouched() {
                break;
            }
        }
        let tangents = self.tangents();
        let is_sound = |place: usize| {
            self.slack(&tangents, place) == 0.0
                && self.turn(&tangents, place).abs() < 1.75 * PI + self.polygon.lap_turn.abs()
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
            if turn * circle.radius < 0.0 && has_room && is_slight {
                circle.centre -= heading.perp() * (2.0 * circle.radius);
                circle.radius = -circle.radius;
            }
            // Going only part of the way keeps neighbours from swinging each other to and fro.
            circle.centre = circle.centre.lerp(self.polygon.centre_for(circle, heading, drawn_in), 0.6);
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

    /// Returns how many metres are added to a circle's radius when the string is made.
    fn widening(&self, tangents: &[Tangent], place: usize) -> f64 {
        let [into, out] = self.around(tangents, place);
        let half_turn = (out.heading - into.heading).abs() * 0.5;
        if !(1e-7..FRAC_PI_2 * 0.5).contains(&half_turn) {
            return 0.0;
        }
        let for_room = STRAIGHT_SHARE * into.length.min(out.length).max(0.0) / libm::tan(half_turn);
        let bulge_per_metre = 1.0 / libm::cos(half_turn) - 1.0;
        for_room.min((MOST_BULGE / bulge_per_metre - self.circles[place].radius.abs()).max(0.0))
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
            if between.length() < needed * 1.0005 && give > 0.0 {
                let push = between.normalize_or(DVec2::X) * (needed * 1.002 - between.length()) / give;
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

    fn string(&self, tangents: &[Tangent]) -> Taut {
        let mut arcs = Vec::new();
        let mut middles = Vec::new();
        let mut length = 0.0;
        let mut add = |start: DVec2, heading: f64, radius: f64, arc_length: f64| {
            arcs.push(Arc {
                start,
                heading,
                curvature: if radius == 0.0 { 0.0 } else { 1.0 / radius },
                length: arc_length,
            });
            length += arc_length;
            length
        };
        // A widened arc starts and ends this much further along its tangents.
        let reach = |place: usize| {
            let widening = self.widening(tangents, place % self.circles.len());
            if widening > 0.0 {
                widening * libm::tan(self.turn(tangents, place % self.circles.len()).abs() * 0.5)
            } else {
                0.0
            }
        };
        if let Some(heading) = self.end_headings[0] {
            add(self.polygon.waypoints[0].at, heading, 0.0, self.transition * 0.5);
        }
        for (place, circle) in self.circles.iter().enumerate() {
            let [into, out] = self.around(tangents, place);
            let on_tangent = |tangent: Tangent, along: f64| {
                let direction = DVec2::from_angle(tangent.heading);
                circle.centre - direction.perp() * circle.radius + direction * along
            };
            let radius = circle.radius + self.widening(tangents, place).copysign(circle.radius);
            let arc_length = (radius * (out.heading - into.heading)).abs();
            middles.push((
                circle.waypoint.midpoint(circle.last_waypoint),
                add(on_tangent(into, -reach(place)), into.heading, radius, arc_length) - arc_length * 0.5,
            ));
            let straight = match tangents.get(place) {
                Some(tangent) => tangent.length - reach(place) - reach(place + 1),
                None => self.end_headings[1].map_or(0.0, |_| self.transition * 0.5),
            };
            add(on_tangent(out, reach(place)), out.heading, 0.0, straight);
        }
        Taut { waypoint_distances: self.spread_waypoints(middles, length), arcs }
    }

    /// Given where the waypoints that kept their circles are passed, spreads the others between them.
    fn spread_waypoints(&self, mut middles: Vec<(usize, f64)>, length: f64) -> Vec<f64> {
        let along_polygon = &self.polygon.distances;
        middles.retain(|&(waypoint, _)| waypoint > 0 && waypoint < along_polygon.len() - 1);
        middles.insert(0, (0, 0.0));
        middles.push((along_polygon.len() - 1, length));
        let mut distances = Vec::new();
        for &[(from, start), (to, end)] in middles.array_windows() {
            let share = |waypoint: usize| {
                (along_polygon[waypoint] - along_polygon[from]) / (along_polygon[to] - along_polygon[from]).max(1e-9)
            };
            distances.extend((from..to).map(|waypoint| start + (end - start) * share(waypoint)));
        }
        distances.extend((!self.polygon.closed).then_some(length));
        distances
    }
}
