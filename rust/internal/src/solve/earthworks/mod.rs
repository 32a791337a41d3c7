//! Cuts and fills the ground to the footprints.
//!
//! Each tile has a `Site`: all of the footprints that reaches it. A tile is built again only when its site or the
//! ground under it has changed, and depends on nothing else.

mod bed;
mod blend;
mod nearest;
mod site;

use super::footprint::{Footprint, Footprints, Shape};
use super::memo::Stamp;
use crate::geometry::Polyline;
use crate::grid::{Dirty, Grid, Lattice, Pins, Rect, TILE, TileMap};
use crate::monitor::{Cancelled, Monitor};
use blend::{Built, Contest};
use glam::IVec2;
use rayon::prelude::*;
use site::Site;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Earthworks {
    pub ground: Grid<f32>,
    pub pins: Pins,
    records: TileMap<Record>,
}

/// What a tile was built from, and what came to light.
#[derive(Debug)]
struct Record {
    site: Site,
    owners: Vec<Stamp>,
    contests: Vec<Contest>,
}

/// Returns the samples that a footprint's earthworks may depend on it for, or its audit.
pub fn samples_reached(footprint: &Footprint, lattice: &Lattice) -> Dirty {
    match &footprint.shape {
        Shape::Pad(pad) => lattice.points_in(pad.earthworks_area(lattice)).into(),
        Shape::Ribbon(ribbon) => {
            let reach = ribbon.earthworks_radius(lattice) + 1.0;
            let blocks = 0..ribbon.plan.segments.len().div_ceil(Polyline::BLOCK);
            blocks.map(|block| lattice.points_in(ribbon.plan.block_area(block).grow(reach))).collect()
        }
    }
}

impl Earthworks {
    pub fn new(size: IVec2) -> Self {
        Self { ground: Grid::new(size, 0.0), pins: Pins::covering(size), records: TileMap::covering(size) }
    }

    /// Brings the result up to date. The footprints have changed within `moved`, and the land at `land_changed`.
    /// Returns the samples whose pins have changed.
    pub fn update(
        &mut self,
        footprints: &Footprints,
        moved: &Dirty,
        land: &Grid<f32>,
        land_changed: &Dirty,
        lattice: &Lattice,
        monitor: &Monitor,
    ) -> Result<Dirty, Cancelled> {
        let on_new_land = land_changed.tiles(0, land.rect());
        let keys = moved.clone().with(land_changed).tiles(0, land.rect());
        let rebuild = |&key: &IVec2| {
            monitor.check()?;
            let is_on_new_land = on_new_land.binary_search_by_key(&(key.y, key.x), |tile| (tile.y, tile.x)).is_ok();
            let (site, owners) = Site::survey(footprints, lattice, key);
            let known = self.records.get(key).filter(|record| !is_on_new_land && record.site == site);
            let built = match known {
                Some(_) => None,
                None => land.tile(key).map(|tile| blend::build(&site, tile, lattice, key)),
            };
            let contests = built.as_ref().map(|built| &built.contests).or(known.map(|record| &record.contests));
            let record = Record { contests: contests.cloned().unwrap_or_default(), site, owners };
            Ok((record, built))
        };
        let results = keys.par_iter().map(rebuild).collect::<Result<Vec<_>, _>>()?;

        let mut repinned = Dirty::default();
        for (key, (record, built)) in keys.into_iter().zip(results) {
            self.records.set(key, (!record.owners.is_empty()).then(|| Arc::new(record)));
            let Some(Built { ground, pins, .. }) = built else { continue };
            self.ground.set_tile(key, Some(ground));
            let pins = Some(pins).filter(|pins| pins != &[0; TILE]);
            if self.pins.get(key).map(|pins| **pins) != pins {
                repinned.add(Rect::of_tile(key));
                self.pins.set(key, pins.map(Arc::new));
            }
        }
        Ok(repinned)
    }

    /// Returns the pairs of footprints that want a sample of a tile at different heights, each with the winner first.
    pub fn contests(&self, key: IVec2) -> impl Iterator<Item = [Stamp; 2]> {
        self.records.get(key).into_iter().flat_map(|record| {
            record.contests.iter().map(|contest| [record.owners[contest.winner], record.owners[contest.loser]])
        })
    }

    /// Copies `settled` into `out` on the dirty tiles, with the pinned samples put back to their built heights.
    pub fn restore_pins(&self, settled: &Grid<f32>, dirty: &Dirty, out: &mut Grid<f32>) {
        for key in dirty.tiles(0, settled.rect()) {
            out.set_tile(key, settled.tile(key).cloned());
            let Some((pins, built)) = self.pins.get(key).zip(self.ground.tile(key)) else { continue };
            if settled.tiles().shares(self.ground.tiles(), key) {
                continue;
            }
            for ((row, built), pins) in out.tile_mut(key).iter_mut().zip(built.iter()).zip(pins.iter()) {
                let first_to_last = pins.trailing_zeros() as usize..TILE - pins.leading_zeros() as usize;
                for x in first_to_last.filter(|x| pins >> x & 1 == 1) {
                    row[x] = built[x];
                }
            }
        }
    }
}
