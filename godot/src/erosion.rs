//! The `TerrainErosion` resource.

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
    #[export(range = (0.0, 10.0, 0.01))]
    #[init(val = 1.0)]
    amount: f64,
    /// The share of a stream that dries up in a hundredth of the terrain's width. More gives shorter valleys.
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = 0.02)]
    evaporation: f64,
    /// How much sediment water carries. Less fills the valley floors.
    #[export(range = (0.0, 10.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    capacity: f64,

    /// How much of the ground that is steeper than [member talus_degrees] slides down. 0 is none.
    #[export_group(name = "Thermal")]
    #[export(range = (0.0, 10.0, 0.01))]
    #[init(val = 0.5)]
    thermal_amount: f64,
    /// The steepest slope that loose ground keeps.
    #[export(range = (0.0, 89.0, 0.1, degrees))]
    #[init(val = 42.0)]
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
