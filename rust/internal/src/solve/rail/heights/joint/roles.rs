//! Decides which line of each join gives way to the other, and so the order in which lines can be solved.

use super::Lines;
use super::join::{Join, Kind, rank};
use crate::solve::memo::Memo;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// What one line does about a join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It stays as it was drawn.
    Holds,
    /// It does nothing, since the other line matches it or clears it.
    Ignores,
    /// It is gentle enough there for a line of a later generation to meet it.
    Prepares,
    /// It meets or clears the other line as that was drawn.
    TakesDrawn,
    /// Likewise, as that was solved in an earlier generation.
    TakesSolved,
    /// Both are level, at a height that the graph chooses.
    Levels,
    /// It keeps within what the other line can do, and that one then takes its heights.
    Leads,
    Follows,
    /// The line passes over itself, and each side moves half the way.
    Parts,
}

/// A join, with the lines on its two sides.
pub struct Link<'a> {
    pub join: &'a Join,
    pub lines: [usize; 2],
    pub roles: [Role; 2],
}

pub struct Cast<'a> {
    /// In order of their owners.
    pub links: Vec<Link<'a>>,
    /// For each line, its links and its side of each.
    parts: Vec<Vec<(usize, usize)>>,
    /// The lines of each wave of each generation.
    pub generations: Vec<Vec<Vec<usize>>>,
}

impl<'a> Cast<'a> {
    /// `joins` are those that each of the `chosen` lines owns.
    pub fn new(lines: &Lines, chosen: &[usize], joins: &'a [Memo<Vec<Join>>]) -> Self {
        let mut cast =
            Self { links: Vec::new(), parts: vec![Vec::new(); lines.courses.len()], generations: Vec::new() };
        for (&owner, joins) in chosen.iter().zip(joins) {
            for join in joins.iter() {
                let other = lines.neighbours[owner][join.neighbour].line;
                cast.parts[owner].push((cast.links.len(), 0));
                cast.parts[other].push((cast.links.len(), 1));
                cast.links.push(Link { join, lines: [owner, other], roles: [Role::Ignores; 2] });
            }
        }
        let mut ranked = chosen.to_vec();
        ranked.sort_by_key(|&line| rank(lines, line).0);
        let generations = cast.find_generations(&ranked);
        for link in &mut cast.links {
            link.roles = roles_of(link, &generations);
        }
        for (line, wave) in cast.choose_leaders(&ranked) {
            cast.generations.resize(cast.generations.len().max(generations[line] + 1), Vec::new());
            let waves = &mut cast.generations[generations[line]];
            waves.resize(waves.len().max(wave + 1), Vec::new());
            waves[wave].push(line);
        }
        cast
    }

    pub fn parts_of(&self, line: usize) -> &[(usize, usize)] {
        &self.parts[line]
    }

    /// A line is in no earlier generation than any whose join with it it owns, and is after those that it leaves alone.
    fn find_generations(&self, ranked: &[usize]) -> Vec<usize> {
        let mut generations = vec![0; self.parts.len()];
        for &line in ranked {
            let links = self.parts[line].iter().map(|&(link, _)| &self.links[link]);
            for link in links.filter(|link| link.lines[1] != line) {
                let leaves_alone = link.join.kind.is_one_sided();
                generations[line] = generations[line].max(generations[link.lines[1]] + usize::from(leaves_alone));
            }
        }
        generations
    }

    /// Sets which of each two lines that run side by side follows the other, and returns each line with its wave.
    ///
    /// As in Prim's algorithm, the next line is always the first that touches those already taken. So a track between
    /// two others is never left to follow both.
    fn choose_leaders(&mut self, ranked: &[usize]) -> Vec<(usize, usize)> {
        let mut places = vec![0; self.parts.len()];
        for (place, &line) in ranked.iter().enumerate() {
            places[line] = place;
        }
        let mut waves: Vec<Option<usize>> = vec![None; self.parts.len()];
        let mut taken = Vec::new();
        let mut touching = BinaryHeap::new();
        for first in 0..ranked.len() {
            touching.push(Reverse(first));
            while let Some(Reverse(place)) = touching.pop() {
                let line = ranked[place];
                if waves[line].is_some() {
                    continue;
                }
                let mut wave = 0;
                for &(link, side) in &self.parts[line] {
                    let link = &mut self.links[link];
                    let other = link.lines[1 - side];
                    match waves[other] {
                        _ if link.roles[side] != Role::Leads => {}
                        Some(leaders_wave) => {
                            link.roles[side] = Role::Follows;
                            wave = wave.max(leaders_wave + 1);
                        }
                        None => touching.push(Reverse(places[other])),
                    }
                }
                waves[line] = Some(wave);
                taken.push((line, wave));
            }
        }
        taken
    }
}

/// Where one line is to follow the other, both are given as leading.
fn roles_of(link: &Link, generations: &[usize]) -> [Role; 2] {
    let [owner, other] = link.lines;
    let is_later = generations[owner] > generations[other];
    let is_one_sided = link.join.kind.is_one_sided();
    match link.join.sides.each_ref().map(|side| side.is_fixed) {
        [true, true] => [Role::Holds; 2],
        [true, false] => [Role::Holds, Role::TakesDrawn],
        [false, true] if is_one_sided && is_later => [Role::TakesSolved, Role::Ignores],
        [false, true] => [Role::TakesDrawn, Role::Holds],
        _ if is_one_sided && owner == other => [Role::Parts; 2],
        _ if is_one_sided => [Role::TakesSolved, Role::Ignores],
        _ if is_later => [Role::TakesSolved, Role::Prepares],
        _ if link.join.kind == Kind::Level => [Role::Levels; 2],
        _ => [Role::Leads; 2],
    }
}
