//! The engine-free benchmarks: Perlin and marching cubes against their peers, and the stages of the benchmark scene.
//!
//! With `--loop NAME`, one case repeats for a few seconds so that a profiler can watch it.

use belvedere_internal::glam::{DVec2, DVec3, IVec2, UVec3, Vec3, dvec3};
use belvedere_internal::grid::{Grid, Lattice, TILE};
use belvedere_internal::model::controls::{Biome, BiomeShape, Controls, Mask, NO_LIMIT};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::rail::{Knot, Rail};
use belvedere_internal::model::station::Station;
use belvedere_internal::monitor::Monitor;
use belvedere_internal::noise::Noise;
use belvedere_internal::solve::cave;
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::{Picture, View, ViewSettings, Viewer};
use fast_surface_nets::ndshape::{ConstShape, ConstShape3u32};
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use noise::{MultiFractal, NoiseFn};
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

fn median_ms(runs: usize, mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<_> = (0..runs).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[runs / 2]
}

/// Six octaves on 2048² samples, on one thread, into a buffer that is reused.
#[cfg(target_arch = "x86_64")]
fn perlin() {
    let noise = Noise { frequency: 1.0 / 512.0, gain: 0.5, ..Noise::default() };
    let lattice = Lattice::centred(IVec2::splat(2048), DVec2::ONE);
    let mut tiles = vec![[[0.0; TILE]; TILE]; 1024];
    let mut out = vec![0.0; 2048 * 2048];
    let mut time_ours = || {
        let keys = lattice.rect().tiles().points();
        median_ms(3, || {
            keys.clone().zip(&mut tiles).for_each(|(key, tile)| noise.fill_tile(&lattice, key, black_box(tile)))
        })
    };
    // Its speed depends on the size of its blocks, so it gets the best of several.
    let mut time_quick = || {
        [64, 128, 256]
            .map(|side| median_ms(3, || quick_perlin(black_box(&mut out), side)))
            .into_iter()
            .fold(f64::MAX, f64::min)
    };
    // Turn about, so that the machine's drift cancels.
    let mut pairs: Vec<_> = (0..21).map(|_| (time_ours(), time_quick())).collect();
    pairs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    let (ours, quick) = pairs[10];
    let fbm = noise::Fbm::<noise::Perlin>::new(0).set_octaves(6).set_frequency(1.0 / 512.0);
    let plain = median_ms(1, || {
        lattice
            .rect()
            .points()
            .zip(black_box(&mut out))
            .for_each(|(at, value)| *value = fbm.get(at.as_dvec2().to_array()) as f32);
    });
    println!("Perlin, one thread: {ours:.1} ms");
    println!("  noise: {plain:.0} ms, so ours is {:.0} times as fast (target: at least 30)", plain / ours);
    println!("  quick-noise: {quick:.1} ms, so ours takes {:.2} times as long (target: at most 1.5)", ours / quick);
}

#[cfg(target_arch = "x86_64")]
#[quick_noise::simd::dispatch_simd(A)]
fn quick_perlin(out: &mut [f32], side: usize) {
    for (index, block) in out.chunks_exact_mut(side * side).enumerate() {
        let [x, z] = [index % (2048 / side), index / (2048 / side)].map(|at| (at * side) as f64);
        let grid = quick_noise::Grid::<2, A>::new(side, side).grid_position(x, z);
        grid.builder::<quick_noise::Fbm, quick_noise::Perlin>().octaves(6).frequency(1.0 / 512.0).fill(block);
    }
}

/// One 32³ chunk, from a field to positions, normals and indices, on one thread.
fn meshing() {
    type Field = fn(Vec3) -> f32;
    let fields: [(&str, Field); 3] = [
        ("a sphere", |at| at.distance(Vec3::splat(16.2)) - 13.0),
        ("rough ground", |at| at.y - 16.0 + (at.x * 0.4).sin() * 4.0 + (at.z * 0.3).cos() * 5.0),
        ("a sponge", |at| (at.x * 0.6).sin() + (at.y * 0.6).sin() + (at.z * 0.6).sin()),
    ];
    for (name, field) in fields {
        type Chunk = ConstShape3u32<33, 33, 33>;
        let values: Vec<_> = (0..Chunk::SIZE).map(|i| field(UVec3::from(Chunk::delinearize(i)).as_vec3())).collect();
        let mut buffer = SurfaceNetsBuffer::default();
        let mut theirs = || median_ms(5, || surface_nets(black_box(&values), &Chunk {}, [0; 3], [32; 3], &mut buffer));
        // Turn about, so that the machine's drift cancels.
        let mut ratios: Vec<_> = cave::with_mesher(
            |at| field(at.as_vec3()),
            |mesh| (0..61).map(|_| median_ms(5, || drop(black_box(mesh()))) / theirs()).collect(),
        );
        ratios.sort_by(f64::total_cmp);
        println!("Meshing {name} takes {:.2} times what fast-surface-nets does (target: at most 1.5)", ratios[30]);
    }
}

/// The scene of `tests/bench/scene.gd`, as plain inputs.
fn scene() -> Inputs {
    let pixels = IVec2::splat(256);
    let biome = |id: u8| {
        Some(Biome {
            color: [id * 60; 3],
            shape: BiomeShape { profile: None, scale: 1.0 - f32::from(id) * 0.05, offset: f32::from(id) * 2.0 },
        })
    };
    let mask = |index: i32| {
        let disc =
            move |at: IVec2| (255.0 - at.as_vec2().distance((IVec2::splat(50 + 50 * index)).as_vec2()) * 3.0) as u8;
        Mask { name: format!("m{index}"), raster: Some(Grid::from_fn(pixels, 0, disc).into()), height_offset: 0.0 }
    };
    let controls = Controls {
        biome_map: Some(Grid::from_fn(pixels, [0; 3], |at| [(at.x / 128 + at.y / 128 * 2) as u8, 0, 0]).into()),
        slope_limit_map: Some(
            Grid::from_fn(pixels, NO_LIMIT, |at| if (at - 24).as_uvec2().max_element() < 72 { 1500 } else { NO_LIMIT })
                .into(),
        ),
        masks: (0..4).map(mask).collect(),
        biomes: (0..4).map(biome).collect(),
        ..Controls::default()
    };
    let stops =
        (0..5).map(|i| dvec3(f64::from(i) * 420.0 - 840.0, 110.0 + f64::from(i) * 5.0, f64::from(i % 2) * 150.0));
    let knots = stops.clone().map(|position| Knot {
        position,
        handle_in: DVec3::X * -140.0,
        handle_out: DVec3::X * 140.0,
        tilt: 0.0,
    });
    Inputs {
        resolution: IVec2::splat(2049),
        max_height: 240.0,
        max_slope_degrees: 40.0,
        noise: Noise { frequency: 1.0 / 512.0, ..Noise::default() },
        controls,
        rails: vec![Rail { knots: knots.collect(), ..Rail::default() }],
        stations: stops
            .enumerate()
            .map(|(index, position)| Station { index, position, ..Station::default() })
            .collect(),
        ..Inputs::default()
    }
}

fn stages(name: &str, runs: usize, edit: fn(&mut Inputs)) {
    let viewers = vec![Viewer { position: DVec2::ZERO, altitude: 30.0 }];
    let settings =
        ViewSettings { viewers, detail: 1.0, pictures: vec![Picture::Normals, Picture::Biomes], occludes: false };
    let mut inputs = scene();
    let mut view = None::<View>;
    let monitor = Monitor::default();
    let mut times: Vec<Vec<(&str, f64)>> = Vec::new();
    for _ in 0..runs {
        edit(&mut inputs);
        let terrain =
            Arc::new(Terrain::build(inputs.clone(), view.as_ref().map(|view| &*view.terrain), &monitor).unwrap());
        let mut row: Vec<_> =
            terrain.timings().iter().map(|(stage, time)| (*stage, time.as_secs_f64() * 1000.0)).collect();
        let show = || view = Some(View::update(view.as_ref(), terrain.clone(), &settings, &monitor).unwrap().view);
        row.push(("meshes and textures", median_ms(1, show)));
        times.push(row);
    }
    println!("{name}, by stage:");
    for (index, (stage, _)) in times[0].iter().enumerate() {
        let mut column: Vec<_> = times.iter().map(|row| row[index].1).collect();
        column.sort_by(f64::total_cmp);
        println!("  {stage:<28}{:>7.2} ms", column[runs / 2]);
    }
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let only = arguments.iter().position(|argument| argument == "--loop").and_then(|index| arguments.get(index + 1));
    let run = |name: &str, runs: usize, edit| match only {
        None => stages(name, runs, edit),
        Some(only) if name.to_lowercase().contains(only) => stages(name, runs * 5, edit),
        Some(_) => {}
    };
    if only.is_none_or(|only| only == "perlin") {
        #[cfg(target_arch = "x86_64")]
        perlin();
    }
    if only.is_none_or(|only| only == "meshing") {
        meshing();
    }
    run("Whole build", 11, |inputs| inputs.noise.seed += 1);
    run("Station drag", 41, |inputs| {
        inputs.stations[2].position.x += if inputs.stations[2].position.x > 0.0 { -1.0 } else { 1.0 }
    });
}
