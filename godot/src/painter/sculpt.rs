//! A stroke on an edit layer, and its record.

use super::{TerrainControlPainter as Painter, unit};
use crate::convert::{Frame, choice, ivec2};
use crate::edit_layer::TerrainEditLayer;
use crate::generator::TerrainGenerator;
use crate::images::Pixels;
use crate::watch::Watch;
use crate::workers;
use belvedere_core::Inputs;
use belvedere_core::edit::{
    Blend, Edit, Layer, LayerPatch, MaskStroke, Preset, Sculpting, Sculptor, Stamp, StampShape, Towards,
};
use belvedere_core::grid::{Grid, Rect};
use belvedere_core::inputs::MAX_HEIGHT;
use belvedere_core::noise::{Fractal, Noise};
use belvedere_core::paint::Raster;
use belvedere_core::paint::brush::{Brush, Falloff};
use belvedere_core::paint::stroke::Ink;
use glam::{DVec2, DVec3, IVec2};
use godot::classes::Texture2D;
use godot::prelude::*;

const TOWARDS: [Towards; 3] = [Towards::Both, Towards::RaiseOnly, Towards::LowerOnly];
const FRACTALS: [Fractal; 4] = [Fractal::Fbm, Fractal::Ridged, Fractal::Billow, Fractal::Hybrid];
const WARPED: i32 = 4;
const PRESETS: [Preset; 7] =
    [Preset::Dome, Preset::Cone, Preset::Bell, Preset::Mesa, Preset::Ridge, Preset::Crater, Preset::Noise];
const BLENDS: [Blend; 5] = [Blend::Add, Blend::Subtract, Blend::Replace, Blend::Max, Blend::Min];

fn within(name: &str, value: f64, low: f32, high: f32) -> Result<f32, String> {
    Some(value as f32)
        .filter(|value| (low..=high).contains(value))
        .ok_or(format!("{name} is {value}. Set it between {low} and {high}."))
}

/// The stamp's image, read again only when it changes.
#[derive(Default)]
pub struct StampPixels(Option<(Watch<Texture2D>, Option<Raster<f32>>)>);

fn stamp(painter: &mut Painter) -> Result<Stamp, String> {
    let shape = match &painter.stamp_image {
        None => StampShape::Preset(choice(painter.stamp_preset, &PRESETS)),
        Some(texture) => {
            painter.stamp_pixels.0.take_if(|(watch, _)| watch.resource != *texture);
            let (watch, raster) = painter.stamp_pixels.0.get_or_insert_with(|| (Watch::new(texture.clone()), None));
            if watch.take_change() {
                let pixels = crate::control::image_of(texture).and_then(|image| Pixels::of(&image, true));
                let height = |pixels: &Pixels, at| {
                    Some(pixels.at(at)[0]).filter(|height| height.abs() < 1e6).unwrap_or_default()
                };
                *raster = pixels
                    .map(|pixels| workers::run(|| Grid::from_fn(pixels.size, 0.0, |at| height(&pixels, at))).into());
            }
            StampShape::Image(
                raster
                    .clone()
                    .ok_or("stamp_image has no pixels that can be read. Assign another texture, or clear it.")?,
            )
        }
    };
    let height = within("stamp_height", painter.stamp_height, -MAX_HEIGHT, MAX_HEIGHT)?;
    let degrees = within("stamp_rotation_degrees", painter.stamp_rotation_degrees, -1e6, 1e6)?.into();
    Ok(Stamp {
        shape,
        height: if painter.invert { -height } else { height },
        degrees,
        blend: choice(painter.stamp_blend, &BLENDS),
    })
}

fn noise(painter: &Painter) -> Result<Noise, String> {
    let scale = within("noise_scale", painter.noise_scale, 0.1, 1e5)?;
    Ok(Noise {
        seed: painter.noise_seed,
        fractal: choice(painter.noise_fractal, &FRACTALS),
        frequency: 1.0 / scale,
        octaves: within("noise_octaves", painter.noise_octaves.into(), 1.0, 16.0)? as u32,
        lacunarity: within("noise_lacunarity", painter.noise_lacunarity, 1.0, 4.0)?,
        gain: unit(painter.noise_gain),
        warp: if painter.noise_fractal == WARPED {
            within("noise_warp", painter.noise_warp, 0.0, 10.0)? * scale
        } else {
            0.0
        },
        warp_frequency: 0.7 / scale,
        ..Noise::default()
    })
}

/// `None` when the mode does not sculpt.
pub fn sculptor(painter: &mut Painter, terrain: &Gd<TerrainGenerator>) -> Result<Option<Sculptor>, String> {
    let invert = painter.invert;
    Ok(Some(match painter.mode {
        Painter::MODE_RAISE | Painter::MODE_LOWER if invert == (painter.mode == Painter::MODE_LOWER) => Sculptor::Raise,
        Painter::MODE_RAISE | Painter::MODE_LOWER => Sculptor::Lower,
        Painter::MODE_SMOOTH => Sculptor::Smooth,
        Painter::MODE_WIDE_SMOOTH => Sculptor::WideSmooth,
        Painter::MODE_RELAX => Sculptor::Relax,
        Painter::MODE_FLATTEN => Sculptor::Flatten(choice(painter.flatten_mode, &TOWARDS)),
        Painter::MODE_SET_HEIGHT => {
            let floor = Frame::of(terrain).to_world.translation.y as f32;
            Sculptor::SetHeight(
                within("target_height", painter.target_height, floor - MAX_HEIGHT, floor + MAX_HEIGHT)? - floor,
            )
        }
        Painter::MODE_ERASE => Sculptor::Erase,
        Painter::MODE_NOISE => Sculptor::Noise(noise(painter)?),
        Painter::MODE_TERRACE => {
            let steps = within("terrace_steps", painter.terrace_steps.into(), 1.0, 10_000.0)? as u32;
            Sculptor::Terrace { steps, sharpness: unit(painter.terrace_sharpness) }
        }
        Painter::MODE_RAMP => Sculptor::Ramp { flipped: invert },
        Painter::MODE_THERMAL_EROSION => Sculptor::Thermal(within("talus_degrees", painter.talus_degrees, 0.0, 89.0)?),
        Painter::MODE_HYDRAULIC_EROSION => Sculptor::Hydraulic,
        Painter::MODE_PINCH if invert => Sculptor::Smooth,
        Painter::MODE_PINCH => Sculptor::Pinch,
        Painter::MODE_CLIFF => Sculptor::Cliff(!invert),
        Painter::MODE_STAMP => Sculptor::Stamp(stamp(painter)?),
        _ => return Ok(None),
    }))
}

pub fn preview(painter: &mut Painter, centre: Vector3, side: i32) -> Option<PackedVector3Array> {
    let (target, stamp, brush) = (painter.get_target()?, stamp(painter).ok()?, painter.brush());
    let (bound, frame, turn) = (target.bind(), Frame::of(&target), stamp.turn());
    let (terrain, centre) = (bound.terrain()?, frame.plan(centre));
    let base = terrain.height(centre)?;
    let point = |step: IVec2| {
        let own = (step.as_dvec2() / f64::from(side - 1) * 2.0 - 1.0) * brush.radius;
        let at = centre + (turn * DVec2::new(1.0, -1.0)).rotate(own);
        let height = terrain.height(at).map_or(f32::NAN, |ground| ground + stamp.moves(&brush, own, ground, base));
        Vector3 { y: frame.elevation(at, height), ..frame.world(DVec3::new(at.x, 0.0, at.y)) }
    };
    Some(Rect::sized(IVec2::ZERO, IVec2::splat(side)).points().map(point).collect())
}

enum Work {
    Sculpt(Box<Sculpting>),
    /// With whether it fills to the rim.
    Mask(Box<MaskStroke>, bool),
}

pub struct Editing {
    layer: Gd<TerrainEditLayer>,
    /// The terrain that was given the layer for this stroke.
    created_for: Option<Gd<TerrainGenerator>>,
    before: Layer,
    work: Work,
}

/// Checks that a layer takes the brush, and gives the terrain's inputs and the layer's part in them.
fn open(
    terrain: &mut Gd<TerrainGenerator>,
    layer: &mut Gd<TerrainEditLayer>,
    alpha: (&str, fn(&Edit) -> f32),
) -> Result<(Inputs, Edit), String> {
    let (refusal, name) = (layer.bind().get_refusal(), layer.get_name());
    if !refusal.is_empty() {
        return Err(refusal.into());
    }
    if !terrain.bind().edit_layers.contains(Some(&*layer)) {
        return Err(format!(
            "The layer \"{name}\" is not in the terrain's edit_layers. Add it there, or clear edit_layer."
        ));
    }
    let inputs = terrain.bind_mut().snapshot().inputs;
    belvedere_core::Terrain::check_resolution(inputs.resolution).map_err(|error| error.to_string())?;
    layer.bind_mut().lay_on(|| inputs.lattice());
    let edit = layer.bind().edit_now().filter(|edit| (0.01..=100.0).contains(&alpha.1(edit).abs()));
    Ok((inputs, edit.ok_or(format!("The layer \"{name}\" would not show the stroke. Set its {} to 1.", alpha.0))?))
}

impl Editing {
    pub fn sculpt(painter: &Painter, mut terrain: Gd<TerrainGenerator>, sculptor: Sculptor) -> Result<Self, String> {
        let topmost = || {
            terrain
                .bind()
                .edit_layers
                .iter_shared()
                .flatten()
                .filter(|layer| layer.bind().get_refusal().is_empty())
                .last()
        };
        let known = painter.edit_layer.clone().or_else(topmost);
        let mut layer = known.clone().unwrap_or_else(|| TerrainEditLayer::with("Sculpt", 0, Layer::default()));
        let created_for = known.is_none().then(|| terrain.clone());
        list(&created_for, &layer, true);
        let opened = open(&mut terrain, &mut layer, ("height_alpha", |edit| edit.height_alpha));
        let (inputs, edit) = opened.inspect_err(|_| list(&created_for, &layer, false))?;
        Ok(Self {
            work: Work::Sculpt(Sculpting::new(inputs, &edit, sculptor).into()),
            before: edit.layer,
            layer,
            created_for,
        })
    }

    pub fn mask(
        painter: &Painter,
        mut terrain: Gd<TerrainGenerator>,
        mut layer: Gd<TerrainEditLayer>,
        index: usize,
        ink: Ink,
    ) -> Result<Self, String> {
        let (inputs, edit) = open(&mut terrain, &mut layer, ("weight_alpha", |edit| edit.weight_alpha))?;
        let controls = terrain
            .bind()
            .control_layers
            .clone()
            .filter(|_| inputs.controls.masks.get(index).is_some_and(|mask| !mask.is_vacant()));
        let size = ivec2(
            controls
                .ok_or(format!("There is no mask {index} for the layer to paint. Add it to the control layers first."))?
                .bind()
                .resolution,
        );
        let stroke = workers::run(|| MaskStroke::new(&inputs, &edit, index as u8, size, ink));
        Ok(Self {
            work: Work::Mask(stroke.into(), painter.mode == Painter::MODE_MASK_FILL),
            before: edit.layer,
            layer,
            created_for: None,
        })
    }

    fn apply(&mut self, step: impl FnOnce(&mut Work, &mut Layer) + Send) {
        let work = &mut self.work;
        if let Some(layer) = &mut self.layer.bind_mut().contents.value {
            workers::run(|| step(work, layer));
        }
    }

    pub fn extend(&mut self, brush: &Brush, position: DVec2, pressure: f32) {
        self.apply(|work, layer| match work {
            Work::Sculpt(sculpting) => sculpting.extend(layer, brush, position, pressure),
            Work::Mask(stroke, true) => {
                stroke.extend(layer, &Brush { falloff: Falloff::Flat, ..*brush }, position, pressure)
            }
            Work::Mask(stroke, false) => stroke.extend(layer, brush, position, pressure),
        });
    }

    pub fn hold(&mut self, brush: &Brush, seconds: f64) {
        self.apply(|work, layer| {
            if let Work::Sculpt(sculpting) = work {
                sculpting.hold(layer, brush, seconds);
            }
        });
    }

    pub fn lift(&mut self) {
        match &mut self.work {
            Work::Sculpt(sculpting) => sculpting.lift(),
            Work::Mask(stroke, _) => stroke.lift(),
        }
    }

    pub fn finish(mut self) -> Edited {
        let patch =
            LayerPatch::between(&self.before, self.layer.bind().contents.value.as_ref().unwrap_or(&self.before));
        self.layer.emit_changed();
        Edited { layer: self.layer, created_for: self.created_for, patch }
    }
}

/// Puts a layer on top of a terrain's, or takes it off.
fn list(terrain: &Option<Gd<TerrainGenerator>>, layer: &Gd<TerrainEditLayer>, listed: bool) {
    if let Some(mut terrain) = terrain.clone().filter(Gd::is_instance_valid) {
        let others: Vec<_> =
            terrain.bind().edit_layers.iter_shared().filter(|own| own.as_ref() != Some(layer)).collect();
        terrain.bind_mut().edit_layers = others.into_iter().chain(listed.then(|| Some(layer.clone()))).collect();
    }
}

pub struct Edited {
    layer: Gd<TerrainEditLayer>,
    created_for: Option<Gd<TerrainGenerator>>,
    patch: LayerPatch,
}

impl Edited {
    pub fn apply(&self, forward: bool) {
        let mut layer = self.layer.clone();
        layer.bind_mut().contents.value.iter_mut().for_each(|contents| self.patch.apply(contents, forward));
        list(&self.created_for, &layer, forward);
        layer.emit_changed();
    }

    pub fn is_empty(&self) -> bool {
        self.patch.is_empty() && self.created_for.is_none()
    }

    pub fn byte_size(&self) -> usize {
        self.patch.byte_size()
    }
}
