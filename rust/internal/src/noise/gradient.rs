//! Perlin and simplex noise. Gradients come from arithmetic on a hash, not from a table, so the loops vectorise.

use super::Octave;
use crate::grid::{TILE, Tile};
use crate::math::{lerp, max, mix, split};

#[inline(always)]
fn fade(t: f32) -> f32 {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// A direction of nearly unit length: polynomial sine and cosine over a half turn, and a sign.
#[inline(always)]
fn gradient(seed: u32, x: i32, z: i32) -> (f32, f32) {
    let hash = mix(seed ^ (x as u32).wrapping_mul(0x1dde_90c9) ^ (z as u32).wrapping_mul(0x43c4_2e4d));
    let t = (hash as i32 >> 8) as f32 * (1.0 / 8_388_608.0);
    let square = t * t;
    (t * (1.5 - 0.5 * square), f32::from_bits((1.0 - square).to_bits() | (hash << 31)))
}

/// Along one lattice row, the noise is `level + rise * dz`.
#[inline(always)]
fn lattice_row(seed: u32, x: i32, z: i32, across: f32) -> (f32, f32) {
    let left = gradient(seed, x, z);
    let right = gradient(seed, x + 1, z);
    let share = fade(across);
    (lerp(left.0 * across, right.0 * (across - 1.0), share), lerp(left.1, right.1, share))
}

#[inline(always)]
pub fn perlin(seed: u32, x: f32, z: f32) -> f32 {
    let (column, across) = split(x);
    let (row, down) = split(z);
    perlin_in_cell(seed, [column, row], across, down)
}

/// In a loop over places that share a cell, the work on its corners is done once.
#[inline(always)]
pub fn perlin_in_cell(seed: u32, [column, row]: [i32; 2], across: f32, down: f32) -> f32 {
    let near = lattice_row(seed, column, row, across);
    let far = lattice_row(seed, column, row + 1, across);
    lerp(near.0 + near.1 * down, far.0 + far.1 * (down - 1.0), fade(down))
}

/// Perlin noise on a grid. All that depends on X is worked out once for each lattice row, which leaves three
/// multiplications a sample.
#[inline(always)]
pub fn perlin_grid(
    octave: &Octave,
    xs: &[f32; TILE],
    zs: &[f32; TILE],
    out: &mut Tile<f32>,
    add: impl Fn(f32, f32) -> f32,
) {
    let mut columns = [0; TILE];
    let mut across = [0.0; TILE];
    let mut rows = [0; TILE];
    let mut down = [0.0; TILE];
    let mut shares = [0.0; TILE];
    for i in 0..TILE {
        (columns[i], across[i]) = split(octave.locate(xs[i], 0));
        (rows[i], down[i]) = split(octave.locate(zs[i], 1));
        shares[i] = fade(down[i]);
    }
    // These hold the lattice rows on both sides of a band of samples, and the gaps between the two.
    let mut level = [0.0; TILE];
    let mut rise = [0.0; TILE];
    let mut far_level = [0.0; TILE];
    let mut far_rise = [0.0; TILE];
    let mut level_gap = [0.0; TILE];
    let mut rise_gap = [0.0; TILE];
    let mut loaded = i32::MIN;
    let mut start = 0;
    for band in rows.chunk_by(|a, b| a == b) {
        // Moving on by one row reuses the far row as the near one.
        for row in band[0] + i32::from(band[0] == loaded + 1)..band[0] + 2 {
            for x in 0..TILE {
                level[x] = far_level[x];
                rise[x] = far_rise[x];
                (far_level[x], far_rise[x]) = lattice_row(octave.seed, columns[x], row, across[x]);
            }
        }
        let end = (start + band.len()).min(TILE);
        for x in 0..TILE {
            level_gap[x] = far_level[x] - far_rise[x] - level[x];
            rise_gap[x] = far_rise[x] - rise[x];
        }
        for z in start..end {
            let down = down[z];
            let share = shares[z];
            let sums = &mut out[z];
            for x in 0..TILE {
                sums[x] = add(sums[x], (level[x] + rise[x] * down) + share * (level_gap[x] + rise_gap[x] * down));
            }
        }
        loaded = band[0];
        start = end;
    }
}

#[inline(always)]
fn simplex_corner(seed: u32, column: i32, row: i32, x: f32, z: f32) -> f32 {
    let (along_x, along_z) = gradient(seed, column, row);
    let reach = max(0.5 - x * x - z * z, 0.0);
    (reach * reach) * (reach * reach) * (along_x * x + along_z * z)
}

#[inline(always)]
pub fn simplex(seed: u32, x: f32, z: f32) -> f32 {
    const SKEW: f32 = 0.366_025_4;
    const UNSKEW: f32 = 0.211_324_87;
    /// Simplex cells are smaller than Perlin's; this makes one frequency give hills of one size.
    const FREQUENCY_SCALE: f32 = 0.62;
    /// This gives it the deviation that the other kinds have.
    const AMPLITUDE: f32 = 46.0;
    let x = x * FREQUENCY_SCALE;
    let z = z * FREQUENCY_SCALE;
    let skew = (x + z) * SKEW;
    let (column, across) = split(x + skew);
    let (row, down) = split(z + skew);
    let unskew = (across + down) * UNSKEW;
    let x = across - unskew;
    let z = down - unskew;
    let step_x = i32::from(x > z);
    let step_z = i32::from(x <= z);
    let first = simplex_corner(seed, column, row, x, z);
    let second =
        simplex_corner(seed, column + step_x, row + step_z, x - step_x as f32 + UNSKEW, z - step_z as f32 + UNSKEW);
    let third = simplex_corner(seed, column + 1, row + 1, x + (2.0 * UNSKEW - 1.0), z + (2.0 * UNSKEW - 1.0));
    (first + second + third) * AMPLITUDE
}
