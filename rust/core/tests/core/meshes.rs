use crate::determinism::{any_edit, history};
use crate::scenes::*;
use crate::screen::{Screen, any_viewers};
use belvedere_core::glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, dvec2, ivec2};
use belvedere_core::view::Viewer;
use belvedere_core::{Inputs, Terrain};
use proptest::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// Every edge is matched by its reverse, in position, normal and morph, unless it lies on the terrain's rim.
fn assert_closed(screen: &Screen, terrain: &Terrain) {
    let (mut edges, mut area) = (HashMap::new(), 0.0);
    for (mesh, corners) in screen.triangles() {
        let key = |i: usize| {
            [mesh.positions[i], mesh.normals[i].into(), mesh.attributes[i].morph].map(|part| part.map(f32::to_bits))
        };
        let [a, b, c] = corners.map(|i| Vec3::from(mesh.positions[i]).xz().as_dvec2());
        assert!((b - a).perp_dot(c - a) > 0.0, "a triangle is flat or upside down");
        area += (b - a).perp_dot(c - a) * 0.5;
        let on_rim =
            |i: usize| Vec3::from(mesh.positions[i]).xz().abs().cmpeq((terrain.lattice().extent() * 0.5).as_vec2());
        let on_border = |i: usize| {
            [0, 2].iter().any(|&axis| mesh.bounds.iter().any(|corner| corner[axis] == mesh.positions[i][axis]))
        };
        for (from, to) in [0, 1, 2].map(|side| (corners[side], corners[(side + 1) % 3])) {
            if on_border(from) && on_border(to) && !(on_rim(from) & on_rim(to)).any() {
                *edges.entry((key(from).min(key(to)), key(from).max(key(to)))).or_insert(0) +=
                    if key(from) < key(to) { 1 } else { -1 };
            }
        }
    }
    assert_eq!(edges.values().filter(|&&balance| balance != 0).count(), 0, "open edges");
    assert_near(area / terrain.lattice().extent().element_product(), 1.0, 1e-5);
}

proptest! {
    #![proptest_config(cases(14))]

    #[test]
    fn no_edge_is_open_between_any_levels(
        inputs in any_scene(),
        size in (prop_oneof![2..70, 900..2300], prop_oneof![2..70, 200..700]),
        viewers in any_viewers(700.0),
    ) {
        let terrain = Arc::new(build(&Inputs { resolution: size.into(), ..inputs }));
        assert_closed(&Screen::of(&terrain, &viewers), &terrain);
    }

    #[test]
    fn an_updated_view_equals_a_fresh_one(inputs in any_scene(), edits in prop::collection::vec((any_edit(), any_viewers(500.0)), 4)) {
        let (edits, moves): (Vec<_>, Vec<_>) = edits.into_iter().unzip();
        let mut screen = Screen::default();
        for (step, inputs) in history(inputs, edits).iter().enumerate() {
            let (terrain, viewers) = (Arc::new(build(inputs)), &moves[step / 3]);
            screen.show(&terrain, viewers);
            let fresh = Screen::of(&terrain, viewers);
            prop_assert!(screen.meshes == fresh.meshes, "meshes, step {step}");
            prop_assert!(screen.pages == fresh.pages, "pages, step {step}");
        }
    }

    #[test]
    fn no_level_covers_a_rail_or_a_platform(inputs in any_scene(), away in 100.0..900.0f64) {
        let terrain = Arc::new(build(&inputs));
        let screen = Screen::of(&terrain, &[Viewer { position: DVec2::splat(away), altitude: 0.0 }]);
        let network = terrain.network();
        let lines = network.lines.iter().flat_map(|line| line.points.iter().step_by(9).copied());
        let marks: Vec<_> = lines.chain(network.platforms.iter().map(|platform| platform.position())).map(|mark| mark.as_vec3()).collect();
        for (mesh, corners) in screen.triangles().filter(|(mesh, _)| mesh.attributes.iter().take(40).all(|vertex| vertex.morph[2] > 32.5 * inputs.cell_size)) {
            let [a, b, c] = corners.map(|i| Vec3::from(mesh.positions[i]));
            let cross = |p: Vec3, q: Vec3, at: Vec2| (p.xz() - at).perp_dot(q.xz() - at);
            for mark in &marks {
                let weights = Vec3::new(cross(b, c, mark.xz()), cross(c, a, mark.xz()), cross(a, b, mark.xz()));
                if weights.min_element() >= 0.0 {
                    let drawn = (weights / weights.element_sum()).dot(Vec3::new(a.y, b.y, c.y));
                    let ground = terrain.height(mark.xz().as_dvec2()).unwrap();
                    prop_assert!(drawn <= mark.y.max(ground) + 0.03, "{mark} is under {drawn}");
                }
            }
        }
    }
}

#[test]
fn moving_the_viewer_or_a_station_remakes_few_chunks() {
    let mut inputs =
        Inputs { resolution: IVec2::splat(2049), stations: vec![station(0, [400.0, 30.0, 0.0])], ..Inputs::default() };
    let viewer = |x| [Viewer { position: dvec2(x, 5.0), altitude: 2.0 }];
    let (terrain, mut screen) = (Arc::new(build(&inputs)), Screen::default());
    let all = screen.show(&terrain, &viewer(10.0));
    assert_eq!(screen.show(&terrain, &viewer(10.5)), 0);
    assert!((1..all / 3).contains(&screen.show(&terrain, &viewer(40.0))));
    inputs.stations[0].position.x += 1.0;
    assert!((1..all / 10).contains(&screen.show(&Arc::new(rebuild(&inputs, &terrain)), &viewer(40.0))));
}

#[test]
fn vertices_carry_the_biome_and_the_masks() {
    let terrain = build(&Inputs { resolution: ivec2(140, 90), controls: painted(), ..Inputs::default() });
    let mesh = terrain.mesh(terrain.lattice().rect(), 0).unwrap();
    assert_eq!((mesh.attributes[0].uv, mesh.attributes[140 * 90 - 1].uv), ([0.0; 2], [1.0; 2]));
    for (at, vertex) in terrain.lattice().rect().points().zip(&mesh.attributes).step_by(13) {
        let mask =
            |name| terrain.sampler(&terrain.map_named(name).unwrap()).at(terrain.lattice().position(at)).unwrap();
        assert_eq!(vertex.biome[..3], terrain.inputs().controls.biome_map.as_ref().unwrap().grid.get(at));
        assert_near(vertex.masks[0].into(), f64::from(mask("mask:forest")) * 255.0, 0.51);
        assert_near(vertex.masks[1].into(), f64::from(mask("mask:village")) * 255.0, 0.51);
        assert_eq!(
            vertex.biome[3],
            if vertex.masks[..2] == [0, 0] { 255 } else { u8::from(vertex.masks[1] > vertex.masks[0]) }
        );
    }
}
