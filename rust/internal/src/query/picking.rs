//! Finds the line or the station that a pointer is on.

use crate::geometry::Area;
use crate::model::diagnostic::Subject;
use crate::terrain::Terrain;
use glam::{DVec2, DVec3};

/// A ray that widens with distance, as the few pixels around a pointer do.
#[derive(Clone, Copy, Debug)]
pub struct Beam {
    pub from: DVec3,
    /// Of unit length.
    pub direction: DVec3,
    pub length: f64,
    /// At its start and at its end.
    pub radii: [f64; 2],
}

impl Terrain {
    /// Returns the rail whose line is most squarely in a beam, and that line's point there. A bed counts to its edges.
    pub fn pick_line(&self, beam: &Beam, counts: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        let mut best: Option<(f64, (usize, usize))> = None;
        for line in self.network().lines.iter().filter(|line| counts(line.members[0])) {
            for (point, position) in line.points.iter().enumerate() {
                let along = (position - beam.from).dot(beam.direction);
                let radius = beam.radii[0] + (beam.radii[1] - beam.radii[0]) * along / beam.length;
                let reach = radius.max(line.half_widths[point].into()).max(1.0);
                let miss = position.distance_squared(beam.from + beam.direction * along) / (reach * reach);
                if (0.0..=beam.length).contains(&along) && miss <= best.map_or(1.0, |(least, _)| least) {
                    best = Some((miss, (line.members[0], point)));
                }
            }
        }
        best.map(|(_, found)| found)
    }

    /// Returns the station with the nearest middle, among those whose platforms are within `margin` metres of a place.
    pub fn pick_station(&self, at: DVec2, margin: f64) -> Option<usize> {
        let near = self.network().platforms.any_near(Area::at(at).grow(margin));
        let candidates = near.filter_map(|platform| match (platform.subject, platform.pad()?) {
            (Subject::Station(index), pad) if pad.distance(at) <= margin => Some((pad.centre.distance(at), index)),
            _ => None,
        });
        candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, index)| index)
    }
}
