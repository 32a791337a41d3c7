//! Puts one generation's lines on a graph, whose nodes are their key points: junctions, pins and the ends of bounds.

use super::graph::{self, Node, Stretch, Tie, Weakness};
use super::leeway::Leeway;
use super::roles::{Cast, Role};
use super::{Lines, Profile};
use crate::solve::memo::Memo;
use crate::solve::rail::course::Course;
use rustc_hash::FxHashMap;
use std::ops::RangeInclusive;

/// What the graph has decided for one line.
#[derive(Debug, Default, PartialEq)]
pub struct Orders {
    /// Points in order, each with its height.
    pub keys: Vec<(usize, f64)>,
    /// The parts that are given up, by their place among the line's, each with the grade that it would have needed.
    pub given_up: Vec<(usize, f64)>,
}

/// A point of one of the members.
type Key = (usize, usize);
/// A link, and two keys that it puts at one height.
type Tied = (usize, [Key; 2]);

/// `members` are lines with their leeways. Each comes before any line that it follows.
pub fn choose_heights(
    lines: &Lines,
    cast: &Cast,
    members: &[(usize, &Leeway)],
    alone: &[Memo<Profile>],
) -> Vec<Orders> {
    let (keys, tied) = find_keys(cast, members);
    let mut nodes = Vec::new();
    let mut stretches = Vec::new();
    let mut first_nodes = Vec::new();
    for (&(line, leeway), keys) in members.iter().zip(&keys) {
        first_nodes.push(nodes.len());
        let parts = cast.parts_of(line).iter().map(|&(link, side)| (&cast.links[link], side));
        let led: Vec<_> = parts
            .filter(|(link, side)| link.roles[*side] == Role::Follows)
            .map(|(link, side)| &link.join.sides[side].abreast)
            .collect();
        stretches.extend(stretches_of(lines.courses[line], leeway, keys, &led, nodes.len()));
        nodes.extend(nodes_of(leeway, &alone[line], keys));
    }
    let node_of = |(member, point): Key| first_nodes[member] + keys[member].partition_point(|&key| key <= point) - 1;
    let tie = |&(link, keys): &Tied| Tie {
        nodes: keys.map(node_of),
        weakness: Weakness { is_crossing: cast.links[link].join.is_crossing, link },
    };
    let choice = graph::choose(&nodes, &stretches, &tied.iter().map(tie).collect::<Vec<_>>());

    let given_up: FxHashMap<_, _> = choice.given_up.iter().map(|&(weakness, times)| (weakness.link, times)).collect();
    let orders_of = |member: usize| {
        let (line, _) = members[member];
        let max_grade = lines.courses[line].max_grade();
        let heights = &choice.heights[first_nodes[member]..];
        let parts = cast.parts_of(line).iter().enumerate();
        let needed = parts.filter_map(|(place, (link, _))| Some((place, given_up.get(link)? * max_grade)));
        Orders { keys: keys[member].iter().copied().zip(heights.iter().copied()).collect(), given_up: needed.collect() }
    };
    (0..members.len()).map(orders_of).collect()
}

/// Returns each member's key points in order, and the pairs of points that each link ties together.
///
/// A level run has one key, at its first point. A leader gets a key beside each of its follower's.
fn find_keys(cast: &Cast, members: &[(usize, &Leeway)]) -> (Vec<Vec<usize>>, Vec<Tied>) {
    let member_of: FxHashMap<_, _> = members.iter().enumerate().map(|(member, &(line, _))| (line, member)).collect();
    let mut keys = vec![Vec::new(); members.len()];
    let mut tied = Vec::new();
    for (member, &(line, leeway)) in members.iter().enumerate() {
        let parts = cast.parts_of(line).iter().map(|&(link, side)| (link, &cast.links[link], side));
        let mut points = std::mem::take(&mut keys[member]);
        points.extend(&leeway.pinned_ends);
        points.extend(leeway.level_runs.iter().flat_map(|run| [*run.start(), *run.end()]));
        points.extend(leeway.bounds.iter().flat_map(|bound| [*bound.points.start(), *bound.points.end()]));
        for (index, link, side) in parts.clone() {
            let [near, far] = [side, 1 - side].map(|side| &link.join.sides[side]);
            match link.roles[side] {
                Role::Follows => points.extend([*near.abreast.start(), *near.abreast.end()]),
                Role::Levels => points.push(near.middle()),
                _ => {}
            }
            if link.roles[side] == Role::Levels && side == 0 {
                tied.push((index, [(member, near.middle()), (member_of[&link.lines[1]], far.middle())]));
            }
        }
        points.sort_unstable();
        points.dedup();
        for (index, link, side) in parts.filter(|(_, link, side)| link.roles[*side] == Role::Follows) {
            let near = &link.join.sides[side];
            let leader = member_of[&link.lines[1 - side]];
            let beside = points[points.partition_point(|point| point < near.abreast.start())..].iter();
            for &point in beside.take_while(|&point| near.abreast.contains(point)) {
                let contact = near.contacts[point - near.points().start()];
                keys[leader].push(contact.foot.nearest_point());
                tied.push((index, [(member, contact.point), (leader, contact.foot.nearest_point())]));
            }
        }
        for point in &mut points {
            *point = *leeway.level_run(*point).start();
        }
        points.dedup();
        keys[member] = points;
    }
    (keys, tied)
}

fn nodes_of(leeway: &Leeway, alone: &Profile, keys: &[usize]) -> Vec<Node> {
    let free = |&point: &usize| {
        let run = leeway.level_run(point);
        Node { wish: alone.heights[run.start().midpoint(*run.end())], room: [f64::NEG_INFINITY, f64::INFINITY] }
    };
    let mut nodes: Vec<_> = keys.iter().map(free).collect();
    let bounded = leeway
        .bounds
        .iter()
        .flat_map(|bound| [bound.points.start(), bound.points.end()].map(|&point| (point, bound.room)));
    let pinned = keys.iter().chain(&leeway.pinned_ends).filter_map(|&point| Some((point, [leeway.pins[point]?; 2])));
    let in_runs = keys.iter().filter(|_| !leeway.past_water.is_empty()).flat_map(|&key| leeway.level_run(key));
    let near_water = in_runs.map(|point| (point, leeway.past_water[point]));
    for (point, [low, high]) in bounded.chain(near_water).chain(pinned) {
        let node = &mut nodes[keys.partition_point(|&key| key <= point) - 1];
        node.room = if low == high { [low, high] } else { [node.room[0].max(low), node.room[1].min(high)] };
        node.wish = node.wish.max(low).min(high);
    }
    nodes
}

/// Returns the stretches between a line's keys, whose nodes are numbered from `first_node`. `led` are the points at which
/// it follows other lines.
fn stretches_of(
    course: &Course,
    leeway: &Leeway,
    keys: &[usize],
    led: &[&RangeInclusive<usize>],
    first_node: usize,
) -> impl Iterator<Item = Stretch> {
    let count = if course.plan.is_closed() { keys.len() } else { keys.len().saturating_sub(1) };
    (0..count).filter_map(move |place| {
        let places = [place, (place + 1) % keys.len()];
        let [from, to] = places.map(|place| keys[place]);
        if leeway.pins[from].is_some() && leeway.pins[to].is_some() {
            return None;
        }
        let [easy_rise, mut most_rise] = leeway.rises(course, from, to);
        // If its leader cannot be as gentle as it would like, a bed that is a little off is better than a jump.
        let level_run = leeway.level_run(from);
        if from < to && led.iter().any(|points| points.start() <= level_run.end() && points.contains(&to)) {
            let steepest = course.borrowed_grades.iter().fold(course.max_grade(), |steepest, run| steepest.max(run.1));
            most_rise = most_rise.max(steepest * (course.plan.points[to].distance - course.plan.points[from].distance));
        }
        Some(Stretch { nodes: places.map(|place| first_node + place), easy_rise, most_rise })
    })
}
