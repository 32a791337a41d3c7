//! Samples stored in square tiles that are shared between copies until one is written.
//!
//! Tiles do not overlap. Copying a grid costs one pointer for each row of tiles, and two grids are compared by
//! pointer before content, which is what makes snapshots, undo and incremental builds cheap.

mod blur;
mod carry;
pub mod codec;
mod dirty;
pub(crate) mod distances;
pub(crate) mod filter;
mod lattice;
mod raster;
mod rect;
mod tile_map;
pub(crate) mod triangles;

pub use blur::box_blur;
pub use carry::Overlap;
pub(crate) use carry::{Contested, carry_tile};
pub use dirty::Dirty;
pub use lattice::Lattice;
pub use raster::{Placed, Raster};
pub use rect::Rect;
pub use tile_map::TileMap;

use bytemuck::Pod;
use glam::{IVec2, ivec2};
use rayon::prelude::*;
use std::sync::Arc;

/// The most samples along a side.
pub const MAX_RESOLUTION: i32 = 16_384;
/// Samples along a tile's side. A tile of floats, with its working copies, stays in the processor's cache.
pub const TILE: usize = 64;
pub const TILE_SIDE: i32 = TILE as i32;

/// The steps from a cell to its corners, in the order of [`Grid::quad`].
pub(crate) const CELL_CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

/// Rows run along Z. Samples beyond the grid's edge hold anything.
pub type Tile<T> = [[T; TILE]; TILE];

/// One bit for each sample whose height a bed or a platform dictates.
pub(crate) type Pins = TileMap<[u64; TILE]>;

pub trait Sample: Pod + Send + Sync {}
impl<T: Pod + Send + Sync> Sample for T {}

fn same_bits<T: Sample>(a: &[T], b: &[T]) -> bool {
    bytemuck::cast_slice::<T, u8>(a) == bytemuck::cast_slice::<T, u8>(b)
}

/// The tight rectangle in which two blocks differ, given each pair of their rows.
pub(crate) fn differing_part<'a, T: Sample>(rows: impl Fn(usize) -> [&'a [T]; 2], depth: usize) -> Option<Rect> {
    let differs = |&z: &usize| !same_bits(rows(z)[0], rows(z)[1]);
    let top = (0..depth).find(differs)?;
    let bottom = (0..depth).rfind(differs)?;
    let width = rows(0)[0].len();
    let mut left = width;
    let mut right = 0;
    for z in top..=bottom {
        let [a, b] = rows(z);
        let differs = |&x: &usize| !same_bits(&a[x..=x], &b[x..=x]);
        left = (0..left).find(differs).unwrap_or(left);
        right = (right..width).rfind(differs).map_or(right, |x| x + 1);
        if (left, right) == (0, width) {
            break;
        }
    }
    Some(Rect::new(ivec2(left as i32, top as i32), ivec2(right as i32, bottom as i32 + 1)))
}

#[derive(Clone, Debug)]
pub struct Grid<T> {
    size: IVec2,
    /// The value of every sample in an absent tile.
    fill: T,
    tiles: TileMap<Tile<T>>,
}

impl<T: Sample> Grid<T> {
    pub fn new(size: IVec2, fill: T) -> Self {
        Self { size, fill, tiles: TileMap::covering(size) }
    }

    /// Tiles that hold only `fill` take no memory.
    pub fn from_fn(size: IVec2, fill: T, value: impl Fn(IVec2) -> T + Sync) -> Self {
        let mut grid = Self::new(size, fill);
        let make_tile = |key: IVec2| {
            let mut tile = [[fill; TILE]; TILE];
            for at in grid.tile_rect(key).points() {
                tile[at.y as usize % TILE][at.x as usize % TILE] = value(at);
            }
            let is_blank = tile.iter().all(|row| same_bits(row, &[fill; TILE]));
            (key, (!is_blank).then(|| Arc::new(tile)))
        };
        let keys: Vec<_> = grid.rect().tiles().points().collect();
        let made: Vec<_> = keys.into_par_iter().map(make_tile).collect();
        grid.extend(made);
        grid
    }

    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn fill(&self) -> T {
        self.fill
    }

    pub fn rect(&self) -> Rect {
        Rect::sized(IVec2::ZERO, self.size)
    }

    /// The samples of a tile that lie on the grid.
    pub fn tile_rect(&self, key: IVec2) -> Rect {
        Rect::of_tile(key).intersect(self.rect())
    }

    pub fn tiles(&self) -> &TileMap<Tile<T>> {
        &self.tiles
    }

    #[inline]
    pub fn tile(&self, key: IVec2) -> Option<&Arc<Tile<T>>> {
        self.tiles.get(key)
    }

    pub fn set_tile(&mut self, key: IVec2, tile: Option<Arc<Tile<T>>>) {
        self.tiles.set(key, tile);
    }

    pub fn tile_mut(&mut self, key: IVec2) -> &mut Tile<T> {
        let fill = self.fill;
        Arc::make_mut(self.tiles.slot(key).get_or_insert_with(|| Arc::new([[fill; TILE]; TILE])))
    }

    /// The sample at `at`, or the nearest one when that is off the grid.
    #[inline]
    pub fn get(&self, at: IVec2) -> T {
        let at = at.min(self.size - 1).max(IVec2::ZERO);
        let x = at.x as usize;
        let z = at.y as usize;
        self.tile(ivec2((x / TILE) as i32, (z / TILE) as i32)).map_or(self.fill, |tile| tile[z % TILE][x % TILE])
    }

    /// The samples at `at`, `at + X`, `at + Y` and `at + (1, 1)`.
    #[inline]
    pub fn quad(&self, at: IVec2) -> [T; 4] {
        let x = at.x as usize % TILE;
        let z = at.y as usize % TILE;
        let inside = at.cmpge(IVec2::ZERO).all() && at.cmplt(self.size - 1).all();
        if inside && x < TILE - 1 && z < TILE - 1 {
            let Some(tile) = self.tile(at >> TILE.ilog2()) else { return [self.fill; 4] };
            return [tile[z][x], tile[z][x + 1], tile[z + 1][x], tile[z + 1][x + 1]];
        }
        CELL_CORNERS.map(|corner| self.get(at + corner))
    }

    pub fn set(&mut self, at: IVec2, value: T) {
        self.tile_mut(at / TILE_SIDE)[at.y as usize % TILE][at.x as usize % TILE] = value;
    }

    /// Copies a run of samples along X. Off the grid, the edge repeats.
    pub fn read_row(&self, from: IVec2, out: &mut [T]) {
        let z = from.y.clamp(0, self.size.y - 1);
        let mut done = 0;
        while done < out.len() {
            let x = from.x + done as i32;
            if x < 0 || x >= self.size.x {
                out[done] = self.get(ivec2(x, z));
                done += 1;
                continue;
            }
            let column = x as usize % TILE;
            let count = (TILE - column).min(out.len() - done).min((self.size.x - x) as usize);
            let run = &mut out[done..done + count];
            match self.tile(ivec2(x, z) / TILE_SIDE) {
                Some(tile) if count == 1 => run[0] = tile[z as usize % TILE][column],
                Some(tile) => run.copy_from_slice(&tile[z as usize % TILE][column..column + count]),
                None => run.fill(self.fill),
            }
            done += count;
        }
    }

    /// Replaces `out` with the samples of one row at the given columns. Off the grid, the edge repeats.
    pub fn gather(&self, columns: &[i32], z: i32, out: &mut Vec<T>) {
        let z = z.clamp(0, self.size.y - 1) as usize;
        let tiles = self.tiles.row(z / TILE);
        out.clear();
        out.extend(columns.iter().map(|&x| {
            let x = x.min(self.size.x - 1).max(0) as usize;
            tiles[x / TILE].as_ref().map_or(self.fill, |tile| tile[z % TILE][x % TILE])
        }));
    }

    /// Copies a rectangle, row after row. Off the grid, the edge repeats.
    pub fn read(&self, rect: Rect) -> Vec<T> {
        let mut out = vec![self.fill; rect.area()];
        for (z, row) in (rect.min.y..).zip(out.chunks_exact_mut(rect.size().x.max(1) as usize)) {
            self.read_row(ivec2(rect.min.x, z), row);
        }
        out
    }

    /// The value of every sample in `rect`, if they are all the same.
    pub fn uniform(&self, rect: Rect) -> Option<T> {
        let first = [self.get(rect.min); TILE];
        let rect = Rect::new(rect.min.clamp(IVec2::ZERO, self.size - 1), rect.max.clamp(IVec2::ONE, self.size));
        let all_same = rect.tiles().points().all(|key| match self.tile(key) {
            None => same_bits(&[self.fill], &first[..1]),
            Some(tile) => {
                let part = rect.intersect(Rect::of_tile(key)).shift(-key * TILE_SIDE);
                let columns = part.min.x as usize..part.max.x as usize;
                (part.min.y..part.max.y).all(|z| same_bits(&tile[z as usize][columns.clone()], &first[columns.clone()]))
            }
        });
        all_same.then_some(first[0])
    }

    /// Where the two grids differ: at most one tight rectangle for each tile.
    pub fn diff(&self, other: &Self) -> Dirty {
        if self.size != other.size || !same_bits(&[self.fill], &[other.fill]) {
            return Dirty::from(self.rect().union(other.rect()));
        }
        self.tiles.unshared(&other.tiles).filter_map(|key| self.diff_tile(other, key)).collect()
    }

    /// Like [`Self::diff`] against an earlier state of this grid, and shares again every tile that came out equal.
    pub fn reconcile(&mut self, earlier: &Self) -> Dirty {
        let mut dirty = Dirty::default();
        for key in self.tiles.unshared(&earlier.tiles).collect::<Vec<_>>() {
            match (earlier.tile(key), self.diff_tile(earlier, key)) {
                (None, _) => dirty.add(self.tile_rect(key)),
                (_, Some(rect)) => dirty.add(rect),
                (Some(tile), None) => self.set_tile(key, Some(tile.clone())),
            }
        }
        dirty
    }

    fn diff_tile(&self, other: &Self, key: IVec2) -> Option<Rect> {
        let blank = [self.fill; TILE];
        let size = self.tile_rect(key).size();
        let tiles = [self.tile(key), other.tile(key)];
        let rows = |z: usize| tiles.map(|tile| &tile.map_or(&blank, |tile| &tile[z])[..size.x as usize]);
        Some(differing_part(rows, size.y as usize)?.shift(key * TILE_SIDE))
    }

    /// The memory that its tiles take, shared or not.
    pub fn byte_size(&self) -> usize {
        self.tiles.iter().count() * size_of::<Tile<T>>()
    }

    /// A checksum of the size and every sample's bits.
    pub fn checksum(&self) -> u32 {
        let mut sum = crc32fast::Hasher::new();
        sum.update(bytemuck::cast_slice(&self.size.to_array()));
        let mut row = vec![self.fill; self.size.x as usize];
        for z in 0..self.size.y {
            self.read_row(ivec2(0, z), &mut row);
            sum.update(bytemuck::cast_slice(&row));
        }
        sum.finalize()
    }
}

impl<T: Sample> PartialEq for Grid<T> {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size
            && same_bits(&[self.fill], &[other.fill])
            && self.tiles.unshared(&other.tiles).all(|key| self.diff_tile(other, key).is_none())
    }
}

impl<T: Sample> Extend<(IVec2, Option<Arc<Tile<T>>>)> for Grid<T> {
    fn extend<I: IntoIterator<Item = (IVec2, Option<Arc<Tile<T>>>)>>(&mut self, tiles: I) {
        for (key, tile) in tiles {
            self.set_tile(key, tile);
        }
    }
}
