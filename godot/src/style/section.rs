//! The `TerrainLineSection` resource.

use super::{Assets, DETAIL_FLAGS, SPAN_FLAGS};
use crate::convert::choice;
use crate::hints::slider;
use belvedere_internal::model::style::{Details, Role, Section, Spans, section};
use godot::classes::Material;
use godot::prelude::*;

const ROLES: [Role; 6] = [Role::Base, Role::Way, Role::Rail, Role::Marking, Role::Barrier, Role::Crossing];

/// A cross-section that a [TerrainLineStyle] sweeps along its line: ballast, a rail, a carriageway, a parapet.
///
/// Texture coordinates are in metres, with U along the line and V around the section. Its vertex colour darkens in tunnels.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainLineSection {
    /// Metres to the right of the line's middle, and above its bed, from left to right over the top. An end that is at
    /// or under the bed is carried on down into the ground.
    #[export]
    points: PackedVector2Array,
    /// Joins the last point to the first.
    #[export]
    closed: bool,
    /// Repeats it on the other side.
    #[export]
    mirrored: bool,
    /// The width of bed that it is drawn for. On any other it keeps its distance from the edges, apart from points
    /// within 25 cm of the middle. At 0 it keeps its size.
    #[export]
    #[var(hint = RANGE, hint_string = slider(section::BED_WIDTH))]
    bed_width: f64,
    /// What it is drawn with. When empty, it is plain grey.
    #[export]
    material: Option<Gd<Material>>,
    /// Runs V along the line instead of U, as most road textures expect.
    #[export]
    turn_texture: bool,
    /// What it does where lines meet. A base merges with the other's base. A way is made flat, raised to the other's way
    /// or rails, and merged. A rail runs through. A marking stops at the other's way, and a barrier at its bed. A
    /// crossing is there only within the other's way.
    #[export(enum = (Base, Way, Rail, Marking, Barrier, Crossing))]
    role: i32,
    /// With [member dash_gap], draws it in pieces of this length, as sleepers, posts and broken lines are.
    #[export]
    #[var(hint = RANGE, hint_string = slider(section::DASH_LENGTH))]
    dash_length: f64,
    /// The space between two dashes.
    #[export]
    #[var(hint = RANGE, hint_string = slider(section::DASH_GAP))]
    dash_gap: f64,
    /// The kinds of span that have it.
    #[export]
    #[var(hint = FLAGS, hint_string = SPAN_FLAGS)]
    #[init(val = Spans::ALL.0)]
    spans: u32,
    /// The levels of detail that draw it.
    #[export]
    #[var(hint = FLAGS, hint_string = DETAIL_FLAGS)]
    #[init(val = Details::ALL.0)]
    details: u32,
    /// Whether bodies and navigation meet it. That needs the Near level of detail.
    #[export]
    #[init(val = true)]
    collision_enabled: bool,
    base: Base<Resource>,
}

#[godot_api]
impl TerrainLineSection {
    /// Ballast, sleepers or a verge.
    #[constant]
    const ROLE_BASE: i32 = 0;
    /// A carriageway or a path.
    #[constant]
    const ROLE_WAY: i32 = 1;
    /// A rail.
    #[constant]
    const ROLE_RAIL: i32 = 2;
    /// Paint on a way.
    #[constant]
    const ROLE_MARKING: i32 = 3;
    /// A parapet, a kerb or a fence.
    #[constant]
    const ROLE_BARRIER: i32 = 4;
    /// It is there only within another line's way, and takes its place: the panels of a level crossing.
    #[constant]
    const ROLE_CROSSING: i32 = 5;
}

impl TerrainLineSection {
    pub(super) fn read(&self, assets: &mut Assets) -> Section {
        Section {
            points: self.points.as_slice().iter().map(|point| point.to_array().into()).collect(),
            closed: self.closed,
            mirrored: self.mirrored,
            bed_width: self.bed_width as f32,
            role: choice(self.role, &ROLES),
            material: assets.hold(&self.material),
            turns_texture: self.turn_texture,
            dash_length: self.dash_length as f32,
            dash_gap: self.dash_gap as f32,
            spans: Spans(self.spans),
            details: Details(self.details),
            collides: self.collision_enabled,
        }
    }
}
