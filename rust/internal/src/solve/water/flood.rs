//! Finds the samples that water at one level can reach, a tile of bits at a time.
//!
//! Water passes between all eight neighbours. So every sample beside a flood is at its level or above.

use crate::grid::{Dirty, Grid, Rect, TILE, TILE_SIDE};
use crate::simd::vectorized;
use glam::{IVec2, ivec2};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One bit for each sample of a tile.
pub type Bits = [u64; TILE];
const NONE: Bits = [0; TILE];

#[derive(Clone, Debug, PartialEq)]
pub struct Flood {
    pub level: f32,
    /// Every tile that it covers or laps against. It depends on no other.
    tiles: FxHashMap<IVec2, Reached>,
    /// Whether it was stopped because it had come to the terrain's edge.
    has_escaped: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Reached {
    below: Bits,
    wet: Bits,
}

/// A hollow that is filled to the brim.
#[derive(Clone, Debug, PartialEq)]
pub struct Spill {
    pub brimful: Flood,
    /// The sample over which any more water runs away.
    pub sample: IVec2,
    /// The way that this water takes to the edge.
    escape: Flood,
}

impl Spill {
    /// Whether it is sure to come out the same on ground that has changed in some tiles.
    pub fn still_holds(&self, changed_tiles: &[IVec2]) -> bool {
        let reads = |key: IVec2| self.escape.tiles.contains_key(&key) || self.brimful.tiles.contains_key(&key);
        // The outlet is chosen by the ground beside it, which may be in the next tile.
        !changed_tiles.iter().any(|&key| Rect::around(key).points().any(reads))
    }
}

impl Flood {
    /// Floods from the terrain's edge. An `old` flood at the same level saves reading the tiles that have not `changed`.
    pub fn from_edge(ground: &Grid<f32>, level: f32, old: Option<(&Self, &Dirty)>) -> Self {
        let old = old.filter(|(old, _)| old.level == level);
        let mut known = old.map(|(old, _)| old.tiles.clone()).unwrap_or_default();
        for key in old.iter().flat_map(|(_, changed)| changed.tiles(0, ground.rect())) {
            known.remove(&key);
        }
        let edges = ground.rect().tiles().points().map(|key| (key, edge_bits(ground, key)));
        let below = |key: IVec2| known.get(&key).map_or_else(|| below(ground, key, level), |tile| tile.below);
        Self::spread(ground, level, edges.filter(|(_, bits)| *bits != NONE).collect(), false, below)
    }

    /// Floods from one sample. If the water would run off the terrain, the error holds as much as stays.
    pub fn from_sample(ground: &Grid<f32>, sample: IVec2, level: f32) -> Result<Self, Box<Spill>> {
        let mut seed = NONE;
        seed[sample.y as usize % TILE] = 1 << (sample.x as usize % TILE);
        let flood_to = |level: f32| {
            let seeds = [(sample / TILE_SIDE, seed)].into_iter().collect();
            Self::spread(ground, level, seeds, true, |key| below(ground, key, level))
        };
        let mut escape = flood_to(level);
        if !escape.has_escaped {
            return Ok(escape);
        }
        // Bisection over the floats themselves ends on the very height of the lowest pass.
        let mut brimful = flood_to(ground.get(sample));
        while let Some(middle) = halfway(brimful.level, escape.level) {
            let flood = flood_to(middle);
            if flood.has_escaped { escape = flood } else { brimful = flood }
        }
        let sample = brimful.outlet(ground).unwrap_or(sample);
        Err(Box::new(Spill { brimful, sample, escape }))
    }

    /// Tiles that are nearest to the edge go first, so that a flood which can escape soon does.
    fn spread(
        ground: &Grid<f32>,
        level: f32,
        mut arriving: FxHashMap<IVec2, Bits>,
        stops_at_edge: bool,
        below: impl Fn(IVec2) -> Bits,
    ) -> Self {
        let all = ground.rect().tiles();
        let urgency = |key: IVec2| Reverse((key.min(all.max - 1 - key).min_element(), key.x, key.y));
        let mut waiting: BinaryHeap<_> = arriving.keys().map(|&key| urgency(key)).collect();
        let mut flood = Self { level, tiles: FxHashMap::default(), has_escaped: false };
        while let Some(Reverse((_, x, z))) = waiting.pop() {
            let key = ivec2(x, z);
            let seeds = arriving.remove(&key).unwrap_or(NONE);
            let tile = flood.tiles.entry(key).or_insert_with(|| Reached { below: below(key), wet: NONE });
            if !tile.fill_from(&seeds) {
                continue;
            }
            if stops_at_edge && edge_bits(ground, key).iter().zip(&tile.wet).any(|(edge, wet)| edge & wet != 0) {
                flood.has_escaped = true;
                break;
            }
            for next in Rect::around(key).intersect(all).points().filter(|&next| next != key) {
                let passed = passed_on(&tile.wet, next - key);
                if passed == NONE {
                    continue;
                }
                let seeds = arriving.entry(next).or_insert_with(|| {
                    waiting.push(urgency(next));
                    NONE
                });
                for (row, passed) in seeds.iter_mut().zip(passed) {
                    *row |= passed;
                }
            }
        }
        flood
    }

    /// Returns the samples of a tile that it covers, if there are any.
    pub fn wet_on(&self, key: IVec2) -> Option<&Bits> {
        self.tiles.get(&key).map(|tile| &tile.wet).filter(|wet| **wet != NONE)
    }

    pub fn covers(&self, sample: IVec2) -> bool {
        let row =
            self.tiles.get(&sample.div_euclid(IVec2::splat(TILE_SIDE))).map(|tile| tile.wet[sample.y as usize % TILE]);
        row.is_some_and(|row| row >> (sample.x as usize % TILE) & 1 == 1)
    }

    pub fn wet_tiles(&self) -> impl Iterator<Item = IVec2> {
        self.tiles.keys().copied().filter(|&key| self.wet_on(key).is_some())
    }

    /// Whether it would come out the same on ground that has changed in some tiles.
    pub fn still_holds(&self, ground: &Grid<f32>, changed_tiles: &[IVec2]) -> bool {
        changed_tiles
            .iter()
            .all(|&key| self.tiles.get(&key).is_none_or(|tile| tile.below == below(ground, key, self.level)))
    }

    /// Returns the sample of its shore that is at its level, and has the lowest dry ground beyond it.
    fn outlet(&self, ground: &Grid<f32>) -> Option<IVec2> {
        let samples = self.tiles.keys().flat_map(|&key| ground.tile_rect(key).points());
        let is_on_shore = |&sample: &IVec2| {
            ground.get(sample) == self.level && Rect::around(sample).points().any(|near| self.covers(near))
        };
        let lowest_beyond = |sample: IVec2| {
            let dry = Rect::around(sample).points().filter(|&near| !self.covers(near));
            (dry.map(|near| rank(ground.get(near))).min(), sample.to_array())
        };
        samples.filter(is_on_shore).min_by_key(|&sample| lowest_beyond(sample))
    }
}

impl Reached {
    /// Sweeps down and up the rows until the water has gone as far as it can. Returns whether it has spread at all.
    fn fill_from(&mut self, seeds: &Bits) -> bool {
        let first = self.wet;
        let widened = |row: u64| row | row << 1 | row >> 1;
        loop {
            let before = self.wet;
            for z in (0..TILE).chain((0..TILE).rev()) {
                let beside = widened(self.wet[z.saturating_sub(1)] | self.wet[(z + 1).min(TILE - 1)]);
                let new = (seeds[z] | beside) & self.below[z] & !self.wet[z];
                if new != 0 {
                    self.wet[z] |= whole_runs(self.below[z], new);
                }
            }
            if self.wet == before {
                return self.wet != first;
            }
        }
    }
}

/// Returns the runs of ones in `row` that hold a seed. Adding a seed carries through its run, from there up.
fn whole_runs(row: u64, seeds: u64) -> u64 {
    let upward = |row: u64, seeds: u64| (row.wrapping_add(seeds) ^ row) & row | seeds;
    upward(row, seeds) | upward(row.reverse_bits(), seeds.reverse_bits()).reverse_bits()
}

/// Returns the samples of the tile one `step` away that are beside wet ones.
fn passed_on(wet: &Bits, step: IVec2) -> Bits {
    let sideways = |row: u64| match step.x {
        -1 => row << (TILE - 1),
        1 => row >> (TILE - 1),
        _ => row | row << 1 | row >> 1,
    };
    let mut passed = NONE;
    match step.y {
        -1 => passed[TILE - 1] = sideways(wet[0]),
        1 => passed[0] = sideways(wet[TILE - 1]),
        _ => passed = std::array::from_fn(|z| sideways(wet[z.saturating_sub(1)] | wet[z] | wet[(z + 1).min(TILE - 1)])),
    }
    passed
}

fn below(ground: &Grid<f32>, key: IVec2, level: f32) -> Bits {
    let size = ground.tile_rect(key).size();
    let on_grid = u64::MAX >> (TILE_SIDE - size.x);
    let mut bits = NONE;
    vectorized!(for (bits, row) in
        bits.iter_mut().zip(ground.tile(key).map_or(&[][..], |tile| &tile[..size.y as usize]))
    {
        *bits = (0..TILE).fold(0, |bits, x| bits | u64::from(row[x] < level) << x) & on_grid;
    });
    bits
}

fn edge_bits(ground: &Grid<f32>, key: IVec2) -> Bits {
    let samples = ground.tile_rect(key);
    let size = samples.size();
    let sides = u64::from(samples.min.x == 0) | u64::from(samples.max.x == ground.size().x) << (size.x - 1);
    let mut bits = NONE;
    for (z, row) in (samples.min.y..samples.max.y).zip(&mut bits) {
        *row = if z == 0 || z == ground.size().y - 1 { u64::MAX } else { sides };
    }
    bits
}

/// Returns a whole number that is in the same order as the float, with no gaps between neighbours.
pub fn rank(value: f32) -> i32 {
    let magnitude = value.abs().to_bits() as i32;
    if value < 0.0 { -magnitude } else { magnitude }
}

/// Returns a float between two others, with as many floats on each side of it.
fn halfway(low: f32, high: f32) -> Option<f32> {
    let middle = rank(low).midpoint(rank(high));
    (rank(low) < middle && middle < rank(high)).then(|| f32::from_bits(middle.unsigned_abs()).copysign(middle as f32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::mix;

    /// Returns, for each sample, the lowest that water must stand to come there from a start.
    fn passes_from(ground: &Grid<f32>, start: IVec2) -> Vec<f32> {
        let rect = ground.rect();
        let mut passes = vec![f32::INFINITY; rect.area()];
        passes[rect.index(start)] = ground.get(start);
        let mut waiting = BinaryHeap::from([(Reverse(rank(ground.get(start))), start.to_array())]);
        while let Some((_, at)) = waiting.pop() {
            for near in Rect::around(at.into()).intersect(rect).points() {
                if passes[rect.index(near)].is_infinite() {
                    passes[rect.index(near)] = passes[rect.index(at.into())].max(ground.get(near));
                    waiting.push((Reverse(rank(passes[rect.index(near)])), near.to_array()));
                }
            }
        }
        passes
    }

    #[test]
    fn a_flood_and_its_spill_are_those_of_a_search_one_sample_at_a_time() {
        for seed in 0..12 {
            let start = ivec2(64 + seed % 2, 63 + seed % 3);
            let rough = |at: IVec2| (mix((at.x + at.y * 999 + seed * 77_777) as u32) % 1_000_000) as f32 * 1e-4 - 30.0;
            let ground = Grid::from_fn(ivec2(150, 129), 1e9, |at| if at == start { -40.0 } else { rough(at) });
            let passes = passes_from(&ground, start);
            let rect = ground.rect();
            let on_edge = rect.points().filter(|&at| !rect.grow(-1).contains(at));
            let lowest_pass = on_edge.map(|at| passes[rect.index(at)]).fold(f32::INFINITY, f32::min);
            let spill = Flood::from_sample(&ground, start, 100.0).unwrap_err();
            assert_eq!([spill.brimful.level, ground.get(spill.sample)], [lowest_pass; 2]);
            for at in rect.points() {
                assert_eq!(spill.brimful.covers(at), passes[rect.index(at)] < lowest_pass, "seed {seed} at {at}");
            }
        }
    }
}
