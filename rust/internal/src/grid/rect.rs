//! Rectangles of samples, pixels or tiles.

use super::TILE_SIDE;
use glam::{IVec2, ivec2};

/// Holds `min` and stops short of `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub min: IVec2,
    pub max: IVec2,
}

impl Rect {
    pub fn new(min: IVec2, max: IVec2) -> Self {
        Self { min, max }
    }

    pub fn sized(min: IVec2, size: IVec2) -> Self {
        Self { min, max: min.saturating_add(size) }
    }

    pub fn of_tile(key: IVec2) -> Self {
        Self::sized(key * TILE_SIDE, IVec2::splat(TILE_SIDE))
    }

    /// A point and its eight neighbours.
    pub fn around(point: IVec2) -> Self {
        Self::new(point - 1, point + 2)
    }

    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    pub fn area(self) -> usize {
        self.size().x as usize * self.size().y as usize
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }

    #[inline]
    pub fn contains(self, point: IVec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub fn overlaps(self, other: Self) -> bool {
        !self.intersect(other).is_empty()
    }

    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.min.min(other.min), self.max.max(other.max)),
        }
    }

    pub fn grow(self, margin: i32) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    pub fn shift(self, by: IVec2) -> Self {
        Self::new(self.min + by, self.max + by)
    }

    /// The square blocks of the given side that it touches.
    pub fn blocks(self, side: i32) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let side = IVec2::splat(side);
        Self::new(self.min.div_euclid(side), (self.max - 1).div_euclid(side) + 1)
    }

    pub fn tiles(self) -> Self {
        self.blocks(TILE_SIDE)
    }

    /// Row after row.
    pub fn points(self) -> impl Iterator<Item = IVec2> + Clone {
        (self.min.y..self.max.y).flat_map(move |z| (self.min.x..self.max.x).map(move |x| ivec2(x, z)))
    }

    /// The place of a point in the order of [`Self::points`].
    #[inline]
    pub fn index(self, point: IVec2) -> usize {
        (point.y - self.min.y) as usize * (self.max.x - self.min.x) as usize + (point.x - self.min.x) as usize
    }
}
