use crate::ground::{FRACTALS, KINDS};
use crate::scenes::*;
use belvedere_core::cave::Carver;
use belvedere_core::edit::Layer;
use belvedere_core::glam::{DVec3, IVec2, ivec2};
use belvedere_core::grid::{Grid, Rect};
use belvedere_core::natural::Island;
use belvedere_core::noise::Noise;
use belvedere_core::paint::{NO_LIMIT, Raster};
use belvedere_core::rail::Rail;
use belvedere_core::{Change, Inputs, Terrain, simd};
use proptest::prelude::*;

#[derive(Clone, Debug)]
pub enum Edit {
    MoveStation(usize, DVec3),
    MoveKnot(usize, DVec3),
    RemoveStation,
    RemoveRail,
    AddRail(Rail),
    SwapOrder,
    Limit(f32),
    LimitMap(Option<Raster<u16>>),
    Dab(usize, IVec2, i32, u8),
    Step(f32),
    Seed(i64),
    Sculpt(usize, IVec2, f32),
    LayerMask(IVec2, i16),
    Fade(usize, f32),
    Undo,
}

pub fn any_edit() -> impl Strategy<Value = Edit> {
    let shift = || (-20.0..20.0, -8.0..8.0, -20.0..20.0).prop_map(DVec3::from);
    prop_oneof![
        3 => (0..4usize, shift()).prop_map(|(index, by)| Edit::MoveStation(index, by)),
        3 => (0..8usize, shift()).prop_map(|(index, by)| Edit::MoveKnot(index, by)),
        1 => Just(Edit::RemoveStation),
        1 => Just(Edit::RemoveRail),
        1 => any_rail().prop_map(Edit::AddRail),
        1 => Just(Edit::SwapOrder),
        1 => prop_oneof![Just(90.0f32), 5.0f32..60.0].prop_map(Edit::Limit),
        1 => prop::option::of(any_limit_map()).prop_map(Edit::LimitMap),
        6 => (0..4usize, 0..100, 0..100, 1..8, any::<u8>()).prop_map(|(map, x, z, size, value)| Edit::Dab(map, ivec2(x, z), size, value)),
        1 => prop::sample::select(vec![0.0, 2.5]).prop_map(Edit::Step),
        1 => any::<i64>().prop_map(Edit::Seed),
        5 => (0..2usize, -20..260, -20..260, -40.0f32..40.0).prop_map(|(layer, x, z, metres)| Edit::Sculpt(layer, ivec2(x, z), metres)),
        2 => (0..100, 0..100, -255i16..255).prop_map(|(x, z, change)| Edit::LayerMask(ivec2(x, z), change)),
        1 => (0..2usize, -1.0f32..1.0).prop_map(|(layer, alpha)| Edit::Fade(layer, alpha)),
        3 => Just(Edit::Undo),
    ]
}

fn dab<T: belvedere_core::grid::Sample>(grid: &mut Grid<T>, percent: IVec2, size: i32, value: T) {
    let centre = grid.size() * percent / 100;
    Rect::sized(centre, IVec2::splat(size)).intersect(grid.rect()).points().for_each(|at| grid.set(at, value));
}

/// The states that a series of edits passes through, the first included.
pub fn history(first: Inputs, edits: Vec<Edit>) -> Vec<Inputs> {
    let mut states = vec![Inputs {
        controls: belvedere_core::paint::Controls {
            slope_limit_map: first.controls.slope_limit_map.clone(),
            ..painted()
        },
        ..first
    }];
    states[0].controls.masks[1].height_offset = 25.0;
    let unaligned = Layer { cell_size: 1.7, origin: (-150.3, -140.0).into(), ..Layer::default() };
    states[0].edits = [Layer::on(&states[0].lattice()), unaligned].map(visible).into();
    for edit in edits {
        let mut next = states[states.len() - 1].clone();
        let controls = &mut next.controls;
        match edit {
            Edit::MoveStation(index, by) => {
                next.stations.iter_mut().skip(index).take(1).for_each(|station| station.position += by)
            }
            Edit::MoveKnot(index, by) => next
                .rails
                .iter_mut()
                .flat_map(|rail| &mut rail.knots)
                .skip(index)
                .take(1)
                .for_each(|knot| knot.position += by),
            Edit::RemoveStation => drop(next.stations.pop()),
            Edit::RemoveRail => drop(next.rails.pop()),
            Edit::AddRail(mut rail) => {
                rail.knots.iter_mut().for_each(|knot| knot.position.y += f64::from(next.min_height));
                next.rails.push(Rail { index: 10 + states.len(), ..rail });
            }
            Edit::SwapOrder => (next.rails.reverse(), next.stations.reverse()).0,
            Edit::Limit(degrees) => next.max_slope_degrees = degrees,
            Edit::LimitMap(map) => controls.slope_limit_map = map,
            Edit::Dab(0, at, size, value) => {
                dab(&mut controls.biome_map.as_mut().unwrap().grid, at, size, [value % 4, 0, 0])
            }
            Edit::Dab(1, at, size, value) => {
                let map = controls.slope_limit_map.get_or_insert(Grid::new(IVec2::splat(60), NO_LIMIT).into());
                dab(&mut map.grid, at, size, (u16::from(value) * 50).min(NO_LIMIT));
            }
            Edit::Dab(mask, at, size, value) => {
                dab(&mut controls.masks[mask - 2].raster.as_mut().unwrap().grid, at, size, value)
            }
            Edit::Step(step) => next.height_step = step,
            Edit::Seed(seed) => next.noise.seed = seed,
            Edit::Sculpt(layer, at, metres) => {
                next.edits[layer].layer.deltas.write(Rect::sized(at, IVec2::splat(6)), &[metres; 36])
            }
            Edit::LayerMask(at, change) => {
                let blank = Raster { grid: Grid::new(IVec2::splat(150), 0), extent: Some((180.0, 180.0).into()) };
                dab(&mut next.edits[1].layer.masks.entry(1).or_insert(blank).grid, at, 5, change);
            }
            Edit::Fade(layer, alpha) => {
                (next.edits[layer].height_alpha, next.edits[layer].weight_alpha) = (alpha, alpha.abs())
            }
            Edit::Undo => next = states[states.len().saturating_sub(2)].clone(),
        }
        states.push(next);
    }
    states
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn after_any_edits_the_result_equals_a_fresh_build(inputs in any_limited_scene(), edits in prop::collection::vec(any_edit(), 8)) {
        let states = history(inputs, edits);
        let mut terrain = build(&states[0]);
        for (step, inputs) in states.iter().enumerate().skip(1) {
            terrain = rebuild(inputs, &terrain);
            let fresh = build(inputs);
            prop_assert!(terrain.natural_heights() == fresh.natural_heights(), "natural ground, step {step}");
            prop_assert!(terrain.land_heights() == fresh.land_heights(), "slope limits, step {step}");
            prop_assert!(terrain.heights() == fresh.heights(), "final ground, step {step}");
            prop_assert_eq!(terrain.diagnostics(), fresh.diagnostics());
        }
    }
}

proptest! {
    #![proptest_config(cases(5))]

    #[test]
    fn a_change_names_every_map_sample_that_differs(inputs in any_limited_scene(), edits in prop::collection::vec(any_edit(), 5)) {
        let terrains: Vec<_> = history(inputs, edits).iter().map(build).collect();
        for pair in terrains.windows(2) {
            let (change, rect) = (Change::between(Some(&pair[0]), &pair[1]), pair[1].lattice().rect());
            for name in pair[1].map_names() {
                let [old, new] = [0, 1].map(|i| pair[i].sampler(&pair[i].map_named(&name).unwrap()).read(rect, 1));
                let missed = rect.points().find(|&at| old[rect.index(at)] != new[rect.index(at)] && !change.of_map(&name).contains(at));
                prop_assert_eq!(missed, None, "{}", name);
            }
        }
    }
}

#[test]
fn a_small_move_remakes_only_the_tiles_that_it_reaches() {
    let mut inputs =
        Inputs { resolution: IVec2::splat(1025), max_height: 120.0, max_slope_degrees: 35.0, ..Inputs::default() };
    inputs.stations = vec![station(0, [0.0, 60.0, 0.0]), station(1, [300.0, 60.0, 300.0])];
    let before = build(&inputs);
    inputs.stations[0].position.x += 1.0;
    let after = rebuild(&inputs, &before);
    assert_eq!(after.land_heights().tiles().unshared(before.land_heights().tiles()).count(), 0);
    assert!((1..=16).contains(&after.heights().tiles().unshared(before.heights().tiles()).count()));
}

fn golden_scenes() -> Vec<Inputs> {
    let base = Inputs { resolution: ivec2(130, 67), ..Inputs::default() };
    let noises = KINDS.into_iter().zip(FRACTALS.into_iter().cycle()).map(|(kind, fractal)| Noise {
        seed: -77,
        kind,
        fractal,
        warp: 12.0,
        ..Noise::default()
    });
    let mut scenes: Vec<_> =
        [Noise::default()].into_iter().chain(noises).map(|noise| Inputs { noise, ..base.clone() }).collect();
    scenes.push(Inputs { controls: painted(), island: Some(Island::default()), height_step: 0.5, ..base });
    let mut fitted = smoothed(rail(1, &[[-20.0, 0.0, -120.0], [10.0, 0.0, 0.0], [90.0, 0.0, 110.0]]));
    (fitted.settings.follows_terrain, fitted.settings.side_slope_degrees) = (true, 33.0);
    scenes.push(Inputs {
        resolution: ivec2(300, 257),
        max_slope_degrees: 24.0,
        controls: painted(),
        rails: vec![
            rail(0, &[[-140.0, 20.0, 0.0], [-100.0, 20.0, 0.0], [90.0, 28.0, -60.0], [130.0, 28.0, -50.0]]),
            fitted,
        ],
        stations: vec![station(0, [-120.0, 20.0, 0.0]), station(1, [110.0, 28.0, -55.0])],
        ..Inputs::default()
    });
    scenes
}

/// Users' sculpting sits on top of these. A change to any of them breaks saved work.
const GOLDEN: [u32; 8] = [840552922, 805921204, 1228928431, 804420829, 1241754598, 1442421075, 661728355, 3031635329];

/// The last scene with a tunnel, a bridge and a cave, and the checksums of its ground and of its volume.
fn golden_mountain() -> [u32; 2] {
    let mut inputs = golden_scenes().remove(7);
    (inputs.rails[0].settings.tunnel_depth, inputs.rails[0].settings.bridge_height) = (8.0, 4.0);
    crate::caves::carve(&mut inputs, Carver::Dig, 7.0, &[DVec3::new(0.0, 40.0, 60.0), DVec3::new(30.0, 5.0, 80.0)]);
    let terrain = build(&inputs);
    assert!(terrain.earthworks(None).tunnel > 0.0);
    let vertices = terrain.caves().chunks().flat_map(|(_, surface)| &surface.vertices);
    // A sum, since the order of the vertices is no part of the ground.
    let sum = vertices
        .fold(0u32, |sum, vertex| sum.wrapping_add(crc32fast::hash(bytemuck::bytes_of(&vertex.position.to_array()))));
    [terrain.heights().checksum(), sum]
}

#[test]
fn golden_checksums_hold_on_any_thread_count_and_instruction_set() {
    for (threads, baseline) in [(1, false), (5, false), (1, true), (3, true)] {
        simd::set_baseline_only(baseline);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let terrains: Vec<Terrain> = pool.install(|| golden_scenes().iter().map(build).collect());
        let mountain = pool.install(golden_mountain);
        simd::set_baseline_only(false);
        assert_eq!(mountain, [3702754776, 1218802787]);
        assert_eq!(terrains.iter().map(|terrain| terrain.heights().checksum()).collect::<Vec<_>>(), GOLDEN);
    }
}
