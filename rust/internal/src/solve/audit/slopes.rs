//! Blames each pair of samples that is still too steep on the footprints nearest to it, or on the water.

use super::{Fault, Finished, Kind, TileFaults};
use crate::solve::memo::Stamp;
use crate::solve::slope::{Breach, breaches};
use glam::{DVec3, IVec2};

/// A second footprint shares the blame within this many times the first one's distance, and this many metres more.
const SHARED_BLAME_DISTANCES: f64 = 3.0;
const SHARED_BLAME: f64 = 100.0;

/// Near water, a footprint is blamed only within this many samples.
const BLAME_NEAR_WATER: f64 = 64.0;

/// The pairs of samples in a tile that are too steep, by what is to blame.
#[derive(Default)]
pub(super) struct Steep {
    pub by_water: Vec<Breach>,
    by_footprints: Vec<Breach>,
    /// A footprint that came within this many metres would take some of the blame from the water.
    blame_reach: f64,
}

impl Steep {
    pub fn of_tile(finished: &Finished, key: IVec2) -> Self {
        if !finished.may_be_too_steep(key) {
            return Self::default();
        }
        let breaches = breaches(finished.ground, finished.limits, key).into_iter();
        let (mut by_water, inland): (Vec<_>, Vec<_>) =
            breaches.partition(|breach| finished.water.is_beside(breach.sample));
        if inland.is_empty() || finished.water.wet_round_tile(key).next().is_none() {
            return Self { by_water, by_footprints: inland, blame_reach: 0.0 };
        }

        // Ground between two shores can be too steep well away from either of them.
        let lattice = &finished.limits.settings.lattice;
        let blame_reach = BLAME_NEAR_WATER * lattice.spacing.x;
        let is_near_footprint =
            |breach: &Breach| finished.footprints.nearest(lattice.position(breach.sample), blame_reach, None).is_some();
        let (by_footprints, between_shores): (Vec<_>, Vec<_>) = inland.into_iter().partition(is_near_footprint);
        by_water.extend(between_shores);
        Self { by_water, by_footprints, blame_reach }
    }
}

/// A breach, and the footprint that is nearest to it.
struct Blame {
    first: Stamp,
    /// A second footprint within this many metres shares it.
    reach: f64,
    breach: Breach,
}

pub(super) fn inspect(finished: &Finished, key: IVec2, tile: &mut TileFaults) {
    let steep = Steep::of_tile(finished, key);
    tile.blame_reach = tile.blame_reach.max(steep.blame_reach);
    let lattice = &finished.limits.settings.lattice;
    let mut worst: Vec<Blame> = Vec::new();
    for breach in steep.by_footprints {
        let Some((nearest, distance)) =
            finished.footprints.nearest(lattice.position(breach.sample), f64::INFINITY, None)
        else {
            continue;
        };
        let reach = distance.max(0.0) * SHARED_BLAME_DISTANCES + SHARED_BLAME;
        tile.blame_reach = tile.blame_reach.max(reach);
        let blame = Blame { first: nearest.stamp(), reach, breach };
        match worst.iter_mut().find(|known| known.first == blame.first) {
            Some(known) if known.breach.excess() < breach.excess() => *known = blame,
            Some(_) => {}
            None => worst.push(blame),
        }
    }
    for Blame { first, reach, breach } in worst {
        let at = lattice.position(breach.sample);
        tile.add(Fault {
            kind: Kind::TooSteep { gradient: breach.gradient, limit: breach.limit },
            first,
            second: finished.footprints.nearest(at, reach, Some(first)).map(|(second, _)| second.stamp()),
            position: DVec3::new(at.x, finished.ground.get(breach.sample).into(), at.y),
        });
    }
}
