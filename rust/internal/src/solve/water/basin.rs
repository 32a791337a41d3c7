//! The basin that a lake with an outline digs.

use super::banks::{BankField, CREST_HEIGHT, SIDE_OVERSHOOT, Shore, depth_within, exact_band, felt_margin};
use super::flood::Bits;
use super::{DRY, Settings};
use crate::geometry::{Area, Polyline, Segment};
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice, Rect, TILE, Tile};
use crate::math::{max, min};
use crate::model::water::LakeShape;
use crate::simd::vectorized;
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

    pub fn area(&self, lattice: &Lattice) -> Area {
        self.outline.area.grow(f64::from(self.reach) + felt_margin(lattice))
    }

    /// Whether a position is inside the outline, by the even-odd rule.
    pub fn holds(&self, position: DVec2) -> bool {
        let crossings = (0..self.outline.segments.len()).filter_map(|side| self.crossing(side, position.y));
        crossings.filter(|&x| x > position.x).count() % 2 == 1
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

    /// Returns the X at which a side crosses a Z, if it does.
    fn crossing(&self, side: usize, z: f64) -> Option<f64> {
        let sides = &self.outline.segments;
        let Segment { from, along, .. } = sides[side];
        ((from.y > z) != (sides[(side + 1) % sides.len()].from.y > z))
            .then(|| from.x + along.x * (z - from.y) / along.y)
    }

    /// Returns the samples of each row of a tile that lie inside it.
    fn inside_on(&self, lattice: &Lattice, origin: DVec2) -> Bits {
        // By the even-odd rule, each crossing turns the samples before it inside out.
        let flipped = |x: f64| {
            let count = ((x - origin.x) / lattice.spacing.x).ceil().clamp(0.0, TILE as f64);
            ((1u128 << count as u32) - 1) as u64
        };
        let rows = Area {
            low: origin,
            high: DVec2::new(self.outline.area.high.x.max(origin.x), origin.y + TILE as f64 * lattice.spacing.y),
        };
        let sides: Vec<_> = self.outline.any_segments_near(rows).collect();
        std::array::from_fn(|z| {
            let crossings =
                sides.iter().filter_map(|&side| self.crossing(side, origin.y + z as f64 * lattice.spacing.y));
            crossings.fold(0, |bits, x| bits ^ flipped(x))
        })
    }

    fn add_to(&self, field: &mut BankField, lattice: &Lattice, key: IVec2) {
        let area = lattice.area_of(Rect::of_tile(key));
        let cell = lattice.spacing.x as f32;
        let inside = self.inside_on(lattice, area.low);
        let band = exact_band(lattice);
        // Under the water, the bed and the foot of a bank both go by the exact distance.
        let exact = if inside == [0; TILE] { band } else { self.reach.max(self.depth * SIDE_OVERSHOOT / self.slope) };
        let mut squares = [[exact * exact; TILE]; TILE];
        for side in self.outline.segments_near(area.grow(f64::from(exact.max(self.reach)) + felt_margin(lattice))) {
            let side = &self.outline.segments[side];
            let mut shore = Shore::between((side.from - area.low).as_vec2(), side.along.as_vec2());
            shore.bank_levels = [self.level; 2];
            shore.freeboards = [CREST_HEIGHT; 2];
            shore.reaches = [self.reach; 2];
            shore.slope = self.slope;
            let [columns, rows] = shore.indexes_within(exact, cell, TILE);
            vectorized!({
                field.add_banks(&shore);
                for z in rows.filter(|_| !columns.is_empty()) {
                    for (x, square) in (0..TILE as i32).zip(&mut squares[z]) {
                        *square = min(*square, shore.foot(x as f32 * cell, z as f32 * cell).1);
                    }
                }
            });
        }
        vectorized!(for z in 0..TILE {
            // A sample's bit becomes the sign of its distance.
            let mut beyonds = squares[z];
            for (x, beyond) in beyonds.iter_mut().enumerate() {
                *beyond = f32::from_bits(beyond.sqrt().to_bits() | ((inside[z] >> x) as u32) << 31);
            }
            for (depth, beyond) in field.depth[z].iter_mut().zip(beyonds) {
                *depth = max(*depth, depth_within(-beyond, self.slope, self.depth));
            }
            for ((nearest, level), beyond) in field.beyond[z].iter_mut().zip(&mut field.nearest_level[z]).zip(beyonds) {
                let is_nearest = beyond < min(*nearest, band * 0.999);
                *level = if is_nearest { self.level } else { *level };
                *nearest = if is_nearest { beyond } else { *nearest };
            }
        });
    }
}

/// Returns a tile's ground with some basins dug, and the level of each sample that is then under their water.
pub fn dig(mut basins: Vec<&Basin>, land: &Tile<f32>, lattice: &Lattice, key: IVec2) -> [Tile<f32>; 2] {
    // Sums are rounded, so their order must not depend on that of the list.
    basins.sort_by_key(|basin| (basin.level.to_bits(), basin.outline.segments[0].from.to_array().map(f64::to_bits)));
    let mut field = BankField::new(lattice);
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
fn outline_of(lake: &LakeShape) -> Vec<DVec2> {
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
