//! Strokes, their undo records, and erosion.

use super::diagnostic::{Diagnostic, released};
use super::inputs::Inputs;
use super::map::Map;
use super::terrain::Terrain;
use super::{Convert, released_struct};
use belvedere_internal::glam::{DVec2, DVec3, IVec2};
use belvedere_internal::grid::Lattice;
use belvedere_internal::model::controls::ControlMap;
use belvedere_internal::model::erosion;
use belvedere_internal::model::layer::{Edit, Layer};
use belvedere_internal::monitor::{Cancelled, Monitor};
use belvedere_internal::tools::brush::Brush;
use belvedere_internal::tools::carve::{self, Carver};
use belvedere_internal::tools::erosion::Eroded;
use belvedere_internal::tools::mask::MaskPainting;
use belvedere_internal::tools::paint::{Ink, Painting};
use belvedere_internal::tools::patch;
use belvedere_internal::tools::sculpt::{self, Sculptor};
use belvedere_internal::tools::stroke::Stroke as AnyStroke;

fn extend_on_ground<S: AnyStroke>(stroke: &mut S, canvas: &mut S::Canvas, brush: &Brush, at: DVec2, pressure: f32) {
    // Only a cave brush can fill its canvas.
    let _ = stroke.extend(canvas, brush, DVec3::new(at.x, 0.0, at.y), pressure);
}

/// One stroke on a control map.
pub struct Stroke(Painting);

impl Stroke {
    /// `map` must have an extent.
    pub fn new(map: &ControlMap, ink: Ink) -> Self {
        Self(Painting::new(map, ink))
    }

    /// The next position will start a new line.
    pub fn lift(&mut self) {
        self.0.lift();
    }

    pub fn extend(&mut self, map: &mut ControlMap, brush: &Brush, position: DVec2, pressure: f32) {
        extend_on_ground(&mut self.0, map, brush, position, pressure);
    }
}

/// A stroke on a mask as it is seen, with the difference going into a layer.
pub struct MaskStroke(MaskPainting);

impl MaskStroke {
    /// `inputs` hold the mask and the layer. If the layer has no paint on the mask yet, it gets `size` pixels.
    pub fn new(inputs: &Inputs, edit: &Edit, index: u8, size: IVec2, ink: Ink) -> Self {
        Self(MaskPainting::new(&inputs.clone().convert(), edit, index.into(), index, size, ink))
    }

    /// The next position will start a new line.
    pub fn lift(&mut self) {
        self.0.lift();
    }

    pub fn extend(&mut self, layer: &mut Layer, brush: &Brush, position: DVec2, pressure: f32) {
        extend_on_ground(&mut self.0, layer, brush, position, pressure);
    }
}

/// One sculpting stroke on one layer.
pub struct Sculpting(sculpt::Sculpting);

impl Sculpting {
    /// `inputs` are repaired and hold `edit`, whose layer has a cell size and whose alpha is not zero.
    pub fn new(inputs: Inputs, edit: &Edit, sculptor: Sculptor) -> Self {
        Self(sculpt::Sculpting::new(&inputs.convert(), None, edit, sculptor))
    }

    /// The next position will start a new line.
    pub fn lift(&mut self) {
        self.0.lift();
    }

    pub fn extend(&mut self, layer: &mut Layer, brush: &Brush, position: DVec2, pressure: f32) {
        extend_on_ground(&mut self.0, layer, brush, position, pressure);
    }

    /// Keeps the brush where it is for a time.
    pub fn hold(&mut self, layer: &mut Layer, brush: &Brush, seconds: f64) {
        self.0.hold(layer, brush, seconds);
    }
}

/// One stroke of a cave brush on one layer.
pub struct Carving(carve::Carving);

impl Carving {
    /// `layer` has a cell size.
    pub fn new(terrain: &Lattice, layer: &Layer, carver: Carver) -> Self {
        Self(carve::Carving::new(terrain, layer, carver))
    }

    /// The next position will start a new line.
    pub fn lift(&mut self) {
        self.0.lift();
    }

    /// Returns false if the layer is full, and the brush did not get there.
    pub fn extend(&mut self, layer: &mut Layer, brush: &Brush, position: DVec3, pressure: f32) -> bool {
        self.0.extend(layer, brush, position, pressure).is_ok()
    }

    /// Keeps the brush where it is for a time.
    pub fn hold(&mut self, layer: &mut Layer, brush: &Brush, seconds: f64) {
        self.0.hold(layer, brush, seconds);
    }
}

/// Takes a map from one state to another and back, holding only the parts that differ.
#[derive(Clone, Debug)]
pub struct Patch(patch::Patch<ControlMap>);

impl Patch {
    pub fn between(before: &ControlMap, after: &ControlMap) -> Self {
        Self(patch::Patch::between(before, after))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn byte_size(&self) -> usize {
        self.0.byte_size()
    }

    /// Puts back the state after (`forward`) or before. Returns false, and does nothing, if the map has been resized.
    pub fn apply(&self, map: &mut ControlMap, forward: bool) -> bool {
        self.0.apply(map, forward)
    }
}

/// Takes a layer from one state to another and back, holding only the parts that differ.
#[derive(Clone, Debug)]
pub struct LayerPatch(patch::Patch<Layer>);

impl LayerPatch {
    pub fn between(before: &Layer, after: &Layer) -> Self {
        Self(patch::Patch::between(before, after))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn byte_size(&self) -> usize {
        self.0.byte_size()
    }

    /// Puts back the state after (`forward`) or before.
    pub fn apply(&self, layer: &mut Layer, forward: bool) {
        self.0.apply(layer, forward);
    }
}

released_struct! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Erosion from erosion::Erosion {
        pub seed: i64,
        /// How deep water cuts. 0 is none.
        pub amount: f32,
        /// The share of a stream that dries up in a hundredth of the terrain's width.
        pub evaporation: f32,
        /// How much sediment water carries before it drops some.
        pub capacity: f32,
        /// How much of the ground that is steeper than the talus angle slides down. 0 is none.
        pub thermal_amount: f32,
        pub talus_degrees: f32,
    }
}

impl Erosion {
    /// Replaces settings that are out of range, and says so.
    pub fn repair(&mut self) -> Vec<Diagnostic> {
        let mut current: erosion::Erosion = (*self).convert();
        let found = current.repair();
        *self = current.convert();
        released(&found)
    }

    /// Erodes the natural ground. With a `mask`, the result is multiplied by that map.
    pub fn run(&self, terrain: &Terrain, mask: Option<&Map>, monitor: &Monitor) -> Result<Eroded, Cancelled> {
        let current: erosion::Erosion = (*self).convert();
        current.run(&terrain.current, mask.map(Map::current).as_ref(), monitor)
    }
}
