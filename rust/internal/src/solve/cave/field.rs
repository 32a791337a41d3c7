//! One chunk's signed distance, in cells and positive in air: the ground, held within the layers' and the bores' bounds.

use super::bore::Bore;
use super::columns::{Columns, POINTS};
use super::{CELLS, Sources};
use crate::grid::Rect;
use crate::math::{clamp, max, min};
use crate::model::volume::{Bounds, REACH, STEPS, Space};
use crate::simd::vectorized;
use glam::{IVec3, Vec3, Vec3Swizzles, ivec2, ivec3};

/// Points in a level of the field.
pub const LEVEL: usize = POINTS * POINTS;
/// From a point to the next along X, Y and Z.
pub const STRIDES: [usize; 3] = [1, LEVEL, POINTS];
/// Where an edit meets the ground, the crease is rounded over this many cells. A sharp one would be jagged.
const ROUNDING: f32 = 1.5;
/// Nothing is dug or filled from this many cells under a bed or a platform, to this many metres above it.
const KEPT_CELLS_BELOW: i32 = 2;
const KEPT_METRES_ABOVE: f64 = 6.0;

pub struct ChunkDistances<'a> {
    pub columns: &'a Columns<'a>,
    /// Its first point, which lies one outside the chunk.
    pub origin: IVec3,
    /// They are in a brick's order.
    pub values: Vec<f32>,
    /// The distance to tunnels' floors, which are solid whatever `values` say. Empty when there are none.
    pub floors: Vec<f32>,
}

/// The first and last point of a chunk's field.
pub fn corners(key: IVec3) -> [IVec3; 2] {
    [key * CELLS - 1, key * CELLS + CELLS + 1]
}

impl<'a> ChunkDistances<'a> {
    pub fn new(sources: &Sources, columns: &'a Columns<'a>, level: i32, bores: &[&Bore]) -> Self {
        let square = (columns.samples.min + 1) / CELLS;
        let corners = corners(ivec3(square.x, level, square.y));
        let space = Space::from(&columns.ground.lattice);
        let layers = sources.layers.iter().filter_map(|layer| space.read(corners, &layer.space(), &layer.volume.shape));
        let stacked = layers.reduce(|mut stack, layer| {
            vectorized!(for (below, above) in stack.iter_mut().zip(layer) {
                *below = below.then(above);
            });
            stack
        });
        let mut bounds = stacked.unwrap_or_else(|| vec![Bounds::default(); LEVEL * POINTS]);
        let mut field = Self { columns, origin: corners[0], values: Vec::new(), floors: Vec::new() };
        field.keep_pinned(&space, KEPT_CELLS_BELOW, &mut bounds);
        if !bores.is_empty() {
            for bore in bores.iter() {
                field.bore(bore, &space, &mut bounds);
            }
            // A tunnel needs its headroom, so it leaves a bed over it only its surface.
            field.keep_pinned(&space, 0, &mut bounds);
        }
        vectorized!(field.apply(&bounds));
        field
    }

    /// The places of a column's points from one level to another.
    fn run(&self, column: usize, [low, high]: [i32; 2]) -> impl Iterator<Item = (i32, usize)> + use<> {
        let bottom = self.origin.y;
        (low.max(bottom)..=high.min(bottom + POINTS as i32 - 1))
            .map(move |level| (level, (level - bottom) as usize * LEVEL + column))
    }

    fn bore(&mut self, bore: &Bore, space: &Space, bounds: &mut [Bounds]) {
        if bore.has_floor && self.floors.is_empty() {
            self.floors = vec![REACH; bounds.len()];
        }
        let [low, high] = bore.bounds(space.cell);
        let samples = self.columns.samples;
        let [low, high] = space.within(low, high);
        let reached = Rect::new(low.xz(), high.xz() + 1).intersect(samples);
        let lattice = self.columns.ground.lattice;
        let between_joints = |z: i32| {
            let limits = bore.row_between_joints(lattice.position(ivec2(0, z)).y);
            let [first, last] = limits.map(|x| ((x - lattice.origin.x) / lattice.spacing.x).floor() as i32);
            (first.max(reached.min.x)..=last.min(reached.max.x - 1)).map(move |x| ivec2(x, z))
        };
        for sample in (reached.min.y..reached.max.y).flat_map(between_joints) {
            let Some(slice) = bore.slice(lattice.position(sample), space.cell) else { continue };
            let [bottom, top] = slice.heights().map(|height| height / space.cell);
            for (level, index) in self.run(samples.index(sample), [bottom.ceil() as i32, top.floor() as i32]) {
                let height = f64::from(level) * space.cell;
                bounds[index] = bounds[index].then(Bounds::dug(slice.air(height)));
                if bore.has_floor {
                    self.floors[index] = min(self.floors[index], slice.floor(height));
                }
            }
        }
    }

    fn keep_pinned(&mut self, space: &Space, below: i32, bounds: &mut [Bounds]) {
        let above = ((KEPT_METRES_ABOVE / space.cell) as i32).max(KEPT_CELLS_BELOW + 1);
        for column in self.columns.pinned() {
            let level = self.columns.levels[column];
            for (_, index) in self.run(column, [level - below, level + above]) {
                bounds[index] = Bounds::default();
                if let Some(floor) = self.floors.get_mut(index) {
                    *floor = REACH;
                }
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, bounds: &[Bounds]) {
        self.values = vec![0.0; bounds.len()];
        let Columns { levels, parts, scales, .. } = self.columns;
        let levels = &levels[..LEVEL];
        let parts = &parts[..LEVEL];
        let scales = &scales[..LEVEL];
        let planes = self.values.as_chunks_mut::<LEVEL>().0.iter_mut().zip(bounds.as_chunks::<LEVEL>().0);
        for (level, (values, bounds)) in (self.origin.y..).zip(planes) {
            for column in 0..LEVEL {
                let ground = ((level - levels[column]) as f32 - parts[column]) * scales[column];
                let [raised, lowered] =
                    [bounds[column].raised, bounds[column].lowered].map(|steps| f32::from(steps) * (1.0 / STEPS));
                let low = raised - REACH;
                let high = REACH - lowered;
                let fillet = |bound: f32, is_set: f32| {
                    let overlap = max(ROUNDING - (ground - bound).abs(), 0.0);
                    overlap * overlap * (0.25 / ROUNDING) * min(is_set, 1.0)
                };
                let rounded = clamp(ground, low, high) + (fillet(low, raised) - fillet(high, lowered));
                values[column] = clamp(rounded, -REACH, REACH);
            }
        }
    }

    /// Whether a point's value is the heightfield's own.
    #[inline(always)]
    pub fn is_ground(&self, index: usize, column: usize, level: i32) -> bool {
        self.values[index] == clamp(self.columns.distance(column, level), -REACH, REACH)
    }

    /// Whether anything but the heightfield shapes a column between two levels.
    pub fn is_edited(&self, column: usize, levels: [i32; 2]) -> bool {
        let is_floor = |index: usize| self.floors.get(index).is_some_and(|&floor| floor <= 0.0);
        self.run(column, levels).any(|(level, index)| !self.is_ground(index, column, level) || is_floor(index))
    }

    /// The value at the heightfield's own height in a column, if the field holds that height.
    pub fn at_ground(&self, column: usize) -> Option<f32> {
        let level = self.columns.levels[column];
        let value =
            |(_, index): (i32, usize)| min(self.values[index], self.floors.get(index).copied().unwrap_or(REACH));
        let mut ends = self.run(column, [level, level + 1]).map(value);
        Some(crate::math::lerp(ends.next()?, ends.next()?, self.columns.parts[column]))
    }
}

/// Returns a vector of any length toward the air, at a share of the way from one point to another.
#[inline(always)]
pub fn gradient(values: &[f32], [near, far]: [usize; 2], across: f32) -> Vec3 {
    let at = |index: usize| {
        let around = &values[index - LEVEL..=index + LEVEL];
        Vec3::from(STRIDES.map(|stride| around[LEVEL + stride] - around[LEVEL - stride]))
    };
    at(near) * (1.0 - across) + at(far) * across
}
