//! Finds where a river touches a lake, the sea or a river that was solved before it.

use super::DRY;
use super::channel::Channel;
use super::course::{CoursePoint, touching_gap};
use crate::geometry::Area;
use crate::grid::{Grid, Lattice};
use glam::DVec2;

/// A point of a river while it is solved.
#[derive(Clone, Copy)]
pub struct Point {
    pub course: CoursePoint,
    pub contact: Option<Contact>,
    /// The height of the land in its middle, and the level that would need no bank built.
    pub land: f32,
    pub wanted: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub with: Other,
    pub level: f32,
    /// A place in that water.
    pub at: DVec2,
    /// Whether the river's own middle is in it.
    pub is_within: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Other {
    /// By its level.
    Still(f32),
    /// By its place among the river's neighbours.
    River(usize),
}

impl Contact {
    pub fn is_still(&self) -> bool {
        matches!(self.with, Other::Still(_))
    }

    /// Still water counts before any river.
    pub fn of(point: &CoursePoint, still: &Grid<f32>, rivers: &[&Channel], lattice: &Lattice) -> Option<Self> {
        let margin = f64::from(point.half_width) + touching_gap(lattice);
        with_still_water(point.at, margin, still, lattice).or_else(|| with_river(point.at, margin, rivers))
    }
}

fn with_still_water(position: DVec2, margin: f64, levels: &Grid<f32>, lattice: &Lattice) -> Option<Contact> {
    let samples = lattice.points_in(Area::at(position).grow(margin));
    if samples.tiles().points().all(|key| levels.tile(key).is_none()) {
        return None;
    }
    let middle_sample = lattice.nearest(position);
    let is_within = levels.get(middle_sample) != DRY;
    let distance = |sample| lattice.position(sample).distance(position);
    let wet = samples.points().filter(|&sample| levels.get(sample) != DRY && distance(sample) <= margin);
    let sample = if is_within { middle_sample } else { wet.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))? };
    let level = levels.get(sample);
    Some(Contact { with: Other::Still(level), level, at: lattice.position(sample), is_within })
}

fn with_river(position: DVec2, margin: f64, rivers: &[&Channel]) -> Option<Contact> {
    let with_one = |(place, river): (usize, &&Channel)| {
        let foot = river.plan.nearest(position, margin + f64::from(river.widest), |_| true)?;
        let half_width = foot.interpolate(|point| river.sections[point].half_width.into());
        let segment = &river.plan.segments[foot.segment];
        let contact = Contact {
            with: Other::River(place),
            level: foot.interpolate(|point| river.sections[point].level.into()) as f32,
            at: segment.from + segment.along * foot.across,
            is_within: foot.distance <= half_width * 0.5,
        };
        Some((foot.distance - half_width, contact)).filter(|&(gap, _)| gap <= margin)
    };
    rivers.iter().enumerate().filter_map(with_one).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, contact)| contact)
}
