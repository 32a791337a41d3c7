//! What a renderer draws: chunks in rings of detail around the viewers, and textures in pages.
//!
//! A [`View`] remembers what has been handed over, and an [`Update`] holds only what has to change.

mod atlas;
pub mod collision;
mod far;
mod horizon;
mod layout;
mod level;
mod mesh;
mod occluder;
pub mod packing;
mod pages;
mod refine;
mod seams;
mod sight;
mod splat;
mod structures;
mod texels;
mod water;

pub use atlas::Atlas;
pub use layout::{CHUNK_CELLS, Chunk, Layout, Viewer};
pub use mesh::{Attributes, MAX_MESH_VERTICES, Mesh};
pub use occluder::{Occluder, Underside};
pub use pages::{Page, Paging, Picture, PictureUpdate};
pub use sight::{Beam, Eye, Sight};
pub use splat::{Weight, weights, weights_in_fours};
pub use structures::{StructurePart, StructureUpdate};
pub use water::{WaterMesh, WaterPart, WaterVertex};

use crate::monitor::{Cancelled, Monitor};
use crate::query::Change;
use crate::solve::cave::Caves;
use crate::structures::Structures;
use crate::terrain::Terrain;
use glam::IVec3;
use horizon::HorizonMesher;
use rayon::prelude::*;
use refine::Refinement;
use std::collections::BTreeMap;
use std::sync::Arc;
use structures::{Outlook, ShownStructures};

/// A block of the occluder is this many of its chunk's cells along a side.
const OCCLUDER_BLOCK: i32 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct ViewSettings {
    /// With none, the terrain is seen from high above its centre.
    pub viewers: Vec<Viewer>,
    /// Scales the reach of every ring. 1 and up.
    pub detail: f32,
    pub pictures: Vec<Picture>,
    /// Whether the view has an occluder.
    pub occludes: bool,
}

impl ViewSettings {
    fn pictures_of(&self, terrain: &Terrain) -> impl Iterator<Item = Picture> {
        self.pictures.iter().filter_map(|picture| picture.for_terrain(terrain))
    }
}

#[derive(Clone)]
pub struct View {
    pub terrain: Arc<Terrain>,
    pub layout: Layout,
    shown: ShownStructures,
    /// Each chunk, and which of its neighbours are coarser.
    chunks: BTreeMap<Chunk, u16>,
    refinements: BTreeMap<Chunk, Arc<Refinement>>,
    pictures: Vec<(Picture, Paging)>,
    /// One for each chunk, if it has an occluder.
    undersides: Option<BTreeMap<Chunk, Arc<Underside>>>,
}

/// One mesh of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Ground(Chunk),
    /// A chunk of the volume, which has one level of detail.
    Cave([i32; 3]),
    /// A wedge of the land beyond the edge.
    Horizon(u8),
}

pub struct Update<Packed = Mesh> {
    pub view: View,
    /// `None` when the terrain is the same one.
    pub change: Option<Change>,
    /// Those that are new or replaced.
    pub meshes: Vec<(Part, Packed)>,
    pub removed: Vec<Part>,
    pub pictures: Vec<PictureUpdate>,
    pub structures: StructureUpdate,
    /// One with no triangles removes its part.
    pub water: Vec<(WaterPart, WaterMesh)>,
}

impl View {
    pub fn update(
        old: Option<&Self>,
        terrain: Arc<Terrain>,
        settings: &ViewSettings,
        monitor: &Monitor,
    ) -> Result<Update, Cancelled> {
        Self::update_packed(old, terrain, settings, monitor, |mesh| mesh)
    }

    /// Each mesh is given to `pack` as soon as it is made, while it is still in the processor's cache.
    pub fn update_packed<Packed: Send>(
        old: Option<&Self>,
        terrain: Arc<Terrain>,
        settings: &ViewSettings,
        monitor: &Monitor,
        pack: impl Fn(Mesh) -> Packed + Sync,
    ) -> Result<Update<Packed>, Cancelled> {
        // A mesh that lies wholly in a hole has nothing to draw, nor has a horizon that is gone.
        let pack = |mesh: Mesh| (!mesh.indices.is_empty()).then(|| pack(mesh));
        let same = old.is_some_and(|old| Arc::ptr_eq(&old.terrain, &terrain));
        let change = (!same).then(|| Change::between(old.map(|old| &*old.terrain), &terrain));
        let layout = Layout::new(terrain.lattice(), settings);
        let chunks = layout.chunks();

        let beyond = horizon::Difference::between(old.map(|old| &*old.terrain), &terrain, change.as_ref());
        let inside = terrain.lattice().rect().grow(-1);
        let is_on_edge = |chunk: Chunk| chunk.samples().intersect(inside) != chunk.samples();
        let is_stale = |chunk: &Chunk, coarser: u16| {
            old.is_none_or(|old| {
                old.chunks.get(chunk) != Some(&coarser) || settings.occludes && old.undersides.is_none()
            }) || beyond.is_at_edge && is_on_edge(*chunk)
                || change.as_ref().is_some_and(|change| mesh::depends_on(*chunk, coarser, change))
        };
        let stale: Vec<_> = chunks.iter().filter(|&(chunk, &coarser)| is_stale(chunk, coarser)).collect();
        let is_cave_stale = |key: IVec3| {
            change
                .as_ref()
                .is_some_and(|change| change.caves.contains(&key) || change.paint.touches(Caves::samples(key).grow(1)))
        };
        let caves: Vec<_> = terrain.caves().chunks().filter(|&(key, _)| is_cave_stale(key)).collect();
        let pagings: Vec<_> =
            settings.pictures_of(&terrain).map(|picture| (picture.clone(), picture.paging(&terrain))).collect();
        let mesher = mesh::Mesher::new(&terrain);
        let horizon = terrain.stages.horizon.as_deref();
        let horizon = horizon.map(|horizon| HorizonMesher { terrain: &terrain, horizon, ground: &mesher });
        let mesh_chunk = |&(&chunk, &coarser): &(&Chunk, &u16)| {
            let same_seams = old.filter(|old| old.chunks.get(&chunk) == Some(&coarser));
            let known = same_seams
                .and_then(|old| Some(old.refinements.get(&chunk)?.untouched_by(change.as_ref()?, chunk.level)));
            let (mut mesh, refinement) = mesher.chunk(chunk, coarser, known.unwrap_or_default());
            if let Some(horizon) = horizon.as_ref().filter(|_| is_on_edge(chunk)) {
                horizon.join(&mut mesh);
            }
            let underside = || Arc::new(Underside::of(&mesh, &terrain, chunk.samples(), chunk.level, OCCLUDER_BLOCK));
            let kept = (chunk, refinement, settings.occludes.then(underside));
            ((Part::Ground(chunk), pack(mesh)), kept)
        };
        let mesh_ground = || {
            let mesh_cave = |&(key, surface): &(IVec3, &Arc<_>)| (Part::Cave(key.into()), pack(mesher.cave(surface)));
            rayon::join(
                || stale.par_iter().map(mesh_chunk).unzip::<_, _, Vec<_>, Vec<_>>(),
                || caves.par_iter().map(mesh_cave).collect::<Vec<_>>(),
            )
        };
        let draw_pictures = || {
            let update = |entry: &(Picture, Paging)| {
                let shown = old.filter(|old| old.pictures.contains(entry)).map(|old| &*old.terrain);
                entry.0.update(&terrain, entry.1, shown, change.as_ref(), monitor)
            };
            pagings.iter().map(update).collect::<Result<Vec<_>, _>>()
        };
        let show_structures =
            || Self::show_structures(old, &terrain, change.as_ref(), Outlook::new(&layout.viewers, settings.detail));
        let ((shown, structures), (((ground, refined), cave_meshes), pictures)) =
            rayon::join(show_structures, || rayon::join(mesh_ground, draw_pictures));
        let mesh_wedge =
            |&wedge: &u8| (Part::Horizon(wedge), horizon.as_ref().and_then(|horizon| pack(horizon.wedge(wedge))));
        let wedges: Vec<_> = beyond.wedges.par_iter().map(mesh_wedge).collect();
        drop(mesher);
        let water = water::update(old.map(|old| &*old.terrain), &terrain, change.as_ref());
        let (meshes, empty): (Vec<_>, Vec<_>) =
            ground.into_iter().chain(cave_meshes).chain(wedges).partition(|(_, mesh)| mesh.is_some());
        let mut refinements = old.map(|old| old.refinements.clone()).unwrap_or_default();
        refinements.retain(|chunk, _| chunks.contains_key(chunk));
        let mut undersides = old.and_then(|old| old.undersides.clone()).unwrap_or_default();
        undersides.retain(|chunk, _| chunks.contains_key(chunk));
        for (chunk, refinement, underside) in refined {
            undersides.extend(underside.map(|underside| (chunk, underside)));
            match refinement {
                Some(refinement) => refinements.insert(chunk, Arc::new(refinement)),
                None => refinements.remove(&chunk),
            };
        }
        let undersides = settings.occludes.then_some(undersides);
        let merged = old.iter().flat_map(|old| old.chunks.keys()).filter(|chunk| !chunks.contains_key(chunk));
        let closed =
            change.iter().flat_map(|change| &change.caves).filter(|&&key| terrain.caves().chunk(key).is_none());
        let removed = merged.map(|&chunk| Part::Ground(chunk)).chain(closed.map(|&key| Part::Cave(key.into())));
        let removed = removed.chain(empty.into_iter().map(|(part, _)| part)).collect();
        let mut pictures = pictures?;
        pictures.retain(|picture| !picture.pages.is_empty());
        Ok(Update {
            view: Self { terrain, layout, shown, chunks, refinements, pictures: pagings, undersides },
            change,
            meshes: meshes.into_iter().filter_map(|(part, mesh)| Some((part, mesh?))).collect(),
            removed,
            pictures,
            structures,
            water,
        })
    }

    /// Returns what lies inside the ground as this view draws it, if its settings asked for that.
    pub fn occluder(&self) -> Option<Occluder> {
        Some(Occluder::of(self.undersides.as_ref()?.values().map(Arc::as_ref), &self.terrain))
    }

    /// With no change, the old view's structures are of this terrain.
    fn show_structures(
        old: Option<&Self>,
        terrain: &Terrain,
        change: Option<&Change>,
        outlook: Outlook,
    ) -> (ShownStructures, StructureUpdate) {
        let shown = old.map(|old| old.shown.clone()).unwrap_or_default();
        let planned = |change| Structures::of(terrain, old.map(|old| (&*shown.structures, &*old.terrain, change)));
        shown.updated(change.map_or_else(|| shown.structures.clone(), |change| Arc::new(planned(change))), outlook)
    }

    /// Returns the pictures that have been handed over.
    pub fn pictures(&self) -> impl Iterator<Item = &Picture> {
        self.pictures.iter().map(|(picture, _)| picture)
    }

    pub fn structures(&self) -> &Arc<Structures> {
        &self.shown.structures
    }

    /// Whether [`Self::update`] with these settings and the same terrain would change nothing.
    pub fn suits(&self, settings: &ViewSettings) -> bool {
        let layout = Layout::new(self.terrain.lattice(), settings);
        self.pictures.iter().map(|(picture, _)| picture.clone()).eq(settings.pictures_of(&self.terrain))
            && self.undersides.is_some() == settings.occludes
            && self.shown.suit(&Outlook::new(&layout.viewers, settings.detail))
            && (layout == self.layout || layout.reach == self.layout.reach && layout.chunks() == self.chunks)
    }
}
