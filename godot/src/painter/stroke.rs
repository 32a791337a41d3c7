//! The `TerrainStroke` object.

use super::editing::Edited;
use super::paint::Painted;
use crate::aftermath;
use crate::storage::Claim;
use godot::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};

pub enum Record {
    Paint(Box<Painted>),
    Layer(Box<Edited>),
}

impl Record {
    /// Returns false if it could not be applied, and has done nothing.
    fn apply(&self, forward: bool) -> bool {
        match self {
            Self::Paint(painted) => painted.apply(forward),
            Self::Layer(edited) => edited.apply(forward),
        }
    }
}

/// The record of one stroke of a [TerrainControlPainter]. It holds only the tiles that the stroke touched.
///
/// Undo a painter's strokes newest first, and redo them oldest first. What other painters have done stays.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct TerrainStroke {
    record: Record,
    claim: Option<Claim>,
    is_undone: AtomicBool,
}

#[godot_api]
impl TerrainStroke {
    /// Puts back what was there before the stroke, and takes away whatever it had to create.
    #[func]
    pub fn undo(&self) {
        self.apply(false);
    }

    /// Paints the stroke again.
    #[func]
    fn redo(&self) {
        self.apply(true);
    }

    /// Whether the stroke changed nothing.
    #[func]
    fn is_empty(&self) -> bool {
        self.claim.is_none()
            && match &self.record {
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
    pub(super) fn of(record: Record, claim: Option<Claim>) -> Gd<Self> {
        Gd::from_object(Self { record, claim, is_undone: AtomicBool::new(false) })
    }

    fn apply(&self, forward: bool) {
        if self.is_undone.load(Ordering::Relaxed) != forward {
            return;
        }
        aftermath::hold(|| {
            if forward {
                self.claim.iter().for_each(|claim| claim.apply(true));
            }
            if !self.record.apply(forward) {
                return;
            }
            self.is_undone.store(!forward, Ordering::Relaxed);
            if !forward {
                self.claim.iter().for_each(|claim| claim.apply(false));
            }
        });
    }
}
