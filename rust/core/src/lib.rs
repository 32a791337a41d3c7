//! Terrain solved from noise, paint, rails and stations. Knows nothing of any engine.
//!
//! Describe the world in [`Inputs`], call [`Terrain::build`], then query the [`Terrain`] or draw it through a
//! [`view::View`]. Passing the previous terrain to the next build redoes only what changed, and gives the same
//! bits as building afresh. Parallel work runs on the current rayon pool.
//!
//! `IVec2` counts samples or pixels. `DVec2` and `DVec3` are metres in the terrain's local space, where the grid
//! is centred on the origin. The `y` of a 2D vector runs along local Z.

pub mod cave;
pub mod codec;
pub mod diagnostic;
pub mod draft;
mod earthworks;
pub mod edit;
pub mod erosion;
pub mod grid;
pub mod identity;
pub mod inputs;
mod math;
pub mod monitor;
pub mod natural;
pub mod noise;
pub mod paint;
pub mod query;
pub mod rail;
pub mod scatter;
pub mod simd;
mod slope;
pub mod station;
mod terrain;
pub mod view;

pub use glam;
pub use inputs::Inputs;
pub use terrain::{BuildError, Change, Terrain};
