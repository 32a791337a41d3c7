//! The guarantees that the released tests of `belvedere-core` do not hold in full. Those never change.

extern crate self as belvedere_core;

#[path = "../released_names/mod.rs"]
mod released_names;
pub use released_names::*;

#[allow(dead_code, reason = "the scenes are shared with the released tests, which use the rest")]
#[path = "../../../core/tests/core/scenes.rs"]
mod scenes;

mod alignment;
mod anchors;
mod breaches;
mod drawn;
mod dressing;
mod erosion;
mod fit;
mod golden;
mod horizon;
mod incremental;
mod kept;
mod land;
mod landforms;
mod navigation;
mod networks;
mod props;
mod relief;
mod styles;
mod surface;
mod waivers;
mod water;
mod water_cases;
mod water_scenes;
