//! The horizon: that it is one surface with the terrain, and carries on its land.

use crate::land::alpine;
use crate::landforms::{any_landform, landform};
use crate::scenes::*;
use belvedere_internal::glam::{DAffine3, DVec2, DVec3, IVec2, Vec3, Vec3Swizzles};
use belvedere_internal::grid::Grid;
use belvedere_internal::model::controls::{Biome, BiomeShape};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::landform::Kind;
use belvedere_internal::monitor::Monitor;
use belvedere_internal::view::{Mesh, Part, View, ViewSettings, Viewer};
use proptest::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

#[derive(Default)]
struct Screen {
    view: Option<View>,
    meshes: BTreeMap<Part, Mesh>,
}

impl Screen {
    fn showing(mut self, inputs: &Inputs, position: DVec2) -> Self {
        let terrain = self.view.as_ref().map_or_else(|| build(inputs), |view| rebuild(inputs, &view.terrain));
        let settings = ViewSettings {
            viewers: vec![Viewer { position, altitude: 2.0 }],
            detail: 1.0,
            pictures: Vec::new(),
            occludes: false,
        };
        let update = View::update(self.view.as_ref(), Arc::new(terrain), &settings, &Monitor::default()).unwrap();
        self.meshes.retain(|part, _| !update.removed.contains(part));
        self.meshes.extend(update.meshes);
        Self { view: Some(update.view), ..self }
    }

    fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.meshes.values().flat_map(|mesh| {
            mesh.indices
                .as_chunks()
                .0
                .iter()
                .map(|corners: &[u32; 3]| corners.map(|corner| mesh.positions[corner as usize].into()))
        })
    }

    fn beyond(&self) -> impl Iterator<Item = Vec3> {
        let wedges = self.meshes.iter().filter(|(part, _)| matches!(part, Part::Horizon(_)));
        wedges.flat_map(|(_, mesh)| &mesh.positions).copied().map(Vec3::from)
    }
}

#[test]
fn it_is_the_land_that_a_larger_terrain_has_there() {
    let mountain = landform(Kind::Mountain, DAffine3::from_translation(DVec3::X * 220.0));
    let mut noise = Inputs { landscape: None, max_height: 60.0, ..alpine(2, 129, 1.0) };
    noise.noise.warp = 20.0;
    for mut inputs in [Inputs { max_height: 100.0, ..alpine(2, 129, 1.0) }, noise] {
        inputs.landforms.push(mountain.clone());
        let larger = build(&Inputs { resolution: inputs.resolution * 6 + 1, ..inputs.clone() });
        let screen = Screen::default().showing(&Inputs { horizon_distance: 300.0, ..inputs }, DVec2::ZERO);
        assert_eq!(screen.beyond().map(|at| at.x).fold(0.0, f32::max), 364.0);
        for at in screen.beyond() {
            // It lies between the larger terrain's samples, perhaps on a cliff.
            let place = at.xz().as_dvec2();
            let [lowest, highest] = larger.height_range(larger.lattice().cover(place, place));
            assert!((lowest - 1.0..highest + 1.0).contains(&at.y), "{at} is not within {lowest} to {highest}");
        }
    }
}

#[test]
fn an_edge_that_has_been_raised_ends_in_no_wall() {
    let mut inputs = Inputs { horizon_distance: 2000.0, ..flat(513, 2.0) };
    inputs.stations.push(station(0, [512.0, 30.0, 0.0]));
    inputs.stations[0].settings.radius = 100.0;
    inputs.stations[0].settings.blend_distance = 100.0;
    let screen = Screen::default().showing(&inputs, DVec2::ZERO);
    assert!(screen.beyond().any(|at| at.y > 25.0));
    for [a, b, c] in screen.triangles().filter(|corners| corners.iter().any(|corner| corner.x > 512.0)) {
        assert!((c - a).cross(b - a).normalize().y > 0.8, "{a} {b} {c}");
    }
}

#[test]
fn a_biome_on_the_edge_goes_on_outward() {
    let mut inputs = Inputs { horizon_distance: 1000.0, ..flat(257, 2.0) };
    let valley = Biome { color: [9; 3], shape: BiomeShape { offset: -80.0, ..BiomeShape::default() } };
    inputs.controls.biomes = vec![None, Some(valley)];
    inputs.controls.biome_map =
        Some(Grid::from_fn(IVec2::splat(64), [0; 3], |at| if at.x > 40 { [1, 1, 0] } else { [0; 3] }).into());
    for at in Screen::default().showing(&inputs, DVec2::ZERO).beyond().filter(|at| at.z.abs() < 100.0) {
        assert_near(at.y.into(), if at.x > 0.0 { -80.0 } else { 0.0 }, 0.01);
    }
}

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn it_has_no_cracks_and_follows_edits(
        mut inputs in any_limited_scene(),
        distance in 5.0..4000.0f32,
        eyes in prop::array::uniform3(prop::array::uniform2(-200.0..200.0)),
        landform in any_landform(),
    ) {
        inputs.horizon_distance = distance;
        let mut screen = Screen::default();
        for (step, eye) in eyes.into_iter().map(DVec2::from).enumerate() {
            match step {
                1 => inputs.landforms.push(landform.clone()),
                2 if distance > 2000.0 => inputs.controls = painted(),
                2 => inputs.stations.push(station(9, [inputs.lattice().origin.x, 5.0, 0.0])),
                _ => {}
            }
            screen = screen.showing(&inputs, eye);
            prop_assert!(screen.meshes == Screen::default().showing(&inputs, eye).meshes);
            let key = |corner: Vec3| corner.to_array().map(|metres| (metres + 0.0).to_bits());
            let sides: HashSet<_> = screen.triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]).map(|side| side.map(key)).collect();
            let rim = inputs.lattice().extent().as_vec2() * 0.5 + distance * 0.9999;
            for &[from, to] in sides.iter().filter(|&&[from, to]| !sides.contains(&[to, from])) {
                let [from, to] = [from, to].map(|bits| Vec3::from(bits.map(f32::from_bits)));
                prop_assert!(from.xz().abs().cmpge(rim).any(), "a crack from {from} to {to}");
            }
            prop_assert!(screen.triangles().all(|[a, b, c]| (c - a).cross(b - a).y > 0.0));
        }
        inputs.horizon_distance = 0.0;
        prop_assert!(screen.showing(&inputs, DVec2::ZERO).meshes == Screen::default().showing(&inputs, DVec2::ZERO).meshes);
    }
}
