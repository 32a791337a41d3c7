//! Checks the finished ground against the water: what is flooded, what dams a river, and what the water keeps too steep.

use super::Finished;
use super::slopes::Steep;
use crate::geometry::Area;
use crate::grid::{Dirty, TILE};
use crate::math::slope_degrees;
use crate::model::diagnostic::{Code, Diagnostic, place};
use crate::solve::cave::Openings;
use crate::solve::footprint::{Footprint, Footprints};
use crate::solve::water::{Current, Water};
use glam::{DVec3, IVec2, Vec3Swizzles};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Ground is under water when it is more than this many metres below the level.
const AWASH: f32 = 0.01;
/// A footprint within this many metres of a fault is named with the water.
const SHARED_BLAME: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// A bed or a platform lies under the water.
    Flooded,
    Dammed,
    /// A hole or a cave opens under the water.
    Opened,
    TooSteep,
}

/// The worst place of one kind in a tile.
#[derive(Clone, Copy, Debug)]
struct Fault {
    kind: Kind,
    position: DVec3,
    /// A sample of the water that it is about.
    wet: IVec2,
    /// The `index` of that water. It is kept here, since finding it costs more than all the rest of a report.
    body: Option<usize>,
    /// A depth in metres, or a rise over run, and the most that it may be.
    size: f32,
    limit: f32,
}

impl Fault {
    fn excess(&self) -> f32 {
        self.size - self.limit
    }

    fn with_body(self, water: &Water) -> Self {
        Self { body: water.body_at(self.wet).map(|(.., index)| index), ..self }
    }
}

/// The tiles that have faults, by Z and then X.
#[derive(Clone, Debug, Default)]
pub struct WaterAudit(BTreeMap<(i32, i32), Arc<[Fault]>>);

impl WaterAudit {
    /// `stale` covers every sample at which the ground, the water, the pins, the openings or a footprint may have changed.
    pub fn updated(&self, finished: &Finished, openings: &Openings, stale: &Dirty) -> Self {
        let tiles = stale.tiles(2, finished.ground.rect()).into_par_iter().with_min_len(8);
        let faults_of = |key| {
            let with_water = |fault: Fault| {
                let wet = finished.water.nearest_wet(fault.wet, key);
                Fault { wet, ..fault }.with_body(finished.water)
            };
            inspect(finished, openings, key).into_iter().map(with_water).collect::<Vec<_>>()
        };
        let inspected: Vec<_> = tiles.map(|key| ((key.y, key.x), faults_of(key))).collect();
        let mut audit = self.clone();
        for (key, faults) in inspected {
            match faults.is_empty() {
                true => audit.0.remove(&key),
                false => audit.0.insert(key, faults.into()),
            };
        }
        audit
    }

    /// Finds the body of each fault again, for when the rivers or the lakes are not the same ones.
    pub fn rename(&mut self, water: &Water) {
        self.0
            .par_iter_mut()
            .for_each(|(_, faults)| *faults = faults.iter().map(|fault| fault.with_body(water)).collect());
    }

    /// Returns one diagnostic for each kind of fault between each body of water and each footprint, at its worst place.
    pub fn report(&self, water: &Water, footprints: &Footprints) -> Vec<Diagnostic> {
        let mut worst = BTreeMap::new();
        for fault in self.0.values().flat_map(|faults| faults.iter()) {
            let nearest = footprints.nearest(fault.position.xz(), SHARED_BLAME, None);
            let footprint = nearest.filter(|_| fault.kind != Kind::Opened).map(|(footprint, _)| footprint);
            let known = worst
                .entry((fault.kind, fault.body, footprint.map(|footprint| footprint.subject)))
                .or_insert((fault, footprint));
            if fault.excess() > known.0.excess() {
                known.0 = fault;
            }
        }
        worst.into_values().map(|(fault, footprint)| word(fault, water, footprint)).collect()
    }
}

fn inspect(finished: &Finished, openings: &Openings, key: IVec2) -> Vec<Fault> {
    let lattice = &finished.limits.settings.lattice;
    let water = finished.water;
    let mut faults: Vec<Fault> = Vec::new();
    let mut add = |kind: Kind, sample: IVec2, size: f32, limit: f32| {
        let at = lattice.position(sample);
        let fault = Fault {
            kind,
            position: DVec3::new(at.x, finished.ground.get(sample).into(), at.y),
            wet: sample,
            body: None,
            size,
            limit,
        };
        match faults.iter_mut().find(|known| known.kind == kind) {
            Some(known) if known.excess() < fault.excess() => *known = fault,
            Some(_) => {}
            None => faults.push(fault),
        }
    };
    for breach in Steep::of_tile(finished, key).by_water {
        add(Kind::TooSteep, breach.sample, breach.gradient, breach.limit);
    }

    let samples = finished.ground.tile_rect(key);
    let pins = finished.works.pins.get(key);
    let may_be_open = openings.may_cut(samples);
    if water.levels.tile(key).is_none() || pins.is_none() && !may_be_open {
        return faults;
    }
    for sample in samples.points() {
        let depth = water.levels.get(sample) - finished.ground.get(sample);
        let is_pinned = pins.is_some_and(|pins| pins[sample.y as usize % TILE] >> (sample.x as usize % TILE) & 1 == 1);
        if depth > AWASH && is_pinned {
            add(Kind::Flooded, sample, depth, 0.0);
        } else if depth > AWASH && may_be_open && openings.share(lattice, lattice.position(sample)) > 0.5 {
            add(Kind::Opened, sample, depth, 0.0);
        } else if is_pinned && water.currents.get(sample).is(Current::CORE) && !has_culvert(finished, sample) {
            add(Kind::Dammed, sample, -depth, 0.0);
        }
    }
    faults
}

fn has_culvert(finished: &Finished, sample: IVec2) -> bool {
    let lattice = &finished.limits.settings.lattice;
    let at = lattice.position(sample);
    finished.footprints.any_near(Area::at(at)).filter_map(|footprint| footprint.ribbon()).any(|ribbon| {
        let mut points = ribbon.culverts.iter().flat_map(|culvert| culvert.points[0]..=culvert.points[1]);
        points.any(|point| ribbon.points[point].xz().distance(at) <= ribbon.pinned_width(lattice) + 1.0)
    })
}

fn word(fault: &Fault, water: &Water, footprint: Option<&Footprint>) -> Diagnostic {
    let Fault { kind, position, wet, size, limit, .. } = *fault;
    let at = place(position);
    let body = water.body_at(wet).map_or("the sea".into(), |(kind, name, _)| format!("the {kind} \"{name}\""));
    let title = footprint.map_or("the ground".into(), |footprint| footprint.title());
    let (code, message) = match kind {
        Kind::Flooded => {
            let fix = "Raise it or move it, or lower the water.";
            (Code::UnderWater, format!("Near {at}, {title} lies {size:.2} m under {body}. {fix}"))
        }
        Kind::Dammed => {
            let fix = "Move it off the river, or lead the river round it.";
            (Code::RiverBlocked, format!("Near {at}, {title} stands in {body}, and dams it. {fix}"))
        }
        Kind::Opened => {
            let fix = "Water does not run into it. Close it there, or lower the water.";
            (Code::UnderWater, format!("Near {at}, a hole or a cave opens {size:.1} m under {body}. {fix}"))
        }
        Kind::TooSteep => {
            let beside = footprint.map(|_| format!(" beside {title}")).unwrap_or_default();
            let message = format!(
                "Near {at}, the ground held by {body}{beside} needs {:.1}°, limit {:.1}°. Give it more room, make it \
                 shallower or its banks gentler, or raise the slope limit there.",
                slope_degrees(size),
                slope_degrees(limit)
            );
            (Code::SlopeLimitUnreachable, message)
        }
    };
    Diagnostic {
        subject: footprint.map(|footprint| footprint.subject),
        feature: fault.body,
        ..Diagnostic::new(code, message).at(position)
    }
}
