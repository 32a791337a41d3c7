//! The nearest point of any line.

use crate::geometry::Foot;
use crate::model::diagnostic::Subject;
use crate::solve::footprint::{Footprint, Ribbon};
use crate::terrain::Terrain;
use crate::terrain::distance::Target;
use glam::{DVec2, DVec3, Vec3Swizzles};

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
        self.nearest_rail_among(position, None, None)
    }

    /// Like [`Self::nearest_rail`], but nearest in space if there is a `height`, and among one group if one is named.
    pub fn nearest_rail_among(
        &self,
        position: DVec2,
        height: Option<f64>,
        group: Option<String>,
    ) -> Option<NearestRail> {
        if !position.is_finite() || !height.is_none_or(f64::is_finite) {
            return None;
        }
        let measure = |line: &Footprint, reach: f64| match height {
            Some(height) => nearest_in_space(line.ribbon()?, DVec3::new(position.x, height, position.y), reach),
            None => line.ribbon()?.plan.nearest(position, reach, |_| true),
        };
        let field = self.field(Target::Rails(group));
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

fn nearest_in_space(ribbon: &Ribbon, position: DVec3, reach: f64) -> Option<Foot> {
    let foot_on = |segment: usize| {
        let from = ribbon.points[segment];
        let along = ribbon.points[segment + 1] - from;
        let across = ((position - from).dot(along) / along.length_squared()).clamp(0.0, 1.0);
        Foot { segment, across, distance: position.distance(from + along * across) }
    };
    ribbon.plan.least(position.xz(), reach, |segment| foot_on(segment).distance.powi(2)).map(foot_on)
}
