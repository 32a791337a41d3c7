//! Applies rules: at one place after another, as props do, or at many places together, as textures do.

use super::Sampler;
use crate::model::rule::Rule;
use crate::simd::vectorized;
use crate::terrain::{Map, Quantity, Terrain};
use glam::DVec2;

/// Applies one rule to a run of nearby places.
pub struct RuleReader<'a> {
    rule: &'a Rule,
    sampler: Sampler<'a>,
    noise: Option<Sampler<'a>>,
    is_distance: bool,
    /// A distance changes no faster than the place does, so one answer holds within a circle.
    known: KnownCircle,
}

#[derive(Default)]
struct KnownCircle {
    centre: DVec2,
    radius: f64,
    share: f32,
}

impl<'a> RuleReader<'a> {
    pub fn new(rule: &'a Rule, map: &Map, terrain: &'a Terrain) -> Self {
        Self {
            rule,
            sampler: terrain.sampler(map),
            noise: rule.has_noise().then(|| terrain.sampler(&Map::Noise(rule.noise_size))),
            is_distance: map.quantity() == Quantity::Distance,
            known: KnownCircle::default(),
        }
    }

    pub fn share(&mut self, at: DVec2) -> f32 {
        if at.distance_squared(self.known.centre) >= self.known.radius * self.known.radius {
            let value = self.sampler.at(at).unwrap_or_default();
            let radius = if self.is_distance { self.rule.slack(value).into() } else { 0.0 };
            self.known = KnownCircle { centre: at, radius, share: self.share_of(value, at) };
        }
        self.known.share
    }

    /// Like [`Self::share`], where the map's value is known.
    pub fn share_of(&self, value: f32, at: DVec2) -> f32 {
        self.rule.share(value, self.noise.as_ref().and_then(|noise| noise.at(at)).unwrap_or_default())
    }
}

/// Some places at which any map can be read.
pub trait Places {
    fn terrain(&self) -> &Terrain;

    fn values(&self, map: &Map) -> Vec<f32>;

    /// Returns the share that a rule gives all the places, if that is known without reading each.
    fn common_share(&self, _rule: &Rule, _map: &Map) -> Option<f32> {
        None
    }
}

/// Reads each map at some places once, however many rules use it.
pub struct Readings<P> {
    pub places: P,
    known: Vec<(Map, Vec<f32>)>,
}

impl<P: Places> Readings<P> {
    pub fn new(places: P) -> Self {
        Self { places, known: Vec::new() }
    }

    pub fn values(&mut self, map: &Map) -> &[f32] {
        let index = self.index_of(map);
        &self.known[index].1
    }

    fn index_of(&mut self, map: &Map) -> usize {
        self.known.iter().position(|(known, _)| known == map).unwrap_or_else(|| {
            self.known.push((map.clone(), self.places.values(map)));
            self.known.len() - 1
        })
    }

    /// Multiplies the share at each place by what some rules allow there. `find` gives the map that a name stands for.
    /// A rule on no map allows nothing.
    pub fn apply(&mut self, rules: &[Rule], shares: &mut [f32], find: impl Fn(&Terrain, &str) -> Option<Map>) {
        for rule in rules {
            let Some(map) = find(self.places.terrain(), &rule.map) else { return shares.fill(0.0) };
            if let Some(common) = self.places.common_share(rule, &map) {
                shares.iter_mut().for_each(|share| *share *= common);
            } else {
                let values = self.index_of(&map);
                let noise = if rule.has_noise() { Some(self.index_of(&Map::Noise(rule.noise_size))) } else { None };
                let calm = if noise.is_none() { vec![0.0; shares.len()] } else { Vec::new() };
                let noise = noise.map_or(&calm, |index| &self.known[index].1);
                vectorized!(rule.scale(shares, &self.known[values].1, noise));
            }
            // Most textures are absent from most places, and their other maps then need not be read.
            if shares.iter().all(|&share| share == 0.0) {
                return;
            }
        }
    }
}
