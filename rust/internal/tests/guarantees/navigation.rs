//! Navigation lies on the ground, covers what can be walked, joins up, and is the same however it was come to.

use crate::scenes::*;
use belvedere_internal::glam::{DVec2, Vec3, Vec3Swizzles};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::navigation::{Agent, Navigation, Polygons, Scene, Settings, Sources};
use belvedere_internal::terrain::Terrain;
use proptest::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

fn baked(terrain: &Arc<Terrain>, previous: Option<&Navigation>) -> Arc<Navigation> {
    // Small cells, so that even a small terrain has several tiles.
    let cell_size = terrain.lattice().extent().max_element() as f32 / 600.0;
    let agent = Agent { radius: cell_size * 2.0, ..Agent::default() };
    let sources = Sources {
        settings: Settings { agent, cell_size, least_island: 2.0, samples: terrain.lattice().rect() },
        terrain: terrain.clone(),
        structures: Arc::default(),
        models: Arc::default(),
        extras: Arc::default(),
    };
    Navigation::advance(previous, Arc::new(Scene::new(sources, [])), &[], usize::MAX, &Monitor::default())
        .unwrap()
        .navigation
}

fn edges(mesh: &Polygons) -> impl Iterator<Item = [Vec3; 2]> {
    let ends = mesh.polygons.iter().flat_map(|polygon| polygon.iter().zip(polygon.iter().cycle().skip(1)));
    ends.map(|(&from, &to)| [from, to].map(|index| mesh.vertices[index as usize]))
}

fn bits(edge: [Vec3; 2]) -> [[u32; 3]; 2] {
    edge.map(|end| end.to_array().map(f32::to_bits))
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn every_edge_is_within_an_agents_reach_of_the_ground_and_is_used_once_each_way(inputs in any_scene()) {
        let terrain = Arc::new(build(&inputs));
        let mesh = baked(&terrain, None).whole();
        let mut seen = HashSet::new();
        for edge in edges(&mesh) {
            prop_assert!(seen.insert(bits(edge)), "{edge:?} is in two polygons");
            for place in [0.0, 0.3, 0.5].map(|share| edge[0].lerp(edge[1], share)) {
                let ground = terrain.height(place.xz().as_dvec2()).unwrap();
                prop_assert!((place.y - ground).abs() < 0.9, "{place} is over ground at {ground}");
            }
        }
    }

    #[test]
    fn a_bake_after_an_edit_is_the_same_as_a_fresh_one(inputs in any_scene(), added in any_station()) {
        let before = Arc::new(build(&inputs));
        let mut edited = inputs.clone();
        edited.stations.push(added);
        let after = Arc::new(rebuild(&edited, &before));
        prop_assert!(baked(&after, Some(&baked(&before, None))).whole() == baked(&after, None).whole());
    }

    #[test]
    fn walkable_hills_have_no_edge_but_the_terrains(rise in 0.0..0.45f64, wave in 4.0..30.0f64, base in -5000.0..5000.0f64) {
        let hills = |at: DVec2| base + rise * wave * ((at.x / wave).sin() + (at.y / wave).cos());
        let mesh = baked(&Arc::new(build(&shaped(201, 1.0, hills))), None).whole();
        let all: HashSet<_> = edges(&mesh).map(bits).collect();
        prop_assert!(!all.is_empty());
        for [from, to] in edges(&mesh).filter(|&[from, to]| !all.contains(&bits([to, from]))) {
            prop_assert!(from.midpoint(to).xz().abs().max_element() > 98.0, "a gap from {from} to {to}");
        }
    }
}
