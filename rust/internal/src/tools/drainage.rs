//! Follows water downhill from a place, for the tools that trace a river and that flood a hollow.
//!
//! The search always goes on from the lowest place that it has seen, as a priority flood does (Barnes, Lehman and Mulla
//! 2014). So it fills each hollow that it comes to, and leaves by the lowest pass.

use crate::geometry::Segment;
use crate::grid::{Grid, Rect};
use crate::solve::water::{Flood, rank};
use crate::terrain::Terrain;
use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The search has at most this many places along a side, and they are at least this many metres apart.
const MOST_PLACES: u32 = 768;
const LEAST_STEP: f64 = 2.0;
/// A place counts as higher by this for each metre of the way to it, so that the path is direct on level ground.
const DETOUR_COST: f32 = 0.002;
/// The path is averaged over this many places each way, and then kept to within this many steps.
const SMOOTHING: usize = 3;
const TOLERANCE: f64 = 1.2;
// These are in metres.
/// A hollow that is this deep gets a lake when a river is traced through it.
const LAKE_DEPTH: f32 = 3.0;
/// A click floods a hollow that is at least this deep and within this distance downhill.
const POND_DEPTH: f32 = 0.6;
const POND_DISTANCE: f64 = 80.0;
/// It is filled to the place that was clicked, or else to this depth.
const FIRST_DEPTH: f32 = 6.0;
/// A traced river joins water that is this near, if that is no more than the next above its own ground.
const JOINING_DISTANCE: f64 = 24.0;
const JOINING_RISE: f32 = 1.0;
/// A lake is kept this far under its brim.
const UNDER_BRIM: f32 = 0.15;

/// The way that water takes from a place, to other water or to the terrain's edge.
pub struct Trace {
    /// A few points on the ground, for a curve to go through.
    pub points: Vec<DVec3>,
    /// The place and the level of a lake for each deep hollow on the way.
    pub lakes: Vec<DVec3>,
}

#[derive(Clone, Copy)]
struct Hollow {
    bottom: IVec2,
    /// How far along the path that is.
    step: usize,
    brim: f32,
}

impl Terrain {
    /// Returns `None` off the terrain, and where there is no way to go.
    pub fn trace_river(&self, from: DVec2) -> Option<Trace> {
        let path = self.joining_water(self.way_down(from, self.land_heights(), &self.water().levels)?);
        let places: Vec<_> = path.iter().map(|&sample| self.lattice.position(sample)).collect();
        let smoothed = |point: usize| {
            let reach = SMOOTHING.min(point).min(places.len() - 1 - point);
            places[point - reach..=point + reach].iter().sum::<DVec2>() / (2 * reach + 1) as f64
        };
        let tolerance = TOLERANCE * f64::from(self.drainage_stride()) * self.lattice.spacing.x;
        let points = simplified(&(0..places.len()).map(smoothed).collect::<Vec<_>>(), tolerance);
        let on_ground = |at: DVec2| Some(DVec3::new(at.x, self.height(at)?.into(), at.y));
        let lakes = hollows(self.land_heights(), &path, LAKE_DEPTH).map(|hollow| self.lake_in(&hollow, f32::INFINITY));
        let trace = Trace { points: points.into_iter().filter_map(on_ground).collect(), lakes: lakes.collect() };
        (trace.points.len() >= 2).then_some(trace)
    }

    /// Returns the place and the level of a lake in the hollow at a place, or just below it.
    pub fn find_hollow(&self, position: DVec2) -> Option<DVec3> {
        // A river that has cut through a hollow's rim will rise with the lake.
        let [ground, levels] = self.water().before_rivers();
        let path = self.way_down(position, ground, levels)?;
        let hollow = hollows(ground, &path, POND_DEPTH).next()?;
        let clicked = ground.get(path[0]);
        let is_near = |&sample: &IVec2| self.lattice.position(sample).distance(position) <= POND_DISTANCE;
        let is_reached = path[..=hollow.step].iter().any(|sample| is_near(sample) && ground.get(*sample) < hollow.brim);
        is_reached.then(|| self.lake_in(&hollow, clicked.max(ground.get(hollow.bottom) + FIRST_DEPTH)))
    }

    /// Returns the highest that a lake at a place can stand without spilling.
    pub fn spill_level(&self, position: DVec2) -> Option<f32> {
        self.lattice.holds(position).then(|| brim_at(self.water().before_rivers()[0], self.lattice.nearest(position)))
    }

    /// Ends a path in the first water that it passes close by. That water's own bank would lead it round, as a moat.
    fn joining_water(&self, mut path: Vec<IVec2>) -> Vec<IVec2> {
        let ground = self.land_heights();
        let levels = &self.water().levels;
        let stride = self.drainage_stride();
        let reach = (JOINING_DISTANCE / self.lattice.spacing.x) as i32 / stride;
        let mut steps: Vec<_> = Rect::around(IVec2::ZERO).grow(reach - 1).points().collect();
        steps.retain(|step| step.length_squared() <= reach * reach);
        steps.sort_by_key(|step| step.length_squared());
        let source = ground.get(path[0]);
        let water_near = |here: IVec2| {
            let highest = (ground.get(here) + JOINING_RISE).min(source);
            let is_joinable = |&there: &IVec2| ground.get(there) < levels.get(there) && levels.get(there) <= highest;
            steps
                .iter()
                .map(|&step| here + step * stride)
                .filter(|&there| ground.rect().contains(there))
                .find(is_joinable)
        };
        if let Some((step, mouth)) = path.iter().enumerate().find_map(|(step, &here)| Some((step, water_near(here)?))) {
            path.truncate(step + 1);
            path.push(mouth);
            path.dedup();
        }
        path
    }

    fn lake_in(&self, hollow: &Hollow, highest: f32) -> DVec3 {
        let at = self.lattice.position(hollow.bottom);
        let brim = self.spill_level(at).unwrap_or(hollow.brim);
        DVec3::new(at.x, (brim - UNDER_BRIM).min(highest).into(), at.y)
    }

    fn drainage_stride(&self) -> i32 {
        let for_size = (self.lattice.size.max_element() as u32).div_ceil(MOST_PLACES);
        (for_size as i32)
            .max((LEAST_STEP / self.lattice.spacing.x).min(f64::from(self.lattice.size.min_element() / 16)) as i32)
    }

    /// It ends at the terrain's edge, or where one of the levels is above the ground.
    fn way_down(&self, from: DVec2, ground: &Grid<f32>, levels: &Grid<f32>) -> Option<Vec<IVec2>> {
        let all = ground.rect();
        let stride = self.drainage_stride();
        let start = Some(self.lattice.nearest(from)).filter(|&start| all.contains(start))?;
        // Each place that has been seen has the one before it, and the metres of the way to it.
        let mut came_from = FxHashMap::from_iter([(start, (start, 0.0))]);
        let mut waiting = BinaryHeap::from([Reverse((0, start.to_array()))]);
        let end = loop {
            let Reverse((_, lowest)) = waiting.pop()?;
            let here = IVec2::from(lowest);
            if !all.grow(-1).contains(here) || levels.get(here) > ground.get(here) {
                break here;
            }
            let (_, travelled) = came_from[&here];
            for step in Rect::around(IVec2::ZERO).points() {
                let next = (here + step * stride).clamp(all.min, all.max - 1);
                let travelled = travelled + (next - here).as_vec2().length() * self.lattice.spacing.x as f32;
                came_from.entry(next).or_insert_with(|| {
                    waiting.push(Reverse((rank(ground.get(next) + travelled * DETOUR_COST), next.to_array())));
                    (here, travelled)
                });
            }
        };
        let back = std::iter::successors(Some(end), |&here| (here != start).then(|| came_from[&here].0));
        let mut path: Vec<_> = back.collect();
        path.reverse();
        Some(path)
    }
}

fn brim_at(ground: &Grid<f32>, sample: IVec2) -> f32 {
    let sample = sample.clamp(IVec2::ZERO, ground.size() - 1);
    Flood::from_sample(ground, sample, f32::MAX).map_or_else(|spill| spill.brimful.level, |flood| flood.level)
}

/// Returns each hollow on a path that is at least some metres deep, in order.
fn hollows(ground: &Grid<f32>, path: &[IVec2], least_depth: f32) -> impl Iterator<Item = Hollow> {
    let mut highest_ahead = f32::MIN;
    let mut steps: Vec<_> = path.iter().enumerate().map(|(step, &bottom)| Hollow { bottom, step, brim: 0.0 }).collect();
    for step in steps.iter_mut().rev() {
        highest_ahead = highest_ahead.max(ground.get(step.bottom));
        step.brim = highest_ahead;
    }
    let deepest = |pool: &[Hollow]| pool.iter().min_by_key(|step| rank(ground.get(step.bottom))).copied();
    let pools: Vec<_> = steps.chunk_by(|a, b| a.brim == b.brim).filter_map(deepest).collect();
    // The path passes over samples, so the depth is measured again on them all.
    let is_deep = move |brim: f32, hollow: &Hollow| brim - ground.get(hollow.bottom) >= least_depth;
    pools
        .into_iter()
        .filter(move |hollow| is_deep(hollow.brim, hollow) && is_deep(brim_at(ground, hollow.bottom), hollow))
}

/// Keeps as few points as stay within `tolerance` metres of the rest (Douglas and Peucker 1973).
fn simplified(points: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let mut kept = vec![0];
    let mut open = vec![points.len() - 1];
    while let Some(&to) = open.last() {
        let from = kept[kept.len() - 1];
        let chord = Segment::new(points[from], points[to]);
        let miss = |point: usize| chord.offset(points[point]).length();
        match (from + 1..to).max_by(|&a, &b| miss(a).total_cmp(&miss(b))).filter(|&worst| miss(worst) > tolerance) {
            Some(worst) => open.push(worst),
            None => kept.extend(open.pop().filter(|&to| to > from)),
        }
    }
    kept.into_iter().map(|point| points[point]).collect()
}
