//! Keeps one stroke apart from whatever else changes the same map or layer while it is open.
//!
//! A brush works from the state in which it found things, so it must never see another's changes, or it would paint
//! over them with that older state. While it is alone it works on the shared state directly. Once someone else has
//! written there it goes on in a copy of its own, and each step is carried over by a three-way merge.

use super::canvas::Canvas;
use crate::grid::Overlap;

#[derive(Clone)]
pub struct Draft<T> {
    /// What the shared state would be without this stroke.
    without_stroke: T,
    /// The shared state as this stroke last left it.
    last_seen: T,
    /// What the shared state would be with this stroke alone, once that is something else.
    stroke_alone: Option<T>,
}

impl<T: Canvas> Draft<T> {
    pub fn new(shared: &T) -> Self {
        Self { without_stroke: shared.clone(), last_seen: shared.clone(), stroke_alone: None }
    }

    /// Lets the brush take one step, and shows it in the shared state.
    pub fn step(&mut self, shared: &mut T, brush: impl FnOnce(&mut T)) {
        self.catch_up(shared);
        match &mut self.stroke_alone {
            None => brush(shared),
            Some(stroke_alone) => {
                let before_step = stroke_alone.clone();
                brush(stroke_alone);
                // A map that was resized under the stroke no longer takes it.
                shared.merge_change(&before_step, stroke_alone, Overlap::Paints);
            }
        }
        self.last_seen = shared.clone();
    }

    /// Returns what the shared state would be without this stroke, which is what undoing it leads to.
    pub fn finish(mut self, shared: &T) -> T {
        self.catch_up(shared);
        self.without_stroke
    }

    fn catch_up(&mut self, shared: &T) {
        if *shared != self.last_seen {
            self.stroke_alone.get_or_insert_with(|| self.last_seen.clone());
            self.without_stroke.merge_change(&self.last_seen, shared, Overlap::Paints);
        }
    }
}
