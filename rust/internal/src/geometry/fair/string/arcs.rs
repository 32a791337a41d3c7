//! Turns a tightened belt of circles into straights and arcs, end to end.

use super::{Belt, Tangent};
use glam::DVec2;
use std::f64::consts::FRAC_PI_2;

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

impl Belt<'_> {
    pub(super) fn string(&self, tangents: &[Tangent]) -> Taut {
        let mut arcs = Vec::new();
        let mut middles = Vec::new();
        let mut length = 0.0;
        // This adds an arc, or a straight for a radius of zero, and returns the metres to its end.
        let mut add = |start: DVec2, heading: f64, radius: f64, arc_length: f64| {
            let curvature = if radius == 0.0 { 0.0 } else { 1.0 / radius };
            arcs.push(Arc { start, heading, curvature, length: arc_length });
            length += arc_length;
            length
        };
        // A widened arc starts and ends this much further along its tangents.
        let reach = |place: usize| {
            let place = place % self.circles.len();
            let widening = self.widening(tangents, place);
            if widening > 0.0 { widening * libm::tan(self.turn(tangents, place).abs() * 0.5) } else { 0.0 }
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
            let arc_end = add(on_tangent(into, -reach(place)), into.heading, radius, arc_length);
            middles.push((circle.waypoint.midpoint(circle.last_waypoint), arc_end - arc_length * 0.5));
            let straight = match tangents.get(place) {
                Some(tangent) => tangent.length - reach(place) - reach(place + 1),
                None => self.end_headings[1].map_or(0.0, |_| self.transition * 0.5),
            };
            add(on_tangent(out, reach(place)), out.heading, 0.0, straight);
        }
        Taut { waypoint_distances: self.spread_waypoints(middles, length), arcs }
    }

    /// Returns how many metres are added to a circle's radius when the string is made.
    pub(super) fn widening(&self, tangents: &[Tangent], place: usize) -> f64 {
        let [into, out] = self.around(tangents, place);
        let half_turn = (out.heading - into.heading).abs() * 0.5;
        if !(1e-7..FRAC_PI_2 * 0.5).contains(&half_turn) {
            return 0.0;
        }
        let for_room = STRAIGHT_SHARE * into.length.min(out.length).max(0.0) / libm::tan(half_turn);
        let bulge_per_metre = 1.0 / libm::cos(half_turn) - 1.0;
        for_room.min((MOST_BULGE / bulge_per_metre - self.circles[place].radius.abs()).max(0.0))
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
