//! Reads the user's own meshes, colliders and obstacles, as the engine's baker would.

use super::meshes;
use crate::convert::dvec3;
use belvedere_internal::navigation::{Extras, Obstruction};
use glam::{DAffine3, DVec3, Vec3, Vec3Swizzles};
use godot::classes::{ClassDb, Engine};
use godot::prelude::*;

/// The nodes are in this group while the engine reads them.
const GROUP: &str = "_belvedere_navigation_source";
/// The properties of a mesh that say what is read of each node.
pub const GEOMETRY_SETTINGS: [&str; 2] = ["geometry_parsed_geometry_type", "geometry_collision_mask"];
/// The values of `NavigationMesh.SourceGeometryMode`.
const ROOT_NODE_CHILDREN: i32 = 0;
const GROUPS_EXPLICIT: i32 = 2;

/// Returns the nodes that a mesh's settings choose. Internal nodes are left out, and so all that a terrain has made.
pub fn nodes(settings: &Gd<Resource>, root: &Gd<Node3D>) -> Vec<Gd<Node>> {
    if !root.is_inside_tree() {
        return Vec::new();
    }
    let mode = settings.get("geometry_source_geometry_mode").try_to().unwrap_or(ROOT_NODE_CHILDREN);
    let group = settings.get("geometry_source_group_name").try_to::<StringName>().unwrap_or_default();
    let first =
        if mode == ROOT_NODE_CHILDREN { root.get_children() } else { root.get_tree().get_nodes_in_group(&group) };
    let mut nodes: Vec<_> = first.iter_shared().collect();
    let mut next = 0;
    while mode != GROUPS_EXPLICIT && next < nodes.len() {
        let children = nodes[next].get_children();
        nodes.extend(children.iter_shared());
        next += 1;
    }
    nodes
}

/// `space` is the root's own, as the terrain sees it.
pub fn read(settings: &Gd<Resource>, root: &Gd<Node3D>, space: DAffine3) -> Extras {
    let Some(mut source) = parse(settings, root) else { return Extras::default() };
    let place = |point: DVec3| space.transform_point3(point).as_vec3();
    let numbers: PackedFloat32Array = source.call("get_vertices", &[]).try_to().unwrap_or_default();
    let indices: PackedInt32Array = source.call("get_indices", &[]).try_to().unwrap_or_default();
    let vertices: Vec<_> = points(&numbers).map(place).collect();
    // The engine has turned its triangles counter-clockwise, for its own baker.
    let triangle = |&[a, b, c]: &[i32; 3]| [a, c, b].map(|index| vertices[index as usize]);
    let obstruction = |described: Variant| {
        let described = described.try_to::<VarDictionary>().ok()?;
        let number = |key: &str| described.get_or_nil(key).try_to::<f32>().ok();
        let foot = place(dvec3(Vector3::UP * number("elevation")?)).y;
        let corners = described.get_or_nil("vertices").try_to().ok()?;
        Some(Obstruction {
            outline: points(&corners).map(|corner| place(corner).xz()).collect(),
            heights: [foot, foot + number("height")?],
            is_exact: described.get_or_nil("carve").booleanize(),
        })
    };
    let obstructions: VarArray = source.call("get_projected_obstructions", &[]).try_to().unwrap_or_default();
    Extras {
        triangles: indices.as_slice().as_chunks().0.iter().map(triangle).collect(),
        obstructions: obstructions.iter_shared().filter_map(obstruction).collect(),
    }
}

fn points(numbers: &PackedFloat32Array) -> impl Iterator<Item = DVec3> {
    numbers.as_slice().as_chunks().0.iter().map(|&point| Vec3::from_array(point).as_dvec3())
}

/// Returns a `NavigationMeshSourceGeometryData3D` in the root's space, or `None` if there are no nodes.
fn parse(settings: &Gd<Resource>, root: &Gd<Node3D>) -> Option<Gd<Resource>> {
    let mut nodes = Some(nodes(settings, root)).filter(|nodes| !nodes.is_empty())?;
    let mut server = Engine::singleton().get_singleton("NavigationServer3D")?;
    let mut chooser = meshes::new_mesh();
    for property in GEOMETRY_SETTINGS {
        chooser.set(property, &settings.get(property));
    }
    chooser.set("geometry_source_geometry_mode", &GROUPS_EXPLICIT.to_variant());
    chooser.set("geometry_source_group_name", &GROUP.to_variant());
    let source = ClassDb::singleton().instantiate("NavigationMeshSourceGeometryData3D");
    nodes.iter_mut().for_each(|node| node.add_to_group(GROUP));
    server.call("parse_source_geometry_data", &[chooser.to_variant(), source.clone(), root.to_variant()]);
    nodes.iter_mut().filter(|node| node.is_instance_valid()).for_each(|node| node.remove_from_group(GROUP));
    source.try_to().ok()
}
