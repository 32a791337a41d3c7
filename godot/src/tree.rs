//! Searches the nodes around one, whether or not they are in the scene tree.

use godot::prelude::*;

/// Returns a node's outermost ancestor, or the node itself if it has no parent.
pub fn top_of(node: &Gd<impl Inherits<Node>>) -> Gd<Node> {
    let mut top = node.clone().upcast::<Node>();
    while let Some(parent) = top.get_parent() {
        top = parent;
    }
    top
}

/// Returns every node of a class under `root`, with or without an owner, in the order of the tree.
pub fn descendants(root: &Node, class: &str) -> Array<Gd<Node>> {
    root.find_children_ex("*").type_(class).owned(false).done()
}
