//! A solved terrain, and the difference between two.

use super::Convert;
use super::diagnostic::{Diagnostic, released};
use super::inputs::Inputs;
use super::map::Map;
use super::network::{Line, Network};
use belvedere_internal::glam::{DVec2, DVec3, IVec2, IVec3, Vec3};
use belvedere_internal::grid::{Dirty, Grid, Lattice, Rect};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::query::{self, Hit, NearestRail, Sampler, Volumes};
use belvedere_internal::solve::cave::Caves;
use belvedere_internal::terrain::{BuildError, Terrain as Current};
use belvedere_internal::view::Mesh;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Never changes once built, so any thread may read it while the next one is made.
pub struct Terrain {
    pub(super) current: Arc<Current>,
    inputs: OnceLock<Inputs>,
    network: OnceLock<Network>,
    diagnostics: Vec<Diagnostic>,
}

impl Terrain {
    /// Solves a terrain. With a `previous` one, only what has changed is redone, and the result is the same.
    pub fn build(given: Inputs, previous: Option<&Self>, monitor: &Monitor) -> Result<Self, BuildError> {
        let current = Arc::new(Current::build(given.convert(), previous.map(|previous| &*previous.current), monitor)?);
        Ok(Self {
            diagnostics: released(current.diagnostics()),
            current,
            inputs: OnceLock::new(),
            network: OnceLock::new(),
        })
    }

    pub fn check_resolution(resolution: IVec2) -> Result<(), BuildError> {
        Current::check_resolution(resolution)
    }

    /// About the most memory that a fresh build and its view hold at once.
    pub fn bytes_needed(resolution: IVec2) -> u64 {
        Current::bytes_needed(resolution)
    }

    /// The inputs as they were used, after [`Inputs::repair`].
    pub fn inputs(&self) -> &Inputs {
        self.inputs.get_or_init(|| self.current.inputs().clone().convert())
    }

    pub fn network(&self) -> &Network {
        self.network.get_or_init(|| Network::of(self.current.network()))
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Any group may be named. One with no members is infinitely far away.
    pub fn map_named(&self, name: &str) -> Option<Map> {
        Map::released(self.current.map_named(name)?)
    }

    pub fn map_names(&self) -> Vec<String> {
        self.current.map_names().into_iter().filter(|name| self.map_named(name).is_some()).collect()
    }

    pub fn sampler(&self, map: &Map) -> Sampler<'_> {
        self.current.sampler(&map.current())
    }

    /// The width of a line's tunnels at their floor, and their height.
    pub fn tunnel_size(&self, line: &Line) -> DVec2 {
        self.current.tunnel_size(&line.current)
    }

    pub fn lattice(&self) -> &Lattice {
        self.current.lattice()
    }

    /// The final ground: the one that is drawn, queried and collided with.
    pub fn heights(&self) -> &Grid<f32> {
        self.current.heights()
    }

    /// The ground before terracing, slope limits and earthworks.
    pub fn natural_heights(&self) -> &Grid<f32> {
        self.current.natural_heights()
    }

    /// The ground after terracing and slope limits, which the earthworks are cut into.
    pub fn land_heights(&self) -> &Grid<f32> {
        self.current.land_heights()
    }

    pub fn caves(&self) -> &Caves {
        self.current.caves()
    }

    /// How long each stage of this build took.
    pub fn timings(&self) -> &[(&'static str, Duration)] {
        self.current.timings()
    }

    /// `None` off the terrain.
    pub fn height(&self, position: DVec2) -> Option<f32> {
        self.current.height(position)
    }

    /// Whether the heightfield has a hole at a position. Its heights go on across one.
    pub fn is_hole(&self, position: DVec2) -> bool {
        self.current.is_hole(position)
    }

    /// The smooth normal that the ground is lit by.
    pub fn normal(&self, position: DVec2) -> Option<Vec3> {
        self.current.normal(position)
    }

    /// The lowest and highest sample in a rectangle.
    pub fn height_range(&self, rect: Rect) -> [f32; 2] {
        self.current.height_range(rect)
    }

    /// The first point of the ground on a ray, caves included.
    pub fn raycast(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        self.current.raycast(from, direction)
    }

    /// Like [`Self::raycast`], across holes and cave mouths.
    pub fn raycast_heightfield(&self, from: DVec3, direction: DVec3) -> Option<Hit> {
        self.current.raycast_heightfield(from, direction)
    }

    /// The point of any solved line that is nearest in plan.
    pub fn nearest_rail(&self, position: DVec2) -> Option<NearestRail> {
        self.current.nearest_rail(position)
    }

    /// The earth that rails and stations move: all of it, or what lies within the radius of one rail's line.
    pub fn earthworks(&self, rail: Option<usize>) -> Volumes {
        self.current.earthworks(rail)
    }

    /// One mesh over some samples, at a level of detail.
    pub fn mesh(&self, samples: Rect, level: u32) -> Option<Mesh> {
        self.current.mesh(samples, level)
    }
}

pub struct Change {
    /// Samples of the final ground.
    pub heights: Dirty,
    /// Samples whose biome, biome colour or masks differ.
    pub paint: Dirty,
    /// Samples on beds and platforms that have moved, whether or not the ground has.
    pub holds: Dirty,
    /// Samples at which the heightfield is cut differently.
    pub openings: Dirty,
    /// The volume's chunks that differ, have come or have gone.
    pub caves: Vec<IVec3>,
    /// Each map that differs, and a rectangle around all its samples that do. Maps that are gone are included.
    pub maps: Vec<(String, Rect)>,
}

impl Change {
    pub fn between(old: Option<&Terrain>, new: &Terrain) -> Self {
        Self::released(query::Change::between(old.map(|old| &*old.current), &new.current), old, new)
    }

    pub(super) fn released(change: query::Change, old: Option<&Terrain>, new: &Terrain) -> Self {
        let query::Change { heights, paint, holds, openings, caves, mut maps, water: _ } = change;
        maps.retain(|(name, _)| old.into_iter().chain([new]).any(|terrain| terrain.map_named(name).is_some()));
        Self { heights, paint, holds, openings, caves, maps }
    }

    /// Where one map differs.
    pub fn of_map(&self, name: &str) -> Rect {
        self.maps.iter().find(|(changed, _)| changed == name).map_or(Rect::default(), |&(_, rect)| rect)
    }
}
