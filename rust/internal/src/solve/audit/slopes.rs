//! Blames each pair of samples that is still too steep on the footprints nearest to it.

use super::{Fault, Finished, Kind, TileFaults};
use crate::solve::memo::Stamp;
use crate::solve::slope::{Breach, breaches};
use glam::{DVec3, IVec2};

/// A second footprint shares the blame if it is within three times the first one's distance, and this many metres more.
const SHARED_BLAME: f64 = 100.0;

pub(super) fn inspect(finished: &Finished, key: IVec2, tile: &mut TileFaults) {
    if !finished.may_be_too_steep(key) {
        return;
    }
    let lattice = &finished.limits.settings.lattice;
    let mut worst: Vec<(Stamp, f64, Breach)> = Vec::new();
    let breaches = breaches(finished.ground, finished.limits, key).into_iter();
    for breach in breaches.filter(|breach| !finished.water.is_beside(breach.sample)) {
        let Some((nearest, distance)) =
            finished.footprints.nearest(lattice.position(breach.sample), f64::INFINITY, None)
        else {
            continue;
        };
        let reach = distance.max(0.0) * 3.0 + SHARED_BLAME;
        tile.blame_reach = tile.blame_reach.max(reach);
        match worst.iter_mut().find(|(stamp, ..)| *stamp == nearest.stamp()) {
            Some(known) if known.2.excess() < breach.excess() => *known = (nearest.stamp(), reach, breach),
            Some(_) => {}
            None => worst.push((nearest.stamp(), reach, breach)),
        }
    }
    for (first, reach, breach) in worst {
        let at = lattice.position(breach.sample);
        tile.add(Fault {
            kind: Kind::TooSteep { gradient: breach.gradient, limit: breach.limit },
            first,
            second: finished.footprints.nearest(at, reach, Some(first)).map(|(second, _)| second.stamp()),
            position: DVec3::new(at.x, finished.ground.get(breach.sample).into(), at.y),
        });
    }
}
