//! Reads the painter's settings for the sculpting brushes.

use super::{TerrainControlPainter as Painter, unit};
use crate::control::image_of;
use crate::convert::{Frame, choice};
use belvedere_internal::noise::{Fractal, Noise};
use belvedere_internal::setting::Setting;
use belvedere_internal::tools::sculpt::{Blend, Preset, Sculptor, Stamp, StampShape, Towards, preview_stamp, settings};
use glam::{DVec3, Vec3Swizzles};
use godot::prelude::*;

const TOWARDS: [Towards; 3] = [Towards::Both, Towards::RaiseOnly, Towards::LowerOnly];
const FRACTALS: [Fractal; 4] = [Fractal::Fbm, Fractal::Ridged, Fractal::Billow, Fractal::Hybrid];
const PRESETS: [Preset; 7] =
    [Preset::Dome, Preset::Cone, Preset::Bell, Preset::Mesa, Preset::Ridge, Preset::Crater, Preset::Noise];
const BLENDS: [Blend; 5] = [Blend::Add, Blend::Subtract, Blend::Replace, Blend::Max, Blend::Min];
/// The frequency of the noise that warps, as a share of that of the noise that is warped.
const WARP_FREQUENCY_SHARE: f32 = 0.7;

pub fn stamp(painter: &mut Painter) -> Result<Stamp, String> {
    let shape = match &painter.stamp_image {
        None => StampShape::Preset(choice(painter.stamp_preset, &PRESETS)),
        Some(texture) => {
            let unreadable = "stamp_image has no pixels that can be read. Assign another texture, or clear it.";
            StampShape::Image(painter.stamp_pixels.read(texture, image_of).ok_or(unreadable)?)
        }
    };
    let height = settings::STAMP_HEIGHT.accept(painter.stamp_height)?;
    let degrees = settings::STAMP_ROTATION.accept(painter.stamp_rotation_degrees)?.into();
    Ok(Stamp {
        shape,
        height: if painter.invert { -height } else { height },
        degrees,
        blend: choice(painter.stamp_blend, &BLENDS),
    })
}

pub fn noise(painter: &mut Painter) -> Result<Sculptor, String> {
    let scale = settings::NOISE_SCALE.accept(painter.noise_scale)?;
    Ok(Sculptor::Noise(Noise {
        seed: painter.noise_seed,
        fractal: choice(painter.noise_fractal, &FRACTALS),
        frequency: 1.0 / scale,
        octaves: settings::NOISE_OCTAVES.accept(painter.noise_octaves.into())? as u32,
        lacunarity: settings::NOISE_LACUNARITY.accept(painter.noise_lacunarity)?,
        gain: unit(painter.noise_gain),
        warp: if painter.noise_fractal == Painter::FRACTAL_WARPED {
            settings::NOISE_WARP_SHARE.accept(painter.noise_warp_share)? * scale
        } else {
            0.0
        },
        warp_frequency: WARP_FREQUENCY_SHARE / scale,
        ..Noise::default()
    }))
}

pub fn flatten(painter: &mut Painter) -> Result<Sculptor, String> {
    Ok(Sculptor::Flatten(choice(painter.flatten_mode, &TOWARDS)))
}

pub fn set_height(painter: &mut Painter) -> Result<Sculptor, String> {
    // The setting is the world's Y, so its range moves with the terrain.
    let floor = painter.get_target().map_or(0.0, |terrain| Frame::of(&terrain).to_world.translation.y as f32);
    let setting =
        Setting { allowed: settings::TARGET_HEIGHT.allowed.map(|end| end + floor), ..settings::TARGET_HEIGHT };
    Ok(Sculptor::SetHeight(setting.accept(painter.target_height)? - floor))
}

pub fn terrace(painter: &mut Painter) -> Result<Sculptor, String> {
    let steps = settings::TERRACE_STEPS.accept(painter.terrace_steps.into())? as u32;
    Ok(Sculptor::Terrace { steps, sharpness: unit(painter.terrace_sharpness) })
}

pub fn thermal(painter: &mut Painter) -> Result<Sculptor, String> {
    Ok(Sculptor::Thermal(settings::TALUS.accept(painter.talus_degrees)?))
}

pub fn preview(painter: &mut Painter, centre: Vector3, side: i32) -> Option<PackedVector3Array> {
    let target = painter.get_target()?;
    let terrain = target.bind().shared_terrain()?;
    let frame = Frame::of(&target);
    let points = preview_stamp(&stamp(painter).ok()?, &terrain, &painter.brush(), frame.plan(centre), side);
    // A height of NaN must not spread to X and Z.
    let to_world =
        |point: DVec3| Vector3 { y: frame.elevation(point.xz(), point.y as f32), ..frame.world(point.with_y(0.0)) };
    Some(points.into_iter().map(to_world).collect())
}
