//! The baseline instructions give the same bits as the best that the processor has.
//!
//! The choice is one flag for the whole process. So this binary has a single test, and no other can flip the flag back.

extern crate self as belvedere_core;

mod released_names;
pub use released_names::*;

#[allow(dead_code, reason = "the scenes are shared with the released tests, which use the rest")]
#[path = "../../core/tests/core/scenes.rs"]
mod scenes;

use belvedere_internal::glam::{DAffine3, DVec3};
use belvedere_internal::model::erosion::Erosion;
use belvedere_internal::model::island::Island;
use belvedere_internal::model::landform::{Kind, Landform, Shape};
use belvedere_internal::model::landscape::Landscape;
use belvedere_internal::model::water::{Body, LakeShape, RiverShape};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::simd;
use proptest::prelude::*;
use scenes::{any_limited_scene, build, cases, painted};

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn ground_water_tunnels_and_erosion_are_the_same_on_the_baseline(mut inputs in any_limited_scene()) {
        inputs.controls.biome_map = painted().biome_map;
        inputs.controls.biomes = painted().biomes;
        inputs.controls.masks = painted().masks;
        inputs.island = Some(Island::default());
        inputs.sea_level = inputs.min_height + 2.0;
        inputs.waters.has_sea = true;
        let knots = [[-60.0, 0.0, -20.0], [0.0, 0.0, 10.0], [90.0, 0.0, 0.0]].map(|point| DVec3::from(point).into()).to_vec();
        inputs.waters.rivers.push(Body { shape: RiverShape { knots, ..RiverShape::default() }, ..Body::default() });
        let outline = [[-20.0, 30.0], [25.0, 35.0], [0.0, 60.0]].map(Into::into).to_vec();
        let space = DAffine3::from_translation(DVec3::Y * f64::from(inputs.min_height + 9.0));
        inputs.waters.lakes.push(Body { shape: LakeShape { space, outline, ..LakeShape::default() }, ..Body::default() });
        for rail in &mut inputs.rails {
            rail.settings.tunnel_depth = 5.0;
        }
        let [best, baseline] = [false, true].map(|is_baseline| {
            simd::set_baseline_only(is_baseline);
            let terrain = build(&inputs);
            let vertices = terrain.caves().chunks().flat_map(|(_, surface)| &surface.vertices);
            let tunnels: Vec<_> = vertices.map(|vertex| vertex.position).collect();
            let eroded = Erosion::default().run(&terrain, None, &Monitor::default()).unwrap().layer;
            (terrain.heights().clone(), terrain.water().levels.clone(), tunnels, eroded)
        });
        prop_assert!(best == baseline);

        inputs.landscape = Some(Landscape { range_width: 300.0, coast: 0.8, ..Landscape::default() });
        inputs.landforms = [Kind::Mesa, Kind::Ridge].map(|kind| {
            let path = [-30.0, 40.0].map(|x| DVec3::new(x, 0.0, x * 0.3).into()).to_vec();
            let shape = Shape { kind, path, radius: 45.0, height: 30.0, ..Shape::default() };
            Landform { index: 0, name: "Form".into(), shape, mask: String::new() }
        }).to_vec();
        let [best, baseline] = [false, true].map(|is_baseline| {
            simd::set_baseline_only(is_baseline);
            build(&inputs).natural_heights().clone()
        });
        prop_assert!(best == baseline);
    }
}
