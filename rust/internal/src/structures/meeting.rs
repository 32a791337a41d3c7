//! Finds where what is built on one line touches what is built on another, and which of the two gives way.

use super::Styled;
use crate::geometry::{Area, Foot};
use crate::solve::footprint::Ribbon;
use glam::Vec3Swizzles;
use std::ops::Range;

/// Two lines are on one level where their beds are within this many metres of each other.
const ONE_LEVEL: f64 = 1.0;
/// They may differ by this much more for each metre between them.
const ONE_LEVEL_SLOPE: f64 = 0.1;
/// A junction's flare, and the round piece beyond an end, reach this many metres past a line's sections.
const MARGIN: f64 = 3.0;
/// An end that is within this many metres of another line's end meets it there.
pub const END_TO_END: f64 = 1.5;

/// Points in a row of one line that are close to another, or to a distant part of itself.
pub struct Meeting<'a> {
    pub other: &'a Styled,
    pub first_point: usize,
    /// The nearest place on the other line to each point. There is at least one.
    pub feet: Vec<Foot>,
    /// Whether the other line keeps its surfaces whole, so that this one is cut to fit.
    pub is_led: bool,
    pub is_with_itself: bool,
    /// The metres between the two middles within which they count as close.
    pub reach: f64,
}

impl Meeting<'_> {
    pub fn points(&self) -> Range<usize> {
        self.first_point..self.first_point + self.feet.len()
    }

    /// Whether the two lines keep their distance all the way.
    pub fn is_alongside(&self) -> bool {
        self.feet.iter().all(|foot| foot.distance > 1.0 && (foot.distance - self.feet[0].distance).abs() < 1.0)
    }

    pub fn contacts(&self) -> impl Iterator<Item = (usize, &Foot)> {
        self.points().zip(&self.feet)
    }
}

/// Returns the metres between the middles of two lines within which what is built on them can touch.
pub fn reach(line: &Styled, other: &Styled) -> f64 {
    let half = |styled: &Styled| f64::from(styled.kit.half_extent.max(styled.kit.tube.outside.x));
    half(line) + half(other) + MARGIN
}

/// Returns the meetings of a line with another, which may be itself.
pub fn find<'a>(line: &Styled, other: &'a Styled, is_other_earlier: bool) -> Vec<Meeting<'a>> {
    let is_with_itself = std::ptr::eq(line, other);
    let reach = reach(line, other);
    let meeting_of = |run: &[(usize, Foot)]| {
        let feet = run.iter().map(|&(_, foot)| foot).collect();
        let meeting = Meeting { other, first_point: run[0].0, feet, is_led: false, is_with_itself, reach };
        let is_other_earlier = if is_with_itself { run[0].1.segment < run[0].0 } else { is_other_earlier };
        Meeting { is_led: is_led(line, &meeting, is_other_earlier), ..meeting }
    };
    contacts(line, other).chunk_by(|a, b| a.0 + 1 == b.0).map(meeting_of).collect()
}

fn contacts(line: &Styled, other: &Styled) -> Vec<(usize, Foot)> {
    let reach = reach(line, other);
    let is_itself = std::ptr::eq(line, other);
    let ribbon = &*line.ribbon;
    let theirs = &*other.ribbon;
    let mut contacts = Vec::new();
    for block in ribbon.plan.blocks_near(theirs.plan.area.grow(reach)) {
        let segments = ribbon.plan.block_segments(block);
        let mut candidates: Vec<_> = theirs.plan.segments_near(ribbon.plan.block_area(block).grow(reach)).collect();
        if is_itself {
            candidates.retain(|&segment| has_come_back(ribbon, [segments.start, segment], 0.0, reach));
        }
        let last_point = Some(segments.end).filter(|&last| last == ribbon.structures.len());
        for point in segments.chain(last_point).filter(|_| !candidates.is_empty()) {
            let at = ribbon.points[point];
            let feet = candidates.iter().map(|&segment| theirs.plan.foot_on(segment, at.xz()));
            let touching = feet.filter(|foot| {
                let rise = || (foot.interpolate(|point| theirs.points[point].y) - at.y).abs();
                foot.distance <= reach
                    && rise() <= ONE_LEVEL + foot.distance * ONE_LEVEL_SLOPE
                    && (!is_itself || has_come_back(ribbon, [point, foot.segment], reach, reach))
            });
            contacts.extend(touching.min_by(|a, b| a.distance.total_cmp(&b.distance)).map(|foot| (point, foot)));
        }
    }
    contacts
}

/// Whether a line goes well away between two of its points, which are at least `apart` metres from each other along it.
pub fn has_come_back(ribbon: &Ribbon, [first, second]: [usize; 2], apart: f64, detour: f64) -> bool {
    let along = (ribbon.offsets[first] - ribbon.offsets[second]).abs();
    let length = ribbon.offsets[ribbon.offsets.len() - 1];
    let along = if ribbon.is_closed() { along.min(length - along) } else { along };
    along > 2.0 * apart && along > ribbon.points[first].distance(ribbon.points[second]) + detour * 0.5
}

/// A line that ends on another gives way to it. Failing that the narrower does, and then the later.
fn is_led(line: &Styled, meeting: &Meeting, is_other_earlier: bool) -> bool {
    let other = meeting.other;
    let segments = meeting.feet.iter().map(|foot| foot.segment);
    let other_points = segments.clone().min().unwrap_or(0)..segments.max().unwrap_or(0) + 2;
    let ends_on_other = ends_on(&line.ribbon, meeting.points(), &other.ribbon, other_points.clone());
    let other_ends_on_it = ends_on(&other.ribbon, other_points, &line.ribbon, meeting.points());
    let widths = [line, other].map(|styled| styled.kit.half_running_width);
    match ends_on_other == other_ends_on_it {
        true if widths[0] == widths[1] => is_other_earlier,
        true => widths[0] < widths[1],
        false => ends_on_other,
    }
}

/// Whether one of some points of a line is its end, and lies on the bed at some of another's, away from that one's ends.
fn ends_on(ribbon: &Ribbon, points: Range<usize>, other: &Ribbon, other_points: Range<usize>) -> bool {
    let is_on_bed = |end: usize| {
        let at = ribbon.points[end].xz();
        let foot = other.plan.nearest(at, other.widest, |segment| other_points.contains(&segment));
        let other_ends = [other.points[0], other.points[other.points.len() - 1]];
        foot.is_some() && (other.is_closed() || other_ends.iter().all(|end| end.xz().distance(at) > END_TO_END))
    };
    !ribbon.is_closed() && [0, ribbon.points.len() - 1].into_iter().any(|end| points.contains(&end) && is_on_bed(end))
}

/// Returns the area within which a line can meet others.
pub fn area_of(line: &Styled) -> Area {
    line.ribbon.plan.area.grow(reach(line, line) * 0.5)
}
