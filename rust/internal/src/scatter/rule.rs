//! A rule: how much of the density one map's value allows.

use crate::query::Sampler;
use crate::terrain::{Map, Quantity, Terrain};
use glam::DVec2;

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub map: String,
    /// The values that allow it all, both included.
    pub range: [f32; 2],
    /// How far outside the range the share falls to nothing.
    pub feather: f32,
    /// When not empty, these values are allowed instead of the range.
    pub ids: Vec<i32>,
    pub invert: bool,
}

impl Rule {
    fn factor(&self, value: f32) -> f32 {
        let outside = crate::math::max(self.range[0] - value, 0.0).max(crate::math::max(value - self.range[1], 0.0));
        let share = match () {
            () if !self.ids.is_empty() => f32::from(self.ids.contains(&(value as i32))),
            () if outside == 0.0 => 1.0,
            () => crate::math::max(1.0 - outside / self.feather, 0.0),
        };
        if self.invert { 1.0 - share } else { share }
    }

    /// The value above which the factor no longer changes.
    pub(super) fn reach(&self) -> f32 {
        let last_id = self.ids.iter().max().map(|&id| id as f32 + 1.0);
        last_id.unwrap_or_else(|| {
            self.range.into_iter().filter(|bound| bound.is_finite()).fold(0.0, f32::max) + self.feather
        })
    }

    /// How far a value can move either way with the factor staying as it is.
    fn slack(&self, value: f32) -> f32 {
        let [low, high] = self.range;
        let from =
            |start: f32, end: f32| if start.is_finite() { (start - value).max(value - end) } else { f32::INFINITY };
        if self.ids.is_empty() { from(low - self.feather, low).min(from(high, high + self.feather)) } else { 0.0 }
    }
}

/// Applies one rule to a run of nearby places.
pub struct RuleReader<'a> {
    rule: &'a Rule,
    sampler: Sampler<'a>,
    is_distance: bool,
    /// A distance changes no faster than the place does, so one answer holds within this circle.
    known: (DVec2, f64, f32),
}

impl<'a> RuleReader<'a> {
    pub fn new(rule: &'a Rule, map: &Map, terrain: &'a Terrain) -> Self {
        Self {
            rule,
            sampler: terrain.sampler(map),
            is_distance: map.quantity() == Quantity::Distance,
            known: (DVec2::ZERO, 0.0, 0.0),
        }
    }

    pub fn factor(&mut self, at: DVec2) -> f32 {
        if at.distance_squared(self.known.0) >= self.known.1 {
            let value = self.sampler.at(at).unwrap_or_default();
            let slack = if self.is_distance { f64::from(self.rule.slack(value) * 0.999 - 0.01).max(0.0) } else { 0.0 };
            self.known = (at, slack * slack, self.rule.factor(value));
        }
        self.known.2
    }
}
