//! Works out where a line has to be gentle, or level, for other lines to share its surface.

use super::Part;
use super::join::{Kind, sine_at};
use super::roles::Role;
use crate::solve::rail::course::Course;
use glam::DVec2;
use std::collections::BTreeMap;

/// Two beds that meet at an angle on a grade may differ by this many metres at the edge of their pinned samples.
const TWIST: f64 = 0.01;
/// One leader takes over from another if they are within this many metres of each other there.
const JOINT: f64 = 1.5;

/// Returns the steepest that each segment may be for other lines to meet it.
pub fn wanted_caps(course: &Course, parts: &[Part], turning_run: f64) -> Vec<f64> {
    let mut caps = vec![f64::INFINITY; course.plan.last()];
    let mut lower = |segments: [usize; 2], cap: f64| {
        for segment in segments {
            caps[segment] = caps[segment].min(cap);
        }
    };
    for part in
        parts.iter().filter(|part| matches!(part.role, Role::Prepares | Role::Levels | Role::Leads | Role::Follows))
    {
        let width = course.pinned_width.max(part.other.pinned_width);
        for contact in &part.side.contacts {
            let cap = if part.join.kind == Kind::Level {
                0.0
            } else {
                TWIST / (width * sine_at(course, part.other, contact))
            };
            lower(course.plan.segments_at(contact.point), cap);
        }
        if !matches!(part.role, Role::Prepares | Role::Leads) {
            continue;
        }
        // On the inside of a curve the other line is shorter, so the same rise is steeper for it.
        for [from, to] in part.far_side.contacts.array_windows() {
            let theirs = part.leeway.map_or(part.other.max_grade(), |leeway| leeway.eased_caps[from.point]);
            let length = course.plan.separation(course.plan.distance_of(&from.foot), course.plan.distance_of(&to.foot));
            let shortening = (part.other.plan.segment_length(from.point) / length).min(1.0);
            lower([from.foot.segment, to.foot.segment], theirs * shortening);
        }
    }
    for point in between_strangers(parts).into_iter().chain(between_leaders(course, parts, turning_run)) {
        lower(course.plan.segments_at(point), 0.0);
    }
    caps
}

/// Returns the points at which the line follows two others that are too far apart to follow each other. Those two can
/// agree only on a height, so all three are level there.
fn between_strangers(parts: &[Part]) -> Vec<usize> {
    let mut leaders = BTreeMap::<usize, Vec<_>>::new();
    for part in parts.iter().filter(|part| part.role == Role::Follows) {
        for contact in part.side.contacts.iter().filter(|contact| part.side.abreast.contains(&contact.point)) {
            leaders
                .entry(contact.point)
                .or_default()
                .push((part.other.plan.position_of(&contact.foot), part.other.pinned_width));
        }
    }
    let has_strangers = |beside: &[(DVec2, f64)]| {
        beside.iter().any(|(at, width)| {
            beside.iter().any(|(other_at, other_width)| at.distance(*other_at) > width + other_width)
        })
    };
    leaders.into_iter().filter(|(_, beside)| has_strangers(beside)).map(|(point, _)| point).collect()
}

/// Returns the points from the end of one leader to the start of the next, where that is too short a way to turn from
/// any grade to any other.
fn between_leaders(course: &Course, parts: &[Part], turning_run: f64) -> Vec<usize> {
    let mut leaders: Vec<_> = parts.iter().filter(|part| part.role == Role::Follows).collect();
    leaders.sort_by_key(|part| *part.side.abreast.start());
    let position = |part: &Part, point: usize| {
        part.other.plan.position_of(&part.side.contacts[point - part.side.points().start()].foot)
    };
    let mut points = Vec::new();
    let mut furthest: Option<&Part> = None;
    for next in leaders {
        let start = *next.side.abreast.start();
        if let Some(last) = furthest {
            let end = *last.side.abreast.end();
            let gap = course.plan.points[start].distance - course.plan.points[end].distance;
            if (-JOINT..turning_run * 1.5).contains(&gap) && position(last, end).distance(position(next, start)) > JOINT
            {
                points.extend(start.min(end)..=start.max(end));
            }
        }
        furthest = furthest.filter(|last| last.side.abreast.end() >= next.side.abreast.end()).or(Some(next));
    }
    points
}
