//! Reads maps at a block of a lattice's points, quickly rather than to the last bit. Textures are made from these.

use super::rules::Places;
use crate::grid::distances::circle;
use crate::grid::filter::interpolate_quickly;
use crate::grid::{Lattice, Raster, Rect, TILE};
use crate::math::{atan_degrees, bearing_degrees, terraced};
use crate::model::rule::Rule;
use crate::noise::Mottle;
use crate::simd::vectorized;
use crate::terrain::{Map, Measure, Quantity, Terrain};
use glam::{IVec2, ivec2};
use std::array::from_fn;

/// Some points of a lattice over a terrain, a tile's worth at most.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub terrain: &'a Terrain,
    pub lattice: &'a Lattice,
    pub rect: Rect,
}

impl Places for Block<'_> {
    fn terrain(&self) -> &Terrain {
        self.terrain
    }

    fn values(&self, map: &Map) -> Vec<f32> {
        let terrain = self.terrain;
        let natural = |from: IVec2, row: &mut [f32]| {
            terrain.natural_heights().read_row(from, row);
            row.iter_mut().for_each(|height| *height = terraced(*height, terrain.inputs.height_step));
        };
        match map {
            Map::Height => self.of_samples(|from, row| terrain.heights().read_row(from, row)),
            Map::NaturalHeight => self.of_samples(natural),
            Map::CutFill => difference(self.values(&Map::Height), &self.values(&Map::NaturalHeight)),
            Map::Earthworks => {
                let land = self.of_samples(|from, row| terrain.land_heights().read_row(from, row));
                difference(self.values(&Map::Height), &land)
            }
            Map::Slope => self.of_gradients(|x, z| atan_degrees((x * x + z * z).sqrt())),
            Map::Aspect => self.of_gradients(|x, z| bearing_degrees(-x, z)),
            Map::Shape(measure) => self.measures(*measure),
            Map::Noise(size) => self.noise(*size),
            Map::Wetness => self.wetness(),
            Map::Texture(slot) => self.drawn_weights().iter().map(|weights| weights[*slot]).collect(),
            Map::Trace(kind) => self.traces(*kind),
            Map::Mask(index) => self.coverage(terrain.inputs.controls.masks[*index].raster.as_ref()),
            _ => {
                let mut values = vec![0.0; self.rect.area()];
                terrain.sampler(map).read_block(self.lattice, None, self.rect, &mut values);
                values
            }
        }
    }

    fn common_share(&self, rule: &Rule, map: &Map) -> Option<f32> {
        let samples = self.terrain.lattice.cover_rect(self.lattice, self.rect, self.terrain.lattice.spacing);
        let is_untouched = |key: IVec2| {
            let [land, ground] = [self.terrain.land_heights(), self.terrain.heights()].map(|grid| grid.tile(key));
            land.map(std::sync::Arc::as_ptr) == ground.map(std::sync::Arc::as_ptr)
        };
        if *map == Map::Earthworks && samples.intersect(self.terrain.lattice.rect()).tiles().points().all(is_untouched)
        {
            return (rule.slack(0.0) > 0.0).then(|| rule.share(0.0, 0.5));
        }
        let (centre, radius) = circle(self.lattice, self.rect);
        let distance = (map.quantity() == Quantity::Distance).then(|| self.terrain.sampler(map).at(centre))??;
        (f64::from(rule.slack(distance)) > radius).then(|| rule.share(distance, 0.5))
    }
}

impl Block<'_> {
    /// Returns a painted map from 0 to 1. One that is absent is 0.
    pub fn coverage(&self, raster: Option<&Raster<u8>>) -> Vec<f32> {
        let mut values = vec![0.0; self.rect.area()];
        if let Some(raster) = raster {
            let placed = raster.on(&self.terrain.lattice);
            placed.each_bilinear(&self.positions(), f32::from, |index, value| values[index] = value / 255.0);
        }
        values
    }

    /// Returns the X of each column, and the Z of each row.
    pub fn positions(&self) -> [Vec<f64>; 2] {
        [0, 1].map(|axis| {
            let indexes = self.rect.min[axis]..self.rect.max[axis];
            indexes.map(|index| self.lattice.position(IVec2::splat(index))[axis]).collect()
        })
    }

    /// Returns the rise over the run at each point.
    pub(super) fn steepnesses(&self) -> Vec<f32> {
        self.of_gradients(|x, z| (x * x + z * z).sqrt())
    }

    /// Returns a function of the gradient along X and along Z.
    #[inline(always)]
    fn of_gradients(&self, function: impl Fn(f32, f32) -> f32) -> Vec<f32> {
        let [mut values, along_z] = [IVec2::X, IVec2::Y].map(|axis| self.gradients(axis));
        vectorized!(for (value, &along_z) in values.iter_mut().zip(&along_z) {
            *value = function(*value, along_z);
        });
        values
    }

    /// These are central differences, and one-sided ones at the edge.
    fn gradients(&self, axis: IVec2) -> Vec<f32> {
        let heights = self.terrain.heights();
        let last = (self.terrain.lattice.size - 1).dot(axis);
        let scale = 0.5 / self.terrain.inputs.cell_size;
        let mut behind = Vec::new();
        self.of_samples(|from, row| {
            behind.resize(row.len(), 0.0);
            heights.read_row(from + axis, row);
            heights.read_row(from - axis, &mut behind);
            row.iter_mut().zip(&behind).for_each(|(ahead, behind)| *ahead = (*ahead - behind) * scale);
            let is_on_edge = |x: usize| [0, last].contains(&(from + ivec2(x as i32, 0)).dot(axis));
            let ends = from.dot(axis)..=(from + ivec2(row.len() as i32, 0)).dot(axis);
            if ends.contains(&0) || ends.contains(&last) {
                row.iter_mut().enumerate().filter(|(x, _)| is_on_edge(*x)).for_each(|(_, gradient)| *gradient *= 2.0);
            }
        })
    }

    /// `read` copies the values at a run of the terrain's samples.
    fn of_samples(&self, read: impl FnMut(IVec2, &mut [f32])) -> Vec<f32> {
        self.interpolated(&self.terrain.lattice, read)
    }

    pub(super) fn measures(&self, measure: Measure) -> Vec<f32> {
        self.interpolated(&self.terrain.shape.nodes, |from, row| self.terrain.read_measure(measure, from, row))
    }

    /// `read` copies the values at a run of the points of `source`.
    fn interpolated(&self, source: &Lattice, mut read: impl FnMut(IVec2, &mut [f32])) -> Vec<f32> {
        let mut values = vec![0.0; self.rect.area()];
        let is_same = source.origin.abs_diff_eq(self.lattice.origin, 1e-6)
            && source.spacing.abs_diff_eq(self.lattice.spacing, 1e-9);
        if is_same {
            let rows = (self.rect.min.y..).zip(values.chunks_exact_mut(self.rect.size().x as usize));
            rows.for_each(|(z, row)| read(ivec2(self.rect.min.x, z), row));
        } else {
            interpolate_quickly(source, self.lattice, self.rect, read, &mut values);
        }
        values
    }

    fn traces(&self, kind: usize) -> Vec<f32> {
        let mut bytes = Vec::new();
        let mut strongest = self.of_samples(|from, row| {
            bytes.resize(row.len(), 0);
            self.terrain.stages.traces[kind].read_row(from, &mut bytes);
            row.iter_mut().zip(&bytes).for_each(|(value, &byte)| *value = f32::from(byte) * (1.0 / 255.0));
        });
        for (trace, alpha) in self.terrain.traces(kind) {
            let places = strongest.iter_mut().zip(self.coverage(Some(trace)));
            places.for_each(|(strongest, value)| *strongest = strongest.max(value * alpha));
        }
        strongest
    }

    fn noise(&self, size: f32) -> Vec<f32> {
        let offset = self.terrain.inputs.noise_offset;
        let along =
            |axis: usize| from_fn(|i| self.lattice.position(self.rect.min + i as i32)[axis] as f32 + offset[axis]);
        let mut tile = [[0.0; TILE]; TILE];
        Mottle::new(size).fill(&along(0), &along(1), &mut tile);
        let [width, depth] = self.rect.size().to_array().map(|side| side as usize);
        tile[..depth].iter().map(|row| &row[..width]).collect::<Vec<_>>().concat()
    }
}

fn difference(mut values: Vec<f32>, less: &[f32]) -> Vec<f32> {
    values.iter_mut().zip(less).for_each(|(value, less)| *value -= less);
    values
}
