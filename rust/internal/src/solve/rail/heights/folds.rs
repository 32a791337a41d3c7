//! Measures how well the grid can hold a fold in a bed: at a level end, or at a sharp change of grade.

use crate::grid::Lattice;
use crate::grid::triangles::{cell_at, on_triangles};
use crate::solve::footprint::{BED_TOLERANCE, End};
use crate::solve::rail::structures::largest;
use crate::solve::rail::surface::Surface;
use glam::{DVec2, IVec2, ivec2};

/// The bed is measured at this many places in a cell's width.
const PROBES_PER_CELL: f64 = 16.0;
/// At a change of grade it is measured at this many places on each side of the line.
const PROBES_ACROSS: i32 = 8;
/// An end is hooked if the line turns by a right angle within this many segments of it.
const HOOK_SEGMENTS: usize = 3;
const CORNERS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)];
/// It counts as off from this share of the tolerance, since the worst place may lie between two probes.
const CAUTION: f64 = 0.99;

/// An end is level, unless the fold that this makes would take the bed beyond its tolerance.
pub fn unjoined_ends(surface: Surface, lattice: &Lattice) -> [End; 2] {
    let plan = &surface.course.plan;
    [(0, 0, -1.0), (plan.last(), plan.last() - 1, 1.0)].map(|(point, segment, sign)| {
        let outward = plan.polyline.segments[segment].direction() * sign;
        let half_width = surface.course.half_widths[point].into();
        // Across a cell, a fold is missed by at most a quarter of the diagonal.
        let is_off = |run: f64| surface.grade(segment).abs() * run > f64::from(BED_TOLERANCE) * CAUTION;
        // Where the line hooks round at its end, the bed there is an average of both sides, and has no fold.
        let mut near_end =
            plan.polyline.segments.iter().skip(segment.saturating_sub(HOOK_SEGMENTS)).take(HOOK_SEGMENTS + 1);
        let is_straight = near_end.all(|near| near.direction().dot(outward) * sign > 0.0);
        let is_sloped = is_straight
            && plan.is_end(point)
            && is_off(lattice.diagonal() / 4.0)
            && is_off(run_missed(plan.points[point].at, outward, half_width, lattice));
        if is_sloped { End::Sloped } else { End::Level }
    })
}

/// Returns the most, on the line across a bed's end, that the grid's triangles make of the metres beyond that line.
fn run_missed(tip: DVec2, outward: DVec2, half_width: f64, lattice: &Lattice) -> f64 {
    let steps = (half_width / lattice.spacing.x * PROBES_PER_CELL).ceil().clamp(1.0, 2000.0) as i32;
    let missed = |step: i32| {
        let (cell, across) = cell_at(lattice, tip + outward.perp() * half_width * f64::from(step) / f64::from(steps));
        on_triangles(CORNERS.map(|corner| outward.dot(lattice.position(cell + corner) - tip).max(0.0) as f32), across)
    };
    (-steps..=steps).map(missed).fold(0.0, f32::max).into()
}

/// Returns the point at which a change of grade takes the bed furthest beyond its tolerance, with the metres that it is
/// off. Only points that count are measured.
pub fn worst_bend(surface: Surface, counts: impl Fn(usize) -> bool, lattice: &Lattice) -> Option<(usize, f64)> {
    let plan = &surface.course.plan;
    let reach = lattice.diagonal().ceil() as usize + 1;
    let around = |point: usize| point.saturating_sub(reach)..=(point + reach).min(plan.last() - 1);
    let is_sharp = |&point: &usize| {
        let [into, out] = plan.segments_at(point);
        let curvature = (surface.grade(out) - surface.grade(into)).abs()
            / plan.segment_length(into).midpoint(plan.segment_length(out));
        // This is how far an even curve bulges from a chord across a cell, and one that is folded at a point does no more.
        curvature * lattice.diagonal() * lattice.diagonal().max(2.0) / 8.0 > f64::from(BED_TOLERANCE) * 0.6
    };
    let error_at = |at: DVec2, point: usize| {
        let height = |at: DVec2| {
            let foot = plan.nearest_among(around(point), at);
            foot.interpolate(|point| surface.heights[point]) + surface.grade(foot.segment) * plan.overrun(&foot, at)
        };
        let (cell, across) = cell_at(lattice, at);
        f64::from(
            on_triangles(CORNERS.map(|corner| (height(lattice.position(cell + corner)) - height(at)) as f32), across)
                .abs(),
        )
    };
    let worst_across = |point: usize| {
        let to_edge = plan.headings(point)[1].perp() * f64::from(surface.course.half_widths[point]);
        let probes = (-PROBES_ACROSS..=PROBES_ACROSS)
            .map(|step| plan.points[point].at + to_edge * f64::from(step) / f64::from(PROBES_ACROSS));
        (point, probes.map(|at| error_at(at, point)).fold(0.0, f64::max))
    };
    let worst = largest((0..plan.points.len()).filter(|&point| counts(point)).filter(is_sharp).map(worst_across));
    (worst.1 > f64::from(BED_TOLERANCE) * CAUTION).then_some(worst)
}
