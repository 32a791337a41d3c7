use crate::scenes::*;
use belvedere_core::diagnostic::Code;
use belvedere_core::glam::{DVec3, Vec3Swizzles};
use belvedere_core::natural::Island;
use belvedere_core::rail::{Line, Rail, RailSettings, SpanKind};
use belvedere_core::{Inputs, Terrain};
use proptest::prelude::*;

fn fitted(rail: Rail) -> Rail {
    Rail { settings: RailSettings { follows_terrain: true, ..rail.settings }, ..rail }
}

fn line(terrain: &Terrain) -> &Line {
    &terrain.network().lines[0]
}

fn steepest(line: &Line) -> f64 {
    grades(line).into_iter().fold(0.0, |most, grade| grade.abs().max(most))
}

fn sharpest_change_of_grade(line: &Line) -> f64 {
    grades(line).windows(2).fold(0.0, |most, pair| (pair[1] - pair[0]).abs().max(most))
}

fn hills() -> Inputs {
    Inputs { max_height: 40.0, ..Inputs::default() }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn lines_keep_their_grade_and_are_level_with_their_stops(mut inputs in any_scene(), closed in prop::bool::weighted(0.3)) {
        inputs.rails.iter_mut().for_each(|rail| rail.closed = closed);
        let terrain = build(&inputs);
        for line in &terrain.network().lines {
            let reported = |code| terrain.diagnostics().iter().any(|found| found.code == code && found.message.contains(&line.name));
            let rounding = 1e-6;
            prop_assert!(reported(Code::GradeUnreachable) || steepest(line) <= f64::from(line.settings.max_grade) + rounding, "{}", steepest(line));
            prop_assert!(!closed || line.points.first() == line.points.last());
            for point in line.points.iter().filter(|_| message(&terrain, Code::ConstraintConflict).is_none()) {
                for stop in terrain.network().platforms.iter().filter(|stop| stop.is_stop && stop.distance(point.xz()) <= 0.0) {
                    assert_near(point.y, stop.height.into(), 0.001);
                }
            }
        }
    }
}

#[test]
fn a_curve_within_its_grade_is_followed_exactly() {
    let terrain = build(&Inputs {
        rails: vec![rail(0, &[[-100.0, 0.0, 0.0], [0.0, 7.0, 0.0], [100.0, 2.0, 0.0]])],
        ..flat(257, 1.0)
    });
    assert_eq!(terrain.diagnostics(), []);
    for point in &line(&terrain).points {
        assert_near(point.y, 7.0 - point.x.abs() * if point.x < 0.0 { 0.07 } else { 0.05 }, 1e-5);
    }
}

#[test]
fn a_curve_that_is_too_steep_is_regraded_with_vertical_curves() {
    let points = [[-200.0, 0.0, 0.0], [-20.0, 0.0, 0.0], [20.0, 10.0, 0.0], [200.0, 10.0, 0.0]];
    let terrain = build(&Inputs { rails: vec![rail(0, &points)], ..flat(129, 4.0) });
    assert!(message(&terrain, Code::RailRegraded).unwrap().contains("needs 25.0%, limit 7.0%"));
    assert!(steepest(line(&terrain)) <= 0.0701 && sharpest_change_of_grade(line(&terrain)) < 0.005);
    assert_eq!(line(&terrain).points[0].y, 0.0);
}

#[test]
fn stops_too_far_apart_in_height_both_hold() {
    let rails = vec![Rail {
        settings: RailSettings { max_grade: 0.02, ..RailSettings::default() },
        ..rail(0, &[[-65.0, 0.0, 0.0], [65.0, 10.0, 0.0]])
    }];
    let terrain = build(&Inputs {
        rails,
        stations: vec![station(0, [-65.0, 0.0, 0.0]), station(1, [65.0, 10.0, 0.0])],
        ..flat(201, 1.0)
    });
    assert_eq!((height(&terrain, -50.0, 0.0), height(&terrain, 50.0, 0.0)), (0.0, 10.0));
    let message = message(&terrain, Code::GradeUnreachable).unwrap();
    assert!(["Station0", "Station1", "needs 10.", "limit 2.0%"].iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_fitted_line_is_smooth_and_moves_less_earth_than_a_straight_one() {
    let drawn = rail(0, &[[-240.0, 20.0, -30.0], [240.0, 20.0, 50.0]]);
    let [straight, fitted] = [drawn.clone(), fitted(drawn)].map(|rail| build(&Inputs { rails: vec![rail], ..hills() }));
    let moved = |terrain: &Terrain| terrain.earthworks(None).cut + terrain.earthworks(None).fill;
    assert!(moved(&fitted) < moved(&straight) * 0.7, "{} against {}", moved(&fitted), moved(&straight));
    assert!(sharpest_change_of_grade(line(&fitted)) < 0.008);
}

#[test]
fn a_fitted_line_stays_above_the_sea() {
    let rails = vec![fitted(rail(0, &[[-250.0, 0.0, -250.0], [250.0, 0.0, -200.0]]))];
    let terrain = build(&Inputs { rails, island: Some(Island::default()), sea_level: 5.0, ..hills() });
    assert!(line(&terrain).points.iter().all(|point| point.y > 5.0));
}

fn two_stations() -> Inputs {
    Inputs { stations: vec![station(0, [-150.0, 18.0, -80.0]), station(1, [150.0, 22.0, 80.0])], ..hills() }
}

const STUBS: [[f64; 3]; 4] = [[-170.0, 18.0, -80.0], [-130.0, 18.0, -80.0], [130.0, 22.0, 80.0], [170.0, 22.0, 80.0]];

#[test]
fn a_gap_between_stations_leaves_each_along_its_track() {
    let terrain = build(&Inputs { rails: vec![rail(0, &STUBS)], ..two_stations() });
    let headings: Vec<_> = line(&terrain).segments().map(|segment| segment.along.normalize()).collect();
    assert!(headings.windows(2).all(|pair| pair[0].dot(pair[1]) > 0.999));
    assert!(sharpest_change_of_grade(line(&terrain)) < 0.008);
    assert!(message(&terrain, Code::RailReshaped).is_some());

    let unfilled = Rail { settings: RailSettings { fill_gaps: false, ..RailSettings::default() }, ..rail(0, &STUBS) };
    let terrain = build(&Inputs { rails: vec![unfilled], ..two_stations() });
    assert_near(nearest(line(&terrain), (-65.0, -40.0).into()).0, 0.0, 1e-6);
}

#[test]
fn stubs_join_whichever_way_they_were_drawn() {
    let whole = build(&Inputs { rails: vec![rail(0, &STUBS)], ..two_stations() });
    for [a, b, c, d] in [[0, 1, 2, 3], [1, 0, 2, 3], [0, 1, 3, 2], [1, 0, 3, 2]] {
        let stubs = [rail(0, &[STUBS[a], STUBS[b]]), rail(1, &[STUBS[c], STUBS[d]])]
            .map(|rail| Rail { line: "main".into(), ..rail });
        let terrain = build(&Inputs { rails: stubs.into(), ..two_stations() });
        assert_eq!(terrain.network().line_of(1).unwrap().points, line(&whole).points);
    }
}

fn assert_every_bed_holds(terrain: &Terrain) {
    assert_eq!(message(terrain, Code::ConstraintConflict), None);
    for point in terrain.network().lines.iter().flat_map(|line| &line.points) {
        assert_near(height(terrain, point.x, point.z), point.y, 0.02);
    }
}

#[test]
fn fitted_lines_meet_at_crossings_and_junctions() {
    let main = fitted(rail(0, &[[-200.0, 0.0, 0.0], [200.0, 0.0, 0.0]]));
    let crossing = fitted(rail(1, &[[-90.0, 0.0, -200.0], [-40.0, 0.0, 200.0]]));
    let branch = fitted(smoothed(rail(2, &[[60.0, 0.0, 0.0], [130.0, 0.0, 15.0], [200.0, 0.0, 90.0]])));
    assert_every_bed_holds(&build(&Inputs { rails: vec![main, crossing, branch], ..hills() }));

    let eight = [
        [-150.0, 0.0, -70.0],
        [150.0, 0.0, 70.0],
        [200.0, 0.0, 0.0],
        [150.0, 0.0, -70.0],
        [-150.0, 0.0, 70.0],
        [-200.0, 0.0, 0.0],
    ];
    assert_every_bed_holds(&build(&Inputs {
        rails: vec![fitted(smoothed(Rail { closed: true, ..rail(0, &eight) }))],
        ..hills()
    }));
}

#[test]
fn a_drawn_line_meets_an_earlier_one_that_it_nearly_does_and_conflicts_with_one_that_it_does_not() {
    let cross = |y| {
        let rails = vec![rail(0, &[[-90.0, 2.0, 0.0], [90.0, 2.0, 0.0]]), rail(1, &[[0.0, y, -90.0], [0.0, y, 90.0]])];
        build(&Inputs { rails, ..flat(201, 1.0) })
    };
    assert_every_bed_holds(&cross(2.4));
    let apart = cross(7.0);
    assert_eq!(height(&apart, 0.0, 0.0), 2.0);
    let message = message(&apart, Code::ConstraintConflict).unwrap();
    assert!(["Rail0", "Rail1", "5.00 m"].iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn spans_cover_the_line_in_order() {
    let terrain = build(&Inputs { rails: vec![rail(0, &[[-100.0, -4.0, 0.0], [100.0, 4.0, 0.0]])], ..flat(257, 1.0) });
    let spans = line(&terrain).spans();
    assert_eq!(
        spans.iter().map(|span| span.kind).collect::<Vec<_>>(),
        [SpanKind::Cutting, SpanKind::Ground, SpanKind::Embankment]
    );
    assert!(spans[0].start == 0.0 && spans.windows(2).all(|pair| pair[0].end == pair[1].start));
    assert_near(spans[2].end, 200.16, 0.01);
}

#[test]
fn unusable_curves_are_reported_and_the_rest_builds() {
    let mut broken = rail(3, &[[0.0; 3], [1.0; 3]]);
    broken.knots[1].handle_in = DVec3::NAN;
    let bad = [
        rail(0, &[]),
        rail(1, &[[1.0; 3]]),
        rail(2, &[[1.0; 3], [1.0, 9.0, 1.0]]),
        broken,
        rail(4, &[[-9e5, 0.0, 0.0], [9e5, 0.0, 0.0]]),
    ];
    let good = rail(5, &[[10.0, 5.0, 10.0], [10.0, 5.0, 10.0], [110.0, 5.0, 10.0]]);
    let terrain = build(&Inputs { rails: bad.into_iter().chain([good]).collect(), ..flat(257, 1.0) });
    assert_eq!(terrain.diagnostics().iter().map(|found| found.code).collect::<Vec<_>>(), [Code::BadCurve; 5]);
    assert_eq!(height(&terrain, 60.0, 10.0), 5.0);
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn a_line_that_is_written_back_is_followed(ground in any_ground(), rail in any_rail()) {
        let mut inputs = with_features(Inputs { resolution: (40, 40).into(), cell_size: 6.0, ..ground }, vec![rail], Vec::new());
        inputs.rails[0].knots = build(&inputs).network().lines[0].knots(0.1);
        inputs.rails[0].settings.follows_terrain = false;
        let terrain = build(&inputs);
        prop_assert_eq!(message(&terrain, Code::RailRegraded), None);
    }
}
