//! The shape maps say what their names say, and every way of reading the textures' rules agrees.

use crate::incremental::Pages;
use crate::land::alpine;
use crate::scenes::*;
use crate::water_scenes::{add_lake, any_watered_land};
use belvedere_internal::glam::{DVec2, dvec2};
use belvedere_internal::model::controls::TextureSlot;
use belvedere_internal::model::dressing::Placing;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::rule::Rule;
use belvedere_internal::terrain::Terrain;
use proptest::prelude::*;
use std::sync::Arc;

const OPEN: f32 = f32::INFINITY;

pub fn placing(rule: Rule) -> Placing {
    Placing { is_automatic: true, rules: vec![rule], ..Placing::default() }
}

/// Adds a slot for each kind of map, with a soft and noisy border that most scenes have somewhere.
pub fn add_ruled_slots(inputs: &mut Inputs) {
    let rules = [
        ("height", [25.0, OPEN], 20.0),
        ("curvature", [-OPEN, -0.1], 0.1),
        ("aspect", [330.0, 30.0], 30.0),
        ("occlusion", [0.2, OPEN], 0.2),
        ("wetness", [0.7, OPEN], 0.5),
        ("earthworks", [2.0, OPEN], 1.5),
        ("broad_slope", [45.0, OPEN], 25.0),
        ("rail_distance", [4.0, 6.0], 3.0),
        ("water_distance", [2.0, 3.0], 4.0),
        ("noise:30", [0.7, OPEN], 0.1),
    ];
    inputs.dressing.placings.resize(inputs.controls.textures.len(), Placing::default());
    for (map, range, feather) in rules {
        inputs.controls.textures.push(TextureSlot::default());
        inputs.dressing.placings.push(placing(Rule { feather, noise_amount: feather / 3.0, ..Rule::new(map, range) }));
    }
}

fn read(terrain: &Terrain, map: &str, x: f64, z: f64) -> f64 {
    terrain.sampler(&terrain.map_named(map).unwrap()).at(dvec2(x, z)).unwrap().into()
}

#[test]
fn a_plane_has_no_shape_but_its_slope_and_its_aspect() {
    for (downhill, bearing) in [(DVec2::NEG_Y, 0.0), (DVec2::X, 90.0), (DVec2::Y, 180.0), (DVec2::NEG_X, 270.0)] {
        let terrain = build(&shaped(257, 1.0, |at| -at.dot(downhill) * 0.5));
        assert_near((read(&terrain, "aspect", 3.0, 7.0) + 1.0) % 360.0, bearing + 1.0, 0.1);
        assert_near(read(&terrain, "broad_slope", 3.0, 7.0), 26.57, 0.1);
        for map in ["curvature", "occlusion", "talus", "wetness", "earthworks"] {
            assert_near(read(&terrain, map, 3.0, 7.0), 0.0, 0.01);
        }
    }
}

#[test]
fn a_valley_is_hollow_shaded_and_damp_and_a_crest_is_not_at_any_cell_size() {
    for cell_size in [0.5, 1.0, 2.0] {
        let side = (256.0 / cell_size) as i32 + 1;
        let terrain = build(&shaped(side, cell_size, |at| 32.0 - (at.x.abs() - 64.0).abs() * 0.5));
        assert_near(read(&terrain, "curvature", 0.0, 0.0), -0.5, 0.15);
        assert_near(read(&terrain, "curvature", 64.0, 0.0), 0.5, 0.15);
        assert!(read(&terrain, "occlusion", 0.0, 0.0) > 0.1 && read(&terrain, "occlusion", 64.0, 0.0) < 0.01);
        assert!(read(&terrain, "wetness", 0.0, 0.0) > 0.4 && read(&terrain, "wetness", 64.0, 0.0) == 0.0);
        // A rule on the plain slope would leave a line of grass along the crest.
        assert!(read(&terrain, "slope", 64.0, 0.0) < 1.0 && read(&terrain, "broad_slope", 64.0, 0.0) > 15.0);
    }
}

#[test]
fn talus_lies_at_the_foot_of_a_cliff_and_not_on_its_top() {
    let terrain = build(&shaped(257, 1.0, |at| (at.x * 3.0).clamp(0.0, 45.0)));
    let [far, foot, top] = [-110.0, -6.0, 30.0].map(|x| read(&terrain, "talus", x, 0.0));
    assert!(far == 0.0 && foot > 0.9 && top == 0.0, "{far}, {foot}, {top}");
}

#[test]
fn a_shore_is_wet_and_dries_out_up_the_bank() {
    let mut inputs = shaped(129, 1.0, |at| at.length() * 0.3);
    add_lake(&mut inputs, [0.0, 6.0, 0.0]);
    let terrain = build(&inputs);
    let [water, bank, land] = [19.0, 21.0, 40.0].map(|x| read(&terrain, "wetness", x, 0.0));
    assert!(water == 1.0 && bank > 0.4 && bank < 1.0 && land < 0.3, "{water}, {bank}, {land}");
}

#[test]
fn noise_breaks_up_a_border_without_moving_it_on_the_whole() {
    let mut inputs = shaped(513, 1.0, |at| at.x * 0.2);
    inputs.controls.textures = vec![TextureSlot::default(); 2];
    let snow_line = Rule { noise_amount: 4.0, ..Rule::new("height", [0.0, OPEN]) };
    inputs.dressing.placings = vec![Placing::default(), placing(snow_line)];
    let terrain = build(&inputs);
    let share_along = |x: f64| (-250..250).map(|z| read(&terrain, "texture:1", x, z.into())).sum::<f64>() / 500.0;
    assert_eq!([share_along(-41.0), share_along(41.0)], [0.0, 1.0]);
    assert_near(share_along(0.0), 0.5, 0.2);
}

#[test]
fn the_weights_on_the_horizon_follow_the_land() {
    let mut inputs = alpine(3, 129, 8.0);
    inputs.horizon_distance = 3000.0;
    add_ruled_slots(&mut inputs);
    let terrain = Arc::new(build(&inputs));
    let mut pages = Pages::default();
    pages.show(&terrain);
    let before = pages.bytes["Far"].clone();
    inputs.noise.seed += 1;
    pages.show(&Arc::new(rebuild(&inputs, &terrain)));
    let mut fresh = Pages::default();
    fresh.show(&Arc::new(build(&inputs)));
    assert!(pages.bytes["Far"] == fresh.bytes["Far"] && pages.bytes["Far"] != before);
}

proptest! {
    #![proptest_config(cases(6))]

    /// Pictures and `get_map` read whole blocks with vector code, and props and queries read one place at a time.
    #[test]
    fn a_map_read_in_blocks_equals_the_same_map_read_point_by_point(mut inputs in any_watered_land()) {
        inputs.controls.textures.push(TextureSlot::default());
        add_ruled_slots(&mut inputs);
        let terrain = build(&inputs);
        let lattice = inputs.lattice();
        let shapes = ["aspect", "broad_slope", "curvature", "occlusion", "talus", "wetness", "earthworks", "noise:17"];
        for name in shapes.into_iter().chain(["texture:0", "texture:3", "texture:5", "texture:9"]) {
            let sampler = terrain.sampler(&terrain.map_named(name).unwrap());
            let values = sampler.read(lattice.rect(), 1);
            for (point, value) in lattice.rect().points().zip(values).step_by(53) {
                let alone = sampler.at(lattice.position(point)).unwrap();
                let gap = (alone - value).abs();
                let gap = if name == "aspect" { gap.min(360.0 - gap) / 100.0 } else { gap };
                prop_assert!(gap < 0.004, "{name} at {point} is {value} in a block, and {alone} alone");
            }
        }
    }

    #[test]
    fn after_water_or_land_changes_the_shaded_pages_equal_fresh_ones(mut inputs in any_watered_land(), x in -150.0..150.0) {
        add_ruled_slots(&mut inputs);
        let mut terrain = Arc::new(build(&inputs));
        let mut pages = Pages::default();
        pages.show(&terrain);
        let ground = height(&terrain, x, 20.0);
        for step in 0..3 {
            match step {
                0 => inputs.stations.push(station(0, [x, ground - 14.0, 20.0])),
                1 => _ = add_lake(&mut inputs, [x, ground - 12.0, 20.0]),
                _ => inputs.stations.clear(),
            }
            terrain = Arc::new(rebuild(&inputs, &terrain));
            pages.show(&terrain);
            let mut fresh = Pages::default();
            fresh.show(&Arc::new(build(&inputs)));
            for (picture, bytes) in &fresh.bytes {
                prop_assert!(pages.bytes[picture] == *bytes, "the pages of {picture}, after step {step}");
            }
        }
    }
}
