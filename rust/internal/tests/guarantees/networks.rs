//! Junction, Clearance and Determinism on random networks with loops.

use crate::breaches::{Breach, breaches};
use crate::scenes::*;
use belvedere_internal::glam::{DVec2, IVec2, Vec3Swizzles, dvec2};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::rail::{Crossing, Rail};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::{View, ViewSettings, Viewer};
use proptest::prelude::*;
use proptest::sample::subsequence;
use std::sync::Arc;

/// The nodes are in a square of three by three, this many metres apart.
const SPACING: f64 = 190.0;
/// Sides of the squares, their diagonals, which cross, and two long lines that others end on.
const LINKS: [[usize; 2]; 18] = [
    [0, 1],
    [1, 2],
    [4, 3],
    [4, 5],
    [6, 7],
    [8, 7],
    [0, 3],
    [3, 6],
    [4, 1],
    [4, 7],
    [2, 5],
    [5, 8],
    [0, 4],
    [1, 3],
    [4, 8],
    [5, 7],
    [2, 4],
    [4, 6],
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Freedom {
    /// Every line is fitted, and there are no stops.
    Free,
    /// Some lines are drawn or told how to cross, and there are stops at any height.
    Bound,
}

/// A line from the origin to one metre along X, which is then stretched between two nodes.
fn any_line(freedom: Freedom) -> impl Strategy<Value = Rail> {
    let crossings = [
        Crossing::Level,
        Crossing::Level,
        Crossing::Level,
        Crossing::Match,
        Crossing::Over,
        Crossing::Under,
        Crossing::Automatic,
    ];
    let shape = (prop::option::of(-0.12..0.12), 0.025..0.12f32, 4.0..9.0f32, prop::bool::ANY);
    let bounds = (prop::bool::weighted(0.15), prop::sample::select(crossings.to_vec()), 36.0..40.0);
    (shape, bounds).prop_map(move |((bend, grade, width, has_structures), (is_drawn, crossing, height))| {
        let middle = bend.map(|aside| [0.5, height, aside]);
        let points: Vec<_> = [Some([0.0, 38.0, 0.0]), middle, Some([1.0, 38.0, 0.0])].into_iter().flatten().collect();
        let mut line = rail(0, &points);
        line.settings.min_radius = if bend.is_some() { 60.0 } else { 0.0 };
        line.settings.max_grade = grade;
        line.settings.bed_width = width;
        line.settings.tunnel_depth = if has_structures { 14.0 } else { 0.0 };
        line.settings.bridge_height = if has_structures { 8.0 } else { 0.0 };
        line.settings.fill_gaps = false;
        line.settings.follows_terrain = freedom == Freedom::Free || !is_drawn;
        line.settings.crossing = if freedom == Freedom::Free { Crossing::Level } else { crossing };
        line
    })
}

fn any_network(freedom: Freedom) -> impl Strategy<Value = Inputs> {
    let land = (0.0..0.12, 0.0..14.0, 0.0..6.0f64);
    let shifts = prop::collection::vec(prop::option::weighted(0.6, [-25.0..25.0, -25.0..25.0]), 9);
    let links = subsequence(LINKS.to_vec(), 5..13).prop_shuffle();
    let stops = prop::collection::vec((0..9usize, 28.0..48.0), 0..if freedom == Freedom::Free { 1 } else { 3 });
    (land, shifts, links, prop::collection::vec(any_line(freedom), 13), stops).prop_map(
        |((tilt, relief, phase), shifts, links, lines, stops)| {
            let mut inputs =
                shaped(257, 2.0, |at| 40.0 + tilt * at.x + relief * (at.x / 47.0 + phase).sin() * (at.y / 61.0).cos());
            let node = |node: usize| {
                (dvec2((node % 3) as f64, (node / 3) as f64) - 1.0) * SPACING
                    + DVec2::from(shifts[node].unwrap_or_default())
            };
            for (index, (ends, mut line)) in links.into_iter().zip(lines).enumerate() {
                let [from, to] = ends.map(node);
                for knot in &mut line.knots {
                    let at = from + (to - from).rotate(knot.position.xz());
                    knot.position = knot.position.with_x(at.x).with_z(at.y);
                }
                inputs.rails.push(Rail { index, name: format!("line {index}"), ..line });
            }
            for (index, (place, height)) in stops.into_iter().enumerate() {
                if inputs.stations.iter().all(|other| other.position.xz() != node(place)) {
                    inputs.stations.push(station(index, [node(place).x, height, node(place).y]));
                }
            }
            inputs
        },
    )
}

/// Tracks that leave a main line by turnouts and run beside it, with the main line in pieces, all in any order.
fn any_yard() -> impl Strategy<Value = Inputs> {
    let sidings = prop::collection::vec((-240.0..-150.0, 60.0..240.0, prop::bool::ANY, 0.02..0.05f32), 1..5);
    let joints = subsequence(vec![-200.0, -170.0, -120.0, -30.0, 0.0, 90.0, 200.0], 0..4);
    let order = Just((0..8).collect::<Vec<usize>>()).prop_shuffle();
    (sidings, joints, order, 0.0..0.08, 0.0..12.0, prop::option::of(-60.0..60.0)).prop_map(
        |(sidings, joints, order, tilt, relief, road)| {
            let mut inputs = shaped(257, 2.0, |at| 40.0 + tilt * at.x + relief * (at.x / 47.0).sin());
            let ends = [&[-250.0], &joints[..], &[250.0]].concat();
            let mut lines: Vec<_> =
                ends.array_windows().map(|&[from, to]| rail(0, &[[from, 0.0, 0.0], [to, 0.0, 0.0]])).collect();
            for (track, (start, end, rejoins, grade)) in (1..).zip(sidings) {
                let aside = f64::from(track) * 5.0;
                let mut points = vec![
                    [start, 0.0, 0.0],
                    [start + 15.0, 0.0, 0.0],
                    [start + 100.0, 0.0, aside],
                    [end - 90.0, 0.0, aside],
                ];
                points.extend(if rejoins {
                    [[end - 10.0, 0.0, 0.0], [end, 0.0, 0.0]]
                } else {
                    [[end - 10.0, 0.0, aside], [end, 0.0, aside]]
                });
                let mut siding = rail(0, &points);
                siding.settings.min_radius = 90.0;
                siding.settings.max_grade = grade;
                lines.push(siding);
            }
            let mut ranked: Vec<_> = order.into_iter().zip(lines).collect();
            ranked.extend(road.map(|x| (4, rail(0, &[[x, 0.0, -150.0], [x + 40.0, 0.0, 150.0]]))));
            ranked.sort_by_key(|entry| entry.0);
            for (index, (_, mut line)) in ranked.into_iter().enumerate() {
                line.settings.follows_terrain = true;
                line.settings.max_grade = line.settings.max_grade.min(0.04);
                inputs.rails.push(Rail { index, name: format!("line {index}"), ..line });
            }
            inputs
        },
    )
}

fn failures(terrain: &Terrain) -> Vec<&Diagnostic> {
    let codes = [Code::ConstraintConflict, Code::GradeUnreachable, Code::RadiusUnreachable];
    terrain.diagnostics().iter().filter(|found| codes.contains(&found.code)).collect()
}

fn is_about(found: &Diagnostic, breach: &Breach) -> bool {
    breach.names.iter().any(|name| found.message.contains(&format!("\"{name}\"")))
}

/// Changes one thing, as a designer would.
fn edit(inputs: &mut Inputs, (kind, place, amount): (usize, usize, f64)) {
    let place = place % inputs.rails.len();
    let line = &mut inputs.rails[place];
    match kind {
        0 => line.knots[0].position.x += amount,
        1 => line.knots[1].position.z += amount,
        2 => line.settings.max_grade = 0.07 + amount as f32 * 0.002,
        3 => line.settings.crossing = if amount > 0.0 { Crossing::Over } else { Crossing::Level },
        4 => line.settings.design_speed = 60.0 + amount as f32,
        5 => inputs.rails.swap(0, place),
        6 => drop(inputs.rails.remove(place)),
        _ => inputs.stations.iter_mut().for_each(|station| station.position.y += amount * 0.2),
    }
}

proptest! {
    #![proptest_config(cases(40))]

    /// A level network would do, so a solution always exists.
    #[test]
    fn fitted_lines_always_meet_whatever_their_order(inputs in prop_oneof![any_network(Freedom::Free), any_yard()]) {
        let terrain = build(&inputs);
        prop_assert!(failures(&terrain).is_empty(), "{:?}", failures(&terrain)[0]);
        let worst = breaches(&terrain).into_iter().max_by(|a, b| a.share.total_cmp(&b.share));
        prop_assert!(worst.as_ref().is_none_or(|worst| worst.share <= 1.0), "{worst:?}");
    }

    #[test]
    fn a_guarantee_is_broken_just_where_a_diagnostic_says_so(inputs in any_network(Freedom::Bound)) {
        let terrain = build(&inputs);
        let breaches = breaches(&terrain);
        let failures = failures(&terrain);
        for breach in breaches.iter().filter(|breach| breach.share > 1.0) {
            prop_assert!(failures.iter().any(|found| is_about(found, breach)), "{} is not diagnosed: {breach:?}", breach.what);
        }
        for found in failures {
            let is_near = |breach: &Breach| found.position.is_some_and(|at| at.xz().distance(breach.at) < 25.0);
            prop_assert!(breaches.iter().any(|breach| is_about(found, breach) && is_near(breach)), "nothing is broken: {}", found.message);
        }
    }
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn an_edited_network_is_the_same_as_a_fresh_one(
        mut inputs in any_network(Freedom::Bound),
        edits in prop::collection::vec((0..8usize, 0..13usize, -20.0..20.0), 4),
    ) {
        let mut terrain = build(&inputs);
        for change in edits {
            edit(&mut inputs, change);
            terrain = rebuild(&inputs, &terrain);
            let fresh = build(&inputs);
            prop_assert!(terrain.network().lines == fresh.network().lines, "lines differ after {change:?}");
            prop_assert!(terrain.heights().diff(fresh.heights()).bounds().is_empty(), "ground differs after {change:?}");
            prop_assert_eq!(terrain.diagnostics(), fresh.diagnostics());
            prop_assert_eq!(terrain.network().junctions(), fresh.network().junctions());
        }
    }

    /// The viewer is so high that every chunk is coarse, and holds several portals.
    #[test]
    fn an_edited_network_is_drawn_as_a_fresh_one(
        mut inputs in any_network(Freedom::Bound),
        edits in prop::collection::vec((0..8usize, 0..13usize, -20.0..20.0), 3),
    ) {
        for rail in &mut inputs.rails {
            rail.settings.tunnel_depth = 4.0;
            rail.settings.tunnel.height = 3.0;
        }
        inputs.resolution = IVec2::splat(513);
        let viewers = vec![Viewer { position: DVec2::ZERO, altitude: 1500.0 }];
        let settings = ViewSettings { viewers, detail: 1.0, pictures: Vec::new(), occludes: false };
        let draw_afresh = |inputs: &Inputs| View::update(None, Arc::new(build(inputs)), &settings, &Monitor::default()).unwrap();
        let mut view = draw_afresh(&inputs).view;
        for change in edits {
            edit(&mut inputs, change);
            let terrain = Arc::new(rebuild(&inputs, &view.terrain));
            let update = View::update(Some(&view), terrain, &settings, &Monitor::default()).unwrap();
            let fresh = draw_afresh(&inputs).meshes;
            prop_assert!(update.meshes.iter().all(|mesh| fresh.contains(mesh)), "a mesh differs after {change:?}");
            view = update.view;
        }
    }

    #[test]
    fn a_committed_line_stays_through_any_edit(
        mut inputs in any_network(Freedom::Bound),
        edits in prop::collection::vec((0..8usize, 0..13usize, -20.0..20.0), 3),
    ) {
        let committed = build(&inputs).network().lines[0].commit();
        inputs.rails[0].committed = Some(Arc::new(committed.clone()));
        for change in edits.into_iter().filter(|change| change.0 != 6) {
            edit(&mut inputs, change);
        }
        inputs.max_height += 15.0;
        prop_assert!(build(&inputs).network().line_of(0).is_some_and(|line| line.commit() == committed));
    }
}
