use crate::scenes::*;
use belvedere_core::diagnostic::Code;
use belvedere_core::glam::IVec2;
use belvedere_core::grid::Grid;
use belvedere_core::query::Map;
use belvedere_core::{Inputs, Terrain};
use proptest::prelude::*;

/// For each pair of neighbours: its samples, its length, and the rise that its limit allows.
fn allowances(terrain: &Terrain) -> Vec<(IVec2, IVec2, f64, f64)> {
    let rect = terrain.lattice().rect();
    let limits = terrain.sampler(&Map::SlopeLimit).read(rect, 1);
    let allowance = |(a, b): (IVec2, IVec2)| {
        let length = (b - a).as_dvec2().length() * terrain.lattice().spacing.x;
        (a, b, length, f64::from(limits[rect.index(a)].max(limits[rect.index(b)])).to_radians().tan() * length)
    };
    pairs(terrain.heights()).map(allowance).collect()
}

fn rise(grid: &Grid<f32>, a: IVec2, b: IVec2) -> f64 {
    (grid.get(a) - grid.get(b)).abs().into()
}

/// What an `f32` can tell apart at these heights.
fn slack(inputs: &Inputs, allowed: f64) -> f64 {
    1e-4 + f64::from(inputs.max_height.abs()) * 3e-7 + allowed * 1e-5
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn no_pair_is_steeper_than_its_limit_unless_a_diagnostic_says_so(inputs in any_limited_scene()) {
        let terrain = build(&inputs);
        let excused = message(&terrain, Code::SlopeLimitUnreachable).is_some();
        let mut broken = false;
        for (a, b, _, allowed) in allowances(&terrain) {
            let most = allowed + slack(&inputs, allowed);
            prop_assert!(rise(terrain.land_heights(), a, b) <= most, "the land at {a}");
            prop_assert!(excused || rise(terrain.heights(), a, b) <= most, "the earthworks at {a}");
            broken |= rise(terrain.heights(), a, b) > allowed;
        }
        prop_assert!(broken || !excused, "a diagnostic with no cause");
    }

    #[test]
    fn limiting_builds_no_wall(mut inputs in any_ground(), map in any_limit_map()) {
        inputs.controls.slope_limit_map = Some(map);
        let terrain = build(&inputs);
        for (a, b, length, _) in allowances(&terrain) {
            prop_assert!(rise(terrain.heights(), a, b) <= rise(terrain.natural_heights(), a, b).max(length) + slack(&inputs, 0.0));
        }
    }
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn the_solver_matches_relaxing_every_pair_until_nothing_moves(inputs in any_limited_scene()) {
        let terrain = build(&Inputs { rails: Vec::new(), stations: Vec::new(), ..inputs.clone() });
        let (natural, rect) = (terrain.natural_heights(), terrain.lattice().rect());
        let edges: Vec<_> = (allowances(&terrain).into_iter())
            .map(|(a, b, length, allowed)| (rect.index(a), rect.index(b), allowed.min(rise(natural, a, b).max(length))))
            .collect();
        let envelope = |sign: f64| {
            let mut heights: Vec<_> = natural.read(rect).into_iter().map(|height| f64::from(height) * sign).collect();
            loop {
                let before = heights.clone();
                for &(a, b, cost) in edges.iter().chain(edges.iter().rev()) {
                    heights[a] = heights[a].min(heights[b] + cost);
                    heights[b] = heights[b].min(heights[a] + cost);
                }
                if heights == before {
                    return heights;
                }
            }
        };
        let (low, high, share) = (envelope(1.0), envelope(-1.0), f64::from(inputs.slope_cut_share));
        for (index, height) in terrain.heights().read(rect).into_iter().enumerate() {
            // Costs are rounded down by up to 0.1 mm a step, over as many as 260 steps.
            assert_near(height.into(), low[index] * share - high[index] * (1.0 - share), 0.03);
        }
    }
}

#[test]
fn a_cliff_is_cut_as_deep_as_it_is_filled_high() {
    let cliff = Inputs { max_slope_degrees: 20.0, ..shaped(201, 1.0, |at| if at.x < 0.5 { 0.0 } else { 20.0 }) };
    let terrain = build(&cliff);
    assert_near(height(&terrain, 0.0, 0.0) + height(&terrain, 1.0, 0.0), 20.0, 0.01);
    assert_eq!((height(&terrain, -70.0, 0.0), height(&terrain, 70.0, 0.0)), (0.0, 20.0));
    let cut = build(&Inputs { slope_cut_share: 1.0, ..cliff });
    assert_eq!(height(&cut, 0.0, 0.0), 0.0);
    assert_near(height(&cut, 10.0, 0.0), 10.0 * 20f64.to_radians().tan(), 0.01);
}

#[test]
fn a_high_platform_is_met_at_the_limit_without_a_diagnostic() {
    let terrain =
        build(&Inputs { max_slope_degrees: 20.0, stations: vec![station(0, [0.0, 30.0, 0.0])], ..flat(301, 1.0) });
    assert_eq!(terrain.diagnostics(), []);
    assert_eq!(height(&terrain, 15.0, 0.0), 30.0);
    assert_near(height(&terrain, 56.0, 0.0), 30.0 - 40.0 * 20f64.to_radians().tan(), 0.01);
}

#[test]
fn platforms_too_close_for_the_limit_hold_and_are_named() {
    let stations = vec![station(0, [-25.0, 0.0, 0.0]), station(1, [25.0, 20.0, 0.0])];
    let terrain = build(&Inputs { max_slope_degrees: 20.0, stations, ..flat(257, 1.0) });
    assert_eq!((height(&terrain, -10.0, 0.0), height(&terrain, 10.0, 0.0)), (0.0, 20.0));
    let message = message(&terrain, Code::SlopeLimitUnreachable).unwrap();
    assert!(["Station0", "Station1", "limit 20.0°"].iter().all(|part| message.contains(part)), "{message}");
    assert!(largest_step(terrain.heights()) < 5.0, "{}", largest_step(terrain.heights()));
}
