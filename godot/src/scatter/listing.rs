//! All the props on a terrain, for the navigation bake and for export.

use super::TerrainScatter;
use super::runtime::Pace;
use super::stock::stance;
use crate::generator::{SCATTERS, TerrainGenerator};
use belvedere_files::write::export::Placement;
use glam::Vec3;
use godot::prelude::*;

impl TerrainScatter {
    fn each_on(terrain: &Gd<TerrainGenerator>, mut visit: impl FnMut(&Self)) {
        let nodes = if terrain.is_inside_tree() {
            terrain.get_tree().get_nodes_in_group(SCATTERS)
        } else {
            let root = std::iter::successors(Some(terrain.clone().upcast::<Node>()), |node| node.get_parent()).last();
            root.map(|root| root.find_children_ex("*").type_("TerrainScatter").owned(false).done()).unwrap_or_default()
        };
        let scatters: Vec<_> = nodes.iter_shared().filter_map(|node| node.try_cast::<Self>().ok()).collect();
        for scatter in scatters.iter().filter(|scatter| scatter.is_instance_valid()) {
            // What exists only near a viewer would make the result depend on where the camera stood.
            if scatter.bind().get_target().as_ref() == Some(terrain) && !scatter.bind().near_viewer_only {
                Self::refresh(scatter, Pace::AtOnce);
                if scatter.is_instance_valid() {
                    visit(&scatter.bind());
                }
            }
        }
    }

    /// The foot, radius and height of every prop that blocks navigation on a terrain, in its local space.
    pub fn obstacles_on(terrain: &Gd<TerrainGenerator>) -> Vec<(Vec3, f32, f32)> {
        let mut obstacles = Vec::new();
        Self::each_on(terrain, |scatter| {
            obstacles.extend(scatter.standing().into_iter().filter_map(|placed| {
                let model = scatter.runtime.models.get(placed.prop.item as usize)?;
                let (radius, height) = model.obstacle?;
                let transform = stance(placed, model.root);
                let across = transform.x_axis.length();
                let up = transform.y_axis.length();
                Some((transform.translation.into(), radius * across, height * up))
            }));
        });
        obstacles
    }

    pub fn placements_on(terrain: &Gd<TerrainGenerator>) -> Vec<Placement> {
        let mut placements = Vec::new();
        Self::each_on(terrain, |scatter| {
            let asset = |item: Gd<super::TerrainScatterItem>| {
                let item = item.bind();
                let source = item.scene.clone().map(Gd::upcast::<Resource>).or(item.mesh.clone().map(Gd::upcast))?;
                (!source.is_built_in()).then(|| source.get_path().to_string())
            };
            let assets: Vec<_> = scatter.items.iter_shared().map(|item| item.and_then(asset)).collect();
            let name = scatter.base().get_name().to_string();
            placements.extend(scatter.standing().into_iter().map(|placed| placed.prop).enumerate().map(
                |(index, prop)| Placement {
                    name: format!("{name}_{index}"),
                    asset: assets.get(prop.item as usize).cloned().flatten(),
                    transform: prop.transform,
                },
            ));
        });
        placements
    }
}
