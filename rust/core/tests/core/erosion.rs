use crate::scenes::*;
use belvedere_core::erosion::{Eroded, Erosion};
use belvedere_core::glam::{IVec2, dvec2};
use belvedere_core::grid::Grid;
use belvedere_core::monitor::Monitor;
use belvedere_core::paint::Mask;
use belvedere_core::query::Map;
use belvedere_core::{Inputs, simd};

fn hills(side: i32) -> Inputs {
    Inputs {
        resolution: IVec2::splat(side),
        cell_size: 512.0 / (side - 1) as f32,
        max_height: 100.0,
        ..Inputs::default()
    }
}

fn erode(inputs: &Inputs, erosion: Erosion) -> Eroded {
    erosion.run(&build(inputs), None, &Monitor::default()).unwrap()
}

fn deltas(inputs: &Inputs, eroded: &Eroded) -> Vec<f64> {
    eroded.layer.deltas.read(inputs.lattice().rect()).into_iter().map(f64::from).collect()
}

#[test]
fn what_is_cut_is_either_put_down_or_carried_over_the_edge() {
    // One level is exact. Each finer one resamples the change, which blurs it a little at the edge.
    for (side, capacity, tolerance) in [(129, 1.0, 1e-4), (129, 0.05, 1e-4), (513, 0.05, 0.02)] {
        let (inputs, eroded) = (hills(side), erode(&hills(side), Erosion { capacity, ..Erosion::default() }));
        let total = |sign: f64| {
            deltas(&inputs, &eroded).iter().map(|delta| (delta * sign).max(0.0)).sum::<f64>()
                * f64::from(inputs.cell_size).powi(2)
        };
        let (cut, filled) = (total(-1.0), total(1.0));
        assert!(filled > cut * 0.05 * f64::from(1.0 - capacity) && eroded.carried_off > 0.0);
        assert_near(cut - filled, eroded.carried_off, cut * tolerance);
    }
}

#[test]
fn the_same_valleys_are_cut_at_any_resolution() {
    let [coarse, fine] = [129, 513].map(|side| deltas(&hills(side), &erode(&hills(side), Erosion::default())));
    let fine: Vec<_> = (0..129 * 129).map(|i| fine[i / 129 * 4 * 513 + i % 129 * 4]).collect();
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    assert!(dot(&coarse, &fine) / (dot(&coarse, &coarse) * dot(&fine, &fine)).sqrt() > 0.9);
    assert!(coarse.iter().filter(|&&delta| delta < -5.0).count() > 500, "valleys, not scratches");
}

#[test]
fn a_cone_gains_many_valleys_that_merge_on_the_way_down() {
    let cone = shaped(257, 2.0, |at| 150.0 - at.length() * 0.4);
    let terrain = build(&Inputs { edits: vec![visible(erode(&cone, Erosion::default()).layer)], ..cone });
    let valleys = |radius: f64| {
        let ring: Vec<_> = (0..720)
            .map(|step| f64::from(step).to_radians() / 2.0)
            .map(|angle| dvec2(angle.cos(), angle.sin()) * radius)
            .collect();
        let at = |step: usize| terrain.height(ring[step % 720]).unwrap();
        let floors = (720..1440).filter(|&step| {
            (step - 6..step + 7).all(|near| at(near) >= at(step)) && at(step - 6).min(at(step + 6)) > at(step) + 0.3
        });
        floors.map(|step| terrain.sampler(&Map::Trace(0)).at(ring[step % 720]).unwrap()).collect::<Vec<_>>()
    };
    let mean = |flows: &[f32]| flows.iter().sum::<f32>() / flows.len() as f32;
    let (high, low) = (valleys(80.0), valleys(200.0));
    assert!(high.len() > 8 && low.len() > 8 && mean(&low) > mean(&high), "{high:?} {low:?}");
}

#[test]
fn each_setting_does_what_it_says() {
    let inputs = hills(129);
    let moved = |erosion, sign: f64| {
        deltas(&inputs, &erode(&inputs, erosion)).iter().map(|delta| (delta * sign).max(0.0)).sum::<f64>()
    };
    let default = Erosion::default();
    assert!(moved(Erosion { amount: 2.0, ..default }, -1.0) > moved(default, -1.0) * 1.2);
    assert!(moved(Erosion { evaporation: 0.5, ..default }, -1.0) < moved(default, -1.0) * 0.8);
    assert!(
        erode(&inputs, Erosion { capacity: 0.05, ..default }).carried_off < erode(&inputs, default).carried_off * 0.8
    );
    assert_eq!(moved(Erosion { amount: 0.0, thermal_amount: 0.0, ..default }, -1.0), 0.0);

    let cliff = shaped(65, 1.0, |at| if at.x < 0.5 { 0.0 } else { 6.0 });
    let slid = erode(&cliff, Erosion { amount: 0.0, thermal_amount: 10.0, talus_degrees: 30.0, ..default });
    let terrain = build(&Inputs { edits: vec![visible(slid.layer)], ..cliff });
    assert_near(largest_step(terrain.heights()).into(), 30f64.to_radians().tan(), 0.03);
}

#[test]
fn only_the_ground_under_the_mask_changes() {
    let mut inputs = hills(129);
    let half = Grid::from_fn(IVec2::splat(129), 0, |at| if at.x < 64 { 0 } else { 255 });
    inputs.controls.masks = vec![Mask { name: "east".into(), raster: Some(half.into()), height_offset: 0.0 }];
    let layer = Erosion::default().run(&build(&inputs), Some(&Map::Mask(0)), &Monitor::default()).unwrap().layer;
    assert!(layer.deltas.keys().all(|key| key.x >= 1) && layer.deltas.keys().count() > 0);
}

#[test]
fn the_result_depends_on_the_seed_and_not_on_threads_or_instructions() {
    let run = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| erode(&hills(257), Erosion { seed, ..Erosion::default() }).layer)
    };
    let first = run(1, 0);
    simd::set_baseline_only(true);
    let second = run(5, 0);
    simd::set_baseline_only(false);
    assert!(first == second && first != run(2, 1));
    let monitor = Monitor::default();
    monitor.cancel();
    assert!(Erosion::default().run(&build(&hills(65)), None, &monitor).is_err());
}

#[test]
fn tiny_oblong_and_level_terrains_erode_to_finite_ground() {
    for inputs in [
        Inputs { resolution: (2, 2).into(), ..hills(9) },
        Inputs { resolution: (700, 3).into(), ..hills(9) },
        flat(200, 1.0),
    ] {
        assert!(deltas(&inputs, &erode(&inputs, Erosion::default())).iter().all(|delta| delta.abs() < 100.0));
    }
}
