//! One sculpting stroke on one layer.
//!
//! Dabs are laid at even steps along the path, so the result does not depend on how it was cut into events. They
//! read the natural ground, so that a cutting or a terrace step is never baked into the layer.

mod brushes;
mod preview;
pub mod settings;
mod stamp;

pub use brushes::{Sculptor, Towards};
pub use preview::preview_stamp;
pub use stamp::{Blend, Preset, Stamp, StampShape};

use super::brush::Brush;
use super::stroke::{CanvasFull, Stroke};
use crate::grid::filter::{Filter, Kernel};
use crate::grid::triangles::height_at;
use crate::grid::{Grid, Lattice, Rect};
use crate::math::lerp;
use crate::model::inputs::{Inputs, MAX_HEIGHT};
use crate::model::layer::{Deltas, Edit, Layer};
use crate::monitor::Monitor;
use crate::solve::natural;
use crate::terrain::Terrain;
use brushes::Dab;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use rayon::prelude::*;

/// The step between dabs, as a share of the radius.
const SPACING: f64 = 0.25;
/// How often a brush that is held still dabs.
const DABS_PER_SECOND: f64 = 15.0;
/// The largest radius, in the layer's points, which keeps a dab to a fraction of a second.
const MAX_RADIUS: f64 = 1024.0;
/// Erasing leaves nothing of a delta that falls to this many metres.
const LEAST_DELTA: f32 = 1e-4;

/// Points from one corner of a tile to the opposite one, rounded up.
const TILE_DIAGONAL: f64 = 91.0;

pub struct Sculpting {
    sculptor: Sculptor,
    recipe: natural::Recipe,
    /// The natural ground before the stroke, made as it is needed.
    natural: Grid<f32>,
    before: Deltas,
    lattice: Lattice,
    /// The layer's points that shape the terrain.
    bounds: Rect,
    alpha: f32,
    /// Where the stroke began, and the height of the ground there.
    first: Option<(DVec2, f32)>,
    /// The latest position and pen pressure.
    last: Option<(DVec2, f32)>,
    /// The share of the way to the next dab that the brush has moved.
    travelled: f64,
    /// The share of the time to the next dab that it has been held still.
    waited: f64,
    count: u32,
}

impl Stroke for Sculpting {
    type Canvas = Layer;

    fn extend(&mut self, layer: &mut Layer, brush: &Brush, position: DVec3, pressure: f32) -> Result<(), CanvasFull> {
        self.move_to(layer, brush, position.xz(), pressure);
        Ok(())
    }

    fn hold(&mut self, layer: &mut Layer, brush: &Brush, seconds: f64) {
        let Some((position, pressure)) = self.last.filter(|_| !self.sculptor.is_placed() && seconds > 0.0) else {
            return;
        };
        self.waited += seconds.min(10.0) * DABS_PER_SECOND;
        while self.waited >= 1.0 - 1e-6 {
            self.waited -= 1.0;
            self.dab(layer, &self.usable(brush), position, pressure);
        }
    }

    fn lift(&mut self) {
        self.last = None;
    }
}

impl Sculpting {
    /// `inputs` are repaired and hold `edit`, whose layer has a cell size and whose alpha is not zero. A `built`
    /// terrain, however old, spares working out its landscape again.
    pub fn new(inputs: &Inputs, built: Option<&Terrain>, edit: &Edit, sculptor: Sculptor) -> Self {
        let terrain = inputs.lattice();
        let known = built.filter(|built| built.lattice == terrain).and_then(|built| built.stages.recipe.as_deref());
        let recipe = natural::Recipe::of(inputs, known, &Monitor::default()).expect("nothing can cancel it");
        let lattice = edit.layer.lattice();
        let slack = lattice.spacing * 1e-3;
        let covering = lattice.cover(terrain.origin + slack, terrain.origin + terrain.extent() - slack);
        Self {
            sculptor,
            natural: Grid::new(terrain.size, 0.0),
            before: edit.layer.deltas.clone(),
            bounds: covering.intersect(Rect::default().grow(Deltas::MAX_INDEX)),
            alpha: edit.height_alpha,
            recipe,
            lattice,
            first: None,
            last: None,
            travelled: 0.0,
            waited: 0.0,
            count: 0,
        }
    }

    /// Moves the brush to `position`. Giving the last position again is one more dab there.
    fn move_to(&mut self, layer: &mut Layer, brush: &Brush, position: DVec2, pressure: f32) {
        let brush = self.usable(brush);
        if self.first.is_none() {
            self.first = Some((position, self.height_before(position)));
        }
        let last = self.last.replace((position, pressure));
        if self.sculptor.is_placed() {
            return self.place(layer, &brush, position);
        }
        let Some((from, first_pressure)) = last.filter(|&(from, _)| from != position) else {
            return self.dab(layer, &brush, position, pressure);
        };
        let steps = from.distance(position) / (brush.radius * SPACING);
        let mut next = 1.0 - self.travelled;
        while next <= steps + 1e-6 {
            let at = from.lerp(position, next / steps);
            self.dab(layer, &brush, at, lerp(first_pressure, pressure, (next / steps) as f32));
            // Far off the terrain, all the dabs that cannot reach it are passed over at once.
            let away = (at.abs() - self.recipe.settings.lattice.extent() * 0.5).max_element() - brush.radius;
            next += (away / (brush.radius * SPACING)).floor().max(1.0);
        }
        self.travelled = (steps - next).rem_euclid(1.0);
        self.travelled *= f64::from(self.travelled < 1.0 - 1e-6);
    }

    fn usable(&self, brush: &Brush) -> Brush {
        Brush {
            radius: brush.radius.clamp(self.lattice.spacing.x * 1.01, self.lattice.spacing.x * MAX_RADIUS),
            ..*brush
        }
    }

    fn make_natural(&mut self, samples: Rect) {
        let all = self.natural.rect();
        let samples = Rect::new(samples.min.clamp(all.min, all.max - 1), samples.max.clamp(IVec2::ONE, all.max));
        let missing: Vec<_> = samples.tiles().points().filter(|&key| self.natural.tile(key).is_none()).collect();
        let made: Vec<_> = missing
            .into_par_iter()
            .map(|key| (key, Some(self.recipe.make_tile(key, &Default::default()).heights)))
            .collect();
        self.natural.extend(made);
    }

    fn height_before(&mut self, position: DVec2) -> f32 {
        let terrain = self.recipe.settings.lattice;
        self.make_natural(terrain.cover(position, position).grow(1));
        height_at(&self.natural, &terrain, position)
    }

    /// The natural ground before the stroke, at a rectangle of the layer's points.
    fn ground_before(&mut self, rect: Rect) -> Vec<f32> {
        let filter = Filter::new([Kernel::Linear; 2], &self.recipe.settings.lattice, &self.lattice, rect);
        let mut heights = vec![0.0; rect.area()];
        self.make_natural(filter.footprint());
        filter.apply(|from, row| self.natural.read_row(from, row), &mut heights);
        heights
    }

    /// The ground as the stroke has left it so far. Beyond the terrain, the edge repeats.
    fn ground(&mut self, layer: &Layer, rect: Rect) -> Vec<f32> {
        let inside = rect.intersect(self.bounds);
        let mut heights = self.ground_before(inside);
        for ((height, now), before) in heights.iter_mut().zip(layer.deltas.read(inside)).zip(self.before.read(inside)) {
            *height += (now - before) * self.alpha;
        }
        if inside == rect {
            heights
        } else {
            rect.points().map(|at| heights[inside.index(at.clamp(inside.min, inside.max - 1))]).collect()
        }
    }

    fn dab(&mut self, layer: &mut Layer, brush: &Brush, centre: DVec2, pressure: f32) {
        let rect = self.lattice.cover(centre - brush.radius, centre + brush.radius).intersect(self.bounds);
        if rect.is_empty() {
            return;
        }
        let mut weights = vec![0.0; rect.area()];
        weights.par_chunks_mut(rect.size().x as usize).with_min_len(32).enumerate().for_each(|(row, weights)| {
            for (x, weight) in (rect.min.x..).zip(weights) {
                let position = self.lattice.position(IVec2::new(x, rect.min.y + row as i32));
                *weight = brush.weight(position - centre) * brush.opacity * pressure;
            }
        });
        let mut deltas = layer.deltas.read(rect);
        if self.sculptor == Sculptor::Erase {
            // What is left of a delta eventually rounds to nothing, so that its chunk can go.
            for (delta, weight) in deltas.iter_mut().zip(weights) {
                let left = *delta * (1.0 - weight);
                *delta = if weight == 0.0 || left.abs() > LEAST_DELTA { left } else { 0.0 };
            }
            return layer.deltas.write(rect, &deltas);
        }
        let margin = self.sculptor.margin(brush.radius / self.lattice.spacing.x);
        let heights = self.ground(layer, rect.grow(margin));
        let moves = self.sculptor.moves(&Dab {
            lattice: &self.lattice,
            rect,
            heights: &heights,
            margin,
            weights: &weights,
            radius: brush.radius as f32,
            first_height: self.first.map_or(0.0, |(_, height)| height),
            range: [self.recipe.settings.min_height, self.recipe.settings.max_height],
            count: self.count,
        });
        self.count += 1;
        self.add(&mut deltas, moves.into_iter());
        layer.deltas.write(rect, &deltas);
    }

    fn add(&self, deltas: &mut [f32], moves: impl Iterator<Item = f32>) {
        for (delta, moved) in deltas.iter_mut().zip(moves) {
            *delta = crate::math::clamp(*delta + moved / self.alpha, -2.0 * MAX_HEIGHT, 2.0 * MAX_HEIGHT);
        }
    }

    /// Makes a ramp or a stamp anew from the ground before the stroke, so that it follows the pointer.
    fn place(&mut self, layer: &mut Layer, brush: &Brush, position: DVec2) {
        let here = self.height_before(position);
        let (start, first_height) = self.first.unwrap_or_default();
        let from = if matches!(self.sculptor, Sculptor::Ramp { .. }) { start } else { position };
        let reach = brush.radius * std::f64::consts::SQRT_2;
        let rect = self.lattice.cover(from.min(position) - reach, from.max(position) + reach).intersect(self.bounds);
        layer.deltas = self.before.clone();
        let travel = position - from;
        let turn = if let Sculptor::Stamp(stamp) = &self.sculptor { stamp.turn() } else { DVec2::X };
        let path = crate::geometry::Segment::new(from, position);
        let near = |part: &Rect| {
            path.offset(self.lattice.position(part.min)).length() <= reach + self.lattice.spacing.x * TILE_DIAGONAL
        };
        let parts: Vec<_> = rect.tiles().points().map(|key| Rect::of_tile(key).intersect(rect)).filter(near).collect();
        for part in parts {
            let ground = self.ground_before(part);
            let mut deltas = self.before.read(part);
            let moves = part.points().zip(ground).map(|(at, ground)| {
                let offset = self.lattice.position(at) - from;
                if let Sculptor::Stamp(stamp) = &self.sculptor {
                    return stamp.moves(brush, turn.rotate(offset), ground, here);
                }
                let along = path.across(from + offset);
                let share = if self.sculptor == (Sculptor::Ramp { flipped: true }) { 1.0 - along } else { along };
                let weight = brush.weight(offset - travel * brush.shape.closest(offset, travel));
                (lerp(first_height, here, share as f32) - ground) * weight * brush.opacity
            });
            self.add(&mut deltas, moves);
            layer.deltas.write(part, &deltas);
        }
    }
}
