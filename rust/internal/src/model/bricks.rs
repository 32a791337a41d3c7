//! Values on an unbounded grid in space, in cubic bricks that do not overlap. A brick of zeros is not kept.

use crate::grid::codec::{DecodeError, Reader, Writer};
use crate::grid::{Contested, Rect, Sample, TILE, Tile, carry_tile};
use glam::{IVec2, IVec3, Vec3Swizzles, ivec3};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Points along a brick's side. A brick has as many as a tile, so it is held and stored as one, with X running
/// fastest, then Z, then Y.
pub const SIDE: i32 = 16;
const SHIFT: u32 = SIDE.ilog2();
/// Keys lie within this of zero.
const MAX_KEY: i32 = 1 << 18;

type Brick<T> = Arc<Tile<T>>;

/// Copies share their bricks until one is written.
#[derive(Clone, Debug, Default)]
pub struct Bricks<T>(Arc<BTreeMap<[i32; 3], Brick<T>>>);

impl<T: Sample + PartialEq> PartialEq for Bricks<T> {
    fn eq(&self, other: &Self) -> bool {
        self.differing(other).is_empty()
    }
}

/// Every point from `low` to `high`, both included, in a brick's order.
pub fn points(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> + Clone {
    (low.y..=high.y).flat_map(move |y| Rect::new(low.xz(), high.xz() + 1).points().map(move |at| ivec3(at.x, y, at.y)))
}

#[inline]
fn index(point: IVec3) -> usize {
    let IVec3 { x, y, z } = point & (SIDE - 1);
    ((y * SIDE + z) * SIDE + x) as usize
}

impl<T: Sample + PartialEq> Bricks<T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn byte_size(&self) -> usize {
        self.len() * size_of::<Tile<T>>()
    }

    pub fn keys(&self) -> impl Iterator<Item = IVec3> {
        self.0.keys().map(|&key| key.into())
    }

    fn brick(&self, key: IVec3) -> Option<&Brick<T>> {
        self.0.get(&key.to_array())
    }

    fn set_brick(&mut self, key: IVec3, brick: Option<Brick<T>>) {
        match brick.filter(|brick| brick.as_flattened().iter().any(|value| *value != T::zeroed())) {
            Some(brick) => Arc::make_mut(&mut self.0).insert(key.to_array(), brick),
            None => Arc::make_mut(&mut self.0).remove(&key.to_array()),
        };
    }

    /// Replaces each value from `low` to `high`, both included, with a function of its point and itself.
    pub fn change(&mut self, [low, high]: [IVec3; 2], change: impl Fn(IVec3, T) -> T + Sync) {
        if low.cmpgt(high).any() {
            return;
        }
        let remake = |key: IVec3| {
            let mut brick = self.brick(key).map_or([[T::zeroed(); TILE]; TILE], |brick| **brick);
            let [near, far] = [low.max(key << SHIFT), high.min((key << SHIFT) + SIDE - 1)];
            let mut changed = false;
            for y in near.y..=far.y {
                for z in near.z..=far.z {
                    for point in (near.x..=far.x).map(|x| ivec3(x, y, z)) {
                        let value = &mut brick.as_flattened_mut()[index(point)];
                        let new = change(point, *value);
                        changed |= std::mem::replace(value, new) != new;
                    }
                }
            }
            changed.then(|| (key, Arc::new(brick)))
        };
        let keys: Vec<_> = points(low >> SHIFT, high >> SHIFT).collect();
        for (key, brick) in keys.into_par_iter().with_min_len(4).filter_map(remake).collect::<Vec<_>>() {
            self.set_brick(key, Some(brick));
        }
    }

    /// The values at every triple of the given indexes along X, Y and Z, in a brick's order. `None` if no brick
    /// holds any of them.
    pub fn gather(&self, indexes: &[Vec<i32>; 3]) -> Option<Vec<T>> {
        let [xs, ys, zs] = indexes.each_ref().map(|along| {
            let mut start = 0;
            let runs = along.chunk_by(|a, b| a >> SHIFT == b >> SHIFT).map(|run| {
                start += run.len();
                (start - run.len(), run)
            });
            runs.collect::<Vec<_>>()
        });
        let [width, height, depth] = indexes.each_ref().map(Vec::len);
        let mut out = None;
        let layers = ys.iter().flat_map(|y| zs.iter().map(move |z| (y, z)));
        for (&(left, xs), (&(bottom, ys), &(back, zs))) in layers.flat_map(|layer| xs.iter().map(move |x| (x, layer))) {
            let Some(brick) = self.brick(ivec3(xs[0], ys[0], zs[0]) >> SHIFT) else { continue };
            let out = out.get_or_insert_with(|| vec![T::zeroed(); width * height * depth]);
            for (layer, &y) in (bottom..).zip(ys) {
                for (row, &z) in (back..).zip(zs) {
                    let from = &brick.as_flattened()[index(ivec3(0, y, z))..][..SIDE as usize];
                    let to = &mut out[(layer * depth + row) * width + left..];
                    to.iter_mut().zip(xs).for_each(|(to, x)| *to = from[(x & (SIDE - 1)) as usize]);
                }
            }
        }
        out
    }

    /// The values from `low` to `high`, both included.
    pub fn read(&self, [low, high]: [IVec3; 2]) -> Option<Vec<T>> {
        self.gather(&[0, 1, 2].map(|axis| (low[axis]..=high[axis]).collect()))
    }

    /// The keys of the bricks that differ.
    pub fn differing(&self, other: &Self) -> Vec<IVec3> {
        if Arc::ptr_eq(&self.0, &other.0) {
            return Vec::new();
        }
        let differs = |&key: &IVec3| match (self.brick(key), other.brick(key)) {
            (Some(ours), Some(theirs)) => !Arc::ptr_eq(ours, theirs) && ours != theirs,
            _ => true,
        };
        self.keys().filter(differs).chain(other.keys().filter(|&key| self.brick(key).is_none())).collect()
    }

    /// For each brick that differs, a tight rectangle around the columns that do.
    pub fn differing_columns(&self, other: &Self) -> impl Iterator<Item = Rect> {
        self.differing(other).into_iter().map(move |key| {
            let blank = [[T::zeroed(); TILE]; TILE];
            let [a, b] = [self, other].map(|bricks| bricks.brick(key).map_or(&blank, Arc::as_ref).as_flattened());
            let mut differs = [false; (SIDE * SIDE) as usize];
            for (a, b) in a.chunks_exact(differs.len()).zip(b.chunks_exact(differs.len())) {
                differs.iter_mut().zip(a.iter().zip(b)).for_each(|(differs, (a, b))| *differs |= a != b);
            }
            let columns = Rect::sized(key.xz() << SHIFT, IVec2::splat(SIDE)).points().zip(differs);
            columns
                .filter(|&(_, differs)| differs)
                .fold(Rect::default(), |all, (at, _)| all.union(Rect::sized(at, IVec2::ONE)))
        })
    }

    pub fn copy_bricks(&mut self, from: &Self, keys: &[IVec3]) {
        for &key in keys.iter() {
            self.set_brick(key, from.brick(key).cloned());
        }
    }

    /// Makes the change between two others on these.
    pub(crate) fn carry(&mut self, from: &Self, to: &Self, resolve: impl Fn(Contested<T>) -> T) {
        for key in from.differing(to) {
            let brick = carry_tile([self.brick(key), from.brick(key), to.brick(key)], T::zeroed(), &resolve);
            self.set_brick(key, brick);
        }
    }

    pub fn is_storable(&self) -> bool {
        self.keys().all(|key| key.clamp(IVec3::splat(-MAX_KEY), IVec3::splat(MAX_KEY)) == key)
    }

    /// The number of levels (u32), then each level's Y (i32) and its bricks as tiles.
    pub(crate) fn write(&self, writer: &mut Writer) {
        let mut levels: BTreeMap<i32, Vec<_>> = BTreeMap::new();
        for (&[x, y, z], brick) in self.0.iter() {
            levels.entry(y).or_default().push((IVec2::new(x, z), brick.clone()));
        }
        writer.put(levels.len() as u32);
        for (y, tiles) in levels {
            writer.put(y);
            writer.put_tiles(tiles);
        }
    }

    pub(crate) fn read_from(reader: &mut Reader, is_valid: impl Fn(&T) -> bool) -> Result<Self, DecodeError> {
        let mut bricks = Self(Arc::default());
        for _ in 0..reader.get::<u32>()? {
            let y = reader.get()?;
            for (at, brick) in reader.get_tiles::<T>()? {
                if !brick.as_flattened().iter().all(&is_valid) {
                    return Err(DecodeError::Damaged);
                }
                bricks.set_brick(ivec3(at.x, y, at.y), Some(brick));
            }
        }
        Ok(bricks)
    }
}
