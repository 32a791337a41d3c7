//! The `TerrainControlPainter` node: the brush's settings, and the life of a stroke.

mod carve;
mod editing;
mod paint;
mod sculpt;
mod stroke;

use crate::convert::{Frame, choice};
use crate::edit_layer::TerrainEditLayer;
use crate::generator::TerrainGenerator;
use crate::storage::{self, Claim, Work};
use crate::{aftermath, threads};
use belvedere_internal::tools::brush::{Brush, Falloff, Shape};
use editing::Editing;
use godot::classes::Texture2D;
use godot::global::Error;
use godot::prelude::*;
use paint::Painting;
use stroke::{Record, TerrainStroke};

const SHAPES: [Shape; 3] = [Shape::Circle, Shape::Square, Shape::Diamond];
const FALLOFFS: [Falloff; 5] = [Falloff::Smooth, Falloff::Linear, Falloff::Spherical, Falloff::Tip, Falloff::Flat];

/// Paints and sculpts a [TerrainGenerator], in the editor or from a game.
///
/// Call [method begin_stroke], [method stroke_to] for each position, then [method end_stroke]. A stroke is unbroken
/// however far apart its positions are, and never exceeds its opacity. Selecting this node in the editor opens
/// the viewport tools on its settings.
///
/// Any number of painters may have strokes open on one terrain. None takes away what another has done.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TerrainControlPainter {
    /// The terrain to paint on. When empty, the parent.
    #[export]
    #[var(get)]
    terrain: Option<Gd<TerrainGenerator>>,
    /// Which brush. It is read when a stroke begins.
    #[export]
    #[var(hint = ENUM, hint_string = "Biome,Slope Limit,Mask,Mask Smooth,Mask Fill,Slope Limit Smooth,Raise,Lower,Smooth,Flatten,Set Height,Erase,Noise,Terrace,Ramp,Thermal Erosion,Hydraulic Erosion,Pinch,Relax,Wide Smooth,Cliff,Stamp,Texture,Texture Smooth,Texture Fill,Restore Auto,Channel,Dig,Cave Fill,Cave Smooth,Cave Erase,Cave Texture,Hole")]
    mode: i32,
    /// Erases paint, or turns a sculpting brush into its opposite. It is read when a stroke begins.
    #[export]
    invert: bool,

    /// The layer that is sculpted or dug, and that masks are painted into. When empty, masks go to the control layers, and
    /// sculpting goes to the topmost layer that takes it, or to a new one.
    #[export]
    edit_layer: Option<Gd<TerrainEditLayer>>,

    /// The brush's radius.
    #[export_group(name = "Brush", prefix = "brush_")]
    #[export(range = (0.1, 500.0, 0.1, exp, or_greater, suffix = "m"))]
    #[init(val = 16.0)]
    brush_size: f64,
    /// The share of the radius that is at full strength.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.5)]
    brush_hardness: f64,
    /// The most that one stroke of paint changes any place, and the strength of a sculpting brush.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 1.0)]
    brush_opacity: f64,
    /// The brush's outline, along the terrain's own axes.
    #[export(enum = (Circle, Square, Diamond))]
    brush_shape: i32,
    /// How the strength falls from the hard middle to the rim.
    #[export(enum = (Smooth, Linear, Spherical, Tip, Flat))]
    brush_falloff: i32,

    /// The biome that [constant MODE_BIOME] paints.
    #[export_group(name = "Paint")]
    #[export(range = (0.0, 255.0, 1.0))]
    #[init(val = 1)]
    biome_id: i32,
    /// The limit that [constant MODE_SLOPE_LIMIT] paints.
    #[export(range = (0.0, 90.0, 0.1, degrees))]
    #[init(val = 15.0)]
    slope_limit_degrees: f64,
    /// The mask that the mask brushes paint. One that does not exist yet is made.
    #[export(range = (0.0, 31.0, 1.0))]
    mask_index: i32,
    /// The texture slot that the texture brushes paint.
    #[export(range = (0.0, 15.0, 1.0))]
    texture_index: i32,
    /// The channel that [constant MODE_CHANNEL] paints.
    #[export(range = (0.0, 15.0, 1.0, or_greater))]
    channel_index: i32,
    /// The value that it paints there.
    #[export(range = (0.0, 255.0, 1.0, or_greater))]
    #[init(val = 1)]
    channel_value: i32,

    /// Which way [constant MODE_FLATTEN] may move the ground.
    #[export_group(name = "Sculpt")]
    #[export]
    #[var(hint = ENUM, hint_string = "Both Ways,Raise Only,Lower Only")]
    flatten_mode: i32,
    /// The world's Y that [constant MODE_SET_HEIGHT] moves the ground to.
    #[export(range = (-100.0, 500.0, 0.1, or_greater, or_less, suffix = "m"))]
    #[init(val = 32.0)]
    target_height: f64,
    /// How many plateaus [constant MODE_TERRACE] makes across the terrain's height range.
    #[export(range = (1.0, 64.0, 1.0, or_greater))]
    #[init(val = 12)]
    terrace_steps: i32,
    /// 0 rounds the steps off, and 1 makes them sheer.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.5)]
    terrace_sharpness: f64,
    /// [constant MODE_THERMAL_EROSION] moves only ground that is steeper than this.
    #[export(range = (0.0, 89.0, 0.1, degrees))]
    #[init(val = 30.0)]
    talus_degrees: f64,

    /// The character of the noise that [constant MODE_NOISE] adds.
    #[export_group(name = "Noise", prefix = "noise_")]
    #[export(enum = (FBM, Ridged, Billow, Hybrid, Warped))]
    noise_fractal: i32,
    /// The width of its largest bumps.
    #[export(range = (1.0, 500.0, 0.1, exp, or_greater, suffix = "m"))]
    #[init(val = 24.0)]
    noise_scale: f64,
    /// How many ever finer layers of it are added.
    #[export(range = (1.0, 16.0, 1.0))]
    #[init(val = 3)]
    noise_octaves: i32,
    /// The ratio of each octave's frequency to the last's.
    #[export(range = (1.0, 4.0, 0.01))]
    #[init(val = 2.0)]
    noise_lacunarity: f64,
    /// The ratio of each octave's height to the last's.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.45)]
    noise_gain: f64,
    /// How far warped noise is bent, as a share of [member noise_scale].
    #[export(range = (0.0, 2.0, 0.01))]
    #[init(val = 0.6)]
    noise_warp_share: f64,
    /// Picks the pattern.
    #[export(range = (0.0, 9999.0, 1.0, or_greater, or_less))]
    noise_seed: i64,

    /// The shape that [constant MODE_STAMP] presses when there is no image.
    #[export_group(name = "Stamp", prefix = "stamp_")]
    #[export(enum = (Dome, Cone, Bell, Mesa, Ridge, Crater, Noise))]
    #[init(val = 2)]
    stamp_preset: i32,
    /// A shape of your own. Its red channel is the height, and it covers the square around the brush.
    #[export]
    stamp_image: Option<Gd<Texture2D>>,
    /// The stamp's height where its shape is 1.
    #[export(range = (0.0, 200.0, 0.1, or_greater, or_less, suffix = "m"))]
    #[init(val = 10.0)]
    stamp_height: f64,
    /// Turns the stamp about Y.
    #[export(range = (-180.0, 180.0, 1.0, degrees))]
    stamp_rotation_degrees: f64,
    /// How it meets the ground. The last three stand it on the height of the ground at its centre.
    #[export(enum = (Add, Subtract, Replace, Max, Min))]
    stamp_blend: i32,

    stamp_pixels: sculpt::StampPixels,
    active: Option<(Gd<TerrainGenerator>, Active)>,
    /// What the terrain had to copy from another scene for the open stroke.
    claim: Option<Claim>,
    refusal: GString,
    base: Base<Node>,
}

#[godot_api(secondary)]
impl TerrainControlPainter {
    /// Starts a stroke, creating whatever it needs. One that is still open is kept as it stands. On an error
    /// nothing will be painted, and [method get_refusal] says why.
    #[func(gd_self)]
    fn begin_stroke(this: Gd<Self>) -> Error {
        Self::end_stroke(this.clone());
        let started = this.is_instance_valid().then(|| Self::start(&this));
        let refusal = started.and_then(Result::err).unwrap_or_default();
        let outcome = if refusal.is_empty() { Error::OK } else { Error::ERR_UNAVAILABLE };
        aftermath::change(&this, |painter| painter.refusal = GString::from(&refusal));
        outcome
    }

    /// Moves the brush to a world position, painting all the way from the last. `pressure` scales the opacity, or for
    /// digging, filling, erasing caves and holes the radius. When sculpting, the same position again is one more dab.
    #[func]
    fn stroke_to(&mut self, position: Vector3, #[opt(default = 1.0)] pressure: f64) {
        let brush = self.brush();
        let Some((terrain, painting)) = self.active.as_mut().filter(|(terrain, _)| terrain.is_instance_valid()) else {
            return;
        };
        if threads::refuses(terrain.upcast_ref(), "stroke_to") {
            return;
        }
        let (frame, reach) = (Frame::of(terrain), belvedere_internal::model::inputs::MAX_REACH * 10.0);
        let at = frame.plan(position);
        if at.abs().cmple(glam::DVec2::splat(reach)).all() {
            match painting {
                Active::Paint(painting) => painting.extend(&brush, at, unit(pressure)),
                Active::Layer(editing) => {
                    let position = glam::DVec3::new(at.x, frame.local(position).y, at.y);
                    if let Some(refusal) = editing.extend(terrain, &brush, position, unit(pressure)) {
                        godot_error!("{refusal}");
                        self.refusal = GString::from(&refusal);
                    }
                }
            }
        }
    }

    /// Where a ray, such as the mouse's, puts the brush: a position for [method stroke_to], or [constant Vector3.INF].
    ///
    /// Cave brushes see the ground as it was when the stroke began, so that a stroke does not chase its own digging.
    /// Below full [member brush_opacity], digging and filling stand off the surface and take a shallower bite. Other
    /// brushes see the heightfield alone, across holes and cave mouths.
    #[func]
    fn aim(&self, from: Vector3, direction: Vector3) -> Vector3 {
        carve::aim(self, from, direction).unwrap_or(Vector3::INF)
    }

    /// The radius that the brush has: [member brush_size], held to what a cave brush allows on its layer.
    #[func]
    fn get_brush_radius(&self) -> f64 {
        carve::radius(self)
    }

    /// Lifts the brush without ending the stroke, so that the next [method stroke_to] draws no line from here.
    #[func]
    fn lift_brush(&mut self) {
        match &mut self.active {
            Some((_, Active::Paint(painting))) => painting.lift(),
            Some((_, Active::Layer(editing))) => editing.lift(),
            None => {}
        }
    }

    /// Keeps the brush where it is for a time. A sculpting brush goes on working, at the same pace at any frame rate.
    #[func]
    fn hold(&mut self, seconds: f64) {
        let brush = self.brush();
        if let Some((terrain, Active::Layer(editing))) = &mut self.active
            && terrain.is_instance_valid()
        {
            editing.hold(terrain, &brush, seconds);
        }
    }

    /// What the stamp would make of the ground if it were pressed at a position: `side` × `side` world positions, row
    /// after row, over the square around the brush. Those outside the terrain have a Y of NAN.
    #[func]
    fn preview_stamp(&mut self, position: Vector3, #[opt(default = 17)] side: i32) -> PackedVector3Array {
        sculpt::preview(self, position, side.clamp(2, 256)).unwrap_or_default()
    }

    /// Takes back the open stroke.
    #[func(gd_self)]
    fn cancel_stroke(this: Gd<Self>) {
        if let Some(stroke) = Self::end_stroke(this) {
            stroke.bind().undo();
        }
    }

    /// Ends the stroke, and returns the record that undoes it. Null when no stroke is open.
    #[func(gd_self)]
    fn end_stroke(this: Gd<Self>) -> Option<Gd<TerrainStroke>> {
        aftermath::change(&this, |painter| {
            let record = match painter.active.take()?.1 {
                Active::Paint(painting) => Record::Paint(painting.finish().into()),
                Active::Layer(editing) => Record::Layer(editing.finish().into()),
            };
            Some(TerrainStroke::of(record, painter.claim.take()))
        })?
    }

    /// Whether a stroke is open.
    #[func]
    fn is_stroking(&self) -> bool {
        self.active.is_some()
    }

    /// Why the latest [method begin_stroke] failed, or why its brush has stopped, and how to mend it. Otherwise an empty
    /// string.
    #[func]
    fn get_refusal(&self) -> GString {
        self.refusal.clone()
    }

    /// [member terrain], or else the parent if that is a terrain.
    #[func]
    fn get_target(&self) -> Option<Gd<TerrainGenerator>> {
        self.get_terrain().or_else(|| self.base().get_parent()?.try_cast().ok())
    }
}

enum Active {
    Paint(Box<Painting>),
    Layer(Box<Editing>),
}

impl Active {
    fn begin(painter: &mut TerrainControlPainter, terrain: Gd<TerrainGenerator>) -> Result<Self, String> {
        if let Some(sculptor) = sculpt::sculptor(painter, &terrain)? {
            return Ok(Self::Layer(Editing::sculpt(painter, terrain, sculptor)?.into()));
        }
        if let Some(carver) = carve::carver(painter, &terrain)? {
            return Ok(Self::Layer(Editing::carve(painter, terrain, carver)?.into()));
        }
        match paint::mask_ink(painter).zip(painter.edit_layer.clone()) {
            Some((ink, layer)) => Ok(Self::Layer(Editing::mask(painter, terrain, layer, ink)?.into())),
            None => Ok(Self::Paint(Painting::begin(painter, terrain)?.into())),
        }
    }
}

/// Within 0..1, and 0 for NaN.
fn unit(value: f64) -> f32 {
    if value > 0.0 { value.min(1.0) as f32 } else { 0.0 }
}

impl TerrainControlPainter {
    fn start(this: &Gd<Self>) -> Result<(), String> {
        let terrain = this.bind().get_target().ok_or("There is no terrain to paint on. Set the painter's terrain.")?;
        if let Some(refusal) = threads::refusal(terrain.upcast_ref(), "begin_stroke") {
            return Err(refusal);
        }
        let work = this.bind().work(&terrain);
        let mut claim: Option<Claim> = None;
        for part in work {
            let more = storage::claim(&terrain.clone().upcast(), part)
                .inspect_err(|_| claim.iter().for_each(|made| made.apply(false)))?;
            claim = Claim::join(claim, more);
        }
        let started = aftermath::change(this, |painter| {
            let chosen = painter.edit_layer.clone().map(Gd::upcast);
            if let Some(copy) = chosen.zip(claim.as_ref()).and_then(|(layer, claim)| claim.copy_of(&layer)) {
                painter.edit_layer = copy.try_cast().ok();
            }
            painter.active = Some((terrain.clone(), Active::begin(painter, terrain)?));
            painter.claim = claim.take();
            Ok(())
        });
        // A stroke that was refused leaves no trace.
        claim.iter().for_each(|claim| claim.apply(false));
        started.unwrap_or(Ok(()))
    }

    /// What a stroke would change.
    fn work(&self, terrain: &Gd<TerrainGenerator>) -> Vec<Work> {
        let layer = || Work::EditLayers(editing::chosen_layer(self, terrain).map(Gd::upcast));
        match self.mode {
            // The texture is given an id for its paint.
            Self::MODE_CAVE_TEXTURE => vec![layer(), Work::ControlLayers],
            Self::MODE_RAISE..=Self::MODE_STAMP | Self::MODE_DIG..=Self::MODE_HOLE => vec![layer()],
            _ if paint::mask_ink(self).is_some() && self.edit_layer.is_some() => vec![layer()],
            _ => vec![Work::ControlLayers],
        }
    }

    fn brush(&self) -> Brush {
        Brush {
            radius: if self.brush_size > 0.0 { self.brush_size.min(1e5) } else { 0.0 },
            hardness: unit(self.brush_hardness),
            opacity: unit(self.brush_opacity),
            shape: choice(self.brush_shape, &SHAPES),
            falloff: choice(self.brush_falloff, &FALLOFFS),
        }
    }
}

// After the class, because its block uses macros that the derive defines.
mod constants;
