//! Finds the places around which detail and collision are wanted.

use super::TerrainGenerator;
use super::materials::MAX_VIEWERS;
use super::nodes::find;
use crate::convert::Frame;
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::view::collision::Coverage;
use glam::{DVec3, Vec3Swizzles};
use godot::classes::{Control, Engine, SubViewport};
use godot::prelude::*;

/// The cameras of the editor's 3D views that are showing.
fn editor_cameras() -> Vec<Gd<Node3D>> {
    // By name: an exported game has no such class.
    let Some(mut editor) = Engine::singleton().get_singleton("EditorInterface") else { return Vec::new() };
    let camera = |index: i32| {
        let viewport = editor.call("get_editor_viewport_3d", &[index.to_variant()]).try_to::<Gd<SubViewport>>().ok()?;
        let shown = index == 0 || viewport.get_parent()?.try_cast::<Control>().ok()?.is_visible_in_tree();
        viewport.get_camera_3d().filter(|_| shown).map(Gd::upcast)
    };
    (0..4).filter_map(camera).collect()
}

impl TerrainGenerator {
    fn named(&self, paths: &Array<NodePath>) -> Vec<Gd<Node3D>> {
        paths.iter_shared().filter_map(|path| find(&self.base(), &path).ok()).collect()
    }

    fn places(&self, nodes: &[Gd<Node3D>]) -> impl Iterator<Item = DVec3> {
        let frame = Frame::of(&self.base());
        nodes.iter().map(move |node| frame.space_of(node).translation).filter(|place| place.is_finite())
    }

    /// In local space.
    pub fn eyes(&self) -> Vec<DVec3> {
        let mut nodes =
            if Engine::singleton().is_editor_hint() { editor_cameras() } else { self.named(&self.viewer_paths) };
        if nodes.is_empty() && self.base().is_inside_tree() {
            nodes.extend(self.base().get_viewport().and_then(|viewport| viewport.get_camera_3d()).map(Gd::upcast));
        }
        self.places(&nodes).take(MAX_VIEWERS).collect()
    }

    pub(super) fn coverage(&self) -> Coverage {
        match (self.collision_enabled, self.collision_body_paths.is_empty()) {
            (false, _) => Coverage::Nowhere,
            (true, true) => Coverage::Everywhere,
            (true, false) => {
                // Whole metres, so that a body at rest asks for no work. `max` also replaces NaN.
                let places =
                    self.places(&self.named(&self.collision_body_paths)).map(|place| place.xz().round()).collect();
                Coverage::Around(places, self.collision_radius.max(1.0) + 1.0)
            }
        }
    }

    pub(super) fn check_viewers(&self, found: &mut Vec<Diagnostic>) {
        for (property, paths) in
            [("viewer_paths", &self.viewer_paths), ("collision_body_paths", &self.collision_body_paths)]
        {
            for (index, path) in paths.iter_shared().enumerate() {
                if let Err(problem) = find::<Node3D>(&self.base(), &path) {
                    let message =
                        format!("{property}[{index}] (\"{path}\") {problem}. Point it at a Node3D, or remove it.");
                    found.push(Diagnostic::new(Code::MissingNode, message));
                }
            }
        }
        if self.viewer_paths.len() > MAX_VIEWERS {
            found.push(Diagnostic::new(
                Code::BadSetting,
                format!("Only the first {MAX_VIEWERS} of viewer_paths are used. Remove the rest."),
            ));
        }
    }
}
