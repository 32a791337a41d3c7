//! Solves lines one after another, each asking to meet those that came before it.

use super::single::{self, Request};
use super::{Lines, Profile, soundness};
use crate::solve::footprint::BED_TOLERANCE;
use crate::solve::memo::Memo;
use crate::solve::rail::course::Course;
use crate::solve::rail::meeting::Meeting;
use rustc_hash::FxHashMap;

/// A drawn line meets an earlier one that it misses by less than this, in metres. More is a conflict.
pub const LEVEL_CROSSING: f64 = 1.0;
/// A fitted line is level where it meets another for no more than this many points.
const LEVEL_POINTS: usize = 120;

/// The result of one line's turn.
#[derive(Clone, Debug)]
pub struct Record {
    pub profile: Memo<Profile>,
    /// Whether it meets the lines before it with no jump, kink or conflict.
    pub is_sound: Memo<bool>,
}

/// Solves the lines of a group, and stops after the first that is not sound.
pub fn solve_group<'a>(
    lines: &Lines,
    group: &[usize],
    alone: &[Memo<Profile>],
    old: impl Fn(usize) -> Option<&'a Record>,
) -> Solved {
    // Wholly drawn lines have the least freedom, so they go first.
    let drawn = group.iter().filter(|&&line| !lines.courses[line].has_fitted_points);
    let fitted = group.iter().filter(|&&line| lines.courses[line].has_fitted_points);
    let mut solved = Solved::default();
    for &line in drawn.chain(fitted) {
        let earlier = lines.neighbours[line].iter().filter_map(|neighbour| solved.get(&neighbour.line));
        let inputs = lines.surroundings(line).chain(earlier.map(|record| record.profile.stamp()));
        let profile = match lines.neighbours[line].is_empty() || lines.courses[line].committed.is_some() {
            true => alone[line].clone(),
            false => Memo::refresh(old(line).map(|old| &old.profile), inputs.clone(), || {
                solve(lines, line, &alone[line], &solved)
            }),
        };
        let is_sound = Memo::refresh(old(line).map(|old| &old.is_sound), inputs, || {
            let profile_of =
                |other: usize| if other == line { Some(&*profile) } else { Some(&*solved.get(&other)?.profile) };
            soundness::is_sound(lines, line, &profile, profile_of)
        });
        let must_stop = !*is_sound;
        solved.insert(line, Record { profile, is_sound });
        if must_stop {
            break;
        }
    }
    solved
}

/// The lines that have had their turn.
type Solved = FxHashMap<usize, Record>;

fn solve(lines: &Lines, line: usize, profile_alone: &Profile, solved: &Solved) -> Profile {
    let course = lines.courses[line];
    let alone = &profile_alone.heights;
    let mut to_meet = Vec::new();
    let mut to_level = Vec::new();
    for neighbour in &lines.neighbours[line] {
        for meeting in neighbour.meetings {
            match solved.get(&neighbour.line) {
                Some(other) => to_meet.extend(meet(course, alone, meeting, &other.profile, neighbour.line < line)),
                None if neighbour.line == line => {
                    to_level.extend(level_with_itself(course, alone, meeting, neighbour.meetings))
                }
                // The other line is still to come, and a level stretch is one that it can meet.
                None if can_be_level(course, meeting) => to_level.push(level(alone, meeting.points().collect())),
                None => {}
            }
        }
    }
    let requests = [to_meet, to_level].concat();
    if requests.is_empty() {
        return profile_alone.clone();
    }
    Profile::new(course, single::solve(course, lines.settings.floor, &requests), &lines.settings.lattice)
}

/// Asks for the other line's heights, if this one is fitted there, or comes later in the list and nearly meets it.
fn meet(course: &Course, alone: &[f64], meeting: &Meeting, other: &Profile, is_later: bool) -> Option<Request> {
    let their_height = |foot: &crate::geometry::Foot| foot.interpolate(|point| other.heights[point]);
    let closest = meeting.closest();
    let miss = (their_height(&closest.foot) - alone[closest.point]).abs();
    let nearly_meets = is_later && (BED_TOLERANCE.into()..LEVEL_CROSSING).contains(&miss);
    let heights = meeting.contacts.iter().map(|contact| (contact.point, their_height(&contact.foot)));
    (nearly_meets || is_fitted_throughout(course, meeting)).then(|| heights.collect())
}

/// Asks for both sides of a line's meeting with itself to be level. Only the first of the two sides asks.
fn level_with_itself(course: &Course, alone: &[f64], meeting: &Meeting, all: &[Meeting]) -> Option<Request> {
    let far = meeting.other_points();
    if !can_be_level(course, meeting)
        || far.start() < meeting.points().start()
        || far.end() - far.start() > LEVEL_POINTS
    {
        return None;
    }
    let first_after = all.partition_point(|other| other.points().end() < far.start());
    let far_side = all.get(first_after).map(Meeting::points).filter(|points| points.start() <= far.end());
    Some(level(alone, meeting.points().chain(far_side.unwrap_or(far)).collect()))
}

fn is_fitted_throughout(course: &Course, meeting: &Meeting) -> bool {
    meeting.points().all(|point| course.is_fitted(point))
}

fn can_be_level(course: &Course, meeting: &Meeting) -> bool {
    is_fitted_throughout(course, meeting) && meeting.contacts.len() <= LEVEL_POINTS
}

/// Asks for some points to be at the mean of the heights that they would have had.
fn level(alone: &[f64], points: Vec<usize>) -> Request {
    let height = points.iter().map(|&point| alone[point]).sum::<f64>() / points.len() as f64;
    points.into_iter().map(|point| (point, height)).collect()
}
