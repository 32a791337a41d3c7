//! The `TerrainErosion` resource.

use crate::hints::slider;
use belvedere_internal::tools::erosion;
use belvedere_internal::tools::erosion::Erosion;
use godot::prelude::*;

/// Settings for [method TerrainGenerator.erode]. The same settings give the same result on every machine.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainErosion {
    /// Picks the course of the streams.
    #[export(range = (0.0, 9999.0, 1.0, or_greater, or_less))]
    seed: i64,
    /// The name of a mask. Only the ground under it is changed. When empty, all of it is.
    #[export]
    pub mask: GString,

    /// How deep water cuts. 0 is none.
    #[export_group(name = "Hydraulic")]
    #[export]
    #[var(hint = RANGE, hint_string = slider(erosion::AMOUNT))]
    #[init(val = erosion::AMOUNT.default)]
    amount: f64,
    /// The share of a stream that dries up in a hundredth of the terrain's width. More gives shorter valleys.
    #[export]
    #[var(hint = RANGE, hint_string = slider(erosion::EVAPORATION))]
    #[init(val = erosion::EVAPORATION.default)]
    evaporation: f64,
    /// How much sediment water carries. Less fills the valley floors.
    #[export]
    #[var(hint = RANGE, hint_string = slider(erosion::CAPACITY))]
    #[init(val = erosion::CAPACITY.default)]
    capacity: f64,

    /// How much of the ground that is steeper than [member talus_degrees] slides down. 0 is none.
    #[export_group(name = "Thermal")]
    #[export]
    #[var(hint = RANGE, hint_string = slider(erosion::THERMAL_AMOUNT))]
    #[init(val = erosion::THERMAL_AMOUNT.default)]
    thermal_amount: f64,
    /// The steepest slope that loose ground keeps.
    #[export]
    #[var(hint = RANGE, hint_string = slider(erosion::TALUS))]
    #[init(val = erosion::TALUS.default)]
    talus_degrees: f64,
    base: Base<Resource>,
}

impl TerrainErosion {
    pub fn read(&self) -> Erosion {
        Erosion {
            seed: self.seed,
            amount: self.amount as f32,
            evaporation: self.evaporation as f32,
            capacity: self.capacity as f32,
            thermal_amount: self.thermal_amount as f32,
            talus_degrees: self.talus_degrees as f32,
        }
    }
}
