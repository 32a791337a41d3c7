//! Rivers, lakes and the sea, and the land as they shape it.
//!
//! 1. `still` digs each `basin`, and finds the `flood` of each other lake and of the sea.
//! 2. `rivers` lays each `course`, and solves each `river` into a `channel` that meets other water at its level.
//! 3. `carve` cuts the channels, `hold` keeps that off the lakes' shores, and `seal` joins all the water into one sheet.
//!
//! The result is a level for each sample in the water or beside it. A sample is wet where that is above the ground, so
//! later stages move the shore simply by moving the ground.

mod banks;
mod basin;
mod carve;
mod channel;
mod contact;
mod course;
mod current;
mod fall;
mod flood;
mod hold;
mod river;
mod rivers;
mod seal;
mod sections;
mod still;

pub use channel::{Channel, Section};
pub use current::Current;
pub(crate) use flood::{Flood, rank};
pub use rivers::Rivers;

use crate::geometry::Area;
use crate::grid::{Dirty, Grid, Lattice, Pins, Rect, TILE, TILE_SIDE};
use crate::math::tan_degrees;
use crate::model::diagnostic::Diagnostic;
use crate::model::inputs::Inputs;
use crate::model::water::Waters;
use flood::Bits;
use glam::IVec2;
use hold::Hold;
use rayon::prelude::*;
use std::sync::Arc;
use still::Still;

/// The level of a sample that no water is near.
pub const DRY: f32 = f32::NEG_INFINITY;
/// Beds and platforms that find their own height stay this many metres above the water that they touch.
pub const FREEBOARD: f64 = 1.0;
/// The slope limit counts as no more than this many degrees, so that its tangent is finite.
const STEEPEST_DEGREES: f32 = 89.9;

/// A change to any of these, but for the sea's level, reaches all the water.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    lattice: Lattice,
    /// The terrain's own slope limit, as rise over run.
    steepest: f32,
    sea_level: Option<f32>,
}

impl Settings {
    pub fn of(inputs: &Inputs) -> Self {
        Self {
            lattice: inputs.lattice(),
            steepest: tan_degrees(inputs.max_slope_degrees.min(STEEPEST_DEGREES).into()) as f32,
            sea_level: inputs.waters.has_sea.then_some(inputs.sea_level),
        }
    }
}

#[derive(Clone)]
pub struct Water {
    /// The land, with the basins and the channels in it.
    pub ground: Grid<f32>,
    /// At each sample that is under water on that ground, or beside one that is.
    pub levels: Grid<f32>,
    pub currents: Grid<Current>,
    pub rivers: Arc<Rivers>,
    /// It is absent when there is no water.
    settings: Option<Settings>,
    still: Still,
    /// The ground once the rivers are carved, and again once the lakes' shores are put back.
    carved: Grid<f32>,
    held: Grid<f32>,
    running_levels: Grid<f32>,
}

/// Makes the tiles within `margin` samples of a change, in parallel.
fn remake_tiles<T: Send>(
    stale: &Dirty,
    margin: i32,
    within: Rect,
    make: impl Fn(IVec2) -> T + Sync,
) -> Vec<(IVec2, T)> {
    stale.tiles(margin, within).into_par_iter().with_min_len(2).map(|key| (key, make(key))).collect()
}

impl Water {
    pub(crate) fn dry(land: &Grid<f32>) -> Self {
        let levels = Grid::new(land.size(), DRY);
        Self {
            ground: land.clone(),
            currents: Grid::new(land.size(), Current::NONE),
            rivers: Arc::default(),
            settings: None,
            still: Still::dry(land),
            carved: land.clone(),
            held: land.clone(),
            running_levels: levels.clone(),
            levels,
        }
    }

    /// Returns the water on land that has `changed`, and the samples at which its ground, level or current is new.
    pub(crate) fn updated(
        &self,
        waters: &Waters,
        settings: Settings,
        land: &Grid<f32>,
        changed: &Dirty,
    ) -> (Self, Dirty) {
        let is_alike = self.settings.is_some_and(|old| Settings { sea_level: settings.sea_level, ..old } == settings);
        let mut new = if is_alike && !waters.is_empty() { self.clone() } else { Self::dry(land) };
        if waters.is_empty() && self.settings.is_none() {
            return (new, Dirty::default());
        }
        if !waters.is_empty() {
            new.update(waters, settings, land, changed);
        }
        let differing = new.ground.reconcile(&self.ground).with(&new.levels.diff(&self.levels));
        let differing = differing.with(&new.currents.diff(&self.currents));
        (new, differing)
    }

    fn update(&mut self, waters: &Waters, settings: Settings, land: &Grid<f32>, changed: &Dirty) {
        let lattice = &settings.lattice;
        let old = self.clone();
        self.settings = Some(settings);
        let still_changed = self.still.update(&waters.lakes, land, changed, &settings);
        self.rivers = old.rivers.updated(&waters.rivers, &self.still, &still_changed, &settings);

        let stale = self.rivers.differing_samples(&old.rivers, lattice).with(&still_changed);
        self.carve(&stale, lattice);
        let stale =
            self.carved.diff(&old.carved).with(&self.running_levels.diff(&old.running_levels)).with(&still_changed);

        let still = &self.still;
        let hold =
            Hold { lattice, ground: &still.ground, levels: &still.levels, currents: None, steepest: settings.steepest };
        let is_in_river = |sample: IVec2| self.running_levels.get(sample) > self.carved.get(sample);
        let held = remake_tiles(&stale, hold::reach_of(lattice), land.rect(), |key| {
            hold.tile_of(&self.carved, key, is_in_river)
        });
        self.held.extend(held);

        let stale = self.held.diff(&old.held).with(&stale);
        let seal_tile = |key| seal::seal(&self.held, &self.still.levels, &self.running_levels, key);
        for (key, [ground, levels]) in remake_tiles(&stale, 1, land.rect(), seal_tile) {
            self.ground.set_tile(key, ground);
            self.levels.set_tile(key, levels);
        }
    }

    fn carve(&mut self, stale: &Dirty, lattice: &Lattice) {
        let Still { ground: land, levels: still_levels, .. } = &self.still;
        let carve_tile = |key: IVec2| {
            let uncarved = land.tile(key)?;
            let carved = carve::carve(&self.rivers, uncarved, still_levels.tile(key).map(Arc::as_ref), lattice, key)?;
            let ground = if carved.ground == **uncarved { uncarved.clone() } else { Arc::new(carved.ground) };
            Some((ground, carved.water.map(|water| (Arc::new(water.levels), Arc::new(water.currents)))))
        };
        for (key, carved) in remake_tiles(stale, 0, land.rect(), carve_tile) {
            let (ground, water) = carved.unzip();
            let (levels, currents) = water.flatten().unzip();
            self.carved.set_tile(key, ground.or_else(|| land.tile(key).cloned()));
            self.running_levels.set_tile(key, levels);
            self.currents.set_tile(key, currents);
        }
    }

    /// Brings `out` up to date: it is the `worked` ground, put back wherever the water needs it and no pin forbids that.
    pub(crate) fn hold(&self, worked: &Grid<f32>, pins: &Pins, stale: &Dirty, out: &mut Grid<f32>) {
        let Some(Settings { lattice, steepest, .. }) = &self.settings else { return out.clone_from(worked) };
        let hold = Hold {
            lattice,
            ground: &self.ground,
            levels: &self.levels,
            currents: Some(&self.currents),
            steepest: *steepest,
        };
        let is_pinned = |sample: IVec2| {
            pins.get(sample / TILE_SIDE)
                .is_some_and(|pins| pins[sample.y as usize % TILE] >> (sample.x as usize % TILE) & 1 == 1)
        };
        out.extend(remake_tiles(stale, hold::reach_of(lattice), worked.rect(), |key| {
            hold.tile_of(worked, key, is_pinned)
        }));
    }

    /// Brings `ground` back to what was `held` on the `stale` tiles, wherever slope limits have opened a shore or filled a
    /// river. Returns the samples of each tile that are then pinned, with those that `pins` has.
    pub(crate) fn restore_shores(
        &self,
        held: &Grid<f32>,
        pins: &Pins,
        stale: &Dirty,
        ground: &mut Grid<f32>,
    ) -> Vec<(IVec2, Option<Arc<Bits>>)> {
        let restore = |key: IVec2| {
            let known = pins.get(key).map_or([0; TILE], |pins| **pins);
            let restored = hold::restore_shores(self, held, key, &known, ground);
            let both = std::array::from_fn(|z| known[z] | restored[z]);
            (key, if both == known { pins.get(key).cloned() } else { Some(Arc::new(both)) })
        };
        stale.tiles(0, held.rect()).into_iter().map(restore).collect()
    }

    /// Returns how many samples away water can change [`Self::is_beside`] or [`Self::wet_round_tile`].
    pub(crate) fn samples_beside(lattice: &Lattice) -> i32 {
        hold::reach_of(lattice).max(Self::TILE_MARGIN) + 1
    }

    /// Water within this many samples of a tile may be what keeps it too steep.
    const TILE_MARGIN: i32 = 24;

    fn is_wet(&self, sample: IVec2) -> bool {
        self.levels.get(sample) > self.ground.get(sample)
    }

    /// Returns the wet samples in a tile and round it.
    pub(crate) fn wet_round_tile(&self, key: IVec2) -> impl Iterator<Item = IVec2> {
        let near = Rect::of_tile(key).grow(Self::TILE_MARGIN);
        let has_water = !self.is_empty() && self.levels.uniform(near) != Some(DRY);
        let near = has_water.then(|| near.intersect(self.ground.rect()));
        near.into_iter().flat_map(|near| near.points()).filter(|&near| self.is_wet(near))
    }

    /// Whether a sample is near enough to water for that to hold it.
    pub(crate) fn is_beside(&self, sample: IVec2) -> bool {
        self.settings.is_some_and(|settings| {
            self.levels.uniform(Rect::around(sample).grow(hold::reach_of(&settings.lattice))) != Some(DRY)
        })
    }

    /// Returns the metres from the water within which it holds the ground.
    pub(crate) fn holding_reach(lattice: &Lattice) -> f64 {
        f64::from(hold::reach_of(lattice)) * lattice.spacing.x
    }

    pub fn is_empty(&self) -> bool {
        self.settings.is_none()
    }

    /// Returns the ground that lakes flood, and the levels of still water on it.
    pub(crate) fn before_rivers(&self) -> [&Grid<f32>; 2] {
        [&self.still.ground, &self.still.levels]
    }

    pub fn sea_level(&self) -> Option<f32> {
        self.settings?.sea_level
    }

    /// Returns the levels at a cell's corners, in the order of [`Grid::quad`]. If any corner has one, they all do.
    #[inline]
    pub fn levels_around(&self, cell: IVec2) -> [f32; 4] {
        let levels = self.levels.quad(cell);
        let highest = levels.into_iter().fold(DRY, f32::max);
        levels.map(|level| if level == DRY { highest } else { level })
    }

    /// Whether there may be any water in an area.
    pub(crate) fn is_near(&self, area: Area) -> bool {
        self.settings.is_some_and(|settings| {
            settings.lattice.points_in(area).tiles().points().any(|key| self.levels.tile(key).is_some())
        })
    }

    /// Returns the level that a lake has, by its `index`. It is lower than its node if it spills.
    pub fn level_of_lake(&self, index: usize) -> Option<f32> {
        self.still.level_of(index)
    }

    /// Returns the wet sample that is nearest to one which is beside the water, or has water round its tile.
    pub(crate) fn nearest_wet(&self, sample: IVec2, key: IVec2) -> IVec2 {
        let reach = self.settings.map_or(0, |settings| hold::reach_of(&settings.lattice) + 1);
        let wet_within = |reach: i32| {
            let near = Rect::around(sample).grow(reach).intersect(self.ground.rect()).points();
            near.filter(|&near| self.is_wet(near)).min_by_key(|near| near.distance_squared(sample))
        };
        let round_tile = || self.wet_round_tile(key).min_by_key(|near| near.distance_squared(sample));
        wet_within(1).or_else(|| wet_within(reach)).or_else(round_tile).unwrap_or(sample)
    }

    /// Returns the kind of the water at a wet sample, with its name and its `index`. It is `None` for the sea.
    pub(crate) fn body_at(&self, sample: IVec2) -> Option<(&'static str, &str, usize)> {
        let lattice = &self.settings.as_ref()?.lattice;
        match self.still.levels.get(sample) {
            DRY => {
                self.rivers.nearest(lattice.position(sample)).map(|river| ("river", river.name.as_str(), river.index))
            }
            _ => self.still.lake_at(sample, lattice).map(|lake| ("lake", lake.name.as_str(), lake.index)),
        }
    }

    pub(crate) fn report(&self) -> Vec<Diagnostic> {
        let of_lakes = self.settings.iter().flat_map(|settings| self.still.report(&settings.lattice));
        self.rivers.report().chain(of_lakes).collect()
    }
}
