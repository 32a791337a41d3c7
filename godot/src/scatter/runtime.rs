//! Keeps a scatter's regions up to date with its settings, its terrain and the viewers.

use super::TerrainScatter;
use super::region::{self, Look};
use crate::convert::world_transform;
use crate::scatter_item::{Parts, Source};
use crate::{aftermath, lost, storage, workers};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::rule::Rule;
use belvedere_internal::scatter::{Pattern, Prop, Scatter};
use belvedere_internal::terrain::Terrain;
use glam::{DVec2, IVec2, Vec3Swizzles};
use godot::classes::node::InternalMode;
use godot::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most regions made in a frame because a viewer has moved.
const REGIONS_PER_FRAME: usize = 2;

struct Region {
    props: Vec<Prop>,
    /// The node that draws them, and how many children it was made with.
    node: Option<(Gd<Node3D>, i32)>,
}

impl Region {
    /// Whether no user has freed any of its nodes.
    fn is_whole(&self) -> bool {
        self.node
            .as_ref()
            .is_none_or(|(node, children)| node.is_instance_valid() && node.get_child_count() >= *children)
    }

    fn free(self) {
        if let Some((node, _)) = self.node {
            aftermath::free(node);
        }
    }
}

#[derive(PartialEq)]
struct Settings {
    scatter: Scatter,
    /// Counts the times that the items' parts have been made.
    parts_revision: u64,
    look: Look,
    view_distance: f64,
    near_viewer_only: bool,
}

#[derive(Default)]
pub struct Runtime {
    settings: Option<Settings>,
    /// What `items` were made from.
    sources: Vec<Option<Source>>,
    pub items: Vec<Parts>,
    parts_revision: u64,
    pattern: Option<Pattern>,
    terrain: Option<Arc<Terrain>>,
    /// By Z, then X.
    regions: BTreeMap<(i32, i32), Region>,
    holder: Option<Gd<Node3D>>,
    pub diagnostics: Vec<Diagnostic>,
    /// Why nothing is placed. It stands until the settings or the terrain change.
    pub refusal: Option<Diagnostic>,
}

impl Runtime {
    pub fn props(&self) -> impl Iterator<Item = &Prop> {
        self.regions.values().flat_map(|region| &region.props)
    }

    pub fn count(&self) -> usize {
        self.regions.values().map(|region| region.props.len()).sum()
    }

    /// Forgets the regions whose nodes a user has freed, so that they are made again. Returns whether there were any.
    fn forget_freed(&mut self) -> bool {
        let count = self.regions.len();
        self.regions.extract_if(.., |_, region| !region.is_whole()).for_each(|(_, region)| region.free());
        self.regions.len() < count
    }

    fn retain(&mut self, keep: impl Fn(IVec2) -> bool) {
        self.regions.extract_if(.., |&(z, x), _| !keep(IVec2::new(x, z))).for_each(|(_, region)| region.free());
    }
}

impl TerrainScatter {
    /// Brings the props up to date. With `at_once`, regions that viewers have come near are all made now.
    pub(super) fn refresh(this: &Gd<Self>, at_once: bool) {
        // An item's scene runs scripts when it is instantiated, so that is done between borrows.
        if let Some(sources) = aftermath::change(this, Self::changed_sources).flatten() {
            let parts = sources.iter().map(|source| source.as_ref().map(Source::parts).unwrap_or_default()).collect();
            aftermath::change(this, |scatter| {
                scatter.runtime.items = parts;
                scatter.runtime.parts_revision += 1;
            });
        }
        aftermath::change(this, |scatter| scatter.update(at_once));
    }

    /// What each item is made from, if that has changed since the last call.
    fn changed_sources(&mut self) -> Option<Vec<Option<Source>>> {
        let sources: Vec<_> = self.items.iter_shared().map(|item| item?.bind().source()).collect();
        (sources != self.runtime.sources).then(|| {
            self.runtime.sources.clone_from(&sources);
            sources
        })
    }

    fn read_rules(&self, found: &mut Vec<Diagnostic>) -> Vec<Rule> {
        let terrain = self.get_target();
        let names = terrain.as_ref().map(|terrain| terrain.bind().built_map_names()).unwrap_or_default();
        let mut rules = Vec::new();
        for (index, resource) in self.rules.iter_shared().enumerate() {
            let Some(mut resource) = resource else { continue };
            found.extend(lost::diagnose(resource.upcast_ref(), || format!("rules[{index}]")));
            let rule = resource.bind().read(&names);
            // A rule that other scenes or instances use keeps the old name, which may still hold there.
            let is_local = || {
                terrain
                    .iter()
                    .filter_map(|terrain| terrain.bind().control_layers.clone())
                    .any(|layers| layers.is_local_to_scene())
            };
            if resource.bind().map != rule.map.as_str()
                && storage::is_in_own_scene(&self.base(), resource.upcast_ref())
                && !is_local()
            {
                resource.bind_mut().map = GString::from(&rule.map);
            }
            rules.push(rule);
        }
        rules
    }

    fn read(&self, found: &mut Vec<Diagnostic>) -> Settings {
        let (removed, adopted) = self.hand_edits().read(found);
        let mut weights = Vec::new();
        for (index, item) in self.items.iter_shared().enumerate() {
            let lost = item.as_ref().and_then(|item| lost::diagnose(item.upcast_ref(), || format!("items[{index}]")));
            let weight = item.filter(|item| item.bind().source().is_some()).map(|item| item.bind().weight as f32);
            let empty = || {
                let message =
                    format!("items[{index}] has no mesh and no scene, so it is not placed. Assign one, or remove it.");
                Diagnostic::new(Code::BadSetting, message)
            };
            found.extend(lost.or_else(|| weight.is_none().then(empty)));
            weights.push(weight.unwrap_or_default());
        }
        let mut scatter = Scatter {
            seed: self.seed,
            density: self.density as f32,
            min_spacing: self.min_spacing as f32,
            rules: self.read_rules(found),
            weights,
            scale: self.scale_range.to_array(),
            stretch: self.stretch_range.to_array(),
            yaw_degrees: self.yaw_degrees as f32,
            alignment: self.normal_alignment as f32,
            removed,
            adopted,
        };
        found.extend(scatter.repair());
        Settings {
            scatter,
            parts_revision: self.runtime.parts_revision,
            look: Look {
                range: 0.0,
                shadows: self.cast_shadow,
                collision_layer: self.collision_enabled.then_some(self.collision_layer),
            },
            view_distance: self.view_distance.max(0.0).min(1e6),
            near_viewer_only: self.near_viewer_only,
        }
    }

    fn update(&mut self, at_once: bool) {
        let before = (self.runtime.diagnostics.clone(), self.runtime.refusal.clone());
        let mut found = Vec::new();
        let settings = self.read(&mut found);
        let target = self.get_target();
        if target.is_none() {
            found.push(Diagnostic::new(
                Code::MissingNode,
                "There is no terrain to scatter on. Set terrain, or make this node a terrain's child.",
            ));
        }
        self.runtime.diagnostics = found;
        let has_lost_nodes = self.runtime.forget_freed();
        let terrain = target.as_ref().and_then(|target| target.bind().shared_terrain());
        let all_now = self.accept(settings, terrain) || has_lost_nodes;
        if let Some(target) = target.filter(|_| self.runtime.refusal.is_none()) {
            let mut holder = self.holder();
            let place = world_transform(&target);
            if holder.get_transform() != place {
                holder.set_transform(place);
            }
            let eyes: Vec<_> = if self.near_viewer_only {
                target.bind().eyes().iter().map(|eye| eye.xz()).collect()
            } else {
                Vec::new()
            };
            if all_now || self.near_viewer_only {
                self.runtime.refusal =
                    self.fill(&holder, &eyes, if at_once || all_now { usize::MAX } else { REGIONS_PER_FRAME }).err();
            }
        }
        if self.runtime.refusal.is_some() {
            self.runtime.retain(|_| false);
        }
        if before != (self.runtime.diagnostics.clone(), self.runtime.refusal.clone()) {
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// Drops the regions that are out of date, and returns whether anything has changed.
    fn accept(&mut self, settings: Settings, terrain: Option<Arc<Terrain>>) -> bool {
        let runtime = &mut self.runtime;
        let same_settings = runtime.settings.as_ref() == Some(&settings);
        if same_settings && runtime.terrain.as_ref().map(Arc::as_ptr) == terrain.as_ref().map(Arc::as_ptr) {
            return false;
        }
        let scatter = &settings.scatter;
        let old = std::mem::replace(&mut runtime.terrain, terrain.clone());
        let key = (scatter.seed, scatter.density, scatter.min_spacing);
        let pattern = runtime
            .pattern
            .take()
            .filter(|pattern| pattern.key == key)
            .unwrap_or_else(|| Pattern::new(key.0, key.1, key.2));
        match old.as_ref().zip(terrain).filter(|_| same_settings) {
            Some((old, new)) => {
                let stale = workers::run(|| scatter.stale(old, &new));
                runtime.retain(|region| {
                    old.lattice() == new.lattice() && !stale.touches(pattern.samples(region, new.lattice()))
                });
            }
            None => runtime.retain(|_| false),
        }
        workers::discard(old, false);
        runtime.pattern = Some(pattern);
        runtime.settings = Some(settings);
        runtime.refusal = None;
        true
    }

    fn fill(&mut self, holder: &Gd<Node3D>, eyes: &[DVec2], most: usize) -> Result<(), Diagnostic> {
        let Runtime {
            settings: Some(settings), pattern: Some(pattern), terrain: Some(terrain), regions, items, ..
        } = &mut self.runtime
        else {
            return Ok(());
        };
        let scatter = &settings.scatter;
        let reach = settings.view_distance;
        let mut wanted =
            scatter.regions(terrain.lattice(), pattern, settings.near_viewer_only.then_some((eyes, reach)))?;
        let nearest =
            |region: IVec2| eyes.iter().map(|&eye| pattern.distance(region, eye)).fold(f64::INFINITY, f64::min);
        if settings.near_viewer_only {
            let far = regions.extract_if(.., |&(z, x), _| nearest(IVec2::new(x, z)) > reach * 1.2);
            far.for_each(|(_, region)| region.free());
        }
        wanted.retain(|region| !regions.contains_key(&(region.y, region.x)));
        wanted.sort_by(|&a, &b| nearest(a).total_cmp(&nearest(b)));
        wanted.truncate(most);
        if wanted.is_empty() && !regions.is_empty() && most != usize::MAX {
            return Ok(());
        }
        let kept = regions.values().map(|region| region.props.len()).sum();
        let placed = workers::run(|| scatter.place(terrain, pattern, &wanted, kept))?;
        let range = if reach > 0.0 { (reach + pattern.region_side() * 0.71) as f32 } else { 0.0 };
        for (region, props) in wanted.into_iter().zip(placed) {
            let node = region::build(&props, items, Look { range, ..settings.look });
            if let Some(node) = &node {
                aftermath::attach(holder, node, InternalMode::DISABLED);
            }
            let node = node.map(|node| (node.clone(), node.get_child_count()));
            regions.insert((region.y, region.x), Region { props, node });
        }
        Ok(())
    }

    /// Internal and unowned, so placements are never saved. It stands where the terrain does.
    fn holder(&mut self) -> Gd<Node3D> {
        if let Some(holder) = aftermath::alive(&self.runtime.holder) {
            return holder;
        }
        let mut holder = Node3D::new_alloc();
        holder.set_as_top_level(true);
        aftermath::attach(&self.base().clone(), &holder, InternalMode::BACK);
        self.runtime.holder.insert(holder).clone()
    }
}
