//! A rule: the share of a texture or of some props that one map's value allows.

use super::diagnostic::Checker;
use crate::math::max;
use crate::setting::Setting;

/// The most rules of one texture.
pub const MAX_RULES: usize = 32;
/// The one map whose values go round, so that its range may run through north.
const ASPECT: &str = "aspect";
const ANY_NUMBER: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

pub const MIN_VALUE: Setting = Setting::new("min_value", f64::NEG_INFINITY, ANY_NUMBER);
pub const MAX_VALUE: Setting = Setting::new("max_value", f64::INFINITY, ANY_NUMBER);
pub const FEATHER: Setting = Setting::new("feather", 0.0, [0.0, 1e6]).slider(0.0, 50.0, 0.01);
pub const NOISE_AMOUNT: Setting = Setting::new("noise_amount", 0.0, [0.0, 1e6]).slider(0.0, 50.0, 0.01);
pub const NOISE_SIZE: Setting =
    Setting::new("noise_size", 24.0, [0.1, 100_000.0]).slider(1.0, 1000.0, 0.1).exponential().unit("m");

/// The noise at its extremes moves a value by this many times `noise_amount`. Most of it moves it by under once that.
const NOISE_EXTREME: f32 = 2.0;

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
    /// About how far noise moves the ends of the range, in the map's unit.
    pub noise_amount: f32,
    /// The width in metres of that noise's largest patches.
    pub noise_size: f32,
}

impl Rule {
    /// Returns a rule that allows a range of a map, with a hard and even border.
    pub fn new(map: &str, range: [f32; 2]) -> Self {
        Self {
            map: map.into(),
            range,
            feather: FEATHER.initial(),
            ids: Vec::new(),
            invert: false,
            noise_amount: NOISE_AMOUNT.initial(),
            noise_size: NOISE_SIZE.initial(),
        }
    }

    pub(crate) fn repair(&mut self, check: &mut Checker) {
        let [low, high] = &mut self.range;
        if self.map == ASPECT && *low > *high && *low <= *high + 360.0 {
            *high += 360.0;
        }
        check.named("A rule's min_value", MIN_VALUE, low);
        check.named("A rule's max_value", MAX_VALUE.at_least(*low), high);
        check.named("A rule's feather", FEATHER, &mut self.feather);
        check.named("A rule's noise_amount", NOISE_AMOUNT, &mut self.noise_amount);
        check.named("A rule's noise_size", NOISE_SIZE, &mut self.noise_size);
    }

    /// Returns it with every setting in range, and says nothing of those that were not.
    pub fn repaired(mut self) -> Self {
        self.repair(&mut Checker { found: &mut Vec::new(), owner: None });
        self
    }

    pub(crate) fn has_noise(&self) -> bool {
        self.noise_amount > 0.0 && self.ids.is_empty()
    }

    /// Returns the share that a value allows, where the rule's noise is as given, from 0 to 1.
    pub(crate) fn share(&self, value: f32, noise: f32) -> f32 {
        let mut share = [1.0];
        self.scale(&mut share, &[value], &[noise]);
        share[0]
    }

    /// Multiplies each of `shares` by what its value allows. `noise` must be finite, and counts only if the rule has any.
    #[inline(always)]
    pub(crate) fn scale(&self, shares: &mut [f32], values: &[f32], noise: &[f32]) {
        let places = shares.iter_mut().zip(values).zip(noise);
        // The loops vectorise only if they read nothing through `self`, and have no branch.
        let [base, sign] = if self.invert { [1.0, -1.0] } else { [0.0, 1.0] };
        let feather = self.feather;
        if !self.ids.is_empty() {
            let is_listed = |id: f32| f32::from(self.ids.contains(&(id as i32)));
            return places.for_each(|((share, &id), _)| *share *= base + sign * is_listed(id));
        }
        let sway = self.noise_amount * NOISE_EXTREME * 2.0;
        let of_excess = move |outside: f32| {
            let faded = max(1.0 - outside / feather, 0.0);
            base + sign * if outside > 0.0 { faded } else { 1.0 }
        };
        let [low, high] = self.range;
        if self.map == ASPECT {
            let low = if low.is_finite() { low } else { 0.0 };
            let high = if high.is_finite() { high } else { 360.0 };
            let middle = low.midpoint(high);
            for ((share, value), noise) in places {
                let turned = value + (noise - 0.5) * sway - middle;
                let from_middle = turned - crate::math::round(turned * (1.0 / 360.0)).0 * 360.0;
                *share *= of_excess(from_middle.abs() - (high - low) * 0.5);
            }
            return;
        }
        for ((share, value), noise) in places {
            let value = value + (noise - 0.5) * sway;
            *share *= of_excess(max(max(low - value, 0.0), max(value - high, 0.0)));
        }
    }

    /// Returns the value above which the share no longer changes.
    pub(crate) fn reach(&self) -> f32 {
        let last_id = self.ids.iter().max().map(|&id| id as f32 + 1.0);
        let last_bound = self.range.into_iter().filter(|bound| bound.is_finite()).fold(0.0, f32::max);
        last_id.unwrap_or(last_bound + self.feather + self.noise_amount * NOISE_EXTREME)
    }

    /// Returns how far a number of metres can move either way with the share staying as it is, whatever the noise.
    pub(crate) fn slack(&self, value: f32) -> f32 {
        if !self.ids.is_empty() {
            return 0.0;
        }
        let [low, high] = self.range;
        let from =
            |start: f32, end: f32| if start.is_finite() { (start - value).max(value - end) } else { f32::INFINITY };
        let exact = from(low - self.feather, low).min(from(high, high + self.feather));
        // The margins cover the rounding of distances.
        ((exact - self.noise_amount * NOISE_EXTREME) * 0.999 - 0.01).max(0.0)
    }
}
