//! The air that lines need inside the ground, and the floors of their tunnels.
//!
//! Each segment shapes only the columns between the planes that halve its two joints. So a floor follows the line
//! exactly, and a column is the same whichever chunk asks.

use super::Ground;
use crate::geometry::Segment;
use crate::grid::triangles::height_at;
use crate::model::rail::{Structure, TunnelProfile};
use crate::model::volume::REACH;
use crate::solve::footprint::Ribbon;
use glam::{DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use std::f64::consts::FRAC_PI_2;

/// A bore goes this many cells under its floor, which fills it again, so that each is exact up to the other.
const UNDERCUT: f64 = 2.0;
/// A floor reaches this many cells beyond that air, down and to the sides.
const OVERLAP: f64 = 1.5;
/// Ground that stands in the way of a bridge is cleared to this far under the line, in metres.
const UNDER_DECK: f64 = 0.25;
/// An arch's roof takes up no more than this share of its height.
const ARCH_SHARE: f64 = 0.65;

/// One segment's part of a tunnel, or of the way through ground that a bridge would run into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bore {
    plan: Segment,
    /// The floor's height at its start, and the metres that it rises from there to its end.
    height: f64,
    rise: f64,
    /// The floor's rise for each metre to the right, at its start and at its end.
    cross_slopes: [f64; 2],
    /// The direction of the line at each joint. Zero at an end, which is round.
    joints: [DVec2; 2],
    section: Section,
    pub has_floor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Section {
    profile: TunnelProfile,
    half_width: f64,
    height: f64,
}

impl Section {
    /// The floor is wide enough for every cell that the bed touches.
    pub fn of(ribbon: &Ribbon, lattice: &crate::grid::Lattice) -> Self {
        let shape = ribbon.tunnel;
        let half_width = (f64::from(shape.width) * 0.5).max(ribbon.pinned_width(lattice));
        Self { profile: shape.profile, half_width, height: shape.height.into() }
    }

    pub fn size(&self) -> DVec2 {
        dvec2(self.half_width * 2.0, self.height)
    }

    /// Returns the section with its walls and its roof moved inward by some metres.
    pub fn inset(&self, walls: f64, roof: f64) -> Self {
        let half_width = (self.half_width - walls).max(self.half_width * 0.5);
        Self { half_width, height: (self.height - roof).max(self.height * 0.5), ..*self }
    }

    /// Returns its left wall and its roof as far as the crown, with a curve in `steps` straight pieces.
    pub fn left_half(&self, steps: usize) -> Vec<DVec2> {
        let foot = dvec2(-self.half_width, 0.0);
        let curve = |centre: f64, radii: DVec2, first_angle: f64| {
            let angles = (0..=steps).map(move |step| first_angle * (1.0 - step as f64 / steps as f64));
            angles.map(move |angle| dvec2(-libm::sin(angle) * radii.x, centre + libm::cos(angle) * radii.y))
        };
        match self.profile {
            TunnelProfile::Box => vec![foot, dvec2(foot.x, self.height), dvec2(0.0, self.height)],
            TunnelProfile::Round => {
                let centre = self.height - self.radius();
                curve(centre, DVec2::splat(self.radius()), libm::atan2(self.half_width, -centre)).collect()
            }
            TunnelProfile::Arch => {
                let roof = curve(self.height - self.arch_rise(), dvec2(self.half_width, self.arch_rise()), FRAC_PI_2);
                std::iter::once(foot).chain(roof).collect()
            }
        }
    }

    fn arch_rise(&self) -> f64 {
        self.half_width.min(self.height * ARCH_SHARE)
    }

    /// Returns the radius of the round profile's circle.
    fn radius(&self) -> f64 {
        (self.height * self.height + self.half_width * self.half_width) / (2.0 * self.height)
    }

    pub fn widest(&self) -> f64 {
        if self.profile == TunnelProfile::Round && self.height > self.half_width {
            self.radius()
        } else {
            self.half_width
        }
    }

    /// Returns about the metres to the wall or the roof, positive inside. The walls go straight down below the floor.
    #[inline]
    fn inside(&self, aside: f64, above: f64) -> f64 {
        let half = self.half_width;
        let height = self.height;
        match self.profile {
            TunnelProfile::Box => (half - aside).min(height - above),
            TunnelProfile::Round => {
                let circle = self.radius() - dvec2(aside, above.max(0.0) - height + self.radius()).length();
                circle.min(self.widest() - aside)
            }
            TunnelProfile::Arch => {
                let rise = self.arch_rise();
                half - dvec2(aside, (above - height + rise).max(0.0) * half / rise).length()
            }
        }
    }

    /// Returns its area in square metres, by counting the points of a fine grid that are inside it.
    pub fn area(&self) -> f64 {
        const STEPS: i32 = 200;
        let step = dvec2(self.widest(), self.height) / f64::from(STEPS);
        let asides: Vec<_> = (0..STEPS).map(|column| (f64::from(column) + 0.5) * step.x).collect();
        // Each row of the section is inside from the middle out to the wall.
        let inside_row =
            |row: i32| asides.partition_point(|&aside| self.inside(aside, (f64::from(row) + 0.5) * step.y) > 0.0);
        (0..STEPS).map(inside_row).sum::<usize>() as f64 * step.element_product() * 2.0
    }
}

/// A bore as one column sees it.
pub struct Slice<'a> {
    bore: &'a Bore,
    aside: f64,
    floor: f64,
    cell: f64,
}

impl Slice<'_> {
    /// Returns the cells to the edge of the air, positive inside.
    #[inline]
    pub fn air(&self, height: f64) -> f32 {
        let above = height - self.floor;
        let depth = if self.bore.has_floor { UNDERCUT * self.cell } else { UNDER_DECK };
        (self.bore.section.inside(self.aside, above).min(above + depth) / self.cell) as f32
    }

    /// Returns the cells to the edge of the floor, negative inside.
    #[inline]
    pub fn floor(&self, height: f64) -> f32 {
        let above = (height - self.floor) / self.cell;
        let beyond = (self.aside - self.bore.section.half_width) / self.cell;
        above.max(-above - UNDERCUT - OVERLAP).max(beyond - OVERLAP) as f32
    }

    /// The heights between which it shapes anything.
    pub fn heights(&self) -> [f64; 2] {
        self.bore.heights_over(self.floor, self.cell)
    }
}

impl Bore {
    fn reach(&self, cell: f64) -> f64 {
        self.section.widest() + (f64::from(REACH) + 0.5) * cell
    }

    fn heights_over(&self, floor: f64, cell: f64) -> [f64; 2] {
        [floor - (UNDERCUT + OVERLAP + 2.0) * cell, floor + self.section.height + f64::from(REACH) * cell]
    }

    /// The corners of a box around all that it shapes.
    pub fn bounds(&self, cell: f64) -> [DVec3; 2] {
        let (near, far) = self.plan.bounds();
        let reach = self.reach(cell);
        let bank = self.cross_slopes[0].abs().max(self.cross_slopes[1].abs()) * reach;
        let lean = self.rise.abs() * (1.0 + reach / self.plan.along.length()) + bank;
        let [low, high] = self.heights_over(self.height, cell);
        [dvec3(near.x - reach, low - lean, near.y - reach), dvec3(far.x + reach, high + lean, far.y + reach)]
    }

    /// Returns the least and the greatest X at which a row can lie between its joints. Either may be infinite.
    pub fn row_between_joints(&self, z: f64) -> [f64; 2] {
        let mut limits = [f64::NEG_INFINITY, f64::INFINITY];
        for (joint, inward) in [(self.plan.from, self.joints[0]), (self.plan.from + self.plan.along, -self.joints[1])] {
            // A joint that lies nearly along the row is left to `slice`.
            if inward.x.abs() > 0.01 {
                let x = joint.x - ((z - joint.y) * inward.y + 1e-3) / inward.x;
                limits = if inward.x > 0.0 { [limits[0].max(x), limits[1]] } else { [limits[0], limits[1].min(x)] };
            }
        }
        limits
    }

    #[inline]
    pub fn slice(&self, at: DVec2, cell: f64) -> Option<Slice<'_>> {
        let from = self.plan.from;
        let to = self.plan.from + self.plan.along;
        // The slack lets both segments have a column that lies on their joint.
        if (at - from).dot(self.joints[0]) < -1e-6 || (at - to).dot(self.joints[1]) > 1e-6 {
            return None;
        }
        let along = (at - from).dot(self.plan.along) / self.plan.along.length_squared();
        let along = if self.joints.contains(&DVec2::ZERO) { along } else { along.clamp(0.0, 1.0) };
        let aside = self.plan.offset(at).length();
        let [first_slope, last_slope] = self.cross_slopes;
        let cross_slope = first_slope + (last_slope - first_slope) * along.clamp(0.0, 1.0);
        let floor = self.height + self.rise * along + cross_slope * self.plan.direction().perp_dot(at - from);
        (aside <= self.reach(cell)).then_some(Slice { bore: self, aside, floor, cell })
    }
}

/// Returns the bores of one ribbon, in its order.
pub fn survey(ribbon: &Ribbon, ground: &Ground) -> Vec<Bore> {
    let segments = &ribbon.plan.segments;
    let count = segments.len();
    let tunnel = Section::of(ribbon, &ground.lattice);
    let section_of = |index: usize| match ribbon.structures[index] {
        Structure::Earthworks => None,
        Structure::Tunnel => Some(tunnel),
        Structure::Bridge => way_for_bridge(ribbon, index, tunnel, ground),
    };
    let sections: Vec<_> = (0..count).map(section_of).collect();
    let mut bores = Vec::new();
    for (index, &section) in sections.iter().enumerate() {
        let Some(section) = section else { continue };
        let joint = |other: usize, wraps: bool| {
            let goes_on = (ribbon.is_closed() || !wraps)
                && sections[other].is_some()
                && ribbon.structures[other] == ribbon.structures[index];
            let way = segments[index].along.normalize() + segments[other].along.normalize();
            if goes_on { way.normalize_or_zero() } else { DVec2::ZERO }
        };
        bores.push(Bore {
            plan: segments[index],
            height: ribbon.points[index].y,
            rise: ribbon.points[index + 1].y - ribbon.points[index].y,
            cross_slopes: [index, index + 1].map(|point| ribbon.cross_slopes[point].into()),
            joints: [joint((index + count - 1) % count, index == 0), joint((index + 1) % count, index + 1 == count)],
            section,
            has_floor: ribbon.structures[index] == Structure::Tunnel,
        });
    }
    bores
}

/// Returns the section that clears the ground out of a bridge's way, if any is in it.
fn way_for_bridge(ribbon: &Ribbon, segment: usize, tunnel: Section, ground: &Ground) -> Option<Section> {
    let middle = ribbon.points[segment].midpoint(ribbon.points[segment + 1]);
    let to_edge = ribbon.plan.segments[segment].along.perp().normalize() * f64::from(ribbon.half_widths[segment]);
    let heights = [-1.0, 0.0, 1.0].map(|way| height_at(ground.heights, &ground.lattice, middle.xz() + to_edge * way));
    let buried = f64::from(heights.into_iter().fold(f32::MIN, f32::max)) - middle.y;
    // It is open to the sky, whatever the ground does between here and the walls.
    let height = buried + tunnel.height + tunnel.half_width;
    (buried > UNDER_DECK).then_some(Section { profile: TunnelProfile::Box, height, ..tunnel })
}
