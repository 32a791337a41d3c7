//! Caves, overhangs, tunnels and holes: a volume that exists only where the ground has been dug or built out.
//!
//! The volume's points stand in columns on the heightfield's samples. Where nothing has been edited, its surface has
//! the heightfield's own vertices. So a cell near an edit is cut out of the heightfield and made by marching cubes,
//! a collar joins the two, and every other cell stays as it was.
//!
//! Work goes square by square: all the chunks over 32 × 32 cells are made together.

mod bore;
mod collar;
mod columns;
mod field;
mod limit;
mod march;
mod openings;
mod sources;
mod surface;
mod table;

pub(crate) use bore::Section;
pub use limit::chunks_per_dab;
pub use openings::Openings;
pub use surface::{Surface, Vertex};

use super::rail::Network;
use crate::grid::{Dirty, Grid, Lattice, Pins, Rect};
use crate::model::bricks;
use crate::model::diagnostic::Diagnostic;
use crate::model::inputs::Inputs;
use crate::model::layer::Layer;
use crate::monitor::{Cancelled, Monitor};
use columns::Columns;
use field::Field;
use glam::{IVec2, IVec3, Vec3Swizzles, ivec3};
use openings::Survey;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use sources::{Sites, Sources};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Cells along a chunk's side.
pub const CELLS: i32 = 32;
/// The most chunks that edits and tunnels may reach. Each can have a collider, and Jolt allows about ten thousand.
pub const MAX_CHUNKS: usize = 6000;
/// A square's chunks depend on nothing more than this many samples outside it.
const MARGIN: i32 = 5;

/// The finished heightfield.
pub(crate) struct Ground<'a> {
    pub lattice: Lattice,
    pub heights: &'a Grid<f32>,
    pub pins: &'a Pins,
}

#[derive(Clone)]
pub struct Caves {
    pub openings: Openings,
    /// By X, Z and Y, so that those of one square are together.
    chunks: Arc<BTreeMap<[i32; 3], Arc<Surface>>>,
    sources: Arc<Sources>,
    /// The squares that hold anything.
    squares: Arc<FxHashSet<IVec2>>,
    /// What was left out to stay within [`MAX_CHUNKS`].
    refusals: Vec<Diagnostic>,
}

impl Caves {
    pub(crate) fn new(size: IVec2) -> Self {
        Self {
            openings: Openings::new(size),
            chunks: Arc::default(),
            sources: Arc::default(),
            squares: Arc::default(),
            refusals: Vec::new(),
        }
    }

    /// `dirty` covers the samples whose heights or pins have changed.
    pub(crate) fn updated(
        &self,
        inputs: &Inputs,
        network: &Network,
        ground: &Ground,
        dirty: &Dirty,
        monitor: &Monitor,
    ) -> Result<Self, Cancelled> {
        let lattice = &ground.lattice;
        let sources = Sources::gather(inputs, network, ground);
        let edited = sources.changed_since(&self.sources, lattice);
        if edited.is_empty() && self.refusals.is_empty() && (dirty.is_empty() || self.squares.is_empty()) {
            return Ok(Self { sources: sources.into(), ..self.clone() });
        }
        let sources = Arc::new(sources);
        if let Some(sites) = sources.sites(lattice) {
            return self.remade(&sources, &sites, ground, &edited.with(dirty), monitor);
        }
        let mut trimmed = Sources::gather(inputs, network, ground);
        let refusals = trimmed.trim(network, ground);
        let trimmed = Arc::new(trimmed);
        let sites = trimmed.sites(lattice).expect("trimmed sources are within the limit");
        let edited = trimmed.changed_since(&self.sources, lattice);
        Ok(Self { refusals, ..self.remade(&trimmed, &sites, ground, &edited.with(dirty), monitor)? })
    }

    /// Makes the squares around the `stale` samples again.
    fn remade(
        &self,
        sources: &Arc<Sources>,
        sites: &Sites,
        ground: &Ground,
        stale: &Dirty,
        monitor: &Monitor,
    ) -> Result<Self, Cancelled> {
        let lattice = &ground.lattice;
        let squares = sites.squares(lattice);
        let mut due = stale.blocks(CELLS, MARGIN, lattice.rect());
        due.retain(|square| squares.contains(square) || self.squares.contains(square));

        let survey = |&square: &IVec2| monitor.check().map(|()| survey(sources, sites, ground, square));
        let openings = self.openings.updated(&due.par_iter().map(survey).collect::<Result<Vec<_>, _>>()?);
        let mesh = |&square: &IVec2| monitor.check().map(|()| mesh(sources, sites, ground, &openings, square));
        let made = due.par_iter().map(mesh).collect::<Result<Vec<_>, _>>()?;

        let mut chunks = self.chunks.clone();
        for (square, surfaces) in due.iter().zip(made) {
            let (chunks, key) = (Arc::make_mut(&mut chunks), |level| [square.x, square.y, level]);
            let old: BTreeMap<_, _> = chunks.extract_if(key(i32::MIN)..=key(i32::MAX), |_, _| true).collect();
            for (level, surface) in surfaces {
                // One that came out the same is kept, so that its mesh and its collider are too.
                let same = old.get(&key(level)).filter(|old| ***old == surface).cloned();
                chunks.insert(key(level), same.unwrap_or_else(|| surface.into()));
            }
        }
        Ok(Self { openings, chunks, sources: sources.clone(), squares: squares.into(), refusals: Vec::new() })
    }

    /// How many more chunks fit beside the caves of these layers and the tunnels of a `built` terrain. `None` when
    /// those are past [`MAX_CHUNKS`] already.
    pub fn room_left(terrain: &Lattice, layers: &[Layer], built: Option<&Self>) -> Option<usize> {
        let dug =
            layers.iter().flat_map(|layer| limit::chunks_of_volume(terrain, &layer.volume, (&layer.lattice()).into()));
        let bores = built.into_iter().flat_map(|caves| &caves.sources.bores);
        let mut allowance = limit::Allowance::default();
        allowance.take(dug.chain(bores.flat_map(|bore| limit::chunks_of_bore(terrain, bore)))).then(|| allowance.left())
    }

    pub(crate) fn diagnostics(&self) -> &[Diagnostic] {
        &self.refusals
    }

    /// Each chunk that has triangles.
    pub fn chunks(&self) -> impl Iterator<Item = (IVec3, &Arc<Surface>)> {
        self.chunks.iter().map(|(&[x, z, y], surface)| (ivec3(x, y, z), surface))
    }

    pub fn chunk(&self, key: IVec3) -> Option<&Arc<Surface>> {
        self.chunks.get(&key.xzy().to_array())
    }

    /// The samples under a chunk, both edges included.
    pub fn samples(key: IVec3) -> Rect {
        Rect::sized(key.xz() * CELLS, IVec2::splat(CELLS + 1))
    }

    /// The chunks that differ, and those that only one of the two has.
    pub fn differing(&self, other: &Self) -> Vec<IVec3> {
        if Arc::ptr_eq(&self.chunks, &other.chunks) {
            return Vec::new();
        }
        let same =
            |key, own: &Arc<Surface>| other.chunk(key).is_some_and(|theirs| Arc::ptr_eq(own, theirs) || own == theirs);
        let changed = self.chunks().filter(|&(key, own)| !same(key, own));
        changed.chain(other.chunks().filter(|&(key, _)| self.chunk(key).is_none())).map(|(key, _)| key).collect()
    }
}

fn survey(sources: &Sources, sites: &Sites, ground: &Ground, square: IVec2) -> Survey {
    let (mut survey, mut columns) = (Survey::new(sources, &ground.lattice, square), None);
    for (level, bores) in sites.over(square) {
        let columns = &*columns.get_or_insert_with(|| Columns::new(ground, square));
        if columns.levels.iter().any(|&own| own >= level * CELLS - 1)
            && columns.levels.iter().any(|&own| own <= (level + 1) * CELLS)
        {
            survey.inspect(&Field::new(sources, columns, level, bores));
        }
    }
    survey
}

fn mesh(
    sources: &Sources,
    sites: &Sites,
    ground: &Ground,
    openings: &Openings,
    square: IVec2,
) -> BTreeMap<i32, Surface> {
    let (mut levels, mut chunks): (BTreeMap<_, _>, BTreeMap<_, Surface>) =
        (sites.over(square).collect(), BTreeMap::new());
    let marks = openings.marks(Rect::sized(square * CELLS, IVec2::splat(CELLS)).grow(1));
    if levels.is_empty() && marks.is_blank() {
        return chunks;
    }
    let columns = Columns::new(ground, square);
    // On a cliff, an open cell's ground can run on through chunks that no edit reaches.
    for cell in columns.cells().points().filter(|&cell| marks.is_open(cell)) {
        let [bottom, top] = columns.span(columns.samples.index(cell)).map(|level| level.div_euclid(CELLS));
        for level in bottom..=top {
            levels.entry(level).or_default();
        }
    }
    for (level, bores) in levels {
        let coats = sources.coats(&ground.lattice, ivec3(square.x, level, square.y));
        march::march(&Field::new(sources, &columns, level, bores), &marks, &coats, chunks.entry(level).or_default());
    }
    collar::add(&columns, &marks, &mut chunks);
    chunks.retain(|_, surface| surface.finish());
    chunks
}

/// Calls `work` with a function that meshes one chunk of any signed distance, given in cells and positive in air
/// at the points from -1 to 33. It lets benchmarks time the mesher alone.
#[doc(hidden)]
pub fn with_mesher<R>(distance: impl Fn(IVec3) -> f32, work: impl FnOnce(&dyn Fn() -> Surface) -> R) -> R {
    let lattice = Lattice { size: IVec2::splat(CELLS + 1), spacing: glam::DVec2::ONE, origin: glam::DVec2::ZERO };
    let (heights, pins) = (Grid::new(lattice.size, 1000.0), Pins::covering(lattice.size));
    let ground = Ground { lattice, heights: &heights, pins: &pins };
    let (columns, [low, high]) = (Columns::new(&ground, IVec2::ZERO), field::corners(IVec3::ZERO));
    let field = Field {
        columns: &columns,
        origin: low,
        values: bricks::points(low, high).map(distance).collect(),
        floors: Vec::new(),
    };
    let marks = Openings::new(lattice.size).marks(columns.samples);
    work(&|| {
        let mut surface = Surface::default();
        march::march(&field, &marks, &[], &mut surface);
        surface
    })
}
