use crate::scenes::*;
use crate::screen::{Screen, any_viewers};
use belvedere_core::cave::{Carver, Carving};
use belvedere_core::diagnostic::Code;
use belvedere_core::edit::{Edit, Layer, LayerPatch};
use belvedere_core::glam::{DVec2, DVec3, IVec2, Vec3, Vec3Swizzles, dvec2, dvec3};
use belvedere_core::paint::TextureSlot;
use belvedere_core::paint::brush::{Brush, Shape};
use belvedere_core::scatter::{Pattern, Scatter};
use belvedere_core::view::Viewer;
use belvedere_core::{Inputs, Terrain};
use proptest::prelude::*;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

const HOLE: Carver = Carver::Hole { closes: false };

pub fn carve(inputs: &mut Inputs, carver: Carver, radius: f64, path: &[DVec3]) {
    carve_with(inputs, carver, &Brush { radius, ..Brush::default() }, path);
}

fn carve_with(inputs: &mut Inputs, carver: Carver, brush: &Brush, path: &[DVec3]) {
    let lattice = inputs.lattice();
    if inputs.edits.is_empty() {
        inputs.edits.push(visible(Layer::on(&lattice)));
    }
    let layer = &mut inputs.edits.last_mut().unwrap().layer;
    let mut carving = Carving::new(&lattice, layer, carver);
    path.iter().for_each(|&point| assert!(carving.extend(layer, brush, point, 1.0)));
}

fn triangles(screen: &Screen) -> Vec<[Vec3; 3]> {
    screen.triangles().map(|(mesh, corners)| corners.map(|i| mesh.positions[i].into())).collect()
}

fn cave_triangles(terrain: &Terrain) -> Vec<[Vec3; 3]> {
    let all = terrain.caves().chunks().flat_map(|(_, surface)| surface.triangles());
    all.map(|corners| corners.map(|corner| corner.position)).collect()
}

/// The air that the volume's surface encloses, if it is closed.
fn enclosed(terrain: &Terrain) -> f64 {
    let cone =
        |corners: &[Vec3; 3]| corners[0].as_dvec3().dot(corners[1].as_dvec3().cross(corners[2].as_dvec3())) / 6.0;
    cave_triangles(terrain).iter().map(cone).sum()
}

/// The edges that lack a second face running the other way with the same positions, normals and morph. No edge may
/// have more than two.
pub fn open_edges(screen: &Screen, terrain: &Terrain) -> Vec<[Vec3; 2]> {
    let mut edges = HashMap::new();
    for (mesh, corners) in screen.triangles() {
        let key = |i: usize| {
            let morph = Some(mesh.attributes[i].morph).filter(|morph| morph[2] > 0.0 && morph[..2] != [0.0; 2]);
            [mesh.positions[i], mesh.normals[i].into(), morph.unwrap_or_default()]
                .map(|part| part.map(|own| (own + 0.0).to_bits()))
        };
        for (from, to) in [0, 1, 2].map(|side| (corners[side], corners[(side + 1) % 3])) {
            let ends = [from, to].map(|i| Vec3::from(mesh.positions[i]));
            assert!(ends[0] != ends[1] && edges.insert((key(from), key(to)), ends).is_none(), "{ends:?} is used twice");
        }
    }
    let on_rim = |at: Vec3| at.xz().abs().cmpeq((terrain.lattice().extent() * 0.5).as_vec2());
    let open = edges
        .iter()
        .filter(|&(&(from, to), [a, b])| !edges.contains_key(&(to, from)) && !(on_rim(*a) & on_rim(*b)).any());
    open.map(|(_, &ends)| ends).collect()
}

pub fn under(terrain: &Terrain, from: DVec3) -> Option<f64> {
    terrain.raycast(from, DVec3::NEG_Y).map(|hit| hit.position.y)
}

/// Places are shares of the terrain's half extent, and metres above the ground.
type Stroke = (Carver, Brush, Vec<(DVec2, f64)>);

fn any_stroke() -> impl Strategy<Value = Stroke> {
    let paint = Carver::Texture { id: 1, erases: false };
    let carver = prop::sample::select(vec![
        Carver::Dig,
        Carver::Dig,
        Carver::Fill,
        Carver::Fill,
        Carver::Smooth,
        Carver::Erase,
        paint,
    ]);
    let shape = prop::sample::select(vec![Shape::Circle, Shape::Circle, Shape::Square, Shape::Diamond]);
    let centre = prop::sample::select(vec![DVec2::ZERO, DVec2::ZERO, dvec2(0.3, -0.2), DVec2::ONE]);
    let path = prop::collection::vec((-0.1..0.1, -0.1..0.1, -9.0..6.0), 1..4);
    (carver, 0.5..7.0, shape, centre, path).prop_map(|(carver, radius, shape, centre, path)| {
        let path = path.into_iter().map(|(x, z, above)| (centre + dvec2(x, z), above)).collect();
        (carver, Brush { radius, shape, ..Brush::default() }, path)
    })
}

fn apply(inputs: &mut Inputs, ground: &Terrain, (carver, brush, path): &Stroke) {
    let half = inputs.lattice().extent() * 0.5;
    let place = |&(share, above): &(DVec2, f64)| {
        let at = (share * half).clamp(-half, half);
        dvec3(at.x, height(ground, at.x, at.y) + above, at.y)
    };
    carve_with(inputs, *carver, brush, &path.iter().map(place).collect::<Vec<_>>());
}

/// With tunnels, bridges, terraces and a texture to paint.
pub fn any_mountain() -> impl Strategy<Value = Inputs> {
    (any_limited_scene(), prop::sample::select(vec![0.0, 0.0, 2.0, 7.0]), 4.0f32..14.0).prop_map(
        |(mut inputs, height_step, limit)| {
            inputs
                .rails
                .iter_mut()
                .for_each(|rail| (rail.settings.tunnel_depth, rail.settings.bridge_height) = (limit, limit));
            inputs.controls.textures = vec![TextureSlot { cave_paint_id: 1, ..TextureSlot::default() }];
            Inputs { height_step, ..inputs }
        },
    )
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn the_surface_is_closed_after_any_edits_at_any_level(
        mut inputs in any_mountain(),
        strokes in prop::collection::vec(any_stroke(), 1..12),
        viewers in any_viewers(900.0),
    ) {
        let ground = build(&inputs);
        strokes.iter().for_each(|stroke| apply(&mut inputs, &ground, stroke));
        let terrain = Arc::new(build(&inputs));
        prop_assert!(terrain.heights() == ground.heights());
        prop_assert_eq!(open_edges(&Screen::of(&terrain, &viewers), &terrain), Vec::<[Vec3; 2]>::new());
    }
}

proptest! {
    #![proptest_config(cases(10))]

    #[test]
    fn updated_caves_equal_fresh_ones(
        mut inputs in any_mountain(),
        steps in prop::collection::vec((any_stroke(), 0..6, -9.0..9.0f64), 6),
        viewers in any_viewers(400.0),
    ) {
        let mut terrain = Arc::new(build(&inputs));
        let mut screen = Screen::of(&terrain, &viewers);
        for (mut stroke, other, amount) in steps {
            match (other, inputs.rails.first_mut()) {
                (0, Some(rail)) => rail.knots[1].position += dvec3(amount, amount * 0.5, -amount),
                (1, _) => inputs.max_height += amount.abs() as f32,
                (2, _) => stroke.0 = HOLE,
                (3, _) => inputs.controls.textures[0].cave_paint_id ^= 1,
                _ => {}
            }
            apply(&mut inputs, &terrain, &stroke);
            terrain = Arc::new(rebuild(&inputs, &terrain));
            screen.show(&terrain, &viewers);
            let fresh = Arc::new(build(&inputs));
            prop_assert!(terrain.heights() == fresh.heights());
            prop_assert_eq!(terrain.diagnostics(), fresh.diagnostics());
            prop_assert!(terrain.caves().openings.diff(&fresh.caves().openings).is_empty());
            prop_assert!(screen.meshes == Screen::of(&fresh, &viewers).meshes);
        }
    }

    #[test]
    fn a_ray_hits_what_is_drawn(mut inputs in any_mountain(), strokes in prop::collection::vec(any_stroke(), 6), turn in 0.0..6.3f64) {
        let ground = build(&inputs);
        strokes.iter().for_each(|stroke| apply(&mut inputs, &ground, stroke));
        carve(&mut inputs, HOLE, 3.0, &[dvec3(4.0, 0.0, 4.0)]);
        let terrain = build(&inputs);
        let mesh = terrain.mesh(terrain.lattice().rect(), 0).unwrap();
        for step in 0..12 {
            let way = DVec2::from_angle(turn + f64::from(step));
            let from = dvec3(way.y * 5.0, height(&ground, 0.0, 0.0) + 12.0 - f64::from(step) * 1.7, way.x * 3.0);
            let direction = dvec3(way.x, f64::from(step) * 0.3 - 2.5, way.y).normalize();
            let hits = mesh.indices.chunks(3).filter_map(|corners| {
                let [a, b, c] = [0, 1, 2].map(|i| Vec3::from(mesh.positions[corners[i] as usize]).as_dvec3() - from);
                let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction) > 0.0);
                let normal = (b - a).cross(c - a);
                (sides == [sides[0]; 3]).then(|| a.dot(normal) / direction.dot(normal)).filter(|&distance| distance >= 0.0)
            });
            let (drawn, hit) = (hits.min_by(f64::total_cmp), terrain.raycast(from, direction));
            prop_assert_eq!(drawn.is_some(), hit.is_some());
            assert_near(hit.map_or(0.0, |hit| hit.distance), drawn.unwrap_or_default(), 0.01);
        }
    }

    #[test]
    fn strokes_undo_and_are_stored_exactly(mut inputs in any_ground(), strokes in prop::collection::vec(any_stroke(), 6)) {
        let ground = build(&inputs);
        carve(&mut inputs, HOLE, 2.0, &[DVec3::ZERO]);
        for stroke in strokes {
            let before = inputs.edits[0].layer.clone();
            apply(&mut inputs, &ground, &stroke);
            let (after, mut layer) = (&inputs.edits[0].layer, inputs.edits[0].layer.clone());
            let patch = LayerPatch::between(&before, after);
            patch.apply(&mut layer, false);
            prop_assert!(layer == before && patch.is_empty() == (before == *after));
            patch.apply(&mut layer, true);
            prop_assert!(layer == *after && Layer::decode(&layer.encode()).unwrap() == layer);
        }
    }
}

#[test]
fn speckled_rock_with_every_ambiguous_cube_is_closed() {
    let mut inputs = shaped(65, 1.0, |at| 0.8 * at.x + (at.y * 0.7).sin() * 3.0);
    let mut bits = 1u32;
    for step in 0..9000 {
        let mut draw = || {
            bits = bits.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            f64::from(bits >> 8) / f64::from(1 << 24) * 22.0 - 11.0
        };
        let brush = Brush { radius: 1.0, shape: Shape::Diamond, ..Brush::default() };
        carve_with(&mut inputs, [Carver::Dig, Carver::Fill][step % 2], &brush, &[dvec3(draw(), draw(), draw())]);
    }
    let terrain = Arc::new(build(&inputs));
    // A face is ambiguous when the surface crosses all four of its edges.
    let vertices = cave_triangles(&terrain).into_iter().flatten().filter(|at| at.y.fract() == 0.0);
    let edges: HashSet<_> = vertices.map(|at| (at.floor() + at.ceil()).as_ivec3()).collect();
    let ambiguous = edges.iter().filter(|&&at| {
        at.x % 2 != 0
            && [[0, 0, 2], [1, 0, 1], [-1, 0, 1]]
                .iter()
                .all(|&step| edges.contains(&(at + belvedere_core::glam::IVec3::from(step))))
    });
    assert!(ambiguous.count() > 100);
    assert_eq!(open_edges(&Screen::of(&terrain, &[]), &terrain).len(), 0);
}

#[test]
fn a_sphere_on_the_corner_of_eight_chunks_is_closed_and_has_its_volume() {
    let mut inputs = Inputs { min_height: 30.0, ..flat(129, 0.5) };
    carve(&mut inputs, Carver::Dig, 3.0, &[dvec3(0.0, 16.0, 0.0)]);
    let terrain = Arc::new(build(&inputs));
    assert_eq!(terrain.caves().chunks().count(), 8);
    assert_eq!(open_edges(&Screen::of(&terrain, &[]), &terrain).len(), 0);
    assert_near(enclosed(&terrain), 113.1, 113.1 * 0.05);
    assert!(!terrain.caves().openings.may_cut(terrain.lattice().rect()), "the ground over it stays a heightfield");
    let roof = terrain.raycast(dvec3(0.0, 16.0, 0.0), DVec3::Y).unwrap();
    assert_near(roof.position.y, 19.0, 0.02);
    assert!(roof.normal.y < -0.95 && roof.smooth_normal.y < -0.99);
    assert_eq!((height(&terrain, 0.0, 0.0), under(&terrain, DVec3::Y * 50.0)), (30.0, Some(30.0)));
}

#[test]
fn a_cave_keeps_its_place_and_size_when_the_terrain_changes() {
    let mut inputs = Inputs { min_height: 40.0, max_height: 70.0, resolution: IVec2::splat(129), ..Inputs::default() };
    carve(&mut inputs, Carver::Dig, 6.0, &[dvec3(3.0, 10.0, -7.0)]);
    let first = build(&inputs);
    inputs.noise.seed += 1;
    assert_eq!(cave_triangles(&rebuild(&inputs, &first)), cave_triangles(&first));
    for (side, cell_size) in [(200, 1.0), (300, 0.4), (90, 1.5)] {
        let terrain =
            Arc::new(rebuild(&Inputs { resolution: IVec2::splat(side), cell_size, ..inputs.clone() }, &first));
        assert_near(enclosed(&terrain) / 904.8, 1.0, 0.07);
        assert_near(under(&terrain, dvec3(3.0, 10.0, -7.0)).unwrap(), 4.0, 0.15);
        assert_eq!(open_edges(&Screen::of(&terrain, &[]), &terrain).len(), 0);
    }
}

#[test]
fn a_hole_has_one_rim_for_every_level_and_for_queries() {
    let mut inputs = Inputs { resolution: IVec2::splat(513), ..Inputs::default() };
    let whole = build(&inputs);
    carve(&mut inputs, HOLE, 4.0, &[dvec3(-5.0, 99.0, 0.0), dvec3(6.0, 0.0, 1.0)]);
    let terrain = Arc::new(rebuild(&inputs, &whole));
    let seen_from = |away: f64| Screen::of(&terrain, &[Viewer { position: DVec2::splat(away), altitude: 0.0 }]);
    let rim =
        |screen: &Screen| open_edges(screen, &terrain).iter().map(|ends| format!("{ends:?}")).collect::<HashSet<_>>();
    let (near, far) = (seen_from(0.0), seen_from(3000.0));
    assert!(rim(&near).len() > 30 && rim(&near) == rim(&far));
    let plain = Screen::of(&Arc::new(whole), &[Viewer { position: DVec2::splat(3000.0), altitude: 0.0 }]);
    assert!(triangles(&far).len() < triangles(&plain).len() + 1000, "an opening costs few triangles");

    let drawn: Vec<_> = triangles(&near).into_iter().filter(|corners| corners[0].xz().length() < 25.0).collect();
    for step in 0..3000 {
        let at = dvec2(f64::from(step % 60) * 0.4871 - 14.0, f64::from(step / 60) * 0.3119 - 7.03);
        let covers = |own: &[Vec3; 3]| {
            (0..3).all(|i| (own[i].xz() - at.as_vec2()).perp_dot(own[(i + 1) % 3].xz() - at.as_vec2()) >= 0.0)
        };
        let is_drawn = drawn.iter().any(covers);
        assert_eq!(
            (!terrain.is_hole(at), under(&terrain, dvec3(at.x, 200.0, at.y)).is_some()),
            (is_drawn, is_drawn),
            "{at}"
        );
    }
    carve(&mut inputs, Carver::Hole { closes: true }, 20.0, &[DVec3::ZERO]);
    assert!(inputs.edits[0].layer.volume.is_empty());
}

#[test]
fn filling_builds_an_overhang_and_digging_it_out_leaves_nothing() {
    let (mut inputs, arch) = (flat(65, 1.0), [dvec3(-10.0, 0.0, 0.0), dvec3(-5.0, 9.0, 0.0), dvec3(8.0, 9.0, 0.0)]);
    carve(&mut inputs, Carver::Fill, 2.0, &arch);
    let terrain = build(&inputs);
    assert_near(under(&terrain, dvec3(4.0, 20.0, 0.0)).unwrap(), 11.0, 0.02);
    assert_near(under(&terrain, dvec3(4.0, 5.0, 0.0)).unwrap(), 0.0, 1e-6);
    carve(&mut inputs, Carver::Dig, 2.0, &arch);
    assert!(cave_triangles(&build(&inputs)).iter().flatten().all(|at| at.y < 3.0));
    carve(&mut inputs, Carver::Erase, 25.0, &[DVec3::ZERO]);
    assert!(inputs.edits[0].layer.volume.is_empty());
}

#[test]
fn smoothing_wears_down_a_spike_on_a_roof() {
    let mut inputs = Inputs { min_height: 30.0, ..flat(65, 0.5) };
    carve_with(
        &mut inputs,
        Carver::Dig,
        &Brush { radius: 6.0, shape: Shape::Square, ..Brush::default() },
        &[DVec3::ZERO],
    );
    carve(&mut inputs, Carver::Fill, 0.6, &[DVec3::Y * 6.0, DVec3::Y * 4.0]);
    let roof = |inputs: &Inputs, x: f64| build(inputs).raycast(DVec3::X * x, DVec3::Y).unwrap().position.y;
    assert_near(roof(&inputs, 0.0), 3.4, 0.05);
    carve(&mut inputs, Carver::Smooth, 4.0, &[DVec3::Y * 5.0; 12]);
    assert_near(roof(&inputs, 0.0), 6.0, 0.4);
    assert_near(roof(&inputs, 4.5), 6.0, 0.02);
}

#[test]
fn paint_follows_its_texture_to_another_slot() {
    let mut inputs = Inputs { min_height: 30.0, ..flat(65, 1.0) };
    inputs.controls.textures =
        [0, 7, 9].map(|cave_paint_id| TextureSlot { cave_paint_id, ..TextureSlot::default() }).into();
    carve(&mut inputs, Carver::Dig, 8.0, &[DVec3::ZERO]);
    carve(&mut inputs, Carver::Texture { id: 7, erases: false }, 6.0, &[DVec3::Y * 8.0]);
    let half = Brush { radius: 6.0, opacity: 0.4, ..Brush::default() };
    carve_with(&mut inputs, Carver::Texture { id: 9, erases: false }, &half, &[DVec3::Y * 8.0; 3]);
    let paint_near = |inputs: &Inputs, at: Vec3| {
        let terrain = build(inputs);
        let vertices = terrain.caves().chunks().flat_map(|(_, surface)| &surface.vertices);
        vertices.min_by_key(|vertex| (vertex.position.distance(at) * 100.0) as i32).unwrap().paint
    };
    assert_eq!(paint_near(&inputs, Vec3::Y * 8.0), [0x100 + 153, 0x200 + 102, 0, 0]);
    assert_eq!(paint_near(&inputs, Vec3::Y * -8.0), [0; 4]);
    inputs.controls.textures.remove(1);
    assert_eq!(paint_near(&inputs, Vec3::Y * 8.0), [0x100 + 102, 0, 0, 0]);
}

#[test]
fn merging_layers_leaves_their_caves_as_they_were() {
    let mut inputs = flat(65, 1.0);
    carve(&mut inputs, Carver::Dig, 6.0, &[DVec3::ZERO, DVec3::X * 12.0]);
    inputs.edits.push(visible(Layer::on(&inputs.lattice())));
    carve(&mut inputs, Carver::Fill, 2.0, &[dvec3(5.0, -1.0, -9.0), dvec3(5.0, -1.0, 9.0)]);
    carve(&mut inputs, HOLE, 2.0, &[DVec3::Z * 20.0]);
    let merged = build(&Inputs { edits: vec![visible(Edit::merge(&inputs.edits))], ..inputs.clone() });
    assert_eq!(cave_triangles(&merged), cave_triangles(&build(&inputs)));
    assert!(merged.is_hole(DVec2::Y * 20.0) && under(&merged, dvec3(5.0, 9.0, 0.0)).unwrap() > 0.9);
}

#[test]
fn beds_and_platforms_cannot_be_dug_away_or_buried() {
    let mut inputs = flat(129, 1.0);
    inputs.rails = vec![rail(0, &[[-60.0, 0.0, 0.0], [60.0, 0.0, 0.0]])];
    inputs.stations = vec![station(0, [0.0, 0.0, 40.0])];
    for z in [0.0, 40.0] {
        carve(&mut inputs, Carver::Dig, 9.0, &[dvec3(-10.0, 0.0, z)]);
        carve(&mut inputs, Carver::Fill, 6.0, &[dvec3(10.0, 0.0, z)]);
    }
    let terrain = build(&inputs);
    for at in [[-10.0, 2.9], [10.0, -2.9], [-10.0, 40.0], [10.0, 40.0]] {
        assert_eq!(under(&terrain, dvec3(at[0], 5.0, at[1])), Some(0.0));
    }
    assert!(under(&terrain, dvec3(-10.0, 5.0, 7.0)).unwrap() < -4.0);
}

#[test]
fn props_keep_out_of_openings_and_stand_over_deep_caves() {
    let mut inputs = flat(129, 1.0);
    let before = build(&inputs);
    carve(&mut inputs, Carver::Dig, 6.0, &[dvec3(-30.0, 0.0, 0.0)]);
    carve(&mut inputs, Carver::Dig, 6.0, &[dvec3(0.0, -9.0, 0.0)]);
    carve(&mut inputs, HOLE, 6.0, &[dvec3(30.0, 0.0, 0.0)]);
    let (terrain, scatter) = (build(&inputs), Scatter { density: 1.0, ..Scatter::default() });
    let pattern = Pattern::new(scatter.seed, scatter.density, scatter.min_spacing);
    let props =
        scatter.place(&terrain, &pattern, &scatter.regions(terrain.lattice(), &pattern, None).unwrap(), 0).unwrap();
    let around = |x: f32| {
        props.iter().flatten().filter(|prop| prop.transform.translation.distance((Vec3::X * x).into()) < 6.0).count()
    };
    assert_eq!((around(-30.0), around(30.0)), (0, 0));
    assert!(around(0.0) > 80);
    assert!(scatter.stale(&before, &terrain).touches(terrain.lattice().cover(DVec2::X * 30.0, DVec2::X * 30.0)));
}

#[test]
fn too_many_chunks_are_refused_and_come_back() {
    let mut inputs = Inputs { min_height: 90.0, max_height: 90.0, ..flat(65, 8.0) };
    carve(&mut inputs, Carver::Dig, 60.0, &[DVec3::ZERO]);
    let fine = build(&Inputs { resolution: IVec2::splat(600), cell_size: 0.05, ..inputs.clone() });
    assert!(message(&fine, Code::BadSetting).unwrap().contains("Raise cell_size"));
    assert!(enclosed(&rebuild(&inputs, &fine)) > 800_000.0);
}
