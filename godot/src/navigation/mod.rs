//! The `TerrainNavigation` node: its properties and its methods.

mod baking;
mod extras;
mod meshes;
mod order;
mod regions;
mod runtime;

pub use order::bake_into;

use crate::generator::TerrainGenerator;
use crate::{aftermath, feature, threads, workers};
use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::global::Error;
use godot::prelude::*;

/// Keeps a navigation mesh on a terrain of any size, with its caves, tunnels and bridges, and around its props.
///
/// It is baked in the background, in tiles that join, nearest to the viewers first. After a change only the tiles there
/// are baked again. Meshes, static bodies and [NavigationObstacle3D] nodes under this node are baked with the ground.
/// Nothing baked is saved with the scene: [method build_mesh] gives a mesh to keep.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TerrainNavigation {
    /// The terrain that it covers. When empty, the nearest one above it in the scene tree.
    #[export]
    #[var(get, set, hint = NODE_TYPE, hint_string = "TerrainGenerator")]
    terrain: Option<Gd<Node3D>>,
    /// A [NavigationMesh] that is only read. Its Agents, Geometry, Cell Size, Region Min Size and Baking AABB apply. When
    /// empty, the engine's defaults do.
    #[export]
    #[var(hint = RESOURCE_TYPE, hint_string = "NavigationMesh")]
    settings: Option<Gd<Resource>>,
    /// Bakes whenever the terrain, its props, the settings or the nodes under this one change. When off, only
    /// [method bake] and [method bake_async] do.
    #[export]
    #[init(val = true)]
    auto_bake: bool,
    /// Whether the tiles are on the navigation map. They are baked either way.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// As [member NavigationRegion3D.navigation_layers].
    #[export(flags_3d_navigation)]
    #[init(val = 1)]
    navigation_layers: u32,

    map: Option<Rid>,
    runtime: runtime::Runtime,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TerrainNavigation {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what != Node3DNotification::READY {
            return;
        }
        let Some(mut tree) = Engine::singleton().get_main_loop() else { return };
        let handler = self.base().callable("_tick");
        if !tree.is_connected("process_frame", &handler) {
            tree.connect("process_frame", &handler);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        feature::warnings(self.get_target().map(Gd::upcast))
    }
}

#[godot_api]
impl TerrainNavigation {
    /// Emitted as tiles are baked in the background.
    #[signal]
    fn progress(fraction: f64);

    /// Emitted when every tile is current. The [NavigationServer3D] takes them in over the next physics frames.
    #[signal]
    fn baked();

    /// Bakes all that has changed and waits, building the terrain first if it has never been built.
    #[func(gd_self)]
    fn bake(this: Gd<Self>) -> Error {
        let Some(terrain) = this.bind().get_target() else {
            godot_error!("There is no terrain to bake. Put this node under a TerrainGenerator, or set its terrain.");
            return Error::ERR_UNCONFIGURED;
        };
        if threads::refuses(this.upcast_ref(), "bake") || threads::refuses(terrain.upcast_ref(), "bake") {
            return Error::ERR_UNAVAILABLE;
        }
        if terrain.bind().terrain().is_none() {
            TerrainGenerator::generate(terrain.clone());
        }
        Self::bake_now(&this, &terrain).map_or(Error::ERR_UNCONFIGURED, |()| Error::OK)
    }

    /// Bakes all that has changed in the background, once the terrain is built and its props are placed. It also reads the
    /// nodes under this one again, which is needed after a change to a mesh or a shape of theirs.
    #[func]
    fn bake_async(&mut self) {
        self.runtime.request();
    }

    /// Stops a bake in the background. The tiles that are done stay.
    #[func]
    fn cancel_bake(&mut self) {
        self.runtime.cancel();
    }

    /// Whether a bake is under way, and [signal baked] is still to come.
    #[func]
    fn is_baking(&self) -> bool {
        self.runtime.is_busy()
    }

    /// Returns the tiles as one new [NavigationMesh] in this node's space, with [member settings], or null before any bake.
    #[func]
    fn build_mesh(&self) -> Option<Gd<Resource>> {
        let navigation = self.runtime.baking.current.as_ref()?;
        let space = order::space_of(&self.base().clone(), &self.get_target()?);
        let mut mesh = self.read_settings().duplicate_resource();
        meshes::fill(&mut mesh, &workers::run(|| navigation.whole()), space.inverse());
        Some(mesh)
    }

    /// Returns the [NavigationRegion3D] of each tile that has any walkable ground. They are internal.
    #[func]
    fn get_regions(&self) -> Array<Gd<Node3D>> {
        self.runtime.regions.nodes().collect()
    }

    /// Puts the tiles on a map of their own, as for agents of another size. An empty [RID] is the world's map.
    #[func]
    fn set_navigation_map(&mut self, map: Rid) {
        self.map = Some(map);
    }

    /// Returns [member terrain].
    #[func]
    fn get_terrain(&self) -> Option<Gd<Node3D>> {
        aftermath::alive(&self.terrain)
    }

    /// Sets [member terrain].
    #[func]
    fn set_terrain(&mut self, terrain: Option<Gd<Node3D>>) {
        self.terrain = terrain;
        self.base_mut().update_configuration_warnings();
    }

    /// Returns the terrain that it covers, or null.
    #[func]
    fn get_target(&self) -> Option<Gd<TerrainGenerator>> {
        feature::target_of(&self.base(), self.get_terrain())?.try_cast().ok()
    }

    /// Internal: one frame's work.
    #[func(gd_self)]
    fn _tick(this: Gd<Self>) {
        if threads::is_main() && this.is_inside_tree() {
            Self::advance(&this);
        }
    }
}

impl TerrainNavigation {
    fn read_settings(&self) -> Gd<Resource> {
        self.settings.clone().filter(|mesh| mesh.is_class("NavigationMesh")).unwrap_or_else(meshes::new_mesh)
    }
}
