//! Finds the landforms, the rivers and the lakes that are laid on a terrain, and reads them.

use super::rails::knots;
use crate::control::Profiles;
use crate::convert::Viewpoint;
use crate::feature::GROUP;
use crate::lake::TerrainLake;
use crate::landform::TerrainLandform;
use crate::river::TerrainRiver;
use crate::tree;
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::landform::Landform;
use belvedere_internal::model::water::{Body, RiverShape};
use godot::classes::Curve;
use godot::prelude::*;

/// Returns every node that could be a feature of a terrain, in the order of the tree.
fn candidates(terrain: &Gd<Node3D>) -> Array<Gd<Node>> {
    if let Some(tree) = terrain.get_tree_or_null() {
        return tree.get_nodes_in_group(GROUP);
    }
    tree::descendants(&tree::top_of(terrain), "Node3D")
}

/// Hiding the terrain, or anything above it, changes no ground.
fn is_shown(node: &Gd<Node3D>, terrain: &Gd<Node3D>) -> bool {
    let ancestors = std::iter::successors(Some(node.clone()), |node| node.get_parent()?.try_cast().ok());
    let is_apart_from_terrain = |ancestor: &Gd<Node3D>| ancestor != terrain && !ancestor.is_ancestor_of(terrain);
    ancestors
        .take_while(is_apart_from_terrain)
        .all(|ancestor| ancestor.is_visible() && !ancestor.is_queued_for_deletion())
}

enum Feature {
    Landform(Gd<TerrainLandform>),
    River(Gd<TerrainRiver>),
    Lake(Gd<TerrainLake>),
}

impl Feature {
    fn of(node: Gd<Node3D>) -> Option<Self> {
        let feature = node.try_cast().map(Self::Landform).or_else(|node| node.try_cast().map(Self::River));
        feature.or_else(|node| node.try_cast().map(Self::Lake)).ok()
    }

    fn target(&self) -> Option<Gd<Node3D>> {
        match self {
            Self::Landform(node) => node.bind().get_target(),
            Self::River(node) => node.bind().get_target(),
            Self::Lake(node) => node.bind().get_target(),
        }
    }
}

/// Returns the node of each, by its index.
pub fn read(
    terrain: &Gd<Node3D>,
    frame: &Viewpoint,
    curves: &mut Profiles,
    inputs: &mut Inputs,
    found: &mut Vec<Diagnostic>,
) -> Vec<InstanceId> {
    let mut nodes = Vec::new();
    for node in candidates(terrain).iter_shared().filter_map(|node| node.try_cast::<Node3D>().ok()) {
        let is_laid = |feature: &Feature| feature.target().as_ref() == Some(terrain) && is_shown(&node, terrain);
        let Some(feature) = Feature::of(node.clone()).filter(is_laid) else { continue };
        let index = nodes.len();
        let name = node.get_name().to_string();
        nodes.push(node.instance_id());
        match feature {
            Feature::Landform(landform) => match read_landform(landform, index, &name, frame) {
                Ok(landform) => inputs.landforms.push(landform),
                Err(fault) => {
                    let message = format!("The landform \"{name}\" is left out: {fault}.");
                    found.push(Diagnostic::new(Code::BadLandform, message).about_feature(index));
                }
            },
            Feature::River(river) => {
                let mut report = |property: &str| {
                    let message = format!(
                        "The {property} of the river \"{name}\" is not finite, so it is ignored. Mend its points."
                    );
                    found.push(Diagnostic::new(Code::BadSetting, message).about_feature(index));
                };
                let shape = read_river(&river, frame, curves, &mut report);
                inputs.waters.rivers.push(Body { index, name, shape });
            }
            Feature::Lake(lake) => {
                inputs.waters.lakes.push(Body { index, name, shape: lake.bind().read(frame.space_of(&node)) })
            }
        }
    }
    nodes
}

fn read_landform(
    mut node: Gd<TerrainLandform>,
    index: usize,
    name: &str,
    frame: &Viewpoint,
) -> Result<Landform, String> {
    let mut shape = node.bind_mut().read()?;
    shape.space = frame.space_of(&node.clone().upcast());
    if let Some(path) = node.bind().get_followed_path()
        && let Some(curve) = path.get_curve()
    {
        shape.path = knots(&curve, frame.space_of(&path.upcast()));
        shape.is_closed = curve.is_closed();
    }
    let mask = node.bind().mask.to_string();
    let mask = mask.strip_prefix("mask:").unwrap_or(&mask).to_owned();
    Ok(Landform { index, name: name.into(), shape, mask })
}

/// `report` is given the name of each property whose curve is not finite.
fn read_river(
    node: &Gd<TerrainRiver>,
    frame: &Viewpoint,
    curves: &mut Profiles,
    report: &mut dyn FnMut(&str),
) -> RiverShape {
    let river = node.bind();
    let mut profile = |property: &str, curve: &Option<Gd<Curve>>| {
        curves.of(curve.as_ref()).inspect_err(|()| report(property)).ok().flatten()
    };
    let curve = node.get_curve();
    RiverShape {
        knots: curve.as_ref().map(|curve| knots(curve, frame.space_of(&node.clone().upcast()))).unwrap_or_default(),
        is_closed: curve.is_some_and(|curve| curve.is_closed()),
        width_curve: profile("width_curve", &river.width_curve),
        depth_curve: profile("depth_curve", &river.depth_curve),
        ..river.read()
    }
}
