//! Landscapes: that they measure as real land does, and are the same land however they are sampled.

use crate::relief::*;
use crate::scenes::*;
use belvedere_internal::glam::{DVec2, IVec2, Vec2};
use belvedere_internal::grid::{Grid, Raster};
use belvedere_internal::model::controls::{Biome, BiomeShape};
use belvedere_internal::model::diagnostic::Code;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::landscape::{Landscape, RangeShape, Relief};
use belvedere_internal::terrain::{Map, Terrain};
use proptest::prelude::*;

pub fn alpine(seed: i64, side: i32, cell_size: f32) -> Inputs {
    let landscape = Some(Landscape::default());
    let mut inputs =
        Inputs { resolution: IVec2::splat(side), cell_size, max_height: 500.0, landscape, ..Inputs::default() };
    inputs.noise.seed = seed;
    inputs
}

pub fn any_landscape() -> impl Strategy<Value = Landscape> {
    let share = || prop_oneof![Just(0.0f32), Just(1.0), 0.0..1.0f32];
    (100.0..3000.0f32, prop::array::uniform9(share())).prop_map(|(range_width, shares)| {
        let [valley_width, sharpness, branching, plateau, scree, coast, gullies, crags, ledges] = shares;
        let ranges = RangeShape { valley_width, sharpness, branching, plateau, scree };
        Landscape { range_width, ranges, coast, relief: Relief { gullies, crags, ledges } }
    })
}

pub fn trace(terrain: &Terrain, kind: usize) -> Vec<f32> {
    terrain.sampler(&Map::Trace(kind)).read(terrain.lattice().rect(), 1)
}

#[test]
fn alpine_land_drains_has_no_grain_and_has_both_floors_and_faces() {
    let mut biases = Vec::new();
    for seed in 0..5 {
        let terrain = build(&alpine(seed, 1025, 2.0));
        let ground = terrain.heights();
        let hollows = share_in_hollows(ground);
        let floors = share_with_slope(ground, 2.0, |degrees| degrees < 10.0);
        let faces = share_with_slope(ground, 2.0, |degrees| degrees > 40.0);
        assert!(hollows <= 0.02 && floors >= 0.15 && faces >= 0.05, "seed {seed}: {hollows}, {floors}, {faces}");
        println!(
            "seed {seed}: hollows {hollows:.4}, bias {:.3}, floors {floors:.3}, faces {faces:.3}",
            grid_bias(ground)
        );
        biases.push(grid_bias(ground).abs());
    }
    assert!(biases.iter().sum::<f64>() / 5.0 <= 0.03, "{biases:?}");
}

#[test]
fn water_runs_low_and_sediment_lies_on_gentle_ground() {
    let terrain = build(&alpine(1, 513, 4.0));
    let mean_where = |map: Map, kind: usize, is_counted: &dyn Fn(f32) -> bool| {
        let values = terrain.sampler(&map).read(terrain.lattice().rect(), 1);
        let counted: Vec<_> = values.into_iter().zip(trace(&terrain, kind)).filter(|pair| is_counted(pair.1)).collect();
        assert!(counted.len() > 1000);
        counted.iter().map(|pair| pair.0).sum::<f32>() / counted.len() as f32
    };
    assert!(mean_where(Map::Height, 0, &|flow| flow > 0.6) * 2.0 < mean_where(Map::Height, 0, &|flow| flow < 0.05));
    assert!(mean_where(Map::Slope, 1, &|loose| loose > 0.6) * 2.0 < mean_where(Map::Slope, 1, &|loose| loose < 0.05));
}

#[test]
fn terrains_side_by_side_continue_each_other() {
    for landscape in [None, Some(Landscape::default())] {
        let [west, east] =
            [0.0, 128.0].map(|x| build(&Inputs { landscape, noise_offset: Vec2::new(x, 40.0), ..alpine(3, 65, 2.0) }));
        let column =
            |terrain: &Terrain, x: i32| (0..65).map(|z| terrain.heights().get(IVec2::new(x, z))).collect::<Vec<_>>();
        assert_eq!(column(&west, 64), column(&east, 0));
        assert_ne!(column(&west, 0), column(&east, 0));
    }
}

#[test]
fn relief_roughens_a_survey_and_keeps_its_shape() {
    let cone = |at: IVec2| (1.0 - (at - 10).as_vec2().length() / 8.0).max(0.0);
    let heightmap = Some(Raster::from(Grid::from_fn(IVec2::splat(21), 0.0, cone)));
    let inputs = Inputs { heightmap, max_height: 200.0, ..alpine(1, 601, 1.0) };
    let [plain, rough] = [build(&Inputs { landscape: None, ..inputs.clone() }), build(&inputs)];
    let differences: Vec<_> =
        plain.lattice().rect().points().map(|at| rough.heights().get(at) - plain.heights().get(at)).collect();
    assert!(differences.iter().sum::<f32>().abs() < 0.5 * differences.len() as f32);
    assert!(differences.iter().all(|difference| difference.abs() < 25.0));
    let bends = |terrain: &Terrain| {
        let bend = |at: IVec2| {
            [-1, 1].map(|step| terrain.heights().get(at + step) - terrain.heights().get(at)).iter().sum::<f32>().abs()
        };
        terrain.lattice().rect().grow(-1).points().map(bend).sum::<f32>()
    };
    assert!(bends(&rough) > 4.0 * bends(&plain));
    assert_eq!(height(&rough, -290.0, -290.0), 0.0, "level ground stays level");
}

#[test]
fn cover_takes_the_shape_of_what_lies_under_it() {
    let biome = |offset: f32| Some(Biome { color: [0; 3], shape: BiomeShape { offset, ..BiomeShape::default() } });
    let map = |id: &(dyn Fn(IVec2) -> u8 + Sync)| {
        Some(Raster::from(Grid::from_fn(IVec2::splat(100), [0; 3], |at| [id(at), id(at), 0])))
    };
    let valley = |at: IVec2| u8::from(at.x > 50);
    let mut inputs = flat(129, 1.0);
    inputs.controls.biomes = vec![biome(0.0), biome(-30.0), biome(9.0)];
    inputs.controls.biome_map = map(&valley);
    let bare = build(&inputs);
    inputs.controls.biome_map = map(&|at| if (30..70).contains(&at.y) { 2 } else { valley(at) });
    let walled = rebuild(&inputs, &bare);
    assert_near(height(&walled, 40.0, 0.0), 9.0, 0.01);
    inputs.cover.biomes = vec![2];
    inputs.cover.under = map(&valley);
    let wooded = rebuild(&inputs, &walled);
    assert!(wooded.heights() == bare.heights());
    assert_eq!(wooded.sampler(&Map::BiomeId).at(DVec2::new(40.0, 0.0)), Some(2.0));
    inputs.cover.under = map(&|at| valley(at) * u8::from(at.y > 50));
    assert!(rebuild(&inputs, &wooded).heights() == build(&inputs).heights());
}

#[test]
fn a_setting_out_of_range_is_named_and_the_rest_builds() {
    let mut inputs = alpine(1, 65, 8.0);
    let sound = build(&inputs);
    inputs.landscape.as_mut().unwrap().ranges.sharpness = f32::NAN;
    let terrain = build(&inputs);
    assert!(message(&terrain, Code::BadSetting).unwrap().contains("The landscape's sharpness is NaN"));
    assert!(terrain.heights() == sound.heights());
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn a_seed_gives_one_land_at_any_cell_size_resolution_and_thread_count(landscape in any_landscape(), seed: i64) {
        let inputs = |side, cell| Inputs { landscape: Some(landscape), ..alpine(seed, side, cell) };
        let fine = build(&inputs(201, 2.0));
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let coarse = one_thread.install(|| build(&inputs(129, 8.0)));
        for at in belvedere_internal::grid::Rect::sized(IVec2::ZERO, IVec2::splat(51)).points() {
            prop_assert_eq!(fine.heights().get(at * 4), coarse.heights().get(at + 39));
        }
        let [lowest, highest] = coarse.height_range(coarse.lattice().rect());
        prop_assert!(lowest > -50.0 && highest < 750.0, "{lowest} to {highest}");
    }

    #[test]
    fn an_edited_landscape_is_the_same_as_a_fresh_one(mut inputs in any_limited_scene(), landscapes in [any_landscape(), any_landscape()]) {
        inputs.heightmap = None;
        inputs.landscape = Some(landscapes[0]);
        let mut terrain = build(&inputs);
        let survey = |bump: f32| Some(Raster::from(Grid::from_fn(IVec2::splat(20), 0.0, |at| at.x as f32 / 20.0 + if at == IVec2::splat(9) { bump } else { 0.0 })));
        for step in 0..7 {
            match step {
                0 => inputs.landscape = Some(Landscape { ranges: landscapes[0].ranges, ..landscapes[1] }),
                1 => inputs.landscape = Some(landscapes[1]),
                2 => inputs.controls = painted(),
                3 => inputs.heightmap = survey(0.0),
                4 => inputs.heightmap = survey(0.3),
                5 => inputs.max_height += 20.0,
                _ => inputs.landscape = None,
            }
            terrain = rebuild(&inputs, &terrain);
            let fresh = build(&inputs);
            prop_assert!(terrain.heights() == fresh.heights(), "step {step}");
            prop_assert!([0, 1].into_iter().all(|kind| trace(&terrain, kind) == trace(&fresh, kind)), "step {step}");
        }
    }
}
