//! The `TerrainControlPainter` node: the brush's settings, and the life of a stroke.

mod paint;
mod stroke;

use crate::convert::{Frame, choice};
use crate::generator::TerrainGenerator;
use belvedere_core::paint::brush::{Brush, Falloff, Shape};
use godot::global::Error;
use godot::prelude::*;
use paint::Painting;
use stroke::TerrainStroke;

const SHAPES: [Shape; 3] = [Shape::Circle, Shape::Square, Shape::Diamond];
const FALLOFFS: [Falloff; 5] = [Falloff::Smooth, Falloff::Linear, Falloff::Spherical, Falloff::Tip, Falloff::Flat];

/// Paints on a [TerrainGenerator], in the editor or from a game.
///
/// Call [method begin_stroke], [method stroke_to] for each position, then [method end_stroke]. A stroke is unbroken
/// however far apart its positions are, and never exceeds its opacity. Selecting this node in the editor opens
/// the viewport tools on its settings.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct TerrainControlPainter {
    /// The terrain to paint on. When empty, the parent.
    #[export]
    terrain: Option<Gd<TerrainGenerator>>,
    /// Which brush. It is read when a stroke begins.
    #[export]
    #[var(hint = ENUM, hint_string = "Biome,Slope Limit,Mask,Mask Smooth,Mask Fill,Slope Limit Smooth")]
    mode: i32,
    /// Erases instead: to biome 0, to no slope limit, or to an empty mask. It is read when a stroke begins.
    #[export]
    invert: bool,

    /// The brush's radius.
    #[export_group(name = "Brush", prefix = "brush_")]
    #[export(range = (0.1, 500.0, 0.1, exp, or_greater, suffix = "m"))]
    #[init(val = 16.0)]
    brush_size: f64,
    /// The share of the radius that is at full strength.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = 0.5)]
    brush_hardness: f64,
    /// The most that one stroke changes any place.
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

    active: Option<(Gd<TerrainGenerator>, Painting)>,
    refusal: GString,
    base: Base<Node>,
}

#[godot_api]
impl TerrainControlPainter {
    /// Paints [member biome_id].
    #[constant]
    const MODE_BIOME: i32 = 0;
    /// Paints [member slope_limit_degrees].
    #[constant]
    const MODE_SLOPE_LIMIT: i32 = 1;
    /// Paints the mask [member mask_index].
    #[constant]
    const MODE_MASK: i32 = 2;
    /// Blurs that mask.
    #[constant]
    const MODE_MASK_SMOOTH: i32 = 3;
    /// Fills that mask to the brush's rim, with no falloff.
    #[constant]
    const MODE_MASK_FILL: i32 = 4;
    /// Blurs the slope limits.
    #[constant]
    const MODE_SLOPE_LIMIT_SMOOTH: i32 = 5;
    /// A round brush.
    #[constant]
    const SHAPE_CIRCLE: i32 = 0;
    /// A square brush.
    #[constant]
    const SHAPE_SQUARE: i32 = 1;
    /// A square brush on its corner.
    #[constant]
    const SHAPE_DIAMOND: i32 = 2;
    /// Eases out of the middle and into the rim.
    #[constant]
    const FALLOFF_SMOOTH: i32 = 0;
    /// Falls evenly.
    #[constant]
    const FALLOFF_LINEAR: i32 = 1;
    /// Stays full for longer, then drops.
    #[constant]
    const FALLOFF_SPHERICAL: i32 = 2;
    /// Drops at once, then tails off.
    #[constant]
    const FALLOFF_TIP: i32 = 3;
    /// Full to the rim.
    #[constant]
    const FALLOFF_FLAT: i32 = 4;

    /// Starts a stroke, creating whatever it needs. One that is still open is kept as it stands. On an error
    /// nothing will be painted, and [method get_refusal] says why.
    #[func]
    fn begin_stroke(&mut self) -> Error {
        self.end_stroke();
        let terrain =
            self.get_target().ok_or_else(|| "There is no terrain to paint on. Set the painter's terrain.".to_owned());
        let started = terrain.and_then(|terrain| Ok((terrain.clone(), Painting::begin(self, terrain)?)));
        self.refusal = started.as_ref().err().map(GString::from).unwrap_or_default();
        self.active = started.ok();
        if self.active.is_some() { Error::OK } else { Error::ERR_UNAVAILABLE }
    }

    /// Moves the brush to a world position, painting all the way from the last. `pressure` scales the opacity.
    #[func]
    fn stroke_to(&mut self, position: Vector3, #[opt(default = 1.0)] pressure: f64) {
        let brush = self.brush();
        let Some((terrain, painting)) = self.active.as_mut().filter(|(terrain, _)| terrain.is_instance_valid()) else {
            return;
        };
        let at = Frame::of(terrain).plan(position);
        if at.abs().cmple(glam::DVec2::splat(belvedere_core::inputs::MAX_REACH * 10.0)).all() {
            painting.extend(&brush, at, unit(pressure));
        }
    }

    /// Lifts the brush without ending the stroke, so that the next [method stroke_to] draws no line from here.
    #[func]
    fn lift_brush(&mut self) {
        self.active.iter_mut().for_each(|(_, painting)| painting.lift());
    }

    /// Takes back the open stroke.
    #[func]
    fn cancel_stroke(&mut self) {
        self.end_stroke().inspect(|stroke| stroke.bind().undo());
    }

    /// Ends the stroke, and returns the record that undoes it. Null when no stroke is open.
    #[func]
    fn end_stroke(&mut self) -> Option<Gd<TerrainStroke>> {
        self.active.take().map(|(_, painting)| TerrainStroke::of(painting.finish()))
    }

    /// Whether a stroke is open.
    #[func]
    fn is_stroking(&self) -> bool {
        self.active.is_some()
    }

    /// Why the latest [method begin_stroke] failed and how to mend it, or an empty string.
    #[func]
    fn get_refusal(&self) -> GString {
        self.refusal.clone()
    }

    /// [member terrain], or else the parent if that is a terrain.
    #[func]
    fn get_target(&self) -> Option<Gd<TerrainGenerator>> {
        self.terrain.clone().filter(Gd::is_instance_valid).or_else(|| self.base().get_parent()?.try_cast().ok())
    }
}

/// Within 0..1, and 0 for NaN.
fn unit(value: f64) -> f32 {
    if value > 0.0 { value.min(1.0) as f32 } else { 0.0 }
}

impl TerrainControlPainter {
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
