//! The slope limit at each sample: the lower of the global one and the painted one.

use super::{Padded, SIDE};
use crate::grid::filter::Kernel;
use crate::grid::{Dirty, Lattice, Placed, Raster, Rect};
use crate::math::tan_degrees;
use crate::model::controls::NO_LIMIT;
use crate::model::inputs::Inputs;
use crate::solve::footprint::{Difference, Face, Footprint, Footprints};
use glam::{DVec2, IVec2};
use std::sync::LazyLock;

/// Rise over run for each stored limit.
static GRADIENTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let limited = (0..NO_LIMIT).map(|limit| tan_degrees(f64::from(limit) / 100.0) as f32);
    limited.chain([f32::INFINITY]).collect()
});

/// A change to any of these reaches every sample.
#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    pub lattice: Lattice,
    /// In hundredths of a degree.
    pub global_limit: u16,
    pub cut_share: f32,
    /// The height of a terrace in metres, or 0.
    pub height_step: f32,
}

/// All that the slope stages see of the inputs.
pub struct Limits<'a> {
    pub settings: Settings,
    painted: Option<&'a Raster<u16>>,
    /// There is no limit on the faces of these footprints' portals, abutments and culverts.
    waived: Option<&'a Footprints>,
}

impl<'a> Limits<'a> {
    pub fn of(inputs: &'a Inputs) -> Self {
        let settings = Settings {
            lattice: inputs.lattice(),
            global_limit: (inputs.max_slope_degrees * 100.0 + 0.01) as u16,
            cut_share: inputs.slope_cut_share,
            height_step: inputs.height_step,
        };
        Self { settings, painted: inputs.controls.slope_limit_map.as_ref(), waived: None }
    }

    pub fn waiving(self, footprints: &'a Footprints) -> Self {
        Self { waived: Some(footprints), ..self }
    }

    /// Returns the samples whose limit, or whose way of meeting it, may differ from an old one's.
    pub fn stale_samples(&self, old: &Self) -> Dirty {
        if self.settings == old.settings { self.changed_limits(old) } else { self.settings.lattice.rect().into() }
    }

    /// Returns the samples at which [`Self::degrees_at`] may differ from an old one's.
    pub fn changed_limits(&self, old: &Self) -> Dirty {
        let lattice = &self.settings.lattice;
        if self.settings.global_limit != old.settings.global_limit {
            return lattice.rect().into();
        }
        Raster::changed_samples([old.painted, self.painted], lattice, |pixels| pixels.spacing)
    }

    /// Returns the samples whose limit may differ because faces have come or gone.
    pub fn moved_faces(&self, differences: &[Difference]) -> Dirty {
        let lattice = &self.settings.lattice;
        let mut moved = Dirty::default();
        for difference in differences.iter().filter(|_| self.any()) {
            let [old, new] =
                [difference.old, difference.new].map(|side| side.into_iter().flat_map(faces_of).collect::<Vec<_>>());
            for face in old.iter().chain(&new).filter(|face| !(old.contains(face) && new.contains(face))) {
                moved.add(lattice.points_in(face.area(lattice)));
            }
        }
        moved
    }

    /// Returns the faces that reach a padded tile.
    fn waived_on(&self, key: IVec2) -> impl Iterator<Item = Face> {
        let lattice = self.settings.lattice;
        let area = lattice.area_of(Rect::of_tile(key).grow(1));
        let faces = self.waived.into_iter().flat_map(move |footprints| footprints.any_near(area)).flat_map(faces_of);
        faces.filter(move |face| face.area(&lattice).overlaps(area))
    }

    fn painted(&self) -> Option<Placed<'a, u16>> {
        self.painted.map(|map| map.on(&self.settings.lattice))
    }

    pub fn any(&self) -> bool {
        self.settings.global_limit < NO_LIMIT || self.painted.is_some()
    }

    pub fn degrees_at(&self, position: DVec2) -> f32 {
        let painted = self.painted().map(|map| self.combine(map.bilinear(position) + 0.25));
        f32::from(painted.unwrap_or(self.settings.global_limit)) / 100.0
    }

    /// The solver rounds a little lower than a query does, so that it never allows more than is reported.
    #[inline(always)]
    fn combine(&self, painted: f32) -> u16 {
        ((painted + 0.25) as u16).min(self.settings.global_limit)
    }

    /// The limit all over a padded tile, if it is plainly the same.
    fn uniform(&self, key: IVec2) -> Option<u16> {
        let Some(map) = self.painted() else { return Some(self.settings.global_limit) };
        let pixels = map.lattice.cover_rect(&self.settings.lattice, Rect::of_tile(key).grow(1), map.lattice.spacing);
        Some(map.uniform(pixels)?.min(self.settings.global_limit))
    }

    pub(super) fn is_free(&self, key: IVec2) -> bool {
        self.uniform(key) == Some(NO_LIMIT)
    }

    pub(super) fn uniform_gradient(&self, key: IVec2) -> Option<f32> {
        self.uniform(key).filter(|_| self.waived_on(key).next().is_none()).map(|limit| GRADIENTS[usize::from(limit)])
    }

    /// Rise over run at each sample of a padded tile. Off the terrain, the edge repeats.
    pub(super) fn read_gradients(&self, key: IVec2, out: &mut Padded<f32>) {
        let lattice = &self.settings.lattice;
        let rect = Rect::of_tile(key).grow(1);
        let gradients = GRADIENTS.as_slice();
        match (self.uniform(key), self.painted()) {
            (None, Some(map)) => {
                map.resample(Kernel::Linear, lattice, rect, out.as_flattened_mut());
                for value in out.as_flattened_mut() {
                    *value = gradients[usize::from(self.combine(*value))];
                }
            }
            (limit, _) => out.as_flattened_mut().fill(gradients[usize::from(limit.unwrap_or(NO_LIMIT))]),
        }
        for face in self.waived_on(key) {
            let foot = lattice.diagonal() * 0.5;
            let top = face.run + lattice.diagonal() * 2.0;
            for at in lattice.points_in(face.area(lattice)).intersect(rect).points() {
                let offset = lattice.position(at) - face.at;
                if (foot..top).contains(&offset.dot(face.outward)) && offset.perp_dot(face.outward).abs() <= face.radius
                {
                    out.as_flattened_mut()[rect.index(at)] = f32::INFINITY;
                }
            }
        }
        let inside = rect.intersect(lattice.rect()).shift(-rect.min);
        if inside.area() < SIDE * SIDE {
            for at in rect.shift(-rect.min).points() {
                let from = at.clamp(inside.min, inside.max - 1);
                out[at.y as usize][at.x as usize] = out[from.y as usize][from.x as usize];
            }
        }
    }
}

fn faces_of(footprint: &Footprint) -> impl Iterator<Item = Face> {
    footprint.ribbon().into_iter().flat_map(|ribbon| ribbon.faces())
}
