//! Makes the next view from the last, meshing and drawing only what is stale.

use super::horizon::{self, HorizonMesher};
use super::refine::Refinement;
use super::structures::{Outlook, ShownStructures};
use super::{
    Chunk, Layout, Mesh, Paging, Part, Picture, StructureUpdate, Underside, Update, View, ViewSettings, mesh, water,
};
use crate::monitor::{Cancelled, Monitor};
use crate::query::Change;
use crate::solve::cave::Caves;
use crate::structures::Structures;
use crate::terrain::Terrain;
use glam::IVec3;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A block of the occluder is this many of its chunk's cells along a side.
const OCCLUDER_BLOCK: i32 = 4;

/// What a view keeps from meshing one chunk.
struct Kept {
    chunk: Chunk,
    refinement: Option<Refinement>,
    underside: Option<Arc<Underside>>,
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
        let old_terrain = old.map(|old| &*old.terrain);
        let is_same_terrain = old.is_some_and(|old| Arc::ptr_eq(&old.terrain, &terrain));
        let change = (!is_same_terrain).then(|| Change::between(old_terrain, &terrain));
        let layout = Layout::new(terrain.lattice(), settings);
        let chunks = layout.chunks();

        // First, find what is stale.
        let beyond = horizon::Difference::between(old_terrain, &terrain, change.as_ref());
        let inside = terrain.lattice().rect().grow(-1);
        let is_on_edge = |chunk: Chunk| chunk.samples().intersect(inside) != chunk.samples();
        let is_stale = |chunk: &Chunk, coarser: u16| {
            let is_reusable = |old: &Self| {
                old.chunks.get(chunk) == Some(&coarser) && (!settings.occludes || old.undersides.is_some())
            };
            !old.is_some_and(is_reusable)
                || beyond.is_at_edge && is_on_edge(*chunk)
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

        // Then make the meshes, the pictures and the structures, side by side.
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
            let kept = Kept { chunk, refinement, underside: settings.occludes.then(underside) };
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
        let show_structures = || {
            Self::show_structures(old, &terrain, change.as_ref(), Outlook::new(&layout.viewers, settings.reach_scale()))
        };
        let ((shown, structures), (meshed, pictures)) =
            rayon::join(show_structures, || rayon::join(mesh_ground, draw_pictures));
        let ((ground, kept), cave_meshes) = meshed;
        let mesh_wedge =
            |&wedge: &u8| (Part::Horizon(wedge), horizon.as_ref().and_then(|horizon| pack(horizon.wedge(wedge))));
        let wedges: Vec<_> = beyond.wedges.par_iter().map(mesh_wedge).collect();
        drop(mesher);
        let water = water::update(old_terrain, &terrain, change.as_ref());
        let mut pictures = pictures?;
        pictures.retain(|picture| !picture.pages.is_empty());

        // Last, record the new view, and list what it no longer has.
        let mut view =
            Self { terrain, layout, shown, chunks, refinements: BTreeMap::new(), pictures: pagings, undersides: None };
        view.keep(old, kept, settings.occludes);
        let mut removed = view.parts_gone_since(old, change.as_ref());
        let mut meshes = Vec::new();
        for (part, mesh) in ground.into_iter().chain(cave_meshes).chain(wedges) {
            match mesh {
                Some(mesh) => meshes.push((part, mesh)),
                None => removed.push(part),
            }
        }
        Ok(Update { view, change, meshes, removed, pictures, structures, water })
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

    /// Adds what was kept of the chunks that have been meshed, and forgets those that are gone.
    fn keep(&mut self, old: Option<&Self>, meshed: Vec<Kept>, occludes: bool) {
        self.refinements = old.map(|old| old.refinements.clone()).unwrap_or_default();
        self.refinements.retain(|chunk, _| self.chunks.contains_key(chunk));
        let mut undersides = old.and_then(|old| old.undersides.clone()).unwrap_or_default();
        undersides.retain(|chunk, _| self.chunks.contains_key(chunk));
        for Kept { chunk, refinement, underside } in meshed {
            if let Some(underside) = underside {
                undersides.insert(chunk, underside);
            }
            match refinement {
                Some(refinement) => self.refinements.insert(chunk, Arc::new(refinement)),
                None => self.refinements.remove(&chunk),
            };
        }
        self.undersides = occludes.then_some(undersides);
    }

    /// Returns the chunks of the ground and of the caves that an old view had, and this one has not.
    fn parts_gone_since(&self, old: Option<&Self>, change: Option<&Change>) -> Vec<Part> {
        let old_chunks = old.iter().flat_map(|old| old.chunks.keys());
        let ground = old_chunks.filter(|chunk| !self.chunks.contains_key(chunk)).map(|&chunk| Part::Ground(chunk));
        let changed_caves = change.iter().flat_map(|change| &change.caves);
        let closed = changed_caves.filter(|&&key| self.terrain.caves().chunk(key).is_none());
        ground.chain(closed.map(|&key| Part::Cave(key.into()))).collect()
    }
}
