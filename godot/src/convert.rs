//! Between Godot's types and the core's, and between world space and a terrain's own.

use belvedere_internal::grid::Rect;
use glam::{DAffine3, DMat3, DVec2, DVec3, IVec2, Vec3Swizzles};
use godot::prelude::*;

pub fn dvec2(vector: Vector2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

pub fn dvec3(vector: Vector3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

pub fn vector3(vector: DVec3) -> Vector3 {
    Vector3::from_array(vector.as_vec3().to_array())
}

pub fn vector2(vector: DVec2) -> Vector2 {
    Vector2::from_array(vector.as_vec2().to_array())
}

pub fn ivec2(vector: Vector2i) -> IVec2 {
    IVec2::new(vector.x, vector.y)
}

pub fn vector2i(vector: IVec2) -> Vector2i {
    Vector2i::new(vector.x, vector.y)
}

pub fn rect(rect: Rect2i) -> Rect {
    Rect::sized(ivec2(rect.position), ivec2(rect.size))
}

pub fn rect2i(rect: Rect) -> Rect2i {
    Rect2i::new(vector2i(rect.min), vector2i(rect.size()))
}

pub fn strings(packed: &PackedStringArray) -> Vec<String> {
    packed.as_slice().iter().map(String::from).collect()
}

pub fn packed_strings(strings: &[String]) -> PackedStringArray {
    strings.iter().map(GString::from).collect()
}

/// The choice that an enum property stands for, or the first if it is out of range.
pub fn choice<T: Copy>(index: i32, choices: &[T]) -> T {
    *choices.get(index as usize).unwrap_or(&choices[0])
}

pub fn affine(transform: Transform3D) -> DAffine3 {
    let Transform3D { basis, origin } = transform;
    DAffine3::from_cols(dvec3(basis.col_a()), dvec3(basis.col_b()), dvec3(basis.col_c()), dvec3(origin))
}

pub fn transform(affine: DAffine3) -> Transform3D {
    let [a, b, c, origin] = affine.to_cols_array_2d().map(|column| vector3(column.into()));
    Transform3D::from_cols(a, b, c, origin)
}

/// Also outside the tree, where Godot will not give it.
pub fn world_transform(node: &Node3D) -> Transform3D {
    if node.is_inside_tree() {
        return node.get_global_transform();
    }
    parent_in_space(node).map_or(node.get_transform(), |parent| world_transform(&parent) * node.get_transform())
}

/// The node whose transform a node's own is relative to.
fn parent_in_space(node: &Node3D) -> Option<Gd<Node3D>> {
    node.get_parent().filter(|_| !node.is_set_as_top_level())?.try_cast().ok()
}

/// Finds where nodes stand as one node sees them.
///
/// It goes by their transforms below the ancestor that they share, and never through the world's. So moving that
/// ancestor, however far, changes no bit of the result.
pub struct Viewpoint {
    /// The node and each of its ancestors, with the node's frame in that one's space.
    frames: Vec<(InstanceId, Frame)>,
    in_world: Frame,
}

impl Viewpoint {
    pub fn of(node: &Gd<Node3D>) -> Self {
        let mut frames = Vec::new();
        let mut below = Vec::new();
        for ancestor in std::iter::successors(Some(node.clone()), |node| parent_in_space(node)) {
            frames.push((ancestor.instance_id(), Frame::at(compose(&below))));
            below.push(ancestor.get_transform());
        }
        Self { frames, in_world: Frame::of(node) }
    }

    pub fn space_of(&self, node: &Gd<Node3D>) -> DAffine3 {
        // Most nodes are children of one of the ancestors, which can be told without a cast.
        let frame_of = |id: InstanceId| self.frames.iter().find(|frame| frame.0 == id).map(|frame| &frame.1);
        let parents_frame = node.get_parent().and_then(|parent| frame_of(parent.instance_id_unchecked()));
        if let Some(frame) =
            parents_frame.filter(|_| frame_of(node.instance_id_unchecked()).is_none() && !node.is_set_as_top_level())
        {
            return frame.to_local * affine(node.get_transform());
        }
        let mut below = Vec::new();
        for ancestor in std::iter::successors(Some(node.clone()), |node| parent_in_space(node)) {
            if let Some(frame) = frame_of(ancestor.instance_id()) {
                return frame.to_local * affine(compose(&below));
            }
            below.push(ancestor.get_transform());
        }
        self.in_world.space_of(node)
    }
}

/// Multiplies transforms, given innermost first, in the order that the engine does.
fn compose(transforms: &[Transform3D]) -> Transform3D {
    transforms.iter().rev().copied().reduce(|outer, inner| outer * inner).unwrap_or(Transform3D::IDENTITY)
}

/// Where a terrain stands in the world.
#[derive(Clone, Copy)]
pub struct Frame {
    pub to_world: DAffine3,
    pub to_local: DAffine3,
}

impl Frame {
    pub fn of(node: &Node3D) -> Self {
        Self::at(world_transform(node))
    }

    #[inline]
    pub fn at(transform: Transform3D) -> Self {
        let to_world = affine(transform);
        if to_world.matrix3 == DMat3::IDENTITY {
            return Self { to_world, to_local: DAffine3::from_translation(-to_world.translation) };
        }
        let to_local = to_world.inverse();
        if to_local.is_finite() {
            Self { to_world, to_local }
        } else {
            Self { to_world: DAffine3::IDENTITY, to_local: DAffine3::IDENTITY }
        }
    }

    /// Whether a node is only moved, and turned about Y.
    pub fn is_upright(node: &Node3D) -> bool {
        let basis = affine(world_transform(node)).matrix3;
        let across = basis.x_axis.with_y(0.0).normalize_or_zero();
        basis.abs_diff_eq(DMat3::from_cols(across, DVec3::Y, across.cross(DVec3::Y)), 1e-4) && across != DVec3::ZERO
    }

    #[inline]
    pub fn local(&self, point: Vector3) -> DVec3 {
        self.to_local.transform_point3(dvec3(point))
    }

    /// A world point's place on the terrain. Its height does not count.
    #[inline]
    pub fn plan(&self, point: Vector3) -> DVec2 {
        self.local(Vector3::new(point.x, self.to_world.translation.y as f32, point.z)).xz()
    }

    #[inline]
    pub fn world(&self, point: DVec3) -> Vector3 {
        vector3(self.to_world.transform_point3(point))
    }

    /// The world's Y of a local height.
    #[inline]
    pub fn elevation(&self, at: DVec2, height: f32) -> f32 {
        self.world(DVec3::new(at.x, height.into(), at.y)).y
    }

    pub fn world_direction(&self, direction: DVec3) -> Vector3 {
        vector3(self.to_world.transform_vector3(direction).normalize_or_zero())
    }

    /// Another node's space as seen from the terrain's.
    pub fn space_of(&self, node: &Node3D) -> DAffine3 {
        self.to_local * affine(world_transform(node))
    }
}
