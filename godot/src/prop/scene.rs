//! Reads the meshes and the shapes of a scene as they would be if it were placed by hand.

use super::{BodyKind, Model, Piece, Properties, Solid};
use crate::convert::world_transform;
use belvedere_internal::model::diagnostic::Code;
use godot::classes::{
    ClassDb, CollisionObject3D, CollisionShape3D, GeometryInstance3D, Material, MeshInstance3D, Shape3D,
};
use godot::prelude::*;

/// These go from a mesh's node to the nodes that draw it.
const PROPERTIES: [&str; 9] = [
    "layers",
    "material_overlay",
    "transparency",
    "lod_bias",
    "gi_mode",
    "extra_cull_margin",
    "ignore_occlusion_culling",
    "sorting_offset",
    "sorting_use_aabb_center",
];
const RANGE_PROPERTIES: [&str; 3] =
    ["visibility_range_begin_margin", "visibility_range_end_margin", "visibility_range_fade_mode"];
/// Nodes of these classes do something that a batch cannot, even when they are hidden.
const ACTIVE_CLASSES: [&str; 6] =
    ["AnimationMixer", "Area3D", "AudioStreamPlayer3D", "CharacterBody3D", "RigidBody3D", "Skeleton3D"];
/// The most nodes that a message names.
const MOST_NAMED: usize = 4;

/// What a node takes from its parents.
#[derive(Clone, Copy)]
struct Inherited {
    is_visible: bool,
    named_level: Option<u32>,
    /// Where a visibility parent takes over.
    end: f32,
}

struct Reader<'a> {
    model: &'a mut Model,
    has_shapes: bool,
    holds_terrain: bool,
    left_out: Vec<String>,
}

/// Returns whether the scene has any shapes, even disabled ones.
pub fn read(scene: &Gd<PackedScene>, model: &mut Model) -> bool {
    let mut reader = Reader { model, has_shapes: false, holds_terrain: false, left_out: Vec::new() };
    if let Some(root) = scene.can_instantiate().then(|| scene.instantiate()).flatten() {
        // Placing a scene by hand moves its root, and leaves that turned and scaled as it was.
        if let Ok(mut root) = root.clone().try_cast::<Node3D>() {
            root.set_position(Vector3::ZERO);
            reader.model.root = root.get_basis();
        }
        reader.visit(&root, Inherited { is_visible: true, named_level: None, end: f32::INFINITY });
        root.free();
    }
    reader.report();
    reader.has_shapes
}

/// Returns the number after "LOD" in a name.
fn level_in(name: &str) -> Option<u32> {
    let name = name.to_lowercase();
    let after = name.rsplit_once("lod")?.1.trim_start_matches(['_', '-', ' ']);
    after.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

fn changed_properties(node: &Gd<MeshInstance3D>, names: &[&str]) -> Properties {
    let default = |name: &str| ClassDb::singleton().class_get_property_default_value("MeshInstance3D", name);
    names.iter().filter(|&&name| node.get(name) != default(name)).map(|&name| (name.into(), node.get(name))).collect()
}

fn instance_parameters(node: &Gd<MeshInstance3D>) -> Properties {
    let names =
        node.get_property_list().iter_shared().map(|info| info.get_or_nil("name").to_string()).collect::<Vec<_>>();
    let parameters = names.iter().filter(|name| name.starts_with("instance_shader_parameters/"));
    parameters.map(|name| (StringName::from(name), node.get(name))).collect()
}

impl Reader<'_> {
    fn visit(&mut self, node: &Gd<Node>, from_parent: Inherited) {
        if node.is_class("TerrainGenerator") || node.is_class("TerrainScatter") {
            self.holds_terrain = true;
            return;
        }
        let mut inherited = Inherited {
            named_level: level_in(&node.get_name().to_string()).or(from_parent.named_level),
            ..from_parent
        };
        match node.clone().try_cast::<Node3D>() {
            Ok(spatial) => {
                inherited.is_visible &= spatial.is_visible();
                let path = Some(spatial.get_visibility_parent()).filter(|path| !path.is_empty());
                let stand_in = path.and_then(|path| spatial.try_get_node_as::<GeometryInstance3D>(&path));
                inherited.end = stand_in.map_or(inherited.end, |stand_in| stand_in.get_visibility_range_begin());
            }
            // Visibility is not handed down through a node that is not in space.
            Err(_) => inherited.is_visible = true,
        }
        if let Ok(drawn) = node.clone().try_cast::<MeshInstance3D>() {
            self.model.pieces.extend(piece(&drawn, inherited));
        } else if node.is_class("CollisionShape3D") || node.is_class("CollisionPolygon3D") {
            self.add_solids(&node.clone().cast());
        } else if inherited.is_visible && node.is_class("VisualInstance3D")
            || ACTIVE_CLASSES.iter().any(|&class| node.is_class(class))
        {
            self.left_out.push(format!("{} ({})", node.get_name(), node.get_class()));
        }
        for child in node.get_children().iter_shared() {
            self.visit(&child, inherited);
        }
    }

    fn add_solids(&mut self, node: &Gd<Node3D>) {
        let body = node.get_parent().and_then(|parent| parent.try_cast::<CollisionObject3D>().ok());
        if body.as_ref().is_some_and(|body| body.is_class("Area3D")) {
            return;
        }
        self.has_shapes = true;
        if node.get("disabled").booleanize() {
            return;
        }
        let kind = body.as_ref().map_or_else(BodyKind::default, |body| BodyKind {
            layer: Some(body.get_collision_layer()).filter(|&layer| layer != 1),
            material: body.get("physics_material_override").try_to().ok(),
        });
        let shapes = match node.clone().try_cast::<CollisionShape3D>() {
            Ok(solid) => solid.get_shape().into_iter().collect(),
            Err(polygon) => body.map(|body| shapes_of_owner(&body, polygon.instance_id())).unwrap_or_default(),
        };
        let place = world_transform(node);
        self.model.solids.extend(shapes.into_iter().map(|shape| Solid { shape, place, kind: kind.clone() }));
    }

    fn report(&mut self) {
        let mut say = |message: String| self.model.problems.push((Code::BadProp, message));
        if self.holds_terrain {
            say("has a terrain or a scatter in its scene, which would place props without end, so that is left out. Choose \
                 the scene of one prop"
                .into());
        }
        if !self.left_out.is_empty() {
            let more = self.left_out.len().saturating_sub(MOST_NAMED);
            let rest = if more > 0 { format!(" and {more} more") } else { String::new() };
            let names = self.left_out[..self.left_out.len() - more].join(", ");
            say(format!(
                "has nodes that cannot be batched, and that work only on a promoted prop: {names}{rest}. Make meshes of \
                 those that should show, or take them out"
            ));
        } else if self.model.pieces.is_empty() && !self.has_shapes && !self.holds_terrain {
            say("has no visible mesh and no shape in its scene, so nothing shows. Add a MeshInstance3D to it".into());
        }
    }
}

fn piece(drawn: &Gd<MeshInstance3D>, inherited: Inherited) -> Option<Piece> {
    let mesh = drawn.get_mesh().filter(|_| inherited.is_visible)?;
    let end = Some(drawn.get_visibility_range_end()).filter(|&end| end > 0.0).unwrap_or(f32::INFINITY);
    let piece = Piece {
        material: drawn.get_material_override(),
        place: world_transform(drawn),
        range: [drawn.get_visibility_range_begin(), end.min(inherited.end)],
        named_level: inherited.named_level,
        shadows: drawn.get_cast_shadows_setting(),
        properties: [changed_properties(drawn, &PROPERTIES), instance_parameters(drawn)].concat(),
        range_properties: changed_properties(drawn, &RANGE_PROPERTIES),
        ..Piece::of_mesh(mesh)
    };
    let of_surface = |surface: i32| -> Option<Gd<Material>> { drawn.get_active_material(surface) };
    let materials = (0..piece.mesh.get_surface_count()).map(of_surface).collect();
    (piece.range[0] < piece.range[1]).then(|| piece.with_materials(materials))
}

/// A polygon's shapes are only to be had from its body.
fn shapes_of_owner(body: &Gd<CollisionObject3D>, node: InstanceId) -> Vec<Gd<Shape3D>> {
    let owners = body.clone().get_shape_owners().to_vec().into_iter().map(|owner| owner as u32);
    let of_node =
        owners.filter(|&owner| body.shape_owner_get_owner(owner).is_some_and(|object| object.instance_id() == node));
    let shapes = |owner: u32| {
        (0..body.shape_owner_get_shape_count(owner)).filter_map(move |index| body.shape_owner_get_shape(owner, index))
    };
    of_node.flat_map(shapes).collect()
}
