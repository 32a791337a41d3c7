//! Hands the generator's properties to its runtime.

use super::TerrainGenerator;
use super::chunks::Look;
use super::colliders::Physics;
use super::display::{Allowed, Budget, Presentation};
use super::overlays::Overlay;
use super::runtime::{Haste, Runtime};
use super::textures::Compression;
use crate::aftermath;
use crate::convert::choice;
use belvedere_internal::query::color::Coloring;
use belvedere_internal::view::packing::Encoding;
use godot::global::Error;
use godot::prelude::*;

/// Every scatter in the tree is in this group, so that a terrain can find its own.
pub const SCATTERS: &str = "_belvedere_scatters";
/// So few colliders enter the tree without a stall, even if the physics engine has yet to build them.
const FEW_COLLIDERS: usize = 24;
const COMPRESSIONS: [Compression; 4] = [
    Compression::Automatic,
    Compression::Fixed(Encoding::Plain),
    Compression::Fixed(Encoding::S3tc),
    Compression::Fixed(Encoding::Etc2),
];

impl TerrainGenerator {
    pub(super) fn look(&self) -> Look {
        Look {
            material: self.material.clone(),
            overlay: None,
            cast_shadow: self.cast_shadow,
            layers: self.render_layers,
            gi_mode: self.gi_mode,
        }
    }

    pub(super) fn physics(&self) -> Physics {
        Physics { layer: self.collision_layer, mask: self.collision_mask, material: self.collision_material.clone() }
    }

    fn presentation(&self) -> Presentation {
        let (mode, index) = self.runtime.preview.unwrap_or((self.biome_preview_mode, self.preview_mask_index));
        let previewed_rule =
            self.runtime.previewed_rule.as_ref().map(|rule| rule.bind().read(&self.built_map_names()).repaired());
        Presentation {
            node: self.base().clone(),
            look: self.look(),
            water_material: self.water_material.clone(),
            physics: self.physics(),
            coverage: self.coverage(),
            bodies: self.named_bodies(),
            collision_radius: self.collision_radius.max(1.0),
            control_layers: self.control_layers.clone(),
            shading: self.shading.as_ref().map(|shading| shading.bind().read()).unwrap_or_default(),
            compression: choice(self.texture_compression, &COMPRESSIONS),
            overlay: if previewed_rule.is_some() { Some(&Overlay::OF_RULE) } else { Overlay::of_mode(mode) },
            previewed_rule,
            overlay_index: index,
            eyes: self.eyes(),
            detail: self.lod_detail as f32,
            occludes: self.occluder_enabled,
        }
    }

    /// Returns what the ground's colour is made from, once every texture has been packed.
    pub(super) fn finished_coloring(&mut self) -> Coloring {
        let presentation = self.presentation();
        self.runtime.display.dress(&presentation, self.runtime.requested.as_deref(), Budget::UNLIMITED);
        self.coloring()
    }

    /// Returns what the ground's colour is made from, as it is drawn now.
    pub fn coloring(&self) -> Coloring {
        self.runtime.display.materials.coloring()
    }

    pub fn haste(&self) -> Haste {
        self.runtime.haste
    }

    /// Takes along the props of the scatters that are not its children.
    pub(super) fn move_props(&mut self) {
        if self.base().is_inside_tree() && crate::threads::is_main() {
            self.base_mut().get_tree().call_group(SCATTERS, "_align", &[]);
        }
    }

    pub(super) fn build_now(&mut self) -> Result<(), Error> {
        self.runtime.haste = Haste::WaitedFor;
        let snapshot = self.snapshot();
        let presentation = self.presentation();
        self.runtime.build_now(snapshot, &presentation)
    }

    /// Makes the colliders of a build that was waited for. Only the main thread can have the physics engine build them,
    /// and it would do so all in one frame. So another thread leaves a large terrain's until that has entered the tree.
    pub(super) fn finish_build(this: &Gd<Self>) {
        let is_put_off = |terrain: &mut Self| {
            !crate::threads::is_main() && terrain.runtime.display.collision.due_count() > FEW_COLLIDERS
        };
        match aftermath::change(this, is_put_off) {
            Some(true) => drop(aftermath::change(this, |terrain| terrain.runtime.announce())),
            _ => Self::finish_frame(this, Budget::UNLIMITED),
        }
    }

    /// Whether the terrain was built from all that it is made from now.
    pub fn is_up_to_date(&mut self) -> bool {
        !self.runtime.is_generating()
            && self.runtime.built.is_some()
            && self.runtime.requested == self.runtime.built
            && Some(&self.snapshot()) == self.runtime.built.as_deref()
    }

    /// Takes up a terrain that was built ahead of time, and makes at once the colliders that anything may stand on.
    pub(super) fn resume(this: &Gd<Self>, is_announced_again: bool) {
        aftermath::change(this, |terrain| {
            let mut presentation = terrain.presentation();
            if !terrain.runtime.has_all_colliders() {
                presentation.bodies.extend(terrain.moving_bodies());
            }
            terrain.runtime.resume(&presentation, is_announced_again);
        });
        Self::finish_frame(this, Budget { colliders: Allowed::Near, ..Budget::UNLIMITED });
    }

    pub(super) fn request_build(&mut self) {
        let snapshot = self.snapshot();
        self.runtime.request(snapshot);
        self.start_ticking();
    }

    /// Does one frame's work, up to the colliders. Returns what is left of the frame, unless there is nothing to do.
    pub(super) fn advance(&mut self) -> Option<Budget> {
        let deadline = Runtime::frame_deadline();
        let is_in_tree = self.base().is_inside_tree();
        self.collect_erosion();
        if !is_in_tree && !self.runtime.is_generating() {
            self.stop_ticking_if_idle();
            return None;
        }
        if self.auto_regenerate && is_in_tree && self.runtime.requested.is_some() {
            let snapshot = self.snapshot();
            if self.runtime.requested.as_deref() != Some(&snapshot) {
                self.runtime.request(snapshot);
            }
        }
        let presentation = self.presentation();
        Some(self.runtime.advance(&presentation, deadline))
    }

    /// Spends what is left of the frame. A collider costs most when it enters the tree, and that runs users' handlers,
    /// so the terrain is borrowed anew for each.
    pub(super) fn finish_frame(this: &Gd<Self>, budget: Budget) {
        let mut is_first_step = true;
        while aftermath::change(this, |terrain| terrain.runtime.spend(budget, is_first_step)) == Some(true) {
            is_first_step = false;
        }
    }
}
