//! Keeps caves and tunnels within [`MAX_CHUNKS`].
//!
//! A brush asks how much room is left, and stops before it runs out. If the limit is passed in some other way, each
//! layer and then each line is kept or left out whole, so that what was there first stays.

use super::bore::Bore;
use super::{CELLS, MAX_CHUNKS};
use crate::grid::Lattice;
use crate::model::bricks;
use crate::model::volume::{Space, Volume};
use glam::{IVec2, IVec3};
use rustc_hash::FxHashSet;

/// The chunks that hold any of the points from `low` to `high`, on the terrain.
pub(super) fn chunks_around(terrain: &Lattice, [low, high]: [IVec3; 2]) -> impl Iterator<Item = IVec3> + use<> {
    // A point is also a corner of the cube before it.
    let low = (low - 1).max(IVec3::new(0, i32::MIN, 0));
    let high = high.min(IVec3::new(terrain.size.x - 1, i32::MAX, terrain.size.y - 1));
    let on_terrain = low.cmple(high).all();
    on_terrain.then(|| bricks::points(low >> CELLS.ilog2(), high >> CELLS.ilog2())).into_iter().flatten()
}

/// The chunks that a layer's digging and filling reach, some of them more than once.
pub(super) fn chunks_of_volume(terrain: &Lattice, volume: &Volume, layer: Space) -> impl Iterator<Item = IVec3> {
    volume.shape.keys().flat_map(move |key| chunks_around(terrain, Space::from(terrain).under_brick(&layer, key)))
}

pub(super) fn chunks_of_bore(terrain: &Lattice, bore: &Bore) -> impl Iterator<Item = IVec3> + use<> {
    let space = Space::from(terrain);
    let [low, high] = bore.bounds(space.cell);
    // A chunk's normals read one point outside it.
    chunks_around(terrain, space.within(low - space.cell, high + space.cell))
}

/// The most chunks that a brush reaching `metres` each way can add in one place.
pub fn chunks_per_dab(terrain: &Lattice, layer_cell: f64, metres: f64) -> usize {
    // A brush takes whole bricks, and a box of any size can straddle one more chunk than it fills.
    let width = (metres + f64::from(bricks::SIDE) * layer_cell) * 2.0;
    let side = (width / (terrain.spacing.x * f64::from(CELLS))).ceil() + 1.0;
    let squares = terrain.rect().blocks(CELLS).size().min(IVec2::splat(side as i32));
    (f64::from(squares.element_product()) * side) as usize
}

/// The chunks that are spoken for.
#[derive(Default)]
pub(super) struct Allowance {
    taken: FxHashSet<IVec3>,
}

impl Allowance {
    /// Takes all of the chunks and returns true, or takes none if they do not fit. It stops at the limit, however
    /// many there are.
    pub fn take(&mut self, chunks: impl Iterator<Item = IVec3>) -> bool {
        let mut added = Vec::new();
        for chunk in chunks {
            if self.taken.insert(chunk) {
                added.push(chunk);
            }
            if self.taken.len() > MAX_CHUNKS {
                for chunk in &added {
                    self.taken.remove(chunk);
                }
                return false;
            }
        }
        true
    }

    pub fn taken(&self) -> impl Iterator<Item = IVec3> {
        self.taken.iter().copied()
    }

    pub fn left(&self) -> usize {
        MAX_CHUNKS - self.taken.len()
    }
}
