//! Props placed by rules.
//!
//! The candidates are a fixed pattern in local metres, and each is kept or dropped by its own hash and the rules at
//! its own place. So an edit changes only the props on the ground that it changes.

mod id;
mod patchwork;
mod pattern;
mod placements;
mod placer;
pub mod portrait;
mod removals;
mod squares;

pub use id::PropId;
pub use patchwork::Patchwork;
pub use pattern::Pattern;
pub use placements::{Placements, Recipe, Request};
pub use placer::Placed;
pub use removals::{Removal, Removals};
pub use squares::Square;

use crate::grid::{Dirty, Lattice};
use crate::model::diagnostic::{Checker, Code, Diagnostic};
use crate::model::rule::Rule;
use crate::query::{Change, Staleness};
use crate::setting::Setting;
use crate::terrain::Terrain;
use glam::{Affine3A, DVec2, IVec2, Vec2};
use placements::Patterns;
use placer::Placer;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The most props that one scatter holds at a time.
pub const MAX_PROPS: usize = 1_000_000;
/// The most places that it will try, which bounds its time.
const MAX_CANDIDATES: f64 = 16e6;
/// A region counts toward that as at least this many places, however few it has.
const LEAST_REGION_COST: f64 = 16.0;
/// Clumps lie where the noise is above this, and thin out over this much of it.
const CLUMP_THRESHOLD: f32 = 0.57;
const CLUMP_FEATHER: f32 = 0.14;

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
pub const CLUMPING: Setting = Setting::new("clumping", 0.0, [0.0, 1.0]);
pub const CLUMP_SIZE: Setting =
    Setting::new("clump_size", 60.0, [0.1, 100_000.0]).slider(1.0, 1000.0, 0.1).exponential().unit("m");
pub const EDGE_SCALE: Setting = Setting::new("edge_scale", 1.0, [0.01, 10.0]).slider(0.01, 1.0, 0.01);
pub const LEAST_SIZE: Setting = Setting::new("least_size", 0.4, [0.01, 10.0]).slider(0.01, 1.0, 0.01);
pub const CLEARANCE: Setting = Setting::new("avoid_distance", 2.0, [0.0, 200.0]).slider(0.0, 50.0, 0.01).unit("m");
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
    /// From 0 for an even spread to 1 for none between the clumps.
    pub clumping: f32,
    /// The width in metres of the largest clumps.
    pub clump_size: f32,
    /// Multiplies the scale where the rules and the clumps allow almost nothing.
    pub edge_scale: f32,
    /// Where these allow nothing, the scale is multiplied by `least_size`.
    pub size_rules: Vec<Rule>,
    pub least_size: f32,
    /// The metres that it keeps from the props of the scatters that its recipe avoids.
    pub clearance: f32,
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
            clumping: CLUMPING.initial(),
            clump_size: CLUMP_SIZE.initial(),
            edge_scale: EDGE_SCALE.initial(),
            size_rules: Vec::new(),
            least_size: LEAST_SIZE.initial(),
            clearance: CLEARANCE.initial(),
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
        check.setting(CLUMPING, &mut self.clumping);
        check.setting(CLUMP_SIZE, &mut self.clump_size);
        check.setting(EDGE_SCALE, &mut self.edge_scale);
        check.setting(LEAST_SIZE, &mut self.least_size);
        check.setting(CLEARANCE, &mut self.clearance);
        for end in &mut self.scale {
            check.setting(SCALE, end);
        }
        for end in &mut self.stretch {
            check.setting(STRETCH, end);
        }
        for weight in &mut self.weights {
            check.named("An item's weight", ITEM_WEIGHT, weight);
        }
        for rule in self.rules.iter_mut().chain(&mut self.size_rules) {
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
        let placer = Placer::new(self, pattern, terrain)?;
        let removals: Removals = self.removed.iter().copied().map(Removal::at).collect();
        let count = AtomicUsize::new(kept);
        let place = |&region: &IVec2| {
            let standing = placer.place(region).into_iter().filter(|placed| placed.stands(&removals));
            let props: Vec<_> = standing.map(|placed| placed.prop).collect();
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
        if count * pattern.candidates_per_region().max(LEAST_REGION_COST) > MAX_CANDIDATES {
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
        self.stale_by(Staleness { old, new, change: &change })
    }

    fn stale_by(&self, staleness: Staleness) -> Dirty {
        let of_rules = staleness.of_rules(&self.rules).with(&staleness.of_rules(&self.size_rules));
        let of_clumps = staleness.of_rules(self.clump_rule().as_slice());
        let change = staleness.change;
        of_rules.with(&of_clumps).with(&change.heights).with(&change.openings).map(|rect| rect.grow(2))
    }

    /// Clumps cover a little under half of the ground, and thin out at their edges.
    fn clump_rule(&self) -> Option<Rule> {
        let rule = || Rule {
            feather: CLUMP_FEATHER,
            ..Rule::new(&format!("noise:{}", self.clump_size), [CLUMP_THRESHOLD, f32::INFINITY])
        };
        (self.clumping > 0.0).then(rule)
    }

    fn pattern_key(&self) -> (i64, f32, f32) {
        (self.seed, self.density, self.min_spacing)
    }
}
