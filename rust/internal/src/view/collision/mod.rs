//! Cuts a terrain into pieces to collide with, and decides which to make, remake or drop, and in what order.
//!
//! Jolt builds a heightfield quickly only when it is square, so the last square of a row is pulled back to overlap
//! the one before.

mod blocks;

pub use blocks::BlockQueue;

use crate::grid::{Dirty, Lattice, Rect};
use crate::query::Change;
use crate::solve::cave::Caves;
use crate::terrain::Terrain;
use glam::{DVec2, IVec2};
use std::cmp::Reverse;
use std::collections::HashSet;

/// A square is kept this many times as far as it is wanted, so that a body on a border does not churn it.
const KEPT_REACH: f64 = 1.5;

/// Where colliders are wanted.
#[derive(Clone, Default, PartialEq)]
pub enum Coverage {
    #[default]
    Nowhere,
    Everywhere,
    /// Within a radius of some places.
    Around(Vec<DVec2>, f64),
}

/// Cells along a square's side. Jolt allows about ten thousand bodies, so the largest terrains have larger squares.
fn side(lattice: &Lattice) -> i32 {
    let cells = lattice.size - 1;
    match cells.min_element() {
        // A ribbon would need too many squares, so it gets oblongs.
        ..16 => 128,
        least => least.min(if cells.element_product() > 8192 * 8192 { 256 } else { 128 }),
    }
}

fn squares(lattice: &Lattice) -> Rect {
    Rect::sized(IVec2::ZERO, lattice.size - 1).blocks(side(lattice))
}

/// Returns the samples of a square of ground.
pub fn samples(lattice: &Lattice, key: IVec2) -> Rect {
    let side = side(lattice);
    Rect::sized((key * side).min(lattice.size - 1 - side), IVec2::splat(side + 1)).intersect(lattice.rect())
}

/// What one body stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    Ground([i32; 2]),
    Cave([i32; 3]),
}

impl Piece {
    pub fn all(terrain: &Terrain) -> impl Iterator<Item = Self> {
        let caves = terrain.caves().chunks().map(|(key, _)| Self::Cave(key.into()));
        squares(terrain.lattice()).points().map(|key| Self::Ground(key.into())).chain(caves)
    }

    /// The squares that it lies in.
    fn squares(self, lattice: &Lattice) -> Rect {
        match self {
            Self::Ground(key) => Rect::sized(key.into(), IVec2::ONE),
            Self::Cave(key) => {
                let samples = Caves::samples(key.into());
                Rect::new(samples.min, samples.max - 1).blocks(side(lattice))
            }
        }
    }
}

impl Coverage {
    /// Returns the squares that it covers, with its radius multiplied by `reach`.
    fn squares(&self, lattice: &Lattice, reach: f64) -> Dirty {
        match self {
            Self::Nowhere => Dirty::default(),
            Self::Everywhere => squares(lattice).into(),
            Self::Around(places, radius) => {
                let around = |&place: &DVec2| {
                    lattice.cover(place - radius * reach, place + radius * reach).blocks(side(lattice))
                };
                places.iter().map(|place| around(place).intersect(squares(lattice))).collect()
            }
        }
    }

    /// Returns the whole metres from a piece to the nearest place, or else to the terrain's centre.
    fn distance(&self, piece: Piece, lattice: &Lattice) -> Option<i64> {
        let places = if let Self::Around(places, _) = self { places.as_slice() } else { &[DVec2::ZERO] };
        let middle = lattice.position(piece.squares(lattice).min * side(lattice) + side(lattice) / 2);
        places.iter().map(|place| place.distance(middle) as i64).min()
    }
}

#[derive(Default)]
pub struct ColliderQueue {
    made: HashSet<Piece>,
    /// Those to make or remake. The last is the most urgent.
    due: Vec<Piece>,
    /// The squares in which ground has passed between the heightfield and the caves. What is due there is made in
    /// one go, or for some frames that ground could be in neither.
    joined: HashSet<IVec2>,
    lattice: Option<Lattice>,
    coverage: Coverage,
}

impl ColliderQueue {
    /// Works out what is due, after the terrain has changed or the coverage has moved. Returns the pieces to drop.
    pub fn plan(&mut self, terrain: &Terrain, change: Option<&Change>, coverage: &Coverage) -> Vec<Piece> {
        let lattice = terrain.lattice();
        let changed_caves = change.map_or(&[][..], |change| &change.caves);
        let changed_ground = change.map(|change| change.heights.clone().with(&change.openings)).unwrap_or_default();
        let is_resized = self.lattice.replace(*lattice) != Some(*lattice);
        let has_moved = is_resized || *coverage != self.coverage;
        if !has_moved && changed_ground.is_empty() && changed_caves.is_empty() {
            return Vec::new();
        }
        let kept = coverage.squares(lattice, KEPT_REACH);
        let is_kept = |piece: &Piece| !is_resized && kept.touches(piece.squares(lattice));
        let mut due: HashSet<_> = self.due.drain(..).filter(is_kept).collect();
        let mut dropped = Vec::new();
        if has_moved {
            dropped.extend(self.made.extract_if(|piece| !is_kept(piece)));
            let wanted = coverage.squares(lattice, 1.0);
            due.extend(
                Piece::all(terrain)
                    .filter(|piece| wanted.touches(piece.squares(lattice)) && !self.made.contains(piece)),
            );
        }
        let side = side(lattice);
        for key in changed_ground.blocks(side, side, lattice.rect()) {
            if self.made.contains(&Piece::Ground(key.into())) && changed_ground.touches(samples(lattice, key)) {
                due.insert(Piece::Ground(key.into()));
            }
        }
        due.extend(changed_caves.iter().map(|&key| Piece::Cave(key.into())).filter(is_kept));
        if let Some(change) = change.filter(|_| !is_resized) {
            self.joined.extend(change.openings.blocks(side, 1, lattice.rect()));
        }
        self.due.extend(due);
        self.due.sort_by_cached_key(|&piece| {
            (Reverse(coverage.distance(piece, lattice)), piece.squares(lattice).min.to_array(), piece)
        });
        self.coverage = coverage.clone();
        dropped
    }

    /// Has a piece made again, ahead of the rest.
    pub fn remake(&mut self, piece: Piece) {
        self.due.push(piece);
    }

    pub fn is_current(&self) -> bool {
        self.due.is_empty()
    }

    /// Returns the most urgent piece, and those that must be made in the same frame. They then count as made.
    pub fn next_pieces(&mut self, terrain: &Terrain) -> Vec<Piece> {
        let Some(first) = self.due.pop() else { return Vec::new() };
        let square_of = |piece: Piece| piece.squares(terrain.lattice()).min;
        let mut pieces = vec![first];
        if self.joined.remove(&square_of(first)) {
            pieces.extend(std::iter::from_fn(|| self.due.pop_if(|next| square_of(*next) == square_of(first))));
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
