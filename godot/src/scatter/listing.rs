//! All the props on a terrain, for the navigation bake and for export.

use super::TerrainScatter;
use super::runtime::Pace;
use super::stock::stance;
use crate::generator::{SCATTERS, TerrainGenerator};
use crate::{threads, tree};
use belvedere_files::write::export::Placement;
use belvedere_internal::navigation::Post;
use belvedere_internal::scatter::{Placed, Placements, Removals};
use godot::prelude::*;
use std::sync::Arc;

/// The props of one scatter, in a form that is quick to take and that any thread can read.
#[derive(Clone)]
pub struct Listing {
    name: String,
    placements: Arc<Placements>,
    removals: Removals,
    items: Vec<Item>,
}

#[derive(Clone, PartialEq)]
struct Item {
    /// The path of its scene or its mesh.
    asset: Option<String>,
    /// Its radius and its height, if it blocks navigation.
    obstacle: Option<(f32, f32)>,
    root: Basis,
}

impl PartialEq for Listing {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.placements, &other.placements) && self.removals == other.removals && self.items == other.items
    }
}

impl Listing {
    fn standing(&self) -> impl Iterator<Item = (&Placed, Option<&Item>)> {
        let props = self.placements.regions().flat_map(|(_, region)| &region.props);
        props
            .filter(|placed| placed.stands(&self.removals))
            .map(|placed| (placed, self.items.get(placed.prop.item as usize)))
    }

    pub fn blocks_navigation(&self) -> bool {
        self.items.iter().any(|item| item.obstacle.is_some())
    }

    /// Returns those that block navigation, in the terrain's space.
    pub fn posts(&self) -> impl Iterator<Item = Post> {
        self.standing().filter_map(|(placed, item)| {
            let (radius, height) = item?.obstacle?;
            let transform = stance(placed, item?.root);
            Some(Post {
                foot: transform.translation.into(),
                radius: radius * transform.x_axis.length(),
                height: height * transform.y_axis.length(),
            })
        })
    }

    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        self.standing().enumerate().map(|(index, (placed, item))| Placement {
            name: format!("{}_{index}", self.name),
            asset: item.and_then(|item| item.asset.clone()),
            transform: placed.prop.transform,
        })
    }
}

impl TerrainScatter {
    /// Leaves out those that exist only near a viewer, which would make a result depend on where the camera stood.
    fn all_on(terrain: &Gd<TerrainGenerator>) -> Vec<Gd<Self>> {
        let nodes = if terrain.is_inside_tree() {
            terrain.get_tree().get_nodes_in_group(SCATTERS)
        } else {
            tree::descendants(&tree::top_of(terrain), "TerrainScatter")
        };
        let counts = |scatter: &Gd<Self>| {
            scatter.bind().get_target().as_ref() == Some(terrain) && !scatter.bind().near_viewer_only
        };
        nodes.iter_shared().filter_map(|node| node.try_cast().ok()).filter(counts).collect()
    }

    /// Returns all the props on a terrain, and waits for them to be placed.
    pub fn listings_on(terrain: &Gd<TerrainGenerator>) -> Vec<Listing> {
        let placed = |scatter: Gd<Self>| {
            scatter.is_instance_valid().then(|| Self::refresh(&scatter, Pace::AtOnce))?;
            scatter.is_instance_valid().then(|| scatter.bind().listing())?
        };
        Self::all_on(terrain).into_iter().filter_map(placed).collect()
    }

    fn blocks_navigation(&self) -> bool {
        self.runtime.models.iter().any(|model| model.obstacle.is_some())
    }

    fn listing(&self) -> Option<Listing> {
        let asset = |item: Gd<super::TerrainScatterItem>| {
            let item = item.bind();
            let source = item.scene.clone().map(Gd::upcast::<Resource>).or(item.mesh.clone().map(Gd::upcast))?;
            (!source.is_built_in()).then(|| source.get_path().to_string())
        };
        let items = self.items.iter_shared().zip(&self.runtime.models);
        Some(Listing {
            name: self.base().get_name().to_string(),
            placements: self.runtime.placing.current.clone()?,
            removals: threads::lock(&self.edits).removals.clone(),
            items: items
                .map(|(item, model)| Item { asset: item.and_then(asset), obstacle: model.obstacle, root: model.root })
                .collect(),
        })
    }

    /// Returns what blocks navigation on a terrain, or `None` while any of that is still being placed.
    pub fn placed_obstacles_on(terrain: &Gd<TerrainGenerator>) -> Option<Vec<Listing>> {
        let scatters = Self::all_on(terrain);
        let ground = terrain.bind().shared_terrain()?;
        let is_behind = |scatter: &Gd<Self>| {
            let scatter = scatter.bind();
            let placing = &scatter.runtime.placing;
            let has_seen_ground = placing.wanted.as_ref().is_some_and(|wanted| Arc::ptr_eq(&wanted.terrain, &ground));
            placing.wanted.is_none() || scatter.blocks_navigation() && (placing.is_due() || !has_seen_ground)
        };
        let blocking = scatters.iter().map(Gd::bind).filter(|scatter| scatter.blocks_navigation());
        (!scatters.iter().any(is_behind)).then(|| blocking.filter_map(|scatter| scatter.listing()).collect())
    }
}
