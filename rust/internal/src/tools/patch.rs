//! The undo record of a stroke.

use super::canvas::Canvas;
use crate::grid::Overlap;

/// Takes a canvas from one state to another and back, holding only the parts that differ.
#[derive(Clone, Debug)]
pub struct Patch<C: Canvas> {
    /// `None` when nothing differs.
    difference: Option<Difference<C>>,
}

#[derive(Clone, Debug)]
struct Difference<C: Canvas> {
    parts: C::Parts,
    before: C,
    after: C,
}

impl<C: Canvas> Patch<C> {
    pub fn between(before: &C, after: &C) -> Self {
        let difference = C::differing_parts(before, after).map(|parts| Difference {
            before: before.excerpt(&parts),
            after: after.excerpt(&parts),
            parts,
        });
        Self { difference }
    }

    pub fn is_empty(&self) -> bool {
        self.difference.is_none()
    }

    pub fn byte_size(&self) -> usize {
        self.difference.as_ref().map_or(0, |difference| difference.before.bytes_held() + difference.after.bytes_held())
    }

    /// Whether a canvas is laid out as it was on one side of the patch. It is not if it has been resized since.
    pub fn fits(&self, canvas: &C) -> bool {
        let is_like_a_side = |difference: &Difference<C>| {
            canvas.is_laid_out_like(&difference.before) || canvas.is_laid_out_like(&difference.after)
        };
        self.difference.as_ref().is_none_or(is_like_a_side)
    }

    /// Puts back the state after (`forward`) or before. Returns false, and does nothing, unless it fits.
    pub fn apply(&self, canvas: &mut C, forward: bool) -> bool {
        let Some(Difference { parts, before, after }) = &self.difference else { return true };
        let fits = self.fits(canvas);
        if fits {
            canvas.paste(if forward { after } else { before }, parts);
        }
        fits
    }

    /// Like [`Self::apply`], but keeps what others have done since, in the same parts too. Heights add up, so each
    /// call must go the other way from the last.
    pub fn apply_among_others(&self, canvas: &mut C, forward: bool) -> bool {
        let Some(Difference { before, after, .. }) = &self.difference else { return true };
        match forward {
            true => canvas.merge_change(before, after, Overlap::Paints),
            false => canvas.merge_change(after, before, Overlap::Yields),
        }
    }
}
