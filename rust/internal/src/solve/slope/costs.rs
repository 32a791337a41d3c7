//! Heights as integers, and the cost of each edge between two samples: the most that it may rise.

use super::{Padded, SIDE};
use crate::math::{min, round};

/// Integer steps in a metre. `MAX_HEIGHT` is chosen so that a height plus a cost fits an `i32`.
pub const UNITS: f32 = 32_768.0;
const MAX_COST: f32 = 1_073_741_824.0;

/// The costs of the edges that start in one row. `anti[x]` joins `x + 1` in this row to `x` in the next.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Edges {
    pub east: [i32; SIDE],
    pub south: [i32; SIDE],
    pub diagonal: [i32; SIDE],
    pub anti: [i32; SIDE],
}

#[derive(bytemuck::Zeroable)]
pub struct Costs {
    pub rows: [Edges; SIDE],
    /// 0 when the first row stands for all, else 1.
    pub stride: usize,
}

impl Costs {
    #[inline(always)]
    pub fn row(&self, z: usize) -> &Edges {
        &self.rows[z * self.stride]
    }
}

#[inline(always)]
fn quantize(metres: f32) -> i32 {
    let (whole, count) = round(metres);
    count * UNITS as i32 + round((metres - whole) * UNITS).1
}

#[inline(always)]
pub fn quantize_all(from: &Padded<f32>, to: &mut Padded<i32>) {
    for (units, &metres) in to.as_flattened_mut().iter_mut().zip(from.as_flattened()) {
        *units = quantize(metres);
    }
}

/// Returns the cost of an edge that may rise this many metres. It is two units short, which covers the rounding of
/// the heights at both ends, and is never zero.
#[inline(always)]
pub fn limit_cost(rise: f32) -> i32 {
    (quantize(min(rise, MAX_COST / UNITS)) - 2).max(1)
}

/// Fills in the edges from column `x + FROM` of row `a` to column `x + TO` of row `b`.
#[inline(always)]
pub fn edge_costs<const FROM: usize, const TO: usize>(
    out: &mut [i32; SIDE],
    [a, b]: [usize; 2],
    (limits, at_45_degrees): (&Padded<i32>, i32),
    former: &Padded<i32>,
    settled: Option<&Padded<i32>>,
) {
    let out = &mut out[..SIDE - 1];
    for (x, cost) in out.iter_mut().enumerate() {
        let limit = limits[a][x + FROM].max(limits[b][x + TO]);
        *cost = limit.min((former[a][x + FROM] - former[b][x + TO]).abs().max(at_45_degrees));
    }
    if let Some(settled) = settled {
        for (x, cost) in out.iter_mut().enumerate() {
            *cost = (*cost).max((settled[a][x + FROM] - settled[b][x + TO]).abs());
        }
    }
}
