//! Reads the named maps, as props systems do. A map at a sample equals the query at that sample's position.

use super::block::Block;
use super::masks::FootprintMask;
use super::rules::Places;
use crate::grid::distances::circle;
use crate::grid::triangles::{cell_at, height_at, on_triangles};
use crate::grid::{Lattice, Placed, Raster, Rect, TILE};
use crate::math::{bearing_degrees, slope_degrees, terraced};
use crate::model::controls::BiomePixel;
use crate::noise::Mottle;
use crate::solve::slope::Limits;
use crate::terrain::distance::{DistanceField, Target};
use crate::terrain::shoreline::Shoreline;
use crate::terrain::{Map, Measure, Terrain};
use glam::{DVec2, IVec2, ivec2};
use rayon::prelude::*;
use std::sync::Arc;

impl Terrain {
    /// Each fades with its layer.
    pub(super) fn traces(&self, kind: usize) -> impl Iterator<Item = (&Raster<u8>, f32)> {
        self.inputs
            .edits
            .iter()
            .filter_map(move |edit| Some((edit.layer.traces.get(kind)?.as_ref()?, edit.height_alpha.clamp(0.0, 1.0))))
    }

    /// Returns the lattice of every so many samples.
    pub(super) fn every(&self, stride: i32) -> Lattice {
        Lattice { spacing: self.lattice.spacing * f64::from(stride), ..self.lattice }
    }

    pub fn sampler(&self, map: &Map) -> Sampler<'_> {
        let controls = &self.inputs.controls;
        let footprint_mask = |of_pads: bool, group: &Option<String>| {
            Source::Footprints(FootprintMask { footprints: self.footprints(), of_pads, group: group.clone() })
        };
        let source = match map {
            Map::Height => Source::Height,
            Map::NaturalHeight => Source::NaturalHeight,
            Map::CutFill => Source::CutFill,
            Map::Slope => Source::Slope,
            Map::SlopeLimit => Source::SlopeLimit(Limits::of(&self.inputs)),
            Map::BiomeId => {
                controls.biome_map.as_ref().map_or(Source::Zero, |map| Source::Biome(map.on(&self.lattice)))
            }
            Map::RailDistance(group) => Source::Distance(self.field(Target::Rails(group.clone()))),
            Map::StationDistance(group) => Source::Distance(self.field(Target::Stations(group.clone()))),
            Map::OpenRailDistance(group) => Source::Distance(self.field(Target::OpenRails(group.clone()))),
            Map::Earthworks => Source::Earthworks,
            Map::Aspect => Source::Aspect,
            Map::Shape(measure) => Source::Shape(*measure),
            Map::Wetness => Source::Wetness,
            Map::Noise(size) => Source::Noise(Mottle::new(*size)),
            Map::Texture(slot) => Source::Texture(*slot),
            Map::Opening => Source::Opening,
            Map::WaterDepth => Source::WaterDepth,
            Map::WaterDistance => Source::WaterDistance(self.shoreline()),
            Map::Trace(kind) => {
                let of_land = self.stages.traces.get(*kind).map(|grid| (Placed::over(grid, self.lattice), 1.0));
                let of_layers = self.traces(*kind).map(|(trace, alpha)| (trace.on(&self.lattice), alpha));
                Source::Traces(of_land.into_iter().chain(of_layers).collect())
            }
            Map::PlatformMask(group) => footprint_mask(true, group),
            Map::RailMask(group) => footprint_mask(false, group),
            Map::Channel(index) => {
                let raster = controls.channels.get(*index).and_then(|channel| channel.raster.as_ref());
                raster.map_or(Source::Zero, |raster| Source::Channel(raster.on(&self.lattice)))
            }
            Map::Mask(index) => {
                let raster = controls.masks.get(*index).and_then(|mask| mask.raster.as_ref());
                raster.map_or(Source::Zero, |raster| Source::Mask(raster.on(&self.lattice)))
            }
        };
        Sampler { terrain: self, source }
    }
}

enum Source<'a> {
    Zero,
    Height,
    NaturalHeight,
    CutFill,
    Slope,
    Earthworks,
    Aspect,
    Shape(Measure),
    Wetness,
    Noise(Mottle),
    Texture(usize),
    Opening,
    WaterDepth,
    WaterDistance(&'a Shoreline),
    SlopeLimit(Limits<'a>),
    Biome(Placed<'a, BiomePixel>),
    Mask(Placed<'a, u8>),
    Channel(Placed<'a, u16>),
    Traces(Vec<(Placed<'a, u8>, f32)>),
    Distance(Arc<DistanceField>),
    Footprints(FootprintMask<'a>),
}

/// One map of one terrain, ready to be read.
pub struct Sampler<'a> {
    terrain: &'a Terrain,
    source: Source<'a>,
}

impl Sampler<'_> {
    /// `None` off the terrain.
    #[inline]
    pub fn at(&self, position: DVec2) -> Option<f32> {
        self.terrain.lattice.holds(position).then(|| self.value(position))
    }

    /// [`Self::at`] for many places, with NaN off the terrain.
    pub fn fill(&self, positions: &[DVec2], out: &mut [f32]) {
        let terrain = self.terrain;
        if !matches!(self.source, Source::Height) {
            return out.iter_mut().zip(positions).for_each(|(out, &at)| *out = self.at(at).unwrap_or(f32::NAN));
        }
        // Scattered heights wait on memory. With the reads in a loop of their own, many wait at once.
        let cells: Vec<_> = positions.iter().map(|&at| cell_at(&terrain.lattice, at)).collect();
        let quads: Vec<_> = cells.iter().map(|&(cell, _)| terrain.heights().quad(cell)).collect();
        for (((out, &at), (_, across)), quad) in out.iter_mut().zip(positions).zip(cells).zip(quads) {
            *out = if terrain.lattice.holds(at) { on_triangles(quad, across) } else { f32::NAN };
        }
    }

    #[inline]
    fn value(&self, position: DVec2) -> f32 {
        let terrain = self.terrain;
        let height = || height_at(terrain.heights(), &terrain.lattice, position);
        match &self.source {
            Source::Zero => 0.0,
            Source::Height => height(),
            Source::NaturalHeight => terrain.natural_height(position),
            Source::CutFill => height() - terrain.natural_height(position),
            Source::Slope => slope_degrees(terrain.gradient(position).length()),
            Source::Earthworks => height() - height_at(terrain.land_heights(), &terrain.lattice, position),
            Source::Aspect => {
                let gradient = terrain.gradient(position);
                bearing_degrees(-gradient.x, gradient.y)
            }
            Source::Shape(measure) => terrain.measure_at(*measure, position),
            Source::Wetness => terrain.wetness_at(position),
            Source::Noise(noise) => noise.at(position.as_vec2() + terrain.inputs.noise_offset),
            Source::Texture(slot) => terrain.ground_weights(position)[*slot],
            Source::Opening => terrain.caves().openings.share(&terrain.lattice, position),
            Source::WaterDepth => terrain.water_depth(position),
            Source::WaterDistance(_) if terrain.water_at(position).is_some() => 0.0,
            Source::WaterDistance(shoreline) => shoreline.distance(position) as f32,
            Source::SlopeLimit(limits) => limits.degrees_at(position),
            Source::Biome(map) => map.nearest(position)[0].into(),
            Source::Channel(map) => map.nearest(position).into(),
            Source::Mask(map) => map.bilinear(position) / 255.0,
            Source::Traces(traces) => {
                traces.iter().map(|(trace, alpha)| trace.bilinear(position) / 255.0 * alpha).fold(0.0, f32::max)
            }
            Source::Distance(field) => field.distance(position) as f32,
            Source::Footprints(mask) => mask.at(position),
        }
    }

    /// The map at every `stride`th sample, row after row. `rect` counts those samples, and must be on the terrain.
    pub fn read(&self, rect: Rect, stride: i32) -> Vec<f32> {
        let lattice = self.terrain.every(stride);
        in_blocks(rect, |block, out| self.read_block(&lattice, Some(stride), block, out))
    }

    /// The map at the points `rect` of any lattice over the terrain.
    pub(crate) fn read_on(&self, lattice: &Lattice, rect: Rect) -> Vec<f32> {
        in_blocks(rect, |block, out| self.read_block(lattice, None, block, out))
    }

    /// With a `stride`, the lattice's points are samples, which are read directly.
    pub(super) fn read_block(&self, lattice: &Lattice, stride: Option<i32>, block: Rect, out: &mut [f32]) {
        let terrain = self.terrain;
        let natural = |sample| terraced(terrain.natural_heights().get(sample), terrain.inputs.height_step);
        let together = Block { terrain, lattice, rect: block };
        let mut each = |value: &dyn Fn(IVec2) -> f32| {
            block.points().zip(&mut *out).for_each(|(at, out)| *out = value(at * stride.unwrap_or(1)))
        };
        match &self.source {
            Source::Height if stride.is_some() => each(&|sample| terrain.heights().get(sample)),
            Source::NaturalHeight if stride.is_some() => each(&natural),
            Source::CutFill if stride.is_some() => each(&|sample| terrain.heights().get(sample) - natural(sample)),
            Source::Slope if stride.is_some() => {
                each(&|sample| slope_degrees(terrain.sample_gradient(sample).length()))
            }
            Source::Distance(field) => field.fill(lattice, block, out),
            Source::Shape(measure) => out.copy_from_slice(&together.measures(*measure)),
            Source::Wetness => out.copy_from_slice(&together.wetness()),
            Source::Texture(slot) => out.copy_from_slice(&together.values(&Map::Texture(*slot))),
            Source::WaterDistance(shoreline) => {
                let (centre, radius) = circle(lattice, block);
                if terrain.water_at(centre).is_some() && shoreline.distance(centre) > radius {
                    return out.fill(0.0);
                }
                shoreline.fill(lattice, block, out);
                for (at, out) in block.points().zip(out) {
                    *out = if terrain.water_at(lattice.position(at)).is_some() { 0.0 } else { *out };
                }
            }
            Source::Footprints(mask) => mask.fill(lattice, block, out),
            _ => block.points().zip(out).for_each(|(at, out)| *out = self.value(lattice.position(at))),
        }
    }
}

/// Returns a value for each point of `rect`, row after row. `fill` writes those of one block, a tile's worth at most.
pub(crate) fn in_blocks<T: Copy + Default + Send>(rect: Rect, fill: impl Fn(Rect, &mut [T]) + Sync) -> Vec<T> {
    let width = rect.size().x as usize;
    let mut out = vec![T::default(); rect.area()];
    out.par_chunks_mut((width * TILE).max(1)).enumerate().for_each(|(band, out)| {
        let mut values = [T::default(); TILE * TILE];
        for left in (0..width).step_by(TILE) {
            let corner = rect.min + ivec2(left as i32, (band * TILE) as i32);
            let block = Rect::sized(corner, IVec2::splat(TILE as i32)).intersect(rect);
            fill(block, &mut values[..block.area()]);
            for (row, values) in out.chunks_mut(width).zip(values.chunks(block.size().x as usize)) {
                row[left..left + values.len()].copy_from_slice(values);
            }
        }
    });
    out
}
