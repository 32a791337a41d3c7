//! The places at which lines meet on one surface, for a game's routing.

use super::Line;
use crate::geometry::{Area, AreaIndex, Foot};
use crate::solve::memo::Stamp;
use glam::{DVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Meetings within this many metres of each other are one junction.
const SAME_JUNCTION: f64 = 2.0;

/// A place on one line at which it meets another, which is known by its course.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Encounter {
    pub foot: Foot,
    pub other: Stamp,
    pub other_foot: Foot,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Junction {
    pub position: DVec3,
    /// The `index` of each line's first rail, with the metres along that line. One that meets itself is here twice.
    pub lines: Vec<(usize, f64)>,
}

/// `encounters` and `courses` have an entry for each line.
pub fn gather<'a>(
    lines: &[Arc<Line>],
    encounters: impl Iterator<Item = &'a [Encounter]>,
    courses: impl Iterator<Item = Stamp>,
) -> Vec<Junction> {
    let by_course: FxHashMap<_, _> = courses.zip(lines).collect();
    let stop_on = |line: &Line, foot: &Foot| (line.members[0], foot.interpolate(|point| line.offsets[point]));
    let mut pairs = Vec::new();
    for (line, encounters) in lines.iter().zip(encounters) {
        for Encounter { foot, other, other_foot } in encounters {
            let position = line.points[foot.segment].lerp(line.points[foot.segment + 1], foot.across);
            pairs.push(Junction { position, lines: vec![stop_on(line, foot), stop_on(by_course[other], other_foot)] });
        }
    }
    let index = AreaIndex::new(pairs.iter().map(|pair| Area::at(pair.position.xz())).collect());
    let mut is_taken = vec![false; pairs.len()];
    let mut junctions = Vec::new();
    for (place, pair) in pairs.iter().enumerate() {
        if is_taken[place] {
            continue;
        }
        let mut lines = Vec::new();
        for near in index.overlapping_in_order(Area::at(pair.position.xz()).grow(SAME_JUNCTION)) {
            if !is_taken[near] && pairs[near].position.distance(pair.position) <= SAME_JUNCTION {
                is_taken[near] = true;
                lines.extend_from_slice(&pairs[near].lines);
            }
        }
        lines.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        lines.dedup_by(|next, last| next.0 == last.0 && next.1 - last.1 <= 2.0 * SAME_JUNCTION);
        junctions.push(Junction { position: pair.position, lines });
    }
    junctions
}
