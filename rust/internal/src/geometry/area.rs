//! Boxes in plan, and an index that finds the boxes near a place without looking at the rest.

use glam::DVec2;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

/// A box in plan, in metres. It holds its edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub low: DVec2,
    pub high: DVec2,
}

impl Area {
    pub fn at(point: DVec2) -> Self {
        Self { low: point, high: point }
    }

    /// Returns the least area that holds some points, or the origin if there are none.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        points.into_iter().map(Self::at).reduce(Self::union).unwrap_or(Self::at(DVec2::ZERO))
    }

    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn grow(self, margin: f64) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    pub fn contains(self, point: DVec2) -> bool {
        self.overlaps(Self::at(point))
    }

    fn envelope(self) -> AABB<[f64; 2]> {
        AABB::from_corners(self.low.into(), self.high.into())
    }
}

type Entry = GeomWithData<Rectangle<[f64; 2]>, usize>;

fn entry(place: usize, area: Area) -> Entry {
    GeomWithData::new(Rectangle::from_aabb(area.envelope()), place)
}

/// An R-tree over a list of areas. Its answers are places in that list.
#[derive(Clone, Debug, Default)]
pub struct AreaIndex {
    areas: Vec<Area>,
    tree: RTree<Entry>,
}

impl PartialEq for AreaIndex {
    fn eq(&self, other: &Self) -> bool {
        self.areas == other.areas
    }
}

impl AreaIndex {
    pub fn new(areas: Vec<Area>) -> Self {
        let tree = RTree::bulk_load(areas.iter().enumerate().map(|(place, &area)| entry(place, area)).collect());
        Self { areas, tree }
    }

    /// Returns the index of a new list. That is quicker than making one, if it differs from this one in few places.
    pub fn updated(&self, areas: Vec<Area>) -> Self {
        let places = 0..areas.len().max(self.areas.len());
        let changed: Vec<_> = places.filter(|&place| areas.get(place) != self.areas.get(place)).collect();
        if changed.len() * 8 > areas.len() {
            return Self::new(areas);
        }
        let mut tree = self.tree.clone();
        for place in changed {
            if let Some(&old) = self.areas.get(place) {
                tree.remove(&entry(place, old));
            }
            if let Some(&new) = areas.get(place) {
                tree.insert(entry(place, new));
            }
        }
        Self { areas, tree }
    }

    pub fn areas(&self) -> &[Area] {
        &self.areas
    }

    /// Returns the areas that overlap another, in no fixed order.
    pub fn overlapping(&self, area: Area) -> impl Iterator<Item = usize> {
        self.tree.locate_in_envelope_intersecting(&area.envelope()).map(|entry| entry.data)
    }

    pub fn overlapping_in_order(&self, area: Area) -> Vec<usize> {
        let mut places: Vec<_> = self.overlapping(area).collect();
        places.sort_unstable();
        places
    }

    /// Returns every area with its distance from a position, nearest first. Only those that are read cost anything.
    pub fn nearest_first(&self, position: DVec2) -> impl Iterator<Item = (usize, f64)> {
        let entries = self.tree.nearest_neighbor_iter_with_distance_2(&position.into());
        entries.map(|(entry, square)| (entry.data, square.sqrt()))
    }
}
