//! Random numbers that are functions of a seed and a place, so that no result depends on the order of the work.

use crate::math::mix;

/// What a seed is used for. Each use has numbers of its own, and those with octaves take the next few too.
#[derive(Clone, Copy)]
pub enum Use {
    Broad = 0,
    Hardness = 1,
    MainValleys = 2,
    Lumps = 3,
    Routing = 4,
    ScreePatches = 5,
    PushEast = 6,
    PushSouth = 7,
    Gullies = 10,
    Beds = 20,
    Blocks = 30,
    Bearing = 40,
    Drift = 41,
    Scallops = 45,
    Hummocks = 46,
    Bays = 50,
    Coves = 51,
    Notches = 52,
    Lobes = 60,
    Summits = 61,
    Spurs = 62,
}

impl Use {
    #[inline(always)]
    pub fn of(self, seed: u32) -> u32 {
        stream(seed, self as u32)
    }
}

/// Returns one of the many seeds that a seed stands for.
#[inline(always)]
pub fn stream(seed: u32, number: u32) -> u32 {
    mix(seed.wrapping_add(number.wrapping_mul(0x9e37_79b9)))
}

pub fn folded(seed: i64) -> u32 {
    mix(mix(seed as u32 ^ 0x51ed_270b) ^ (seed >> 32) as u32)
}

#[inline(always)]
pub fn of_cell(seed: u32, x: i32, z: i32) -> u32 {
    mix(seed ^ (x as u32).wrapping_mul(0x2c1b_3c6d) ^ (z as u32).wrapping_mul(0x297a_2d39))
}

/// Returns a number from -1 to 1.
#[inline(always)]
pub fn signed(bits: u32) -> f32 {
    (bits as i32 >> 8) as f32 * (1.0 / 8_388_608.0)
}

/// Returns one of the four bytes as a number from 0 to 1.
#[inline(always)]
pub fn byte(bits: u32, which: u32) -> f32 {
    (bits >> (which * 8) & 255) as i32 as f32 * (1.0 / 255.0)
}
