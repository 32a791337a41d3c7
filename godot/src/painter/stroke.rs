//! The `TerrainStroke` object.

use super::editing::Edited;
use super::paint::Painted;
use godot::prelude::*;

pub enum Record {
    Paint(Box<Painted>),
    Layer(Box<Edited>),
}

impl Record {
    fn apply(&self, forward: bool) {
        match self {
            Self::Paint(painted) => painted.apply(forward),
            Self::Layer(edited) => edited.apply(forward),
        }
    }
}

/// The record of one stroke of a [TerrainControlPainter]. It holds only the tiles that the stroke touched.
///
/// Undo strokes newest first, and redo them oldest first.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct TerrainStroke {
    record: Record,
}

#[godot_api]
impl TerrainStroke {
    /// Puts back what was there before the stroke, and takes away whatever it had to create.
    #[func]
    pub fn undo(&self) {
        self.record.apply(false);
    }

    /// Paints the stroke again.
    #[func]
    fn redo(&self) {
        self.record.apply(true);
    }

    /// Whether the stroke changed nothing.
    #[func]
    fn is_empty(&self) -> bool {
        match &self.record {
            Record::Paint(painted) => painted.is_empty(),
            Record::Layer(edited) => edited.is_empty(),
        }
    }

    /// The bytes of the tiles that it holds.
    #[func]
    fn get_byte_size(&self) -> i64 {
        match &self.record {
            Record::Paint(painted) => painted.byte_size() as i64,
            Record::Layer(edited) => edited.byte_size() as i64,
        }
    }
}

impl TerrainStroke {
    pub(super) fn of(record: Record) -> Gd<Self> {
        Gd::from_object(Self { record })
    }
}
