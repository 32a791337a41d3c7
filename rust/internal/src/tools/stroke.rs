//! What every brush does between going down and coming up.

use super::brush::Brush;
use super::canvas::Canvas;
use glam::DVec3;

/// The canvas holds as much as one can, so the brush did not get to where it was sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CanvasFull;

/// A stroke must be given the canvas that it began on, with no changes but its own. A [`super::draft::Draft`] sees to
/// that when others work there too.
pub trait Stroke: Send {
    type Canvas: Canvas;

    /// Moves the brush to a position, and works on all that it passes. A brush that lies on the ground ignores Y.
    fn extend(
        &mut self,
        canvas: &mut Self::Canvas,
        brush: &Brush,
        position: DVec3,
        pressure: f32,
    ) -> Result<(), CanvasFull>;

    /// Keeps the brush where it is for a time, which only brushes that build up notice.
    fn hold(&mut self, _canvas: &mut Self::Canvas, _brush: &Brush, _seconds: f64) {}

    /// Makes the next position start a new line.
    fn lift(&mut self);
}
