//! What landforms, rivers and lakes share. Each finds its terrain by itself, and is in no list of the terrain's.

use godot::prelude::*;

/// Every feature in the tree is in this group, so that a terrain need not search for its own.
pub const GROUP: &str = "_terrain_features";

/// Returns the terrain that has been chosen for a node, or else the nearest one above it.
pub fn target_of(node: &Node, chosen: Option<Gd<Node3D>>) -> Option<Gd<Node3D>> {
    let mut ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
    chosen.or_else(|| ancestors.find(|node| node.is_class("TerrainGenerator"))?.try_cast().ok())
}

pub fn warnings(target: Option<Gd<Node3D>>) -> PackedStringArray {
    let is_lost = !target.is_some_and(|target| target.is_class("TerrainGenerator"));
    let warning = "It has no terrain to be laid on. Put it under a TerrainGenerator, or set its terrain.";
    is_lost.then(|| GString::from(warning)).into_iter().collect()
}
