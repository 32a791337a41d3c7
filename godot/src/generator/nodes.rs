//! Reads the rail and station nodes, with the overrides in their metadata.

use super::{TerrainGenerator, spans};
use crate::convert::{Viewpoint, choice, dvec3};
use belvedere_internal::model::diagnostic::{Code, Diagnostic, Subject};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::rail::{ForcedSpan, Knot, Rail, RailSettings, TunnelProfile, TunnelShape};
use belvedere_internal::model::station::{Station, StationSettings};
use belvedere_internal::solve::rail::SpanKind;
use glam::{DAffine3, Vec3Swizzles};
use godot::classes::{Curve3D, Path3D};
use godot::prelude::*;

const PROFILES: [TunnelProfile; 3] = [TunnelProfile::Arch, TunnelProfile::Round, TunnelProfile::Box];

/// How the rails and stations of a snapshot lead back to the scene.
#[derive(Clone, Default, PartialEq)]
pub struct Nodes {
    rails: Vec<NodePath>,
    stations: Vec<NodePath>,
    /// Each path that is kept on a solved line, by rail, with the terrain's space as it sees it.
    pub outputs: Vec<(usize, InstanceId, DAffine3)>,
}

impl Nodes {
    pub fn path(&self, subject: Subject) -> Option<&NodePath> {
        match subject {
            Subject::Rail(index) => self.rails.get(index),
            Subject::Station(index) => self.stations.get(index),
        }
    }
}

/// Like `get_node_or_null`, without its error for an absolute path outside the tree.
pub fn lookup(from: &Node, path: &NodePath) -> Option<Gd<Node>> {
    let is_reachable = !path.is_empty() && (from.is_inside_tree() || !path.is_absolute());
    is_reachable.then(|| from.get_node_or_null(path))?
}

/// The node at `path`, if it is there and of the class. Otherwise what is wrong, to follow the path in a sentence.
pub fn find<T: Inherits<Node>>(from: &Node, path: &NodePath) -> Result<Gd<T>, String> {
    let node = lookup(from, path).filter(|node| !node.is_queued_for_deletion());
    let node = node.ok_or("leads to no node")?;
    node.try_cast().map_err(|node| format!("is a {}, not a {}", node.get_class(), T::class_id()))
}

/// Each node of a list that can be used, once, with its place in the list.
fn resolve<T: Inherits<Node>>(
    terrain: &Node,
    (property, paths): (&str, &[NodePath]),
    subject: fn(usize) -> Subject,
    found: &mut Vec<Diagnostic>,
) -> Vec<(usize, Gd<T>)> {
    let mut nodes: Vec<(usize, Gd<T>)> = Vec::new();
    for (index, path) in paths.iter().enumerate() {
        let (code, problem) = match find::<T>(terrain, path) {
            Ok(node) if nodes.iter().any(|(_, known)| *known == node) => (Code::BadSetting, "is listed twice".into()),
            Ok(node) => {
                nodes.push((index, node));
                continue;
            }
            Err(problem) => (Code::MissingNode, problem),
        };
        let message =
            format!("{property}[{index}] (\"{path}\") {problem}. Point it at a {}, or remove it.", T::class_id());
        found.push(Diagnostic::new(code, message).about(subject(index)));
    }
    nodes
}

/// One node's metadata.
struct Overrides<'a> {
    node: &'a Node,
    subject: Subject,
    names: Vec<String>,
    found: &'a mut Vec<Diagnostic>,
}

impl<'a> Overrides<'a> {
    fn of(node: &'a Node, subject: Subject, found: &'a mut Vec<Diagnostic>) -> Self {
        Self { node, subject, names: node.get_meta_list().iter_shared().map(String::from).collect(), found }
    }

    fn value<T: FromGodot>(&mut self, name: &str, wanted: &str) -> Option<T> {
        let value = self.names.iter().any(|known| known == name).then(|| self.node.get_meta(name))?;
        let converted = value.try_to_relaxed().ok();
        if converted.is_none() {
            let message = format!(
                "The metadata {name} of \"{}\" is \"{value}\", so it is ignored. Make it {wanted}.",
                self.node.get_name()
            );
            self.found.push(Diagnostic::new(Code::BadSetting, message).about(self.subject));
        }
        converted
    }

    fn number(&mut self, name: &str, shared: f64) -> f32 {
        self.value(name, "a number").unwrap_or(shared) as f32
    }

    fn flag(&mut self, name: &str, shared: bool) -> bool {
        self.value(name, "true or false").unwrap_or(shared)
    }

    fn forced_spans(&mut self) -> Vec<ForcedSpan> {
        let read = |entry: &Variant| {
            let span = spans::from_variant(entry)?;
            Some(ForcedSpan { structure: span.kind.structure(), start: span.start, end: span.end })
        };
        let entries = self.value::<AnyArray>(spans::METADATA, "an array").into_iter();
        let entries: Vec<_> = entries.flat_map(|entries| entries.iter_shared().collect::<Vec<_>>()).collect();
        let problems = entries.iter().filter(|entry| read(entry).is_none()).map(|entry| {
            let name = self.node.get_name();
            let kinds = SpanKind::ALL.map(SpanKind::name).join(", ");
            let message = format!(
                "rail_forced_spans of \"{name}\" holds {entry}, which is ignored. Give it a start, an end and one of \
                 these as its kind: {kinds}."
            );
            Diagnostic::new(Code::BadSetting, message).about(self.subject)
        });
        self.found.extend(problems);
        entries.iter().filter_map(read).collect()
    }

    fn groups(&self) -> Vec<String> {
        // The engine's own groups start with an underscore.
        let mut groups: Vec<_> =
            self.node.get_groups().iter_shared().map(String::from).filter(|group| !group.starts_with('_')).collect();
        groups.sort();
        groups
    }
}

pub fn read(generator: &TerrainGenerator, inputs: &mut Inputs, found: &mut Vec<Diagnostic>) -> Nodes {
    let terrain = generator.base();
    let frame = Viewpoint::of(&terrain);
    let mut nodes = Nodes {
        rails: generator.rail_paths.iter_shared().collect(),
        stations: generator.station_paths.iter_shared().collect(),
        outputs: Vec::new(),
    };
    for (index, node) in resolve::<Node3D>(&terrain, ("station_paths", &nodes.stations), Subject::Station, found) {
        let mut meta = Overrides::of(&node, Subject::Station(index), found);
        let size = meta.value("station_size", "a Vector2").unwrap_or(generator.station_size);
        let settings = StationSettings {
            radius: meta.number("station_influence_radius", generator.station_influence_radius),
            flatten_height: meta.number("station_flatten_height", generator.station_flatten_height),
            blend_distance: meta.number("station_blend_distance", generator.station_blend_distance),
            yard_radius: meta.number("station_yard_radius", generator.station_yard_radius),
            size: size.to_array().into(),
            on_ground: meta.number("station_height_mode", generator.station_height_mode.into()) == 1.0,
            is_stop: meta.flag("station_is_stop", generator.station_is_stop),
        };
        let space = frame.space_of(&node);
        let name = node.get_name().to_string();
        let groups = meta.groups();
        inputs.stations.push(Station {
            index,
            name,
            groups,
            position: space.translation,
            axis: space.x_axis.xz(),
            settings,
        });
    }

    let paths = resolve::<Path3D>(&terrain, ("rail_paths", &nodes.rails), Subject::Rail, found);
    for (place, (index, node)) in paths.iter().enumerate() {
        let (index, mut meta) = (*index, Overrides::of(node, Subject::Rail(*index), found));
        let settings = RailSettings {
            influence_radius: meta.number("rail_influence_radius", generator.rail_influence_radius),
            strength: meta.number("rail_flatten_strength", generator.rail_flatten_strength),
            bed_width: meta.number("rail_bed_width", generator.rail_bed_width),
            max_grade: meta.number("rail_max_grade", generator.rail_max_grade),
            follows_terrain: meta.number("rail_height_mode", generator.rail_height_mode.into()) == 1.0,
            fill_gaps: meta.flag("rail_fill_gaps", generator.rail_fill_gaps),
            side_slope_degrees: meta.number("rail_side_slope_degrees", generator.rail_side_slope_degrees),
            tunnel_depth: meta.number("rail_tunnel_depth", generator.rail_tunnel_depth),
            bridge_height: meta.number("rail_bridge_height", generator.rail_bridge_height),
            tunnel: TunnelShape {
                profile: choice(
                    meta.number("rail_tunnel_profile", generator.rail_tunnel_profile.into()) as i32,
                    &PROFILES,
                ),
                width: meta.number("rail_tunnel_width", generator.rail_tunnel_width),
                height: meta.number("rail_tunnel_height", generator.rail_tunnel_height),
            },
        };
        let line = meta.value::<GString>("rail_line", "text").as_ref().unwrap_or(&generator.rail_line).to_string();
        let curve = node.get_curve();
        let name = node.get_name().to_string();
        let groups = meta.groups();
        let knots =
            curve.as_ref().map(|curve| knots(curve, frame.space_of(&node.clone().upcast()))).unwrap_or_default();
        inputs.rails.push(Rail {
            index,
            name,
            groups,
            knots,
            closed: curve.is_some_and(|curve| curve.is_closed()),
            line,
            settings,
            forced_spans: meta.forced_spans(),
        });

        // The inspector writes a path in metadata from the rail, and a script may well write it from the terrain.
        let output = match meta.value::<NodePath>("rail_output_path", "a NodePath") {
            Some(path) => (find::<Path3D>(node, &path).or_else(|_| find(&terrain, &path)), path),
            None if place == 0 => (find(&terrain, &generator.rail_output_path), generator.rail_output_path.clone()),
            None => continue,
        };
        let (code, problem) = match output {
            (_, ref path) if path.is_empty() => continue,
            (Ok(ref output), _) if paths.iter().any(|(_, rail)| rail == output) => {
                (Code::BadSetting, "is a rail itself".into())
            }
            (Ok(ref output), _) => {
                let space = Viewpoint::of(&output.clone().upcast()).space_of(&terrain);
                nodes.outputs.push((index, output.instance_id(), space));
                continue;
            }
            (Err(ref problem), _) => (Code::MissingNode, problem.clone()),
        };
        let message =
            format!("rail_output_path (\"{}\") {problem}. Point it at a Path3D of its own, or clear it.", output.1);
        found.push(Diagnostic::new(code, message).about(Subject::Rail(index)));
    }
    nodes
}

/// The curve's stored form gives every point in one call, which matters as this runs each frame.
fn knots(curve: &Gd<Curve3D>, space: DAffine3) -> Vec<Knot> {
    let stored = curve.get("_data").try_to::<VarDictionary>().unwrap_or_default();
    let points = stored.get_or_nil("points").try_to::<PackedVector3Array>().unwrap_or_default();
    let tilts = stored.get_or_nil("tilts").try_to::<PackedFloat32Array>().unwrap_or_default();
    let knot = |(&[handle_in, handle_out, position], &tilt): (&[Vector3; 3], &f32)| Knot {
        position: space.transform_point3(dvec3(position)),
        handle_in: space.transform_vector3(dvec3(handle_in)),
        handle_out: space.transform_vector3(dvec3(handle_out)),
        tilt,
    };
    points.as_slice().as_chunks().0.iter().zip(tilts.as_slice()).map(knot).collect()
}
