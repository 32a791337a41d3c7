//! A river in plan, with its width and its depth. It knows nothing of the land or of other water.

use crate::geometry::{Area, Polyline, bezier};
use crate::grid::Lattice;
use crate::math::mix;
use crate::model::profile::Profile;
use crate::model::rail::{Knot, smooth_spans};
use crate::model::water::{RIVER_DEPTH, RiverShape, WIDTH};
use crate::noise::perlin;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// Points are about this many cells apart, or this share of the width, or this many metres, whichever is most.
const STEP_CELLS: f64 = 1.5;
const STEP_WIDTHS: f64 = 0.125;
const LEAST_STEP: f64 = 0.5;
/// Half the width of the narrowest river that the grid can hold, in cell diagonals.
const NARROWEST: f32 = 0.9;
/// The share of the way along is rounded to this many steps at each point of the curve. So moving one point seldom
/// changes the width beside the others.
const SHARE_STEPS: f64 = 128.0;
/// The lengths in widths over which a river widens and narrows, each with its share of the variation.
const SWELLS: [(f64, f32); 2] = [(5.0, 1.0), (1.3, 0.55)];
/// Its middle wanders from the curve over this many widths, by up to this share of the variation in width.
const WANDER: (f64, f32) = (2.3, 0.9);
/// The curve is averaged over this many widths each way, which opens any bend that is too tight for the river.
const BEND_WIDTHS: f64 = 0.75;
/// Two bodies of water touch when their edges are within this many cell diagonals.
const TOUCHING: f64 = 2.0;
/// A river has come back to itself only after going this many times the distance at which two parts touch.
const LEAST_LOOP: f64 = 4.0;
/// Variation leaves a river at least this share of its width.
const LEAST_SWELLING: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CoursePoint {
    pub at: DVec2,
    pub half_width: f32,
    pub depth: f32,
    /// The width that was asked for here, before any variation.
    pub asked_width: f32,
}

#[derive(Debug, PartialEq)]
pub struct Course {
    /// Two or more.
    pub points: Vec<CoursePoint>,
    pub plan: Polyline,
    pub widest: f32,
    /// Where it was ended, since it would have run into itself.
    pub ring_at: Option<DVec2>,
}

pub fn narrowest(lattice: &Lattice) -> f32 {
    NARROWEST * lattice.diagonal() as f32
}

/// Returns about the metres between a river's points.
pub fn step_of(river: &RiverShape, lattice: &Lattice) -> f64 {
    (STEP_CELLS * lattice.spacing.x).max(STEP_WIDTHS * f64::from(river.width)).max(LEAST_STEP)
}

pub fn touching_gap(lattice: &Lattice) -> f64 {
    TOUCHING * lattice.diagonal()
}

impl Course {
    pub fn lay(river: &RiverShape, lattice: &Lattice) -> Self {
        let radius = (BEND_WIDTHS * f64::from(river.width) / step_of(river, lattice)).round() as usize;
        let along = averaged(&averaged(&places_along(river, lattice), radius), radius);
        let point_at = |index: usize| {
            let (at, share) = along[index];
            let heading = along[(index + 1).min(along.len() - 1)].0 - along[index.saturating_sub(1)].0;
            point_of(river, at, heading.normalize_or_zero(), share, lattice)
        };
        let whole = Self::through((0..along.len()).map(point_at).collect(), None);
        match whole.first_return(lattice) {
            Some(point) => Self::through(whole.points[..point.max(2)].to_vec(), Some(whole.points[point].at)),
            None => Self { ring_at: whole.points.last().map(|end| end.at).filter(|_| river.is_closed), ..whole },
        }
    }

    fn through(points: Vec<CoursePoint>, ring_at: Option<DVec2>) -> Self {
        let plan = Polyline::new(&points.iter().map(|point| point.at).collect::<Vec<_>>(), false);
        Self { widest: points.iter().map(|point| point.half_width).fold(0.0, f32::max), points, plan, ring_at }
    }

    /// Returns an area that holds all the water that it can touch.
    pub fn area(&self, lattice: &Lattice) -> Area {
        self.plan.area.grow(f64::from(self.widest) + touching_gap(lattice))
    }

    /// Whether the water around a point of another river touches this one's.
    pub fn touches(&self, point: &CoursePoint, lattice: &Lattice) -> bool {
        let margin = f64::from(point.half_width) + touching_gap(lattice);
        let foot = self.plan.nearest(point.at, margin + f64::from(self.widest), |_| true);
        foot.is_some_and(|foot| foot.distance <= margin + f64::from(self.points[foot.segment].half_width))
    }

    /// Returns the first point that touches a part which is well upstream of it.
    fn first_return(&self, lattice: &Lattice) -> Option<usize> {
        let offsets = offsets_along(self.points.iter().map(|point| point.at));
        let reach = 2.0 * f64::from(self.widest) + touching_gap(lattice);
        (0..self.points.len()).find(|&index| {
            let point = &self.points[index];
            self.plan.any_segments_near(Area::at(point.at).grow(reach)).any(|earlier| {
                let touching = f64::from(point.half_width + self.points[earlier].half_width) + touching_gap(lattice);
                offsets[index] - offsets[earlier] > LEAST_LOOP * touching
                    && point.at.distance(self.points[earlier].at) < touching
            })
        })
    }
}

/// Returns the metres from the first place to each.
pub fn offsets_along(places: impl Iterator<Item = DVec2>) -> Vec<f64> {
    let travel = |last: &mut Option<(DVec2, f64)>, at: DVec2| {
        let offset = last.map_or(0.0, |(from, offset)| offset + from.distance(at));
        *last = Some((at, offset));
        Some(offset)
    };
    places.scan(None, travel).collect()
}

/// Returns places on the curve, each with its share of the way from the source to the mouth.
fn places_along(river: &RiverShape, lattice: &Lattice) -> Vec<(DVec2, f32)> {
    let level = |vector: DVec3| vector.with_y(0.0);
    let flatten = |knot: &Knot| Knot {
        position: level(knot.position),
        handle_in: level(knot.handle_in),
        handle_out: level(knot.handle_out),
        tilt: 0.0,
    };
    let knots: Vec<_> = river.knots.iter().map(flatten).collect();
    let offsets = offsets_along(knots.iter().map(|knot| knot.position.xz()));
    let share_at = |knot: usize| (offsets[knot] / offsets[knots.len() - 1] * SHARE_STEPS).round() / SHARE_STEPS;
    let step = step_of(river, lattice);
    let mut places = vec![(knots[0].position.xz(), 0.0)];
    for (span, controls) in smooth_spans(&knots, false).enumerate() {
        let hull: f64 = controls.array_windows().map(|[from, to]| from.distance(*to)).sum();
        let steps = (hull / step).ceil().max(1.0);
        for along in (1..=steps as usize).map(|step| step as f64 / steps) {
            let share = share_at(span) + (share_at(span + 1) - share_at(span)) * along;
            places.push((bezier(controls, along).xz(), share as f32));
        }
    }
    places
}

/// Moves each place to the mean of those within `radius` points of it. The ends stay.
fn averaged(places: &[(DVec2, f32)], radius: usize) -> Vec<(DVec2, f32)> {
    let mean_at = |index: usize| {
        let reach = radius.min(index).min(places.len() - 1 - index);
        let near = &places[index - reach..=index + reach];
        (near.iter().map(|&(at, _)| at).sum::<DVec2>() / near.len() as f64, places[index].1)
    };
    (0..places.len()).map(mean_at).collect()
}

/// The variation is noise over the plane and not along the river, so that an edit changes it only nearby.
fn point_of(river: &RiverShape, at: DVec2, heading: DVec2, share: f32, lattice: &Lattice) -> CoursePoint {
    let seed = mix(river.seed as u32 ^ (river.seed >> 32) as u32);
    let noise = |stream: u32, (widths, strength): (f64, f32)| {
        let place = (at / (widths * f64::from(river.width.max(2.0 * narrowest(lattice))))).as_vec2();
        perlin(mix(seed.wrapping_add(stream)), place.x, place.y) * strength * river.variation
    };
    let scale = |curve: &Option<Profile>| curve.as_ref().map_or(1.0, |curve| curve.at(share));
    let asked_width = (river.width * scale(&river.width_curve)).clamp(WIDTH.allowed[0], WIDTH.allowed[1]);
    let swelling = (1.0 + noise(0, SWELLS[0]) + noise(1, SWELLS[1])).max(LEAST_SWELLING);
    let half_width = (asked_width * 0.5 * swelling).max(narrowest(lattice));
    let depth = (river.depth * scale(&river.depth_curve)).clamp(RIVER_DEPTH.allowed[0], RIVER_DEPTH.allowed[1]);
    CoursePoint { at: at + heading.perp() * f64::from(noise(2, WANDER) * half_width), half_width, depth, asked_width }
}
