//! Reads a scatter's properties into plain data, and reports those that are wrong.

use super::TerrainScatter;
use super::draws::Look;
use crate::list::List;
use crate::scatter_rule::TerrainScatterRule;
use crate::{lost, storage};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::model::rule::Rule;
use belvedere_internal::scatter::{Recipe, Scatter};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;

/// The most scatters that one keeps clear of, counting those that they keep clear of in turn.
const MOST_AVOIDED: usize = 16;

type Rules = List<Option<Gd<TerrainScatterRule>>>;

/// The state of a walk through the scatters that avoid each other.
#[derive(Default)]
struct Walk {
    /// Those that are being read, which must not be borrowed again.
    chain: Vec<InstanceId>,
    count: usize,
}

impl TerrainScatter {
    pub(super) fn recipe(&self, found: &mut Vec<Diagnostic>) -> Recipe {
        self.recipe_on(&mut Walk::default(), found)
    }

    fn recipe_on(&self, walk: &mut Walk, found: &mut Vec<Diagnostic>) -> Recipe {
        let mut scatter = Scatter {
            seed: self.seed,
            density: self.density as f32,
            min_spacing: self.min_spacing as f32,
            weights: self.read_weights(found),
            rules: self.read_rules(&self.rules, "rules", found),
            scale: self.scale_range.to_array(),
            stretch: self.stretch_range.to_array(),
            yaw_degrees: self.yaw_degrees as f32,
            alignment: self.normal_alignment as f32,
            clumping: self.clumping as f32,
            clump_size: self.clump_size as f32,
            edge_scale: self.edge_scale as f32,
            size_rules: self.read_rules(&self.size_rules, "size_rules", found),
            least_size: self.least_size as f32,
            clearance: self.avoid_distance as f32,
            removed: Vec::new(),
            adopted: self.hand_edits().adopted(found),
        };
        found.extend(scatter.repair());
        walk.chain.push(self.base().instance_id());
        let mut avoided = Vec::new();
        for (index, path) in self.avoid_paths.iter_shared().enumerate().filter(|(_, path)| !path.is_empty()) {
            match self.avoided(&path, walk) {
                Ok(other) => avoided.push(other.bind().recipe_on(walk, &mut Vec::new())),
                Err((code, fault)) => {
                    found.push(Diagnostic::new(code, format!("avoid_paths[{index}] is not used: {fault}.")))
                }
            }
        }
        walk.chain.pop();
        Recipe { scatter, avoided, coloring: None }
    }

    fn avoided(&self, path: &NodePath, walk: &mut Walk) -> Result<Gd<Self>, (Code, String)> {
        let missing = || (Code::MissingNode, format!("\"{path}\" is not a TerrainScatter. Choose one, or remove it"));
        let other = self.base().try_get_node_as::<Self>(path).ok_or_else(missing)?;
        walk.count += 1;
        let fault = if walk.chain.contains(&other.instance_id()) {
            "a scatter cannot keep clear of itself. Remove it".into()
        } else if walk.count > MOST_AVOIDED {
            format!("a scatter keeps clear of at most {MOST_AVOIDED} others, counting theirs. Remove some")
        } else if other.bind().get_target() != self.get_target() {
            "it is on another terrain. Choose a scatter of this one".into()
        } else if other.bind().near_viewer_only && !self.near_viewer_only {
            "it exists only near the viewer. Have it keep clear of this one instead".into()
        } else {
            return Ok(other);
        };
        Err((Code::BadSetting, fault))
    }

    fn read_weights(&self, found: &mut Vec<Diagnostic>) -> Vec<f32> {
        let mut weights = Vec::new();
        for (index, item) in self.items.iter_shared().enumerate() {
            let lost = item.as_ref().and_then(|item| lost::diagnose(item.upcast_ref(), || format!("items[{index}]")));
            let item = item.filter(|item| item.bind().mesh.is_some() || item.bind().scene.is_some());
            let empty = || {
                let message =
                    format!("items[{index}] has no mesh and no scene, so it is not placed. Assign one, or remove it.");
                Diagnostic::new(Code::BadSetting, message)
            };
            found.extend(lost.or_else(|| item.is_none().then(empty)));
            weights.push(item.map_or(0.0, |item| item.bind().weight as f32));
        }
        weights
    }

    fn read_rules(&self, list: &Rules, name: &str, found: &mut Vec<Diagnostic>) -> Vec<Rule> {
        let terrain = self.get_target();
        let names = terrain.as_ref().map(|terrain| terrain.bind().built_map_names()).unwrap_or_default();
        let mut rules = Vec::new();
        for (index, resource) in list.iter_shared().enumerate() {
            let Some(mut resource) = resource else { continue };
            found.extend(lost::diagnose(resource.upcast_ref(), || format!("{name}[{index}]")));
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

    pub(super) fn look(&self) -> Look {
        let limit = |metres: f64| if metres > 0.0 { metres.min(1e6) as f32 } else { f32::INFINITY };
        Look {
            view_distance: limit(self.view_distance),
            shadows: ShadowCastingSetting::try_from_ord(self.cast_shadow).unwrap_or(ShadowCastingSetting::ON),
            shadow_distance: limit(self.shadow_distance),
            fade: self.fade.max(0.0).min(0.8) as f32,
            fixed_distance: None,
        }
    }
}
