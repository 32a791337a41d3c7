//! The basin that a lake with an outline digs.

use super::banks::{BankField, CREST_HEIGHT, SIDE_OVERSHOOT, Waterline, depth_within};
use super::{DRY, Settings};
use crate::geometry::{Area, Polyline, Segment};
use crate::grid::distances::fill_distances;
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice, Rect, TILE, Tile};
use crate::model::water::LakeShape;
use glam::{DVec2, IVec2};

/// The rounds of corner cutting that smooth an outline (Chaikin 1974).
const SMOOTHING_ROUNDS: usize = 3;
/// The land is measured at about this many places on the outline.
const PROBES: usize = 256;
/// A basin's reach is a multiple of this many metres, so that a small edit on its shore does not change all of it.
const REACH_STEP: f32 = 8.0;

#[derive(Debug, PartialEq)]
pub struct Basin {
    pub level: f32,
    pub outline: Polyline,
    depth: f32,
    slope: f32,
    /// The metres on each side of the outline within which the distance to it matters.
    reach: f32,
}

impl Basin {
    pub fn new(lake: &LakeShape, land: &Grid<f32>, settings: &Settings) -> Self {
        let outline = Polyline::new(&outline_of(lake), true);
        let level = lake.level();
        let probes_in_side = PROBES.div_ceil(outline.segments.len());
        let probes = outline.segments.iter().flat_map(|side| {
            (0..probes_in_side).map(move |step| side.from + side.along * (step as f64 / probes_in_side as f64))
        });
        let rise = probes.map(|at| (height_at(land, &settings.lattice, at) - level).abs()).fold(0.0, f32::max);
        let reach = (lake.banks.reach(rise, &settings.lattice) / REACH_STEP).ceil() * REACH_STEP;
        Self { level, outline, depth: lake.depth, slope: lake.banks.slope(settings.steepest), reach }
    }

    pub fn area(&self) -> Area {
        self.outline.area.grow(self.reach.into())
    }

    pub fn holds(&self, position: DVec2) -> bool {
        self.crossings(position.y).filter(|&x| x > position.x).count() % 2 == 1
    }

    /// Returns a place at which it overlaps another, or comes within `margin` metres of it.
    pub fn meeting_with(&self, other: &Self, margin: f64) -> Option<DVec2> {
        let touches = |side: &&Segment| {
            let mut near = other.outline.any_segments_near(side.area().grow(margin));
            near.any(|near| other.outline.segments[near].distance_to(side) <= margin)
        };
        let inside = |inner: &Self, outer: &Self| Some(inner.outline.segments[0].from).filter(|&at| outer.holds(at));
        self.outline.segments.iter().find(touches).map(|side| side.from).or(inside(self, other)).or(inside(other, self))
    }

    /// Returns the X of each place where the outline crosses a Z.
    fn crossings(&self, z: f64) -> impl Iterator<Item = f64> {
        let sides = &self.outline.segments;
        let row = Area { low: DVec2::new(self.outline.area.low.x, z), high: DVec2::new(self.outline.area.high.x, z) };
        let crosses = move |&side: &usize| (sides[side].from.y > z) != (sides[(side + 1) % sides.len()].from.y > z);
        let near = self.outline.any_segments_near(row).filter(crosses).map(|side| &sides[side]);
        near.map(move |side| side.from.x + side.along.x * (z - side.from.y) / side.along.y)
    }

    fn add_to(&self, field: &mut BankField, lattice: &Lattice, key: IVec2) {
        let samples = Rect::of_tile(key);
        let felt = self.reach.max(self.depth * SIDE_OVERSHOOT / self.slope);
        let near = self.outline.segments_near(lattice.area_of(samples).grow(felt.into()));
        let sides: Vec<_> = near.map(|side| self.outline.segments[side]).collect();
        let mut distances = [[felt; TILE]; TILE];
        if !sides.is_empty() {
            fill_distances(&sides, lattice, samples, distances.as_flattened_mut());
        }
        let origin = lattice.position(samples.min);
        for (z, row) in distances.iter().enumerate() {
            // By the even-odd rule, each crossing turns the samples before it inside out.
            let flipped = |x: f64| {
                let count = ((x - origin.x) / lattice.spacing.x).ceil().clamp(0.0, TILE as f64);
                ((1u128 << count as u32) - 1) as u64
            };
            let inside = self.crossings(origin.y + z as f64 * lattice.spacing.y).fold(0, |bits, x| bits ^ flipped(x));
            for (x, distance) in row.iter().enumerate() {
                let distance = distance.min(felt);
                let is_inside = inside >> x & 1 == 1;
                let beyond = if is_inside { -distance } else { distance };
                // Far inside, it still has a say, but too little to raise the land.
                let nearness = (1.0 - distance / self.reach).max(if is_inside { 1e-6 } else { 0.0 });
                field.add(
                    x,
                    z,
                    Waterline { beyond, level: self.level, slope: self.slope, freeboard: CREST_HEIGHT, nearness },
                );
                field.depth[z][x] = field.depth[z][x].max(depth_within(-beyond, self.slope, self.depth));
            }
        }
    }
}

/// Returns a tile's ground with some basins dug, and the level of each sample that is then under their water.
pub fn dig(mut basins: Vec<&Basin>, land: &Tile<f32>, lattice: &Lattice, key: IVec2) -> [Tile<f32>; 2] {
    // Sums are rounded, so their order must not depend on that of the list.
    basins.sort_by_key(|basin| (basin.level.to_bits(), basin.outline.segments[0].from.to_array().map(f64::to_bits)));
    let mut field = BankField::new();
    for basin in basins {
        basin.add_to(&mut field, lattice, key);
    }
    let mut levels = field.nearest_level;
    for (level, beyond) in levels.as_flattened_mut().iter_mut().zip(field.beyond.as_flattened()) {
        *level = if *beyond < 0.0 { *level } else { DRY };
    }
    [field.shape(land, lattice, key), levels]
}

/// Returns a lake's smoothed outline in the terrain's plan. The last point repeats the first.
pub fn outline_of(lake: &LakeShape) -> Vec<DVec2> {
    let mut corners: Vec<_> = lake.corners().collect();
    for round in 0..if lake.smoothing > 0.0 { SMOOTHING_ROUNDS } else { 0 } {
        // The first round sets how much of each side is given to the curve. The rest only round what that has cut.
        let share = if round == 0 { f64::from(lake.smoothing) * 0.25 } else { f64::from(lake.smoothing).sqrt() * 0.25 };
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        corners = sides.flat_map(|(&from, &to)| [from.lerp(to, share), to.lerp(from, share)]).collect();
    }
    corners.push(corners[0]);
    corners
}
