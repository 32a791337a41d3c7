//! Caves, overhangs, tunnels and holes: a volume that exists only where the ground has been dug or built out.
//!
//! The volume's points stand in columns on the heightfield's samples. Where nothing has been edited, its surface has
//! the heightfield's surface vertices. So a cell near an edit is cut out of the heightfield and made by marching cubes,
//! a collar joins the two, and every other cell stays as it was.
//!
//! Work goes square by square: all the chunks over 32 × 32 cells are made together.

mod bench;
mod bore;
mod collar;
mod columns;
mod field;
mod limit;
mod march;
mod openings;
mod rims;
mod sources;
mod surface;
mod table;
mod tunnels;

#[doc(hidden)]
pub use bench::with_mesher;
pub(crate) use bore::Section;
pub use limit::chunks_per_dab;
pub use openings::Openings;
pub(crate) use sources::DugLayer;
pub use surface::{Surface, Vertex};

use super::footprint::Footprints;
use crate::grid::{Dirty, Grid, Lattice, Pins, Rect};
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::layer::Layer;
use crate::monitor::{Cancelled, Monitor};
use columns::Columns;
use field::ChunkDistances;
use glam::{IVec2, IVec3, Vec3Swizzles, ivec3};
use openings::Survey;
use rayon::prelude::*;
use sources::{Refusal, Sources};
use std::collections::BTreeMap;
use std::sync::Arc;
use tunnels::Tunnels;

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
    /// What was asked for.
    layers: Vec<DugLayer>,
    tunnels: Arc<[Arc<Tunnels>]>,
    /// What there was room for.
    sources: Arc<Sources>,
}

impl Caves {
    pub(crate) fn new(size: IVec2) -> Self {
        Self {
            openings: Openings::new(size),
            chunks: Arc::default(),
            layers: Vec::new(),
            tunnels: Arc::default(),
            sources: Arc::default(),
        }
    }

    /// Returns these caves with what now shapes them, and the squares that are due to be made again. `dirty` covers the
    /// samples whose heights or pins have changed.
    pub(crate) fn with_sources(
        &self,
        layers: Vec<DugLayer>,
        footprints: &Footprints,
        ground: &Ground,
        dirty: &Dirty,
    ) -> (Self, Vec<IVec2>) {
        let lattice = &ground.lattice;
        let tunnels = Tunnels::of_all(footprints, ground, dirty, &self.tunnels);
        let mut caves = self.clone();
        let mut stale = dirty.clone();
        if layers != self.layers || !tunnels.iter().map(Arc::as_ptr).eq(self.tunnels.iter().map(Arc::as_ptr)) {
            caves.sources = Arc::new(Sources::admit(&layers, &tunnels, lattice));
            caves.layers = layers;
            caves.tunnels = tunnels.into();
            stale = stale.with(&caves.sources.changed_since(&self.sources, lattice));
        }
        if caves.sources.is_empty() && self.sources.is_empty() {
            return (caves, Vec::new());
        }
        let mut due = stale.blocks(CELLS, MARGIN, lattice.rect());
        due.retain(|&square| caves.sources.may_shape(square) || self.sources.may_shape(square));
        (caves, due)
    }

    /// Makes some squares again.
    pub(crate) fn remake(&mut self, due: &[IVec2], ground: &Ground, monitor: &Monitor) -> Result<(), Cancelled> {
        if due.is_empty() {
            return Ok(());
        }
        let survey = |&square: &IVec2| monitor.check().map(|()| survey(&self.sources, ground, square));
        self.openings = self.openings.updated(&due.par_iter().map(survey).collect::<Result<Vec<_>, _>>()?);
        let mesh = |&square: &IVec2| monitor.check().map(|()| mesh(&self.sources, ground, &self.openings, square));
        let made = due.par_iter().map(mesh).collect::<Result<Vec<_>, _>>()?;

        let chunks = Arc::make_mut(&mut self.chunks);
        for (square, surfaces) in due.iter().zip(made) {
            let key = |level| [square.x, square.y, level];
            let old: BTreeMap<_, _> = chunks.extract_if(key(i32::MIN)..=key(i32::MAX), |_, _| true).collect();
            for (level, surface) in surfaces {
                // One that came out the same is kept, so that its mesh and its collider are too.
                let same = old.get(&key(level)).filter(|old| ***old == surface).cloned();
                chunks.insert(key(level), same.unwrap_or_else(|| surface.into()));
            }
        }
        Ok(())
    }

    /// How many more chunks fit beside the caves of these layers and the tunnels of a `built` terrain. `None` when
    /// those are past [`MAX_CHUNKS`] already.
    pub fn room_left(terrain: &Lattice, layers: &[Layer], built: Option<&Self>) -> Option<usize> {
        let dug =
            layers.iter().flat_map(|layer| limit::chunks_of_volume(terrain, &layer.volume, (&layer.lattice()).into()));
        let bored = built.into_iter().flat_map(|caves| &caves.sources.tunnels).flat_map(|tunnels| tunnels.chunks());
        let mut allowance = limit::Allowance::default();
        allowance.take(dug.chain(bored)).then(|| allowance.left())
    }

    /// Reports what was left out to stay within [`MAX_CHUNKS`].
    pub(crate) fn report(&self, footprints: &Footprints) -> Vec<Diagnostic> {
        let too_many = |what: &str, fix: &str| {
            let message = format!(
                "{what} would take caves and tunnels past {MAX_CHUNKS} chunks of {CELLS} cells, so they are left out. \
                 Raise cell_size, {fix}."
            );
            Diagnostic::new(Code::BadSetting, message)
        };
        let word = |&refusal: &Refusal| match refusal {
            Refusal::Layer => Some(too_many("The caves of an edit layer", "or erase some of them")),
            Refusal::Ribbon(stamp) => {
                let footprint = footprints.with_stamp(stamp)?;
                let refusal = too_many("The tunnels of a line", "shorten them, or erase some caves");
                Some(refusal.at(footprint.ribbon()?.points[0]).about(footprint.subject))
            }
        };
        self.sources.refusals.iter().filter_map(word).collect()
    }

    /// Each chunk that has triangles.
    pub fn chunks(&self) -> impl Iterator<Item = (IVec3, &Arc<Surface>)> {
        self.chunks.iter().map(|(&[x, z, y], surface)| (ivec3(x, y, z), surface))
    }

    /// Returns the chunks over and under one square of them.
    pub(crate) fn chunks_over(&self, square: IVec2) -> impl Iterator<Item = &Arc<Surface>> {
        self.chunks.range([square.x, square.y, i32::MIN]..=[square.x, square.y, i32::MAX]).map(|(_, surface)| surface)
    }

    /// Returns the chunks over and under a rectangle of squares.
    pub(crate) fn chunks_in(&self, squares: Rect) -> impl Iterator<Item = &Arc<Surface>> {
        let in_column = move |x: i32| self.chunks.range([x, squares.min.y, i32::MIN]..[x, squares.max.y, i32::MIN]);
        (squares.min.x..squares.max.x).flat_map(in_column).map(|(_, surface)| surface)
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
        let same = |key, surface: &Arc<Surface>| {
            other.chunk(key).is_some_and(|theirs| Arc::ptr_eq(surface, theirs) || surface == theirs)
        };
        let changed = self.chunks().filter(|&(key, surface)| !same(key, surface));
        changed.chain(other.chunks().filter(|&(key, _)| self.chunk(key).is_none())).map(|(key, _)| key).collect()
    }
}

fn survey(sources: &Sources, ground: &Ground, square: IVec2) -> Survey {
    let mut survey = Survey::new(sources, &ground.lattice, square);
    let mut columns = None;
    for (level, bores) in sources.over(square) {
        let columns = &*columns.get_or_insert_with(|| Columns::new(ground, square));
        if columns.levels.iter().any(|&ground| ground >= level * CELLS - 1)
            && columns.levels.iter().any(|&ground| ground <= (level + 1) * CELLS)
        {
            survey.inspect(&ChunkDistances::new(sources, columns, level, &bores));
        }
    }
    survey
}

fn mesh(sources: &Sources, ground: &Ground, openings: &Openings, square: IVec2) -> BTreeMap<i32, Surface> {
    let mut levels = sources.over(square);
    let mut chunks = BTreeMap::<_, Surface>::new();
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
        let paints = sources.paints(&ground.lattice, ivec3(square.x, level, square.y));
        march::march(
            &ChunkDistances::new(sources, &columns, level, &bores),
            &marks,
            &paints,
            chunks.entry(level).or_default(),
        );
    }
    collar::add(&columns, &marks, &mut chunks);
    chunks.retain(|_, surface| surface.finish());
    chunks
}
