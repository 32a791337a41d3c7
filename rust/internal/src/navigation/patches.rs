//! Covers a tile's open floors with rectangles that are nearly flat, and cuts those into triangles that share their edges.
//!
//! Squares of a quadtree take the open country, largest first. What is left is covered greedily, row by row.

use super::floors::{EAST, NORTH, SOUTH, WEST};
use super::layout::TILE_CELLS;
use super::ring;
use super::tile::{Site, TOLERANCE, Tile, Vertex};
use crate::grid::Rect;
use glam::{IVec2, Vec2, ivec2};
use rustc_hash::FxHashMap;

/// The smallest squares, and the largest of the other rectangles, have this many cells along a side.
const SMALL_SIDE: i32 = 16;

#[derive(Clone, Copy)]
struct Patch {
    cells: Rect,
    /// The floor of its first cell.
    first: u32,
}

/// A corner of a cell. It is known by the floor to its north-west.
#[derive(Clone, Copy)]
struct Corner {
    floor: u32,
    at: IVec2,
}

pub fn cover(site: &Site) -> Tile {
    let is_free = (0..site.floors.count() as u32).map(|floor| site.floors.is_open(floor)).collect();
    let mut covering = Covering { site, is_free, patches: Vec::new() };
    covering.lay_squares();
    covering.lay_the_rest();
    covering.triangles()
}

struct Covering<'a> {
    site: &'a Site,
    /// For each floor, whether it is open and not yet covered.
    is_free: Vec<bool>,
    patches: Vec<Patch>,
}

impl Covering<'_> {
    fn lay_squares(&mut self) {
        let cells = self.site.cells;
        for side in (SMALL_SIDE.ilog2()..=TILE_CELLS.ilog2()).rev().map(|power| 1 << power) {
            for key in cells.blocks(side).points() {
                let square = Rect::sized(key * side, IVec2::splat(side)).intersect(cells);
                for first in self.site.floors.in_cell(square.min) {
                    let patch = Patch { cells: square, first };
                    if self.free_size(first, square.size()) == square.size() && self.is_flat(patch) {
                        self.lay(patch);
                    }
                }
            }
        }
    }

    fn lay_the_rest(&mut self) {
        let cells = self.site.cells;
        for cell in cells.points() {
            for first in self.site.floors.in_cell(cell) {
                if !self.is_free[first as usize] {
                    continue;
                }
                let mut size = self.free_size(first, (cells.max - cell).min(IVec2::splat(SMALL_SIDE)));
                while size != IVec2::ONE && !self.is_flat(Patch { cells: Rect::sized(cell, size), first }) {
                    let longer = size.max_position();
                    size[longer] /= 2;
                }
                self.lay(Patch { cells: Rect::sized(cell, size), first });
            }
        }
    }

    fn walk(&self, from: u32, way: usize, count: i32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(from), move |&floor| Some(self.site.floors.step(floor, way))).take(count as usize)
    }

    /// Returns how far the free floors go east from one, and how far south they stay that wide.
    fn free_size(&self, first: u32, most: IVec2) -> IVec2 {
        let free_run =
            |from: u32, most: i32| self.walk(from, EAST, most).take_while(|&at| self.is_free[at as usize]).count();
        let width = free_run(first, most.x) as i32;
        let rows = self.walk(first, SOUTH, most.y).take_while(|&row| width > 0 && free_run(row, width) as i32 == width);
        ivec2(width, rows.count() as i32)
    }

    fn lay(&mut self, patch: Patch) {
        let floors = &self.site.floors;
        let mut row = patch.first;
        for _ in 0..patch.cells.size().y {
            let mut floor = row;
            for _ in 0..patch.cells.size().x {
                self.is_free[floor as usize] = false;
                floor = floors.step(floor, EAST);
            }
            row = floors.step(row, SOUTH);
        }
        self.patches.push(patch);
    }

    /// Returns every corner on a patch's edge, clockwise from its first.
    fn outline(&self, patch: Patch) -> impl Iterator<Item = Corner> {
        let floors = &self.site.floors;
        let size = patch.cells.size();
        let sides = [(EAST, IVec2::X), (SOUTH, IVec2::Y), (WEST, IVec2::NEG_X), (NORTH, IVec2::NEG_Y)];
        let steps = sides.into_iter().flat_map(move |side| std::iter::repeat_n(side, size.dot(side.1.abs()) as usize));
        let first = Corner { floor: floors.step(floors.step(patch.first, WEST), NORTH), at: patch.cells.min };
        steps.scan(first, |corner, (way, offset)| {
            let next = Corner { floor: floors.step(corner.floor, way), at: corner.at + offset };
            Some(std::mem::replace(corner, next))
        })
    }

    fn ends(&self, patch: Patch) -> impl Iterator<Item = Corner> {
        let cells = patch.cells;
        self.outline(patch).filter(move |corner| (corner.at.cmpeq(cells.min) | corner.at.cmpeq(cells.max)).all())
    }

    /// Floors within half the tolerance of one plane are within the whole of it from any triangle that has its corners on them.
    fn is_flat(&self, patch: Patch) -> bool {
        let floors = &self.site.floors;
        let mut heights = [0.0; 4];
        for (height, corner) in heights.iter_mut().zip(self.ends(patch)) {
            *height = floors.corner_height(corner.floor);
        }
        let [north_west, north_east, south_east, south_west] = heights;
        let size = patch.cells.size().as_vec2();
        let middle = patch.cells.min.as_vec2() + size / 2.0;
        let mean = heights.iter().sum::<f32>() / 4.0;
        let eastward = north_east + south_east - north_west - south_west;
        let southward = south_west + south_east - north_west - north_east;
        let gradient = Vec2::new(eastward, southward) / (2.0 * size);
        let twist = (north_west + south_east - north_east - south_west).abs() / 4.0;
        twist <= TOLERANCE / 2.0
            && self.site.probes(patch.cells.min, patch.cells.max).all(|probe| {
                floors.pass_through(probe.as_vec2(), mean + gradient.dot(probe.as_vec2() - middle), TOLERANCE / 2.0)
            })
    }

    /// Each patch takes the vertices that its neighbours have on its edges, so that no edge ends in the middle of another.
    fn triangles(&self) -> Tile {
        let mut tile = Tile { cells: self.site.cells, ..Tile::default() };
        let mut indexes = FxHashMap::default();
        for &patch in &self.patches {
            for corner in self.ends(patch).chain(self.outline(patch).filter(|corner| self.site.is_shared(corner.at))) {
                indexes.entry(corner.floor).or_insert_with(|| {
                    tile.vertices.push(Vertex { at: corner.at, height: self.site.floors.corner_height(corner.floor) });
                    tile.vertices.len() as u32 - 1
                });
            }
        }
        for &patch in &self.patches {
            let ring = self.outline(patch).filter_map(|corner| indexes.get(&corner.floor).copied()).collect();
            tile.triangles.extend(ring::triangles(ring, &tile.vertices).into_iter().flatten());
        }
        tile
    }
}
