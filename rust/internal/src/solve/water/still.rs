//! Still water: the basins that lakes dig, and then the floods of other lakes and of the sea.

use super::basin::{self, Basin};
use super::flood::{Flood, Spill};
use super::{DRY, Settings, remake_tiles};
use crate::geometry::{Area, AreaIndex};
use crate::grid::{Dirty, Grid, Lattice, Rect, TILE, Tile};
use crate::model::diagnostic::{Code, Diagnostic, place};
use crate::model::water::{Body, LakeShape};
use crate::solve::memo::pair_up;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Two basins at different levels must be this many cell diagonals apart, for a bank to stand between them.
const LEAST_DAM: f64 = 3.0;

#[derive(Clone)]
pub struct Still {
    /// The land, with the basins dug.
    pub ground: Grid<f32>,
    /// The level at each sample that is under still water.
    pub levels: Grid<f32>,
    /// One for each lake of the inputs.
    lakes: Vec<Lake>,
    basin_levels: Grid<f32>,
    sea: Option<Arc<Flood>>,
}

#[derive(Clone)]
struct Lake {
    body: Arc<Body<LakeShape>>,
    filling: Filling,
}

#[derive(Clone)]
enum Filling {
    Dug(Arc<Basin>),
    /// It is left out, since it meets the lake at this place in the list, whose level is another.
    Crowded(Arc<Basin>, usize, DVec2),
    Flooded(Arc<Flood>),
    Spilling(Arc<Spill>),
    OffTerrain,
}

impl Filling {
    fn basin(&self) -> Option<&Arc<Basin>> {
        if let Self::Dug(basin) = self { Some(basin) } else { None }
    }

    fn flood(&self) -> Option<&Flood> {
        match self {
            Self::Flooded(flood) => Some(flood),
            Self::Spilling(spill) => Some(&spill.brimful),
            _ => None,
        }
    }
}

impl Still {
    pub fn dry(land: &Grid<f32>) -> Self {
        let levels = Grid::new(land.size(), DRY);
        Self { ground: land.clone(), basin_levels: levels.clone(), levels, lakes: Vec::new(), sea: None }
    }

    /// Brings it up to date. Returns the samples at which the ground or the level has changed.
    pub fn update(
        &mut self,
        lakes: &[Body<LakeShape>],
        land: &Grid<f32>,
        changed: &Dirty,
        settings: &Settings,
    ) -> Dirty {
        let old = self.clone();
        let old_names: Vec<_> = old.lakes.iter().map(|lake| &lake.body.name).collect();
        let places = pair_up(&old_names, &lakes.iter().map(|lake| &lake.name).collect::<Vec<_>>());
        let former: Vec<_> = places.iter().map(|&place| Some(&old.lakes[place?])).collect();
        let unchanged = |place: usize| former[place].filter(|known| known.body.shape == lakes[place].shape);

        // The lakes that have outlines dig their basins first.
        let lake_of = |(place, body): (usize, &Body<LakeShape>)| Lake {
            body: former[place]
                .filter(|known| *known.body == *body)
                .map_or_else(|| body.clone().into(), |known| known.body.clone()),
            filling: plan_basin(&body.shape, unchanged(place), land, changed, settings),
        };
        self.lakes = lakes.iter().enumerate().map(lake_of).collect();
        let basins = self.leave_out_crowded(&settings.lattice);
        let redug = self.moved_basins(&old, &settings.lattice).with(changed);
        self.dig(&basins, land, &redug, &settings.lattice);
        let ground_changed = self.ground.reconcile(&old.ground);

        // Then the other lakes and the sea flood that ground.
        let changed_tiles = ground_changed.tiles(0, land.rect());
        let ground = &self.ground;
        let refill = |(place, lake): (usize, &mut Lake)| {
            if lake.body.shape.outline.is_empty() {
                let known =
                    unchanged(place).map(|known| &known.filling).filter(|known| holds(known, ground, &changed_tiles));
                lake.filling = known.cloned().unwrap_or_else(|| flood(&lake.body.shape, ground, &settings.lattice));
            }
        };
        self.lakes.par_iter_mut().with_min_len(8).enumerate().for_each(refill);
        self.sea = settings.sea_level.map(|level| match &old.sea {
            Some(sea) if sea.level == level && sea.still_holds(ground, &changed_tiles) => sea.clone(),
            sea => Arc::new(Flood::from_edge(ground, level, sea.as_deref().map(|sea| (sea, &ground_changed)))),
        });

        // Levels are written again wherever a flood or a basin is not what it was.
        let stale = self.moved_floods(&old, &places).with(&self.basin_levels.diff(&old.basin_levels));
        self.fill(&stale);
        self.levels.diff(&old.levels).with(&ground_changed)
    }

    /// Returns the tiles that a flood covers differently. `places` holds the place that each lake had among the old ones.
    fn moved_floods(&self, old: &Self, places: &[Option<usize>]) -> Dirty {
        let old_flood = |place: usize| old.lakes[place].filling.flood();
        let present =
            self.lakes.iter().zip(places).map(|(lake, place)| [lake.filling.flood(), place.and_then(old_flood)]);
        let kept: FxHashSet<_> = places.iter().flatten().collect();
        let gone = (0..old.lakes.len()).filter(|place| !kept.contains(place)).map(|place| [None, old_flood(place)]);
        let pairs = present.chain(gone).chain([[self.sea.as_deref(), old.sea.as_deref()]]);
        pairs.flat_map(differing_tiles).map(Rect::of_tile).collect()
    }

    /// Returns an index of the basins, by the place of each one's lake.
    fn leave_out_crowded(&mut self, lattice: &Lattice) -> AreaIndex {
        let nowhere = Area::at(DVec2::splat(1e12));
        let index = AreaIndex::new(
            self.lakes.iter().map(|lake| lake.filling.basin().map_or(nowhere, |basin| basin.area(lattice))).collect(),
        );
        for place in 0..self.lakes.len() {
            let Some(basin) = self.lakes[place].filling.basin() else { continue };
            let meeting = |other: usize| {
                let other_basin = self.lakes[other].filling.basin().filter(|other| other.level != basin.level)?;
                let at = basin.meeting_with(other_basin, LEAST_DAM * lattice.diagonal())?;
                Some(Filling::Crowded(basin.clone(), other, at))
            };
            let mut earlier = index.overlapping_in_order(basin.outline.area).into_iter().filter(|&other| other < place);
            if let Some(crowded) = earlier.find_map(meeting) {
                self.lakes[place].filling = crowded;
            }
        }
        index
    }

    fn moved_basins(&self, old: &Self, lattice: &Lattice) -> Dirty {
        let only_in = |one: &Self, other: &Self| {
            let others: FxHashSet<_> =
                other.lakes.iter().filter_map(|lake| lake.filling.basin()).map(Arc::as_ptr).collect();
            let basins = one.lakes.iter().filter_map(|lake| lake.filling.basin());
            basins
                .filter(|basin| !others.contains(&Arc::as_ptr(basin)))
                .map(|basin| lattice.points_in(basin.area(lattice)))
                .collect::<Dirty>()
        };
        only_in(self, old).with(&only_in(old, self))
    }

    fn dig(&mut self, basins: &AreaIndex, land: &Grid<f32>, stale: &Dirty, lattice: &Lattice) {
        let dig_tile = |key: IVec2| {
            let near = basins.overlapping(lattice.area_of(Rect::of_tile(key)));
            let near: Vec<_> = near.filter_map(|place| Some(&**self.lakes[place].filling.basin()?)).collect();
            match land.tile(key).filter(|_| !near.is_empty()) {
                Some(tile) => basin::dig(near, tile, lattice, key).map(|tile| Some(Arc::new(tile))),
                None => [land.tile(key).cloned(), None],
            }
        };
        for (key, [ground, levels]) in remake_tiles(stale, 0, land.rect(), dig_tile) {
            self.ground.set_tile(key, ground);
            self.basin_levels
                .set_tile(key, levels.filter(|levels| levels.as_flattened().iter().any(|&level| level != DRY)));
        }
    }

    /// Where two bodies cover a sample, the higher has drowned the other.
    fn fill(&mut self, stale: &Dirty) {
        let floods: Vec<_> =
            self.lakes.iter().filter_map(|lake| lake.filling.flood()).chain(self.sea.as_deref()).collect();
        let open_sea = self.sea.as_ref().filter(|_| !stale.is_empty()).map(|sea| Arc::new([[sea.level; TILE]; TILE]));
        let fill_tile = |key: IVec2| {
            let mut levels: Option<Arc<Tile<f32>>> = self.basin_levels.tile(key).cloned();
            for (flood, wet) in floods.iter().filter_map(|flood| Some((flood, flood.wet_on(key)?))) {
                let tile = Arc::make_mut(levels.get_or_insert_with(|| Arc::new([[DRY; TILE]; TILE])));
                for (row, wet) in tile.iter_mut().zip(wet) {
                    for (x, level) in row.iter_mut().enumerate() {
                        *level = if wet >> x & 1 == 1 { level.max(flood.level) } else { *level };
                    }
                }
            }
            // All the tiles of the open sea are one in memory.
            if levels == open_sea { open_sea.clone() } else { levels }
        };
        let tiles = remake_tiles(stale, 0, self.ground.rect(), fill_tile);
        self.levels.extend(tiles);
    }

    /// Returns the lake that covers a sample, and `None` for the sea or for dry land.
    pub fn lake_at(&self, sample: IVec2, lattice: &Lattice) -> Option<&Body<LakeShape>> {
        let level = self.levels.get(sample);
        let covers = |lake: &&Lake| match (lake.filling.basin(), lake.filling.flood()) {
            (Some(basin), _) => basin.level == level && basin.holds(lattice.position(sample)),
            (_, flood) => flood.is_some_and(|flood| flood.level == level && flood.covers(sample)),
        };
        self.lakes.iter().find(covers).map(|lake| &*lake.body)
    }

    /// Returns the level that a lake has, by its `index`. It is lower than its node if it spills.
    pub fn level_of(&self, index: usize) -> Option<f32> {
        let filling = &self.lakes.iter().find(|lake| lake.body.index == index)?.filling;
        let flood = filling.flood().filter(|flood| flood.wet_tiles().next().is_some());
        flood.map(|flood| flood.level).or(filling.basin().map(|basin| basin.level))
    }

    pub fn report(&self, lattice: &Lattice) -> impl Iterator<Item = Diagnostic> {
        self.lakes.iter().filter_map(|lake| Some(self.report_lake(lake, lattice)?.about_feature(lake.body.index)))
    }

    fn report_lake(&self, lake: &Lake, lattice: &Lattice) -> Option<Diagnostic> {
        let Body { name, shape, .. } = &*lake.body;
        let node_place = shape.space.translation;
        let is_dry = || lake.filling.flood().is_some_and(|flood| flood.wet_tiles().next().is_none());
        let (code, position, what) = match &lake.filling {
            Filling::Spilling(spill) => {
                let at = lattice.position(spill.sample);
                let level = spill.brimful.level;
                let position = DVec3::new(at.x, level.into(), at.y);
                let fix = if is_dry() {
                    "It is in no hollow, and holds no water. Move it into one".into()
                } else {
                    format!(
                        "It is filled only that far. Lower it by {:.2} m, raise the ground there",
                        shape.level() - level
                    )
                };
                let what = format!(
                    "spills near {} at a level of {level:.2} m. {fix}, or give it an outline.",
                    place(position)
                );
                (Code::LakeSpills, position, what)
            }
            Filling::Flooded(_) if is_dry() => {
                let depth = self.ground.get(lattice.nearest(node_place.xz())) - shape.level();
                let what = format!(
                    "lies {depth:.1} m under the ground near {}, and holds no water. Raise it, or give it an outline.",
                    place(node_place)
                );
                (Code::BadWater, node_place, what)
            }
            Filling::Crowded(basin, other, at) => {
                let other = &self.lakes[*other].body;
                let position = DVec3::new(at.x, basin.level.into(), at.y);
                let what = format!(
                    "is left out: near {} it meets \"{}\", whose level is {:.2} m from its own. Move them apart, or to one level.",
                    place(position),
                    other.name,
                    (other.shape.level() - basin.level).abs()
                );
                (Code::BadWater, position, what)
            }
            Filling::OffTerrain => {
                (Code::BadWater, node_place, "is off the terrain, and holds no water. Move it onto the terrain.".into())
            }
            Filling::Dug(_) | Filling::Flooded(_) => return None,
        };
        Some(Diagnostic::new(code, format!("The lake \"{name}\" {what}")).at(position))
    }
}

/// A lake without an outline is given its flood later, once the basins have been dug.
fn plan_basin(
    shape: &LakeShape,
    known: Option<&Lake>,
    land: &Grid<f32>,
    changed: &Dirty,
    settings: &Settings,
) -> Filling {
    if shape.outline.is_empty() {
        return Filling::OffTerrain;
    }
    let lattice = &settings.lattice;
    let known = known.and_then(|known| match &known.filling {
        Filling::Dug(basin) | Filling::Crowded(basin, ..) => Some(basin),
        _ => None,
    });
    let is_on_new_land =
        |basin: &Basin| changed.rects().iter().any(|&rect| lattice.area_reading(rect).overlaps(basin.outline.area));
    let basin = match known {
        Some(known) if !is_on_new_land(known) => known.clone(),
        _ => {
            let basin = Basin::new(shape, land, settings);
            known.filter(|known| ***known == basin).cloned().unwrap_or_else(|| basin.into())
        }
    };
    if basin.outline.area.overlaps(lattice.area_of(lattice.rect())) { Filling::Dug(basin) } else { Filling::OffTerrain }
}

fn flood(shape: &LakeShape, ground: &Grid<f32>, lattice: &Lattice) -> Filling {
    let at = shape.space.translation.xz();
    if !lattice.holds(at) {
        return Filling::OffTerrain;
    }
    match Flood::from_sample(ground, lattice.nearest(at).clamp(IVec2::ZERO, lattice.size - 1), shape.level()) {
        Ok(flood) => Filling::Flooded(flood.into()),
        Err(spill) => Filling::Spilling(spill.into()),
    }
}

fn holds(filling: &Filling, ground: &Grid<f32>, changed_tiles: &[IVec2]) -> bool {
    match filling {
        Filling::Flooded(flood) => flood.still_holds(ground, changed_tiles),
        Filling::Spilling(spill) => spill.still_holds(changed_tiles),
        _ => true,
    }
}

/// Returns the tiles that two floods do not cover alike.
fn differing_tiles([new, old]: [Option<&Flood>; 2]) -> Vec<IVec2> {
    if new.map(std::ptr::from_ref) == old.map(std::ptr::from_ref) {
        return Vec::new();
    }
    let differs = |&key: &IVec2| {
        let [new, old] = [new, old].map(|flood| Some((flood?.level, flood?.wet_on(key)?)));
        new != old
    };
    new.into_iter().chain(old).flat_map(Flood::wet_tiles).filter(differs).collect()
}
