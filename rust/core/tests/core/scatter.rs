use crate::determinism::{any_edit, history};
use crate::scenes::*;
use belvedere_core::glam::{DVec2, Vec3, Vec3Swizzles};
use belvedere_core::scatter::{Pattern, Prop, Rule, Scatter};
use belvedere_core::{Inputs, Terrain};
use proptest::prelude::*;

fn rule(map: &str, low: f32, high: f32, feather: f32) -> Rule {
    Rule { map: map.into(), range: [low, high], feather, ids: Vec::new(), invert: false }
}

fn by_region(scatter: &Scatter, terrain: &Terrain) -> Vec<Vec<Prop>> {
    let pattern = Pattern::new(scatter.seed, scatter.density, scatter.min_spacing);
    scatter.place(terrain, &pattern, &scatter.regions(terrain.lattice(), &pattern, None).unwrap(), 0).unwrap()
}

fn places(scatter: &Scatter, terrain: &Terrain) -> Vec<DVec2> {
    by_region(scatter, terrain).concat().iter().map(|prop| prop.transform.translation.xz().as_dvec2()).collect()
}

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn no_two_props_are_closer_than_the_spacing(seed in any::<i64>(), density in 0.05f32..3.0, min_spacing in 0.5f32..4.0) {
        let mut all = places(&Scatter { seed, density, min_spacing, ..Scatter::default() }, &build(&flat(129, 1.0)));
        all.sort_by(|a, b| a.x.total_cmp(&b.x));
        for (index, at) in all.iter().enumerate() {
            let mut near = all[index + 1..].iter().take_while(|other| other.x - at.x < min_spacing.into());
            prop_assert!(near.all(|other| other.distance(*at) >= min_spacing.into()));
        }
        let reachable = f64::from(density.min(0.52 / (min_spacing * min_spacing))) * 128.0 * 128.0;
        prop_assert!(all.len() as f64 >= reachable * 0.9 && all.len() as f64 <= f64::from(density) * 128.0 * 128.0 * 1.1);
    }

    #[test]
    fn props_change_only_in_the_regions_that_are_called_stale(inputs in any_scene(), edits in prop::collection::vec(any_edit(), 5)) {
        let rules = vec![rule("slope", 0.0, 25.0, 9.0), rule("rail_distance", 30.0, f32::INFINITY, 10.0), rule("station_distance", 0.0, 40.0, 50.0), rule("mask:forest", 0.0, 0.1, 0.5)];
        let scatter = Scatter { density: 2.0, alignment: 1.0, rules, ..Scatter::default() };
        let (pattern, terrains) = (Pattern::new(0, 2.0, 0.0), history(inputs, edits).iter().map(build).collect::<Vec<_>>());
        for pair in terrains.windows(2) {
            let (stale, lattice) = (scatter.stale(&pair[0], &pair[1]), pair[0].lattice());
            let (old, new) = (by_region(&scatter, &pair[0]), by_region(&scatter, &pair[1]));
            for (index, region) in scatter.regions(lattice, &pattern, None).unwrap().into_iter().enumerate() {
                prop_assert!(old[index] == new[index] || stale.touches(pattern.samples(region, lattice)));
            }
        }
    }
}

#[test]
fn rules_multiply_into_the_density_and_exclude_exactly() {
    let terrain = build(&Inputs { rails: vec![rail(0, &[[0.0, 0.0, -300.0], [0.0, 0.0, 300.0]])], ..flat(401, 1.0) });
    let rules = vec![
        rule("rail_distance", 110.0, f32::INFINITY, 100.0),
        Rule { invert: true, ..rule("rail_distance", 150.0, 170.0, 0.0) },
    ];
    let all = places(&Scatter { density: 0.5, rules, ..Scatter::default() }, &terrain);
    let density = |from: f64, to: f64| {
        all.iter().filter(|at| (from..to).contains(&at.x.abs())).count() as f64 / ((to - from) * 800.0)
    };
    assert_eq!([density(0.0, 10.0), density(150.0, 170.0)], [0.0; 2]);
    assert_near(density(50.0, 70.0), 0.25, 0.015);
    assert_near(density(110.0, 150.0), 0.5, 0.015);
}

#[test]
fn a_moved_station_leaves_every_distant_prop_where_it_was() {
    let scatter = Scatter {
        density: 0.1,
        min_spacing: 2.0,
        rules: vec![rule("mask:platform", 0.0, 0.0, 0.0)],
        ..Scatter::default()
    };
    let [before, after] = [0.0, 9.0].map(|x| {
        by_region(&scatter, &build(&Inputs { stations: vec![station(0, [x, 30.0, 0.0])], ..Inputs::default() }))
            .concat()
    });
    let far = |props: &[Prop]| {
        props.iter().copied().filter(|prop| prop.transform.translation.xz().length() > 45.0).collect::<Vec<_>>()
    };
    assert!(before != after && far(&before) == far(&after));
}

#[test]
fn props_stand_on_the_ground_with_their_weights_scales_and_alignment() {
    let terrain = build(&shaped(201, 1.0, |at| at.x * 0.5));
    let scatter =
        Scatter { density: 0.2, weights: vec![1.0, 0.0, 3.0], scale: [2.0, 3.0], alignment: 1.0, ..Scatter::default() };
    let props = by_region(&scatter, &terrain).concat();
    let share = |item| props.iter().filter(|prop| prop.item == item).count() as f64 / props.len() as f64;
    assert!(share(1) == 0.0 && (share(2) - 0.75).abs() < 0.02);
    for Prop { transform, .. } in props {
        assert_near(transform.translation.y.into(), f64::from(transform.translation.x) * 0.5, 1e-3);
        assert!(
            (1.999..3.001).contains(&transform.x_axis.length())
                && Vec3::from(transform.y_axis).angle_between(Vec3::new(-0.5, 1.0, 0.0)) < 0.002
        );
    }
}
