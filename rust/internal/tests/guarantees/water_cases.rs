//! Rivers, lakes and the sea in scenes whose answers are known.

use crate::scenes::*;
use crate::water::level;
use crate::water_scenes::*;
use belvedere_internal::glam::{DVec2, dvec2};
use belvedere_internal::model::diagnostic::Code;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::rail::{Crossing, ForcedSpan, Rail, Structure};
use belvedere_internal::solve::rail::SpanKind;
use belvedere_internal::terrain::{Map, Terrain};

/// It falls toward +X by 2 m in 100.
fn plain() -> Inputs {
    shaped(257, 1.0, |at| 20.0 - at.x * 0.02)
}

/// A bowl whose bottom is at 0, and whose rim is at 10 but for a notch at 7 on +X.
fn bowl() -> Inputs {
    shaped(257, 1.0, |at| {
        let rim = if at.x > 0.0 { (7.0 + at.y.abs() * 0.3).min(10.0) } else { 10.0 };
        rim * (1.0 - (at.length() / 60.0 - 1.0).abs()).max(-0.5)
    })
}

fn fitted(points: &[[f64; 3]]) -> Rail {
    let mut line = rail(0, points);
    line.settings.follows_terrain = true;
    line
}

fn kinds(terrain: &Terrain) -> Vec<SpanKind> {
    terrain.network().lines[0].spans().iter().map(|span| span.kind).collect()
}

fn assert_clean(terrain: &Terrain) {
    assert_eq!(terrain.diagnostics(), []);
}

#[test]
fn a_river_has_its_width_depth_and_direction_and_tapers_at_its_source() {
    let mut inputs = plain();
    add_river(&mut inputs, &[[-110.0, 0.0], [140.0, 0.0]]).variation = 0.0;
    let terrain = build(&inputs);
    assert_clean(&terrain);
    let width_at =
        |x: f64| (-200..200).filter(|&z| level(&terrain, dvec2(x, f64::from(z) * 0.1)).is_some()).count() as f64 * 0.1;
    assert_near(width_at(20.0), 10.0, 0.3);
    assert_near(width_at(127.0), 10.0, 0.3);
    assert!(width_at(-108.0) < 3.0);
    assert_near(terrain.water_depth(dvec2(20.0, 0.0)).into(), 1.5, 0.01);
    let flow = terrain.water_flow(dvec2(20.0, 0.0));
    assert!(flow.x > 1.0 && flow.y.abs() < 0.01 && terrain.water_flow(dvec2(20.0, 4.0)).x < flow.x * 0.8);
    assert_near(terrain.sampler(&Map::WaterDistance).at(dvec2(20.0, 45.0)).unwrap().into(), 40.0, 0.15);
    assert_eq!(height(&terrain, 20.0, 45.0), height(&build(&plain()), 20.0, 45.0));
}

#[test]
fn a_slanting_waterline_has_no_saw_teeth_on_coarse_cells() {
    let mut inputs = shaped(129, 2.0, |at| 20.0 - at.x * 0.02);
    let along = DVec2::from_angle(0.4);
    add_river(&mut inputs, &[(along * -150.0).into(), (along * 150.0).into()]).variation = 0.0;
    let terrain = build(&inputs);
    for step in -200..200 {
        let is_wet = |aside: f64| level(&terrain, along * f64::from(step) * 0.3 + along.perp() * aside).is_some();
        assert!(is_wet(4.7) && !is_wet(5.3), "at step {step}");
    }
}

#[test]
fn a_steep_reach_is_white_and_falls_in_steps() {
    let mut inputs = shaped(257, 1.0, |at| 60.0 - at.x.clamp(-60.0, 60.0) * 0.25);
    add_river(&mut inputs, &[[-125.0, 0.0], [140.0, 0.0]]);
    let terrain = build(&inputs);
    let sections = &terrain.water().rivers.channel_of(0).unwrap().sections;
    let steep: Vec<_> = sections.array_windows().filter(|[from, _]| from.at.x.abs() < 45.0).collect();
    let grades: Vec<_> =
        steep.iter().map(|[from, to]| f64::from(from.level - to.level) / from.at.distance(to.at)).collect();
    assert!(grades.iter().any(|&grade| grade < 0.08) && grades.iter().any(|&grade| grade > 0.6), "{grades:?}");
    assert!(steep.iter().any(|[from, _]| from.foam > 0.9) && sections[sections.len() - 1].foam == 0.0);
}

#[test]
fn a_river_enters_a_lake_leaves_it_and_reaches_the_sea_at_their_levels() {
    let mut inputs = shaped(385, 1.0, |at| 14.0 - at.x * 0.1 - (12.0 - at.length() * 0.25).max(0.0));
    inputs.waters.has_sea = true;
    add_lake(&mut inputs, [0.0, 7.0, 0.0]);
    add_river(&mut inputs, &[[-170.0, 10.0], [0.0, 0.0], [170.0, -10.0]]);
    add_river(&mut inputs, &[[-150.0, 120.0], [-90.0, 14.0]]);
    let terrain = build(&inputs);
    assert_clean(&terrain);
    assert_eq!([level(&terrain, DVec2::ZERO), level(&terrain, dvec2(165.0, -10.0))], [Some(7.0), Some(0.0)]);
    assert!(level(&terrain, dvec2(100.0, -5.5)).is_some_and(|level| (0.1..6.9).contains(&level)));
    let mouth = *terrain.water().rivers.channel_of(2).unwrap().sections.last().unwrap();
    assert!(mouth.at.y < 9.0);
    assert_near(level(&terrain, mouth.at).unwrap().into(), mouth.level.into(), 0.1);

    inputs.waters.rivers.reverse();
    assert!(build(&inputs).heights() == terrain.heights(), "the order of the list has changed the ground");
}

#[test]
fn a_tributary_that_overshoots_ends_in_the_river_and_a_breached_hollow_is_still_found() {
    let mut inputs = plain();
    add_river(&mut inputs, &[[-140.0, 0.0], [140.0, 0.0]]);
    add_river(&mut inputs, &[[-90.0, 100.0], [0.0, -25.0]]);
    assert!(build(&inputs).water().rivers.channel_of(1).unwrap().sections.iter().all(|section| section.at.y > -4.0));

    let mut inputs = bowl();
    add_river(&mut inputs, &[[-40.0, 0.0], [140.0, 0.0]]);
    assert!(build(&inputs).find_hollow(dvec2(-10.0, 20.0)).is_some_and(|lake| lake.y > 5.0));
}

#[test]
fn a_lake_above_its_rim_is_filled_to_the_pass_and_names_it() {
    let mut inputs = bowl();
    add_lake(&mut inputs, [0.0, 50.0, 0.0]);
    let terrain = build(&inputs);
    let spill = &terrain.diagnostics()[0];
    assert_eq!((spill.code, spill.feature), (Code::LakeSpills, Some(0)));
    assert!(spill.message.contains("(60, 0) at a level of 7.00 m"), "{}", spill.message);
    assert_near(level(&terrain, DVec2::ZERO).unwrap().into(), 7.0, 1e-4);
    assert_eq!(level(&terrain, dvec2(110.0, 0.0)), None);
    assert!(terrain.heights() == build(&bowl()).heights());
}

#[test]
fn misplaced_water_is_reported_and_floods_nothing() {
    type Placing = fn(&mut Inputs);
    let hill = || shaped(129, 1.0, |at| 40.0 - at.length() * 0.4);
    let cases: [(Code, &str, Placing); 8] = [
        (Code::LakeSpills, "no hollow", |inputs| _ = add_lake(inputs, [0.0, 45.0, 0.0])),
        (Code::BadWater, "under the ground", |inputs| _ = add_lake(inputs, [0.0, 30.0, 0.0])),
        (Code::BadWater, "off the terrain", |inputs| _ = add_lake(inputs, [900.0, 30.0, 0.0])),
        (Code::BadWater, "not at a place", |inputs| _ = add_lake(inputs, [0.0, f64::NAN, 0.0])),
        (Code::RiverUphill, "Reverse it", |inputs| _ = add_river(inputs, &[[60.0, 0.0], [0.0, 0.0]])),
        (Code::BadWater, "fewer than two", |inputs| _ = add_river(inputs, &[[1.0, 1.0], [1.0, 1.0]])),
        (Code::BadWater, "ring", |inputs| {
            add_river(inputs, &[[30.0, 0.0], [0.0, 30.0], [-30.0, 0.0]]).is_closed = true
        }),
        (Code::BadWater, "ring", |inputs| {
            _ = add_river(inputs, &[[35.0, 0.0], [0.0, 35.0], [-35.0, 0.0], [0.0, -35.0], [35.0, 0.0]])
        }),
    ];
    for (code, words, place) in cases {
        let mut inputs = hill();
        place(&mut inputs);
        let terrain = build(&inputs);
        assert!(
            message(&terrain, code).is_some_and(|message| message.contains(words)),
            "{words}: {:?}",
            terrain.diagnostics()
        );
        let depths = terrain.sampler(&Map::WaterDepth).read(terrain.lattice().rect(), 1);
        assert!(depths.iter().filter(|&&depth| depth > 0.0).count() < depths.len() / 6, "{words}");
    }
}

#[test]
fn an_outline_digs_a_lake_on_a_slope_and_holds_its_rim() {
    let mut inputs = shaped(257, 1.0, |at| 40.0 - at.x * 0.2);
    add_lake(&mut inputs, [0.0, 40.0, 0.0]).outline = square(30.0);
    let terrain = build(&inputs);
    assert_clean(&terrain);
    for way in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
        assert_eq!([29.5, 30.5].map(|metres| level(&terrain, way * metres)), [Some(40.0), None]);
    }
    assert_near(terrain.water_depth(DVec2::ZERO).into(), 5.0, 1e-3);
    assert!(height(&terrain, 33.0, 0.0) > 40.3);
}

#[test]
fn the_sea_fills_only_what_the_edge_can_reach() {
    let mut inputs = bowl();
    inputs.waters.has_sea = true;
    inputs.sea_level = 5.0;
    let terrain = build(&inputs);
    assert_eq!([0.0, 110.0, 5000.0].map(|x| level(&terrain, dvec2(x, 0.0))), [None, Some(5.0), Some(5.0)]);
    inputs.sea_level = 8.0;
    assert_eq!(level(&rebuild(&inputs, &terrain), DVec2::ZERO), Some(8.0));
}

#[test]
fn a_fitted_line_bridges_a_river_culverts_a_stream_and_tunnels_only_when_told() {
    let cross = |width: f32, change: fn(&mut Rail)| {
        let mut inputs = Inputs { max_slope_degrees: 40.0, ..shaped(513, 1.0, |at| 20.0 - at.x * 0.02) };
        let river = add_river(&mut inputs, &[[-270.0, 0.0], [270.0, 0.0]]);
        river.width = width;
        river.depth = width * 0.1;
        inputs.rails.push(fitted(&[[0.0, 0.0, -250.0], [0.0, 0.0, 250.0]]));
        change(&mut inputs.rails[0]);
        let terrain = build(&inputs);
        assert_clean(&terrain);
        let rise = nearest(&terrain.network().lines[0], DVec2::ZERO).1
            - f64::from(terrain.water().levels.get(terrain.lattice().nearest(DVec2::ZERO)));
        assert!([-9.0, 9.0].iter().all(|&x| level(&terrain, dvec2(x, 0.0)).is_some()));
        (kinds(&terrain), terrain.network().lines[0].culverts.len(), rise)
    };
    let (spans, culverts, rise) = cross(12.0, |_| ());
    assert!(spans.contains(&SpanKind::Bridge) && culverts == 0 && (6.0..6.3).contains(&rise), "{spans:?} {rise}");
    let (spans, culverts, rise) = cross(2.5, |_| ());
    assert!(!spans.contains(&SpanKind::Bridge) && culverts == 1 && (2.0..2.3).contains(&rise), "{spans:?} {rise}");
    let (spans, _, rise) = cross(12.0, |rail| rail.settings.crossing = Crossing::Under);
    assert!(spans.contains(&SpanKind::Tunnel) && rise < -9.0, "{spans:?} {rise}");
    let (spans, culverts, _) = cross(12.0, |rail| {
        rail.forced_spans = vec![ForcedSpan { structure: Structure::Earthworks, start: 0.0, end: 500.0 }]
    });
    assert!(!spans.contains(&SpanKind::Bridge) && culverts == 1);
}

#[test]
fn a_drawn_line_that_clears_the_water_is_followed_and_one_that_cannot_is_reported() {
    let mut inputs = bowl();
    add_lake(&mut inputs, [0.0, 5.0, 0.0]);
    inputs.rails.push(rail(0, &[[0.0, 11.5, -70.0], [0.0, 11.5, 70.0]]));
    let terrain = build(&inputs);
    assert_clean(&terrain);
    assert!(
        terrain.network().lines[0].points.iter().all(|point| point.y == 11.5)
            && kinds(&terrain).contains(&SpanKind::Bridge)
    );

    inputs.stations = vec![station(0, [0.0, 7.0, -66.0]), station(1, [0.0, 7.0, 66.0])];
    assert!(
        message(&build(&inputs), Code::ConstraintConflict)
            .is_some_and(|message| message.contains("to clear the water"))
    );
}

#[test]
fn stations_beside_water_stay_dry_and_one_in_it_is_reported() {
    let mut inputs = plain();
    add_lake(&mut inputs, [0.0, 19.0, 0.0]).outline = square(30.0);
    inputs.stations = vec![station(0, [48.0, 13.0, 0.0]), station(1, [0.0, -100.0, 30.0])];
    inputs.stations[0].settings.radius = 8.0;
    inputs.stations[1].settings.on_ground = true;
    inputs.stations[1].settings.flatten_height = -5.0;
    let terrain = build(&inputs);
    assert_clean(&terrain);
    assert_eq!([height(&terrain, 48.0, 0.0), height(&terrain, 0.0, 30.0)], [13.0, 20.0]);
    assert!(height(&terrain, 32.0, 0.0) > 19.0 && level(&terrain, dvec2(48.0, 0.0)).is_none());

    inputs.stations[0].position.x = 0.0;
    assert!(
        message(&build(&inputs), Code::UnderWater)
            .is_some_and(|message| message.contains("6.00 m under the lake \"Lake0\""))
    );

    let mut inputs = plain();
    add_river(&mut inputs, &[[-140.0, 0.0], [140.0, 0.0]]);
    inputs.stations.push(station(0, [0.0, 22.0, 0.0]));
    assert!(message(&build(&inputs), Code::RiverBlocked).is_some_and(|message| message.contains("River0")));
}

#[test]
fn an_edit_away_from_water_solves_none_of_it_again() {
    let mut inputs = shaped(513, 1.0, |at| 20.0 - at.x * 0.02);
    add_river(&mut inputs, &[[-250.0, -200.0], [-80.0, -180.0], [80.0, -200.0], [160.0, -190.0], [250.0, -200.0]]);
    inputs.stations.push(station(0, [0.0, 22.0, 150.0]));
    let before = build(&inputs);
    inputs.stations[0].position.x += 5.0;
    let after = rebuild(&inputs, &before);
    assert!(std::sync::Arc::ptr_eq(&before.water().rivers, &after.water().rivers));
    assert_eq!(after.water().levels.tiles().unshared(before.water().levels.tiles()).count(), 0);

    inputs.waters.rivers[0].shape.knots[4].position.z += 1.0;
    let changed = rebuild(&inputs, &after).heights().diff(after.heights()).bounds();
    assert!(!changed.is_empty() && changed.min.x > 280, "{changed:?}");
}

#[test]
fn a_traced_river_goes_down_the_valley_and_a_click_finds_the_hollow() {
    let valley = shaped(257, 2.0, |at| 60.0 - at.x * 0.08 + (at.y - 40.0 * (at.x / 70.0).sin()).abs() * 0.3);
    let trace = build(&valley).trace_river(dvec2(-200.0, -11.0)).unwrap();
    assert!(trace.lakes.is_empty() && trace.points.len() < 30 && trace.points.last().unwrap().x == 256.0);
    assert!(trace.points.iter().all(|point| (point.z - 40.0 * (point.x / 70.0).sin()).abs() < 6.0));
    assert_eq!(build(&valley).find_hollow(DVec2::ZERO), None);

    let bowl = build(&bowl());
    let lake = bowl.find_hollow(dvec2(-20.0, 5.0)).unwrap();
    assert!(lake.with_y(0.0).length() < 3.0 && (5.0..7.0).contains(&lake.y), "{lake}");
    assert_near(bowl.trace_river(dvec2(-50.0, 0.0)).unwrap().lakes[0].y, 6.85, 0.01);
}
