//! Props placed by rules.
//!
//! The candidates are a fixed pattern in local metres, and each is kept or dropped by its own hash and the rules at
//! its own place. So an edit changes only the props on the ground that it changes.

mod pattern;

pub use pattern::Pattern;

use crate::grid::{Dirty, Lattice, Rect};
use crate::math::{lerp, mix};
use crate::model::diagnostic::{Checker, Code, Diagnostic};
use crate::model::rule::Rule;
use crate::query::rules::RuleReader;
use crate::query::{Change, Staleness};
use crate::setting::Setting;
use crate::terrain::{Map, Terrain};
use glam::{Affine3A, DVec2, IVec2, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The most props that one scatter holds at a time.
pub const MAX_PROPS: usize = 1_000_000;
/// The most places that it will try, which bounds its time.
const MAX_CANDIDATES: f64 = 16e6;

pub const DENSITY: Setting = Setting::new("density", 0.01, [0.0, 1e4])
    .slider(0.0001, 50.0, 0.0001)
    .exponential()
    .unit("/m²")
    .falling_back_to(0.0);
pub const MIN_SPACING: Setting = Setting::new("min_spacing", 0.0, [0.0, 1e4]).slider(0.0, 50.0, 0.01).unit("m");
pub const SCALE: Setting = Setting::new("scale_range", 1.0, [0.001, 1000.0]).slider(0.01, 10.0, 0.01);
pub const STRETCH: Setting = Setting::new("stretch_range", 1.0, [0.001, 1000.0]).slider(0.01, 10.0, 0.01);
pub const YAW: Setting =
    Setting::new("yaw_degrees", 180.0, [0.0, 180.0]).slider(0.0, 180.0, 1.0).unit("°").falling_back_to(0.0);
pub const ALIGNMENT: Setting = Setting::new("normal_alignment", 0.0, [0.0, 1.0]);
pub const ITEM_WEIGHT: Setting = Setting::new("weight", 1.0, [0.0, 1e6]).slider(0.0, 10.0, 0.01).falling_back_to(0.0);

#[derive(Clone, Debug, PartialEq)]
pub struct Scatter {
    pub seed: i64,
    /// Per square metre, where every rule is 1.
    pub density: f32,
    pub min_spacing: f32,
    pub rules: Vec<Rule>,
    /// How often each item is chosen. With none, every prop is item 0.
    pub weights: Vec<f32>,
    pub scale: [f32; 2],
    /// Multiplies the scale upward only.
    pub stretch: [f32; 2],
    /// Props turn by up to this either way.
    pub yaw_degrees: f32,
    /// 0 stands props upright, and 1 along the ground's normal.
    pub alignment: f32,
    /// The places of candidates that were taken out by hand.
    pub removed: Vec<Vec2>,
    /// Props put in by hand. Their Y is the height above the ground.
    pub adopted: Vec<Prop>,
}

impl Default for Scatter {
    fn default() -> Self {
        Self {
            seed: 0,
            density: DENSITY.initial(),
            min_spacing: MIN_SPACING.initial(),
            rules: Vec::new(),
            weights: Vec::new(),
            scale: [SCALE.initial(); 2],
            stretch: [STRETCH.initial(); 2],
            yaw_degrees: YAW.initial(),
            alignment: ALIGNMENT.initial(),
            removed: Vec::new(),
            adopted: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    pub item: u32,
    /// In the terrain's local space.
    pub transform: Affine3A,
}

impl Scatter {
    /// Replaces settings that are out of range, and says so.
    pub fn repair(&mut self) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        let mut check = Checker { found: &mut found, owner: None };
        check.setting(DENSITY, &mut self.density);
        check.setting(MIN_SPACING, &mut self.min_spacing);
        check.setting(YAW, &mut self.yaw_degrees);
        check.setting(ALIGNMENT, &mut self.alignment);
        for end in &mut self.scale {
            check.setting(SCALE, end);
        }
        for end in &mut self.stretch {
            check.setting(STRETCH, end);
        }
        for weight in &mut self.weights {
            check.named("An item's weight", ITEM_WEIGHT, weight);
        }
        for rule in &mut self.rules {
            rule.repair(&mut check);
        }
        found
    }

    /// The props of each region, or why there are none. `kept` counts those that the caller holds in other regions.
    pub fn place(
        &self,
        terrain: &Terrain,
        pattern: &Pattern,
        regions: &[IVec2],
        kept: usize,
    ) -> Result<Vec<Vec<Prop>>, Diagnostic> {
        let mut rules = Vec::new();
        for rule in &self.rules {
            let unknown = || {
                format!(
                    "A rule reads the map \"{}\", so nothing is placed. Use one of: {}.",
                    rule.map,
                    terrain.map_names().join(", ")
                )
            };
            rules.push((
                rule,
                terrain.map_named(&rule.map).ok_or_else(|| Diagnostic::new(Code::BadSetting, unknown()))?,
            ));
        }
        // The cheap ones go first, since most candidates fail one.
        rules.sort_by_key(|(_, map)| matches!(map, Map::Slope | Map::RailMask(_) | Map::Wetness | Map::Texture(_)));
        let count = AtomicUsize::new(kept);
        let place = |&region: &IVec2| {
            let props = self.place_region(terrain, pattern, &rules, region);
            (count.fetch_add(props.len(), Ordering::Relaxed) + props.len() <= MAX_PROPS).then_some(props)
        };
        regions.par_iter().map(place).collect::<Option<_>>().ok_or_else(|| self.too_dense())
    }

    fn too_dense(&self) -> Diagnostic {
        let message = format!(
            "A density of {} gives more than {MAX_PROPS} props, or more than {MAX_CANDIDATES} places to try, so nothing is placed. \
             Lower it, or turn on near_viewer_only.",
            self.density
        );
        Diagnostic::new(Code::BadSetting, message)
    }

    /// The regions on a terrain: all, or those within a distance of some places.
    pub fn regions(
        &self,
        terrain: &Lattice,
        pattern: &Pattern,
        near: Option<(&[DVec2], f64)>,
    ) -> Result<Vec<IVec2>, Diagnostic> {
        let all = pattern.regions(terrain.origin, -terrain.origin);
        let wanted: Dirty = match near {
            None => all.into(),
            Some((places, reach)) => {
                places.iter().map(|&place| pattern.regions(place - reach, place + reach).intersect(all)).collect()
            }
        };
        let count: f64 = wanted.rects().iter().map(|rect| rect.area() as f64).sum();
        if count * pattern.candidates_per_region().max(16.0) > MAX_CANDIDATES {
            return Err(self.too_dense());
        }
        let mut regions: Vec<_> = wanted.rects().iter().flat_map(|rect| rect.points()).collect();
        regions.retain(|&region| {
            near.is_none_or(|(places, reach)| places.iter().any(|&place| pattern.distance(region, place) <= reach))
        });
        regions.sort_unstable_by_key(|region| (region.y, region.x));
        regions.dedup();
        Ok(regions)
    }

    /// The samples of `new` on which props may differ from those on `old`.
    pub fn stale(&self, old: &Terrain, new: &Terrain) -> Dirty {
        let change = Change::between(Some(old), new);
        if old.lattice() != new.lattice() {
            return new.lattice().rect().into();
        }
        let of_rules = Staleness { old, new, change: &change }.of_rules(&self.rules);
        of_rules.with(&change.heights).with(&change.openings).map(|rect| rect.grow(2))
    }

    fn place_region(&self, terrain: &Terrain, pattern: &Pattern, rules: &[(&Rule, Map)], region: IVec2) -> Vec<Prop> {
        let mut readers: Vec<_> = rules.iter().map(|(rule, map)| RuleReader::new(rule, map, terrain)).collect();
        let removed: Vec<_> =
            self.removed.iter().filter(|place| pattern.distance(region, place.as_dvec2()) < 0.01).collect();
        let seed =
            mix(mix(mix(self.seed as u32 ^ (self.seed >> 32) as u32) ^ region.x as u32).wrapping_add(region.y as u32));
        let surplus = self.density / pattern.density();
        let total = self.weights.iter().sum::<f32>();
        // Items that are only ever adopted have no weight, and with no others nothing is scattered.
        let surplus = if total == 0.0 && !self.weights.is_empty() { 0.0 } else { surplus };
        let mut props = Vec::new();
        for (index, at) in (0u32..).zip(pattern.candidates(region)).filter(|&(_, at)| terrain.lattice().holds(at)) {
            let draw = |stream: u32| {
                (mix(seed.wrapping_add(index * 8 + stream).wrapping_mul(0x9e37_79b9)) >> 8) as f32 / 16_777_216.0
            };
            let needed = draw(0);
            let kept = readers
                .iter_mut()
                .try_fold(surplus, |chance, reader| Some(chance * reader.share(at)).filter(|&chance| chance > needed));
            if kept.is_none_or(|chance| chance <= needed) || removed.iter().any(|place| **place == at.as_vec2()) {
                continue;
            }
            if terrain.caves().openings.share(terrain.lattice(), at) > 0.0 {
                continue;
            }
            let mut left = draw(1) * total;
            let item = self.weights.iter().position(|weight| {
                left -= weight;
                left < 0.0
            });
            let scale = lerp(self.scale[0], self.scale[1], draw(2));
            let (sine, cosine) = libm::sincosf((draw(3) * 2.0 - 1.0) * self.yaw_degrees.to_radians());
            let up = Vec3::Y * lerp(self.stretch[0], self.stretch[1], draw(4));
            let mut basis = Mat3::from_cols(Vec3::new(cosine, 0.0, -sine), up, Vec3::new(sine, 0.0, cosine)) * scale;
            if let Some(normal) = (self.alignment > 0.0).then(|| terrain.normal(at)).flatten() {
                basis =
                    Mat3::from_quat(Quat::from_rotation_arc(Vec3::Y, Vec3::Y.lerp(normal, self.alignment).normalize()))
                        * basis;
            }
            let position = Vec3::new(at.x as f32, terrain.height(at).unwrap_or_default(), at.y as f32);
            props.push(Prop {
                item: item.unwrap_or_default() as u32,
                transform: Affine3A::from_mat3_translation(basis, position),
            });
        }
        for mut prop in self.adopted.iter().copied() {
            let at = prop.transform.translation.xz().as_dvec2();
            if let Some(ground) =
                terrain.height(at).filter(|_| pattern.regions(at, at) == Rect::sized(region, IVec2::ONE))
            {
                prop.transform.translation.y += ground;
                props.push(prop);
            }
        }
        props
    }
}
