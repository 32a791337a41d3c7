//! Finds the places around which detail and collision are wanted.

use super::TerrainGenerator;
use super::materials::MAX_VIEWERS;
use super::nodes::find;
use crate::convert::Frame;
use crate::tree;
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::view::collision::Coverage;
use belvedere_internal::view::{Beam, Eye};
use glam::{DAffine3, DVec2, DVec3, Vec3Swizzles};
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::{Camera3D, Control, Engine, SubViewport};
use godot::prelude::*;

/// How many 3D views the editor has.
const EDITOR_VIEWS: i32 = 4;

/// Returns the cameras of the editor's 3D views that are showing.
fn editor_cameras() -> Vec<Gd<Node3D>> {
    // By name: an exported game has no such class.
    let Some(mut editor) = Engine::singleton().get_singleton("EditorInterface") else { return Vec::new() };
    let camera = |index: i32| {
        let viewport = editor.call("get_editor_viewport_3d", &[index.to_variant()]).try_to::<Gd<SubViewport>>().ok()?;
        let shown = index == 0 || viewport.get_parent()?.try_cast::<Control>().ok()?.is_visible_in_tree();
        viewport.get_camera_3d().filter(|_| shown).map(Gd::upcast)
    };
    (0..EDITOR_VIEWS).filter_map(camera).collect()
}

/// Returns what an orthogonal camera sees, or `None` for any other node. `space` is its own, as the terrain sees it.
fn beam(node: &Gd<Node3D>, space: DAffine3) -> Option<Beam> {
    let camera = node.clone().try_cast::<Camera3D>().ok()?;
    if camera.get_projection() != ProjectionType::ORTHOGONAL {
        return None;
    }
    let viewport = camera.is_inside_tree().then(|| camera.get_viewport()).flatten();
    let aspect = viewport.map(|viewport| f64::from(viewport.get_visible_rect().size.aspect()));
    let aspect = aspect.filter(|aspect| aspect.is_normal()).unwrap_or(1.0);
    let keeps_width = camera.get_keep_aspect_mode() == KeepAspect::WIDTH;
    let height = f64::from(camera.get_size()) / if keeps_width { aspect } else { 1.0 };
    let start = Vector3::new(camera.get_h_offset(), camera.get_v_offset(), -camera.get_near());
    let beam = Beam {
        start: space.transform_point3(crate::convert::dvec3(start)),
        direction: (-space.matrix3.z_axis).try_normalize()?,
        size: DVec2::new(height * aspect, height),
    };
    (beam.start.is_finite() && beam.size.is_finite()).then_some(beam)
}

impl TerrainGenerator {
    fn named(&self, paths: &Array<NodePath>) -> Vec<Gd<Node3D>> {
        paths.iter_shared().filter_map(|path| find(&self.base(), &path).ok()).collect()
    }

    fn places(&self, nodes: &[Gd<Node3D>]) -> impl Iterator<Item = DVec3> {
        let frame = Frame::of(&self.base());
        nodes.iter().map(move |node| frame.space_of(node).translation).filter(|place| place.is_finite())
    }

    /// Returns the viewers, in the terrain's local space.
    pub fn eyes(&self) -> Vec<Eye> {
        let mut nodes =
            if Engine::singleton().is_editor_hint() { editor_cameras() } else { self.named(&self.viewer_paths) };
        if nodes.is_empty() && self.base().is_inside_tree() {
            nodes.extend(self.base().get_viewport().and_then(|viewport| viewport.get_camera_3d()).map(Gd::upcast));
        }
        let frame = Frame::of(&self.base());
        let eye_of = |node: &Gd<Node3D>| {
            let space = frame.space_of(node);
            space.translation.is_finite().then(|| beam(node, space).map_or(Eye::At(space.translation), Eye::Orthogonal))
        };
        nodes.iter().filter_map(eye_of).take(MAX_VIEWERS).collect()
    }

    /// Returns the places of `collision_body_paths`, in whole metres, so that a body at rest asks for no work.
    pub(super) fn named_bodies(&self) -> Vec<DVec2> {
        self.places(&self.named(&self.collision_body_paths)).map(|place| place.xz().round()).collect()
    }

    /// Returns the places of all bodies in the tree that can fall. It searches the whole tree.
    pub(super) fn moving_bodies(&self) -> Vec<DVec2> {
        let Some(root) = self.base().get_tree().get_root() else { return Vec::new() };
        let all = tree::descendants(&root, "PhysicsBody3D");
        let moving = all.iter_shared().filter(|body| !body.is_class("StaticBody3D")).map(Gd::cast);
        self.places(&moving.collect::<Vec<_>>()).map(|place| place.xz()).collect()
    }

    pub(super) fn coverage(&self) -> Coverage {
        match (self.collision_enabled, self.collision_body_paths.is_empty()) {
            (false, _) => Coverage::Nowhere,
            (true, true) => Coverage::Everywhere,
            // `max` also replaces NaN.
            (true, false) => Coverage::Around(self.named_bodies(), self.collision_radius.max(1.0) + 1.0),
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
