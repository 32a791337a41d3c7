//! All the footprints of a terrain in one spatial index, and how they differ from another terrain's.

use super::Footprint;
use crate::geometry::{Area, AreaIndex};
use crate::grid::Lattice;
use crate::model::diagnostic::Subject;
use crate::solve::memo::Stamp;
use glam::DVec2;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Debug, Default)]
pub struct Footprints {
    /// A footprint's place here is its rank. The first to want a sample keeps it.
    ranked: Vec<Arc<Footprint>>,
    index: AreaIndex,
    ranks: FxHashMap<Stamp, usize>,
}

/// One footprint as it was and as it is. It has come or gone if one of them is missing.
pub struct Difference<'a> {
    pub old: Option<&'a Footprint>,
    pub new: Option<&'a Footprint>,
}

impl<'a> Difference<'a> {
    pub fn sides(&self) -> impl Iterator<Item = &'a Footprint> + use<'a> {
        self.old.into_iter().chain(self.new)
    }
}

impl Footprints {
    /// Indexes a new list, reusing what it can of an old index. It is the old one itself if nothing has changed.
    pub fn replacing(old: &Arc<Self>, ranked: Vec<Arc<Footprint>>, lattice: &Lattice) -> Arc<Self> {
        if ranked.iter().map(Arc::as_ptr).eq(old.ranked.iter().map(Arc::as_ptr)) {
            return old.clone();
        }
        let area = |footprint: &Arc<Footprint>| match old.ranks.get(&footprint.stamp()) {
            Some(&rank) => old.index.areas()[rank],
            None => footprint.area(lattice),
        };
        let index = old.index.updated(ranked.iter().map(area).collect());
        let ranks = ranked.iter().enumerate().map(|(rank, footprint)| (footprint.stamp(), rank)).collect();
        Arc::new(Self { ranked, index, ranks })
    }

    pub fn all(&self) -> &[Arc<Footprint>] {
        &self.ranked
    }

    pub fn of_station(&self, index: usize) -> Option<&Footprint> {
        // Stations come first, and mostly in order, so the search starts from that place.
        let (earlier, later) = self.ranked.split_at((index + 1).min(self.ranked.len()));
        earlier
            .iter()
            .rev()
            .chain(later)
            .find(|footprint| footprint.subject == Subject::Station(index))
            .map(Arc::as_ref)
    }

    pub fn with_stamp(&self, stamp: Stamp) -> Option<&Footprint> {
        Some(&self.ranked[*self.ranks.get(&stamp)?])
    }

    /// Returns those that may have an effect on an area, in order of rank.
    pub fn near(&self, area: Area) -> impl Iterator<Item = &Footprint> {
        self.index.overlapping_in_order(area).into_iter().map(|rank| &*self.ranked[rank])
    }

    /// Like [`Self::near`], in no fixed order and with no allocation.
    pub fn any_near(&self, area: Area) -> impl Iterator<Item = &Footprint> {
        self.index.overlapping(area).map(|rank| &*self.ranked[rank])
    }

    /// Returns the nearest that pins ground within `reach` metres, apart from one, with the distance to its edge.
    pub fn nearest(&self, position: DVec2, reach: f64, except: Option<Stamp>) -> Option<(&Footprint, f64)> {
        let mut best: Option<(f64, usize)> = None;
        for (rank, least) in self.index.nearest_first(position) {
            if least > best.map_or(reach, |(distance, _)| distance.max(0.0)) {
                break;
            }
            let footprint = &self.ranked[rank];
            let distance = if Some(footprint.stamp()) == except { f64::INFINITY } else { footprint.distance(position) };
            if distance < reach && best.is_none_or(|best| (distance, rank) < best) {
                best = Some((distance, rank));
            }
        }
        best.map(|(distance, rank)| (&*self.ranked[rank], distance))
    }

    /// Returns the footprints whose shape, groups or order among the others may not be what they were. One that has
    /// only been renamed or renumbered is not among them.
    pub fn differences<'a>(&'a self, old: &'a Self) -> Vec<Difference<'a>> {
        if std::ptr::eq(self, old) {
            return Vec::new();
        }
        let mut is_kept = vec![false; old.ranked.len()];
        let mut last_kept = None;
        let mut by_subject = BTreeMap::new();
        for footprint in &self.ranked {
            match old.ranks.get(&footprint.stamp()) {
                Some(&rank) if Some(rank) > last_kept && old.ranked[rank].groups == footprint.groups => {
                    is_kept[rank] = true;
                    last_kept = Some(rank);
                }
                _ => by_subject.entry(footprint.subject).or_insert_with(Vec::new).push(&**footprint),
            }
        }
        let mut differences = Vec::new();
        for (footprint, _) in old.ranked.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
            let new = by_subject.get_mut(&footprint.subject).and_then(Vec::pop);
            differences.push(Difference { old: Some(footprint), new });
        }
        differences.extend(by_subject.into_values().flatten().map(|new| Difference { old: None, new: Some(new) }));
        differences
    }
}
