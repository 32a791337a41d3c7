//! The stretches that a designer forces, and a solved line as a curve to go on editing.

use super::TerrainAuthoring;
use crate::convert::Viewpoint;
use crate::generator::{TerrainGenerator, rail_curve, spans};
use belvedere_internal::solve::rail::overwrite;
use godot::classes::{Curve3D, Path3D};
use godot::prelude::*;

/// How far a written-back curve may stray from the solved line in plan, in metres.
const WRITE_BACK_TOLERANCE: f64 = 0.1;

#[godot_api(secondary)]
impl TerrainAuthoring {
    /// Internal: the spans that a rail's metadata forces, without any that are malformed.
    #[func]
    fn _get_forced_spans(rail: Option<Gd<Node>>) -> Array<VarDictionary> {
        rail.iter().flat_map(|rail| spans::forced_on(rail)).map(spans::to_dictionary).collect()
    }

    /// Internal: those spans with one stretch made a `kind` of span, or with an empty one made automatic.
    #[func]
    fn _force_span(rail: Option<Gd<Node>>, kind: GString, start: f64, end: f64) -> VarArray {
        let known: Vec<_> = rail.iter().flat_map(|rail| spans::forced_on(rail)).collect();
        let forced = overwrite(&known, start..end, spans::kind_named(&kind.to_string()));
        forced.into_iter().map(|span| spans::to_dictionary(span).to_variant()).collect()
    }

    /// Internal: a rail's solved line in the space of a path, with few points. Null if it has none.
    #[func]
    fn _get_written_back(
        terrain: Option<Gd<TerrainGenerator>>,
        index: i32,
        path: Option<Gd<Path3D>>,
    ) -> Option<Gd<Curve3D>> {
        let terrain = terrain?;
        let built = terrain.bind().shared_terrain()?;
        let space = Viewpoint::of(&path?.upcast()).space_of(&terrain.upcast());
        let mut curve = Curve3D::new_gd();
        rail_curve::fill(&mut curve, built.network().line_of(index as usize)?, space, WRITE_BACK_TOLERANCE);
        Some(curve)
    }
}
