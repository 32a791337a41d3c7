//! Takes every line that has been laid out through the remaining steps.
//!
//! Each step's result for a line is a [`Memo`] of the last step's results for that line and its neighbours. So an edit
//! spreads only as far as it changes something.

use super::Settings;
use super::layout::Layout;
use crate::model::rail::Structure;
use crate::solve::footprint::Ribbon;
use crate::solve::memo::{Memo, Stamp};
use crate::solve::rail::course::Course;
use crate::solve::rail::findings::{self, Findings};
use crate::solve::rail::heights::{self, Heights};
use crate::solve::rail::meeting::{Meeting, Neighbour, meetings};
use crate::solve::rail::structures::{self, Met, Placed};
use rayon::prelude::*;
use std::sync::Arc;

/// The result of each step for one line.
#[derive(Debug)]
pub struct Solved {
    pub course: Memo<Course>,
    /// With each line whose area overlaps its own, by that line's course.
    meetings: Memo<Vec<(Stamp, Arc<[Meeting]>)>>,
    pub heights: Heights,
    structures_alone: Memo<Vec<Structure>>,
    pub ribbon: Memo<Ribbon>,
    /// They have no subject yet, since the line's index may change.
    pub findings: Memo<Findings>,
}

/// The lines in plan, and which meets which.
pub struct Lines<'a> {
    pub settings: &'a Settings,
    pub courses: Vec<&'a Memo<Course>>,
    /// Of each course. They are read many times in a build, so they are kept together.
    stamps: Vec<Stamp>,
    /// For each line, in order of precedence.
    pub neighbours: Vec<Vec<Neighbour<'a>>>,
}

impl Lines<'_> {
    /// Stands for a line, its neighbours, and which of them come before it.
    pub fn surroundings(&self, line: usize) -> impl Iterator<Item = Stamp> + Clone {
        let neighbours = self.neighbours[line].iter().map(|neighbour| neighbour.line);
        let earlier = neighbours.clone().filter(move |&other| other < line);
        let later = neighbours.filter(move |&other| other > line);
        [line].into_iter().chain(earlier).chain([line]).chain(later).map(|line| self.stamps[line])
    }

    /// Returns a line and then its neighbours.
    pub fn around(&self, line: usize) -> impl Iterator<Item = usize> + Clone {
        [line].into_iter().chain(self.neighbours[line].iter().map(|neighbour| neighbour.line))
    }
}

/// Solves the lines of a layout that have a course. `old` holds the last results of each, if there are any.
pub fn solve(layout: &Layout, old: &[Option<&Solved>], settings: &Settings) -> Vec<Solved> {
    let courses: Vec<_> = layout.lines.iter().filter_map(|laid| laid.course.as_ref().ok()).collect();
    let overlapping = overlapping_lines(layout);
    let meetings = each(courses.len(), |line| find_meetings(&courses, line, &overlapping[line], old[line]));
    let neighbours_of = |line: usize| {
        let candidates = overlapping[line].iter().zip(meetings[line].iter());
        let neighbours = candidates.map(|(&line, (_, meetings))| Neighbour { line, meetings });
        neighbours.filter(|neighbour| !neighbour.meetings.is_empty()).collect()
    };
    let stamps = courses.iter().map(|course| course.stamp()).collect();
    let lines = Lines { settings, stamps, neighbours: (0..courses.len()).map(neighbours_of).collect(), courses };
    let courses = &lines.courses;

    let old_heights: Vec<_> = old.iter().map(|old| old.map(|old| &old.heights)).collect();
    let heights = heights::solve(&lines, &old_heights);
    let profiles: Vec<_> = heights.iter().map(|heights| &heights.profile).collect();

    let structures_alone = each(courses.len(), |line| {
        let inputs = [courses[line].stamp(), profiles[line].stamp()].into_iter();
        Memo::refresh(old[line].map(|old| &old.structures_alone), inputs, || {
            structures::choose(courses[line], profiles[line], &[])
        })
    });
    let among_neighbours =
        |line: usize| lines.surroundings(line).chain(lines.around(line).map(|line| profiles[line].stamp()));

    let alone =
        |line: usize| Placed { course: courses[line], profile: profiles[line], structures: &structures_alone[line] };
    let ribbons = each(courses.len(), |line| {
        Memo::refresh(old[line].map(|old| &old.ribbon), among_neighbours(line), || {
            structures::make_ribbon(alone(line), &placed_neighbours(&lines, line, alone), &settings.lattice)
        })
    });

    let finished = |line: usize| Placed { structures: &ribbons[line].structures, ..alone(line) };
    each(courses.len(), |line| {
        let inputs = among_neighbours(line).chain(lines.around(line).map(|line| ribbons[line].stamp()));
        let findings = Memo::refresh(old[line].map(|old| &old.findings), inputs, || {
            findings::of_line(finished(line), &placed_neighbours(&lines, line, finished), &settings.lattice)
        });
        Solved {
            course: courses[line].clone(),
            meetings: meetings[line].clone(),
            heights: heights[line].clone(),
            structures_alone: structures_alone[line].clone(),
            ribbon: ribbons[line].clone(),
            findings,
        }
    })
}

/// Runs one step on every line, in parallel.
pub fn each<T: Send>(count: usize, step: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    (0..count).into_par_iter().with_min_len(4).map(step).collect()
}

fn placed_neighbours<'a>(lines: &Lines<'a>, line: usize, placed: impl Fn(usize) -> Placed<'a>) -> Vec<Met<'a>> {
    let met = |neighbour: &Neighbour<'a>| Met {
        other: placed(neighbour.line),
        stamp: lines.courses[neighbour.line].stamp(),
        order: neighbour.line.cmp(&line),
        meetings: neighbour.meetings,
    };
    lines.neighbours[line].iter().map(met).collect()
}

/// Returns, for each line that has a course, those that it may meet. They are counted among such lines.
fn overlapping_lines(layout: &Layout) -> Vec<Vec<usize>> {
    let mut courses = Vec::new();
    let mut places = Vec::new();
    for laid in &layout.lines {
        places.push(laid.course.is_ok().then_some(courses.len()));
        courses.extend(laid.course.as_ref().ok());
    }
    each(courses.len(), |line| {
        let area = courses[line].meeting_area();
        let near = layout.index.overlapping_in_order(area).into_iter().filter_map(|other| places[other]);
        near.filter(|&other| courses[other].meeting_area().overlaps(area)).collect()
    })
}

fn find_meetings(
    courses: &[&Memo<Course>],
    line: usize,
    others: &[usize],
    old: Option<&Solved>,
) -> Memo<Vec<(Stamp, Arc<[Meeting]>)>> {
    let course = courses[line];
    let inputs = [line].into_iter().chain(others.iter().copied()).map(|line| courses[line].stamp());
    Memo::refresh(old.map(|old| &old.meetings), inputs, || {
        let same_course = old.filter(|old| old.course.stamp() == course.stamp());
        let known: rustc_hash::FxHashMap<_, _> =
            same_course.iter().flat_map(|old| old.meetings.iter().cloned()).collect();
        let with =
            |other: &Memo<Course>| known.get(&other.stamp()).cloned().unwrap_or_else(|| meetings(course, other).into());
        others.iter().map(|&other| (courses[other].stamp(), with(courses[other]))).collect()
    })
}
