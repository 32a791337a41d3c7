//! Chooses the chunks: a quadtree that splits wherever a viewer is near.
//!
//! Nearness is the largest of the distances along X, along Z, and from the viewer down to the ground. It changes
//! by no more than a chunk's side from one chunk to the next, so neighbours never differ by more than one level.

use super::ViewSettings;
use crate::grid::{Lattice, Rect};
use glam::{DVec2, IVec2, ivec2};
use std::collections::BTreeMap;

/// Cells along a chunk's side, at every level.
pub const CHUNK_CELLS: i32 = 32;
/// With no viewer, a terrain is seen from above, at this share of the width that it has beyond so many cells.
const OVERHEAD_SHARE: f64 = 0.25;
const FINELY_SEEN_CELLS: f64 = 256.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewer {
    pub position: DVec2,
    /// Metres above or below the ground.
    pub altitude: f64,
}

/// Level 0 has a vertex at every sample, and each level up at every second one of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chunk {
    pub level: u32,
    pub z: i32,
    pub x: i32,
}

impl Chunk {
    fn new(level: u32, at: IVec2) -> Self {
        Self { level, x: at.x, z: at.y }
    }

    fn at(self) -> IVec2 {
        ivec2(self.x, self.z)
    }

    /// The samples that it spans, both edges included. They may run past the terrain's edge.
    pub fn samples(self) -> Rect {
        let side = CHUNK_CELLS << self.level;
        Rect::sized(self.at() * side, IVec2::splat(side + 1))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    lattice: Lattice,
    pub viewers: Vec<Viewer>,
    /// A chunk splits when a viewer is within this many of its sides.
    pub reach: f64,
}

impl Layout {
    pub(super) fn new(lattice: &Lattice, settings: &ViewSettings) -> Self {
        // Fewer rings can each be wider for the same number of triangles.
        let reach = match Self::top_level(lattice) {
            ..=4 => 2.25,
            5 => 1.75,
            6 => 1.5,
            7 => 1.25,
            8 => 1.125,
            _ => 1.0,
        };
        let overhead = Viewer {
            position: DVec2::ZERO,
            altitude: (lattice.extent().max_element() - FINELY_SEEN_CELLS * lattice.spacing.x).max(0.0)
                * OVERHEAD_SHARE,
        };
        let viewers = if settings.viewers.is_empty() { vec![overhead] } else { settings.viewers.clone() };
        Self { lattice: *lattice, viewers, reach: reach * settings.reach_scale() }
    }

    fn top_level(lattice: &Lattice) -> u32 {
        ((lattice.size.max_element() - 1) as u32).div_ceil(CHUNK_CELLS as u32).next_power_of_two().ilog2()
    }

    fn exists(&self, chunk: Chunk) -> bool {
        let first = chunk.samples().min;
        first.cmpge(IVec2::ZERO).all() && first.cmplt(self.lattice.size - 1).all()
    }

    fn splits(&self, chunk: Chunk) -> bool {
        let low = self.lattice.position(chunk.samples().min);
        let high = self.lattice.position(chunk.samples().max - 1);
        let distance =
            |viewer: &Viewer| (low - viewer.position).max(viewer.position - high).max_element().max(viewer.altitude);
        chunk.level > 0 && self.viewers.iter().any(|viewer| distance(viewer) < self.reach * (high.x - low.x))
    }

    /// Every chunk, with one bit for each neighbour, row after row, that is part of a coarser chunk.
    pub(super) fn chunks(&self) -> BTreeMap<Chunk, u16> {
        let mut leaves = BTreeMap::new();
        let mut open = vec![Chunk::new(Self::top_level(&self.lattice), IVec2::ZERO)];
        while let Some(chunk) = open.pop() {
            if self.splits(chunk) {
                let children =
                    Rect::sized(chunk.at() * 2, IVec2::splat(2)).points().map(|at| Chunk::new(chunk.level - 1, at));
                open.extend(children.filter(|&child| self.exists(child)));
                continue;
            }
            let coarser = |at: IVec2| {
                let foreign = at >> 1 != chunk.at() >> 1;
                foreign
                    && self.exists(Chunk::new(chunk.level, at))
                    && !self.splits(Chunk::new(chunk.level + 1, at >> 1))
            };
            let neighbours = (0..).zip(Rect::around(chunk.at()).points());
            leaves.insert(chunk, neighbours.map(|(bit, at)| u16::from(coarser(at)) << bit).sum());
        }
        leaves
    }
}
