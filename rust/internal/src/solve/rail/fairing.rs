//! Turns each run of spans without handles into a fair curve, and reports where the radius cannot be had.

use super::plan::Plan;
use super::route::{Origin, Piece, Route};
use crate::geometry::Area;
use crate::geometry::fair::{Joint, Waypoint, fair_curve, moving_average, radius_that_fits, transition_length};
use crate::model::rail::MAX_LENGTH;
use crate::solve::footprint::{Footprints, runs};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// A radius counts as kept down to this share of it, since it is measured on points a metre apart.
const KEPT_SHARE: f64 = 0.995;

fn is_between_waypoints(piece: &Piece) -> bool {
    piece.is_straight() && piece.origin != Origin::Platform
}

/// Returns the route's pieces with a fair curve, a metre to a piece, in place of each run between waypoints.
pub fn fair(route: &Route, radius: f64, platforms: &Footprints) -> Vec<Piece> {
    let mut pieces = route.pieces.clone();
    if let Some(given) = pieces.iter().position(|piece| !is_between_waypoints(piece)).filter(|_| route.closed) {
        // No run may go round past the start.
        pieces.rotate_left(given);
    }
    let mut faired = Vec::new();
    for (is_run, places) in runs(&pieces.iter().map(is_between_waypoints).collect::<Vec<_>>()) {
        let is_whole = places.len() == pieces.len();
        let before = places.start.checked_sub(1).map(|place| joint_with(&pieces[place], 1));
        let after = pieces
            .get(places.end)
            .or(pieces.first().filter(|_| route.closed && !is_whole))
            .map(|piece| joint_with(piece, 0));
        let at_end = |end: usize| route.heading_at_end(end).map(|heading| Joint { heading, curvature: 0.0 });
        let joints = [before.or_else(|| at_end(0)), after.or_else(|| at_end(1))];
        let run = &pieces[places];
        let room = MAX_LENGTH - faired.len() as f64 * 0.5;
        let curve = is_run.then(|| fair_run(run, joints, route.closed && is_whole, radius, room, platforms));
        faired.extend(curve.flatten().unwrap_or_else(|| run.to_vec()));
    }
    faired
}

/// Returns the heading and the curvature at the start (0) or the end (1) of a piece.
fn joint_with(piece: &Piece, end: usize) -> Joint {
    let [a, b, c, d] = piece.points.map(Vec3Swizzles::xz);
    let [first, second] = if end == 0 { [b - a, c - b] } else { [c - b, d - c] };
    let handle = if end == 0 { first } else { second };
    let curvature =
        if handle.length() > 1e-3 { first.perp_dot(second) * 2.0 / (3.0 * handle.length().powi(3)) } else { 0.0 };
    Joint { heading: piece.headings()[end], curvature }
}

fn fair_run(
    run: &[Piece],
    joints: [Option<Joint>; 2],
    closed: bool,
    radius: f64,
    most_length: f64,
    platforms: &Footprints,
) -> Option<Vec<Piece>> {
    let last = &run[run.len() - 1];
    let corners: Vec<_> = run.iter().map(|piece| piece.points[0]).chain([last.points[3]]).collect();
    let tilts: Vec<_> = run.iter().map(|piece| piece.tilts[0]).chain([last.tilts[1]]).collect();
    let waypoint = |corner: &DVec3| {
        let mut pads = platforms.any_near(Area::at(corner.xz())).filter_map(|platform| platform.pad());
        Waypoint { at: corner.xz(), is_firm: pads.any(|pad| !pad.gives_way && pad.distance(corner.xz()) <= 0.0) }
    };
    let waypoints: Vec<_> = corners[..corners.len() - usize::from(closed)].iter().map(waypoint).collect();
    let curve = fair_curve(&waypoints, joints, closed, radius, most_length)?;

    // The drawn heights and tilts go straight from waypoint to waypoint, and are averaged as the plan was.
    let starts = &curve.waypoint_distances;
    let drawn = |span: usize, along: f64| {
        let [from, to] = [span, span + 1].map(|corner| DVec2::new(corners[corner].y, tilts[corner].into()));
        from + (to - from) * (along / (starts[span + 1] - starts[span]).max(1e-9))
    };
    let in_space = |&(at, distance): &(DVec2, f64)| {
        let DVec2 { x: height, y: tilt } = moving_average(starts, closed, distance, transition_length(radius), drawn);
        (DVec3::new(at.x, height, at.y), tilt as f32, distance)
    };
    let points: Vec<_> = curve.points.iter().map(in_space).collect();
    let step = |&[(from, first_tilt, start), (to, second_tilt, end)]: &[(DVec3, f32, f64); 2]| {
        let span = starts.partition_point(|&distance| distance <= start.midpoint(end)).clamp(1, run.len()) - 1;
        Piece::straight(from, to, [first_tilt, second_tilt], Origin::Drawn, run[span].fitted)
    };
    Some(points.array_windows().map(step).collect())
}

/// Where and why a line with a least radius is not what was asked for.
pub enum Shortfall {
    /// The line is tighter than its radius, as a span with handles or a squeeze between two stops can make it.
    TooTight { at: DVec3, radius: f64 },
    /// The line keeps its radius by leaving a waypoint this far, and those that it leaves allow only `radius`.
    LeavesWaypoint { at: DVec3, miss: f64, radius: f64 },
}

/// A waypoint counts as met within `tolerance` metres.
pub fn shortfalls(route: &Route, plan: &Plan, radius: f64, tolerance: f64) -> Vec<Shortfall> {
    let mut found = Vec::new();
    let sharpest =
        (0..plan.points.len()).map(|point| (point, plan.curvature(point).abs())).max_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((point, curvature)) = sharpest.filter(|&(_, curvature)| curvature * radius * KEPT_SHARE > 1.0) {
        let point = &plan.points[point];
        let at = DVec3::new(point.at.x, point.drawn, point.at.y);
        found.push(Shortfall::TooTight { at, radius: 1.0 / curvature });
    }

    let pieces = &route.pieces;
    let turn_before = |place: usize| {
        if !route.closed && (place == 0 || place == pieces.len()) {
            return 0.0;
        }
        let [_, arriving] = pieces[(place + pieces.len() - 1) % pieces.len()].headings();
        let [leaving, _] = pieces[place % pieces.len()].headings();
        arriving.angle_to(leaving)
    };
    let mut worst: Option<(f64, DVec3)> = None;
    let mut allowed = radius;
    for (place, piece) in pieces.iter().enumerate().filter(|(_, piece)| is_between_waypoints(piece)) {
        let fits = radius_that_fits(piece.hull_length(), [turn_before(place), turn_before(place + 1)]);
        for at in [piece.points[0], piece.points[3]].into_iter().filter(|_| fits < radius) {
            let miss = plan.polyline.nearest(at.xz(), f64::INFINITY, |_| true).map_or(0.0, |foot| foot.distance);
            if miss > tolerance {
                allowed = allowed.min(fits);
                worst = worst.filter(|&(most, _)| most >= miss).or(Some((miss, at)));
            }
        }
    }
    found.extend(worst.map(|(miss, at)| Shortfall::LeavesWaypoint { at, miss, radius: allowed }));
    found
}
