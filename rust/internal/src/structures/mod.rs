//! What a style builds on a solved line: track, roads, bridges, portals, walls, culverts and things beside them.
//!
//! 1. `kit` readies the style's cross-sections for one line.
//! 2. `meeting` finds the other lines that it touches, and `layout` lays its rows, which `joining` and `tunnel` adjust.
//! 3. `piers`, `portal`, `wall`, `culvert` and `repeats` survey the ground, and `piece` cuts the result into blocks.
//! 4. `mesh` makes a block's triangles, only when a level of detail or a collider asks for them.
//!
//! Nothing here changes the ground. A line is planned again only when it, or something near it, has changed.

mod bridge;
mod culvert;
mod detail;
mod joining;
mod kit;
mod layout;
mod meeting;
pub mod mesh;
mod piece;
mod piers;
mod portal;
mod repeats;
mod row;
mod site;
mod tunnel;
mod wall;

pub use detail::{Detail, Quality};
pub use piece::{Block, WorkKind};

use crate::geometry::{Area, AreaIndex};
use crate::model::diagnostic::{Diagnostic, Subject};
use crate::query::Change;
use crate::solve::cave::Caves;
use crate::solve::footprint::Ribbon;
use crate::solve::memo::{Memo, Stamp};
use crate::solve::rail::Line;
use crate::terrain::Terrain;
use kit::Kit;
use layout::{Ending, Layout};
use meeting::Meeting;
use piece::Work;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use site::Site;
use std::sync::Arc;

/// Walls and piers read the ground up to this many metres beyond a line's earthworks.
const SURVEY_MARGIN: f64 = 10.0;

/// A line that has a style.
#[derive(Clone)]
struct Styled {
    name: String,
    subject: Subject,
    ribbon: Memo<Ribbon>,
    kit: Arc<Kit>,
    /// The metres from its middle within which the ground and other footprints matter to it.
    reach: f64,
}

/// What has been worked out for one line.
struct Plan {
    layout: Arc<Layout>,
    blocks: Vec<Memo<Block>>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Structures {
    lines: Vec<Arc<Styled>>,
    /// These have an entry for each of the lines.
    index: AreaIndex,
    plans: Vec<Arc<Plan>>,
    diagnostics: Vec<Diagnostic>,
}

fn surroundings(line: &Styled) -> Area {
    line.ribbon.plan.area.grow(line.reach)
}

impl Structures {
    /// Plans the structures of a terrain. With those of an earlier one, and the change from that, it redoes only what the
    /// change reaches.
    pub fn of(terrain: &Terrain, earlier: Option<(&Self, &Terrain, &Change)>) -> Self {
        let earlier = earlier.filter(|(_, old_terrain, _)| old_terrain.lattice() == terrain.lattice());
        let blank = Self::default();
        let old = earlier.map_or(&blank, |(old, ..)| old);
        let (lines, former_places) = old.pair_with(terrain);
        let index = old.index.updated(lines.iter().map(|line| surroundings(line)).collect());
        let mut new = Self { lines, index, ..Self::default() };
        let former = |line: usize| former_places[line].map(|place| &old.plans[place]);

        // A line's layout depends on what is near it, and its blocks also on the layouts of the lines that it meets.
        let mut is_stale: Vec<_> = former_places.iter().map(Option::is_none).collect();
        if let Some((_, old_terrain, change)) = earlier {
            for area in old.changed_areas(&new, [old_terrain, terrain], change) {
                new.mark_near(area, &mut is_stale);
            }
        }
        let lay = |line: usize| {
            let known = former(line).map(|plan| &plan.layout);
            if let Some(known) = known.filter(|_| !is_stale[line]) {
                return known.clone();
            }
            let layout = Layout::new(&new.lines[line], &new.meetings(line).0, terrain);
            known.filter(|known| ***known == layout).cloned().unwrap_or_else(|| Arc::new(layout))
        };
        let layouts: Vec<_> = (0..new.lines.len()).into_par_iter().with_min_len(4).map(lay).collect();
        for (line, layout) in layouts.iter().enumerate() {
            if former(line).is_some_and(|plan| !Arc::ptr_eq(&plan.layout, layout)) {
                new.mark_near(meeting::area_of(&new.lines[line]), &mut is_stale);
            }
        }

        // A stale line is planned again. It is given its former blocks, so that unchanged ones keep their stamps.
        let by_subject: FxHashMap<_, _> = old.lines.iter().map(|line| line.subject).zip(&old.plans).collect();
        let plan = |line: usize| match former(line) {
            Some(known) if !is_stale[line] => known.clone(),
            known => {
                let known = known.or_else(|| by_subject.get(&new.lines[line].subject).copied());
                Arc::new(new.plan(line, &layouts, terrain, known.map_or(&[], |plan| &plan.blocks)))
            }
        };
        new.plans = (0..new.lines.len()).into_par_iter().with_min_len(2).map(plan).collect();
        for (line, plan) in new.lines.iter().zip(&new.plans) {
            new.diagnostics.extend(plan.diagnostics.iter().map(|found| found.clone().about(line.subject)));
        }
        new
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Memo<Block>> {
        self.plans.iter().flat_map(|plan| &plan.blocks)
    }

    /// What could not be built.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Returns a terrain's styled lines, each with the place that it has here if its ribbon and its style are the same.
    fn pair_with(&self, terrain: &Terrain) -> (Vec<Arc<Styled>>, Vec<Option<usize>>) {
        let places: FxHashMap<Stamp, usize> = self.lines.iter().map(|line| line.ribbon.stamp()).zip(0..).collect();
        let styled = |line: &Arc<Line>| {
            let style = line.style.as_ref()?;
            let subject = Subject::Rail(line.members[0]);
            let is_same = |&place: &usize| self.lines[place].kit.style == *style && self.lines[place].name == line.name;
            let former = places.get(&line.ribbon.stamp()).copied().filter(is_same);
            let styled = match former.map(|place| &self.lines[place]) {
                Some(known) if known.subject == subject => known.clone(),
                Some(known) => Arc::new(Styled { subject, ..Styled::clone(known) }),
                None => {
                    let kit = Arc::new(Kit::new(style, line, terrain.lattice()));
                    let widest = f64::from(kit.half_extent.max(kit.tube.outside.x));
                    let beside =
                        style.repeats.iter().map(|repeat| f64::from(repeat.distance.abs())).fold(0.0, f64::max);
                    let reach = line.earthworks_radius(terrain.lattice()).max(widest + beside) + SURVEY_MARGIN;
                    Arc::new(Styled { name: line.name.clone(), subject, ribbon: line.ribbon.clone(), kit, reach })
                }
            };
            Some((styled, former))
        };
        terrain.network().lines.iter().filter_map(styled).unzip()
    }

    /// Returns the areas in which the ground, a footprint or a style is not what it was.
    fn changed_areas(&self, new: &Self, [old_terrain, terrain]: [&Terrain; 2], change: &Change) -> Vec<Area> {
        if new.lines.is_empty() {
            return Vec::new();
        }
        let lattice = terrain.lattice();
        let caves = change.caves.iter().map(|&key| Caves::samples(key));
        let rects = [&change.heights, &change.openings, &change.water].into_iter().flat_map(|dirty| dirty.rects());
        let samples = rects.copied().chain(caves);
        let mut areas: Vec<_> = samples.map(|rect| lattice.area_reading(rect)).collect();
        for difference in terrain.footprints().differences(old_terrain.footprints()) {
            areas.extend(difference.sides().map(|footprint| footprint.area(lattice)));
        }
        for [side, other] in [[self, new], [new, self]] {
            let kits: FxHashMap<_, _> = other.lines.iter().map(|line| (line.ribbon.stamp(), &line.kit)).collect();
            let is_new =
                |line: &&Arc<Styled>| kits.get(&line.ribbon.stamp()).is_none_or(|kit| !Arc::ptr_eq(kit, &line.kit));
            areas.extend(side.lines.iter().filter(is_new).map(|line| meeting::area_of(line)));
        }
        areas
    }

    fn mark_near(&self, area: Area, is_stale: &mut [bool]) {
        for line in self.index.overlapping(area) {
            let styled = &self.lines[line];
            is_stale[line] =
                is_stale[line] || styled.ribbon.plan.any_segments_near(area.grow(styled.reach)).next().is_some();
        }
    }

    /// Returns a line's meetings, and the place of the other line in each.
    fn meetings(&self, line: usize) -> (Vec<Meeting<'_>>, Vec<usize>) {
        let styled = &*self.lines[line];
        let with = |other: usize| {
            meeting::find(styled, &self.lines[other], other < line).into_iter().map(move |found| (found, other))
        };
        self.index.overlapping_in_order(meeting::area_of(styled)).into_iter().flat_map(with).unzip()
    }

    /// `known` are the blocks that it had. One that comes out the same keeps its stamp.
    fn plan(&self, line: usize, layouts: &[Arc<Layout>], terrain: &Terrain, known: &[Memo<Block>]) -> Plan {
        let styled = &*self.lines[line];
        let layout = &layouts[line];
        let rows = &layout.rows;
        let site = Site::new(styled, terrain);
        let mut diagnostics = Vec::new();
        let mut works: Vec<_> =
            layout.portals.iter().map(|&mouth| Work::new(WorkKind::Portal(mouth), rows, mouth.extent())).collect();
        piers::plan(&site, rows, &mut works, &mut diagnostics);
        wall::plan(&site, rows, &mut works);
        culvert::plan(&site, rows, &mut works);
        let free_ends = [0, rows.len() - 2].into_iter().zip(layout.endings).filter(|end| end.1 == Ending::Free);
        diagnostics.extend(free_ends.filter_map(|(point, _)| tunnel::report_buried_end(&site, &rows[point])));

        let (meetings, others) = self.meetings(line);
        let met: Vec<_> = meetings.iter().zip(others).map(|(meeting, other)| (meeting, &*layouts[other])).collect();
        let blocks = piece::cut(&styled.kit, layout, &met, works, repeats::plan(&site, layout));
        let blocks = blocks.into_iter().enumerate().map(|(place, block)| Memo::new(block, known.get(place))).collect();
        Plan { layout: layout.clone(), blocks, diagnostics }
    }
}
