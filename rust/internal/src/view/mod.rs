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
mod update;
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

use crate::query::Change;
use crate::structures::Structures;
use crate::terrain::Terrain;
use refine::Refinement;
use std::collections::BTreeMap;
use std::sync::Arc;
use structures::{Outlook, ShownStructures};

/// The greatest [`ViewSettings::detail`] that counts.
const MOST_DETAIL: f32 = 8.0;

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
    /// Returns the factor on the reach of every ring, and of every level of the structures.
    fn reach_scale(&self) -> f64 {
        self.detail.max(1.0).min(MOST_DETAIL).into()
    }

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
    /// Returns what lies inside the ground as this view draws it, if its settings asked for that.
    pub fn occluder(&self) -> Option<Occluder> {
        Some(Occluder::of(self.undersides.as_ref()?.values().map(Arc::as_ref), &self.terrain))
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
            && self.shown.suit(&Outlook::new(&layout.viewers, settings.reach_scale()))
            && (layout == self.layout || layout.reach == self.layout.reach && layout.chunks() == self.chunks)
    }
}
