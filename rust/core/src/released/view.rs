//! What a renderer draws.

use super::terrain::{Change, Terrain};
use belvedere_internal::monitor::{Cancelled, Monitor};
use belvedere_internal::view::{self, Layout, Mesh, Part, PictureUpdate, ViewSettings};
use std::sync::Arc;

/// Remembers what has been handed to a renderer.
#[derive(Clone)]
pub struct View {
    pub terrain: Arc<Terrain>,
    pub layout: Layout,
    current: view::View,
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
        Ok(Update { view, change, meshes, removed, pictures })
    }

    /// Whether [`Self::update`] with these settings and the same terrain would change nothing.
    pub fn suits(&self, settings: &ViewSettings) -> bool {
        self.current.suits(settings)
    }
}
