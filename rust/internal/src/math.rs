//! Scalar formulas shared by the stages. They use only IEEE operations, so every platform gives the same bits.

#[inline(always)]
pub fn lerp(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// `f32::min` without its NaN rule, which costs extra instructions in vector loops.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}

/// Unlike `powi`, this is promised to give the same bits everywhere.
#[inline(always)]
pub fn square(value: f32) -> f32 {
    value * value
}

/// Rises from 0 to 1 as `t` does, with level ends.
#[inline(always)]
pub fn smoothstep(t: f32) -> f32 {
    let t = clamp(t, 0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Rounds to the nearest whole number, ties to even, for magnitudes under 2²². Vectorises on plain SSE2.
#[inline(always)]
pub fn round(value: f32) -> (f32, i32) {
    const SHIFT: f32 = 12_582_912.0;
    let shifted = value + SHIFT;
    (shifted - SHIFT, (shifted.to_bits() as i32).wrapping_sub(SHIFT.to_bits() as i32))
}

pub fn tan_degrees(degrees: f64) -> f64 {
    libm::tan(degrees.to_radians())
}

/// The angle of a rise over run.
pub fn slope_degrees(gradient: f32) -> f32 {
    libm::atanf(gradient).to_degrees()
}

/// Returns the angle of a rise over run that is not negative, to a thousandth of a degree. It vectorises.
/// The polynomial is 4.4.47 of Abramowitz and Stegun.
#[inline(always)]
pub fn atan_degrees(gradient: f32) -> f32 {
    let ratio = min(gradient, 1.0) / max(gradient, 1.0);
    let square = ratio * ratio;
    let series =
        0.999_866 + square * (-0.330_299_5 + square * (0.180_141 + square * (-0.085_133 + square * 0.020_835_1)));
    let degrees = (ratio * series).to_degrees();
    if gradient > 1.0 { 90.0 - degrees } else { degrees }
}

/// Returns the compass bearing of a direction, from 0 up to 360. It is 0 for no direction.
#[inline(always)]
pub fn bearing_degrees(east: f32, north: f32) -> f32 {
    let from_axis = atan_degrees(east.abs() / max(north.abs(), 1e-20));
    let from_north = if north < 0.0 { 180.0 - from_axis } else { from_axis };
    if east < 0.0 && from_north > 1e-4 { 360.0 - from_north } else { from_north }
}

/// Scrambles all 32 bits.
#[inline(always)]
pub fn mix(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// The nearest multiple of `step`. A step too small to matter leaves the height as it is.
#[inline(always)]
pub fn terraced(height: f32, step: f32) -> f32 {
    if step > 1e-6 { (height / step).round_ties_even() * step } else { height }
}

/// Returns a lattice coordinate as its cell and the way across it.
#[inline(always)]
pub fn split(value: f32) -> (i32, f32) {
    let (nearest, cell) = round(value);
    let above = nearest > value;
    (cell - i32::from(above), value - if above { nearest - 1.0 } else { nearest })
}

/// The lesser of two values, with the corner rounded where they are within `softness` of each other.
#[inline(always)]
pub fn soft_min(a: f32, b: f32, softness: f32) -> f32 {
    let overlap = max(softness - (a - b).abs(), 0.0);
    min(a, b) - overlap * overlap / max(4.0 * softness, 1e-20)
}
