//! The slope limit at each sample: the lower of the global one and the painted one.

use super::{Padded, SIDE};
use crate::grid::filter::Kernel;
use crate::grid::{Dirty, Lattice, Placed, Raster, Rect};
use crate::math::tan_degrees;
use crate::model::controls::NO_LIMIT;
use crate::model::inputs::Inputs;
use crate::solve::rail::Face;
use glam::{DVec2, IVec2};
use std::sync::LazyLock;

/// Rise over run for each stored limit.
static GRADIENTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let limited = (0..NO_LIMIT).map(|limit| tan_degrees(f64::from(limit) / 100.0) as f32);
    limited.chain([f32::INFINITY]).collect()
});

pub struct Limits<'a> {
    pub(super) lattice: Lattice,
    pub(super) cut_share: f32,
    global: u16,
    painted: Option<Placed<'a, u16>>,
    /// Portals and abutments, on which there is no limit, each with the samples around it.
    waived: Vec<(Face, Rect)>,
}

impl<'a> Limits<'a> {
    pub fn new(inputs: &'a Inputs) -> Self {
        let lattice = inputs.lattice();
        Self {
            lattice,
            cut_share: inputs.slope_cut_share,
            global: (inputs.max_slope_degrees * 100.0 + 0.01) as u16,
            painted: inputs.controls.slope_limit_map.as_ref().map(|map| map.on(&lattice)),
            waived: Vec::new(),
        }
    }

    pub fn waiving(self, faces: &[Face]) -> Self {
        Self { waived: faces.iter().map(|face| (*face, around(face, &self.lattice))).collect(), ..self }
    }

    /// The samples whose limit may differ because faces have come or gone.
    pub fn moved_faces(&self, old: &[Face]) -> Dirty {
        let gone = old.iter().filter(|face| !self.waived.iter().any(|(own, _)| own == *face));
        let come = self.waived.iter().map(|(face, _)| face).filter(|face| !old.contains(face));
        gone.chain(come).filter(|_| self.any()).map(|face| around(face, &self.lattice)).collect()
    }

    fn waived_on(&self, key: IVec2) -> impl Iterator<Item = &(Face, Rect)> {
        self.waived.iter().filter(move |(_, rect)| rect.overlaps(Rect::of_tile(key).grow(1)))
    }

    /// The samples whose limit may differ.
    pub fn changed(old: &Inputs, new: &Inputs) -> Dirty {
        let lattice = new.lattice();
        if old.max_slope_degrees != new.max_slope_degrees {
            return lattice.rect().into();
        }
        let maps = [old, new].map(|inputs| inputs.controls.slope_limit_map.as_ref());
        Raster::changed_samples(maps, &lattice, |pixels| pixels.spacing)
    }

    pub fn any(&self) -> bool {
        self.global < NO_LIMIT || self.painted.is_some()
    }

    pub fn degrees_at(&self, position: DVec2) -> f32 {
        f32::from(self.painted.map_or(self.global, |map| self.combine(map.bilinear(position) + 0.25))) / 100.0
    }

    /// The solver rounds a little lower than a query does, so that it never allows more than is reported.
    #[inline(always)]
    fn combine(&self, painted: f32) -> u16 {
        ((painted + 0.25) as u16).min(self.global)
    }

    /// The limit all over a padded tile, if it is plainly the same.
    fn uniform(&self, key: IVec2) -> Option<u16> {
        let Some(map) = &self.painted else { return Some(self.global) };
        let pixels = map.lattice.cover_rect(&self.lattice, Rect::of_tile(key).grow(1), map.lattice.spacing);
        Some(map.uniform(pixels)?.min(self.global))
    }

    pub(super) fn is_free(&self, key: IVec2) -> bool {
        self.uniform(key) == Some(NO_LIMIT)
    }

    pub(super) fn uniform_gradient(&self, key: IVec2) -> Option<f32> {
        self.uniform(key).filter(|_| self.waived_on(key).next().is_none()).map(|limit| GRADIENTS[usize::from(limit)])
    }

    /// Rise over run at each sample of a padded tile. Off the terrain, the edge repeats.
    pub(super) fn read_gradients(&self, key: IVec2, out: &mut Padded<f32>) {
        let (rect, gradients) = (Rect::of_tile(key).grow(1), GRADIENTS.as_slice());
        match (self.uniform(key), &self.painted) {
            (None, Some(map)) => {
                map.resample(Kernel::Linear, &self.lattice, rect, out.as_flattened_mut());
                for value in out.as_flattened_mut() {
                    *value = gradients[usize::from(self.combine(*value))];
                }
            }
            (limit, _) => out.as_flattened_mut().fill(gradients[usize::from(limit.unwrap_or(NO_LIMIT))]),
        }
        for (face, samples) in self.waived_on(key) {
            let (foot, top) = (self.lattice.diagonal() * 0.5, face.run + self.lattice.diagonal() * 2.0);
            for at in samples.intersect(rect).points() {
                let offset = self.lattice.position(at) - face.at;
                if (foot..top).contains(&offset.dot(face.outward)) && offset.perp_dot(face.outward).abs() <= face.radius
                {
                    out.as_flattened_mut()[rect.index(at)] = f32::INFINITY;
                }
            }
        }
        let inside = rect.intersect(self.lattice.rect()).shift(-rect.min);
        if inside.area() < SIDE * SIDE {
            for at in rect.shift(-rect.min).points() {
                let from = at.clamp(inside.min, inside.max - 1);
                out[at.y as usize][at.x as usize] = out[from.y as usize][from.x as usize];
            }
        }
    }
}

fn around(face: &Face, lattice: &Lattice) -> Rect {
    let reach = face.radius + face.run + lattice.diagonal() * 2.0;
    lattice.cover(face.at - reach, face.at + reach).intersect(lattice.rect())
}
