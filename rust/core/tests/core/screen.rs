//! A stand-in for the part of a renderer that keeps meshes and textures.

use belvedere_core::Terrain;
use belvedere_core::glam::dvec2;
use belvedere_core::monitor::Monitor;
use belvedere_core::view::{Mesh, Part, Picture, View, ViewSettings, Viewer};
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a renderer holds after applying every update.
#[derive(Default)]
pub struct Screen {
    view: Option<View>,
    pub meshes: BTreeMap<Part, Mesh>,
    pub pages: BTreeMap<String, BTreeMap<usize, Vec<u8>>>,
}

impl Screen {
    pub fn of(terrain: &Arc<Terrain>, viewers: &[Viewer]) -> Self {
        let mut screen = Self::default();
        screen.show(terrain, viewers);
        screen
    }

    pub fn show(&mut self, terrain: &Arc<Terrain>, viewers: &[Viewer]) -> usize {
        let pictures = vec![Picture::Normals, Picture::Biomes, Picture::Map("cut_fill".into())];
        let settings = ViewSettings { viewers: viewers.into(), detail: 1.0, pictures };
        let update = View::update(self.view.as_ref(), terrain.clone(), &settings, &Monitor::default()).unwrap();
        assert!(update.view.suits(&settings));
        let count = update.meshes.len();
        self.meshes.retain(|chunk, _| !update.removed.contains(chunk));
        self.meshes.extend(update.meshes);
        for picture in update.pictures {
            let pages = self.pages.entry(format!("{:?}", picture.picture)).or_default();
            pages.retain(|_, _| !picture.is_new);
            pages.extend(picture.pages.into_iter().map(|page| (page.index, page.bytes)));
        }
        self.view = Some(update.view);
        count
    }

    /// Each as its mesh and three vertices of it.
    pub fn triangles(&self) -> impl Iterator<Item = (&Mesh, [usize; 3])> {
        self.meshes
            .values()
            .flat_map(|mesh| mesh.indices.chunks(3).map(move |corners| (mesh, [0, 1, 2].map(|i| corners[i] as usize))))
    }
}

pub fn any_viewers(reach: f64) -> impl Strategy<Value = Vec<Viewer>> {
    let viewer = (-reach..reach, -reach..reach, 0.0..reach * 0.3)
        .prop_map(|(x, z, altitude)| Viewer { position: dvec2(x, z), altitude });
    prop::collection::vec(viewer, 0..3)
}
