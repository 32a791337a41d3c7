use crate::scenes::*;
use belvedere_core::diagnostic::{Code, Subject};
use belvedere_core::glam::{DVec2, Vec3Swizzles, dvec2};
use belvedere_core::rail::{Rail, RailSettings};
use belvedere_core::station::{Station, StationSettings};
use belvedere_core::{Inputs, Terrain};
use proptest::prelude::*;

fn loses_a_conflict(terrain: &Terrain, subject: Subject) -> bool {
    terrain.diagnostics().iter().any(|found| found.code == Code::ConstraintConflict && found.subject == Some(subject))
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn platforms_are_level_to_a_millimetre(inputs in any_limited_scene()) {
        let terrain = build(&inputs);
        for station in inputs.stations.iter().filter(|station| !loses_a_conflict(&terrain, Subject::Station(station.index))) {
            let own = station.settings;
            for (u, v) in (-6..=6).flat_map(|u| (-6..=6).map(move |v| (f64::from(u) / 6.0, f64::from(v) / 6.0))) {
                let offset = match own.size.x > 0.0 {
                    true => station.axis.rotate(dvec2(u, v) * own.size.as_dvec2() * 0.5),
                    false => dvec2(u, v).clamp_length_max(1.0) * f64::from(own.radius),
                };
                if let Some(height) = terrain.height(station.position.xz() + offset) {
                    assert_near(height.into(), station.position.y, 0.001);
                }
            }
        }
    }

    #[test]
    fn beds_are_at_the_line_to_two_centimetres(inputs in any_limited_scene()) {
        let terrain = build(&inputs);
        let smooth = message(&terrain, Code::GradeUnreachable).is_none();
        for line in terrain.network().lines.iter().filter(|line| smooth && !loses_a_conflict(&terrain, Subject::Rail(line.members[0]))) {
            let grades = grades(line);
            for (index, pair) in line.points.windows(2).enumerate() {
                // A kink in the profile is not a smooth curve: a cell cannot hold it.
                let near = &grades[index.saturating_sub(4)..(index + 5).min(grades.len())];
                let at_end = index < 4 || index + 5 > grades.len();
                if at_end || near.iter().any(|grade| (grade - grades[index]).abs() > 0.025) {
                    continue;
                }
                for side in [-1.0, -0.4, 0.0, 0.7, 1.0] {
                    let at = pair[0].xz() + (pair[1] - pair[0]).xz().normalize().perp() * line.half_bed() * side;
                    if let Some(height) = terrain.height(at) {
                        assert_near(height.into(), nearest(line, at).1, 0.02);
                    }
                }
            }
        }
    }

    #[test]
    fn ground_beyond_every_influence_is_untouched(inputs in any_scene()) {
        let terrain = build(&inputs);
        for at in terrain.lattice().rect().points().step_by(3).filter(|&at| terrain.heights().get(at) != terrain.natural_heights().get(at)) {
            let position = terrain.lattice().position(at);
            let near_line = terrain.network().lines.iter().any(|line| nearest(line, position).0 <= line.settings.influence_radius.into());
            let near_platform = terrain.network().platforms.iter().any(|platform| platform.distance(position) <= platform.blend_distance);
            prop_assert!(near_line || near_platform, "{position} was moved");
        }
    }
}

/// The largest step that the earthworks make on flat ground, at one cell size and at half of it.
fn steps_when_halved(rails: &[Rail], stations: &[Station]) -> Option<[f32; 2]> {
    let terrains = [(401, 0.5), (801, 0.25)]
        .map(|(side, cell)| build(&with_features(flat(side, cell), rails.into(), stations.into())));
    let excused =
        |terrain| message(terrain, Code::ConstraintConflict).or(message(terrain, Code::GradeUnreachable)).is_some();
    (!terrains.iter().any(excused)).then(|| terrains.map(|terrain| largest_step(terrain.heights())))
}

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn halving_the_cell_about_halves_the_largest_step(rail in any_rail(), stations in prop::collection::vec(any_station(), 0..3)) {
        if let Some([coarse, fine]) = steps_when_halved(&[rail], &stations) {
            prop_assert!(fine <= coarse * 0.62, "{coarse} became {fine}");
        }
    }
}

#[test]
fn there_is_no_step_in_a_hairpin_at_a_corner_or_between_neighbours() {
    let hairpin = smoothed(rail(
        0,
        &[[-90.0, 0.0, -11.0], [20.0, 6.0, -11.0], [45.0, 7.5, 0.0], [20.0, 9.0, 11.0], [-90.0, 15.0, 11.0]],
    ));
    let corner = rail(0, &[[-40.0, -2.6, 0.0], [0.0, 0.0, 0.0], [-10.0, 2.6, 39.0]]);
    let beside = [rail(0, &[[-80.0, 0.0, -9.0], [80.0, 0.0, -9.0]]), rail(1, &[[-80.0, 8.0, 9.0], [80.0, 8.0, 9.0]])];
    let stations = [station(0, [-22.0, -4.0, 0.0]), station(1, [22.0, 9.0, 0.0])];
    for (rails, stations) in [(&[hairpin][..], &[][..]), (&[corner], &[]), (&beside, &[]), (&[], &stations)] {
        let [coarse, fine] = steps_when_halved(rails, stations).unwrap();
        assert!(fine <= coarse * 0.6, "{coarse} became {fine}");
    }
}

fn embankment(settings: RailSettings) -> Terrain {
    build(&Inputs {
        rails: vec![Rail { settings, ..rail(0, &[[-60.0, 4.0, 0.0], [60.0, 4.0, 0.0]]) }],
        ..flat(321, 0.25)
    })
}

#[test]
fn strength_moves_the_ground_part_of_the_way() {
    assert_eq!(height(&embankment(RailSettings { strength: 0.5, ..RailSettings::default() }), 0.0, 0.0), 2.0);
    let untouched = embankment(RailSettings { strength: 0.0, ..RailSettings::default() });
    assert!(untouched.heights() == untouched.natural_heights());
}

#[test]
fn side_slopes_are_straight_and_steepen_to_meet_the_radius() {
    let settings = RailSettings { side_slope_degrees: 26.57, ..RailSettings::default() };
    let terrain = embankment(settings);
    assert_near(height(&terrain, 0.0, 5.0) - height(&terrain, 0.0, 9.0), 2.0, 0.01);
    assert_eq!(height(&terrain, 0.0, 12.0), 0.0);
    assert_near(terrain.earthworks(None).fill / 80.0, 56.0, 5.6);
    let narrow = embankment(RailSettings { influence_radius: 8.0, ..settings });
    assert_eq!(height(&narrow, 0.0, 8.0), 0.0);
    assert_near(
        height(&narrow, 0.0, 4.0) - height(&narrow, 0.0, 5.0),
        height(&narrow, 0.0, 6.0) - height(&narrow, 0.0, 7.0),
        0.01,
    );
}

#[test]
fn the_end_of_a_cutting_blends_like_its_sides() {
    let terrain = build(&Inputs { rails: vec![rail(0, &[[-90.0, -20.0, 0.0], [0.0, -20.0, 0.0]])], ..flat(129, 1.0) });
    for away in 0..25 {
        assert_near(height(&terrain, away.into(), 0.0), height(&terrain, -30.0, away.into()), 0.001);
    }
}

#[test]
fn the_earlier_of_two_overlapping_platforms_holds() {
    let terrain =
        build(&Inputs { stations: vec![station(0, [0.0, 0.0, 0.0]), station(1, [20.0, 10.0, 0.0])], ..flat(129, 1.0) });
    assert_eq!((height(&terrain, 15.0, 0.0), height(&terrain, 30.0, 0.0)), (0.0, 10.0));
    let message = message(&terrain, Code::ConstraintConflict).unwrap();
    assert!(["Station0", "Station1", "10.00 m"].iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn a_lookout_leaves_the_line_alone_and_gives_way_to_the_bed() {
    let lookout = Station {
        settings: StationSettings { is_stop: false, ..StationSettings::default() },
        ..station(0, [0.0, 4.0, 8.0])
    };
    let rails = vec![rail(0, &[[-60.0, 0.0, 0.0], [60.0, 0.0, 0.0]])];
    let terrain = build(&Inputs { rails, stations: vec![lookout], ..flat(513, 0.25) });
    assert!(terrain.network().lines[0].points.iter().all(|point| point.y == 0.0));
    assert_eq!((height(&terrain, 0.0, 3.0), height(&terrain, 0.0, 15.0)), (0.0, 4.0));
    assert!(largest_step(terrain.heights()) < 0.9, "{}", largest_step(terrain.heights()));
}

#[test]
fn where_a_spiral_crosses_itself_the_lower_track_keeps_its_bed() {
    let turn = |step: i32| {
        let angle = f64::from(step) * std::f64::consts::TAU / 24.0;
        let at = DVec2::from_angle(angle) * 70.0;
        [at.x, angle * 70.0 * 0.068, at.y]
    };
    let terrain =
        build(&Inputs { rails: vec![smoothed(rail(0, &(0..=28).map(turn).collect::<Vec<_>>()))], ..flat(201, 1.0) });
    assert!(message(&terrain, Code::ConstraintConflict).unwrap().contains("its own bed"));
    for point in &terrain.network().lines[0].points[1..70] {
        assert_near(height(&terrain, point.x, point.z), point.y, 0.02);
    }
}
