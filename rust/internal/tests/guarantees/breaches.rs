//! Measures a solved network against Bed, Grade, Junction and Clearance, the slow and obvious way.

use belvedere_internal::glam::{DVec2, DVec3, Vec3Swizzles};
use belvedere_internal::model::rail::{Crossing, Structure};
use belvedere_internal::solve::rail::Line;
use belvedere_internal::terrain::Terrain;

/// A place at which a guarantee is missed.
#[derive(Debug)]
pub struct Breach {
    pub what: &'static str,
    /// Of the lines or stations involved.
    pub names: Vec<String>,
    pub at: DVec2,
    /// How far it is missed by, as a share of its tolerance. Those that are near 1 may or may not be diagnosed.
    pub share: f64,
}

/// Returns every place that comes to three quarters of a tolerance.
pub fn breaches(terrain: &Terrain) -> Vec<Breach> {
    let lines = &terrain.network().lines;
    let mut found = Vec::new();
    for (place, line) in lines.iter().enumerate() {
        found.extend(of_bed(terrain, line));
        found.extend(of_grade(line));
        found.extend(of_folds(line));
        for other in &lines[..place] {
            found.extend(of_ends(line, other));
            found.extend(of_ends(other, line));
            found.extend(of_overlap(line, other));
        }
    }
    found.retain(|breach| breach.share > 0.75);
    found
}

fn breach(what: &'static str, lines: &[&Line], at: DVec3, share: f64) -> Breach {
    Breach { what, names: lines.iter().map(|line| line.name.clone()).collect(), at: at.xz(), share }
}

pub fn grade(line: &Line, segment: usize) -> f64 {
    let step = line.points[segment + 1] - line.points[segment];
    step.y / step.xz().length()
}

pub fn of_bed(terrain: &Terrain, line: &Line) -> Vec<Breach> {
    let mut found = Vec::new();
    for segment in (0..line.structures.len()).filter(|&segment| line.is_on_ground(segment)) {
        for probe in [0.0, 0.5].into_iter().flat_map(|across| line.cross_section(segment, across, 1.0)) {
            let ground = terrain.height(probe.xz()).map_or(probe.y, f64::from);
            found.push(breach("bed", &[line], probe, (ground - probe.y).abs() / 0.02));
        }
    }
    found
}

fn of_grade(line: &Line) -> impl Iterator<Item = Breach> {
    let excess = |segment: usize| (grade(line, segment).abs() - f64::from(line.settings.max_grade)) / 1e-5;
    (0..line.structures.len()).map(move |segment| breach("grade", &[line], line.points[segment], excess(segment)))
}

/// A fold may be diagnosed whatever carries the line there. Whether it must be is told by the bed.
fn of_folds(line: &Line) -> impl Iterator<Item = Breach> {
    let folds = (3..line.structures.len()).filter(|&segment| {
        (grade(line, segment) - grade(line, segment - 3)).abs() > 0.04
            || (grade(line, segment) - grade(line, segment - 1)).abs() > 0.02
    });
    folds.map(|segment| breach("fold", &[line], line.points[segment], 1.0))
}

/// Returns the way into a line from one end, and the grade that way.
fn inward(line: &Line, is_start: bool) -> (DVec3, DVec2, f64) {
    let last = line.structures.len();
    let (end, next, segment, sign) = if is_start { (0, 1, 0, 1.0) } else { (last, last - 1, last - 1, -1.0) };
    (line.points[end], (line.points[next] - line.points[end]).xz().normalize(), grade(line, segment) * sign)
}

fn of_ends(line: &Line, other: &Line) -> Vec<Breach> {
    let mut found = Vec::new();
    for is_start in [true, false].into_iter().filter(|_| !line.is_closed()) {
        let (end, heading, grade) = inward(line, is_start);
        if let Some(foot) = other.plan.nearest(end.xz(), 0.5, |_| true) {
            found.push(breach("jump", &[line, other], end, (other.surface_at(&foot, end.xz()) - end.y).abs() / 0.02));
        }
        for (other_end, other_heading, other_grade) in [true, false].map(|is_start| inward(other, is_start)) {
            if other_end.distance(end) < 0.1 && heading.dot(other_heading) <= -0.9 && !other.is_closed() {
                found.push(breach("kink", &[line, other], end, (grade + other_grade).abs() / 0.008));
            }
        }
    }
    found
}

/// Wherever two beds overlap in plan they are one surface, or one clears the other.
fn of_overlap(line: &Line, other: &Line) -> Vec<Breach> {
    let mut found = Vec::new();
    for segment in (0..line.structures.len()).filter(|_| line.plan.area.grow(20.0).overlaps(other.plan.area)) {
        for probe in line.cross_section(segment, 0.0, 1.0) {
            let Some(foot) = other.plan.nearest(probe.xz(), other.widest, |_| true) else { continue };
            let is_past_an_end = [(0, 0.0), (other.structures.len() - 1, 1.0)].contains(&(foot.segment, foot.across));
            let gap = probe.y - other.surface_at(&foot, probe.xz());
            let (upper, lower, under) = match gap > 0.0 {
                true => (line, other, other.structures[foot.segment]),
                false => (other, line, line.structures[segment]),
            };
            let is_bridged = [line.structures[segment], other.structures[foot.segment]].contains(&Structure::Bridge);
            let needs_cover = under == Structure::Tunnel && !is_bridged || lower.settings.crossing == Crossing::Under;
            let needed =
                f64::from(upper.settings.clearance.max(if needs_cover { lower.tunnel.height + 4.0 } else { 0.0 }));
            let share = (gap.abs() / 0.02).min(1.0 + (needed - gap.abs()) / 2.0);
            let asked = |line: &Line, sign: f64| match line.settings.crossing {
                Crossing::Over => Some(sign),
                Crossing::Under => Some(-sign),
                _ => None,
            };
            let is_wrong_way = asked(line, 1.0).or(asked(other, -1.0)).is_some_and(|sign| gap * sign < 0.5);
            let ends = |line: &Line| [line.points[0].xz(), line.points[line.structures.len()].xz()];
            let share_an_end = ends(line).iter().any(|end| ends(other).iter().any(|other| end.distance(*other) < 0.5));
            let share = if is_wrong_way && !share_an_end { 2.0 } else { share };
            if !is_past_an_end {
                found.push(breach("overlap", &[line, other], probe, share));
            }
        }
    }
    found
}
