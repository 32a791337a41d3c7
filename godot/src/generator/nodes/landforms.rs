//! Finds the landforms that are laid on a terrain, and reads them.

use super::rails::knots;
use crate::convert::Viewpoint;
use crate::landform::{GROUP, TerrainLandform};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::landform::Landform;
use godot::prelude::*;

/// Returns every landform that could be a terrain's, in the order of the tree.
fn candidates(terrain: &Gd<Node3D>) -> Array<Gd<Node>> {
    if let Some(tree) = terrain.get_tree_or_null() {
        return tree.get_nodes_in_group(GROUP);
    }
    let ancestors = std::iter::successors(Some(terrain.clone().upcast::<Node>()), |node| node.get_parent());
    let search = |top: Gd<Node>| top.find_children_ex("*").type_("TerrainLandform").owned(false).done();
    ancestors.last().map(search).unwrap_or_default()
}

/// Hiding the terrain, or anything above it, changes no ground.
fn is_shown(node: &Gd<Node3D>, terrain: &Gd<Node3D>) -> bool {
    let ancestors = std::iter::successors(Some(node.clone()), |node| node.get_parent()?.try_cast().ok());
    let is_own = |ancestor: &Gd<Node3D>| ancestor != terrain && !ancestor.is_ancestor_of(terrain);
    ancestors.take_while(is_own).all(|ancestor| ancestor.is_visible() && !ancestor.is_queued_for_deletion())
}

/// Returns the node of each, by its index.
pub fn read(
    terrain: &Gd<Node3D>,
    frame: &Viewpoint,
    inputs: &mut Inputs,
    found: &mut Vec<Diagnostic>,
) -> Vec<InstanceId> {
    let mut nodes = Vec::new();
    for mut node in candidates(terrain).iter_shared().filter_map(|node| node.try_cast::<TerrainLandform>().ok()) {
        let spatial = node.clone().upcast::<Node3D>();
        if node.bind().get_target().as_ref() != Some(terrain) || !is_shown(&spatial, terrain) {
            continue;
        }
        let index = nodes.len();
        let name = node.get_name().to_string();
        nodes.push(node.instance_id());
        let read = node.bind_mut().read();
        let mut shape = match read {
            Ok(shape) => shape,
            Err(fault) => {
                let message = format!("The landform \"{name}\" is left out: {fault}.");
                found.push(Diagnostic { landform: Some(index), ..Diagnostic::new(Code::BadLandform, message) });
                continue;
            }
        };
        shape.space = frame.space_of(&spatial);
        if let Some(path) = node.bind().get_followed_path()
            && let Some(curve) = path.get_curve()
        {
            shape.path = knots(&curve, frame.space_of(&path.upcast()));
            shape.is_closed = curve.is_closed();
        }
        let mask = node.bind().mask.to_string();
        let mask = mask.strip_prefix("mask:").unwrap_or(&mask).to_owned();
        inputs.landforms.push(Landform { index, name, shape, mask });
    }
    nodes
}
