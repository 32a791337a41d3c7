//! Nothing that was made is lost: to another stroke, to a merge, or to the cave limit.

use crate::scenes::*;
use belvedere_internal::glam::{DVec2, DVec3, IVec2, dvec3, ivec2};
use belvedere_internal::grid::{Grid, Raster};
use belvedere_internal::model::diagnostic::Code;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::layer::{Edit, Layer};
use belvedere_internal::solve::cave::{Caves, MAX_CHUNKS};
use belvedere_internal::terrain::Terrain;
use belvedere_internal::tools::brush::Brush;
use belvedere_internal::tools::carve::{Carver, Carving};
use belvedere_internal::tools::draft::Draft;
use belvedere_internal::tools::patch::Patch;
use belvedere_internal::tools::stroke::Stroke;
use proptest::prelude::*;

/// Which of two painters adds how many metres at which point. Whole metres add up exactly.
type Step = (usize, IVec2, f32);

fn any_step() -> impl Strategy<Value = Step> {
    (0..2usize, 60..68, 0..2, 1..9u8).prop_map(|(painter, x, z, metres)| (painter, ivec2(x, z), f32::from(metres)))
}

fn raise(layer: &mut Layer, at: IVec2, metres: f32) {
    let height = layer.deltas.get(at);
    layer.deltas.set(at, height + metres);
}

fn raised_by<'a>(steps: impl Iterator<Item = &'a Step>) -> Layer {
    let mut layer = Layer::on(&flat(129, 1.0).lattice());
    for &(_, at, metres) in steps {
        raise(&mut layer, at, metres);
    }
    layer
}

/// A trace or a mask that has one value west of the middle, and another east of it.
fn halves<T: belvedere_internal::grid::Sample>(side: i32, extent: f64, west: T, east: T) -> Raster<T> {
    let grid = Grid::from_fn(IVec2::splat(side), T::zeroed(), |at| if at.x < side / 2 { west } else { east });
    Raster { grid, extent: Some(DVec2::splat(extent)) }
}

/// Digs along a path on the topmost layer, which is made if there is none.
fn dig(inputs: &mut Inputs, radius: f64, path: &[DVec3]) {
    let lattice = inputs.lattice();
    if inputs.edits.is_empty() {
        inputs.edits.push(visible(Layer::on(&lattice)));
    }
    let layer = &mut inputs.edits.last_mut().unwrap().layer;
    let mut carving = Carving::new(&lattice, layer, Carver::Dig);
    for &point in path {
        assert!(carving.extend(layer, &Brush { radius, ..Brush::default() }, point, 1.0).is_ok());
    }
}

fn under(terrain: &Terrain, from: DVec3) -> Option<f64> {
    terrain.raycast(from, DVec3::NEG_Y).map(|hit| hit.position.y)
}

proptest! {
    #![proptest_config(cases(64))]

    #[test]
    fn two_open_strokes_add_up_and_undoing_either_leaves_the_other(steps in prop::collection::vec(any_step(), 1..30)) {
        let mut shared = raised_by([].iter());
        let mut drafts = [Draft::new(&shared), Draft::new(&shared)];
        for &(painter, at, metres) in &steps {
            drafts[painter].step(&mut shared, |layer| raise(layer, at, metres));
        }
        prop_assert!(shared == raised_by(steps.iter()));
        for (painter, draft) in drafts.into_iter().enumerate() {
            let patch = Patch::between(&draft.finish(&shared), &shared);
            let mut undone = shared.clone();
            patch.apply_among_others(&mut undone, false);
            prop_assert!(undone == raised_by(steps.iter().filter(|step| step.0 != painter)));
        }
    }

    #[test]
    fn a_merge_of_any_two_layers_opens_again(
        cells in [prop::sample::select(vec![0.0, 0.5, 1.0, 4.0]), prop::sample::select(vec![0.0, 0.5, 1.0, 4.0])],
        places in [(-32_000..32_000, -99..99), (-32_000..32_000, -99..99)],
        sides in [2..70, 2..70],
        alpha in -3.0f32..3.0,
    ) {
        let edits = [0, 1].map(|index| {
            let mut layer = Layer { cell_size: cells[index], ..Layer::default() };
            layer.deltas.set(places[index].into(), 5.0);
            layer.masks.insert(0, halves(sides[index], 100.0 * f64::from(sides[index]), 30_000, -30_000));
            Edit { layer, height_alpha: alpha, weight_alpha: alpha }
        });
        let merged = Edit::merge(&edits);
        let opened = Layer::decode(&merged.encode());
        prop_assert_eq!(opened.is_ok(), merged.is_storable());
        prop_assert!(opened.is_err() || opened.unwrap() == merged);
        // Only a point that is too far out for the finer layer's indexes cannot be stored.
        prop_assert!(merged.is_storable() || cells[1] > cells[0]);
    }
}

#[test]
fn a_merge_keeps_the_flow_and_sediment_of_both_layers() {
    let lattice = flat(129, 1.0).lattice();
    let lower = Layer { traces: [Some(halves(129, 128.0, 200, 0)), None], ..Layer::on(&lattice) };
    let upper_traces = [Some(halves(65, 128.0, 40, 100)), Some(halves(65, 128.0, 0, 80))];
    let upper = Layer { traces: upper_traces, ..Layer::on(&lattice) };
    let merged = Edit::merge(&[visible(lower), Edit { height_alpha: 0.5, ..visible(upper) }]);
    let ends = merged.traces.map(|trace| {
        let grid = trace.unwrap().grid;
        [grid.get(IVec2::ZERO), grid.get(grid.size() - 1)]
    });
    assert_eq!(ends, [[200, 50], [0, 40]]);
}

#[test]
fn a_layer_that_passes_the_cave_limit_is_left_out_and_the_tunnel_and_earlier_caves_stay() {
    let mut inputs = shaped(257, 1.0, |at| (30.0 - at.x.abs() * 0.75).max(0.0));
    inputs.rails.push(rail(0, &[[-100.0, 0.0, 0.0], [100.0, 0.0, 0.0]]));
    inputs.rails[0].settings.tunnel_depth = 10.0;
    dig(&mut inputs, 3.0, &[dvec3(0.0, 15.0, 40.0)]);
    let within = build(&inputs);
    let floors = |terrain| [under(terrain, dvec3(0.0, 3.0, 0.0)), under(terrain, dvec3(0.0, 15.0, 40.0))];
    assert!(floors(&within).iter().all(Option::is_some));

    // Each brick of so coarse a layer reaches hundreds of the terrain's chunks.
    inputs.edits.push(visible(Layer { cell_size: 16.0, ..Layer::on(&inputs.lattice()) }));
    let layers = |inputs: &Inputs| inputs.edits.iter().map(|edit| edit.layer.clone()).collect::<Vec<_>>();
    let room = Caves::room_left(&inputs.lattice(), &layers(&inputs), Some(within.caves()));
    assert!(room.is_some_and(|room| room < MAX_CHUNKS && room > MAX_CHUNKS - 100));
    dig(&mut inputs, 100.0, &[dvec3(0.0, -500.0, 0.0), dvec3(0.0, -6000.0, 0.0)]);
    assert_eq!(Caves::room_left(&inputs.lattice(), &layers(&inputs), Some(within.caves())), None);

    let rebuilt = rebuild(&inputs, &within);
    let fresh = build(&inputs);
    for over in [&rebuilt, &fresh] {
        assert_eq!(floors(over), floors(&within));
        assert!(message(over, Code::BadSetting).unwrap().contains("left out"));
    }
    inputs.edits.pop();
    assert_eq!(message(&rebuild(&inputs, &rebuilt), Code::BadSetting), None);
}
