//! The second version of erosion, and layers that know when their ground has changed.

use crate::relief::grid_bias;
use crate::scenes::*;
use belvedere_internal::glam::IVec2;
use belvedere_internal::model::diagnostic::Code;
use belvedere_internal::model::erosion::{ErodedLayer, Erosion, Version};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::layer::Layer;
use belvedere_internal::monitor::Monitor;

fn hills(seed: i64, side: i32) -> Inputs {
    let mut inputs = Inputs { resolution: IVec2::splat(side), cell_size: 4.0, max_height: 500.0, ..Inputs::default() };
    inputs.noise.seed = seed;
    inputs.noise.frequency = 1.0 / 512.0;
    inputs
}

fn eroded(mut inputs: Inputs, version: Version) -> Inputs {
    let terrain = build(&inputs);
    let layer = Erosion { version, ..Erosion::default() }.run(&terrain, None, &Monitor::default()).unwrap().layer;
    let edits_under = inputs.edits.len();
    inputs.eroded_layers.push(ErodedLayer {
        index: 7,
        name: "Rain".into(),
        edits_under,
        stamp: terrain.natural_stamp(),
    });
    inputs.edits.push(visible(layer));
    inputs
}

#[test]
fn the_second_version_has_no_bias_along_the_grid() {
    for (seed, side) in [(1, 513), (2, 513), (3, 1025), (4, 257)] {
        let [first, second] = [Version::First, Version::Second]
            .map(|version| grid_bias(build(&eroded(hills(seed, side), version)).heights()));
        assert!(first > 0.07 && second.abs() < 0.025, "{first} and {second}");
    }
}

#[test]
fn a_layer_is_stale_just_while_the_ground_under_it_differs() {
    let bump = |inputs: &Inputs, metres: f32| {
        let mut layer = Layer::on(&inputs.lattice());
        layer.deltas.set(IVec2::new(70, 90), metres);
        visible(layer)
    };
    let mut inputs = hills(5, 130);
    inputs.edits.push(bump(&inputs, 1.0));
    let mut inputs = eroded(inputs, Version::Second);
    let mut terrain = build(&inputs);
    let mut is_stale = |inputs: &Inputs| {
        terrain = rebuild(inputs, &terrain);
        assert_eq!(
            terrain.is_erosion_stale(7),
            message(&terrain, Code::ErosionStale).is_some_and(|text| text.contains("Rain"))
        );
        terrain.is_erosion_stale(7)
    };
    inputs.edits.push(bump(&inputs, 9.0));
    inputs.max_slope_degrees = 30.0;
    inputs.stations.push(station(0, [0.0, 200.0, 0.0]));
    assert!(!is_stale(&inputs), "all of that lies over it");
    inputs.edits[0] = bump(&inputs, 1.01);
    assert!(is_stale(&inputs));
    inputs.edits[0] = bump(&inputs, 1.0);
    assert!(!is_stale(&inputs));
    inputs.noise.seed += 1;
    assert!(is_stale(&inputs));
}
