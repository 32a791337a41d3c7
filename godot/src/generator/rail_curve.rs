//! Solved lines as `Curve3D`s, and the paths that are kept on them.

use super::nodes::Nodes;
use crate::convert::vector3;
use belvedere_internal::solve::rail::{Line, Network};
use glam::DAffine3;
use godot::classes::{Curve3D, ICurve3D, Path3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use std::collections::HashMap;

/// The metres between the baked points of a curve that has all of its line's points.
const BAKE_INTERVAL: f32 = 1.5;

/// The curve that a [TerrainGenerator] keeps in its `rail_output_path`.
///
/// Its points are generated, so they are neither saved nor duplicated. For a copy to keep, use
/// [method TerrainGenerator.get_rail_curve].
#[derive(GodotClass)]
#[class(tool, init, base = Curve3D)]
pub struct TerrainRailCurve {}

#[godot_api]
impl ICurve3D for TerrainRailCurve {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        if ["_data", "closed", "bake_interval"].contains(&name.as_str()) || name.starts_with("point_") {
            property.usage = PropertyUsageFlags::NONE;
        }
    }
}

pub fn fill(curve: &mut Curve3D, line: &Line, space: DAffine3, tolerance: f64) {
    let knots = line.knots(tolerance);
    let mut points = Vec::new();
    for knot in &knots {
        points.push(space.transform_vector3(knot.handle_in));
        points.push(space.transform_vector3(knot.handle_out));
        points.push(space.transform_point3(knot.position));
    }
    let points: PackedVector3Array = points.into_iter().map(vector3).collect();
    let tilts: PackedFloat32Array = knots.iter().map(|knot| knot.tilt).collect();
    // Each change makes the path and its followers update, so only one is announced.
    curve.set_block_signals(true);
    curve.set("_data", &vdict! { "points" => &points, "tilts" => &tilts }.to_variant());
    curve.set_closed(line.is_closed());
    if tolerance == 0.0 {
        curve.set_bake_interval(BAKE_INTERVAL);
    }
    curve.set_block_signals(false);
    curve.emit_changed();
}

/// What each output path was last given.
#[derive(Default)]
pub struct Outputs(HashMap<InstanceId, (Option<Line>, DAffine3)>);

/// A write to an output path. It runs users' handlers, so it is made when the terrain is not borrowed.
pub struct Write(Gd<Path3D>, Option<Line>, DAffine3);

impl Outputs {
    pub fn due(&mut self, nodes: &Nodes, network: &Network) -> Vec<Write> {
        let mut old = std::mem::take(&mut self.0);
        let mut writes = Vec::new();
        for &(rail, id, space) in &nodes.outputs {
            let Ok(path) = Gd::<Path3D>::try_from_instance_id(id) else { continue };
            let wanted = (network.line_of(rail).cloned(), space);
            let ours = path.get_curve().is_some_and(|curve| curve.try_cast::<TerrainRailCurve>().is_ok());
            if !ours || old.remove(&id).as_ref() != Some(&wanted) {
                writes.push(Write(path, wanted.0.clone(), space));
            }
            self.0.insert(id, wanted);
        }
        writes
    }
}

impl Write {
    pub fn run(self) {
        let Self(mut path, line, space) = self;
        if !path.is_instance_valid() {
            return;
        }
        // Always a new curve: a duplicated path shares its old one with the original.
        let mut curve = TerrainRailCurve::new_gd().upcast::<Curve3D>();
        if let Some(line) = &line {
            fill(&mut curve, line, space, 0.0);
        }
        path.set_curve(&curve);
    }
}
