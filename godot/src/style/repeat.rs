//! The `TerrainLineRepeat` resource.

use super::{Assets, DETAIL_FLAGS, SPAN_FLAGS};
use crate::convert::choice;
use crate::hints::slider;
use belvedere_internal::model::style::{self, Details, Model, Placement, Repeat, Spans};
use godot::classes::{Material, Mesh};
use godot::prelude::*;

const PLACEMENTS: [Placement; 6] =
    [Placement::Left, Placement::Right, Placement::Both, Placement::Alternating, Placement::Middle, Placement::Ends];

/// A mesh that a [TerrainLineStyle] repeats along its line: a post, a mast, a lamp or the panel of a fence.
///
/// The mesh stands on its origin, with Z along the line and +X pointing away from it. None is put on another line's bed
/// or on a platform.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainLineRepeat {
    /// What is repeated.
    #[export]
    mesh: Option<Gd<Mesh>>,
    /// Replaces the mesh's own materials.
    #[export]
    material: Option<Gd<Material>>,
    /// Where it stands. Ends puts one at each end that meets no other line, with its -Z pointing out.
    #[export(enum = (Left, Right, Both, Alternating, Middle, Ends))]
    side: i32,
    /// The distance from one to the next.
    #[export]
    #[var(hint = RANGE, hint_string = slider(style::SPACING))]
    #[init(val = style::SPACING.default)]
    spacing: f64,
    /// The distance from the line's start to the first, or from each end to its own.
    #[export]
    #[var(hint = RANGE, hint_string = slider(style::START))]
    start: f64,
    /// How far outside the bed's edge it stands, or to the right of the middle. Off the bed it stands on the ground.
    #[export]
    #[var(hint = RANGE, hint_string = slider(style::DISTANCE))]
    distance: f64,
    /// How far it stands above the bed or the ground.
    #[export]
    #[var(hint = RANGE, hint_string = slider(style::HEIGHT))]
    height: f64,
    /// Stretches each along its Z to reach the next, as a fence needs.
    #[export]
    join_up: bool,
    /// The kinds of span that have it.
    #[export]
    #[var(hint = FLAGS, hint_string = SPAN_FLAGS)]
    #[init(val = Spans::EARTHWORKS.0)]
    spans: u32,
    /// The levels of detail that draw it.
    #[export]
    #[var(hint = FLAGS, hint_string = DETAIL_FLAGS)]
    #[init(val = 0b0011)]
    details: u32,
    /// Whether bodies and navigation meet its triangles. That needs the Near level of detail.
    #[export]
    collision_enabled: bool,
    base: Base<Resource>,
}

#[godot_api]
impl TerrainLineRepeat {
    /// On the left, as seen from the line's start.
    #[constant]
    const SIDE_LEFT: i32 = 0;
    /// On the right.
    #[constant]
    const SIDE_RIGHT: i32 = 1;
    /// In pairs.
    #[constant]
    const SIDE_BOTH: i32 = 2;
    /// On the left and the right in turn.
    #[constant]
    const SIDE_ALTERNATING: i32 = 3;
    /// Over the line, and banked with it.
    #[constant]
    const SIDE_MIDDLE: i32 = 4;
    /// Once at each end that meets no other line.
    #[constant]
    const SIDE_ENDS: i32 = 5;
}

impl TerrainLineRepeat {
    /// The error is the cause and the fix.
    pub(super) fn read(&self, assets: &mut Assets) -> Result<Repeat, String> {
        let model = assets.model(&self.mesh).ok_or("it has no mesh. Give it one, or remove it")?;
        Ok(Repeat {
            model: Model { material: assets.hold(&self.material), collides: self.collision_enabled, ..model },
            placement: choice(self.side, &PLACEMENTS),
            spacing: self.spacing as f32,
            start: self.start as f32,
            distance: self.distance as f32,
            height: self.height as f32,
            joins_up: self.join_up,
            spans: Spans(self.spans),
            details: Details(self.details),
        })
    }
}
