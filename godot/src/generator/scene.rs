//! Reads a terrain's properties and resources into a snapshot of plain data.
//!
//! Changes are found by comparing snapshots, so nothing depends on a setter or a signal having been called.

use super::TerrainGenerator;
use super::nodes::{self, Nodes};
use crate::control::{MaskKeys, Reading};
use crate::convert::{Frame, choice, ivec2};
use crate::edit_layer::TerrainEditLayer;
use crate::{lost, threads};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::erosion::ErodedLayer;
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::island::Island;
use belvedere_internal::model::layer::Edit;
use belvedere_internal::model::map_names::MapNames;
use belvedere_internal::model::water::Waters;
use belvedere_internal::noise::{Fractal, Noise, NoiseKind};
use godot::prelude::*;

const NOISE_KINDS: [NoiseKind; 6] = [
    NoiseKind::Perlin,
    NoiseKind::Simplex,
    NoiseKind::Value,
    NoiseKind::Cellular,
    NoiseKind::OpenSimplex,
    NoiseKind::Flat,
];
const FRACTALS: [Fractal; 4] = [Fractal::Fbm, Fractal::Ridged, Fractal::Billow, Fractal::Hybrid];

#[derive(Clone, PartialEq)]
pub struct Snapshot {
    /// Already repaired, so that a NaN does not make every snapshot differ from the last.
    pub inputs: Inputs,
    /// What was wrong with the scene.
    pub diagnostics: Vec<Diagnostic>,
    pub nodes: Nodes,
    /// Why the scene cannot be built, if that is known already.
    pub refusal: Option<String>,
    pub map_names: MapNames,
}

impl TerrainGenerator {
    pub fn snapshot(&mut self) -> Snapshot {
        let mut found = Vec::new();
        if !Frame::is_upright(&self.base()) {
            let message = "The terrain is tilted or scaled, so its metres and slopes are not the world's. \
                           Only move it and turn it about Y; use cell_size and max_height for its size.";
            found.push(Diagnostic::new(Code::BadSetting, message));
        }
        for (name, value, count) in
            [("noise_type", self.noise_type, NOISE_KINDS.len()), ("noise_fractal", self.noise_fractal, FRACTALS.len())]
        {
            if value as usize >= count {
                found.push(Diagnostic::new(
                    Code::BadSetting,
                    format!("{name} is {value}, so 0 is used. Set it between 0 and {}.", count - 1),
                ));
            }
        }
        let heightmap = self.runtime.heightmap.read(self.base_heightmap.as_ref(), &mut found);
        let Reading { controls, cover, dressing, mask_keys, map_names } = self
            .control_layers
            .as_ref()
            .map(|layers| threads::alone(layers, |layers| layers.read(&mut found)))
            .unwrap_or_default();
        if let Some(landscape) = &self.landscape {
            found.extend(lost::diagnose(landscape.upcast_ref(), || "landscape".into()));
        }
        if let Some(shading) = &self.shading {
            found.extend(lost::diagnose(shading.upcast_ref(), || "shading".into()));
        }
        let (edits, eroded_layers) = self.read_edits(&mask_keys, &mut found);
        let mut inputs = Inputs {
            resolution: ivec2(self.resolution),
            cell_size: self.cell_size as f32,
            min_height: self.min_height as f32,
            max_height: self.max_height as f32,
            noise: Noise {
                seed: self.seed,
                kind: choice(self.noise_type, &NOISE_KINDS),
                fractal: choice(self.noise_fractal, &FRACTALS),
                frequency: self.noise_frequency as f32,
                octaves: self.noise_octaves as u32,
                lacunarity: self.noise_lacunarity as f32,
                gain: self.noise_gain as f32,
                warp: self.noise_warp as f32,
                warp_frequency: self.noise_warp_frequency as f32,
            },
            heightmap,
            landscape: self.landscape.as_ref().map(|landscape| landscape.bind().read()),
            noise_offset: self.noise_offset.to_array().into(),
            landforms: Vec::new(),
            horizon_distance: self.horizon_distance as f32,
            island: self.island_enabled.then_some(Island {
                falloff: self.island_falloff as f32,
                depth: self.island_depth as f32,
                roughness: self.island_roughness as f32,
            }),
            sea_level: self.sea_level as f32,
            waters: Waters { has_sea: self.sea_enabled, ..Waters::default() },
            controls,
            cover,
            dressing,
            edits,
            eroded_layers,
            height_step: self.height_step as f32,
            max_slope_degrees: self.max_slope_degrees as f32,
            slope_cut_share: self.slope_cut_share as f32,
            rails: Vec::new(),
            stations: Vec::new(),
        };
        self.check_viewers(&mut found);
        let mut cache = std::mem::take(&mut self.runtime.node_cache);
        let nodes = nodes::read(self, &mut cache, &mut inputs, &mut found);
        self.runtime.node_cache = cache;
        let refusal = nodes.as_ref().err().cloned();
        found.extend(inputs.repair());
        Snapshot { inputs, diagnostics: found, nodes: nodes.unwrap_or_default(), refusal, map_names }
    }

    fn read_edits(&self, mask_keys: &MaskKeys, found: &mut Vec<Diagnostic>) -> (Vec<Edit>, Vec<ErodedLayer>) {
        let mut read = |index: usize, layer: Option<Gd<TerrainEditLayer>>| {
            if let Some(lost) =
                layer.as_ref().and_then(|layer| lost::diagnose(layer.upcast_ref(), || format!("edit_layers[{index}]")))
            {
                found.push(lost);
                return None;
            }
            let edit = layer.ok_or_else(|| "it is empty. Assign a layer, or remove it".to_owned());
            let edit =
                edit.and_then(|layer| threads::alone(&layer, |layer| layer.read(|| self.planned_lattice(), mask_keys)));
            edit.unwrap_or_else(|problem| {
                found.push(Diagnostic::new(Code::BadData, format!("edit_layers[{index}] is left out: {problem}.")));
                None
            })
        };
        let mut edits = Vec::new();
        let mut eroded_layers = Vec::new();
        for (index, layer) in self.edit_layers.iter_shared().enumerate() {
            let Some((edit, layer)) = read(index, layer.clone()).zip(layer) else { continue };
            if let Some(stamp) = threads::alone(&layer, |layer| layer.erosion().map(|making| making.stamp)) {
                eroded_layers.push(ErodedLayer {
                    index,
                    name: layer.get_name().into(),
                    edits_under: edits.len(),
                    stamp,
                });
            }
            edits.push(edit);
        }
        (edits, eroded_layers)
    }
}
