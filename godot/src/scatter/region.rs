//! The nodes that draw one region's props and collide for them.

use crate::scatter_item::Parts;
use belvedere_internal::scatter::Prop;
use glam::{Affine3A, Vec3};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{MultiMesh, MultiMeshInstance3D, StaticBody3D};
use godot::prelude::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Look {
    /// From the camera to a region's centre, or 0 for no limit.
    pub range: f32,
    pub shadows: i32,
    pub collision_layer: Option<u32>,
}

pub fn transform(affine: Affine3A) -> Transform3D {
    let [a, b, c, origin] = affine.to_cols_array_2d().map(Vector3::from_array);
    Transform3D::from_cols(a, b, c, origin)
}

pub fn affine(transform: Transform3D) -> Affine3A {
    let Transform3D { basis, origin } = transform;
    Affine3A::from_cols_array_2d(&[basis.col_a(), basis.col_b(), basis.col_c(), origin].map(|column| column.to_array()))
}

/// `None` when there is nothing to draw.
pub fn build(props: &[Prop], items: &[Parts], look: Look) -> Option<Gd<Node3D>> {
    let mut nodes: Vec<Gd<Node3D>> = Vec::new();
    for (item, parts) in (0..).zip(items) {
        let transforms: Vec<_> = props.iter().filter(|prop| prop.item == item).map(|prop| prop.transform).collect();
        if transforms.is_empty() {
            continue;
        }
        for (mesh, material, place) in &parts.meshes {
            let place = affine(*place);
            let rows = |prop: &Affine3A| {
                let [a, b, c, origin] = (*prop * place).to_cols_array_2d();
                [0, 1, 2].map(|row| [a[row], b[row], c[row], origin[row]])
            };
            let mut batch = MultiMesh::new_gd();
            let mut node = MultiMeshInstance3D::new_alloc();
            batch.set_transform_format(TransformFormat::TRANSFORM_3D);
            batch.set_mesh(mesh);
            batch.set_instance_count(transforms.len() as i32);
            batch.set_buffer(&transforms.iter().map(rows).collect::<Vec<_>>().as_flattened().as_flattened().into());
            node.set_multimesh(&batch);
            node.set_material_override(material.as_ref());
            node.set_visibility_range_end(look.range);
            node.set_cast_shadows_setting(
                ShadowCastingSetting::try_from_ord(look.shadows).unwrap_or(ShadowCastingSetting::ON),
            );
            nodes.push(node.upcast());
        }
        nodes.extend(look.collision_layer.map(|layer| body(&transforms, parts, layer).upcast()));
    }
    let mut holder = (!nodes.is_empty()).then(Node3D::new_alloc)?;
    for node in nodes.iter() {
        holder.add_child(node);
    }
    Some(holder)
}

fn body(props: &[Affine3A], parts: &Parts, layer: u32) -> Gd<StaticBody3D> {
    let mut body = StaticBody3D::new_alloc();
    body.set_collision_layer(layer);
    for prop in props {
        // Shapes can only be scaled evenly, so they take the prop's width.
        let even = *prop
            * Affine3A::from_scale(Vec3::new(
                1.0,
                prop.x_axis.length() / prop.y_axis.length(),
                prop.x_axis.length() / prop.z_axis.length(),
            ));
        for (shape, place) in &parts.shapes {
            let itself = body.clone();
            let owner = body.create_shape_owner(&itself);
            body.shape_owner_set_transform(owner, transform(even) * *place);
            body.shape_owner_add_shape(owner, shape);
        }
    }
    body
}
