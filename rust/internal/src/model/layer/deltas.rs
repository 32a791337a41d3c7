//! Signed values on an unbounded grid, in chunks that do not overlap. A chunk of zeros is not kept.

use crate::grid::{Contested, Dirty, Rect, TILE, TILE_SIDE, Tile, carry_tile, differing_part};
use glam::{IVec2, ivec2};
use std::collections::BTreeMap;
use std::sync::Arc;

const BLANK: Tile<f32> = [[0.0; TILE]; TILE];

/// Copies share their chunks until one is written.
#[derive(Clone, Debug, Default)]
pub struct Deltas(Arc<Chunks>);

/// By Z, then X.
type Chunks = BTreeMap<(i32, i32), Arc<Tile<f32>>>;

impl PartialEq for Deltas {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.diff(other).is_empty()
    }
}

fn split(at: IVec2) -> (IVec2, usize, usize) {
    let within = at.rem_euclid(IVec2::splat(TILE_SIDE));
    (at.div_euclid(IVec2::splat(TILE_SIDE)), within.x as usize, within.y as usize)
}

impl Deltas {
    /// Indexes lie within this of zero, and a chunk's side more.
    pub const MAX_INDEX: i32 = 1 << 15;

    /// Row after row.
    pub fn keys(&self) -> impl Iterator<Item = IVec2> {
        self.0.keys().map(|&(z, x)| ivec2(x, z))
    }

    pub fn chunk(&self, key: IVec2) -> Option<&Arc<Tile<f32>>> {
        self.0.get(&(key.y, key.x))
    }

    pub fn set_chunk(&mut self, key: IVec2, chunk: Option<Arc<Tile<f32>>>) {
        let chunks = Arc::make_mut(&mut self.0);
        match chunk.filter(|chunk| **chunk != BLANK) {
            Some(chunk) => chunks.insert((key.y, key.x), chunk),
            None => chunks.remove(&(key.y, key.x)),
        };
    }

    pub fn change(&mut self, key: IVec2, change: impl FnOnce(&mut Tile<f32>)) {
        let mut chunk = Arc::make_mut(&mut self.0).remove(&(key.y, key.x)).unwrap_or_else(|| Arc::new(BLANK));
        change(Arc::make_mut(&mut chunk));
        self.set_chunk(key, Some(chunk));
    }

    /// Makes the change between two others on these.
    pub(crate) fn carry(&mut self, from: &Self, to: &Self, resolve: impl Fn(Contested<f32>) -> f32) {
        let changed = from.diff(to);
        for key in changed.tiles(0, changed.bounds()) {
            let chunk = carry_tile([self.chunk(key), from.chunk(key), to.chunk(key)], 0.0, &resolve);
            self.set_chunk(key, chunk);
        }
    }

    pub fn get(&self, at: IVec2) -> f32 {
        let (key, x, z) = split(at);
        self.chunk(key).map_or(0.0, |chunk| chunk[z][x])
    }

    pub fn set(&mut self, at: IVec2, value: f32) {
        let (key, x, z) = split(at);
        self.change(key, |chunk| chunk[z][x] = value);
    }

    pub fn read_row(&self, mut from: IVec2, mut out: &mut [f32]) {
        while !out.is_empty() {
            let (key, x, z) = split(from);
            let (run, rest) = out.split_at_mut((TILE - x).min(out.len()));
            run.copy_from_slice(&self.chunk(key).map_or(&BLANK, Arc::as_ref)[z][x..x + run.len()]);
            from.x += run.len() as i32;
            out = rest;
        }
    }

    /// Row after row.
    pub fn read(&self, rect: Rect) -> Vec<f32> {
        let mut out = vec![0.0; rect.area()];
        for (z, row) in (rect.min.y..).zip(out.chunks_exact_mut(rect.size().x.max(1) as usize)) {
            self.read_row(ivec2(rect.min.x, z), row);
        }
        out
    }

    /// The inverse of [`Self::read`].
    pub fn write(&mut self, rect: Rect, values: &[f32]) {
        for key in rect.tiles().points() {
            let part = rect.intersect(Rect::of_tile(key));
            self.change(key, |chunk| {
                for first in (part.min.y..part.max.y).map(|z| ivec2(part.min.x, z)) {
                    let (_, x, z) = split(first);
                    let width = part.size().x as usize;
                    chunk[z][x..x + width].copy_from_slice(&values[rect.index(first)..][..width]);
                }
            });
        }
    }

    pub fn clear(&mut self, rect: Rect) {
        for part in self.keys().map(|key| Rect::of_tile(key).intersect(rect)).collect::<Vec<_>>() {
            self.write(part, &vec![0.0; part.area()]);
        }
    }

    pub fn occupied(&self) -> Dirty {
        self.keys().map(Rect::of_tile).collect()
    }

    pub fn occupies(&self, rect: Rect) -> bool {
        let keys = rect.tiles();
        self.0.range((keys.min.y, keys.min.x)..(keys.max.y, keys.min.x)).any(|(&(z, x), _)| keys.contains(ivec2(x, z)))
    }

    pub fn diff(&self, other: &Self) -> Dirty {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Dirty::default();
        }
        let keys = self.keys().chain(other.keys().filter(|&key| self.chunk(key).is_none()));
        let differing = keys.filter_map(|key| {
            let chunks = [self, other].map(|deltas| deltas.chunk(key).map_or(&BLANK, Arc::as_ref));
            if std::ptr::eq(chunks[0], chunks[1]) {
                return None;
            }
            let part = differing_part(|z| chunks.map(|chunk| &chunk[z][..]), TILE)?;
            Some(part.shift(key * TILE_SIDE))
        });
        differing.collect()
    }
}
