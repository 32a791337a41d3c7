//! A curve through waypoints that keeps a least radius, and whose curvature has no steps.
//!
//! First a string is pulled taut round a circle at each waypoint (`string`), which gives straights and arcs, as in
//! Dubins' shortest paths. Then a moving average along it (`path`) turns each step of curvature into an even ramp, as a
//! clothoid has, and leaves the straights where they are. Moving a waypoint changes only the curve near it.

mod path;
mod string;

pub use path::moving_average;

use glam::DVec2;
use path::Path;

/// A radius that would make the curve loop is cut by this factor, as often as it takes.
const TIGHTENING: f64 = 0.85;
const MOST_TIGHTENINGS: i32 = 40;
/// Positions are rounded to this many steps a metre, so that rounding noise from a distant edit moves nothing.
const POSITION_STEPS: f64 = 16_777_216.0;
/// The string's radius is multiplied by this, so that the averaged curve has a little to spare.
const RADIUS_MARGIN: f64 = 1.002;

#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub at: DVec2,
    /// Whether its neighbours should be left before it is.
    pub is_firm: bool,
}

/// The way in which the curve must leave an end, or arrive there.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    /// The direction of travel.
    pub heading: DVec2,
    /// Positive when it turns toward the heading's `perp`.
    pub curvature: f64,
}

pub struct FairCurve {
    /// No more than a metre apart, each with the metres along the curve. When closed, the last repeats the first.
    pub points: Vec<(DVec2, f64)>,
    /// The metres along the curve at which each waypoint is passed.
    pub waypoint_distances: Vec<f64>,
}

/// Returns the length over which the curvature goes from nothing to its full value, in metres.
pub fn transition_length(radius: f64) -> f64 {
    (radius / 3.0).clamp(24.0, 80.0).min(radius * 0.8)
}

/// No two neighbouring waypoints may be in one place, and a closed curve's first is not repeated.
///
/// Where the ends leave no room for the radius, a smaller one is used. Returns `None` if there is none that will do, or
/// if the curve would be longer than `most_length`.
pub fn fair_curve(
    waypoints: &[Waypoint],
    joints: [Option<Joint>; 2],
    closed: bool,
    radius: f64,
    most_length: f64,
) -> Option<FairCurve> {
    let mut radii = (0..MOST_TIGHTENINGS).map(|times| radius * libm::pow(TIGHTENING, times.into()));
    let (path, leads) = radii.find_map(|radius| lay(waypoints, joints, closed, radius))?;
    if path.length() > most_length {
        return None;
    }
    let [lead_in, lead_out] = leads;
    let start = lead_in.last().map_or(0.0, |&(_, distance)| distance);
    let finish = start + path.length() + lead_out.last().map_or(0.0, |&(_, distance)| distance);
    let mut points = lead_in;
    points.extend(path.sample().into_iter().map(|(at, distance)| (at, start + distance)));
    points.extend(lead_out.into_iter().rev().map(|(at, distance)| (at, finish - distance)));
    points.dedup_by(|next, last| next.1 - last.1 < 1e-6);
    for (at, _) in &mut points {
        *at = (*at * POSITION_STEPS).round() / POSITION_STEPS;
    }
    let mut waypoint_distances: Vec<_> = path.waypoint_distances.iter().map(|distance| start + distance).collect();
    waypoint_distances[0] = 0.0;
    if closed {
        waypoint_distances.push(finish);
    } else {
        waypoint_distances[waypoints.len() - 1] = finish;
    }
    Some(FairCurve { points, waypoint_distances })
}

type Lead = Vec<(DVec2, f64)>;

/// Returns the path between the two leads, each of which runs inward from its end.
fn lay(waypoints: &[Waypoint], joints: [Option<Joint>; 2], closed: bool, radius: f64) -> Option<(Path, [Lead; 2])> {
    let transition = transition_length(radius);
    let mut waypoints = waypoints.to_vec();
    let mut headings = [None; 2];
    let mut leads = [Lead::new(), Lead::new()];
    for (end, place, inward) in [(0, 0, 1.0), (1, waypoints.len() - 1, -1.0)] {
        let Some(joint) = joints[end] else { continue };
        let length = transition * (joint.curvature.abs() * radius).min(1.0);
        let (lead, heading) = straighten(waypoints[place].at, joint.heading * inward, joint.curvature * inward, length);
        waypoints[place].at = lead[lead.len() - 1].0;
        headings[end] = Some(heading * inward);
        leads[end] = lead;
    }
    // Averaging draws an arc in, and slows the way along it. So the arcs are made wider by as much.
    let half_angle = transition / (2.0 * radius);
    let slowing = libm::sin(half_angle) / half_angle;
    let string_radius = radius / (slowing * slowing) * RADIUS_MARGIN;
    let string = string::pull(&waypoints, headings, closed, string_radius, transition)?;
    Some((Path::new(string, closed, transition), leads))
}

/// Returns a clothoid on which a curvature falls to nothing, and the heading that it ends with.
fn straighten(from: DVec2, heading: DVec2, curvature: f64, length: f64) -> (Lead, DVec2) {
    let steps = if length < 0.5 { 0.0 } else { length.ceil() };
    let heading_at =
        |distance: f64| DVec2::from_angle(curvature * distance * (1.0 - distance / (2.0 * length))).rotate(heading);
    let mut points = vec![(from, 0.0)];
    for step in 0..steps as usize {
        let (at, distance) = points[step];
        let stride = length / steps;
        points.push((at + heading_at(distance + stride * 0.5) * stride, distance + stride));
    }
    (points, if steps > 0.0 { heading_at(length) } else { heading })
}

/// Returns the greatest radius at which the corners at both ends of a leg of a polygon can be rounded within that leg.
pub fn radius_that_fits(leg: f64, turns: [f64; 2]) -> f64 {
    leg / turns.map(|turn| libm::tan(turn.abs().min(3.1) * 0.5)).iter().sum::<f64>()
}
