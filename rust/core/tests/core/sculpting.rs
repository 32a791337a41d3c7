use crate::scenes::*;
use belvedere_core::edit::{Blend, Edit, Layer, LayerPatch, Preset, Sculpting, Sculptor, Stamp, StampShape, Towards};
use belvedere_core::glam::{DVec2, IVec2, dvec2, ivec2};
use belvedere_core::grid::{Grid, Rect};
use belvedere_core::noise::Noise;
use belvedere_core::paint::brush::Brush;
use belvedere_core::{Inputs, Terrain};

const BRUSH: Brush = Brush {
    radius: 20.0,
    hardness: 0.5,
    opacity: 1.0,
    shape: belvedere_core::paint::brush::Shape::Circle,
    falloff: belvedere_core::paint::brush::Falloff::Smooth,
};

/// A stroke along `path` on the topmost layer, made if there is none, then held for `seconds`.
fn stroke(mut inputs: Inputs, sculptor: Sculptor, path: &[DVec2], seconds: f64) -> Inputs {
    if inputs.edits.is_empty() {
        inputs.edits.push(visible(Layer::on(&inputs.lattice())));
    }
    let mut sculpting = Sculpting::new(inputs.clone(), inputs.edits.last().unwrap(), sculptor);
    let layer = &mut inputs.edits.last_mut().unwrap().layer;
    path.iter().for_each(|&at| sculpting.extend(layer, &BRUSH, at, 1.0));
    sculpting.hold(layer, &BRUSH, seconds);
    inputs
}

fn held(inputs: Inputs, sculptor: Sculptor, seconds: f64) -> Terrain {
    build(&stroke(inputs, sculptor, &[DVec2::ZERO], seconds))
}

fn slope() -> Inputs {
    shaped(129, 1.0, |at| 30.0 + at.x * 0.3)
}

/// Ripples of the given wavelength on level ground, with a crest at the origin.
fn ripples(wavelength: f64) -> Inputs {
    shaped(129, 1.0, move |at| 10.0 + (at.x * std::f64::consts::TAU / wavelength).cos())
}

fn volume(terrain: &Terrain) -> f64 {
    terrain.heights().read(terrain.lattice().rect()).into_iter().map(f64::from).sum()
}

#[test]
fn raise_and_lower_move_the_ground_at_a_steady_pace_within_the_radius() {
    let (dab, second) = (held(flat(129, 1.0), Sculptor::Raise, 0.0), held(flat(129, 1.0), Sculptor::Raise, 1.0));
    assert_near(height(&dab, 10.0, 0.0), 0.4, 1e-6);
    assert_near(height(&second, 0.0, 0.0), 0.4 * 16.0, 1e-5);
    assert_eq!(height(&second, 20.0, 0.0), 0.0);
    assert_eq!(height(&held(flat(129, 1.0), Sculptor::Lower, 0.0), 15.0, 0.0), -height(&dab, 15.0, 0.0));
}

#[test]
fn a_stroke_does_not_depend_on_how_its_path_is_cut() {
    let [whole, cut] = [1, 37].map(|steps| {
        let path: Vec<_> = (0..=steps)
            .map(|step| dvec2(-50.0, 0.0).lerp(dvec2(47.0, 9.0), f64::from(step) / f64::from(steps)))
            .collect();
        build(&stroke(flat(129, 1.0), Sculptor::Raise, &path, 0.0))
    });
    whole
        .lattice()
        .rect()
        .points()
        .for_each(|at| assert_near(whole.heights().get(at).into(), cut.heights().get(at).into(), 1e-4));
    assert!((-30..30).all(|x| (height(&whole, x.into(), 4.5) - 2.4).abs() < 0.1), "an even ridge");
}

#[test]
fn each_smoothing_brush_removes_bumps_of_its_own_size() {
    let left = |sculptor, wavelength| height(&held(ripples(wavelength), sculptor, 0.2), 0.0, 0.0) - 10.0;
    assert!(left(Sculptor::Relax, 2.0).abs() < 0.1 && left(Sculptor::Relax, 16.0) > 0.9);
    assert!(left(Sculptor::Smooth, 4.0).abs() < 0.1 && left(Sculptor::Smooth, 16.0) > 0.8);
    assert!(left(Sculptor::WideSmooth, 16.0).abs() < 0.2);
}

#[test]
fn smoothing_level_ground_leaves_it_level_even_at_a_corner() {
    for sculptor in [
        Sculptor::Smooth,
        Sculptor::WideSmooth,
        Sculptor::Relax,
        Sculptor::Pinch,
        Sculptor::Thermal(30.0),
        Sculptor::Hydraulic,
    ] {
        let smoothed = stroke(shaped(65, 1.0, |_| 100.0), sculptor, &[DVec2::splat(-32.0); 50], 0.0);
        assert_eq!(smoothed.edits[0].layer.chunk_count(), 0);
    }
}

#[test]
fn flatten_and_set_height_level_the_ground_the_ways_that_are_allowed() {
    for (towards, expected) in
        [(Towards::Both, [30.0, 30.0]), (Towards::RaiseOnly, [30.0, 32.4]), (Towards::LowerOnly, [27.6, 30.0])]
    {
        let terrain = held(slope(), Sculptor::Flatten(towards), 2.0);
        assert_near(height(&terrain, -8.0, 0.0), expected[0], 1e-3);
        assert_near(height(&terrain, 8.0, 0.0), expected[1], 1e-3);
    }
    assert_near(height(&held(slope(), Sculptor::SetHeight(-4.0), 2.0), 8.0, 0.0), -4.0, 1e-3);
}

#[test]
fn erase_takes_away_only_its_own_layer_and_frees_the_chunks() {
    let mut inputs = stroke(flat(129, 1.0), Sculptor::Raise, &[DVec2::ZERO], 0.0);
    inputs.edits.push(visible(Layer::on(&inputs.lattice())));
    inputs.edits[1].layer.deltas.write(Rect::sized(ivec2(60, 60), ivec2(8, 8)), &[5.0; 64]);
    let erased = stroke(inputs, Sculptor::Erase, &[DVec2::ZERO], 0.0);
    assert_eq!(erased.edits[1].layer.chunk_count(), 0);
    assert_near(height(&build(&erased), 0.0, 0.0), 0.4, 1e-6);
}

#[test]
fn noise_adds_its_pattern_both_up_and_down() {
    let noise = Noise { frequency: 0.2, octaves: 1, ..Noise::default() };
    let (terrain, pattern) = (
        held(flat(129, 1.0), Sculptor::Noise(noise), 0.0),
        build(&Inputs { noise, max_height: 1.0, ..flat(129, 1.0) }),
    );
    for x in -9..9 {
        assert_near(height(&terrain, x.into(), 2.0), (height(&pattern, x.into(), 2.0) - 0.5) * 0.08, 1e-6);
    }
}

#[test]
fn terrace_gathers_a_slope_into_plateaus() {
    let inputs = Inputs { max_height: 40.0, ..shaped(129, 1.0, |at| 0.5 + at.x * 0.01) };
    let terrain = held(inputs, Sculptor::Terrace { steps: 10, sharpness: 0.8 }, 2.0);
    for (x, plateau) in [(-9.0, 16.0), (-7.0, 16.0), (-3.0, 20.0), (3.0, 20.0), (7.0, 24.0)] {
        assert_near(height(&terrain, x, 0.0), plateau, 0.01);
    }
}

#[test]
fn a_ramp_is_an_even_slope_between_its_ends_wherever_the_pointer_wandered() {
    let cliff = || shaped(129, 1.0, |at| if at.x < 0.0 { 0.0 } else { 8.0 });
    let path = [dvec2(-40.0, 0.0), dvec2(0.0, 50.0), dvec2(40.0, 0.0)];
    let [ramp, flipped] = [false, true].map(|flipped| build(&stroke(cliff(), Sculptor::Ramp { flipped }, &path, 1.0)));
    for x in [-40.0, -10.0, 25.0, 40.0] {
        assert_near(height(&ramp, x, 8.0), 4.0 + x * 0.1, 1e-4);
        assert_near(height(&flipped, x, 8.0), 4.0 - x * 0.1, 1e-4);
    }
    assert_eq!(height(&ramp, -5.0, 45.0), 0.0);
}

#[test]
fn thermal_erosion_slides_a_cliff_to_the_talus_angle_and_keeps_its_material() {
    let cliff = shaped(129, 1.0, |at| if at.x < 0.5 { 0.0 } else { 4.0 });
    let terrain = held(cliff.clone(), Sculptor::Thermal(35.0), 4.0);
    assert_near(height(&terrain, 1.0, 0.0) - height(&terrain, 0.0, 0.0), 0.7, 0.02);
    assert_near(volume(&terrain), volume(&build(&cliff)), 0.01);
    assert!(held(slope(), Sculptor::Thermal(35.0), 1.0).heights() == build(&slope()).heights());
}

#[test]
fn hydraulic_erosion_cuts_a_hillside_and_fills_the_flat_below() {
    let foot = shaped(129, 1.0, |at| at.x.max(0.0) * 0.6 + at.x * 0.01);
    let (before, after) = (build(&foot), held(foot, Sculptor::Hydraulic, 1.0));
    let change =
        |x: f64| (-8..8).map(|z| height(&after, x, z.into()) - height(&before, x, z.into())).sum::<f64>() / 16.0;
    assert!(change(8.0) < -0.3 && change(-2.0) > 0.1, "{} {}", change(8.0), change(-2.0));
}

#[test]
fn pinch_sharpens_bumps_and_cliff_steepens_a_plain_slope() {
    assert!(height(&held(ripples(12.0), Sculptor::Pinch, 0.3), 0.0, 0.0) > 11.5);
    let rise = |sculptor| {
        let terrain = held(slope(), sculptor, 0.3);
        (height(&terrain, 2.0, 0.0) - height(&terrain, -2.0, 0.0)) / 4.0
    };
    assert_near(rise(Sculptor::Pinch), 0.3, 1e-3);
    assert!(rise(Sculptor::Cliff(true)) > 0.5 && rise(Sculptor::Cliff(false)) < 0.16);
}

fn stamped(inputs: Inputs, shape: StampShape, degrees: f64, blend: Blend) -> Terrain {
    // It is dragged into place, and leaves nothing on the way.
    build(&stroke(
        inputs,
        Sculptor::Stamp(Stamp { shape, height: 10.0, degrees, blend }),
        &[dvec2(40.0, 0.0), DVec2::ZERO],
        1.0,
    ))
}

#[test]
fn stamps_have_their_shapes() {
    let profiles = [
        (Preset::Dome, [10.0, 8.66]),
        (Preset::Cone, [10.0, 5.0]),
        (Preset::Bell, [10.0, 5.0]),
        (Preset::Mesa, [10.0, 10.0]),
        (Preset::Crater, [-10.0, -1.1]),
    ];
    for (preset, [centre, halfway]) in profiles {
        let terrain = stamped(flat(129, 1.0), StampShape::Preset(preset), 0.0, Blend::Add);
        assert_near(height(&terrain, 0.0, 0.0), centre, 0.01);
        assert_near(height(&terrain, 0.0, 10.0), halfway, 0.1);
        assert_eq!([height(&terrain, 20.0, 0.0), height(&terrain, 40.0, 0.0)], [0.0; 2]);
    }
    let [along_x, along_z] =
        [0.0, 90.0].map(|degrees| stamped(flat(129, 1.0), StampShape::Preset(Preset::Ridge), degrees, Blend::Add));
    assert!(height(&along_x, 8.0, 0.0) > 9.0 && height(&along_x, 0.0, 8.0) < 1.0 && height(&along_z, 0.0, 8.0) > 9.0);
    let rough = stamped(flat(129, 1.0), StampShape::Preset(Preset::Noise), 0.0, Blend::Add);
    assert!((height(&rough, 6.0, 0.0) - height(&rough, 0.0, 6.0)).abs() > 0.1);
    // Turned as a node turns, the image's +X points along -Z.
    let wedge = StampShape::Image(Grid::from_fn(IVec2::splat(2), 0.0, |at| at.x as f32).into());
    assert_near(height(&stamped(flat(129, 1.0), wedge, 90.0, Blend::Add), 0.0, -10.0), 7.5, 1e-4);
}

#[test]
fn stamps_blend_five_ways() {
    let steep = || shaped(129, 1.0, |at| at.x);
    let blends = [
        (Blend::Add, [-4.0, 14.0]),
        (Blend::Subtract, [-14.0, 4.0]),
        (Blend::Replace, [5.5, 5.5]),
        (Blend::Max, [5.5, 9.0]),
        (Blend::Min, [-9.0, 5.5]),
    ];
    for (blend, expected) in blends {
        let terrain = stamped(steep(), StampShape::Preset(Preset::Cone), 0.0, blend);
        let added = if matches!(blend, Blend::Add) {
            0.5
        } else if blend == Blend::Subtract {
            -0.5
        } else {
            0.0
        };
        assert_near(height(&terrain, -9.0, 0.0), expected[0] + added, 1e-4);
        assert_near(height(&terrain, 9.0, 0.0), expected[1] + added, 1e-4);
    }
}

#[test]
fn brushes_read_the_natural_ground_and_constraints_still_hold() {
    let inputs = Inputs {
        stations: vec![station(0, [0.0, -9.0, 0.0])],
        height_step: 4.0,
        max_slope_degrees: 30.0,
        ..shaped(129, 1.0, |_| 1.0)
    };
    assert_eq!(
        stroke(inputs.clone(), Sculptor::Flatten(Towards::Both), &[DVec2::ZERO, dvec2(30.0, 0.0)], 0.0).edits[0]
            .layer
            .chunk_count(),
        0
    );
    let terrain = held(inputs, Sculptor::Raise, 3.0);
    assert_eq!(height(&terrain, 15.0, 0.0), -9.0);
    assert!(largest_step(terrain.heights()) <= 0.8165);
}

#[test]
fn work_stays_in_place_on_any_grid_and_a_faded_layer_still_takes_the_brush_in_full() {
    let raised = stroke(flat(129, 1.0), Sculptor::Raise, &[dvec2(20.0, -10.0)], 1.0);
    let expected = height(&build(&raised), 34.0, -10.0);
    for (side, cell_size) in [(257, 1.0), (513, 0.25), (65, 2.0)] {
        assert_near(
            height(&build(&Inputs { resolution: IVec2::splat(side), cell_size, ..raised.clone() }), 34.0, -10.0),
            expected,
            1e-5,
        );
    }
    let mut faded = Inputs { resolution: IVec2::splat(401), cell_size: 0.7, ..raised };
    faded.edits[0].height_alpha = -0.5;
    assert_near(height(&build(&faded), 20.0, -10.0), -3.2, 1e-4);
    assert_near(
        height(&build(&stroke(faded, Sculptor::SetHeight(7.0), &[dvec2(110.0, 0.0)], 2.0)), 110.0, 0.0),
        7.0,
        1e-3,
    );
}

#[test]
fn the_height_step_snaps_sculpted_ground_and_loses_nothing() {
    let raised =
        stroke(Inputs { resolution: IVec2::splat(129), ..Inputs::default() }, Sculptor::Raise, &[DVec2::ZERO], 1.0);
    let stepped = build(&Inputs { height_step: 2.5, ..raised.clone() });
    assert!(stepped.heights().read(stepped.lattice().rect()).iter().all(|height| height % 2.5 == 0.0));
    assert!(rebuild(&raised, &stepped).heights() == build(&raised).heights());
}

#[test]
fn merging_keeps_the_ground() {
    let mut inputs = stroke(flat(129, 1.0), Sculptor::Raise, &[DVec2::ZERO], 1.0);
    inputs.edits.push(visible(Layer { cell_size: 2.0, origin: dvec2(-100.0, -64.0), ..Layer::default() }));
    inputs = stroke(inputs, Sculptor::Lower, &[dvec2(15.0, 15.0)], 1.0);
    (inputs.edits[0].height_alpha, inputs.edits[1].height_alpha) = (0.5, -2.0);
    let (apart, merged) =
        (build(&inputs), build(&Inputs { edits: vec![visible(Edit::merge(&inputs.edits))], ..inputs }));
    apart
        .lattice()
        .rect()
        .points()
        .for_each(|at| assert_near(merged.heights().get(at).into(), apart.heights().get(at).into(), 1e-5));
}

#[test]
fn a_patch_is_exact_and_holds_only_the_chunks_touched() {
    let before = stroke(flat(1025, 1.0), Sculptor::Raise, &[dvec2(-500.0, 0.0), dvec2(500.0, 0.0)], 0.0);
    let after = stroke(before.clone(), Sculptor::Noise(Noise::default()), &[dvec2(32.0, 0.0)], 0.5);
    let [before, after] = [&before, &after].map(|inputs| &inputs.edits[0].layer);
    let (patch, mut layer) = (LayerPatch::between(before, after), after.clone());
    assert_eq!(patch.byte_size(), 2 * 2 * 64 * 64 * 4);
    patch.apply(&mut layer, false);
    assert!(layer == *before);
    patch.apply(&mut layer, true);
    assert!(Layer::decode(&layer.encode()).unwrap() == *after);
}
