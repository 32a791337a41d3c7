//! What a constraint asks of the ground: a pad or a ribbon.
//!
//! Earthworks, slope waivers, bores, audits, levels of detail, masks and change reports know a constraint only by its
//! footprint, and find footprints only through the one index here.

mod index;
mod pad;
mod ribbon;

pub use index::{Difference, Footprints};
pub use pad::{Outline, Pad};
pub use ribbon::{Culvert, CulvertMouth, End, Face, GroundRun, Ribbon};
pub(crate) use ribbon::{runs, runs_where};

use super::memo::{Memo, Stamp};
use crate::geometry::Area;
use crate::grid::Lattice;
use crate::model::diagnostic::Subject;
use glam::DVec2;

/// Two beds whose heights differ by no more than this count as one, in metres.
pub const BED_TOLERANCE: f32 = 0.02;
/// Likewise for pads.
pub const PAD_TOLERANCE: f32 = 0.0005;
/// The built-in masks fall from 1 to 0 over this many metres beyond a bed or a yard.
pub const MASK_FADE: f64 = 1.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Footprint {
    /// The node that diagnostics about it lead to.
    pub subject: Subject,
    pub name: String,
    pub groups: Vec<String>,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Pad(Memo<Pad>),
    Ribbon(Memo<Ribbon>),
}

/// Which way a footprint may move the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Holds,
    OnlyCuts,
    OnlyFills,
}

impl Footprint {
    /// Stays the same while its shape does, whatever happens to its name or its place in the list.
    pub fn stamp(&self) -> Stamp {
        match &self.shape {
            Shape::Pad(pad) => pad.stamp(),
            Shape::Ribbon(ribbon) => ribbon.stamp(),
        }
    }

    pub fn pad(&self) -> Option<&Memo<Pad>> {
        if let Shape::Pad(pad) = &self.shape { Some(pad) } else { None }
    }

    pub fn ribbon(&self) -> Option<&Memo<Ribbon>> {
        if let Shape::Ribbon(ribbon) = &self.shape { Some(ribbon) } else { None }
    }

    /// Returns an area that holds all that it has any effect on.
    pub fn area(&self, lattice: &Lattice) -> Area {
        match &self.shape {
            Shape::Pad(pad) => pad.reach(lattice),
            Shape::Ribbon(ribbon) => ribbon.plan.area.grow(ribbon.reach(lattice)),
        }
    }

    /// Returns the metres from its edge to a position, negative inside. It is infinite for one that pins no ground.
    pub fn distance(&self, position: DVec2) -> f64 {
        match &self.shape {
            Shape::Pad(pad) => pad.distance(position),
            Shape::Ribbon(ribbon) if ribbon.pins_ground() => ribbon.distance(position),
            Shape::Ribbon(_) => f64::INFINITY,
        }
    }

    /// Whether it is in a group. With none named, every footprint is.
    pub fn is_in(&self, group: Option<&str>) -> bool {
        group.is_none_or(|group| self.groups.iter().any(|name| name == group))
    }

    /// Names it in a message.
    pub fn title(&self) -> String {
        match self.subject {
            Subject::Rail(_) => format!("rail \"{}\"", self.name),
            Subject::Station(_) => format!("station \"{}\"", self.name),
        }
    }
}
