//! Finds the nodes of rails, stations and features, and reads them with the overrides in their metadata.
//!
//! This runs in every frame, so it makes few calls into the engine for each node, and none that compares two nodes.

mod features;
mod list;
mod metadata;
mod rails;
mod stations;
mod styles;

pub use metadata::{Overrides, PreviewSettings};
pub use rails::{COMMITTED, RailCache, RailReader};

use super::TerrainGenerator;
use crate::control::Profiles;
use crate::convert::Viewpoint;
use belvedere_internal::model::diagnostic::{Code, Diagnostic, Subject};
use belvedere_internal::model::inputs::{Inputs, MAX_NODES};
use glam::DAffine3;
use godot::classes::Path3D;
use godot::prelude::*;
use list::{Listed, NodeList};
use rustc_hash::FxHashMap;
use styles::StyleResources;

/// Where each node is in one of the terrain's lists.
pub type Places = FxHashMap<InstanceId, usize>;

/// How the rails and stations of a snapshot lead back to the scene.
#[derive(Clone, Default, PartialEq)]
pub struct Nodes {
    rails: Vec<NodePath>,
    stations: Vec<NodePath>,
    features: Vec<InstanceId>,
    /// Of the nodes that can be used.
    pub rail_places: Places,
    pub station_places: Places,
    /// Each path that is kept on a solved line, by rail, with the terrain's space as it sees it.
    pub outputs: Vec<(usize, InstanceId, DAffine3)>,
    pub styles: StyleResources,
}

impl Nodes {
    pub fn rail_count(&self) -> usize {
        self.rails.len()
    }

    /// Returns the `index` that a landform, a river or a lake has in the inputs.
    pub fn index_of_feature(&self, node: InstanceId) -> Option<usize> {
        self.features.iter().position(|&feature| feature == node)
    }

    pub fn feature(&self, index: usize) -> Option<Gd<Node>> {
        Gd::try_from_instance_id(*self.features.get(index)?).ok()
    }

    pub fn path(&self, subject: Subject) -> Option<&NodePath> {
        match subject {
            Subject::Rail(index) => self.rails.get(index),
            Subject::Station(index) => self.stations.get(index),
        }
    }
}

/// Like `get_node_or_null`, without its error for an absolute path outside the tree.
pub fn lookup(from: &Node, path: &NodePath) -> Option<Gd<Node>> {
    let is_reachable = !path.is_empty() && (!path.is_absolute() || from.is_inside_tree());
    is_reachable.then(|| from.get_node_or_null(path))?
}

/// The node at `path`, if it is there and of the class. Otherwise what is wrong, to follow the path in a sentence.
pub fn find<T: Inherits<Node>>(from: &Node, path: &NodePath) -> Result<Gd<T>, String> {
    let node = lookup(from, path).filter(|node| !node.is_queued_for_deletion());
    let node = node.ok_or("leads to no node")?;
    node.try_cast().map_err(|node| format!("is a {}, not a {}", node.get_class(), T::class_id()))
}

/// Like [`find`], for a path in a node's metadata. The inspector writes those from that node, and a script may well
/// write them from the terrain.
fn find_from_either<T: Inherits<Node>>(node: &Node, terrain: &Node, path: &NodePath) -> Result<Gd<T>, String> {
    find(node, path).or_else(|_| find(terrain, path))
}

/// What is kept from one frame's reading to the next.
#[derive(Default)]
pub struct Cache {
    stations: NodeList<Node3D>,
    rails: NodeList<Path3D>,
    values: RailCache,
    river_curves: Profiles,
}

/// The error says why there are too many nodes to read.
pub fn read(
    generator: &TerrainGenerator,
    cache: &mut Cache,
    inputs: &mut Inputs,
    found: &mut Vec<Diagnostic>,
) -> Result<Nodes, String> {
    for (property, count) in
        [("rail_paths", generator.rail_paths.len()), ("station_paths", generator.station_paths.len())]
    {
        if count > MAX_NODES {
            return Err(format!(
                "{property} has {count} entries, so nothing was built. Keep it to {MAX_NODES}, or use more terrains."
            ));
        }
    }
    let terrain = generator.base();
    let frame = Viewpoint::of(&terrain);
    let station_paths: Vec<_> = generator.station_paths.iter_shared().collect();
    let station_places = cache.stations.resolve(&terrain, "station_paths", &station_paths, Subject::Station, found);
    for Listed { index, node, name, .. } in cache.stations.nodes() {
        let overrides = Overrides::of_node(node.upcast_ref(), name.clone(), Subject::Station(*index), found);
        inputs.stations.push(stations::read(generator, *index, overrides, frame.space_of(node)));
    }

    let rail_paths: Vec<_> = generator.rail_paths.iter_shared().collect();
    let rail_places = cache.rails.resolve(&terrain, "rail_paths", &rail_paths, Subject::Rail, found);
    let mut reader = RailReader::new(generator, &station_places, &rail_places, &mut cache.values);
    let mut outputs = Vec::new();
    for (place, Listed { index, node, name, .. }) in cache.rails.nodes().enumerate() {
        let mut overrides = Overrides::of_node(node.upcast_ref(), name.clone(), Subject::Rail(*index), found);
        let output_path = overrides.value::<NodePath>("rail_output_path", "a NodePath");
        let output = match output_path {
            Some(path) => Some((find_from_either::<Path3D>(node, &terrain, &path), path)),
            None => {
                (place == 0).then(|| (find(&terrain, &generator.rail_output_path), generator.rail_output_path.clone()))
            }
        };
        let curve = node.get_curve();
        let space = frame.space_of(&node.clone().upcast());
        inputs.rails.push(reader.read(*index, overrides, curve.as_deref(), space));

        let Some((output, path)) = output.filter(|(_, path)| !path.is_empty()) else { continue };
        let (code, problem) = match output {
            Ok(output) if rail_places.contains_key(&output.instance_id()) => {
                (Code::BadSetting, "is a rail itself".into())
            }
            Ok(output) => {
                outputs.push((*index, output.instance_id(), Viewpoint::of(&output.upcast()).space_of(&terrain)));
                continue;
            }
            Err(problem) => (Code::MissingNode, problem),
        };
        let message = format!("rail_output_path (\"{path}\") {problem}. Point it at a Path3D of its own, or clear it.");
        found.push(Diagnostic::new(code, message).about(Subject::Rail(*index)));
    }
    let styles = reader.finish(inputs, found);
    let features = features::read(&terrain, &frame, &mut cache.river_curves, inputs, found);
    Ok(Nodes { rails: rail_paths, stations: station_paths, features, rail_places, station_places, outputs, styles })
}
