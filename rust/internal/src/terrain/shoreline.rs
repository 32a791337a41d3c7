//! The line where the water meets the ground, for exact distances to it.
//!
//! Each tile's part is traced when it is first needed, and is handed on to later terrains while that tile stays the same.

use super::Terrain;
use crate::geometry::{Area, AreaIndex, Segment};
use crate::grid::distances::{circle, fill_distances};
use crate::grid::{CELL_CORNERS, Dirty, Lattice, Rect};
use crate::solve::water::DRY;
use glam::{DVec2, IVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Segments share a box in the index by squares of this many cells.
const BLOCK_CELLS: i32 = 16;

pub struct Shoreline {
    tiles: FxHashMap<IVec2, Vec<Arc<[Segment]>>>,
    blocks: Vec<Arc<[Segment]>>,
    index: AreaIndex,
}

impl Shoreline {
    /// `known` is the shoreline of an earlier terrain on the same lattice, with the samples whose depth has changed since.
    pub(super) fn new(terrain: &Terrain, known: Option<(&Self, &Dirty)>) -> Self {
        let stale = known.map(|(_, changed)| changed.tiles(1, terrain.lattice.rect())).unwrap_or_default();
        let of_tile = |key: IVec2| {
            let known = known.filter(|_| !stale.contains(&key)).and_then(|(known, _)| known.tiles.get(&key));
            (key, known.cloned().unwrap_or_else(|| trace_tile(terrain, key)))
        };
        let keys: Vec<_> = terrain.water().levels.tiles().iter().map(|(key, _)| key).collect();
        let tiles: Vec<_> = keys.into_par_iter().with_min_len(8).map(of_tile).collect();
        let blocks: Vec<_> = tiles.iter().flat_map(|(_, blocks)| blocks).cloned().collect();
        let area =
            |block: &Arc<[Segment]>| Area::around(block.iter().flat_map(|part| [part.from, part.from + part.along]));
        Self { index: AreaIndex::new(blocks.iter().map(area).collect()), blocks, tiles: tiles.into_iter().collect() }
    }

    /// It is infinite when there is no shore.
    pub fn distance(&self, position: DVec2) -> f64 {
        let mut least = f64::INFINITY;
        for (block, box_distance) in self.index.nearest_first(position) {
            if box_distance > least {
                break;
            }
            let squares = self.blocks[block].iter().map(|segment| segment.offset(position).length_squared());
            least = least.min(squares.fold(f64::INFINITY, f64::min).sqrt());
        }
        least
    }

    /// Writes the distance at the points `rect` of a lattice, row after row.
    pub fn fill(&self, lattice: &Lattice, rect: Rect, out: &mut [f32]) {
        let (centre, radius) = circle(lattice, rect);
        let reach = self.distance(centre) + 2.0 * radius + 1e-6;
        if reach.is_infinite() {
            return out.fill(f32::INFINITY);
        }
        let near = self.index.nearest_first(centre).take_while(|&(_, distance)| distance <= reach);
        let segments: Vec<_> = near.flat_map(|(block, _)| self.blocks[block].iter().copied()).collect();
        fill_distances(&segments, lattice, rect, out);
    }
}

fn trace_tile(terrain: &Terrain, key: IVec2) -> Vec<Arc<[Segment]>> {
    let cells = Rect::of_tile(key).intersect(Rect::sized(IVec2::ZERO, terrain.lattice.size - 1));
    let window = Rect::new(cells.min, cells.max + 1);
    let levels = terrain.water().levels.read(window);
    let is_wet: Vec<_> =
        levels.iter().zip(terrain.heights().read(window)).map(|(&level, height)| level > height).collect();
    if !is_wet.contains(&false) {
        return Vec::new();
    }
    let is_on_shore = |&cell: &IVec2| {
        let corners = [IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| is_wet[window.index(cell + corner)]);
        corners != [is_wet[window.index(cell)]; 3] && levels[window.index(cell)] != DRY
    };
    let of_block = |block: IVec2| {
        let cells = Rect::sized(block * BLOCK_CELLS, IVec2::splat(BLOCK_CELLS)).intersect(cells).points();
        cells.filter(is_on_shore).flat_map(|cell| trace_cell(terrain, cell)).collect::<Arc<[_]>>()
    };
    cells.blocks(BLOCK_CELLS).points().map(of_block).filter(|block| !block.is_empty()).collect()
}

/// Returns the line of no depth in each of a cell's two triangles.
fn trace_cell(terrain: &Terrain, cell: IVec2) -> impl Iterator<Item = Segment> {
    let levels = terrain.water().levels_around(cell);
    let heights = terrain.heights().quad(cell);
    let places = CELL_CORNERS.map(|corner| terrain.lattice.position(cell + corner));
    let crossing = move |[from, to]: [usize; 2]| {
        let [first, second] = [from, to].map(|corner| levels[corner] - heights[corner]);
        ((first > 0.0) != (second > 0.0)).then(|| places[from].lerp(places[to], (first / (first - second)).into()))
    };
    [[0, 1, 2], [1, 3, 2]].into_iter().filter_map(move |[a, b, c]| {
        let mut ends = [[a, b], [b, c], [c, a]].into_iter().filter_map(crossing);
        Some(Segment::new(ends.next()?, ends.next()?))
    })
}
