//! Generated land, as functions of a seed and a place.
//!
//! Sculpting is stored on top of this ground, so no constant or order of operations here may change once released.

mod cells;
mod chance;
mod coast;
mod country;
mod deposits;
mod forms;
mod laid;
mod plane;
mod ranges;
mod relief;
mod spine;
mod spots;
mod streams;
mod survey;

pub(crate) use country::Country;
pub(crate) use forms::Forms;
pub(crate) use laid::{Laid, Outline};
pub(crate) use relief::Patch;
pub(crate) use spots::Row;
pub(crate) use survey::Survey;
