//! An open stroke on one resource, and the record of what it did there.

use super::stroke::Undo;
use crate::control_map::TerrainControlMap;
use crate::edit_layer::TerrainEditLayer;
use crate::stored::{Codec, Stored};
use crate::{threads, workers};
use belvedere_internal::model::controls::ControlMap;
use belvedere_internal::model::layer::Layer;
use belvedere_internal::tools::brush::Brush;
use belvedere_internal::tools::canvas::Canvas;
use belvedere_internal::tools::draft::Draft;
use belvedere_internal::tools::patch::Patch;
use belvedere_internal::tools::stroke::Stroke;
use glam::DVec3;
use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use std::sync::Arc;

/// A resource whose contents strokes work on.
pub trait Holder: GodotClass + Bounds<Declarer = DeclUser> {
    type Canvas: Canvas + Codec;

    fn canvas(&self) -> &Stored<Self::Canvas>;

    /// A stroke holds a clone of this for as long as it is open.
    fn in_use(&self) -> &Arc<()>;

    /// Counts what takes up the terrain's room for caves.
    fn cave_chunks(canvas: &Self::Canvas) -> usize;
}

impl Holder for TerrainControlMap {
    type Canvas = ControlMap;

    fn canvas(&self) -> &Stored<ControlMap> {
        &self.pixels
    }

    fn in_use(&self) -> &Arc<()> {
        &self.in_use
    }

    fn cave_chunks(_canvas: &ControlMap) -> usize {
        0
    }
}

impl Holder for TerrainEditLayer {
    type Canvas = Layer;

    fn canvas(&self) -> &Stored<Layer> {
        &self.contents
    }

    fn in_use(&self) -> &Arc<()> {
        &self.in_use
    }

    fn cave_chunks(canvas: &Layer) -> usize {
        canvas.volume.chunk_count()
    }
}

#[derive(Clone, Copy)]
pub enum Motion {
    To { position: DVec3, pressure: f32 },
    Hold { seconds: f64 },
}

/// Why a brush did not do what it was asked.
pub enum Stopped {
    LayerFull,
    TerrainFull,
}

pub trait OpenPart {
    /// With a `has_room`, a step that adds to the caves is taken back unless that gives true afterwards.
    fn step(&mut self, brush: &Brush, motion: Motion, has_room: Option<&dyn Fn() -> bool>) -> Result<(), Stopped>;

    fn lift(&mut self);

    fn finish(self: Box<Self>) -> Option<Box<dyn Undo>>;
}

pub struct Part<H: Holder> {
    holder: Gd<H>,
    /// The canvas before and after it was widened to cover the terrain, if it had to be.
    widening: Option<[H::Canvas; 2]>,
    draft: Draft<H::Canvas>,
    stroke: Box<dyn Stroke<Canvas = H::Canvas>>,
    _in_use: Arc<()>,
}

impl<H: Holder> Part<H> {
    /// `canvas` is what the holder has now, and `unwidened` what it had if it has just been widened.
    pub fn open(
        holder: Gd<H>,
        canvas: &H::Canvas,
        unwidened: Option<H::Canvas>,
        stroke: Box<dyn Stroke<Canvas = H::Canvas>>,
    ) -> Box<dyn OpenPart> {
        let in_use = holder.bind().in_use().clone();
        let widening = unwidened.map(|before| [before, canvas.clone()]);
        Box::new(Self { holder, widening, draft: Draft::new(canvas), stroke, _in_use: in_use })
    }
}

fn change<H: Holder, R>(holder: &Gd<H>, work: impl FnOnce(&mut H::Canvas) -> R) -> Option<R> {
    threads::alone(holder, |holder| holder.canvas().change(work))
}

impl<H: Holder> OpenPart for Part<H> {
    fn step(&mut self, brush: &Brush, motion: Motion, has_room: Option<&dyn Fn() -> bool>) -> Result<(), Stopped> {
        let Self { holder, draft, stroke, .. } = self;
        let mut outcome = Ok(());
        let work = |canvas: &mut H::Canvas| match motion {
            Motion::To { position, pressure } => outcome = stroke.extend(canvas, brush, position, pressure),
            Motion::Hold { seconds } => stroke.hold(canvas, brush, seconds),
        };
        let before_growth = change(holder, |shared| {
            let before = has_room.map(|_| (draft.clone(), shared.clone()));
            workers::run(|| draft.step(shared, work));
            before.filter(|(_, before)| H::cave_chunks(shared) > H::cave_chunks(before))
        });
        if let Some((draft_before, canvas_before)) = before_growth.flatten()
            && has_room.is_some_and(|has_room| !has_room())
        {
            *draft = draft_before;
            change(holder, |canvas| *canvas = canvas_before);
            return Err(Stopped::TerrainFull);
        }
        outcome.map_err(|_| Stopped::LayerFull)
    }

    fn lift(&mut self) {
        self.stroke.lift();
    }

    fn finish(self: Box<Self>) -> Option<Box<dyn Undo>> {
        let after = threads::alone(&self.holder, |holder| holder.canvas().value())?;
        let before = self.draft.finish(&after);
        // If a map was resized under the stroke, there is nothing that an undo could go back to.
        let patch = Patch::between(if before.is_laid_out_like(&after) { &before } else { &after }, &after);
        Some(Box::new(Patched { holder: self.holder, widening: self.widening, patch }))
    }
}

struct Patched<H: Holder> {
    holder: Gd<H>,
    widening: Option<[H::Canvas; 2]>,
    patch: Patch<H::Canvas>,
}

impl<H: Holder> Patched<H> {
    /// A map stays wide if anyone else has painted on it since.
    fn resize(&self, canvas: &mut H::Canvas, widens: bool) {
        let Some([narrow, wide]) = &self.widening else { return };
        let [from, to] = if widens { [narrow, wide] } else { [wide, narrow] };
        if canvas == from {
            canvas.clone_from(to);
        }
    }
}

impl<H: Holder> Undo for Patched<H> {
    fn can_apply(&self, forward: bool) -> bool {
        let Some(mut canvas) = threads::alone(&self.holder, |holder| holder.canvas().value()) else { return false };
        if forward {
            self.resize(&mut canvas, true);
        }
        self.patch.fits(&canvas)
    }

    fn apply(&self, forward: bool) {
        change(&self.holder, |canvas| {
            if forward {
                self.resize(canvas, true);
            }
            self.patch.apply_among_others(canvas, forward);
            if !forward {
                self.resize(canvas, false);
            }
        });
    }

    fn is_empty(&self) -> bool {
        self.patch.is_empty() && self.widening.is_none()
    }

    fn byte_size(&self) -> usize {
        self.patch.byte_size()
    }
}
