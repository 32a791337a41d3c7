//! Everything that can be asked of a solved terrain. Maps are computed when they are read, and never kept.

pub(crate) mod change;
pub(crate) mod distance;
mod maps;
mod raycast;
mod surface;
mod volumes;

pub use distance::NearestRail;
pub use maps::{Map, Sampler};
pub use raycast::Hit;
pub use volumes::Volumes;
