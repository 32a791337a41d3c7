//! Everything that can be asked of a solved terrain. Maps are computed when they are read, and only the shape of the ground is kept.

pub(crate) mod block;
mod change;
pub mod color;
mod footing;
mod maps;
mod masks;
mod nearest;
mod picking;
mod preview;
mod raycast;
pub(crate) mod rules;
mod staleness;
mod surface;
mod swatch;
pub mod textures;
mod volumes;
mod water;
mod wetness;

pub use change::Change;
pub use maps::Sampler;
pub(crate) use maps::in_blocks;
pub use nearest::NearestRail;
pub use picking::Beam;
pub use preview::Preview;
pub use raycast::Hit;
pub(crate) use staleness::Staleness;
pub use volumes::Volumes;
