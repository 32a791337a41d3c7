//! Reads smooth values between the nodes of a grid, for a batch of places at a time.

use crate::grid::{Grid, TILE};
use crate::math::split;
use glam::ivec2;

/// One value for each of a batch of places. Kernels work on these, so that they vectorise.
pub type Row = [f32; TILE];
/// The four rows of four values around each place.
pub type Taps = [[Row; 4]; 4];

/// Makes a row from a function of the place in it. Unlike `array::from_fn`, this is sure to be inlined into a kernel.
macro_rules! row {
    (|$index:ident| $value:expr) => {{
        let mut row = [Default::default(); $crate::grid::TILE];
        for ($index, out) in row.iter_mut().enumerate() {
            *out = $value;
        }
        row
    }};
}
pub(super) use row;

/// A batch of places on a grid: the node before each, and the way from there to the next.
pub struct Spots {
    pub columns: [i32; TILE],
    pub rows: [i32; TILE],
    pub across: Row,
    pub down: Row,
    has_one_node: bool,
}

impl Spots {
    /// Takes places that are counted in nodes.
    #[inline(always)]
    pub fn new(xs: &Row, zs: &Row) -> Self {
        let mut spots =
            Self { columns: [0; TILE], rows: [0; TILE], across: [0.0; TILE], down: [0.0; TILE], has_one_node: false };
        for i in 0..TILE {
            (spots.columns[i], spots.across[i]) = split(xs[i]);
            (spots.rows[i], spots.down[i]) = split(zs[i]);
        }
        let differences = (0..TILE).map(|i| (spots.columns[i] ^ spots.columns[0]) | (spots.rows[i] ^ spots.rows[0]));
        spots.has_one_node = differences.fold(0, |all, bits| all | bits) == 0;
        spots
    }

    /// Returns the node of every place, if that is the same one.
    #[inline(always)]
    pub fn shared_node(&self) -> Option<[i32; 2]> {
        self.has_one_node.then_some([self.columns[0], self.rows[0]])
    }

    /// Returns some values for each place, which `read` gives for its node.
    ///
    /// Places in a row mostly share their node with the last. So each is read once, and written to a whole stretch.
    #[inline(always)]
    pub fn gather<const N: usize>(&self, read: impl Fn(i32, i32) -> [f32; N]) -> [Row; N] {
        const STRETCH: usize = 8;
        let mut padded = [[0.0; TILE + STRETCH]; N];
        let mut last_node = None;
        let mut values = [0.0; N];
        let mut written = 0;
        for i in 0..TILE {
            let here = Some((self.columns[i], self.rows[i]));
            if here != last_node {
                last_node = here;
                values = read(self.columns[i], self.rows[i]);
                written = i;
            }
            if i == written {
                for part in 0..N {
                    padded[part][i..i + STRETCH].fill(values[part]);
                }
                written += STRETCH;
            }
        }
        let mut rows = [[0.0; TILE]; N];
        for (row, padded) in rows.iter_mut().zip(&padded) {
            row.copy_from_slice(&padded[..TILE]);
        }
        rows
    }

    /// Returns the sixteen values around each place. `run` gives four along X, from a node.
    #[inline(always)]
    pub fn taps(&self, run: impl Fn(i32, i32) -> [f32; 4]) -> Taps {
        bytemuck::cast(self.gather::<16>(
            #[inline(always)]
            |x, z| bytemuck::cast([run(x - 1, z - 1), run(x - 1, z), run(x - 1, z + 1), run(x - 1, z + 2)]),
        ))
    }

    /// Like [`Self::taps`], on a grid whose edge repeats.
    pub fn taps_of(&self, grid: &Grid<f32>) -> Taps {
        self.taps(|x, z| {
            let mut run = [0.0; 4];
            grid.read_row(ivec2(x, z), &mut run);
            run
        })
    }

    /// Returns the Catmull-Rom spline, which passes through the values.
    #[inline(always)]
    pub fn interpolated(&self, taps: &Taps) -> Row {
        let through = |[a, b, c, d]: &[Row; 4], shares: &Row| -> Row {
            row!(|i| {
                let third = 3.0 * (b[i] - c[i]) + d[i] - a[i];
                let second = (a[i] - b[i]) + (c[i] - b[i]) - third;
                b[i] + 0.5 * shares[i] * (c[i] - a[i] + shares[i] * (second + shares[i] * third))
            })
        };
        through(&taps.each_ref().map(|taps| through(taps, &self.across)), &self.down)
    }

    /// Returns the cubic B-spline, and its rise for each node along X and along Z.
    #[inline(always)]
    pub fn spline(&self, taps: &Taps) -> [Row; 3] {
        let mut values = [[0.0; TILE]; 4];
        let mut rises = [[0.0; TILE]; 4];
        for (row, [a, b, c, d]) in taps.iter().enumerate() {
            for i in 0..TILE {
                [values[row][i], rises[row][i]] = cubic([a[i], b[i], c[i], d[i]], self.across[i]);
            }
        }
        let mut out = [[0.0; TILE]; 3];
        for i in 0..TILE {
            [out[0][i], out[2][i]] = cubic([values[0][i], values[1][i], values[2][i], values[3][i]], self.down[i]);
            out[1][i] = cubic([rises[0][i], rises[1][i], rises[2][i], rises[3][i]], self.down[i])[0];
        }
        out
    }
}

/// Returns the uniform cubic B-spline of four values, and its derivative.
#[inline(always)]
fn cubic([a, b, c, d]: [f32; 4], t: f32) -> [f32; 2] {
    let first = (c - a) * 0.5;
    let second = (a - b) + (c - b);
    let third = (d - a) + 3.0 * (b - c);
    let value = b + second * (1.0 / 6.0) + t * (first + t * (second * 0.5 + t * third * (1.0 / 6.0)));
    [value, first + t * (second + t * third * 0.5)]
}
