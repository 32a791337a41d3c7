//! The `TerrainErosion` resource.

use crate::hints::slider;
use belvedere_internal::model::erosion::{self, Erosion, Version};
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
    /// Which method erodes. The second has no bias along the grid. The first is kept so that its results never change.
    #[export(enum = (First = 1, Second = 2))]
    #[init(val = 1)]
    version: i32,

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
            version: if self.version >= 2 { Version::Second } else { Version::First },
        }
    }

    /// Returns what a layer has to keep, to be made again.
    pub fn making(&self) -> Making {
        let Self { seed, mask, version, amount, evaporation, capacity, thermal_amount, talus_degrees, base: _ } = self;
        let numbers = [amount, evaporation, capacity, thermal_amount, talus_degrees].map(|number| number.to_bits());
        Making { seed: *seed, mask: mask.into(), version: *version, numbers, stamp: 0 }
    }
}

/// The properties of an erosion that are floats.
const NUMBERS: [&str; 5] = ["amount", "evaporation", "capacity", "thermal_amount", "talus_degrees"];

/// The settings that an erosion layer was made with, and the stamp of the ground that it was made on.
#[derive(Clone, PartialEq)]
pub struct Making {
    seed: i64,
    mask: String,
    version: i32,
    /// Their bits, so that NaN equals itself.
    numbers: [u64; NUMBERS.len()],
    pub stamp: u32,
}

impl Making {
    pub fn settings(&self) -> Gd<TerrainErosion> {
        let [amount, evaporation, capacity, thermal_amount, talus_degrees] = self.numbers.map(f64::from_bits);
        let Self { seed, version, .. } = *self;
        let mask = GString::from(&self.mask);
        Gd::from_init_fn(|base| TerrainErosion {
            seed,
            mask,
            version,
            amount,
            evaporation,
            capacity,
            thermal_amount,
            talus_degrees,
            base,
        })
    }

    pub fn store(&self) -> VarDictionary {
        let mut stored = vdict! { "version" => self.version, "seed" => self.seed, "mask" => self.mask.as_str(), "ground" => self.stamp };
        for (name, bits) in NUMBERS.into_iter().zip(self.numbers) {
            stored.set(name, f64::from_bits(bits));
        }
        stored
    }

    /// Returns `None` if anything is missing, as in a layer that was not eroded.
    pub fn restore(stored: &VarDictionary) -> Option<Self> {
        let mut numbers = [0; NUMBERS.len()];
        for (bits, name) in numbers.iter_mut().zip(NUMBERS) {
            *bits = stored.get(name)?.try_to_relaxed::<f64>().ok()?.to_bits();
        }
        Some(Self {
            seed: stored.get("seed")?.try_to().ok()?,
            mask: stored.get("mask")?.try_to().ok()?,
            version: stored.get("version")?.try_to().ok()?,
            numbers,
            stamp: stored.get("ground")?.try_to().ok()?,
        })
    }
}
