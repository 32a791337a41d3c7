//! Which parts of the heightfield are left out: holes, and the cells whose ground marching cubes makes instead.

use super::columns::{Columns, POINTS};
use super::field::ChunkDistances;
use super::rims::Rims;
use super::{CELLS, Sources};
use crate::grid::triangles::{cell_at, on_triangles};
use crate::grid::{Dirty, Grid, Lattice, Rect, TILE};
use glam::{DVec2, IVec2};
use std::sync::Arc;

/// Marching cubes makes the ground of the cell after this sample.
const OPEN: u8 = 1;
/// The ground at this sample has been dug away or buried.
const GONE: u8 = 2;
const HOLE: u8 = 4;
/// The heightfield has no triangle that touches this sample: it is a hole, or a corner of an open cell.
const CUT: u8 = 8;
/// It is cut, and a neighbour is not.
const RIM: u8 = 16;
/// Ground counts as gone when it has moved by this many cells.
const MOVED: f32 = 0.15;

/// Half of a cell: its right-angled corner, then the corners along X and Z from that. They run clockwise.
pub fn triangle(cell: IVec2, is_far_half: bool) -> [IVec2; 3] {
    if is_far_half { [cell + 1, cell + IVec2::Y, cell + IVec2::X] } else { [cell, cell + IVec2::X, cell + IVec2::Y] }
}

#[derive(Clone, Debug)]
pub struct Openings {
    flags: Grid<u8>,
    rims: Arc<Rims>,
}

/// The flags of one square of samples, before those that depend on its neighbours.
pub struct Survey {
    samples: Rect,
    flags: Vec<u8>,
}

impl Survey {
    pub fn new(sources: &Sources, lattice: &Lattice, square: IVec2) -> Self {
        let samples = Rect::sized(square * CELLS, IVec2::splat(CELLS)).intersect(lattice.rect());
        let mut flags = vec![0; samples.area()];
        for layer in &sources.layers {
            if layer.volume.holes.occupies(layer.lattice().cover_rect(lattice, samples, DVec2::ZERO)) {
                for (at, flags) in samples.points().zip(&mut flags) {
                    *flags |= HOLE * u8::from(layer.volume.has_hole(&layer.lattice(), lattice.position(at)));
                }
            }
        }
        Self { samples, flags }
    }

    pub fn inspect(&mut self, field: &ChunkDistances) {
        let columns: &Columns = field.columns;
        for (at, flags) in self.samples.points().zip(&mut self.flags) {
            let column = columns.samples.index(at);
            let [bottom, top] = columns.span(column);
            if [0, 1, POINTS, POINTS + 1].iter().any(|step| field.is_edited(column + step, [bottom, top + 1])) {
                *flags |= OPEN * u8::from(columns.cells().contains(at));
                *flags |= GONE * u8::from(field.at_ground(column).is_some_and(|value| value.abs() > MOVED));
            }
        }
    }
}

/// The flags around one square, for quick reading.
pub struct Marks {
    samples: Rect,
    flags: Vec<u8>,
}

impl Marks {
    #[inline]
    fn any<const N: usize>(&self, samples: [IVec2; N], flag: u8) -> bool {
        samples.into_iter().any(|at| self.flags[self.samples.index(at)] & flag != 0)
    }

    pub fn is_blank(&self) -> bool {
        self.flags.iter().all(|&flags| flags == 0)
    }

    #[inline]
    pub fn is_open(&self, cell: IVec2) -> bool {
        self.any([cell], OPEN)
    }

    pub fn has_cut(&self, cell: IVec2) -> bool {
        self.any([cell, cell + IVec2::X, cell + IVec2::Y, cell + 1], CUT)
    }

    pub fn has_hole(&self, cell: IVec2) -> bool {
        self.any([cell, cell + IVec2::X, cell + IVec2::Y, cell + 1], HOLE)
    }

    pub fn is_cut(&self, cell: IVec2, is_far_half: bool) -> bool {
        self.any(triangle(cell, is_far_half), CUT)
    }

    pub fn is_holed(&self, cell: IVec2, is_far_half: bool) -> bool {
        self.any(triangle(cell, is_far_half), HOLE)
    }
}

impl Openings {
    pub(super) fn new(size: IVec2) -> Self {
        Self { flags: Grid::new(size, 0), rims: Arc::default() }
    }

    pub(super) fn updated(&self, surveys: &[Survey]) -> Self {
        let mut flags = self.flags.clone();
        for survey in surveys.iter() {
            write(&mut flags, survey.samples, &survey.flags);
        }
        // Cuts and rims depend on the neighbouring squares, so they are worked out once all the surveys are in.
        for Survey { samples, flags: surveyed } in surveys {
            let around = marks(&flags, samples.grow(2));
            if around.flags.iter().all(|flags| flags & (OPEN | HOLE) == 0) {
                continue;
            }
            let wide = samples.grow(1);
            let is_cut =
                |at: IVec2| around.any([at], HOLE) || around.any([at, at - IVec2::X, at - IVec2::Y, at - 1], OPEN);
            // Off the terrain the edge repeats, so that the terrain's own edge is no rim.
            let cut: Vec<_> = wide.points().map(|at| is_cut(at.clamp(IVec2::ZERO, flags.size() - 1))).collect();
            let derive = |(at, flag): (IVec2, &u8)| match cut[wide.index(at)] {
                true if Rect::around(at).points().all(|near| cut[wide.index(near)]) => flag | CUT,
                true => flag | CUT | RIM,
                false => *flag,
            };
            write(&mut flags, *samples, &samples.points().zip(surveyed).map(derive).collect::<Vec<_>>());
        }
        if flags == self.flags {
            return self.clone();
        }
        // Only the samples that have joined a rim or left one are counted.
        let mut rims = self.rims.clone();
        for key in flags.tiles().unshared(self.flags.tiles()) {
            let [before, after] =
                [&self.flags, &flags].map(|flags| flags.tile(key).map_or(&[[0; TILE]; TILE], |tile| tile));
            for (sample, (was, is)) in
                Rect::of_tile(key).points().zip(before.as_flattened().iter().zip(after.as_flattened()))
            {
                if (was ^ is) & RIM != 0 {
                    Arc::make_mut(&mut rims).count(sample, is & RIM != 0);
                }
            }
        }
        Self { flags, rims }
    }

    pub(super) fn marks(&self, samples: Rect) -> Marks {
        marks(&self.flags, samples)
    }

    /// The samples at which anything differs.
    pub fn diff(&self, other: &Self) -> Dirty {
        self.flags.diff(&other.flags)
    }

    /// False if no sample in a rectangle is cut. It may be true when none is.
    pub fn may_cut(&self, samples: Rect) -> bool {
        samples.intersect(self.flags.rect()).tiles().points().any(|key| self.flags.tile(key).is_some())
    }

    /// Whether the heightfield leaves out every triangle that touches a sample.
    #[inline]
    pub fn is_cut(&self, sample: IVec2) -> bool {
        self.flags.get(sample) & CUT != 0
    }

    #[inline]
    fn triangle_has(&self, lattice: &Lattice, position: DVec2, flag: u8) -> bool {
        let (cell, across) = cell_at(lattice, position);
        let [a, b, c, d] = self.flags.quad(cell);
        (b | c | if across.element_sum() > 1.0 { d } else { a }) & flag != 0
    }

    /// Whether the heightfield leaves out its triangle at a position.
    pub(crate) fn cuts(&self, lattice: &Lattice, position: DVec2) -> bool {
        self.triangle_has(lattice, position, CUT)
    }

    /// Whether a position is in a hole.
    #[inline]
    pub fn is_hole(&self, lattice: &Lattice, position: DVec2) -> bool {
        self.triangle_has(lattice, position, HOLE)
    }

    /// 1 at a sample that is a hole or whose ground is gone, and 0 at any other, with slopes between.
    pub(crate) fn share(&self, lattice: &Lattice, position: DVec2) -> f32 {
        let (cell, across) = cell_at(lattice, position);
        on_triangles(self.flags.quad(cell).map(|flags| f32::from(flags & (GONE | HOLE) != 0)), across)
    }

    /// Whether a cell of a level is near enough to a rim for it to be split into four.
    pub(crate) fn is_near(&self, level: u32, cell: IVec2) -> bool {
        self.rims.is_near(level, cell)
    }
}

/// Off the terrain there are no flags.
fn marks(flags: &Grid<u8>, samples: Rect) -> Marks {
    let mut read = flags.read(samples);
    if samples.intersect(flags.rect()) != samples {
        for (_, flag) in samples.points().zip(&mut read).filter(|(at, _)| !flags.rect().contains(*at)) {
            *flag = 0;
        }
    }
    Marks { samples, flags: read }
}

/// `samples` lie in one tile. A tile with no flags is not kept.
fn write(flags: &mut Grid<u8>, samples: Rect, values: &[u8]) {
    let key = samples.tiles().min;
    let width = samples.size().x as usize;
    if flags.read(samples) == values {
        return;
    }
    let tile = flags.tile_mut(key);
    let corner = samples.min - Rect::of_tile(key).min;
    for (row, values) in tile[corner.y as usize..].iter_mut().zip(values.chunks(width)) {
        row[corner.x as usize..][..width].copy_from_slice(values);
    }
    if *tile == [[0; TILE]; TILE] {
        flags.set_tile(key, None);
    }
}
