//! Where a diagnostic excuses a guarantee: at the nodes and the place that it names, and nowhere else.

use crate::scenes::nearest;
use belvedere_internal::glam::{DVec2, Vec3Swizzles};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::solve::rail::Line;
use belvedere_internal::terrain::Terrain;

/// A line or a platform, with the metres from its edge to some place.
pub struct Neighbour {
    pub name: String,
    pub distance: f64,
    /// The height of a line's bed there. A platform has none.
    bed_height: Option<f64>,
}

/// Returns every line and platform, nearest first.
pub fn neighbours(terrain: &Terrain, position: DVec2) -> Vec<Neighbour> {
    let mut found = Vec::new();
    for line in &terrain.network().lines {
        let (distance, height) = nearest(line, position);
        found.push(Neighbour {
            name: line.name.clone(),
            distance: distance - line.half_bed(),
            bed_height: Some(height),
        });
    }
    for (station, platform) in terrain.network().pads() {
        let name = station_name(terrain, station);
        found.push(Neighbour { name, distance: platform.distance(position), bed_height: None });
    }
    found.sort_by(|first, second| first.distance.total_cmp(&second.distance));
    found
}

pub fn station_name(terrain: &Terrain, index: usize) -> String {
    terrain.inputs().stations.iter().find(|station| station.index == index).unwrap().name.clone()
}

/// Returns the diagnostics of one code that name a node.
pub fn naming<'a>(terrain: &'a Terrain, code: Code, name: &str) -> impl Iterator<Item = &'a Diagnostic> {
    let quoted = format!("\"{name}\"");
    terrain.diagnostics().iter().filter(move |found| found.code == code && found.message.contains(&quoted))
}

/// Whether a node's ground at some place is also wanted by another, with which a conflict is diagnosed.
pub fn is_contested(terrain: &Terrain, name: &str, position: DVec2) -> bool {
    // Each of the two holds the ground one cell diagonal beyond its edge.
    let margin = 2.0 * terrain.lattice().spacing.length();
    // A lookout also lets go of a strip beside a bed that crosses it, for a face of 1 in 1.5 between them.
    let lookout = terrain.inputs().stations.iter().find(|station| station.name == name && !station.settings.is_stop);
    let strip = |rival: &Neighbour| Some((rival.bed_height? - lookout?.position.y).abs() * 1.5);
    let reach = |rival: &Neighbour| margin + strip(rival).unwrap_or(0.0);
    let mut rivals = neighbours(terrain, position);
    rivals.retain(|rival| rival.name != name && rival.distance <= reach(rival));
    naming(terrain, Code::ConstraintConflict, name)
        .any(|conflict| rivals.iter().any(|rival| conflict.message.contains(&format!("\"{}\"", rival.name))))
}

/// Returns, for each segment of a line, whether it lies between the two stops of an unreachable grade.
pub fn unreachable_segments(terrain: &Terrain, line: &Line) -> Vec<bool> {
    let count = line.points.len() - 1;
    let stops: Vec<_> = terrain.network().pads().map(|(_, pad)| pad).filter(|pad| !pad.gives_way).collect();
    let is_on_a_stop = |point: usize| stops.iter().any(|stop| stop.distance(line.points[point].xz()) <= 0.0);
    let is_within_a_stop = |segment: usize| is_on_a_stop(segment) && is_on_a_stop(segment + 1);
    let mut waived = vec![false; count];
    for diagnostic in naming(terrain, Code::GradeUnreachable, &line.name) {
        let place = diagnostic.position.unwrap().xz();
        let distance = |point: &usize| line.points[*point].xz().distance(place);
        let start = (0..count).min_by(|first, second| distance(first).total_cmp(&distance(second))).unwrap();
        waived[start] = true;
        for step in [1, count - 1] {
            let mut segment = start;
            for _ in 0..count {
                let next = (segment + step) % count;
                if is_within_a_stop(next) || !line.is_closed() && next.abs_diff(segment) > 1 {
                    break;
                }
                waived[next] = true;
                segment = next;
            }
        }
    }
    waived
}
