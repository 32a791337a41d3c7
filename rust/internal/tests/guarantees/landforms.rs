//! Landforms: that they move, blend and leave no trace.

use crate::land::trace;
use crate::scenes::*;
use belvedere_internal::glam::{DAffine3, DQuat, DVec2, DVec3, IVec2, Vec3Swizzles, dvec3};
use belvedere_internal::grid::Grid;
use belvedere_internal::model::diagnostic::Code;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::landform::{Blend, Kind, Landform, Shape};
use belvedere_internal::terrain::Terrain;
use proptest::prelude::*;

pub const KINDS: [Kind; 7] =
    [Kind::Mountain, Kind::Mesa, Kind::Volcano, Kind::Crater, Kind::Image, Kind::Ridge, Kind::Valley];

pub fn landform(kind: Kind, space: DAffine3) -> Landform {
    let image = Some(Grid::from_fn(IVec2::new(30, 20), 0.0, |at| 0.5 + at.x as f32 / 60.0).into());
    let path =
        [dvec3(-30.0, 0.0, 5.0), DVec3::ZERO, dvec3(25.0, 0.0, 20.0)].map(|point| space.transform_point3(point).into());
    let shape = Shape { kind, space, image, path: path.to_vec(), radius: 50.0, height: 30.0, ..Shape::default() };
    Landform { index: 0, name: format!("{kind:?}"), shape, mask: String::new() }
}

pub fn any_landform() -> impl Strategy<Value = Landform> {
    let blends = prop::sample::select(vec![Blend::Add, Blend::Raise, Blend::Lower, Blend::Replace]);
    let place = (prop::array::uniform3(-70.0..70.0), 0.0..6.3, prop::array::uniform3(0.4..1.5));
    (prop::sample::select(KINDS.to_vec()), blends, place, 0..3i64, any::<bool>()).prop_map(
        |(kind, blend, (at, turn, scale), seed, paints)| {
            let space = DAffine3::from_scale_rotation_translation(
                scale.into(),
                DQuat::from_rotation_y(turn),
                DVec3::from(at) * dvec3(1.0, 0.2, 1.0),
            );
            let made = landform(kind, space);
            Landform {
                shape: Shape { blend, seed, ..made.shape },
                mask: if paints { "rock".into() } else { String::new() },
                ..made
            }
        },
    )
}

fn on_flat(landform: Landform) -> Terrain {
    build(&Inputs { landforms: vec![landform], ..flat(201, 1.0) })
}

fn mask(terrain: &Terrain) -> Option<Vec<f32>> {
    Some(terrain.sampler(&terrain.map_named("mask:rock")?).read(terrain.lattice().rect(), 1))
}

#[test]
fn each_kind_has_its_height_and_meets_the_land_with_no_foot() {
    for kind in KINDS {
        let terrain = on_flat(landform(kind, DAffine3::IDENTITY));
        let ground = terrain.heights();
        let [lowest, highest] = terrain.height_range(ground.rect());
        let extreme = if matches!(kind, Kind::Crater | Kind::Valley) { -lowest } else { highest };
        assert!((24.0..40.0).contains(&extreme), "{kind:?} reaches {extreme}");
        for (outside, inside) in
            pairs(ground).flat_map(|(a, b)| [(a, b), (b, a)]).filter(|pair| ground.get(pair.0) == 0.0)
        {
            assert!(ground.get(inside).abs() < 0.4, "{kind:?} steps by {} at {outside}", ground.get(inside));
        }
    }
}

#[test]
fn a_landform_keeps_its_shape_when_it_is_moved_and_turned() {
    let moved = DAffine3::from_rotation_translation(
        DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2),
        dvec3(13.0, 0.0, -7.0),
    );
    for kind in KINDS {
        let [here, there] = [DAffine3::IDENTITY, moved].map(|space| on_flat(landform(kind, space)));
        for at in (0..900).map(|i| DVec2::new(f64::from(i % 30) * 4.0 - 60.0, f64::from(i / 30) * 4.0 - 60.0)) {
            let to = moved.transform_point3(at.extend(0.0).xzy());
            assert_near(height(&there, to.x, to.z), height(&here, at.x, at.y), 0.02);
        }
    }
}

#[test]
fn one_that_cannot_be_laid_is_named_and_the_rest_build() {
    let sound = landform(Kind::Volcano, DAffine3::IDENTITY);
    type Spoil = fn(&mut Shape);
    let faults: [(Kind, Spoil, &str); 7] = [
        (Kind::Mountain, |shape| shape.radius = 0.0, "no size"),
        (Kind::Mountain, |shape| shape.space.x_axis = DVec3::ZERO, "no size"),
        (Kind::Mesa, |shape| shape.space.translation.x = f64::NAN, "not at a place"),
        (Kind::Mesa, |shape| shape.space.y_axis.y = 1e9, "scaled too far"),
        (Kind::Image, |shape| shape.image = None, "no image"),
        (Kind::Ridge, |shape| shape.path.truncate(1), "no path"),
        (Kind::Valley, |shape| shape.path[0].handle_out.y = f64::INFINITY, "not at a place"),
    ];
    for (kind, spoil, words) in faults {
        let mut spoilt = Landform { index: 4, ..landform(kind, DAffine3::IDENTITY) };
        spoil(&mut spoilt.shape);
        let terrain = build(&Inputs { landforms: vec![spoilt, sound.clone()], ..flat(201, 1.0) });
        assert!(message(&terrain, Code::BadLandform).is_some_and(|text| text.contains(words)), "{words}");
        assert_eq!(terrain.diagnostics()[0].feature, Some(4));
        assert!(terrain.heights() == on_flat(sound.clone()).heights());
    }
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn a_landform_has_no_steps_and_keeps_to_its_blend(landform in any_landform()) {
        let on_slope = |side: i32, cell: f32, landforms: Vec<Landform>| build(&Inputs { landforms, ..shaped(side, cell, |at| at.x * 0.2) });
        let bare = on_slope(641, 0.5, Vec::new());
        let laid = on_slope(641, 0.5, vec![landform.clone()]);
        let mut changes = bare.lattice().rect().points().map(|at| laid.heights().get(at) - bare.heights().get(at));
        match landform.shape.blend {
            Blend::Raise => prop_assert!(changes.all(|change| change >= 0.0)),
            Blend::Lower => prop_assert!(changes.all(|change| change <= 0.0)),
            _ => prop_assert!(changes.any(|change| change != 0.0)),
        }
        // A step would be as high between samples that are closer together.
        let (from, to) = pairs(laid.heights()).max_by(|a, b| {
            let rise = |(from, to): &(IVec2, IVec2)| (laid.heights().get(*from) - laid.heights().get(*to)).abs();
            rise(a).total_cmp(&rise(b))
        }).unwrap();
        let middle = laid.lattice().position(from).midpoint(laid.lattice().position(to));
        let shift = DAffine3::from_translation(-middle.extend(0.0).xzy());
        let mut close = landform;
        close.shape.space = shift * close.shape.space;
        for knot in &mut close.shape.path {
            knot.position = shift.transform_point3(knot.position);
        }
        let magnified = build(&Inputs { landforms: vec![close], ..shaped(101, 0.01, |at| (at.x + middle.x) * 0.2) });
        prop_assert!(largest_step(magnified.heights()) < 0.25 * largest_step(laid.heights()));
    }

    #[test]
    fn edited_landforms_are_the_same_as_fresh_ones_and_leave_no_trace(
        mut inputs in any_limited_scene(),
        edits in prop::collection::vec((0..4, 0..8usize, any_landform()), 7),
    ) {
        let bare = build(&inputs);
        let mut terrain = build(&inputs);
        for (edit, place, landform) in edits {
            let count = inputs.landforms.len();
            match edit {
                0 if count > 0 => inputs.landforms[place % count] = landform,
                1 if count > 1 => inputs.landforms.swap(0, place % count),
                2 if count > 1 => drop(inputs.landforms.remove(place % count)),
                _ => inputs.landforms.insert(place % (count + 1), landform),
            }
            terrain = rebuild(&inputs, &terrain);
            let fresh = build(&inputs);
            prop_assert!(terrain.heights() == fresh.heights());
            prop_assert!(mask(&terrain) == mask(&fresh) && trace(&terrain, 1) == trace(&fresh, 1));
        }
        inputs.landforms.clear();
        let cleared = rebuild(&inputs, &terrain);
        prop_assert!(cleared.heights() == bare.heights() && trace(&cleared, 0) == trace(&bare, 0) && mask(&cleared).is_none());
    }
}
