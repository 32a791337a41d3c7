//! The rules that a new scatter starts with, and the settings of a navigation bake.

use super::TerrainAuthoring;
use crate::scatter_rule::TerrainScatterRule;
use belvedere_internal::model::inputs::BUILT_IN_MASKS;
use godot::prelude::*;

/// The baker's grid is at most this many cells along a side.
const NAVIGATION_CELLS: f32 = 2048.0;
/// Its cells are a multiple of the engine's default, in metres.
const NAVIGATION_CELL_STEP: f32 = 0.25;

fn rule_on(map: &str) -> Gd<TerrainScatterRule> {
    let mut rule = TerrainScatterRule::new_gd();
    rule.bind_mut().map = map.into();
    rule
}

#[godot_api(secondary)]
impl TerrainAuthoring {
    /// Internal: rules that keep props off the beds and the platforms, and out of the water.
    #[func]
    fn _make_starting_rules() -> Array<Gd<TerrainScatterRule>> {
        let keep_off = |map: String| {
            let mut rule = rule_on(&map);
            rule.bind_mut().max_value = 0.0;
            rule
        };
        let masks = BUILT_IN_MASKS.into_iter().rev().map(|mask| format!("mask:{mask}"));
        masks.chain(["water_depth".into()]).map(keep_off).collect()
    }

    /// Internal: a rule that makes the density follow a mask.
    #[func]
    fn _make_mask_rule(mask: GString) -> Gd<TerrainScatterRule> {
        let mut rule = rule_on(&format!("mask:{mask}"));
        rule.bind_mut().min_value = 1.0;
        rule.bind_mut().feather = 1.0;
        rule
    }

    /// Internal: makes a [NavigationMesh]'s cells large enough for an extent, and its agent a whole number of them.
    #[func]
    fn _fit_navigation_mesh(mesh: Option<Gd<Resource>>, extent: Vector2) {
        let Some(mut mesh) = mesh.filter(|mesh| mesh.is_class("NavigationMesh") && extent.is_finite()) else { return };
        let metres = |property: &str| mesh.get(property).try_to::<f32>().unwrap_or_default();
        let least = (extent.x.max(extent.y) / NAVIGATION_CELLS / NAVIGATION_CELL_STEP).round() * NAVIGATION_CELL_STEP;
        let cell = metres("cell_size").max(least);
        let agent_radius = (metres("agent_radius") / cell).ceil() * cell;
        mesh.set("cell_size", &cell.to_variant());
        mesh.set("agent_radius", &agent_radius.to_variant());
    }
}
