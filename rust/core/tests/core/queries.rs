use crate::scenes::*;
use belvedere_core::glam::{DVec3, Vec3Swizzles, dvec2, dvec3};
use belvedere_core::grid::Rect;
use belvedere_core::query::Map;
use belvedere_core::{Inputs, Terrain};
use proptest::prelude::*;

/// The nearest crossing of any triangle of the finest mesh.
fn slow_raycast(terrain: &Terrain, from: DVec3, direction: DVec3) -> Option<f64> {
    let mesh = terrain.mesh(terrain.lattice().rect(), 0).unwrap();
    let crossings = mesh.indices.chunks(3).filter_map(|corners| {
        let [a, b, c] = [0, 1, 2].map(|i| DVec3::from(mesh.positions[corners[i] as usize].map(f64::from)));
        let normal = (b - a).cross(c - a);
        let distance = (a - from).dot(normal) / direction.dot(normal);
        let point = from + direction * distance;
        let inside = [(a, b), (b, c), (c, a)].iter().all(|&(p, q)| (q - p).cross(point - p).dot(normal) >= 0.0);
        (inside && distance >= 0.0).then_some(distance)
    });
    crossings.min_by(f64::total_cmp)
}

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn distance_maps_match_measuring_to_everything(inputs in any_scene()) {
        let terrain = build(&inputs);
        let rect = terrain.lattice().rect();
        let [rails, stations] = [Map::RailDistance(None), Map::StationDistance(None)].map(|map| terrain.sampler(&map).read(rect, 1));
        for at in rect.points().step_by(7) {
            let position = terrain.lattice().position(at);
            let to_rail = terrain.network().lines.iter().map(|line| nearest(line, position).0).fold(f64::INFINITY, f64::min);
            let to_station = inputs.stations.iter().map(|station| station.position.xz().distance(position)).fold(f64::INFINITY, f64::min);
            for (fast, slow) in [(rails[rect.index(at)], to_rail), (stations[rect.index(at)], to_station)] {
                prop_assert!(fast == slow as f32 || (f64::from(fast) - slow).abs() < 1e-4, "{fast} against {slow} at {at}");
            }
        }
    }

    #[test]
    fn every_map_agrees_with_its_query(inputs in any_limited_scene()) {
        let terrain = build(&Inputs { controls: painted(), height_step: 1.5, ..inputs });
        let region = Rect::new((11, 30).into(), (141, 101).into());
        for name in terrain.map_names() {
            let sampler = terrain.sampler(&terrain.map_named(&name).unwrap());
            for (at, value) in region.points().zip(sampler.read(region, 1)).step_by(5) {
                let queried = sampler.at(terrain.lattice().position(at)).unwrap();
                prop_assert!(value == queried || (value - queried).abs() < 1e-3, "{name} at {at}: {value} against {queried}");
            }
        }
    }

    #[test]
    fn rays_hit_the_triangles_of_the_finest_mesh(inputs in any_ground(), rays in prop::collection::vec(prop::array::uniform6(-1.0..1.0f64), 6)) {
        let terrain = build(&inputs);
        for [a, b, c, d, e, f] in rays {
            let from = dvec3(a * 150.0, f64::from(inputs.min_height) + 60.0 + b * 60.0, c * 150.0);
            let direction = (dvec3(d * 70.0, f64::from(inputs.min_height) + e * 30.0, f * 70.0) - from).normalize();
            match (terrain.raycast(from, direction), slow_raycast(&terrain, from, direction)) {
                (Some(hit), Some(distance)) => {
                    assert_near(hit.distance, distance, 0.01);
                    assert_near(hit.position.y, height(&terrain, hit.position.x, hit.position.z), 0.001);
                }
                (fast, slow) => prop_assert!(fast.is_none() && slow.is_none(), "{fast:?} against {slow:?}"),
            }
        }
    }
}

#[test]
fn a_plane_has_one_height_and_slope_at_any_cell_size() {
    for cell in [0.25, 0.3, 1.0, 4.0] {
        let terrain = build(&shaped(201, cell, |at| at.x * 0.1));
        assert_near(height(&terrain, 20.0, 3.3), 2.0, 1e-5);
        for slope in terrain.sampler(&Map::Slope).read(terrain.lattice().rect(), 1) {
            assert_near(slope.into(), 5.71, 0.005);
        }
    }
}

#[test]
fn nothing_is_found_off_the_terrain_or_with_bad_numbers() {
    let terrain = build(&Inputs { rails: vec![rail(0, &[[0.0; 3], [9.0, 0.0, 0.0]])], ..flat(21, 1.0) });
    assert_eq!(
        [dvec2(10.1, 0.0), dvec2(f64::NAN, 0.0), dvec2(10.0, -10.0)].map(|at| terrain.height(at)),
        [None, None, Some(0.0)]
    );
    for (from, direction) in
        [(DVec3::Y, DVec3::ZERO), (DVec3::NAN, -DVec3::Y), (DVec3::Y, DVec3::Y), (dvec3(1e30, 1.0, 0.0), -DVec3::X)]
    {
        assert!(terrain.raycast(from, direction).is_none());
    }
    assert!(terrain.nearest_rail(dvec2(f64::NAN, 0.0)).is_none());
}

#[test]
fn groups_narrow_the_distances() {
    let mut inputs = flat(101, 1.0);
    inputs.rails =
        vec![rail(0, &[[-40.0, 0.0, 5.0], [40.0, 0.0, 5.0]]), rail(3, &[[-40.0, 0.0, 30.0], [40.0, 0.0, 30.0]])];
    inputs.rails[1].groups = vec!["roads".into()];
    let terrain = build(&inputs);
    let distance = |name| terrain.sampler(&terrain.map_named(name).unwrap()).at(dvec2(0.0, 0.0)).unwrap();
    assert_eq!(
        ["rail_distance", "rail_distance:roads", "rail_distance:none"].map(distance),
        [5.0, 30.0, f32::INFINITY]
    );
    let found = terrain.nearest_rail(dvec2(2.5, 25.0)).unwrap();
    assert_eq!((found.index, found.offset, found.point, found.direction), (3, 42.5, dvec3(2.5, 0.0, 30.0), DVec3::X));
}
