//! The ground's colour over a small area, from which each prop there takes its own.

use super::color::Coloring;
use crate::geometry::Area;
use crate::grid::{Lattice, Rect};
use crate::terrain::Terrain;
use glam::{DVec2, IVec2, Vec3};

/// It has about this many points along a side, or one for each sample if that is fewer.
const POINTS: i32 = 32;

pub struct Swatch {
    lattice: Lattice,
    rect: Rect,
    colors: Vec<[u8; 4]>,
}

impl Terrain {
    pub(crate) fn swatch(&self, coloring: &Coloring, area: Area) -> Swatch {
        let samples = self.lattice.cover(area.low, area.high).intersect(self.lattice.rect());
        let step = (samples.size().max_element() / POINTS).clamp(1, Swatch::WIDEST_STEP);
        let last = (self.lattice.size - 1) / step;
        let rect = Rect::new(samples.min / step, (samples.max / step + 1).min(last) + 1);
        Swatch { lattice: self.every(step), rect, colors: self.colors(coloring, rect, step) }
    }
}

impl Swatch {
    /// The most samples between two of its points.
    pub const WIDEST_STEP: i32 = 16;

    /// Returns the sRGB colour at a place.
    pub fn at(&self, position: DVec2) -> [u8; 3] {
        let indexes = self.lattice.locate(position);
        let corner = Lattice::floor(indexes);
        let across = (indexes - corner.as_dvec2()).as_vec2();
        let color = |step: IVec2| {
            let [red, green, blue, _] =
                self.colors[self.rect.index((corner + step).clamp(self.rect.min, self.rect.max - 1))];
            Vec3::from([red, green, blue].map(f32::from))
        };
        let [near, far] = [IVec2::ZERO, IVec2::Y].map(|row| color(row).lerp(color(row + IVec2::X), across.x));
        (near.lerp(far, across.y) + 0.5).to_array().map(|value| value as u8)
    }
}
