//! Everything that can be asked of a solved terrain. Maps are computed when they are read, and never kept.

mod change;
mod maps;
mod masks;
mod nearest;
mod picking;
mod preview;
mod raycast;
mod surface;
mod volumes;
mod water;

pub use change::Change;
pub use maps::Sampler;
pub use nearest::NearestRail;
pub use picking::Beam;
pub use preview::Preview;
pub use raycast::Hit;
pub use volumes::Volumes;
