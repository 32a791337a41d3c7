//! Reads one station.

use super::Overrides;
use crate::convert::dvec2;
use crate::generator::TerrainGenerator;
use belvedere_internal::model::station::{Station, StationSettings};
use glam::{DAffine3, Vec3Swizzles};
use godot::prelude::*;

/// `space` is the node's, as the terrain sees it.
pub fn read(generator: &TerrainGenerator, index: usize, mut overrides: Overrides, space: DAffine3) -> Station {
    let settings = StationSettings {
        radius: overrides.number("station_influence_radius", generator.station_influence_radius),
        flatten_height: overrides.number("station_flatten_height", generator.station_flatten_height),
        blend_distance: overrides.number("station_blend_distance", generator.station_blend_distance),
        yard_radius: overrides.number("station_yard_radius", generator.station_yard_radius),
        size: overrides.value("station_size", "a Vector2").unwrap_or(generator.station_size).to_array().into(),
        on_ground: overrides.choice("station_height_mode", generator.station_height_mode, &[false, true]),
        is_stop: overrides.flag("station_is_stop", generator.station_is_stop),
    };
    let outline: Option<PackedVector2Array> = overrides.value("station_outline", "a PackedVector2Array");
    // A node's own size counts before the terrain's outline.
    let outline = outline.as_ref().or((!overrides.has("station_size")).then_some(&generator.station_outline));
    let corners = outline.into_iter().flat_map(PackedVector2Array::as_slice);
    Station {
        index,
        groups: overrides.groups(),
        position: space.translation,
        axis: space.x_axis.xz(),
        settings,
        outline: corners.copied().map(dvec2).collect(),
        name: overrides.finish(),
    }
}
