//! What is built on a kind of line: its cross-sections, things repeated along it, bridges, portals and walls.

pub mod section;

pub use section::{Role, Section};

use super::diagnostic::{Code, Diagnostic};
use crate::setting::Setting;
use glam::Vec3;

/// The most sections in one list, and the most repeats.
pub const MAX_ENTRIES: usize = 32;

pub const SPACING: Setting = Setting::new("spacing", 20.0, [0.5, 10_000.0]).slider(0.5, 100.0, 0.1).unit("m");
pub const START: Setting = Setting::new("start", 0.0, [-10_000.0, 10_000.0]).slider(0.0, 100.0, 0.1).unit("m");
pub const DISTANCE: Setting = Setting::new("distance", 0.0, [-100.0, 100.0]).slider(-5.0, 10.0, 0.01).unit("m");
pub const HEIGHT: Setting = Setting::new("height", 0.0, [-100.0, 100.0]).slider(-2.0, 10.0, 0.01).unit("m");
pub const BAY_LENGTH: Setting = Setting::new("bay_length", 16.0, [4.0, 200.0]).slider(4.0, 60.0, 0.1).unit("m");
pub const PIER_THICKNESS: Setting = Setting::new("pier_thickness", 2.2, [0.1, 20.0]).slider(0.1, 6.0, 0.05).unit("m");
pub const DECK_DEPTH: Setting = Setting::new("deck_depth", 1.5, [0.3, 10.0]).slider(0.3, 4.0, 0.05).unit("m");

/// The caller's number for one of its materials or meshes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Asset(pub i64);

/// A bit for each kind of span: on the ground, in a cutting, on an embankment, in a tunnel and on a bridge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spans(pub u32);

/// A bit for each level of detail, from the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Details(pub u32);

impl Spans {
    pub const ALL: Self = Self(0b11111);
    pub const EARTHWORKS: Self = Self(0b00111);
    pub const TUNNEL: Self = Self(0b01000);
    pub const BRIDGE: Self = Self(0b10000);
}

impl Default for Spans {
    fn default() -> Self {
        Self::ALL
    }
}

impl Details {
    pub const ALL: Self = Self(0b1111);
}

impl Default for Details {
    fn default() -> Self {
        Self::ALL
    }
}

/// One of the caller's meshes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Model {
    pub mesh: Asset,
    /// Replaces the mesh's own.
    pub material: Option<Asset>,
    /// The corners of a box around it.
    pub bounds: [Vec3; 2],
    pub collides: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Left,
    Right,
    Both,
    Alternating,
    Middle,
    /// Once, at each end that meets no other line.
    Ends,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repeat {
    pub model: Model,
    pub placement: Placement,
    pub spacing: f32,
    /// The offset of the first.
    pub start: f32,
    /// Metres outside the bed's edge, and above the bed or the ground.
    pub distance: f32,
    pub height: f32,
    /// Whether each is stretched to reach the next, as a fence's panel is.
    pub joins_up: bool,
    pub spans: Spans,
    pub details: Details,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BridgeKind {
    Viaduct,
    Girder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bridge {
    pub kind: BridgeKind,
    /// About the metres from one pier to the next.
    pub bay_length: f32,
    pub pier_thickness: f32,
    /// From the bed down to the crown of an arch, or the underside of a girder.
    pub deck_depth: f32,
    /// Of the piers, the abutments and the arches.
    pub material: Option<Asset>,
    /// Of the deck, and of the bands and rings on the masonry.
    pub trim_material: Option<Asset>,
    pub girder_material: Option<Asset>,
    /// Is stretched to stand in for each pier.
    pub pier: Option<Model>,
    /// Parapets and the like.
    pub sections: Vec<Section>,
}

/// The two materials of a portal or a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Masonry {
    pub material: Option<Asset>,
    pub trim_material: Option<Asset>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineStyle {
    pub name: String,
    pub sections: Vec<Section>,
    pub repeats: Vec<Repeat>,
    pub bridge: Option<Bridge>,
    pub portal: Option<Masonry>,
    /// Stands in for the head wall and the wing walls.
    pub portal_model: Option<Model>,
    /// Whether tunnels are lined.
    pub is_lined: bool,
    pub lining_material: Option<Asset>,
    pub wall: Option<Masonry>,
    /// Of the level ground behind a retaining wall.
    pub backfill_material: Option<Asset>,
}

// Every number in a repaired one is finite. With this, two that are the same allocation are equal without being read.
impl Eq for LineStyle {}

fn accept(setting: Setting, value: f32) -> Result<(), String> {
    let sentences = setting.accept(value.into());
    sentences.map(drop).map_err(|problem| format!("its {}", problem.trim_end_matches('.')))
}

/// Reports the parts of one style that are left out.
pub struct StyleChecker<'a> {
    pub style: &'a str,
    pub found: &'a mut Vec<Diagnostic>,
}

impl StyleChecker<'_> {
    /// Returns the entries of a list that can be used. An entry that could not be read is its cause and its fix.
    pub fn sections(&mut self, list: &str, entries: Vec<Result<Section, String>>) -> Vec<Section> {
        self.usable(list, entries, |mut section| section.repair().map(|()| section))
    }

    pub fn repeats(&mut self, entries: Vec<Result<Repeat, String>>) -> Vec<Repeat> {
        self.usable("repeats", entries, |repeat| {
            accept(SPACING, repeat.spacing)?;
            accept(START, repeat.start)?;
            accept(DISTANCE, repeat.distance)?;
            accept(HEIGHT, repeat.height)?;
            Ok(repeat)
        })
    }

    pub fn bridge(&mut self, bridge: Bridge) -> Option<Bridge> {
        let checked = accept(BAY_LENGTH, bridge.bay_length)
            .and_then(|()| accept(DECK_DEPTH, bridge.deck_depth))
            .and_then(|()| accept(PIER_THICKNESS, bridge.pier_thickness))
            .and_then(|()| match bridge.pier_thickness * 2.0 <= bridge.bay_length {
                true => Ok(bridge),
                false => Err("its piers are thicker than half of a bay. Lower pier_thickness".into()),
            });
        checked.map_err(|problem| self.leave_out("bridge", &problem)).ok()
    }

    pub fn leave_out(&mut self, part: &str, cause_and_fix: &str) {
        let message = format!("In the style \"{}\", {part} is left out: {cause_and_fix}.", self.style);
        self.found.push(Diagnostic::new(Code::BadStyle, message));
    }

    fn usable<T>(
        &mut self,
        list: &str,
        entries: Vec<Result<T, String>>,
        check: impl Fn(T) -> Result<T, String>,
    ) -> Vec<T> {
        let mut usable = Vec::new();
        for (index, entry) in entries.into_iter().enumerate() {
            if index == MAX_ENTRIES {
                self.leave_out(
                    &format!("the rest of {list}"),
                    &format!("it has over {MAX_ENTRIES} entries. Remove some"),
                );
                break;
            }
            match entry.and_then(&check) {
                Ok(entry) => usable.push(entry),
                Err(problem) => self.leave_out(&format!("{list}[{index}]"), &problem),
            }
        }
        usable
    }
}
