//! Exact horizontal distances to lines and stations, for single points and for blocks of samples.
//!
//! Each line has an index of its own segments, which lasts as long as it does. A field only indexes the lines.

use super::Terrain;
use crate::geometry::{Area, AreaIndex, Foot, Segment};
use crate::grid::distances::{circle, fill_distances};
use crate::grid::{Lattice, Rect};
use crate::model::rail::Structure;
use crate::solve::footprint::{Footprint, Shape};
use glam::DVec2;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// What a field measures to: all, or those in a group.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Rails(Option<String>),
    Stations(Option<String>),
    /// Like `Rails`, without their tunnels.
    OpenRails(Option<String>),
}

impl Target {
    pub fn includes(&self, footprint: &Footprint) -> bool {
        let (Self::Rails(group) | Self::Stations(group) | Self::OpenRails(group)) = self;
        footprint.pad().is_some() == matches!(self, Self::Stations(_)) && footprint.is_in(group.as_deref())
    }

    pub fn counts(&self, structure: Structure) -> bool {
        structure != Structure::Tunnel || !matches!(self, Self::OpenRails(_))
    }

    /// Returns the segments of a footprint that are measured to. A station is a segment with no length.
    pub fn segments_of(&self, footprint: &Footprint) -> Vec<Segment> {
        match &footprint.shape {
            _ if !self.includes(footprint) => Vec::new(),
            Shape::Pad(pad) => vec![Segment::new(pad.centre, pad.centre)],
            Shape::Ribbon(ribbon) => {
                let segments = ribbon.plan.segments.iter().zip(&ribbon.structures);
                segments.filter(|&(_, &structure)| self.counts(structure)).map(|(&segment, _)| segment).collect()
            }
        }
    }
}

pub struct DistanceField {
    target: Target,
    members: Vec<Arc<Footprint>>,
    index: AreaIndex,
}

impl DistanceField {
    fn new(terrain: &Terrain, target: &Target) -> Self {
        let members: Vec<_> =
            terrain.footprints().all().iter().filter(|footprint| target.includes(footprint)).cloned().collect();
        let area = |footprint: &Arc<Footprint>| match &footprint.shape {
            Shape::Pad(pad) => Area::at(pad.centre),
            Shape::Ribbon(ribbon) => ribbon.plan.area,
        };
        Self { target: target.clone(), index: AreaIndex::new(members.iter().map(area).collect()), members }
    }

    /// Returns the member for which `measure` is least. That is given a member and the distance to beat, and may give
    /// any distance that is no shorter than the one in plan. Of equals, the first is chosen.
    pub fn least(
        &self,
        position: DVec2,
        measure: impl Fn(&Footprint, f64) -> Option<Foot>,
    ) -> Option<(&Footprint, Foot)> {
        let mut best: Option<(usize, Foot)> = None;
        for (member, box_distance) in self.index.nearest_first(position) {
            let to_beat = best.map_or(f64::INFINITY, |(_, foot)| foot.distance + 1e-9);
            if box_distance > to_beat {
                break;
            }
            let Some(foot) = measure(&self.members[member], to_beat) else { continue };
            if best.is_none_or(|(first, known)| (foot.distance, member) < (known.distance, first)) {
                best = Some((member, foot));
            }
        }
        best.map(|(member, foot)| (&*self.members[member], foot))
    }

    /// It is infinite when there is nothing to measure to.
    pub fn distance(&self, position: DVec2) -> f64 {
        let measure = |footprint: &Footprint, reach: f64| match &footprint.shape {
            Shape::Pad(pad) => Some(Foot { segment: 0, across: 0.0, distance: position.distance(pad.centre) }),
            Shape::Ribbon(ribbon) => {
                ribbon.plan.nearest(position, reach, |segment| self.target.counts(ribbon.structures[segment]))
            }
        };
        self.least(position, measure).map_or(f64::INFINITY, |(_, foot)| foot.distance)
    }

    /// Writes the distance at the points `rect` of a lattice, row after row.
    pub fn fill(&self, lattice: &Lattice, rect: Rect, out: &mut [f32]) {
        let (centre, radius) = circle(lattice, rect);
        let reach = self.distance(centre) + 2.0 * radius + 1e-6;
        if reach.is_infinite() {
            return out.fill(f32::INFINITY);
        }
        let mut segments = Vec::new();
        for (member, _) in self.index.nearest_first(centre).take_while(|&(_, distance)| distance <= reach) {
            match &self.members[member].shape {
                Shape::Pad(pad) => segments.push(Segment::new(pad.centre, pad.centre)),
                Shape::Ribbon(ribbon) => {
                    let near = ribbon.plan.segments_within(centre, reach);
                    let counted = near.filter(|&segment| self.target.counts(ribbon.structures[segment]));
                    segments.extend(counted.map(|segment| ribbon.plan.segments[segment]));
                }
            }
        }
        fill_distances(&segments, lattice, rect, out);
    }
}

/// The fields of one terrain, each indexed when first asked for.
#[derive(Default)]
pub struct Distances {
    rails: OnceLock<Arc<DistanceField>>,
    others: Mutex<HashMap<Target, Arc<DistanceField>>>,
}

impl Terrain {
    pub(crate) fn field(&self, target: Target) -> Arc<DistanceField> {
        let make = |target: &Target| Arc::new(DistanceField::new(self, target));
        if target == Target::Rails(None) {
            return self.distances.rails.get_or_init(|| make(&target)).clone();
        }
        let mut others = self.distances.others.lock().unwrap_or_else(PoisonError::into_inner);
        others.entry(target).or_insert_with_key(make).clone()
    }
}
