//! Reads the painter's settings for the sculpting brushes.

use super::{TerrainControlPainter as Painter, unit};
use crate::convert::{Frame, choice};
use crate::generator::TerrainGenerator;
use crate::images::Pixels;
use crate::watch::Watch;
use crate::workers;
use belvedere_internal::grid::{Grid, Raster, Rect};
use belvedere_internal::model::inputs::MAX_HEIGHT;
use belvedere_internal::noise::{Fractal, Noise};
use belvedere_internal::tools::sculpt::{Blend, Preset, Sculptor, Stamp, StampShape, Towards};
use glam::{DVec2, DVec3, IVec2};
use godot::classes::Texture2D;
use godot::prelude::*;

const TOWARDS: [Towards; 3] = [Towards::Both, Towards::RaiseOnly, Towards::LowerOnly];
const FRACTALS: [Fractal; 4] = [Fractal::Fbm, Fractal::Ridged, Fractal::Billow, Fractal::Hybrid];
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
        warp: if painter.noise_fractal == Painter::FRACTAL_WARPED {
            within("noise_warp_share", painter.noise_warp_share, 0.0, 10.0)? * scale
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
