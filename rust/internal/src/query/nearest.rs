//! The nearest point of any line.

use crate::model::diagnostic::Subject;
use crate::solve::footprint::Footprint;
use crate::terrain::Terrain;
use crate::terrain::distance::Target;
use glam::{DVec2, DVec3};

#[derive(Clone, Copy, Debug)]
pub struct NearestRail {
    /// The `index` of the line's first rail.
    pub index: usize,
    /// Metres along the solved line.
    pub offset: f64,
    pub point: DVec3,
    pub direction: DVec3,
}

impl Terrain {
    /// Returns the point of any solved line that is nearest in plan.
    pub fn nearest_rail(&self, position: DVec2) -> Option<NearestRail> {
        if !position.is_finite() {
            return None;
        }
        let measure = |line: &Footprint, reach: f64| line.ribbon()?.plan.nearest(position, reach, |_| true);
        let field = self.field(Target::Rails(None));
        let (line, foot) = field.least(position, measure)?;
        let (Subject::Rail(index), Some(ribbon)) = (line.subject, line.ribbon()) else { return None };
        let from = ribbon.points[foot.segment];
        let to = ribbon.points[foot.segment + 1];
        Some(NearestRail {
            index,
            offset: ribbon.offsets[foot.segment] + from.distance(to) * foot.across,
            point: from.lerp(to, foot.across),
            direction: (to - from).normalize(),
        })
    }
}
