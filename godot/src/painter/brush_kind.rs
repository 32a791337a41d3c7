//! One row of the table of brushes.

use super::TerrainControlPainter as Painter;
use super::paint::Target;
use crate::generator::TerrainGenerator;
use belvedere_internal::tools::brush::{Brush, Falloff};
use belvedere_internal::tools::carve::Carver;
use belvedere_internal::tools::paint::Ink;
use belvedere_internal::tools::sculpt::Sculptor;
use godot::prelude::*;

/// What a brush works on, with how it reads the painter's settings. An error names a setting that is out of range.
#[derive(Clone, Copy)]
pub enum Action {
    PaintMaps(fn(&Painter) -> Result<(Target, Ink), String>),
    /// In the painter's edit layer, or with none in the control layers.
    PaintMask(fn(&Painter) -> Ink),
    Sculpt(fn(&mut Painter) -> Result<Sculptor, String>),
    /// It is given the painter's `invert`.
    Carve(fn(bool) -> Carver),
}

#[derive(Clone, Copy)]
pub enum Tip {
    /// As the painter's settings have it.
    Soft,
    /// It has no falloff.
    Flat,
    /// It has no falloff, opacity or pressure, since a whole number is either there or not.
    Whole,
}

impl Tip {
    /// Returns the brush and the pressure that this tip works with.
    pub fn shape(self, brush: Brush, pressure: f32) -> (Brush, f32) {
        match self {
            Self::Soft => (brush, pressure),
            Self::Flat => (Brush { falloff: Falloff::Flat, ..brush }, pressure),
            Self::Whole => (Brush { falloff: Falloff::Flat, opacity: 1.0, ..brush }, 1.0),
        }
    }
}

#[derive(Clone, Copy)]
pub struct BrushKind {
    pub mode: i32,
    /// Among the choices of the `mode` property.
    pub name: &'static str,
    pub action: Action,
    pub tip: Tip,
    /// The button of the tool strip that it is under, and its title there.
    group: &'static str,
    title: &'static str,
    hint: &'static str,
    /// What Ctrl does, if anything.
    inverse: &'static str,
    /// The mode that Shift switches to.
    smoothing: Option<i32>,
    /// The overlay that makes its paint visible.
    overlay: i32,
    /// The painter's properties that the brush bar shows for it, with their labels.
    options: &'static [(&'static str, &'static str)],
    /// The `brush_*` properties that it does not read.
    unused: &'static [&'static str],
}

impl BrushKind {
    pub const fn new(mode: i32, name: &'static str, group: &'static str, action: Action) -> Self {
        let overlay = TerrainGenerator::PREVIEW_NONE;
        Self {
            mode,
            name,
            action,
            tip: Tip::Soft,
            group,
            title: name,
            hint: "",
            inverse: "",
            smoothing: None,
            overlay,
            options: &[],
            unused: &[],
        }
    }

    pub const fn tip(self, tip: Tip) -> Self {
        Self { tip, ..self }
    }

    pub const fn title(self, title: &'static str) -> Self {
        Self { title, ..self }
    }

    pub const fn hint(self, hint: &'static str) -> Self {
        Self { hint, ..self }
    }

    pub const fn inverse(self, inverse: &'static str) -> Self {
        Self { inverse, ..self }
    }

    pub const fn smoothing(self, smoothing: i32) -> Self {
        Self { smoothing: Some(smoothing), ..self }
    }

    pub const fn overlay(self, overlay: i32) -> Self {
        Self { overlay, ..self }
    }

    pub const fn options(self, options: &'static [(&'static str, &'static str)]) -> Self {
        Self { options, ..self }
    }

    pub const fn unused(self, unused: &'static [&'static str]) -> Self {
        Self { unused, ..self }
    }

    /// Returns `None` unless it is a cave brush.
    pub fn carver(&self, invert: bool) -> Option<Carver> {
        if let Action::Carve(carver) = self.action { Some(carver(invert)) } else { None }
    }

    /// The keys are the fields of the editor's `Tool`.
    pub fn describe(&self) -> VarDictionary {
        let carver = self.carver(false);
        let options: VarDictionary =
            self.options.iter().map(|(property, label)| (property.to_variant(), label.to_variant())).collect();
        vdict! {
            "mode" => self.mode,
            "group" => self.group,
            "title" => self.title,
            "hint" => self.hint,
            "inverse" => self.inverse,
            "smoothing" => self.smoothing.unwrap_or(-1),
            "overlay" => self.overlay,
            "options" => &options,
            "unused" => &self.unused.iter().copied().map(GString::from).collect::<PackedStringArray>(),
            "sculpts" => matches!(self.action, Action::Sculpt(_)),
            "carves" => carver.is_some(),
            "is_solid" => carver.is_some_and(|carver| !matches!(carver, Carver::Hole { .. })),
            "paints_caves" => matches!(carver, Some(Carver::Texture { .. })),
        }
    }
}
