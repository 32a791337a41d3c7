//! Rails: from the curves that designers draw to solved lines that keep their grade.
//!
//! A line is laid out in plan by itself (`anchoring`, `stops`, `route`, `fairing`, `plan`, `banking`, `course`), and
//! made to keep out of the water (`sounding`, `fording`).
//! Then `meeting` finds where it overlaps others,
//! `heights` solves its profile among them, `structures` chooses its tunnels and bridges, and `findings` reports what
//! could not be had. `network` runs those steps over all lines, and redoes each only where its inputs have changed.

mod anchoring;
mod banking;
mod course;
mod crossing;
mod fairing;
mod findings;
mod fording;
mod height_pins;
mod heights;
mod junctions;
mod line;
mod meeting;
mod meeting_findings;
mod network;
mod plan;
mod route;
mod series;
mod simplify;
mod sounding;
mod spans;
mod station_findings;
mod stops;
mod structures;
mod surface;

pub use junctions::Junction;
pub use line::Line;
pub use network::Network;
pub(crate) use network::{Given, Settings};
pub use spans::{Span, SpanKind, overwrite, spans_of};
pub use stops::points_before_stops;
pub(crate) use structures::headroom_needed;
