//! The settings of erosion, and what a layer remembers of its making.

use super::diagnostic::{Checker, Diagnostic};
use crate::setting::Setting;

pub const AMOUNT: Setting = Setting::new("amount", 1.0, [0.0, 10.0]);
pub const EVAPORATION: Setting = Setting::new("evaporation", 0.02, [0.0, 1.0]).slider(0.0, 1.0, 0.001);
pub const CAPACITY: Setting = Setting::new("capacity", 1.0, [0.0, 100.0]).slider(0.0, 10.0, 0.01);
pub const THERMAL_AMOUNT: Setting = Setting::new("thermal_amount", 0.5, [0.0, 10.0]);
pub const TALUS: Setting = Setting::new("talus_degrees", 42.0, [0.0, 89.0]).slider(0.0, 89.0, 0.1).unit("°");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Erosion {
    pub seed: i64,
    /// How deep water cuts. 0 is none.
    pub amount: f32,
    /// The share of a stream that dries up in a hundredth of the terrain's width.
    pub evaporation: f32,
    /// How much sediment water carries before it drops some.
    pub capacity: f32,
    /// How much of the ground that is steeper than the talus angle slides down. 0 is none.
    pub thermal_amount: f32,
    pub talus_degrees: f32,
    pub version: Version,
}

impl Default for Erosion {
    fn default() -> Self {
        Self {
            seed: 0,
            amount: AMOUNT.initial(),
            evaporation: EVAPORATION.initial(),
            capacity: CAPACITY.initial(),
            thermal_amount: THERMAL_AMOUNT.initial(),
            talus_degrees: TALUS.initial(),
            version: Version::First,
        }
    }
}

/// A released version never changes, so that a layer comes out the same when it is made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    /// Its gullies tend to run along the grid.
    First,
    Second,
}

/// An erosion layer that knows what ground it was made on.
#[derive(Clone, Debug, PartialEq)]
pub struct ErodedLayer {
    /// Its place in the caller's list of layers.
    pub index: usize,
    pub name: String,
    /// How many of the edits lie under it.
    pub edits_under: usize,
    /// A checksum of that ground.
    pub stamp: u32,
}

impl Erosion {
    /// Replaces settings that are out of range, and says so.
    pub fn repair(&mut self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let mut check = Checker { found: &mut found, owner: None };
        check.setting(AMOUNT, &mut self.amount);
        check.setting(EVAPORATION, &mut self.evaporation);
        check.setting(CAPACITY, &mut self.capacity);
        check.setting(THERMAL_AMOUNT, &mut self.thermal_amount);
        check.setting(TALUS, &mut self.talus_degrees);
        found
    }
}
