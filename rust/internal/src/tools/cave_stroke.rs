//! A cave brush as an artist holds it: where a ray puts it, and what it does to the heightfield as well.

use super::brush::Brush;
use super::carve::{Carver, Carving};
use super::sculpt::{Sculpting, Sculptor};
use super::stroke::{CanvasFull, Stroke};
use crate::model::inputs::Inputs;
use crate::model::layer::{Edit, Layer};
use crate::terrain::Terrain;
use glam::{DVec3, Vec3Swizzles};
use std::sync::Arc;

/// The brush smooths the heightfield while its centre is within this share of its radius from it.
const TOUCHING: f64 = 0.25;

/// Returns where a ray puts a brush. One with no `carver` lies on the heightfield, across holes and cave mouths.
///
/// Below full opacity, digging and filling stand off the surface, and so take a shallower bite.
pub fn aim(terrain: &Terrain, carver: Option<Carver>, brush: &Brush, from: DVec3, direction: DVec3) -> Option<DVec3> {
    let outward = match carver {
        None | Some(Carver::Hole { .. }) => return Some(terrain.raycast_heightfield(from, direction)?.position),
        Some(Carver::Dig) => 1.0,
        Some(Carver::Fill) => -1.0,
        Some(_) => 0.0,
    };
    let hit = terrain.raycast(from, direction)?;
    let standoff = brush.radius * f64::from(1.0 - brush.opacity);
    Some(hit.position + hit.smooth_normal.as_dvec3() * standoff * outward)
}

pub struct CaveStroke {
    carver: Carver,
    carving: Carving,
    /// The terrain when the stroke began.
    seen: Option<Arc<Terrain>>,
    /// Smoothing works on the heightfield too, and this is its stroke there.
    on_heightfield: Option<Sculpting>,
}

impl CaveStroke {
    pub fn new(inputs: &Inputs, edit: &Edit, carver: Carver, seen: Option<Arc<Terrain>>) -> Self {
        let smooths = carver == Carver::Smooth && edit.height_alpha.abs() >= 0.01;
        let on_heightfield = smooths.then(|| Sculpting::new(inputs, seen.as_deref(), edit, Sculptor::Smooth));
        Self { carver, carving: Carving::new(&inputs.lattice(), &edit.layer, carver), seen, on_heightfield }
    }

    /// The heightfield is smoothed only as far as the cave brush reaches.
    fn heightfield_brush(&self, layer: &Layer, brush: &Brush) -> Brush {
        Brush { radius: self.carver.radius(brush, layer.cell_size), ..*brush }
    }
}

impl Stroke for CaveStroke {
    type Canvas = Layer;

    fn extend(&mut self, layer: &mut Layer, brush: &Brush, position: DVec3, pressure: f32) -> Result<(), CanvasFull> {
        let outcome = self.carving.extend(layer, brush, position, pressure);
        let brush = self.heightfield_brush(layer, brush);
        if let Some(sculpting) = &mut self.on_heightfield {
            let ground = self.seen.as_ref().and_then(|terrain| terrain.height(position.xz()));
            match ground.is_some_and(|ground| (position.y - f64::from(ground)).abs() < brush.radius * TOUCHING) {
                true => sculpting.extend(layer, &brush, position, pressure)?,
                false => sculpting.lift(),
            }
        }
        outcome
    }

    fn hold(&mut self, layer: &mut Layer, brush: &Brush, seconds: f64) {
        self.carving.hold(layer, brush, seconds);
        let brush = self.heightfield_brush(layer, brush);
        if let Some(sculpting) = &mut self.on_heightfield {
            sculpting.hold(layer, &brush, seconds);
        }
    }

    fn lift(&mut self) {
        self.carving.lift();
        if let Some(sculpting) = &mut self.on_heightfield {
            sculpting.lift();
        }
    }
}
