//! Grids of cells that noise and relief are laid out on, for a batch of places at a time.

use super::chance::{byte, of_cell};
use super::spots::{Row, Spots, row};
use crate::grid::TILE;
use crate::math::round;
use crate::noise::perlin_in_cell;

pub const CORNERS: [[i32; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

/// A grid at its own angle, so that no two octaves line up with each other or with the terrain.
pub struct Cells {
    seed: u32,
    /// Its X axis, divided by the side of a cell.
    axis: [f32; 2],
}

/// One corner of the cells that some places lie in.
pub struct Corner {
    pub chances: [u32; TILE],
    /// From the corner to each place, in cells.
    pub offsets: [Row; 2],
}

impl Cells {
    #[inline(always)]
    pub fn new(seed: u32, side: f32) -> Self {
        let [cosine, sine] = circle(byte(seed, 0));
        Self { seed, axis: [cosine / side, sine / side] }
    }

    /// Returns places or directions in its own axes, counted in cells.
    #[inline(always)]
    pub fn turned(&self, [xs, zs]: [&Row; 2]) -> [Row; 2] {
        let [cosine, sine] = self.axis;
        [row!(|i| xs[i] * cosine + zs[i] * sine), row!(|i| zs[i] * cosine - xs[i] * sine)]
    }

    #[inline(always)]
    pub fn locate(&self, places: [&Row; 2]) -> Spots {
        let [xs, zs] = self.turned(places);
        Spots::new(&xs, &zs)
    }

    #[inline(always)]
    pub fn corner(&self, spots: &Spots, [right, below]: [i32; 2]) -> Corner {
        let chances = match spots.shared_node() {
            Some([column, row]) => [of_cell(self.seed, column + right, row + below); TILE],
            None => row!(|i| of_cell(self.seed, spots.columns[i] + right, spots.rows[i] + below)),
        };
        Corner { chances, offsets: [row!(|i| spots.across[i] - right as f32), row!(|i| spots.down[i] - below as f32)] }
    }
}

/// Returns Perlin noise with bumps of a size. It is mostly between -0.5 and 0.5.
#[inline(always)]
pub fn noise(places: [&Row; 2], seed: u32, size: f32) -> Row {
    let [xs, zs] = Cells::new(seed, size).turned(places);
    let [east, south] = [byte(seed, 1), byte(seed, 2)];
    let spots = Spots::new(&row!(|i| xs[i] + east), &row!(|i| zs[i] + south));
    match spots.shared_node() {
        Some(cell) => row!(|i| perlin_in_cell(seed, cell, spots.across[i], spots.down[i])),
        None => row!(|i| perlin_in_cell(seed, [spots.columns[i], spots.rows[i]], spots.across[i], spots.down[i])),
    }
}

/// Returns nearly the cosine and the sine of a number of whole turns.
#[inline(always)]
pub fn circle(turns: f32) -> [f32; 2] {
    [sine(turns + 0.25), sine(turns)]
}

#[inline(always)]
fn sine(turns: f32) -> f32 {
    let within = turns - round(turns).0;
    let parabola = within * (8.0 - 16.0 * within.abs());
    parabola * (0.775 + 0.225 * parabola.abs())
}
