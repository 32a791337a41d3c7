//! Keeps a scatter's regions up to date with its settings, its terrain and the viewers.

use super::item::{Parts, Source};
use super::region::{self, Look};
use super::{TerrainScatter, hand_edits};
use crate::convert::world_transform;
use crate::workers;
use belvedere_core::Terrain;
use belvedere_core::diagnostic::{Code, Diagnostic};
use belvedere_core::scatter::{Pattern, Prop, Scatter};
use glam::{DVec2, IVec2, Vec3Swizzles};
use godot::classes::node::InternalMode;
use godot::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most regions made in a frame because a viewer has moved.
const REGIONS_PER_FRAME: usize = 2;

/// Its props, and the node that draws them.
type Region = (Vec<Prop>, Option<Gd<Node3D>>);

#[derive(PartialEq)]
struct Settings {
    scatter: Scatter,
    sources: Vec<Option<Source>>,
    look: Look,
    view_distance: f64,
    near_viewer_only: bool,
}

#[derive(Default)]
pub struct Runtime {
    settings: Option<Settings>,
    pub items: Vec<Parts>,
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
        self.regions.values().flat_map(|(props, _)| props)
    }

    pub fn count(&self) -> usize {
        self.regions.values().map(|(props, _)| props.len()).sum()
    }

    fn retain(&mut self, keep: impl Fn(IVec2) -> bool) {
        self.regions
            .extract_if(.., |&(z, x), _| !keep(IVec2::new(x, z)))
            .filter_map(|(_, (_, node))| node)
            .for_each(Gd::free);
    }
}

impl TerrainScatter {
    fn read(&self, found: &mut Vec<Diagnostic>) -> Settings {
        let (removed, adopted) = hand_edits::read(&self.hand_edits, found);
        let items: Vec<_> = self
            .items
            .iter_shared()
            .map(|item| item.filter(|item| item.bind().mesh.is_some() || item.bind().scene.is_some()))
            .collect();
        for (index, _) in items.iter().enumerate().filter(|(_, item)| item.is_none()) {
            found.push(Diagnostic::new(
                Code::BadSetting,
                format!("items[{index}] has no mesh and no scene, so it is not placed. Assign one, or remove it."),
            ));
        }
        let mut scatter = Scatter {
            seed: self.seed,
            density: self.density as f32,
            min_spacing: self.min_spacing as f32,
            rules: self.rules.iter_shared().flatten().map(|rule| rule.bind().read()).collect(),
            weights: items.iter().map(|item| item.as_ref().map_or(0.0, |item| item.bind().weight as f32)).collect(),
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
            sources: items.iter().map(|item| Some(item.as_ref()?.bind().source())).collect(),
            look: Look {
                range: 0.0,
                shadows: self.cast_shadow,
                collision_layer: self.collision_enabled.then_some(self.collision_layer),
            },
            view_distance: self.view_distance.max(0.0).min(1e6),
            near_viewer_only: self.near_viewer_only,
        }
    }

    /// With `at_once`, regions that viewers have come near are all made now.
    pub(super) fn update(&mut self, at_once: bool) {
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
        let all_now = self.accept(settings, target.as_ref().and_then(|target| target.bind().shared_terrain()));
        if let Some(target) = target.filter(|_| self.runtime.refusal.is_none()) {
            let (mut holder, place) = (self.holder(), world_transform(&target));
            if holder.get_transform() != place {
                holder.set_transform(place);
            }
            let eyes: Vec<_> = if self.near_viewer_only {
                target.bind().eyes().iter().map(|eye| eye.xz()).collect()
            } else {
                Vec::new()
            };
            if all_now || self.near_viewer_only {
                self.runtime.refusal = self
                    .fill(&mut holder, &eyes, if at_once || all_now { usize::MAX } else { REGIONS_PER_FRAME })
                    .err();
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
        let (scatter, old) = (&settings.scatter, std::mem::replace(&mut runtime.terrain, terrain.clone()));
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
        if runtime.settings.as_ref().is_none_or(|known| known.sources != settings.sources) {
            runtime.items =
                settings.sources.iter().map(|source| source.as_ref().map(Source::parts).unwrap_or_default()).collect();
        }
        (runtime.pattern, runtime.settings, runtime.refusal) = (Some(pattern), Some(settings), None);
        true
    }

    fn fill(&mut self, holder: &mut Gd<Node3D>, eyes: &[DVec2], most: usize) -> Result<(), Diagnostic> {
        let Runtime {
            settings: Some(settings), pattern: Some(pattern), terrain: Some(terrain), regions, items, ..
        } = &mut self.runtime
        else {
            return Ok(());
        };
        let (scatter, reach) = (&settings.scatter, settings.view_distance);
        let mut wanted =
            scatter.regions(terrain.lattice(), pattern, settings.near_viewer_only.then_some((eyes, reach)))?;
        let nearest =
            |region: IVec2| eyes.iter().map(|&eye| pattern.distance(region, eye)).fold(f64::INFINITY, f64::min);
        if settings.near_viewer_only {
            let far = regions.extract_if(.., |&(z, x), _| nearest(IVec2::new(x, z)) > reach * 1.2);
            far.filter_map(|(_, (_, node))| node).for_each(Gd::free);
        }
        wanted.retain(|region| !regions.contains_key(&(region.y, region.x)));
        wanted.sort_by(|&a, &b| nearest(a).total_cmp(&nearest(b)));
        wanted.truncate(most);
        if wanted.is_empty() && !regions.is_empty() && most != usize::MAX {
            return Ok(());
        }
        let kept = regions.values().map(|(props, _)| props.len()).sum();
        let placed = workers::run(|| scatter.place(terrain, pattern, &wanted, kept))?;
        let range = if reach > 0.0 { (reach + pattern.region_side() * 0.71) as f32 } else { 0.0 };
        for (region, props) in wanted.into_iter().zip(placed) {
            let node = region::build(&props, items, Look { range, ..settings.look });
            node.iter().for_each(|node| holder.add_child(node));
            regions.insert((region.y, region.x), (props, node));
        }
        Ok(())
    }

    /// Internal and unowned, so placements are never saved. It stands where the terrain does.
    fn holder(&mut self) -> Gd<Node3D> {
        if let Some(holder) = &self.runtime.holder {
            return holder.clone();
        }
        let mut holder = Node3D::new_alloc();
        holder.set_as_top_level(true);
        self.base_mut().add_child_ex(&holder).internal(InternalMode::BACK).done();
        self.runtime.holder.insert(holder).clone()
    }
}
