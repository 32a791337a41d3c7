//! Cuts the ground into squares, each of which is one heightfield with an apron all round it.
//!
//! Jolt builds a heightfield quickly only when it is square, so one at the terrain's edge is pulled back over its
//! neighbour instead of being cut short.

use super::apron::{self, sinking};
use super::mouths::Mouths;
use crate::geometry::Area;
use crate::grid::{Lattice, Rect};
use crate::terrain::Terrain;
use glam::IVec2;

/// The most cells across an apron, however small they are.
const WIDEST_APRON: i32 = 16;
/// Squares are not made narrower than this to fit a ribbon of a terrain. It gets oblongs.
const NARROWEST: i32 = 16;

#[derive(Clone, Copy, PartialEq)]
pub struct Squares {
    pub lattice: Lattice,
    /// The cells that each one holds at their true height.
    sides: IVec2,
    /// The cells of its heightfield.
    window: IVec2,
    /// The cells across an apron.
    pub apron: i32,
}

/// The heights of one square's collider. They are NaN where the ground is cut.
pub struct Heightfield {
    pub samples: Rect,
    pub heights: Vec<f32>,
}

impl Squares {
    pub fn of(lattice: &Lattice) -> Self {
        let cells = lattice.size - 1;
        let apron = ((f64::from(apron::WIDTH) / lattice.spacing.x).ceil() as i32).clamp(1, WIDEST_APRON);
        // Jolt allows about ten thousand bodies, so the largest terrains have larger squares.
        let widest = if cells.element_product() > 8192 * 8192 { 256 } else { 128 } + 2 * apron;
        let is_ribbon = cells.min_element() < NARROWEST + 2 * apron;
        let window = IVec2::splat(if is_ribbon { widest } else { widest.min(cells.min_element()) }).min(cells);
        let sides = IVec2::select(window.cmpeq(cells), cells, window - 2 * apron);
        Self { lattice: *lattice, sides, window, apron }
    }

    pub fn keys(&self) -> Rect {
        self.holding(self.lattice.rect())
    }

    /// Returns the squares that hold the cells after some samples.
    pub fn holding(&self, samples: Rect) -> Rect {
        let cells = samples.intersect(Rect::new(IVec2::ZERO, self.lattice.size - 1));
        if cells.is_empty() {
            Rect::default()
        } else {
            Rect::new(cells.min / self.sides, (cells.max - 1) / self.sides + 1)
        }
    }

    fn own_samples(&self, key: IVec2) -> Rect {
        Rect::sized(key * self.sides, self.sides + 1).intersect(self.lattice.rect())
    }

    pub fn area(&self, key: IVec2) -> Area {
        self.lattice.area_of(self.own_samples(key))
    }

    /// Returns the samples of a square's heightfield.
    pub fn samples(&self, key: IVec2) -> Rect {
        let first = (key * self.sides - self.apron).clamp(IVec2::ZERO, self.lattice.size - 1 - self.window);
        Rect::sized(first, self.window + 1)
    }

    /// Returns the squares whose heightfields have any of some samples.
    pub fn reading(&self, samples: Rect) -> impl Iterator<Item = IVec2> {
        let near = self.holding(samples.grow(self.window.max_element()));
        near.points().filter(move |&key| self.samples(key).overlaps(samples))
    }

    /// Returns `None` for a square that is all cut.
    pub fn heightfield(&self, terrain: &Terrain, key: IVec2) -> Option<Heightfield> {
        let samples = self.samples(key);
        let own = self.own_samples(key);
        let mut heights = terrain.heights().read(samples);
        let openings = &terrain.caves().openings;
        let mouths = openings.may_cut(samples.grow(self.apron + 1)).then(|| Mouths::near(terrain, samples, self.apron));
        for (at, height) in samples.points().zip(&mut heights) {
            let mut cells_in = (own.min - at).max(at - own.max + 1).max_element();
            if let Some(mouths) = &mouths {
                cells_in = cells_in.max(self.apron - mouths.cells_to(at));
                *height = if openings.is_cut(at) { f32::NAN } else { *height };
            }
            if cells_in > 0 {
                *height -= sinking(cells_in as f32 / self.apron as f32);
            }
        }
        heights.iter().any(|height| !height.is_nan()).then_some(Heightfield { samples, heights })
    }
}

impl Heightfield {
    /// Adds holes along +X or +Z.
    pub fn padded_to_a_square(self) -> Self {
        let size = self.samples.size();
        if size.x == size.y {
            return self;
        }
        let side = size.max_element() as usize;
        let mut heights = vec![f32::NAN; side * side];
        for (padded, row) in heights.chunks_mut(side).zip(self.heights.chunks(size.x as usize)) {
            padded[..row.len()].copy_from_slice(row);
        }
        Self { samples: Rect::sized(self.samples.min, IVec2::splat(side as i32)), heights }
    }
}
