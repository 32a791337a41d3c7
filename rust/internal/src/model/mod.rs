//! What people author, as plain data with its limits and its stored form. No solver and no brush lives here.

pub(crate) mod bricks;
pub mod committed;
mod control_map;
pub mod controls;
pub mod cover;
pub mod diagnostic;
pub mod dressing;
pub mod erosion;
pub mod identity;
pub mod inputs;
pub mod island;
pub mod landform;
pub mod landscape;
pub mod layer;
pub mod map_names;
pub mod profile;
pub mod rail;
pub mod rule;
pub mod spelling;
pub mod station;
pub mod style;
pub mod volume;
pub mod water;
