//! Alignment: the least radius, curvature without steps, the vertical radius, and Bed on a banked cross-section.

use crate::breaches::{grade, of_bed};
use crate::scenes::*;
use belvedere_internal::glam::{DVec2, Vec3Swizzles};
use belvedere_internal::model::diagnostic::Code;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::profile::Profile;
use belvedere_internal::solve::rail::Line;
use proptest::prelude::*;

fn curvatures(line: &Line) -> Vec<f64> {
    let at_point =
        |[from, at, to]: [DVec2; 3]| (at - from).angle_to(to - at) / from.distance(at).midpoint(at.distance(to));
    line.points.array_windows().map(|points| at_point(points.map(Vec3Swizzles::xz))).collect()
}

/// Waypoints that wander along X, with sharp turns and legs of any length, but never come back.
fn any_route() -> impl Strategy<Value = Inputs> {
    (prop::collection::vec((8.0..130.0, -1.1..1.1f64), 2..8), 25.0..140.0f32).prop_map(|(legs, radius)| {
        let mut inputs = shaped(385, 2.0, |at| 40.0 + 9.0 * (at.x / 57.0).sin() * (at.y / 71.0).cos());
        let mut at = DVec2::new(-350.0, 0.0);
        let mut points = vec![[at.x, 40.0, at.y]];
        for (length, heading) in legs {
            at += DVec2::from_angle(heading) * length;
            points.push([at.x, 40.0, at.y]);
        }
        let mut line = rail(0, &points);
        line.settings.min_radius = radius;
        line.settings.follows_terrain = true;
        inputs.rails.push(line);
        inputs
    })
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn a_fair_curve_keeps_its_radius_and_its_ends_and_has_no_step_in_curvature(inputs in any_route()) {
        let terrain = build(&inputs);
        let rail = &inputs.rails[0];
        let line = &terrain.network().lines[0];
        let most = 1.0 / f64::from(rail.settings.min_radius);
        let curvatures = curvatures(line);
        prop_assert!(curvatures.iter().all(|curvature| curvature.abs() <= most * 1.001));
        prop_assert!(curvatures.array_windows().all(|[from, to]| (to - from).abs() <= most * 0.12));
        prop_assert!(line.points[0].xz().distance(rail.knots[0].position.xz()) < 1e-3);
        prop_assert!(line.points[line.points.len() - 1].xz().distance(rail.knots[rail.knots.len() - 1].position.xz()) < 1e-3);
        let furthest = rail.knots.iter().map(|knot| nearest(line, knot.position.xz()).0).fold(0.0, f64::max);
        let found = message(&terrain, Code::RadiusUnreachable);
        // A corner with room for its curve may be cut as a circle between its two legs would cut it, and
        // by a tenth of the radius more, since the circles are placed one at a time.
        let cut_at = |[from, at, to]: [DVec2; 3]| (1.0 / ((at - from).angle_to(to - at) * 0.5).cos() - 1.0) / most;
        let deepest_cut = rail.knots.array_windows().map(|knots| cut_at(knots.map(|knot| knot.position.xz()))).fold(0.0, f64::max);
        let is_right = if found.is_some() { furthest > line.widest } else { furthest <= deepest_cut + line.widest.max(0.1 / most) };
        prop_assert!(is_right, "a waypoint is missed by {furthest} m: {found:?}");
    }

    #[test]
    fn a_banked_bed_of_varying_width_is_at_its_cross_section(mut inputs in any_route(), speed in 20.0..120.0f32) {
        let rail = &mut inputs.rails[0];
        rail.settings.design_speed = speed;
        rail.settings.max_grade = 0.05;
        rail.settings.min_radius = rail.settings.min_radius.max(50.0);
        rail.width_curve = Profile::from_fn(|share| 0.7 + share * 0.6);
        let terrain = build(&inputs);
        let line = &terrain.network().lines[0];
        let worst = of_bed(&terrain, line).into_iter().max_by(|a, b| a.share.total_cmp(&b.share));
        prop_assert!(worst.as_ref().is_some_and(|worst| worst.share <= 1.0), "{worst:?}");
        prop_assert!(line.tilts.iter().all(|tilt| tilt.abs() <= 6.001f32.to_radians()));
        prop_assert!((line.half_widths[0] - 2.1).abs() < 0.01 && (line.widest - 3.9).abs() < 0.01);
    }

    #[test]
    fn a_change_of_grade_keeps_its_radius(mut inputs in any_route(), radius in 300.0..4000.0f32, is_drawn: bool, has_stop: bool) {
        let rail = &mut inputs.rails[0];
        rail.settings.vertical_radius = radius;
        rail.settings.follows_terrain = !is_drawn;
        rail.knots[1].position.y += 3.0;
        if has_stop {
            inputs.stations.push(station(0, [-350.0, 38.0, 0.0]));
        }
        let terrain = build(&inputs);
        let line = &terrain.network().lines[0];
        for point in 1..line.structures.len() {
            let run = line.plan.segments[point - 1].along.length().midpoint(line.plan.segments[point].along.length());
            let solved = run / (grade(line, point) - grade(line, point - 1)).abs();
            prop_assert!(solved >= radius.into(), "{solved} m at point {point} of {}", line.points.len());
        }
    }
}
