//! Hands the engine the surface that it culls by.

use crate::aftermath;
use belvedere_internal::view::Occluder;
use godot::classes::node::InternalMode;
use godot::classes::{ArrayOccluder3D, OccluderInstance3D};
use godot::prelude::*;

fn resource(occluder: &Occluder) -> Gd<ArrayOccluder3D> {
    let vertices: Vec<_> = occluder.vertices.iter().map(|vertex| Vector3::from_array(vertex.to_array())).collect();
    let mut resource = ArrayOccluder3D::new_gd();
    resource.set_arrays(&vertices.into(), &bytemuck::cast_slice::<_, i32>(&occluder.indices).into());
    resource
}

pub fn node(occluder: &Occluder) -> Gd<OccluderInstance3D> {
    let mut node = OccluderInstance3D::new_alloc();
    node.set_name("Occluder");
    node.set_occluder(&resource(occluder));
    node
}

/// The occluder of the meshes that are being drawn.
#[derive(Default)]
pub struct LiveOccluder(Option<Gd<OccluderInstance3D>>);

impl LiveOccluder {
    /// Returns whether a user has freed it.
    pub fn forget_freed(&mut self) -> bool {
        self.0.take_if(|node| !node.is_instance_valid()).is_some()
    }

    pub fn show(&mut self, holder: &Gd<Node3D>, occluder: Option<&Occluder>) {
        match (aftermath::alive(&self.0), occluder) {
            (Some(mut known), Some(occluder)) => known.set_occluder(&resource(occluder)),
            (None, Some(occluder)) => aftermath::attach(holder, self.0.insert(node(occluder)), InternalMode::DISABLED),
            (_, None) => {
                if let Some(occluder) = self.0.take() {
                    aftermath::free(occluder);
                }
            }
        }
    }
}
