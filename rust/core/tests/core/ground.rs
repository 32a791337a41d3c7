use crate::scenes::*;
use belvedere_core::diagnostic::Code;
use belvedere_core::glam::{IVec2, dvec2, ivec2};
use belvedere_core::grid::Grid;
use belvedere_core::monitor::Monitor;
use belvedere_core::natural::{Island, Profile};
use belvedere_core::noise::{Fractal, Noise, NoiseKind};
use belvedere_core::paint::{Biome, BiomeShape, Controls, Mask};
use belvedere_core::query::Map;
use belvedere_core::{BuildError, Inputs, Terrain};

pub const KINDS: [NoiseKind; 5] =
    [NoiseKind::Perlin, NoiseKind::Simplex, NoiseKind::Value, NoiseKind::Cellular, NoiseKind::OpenSimplex];
pub const FRACTALS: [Fractal; 4] = [Fractal::Fbm, Fractal::Ridged, Fractal::Billow, Fractal::Hybrid];

fn raised(offset: f32) -> Option<Biome> {
    Some(Biome { color: [0; 3], shape: BiomeShape { offset, ..BiomeShape::default() } })
}

#[test]
fn every_noise_uses_most_of_the_height_range_and_stays_inside_it() {
    for (kind, fractal) in KINDS.into_iter().flat_map(|kind| FRACTALS.map(|fractal| (kind, fractal))) {
        let noise = Noise { kind, fractal, frequency: 0.07, octaves: 4, ..Noise::default() };
        let terrain = build(&Inputs { resolution: IVec2::splat(192), max_height: 1.0, noise, ..Inputs::default() });
        let mut heights = terrain.heights().read(terrain.lattice().rect());
        heights.sort_by(f32::total_cmp);
        let at = |percent: usize| heights[(heights.len() - 1) * percent / 100];
        let found = [at(0), at(1), at(50), at(99), at(100)];
        assert!(
            at(0) >= 0.0 && at(100) <= 1.0 && at(99) - at(1) > 0.7 && (0.35..0.65).contains(&at(50)),
            "{kind:?} {fractal:?}: {found:?}"
        );
    }
}

#[test]
fn resizing_slides_nothing() {
    let [small, large] =
        [ivec2(65, 65), ivec2(301, 129)].map(|resolution| build(&Inputs { resolution, ..Inputs::default() }));
    let finer = build(&Inputs { resolution: IVec2::splat(129), cell_size: 0.5, ..Inputs::default() });
    for (x, z) in [(0.0, 0.0), (-32.0, 17.0), (9.0, 32.0)] {
        assert_eq!([height(&large, x, z), height(&finer, x, z)], [height(&small, x, z); 2]);
    }
}

#[test]
fn a_profile_remaps_the_base_and_may_leave_the_range() {
    let mut inputs = Inputs { min_height: 10.0, max_height: 20.0, ..shaped(11, 1.0, |at| at.x / 10.0 + 0.5) };
    inputs.controls.profile = Profile::from_fn(|base| base * 3.0 - 1.0);
    let terrain = build(&inputs);
    for (x, expected) in [(-5.0, 0.0), (0.0, 15.0), (5.0, 30.0)] {
        assert_near(height(&terrain, x, 0.0), expected, 1e-4);
    }
}

#[test]
fn biome_heights_blend_over_the_blend_distance_and_ids_do_not() {
    for (pixels, blend_distance) in [(32, 40.0), (1000, 40.0), (1000, 8.0)] {
        let mut biomes = vec![None; 8];
        (biomes[1], biomes[7]) = (raised(10.0), raised(30.0));
        let biome_map = Some(
            Grid::from_fn(IVec2::splat(pixels), [0; 3], |at| [if at.x < pixels / 2 { 1 } else { 7 }, 0, 0]).into(),
        );
        let terrain = build(&Inputs {
            controls: Controls { biome_map, biomes, blend_distance, ..Controls::default() },
            ..flat(201, 1.0)
        });
        let beyond = f64::from(blend_distance) * 0.5 + 7.0;
        assert_eq!((height(&terrain, -beyond, 0.0), height(&terrain, beyond, 0.0)), (10.0, 30.0));
        assert_near(height(&terrain, 0.0, 0.0), 20.0, 0.2);
        assert!(largest_step(terrain.heights()) < 20.0 / blend_distance * 2.2);
        assert!(
            terrain.sampler(&Map::BiomeId).read(terrain.lattice().rect(), 1).iter().all(|id| [1.0, 7.0].contains(id))
        );
    }
}

#[test]
fn all_256_biomes_and_32_masks_count() {
    let full =
        Mask { name: String::new(), raster: Some(Grid::from_fn(IVec2::ONE, 0, |_| 255).into()), height_offset: 0.5 };
    let controls = Controls {
        biome_map: Some(
            Grid::from_fn(IVec2::splat(160), [0; 3], |at| [(at.x / 10 + at.y / 10 * 16) as u8, 0, 0]).into(),
        ),
        biomes: (0..256).map(|id| raised(id as f32)).collect(),
        masks: vec![full; 33],
        blend_distance: 0.0,
        ..Controls::default()
    };
    let terrain = build(&Inputs { controls, ..flat(160, 1.0) });
    for id in 0..256 {
        assert_near(terrain.heights().get(ivec2(id % 16, id / 16) * 10 + 5).into(), f64::from(id) + 16.0, 1e-3);
    }
    assert!(message(&terrain, Code::BadSetting).unwrap().contains("first 32"));
}

#[test]
fn an_island_ends_below_the_sea_whatever_the_biome() {
    let controls = Controls { biomes: vec![raised(500.0)], ..Controls::default() };
    let terrain = build(&Inputs {
        resolution: ivec2(130, 67),
        island: Some(Island::default()),
        sea_level: 3.0,
        controls,
        ..Inputs::default()
    });
    let rect = terrain.lattice().rect();
    assert!(rect.points().filter(|&at| !rect.grow(-1).contains(at)).all(|at| terrain.heights().get(at) < 3.0));
    assert!(height(&terrain, 0.0, 0.0) > 500.0);
}

#[test]
fn paint_with_an_extent_stays_put_when_the_terrain_grows() {
    let mut controls = painted();
    controls.masks[0].raster.as_mut().unwrap().extent = Some(dvec2(128.0, 128.0));
    let [small, large] = [129, 257].map(|side| build(&Inputs { controls: controls.clone(), ..flat(side, 1.0) }));
    let mask = |terrain: &Terrain, x| terrain.sampler(&Map::Mask(0)).at(dvec2(x, 20.0)).unwrap();
    assert!(mask(&small, 40.0) > 0.1 && mask(&small, 40.0) == mask(&large, 40.0));
    assert_eq!(mask(&large, 100.0), 0.0);
}

#[test]
fn bad_settings_are_named_and_the_rest_builds() {
    let mut inputs = Inputs {
        cell_size: f32::NAN,
        max_slope_degrees: -4.0,
        stations: vec![station(0, [0.0, 5.0, 0.0])],
        ..flat(65, 1.0)
    };
    inputs.stations[0].settings.radius = -1.0;
    inputs.stations.push(station(1, [f64::NAN; 3]));
    let terrain = build(&inputs);
    let messages: Vec<_> = terrain.diagnostics().iter().map(|found| found.message.split(' ').next().unwrap()).collect();
    assert_eq!(messages, ["cell_size", "max_slope_degrees", "station_influence_radius", "Station"]);
    assert_eq!(height(&terrain, 14.0, 0.0), 5.0);
}

#[test]
fn an_impossible_resolution_is_refused_and_a_build_can_be_cancelled() {
    for resolution in [ivec2(1, 9), ivec2(16_385, 2), ivec2(-5, i32::MAX)] {
        let refused = Terrain::build(Inputs { resolution, ..Inputs::default() }, None, &Monitor::default());
        assert_eq!(refused.err(), Some(BuildError::Resolution(resolution)));
    }
    let monitor = Monitor::default();
    monitor.cancel();
    assert!(matches!(Terrain::build(Inputs::default(), None, &monitor), Err(BuildError::Cancelled(_))));
}
