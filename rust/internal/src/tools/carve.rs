//! One stroke of a cave brush on one layer. The brush is a solid shape in space, swept along its path.

use super::brush::{Brush, Shape};
use super::stroke::{CanvasFull, Stroke};
use crate::grid::{Lattice, Rect};
use crate::math::lerp;
use crate::model::bricks::Bricks;
use crate::model::inputs::MAX_HEIGHT;
use crate::model::layer::{Deltas, Layer};
use crate::model::volume::{Bounds, REACH, STEPS, Space, Volume, Voxel, index_in, steps};
use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};

/// The largest radius, in the layer's cells, which keeps a dab to a fraction of a second.
const MAX_RADIUS: f64 = 64.0;
/// The most bricks of shape in a layer: 256 MiB.
const MAX_BRICKS: usize = 16_384;
/// How often a smoothing brush that is held still dabs.
const DABS_PER_SECOND: f64 = 15.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Carver {
    Dig,
    Fill,
    Smooth,
    /// Takes the layer's own digging, filling and cave paint away.
    Erase,
    /// Paints the texture with this id, or rubs it out.
    Texture {
        id: u32,
        erases: bool,
    },
    /// Cuts holes in the heightfield, or closes the layer's own. The brush is flat, and its height does not count.
    Hole {
        closes: bool,
    },
}

impl Carver {
    /// Whether it can add to the chunks that caves reach, and to the memory that they take.
    pub fn adds_caves(self) -> bool {
        matches!(self, Self::Dig | Self::Fill | Self::Smooth)
    }

    /// Whether a layer holds as much of caves as one can, so that this brush can do no more on it.
    pub fn is_stopped_by(self, layer: &Layer) -> bool {
        matches!(self, Self::Dig | Self::Fill) && layer.volume.shape.len() >= MAX_BRICKS
    }

    /// The radius that a brush has on a layer with cells of this size.
    pub fn radius(self, brush: &Brush, cell: f64) -> f64 {
        match self {
            // Even the smallest takes in the nearest point.
            Self::Hole { .. } => brush.radius.clamp(cell * 0.71, cell * MAX_RADIUS * 8.0),
            _ => brush.radius.clamp(cell, cell * MAX_RADIUS),
        }
    }
}

pub struct Carving {
    carver: Carver,
    lattice: Lattice,
    space: Space,
    /// The corners of the box in which the brush can shape the terrain.
    limits: [DVec3; 2],
    before: Volume,
    /// The most that texture paint has covered each point, in 255ths.
    coverage: Bricks<u8>,
    /// The latest position and pen pressure.
    last: Option<(DVec3, f32)>,
    /// Dabs that are due, in part, from travel and from waiting.
    progress: f64,
}

/// The brush on its way from one place to another.
struct Sweep {
    brush: Brush,
    from: DVec3,
    travel: DVec3,
}

impl Sweep {
    /// The radius at which the brush's shape passes through a position.
    #[inline]
    fn distance(&self, position: DVec3) -> f64 {
        let offset = position - self.from;
        // `max` also turns the NaN of no travel into 0.
        let offset = offset - self.travel * (offset.dot(self.travel) / self.travel.length_squared()).max(0.0).min(1.0);
        match self.brush.shape {
            Shape::Circle => offset.length(),
            Shape::Square => offset.abs().max_element(),
            Shape::Diamond => offset.abs().element_sum(),
        }
    }

    fn weight(&self, position: DVec3) -> f32 {
        self.brush.weight(DVec2::X * self.distance(position)) * self.brush.opacity
    }
}

impl Carving {
    /// `layer` has a cell size.
    pub fn new(terrain: &Lattice, layer: &Layer, carver: Carver) -> Self {
        let lattice = layer.lattice();
        let space = Space::from(&lattice);
        let half = terrain.extent() * 0.5 + (terrain.spacing + lattice.spacing) * 2.0;
        let indexes = IVec3::splat(Deltas::MAX_INDEX);
        let corner = DVec3::new(half.x, MAX_HEIGHT.into(), half.y);
        let limits = [
            space.position(-indexes).with_y(f64::MIN).max(-corner),
            space.position(indexes).with_y(f64::MAX).min(corner),
        ];
        Self {
            carver,
            lattice,
            space,
            limits,
            before: layer.volume.clone(),
            coverage: Bricks::default(),
            last: None,
            progress: 0.0,
        }
    }
}

impl Stroke for Carving {
    type Canvas = Layer;

    fn lift(&mut self) {
        self.last = None;
    }

    /// Pressure scales the radius of a brush that has no strength.
    fn extend(
        &mut self,
        layer: &mut Layer,
        brush: &Brush,
        mut position: DVec3,
        pressure: f32,
    ) -> Result<(), CanvasFull> {
        let brush = match self.carver {
            Carver::Smooth | Carver::Texture { .. } => Brush { opacity: brush.opacity * pressure, ..*brush },
            _ => Brush { radius: brush.radius * f64::from(pressure), ..*brush },
        };
        let brush = Brush { radius: self.carver.radius(&brush, self.space.cell), ..brush };
        if matches!(self.carver, Carver::Hole { .. }) {
            position.y = 0.0;
        }
        // So far away, a stride would be lost in rounding. NaN is passed over too.
        if !position.abs().cmplt(DVec3::splat(1e8)).all() {
            return Ok(());
        }
        let from = self.last.replace((position, pressure)).map_or(position, |(last, _)| last);
        let length = from.distance(position);
        let reach = brush.radius + f64::from(REACH) * self.space.cell;
        let stride = if self.carver == Carver::Smooth { brush.radius * 0.25 } else { reach * 2.0 };
        // It moves in strides, so that each takes in only the points around it.
        let mut done = 0.0;
        loop {
            let start = from.move_towards(position, done);
            let away = (self.limits[0] - start).max(start - self.limits[1]).max_element() - reach;
            let step = stride.max(away).min(length - done);
            if self.carver.is_stopped_by(layer) {
                return Err(CanvasFull);
            }
            if away < stride {
                self.progress += if length == 0.0 { 1.0 } else { (step / stride).min(1.0) };
                self.sweep(
                    &mut layer.volume,
                    &Sweep { brush, from: start, travel: from.move_towards(position, done + step) - start },
                );
            }
            done += step;
            if done >= length * (1.0 - 1e-12) {
                return Ok(());
            }
        }
    }

    /// Only smoothing builds up.
    fn hold(&mut self, layer: &mut Layer, brush: &Brush, seconds: f64) {
        let Some((from, pressure)) = self.last.filter(|_| self.carver == Carver::Smooth && seconds > 0.0) else {
            return;
        };
        self.progress += seconds.min(1.0) * DABS_PER_SECOND;
        let brush =
            Brush { radius: self.carver.radius(brush, self.space.cell), opacity: brush.opacity * pressure, ..*brush };
        self.sweep(&mut layer.volume, &Sweep { brush, from, travel: DVec3::ZERO });
    }
}

impl Carving {
    fn sweep(&mut self, volume: &mut Volume, sweep: &Sweep) {
        let space = self.space;
        let end = sweep.from + sweep.travel;
        let around = |margin: f32| {
            let reach = sweep.brush.radius + f64::from(margin) * space.cell;
            space.within(
                (sweep.from.min(end) - reach).max(self.limits[0]),
                (sweep.from.max(end) + reach).min(self.limits[1]),
            )
        };
        let inside = |point| ((sweep.brush.radius - sweep.distance(space.position(point))) / space.cell) as f32;
        match self.carver {
            // It digs one step wider, so that digging out what was filled with the same brush leaves no film.
            Carver::Dig => volume
                .shape
                .change(around(REACH), |point, bounds| bounds.then(Bounds::dug(inside(point) + 1.0 / STEPS))),
            Carver::Fill => {
                volume.shape.change(around(REACH), |point, bounds| bounds.then(Bounds::filled(inside(point))))
            }
            Carver::Erase => {
                volume.shape.change(around(REACH), |point, bounds| {
                    let most = steps(-inside(point));
                    Bounds { raised: bounds.raised.min(most), lowered: bounds.lowered.min(most) }
                });
                for id in volume.paints.keys().copied().collect::<Vec<_>>() {
                    volume.change_paint(id, |paint| {
                        paint.change(around(0.0), |point, weight| weight * u8::from(inside(point) <= 0.0))
                    });
                }
            }
            Carver::Smooth => {
                while self.progress >= 1.0 - 1e-6 {
                    self.progress -= 1.0;
                    smooth(&mut volume.shape, around(0.0), |point| sweep.weight(space.position(point)));
                }
            }
            Carver::Texture { id, erases } => self.paint(volume, sweep, around(0.0), id, erases),
            Carver::Hole { closes } => {
                let [low, high] = around(0.0);
                let rect = Rect::new(low.xz(), high.xz() + 1);
                let mut holes = volume.holes.read(rect);
                for (at, hole) in rect.points().zip(&mut holes) {
                    let position = self.lattice.position(at);
                    if sweep.distance(DVec3::new(position.x, 0.0, position.y)) <= sweep.brush.radius {
                        *hole = f32::from(!closes);
                    }
                }
                volume.holes.write(rect, &holes);
            }
        }
    }

    /// Always paints from the volume as it was before, so that a stroke never exceeds its opacity.
    fn paint(&mut self, volume: &mut Volume, sweep: &Sweep, corners: [IVec3; 2], id: u32, erases: bool) {
        let space = self.space;
        self.coverage
            .change(corners, |point, covered| covered.max((sweep.weight(space.position(point)) * 255.0 + 0.5) as u8));
        let Some(coverage) = self.coverage.read(corners) else { return };
        for texture in self.before.paints.keys().copied().filter(|&other| other != id && !erases).chain([id]) {
            let before = self.before.paints.get(&texture).and_then(|paint| paint.read(corners));
            let target = if texture == id && !erases { 255.0 } else { 0.0 };
            let painted = |point, _| {
                let index = index_in(corners, point);
                let was = before.as_ref().map_or(0, |before| before[index]);
                (lerp(was.into(), target, f32::from(coverage[index]) / 255.0) + 0.5) as u8
            };
            volume.change_paint(texture, |paint| paint.change(corners, painted));
        }
    }
}

/// Moves each point's bounds toward the mean of the 27 around it.
fn smooth(shape: &mut Bricks<Bounds>, [low, high]: [IVec3; 2], weight: impl Fn(IVec3) -> f32 + Sync) {
    let wide = [low - 1, high + 1];
    let size = (high - low + 3).max(IVec3::ZERO).as_usizevec3();
    let Some(before) = low.cmple(high).all().then(|| shape.read(wide)).flatten() else { return };
    let mut sums: Vec<_> = before.into_iter().map(|bounds| [bounds.raised, bounds.lowered]).collect();
    for stride in [1, size.x, size.x * size.z] {
        sums = (0..sums.len() - 2 * stride)
            .map(|i| [0, 1].map(|part| sums[i][part] + sums[i + stride][part] + sums[i + 2 * stride][part]))
            .collect();
    }
    shape.change([low, high], |point, bounds| {
        let sums = sums[index_in(wide, point - 1)];
        let weight = weight(point);
        let [raised, lowered] = [0, 1].map(|part| lerp(bounds.parts()[part], f32::from(sums[part]) / 27.0, weight));
        Bounds::ordered(raised, lowered)
    });
}
