//! The mesher by itself, for benchmarks.

use super::columns::Columns;
use super::field::{self, ChunkDistances};
use super::{CELLS, Ground, Openings, Surface, march};
use crate::grid::{Grid, Lattice, Pins};
use crate::model::bricks;
use glam::{DVec2, IVec2, IVec3};

/// Calls `work` with a function that meshes one chunk of any signed distance, given in cells and positive in air
/// at the points from -1 to 33. It lets benchmarks time the mesher alone.
pub fn with_mesher<R>(distance: impl Fn(IVec3) -> f32, work: impl FnOnce(&dyn Fn() -> Surface) -> R) -> R {
    let lattice = Lattice { size: IVec2::splat(CELLS + 1), spacing: DVec2::ONE, origin: DVec2::ZERO };
    let heights = Grid::new(lattice.size, 1000.0);
    let pins = Pins::covering(lattice.size);
    let ground = Ground { lattice, heights: &heights, pins: &pins };
    let columns = Columns::new(&ground, IVec2::ZERO);
    let [low, high] = field::corners(IVec3::ZERO);
    let field = ChunkDistances {
        columns: &columns,
        origin: low,
        values: bricks::points(low, high).map(distance).collect(),
        floors: Vec::new(),
    };
    let marks = Openings::new(lattice.size).marks(columns.samples);
    work(&|| {
        let mut surface = Surface::default();
        march::march(&field, &marks, &[], &mut surface);
        surface
    })
}
