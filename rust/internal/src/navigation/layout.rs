//! What a bake is asked for, and the grid of cells and tiles that follows from it.

use crate::geometry::Area;
use crate::grid::{Lattice, Rect};
use crate::math::tan_degrees;
use glam::{DVec2, IVec2};

/// The most cells along a terrain's side. A terrain that is too wide for that gets larger cells than were asked for.
pub const MOST_CELLS: i32 = 16_384;
/// Cells along a tile's side.
pub const TILE_CELLS: i32 = 256;
/// An agent's radius counts for no more than this many cells. Cells are made larger to keep to that.
const MOST_RADIUS_CELLS: f64 = 32.0;
/// A cell is at least the first of these many metres wide. Neither a cell nor a radius is asked to exceed the second.
const SMALLEST_CELL: f64 = 0.01;
const LONGEST_LENGTH: f64 = 1e4;
/// A count of cells that is within this of a whole number is taken to be that number.
const CELL_ROUNDING: f64 = 1e-3;
const STEEPEST_DEGREES: f64 = 85.0;

/// Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    pub radius: f32,
    pub height: f32,
    /// The highest step that it takes. A slope is never held against this.
    pub max_climb: f32,
    pub max_slope_degrees: f32,
    /// The deepest water that it walks through.
    pub wading_depth: f32,
}

impl Default for Agent {
    fn default() -> Self {
        Self { radius: 0.5, height: 1.5, max_climb: 0.25, max_slope_degrees: 45.0, wading_depth: 0.3 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub agent: Agent,
    /// In metres.
    pub cell_size: f32,
    /// An island is left out if it is smaller than a square with this many cells along its side.
    pub least_island: f32,
    /// The terrain's samples that are covered.
    pub samples: Rect,
}

/// Cells are counted from the terrain's first sample, so that bakes of different parts agree where they meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Layout {
    /// Its points are the corners of the cells.
    pub corners: Lattice,
    /// Those that are baked.
    pub cells: Rect,
    /// How far beyond a tile the scene can change it.
    margin: i32,
    pub radius_cells: i32,
}

impl Layout {
    pub fn new(terrain: &Lattice, settings: &Settings) -> Self {
        let radius = f64::from(settings.agent.radius).max(0.0).min(LONGEST_LENGTH);
        let least = (terrain.extent().max_element() / f64::from(MOST_CELLS)).max(radius / MOST_RADIUS_CELLS);
        let side = f64::from(settings.cell_size).max(SMALLEST_CELL).min(LONGEST_LENGTH).max(least);
        let corner_at = |sample: IVec2| (sample.as_dvec2() * terrain.spacing / side + CELL_ROUNDING).floor().as_ivec2();
        let size = corner_at(terrain.size - 1) + 1;
        let samples = settings.samples.intersect(terrain.rect());
        let radius_cells = ((radius / side - CELL_ROUNDING).ceil() as i32).max(1);
        Self {
            corners: Lattice { size, spacing: DVec2::splat(side), origin: terrain.origin },
            cells: Rect::new(corner_at(samples.min), corner_at(samples.max - 1)),
            margin: radius_cells + 3,
            radius_cells,
        }
    }

    pub fn cell_size(&self) -> f32 {
        self.corners.spacing.x as f32
    }

    pub fn keys(&self) -> Rect {
        self.cells.blocks(TILE_CELLS)
    }

    pub fn cells_of(&self, key: IVec2) -> Rect {
        Rect::sized(key * TILE_CELLS, IVec2::splat(TILE_CELLS)).intersect(self.cells)
    }

    /// Returns the cells that are read for a tile.
    pub fn window_of(&self, key: IVec2) -> Rect {
        self.cells_of(key).grow(self.margin).intersect(Rect::new(IVec2::ZERO, self.corners.size - 1))
    }

    pub fn area_of(&self, cells: Rect) -> Area {
        Area { low: self.corners.position(cells.min), high: self.corners.position(cells.max) }
    }

    #[inline]
    pub fn middle_of(&self, cell: IVec2) -> DVec2 {
        self.corners.position(cell) + self.corners.spacing * 0.5
    }

    /// Returns the tiles that something in an area can change.
    pub fn keys_near(&self, area: Area) -> Rect {
        self.corners.cover(area.low, area.high).grow(self.margin).intersect(self.cells).blocks(TILE_CELLS)
    }

    /// With no places, this is the way to the terrain's centre.
    pub fn metres_to(&self, key: IVec2, places: &[DVec2]) -> f64 {
        let area = self.area_of(self.cells_of(key));
        let distance = |place: DVec2| place.distance(place.clamp(area.low, area.high));
        places.iter().copied().map(distance).reduce(f64::min).unwrap_or_else(|| distance(DVec2::ZERO))
    }
}

impl Agent {
    /// Returns the steepest slope that it walks, as rise over run.
    pub(super) fn max_gradient(&self) -> f32 {
        tan_degrees(f64::from(self.max_slope_degrees).max(0.0).min(STEEPEST_DEGREES)) as f32 + 1e-4
    }
}
