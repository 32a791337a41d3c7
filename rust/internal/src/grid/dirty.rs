//! The part of a grid that a change reaches.

use super::{Rect, TILE_SIDE};
use glam::IVec2;

/// Rectangles that together cover every changed sample. They may overlap.
#[derive(Clone, Debug, Default)]
pub struct Dirty(Vec<Rect>);

impl Dirty {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn rects(&self) -> &[Rect] {
        &self.0
    }

    pub fn add(&mut self, rect: Rect) {
        if !rect.is_empty() {
            self.0.push(rect);
        }
    }

    pub fn with(mut self, other: &Self) -> Self {
        self.0.extend(&other.0);
        self
    }

    pub fn map(&self, convert: impl Fn(Rect) -> Rect) -> Self {
        self.0.iter().copied().map(convert).collect()
    }

    pub fn bounds(&self) -> Rect {
        self.0.iter().fold(Rect::default(), |all, &rect| all.union(rect))
    }

    pub fn touches(&self, rect: Rect) -> bool {
        self.0.iter().any(|changed| changed.overlaps(rect))
    }

    /// The square blocks with a sample of `within` no more than `margin` from a change: each once, row after row.
    pub fn blocks(&self, side: i32, margin: i32, within: Rect) -> Vec<IVec2> {
        let reach = |rect: Rect| rect.grow(margin).intersect(within).blocks(side);
        let all = if self.is_empty() { Rect::default() } else { reach(self.bounds()) };
        let mut marked = vec![false; all.area()];
        for key in self.0.iter().flat_map(|&rect| reach(rect).points()) {
            marked[all.index(key)] = true;
        }
        all.points().filter(|&key| marked[all.index(key)]).collect()
    }

    pub fn tiles(&self, margin: i32, within: Rect) -> Vec<IVec2> {
        self.blocks(TILE_SIDE, margin, within)
    }
}

impl From<Rect> for Dirty {
    fn from(rect: Rect) -> Self {
        [rect].into_iter().collect()
    }
}

impl FromIterator<Rect> for Dirty {
    fn from_iter<I: IntoIterator<Item = Rect>>(rects: I) -> Self {
        Self(rects.into_iter().filter(|rect| !rect.is_empty()).collect())
    }
}
