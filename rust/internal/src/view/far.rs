//! Where the textures' rules put them on the horizon. There is a texel for each of its vertices, with a row for each ring.
//!
//! The horizon has heights, slopes and noise, and the biomes of the edge. It has no paint, lines, rivers or lakes.

use super::splat::Weight;
use crate::grid::{Lattice, Rect};
use crate::math::{atan_degrees, bearing_degrees, clamp, max};
use crate::model::controls::BiomePixel;
use crate::noise::Mottle;
use crate::query::Staleness;
use crate::query::rules::{Places, Readings};
use crate::query::textures::share_of_biomes;
use crate::solve::horizon::{Horizon, RING_CELLS, SIDE_CELLS, place_on};
use crate::terrain::{Map, Measure, Quantity, Terrain};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, ivec2};

/// Coarse cells miss the steepest ground, so their gradients are taken to be this much greater.
const STEEPENING: f32 = 1.15;
/// On the horizon a biome's border wanders sideways by up to about this many vertices a ring, up to the second.
const WANDER_PER_RING: f32 = 1.5;
const WIDEST_WANDER: f32 = 24.0;
/// Its bends are this share of half the terrain's width in size.
const WANDER_SIZE: f32 = 0.4;
/// A hollow is this many times as wet as it is curved, up to the second.
const WETNESS_PER_CURVATURE: f32 = 3.0;
const WETTEST: f32 = 0.8;
/// The distance to the sea is estimated from the height and the gradient, which counts as at least this.
const LEAST_GRADIENT: f32 = 0.01;

/// Its X counts the sides of a ring. Its Y is the logarithm of a ring's size, as a share of the terrain's.
pub fn texels(horizon: &Horizon) -> Lattice {
    let growth = libm::log1p((horizon.rings[1].x - horizon.rings[0].x) / horizon.rings[0].max_element());
    Lattice {
        size: ivec2(RING_CELLS as i32 + 1, horizon.rings.len() as i32),
        spacing: [1.0 / SIDE_CELLS as f64, growth].into(),
        origin: [0.0; 2].into(),
    }
}

pub fn is_stale(staleness: Staleness) -> bool {
    let [before, after] = [staleness.old, staleness.new].map(|terrain| {
        let inputs = &terrain.inputs;
        let slots: Vec<_> = inputs.controls.textures.iter().map(|slot| (&slot.biomes, &slot.map)).collect();
        let horizon = terrain.stages.horizon.as_ref().map(std::sync::Arc::as_ptr);
        (horizon, slots, &inputs.dressing.placings, inputs.noise_offset, terrain.water().sea_level())
    });
    let repainted = staleness.change.of_map("biome_id");
    before != after || !repainted.is_empty() && repainted.intersect(staleness.new.lattice.rect().grow(-2)) != repainted
}

struct Vertex {
    texel: IVec2,
    position: Vec3,
    gradient: Vec2,
    curvature: f32,
}

/// Some of the horizon's vertices.
pub struct Far<'a> {
    terrain: &'a Terrain,
    horizon: &'a Horizon,
    vertices: Vec<Vertex>,
}

impl<'a> Far<'a> {
    pub fn new(terrain: &'a Terrain, horizon: &'a Horizon, texels: Rect) -> Self {
        let at = |texel: IVec2| {
            let ring = texel.y.clamp(0, horizon.rings.len() as i32 - 1);
            horizon.position(ring as usize, texel.x.rem_euclid(RING_CELLS as i32) as usize)
        };
        let vertex = |texel: IVec2| {
            let position = at(texel);
            let [ahead, behind, outer, inner] =
                [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|way| at(texel + way));
            let normal = (ahead - behind).cross(outer - inner);
            let drop = position.y - (ahead.y + behind.y + outer.y + inner.y) * 0.25;
            let curvature = clamp(drop * 2.0 / ahead.xz().distance(behind.xz()), -1.0, 1.0);
            Vertex { texel, position, gradient: -normal.xz() / normal.y * STEEPENING, curvature }
        };
        Self { terrain, horizon, vertices: texels.points().map(vertex).collect() }
    }

    fn each(&self, value: impl Fn(&Vertex) -> f32) -> Vec<f32> {
        self.vertices.iter().map(value).collect()
    }

    /// Returns a function of the biome of the edge that each vertex carries on.
    fn of_biomes(&self, value: impl Fn(BiomePixel) -> f32) -> Vec<f32> {
        let map = self.terrain.inputs.controls.biome_map.as_ref().map(|map| map.on(&self.terrain.lattice));
        let half = self.horizon.rings[0];
        let noise = Mottle::new(half.max_element() as f32 * WANDER_SIZE);
        self.each(|vertex| {
            let reach = (vertex.texel.y as f32 * WANDER_PER_RING).min(WIDEST_WANDER);
            let on_edge = vertex.texel.x + ((noise.at(vertex.position.xz()) * 2.0 - 1.0) * reach) as i32;
            let place = place_on(half, on_edge.rem_euclid(RING_CELLS as i32) as usize);
            value(map.map_or([0; 3], |map| map.nearest(place)))
        })
    }
}

impl Places for Far<'_> {
    fn terrain(&self) -> &Terrain {
        self.terrain
    }

    fn values(&self, map: &Map) -> Vec<f32> {
        let sea_level = self.terrain.water().sea_level().unwrap_or(f32::NEG_INFINITY);
        match map {
            Map::Height | Map::NaturalHeight => self.each(|vertex| vertex.position.y),
            Map::Slope | Map::Shape(Measure::BroadSlope) => self.each(|vertex| atan_degrees(vertex.gradient.length())),
            Map::Aspect => self.each(|vertex| bearing_degrees(-vertex.gradient.x, vertex.gradient.y)),
            Map::Shape(Measure::Curvature) => self.each(|vertex| vertex.curvature),
            // Hollows stand in for all that needs a view of the ground around.
            Map::Shape(Measure::Occlusion) => self.each(|vertex| max(-vertex.curvature, 0.0)),
            Map::Wetness => self.each(|vertex| clamp(-vertex.curvature * WETNESS_PER_CURVATURE, 0.0, WETTEST)),
            Map::SlopeLimit => self.each(|_| 90.0),
            Map::BiomeId => self.of_biomes(|pixel| pixel[0].into()),
            Map::WaterDepth => self.each(|vertex| max(sea_level - vertex.position.y, 0.0)),
            Map::WaterDistance => self
                .each(|vertex| max(vertex.position.y - sea_level, 0.0) / max(vertex.gradient.length(), LEAST_GRADIENT)),
            Map::Noise(size) => {
                let noise = Mottle::new(*size);
                self.each(|vertex| noise.at(vertex.position.xz() + self.terrain.inputs.noise_offset))
            }
            _ if map.quantity() == Quantity::Distance => self.each(|_| f32::INFINITY),
            _ => self.each(|_| 0.0),
        }
    }
}

pub fn weights(readings: &mut Readings<Far>, weight: Weight) -> Vec<f32> {
    let inputs = &readings.places.terrain.inputs;
    let found = match weight {
        Weight::Automatic(slot) => inputs.controls.textures.get(slot).map(|texture| (slot, texture)),
        Weight::Painted(_) => None,
    };
    let Some((slot, texture)) = found.filter(|(_, texture)| texture.map.is_empty()) else {
        return readings.places.each(|_| 0.0);
    };
    let mut weights = match texture.biomes.is_empty() {
        true => readings.places.each(|_| 1.0),
        false => readings.places.of_biomes(|pixel| share_of_biomes(&texture.biomes, pixel)),
    };
    readings.apply(inputs.dressing.rules_of(slot), &mut weights, Terrain::map_for_textures);
    weights
}
