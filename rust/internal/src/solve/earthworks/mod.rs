//! Cuts and fills the ground to the solved beds and platforms.
//!
//! Each tile has a `Site`: all of the network that reaches it. A tile is built again only when its site or the
//! ground under it has changed, and depends on nothing else.

mod bed;
mod blend;
mod report;
mod site;

pub use report::{report_breaches, report_clashes};
pub use site::Sites;

use crate::grid::{Dirty, Grid, Lattice, Pins, Rect, TILE};
use crate::monitor::{Cancelled, Monitor};
use blend::Clash;
use glam::IVec2;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Earthworks {
    pub ground: Grid<f32>,
    pub pins: Pins,
    pub sites: Sites,
    clashes: BTreeMap<(i32, i32), Vec<Clash>>,
}

impl Earthworks {
    pub fn new(size: IVec2) -> Self {
        Self {
            ground: Grid::new(size, 0.0),
            pins: Pins::covering(size),
            sites: Sites::default(),
            clashes: BTreeMap::new(),
        }
    }

    /// Brings the result up to date with the sites and with `land`, which has changed at `dirty`. Returns the
    /// samples whose pins have changed.
    pub fn update(
        &mut self,
        sites: Sites,
        land: &Grid<f32>,
        dirty: &Dirty,
        lattice: &Lattice,
        monitor: &Monitor,
    ) -> Result<Dirty, Cancelled> {
        let keys = sites.changed_tiles(&self.sites).with(dirty).tiles(0, land.rect());
        self.sites = sites;
        let (worked, bare): (Vec<_>, Vec<_>) = keys.into_iter().partition(|&key| self.sites.get(key).is_some());
        let build = |&key: &IVec2| {
            monitor.check()?;
            let inputs = self.sites.get(key).zip(land.tile(key));
            Ok((key, inputs.map(|(site, tile)| blend::build(site, tile, lattice, key))))
        };
        let built = worked.par_iter().map(build).collect::<Result<Vec<_>, _>>()?;

        let mut repinned = Dirty::default();
        for (key, built) in built.into_iter().chain(bare.into_iter().map(|key| (key, None))) {
            let (ground, pins, clashes) = match built {
                Some(built) => (Some(built.ground), Some(built.pins).filter(|pins| pins != &[0; TILE]), built.clashes),
                None => (land.tile(key).cloned(), None, Vec::new()),
            };
            self.ground.set_tile(key, ground);
            if self.pins.get(key).map(|pins| **pins) != pins {
                repinned.add(Rect::of_tile(key));
                self.pins.set(key, pins.map(Arc::new));
            }
            if clashes.is_empty() {
                self.clashes.remove(&(key.y, key.x));
            } else {
                self.clashes.insert((key.y, key.x), clashes);
            }
        }
        Ok(repinned)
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
                for x in (pins.trailing_zeros() as usize..TILE - pins.leading_zeros() as usize)
                    .filter(|x| pins >> x & 1 == 1)
                {
                    row[x] = built[x];
                }
            }
        }
    }
}
