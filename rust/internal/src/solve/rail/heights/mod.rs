//! The heights of all lines.
//!
//! Lines that meet, directly or through others, form a group. A group is first solved `in_turn`, which is what saved
//! ground rests on. If that leaves a jump, a kink or a conflict (`soundness`), or if a line uses a setting that it knows
//! nothing of, the group is solved by `joint` instead.

mod envelope;
mod fit;
mod folds;
mod in_turn;
mod joint;
mod rounding;
mod single;
mod soundness;
mod unrolled;

pub use in_turn::LEVEL_CROSSING;
pub use joint::curve_length;

use super::banking::tilt_of;
use super::course::Course;
use super::network::Lines;
use super::series::largest;
use super::surface::Surface;
use crate::grid::Lattice;
use crate::solve::footprint::End;
use crate::solve::memo::Memo;
use glam::DVec3;
use rayon::prelude::*;
use std::ops::RangeInclusive;

/// Heights are rounded to this many steps a metre, so that rounding noise from a distant edit moves nothing.
const HEIGHT_STEPS: f64 = 4_194_304.0;
/// A drawn height that moves by less than this has been followed, in metres.
const FOLLOWED: f64 = 1e-3;

/// How one line lies in space.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// At each point of the course, as are the cross-slopes.
    pub heights: Vec<f64>,
    pub cross_slopes: Vec<f32>,
    pub ends: [End; 2],
    /// The drawn point that has moved furthest without being asked to, and the metres that it has risen.
    pub regraded: (usize, f64),
    pub unmet: Vec<Unmet>,
    /// Where joining other lines has bent it more sharply than the grid can hold, and the metres that its bed is off.
    pub too_sharp: Option<(usize, f64)>,
}

/// Points at which a line could not meet another, and the grade that it would have needed.
#[derive(Clone, Debug, PartialEq)]
pub struct Unmet {
    pub points: RangeInclusive<usize>,
    pub grade: f64,
}

impl Profile {
    /// Returns a profile with no banking, unless the line was committed with some.
    fn new(course: &Course, heights: Vec<f64>, lattice: &Lattice) -> Self {
        let cross_slopes =
            if course.committed.is_some() { course.cross_slopes.clone() } else { vec![0.0; heights.len()] };
        Self {
            ends: folds::unjoined_ends(Surface { course, heights: &heights, cross_slopes: &cross_slopes }, lattice),
            regraded: largest(
                course.drawn_points().map(|point| (point, heights[point] - course.plan.points[point].drawn)),
            ),
            unmet: Vec::new(),
            too_sharp: None,
            heights,
            cross_slopes,
        }
    }

    pub fn height(&self, point: usize) -> f64 {
        (self.heights[point] * HEIGHT_STEPS).round() / HEIGHT_STEPS
    }

    pub fn points(&self, course: &Course) -> Vec<DVec3> {
        (0..self.heights.len()).map(|point| course.position(point, self.height(point))).collect()
    }

    pub fn surface<'a>(&'a self, course: &'a Course) -> Surface<'a> {
        Surface { course, heights: &self.heights, cross_slopes: &self.cross_slopes }
    }

    /// Returns the tilt at each point, in radians. It is the bed's own if that can bank, and otherwise the drawn one.
    pub fn tilts(&self, course: &Course) -> Vec<f32> {
        let follows_bed =
            course.committed.is_none() && (course.is_banked() || self.cross_slopes.iter().any(|&slope| slope != 0.0));
        match follows_bed {
            true => self.cross_slopes.iter().copied().map(tilt_of).collect(),
            false => course.plan.points.iter().map(|point| point.tilt).collect(),
        }
    }
}

/// One line's profile, and the results that it came from.
#[derive(Clone, Debug)]
pub struct Heights {
    pub profile: Memo<Profile>,
    /// As it would be if it met no other line.
    alone: Memo<Profile>,
    in_turn: Option<in_turn::Record>,
    joint: Option<joint::Record>,
}

/// Returns the heights that a line has if it meets no other.
pub fn alone(course: &Course, floor: f64) -> Vec<f64> {
    single::solve(course, floor, &[])
}

/// `old` holds each line's last result, if it had one.
pub fn solve(lines: &Lines, old: &[Option<&Heights>]) -> Vec<Heights> {
    let solve_alone = |(course, old): (&&Memo<Course>, &Option<&Heights>)| {
        Memo::refresh(old.map(|old| &old.alone), [course.stamp()].into_iter(), || {
            Profile::new(course, self::alone(course, lines.settings.floor), &lines.settings.lattice)
        })
    };
    let alone: Vec<_> = lines.courses.par_iter().zip(old).map(solve_alone).collect();

    let groups = groups(lines);
    let try_in_turn = |group: &Vec<usize>| match group.iter().all(|&line| lines.courses[line].is_plain) {
        true => in_turn::solve_group(lines, group, &alone, |line| old[line]?.in_turn.as_ref()),
        false => Default::default(),
    };
    let tried: Vec<_> = groups.par_iter().map(try_in_turn).collect();
    let mut heights: Vec<_> = alone
        .iter()
        .map(|alone| Heights { profile: alone.clone(), alone: alone.clone(), in_turn: None, joint: None })
        .collect();
    let mut unsolved = Vec::new();
    for (group, records) in groups.iter().zip(tried) {
        if records.len() < group.len() || records.values().any(|record| !*record.is_sound) {
            unsolved.extend(group);
        }
        for (line, record) in records {
            heights[line].profile = record.profile.clone();
            heights[line].in_turn = Some(record);
        }
    }

    unsolved.sort_unstable();
    let old_joint: Vec<_> = old.iter().map(|&old| old?.joint.as_ref()).collect();
    for (&line, record) in unsolved.iter().zip(joint::solve(lines, &unsolved, &alone, &old_joint)) {
        heights[line].profile = record.profile.clone();
        heights[line].joint = Some(record);
    }
    heights
}

/// Returns the connected groups of lines, each in order of precedence.
fn groups(lines: &Lines) -> Vec<Vec<usize>> {
    let mut sets = petgraph::unionfind::UnionFind::new(lines.courses.len());
    for (line, neighbours) in lines.neighbours.iter().enumerate() {
        for neighbour in neighbours {
            sets.union(line, neighbour.line);
        }
    }
    let mut groups = vec![Vec::new(); lines.courses.len()];
    for (line, set) in sets.into_labeling().into_iter().enumerate() {
        groups[set].push(line);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
