//! Which textures are drawn where. `textures.gdshaderinc` stacks them in the same way, from the same weights.

use super::block::Block;
use super::rules::{Places, Readings, RuleReader};
use crate::grid::triangles::normal_of;
use crate::grid::{Lattice, Rect};
use crate::math::{atan_degrees, clamp, lerp, smoothstep};
use crate::model::controls::{BiomePixel, MAX_TEXTURES};
use crate::model::dressing::Dressing;
use crate::terrain::{Map, Terrain};
use glam::{DVec2, IVec2, Vec3, vec2};
use std::array::from_fn;

/// A number for each texture slot.
pub type Weights = [f32; MAX_TEXTURES];

/// How many slots are drawn at one place, and the least share at which one is.
const MOST_DRAWN: usize = 3;
const LEAST_DRAWN: f32 = 0.01;
/// A cave's wall turns into floor as the Y of its normal goes from the first to the second.
const FLOOR_NORMALS: [f32; 2] = [0.55, 0.85];
/// It turns into roof in the same way, as that normal points down.
const ROOF_NORMALS: [f32; 2] = [0.35, 0.7];

/// One place on the surface, as far as textures go.
#[derive(Default)]
pub(super) struct Spot {
    pub normal: Vec3,
    /// As a cave's vertices have it. It is 0 on the heightfield.
    pub depth: f32,
    pub cave_paint: Weights,
}

/// Returns the share of a pixel of the biome map that some biomes have.
pub(crate) fn share_of_biomes(biomes: &[i32], [id, second, share]: BiomePixel) -> f32 {
    let is_listed = |id: u8| f32::from(biomes.contains(&id.into()));
    lerp(is_listed(id), is_listed(second), f32::from(share) / 255.0)
}

impl Terrain {
    /// Returns the map with some name, unless that is made from the textures themselves.
    pub(crate) fn map_for_textures(&self, name: &str) -> Option<Map> {
        self.map_named(name).filter(|map| !matches!(map, Map::Texture(_)))
    }

    /// Returns the share of the heightfield that each slot is drawn with at a place.
    pub(crate) fn ground_weights(&self, position: DVec2) -> Weights {
        self.weights_on(position, &Spot { normal: normal_of(self.gradient(position)), ..Spot::default() })
    }

    pub(super) fn weights_on(&self, position: DVec2, spot: &Spot) -> Weights {
        let point = Lattice { size: IVec2::ONE, spacing: DVec2::ONE, origin: position };
        let block = Block { terrain: self, lattice: &point, rect: Rect::sized(IVec2::ZERO, IVec2::ONE) };
        let slots = &self.inputs.controls.textures;
        let mut automatic = [0.0; MAX_TEXTURES];
        let mut painted = [0.0; MAX_TEXTURES];
        for (index, slot) in slots.iter().enumerate() {
            painted[index] = if slot.paint.is_some() { block.painted_weights(index)[0] } else { 0.0 };
            let read = |name: &str| self.sampler(&self.map_for_textures(name)?).at(position);
            let mut weight = if slot.map.is_empty() { 1.0 } else { read(&slot.map).unwrap_or_default() };
            if !slot.biomes.is_empty() {
                weight *= block.biome_shares(&slot.biomes)[0];
            }
            for rule in self.inputs.dressing.rules_of(index) {
                let map = self.map_for_textures(&rule.map).filter(|_| weight > 0.0);
                weight *= map.map_or(0.0, |map| RuleReader::new(rule, &map, self).share(position));
            }
            automatic[index] = clamp(weight, 0.0, 1.0);
        }
        drawn(stacked(&self.inputs.dressing, slots.len(), &automatic, &painted, spot))
    }
}

impl Block<'_> {
    /// Returns where a slot was painted and not handed back.
    pub fn painted_weights(&self, slot: usize) -> Vec<f32> {
        let controls = &self.terrain.inputs.controls;
        let mut weights = self.coverage(controls.textures.get(slot).and_then(|slot| slot.paint.as_ref()));
        if controls.restored.is_some() {
            let places = weights.iter_mut().zip(self.coverage(controls.restored.as_ref()));
            places.for_each(|(weight, restored)| *weight *= 1.0 - restored);
        }
        weights
    }

    fn biome_shares(&self, biomes: &[i32]) -> Vec<f32> {
        let mut shares = vec![share_of_biomes(biomes, [0; 3]); self.rect.area()];
        if let Some(map) = &self.terrain.inputs.controls.biome_map {
            let share = |pixel: BiomePixel| share_of_biomes(biomes, pixel);
            map.on(&self.terrain.lattice).each_bilinear(&self.positions(), share, |index, share| shares[index] = share);
        }
        shares
    }

    /// Returns the share that each slot is drawn with at each point.
    pub(super) fn drawn_weights(&self) -> Vec<Weights> {
        let count = self.terrain.inputs.controls.textures.len();
        let mut readings = Readings::new(*self);
        let automatic: Vec<_> = (0..count).map(|slot| readings.automatic_weights(slot)).collect();
        let painted: Vec<_> = (0..count).map(|slot| self.painted_weights(slot)).collect();
        let gradients = self.steepnesses();
        let at_point = |(index, &gradient): (usize, &f32)| {
            let [automatic, painted] =
                [&automatic, &painted].map(|slots| from_fn(|slot| slots.get(slot).map_or(0.0, |values| values[index])));
            let spot = Spot { normal: normal_of(vec2(gradient, 0.0)), ..Spot::default() };
            drawn(stacked(&self.terrain.inputs.dressing, count, &automatic, &painted, &spot))
        };
        gradients.iter().enumerate().map(at_point).collect()
    }
}

impl Readings<Block<'_>> {
    /// Returns where a slot's biomes, its map and its rules put it, from 0 to 1. Its slope band is left to the shader.
    pub fn automatic_weights(&mut self, slot: usize) -> Vec<f32> {
        let block = self.places;
        let inputs = &block.terrain.inputs;
        let Some(texture) = inputs.controls.textures.get(slot) else { return vec![0.0; block.rect.area()] };
        let mut weights =
            if texture.biomes.is_empty() { vec![1.0; block.rect.area()] } else { block.biome_shares(&texture.biomes) };
        match block.terrain().map_for_textures(&texture.map) {
            Some(map) => {
                let places = weights.iter_mut().zip(self.values(&map));
                places.for_each(|(weight, value)| *weight = clamp(*weight * value, 0.0, 1.0));
            }
            None if texture.map.is_empty() => {}
            None => weights.fill(0.0),
        }
        self.apply(inputs.dressing.rules_of(slot), &mut weights, Terrain::map_for_textures);
        weights
    }
}

/// Each takes its share of what is left: paint on caves, their own textures, paint from above, and then the rules.
fn stacked(dressing: &Dressing, count: usize, automatic: &Weights, painted: &Weights, spot: &Spot) -> Weights {
    let between = |low: f32, high: f32, value: f32| smoothstep((value - low) / (high - low));
    let dug = clamp(spot.depth, 0.0, 1.0);
    let built_out = clamp(-spot.depth, 0.0, 1.0);
    let floor = between(FLOOR_NORMALS[0], FLOOR_NORMALS[1], spot.normal.y);
    let roof = between(ROOF_NORMALS[0], ROOF_NORMALS[1], -spot.normal.y);
    // The top of what has been built out is ground like any other.
    let facing = [floor * dug, (1.0 - floor - roof) * (dug + built_out), roof * (dug + built_out)];
    let cave_slots = if spot.depth == 0.0 { [None; 3] } else { dressing.cave_slots() };

    let mut shares = spot.cave_paint.map(|paint| paint * spot.depth.abs().min(1.0));
    let unpainted = 1.0 - shares.iter().sum::<f32>();
    let mut left = unpainted;
    for slot in (0..count).rev() {
        let covered = facing.iter().zip(cave_slots).filter(|&(_, cave_slot)| cave_slot == Some(slot));
        let of_cave: f32 = covered.map(|(share, _)| share).sum();
        let share = ((painted[slot] * (1.0 - facing.iter().sum::<f32>()) + of_cave) * unpainted).min(left);
        shares[slot] += share;
        left -= share;
    }

    let gradient = (1.0 - spot.normal.y * spot.normal.y).max(0.0).sqrt() / spot.normal.y.max(1e-6);
    let slope = lerp(atan_degrees(gradient), 90.0, dug);
    for (slot, placing) in dressing.placings.iter().enumerate().take(count).skip(1).rev() {
        let outside = (placing.slopes[0] - slope).max(slope - placing.slopes[1]);
        let in_band = 1.0 - between(0.0, placing.slope_feather + 0.001, outside);
        let share = if placing.is_automatic { automatic[slot] * in_band * left } else { 0.0 };
        shares[slot] += share;
        left -= share;
    }
    shares[0] += if count > 0 { left } else { 0.0 };
    shares
}

/// Only the strongest few are drawn, and cubing their shares sharpens their borders.
fn drawn(mut shares: Weights) -> Weights {
    let mut weights = [0.0; MAX_TEXTURES];
    let mut total = 0.0;
    for _ in 0..MOST_DRAWN {
        let Some(slot) = strongest(&shares).filter(|&slot| shares[slot] > LEAST_DRAWN) else { break };
        let share = std::mem::take(&mut shares[slot]);
        weights[slot] = share * share * share;
        total += weights[slot];
    }
    weights.map(|weight| if total > 0.0 { weight / total } else { 0.0 })
}

/// Returns the slot with the most weight, if any has some. Of equals, it is the later.
pub fn strongest(weights: &Weights) -> Option<usize> {
    (0..MAX_TEXTURES).filter(|&slot| weights[slot] > 0.0).max_by(|&a, &b| weights[a].total_cmp(&weights[b]))
}
