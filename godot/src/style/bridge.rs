//! The `TerrainBridgeStyle` resource.

use super::{Assets, TerrainLineSection, read_sections};
use crate::convert::choice;
use crate::hints::slider;
use crate::list::List;
use belvedere_internal::model::style::{self, Bridge, BridgeKind, StyleChecker};
use godot::classes::{Material, Mesh};
use godot::prelude::*;

/// How a [TerrainLineStyle] builds its bridges. The deck is as wide as the bed, and 50 cm more on each side.
///
/// Piers reach down to the ground, and keep off the beds and platforms below. Where an arch would not clear a bed, a
/// viaduct has a bay of girders.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainBridgeStyle {
    /// Arches on masonry piers, or girders on columns.
    #[export(enum = (Viaduct, Girder))]
    kind: i32,
    /// About how far it is from one pier to the next.
    #[export]
    #[var(hint = RANGE, hint_string = slider(style::BAY_LENGTH))]
    #[init(val = style::BAY_LENGTH.default)]
    bay_length: f64,
    /// How thick a pier is, along the line.
    #[export]
    #[var(hint = RANGE, hint_string = slider(style::PIER_THICKNESS))]
    #[init(val = style::PIER_THICKNESS.default)]
    pier_thickness: f64,
    /// The distance from the bed down to the crown of an arch, or to the underside of a girder. It takes up part of
    /// `rail_clearance`.
    #[export]
    #[var(hint = RANGE, hint_string = slider(style::DECK_DEPTH))]
    #[init(val = style::DECK_DEPTH.default)]
    deck_depth: f64,
    /// The material of the piers, the abutments and the arches. Texture coordinates are in metres.
    #[export]
    material: Option<Gd<Material>>,
    /// The material of the deck, and of the rings and bands on the masonry.
    #[export]
    trim_material: Option<Gd<Material>>,
    /// The material of the girders.
    #[export]
    girder_material: Option<Gd<Material>>,
    /// Stands in for each pier, stretched to its size, with X across the line.
    #[export]
    pier_mesh: Option<Gd<Mesh>>,
    /// Parapets and railings. Give each a [member TerrainLineSection.bed_width], so that it follows the deck's edge.
    #[export]
    sections: List<Option<Gd<TerrainLineSection>>>,
    base: Base<Resource>,
}

#[godot_api]
impl TerrainBridgeStyle {
    /// Arches on masonry piers.
    #[constant]
    const KIND_VIADUCT: i32 = 0;
    /// Girders on columns.
    #[constant]
    const KIND_GIRDER: i32 = 1;
}

impl TerrainBridgeStyle {
    pub(super) fn read(&self, assets: &mut Assets, check: &mut StyleChecker) -> Option<Bridge> {
        let bridge = Bridge {
            kind: choice(self.kind, &[BridgeKind::Viaduct, BridgeKind::Girder]),
            bay_length: self.bay_length as f32,
            pier_thickness: self.pier_thickness as f32,
            deck_depth: self.deck_depth as f32,
            material: assets.hold(&self.material),
            trim_material: assets.hold(&self.trim_material),
            girder_material: assets.hold(&self.girder_material),
            pier: assets.model(&self.pier_mesh),
            sections: check.sections("bridge.sections", read_sections(&self.sections, assets)),
        };
        check.bridge(bridge)
    }
}
