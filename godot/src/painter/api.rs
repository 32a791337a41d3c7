//! `TerrainControlPainter`'s methods: the life of a stroke.

use super::brush_kind::{Action, BrushKind};
use super::open::OpenStroke;
use super::paint::{self, Target};
use super::part::Motion;
use super::stroke::TerrainStroke;
use super::{TerrainControlPainter, carve, editing, sculpt, unit};
use crate::control::Address;
use crate::convert::Frame;
use crate::generator::TerrainGenerator;
use crate::storage::{self, Claim, Work};
use crate::{aftermath, threads};
use belvedere_internal::model::inputs::MAX_REACH;
use belvedere_internal::tools::carve::Carver;
use glam::{DVec2, DVec3};
use godot::global::Error;
use godot::prelude::*;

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
        let Some(stroke) = self.open.as_mut().filter(|stroke| stroke.terrain.is_instance_valid()) else { return };
        if threads::refuses(stroke.terrain.upcast_ref(), "stroke_to") {
            return;
        }
        let frame = Frame::of(&stroke.terrain);
        let place = frame.plan(position);
        if !place.abs().cmple(DVec2::splat(MAX_REACH * 10.0)).all() {
            return;
        }
        let (brush, pressure) = stroke.tip.shape(brush, unit(pressure));
        let position = DVec3::new(place.x, frame.local(position).y, place.y);
        // Only the first time that the brush stops is reported.
        if let Err(refusal) = stroke.step(&brush, Motion::To { position, pressure })
            && self.refusal.is_empty()
        {
            godot_error!("{refusal}");
            self.refusal = GString::from(&refusal);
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
        for part in self.open.iter_mut().flat_map(|stroke| &mut stroke.parts) {
            part.lift();
        }
    }

    /// Keeps the brush where it is for a time. A sculpting brush goes on working, at the same pace at any frame rate.
    #[func]
    fn hold(&mut self, seconds: f64) {
        let brush = self.brush();
        if let Some(stroke) = self.open.as_mut().filter(|stroke| stroke.terrain.is_instance_valid())
            && !threads::refuses(stroke.terrain.upcast_ref(), "hold")
        {
            // A brush that is held at a limit says so when it next moves.
            let _ = stroke.step(&brush, Motion::Hold { seconds });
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
        aftermath::change(&this, |painter| painter.open.take().map(OpenStroke::finish))?
    }

    /// Whether a stroke is open.
    #[func]
    fn is_stroking(&self) -> bool {
        self.open.is_some()
    }

    /// Why the latest [method begin_stroke] failed, or why its brush has stopped, and how to mend it. Otherwise an empty
    /// string.
    #[func]
    fn get_refusal(&self) -> GString {
        self.refusal.clone()
    }

    /// [member terrain], or else the parent if that is a terrain.
    #[func]
    pub(super) fn get_target(&self) -> Option<Gd<TerrainGenerator>> {
        self.get_terrain().or_else(|| self.base().get_parent()?.try_cast().ok())
    }
}

impl TerrainControlPainter {
    fn start(this: &Gd<Self>) -> Result<(), String> {
        let terrain = this.bind().get_target().ok_or("There is no terrain to paint on. Set the painter's terrain.")?;
        if let Some(refusal) = threads::refusal(terrain.upcast_ref(), "begin_stroke") {
            return Err(refusal);
        }
        let kind = this.bind().kind()?;
        let work = this.bind().work(kind, &terrain);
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
            let mut stroke = OpenStroke { tip: kind.tip, ..painter.begin(kind, terrain)? };
            if let Some(claim) = claim.take() {
                stroke.preparations.insert(0, Box::new(claim));
            }
            painter.open = Some(stroke);
            Ok(())
        });
        // A stroke that was refused leaves no trace.
        if let Some(claim) = claim {
            claim.apply(false);
        }
        started.unwrap_or(Ok(()))
    }

    fn begin(&mut self, kind: &BrushKind, terrain: Gd<TerrainGenerator>) -> Result<OpenStroke, String> {
        match kind.action {
            Action::PaintMaps(read) => read(self).and_then(|(target, ink)| paint::begin(terrain, target, ink)),
            Action::PaintMask(ink) if self.edit_layer.is_some() => editing::paint_mask(self, terrain, ink(self)),
            Action::PaintMask(ink) => {
                paint::begin(terrain, Target::Own(Address::Mask(self.mask_index as usize)), ink(self))
            }
            Action::Sculpt(read) => read(self).and_then(|sculptor| editing::sculpt(self, terrain, sculptor)),
            Action::Carve(carver) => editing::carve(self, terrain, carver(self.invert)),
        }
    }

    /// Returns what a stroke would change.
    fn work(&self, kind: &BrushKind, terrain: &Gd<TerrainGenerator>) -> Vec<Work> {
        let layer = Work::EditLayers(editing::chosen_layer(self, terrain).map(Gd::upcast));
        match kind.action {
            Action::PaintMaps(_) => vec![Work::ControlLayers],
            Action::PaintMask(_) if self.edit_layer.is_none() => vec![Work::ControlLayers],
            // The texture is given an id for its paint.
            _ if matches!(kind.carver(false), Some(Carver::Texture { .. })) => vec![layer, Work::ControlLayers],
            _ => vec![layer],
        }
    }
}
