//! Works out the props of one region. They depend on nothing that was placed before, so any region can be placed alone.

use super::id::share_of_hash;
use super::pattern::Pattern;
use super::{Patterns, Prop, PropId, Recipe, Scatter};
use crate::geometry::Area;
use crate::grid::Lattice;
use crate::math::{lerp, mix};
use crate::model::diagnostic::{Code, Diagnostic};
use crate::model::rule::Rule;
use crate::query::color::Coloring;
use crate::query::rules::RuleReader;
use crate::terrain::{Map, Terrain};
use glam::{Affine3A, DVec2, IVec2, Mat3, Quat, Vec3, Vec3Swizzles};
use rstar::RTree;

/// A prop, with what a scatter knows of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    pub prop: Prop,
    pub id: PropId,
    /// The ground's sRGB colour under it, if that was asked for.
    pub ground_color: [u8; 3],
}

/// What each of a candidate's random numbers decides.
#[derive(Clone, Copy)]
enum Draw {
    Survival,
    Item,
    Scale,
    Yaw,
    Stretch,
}

#[derive(Clone, Copy)]
struct Candidate {
    index: u32,
    at: DVec2,
    region_seed: u32,
}

impl Candidate {
    /// Returns a number from 0 up to 1.
    fn draw(self, draw: Draw) -> f32 {
        let stream = self.index * 8 + draw as u32;
        share_of_hash(mix(self.region_seed.wrapping_add(stream).wrapping_mul(0x9e37_79b9)))
    }
}

/// A scatter's settings, with their maps found on one terrain.
pub(super) struct Placer<'a> {
    scatter: &'a Scatter,
    pattern: &'a Pattern,
    terrain: &'a Terrain,
    rules: Vec<(&'a Rule, Map)>,
    size_rules: Vec<(&'a Rule, Map)>,
    clumps: Option<(Rule, Map)>,
    avoided: Vec<Placer<'a>>,
    clearance: f64,
    coloring: Option<&'a Coloring>,
    adopted_ids: Vec<PropId>,
}

fn with_maps<'a>(rules: &'a [Rule], terrain: &Terrain) -> Result<Vec<(&'a Rule, Map)>, Diagnostic> {
    let unknown = |rule: &Rule| {
        let known = terrain.map_names().join(", ");
        let message = format!("A rule reads the map \"{}\", so nothing is placed. Use one of: {known}.", rule.map);
        Diagnostic::new(Code::BadSetting, message)
    };
    rules.iter().map(|rule| Ok((rule, terrain.map_named(&rule.map).ok_or_else(|| unknown(rule))?))).collect()
}

impl<'a> Placer<'a> {
    pub fn new(scatter: &'a Scatter, pattern: &'a Pattern, terrain: &'a Terrain) -> Result<Self, Diagnostic> {
        let mut rules = with_maps(&scatter.rules, terrain)?;
        // The cheap ones go first, since most candidates fail one.
        rules.sort_by_key(|(_, map)| matches!(map, Map::Slope | Map::RailMask(_) | Map::Wetness | Map::Texture(_)));
        Ok(Self {
            scatter,
            pattern,
            terrain,
            rules,
            size_rules: with_maps(&scatter.size_rules, terrain)?,
            clumps: scatter.clump_rule().map(|rule| (rule, Map::Noise(scatter.clump_size))),
            avoided: Vec::new(),
            clearance: 0.0,
            coloring: None,
            adopted_ids: PropId::of_adopted(&scatter.adopted),
        })
    }

    /// Another scatter that has a bad rule places nothing, so there is nothing of it to keep clear of.
    pub fn of_recipe(recipe: &'a Recipe, patterns: &'a Patterns, terrain: &'a Terrain) -> Result<Self, Diagnostic> {
        Ok(Self {
            avoided: recipe.avoided.iter().filter_map(|other| Self::of_recipe(other, patterns, terrain).ok()).collect(),
            clearance: recipe.scatter.clearance.into(),
            coloring: recipe.coloring.as_ref(),
            ..Self::new(&recipe.scatter, patterns.of(&recipe.scatter), terrain)?
        })
    }

    /// Returns a region's props, in the order of their ids but for the adopted ones, which come last.
    pub fn place(&self, region: IVec2) -> Vec<Placed> {
        let mut size_readers = self.readers(&self.size_rules);
        let mut placed = Vec::new();
        for (candidate, share) in self.survivors(region, self.pattern.area(region)) {
            let size_share: f32 = size_readers.iter_mut().map(|reader| reader.share(candidate.at)).product();
            let size = shrunk(self.scatter.edge_scale, share) * shrunk(self.scatter.least_size, size_share);
            let id = PropId::of_candidate(region, candidate.index);
            placed.push(Placed { prop: self.prop(candidate, size), id, ground_color: [0; 3] });
        }
        for (&(mut prop), &id) in self.scatter.adopted.iter().zip(&self.adopted_ids) {
            let at = prop.transform.translation.xz().as_dvec2();
            if self.pattern.region_at(at) == region
                && let Some(ground) = self.terrain.height(at)
            {
                prop.transform.translation.y += ground;
                placed.push(Placed { prop, id, ground_color: [0; 3] });
            }
        }
        if let Some(coloring) = self.coloring.filter(|_| !placed.is_empty()) {
            let swatch = self.terrain.swatch(coloring, self.pattern.area(region));
            for placement in &mut placed {
                placement.ground_color = swatch.at(placement.prop.transform.translation.xz().into());
            }
        }
        placed
    }

    fn readers<'b>(&'b self, rules: &'b [(&Rule, Map)]) -> Vec<RuleReader<'b>> {
        rules.iter().map(|(rule, map)| RuleReader::new(rule, map, self.terrain)).collect()
    }

    /// Returns the candidates of a region that stand, with the share that the rules gave each. Those far from `area`
    /// are left out.
    fn survivors(&self, region: IVec2, area: Area) -> Vec<(Candidate, f32)> {
        let scatter = self.scatter;
        // Items that are only ever adopted have no weight, and with no others nothing is scattered.
        if !scatter.weights.is_empty() && scatter.weights.iter().sum::<f32>() == 0.0 {
            return Vec::new();
        }
        let mut readers = self.readers(&self.rules);
        let mut clumps = self.clumps.as_ref().map(|(rule, map)| RuleReader::new(rule, map, self.terrain));
        let seed = mix(scatter.seed as u32 ^ (scatter.seed >> 32) as u32);
        let region_seed = mix(mix(seed ^ region.x as u32).wrapping_add(region.y as u32));
        let surplus = scatter.density / self.pattern.density();
        let lattice: &Lattice = self.terrain.lattice();
        let area = area.grow(0.01);
        let mut survivors = Vec::new();
        for (index, at) in (0u32..).zip(self.pattern.candidates(region)) {
            if !lattice.holds(at) || !area.contains(at) {
                continue;
            }
            let candidate = Candidate { index, at, region_seed };
            // The chance is a product of shares, so the rules are read only while it stays above what is needed.
            let needed = candidate.draw(Draw::Survival);
            let is_enough = |chance: &f32| *chance > needed;
            let clumped = clumps.as_mut().map_or(1.0, |clumps| lerp(1.0, clumps.share(at), scatter.clumping));
            let first = Some(surplus * clumped).filter(is_enough);
            // All the textures' shares are worked out together, so that is done once for all the rules on them.
            let mut weights = None;
            let next = |chance: f32, (reader, (_, map)): (&mut RuleReader, &(&Rule, Map))| {
                let share = match *map {
                    Map::Texture(slot) => {
                        reader.share_of(weights.get_or_insert_with(|| self.terrain.ground_weights(at))[slot], at)
                    }
                    _ => reader.share(at),
                };
                Some(chance * share).filter(is_enough)
            };
            let mut rules = readers.iter_mut().zip(&self.rules);
            let Some(chance) = first.and_then(|first| rules.try_fold(first, next)) else { continue };
            if self.terrain.caves().openings.share(lattice, at) == 0.0 {
                survivors.push((candidate, chance / surplus));
            }
        }
        self.keep_clear(&mut survivors);
        survivors
    }

    fn keep_clear(&self, survivors: &mut Vec<(Candidate, f32)>) {
        if self.avoided.is_empty() || survivors.is_empty() {
            return;
        }
        let around = Area::around(survivors.iter().map(|(candidate, _)| candidate.at)).grow(self.clearance);
        let others = RTree::bulk_load(self.avoided.iter().flat_map(|other| other.places_in(around)).collect());
        let is_crowded =
            |at: DVec2| others.locate_within_distance(at.to_array(), self.clearance * self.clearance).next().is_some();
        survivors.retain(|(candidate, _)| !is_crowded(candidate.at));
    }

    fn places_in(&self, area: Area) -> Vec<[f64; 2]> {
        let regions = self.pattern.regions(area.low, area.high);
        let scattered =
            regions.points().flat_map(|region| self.survivors(region, area)).map(|(candidate, _)| candidate.at);
        let adopted = self.scatter.adopted.iter().map(|prop| prop.transform.translation.xz().as_dvec2());
        scattered.chain(adopted.filter(|&at| area.contains(at))).map(|at| at.to_array()).collect()
    }

    fn prop(&self, candidate: Candidate, size: f32) -> Prop {
        let scatter = self.scatter;
        let at = candidate.at;
        let mut left = candidate.draw(Draw::Item) * scatter.weights.iter().sum::<f32>();
        let item = scatter.weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        let scale = lerp(scatter.scale[0], scatter.scale[1], candidate.draw(Draw::Scale)) * size;
        let (sine, cosine) = libm::sincosf((candidate.draw(Draw::Yaw) * 2.0 - 1.0) * scatter.yaw_degrees.to_radians());
        let up = Vec3::Y * lerp(scatter.stretch[0], scatter.stretch[1], candidate.draw(Draw::Stretch));
        let mut basis = Mat3::from_cols(Vec3::new(cosine, 0.0, -sine), up, Vec3::new(sine, 0.0, cosine)) * scale;
        if scatter.alignment > 0.0
            && let Some(normal) = self.terrain.normal(at)
        {
            let leaning = Vec3::Y.lerp(normal, scatter.alignment).normalize();
            basis = Mat3::from_quat(Quat::from_rotation_arc(Vec3::Y, leaning)) * basis;
        }
        let position = Vec3::new(at.x as f32, self.terrain.height(at).unwrap_or_default(), at.y as f32);
        Prop { item: item.unwrap_or_default() as u32, transform: Affine3A::from_mat3_translation(basis, position) }
    }
}

/// Returns `least` at a share of 0, and exactly 1 at a share of 1.
fn shrunk(least: f32, share: f32) -> f32 {
    lerp(1.0, least, 1.0 - share)
}
