//! Checks the finished ground against the footprints and the slope limits, and words what does not hold.
//!
//! It measures, and does not predict. So a guarantee that holds gets no diagnostic, however close two footprints come.
//! Each tile's faults are kept until its ground, or a footprint near enough to be blamed, has changed.

mod footprints;
mod slopes;
mod water;

pub use water::WaterAudit;

use super::earthworks::Earthworks;
use super::footprint::{Difference, Footprint, Footprints};
use super::memo::Stamp;
use super::slope::Limits;
use super::water::Water;
use crate::geometry::Area;
use crate::grid::{Dirty, Grid, Rect};
use crate::math::slope_degrees;
use crate::model::diagnostic::{Code, Diagnostic, place};
use glam::{DVec3, IVec2, ivec2};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// All that the audit looks at.
pub struct Finished<'a> {
    pub ground: &'a Grid<f32>,
    pub water: &'a Water,
    /// The ground before the pins were put back, which keeps every slope limit.
    pub eased: &'a Grid<f32>,
    pub works: &'a Earthworks,
    pub limits: &'a Limits<'a>,
    pub footprints: &'a Footprints,
}

impl Finished<'_> {
    /// Ground that nothing has been put back into keeps every limit.
    fn may_be_too_steep(&self, key: IVec2) -> bool {
        let is_as_eased =
            |key: IVec2| self.works.pins.get(key).is_none() && self.ground.tiles().shares(self.eased.tiles(), key);
        self.limits.any() && !Rect::around(key).points().all(is_as_eased)
    }
}

/// The worst place in one tile at which something is wrong.
#[derive(Clone, Copy, Debug)]
struct Fault {
    kind: Kind,
    /// The footprint that suffers, or for a slope the nearest.
    first: Stamp,
    second: Option<Stamp>,
    position: DVec3,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    /// The second footprint holds the first one's ground, this many metres from its height.
    GroundTaken { gap: f64 },
    /// The first is in a tunnel this far under the second.
    NoHeadroom { gap: f64, needed: f64 },
    /// Each is a rise over run.
    TooSteep { gradient: f32, limit: f32 },
}

impl Kind {
    /// Returns which kind it is, and a number that is greater for a worse fault of that kind.
    fn severity(self) -> (u8, f64) {
        match self {
            Self::NoHeadroom { gap, .. } => (0, -gap),
            Self::GroundTaken { gap } => (1, gap),
            Self::TooSteep { gradient, limit } => (2, (gradient - limit).into()),
        }
    }
}

#[derive(Debug, Default)]
struct TileFaults {
    faults: Vec<Fault>,
    /// A footprint further than this many metres from the tile cannot change who is blamed.
    blame_reach: f64,
}

impl TileFaults {
    fn add(&mut self, fault: Fault) {
        let (kind, severity) = fault.kind.severity();
        let is_same = |known: &&mut Fault| {
            (known.kind.severity().0, known.first, known.second) == (kind, fault.first, fault.second)
        };
        match self.faults.iter_mut().find(is_same) {
            Some(known) if known.kind.severity().1 < severity => *known = fault,
            Some(_) => {}
            None => self.faults.push(fault),
        }
    }
}

/// The tiles that have faults, or might if a footprint came near, by Z and then X.
#[derive(Clone, Debug, Default)]
pub struct Audit(BTreeMap<(i32, i32), Arc<TileFaults>>);

impl Audit {
    /// `stale` covers every sample at which the ground, the pins, the limits or a footprint may have changed.
    /// Returns it together with the tiles in which the blame may have moved.
    pub fn update(&mut self, finished: &Finished, stale: &Dirty, differences: &[Difference]) -> Dirty {
        let lattice = &finished.limits.settings.lattice;
        let moved: Vec<Area> =
            differences.iter().flat_map(Difference::sides).map(|footprint| footprint.area(lattice)).collect();
        let mut stale = stale.clone();
        for (&(z, x), tile) in &self.0 {
            let samples = Rect::of_tile(ivec2(x, z));
            let in_reach = lattice.area_of(samples).grow(tile.blame_reach);
            if moved.iter().any(|area| area.overlaps(in_reach)) {
                stale.add(samples.grow(-2));
            }
        }
        let inspect = |key: IVec2| {
            let mut tile = TileFaults::default();
            footprints::inspect(finished, key, &mut tile);
            slopes::inspect(finished, key, &mut tile);
            let is_kept = !tile.faults.is_empty() || tile.blame_reach > 0.0;
            ((key.y, key.x), is_kept.then(|| Arc::new(tile)))
        };
        let inspected: Vec<_> = stale.tiles(2, lattice.rect()).into_par_iter().with_min_len(4).map(inspect).collect();
        for (key, tile) in inspected {
            match tile {
                Some(tile) => self.0.insert(key, tile),
                None => self.0.remove(&key),
            };
        }
        stale
    }

    /// Returns one diagnostic for each kind of fault between each pair of nodes, at its worst place.
    pub fn report(&self, footprints: &Footprints) -> Vec<Diagnostic> {
        let mut worst = BTreeMap::new();
        for fault in self.0.values().flat_map(|tile| &tile.faults) {
            let Some(first) = footprints.with_stamp(fault.first) else { continue };
            let mut pair = [Some(first), fault.second.and_then(|second| footprints.with_stamp(second))];
            if matches!(fault.kind, Kind::TooSteep { .. })
                && pair[1].is_some_and(|second| second.subject < first.subject)
            {
                pair.reverse();
            }
            let (kind, severity) = fault.kind.severity();
            let known = worst
                .entry((kind, pair.map(|footprint| footprint.map(|footprint| footprint.subject))))
                .or_insert((fault, pair));
            if severity > known.0.kind.severity().1 {
                known.0 = fault;
            }
        }
        worst.into_values().map(|(fault, pair)| word(fault, &pair.into_iter().flatten().collect::<Vec<_>>())).collect()
    }
}

fn word(fault: &Fault, involved: &[&Footprint]) -> Diagnostic {
    let at = place(fault.position);
    let first = involved[0];
    let last = involved[involved.len() - 1];
    let (code, subject, message) = match fault.kind {
        Kind::GroundTaken { gap } => {
            let winner = last.title();
            let fix = match first.ribbon().and(last.ribbon()) {
                Some(_) => {
                    "Move them apart, set rail_height_mode to Terrain on both, or set rail_crossing to Match on one."
                }
                None => "Move them apart, or to one height.",
            };
            let message = format!(
                "Near {at}, {winner} and {} need the same ground at heights {gap:.2} m apart, and {winner} keeps it. \
                 {fix}",
                first.title()
            );
            (Code::ConstraintConflict, first.subject, message)
        }
        Kind::NoHeadroom { gap, needed } => {
            let message = format!(
                "Rail \"{}\" near {at} tunnels {:.1} m {} {}, and needs {needed:.1} m under it. Move one up or down, or \
                 lower rail_tunnel_height.",
                first.name,
                gap.abs(),
                if gap > 0.0 { "under" } else { "above" },
                last.title()
            );
            (Code::ConstraintConflict, first.subject, message)
        }
        Kind::TooSteep { gradient, limit } => {
            let names: Vec<_> = involved.iter().map(|footprint| footprint.title()).collect();
            let message = format!(
                "Near {at}, the ground held by {} needs {:.1}°, limit {:.1}°. Give it more room, or raise the slope \
                 limit there.",
                names.join(" and "),
                slope_degrees(gradient),
                slope_degrees(limit)
            );
            (Code::SlopeLimitUnreachable, last.subject, message)
        }
    };
    Diagnostic::new(code, message).at(fault.position).about(subject)
}
