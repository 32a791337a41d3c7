//! Measures how well the grid can hold a fold in a bed: at a level end, or at a sharp change of grade.

use crate::grid::Lattice;
use crate::grid::triangles::{cell_at, on_triangles};
use crate::solve::footprint::{BED_TOLERANCE, End};
use crate::solve::rail::series::largest;
use crate::solve::rail::surface::Surface;
use glam::{DVec2, IVec2, ivec2};

/// The bed is measured at this many places in a cell's width.
const PROBES_PER_CELL: f64 = 16.0;
/// It is measured at no more than this many places on each side of its middle.
const MOST_PROBES_ASIDE: f64 = 200.0;
/// An end is hooked if the line turns by a right angle within this many segments of it.
const HOOK_SEGMENTS: usize = 3;
const CORNERS: [IVec2; 4] = [ivec2(0, 0), ivec2(1, 0), ivec2(0, 1), ivec2(1, 1)];
/// It counts as off from this share of the tolerance, since the worst place may lie between two probes.
const CAUTION: f64 = 0.99;

/// An end is level if the line is plain, since saved ground rests on that, unless the fold that this makes would take the
/// bed beyond its tolerance.
pub fn unjoined_ends(surface: Surface, lattice: &Lattice) -> [End; 2] {
    let plan = &surface.course.plan;
    [(0, 0), (plan.last(), plan.last() - 1)].map(|(point, segment)| {
        // Where the line hooks round at its end, the bed there is an average of both sides, and has no fold.
        let heading = plan.polyline.segments[segment].direction();
        let mut near_end =
            plan.polyline.segments.iter().skip(segment.saturating_sub(HOOK_SEGMENTS)).take(HOOK_SEGMENTS + 1);
        let is_straight = near_end.all(|near| near.direction().dot(heading) > 0.0);
        // Across a cell, a fold is missed by at most a quarter of the diagonal.
        let has_fold = surface.grade(segment).abs() * lattice.diagonal() / 4.0 > f64::from(BED_TOLERANCE) * 0.5;
        let is_off = || !surface.course.is_plain || is_too_far(worst_across(surface, point, End::Level, lattice));
        if plan.is_end(point) && is_straight && has_fold && is_off() { End::Sloped } else { End::Level }
    })
}

/// Returns the point at which a change of grade takes the bed furthest beyond its tolerance, with the metres that it is
/// off. Only points that count are measured.
pub fn worst_bend(surface: Surface, counts: impl Fn(usize) -> bool, lattice: &Lattice) -> Option<(usize, f64)> {
    let plan = &surface.course.plan;
    let is_sharp = |&point: &usize| {
        let curvature = surface.vertical_curvature(point).abs();
        // An even curve bulges this far from a chord across a cell, and one that is folded at a point does no more.
        curvature * lattice.diagonal() * lattice.diagonal().max(2.0) / 8.0 > f64::from(BED_TOLERANCE) * 0.6
    };
    let sharp = (0..plan.points.len()).filter(|&point| counts(point)).filter(is_sharp);
    let (point, error) = largest(sharp.map(|point| (point, worst_across(surface, point, End::Sloped, lattice))));
    is_too_far(error).then_some((point, error))
}

fn is_too_far(error: f64) -> bool {
    error > f64::from(BED_TOLERANCE) * CAUTION
}

/// Returns the most that the grid's triangles miss the bed by, across the line at a point.
fn worst_across(surface: Surface, point: usize, ends: End, lattice: &Lattice) -> f64 {
    let plan = &surface.course.plan;
    let reach = lattice.diagonal().ceil() as usize + 1;
    let height = |at: DVec2| {
        let foot = plan.nearest_among(point.saturating_sub(reach)..=point + reach, at);
        let overrun = if ends == End::Level { 0.0 } else { plan.overrun(&foot, at) };
        foot.interpolate(|point| surface.heights[point]) + surface.grade(foot.segment) * overrun
    };
    let half_width = f64::from(surface.course.half_widths[point]);
    let steps = (half_width / lattice.spacing.x * PROBES_PER_CELL).ceil().clamp(1.0, MOST_PROBES_ASIDE) as i32;
    let error_at = |step: i32| {
        let at =
            plan.points[point].at + plan.headings(point)[1].perp() * half_width * f64::from(step) / f64::from(steps);
        let (cell, across) = cell_at(lattice, at);
        let wanted = height(at);
        on_triangles(CORNERS.map(|corner| (height(lattice.position(cell + corner)) - wanted) as f32), across).abs()
    };
    (-steps..=steps).map(error_at).fold(0.0, f32::max).into()
}
