//! Solves lines together, so that they meet on one surface or clear each other.
//!
//! 1. Each meeting becomes a `join`, and `roles` says what each of its two lines does about it.
//! 2. Each line works out its `leeway`: the heights that it must have, and how steep it may be everywhere else.
//! 3. The heights of all junctions are chosen at once, on a `graph` whose edges are what the lines can climb.
//! 4. Each line is fitted between those heights (`finish`), with vertical curves (`easing`).
//!
//! A line that must leave another alone is in a later generation than that one, and steps 2 to 4 take one generation at
//! a time. Only the graph is made afresh in every build, and it has a few nodes for each junction.

mod caps;
mod easing;
mod finish;
mod graph;
mod join;
mod keys;
mod leeway;
mod pins;
mod roles;

use super::{Lines, Profile};
use crate::grid::Lattice;
use crate::solve::memo::{Memo, Stamp};
use crate::solve::rail::course::Course;
use join::{Join, Side};
use keys::Orders;
use leeway::Leeway;
use rayon::prelude::*;
use roles::{Cast, Role};

/// One line's side of each of its joins, and its role there.
type Roles = Vec<(usize, Role)>;

/// The result of each step for one line.
#[derive(Clone, Debug)]
pub struct Record {
    joins: Memo<Vec<Join>>,
    roles: Memo<Roles>,
    leeway: Memo<Leeway>,
    orders: Memo<Orders>,
    pub profile: Memo<Profile>,
}

/// One line's part in a join, with all that it needs to know of the other line.
#[derive(Clone, Copy)]
struct Part<'a> {
    join: &'a Join,
    side: &'a Side,
    far_side: &'a Side,
    role: Role,
    other: &'a Course,
    /// The other line's profile if this line takes from it, and its leeway if this line leads it.
    profile: Option<&'a Memo<Profile>>,
    leeway: Option<&'a Memo<Leeway>>,
}

/// The results so far. Every list has an entry for each line of the network.
struct Solver<'a> {
    lines: &'a Lines<'a>,
    alone: &'a [Memo<Profile>],
    old: &'a [Option<&'a Record>],
    cast: &'a Cast<'a>,
    roles: Vec<Option<Memo<Roles>>>,
    leeways: Vec<Option<Memo<Leeway>>>,
    orders: Vec<Option<Memo<Orders>>>,
    profiles: Vec<Option<Memo<Profile>>>,
}

/// Returns the metres of a line's longest vertical curve.
pub fn curve_length(course: &Course, lattice: &Lattice) -> f64 {
    easing::turning_run(course, easing::curvature_of(course, lattice))
}

/// Returns a record for each of the `chosen` lines, which are in order and include every line that one of them meets.
pub fn solve(lines: &Lines, chosen: &[usize], alone: &[Memo<Profile>], old: &[Option<&Record>]) -> Vec<Record> {
    let find_joins = |&line: &usize| {
        Memo::refresh(old[line].map(|old| &old.joins), lines.surroundings(line), || join::owned_by(lines, line, alone))
    };
    let joins: Vec<_> = chosen.par_iter().with_min_len(16).map(find_joins).collect();
    let cast = Cast::new(lines, chosen, &joins);
    let count = lines.courses.len();
    let mut solver = Solver {
        lines,
        alone,
        old,
        cast: &cast,
        roles: vec![None; count],
        leeways: vec![None; count],
        orders: vec![None; count],
        profiles: vec![None; count],
    };
    for &line in chosen {
        let roles = cast.parts_of(line).iter().map(|&(link, side)| (side, cast.links[link].roles[side])).collect();
        solver.roles[line] = Some(Memo::new(roles, old[line].map(|old| &old.roles)));
    }
    for waves in &cast.generations {
        solver.solve_generation(waves);
    }
    let record = |(&line, joins): (&usize, &Memo<Vec<Join>>)| {
        Some(Record {
            joins: joins.clone(),
            roles: solver.roles[line].take()?,
            leeway: solver.leeways[line].take()?,
            orders: solver.orders[line].take()?,
            profile: solver.profiles[line].take()?,
        })
    };
    chosen.iter().zip(&joins).filter_map(record).collect()
}

impl Solver<'_> {
    /// A line follows only lines of earlier waves. So leeways are passed back from the last wave, and profiles on from
    /// the first.
    fn solve_generation(&mut self, waves: &[Vec<usize>]) {
        for wave in waves.iter().rev() {
            let leeways: Vec<_> = wave.par_iter().with_min_len(4).map(|&line| self.leeway(line)).collect();
            for (&line, leeway) in wave.iter().zip(leeways) {
                self.leeways[line] = Some(leeway);
            }
        }
        let last_first = waves.iter().rev().flatten();
        let members: Vec<_> = last_first.filter_map(|&line| Some((line, &**self.leeways[line].as_ref()?))).collect();
        for (&(line, _), orders) in
            members.iter().zip(keys::choose_heights(self.lines, self.cast, &members, self.alone))
        {
            self.orders[line] = Some(Memo::new(orders, self.old[line].map(|old| &old.orders)));
        }
        for wave in waves {
            let profiles: Vec<_> = wave.par_iter().with_min_len(2).map(|&line| self.profile(line)).collect();
            for (&line, profile) in wave.iter().zip(profiles) {
                self.profiles[line] = profile;
            }
        }
    }

    fn leeway(&self, line: usize) -> Memo<Leeway> {
        Memo::refresh(self.old[line].map(|old| &old.leeway), self.inputs(line), || {
            let parts: Vec<_> = self.parts(line).collect();
            Leeway::new(self.lines.courses[line], &self.alone[line], &parts, &self.lines.settings.lattice)
        })
    }

    fn profile(&self, line: usize) -> Option<Memo<Profile>> {
        let leeway = self.leeways[line].as_ref()?;
        let orders = self.orders[line].as_ref()?;
        let inputs = self.inputs(line).chain([leeway.stamp(), orders.stamp()]);
        Some(Memo::refresh(self.old[line].map(|old| &old.profile), inputs, || {
            let parts: Vec<_> = self.parts(line).collect();
            finish::profile(
                self.lines.courses[line],
                &self.alone[line],
                &parts,
                leeway,
                orders,
                &self.lines.settings.lattice,
            )
        }))
    }

    fn parts(&self, line: usize) -> impl Iterator<Item = Part<'_>> + Clone {
        self.cast.parts_of(line).iter().map(|&(link, side)| {
            let link = &self.cast.links[link];
            let other = link.lines[1 - side];
            let role = link.roles[side];
            let profile = match role {
                Role::TakesDrawn | Role::Parts => Some(&self.alone[other]),
                Role::TakesSolved | Role::Follows => self.profiles[other].as_ref(),
                _ => None,
            };
            Part {
                join: link.join,
                side: &link.join.sides[side],
                far_side: &link.join.sides[1 - side],
                role,
                other: self.lines.courses[other],
                profile,
                leeway: self.leeways[other].as_ref().filter(|_| role == Role::Leads),
            }
        })
    }

    /// Stands for a line and its parts. The joins are made from the courses alone, so those stand for them.
    fn inputs(&self, line: usize) -> impl Iterator<Item = Stamp> + Clone {
        let taken = self.parts(line).flat_map(|part| [part.profile.map(Memo::stamp), part.leeway.map(Memo::stamp)]);
        self.lines.surroundings(line).chain(self.roles[line].as_ref().map(Memo::stamp)).chain(taken.flatten())
    }
}
