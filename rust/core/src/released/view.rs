//! What a renderer draws.

use super::terrain::{Change, Terrain};
use belvedere_internal::monitor::{Cancelled, Monitor};
use belvedere_internal::view::{self, Chunk, Layout, Mesh, PictureUpdate, ViewSettings};
use std::sync::Arc;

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
            view::View::update(old.map(|old| &old.current), terrain.current.clone(), settings, monitor)?;
        let change = change.map(|change| Change::released(change, old.map(|old| &*old.terrain), &terrain));
        let view = Self { terrain, layout: view.layout.clone(), current: view };
        let meshes = meshes.into_iter().filter_map(|(part, mesh)| Some((released(part)?, mesh))).collect();
        let removed = removed.into_iter().filter_map(released).collect();
        Ok(Update { view, change, meshes, removed, pictures })
    }

    /// Whether [`Self::update`] with these settings and the same terrain would change nothing.
    pub fn suits(&self, settings: &ViewSettings) -> bool {
        self.current.suits(settings)
    }
}
