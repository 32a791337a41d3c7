//! What changes the model: strokes, erosion, and the records that undo them.

pub mod brush;
pub mod carve;
pub mod draft;
pub mod erosion;
pub mod layer_patch;
pub mod mask;
pub mod paint;
pub mod sculpt;
