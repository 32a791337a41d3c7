//! Reads settings from the engine's navigation meshes, and writes polygons to them.
//!
//! The navigation classes are called by name, as gdext counts them experimental and leaves them out.

use crate::convert::{dvec3, vector3};
use belvedere_internal::geometry::Area;
use belvedere_internal::grid::{Lattice, Rect};
use belvedere_internal::navigation::{Agent, Polygons, Settings};
use glam::{DAffine3, Vec3Swizzles};
use godot::classes::ClassDb;
use godot::prelude::*;

pub fn new_mesh() -> Gd<Resource> {
    ClassDb::singleton().instantiate("NavigationMesh").to()
}

fn number(mesh: &Gd<Resource>, property: &str) -> f32 {
    mesh.get(property).try_to().unwrap_or_default()
}

/// `samples` are the most that may be covered. `space` is the mesh's own, as the terrain sees it.
pub fn settings(mesh: &Gd<Resource>, lattice: &Lattice, samples: Rect, space: DAffine3, wading_depth: f32) -> Settings {
    Settings {
        agent: Agent {
            radius: number(mesh, "agent_radius").max(0.0),
            height: number(mesh, "agent_height").max(0.0),
            max_climb: number(mesh, "agent_max_climb").max(0.0),
            max_slope_degrees: number(mesh, "agent_max_slope").max(0.0),
            wading_depth,
        },
        cell_size: number(mesh, "cell_size").max(0.0),
        least_island: number(mesh, "region_min_size").max(0.0),
        samples: baking_area(mesh, space).map_or(samples, |area| lattice.cover(area.low, area.high).intersect(samples)),
    }
}

/// Returns the mesh's Baking AABB less its border, in the terrain's space, if it has one.
fn baking_area(mesh: &Gd<Resource>, space: DAffine3) -> Option<Area> {
    let mut bounds = mesh.get("filter_baking_aabb").try_to::<Aabb>().ok().filter(|bounds| bounds.has_volume())?;
    bounds.position += mesh.get("filter_baking_aabb_offset").try_to::<Vector3>().ok()?;
    let corners = (0..8).map(|corner| space.transform_point3(dvec3(bounds.get_corner(corner))).xz());
    Some(Area::around(corners).grow(-f64::from(number(mesh, "border_size"))))
}

/// Replaces a mesh's polygons. `to_mesh` takes the terrain's space to the mesh's.
pub fn fill(mesh: &mut Gd<Resource>, polygons: &Polygons, to_mesh: DAffine3) {
    let vertices = polygons.vertices.iter().map(|vertex| vector3(to_mesh.transform_point3(vertex.as_dvec3())));
    let indexes = |polygon: &Vec<u32>| PackedInt32Array::from(bytemuck::cast_slice::<_, i32>(polygon)).to_variant();
    mesh.set("vertices", &PackedVector3Array::from(vertices.collect::<Vec<_>>()).to_variant());
    mesh.set("polygons", &polygons.polygons.iter().map(indexes).collect::<VarArray>().to_variant());
}
