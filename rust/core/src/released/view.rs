//! What a renderer draws.

use super::terrain::{Change, Terrain};
use belvedere_internal::monitor::{Cancelled, Monitor};
use belvedere_internal::view::{self, Chunk, Layout, Mesh, Page, Paging, Viewer, Weight};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    /// At every sample, the normal's X and Z as bytes around 127, with mipmaps.
    Normals,
    /// At every pixel of the biome map, the blended sRGB colour and the main id as bytes, with mipmaps.
    Biomes,
    /// A named map as `f32`, without mipmaps.
    Map(String),
    /// These [`weights`](view::weights) of the texture slots as bytes, four to a plane, with mipmaps.
    Splat(Vec<Weight>),
}

impl Picture {
    fn current(&self) -> view::Picture {
        match self.clone() {
            Self::Normals => view::Picture::Normals,
            Self::Biomes => view::Picture::Biomes,
            Self::Map(name) => view::Picture::Map(name),
            Self::Splat(weights) => view::Picture::Splat(weights),
        }
    }
}

pub struct PictureUpdate {
    pub picture: Picture,
    pub paging: Paging,
    /// Whether every page is here, and the texture has to be made anew.
    pub is_new: bool,
    pub pages: Vec<Page>,
}

impl PictureUpdate {
    /// The released settings cannot ask for any newer kind of picture.
    fn released(update: view::PictureUpdate) -> Option<Self> {
        let picture = match update.picture {
            view::Picture::Normals => Picture::Normals,
            view::Picture::Biomes => Picture::Biomes,
            view::Picture::Map(name) => Picture::Map(name),
            view::Picture::Splat(weights) => Picture::Splat(weights),
            _ => return None,
        };
        Some(Self { picture, paging: update.paging, is_new: update.is_new, pages: update.pages })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ViewSettings {
    /// With none, the terrain is seen from high above its centre.
    pub viewers: Vec<Viewer>,
    /// Scales the reach of every ring. 1 and up.
    pub detail: f32,
    pub pictures: Vec<Picture>,
}

impl ViewSettings {
    fn current(&self) -> view::ViewSettings {
        let pictures = self.pictures.iter().map(Picture::current).collect();
        view::ViewSettings { viewers: self.viewers.clone(), detail: self.detail, pictures, occludes: false }
    }
}

/// Remembers what has been handed to a renderer.
#[derive(Clone)]
pub struct View {
    pub terrain: Arc<Terrain>,
    pub layout: Layout,
    current: view::View,
}

/// One mesh of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    Ground(Chunk),
    /// A chunk of the volume, which has one level of detail.
    Cave([i32; 3]),
}

/// The released inputs cannot ask for any newer kind of part.
fn released(part: view::Part) -> Option<Part> {
    match part {
        view::Part::Ground(chunk) => Some(Part::Ground(chunk)),
        view::Part::Cave(key) => Some(Part::Cave(key)),
        view::Part::Horizon(_) => None,
    }
}

pub struct Update {
    pub view: View,
    /// `None` when the terrain is the same one.
    pub change: Option<Change>,
    /// Those that are new or replaced.
    pub meshes: Vec<(Part, Mesh)>,
    pub removed: Vec<Part>,
    pub pictures: Vec<PictureUpdate>,
}

impl View {
    pub fn update(
        old: Option<&Self>,
        terrain: Arc<Terrain>,
        settings: &ViewSettings,
        monitor: &Monitor,
    ) -> Result<Update, Cancelled> {
        let view::Update { view, change, meshes, removed, pictures, .. } =
            view::View::update(old.map(|old| &old.current), terrain.current.clone(), &settings.current(), monitor)?;
        let change = change.map(|change| Change::released(change, old.map(|old| &*old.terrain), &terrain));
        let view = Self { terrain, layout: view.layout.clone(), current: view };
        let meshes = meshes.into_iter().filter_map(|(part, mesh)| Some((released(part)?, mesh))).collect();
        let removed = removed.into_iter().filter_map(released).collect();
        let pictures = pictures.into_iter().filter_map(PictureUpdate::released).collect();
        Ok(Update { view, change, meshes, removed, pictures })
    }

    /// Whether [`Self::update`] with these settings and the same terrain would change nothing.
    pub fn suits(&self, settings: &ViewSettings) -> bool {
        self.current.suits(&settings.current())
    }
}
