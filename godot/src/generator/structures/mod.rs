//! What stands for a terrain's structures in the engine: their meshes and colliders, live or baked.

pub mod baked;
mod bodies;
mod drawn;
mod packed;

pub use bodies::{Bodies, all_triangles, model_triangles};
pub use drawn::{Drawn, Sent};
pub use packed::{Packed, plain_material};
