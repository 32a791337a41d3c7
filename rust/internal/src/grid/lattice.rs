//! The link between indexes and local metres.

use super::Rect;
use crate::geometry::Area;
use glam::{DVec2, IVec2};

/// Evenly spaced points. Terrains and painted maps are centred on the origin, so resizing slides nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lattice {
    pub size: IVec2,
    /// Metres between neighbours.
    pub spacing: DVec2,
    /// The position of point (0, 0).
    pub origin: DVec2,
}

impl Lattice {
    pub fn centred(size: IVec2, spacing: DVec2) -> Self {
        Self { size, spacing, origin: -(size - 1).as_dvec2() * 0.5 * spacing }
    }

    /// A lattice whose first and last points are `extent` apart.
    pub fn spanning(size: IVec2, extent: DVec2) -> Self {
        Self { size, spacing: extent / (size - 1).max(IVec2::ONE).as_dvec2(), origin: -extent * 0.5 }
    }

    pub fn rect(&self) -> Rect {
        Rect::sized(IVec2::ZERO, self.size)
    }

    /// Of a cell. Samples are pinned this far beyond a bed or a platform, so that every triangle inside it is flat.
    pub fn diagonal(&self) -> f64 {
        self.spacing.length()
    }

    pub fn extent(&self) -> DVec2 {
        (self.size - 1).as_dvec2() * self.spacing
    }

    #[inline]
    pub fn position(&self, index: IVec2) -> DVec2 {
        self.origin + index.as_dvec2() * self.spacing
    }

    /// A position as fractional indexes.
    #[inline]
    pub fn locate(&self, position: DVec2) -> DVec2 {
        (position - self.origin) / self.spacing
    }

    /// The index of the nearest point, which may be off the lattice.
    #[inline]
    pub fn nearest(&self, position: DVec2) -> IVec2 {
        Self::floor(self.locate(position) + 0.5)
    }

    /// Whether a position is on the lattice, allowing for a position that has been through `f32`.
    #[inline]
    pub fn holds(&self, position: DVec2) -> bool {
        let slack = self.origin.abs() * 2e-7 + self.spacing * 1e-4;
        position.cmpge(self.origin - slack).all() && position.cmple(self.origin + self.extent() + slack).all()
    }

    /// The indexes, on or off the lattice, of every point in a box, and at most one more on each side.
    pub fn cover(&self, low: DVec2, high: DVec2) -> Rect {
        Rect::new(Self::floor(self.locate(low)), Self::floor(self.locate(high)) + 2)
    }

    /// The points on the lattice that lie in an area, and at most one more on each side.
    pub(crate) fn points_in(&self, area: Area) -> Rect {
        self.cover(area.low, area.high).intersect(self.rect())
    }

    /// Returns the positions whose height is read from some points. Off the lattice, the nearest edge is read.
    pub(crate) fn area_reading(&self, points: Rect) -> Area {
        const FAR: DVec2 = DVec2::splat(1e9);
        let area = self.area_of(points.grow(1));
        Area {
            low: DVec2::select(points.min.cmple(IVec2::ZERO), -FAR, area.low),
            high: DVec2::select(points.max.cmpge(self.size), FAR, area.high),
        }
    }

    pub(crate) fn area_of(&self, points: Rect) -> Area {
        Area { low: self.position(points.min), high: self.position(points.max - 1) }
    }

    /// The points of this lattice within `margin` metres of a rectangle of another's.
    pub fn cover_rect(&self, other: &Self, rect: Rect, margin: DVec2) -> Rect {
        self.cover(other.position(rect.min) - margin, other.position(rect.max - 1) + margin)
    }

    /// Rounds down, keeping far enough from `i32`'s ends for margins to be added.
    #[inline]
    pub(crate) fn floor(indexes: DVec2) -> IVec2 {
        let floor = |value: f64| {
            let whole = (value as i32).clamp(-(1 << 28), 1 << 28);
            whole - i32::from(value < f64::from(whole))
        };
        IVec2::new(floor(indexes.x), floor(indexes.y))
    }
}
