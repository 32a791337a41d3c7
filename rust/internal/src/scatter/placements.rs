//! All of a scatter's props, a region at a time. They never change, so the last ones are drawn while the next are made.

use super::pattern::Pattern;
use super::placer::{Placed, Placer};
use super::squares::Square;
use super::{MAX_PROPS, PropId, Scatter};
use crate::grid::{Dirty, Rect};
use crate::model::diagnostic::Diagnostic;
use crate::query::color::Coloring;
use crate::query::{Change, Staleness};
use crate::terrain::Terrain;
use glam::{DVec2, IVec2, Vec2, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A region that a viewer has left is kept until it is this many times the reach away.
const KEPT_REACH: f64 = 1.2;

/// Everything that decides a scatter's props, but for the terrain.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    pub scatter: Scatter,
    /// Those whose props it keeps clear of.
    pub avoided: Vec<Recipe>,
    /// With this, each prop is told the ground's colour.
    pub coloring: Option<Coloring>,
}

impl Recipe {
    fn stale(&self, staleness: Staleness) -> Dirty {
        let cells = (f64::from(self.scatter.clearance) / staleness.new.lattice().spacing.x).ceil() as i32;
        let of_colors = if self.coloring.is_some() { staleness.of_colors() } else { Dirty::default() };
        let of_rules = self.scatter.stale_by(staleness).with(&of_colors);
        self.avoided.iter().fold(of_rules, |all, other| all.with(&other.stale(staleness).map(|rect| rect.grow(cells))))
    }

    fn without_adopted(&self) -> Self {
        Self { scatter: Scatter { adopted: Vec::new(), ..self.scatter.clone() }, ..self.clone() }
    }
}

/// The pattern of a recipe, and those of all that it avoids.
#[derive(Clone, Default)]
pub struct Patterns(Vec<Arc<Pattern>>);

impl Patterns {
    fn add(&mut self, recipe: &Recipe, known: &Self) {
        let (seed, density, min_spacing) = recipe.scatter.pattern_key();
        let found = known.0.iter().find(|pattern| pattern.key == (seed, density, min_spacing)).cloned();
        self.0.push(found.unwrap_or_else(|| Arc::new(Pattern::new(seed, density, min_spacing))));
        recipe.avoided.iter().for_each(|other| self.add(other, known));
    }

    pub(super) fn of(&self, scatter: &Scatter) -> &Pattern {
        self.0.iter().find(|pattern| pattern.key == scatter.pattern_key()).unwrap_or(&self.0[0])
    }
}

#[derive(Clone)]
pub struct Request {
    pub recipe: Arc<Recipe>,
    pub terrain: Arc<Terrain>,
    /// The regions nearest to these are placed first.
    pub eyes: Vec<DVec2>,
    /// With this, props exist only so far from the eyes.
    pub reach: Option<f64>,
}

impl PartialEq for Request {
    fn eq(&self, other: &Self) -> bool {
        let has_same_eyes = self.reach.is_none() || self.eyes == other.eyes;
        Arc::ptr_eq(&self.terrain, &other.terrain)
            && self.recipe == other.recipe
            && self.reach == other.reach
            && has_same_eyes
    }
}

#[derive(PartialEq)]
pub struct Region {
    pub props: Vec<Placed>,
    /// The lowest and the highest of their feet.
    pub heights: [f32; 2],
}

impl From<Vec<Placed>> for Region {
    fn from(props: Vec<Placed>) -> Self {
        let feet = props.iter().map(|placed| placed.prop.transform.translation.y);
        let heights = feet.fold([f32::MAX, f32::MIN], |[low, high], foot| [low.min(foot), high.max(foot)]);
        Self { props, heights }
    }
}

pub struct Placements {
    pub request: Request,
    patterns: Patterns,
    regions: BTreeMap<Square, Arc<Region>>,
    /// Those that are missing or out of date.
    due: BTreeSet<Square>,
    /// The regions that differ from those of the placements that these were made from.
    pub changed: Vec<Square>,
}

impl Placements {
    /// Brings placements up to date, trying about `most_candidates` places at most. The rest stay due.
    pub fn advance(previous: Option<&Self>, request: Request, most_candidates: f64) -> Result<Self, Diagnostic> {
        let mut patterns = Patterns::default();
        patterns.add(&request.recipe, &previous.map(|previous| previous.patterns.clone()).unwrap_or_default());
        let previous = previous.filter(|previous| previous.pattern().key == patterns.0[0].key);
        let mut next = Self { request, patterns, regions: BTreeMap::new(), due: BTreeSet::new(), changed: Vec::new() };
        if let Some(previous) = previous {
            next.regions = previous.regions.clone();
            next.due = &previous.due | &next.outdated(previous);
        }
        next.choose_regions()?;
        next.place(most_candidates)?;
        Ok(next)
    }

    fn outdated(&self, previous: &Self) -> BTreeSet<Square> {
        let [old, new] = [previous, self].map(|placements| &placements.request);
        let all = self.regions.keys().copied();
        let has_same_rules = old.recipe == new.recipe || old.recipe.without_adopted() == new.recipe.without_adopted();
        if !has_same_rules || old.terrain.lattice() != new.terrain.lattice() {
            return all.collect();
        }
        let [before, after] = [old, new].map(|request| {
            let adopted = &request.recipe.scatter.adopted;
            let regions = adopted.iter().map(|prop| self.region_at(prop.transform.translation.xz()));
            let items = adopted.iter().map(|prop| prop.item);
            regions.zip(items).zip(PropId::of_adopted(adopted)).collect::<FxHashSet<_>>()
        });
        let mut outdated: BTreeSet<_> = before.symmetric_difference(&after).map(|((region, _), _)| *region).collect();
        if !Arc::ptr_eq(&old.terrain, &new.terrain) {
            let change = Change::between(Some(&old.terrain), &new.terrain);
            let stale = new.recipe.stale(Staleness { old: &old.terrain, new: &new.terrain, change: &change });
            outdated
                .extend(all.filter(|region| stale.touches(self.pattern().samples(region.at(), new.terrain.lattice()))));
        }
        outdated
    }

    /// Drops the regions that are no longer wanted, and makes the missing ones due.
    fn choose_regions(&mut self) -> Result<(), Diagnostic> {
        let Request { recipe, terrain, eyes, reach } = &self.request;
        let near = reach.map(|reach| (eyes.as_slice(), reach));
        let wanted = recipe.scatter.regions(terrain.lattice(), self.pattern(), near)?;
        let all = self.pattern().regions(terrain.lattice().origin, -terrain.lattice().origin);
        let is_kept = |region: &Square| {
            all.contains(region.at()) && reach.is_none_or(|reach| self.distance_to(*region) <= reach * KEPT_REACH)
        };
        let dropped: Vec<_> = self.regions.keys().chain(&self.due).copied().filter(|region| !is_kept(region)).collect();
        for region in dropped {
            self.due.remove(&region);
            if self.regions.remove(&region).is_some() {
                self.changed.push(region);
            }
        }
        self.due.extend(wanted.into_iter().map(Square::of_region).filter(|region| !self.regions.contains_key(region)));
        Ok(())
    }

    fn place(&mut self, most_candidates: f64) -> Result<(), Diagnostic> {
        let Request { recipe, terrain, .. } = &self.request;
        let placer = Placer::of_recipe(recipe, &self.patterns, terrain)?;
        let mut chosen: Vec<_> = self.due.iter().copied().collect();
        chosen.sort_by_cached_key(|&region| self.distance_to(region) as u64);
        chosen.truncate((most_candidates / self.pattern().candidates_per_region()).ceil() as usize);
        let current = self.regions().filter(|(key, _)| !self.due.contains(key));
        let count = AtomicUsize::new(current.map(|(_, region)| region.props.len()).sum());
        let place = |key: &Square| {
            let props = placer.place(key.at());
            (count.fetch_add(props.len(), Ordering::Relaxed) + props.len() <= MAX_PROPS).then(|| Region::from(props))
        };
        let made: Vec<_> =
            chosen.par_iter().map(place).collect::<Option<_>>().ok_or_else(|| recipe.scatter.too_dense())?;
        for (key, region) in chosen.into_iter().zip(made) {
            self.due.remove(&key);
            if self.regions.get(&key).is_none_or(|known| **known != region) {
                self.regions.insert(key, Arc::new(region));
                self.changed.push(key);
            }
        }
        Ok(())
    }

    fn distance_to(&self, region: Square) -> f64 {
        self.request.eyes.iter().map(|&eye| self.pattern().distance(region.at(), eye)).fold(f64::INFINITY, f64::min)
    }

    pub fn is_complete(&self) -> bool {
        self.due.is_empty()
    }

    pub fn pattern(&self) -> &Pattern {
        &self.patterns.0[0]
    }

    fn region_at(&self, place: Vec2) -> Square {
        Square::of_region(self.pattern().region_at(place.as_dvec2()))
    }

    /// They come row after row.
    pub fn regions(&self) -> impl Iterator<Item = (Square, &Region)> {
        self.regions.iter().map(|(&key, region)| (key, &**region))
    }

    pub fn region(&self, key: Square) -> Option<&Region> {
        self.regions.get(&key).map(|region| &**region)
    }

    /// Returns those among a rectangle of regions that have been placed.
    pub fn regions_in(&self, rect: Rect) -> impl Iterator<Item = (Square, &Region)> {
        let of_row = move |z: i32| {
            let [first, end] = [rect.min.x, rect.max.x.max(rect.min.x)].map(|x| Square::of_region(IVec2::new(x, z)));
            self.regions.range(first..end).map(|(&key, region)| (key, &**region))
        };
        (rect.min.y..rect.max.y).flat_map(of_row)
    }

    pub fn props_in(&self, square: Square) -> impl Iterator<Item = &Placed> {
        let side = self.pattern().region_side();
        let is_in_it = move |placed: &&Placed| square.holds(placed.prop.transform.translation.xz().into(), side);
        self.regions_in(square.regions()).flat_map(|(_, region)| &region.props).filter(is_in_it)
    }

    /// Returns the place of the candidate that an id stands for, whether or not a prop stands there.
    pub fn place_of(&self, id: PropId) -> Option<Vec2> {
        let (region, index) = id.candidate()?;
        let at = self.pattern().candidate(region, index).filter(|&at| self.request.terrain.lattice().holds(at))?;
        Some(at.as_vec2())
    }

    /// Returns the id of the candidate at exactly some place.
    pub fn id_at(&self, place: Vec2) -> Option<PropId> {
        // Rounding may have carried the place over a region's border.
        let regions = self.pattern().regions(place.as_dvec2() - 0.01, place.as_dvec2() + 0.01);
        regions.points().find_map(|region| {
            let index = self.pattern().candidates(region).position(|at| at.as_vec2() == place)?;
            Some(PropId::of_candidate(region, index as u32))
        })
    }

    /// Returns a prop with its region.
    pub fn find(&self, id: PropId) -> Option<(Square, &Placed)> {
        let key = match id.candidate() {
            Some((region, _)) => Square::of_region(region),
            None => {
                let adopted = &self.request.recipe.scatter.adopted;
                let index = PropId::of_adopted(adopted).iter().position(|&known| known == id)?;
                self.region_at(adopted[index].transform.translation.xz())
            }
        };
        Some((key, self.region(key)?.props.iter().find(|placed| placed.id == id)?))
    }
}
