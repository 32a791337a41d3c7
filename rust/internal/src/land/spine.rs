//! The path of a ridge or a valley, and the shape that is laid along it.

use super::cells::noise;
use super::chance::Use;
use super::relief::Patch;
use super::spots::{Row, row};
use crate::geometry::{Area, Polyline, bezier};
use crate::grid::TILE;
use crate::math::{clamp, lerp, max, min, smoothstep};
use crate::model::landform::{Blend, Kind, Shape};
use crate::model::rail::smooth_spans;
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};

/// The path is cut into this many straight pieces for each radius, up to a most for each span.
const PIECES_IN_RADIUS: f64 = 8.0;
const MOST_PIECES: f64 = 64.0;
/// At an end it has this share of its height, and it reaches all of it over this many radii.
const END_SHARE: f32 = 0.35;
const RUN_OUT_RADII: f32 = 1.8;
/// A valley's floor takes this share of its radius.
const FLOOR: f32 = 0.14;
/// It runs out over no more than this share of its length at each end.
const LONGEST_RUN_OUT: f32 = 0.45;
/// The size of the lobes of its rim, and of the summits along it, in radii.
const LOBE_SIZE: f32 = 1.1;
const SUMMIT_SIZE: f32 = 0.9;
/// The radii from one spur to the next, with the steepness of its walls against the slope's.
const RIDGE_SPURS: [f32; 2] = [0.62, 1.2];
const VALLEY_SPURS: [f32; 2] = [0.9, 0.7];

pub struct Spine {
    /// In the landform's plan, with the terrain's heights.
    points: Vec<Vec3>,
    /// The share of its full height that it has at each point. It runs out toward its ends.
    fullness: Vec<f32>,
    /// Of its points in plan.
    plan: Polyline,
    radius: f32,
}

/// Where some places lie from a spine.
pub struct Bearings {
    /// From 0 on the path to 1 at the uneven rim.
    pub outward: Row,
    /// The way that this grows, for each metre. It fades to nothing on the path, and between two parts of it.
    growth: [Row; 2],
    /// The height of the path nearby.
    pub levels: Row,
    fullness: Row,
}

/// Returns points along a path.
pub fn course(shape: &Shape, radius: f64) -> Vec<DVec3> {
    let mut points = vec![shape.path[0].position];
    for controls in smooth_spans(&shape.path, shape.is_closed) {
        let length = controls[0].distance(controls[3]);
        let pieces = (length / radius * PIECES_IN_RADIUS).ceil().clamp(1.0, MOST_PIECES);
        points.extend((1..=pieces as usize).map(|piece| bezier(controls, piece as f64 / pieces)));
    }
    points
}

impl Spine {
    pub fn new(course: &[DVec3], radius: f32, is_closed: bool, to_plan: impl Fn(DVec2) -> Vec2) -> Self {
        let placed = |point: &DVec3| to_plan(point.xz()).extend(point.y as f32).xzy();
        let points: Vec<_> = course.iter().map(placed).collect();
        let mut offsets = vec![0.0];
        for [from, to] in points.array_windows() {
            offsets.push(offsets[offsets.len() - 1] + from.xz().distance(to.xz()));
        }
        let length = offsets[offsets.len() - 1];
        let run_out = min(radius * RUN_OUT_RADII, length * LONGEST_RUN_OUT).max(1e-3);
        let fullness_at = |offset: f32| lerp(END_SHARE, 1.0, smoothstep(min(offset, length - offset) / run_out));
        let fullness = offsets.into_iter().map(|offset| if is_closed { 1.0 } else { fullness_at(offset) }).collect();
        let plan = Polyline::new(&points.iter().map(|point| point.xz().as_dvec2()).collect::<Vec<_>>(), false);
        Self { points, fullness, plan, radius }
    }

    /// Each piece of the path has a say that falls to nothing at the radius, so no result jumps from one to another.
    /// Returns `None` if all the places are beyond that.
    #[inline(always)]
    pub fn bearings(&self, seed: u32, [xs, zs]: [&Row; 2]) -> Option<Bearings> {
        let batch = Area::around((0..TILE).map(|i| DVec2::new(xs[i].into(), zs[i].into()))).grow(self.radius.into());
        let per_square = 1.0 / (self.radius * self.radius);
        let mut nearest: Row = [1.0; TILE];
        let mut weights: Row = [1e-30; TILE];
        // These are weighted sums over the pieces, as in Shepard's interpolation.
        let mut east_sums: Row = [0.0; TILE];
        let mut south_sums: Row = [0.0; TILE];
        let mut level_sums: Row = [0.0; TILE];
        let mut fullness_sums: Row = [0.0; TILE];
        for piece in self.plan.segments_near(batch) {
            let [from, to] = [self.points[piece], self.points[piece + 1]];
            let [first, last] = [self.fullness[piece], self.fullness[piece + 1]];
            let along = to - from;
            let per_length = 1.0 / along.xz().length_squared().max(1e-6);
            for i in 0..TILE {
                let share = clamp(((xs[i] - from.x) * along.x + (zs[i] - from.z) * along.z) * per_length, 0.0, 1.0);
                let east = xs[i] - from.x - along.x * share;
                let south = zs[i] - from.z - along.z * share;
                let square = min((east * east + south * south) * per_square, 1.0);
                let closeness = (1.0 - square) / (square + 0.02);
                let weight = (closeness * closeness) * (closeness * closeness);
                nearest[i] = min(nearest[i], square);
                weights[i] += weight;
                east_sums[i] += east * weight;
                south_sums[i] += south * weight;
                level_sums[i] += (from.y + along.y * share) * weight;
                fullness_sums[i] += lerp(first, last, share) * weight;
            }
        }
        if nearest == [1.0; TILE] {
            return None;
        }
        let lobes = noise([xs, zs], Use::Lobes.of(seed), self.radius * LOBE_SIZE);
        let stretch: Row = row!(|i| 1.0 + 0.6 * max(lobes[i] + 0.3, 0.0));
        let per_sum: Row = row!(|i| stretch[i] * per_square / (weights[i] * max(nearest[i].sqrt(), 0.1)));
        Some(Bearings {
            outward: row!(|i| min(nearest[i].sqrt() * stretch[i], 1.0)),
            growth: [row!(|i| east_sums[i] * per_sum[i]), row!(|i| south_sums[i] * per_sum[i])],
            fullness: row!(|i| fullness_sums[i] / weights[i]),
            levels: row!(|i| level_sums[i] / weights[i]),
        })
    }

    /// Gives a patch the smooth shape, with spurs down its sides. `scale` is the patch's units in a metre.
    #[inline(always)]
    pub fn shape(&self, patch: &mut Patch, bearings: &Bearings, shape: &Shape, seed: u32, scale: f32) {
        let kind = shape.kind;
        let height = shape.scaled_height();
        // A valley that stands at its own height has its floor on its path, right to the ends.
        let keeps_floor = kind == Kind::Valley && shape.blend != Blend::Add;
        let summits = noise(patch.places(), Use::Summits.of(seed), self.radius * scale * SUMMIT_SIZE);
        for (i, summit) in summits.iter().enumerate() {
            let outward = bearings.outward[i];
            // This is the cross-section as a share of the height, and how fast that falls toward the rim.
            let [level, fall] = if kind == Kind::Ridge {
                let crest = (outward * outward + 0.001).sqrt();
                let inward = max(1.0 - crest, 0.0);
                [inward * inward * (1.6 - 0.6 * inward), inward * (3.2 - 1.8 * inward)]
                    .map(|part| part * (1.0 + summit * 0.7))
            } else {
                let up = max(outward - FLOOR, 0.0) / (1.0 - FLOOR);
                [smoothstep(up) - 1.0, -6.0 * up * (1.0 - up) / (1.0 - FLOOR)]
            };
            let height = if keeps_floor { height } else { height * bearings.fullness[i] };
            patch.heights[i] = level * height * scale;
            patch.slopes[0][i] = -fall * height * bearings.growth[0][i];
            patch.slopes[1][i] = -fall * height * bearings.growth[1][i];
        }
        // Spurs come and go, or they would line the path like ribs.
        let depth = row!(|i| clamp(0.9 + summits[i] * 1.5, 0.35, 1.4) * smoothstep((1.0 - bearings.outward[i]) * 3.0));
        let [spacing, strength] = if kind == Kind::Ridge { RIDGE_SPURS } else { VALLEY_SPURS };
        patch.cut_gullies(Use::Spurs.of(seed), self.radius * scale * spacing, strength, &depth);
        patch.cover_by_slope();
    }
}
