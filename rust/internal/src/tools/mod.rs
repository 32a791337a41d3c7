//! What changes the model: strokes, erosion, and the records that undo them.
//!
//! Every brush is a [`stroke::Stroke`] on a [`canvas::Canvas`], and is undone by a [`patch::Patch`].

pub mod brush;
pub mod canvas;
pub mod carve;
pub mod cave_stroke;
pub mod draft;
pub mod drainage;
pub mod erosion;
pub mod mask;
pub mod paint;
pub mod patch;
pub mod sculpt;
pub mod stroke;
