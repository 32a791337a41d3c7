//! Scenes to test on, and slow, obvious ways to measure them.

use belvedere_core::diagnostic::Code;
use belvedere_core::edit::{Edit, Layer};
use belvedere_core::glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles, dvec2, dvec3, ivec2};
use belvedere_core::grid::Grid;
use belvedere_core::monitor::Monitor;
use belvedere_core::natural::Profile;
use belvedere_core::noise::{Fractal, Noise, NoiseKind};
use belvedere_core::paint::{Biome, BiomeShape, Controls, Mask, NO_LIMIT, Raster};
use belvedere_core::rail::{Knot, Line, Rail, RailSettings};
use belvedere_core::station::{Station, StationSettings};
use belvedere_core::{Inputs, Terrain};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `BELVEDERE_CASES` multiplies their number.
pub fn cases(count: u32) -> Config {
    let times = std::env::var("BELVEDERE_CASES").map_or(1, |times| times.parse().unwrap());
    Config {
        cases: count * times,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 60,
        ..Config::default()
    }
}

pub fn build(inputs: &Inputs) -> Terrain {
    Terrain::build(inputs.clone(), None, &Monitor::default()).unwrap()
}

pub fn rebuild(inputs: &Inputs, previous: &Terrain) -> Terrain {
    Terrain::build(inputs.clone(), Some(previous), &Monitor::default()).unwrap()
}

pub fn flat(side: i32, cell_size: f32) -> Inputs {
    let noise = Noise { kind: NoiseKind::Flat, ..Noise::default() };
    Inputs { resolution: IVec2::splat(side), cell_size, noise, ..Inputs::default() }
}

/// Ground with the given height at each position.
pub fn shaped(side: i32, cell_size: f32, height: impl Fn(DVec2) -> f64 + Sync) -> Inputs {
    let inputs = Inputs { max_height: 1.0, ..flat(side, cell_size) };
    let lattice = inputs.lattice();
    Inputs {
        heightmap: Some(Grid::from_fn(lattice.size, 0.0, |at| height(lattice.position(at)) as f32).into()),
        ..inputs
    }
}

pub fn rail(index: usize, points: &[[f64; 3]]) -> Rail {
    let knots = points.iter().map(|&point| Knot::from(DVec3::from(point))).collect();
    Rail { index, name: format!("Rail{index}"), knots, ..Rail::default() }
}

/// Gives each knot a handle parallel to the chord between its neighbours.
pub fn smoothed(mut rail: Rail) -> Rail {
    let (points, count) = (rail.knots.iter().map(|knot| knot.position).collect::<Vec<_>>(), rail.knots.len());
    for (i, knot) in rail.knots.iter_mut().enumerate() {
        let [before, after] = if rail.closed {
            [(i + count - 1) % count, (i + 1) % count]
        } else {
            [i.max(1) - 1, (i + 1).min(count - 1)]
        };
        knot.handle_out = (points[after] - points[before]) / 5.5;
        knot.handle_in = -knot.handle_out;
    }
    rail
}

pub fn station(index: usize, position: [f64; 3]) -> Station {
    Station { index, name: format!("Station{index}"), position: position.into(), ..Station::default() }
}

pub fn visible(layer: Layer) -> Edit {
    Edit { layer, height_alpha: 1.0, weight_alpha: 1.0 }
}

pub fn height(terrain: &Terrain, x: f64, z: f64) -> f64 {
    terrain.height(dvec2(x, z)).unwrap().into()
}

pub fn message(terrain: &Terrain, code: Code) -> Option<&str> {
    terrain.diagnostics().iter().find(|found| found.code == code).map(|found| found.message.as_str())
}

/// The distance to a line in plan, and the line's height there.
pub fn nearest(line: &Line, position: DVec2) -> (f64, f64) {
    let each = line.points.windows(2).map(|pair| {
        let along = (pair[1] - pair[0]).xz();
        let foot =
            pair[0].lerp(pair[1], ((position - pair[0].xz()).dot(along) / along.length_squared()).clamp(0.0, 1.0));
        (foot.xz().distance(position), foot.y)
    });
    each.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

pub fn grades(line: &Line) -> Vec<f64> {
    line.points.windows(2).map(|pair| (pair[1].y - pair[0].y) / pair[0].xz().distance(pair[1].xz())).collect()
}

/// Every pair of neighbouring samples, diagonals included.
pub fn pairs(grid: &Grid<f32>) -> impl Iterator<Item = (IVec2, IVec2)> + '_ {
    let steps = [ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(-1, 1)];
    grid.rect()
        .points()
        .flat_map(move |at| steps.map(|step| (at, at + step)))
        .filter(|&(_, next)| grid.rect().contains(next))
}

pub fn largest_step(grid: &Grid<f32>) -> f32 {
    pairs(grid).map(|(a, b)| (grid.get(a) - grid.get(b)).abs()).fold(0.0, f32::max)
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

/// Rough ground, at least 150 m across.
pub fn any_ground() -> impl Strategy<Value = Inputs> {
    let fractal = prop::sample::select(vec![Fractal::Fbm, Fractal::Ridged, Fractal::Hybrid]);
    let cell = prop::sample::select(vec![1.0, 1.0, 1.3, 2.0]);
    (any::<i64>(), 150..260, 150..230, cell, 5.0f32..90.0, fractal, prop::sample::select(vec![0.0, 0.0, -40.0, 2500.0]))
        .prop_map(|(seed, width, depth, cell_size, relief, fractal, min_height)| Inputs {
            resolution: ivec2(width, depth),
            cell_size,
            min_height,
            max_height: min_height + relief,
            noise: Noise { seed, fractal, frequency: 0.008, ..Noise::default() },
            ..Inputs::default()
        })
}

/// A gentle curve across the middle, with heights from 0 to 30.
pub fn any_rail() -> impl Strategy<Value = Rail> {
    let settings =
        (8.0f32..30.0, 2.0f32..9.0, 0.02f32..0.1, any::<bool>(), prop::sample::select(vec![0.0, 25.0, 50.0]));
    (0.0..6.3f64, -40.0..40.0f64, prop::collection::vec((-14.0..14.0f64, 0.0..30.0f64), 4), settings).prop_map(
        |(angle, aside, wiggles, (influence_radius, bed_width, max_grade, follows_terrain, side_slope_degrees))| {
            let points = wiggles.iter().enumerate().map(|(i, &(wiggle, height))| {
                let at = DVec2::from_angle(angle).rotate(dvec2(i as f64 * 55.0 - 82.0, aside + wiggle));
                [at.x, height, at.y]
            });
            let settings = RailSettings {
                influence_radius,
                bed_width,
                max_grade,
                follows_terrain,
                side_slope_degrees,
                ..RailSettings::default()
            };
            Rail { settings, ..smoothed(rail(0, &points.collect::<Vec<_>>())) }
        },
    )
}

pub fn any_station() -> impl Strategy<Value = Station> {
    let size = prop_oneof![Just(Vec2::ZERO), (4.0f32..30.0, 4.0f32..16.0).prop_map(Vec2::from)];
    ((-70.0..70.0, 5.0..25.0, -70.0..70.0), 0.0..6.3f64, 3.0f32..15.0, 8.0f32..25.0, size, prop::bool::weighted(0.8))
        .prop_map(|((x, y, z), angle, radius, blend_distance, size, is_stop)| Station {
            axis: DVec2::from_angle(angle),
            settings: StationSettings { radius, blend_distance, size, is_stop, ..StationSettings::default() },
            ..station(0, [x, y, z])
        })
}

/// A patch with its own slope limit.
pub fn any_limit_map() -> impl Strategy<Value = Raster<u16>> {
    (8..90, 0.0..1.0f32, 0.0..1.0f32, 0.1..0.5f32, prop_oneof![Just(0), 200u16..7000]).prop_map(
        |(side, x, z, radius, limit)| {
            let inside = |at: IVec2| (at.as_vec2() / side as f32).distance(Vec2::new(x, z)) < radius;
            Grid::from_fn(IVec2::splat(side), NO_LIMIT, |at| if inside(at) { limit } else { NO_LIMIT }).into()
        },
    )
}

/// Numbers the rails and stations, and lifts them to the ground's range of heights.
pub fn with_features(mut inputs: Inputs, rails: Vec<Rail>, stations: Vec<Station>) -> Inputs {
    let lift = dvec3(0.0, inputs.min_height.into(), 0.0);
    for (index, mut rail) in rails.into_iter().enumerate() {
        rail.knots.iter_mut().for_each(|knot| knot.position += lift);
        inputs.rails.push(Rail { index, name: format!("Rail{index}"), ..rail });
    }
    for (index, own) in stations.into_iter().enumerate() {
        inputs.stations.push(Station { index, name: format!("Station{index}"), position: own.position + lift, ..own });
    }
    inputs
}

pub fn any_scene() -> impl Strategy<Value = Inputs> {
    (any_ground(), prop::collection::vec(any_rail(), 0..3), prop::collection::vec(any_station(), 0..4))
        .prop_map(|(ground, rails, stations)| with_features(ground, rails, stations))
}

/// Like [`any_scene`], with slope limits on all or part of it.
pub fn any_limited_scene() -> impl Strategy<Value = Inputs> {
    let limit = prop_oneof![Just(90.0f32), 12.0f32..70.0];
    (any_scene(), limit, prop::option::of(any_limit_map()), prop::sample::select(vec![0.5, 0.5, 0.0, 0.3, 1.0]))
        .prop_map(|(mut inputs, max_slope_degrees, map, slope_cut_share)| {
            inputs.controls.slope_limit_map = map;
            Inputs { max_slope_degrees, slope_cut_share, ..inputs }
        })
}

/// Three biomes and two masks, all of which shape the ground.
pub fn painted() -> Controls {
    let biome =
        |profile, scale, offset| Some(Biome { color: [10, 200, 30], shape: BiomeShape { profile, scale, offset } });
    let mask = |name: &str, side, height_offset| Mask {
        name: name.into(),
        raster: Some(
            Grid::from_fn(IVec2::splat(side), 0, |at| (at.x * at.y % 256) as u8 * u8::from(at.x > side / 2)).into(),
        ),
        height_offset,
    };
    Controls {
        biome_map: Some(
            Grid::from_fn(ivec2(140, 90), [0; 3], |at| [(at.x / 50 + at.y / 60) as u8, 1, at.y as u8 / 2]).into(),
        ),
        masks: vec![mask("forest", 20, 2.0), mask("village", 300, -0.5)],
        biomes: vec![None, biome(Profile::from_fn(|base| base * base), 1.0, 3.0), biome(None, 0.4, -2.0)],
        ..Controls::default()
    }
}
