//! Rails: from the curves that designers draw to solved lines that keep their grade.
//!
//! A line is laid out in plan by itself (`route`, `plan`, `course`). Then `meeting` finds where it overlaps others,
//! `heights` solves its profile among them, `structures` chooses its tunnels and bridges, and `findings` reports what
//! could not be had. `network` runs those steps over all lines, and redoes each only where its inputs have changed.

mod course;
mod findings;
mod heights;
mod line;
mod meeting;
mod network;
mod plan;
mod route;
mod simplify;
mod spans;
mod structures;

pub(crate) use heights::LEVEL_CROSSING;
pub use line::Line;
pub use network::Network;
pub(crate) use network::{Given, Settings};
pub use spans::{Span, SpanKind, overwrite};
pub(crate) use structures::headroom_needed;
