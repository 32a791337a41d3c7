//! Props placed by rules.

use super::diagnostic::{Diagnostic, released};
use super::terrain::Terrain;
use super::{Convert, convert_lists, released_struct};
use belvedere_internal::glam::{DVec2, IVec2, Vec2};
use belvedere_internal::grid::{Dirty, Lattice};
use belvedere_internal::model::rule;
use belvedere_internal::scatter::{self, Pattern, Prop};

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

impl Convert<rule::Rule> for Rule {
    fn convert(self) -> rule::Rule {
        let Self { map, range, feather, ids, invert } = self;
        rule::Rule { feather, ids, invert, ..rule::Rule::new(&map, range) }
    }
}

impl Convert<Rule> for rule::Rule {
    fn convert(self) -> Rule {
        let Self { map, range, feather, ids, invert, .. } = self;
        Rule { map, range, feather, ids, invert }
    }
}

convert_lists!(Rule, rule::Rule);

released_struct! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Scatter from scatter::Scatter {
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
}

impl Scatter {
    fn current(&self) -> scatter::Scatter {
        self.clone().convert()
    }

    /// Replaces settings that are out of range, and says so.
    pub fn repair(&mut self) -> Vec<Diagnostic> {
        let mut current = self.current();
        let found = current.repair();
        *self = current.convert();
        released(&found)
    }

    /// The props of each region, or why there are none. `kept` counts those that the caller holds in other regions.
    pub fn place(
        &self,
        terrain: &Terrain,
        pattern: &Pattern,
        regions: &[IVec2],
        kept: usize,
    ) -> Result<Vec<Vec<Prop>>, Diagnostic> {
        self.current().place(&terrain.current, pattern, regions, kept).map_err(Diagnostic::of_refusal)
    }

    /// The regions on a terrain: all, or those within a distance of some places.
    pub fn regions(
        &self,
        terrain: &Lattice,
        pattern: &Pattern,
        near: Option<(&[DVec2], f64)>,
    ) -> Result<Vec<IVec2>, Diagnostic> {
        self.current().regions(terrain, pattern, near).map_err(Diagnostic::of_refusal)
    }

    /// The samples of `new` on which props may differ from those on `old`.
    pub fn stale(&self, old: &Terrain, new: &Terrain) -> Dirty {
        self.current().stale(&old.current, &new.current)
    }
}
