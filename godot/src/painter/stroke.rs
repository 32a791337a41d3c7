//! The `TerrainStroke` object.

use crate::aftermath;
use crate::storage::Claim;
use godot::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};

/// One thing that a stroke did.
pub trait Undo {
    fn can_apply(&self, _forward: bool) -> bool {
        true
    }

    /// Does it again (`forward`), or takes it back.
    fn apply(&self, forward: bool);

    /// Whether it is not worth an entry in the history by itself.
    fn is_empty(&self) -> bool {
        false
    }

    fn byte_size(&self) -> usize {
        0
    }
}

impl Undo for Claim {
    fn apply(&self, forward: bool) {
        Self::apply(self, forward);
    }
}

/// The record of one stroke of a [TerrainControlPainter]. It holds only the tiles that the stroke touched.
///
/// Undo a painter's strokes newest first, and redo them oldest first. What other painters have done stays.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct TerrainStroke {
    /// The control layers or the edit layer that it worked on.
    resource: Gd<Resource>,
    steps: Vec<Box<dyn Undo>>,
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
        self.steps.iter().all(|step| step.is_empty())
    }

    /// The bytes of the tiles that it holds.
    #[func]
    fn get_byte_size(&self) -> i64 {
        self.steps.iter().map(|step| step.byte_size() as i64).sum()
    }
}

impl TerrainStroke {
    pub(super) fn of(resource: Gd<Resource>, steps: Vec<Box<dyn Undo>>) -> Gd<Self> {
        Gd::from_object(Self { resource, steps, is_undone: AtomicBool::new(false) })
    }

    fn apply(&self, forward: bool) {
        if self.is_undone.load(Ordering::Relaxed) != forward {
            return;
        }
        if !self.steps.iter().all(|step| step.can_apply(forward)) {
            return godot_error!(
                "The stroke was made at another resolution, so it was left as it is. Set that resolution again first."
            );
        }
        aftermath::hold(|| {
            match forward {
                true => self.steps.iter().for_each(|step| step.apply(true)),
                false => self.steps.iter().rev().for_each(|step| step.apply(false)),
            }
            self.is_undone.store(!forward, Ordering::Relaxed);
            aftermath::emit_changed(&self.resource);
        });
    }
}
