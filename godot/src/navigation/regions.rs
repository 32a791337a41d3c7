//! Owns one `NavigationRegion3D` for each tile.

use super::meshes;
use crate::aftermath;
use belvedere_internal::navigation::Polygons;
use glam::{DAffine3, IVec2};
use godot::classes::ClassDb;
use godot::classes::node::InternalMode;
use godot::prelude::*;
use rustc_hash::FxHashMap;

/// What every region is given.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Access {
    pub layers: u32,
    pub map: Option<Rid>,
}

impl Access {
    fn apply(self, region: &mut Gd<Node3D>) {
        region.set("navigation_layers", &self.layers.to_variant());
        if let Some(map) = self.map {
            region.call("set_navigation_map", &[map.to_variant()]);
        }
    }
}

#[derive(Default)]
pub struct Regions {
    /// It is internal and unowned, so the regions are never saved. It stands where the terrain does.
    holder: Option<Gd<Node3D>>,
    nodes: FxHashMap<IVec2, Gd<Node3D>>,
    access: Access,
}

impl Regions {
    /// Whether a user has freed any of the nodes.
    pub fn is_damaged(&self) -> bool {
        self.holder
            .as_ref()
            .is_some_and(|holder| !holder.is_instance_valid() || holder.get_child_count() as usize != self.nodes.len())
    }

    pub fn is_empty(&self) -> bool {
        self.holder.is_none()
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        if let Some(holder) = self.holder.take() {
            aftermath::free(holder);
        }
    }

    /// `place` is the terrain's, in the parent's space.
    pub fn follow(&mut self, place: Transform3D, access: Access) {
        if let Some(mut holder) = aftermath::alive(&self.holder).filter(|holder| holder.get_transform() != place) {
            holder.set_transform(place);
        }
        if std::mem::replace(&mut self.access, access) != access {
            self.nodes.values_mut().filter(|node| node.is_instance_valid()).for_each(|node| access.apply(node));
        }
    }

    pub fn nodes(&self) -> impl Iterator<Item = Gd<Node3D>> {
        self.nodes.values().filter(|node| node.is_instance_valid()).cloned()
    }

    /// Changes some tiles all at once, so that they still join.
    pub fn show(&mut self, tiles: &[(IVec2, Polygons)], parent: &Gd<Node3D>, place: Transform3D) {
        let holder = aftermath::alive(&self.holder).unwrap_or_else(|| {
            let mut holder = Node3D::new_alloc();
            holder.set_name("Generated");
            holder.set_transform(place);
            aftermath::attach(parent, &holder, InternalMode::BACK);
            self.holder.insert(holder).clone()
        });
        for (key, polygons) in tiles {
            let known = self.nodes.remove(key).filter(Gd::is_instance_valid);
            if polygons.polygons.is_empty() {
                if let Some(region) = known {
                    aftermath::free(region);
                }
                continue;
            }
            let mut region = known.unwrap_or_else(|| self.new_region(&holder));
            region.set("navigation_mesh", &mesh_of(polygons).to_variant());
            self.nodes.insert(*key, region);
        }
    }

    fn new_region(&self, holder: &Gd<Node3D>) -> Gd<Node3D> {
        let mut region: Gd<Node3D> = ClassDb::singleton().instantiate("NavigationRegion3D").to();
        // Tiles share their vertices. Joining by nearness compares every free edge of a map with every other.
        region.set("use_edge_connections", &false.to_variant());
        // Since Godot 4.5 a region takes its mesh in on a thread, and can miss another that it is given meanwhile.
        const SET_ASYNC: &str = "region_set_use_async_iterations";
        let server = godot::classes::Engine::singleton().get_singleton("NavigationServer3D");
        if let Some(mut server) = server.filter(|server| server.has_method(SET_ASYNC)) {
            server.call(SET_ASYNC, &[region.call("get_rid", &[]), false.to_variant()]);
        }
        self.access.apply(&mut region);
        aftermath::attach(holder, &region, InternalMode::DISABLED);
        if crate::editor::is_running() {
            // The editor draws a region only if it has an owner.
            region.set_deferred("owner", &holder.to_variant());
        }
        region
    }
}

fn mesh_of(polygons: &Polygons) -> Gd<Resource> {
    let mut mesh = meshes::new_mesh();
    // The engine warns of a mesh whose cells are not those of its map.
    let project = godot::classes::ProjectSettings::singleton();
    for property in ["cell_size", "cell_height"] {
        mesh.set(property, &project.get_setting(&format!("navigation/3d/default_{property}")));
    }
    meshes::fill(&mut mesh, polygons, DAffine3::IDENTITY);
    mesh
}
