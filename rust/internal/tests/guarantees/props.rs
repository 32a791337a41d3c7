//! Props that are kept up to date a little at a time equal those placed afresh, and each is drawn exactly once.

use crate::dressing::add_ruled_slots;
use crate::scenes::*;
use belvedere_internal::glam::{DVec3, Vec3, dvec3};
use belvedere_internal::model::rule::Rule;
use belvedere_internal::query::color::{Coloring, SlotColor};
use belvedere_internal::scatter::{Patchwork, Placed, Placements, Recipe, Request, Scatter, Square};
use belvedere_internal::terrain::Terrain;
use proptest::prelude::*;
use std::sync::Arc;

fn request(recipe: &Recipe, terrain: &Arc<Terrain>) -> Request {
    Request { recipe: Arc::new(recipe.clone()), terrain: terrain.clone(), eyes: Vec::new(), reach: None }
}

fn all(placements: &Placements) -> Vec<Placed> {
    placements.regions().flat_map(|(_, region)| region.props.clone()).collect()
}

/// Small bushes that use every setting, and keep clear of trees that follow the lines.
fn bushes() -> Recipe {
    let near_lines = Rule { feather: 10.0, ..Rule::new("rail_distance", [5.0, 30.0]) };
    let trees = Scatter { density: 0.01, rules: vec![near_lines], ..Scatter::default() };
    let scatter = Scatter {
        density: 3.0,
        rules: vec![Rule { feather: 0.5, ..Rule::new("texture:1", [0.0, 0.3]) }],
        size_rules: vec![Rule { feather: 9.0, ..Rule::new("station_distance", [12.0, f32::INFINITY]) }],
        clumping: 0.9,
        clump_size: 20.0,
        edge_scale: 0.5,
        clearance: 6.0,
        ..Scatter::default()
    };
    let slots = (0..16).map(|slot| SlotColor { mean: Vec3::splat(slot as f32 / 16.0), variation: 1.0 }).collect();
    let coloring = Some(Coloring { slots, variation: 0.5, variation_size: 50.0, shore_wetness: 0.0 });
    Recipe { scatter, avoided: vec![Recipe { scatter: trees, ..Recipe::default() }], coloring }
}

proptest! {
    #![proptest_config(cases(3))]

    #[test]
    fn props_that_follow_edits_a_little_at_a_time_equal_fresh_ones(
        ground in any_ground(),
        rails in prop::collection::vec(any_rail(), 2),
        stations in prop::collection::vec(any_station(), 2),
    ) {
        let recipe = bushes();
        let mut inputs = with_features(ground, rails, stations);
        add_ruled_slots(&mut inputs);
        let mut terrain = Arc::new(build(&inputs));
        let mut placements = Placements::advance(None, request(&recipe, &terrain), f64::INFINITY).unwrap();
        for edit in 0..3 {
            match edit {
                1 => inputs.rails.truncate(1),
                _ => _ = inputs.stations.pop(),
            }
            terrain = Arc::new(rebuild(&inputs, &terrain));
            // The next edit comes before this one has been followed through.
            placements = Placements::advance(Some(&placements), request(&recipe, &terrain), 5000.0).unwrap();
        }
        while !placements.is_complete() {
            placements = Placements::advance(Some(&placements), request(&recipe, &terrain), 20_000.0).unwrap();
        }
        let fresh = Placements::advance(None, request(&recipe, &terrain), f64::INFINITY).unwrap();
        prop_assert!(all(&placements) == all(&fresh));
        for placed in all(&fresh).iter().step_by(97) {
            prop_assert_eq!(fresh.id_at(fresh.place_of(placed.id).unwrap()), Some(placed.id));
        }
    }

    #[test]
    fn each_prop_is_in_one_shown_square_however_the_viewer_moves(
        steps in prop::collection::vec((-600.0..600.0, 0.0..900.0, -600.0..600.0, 0usize..30), 40),
    ) {
        let recipe = Recipe { scatter: Scatter { density: 0.02, ..Scatter::default() }, ..Recipe::default() };
        let terrain = Arc::new(build(&flat(129, 8.0)));
        let placements = Placements::advance(None, request(&recipe, &terrain), f64::INFINITY).unwrap();
        let count_in = |square: Square| placements.props_in(square).count();
        let levels = placements.levels_between([24.0, 1000.0]);
        let mut patches = Patchwork::default();
        let first: (f64, f64, f64, usize) = (0.0, 0.0, 0.0, usize::MAX);
        for (x, y, z, built) in [first].into_iter().chain(steps) {
            let eyes: [DVec3; 1] = [dvec3(x, y, z)];
            patches.want(placements.squares_to_draw(&eyes, levels, |square| patches.is_split(square)));
            _ = (0..built).try_for_each(|_| patches.build_next(|_, is_shown| is_shown).map(drop));
            patches.settle(|is_shown| *is_shown = true);
            let shown = patches.iter().filter(|(_, is_shown)| **is_shown).map(|(square, _)| count_in(square));
            prop_assert_eq!(shown.sum::<usize>(), all(&placements).len());
        }
        prop_assert_eq!(placements.squares_to_collide(&[]).into_iter().map(count_in).sum::<usize>(), all(&placements).len());
    }
}
