//! Random numbers that are functions of a seed and a place, so that no result depends on the order of the work.

use crate::math::mix;

/// Returns the seed of one use of a seed.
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
