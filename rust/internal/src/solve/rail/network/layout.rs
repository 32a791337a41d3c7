//! Groups rails into lines, and lays out again those that an edit may have changed.

use super::Given;
use crate::geometry::{Area, AreaIndex};
use crate::model::diagnostic::Diagnostic;
use crate::model::rail::Rail;
use crate::solve::footprint::{Difference, Footprint, Footprints};
use crate::solve::memo::{Memo, Stamp, pair_up};
use crate::solve::rail::anchoring::{self, SteepLeg};
use crate::solve::rail::course::Course;
use crate::solve::rail::fording::{Fording, UNBOUNDED};
use crate::solve::rail::{heights, sounding};
use glam::Vec3Swizzles;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Every line in plan, in order of precedence.
#[derive(Debug, Default)]
pub struct Layout {
    pub lines: Vec<Arc<Laid>>,
    /// The area in which a platform, the land or another line can matter to each.
    pub index: Arc<AreaIndex>,
}

#[derive(Debug)]
pub struct Laid {
    /// What it was laid from. Their indexes may since have changed.
    rails: Vec<Rail>,
    /// The platforms of its own stops.
    stops: Vec<Stamp>,
    /// Those of the lines that it is anchored to, and its own.
    anchors_legs: Vec<SteepLeg>,
    steep_legs: Vec<SteepLeg>,
    area: Area,
    pub course: Result<Memo<Course>, Diagnostic>,
}

/// Returns the rails of each line: one alone, or all the stubs with one line name.
pub fn group(rails: &[Rail]) -> Vec<Vec<&Rail>> {
    let mut lines: Vec<Vec<&Rail>> = Vec::new();
    let mut places = FxHashMap::default();
    for rail in rails {
        let place = if rail.line.is_empty() { lines.len() } else { *places.entry(&rail.line).or_insert(lines.len()) };
        match lines.get_mut(place) {
            Some(members) => members.push(rail),
            None => lines.push(vec![rail]),
        }
    }
    lines
}

impl Layout {
    /// Returns the new layout, and the place that each of its lines had in this one.
    pub fn updated(
        &self,
        groups: &[Vec<&Rail>],
        given: &Given,
        old_platforms: &Footprints,
    ) -> (Self, Vec<Option<usize>>) {
        let lattice = &given.settings.lattice;
        let differences = given.platforms.differences(old_platforms);
        let changed_platforms = differences.iter().flat_map(Difference::sides);
        let has_new_platforms = self.lines_reaching(changed_platforms.map(|platform| platform.area(lattice)));
        let changed_land = given.land_changed.rects().iter().map(|&rect| lattice.area_reading(rect));
        let may_have_new_land = self.lines_reaching(changed_land);
        let changed_water = given.water_changed.rects().iter().map(|&rect| lattice.area_of(rect));
        let may_have_new_water = self.lines_reaching(changed_water.map(|area| area.grow(sounding::reach(lattice))));

        let old_keys: Vec<_> = self.lines.iter().map(|laid| key_of(&laid.rails[0])).collect();
        let new_keys: Vec<_> = groups.iter().map(|members| key_of(members[0])).collect();
        let former_places = pair_up(&old_keys, &new_keys);
        let lay = |members: &[&Rail], legs: Vec<SteepLeg>, former: Option<usize>| {
            let Some(former) = former else { return Arc::new(Laid::new(members, legs, given, None)) };
            let old = &self.lines[former];
            let course = old.course.as_ref().ok();
            let lies_on_land = || course.is_none_or(|course| course.lies_on(given.land, lattice));
            let has_same_water = || course.is_none_or(|course| course.sound(given.water, lattice) == course.soundings);
            let still_holds = old.is_from(members, given)
                && old.anchors_legs == legs
                && !has_new_platforms[former]
                && (!may_have_new_land[former] || lies_on_land())
                && (!may_have_new_water[former] || has_same_water());
            if still_holds { old.clone() } else { Arc::new(Laid::new(members, legs, given, course)) }
        };
        let lines = lay_in_rounds(groups, |line, members, legs| lay(members, legs, former_places[line]));
        let areas: Vec<_> = lines.iter().map(|laid| laid.area).collect();
        let index = if areas == self.index.areas() { self.index.clone() } else { Arc::new(self.index.updated(areas)) };
        (Self { lines, index }, former_places)
    }

    /// Returns, for each line, whether any of the areas can matter to it.
    fn lines_reaching(&self, areas: impl Iterator<Item = Area>) -> Vec<bool> {
        let mut is_reached = vec![false; self.lines.len()];
        for line in areas.flat_map(|area| self.index.overlapping(area)) {
            is_reached[line] = true;
        }
        is_reached
    }
}

/// Lays out each line from its rails, once they have been moved to the lines that they are anchored to.
fn lay_in_rounds(
    groups: &[Vec<&Rail>],
    lay: impl Fn(usize, &[&Rail], Vec<SteepLeg>) -> Arc<Laid> + Sync,
) -> Vec<Arc<Laid>> {
    let lines_of_rails =
        groups.iter().enumerate().flat_map(|(line, rails)| rails.iter().map(move |rail| (rail.index, line)));
    let line_of: FxHashMap<_, _> = lines_of_rails.collect();
    let mut lines: Vec<Option<Arc<Laid>>> = vec![None; groups.len()];
    for round in anchoring::rounds(groups, &line_of) {
        let laid_of = |rail: usize| lines[*line_of.get(&rail)?].as_ref();
        let plan_of = |rail: usize| Some(&laid_of(rail)?.course.as_ref().ok()?.plan);
        let lay_anchored = |&line: &usize| {
            let rails: Vec<_> = groups[line].iter().map(|rail| anchoring::anchored(rail, plan_of)).collect();
            let mut anchors: Vec<_> = groups[line].iter().flat_map(|rail| rail.anchors.rails()).collect();
            anchors.dedup();
            let legs = anchors.into_iter().filter_map(laid_of).flat_map(|anchor| anchor.steep_legs.iter().cloned());
            lay(line, &rails.iter().map(AsRef::as_ref).collect::<Vec<_>>(), legs.collect())
        };
        let laid: Vec<_> = round.par_iter().map(lay_anchored).collect();
        for (line, laid) in round.into_iter().zip(laid) {
            lines[line] = Some(laid);
        }
    }
    lines.into_iter().flatten().collect()
}

/// Returns the platforms that a line must run through. A station that has been left out is passed over.
fn own_stops<'a>(members: &[&Rail], given: &Given<'a>) -> Vec<&'a Footprint> {
    let mut stations = members[0].stops.clone();
    stations.dedup();
    stations.into_iter().filter_map(|station| given.platforms.of_station(station)).collect()
}

fn keep_out_of_water(course: &mut Course, given: &Given) {
    let settings = &given.settings;
    course.soundings = course.sound(given.water, &settings.lattice);
    if !course.soundings.is_empty() {
        course.fording = Fording::plan(course, &heights::alone(course, settings.floor), &settings.lattice);
        // Only the joint solver knows how to keep a junction above the water.
        course.is_plain &= course.fording.room.iter().all(|&room| room == UNBOUNDED);
    }
}

fn key_of(rail: &Rail) -> (&str, Option<[u64; 3]>) {
    (&rail.name, rail.knots.first().map(|knot| knot.position.to_array().map(f64::to_bits)))
}

impl Laid {
    fn new(members: &[&Rail], anchors_legs: Vec<SteepLeg>, given: &Given, old: Option<&Memo<Course>>) -> Self {
        let stops = own_stops(members, given);
        let mut course = Course::lay(members, &stops, given.platforms, given.land, &given.settings.lattice);
        if let Ok(course) = &mut course {
            if course.committed.is_none() {
                for leg in &anchors_legs {
                    anchoring::borrow_grade(course, leg);
                }
            }
            keep_out_of_water(course, given);
        }
        let knots = members.iter().flat_map(|rail| &rail.knots).map(|knot| knot.position.xz());
        let knots = knots.chain(stops.iter().filter_map(|stop| Some(stop.pad()?.centre)));
        let influence = members.iter().map(|rail| rail.settings.influence_radius).fold(0.0, f32::max);
        let near_knots = Area::around(knots).grow(influence.into());
        Self {
            rails: members.iter().map(|&rail| rail.clone()).collect(),
            stops: stops.iter().map(|stop| stop.stamp()).collect(),
            anchors_legs,
            steep_legs: course.as_ref().map(anchoring::steep_legs).unwrap_or_default(),
            area: course.as_ref().map_or(near_knots, |course| course.meeting_area().union(near_knots)),
            course: course.map(|course| Memo::new(course, old)),
        }
    }

    fn is_from(&self, members: &[&Rail], given: &Given) -> bool {
        self.rails.len() == members.len()
            && self.rails.iter().zip(members).all(|(old, new)| old.has_shape_of(new))
            && own_stops(members, given).iter().map(|stop| stop.stamp()).eq(self.stops.iter().copied())
    }
}
