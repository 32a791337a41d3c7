//! Lines that follow other lines, the order of stops, and pinned heights.

use crate::scenes::*;
use crate::styles::railway;
use belvedere_internal::glam::{DVec3, Vec3Swizzles, dvec2, dvec3};
use belvedere_internal::model::diagnostic::Code;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::rail::Rail;
use proptest::prelude::*;

fn with_main_line(bend: f64) -> Inputs {
    let mut inputs = shaped(257, 2.0, |at| 40.0 + 0.02 * at.x + 3.0 * (at.x / 47.0).sin());
    inputs.rails.push(railway(0, &[[-220.0, 0.0, 0.0], [0.0, 0.0, bend], [220.0, 0.0, 0.0]]));
    inputs
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn a_branch_stays_on_its_line_and_leaves_along_it(bends in [-50.0..50.0, -50.0..50.0], x in -150.0..50.0, is_listed_first: bool) {
        let mut inputs = with_main_line(bends[0]);
        let mut branch = railway(1, &[[x, 0.0, 0.0], [x + 170.0, 0.0, 170.0]]);
        branch.knots[0].handle_in = DVec3::NEG_X;
        branch.anchors.ends[0] = Some(0);
        inputs.rails.insert(usize::from(!is_listed_first), branch);
        let before = build(&inputs);
        inputs.rails[usize::from(is_listed_first)].knots[1].position.z = bends[1];
        let terrain = rebuild(&inputs, &before);
        let [main, branch] = [0, 1].map(|rail| terrain.network().line_of(rail).unwrap());
        for point in &branch.points[..3] {
            let (distance, height) = nearest(main, point.xz());
            prop_assert!(distance < 0.05 && (height - point.y).abs() <= 0.02, "{distance} m aside, at {height} and {}", point.y);
        }
        prop_assert_eq!(message(&terrain, Code::ConstraintConflict), None);
        prop_assert!(build(&inputs).network().line_of(1).unwrap().points == branch.points);
    }

    #[test]
    fn a_parallel_track_keeps_its_distance_and_its_side(bend in -90.0..90.0, side in prop::sample::select(vec![-1.0, 1.0]), is_reversed: bool) {
        let mut inputs = with_main_line(bend);
        let way = if is_reversed { -1.0 } else { 1.0 };
        let mut parallel = railway(1, &[[-200.0 * way, 0.0, side * 40.0], [150.0 * way, 0.0, 0.0]]);
        parallel.anchors.beside = Some((0, 5.0));
        parallel.settings.min_radius = 55.0;
        inputs.rails.push(parallel);
        let terrain = build(&inputs);
        let [main, parallel] = [0, 1].map(|rail| terrain.network().line_of(rail).unwrap());
        prop_assert!(parallel.points.len() > 300);
        for point in &parallel.points {
            assert_near(nearest(main, point.xz()).0, 5.0, 0.02);
            prop_assert!(nearest(main, point.xz() + dvec2(0.0, side)).0 > 5.0);
        }
        prop_assert_eq!(terrain.diagnostics(), []);
    }

    #[test]
    fn a_pinned_height_is_met_within_the_grade(x in -150.0..150.0, rise in -6.0..6.0, is_fitted: bool) {
        let mut inputs = with_main_line(0.0);
        inputs.rails[0].settings.follows_terrain = is_fitted;
        inputs.rails[0].knots.iter_mut().for_each(|knot| knot.position.y = 40.0);
        inputs.rails[0].height_pins = vec![dvec3(x, 40.0 + rise, 3.0)];
        let terrain = build(&inputs);
        let line = &terrain.network().lines[0];
        // The pin holds the nearest point, which is up to half a metre along.
        assert_near(nearest(line, dvec2(x, 0.0)).1, 40.0 + rise, 0.03);
        prop_assert!(grades(line).iter().all(|grade| grade.abs() <= 0.05 + 1e-6));
    }
}

#[test]
fn a_pin_out_of_reach_is_reported() {
    let mut inputs = with_main_line(0.0);
    inputs.rails[0].height_pins = vec![dvec3(0.0, 40.0, 0.0), dvec3(100.0, 60.0, 0.0)];
    assert!(message(&build(&inputs), Code::GradeUnreachable).unwrap().contains("let it reach 45.0 m"));
}

#[test]
fn rails_that_follow_each_other_or_themselves_still_meet() {
    let mut inputs = with_main_line(0.0);
    inputs.rails.push(railway(1, &[[230.0, 0.0, 10.0], [230.0, 0.0, 200.0]]));
    inputs.rails[0].anchors.ends = [Some(0), Some(1)];
    inputs.rails[1].anchors.ends = [Some(0), Some(7)];
    let terrain = build(&inputs);
    let [first, second] = [0, 1].map(|rail| terrain.network().line_of(rail).unwrap());
    assert_eq!(second.points[0].xz(), first.points[first.points.len() - 1].xz());
}

#[test]
fn stops_and_points_come_in_the_order_given_or_else_in_the_shortest() {
    let ends_of = |point: [f64; 3], stop_gaps: Vec<usize>| {
        let mut inputs = flat(257, 2.0);
        inputs.stations = vec![station(0, [-100.0, 0.0, 0.0]), station(1, [100.0, 0.0, 0.0])];
        inputs.rails.push(Rail { stops: vec![0, 1], stop_gaps, ..rail(0, &[point]) });
        let points = build(&inputs).network().lines[0].points.clone();
        [points[0], points[points.len() - 1]].map(|end| (end.x / 100.0).round())
    };
    assert_eq!(ends_of([0.0, 0.0, 60.0], Vec::new()), [-1.0, 1.0]);
    assert_eq!(ends_of([-220.0, 0.0, 0.0], Vec::new()), [-2.0, 1.0]);
    assert_eq!(ends_of([220.0, 0.0, 0.0], Vec::new()), [-1.0, 2.0]);
    assert_eq!(ends_of([0.0, 0.0, 60.0], vec![1, 0, 0]), [0.0, 1.0]);
    assert_eq!(ends_of([0.0, 0.0, 60.0], vec![0, 0, 1]), [-1.0, 0.0]);
    assert_eq!(ends_of([0.0, 0.0, 60.0], vec![usize::MAX, 2, 0]), [-1.0, 1.0]);
}

#[test]
fn lines_that_follow_one_that_is_too_steep_still_meet_it_and_say_why() {
    let mut inputs = with_main_line(20.0);
    inputs.stations = vec![station(0, [-220.0, 20.0, 0.0]), station(1, [220.0, 60.0, 0.0])];
    inputs.rails[0].stops = vec![0, 1];
    let mut branch = railway(1, &[[0.0, 0.0, 20.0], [150.0, 0.0, 190.0]]);
    branch.knots[0].handle_in = DVec3::NEG_X;
    branch.anchors.ends[0] = Some(0);
    let mut parallel = railway(2, &[[-180.0, 0.0, -30.0], [180.0, 0.0, -30.0]]);
    parallel.anchors.beside = Some((0, 5.0));
    parallel.settings.min_radius = 55.0;
    for follower in [branch, parallel] {
        inputs.rails.truncate(1);
        inputs.rails.push(follower);
        let terrain = build(&inputs);
        let [main, follower] = [0, 1].map(|line| &terrain.network().lines[line]);
        for point in follower.points.iter().filter(|point| nearest(main, point.xz()).0 < 5.5) {
            assert_near(point.y, nearest(main, point.xz()).1, 0.02);
        }
        assert!(terrain.diagnostics().iter().any(|found| found.message.contains("follows rail \"Rail0\" where")));
    }
}
