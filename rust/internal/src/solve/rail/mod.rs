//! Rails: from the curves that designers draw to solved lines that keep their grade.
//!
//! `route` joins stubs and fills gaps, `plan` samples the result by arc length, `meeting` finds where beds overlap,
//! `profile` solves the heights, `spans` chooses tunnels and bridges, and `network` runs them in order over all rails.

mod fit;
mod line;
mod meeting;
mod network;
mod plan;
mod profile;
mod route;
mod simplify;
mod spans;

pub use line::Line;
pub use network::Network;
pub(crate) use spans::{Face, Reach};
pub use spans::{Span, SpanKind};

/// Two beds whose heights differ by no more than this count as one, in metres.
pub(crate) const BED_TOLERANCE: f32 = 0.02;
