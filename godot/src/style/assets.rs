//! The materials and meshes of styles. Workers know each only by its instance id.

use belvedere_internal::model::style::{Asset, Model};
use glam::Vec3;
use godot::classes::Mesh;
use godot::prelude::*;

/// Keeps them alive for as long as a build may name them.
#[derive(Clone, Default, PartialEq)]
pub struct Assets(Vec<Gd<Resource>>);

impl Assets {
    pub fn all(&self) -> impl Iterator<Item = Asset> {
        self.0.iter().map(|resource| Asset(resource.instance_id().to_i64()))
    }

    pub(super) fn hold<T: Inherits<Resource>>(&mut self, resource: &Option<Gd<T>>) -> Option<Asset> {
        let resource = resource.as_ref()?;
        self.0.push(resource.clone().upcast());
        Some(Asset(resource.instance_id().to_i64()))
    }

    /// Returns `None` for no mesh, or for one that has no size.
    pub(super) fn model(&mut self, mesh: &Option<Gd<Mesh>>) -> Option<Model> {
        let aabb = Some(mesh.as_ref()?.get_aabb()).filter(|aabb| aabb.is_finite() && aabb.has_surface())?;
        let bounds = [aabb.position, aabb.end()].map(|corner| Vec3::from(corner.to_array()));
        Some(Model { mesh: self.hold(mesh)?, material: None, bounds, collides: true })
    }
}

/// Returns the resource that a number stands for, if it is still alive.
pub fn resource_of<T: Inherits<Resource>>(asset: Asset) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(asset.0)?).ok()
}
