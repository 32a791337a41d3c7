//! What one bake is made from, as it is read from the scene on the main thread.

use super::{extras, meshes};
use crate::convert::Viewpoint;
use crate::generator::TerrainGenerator;
use crate::generator::structures::model_triangles;
use crate::scatter::{Listing, TerrainScatter};
use crate::workers;
use belvedere_internal::grid::Rect;
use belvedere_internal::monitor::Monitor;
use belvedere_internal::navigation::{Extras, Navigation, Scene, Settings, Sources};
use glam::DAffine3;
use godot::prelude::*;
use std::sync::Arc;

#[derive(Clone)]
pub struct Order {
    sources: Sources,
    obstacles: Vec<Listing>,
}

/// Returns a node's space, as a terrain sees it.
pub fn space_of(node: &Gd<Node3D>, terrain: &Gd<TerrainGenerator>) -> DAffine3 {
    Viewpoint::of(&terrain.clone().upcast()).space_of(node)
}

/// Returns `None` for a terrain that is not built. `space` is the mesh's own, as the terrain sees it.
pub fn settings(mesh: &Gd<Resource>, terrain: &TerrainGenerator, samples: Rect, space: DAffine3) -> Option<Settings> {
    Some(meshes::settings(mesh, terrain.terrain()?.lattice(), samples, space, terrain.wading_depth()))
}

impl Order {
    /// Returns `None` for a terrain that is not built. The styles' meshes are read again only if there is a new one.
    pub fn new(
        terrain: &TerrainGenerator,
        settings: Settings,
        extras: Arc<Extras>,
        mut obstacles: Vec<Listing>,
        last: Option<&Self>,
    ) -> Option<Self> {
        obstacles.retain(Listing::blocks_navigation);
        let view = terrain.shared_view()?;
        let meshes = terrain.style_assets();
        let known = last.map(|last| last.sources.models.clone());
        let models = known
            .filter(|known| meshes.iter().all(|mesh| known.contains_key(mesh)))
            .unwrap_or_else(|| Arc::new(meshes.into_iter().map(|mesh| (mesh, model_triangles(mesh))).collect()));
        let structures = view.structures().clone();
        Some(Self {
            sources: Sources { settings, terrain: view.terrain.clone(), structures, models, extras },
            obstacles,
        })
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.sources.settings == other.sources.settings
            && Arc::ptr_eq(&self.sources.terrain, &other.sources.terrain)
            && Arc::ptr_eq(&self.sources.extras, &other.sources.extras)
            && self.obstacles == other.obstacles
    }

    /// This goes through every prop, so it is for a worker.
    pub fn scene(self) -> Arc<Scene> {
        Arc::new(Scene::new(self.sources, self.obstacles.iter().flat_map(Listing::posts)))
    }
}

/// Bakes some samples of a terrain into a `NavigationRegion3D`, and waits. On `None`, the reason has been logged.
pub fn bake_into(mut region: Gd<Node3D>, terrain: &Gd<TerrainGenerator>, samples: Rect2i) -> Option<()> {
    let samples = crate::generator::api_maps::clipped(terrain.bind().built()?, samples)?;
    let obstacles = TerrainScatter::listings_on(terrain);
    if !region.is_instance_valid() || !terrain.is_instance_valid() {
        return None;
    }
    let mut mesh = region.get("navigation_mesh").try_to().unwrap_or_else(|_| meshes::new_mesh());
    let space = space_of(&region, terrain);
    let extras = Arc::new(extras::read(&mesh, &region, space));
    let settings = settings(&mesh, &terrain.bind(), samples, space)?;
    let order = Order::new(&terrain.bind(), settings, extras, obstacles, None)?;
    let bake = || Navigation::advance(None, order.scene(), &[], usize::MAX, &Monitor::default());
    let polygons = workers::run(|| bake().map(|step| step.navigation.whole())).ok()?;
    meshes::fill(&mut mesh, &polygons, space.inverse());
    region.set("navigation_mesh", &mesh.to_variant());
    mesh.emit_changed();
    Some(())
}
