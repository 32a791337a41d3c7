//! Edit layers: work done by hand or by a tool, kept as differences so that it outlives changes to the ground.

mod deltas;
mod merge;
mod stored;

pub use deltas::Deltas;

use super::volume::Volume;
use crate::grid::filter::{Filter, Kernel};
use crate::grid::{Dirty, Lattice, Overlap, Raster, Rect, TILE, Tile};
use crate::setting::Setting;
use crate::simd::vectorized;
use glam::{DVec2, IVec2};
use std::collections::BTreeMap;

pub const HEIGHT_ALPHA: Setting = Setting::new("height_alpha", 1.0, [-100.0, 100.0]).slider(-2.0, 2.0, 0.01);
pub const WEIGHT_ALPHA: Setting = Setting::new("weight_alpha", 1.0, [0.0, 1.0]);

/// What a layer holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    /// Metres between its points, or 0 until it has been laid on a terrain.
    pub cell_size: f64,
    /// The position of point (0, 0).
    pub origin: DVec2,
    /// Metres.
    pub deltas: Deltas,
    /// Changes to masks in 255ths, by the mask's index.
    pub masks: BTreeMap<u8, Raster<i16>>,
    /// From erosion: how much water ran here, and how much sediment it left.
    pub traces: [Option<Raster<u8>>; 2],
    /// Caves and holes.
    pub volume: Volume,
}

/// A visible layer as a terrain reads it.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub layer: Layer,
    /// Multiplies the deltas. A negative one subtracts.
    pub height_alpha: f32,
    /// Multiplies the paint on masks and caves.
    pub weight_alpha: f32,
}

impl Layer {
    /// An empty layer whose points are a terrain's samples.
    pub fn on(terrain: &Lattice) -> Self {
        Self { cell_size: terrain.spacing.x, origin: terrain.origin, ..Self::default() }
    }

    /// It has no bounds, so the size means nothing.
    pub fn lattice(&self) -> Lattice {
        Lattice { size: IVec2::ZERO, spacing: DVec2::splat(self.cell_size), origin: self.origin }
    }

    pub fn chunk_count(&self) -> usize {
        self.byte_counts().map(|(count, _)| count).sum::<usize>() + self.volume.chunk_count()
    }

    pub fn byte_size(&self) -> usize {
        self.byte_counts().map(|(count, each)| count * each).sum::<usize>() + self.volume.byte_size()
    }

    fn byte_counts(&self) -> impl Iterator<Item = (usize, usize)> {
        let masks = self.masks.values().map(|mask| (mask.grid.tiles().iter().count(), size_of::<Tile<i16>>()));
        let traces =
            self.traces.iter().flatten().map(|trace| (trace.grid.tiles().iter().count(), size_of::<Tile<u8>>()));
        masks.chain(traces).chain([(self.deltas.keys().count(), size_of::<Tile<f32>>())])
    }

    /// Makes the change between two states of a layer on this one, which others may have changed since `from`.
    pub fn carry(&mut self, from: &Self, to: &Self, overlap: Overlap) {
        if self.cell_size == 0.0 {
            self.cell_size = to.cell_size;
            self.origin = to.origin;
        }
        self.deltas.carry(&from.deltas, &to.deltas, |height| height.now + (height.to - height.from));
        self.volume.carry(&from.volume, &to.volume, overlap);
        for (&index, layout) in to.masks.iter().chain(&from.masks).collect::<BTreeMap<_, _>>() {
            let blank = layout.blank(0);
            let [old, new] = [from, to].map(|side| side.masks.get(&index).unwrap_or(&blank));
            if old == new {
                continue;
            }
            let mut mask = self.masks.remove(&index).unwrap_or_else(|| blank.clone());
            if [old, new].iter().all(|side| side.grid.size() == mask.grid.size()) {
                mask.grid.carry(&old.grid, &new.grid, |paint| overlap.amount(paint));
            }
            if to.masks.contains_key(&index) || mask != blank {
                self.masks.insert(index, mask);
            }
        }
    }

    /// Adds the deltas times `alpha` to one tile of another lattice.
    pub(crate) fn add_to(&self, target: &Lattice, key: IVec2, alpha: f32, tile: &mut Tile<f32>) {
        let points = self.lattice();
        let rect = Rect::of_tile(key);
        if alpha == 0.0 || !self.deltas.occupies(points.cover_rect(target, rect, DVec2::ZERO)) {
            return;
        }
        let mut deltas = [0.0; TILE * TILE];
        Filter::new([Kernel::Linear; 2], &points, target, rect)
            .apply(|from, row| self.deltas.read_row(from, row), &mut deltas);
        vectorized!(for (height, delta) in tile.as_flattened_mut().iter_mut().zip(&deltas) {
            *height += delta * alpha;
        });
    }

    /// The points of `target` that read any of the given points of this layer.
    fn reach(&self, target: &Lattice, points: &Dirty) -> Dirty {
        points.map(|rect| target.cover_rect(&self.lattice(), rect, DVec2::splat(self.cell_size)))
    }
}

impl Edit {
    /// The samples of a terrain whose height differs between two stacks.
    pub(crate) fn changed_samples(old: &[Self], new: &[Self], terrain: &Lattice) -> Dirty {
        let whole = |edit: &Self| edit.layer.reach(terrain, &edit.layer.deltas.occupied());
        let at = |index: usize| match (old.get(index), new.get(index)) {
            (Some(old), Some(new))
                if (old.height_alpha, old.layer.lattice()) == (new.height_alpha, new.layer.lattice()) =>
            {
                new.layer.reach(terrain, &new.layer.deltas.diff(&old.layer.deltas))
            }
            (old, new) => old.into_iter().chain(new).fold(Dirty::default(), |all, edit| all.with(&whole(edit))),
        };
        (0..old.len().max(new.len()))
            .fold(Dirty::default(), |all, index| all.with(&at(index)))
            .map(|rect| rect.intersect(terrain.rect()))
    }
}
