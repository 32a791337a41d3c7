//! Cuts a terrain into pieces to collide with, and decides which to make, remake or drop, and in what order.

mod apron;
mod blocks;
mod coverage;
mod mouths;
mod squares;

pub use apron::Triangle;
pub use blocks::{BlockQueue, Stretch};
pub use coverage::{Coverage, Urgency};
pub use squares::Heightfield;

use crate::geometry::Area;
use crate::grid::{Dirty, Rect};
use crate::model::bricks;
use crate::query::Change;
use crate::solve::cave::{Caves, Surface};
use crate::terrain::Terrain;
use coverage::KEPT_REACH;
use glam::{DVec2, IVec2, IVec3};
use rustc_hash::FxHashSet;
use squares::Squares;
use std::cmp::Reverse;

/// What one body stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    Ground([i32; 2]),
    Cave([i32; 3]),
}

/// What a piece's collider is made of, with its aprons.
pub enum Solid {
    Heightfield(Heightfield),
    Triangles(Vec<Triangle>),
}

impl Solid {
    /// Tells whether a piece that has been worked out again is any different.
    pub fn checksum(&self) -> u32 {
        let mut sum = crc32fast::Hasher::new();
        match self {
            Self::Heightfield(field) => sum.update(bytemuck::cast_slice(&field.heights)),
            Self::Triangles(triangles) => {
                let corners: Vec<_> = triangles.as_flattened().iter().map(|corner| corner.to_array()).collect();
                sum.update(bytemuck::cast_slice(&corners));
            }
        }
        sum.finalize()
    }
}

impl Piece {
    pub fn all(terrain: &Terrain) -> impl Iterator<Item = Self> {
        let caves = terrain.caves().chunks().map(|(key, _)| Self::Cave(key.into()));
        Squares::of(terrain.lattice()).keys().points().map(|key| Self::Ground(key.into())).chain(caves)
    }

    /// Returns `None` when there is nothing to collide with.
    pub fn solid(self, terrain: &Terrain) -> Option<Solid> {
        let squares = Squares::of(terrain.lattice());
        match self {
            Self::Ground(key) => squares.heightfield(terrain, key.into()).map(Solid::Heightfield),
            Self::Cave(key) => cave_triangles(terrain, key.into(), squares.apron).map(Solid::Triangles),
        }
    }

    /// Returns the square that it starts in.
    fn square(self, squares: &Squares) -> IVec2 {
        match self {
            Self::Ground(key) => key.into(),
            Self::Cave(key) => squares.holding(Caves::samples(key.into())).min,
        }
    }

    /// Returns where it may hold the true surface.
    fn area(self, squares: &Squares) -> Area {
        match self {
            Self::Ground(key) => squares.area(key.into()),
            Self::Cave(key) => squares.lattice.area_of(Caves::samples(key.into()).grow(squares.apron)),
        }
    }
}

/// Returns a chunk and those that touch it.
fn chunks_around(key: IVec3) -> impl Iterator<Item = IVec3> {
    bricks::points(key - 1, key + 1)
}

fn cave_triangles(terrain: &Terrain, key: IVec3, apron_cells: i32) -> Option<Vec<Triangle>> {
    fn triangles_of(surface: &Surface) -> impl Iterator<Item = Triangle> {
        surface.triangles().map(|corners| corners.map(|corner| corner.position))
    }
    let surface = terrain.caves().chunk(key)?;
    let cell_size = terrain.inputs().cell_size;
    let width = apron_cells as f32 * cell_size;
    let reach = width + 2.0 * cell_size;
    let [low, high] = surface.bounds;
    let is_near = |triangle: &Triangle| triangle[0].distance(triangle[0].clamp(low, high)) <= reach;
    let others = chunks_around(key).filter(|&other| other != key).filter_map(|other| terrain.caves().chunk(other));
    let neighbours: Vec<_> = others.flat_map(|other| triangles_of(other)).filter(is_near).collect();
    let mut triangles: Vec<_> = triangles_of(surface).collect();
    triangles.extend(apron::under(&triangles, &neighbours, width));
    triangles.extend(mouths::verge(terrain, surface, apron_cells));
    Some(triangles)
}

#[derive(Default)]
pub struct ColliderQueue {
    made: FxHashSet<Piece>,
    /// Those to make or remake. The last is the most urgent.
    due: Vec<Piece>,
    /// The squares in which ground has passed between the heightfield and the caves. What is due there is made in
    /// one go, or for some frames that ground could be in neither.
    joined: FxHashSet<IVec2>,
    squares: Option<Squares>,
    coverage: Coverage,
    /// What `due` is sorted by, unless it has to be sorted again.
    urgency: Option<Urgency>,
}

impl ColliderQueue {
    /// Works out what is due, after the terrain has changed or the coverage has moved. Returns the pieces to drop.
    pub fn plan(&mut self, terrain: &Terrain, change: Option<&Change>, coverage: &Coverage) -> Vec<Piece> {
        let squares = Squares::of(terrain.lattice());
        let is_resized = self.squares.replace(squares) != Some(squares);
        let has_moved = is_resized || *coverage != self.coverage;
        let change = change.filter(|_| !is_resized && *coverage != Coverage::Nowhere);
        if !has_moved && change.is_none() {
            return Vec::new();
        }
        let is_kept = |piece: &Piece| !is_resized && coverage.reaches(piece.area(&squares), KEPT_REACH);
        let mut due: FxHashSet<_> = self.due.drain(..).filter(is_kept).collect();
        let mut dropped = Vec::new();
        if has_moved {
            dropped.extend(self.made.extract_if(|piece| !is_kept(piece)));
            let is_lacking = |piece: &Piece| coverage.reaches(piece.area(&squares), 1.0) && !self.made.contains(piece);
            due.extend(Piece::all(terrain).filter(is_lacking));
        }
        if let Some(change) = change {
            due.extend(self.outdated(terrain, change, &squares));
            due.extend(change.caves.iter().map(|&key| Piece::Cave(key.into())).filter(is_kept));
            self.joined.extend(change.openings.rects().iter().flat_map(|rect| squares.holding(rect.grow(1)).points()));
        }
        self.due.extend(due);
        self.urgency = None;
        self.coverage = coverage.clone();
        dropped
    }

    /// Returns the pieces that have been made, and that a change reaches with their aprons.
    fn outdated(&self, terrain: &Terrain, change: &Change, squares: &Squares) -> FxHashSet<Piece> {
        let ground: Dirty = change.openings.map(|rect| rect.grow(squares.apron + 1)).with(&change.heights);
        let of_ground =
            ground.rects().iter().flat_map(|&rect| squares.reading(rect)).map(|key| Piece::Ground(key.into()));
        let beside_caves = change.caves.iter().flat_map(|&key| chunks_around(key));
        let reads_ground = |samples: Rect| terrain.caves().openings.may_cut(samples) && ground.touches(samples);
        let chunks = terrain.caves().chunks().map(|(key, _)| key);
        let at_mouths = chunks.filter(|&key| reads_ground(Caves::samples(key).grow(2 * squares.apron)));
        let of_caves = beside_caves.chain(at_mouths).map(|key| Piece::Cave(key.into()));
        of_ground.chain(of_caves).filter(|piece| self.made.contains(piece)).collect()
    }

    /// Puts what is due in order, and returns the metres from the most urgent piece to a place that needs it.
    pub fn prioritize(&mut self, urgency: &Urgency) -> Option<u64> {
        let squares = self.squares.filter(|_| !self.due.is_empty())?;
        let metres_to = |piece: Piece| urgency.metres_to(piece.area(&squares));
        if self.urgency.as_ref() != Some(urgency) {
            self.due.sort_by_cached_key(|&piece| (Reverse(metres_to(piece)), piece));
            self.urgency = Some(urgency.clone());
        }
        self.due.last().copied().map(metres_to)
    }

    /// Has a piece made again.
    pub fn remake(&mut self, piece: Piece) {
        self.due.push(piece);
        self.urgency = None;
    }

    pub fn due_count(&self) -> usize {
        self.due.len()
    }

    /// Whether every piece at a place has been made, and is current.
    pub fn is_current_at(&self, place: DVec2) -> bool {
        self.squares.is_some_and(|squares| {
            let is_there = |piece: &Piece| piece.area(&squares).contains(place);
            let mut around = squares.holding(Rect::around(squares.lattice.nearest(place))).points();
            around.any(|key| is_there(&Piece::Ground(key.into())) && self.made.contains(&Piece::Ground(key.into())))
                && !self.due.iter().any(is_there)
        })
    }

    /// Returns the most urgent piece, and those that must be made in the same frame. They then count as made.
    pub fn next_pieces(&mut self, terrain: &Terrain) -> Vec<Piece> {
        let Some((first, squares)) = self.due.pop().zip(self.squares) else { return Vec::new() };
        let square = first.square(&squares);
        let mut pieces = vec![first];
        if self.joined.remove(&square) {
            pieces.extend(self.due.extract_if(.., |other| other.square(&squares) == square));
        }
        for &piece in &pieces {
            match piece {
                Piece::Cave(key) if terrain.caves().chunk(key.into()).is_none() => self.made.remove(&piece),
                _ => self.made.insert(piece),
            };
        }
        pieces
    }
}
