//! A level footprint with an outline.

use super::{Effect, MASK_FADE};
use crate::geometry::{Area, Segment};
use crate::grid::Lattice;
use glam::{DVec2, DVec3, dvec2};
use std::f64::consts::TAU;

#[derive(Clone, Debug, PartialEq)]
pub struct Pad {
    pub centre: DVec2,
    /// The direction of the outline's X.
    pub axis: DVec2,
    pub outline: Outline,
    pub height: f32,
    /// Metres from the outline to untouched land.
    pub blend_distance: f64,
    /// How far from the centre its mask reaches, when that is beyond the outline.
    pub yard_radius: f64,
    pub effect: Effect,
    /// Whether it lets go of the ground that a ribbon needs, although it ranks higher.
    pub gives_way: bool,
}

/// In metres from a pad's centre, along its own axes.
#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// All that is within `radius` of a rectangle.
    Rounded { half_size: DVec2, radius: f64 },
    /// The sides of a simple polygon, in order.
    Polygon(Vec<Segment>),
}

impl Pad {
    pub fn position(&self) -> DVec3 {
        DVec3::new(self.centre.x, self.height.into(), self.centre.y)
    }

    /// Returns a position along the pad's own axes.
    #[inline(always)]
    pub fn to_local(&self, position: DVec2) -> DVec2 {
        let offset = position - self.centre;
        dvec2(offset.dot(self.axis), self.axis.perp_dot(offset))
    }

    pub fn to_terrain(&self, local: DVec2) -> DVec2 {
        self.centre + self.axis.rotate(local)
    }

    /// Returns the metres beyond the outline, negative inside.
    #[inline(always)]
    pub fn distance(&self, position: DVec2) -> f64 {
        let local = self.to_local(position);
        match &self.outline {
            Outline::Rounded { half_size, radius } => {
                let beyond = local.abs() - *half_size;
                beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - radius
            }
            Outline::Polygon(sides) => distance_to_polygon(sides, local),
        }
    }

    /// Returns the metres beyond both the outline and the yard.
    pub fn distance_to_yard(&self, position: DVec2) -> f64 {
        self.distance(position).min(position.distance(self.centre) - self.yard_radius)
    }

    /// Returns an area around all that lies within `margin` of the outline.
    pub fn area(&self, margin: f64) -> Area {
        match &self.outline {
            Outline::Rounded { half_size, radius } => {
                let half = self.axis.abs() * half_size.x + self.axis.perp().abs() * half_size.y + *radius + margin;
                Area { low: self.centre - half, high: self.centre + half }
            }
            Outline::Polygon(sides) => Area::around(sides.iter().map(|side| self.to_terrain(side.from))).grow(margin),
        }
    }

    pub fn mask_area(&self) -> Area {
        self.area(MASK_FADE).union(Area::at(self.centre).grow(self.yard_radius + MASK_FADE))
    }

    /// Returns an area around all the ground that it moves.
    pub fn earthworks_area(&self, lattice: &Lattice) -> Area {
        self.area(self.blend_distance.max(lattice.diagonal()))
    }

    pub(super) fn reach(&self, lattice: &Lattice) -> Area {
        self.earthworks_area(lattice).union(self.mask_area())
    }

    /// Returns points along the outline, no more than `step` metres apart, that cover its part in an area.
    pub fn rim(&self, step: f64, area: Area) -> Vec<DVec2> {
        let corners: Vec<_> = match &self.outline {
            Outline::Rounded { half_size, radius } => {
                // A chord this long misses its arc by a hundredth of a step.
                let chord = (0.08 * radius * step).sqrt().max(step);
                let count = ((TAU * radius / chord) as usize).next_multiple_of(4).max(4);
                let ways = (0..count).map(|turn| DVec2::from_angle((turn as f64 + 0.5) * TAU / count as f64));
                ways.map(|way| self.to_terrain(way.signum() * *half_size + way * *radius)).collect()
            }
            Outline::Polygon(sides) => sides.iter().map(|side| self.to_terrain(side.from)).collect(),
        };
        let mut points = Vec::new();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let side = Segment::new(from, to);
            if !side.area().overlaps(area) {
                continue;
            }
            let count = (from.distance(to) / step).ceil().max(1.0);
            let nearest = side.across(area.low.midpoint(area.high)) * count;
            let reach = area.low.distance(area.high) / step;
            let parts = (nearest - reach) as usize..=(nearest + reach).min(count) as usize;
            points.extend(parts.map(|part| from.lerp(to, part as f64 / count)));
        }
        points
    }

    /// Whether a segment comes within `margin` of the pad.
    pub fn touches(&self, from: DVec2, to: DVec2, margin: f64) -> bool {
        match &self.outline {
            Outline::Rounded { .. } => self.convex_outline_touches(from, to, margin),
            Outline::Polygon(sides) => {
                let segment = Segment::new(self.to_local(from), self.to_local(to));
                self.distance(from) <= margin || sides.iter().any(|side| side.distance_to(&segment) <= margin)
            }
        }
    }

    /// A ternary search: distance to a convex shape is convex along a segment, so each step can drop a third.
    fn convex_outline_touches(&self, mut from: DVec2, mut to: DVec2, margin: f64) -> bool {
        loop {
            let near = from.lerp(to, 1.0 / 3.0);
            let far = from.lerp(to, 2.0 / 3.0);
            let length = from.distance(to);
            let at_near = self.distance(near);
            let at_far = self.distance(far);
            if at_near.min(at_far) <= margin + 1e-4 {
                return true;
            }
            if at_near.min(at_far) - length / 3.0 > margin || length < 1e-4 {
                return false;
            }
            if at_near < at_far { to = far } else { from = near }
        }
    }
}

/// The sign comes from the even-odd rule: a ray along X from a point inside crosses an odd number of sides.
fn distance_to_polygon(sides: &[Segment], point: DVec2) -> f64 {
    let mut least_square = f64::INFINITY;
    let mut is_inside = false;
    for (side, next) in sides.iter().zip(sides.iter().cycle().skip(1)) {
        least_square = least_square.min(side.offset(point).length_squared());
        let spans_ray = (side.from.y > point.y) != (next.from.y > point.y);
        is_inside ^= spans_ray && (side.along.perp_dot(point - side.from) > 0.0) == (side.along.y > 0.0);
    }
    if is_inside { -least_square.sqrt() } else { least_square.sqrt() }
}
