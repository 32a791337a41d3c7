use crate::caves::{any_mountain, carve, open_edges, under};
use crate::scenes::*;
use crate::screen::Screen;
use belvedere_core::cave::Carver;
use belvedere_core::diagnostic::Code;
use belvedere_core::glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use belvedere_core::rail::{ForcedSpan, SpanKind, Structure, TunnelProfile};
use belvedere_core::{Inputs, Terrain};
use proptest::prelude::*;
use std::sync::Arc;

/// A level line at height 0 along X, over ground whose height depends on X alone.
fn crossing(ground: impl Fn(f64) -> f64 + Sync) -> Inputs {
    let mut line = rail(0, &[[-125.0, 0.0, 0.3], [125.0, 0.0, 0.3]]);
    (line.settings.tunnel_depth, line.settings.bridge_height) = (10.0, 8.0);
    Inputs { rails: vec![line], ..shaped(257, 1.0, |at| ground(at.x)) }
}

fn hill(x: f64) -> f64 {
    (40.0 - x.abs() * 0.5).max(0.0)
}

fn kinds(terrain: &Terrain, rail: usize) -> Vec<&'static str> {
    terrain.network().line_of(rail).unwrap().spans().iter().map(|span| span.kind.name()).collect()
}

fn map_at(terrain: &Terrain, name: &str, x: f64) -> f32 {
    terrain.sampler(&terrain.map_named(name).unwrap()).at(dvec2(x, 0.3)).unwrap()
}

#[test]
fn a_deep_line_tunnels_and_leaves_the_hill_whole() {
    let terrain = Arc::new(build(&crossing(hill)));
    assert_eq!(kinds(&terrain, 0), ["ground", "cutting", "tunnel", "cutting", "ground"]);
    let span = terrain.network().lines[0].spans()[2];
    assert_eq!((span.start, span.end), (65.0, 185.0));
    assert_eq!(terrain.diagnostics(), []);
    assert!((-50..=50).all(|x| height(&terrain, x.into(), 0.0) == hill(x.into())));
    assert!(terrain.raycast(dvec3(-125.0, 2.0, 0.3), DVec3::X).is_none(), "there is daylight through it");
    assert_eq!(open_edges(&Screen::of(&terrain, &[]), &terrain).len(), 0);
    assert_eq!([map_at(&terrain, "mask:rail", 0.0), map_at(&terrain, "opening", 0.0)], [0.0; 2]);
    assert_eq!([map_at(&terrain, "rail_distance", 0.0), map_at(&terrain, "open_rail_distance", 0.0)], [0.0, 60.0]);

    let moved = terrain.earthworks(None);
    let section = 9.0 * 2.5 + std::f64::consts::PI * 4.5 * 4.5 / 2.0;
    assert_near(moved.tunnel, 120.0 * section, 30.0);
    let mut trench = crossing(hill);
    trench.rails[0].settings.tunnel_depth = 0.0;
    assert!(moved.cut * 8.0 < build(&trench).earthworks(None).cut);
}

#[test]
fn the_bore_has_the_profile_that_is_set() {
    for (profile, shoulder, waist) in
        [(TunnelProfile::Arch, 8.83, 6.0), (TunnelProfile::Round, 9.04, 6.79), (TunnelProfile::Box, 10.0, 6.0)]
    {
        let mut inputs = crossing(hill);
        inputs.rails[0].settings.tunnel = belvedere_core::rail::TunnelShape { profile, width: 12.0, height: 10.0 };
        let terrain = build(&inputs);
        let reach = |from: DVec3, way: DVec3| terrain.raycast(from + DVec3::Z * 0.3, way).unwrap().distance;
        assert_near(1.0 + reach(DVec3::Y, DVec3::Y), 10.0, 0.06);
        assert_near(1.0 + reach(dvec3(0.0, 1.0, 3.5), DVec3::Y), shoulder, 0.1);
        assert_near(reach(DVec3::Y * 3.0, DVec3::Z), waist, 0.06);
    }
}

#[test]
fn a_high_line_bridges_and_leaves_the_valley_alone() {
    let terrain = build(&crossing(|x| -hill(x)));
    assert_eq!(kinds(&terrain, 0), ["ground", "embankment", "bridge", "embankment", "ground"]);
    assert!((-56..=56).all(|x| height(&terrain, x.into(), 0.0) == -hill(x.into())));
    assert_eq!((height(&terrain, 64.0, 2.0), terrain.caves().chunks().count()), (0.0, 0));
    assert_eq!((terrain.diagnostics(), terrain.earthworks(None).cut), (&[][..], 0.0));
}

#[test]
fn a_slope_limit_leaves_portals_and_abutments_steep() {
    let terrain = build(&Inputs { max_slope_degrees: 33.0, ..crossing(hill) });
    assert_eq!(terrain.diagnostics(), []);
    assert!(height(&terrain, 52.0, 0.0) > 11.0 && height(&terrain, 60.0, 0.0) == 0.0);
}

#[test]
fn rough_ground_does_not_flicker_between_kinds() {
    let terrain = build(&crossing(|x| {
        if x.abs() < 70.0 {
            11.0 + (x * 0.5).sin() * 3.0
        } else if (95.0..103.0).contains(&x) {
            14.0
        } else {
            4.0
        }
    }));
    assert_eq!(kinds(&terrain, 0), ["cutting", "tunnel", "cutting"]);
}

#[test]
fn a_designer_can_force_any_stretch() {
    let forced = |structure, start, end| ForcedSpan { structure, start, end };
    let mut inputs = crossing(hill);
    inputs.rails[0].forced_spans = vec![
        forced(Structure::Earthworks, 0.0, 110.0),
        forced(Structure::Bridge, 10.0, 14.0),
        forced(Structure::Bridge, 170.0, 230.0),
    ];
    let terrain = build(&inputs);
    assert_eq!(kinds(&terrain, 0), ["ground", "bridge", "ground", "cutting", "tunnel", "bridge", "ground"]);
    assert!(terrain.raycast(dvec3(-125.0, 0.5, 0.3), DVec3::X).is_none(), "a bridge through a hill is kept clear");
    inputs.rails[0].forced_spans = vec![forced(Structure::Tunnel, 9.0, f64::NAN)];
    assert!(message(&build(&inputs), Code::BadSetting).unwrap().contains("forced span"));
}

#[test]
fn a_spiral_bridges_its_own_lower_track() {
    let turn = |step: i32| {
        let angle = f64::from(step) * std::f64::consts::TAU / 16.0;
        let at = DVec2::from_angle(angle) * 70.0;
        [at.x, angle * 70.0 * 0.0695, at.y]
    };
    let mut inputs =
        Inputs { rails: vec![smoothed(rail(0, &(0..=19).map(turn).collect::<Vec<_>>()))], ..flat(257, 1.0) };
    assert!(message(&build(&inputs), Code::ConstraintConflict).unwrap().contains("its own bed"));
    // Higher than the spiral ever gets, so that only the crossing asks for a bridge.
    inputs.rails[0].settings.bridge_height = 100.0;
    let terrain = build(&inputs);
    let line = &terrain.network().lines[0];
    assert_eq!(message(&terrain, Code::ConstraintConflict), None);
    assert_eq!(kinds(&terrain, 0).last(), Some(&"bridge"));
    for (point, structure) in line.points.iter().zip(&line.structures) {
        assert_eq!(point.y > 27.0 && *structure == Structure::Bridge, *structure != Structure::Earthworks);
        if *structure == Structure::Earthworks {
            assert_near(height(&terrain, point.x, point.z), point.y, 0.02);
        }
    }
}

#[test]
fn a_line_bridges_another_unless_that_is_deep_in_a_tunnel() {
    for (ground, upper, wanted) in [(0.0, 6.0, Some(SpanKind::Bridge)), (30.0, 30.0, None)] {
        let mut inputs = crossing(|_| ground);
        inputs.rails.push(rail(1, &[[0.0, upper, -120.0], [0.0, upper, 120.0]]));
        inputs.rails[1].settings.bridge_height = 8.0;
        let terrain = build(&inputs);
        let spans = terrain.network().lines[1].spans();
        assert_eq!(spans.iter().map(|span| span.kind).find(|&kind| kind == SpanKind::Bridge), wanted);
        assert_eq!(terrain.diagnostics(), []);
        assert!((-30..30).all(|x| under(&terrain, dvec3(x.into(), 3.0, 2.0)).unwrap().abs() < 0.01));
    }
    let mut inputs = crossing(|_| 12.0);
    inputs.rails.push(rail(1, &[[0.0, 5.0, -120.0], [0.0, 5.0, 120.0]]));
    assert!(message(&build(&inputs), Code::ConstraintConflict).unwrap().contains("tunnels 5.0 m under rail \"Rail1\""));
}

#[test]
fn a_platform_over_a_tunnel_leaves_its_headroom_or_is_reported() {
    for (level, is_reported) in [(9.1, false), (8.0, true)] {
        let mut inputs = crossing(|_| 12.0);
        inputs.stations = vec![station(0, [0.0, level, 0.0])];
        inputs.stations[0].settings.is_stop = false;
        let terrain = build(&inputs);
        assert_eq!(
            message(&terrain, Code::ConstraintConflict).is_some_and(|own| own.contains("needs 9.0 m")),
            is_reported
        );
        assert_near(under(&terrain, dvec3(0.2, 30.0, 0.3)).unwrap(), level, 0.001);
        assert!(
            is_reported || terrain.raycast(dvec3(-120.0, 6.8, 0.3), DVec3::X).is_none_or(|hit| hit.distance > 240.0)
        );
    }
}

#[test]
fn caves_neither_block_a_tunnel_nor_take_its_floor() {
    let mut inputs = crossing(hill);
    carve(&mut inputs, Carver::Fill, 9.0, &[DVec3::X * -20.0]);
    carve(&mut inputs, Carver::Dig, 12.0, &[DVec3::X * 20.0]);
    let terrain = build(&inputs);
    assert!(terrain.raycast(dvec3(-125.0, 2.0, 0.3), DVec3::X).is_none());
    assert_near(under(&terrain, dvec3(20.0, 2.0, 0.0)).unwrap(), 0.0, 0.01);
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn beds_and_tunnel_floors_are_on_the_line_and_the_way_is_clear(mut inputs in any_mountain()) {
        inputs.rails.truncate(1);
        inputs.stations.clear();
        let terrain = build(&inputs);
        for line in &terrain.network().lines {
            for (pair, &structure) in line.points.windows(2).zip(&line.structures) {
                let side = (pair[1] - pair[0]).cross(DVec3::Y).normalize() * line.half_bed();
                for at in [-1.0, 0.0, 1.0].map(|way| pair[0].midpoint(pair[1]) + side * way) {
                    let inside = (terrain.lattice().extent() * 0.5 - at.xz().abs()).min_element() > 2.0;
                    // Past its end a bed is level, and a cell that spans that change of grade cannot hold both.
                    let at_end = [0, line.points.len() - 1].iter().any(|&end| line.points[end].distance(pair[0]) < 4.0);
                    if inside && !at_end && structure != Structure::Bridge {
                        let floor = under(&terrain, at + DVec3::Y).unwrap_or(f64::NAN);
                        prop_assert!((floor - at.y).abs() <= 0.02, "{structure:?} at {at} is at {floor}");
                    }
                    let ahead = terrain.raycast(at + DVec3::Y, pair[1] - pair[0]);
                    prop_assert!(!inside || ahead.is_none_or(|hit| hit.distance > 1.0), "{structure:?} is blocked at {at}");
                }
            }
        }
    }

    #[test]
    fn a_removed_line_leaves_no_trace(mut inputs in any_mountain()) {
        let with = build(&inputs);
        inputs.rails.clear();
        let without = rebuild(&inputs, &with);
        prop_assert!(without.heights() == build(&inputs).heights());
        prop_assert!(without.caves().chunks().count() == 0 && !without.caves().openings.may_cut(without.lattice().rect()));
    }
}
