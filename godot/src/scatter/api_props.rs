//! `TerrainScatter`'s methods that list, find, remove and add single props.

use super::TerrainScatter;
use super::runtime::Pace;
use super::stock::{affine, stance, transform};
use crate::convert::{Frame, world_transform};
use crate::scatter_item::TerrainScatterItem;
use crate::{aftermath, threads};
use belvedere_internal::scatter::{Placed, Prop, PropId, Removal};
use glam::{DVec2, Vec3, Vec3Swizzles};
use godot::classes::MeshInstance3D;
use godot::global::Error;
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainScatter {
    /// Every prop's transform in world space.
    #[func(gd_self)]
    fn get_placements(this: Gd<Self>) -> Array<Transform3D> {
        Self::ask(&this, |scatter| {
            let place = scatter.to_world();
            scatter.standing().iter().map(|placed| place * transform(placed.prop.transform)).collect()
        })
    }

    /// The index in [member items] of each of [method get_placements].
    #[func(gd_self)]
    fn get_placement_items(this: Gd<Self>) -> PackedInt32Array {
        Self::ask(&this, |scatter| scatter.standing().iter().map(|placed| placed.prop.item as i32).collect())
    }

    /// The id of each of [method get_placements]. An id lasts through saves, and through every edit but those of
    /// [member seed], [member density] and [member min_spacing]. It is never negative, and survives being a float.
    #[func(gd_self)]
    fn get_placement_ids(this: Gd<Self>) -> PackedInt64Array {
        Self::ask(&this, |scatter| scatter.standing().iter().map(|placed| placed.id.0 as i64).collect())
    }

    /// How many props there are.
    #[func(gd_self)]
    fn get_count(this: Gd<Self>) -> i64 {
        Self::ask(&this, Self::_get_count_so_far)
    }

    /// Internal: how many props have been placed, without waiting for the rest.
    #[func]
    fn _get_count_so_far(&self) -> i64 {
        self.runtime.counts.values().sum::<usize>() as i64
    }

    /// The index of the placement nearest to a world position, or -1 if none is within `reach` metres.
    #[func(gd_self)]
    fn find_placement(this: Gd<Self>, position: Vector3, #[opt(default = f64::INFINITY)] reach: f64) -> i64 {
        Self::ask(&this, |scatter| {
            let at = Vec3::from((scatter.to_world().affine_inverse() * position).to_array());
            let near = scatter.standing_near(at.xz().into(), reach);
            let distances =
                near.iter().map(|placed| (placed, f64::from(at.distance(placed.prop.transform.translation.into()))));
            let nearest = distances
                .filter(|&(_, distance)| distance <= reach)
                .min_by(|(_, first), (_, second)| first.total_cmp(second));
            nearest.and_then(|(placed, _)| scatter.index_of(placed.id)).map_or(-1, |index| index as i64)
        })
    }

    /// The ids of the props whose feet are inside a box in world space.
    #[func(gd_self)]
    fn find_placements_in(this: Gd<Self>, bounds: Aabb) -> PackedInt64Array {
        Self::ask(&this, |scatter| {
            let bounds = bounds.abs();
            let place = scatter.to_world();
            let middle = Vec3::from((place.affine_inverse() * bounds.center()).to_array());
            let near = scatter.standing_near(middle.xz().into(), (bounds.size.x.hypot(bounds.size.z) * 0.5).into());
            let is_inside = |placed: &&&Placed| bounds.contains_point(place * transform(placed.prop.transform).origin);
            near.iter().filter(is_inside).map(|placed| placed.id.0 as i64).collect()
        })
    }

    /// The prop that a physics query hit, as `{scatter, id}`, or an empty dictionary for anything else. `shape` is the
    /// index that comes with `collider`, as from [method PhysicsDirectSpaceState3D.intersect_ray].
    #[func]
    fn find_hit(collider: Option<Gd<Node>>, shape: i64) -> VarDictionary {
        let find = || {
            let body = collider?;
            let scatter = body.get_parent()?.get_parent()?.try_cast::<Self>().ok()?;
            let shape = usize::try_from(shape).ok()?;
            let id = scatter
                .bind()
                .runtime
                .display
                .all_bodies()
                .find_map(|bodies| bodies.prop_of(body.instance_id(), shape))?;
            Some(vdict! { "scatter" => &scatter, "id" => id.0 as i64 })
        };
        find().unwrap_or_default()
    }

    /// What an id stands for, as `{transform, item, index, removed}`, or an empty dictionary if no prop has it. The
    /// transform is in world space. The index is its place in [method get_placements], or -1 while it is removed.
    #[func(gd_self)]
    fn get_placement(this: Gd<Self>, id: i64) -> VarDictionary {
        let describe = |scatter: &Self| {
            let (_, placed) = scatter.runtime.placing.current.as_ref()?.find(PropId(id as u64))?;
            let index = scatter.index_of(placed.id);
            Some(vdict! {
                "transform" => scatter.to_world() * transform(placed.prop.transform),
                "item" => placed.prop.item,
                "index" => index.map_or(-1, |index| index as i64),
                "removed" => index.is_none(),
            })
        };
        Self::ask(&this, describe).unwrap_or_default()
    }

    /// Takes one prop out at once, with its collider, and changes no other. That is kept in [member hand_edits], and so is
    /// saved with the scene. On an error, such as an id that no standing prop has, the cause is logged.
    #[func(gd_self)]
    fn remove_placement(this: Gd<Self>, id: i64) -> Error {
        Self::set_removed(&this, id, true, "remove_placement")
    }

    /// Puts back a prop that was removed or promoted.
    #[func(gd_self)]
    fn restore_placement(this: Gd<Self>, id: i64) -> Error {
        Self::set_removed(&this, id, false, "restore_placement")
    }

    /// The ids of the props that have been removed or promoted, in order.
    #[func(gd_self)]
    fn get_removed_placement_ids(this: Gd<Self>) -> PackedInt64Array {
        Self::ask(&this, |scatter| {
            let Some(placements) = &scatter.runtime.placing.current else { return PackedInt64Array::new() };
            let edits = threads::lock(&scatter.edits);
            let mut ids: Vec<_> = edits.removals.iter().filter_map(|removal| removal.id(placements)).collect();
            ids.sort_unstable();
            ids.into_iter().map(|id| id.0 as i64).collect()
        })
    }

    /// Takes a placement out for good, and returns a node that stands for it, in no tree and with the placement's
    /// world transform. Null when there is no such placement. To undo it, put [member hand_edits] back.
    #[func(gd_self)]
    fn promote(this: Gd<Self>, index: i64) -> Option<Gd<Node3D>> {
        if Self::refuses_thread(&this, "promote") {
            return None;
        }
        let placed = Self::ask(&this, |scatter| scatter.standing_at(usize::try_from(index).ok()?))?;
        let (place, item) = aftermath::change(&this, |scatter| scatter.take_out(&placed))??;
        let scene = item.as_ref().and_then(|item| item.bind().scene.clone());
        let mut node = scene.and_then(|scene| instantiate(&scene)).unwrap_or_else(|| {
            let mut drawn = MeshInstance3D::new_alloc();
            drawn.set_name("Prop");
            drawn.set_mesh(item.and_then(|item| item.bind().mesh.clone()).as_ref());
            drawn.upcast()
        });
        let root = node.get_basis();
        node.set_transform(place * transform(stance(&placed, root)) * Transform3D::new(root, Vector3::ZERO));
        if placed.id.is_adopted() {
            Self::refresh(&this, Pace::AtOnce);
        }
        Some(node)
    }

    /// Adds a placement where a scene instance or a [MeshInstance3D] stands, and an item for it if there is none.
    /// It keeps its height above the ground, whatever the rules. The node is left for you to remove.
    #[func]
    fn adopt(&mut self, node: Option<Gd<Node3D>>) -> Error {
        if threads::refuses(&self.base(), "adopt") {
            return Error::ERR_UNAVAILABLE;
        }
        let target = self.get_target();
        let is_editable = !self.hand_edits().is_of_newer_format;
        let Some((node, target)) = node.zip(target).filter(|_| is_editable) else { return Error::ERR_UNCONFIGURED };
        let scene_path = node.get_scene_file_path();
        let scene = if scene_path.is_empty() { None } else { try_load::<PackedScene>(&scene_path).ok() };
        let drawn = node.clone().try_cast::<MeshInstance3D>().ok();
        let mesh = drawn.and_then(|drawn| drawn.get_mesh()).filter(|_| scene.is_none());
        let in_world = world_transform(&node);
        let mut transform = affine(self.to_world().affine_inverse() * in_world);
        let place = Frame::of(&target).plan(in_world.origin);
        let ground = target.bind().terrain().and_then(|terrain| terrain.height(place));
        let Some(ground) = ground.filter(|_| scene.is_some() || mesh.is_some()) else {
            return Error::ERR_INVALID_PARAMETER;
        };
        transform.translation.y -= ground;

        let mut items: Vec<_> = self.items.iter_shared().collect();
        let matches =
            |item: &Gd<TerrainScatterItem>| item.bind().scene == scene && (scene.is_some() || item.bind().mesh == mesh);
        let item = items.iter().position(|item| item.as_ref().is_some_and(matches)).unwrap_or(items.len());
        if item == items.len() {
            let mut made = TerrainScatterItem::new_gd();
            let mut new_item = made.bind_mut();
            // It is only adopted, not scattered.
            new_item.scene = scene;
            new_item.mesh = mesh;
            new_item.weight = 0.0;
            drop(new_item);
            items.push(Some(made));
            self.items = items.into_iter().collect();
        }
        self.hand_edits().adopt(Prop { item: item as u32, transform });
        Error::OK
    }
}

/// `None` when the scene is empty, or its root is no [Node3D].
fn instantiate(scene: &Gd<PackedScene>) -> Option<Gd<Node3D>> {
    let root = scene.can_instantiate().then(|| scene.instantiate())??;
    root.try_cast().map_err(Gd::free).ok()
}

impl TerrainScatter {
    /// Answers a question once all that has been asked for is placed. Their nodes still follow in the background.
    fn ask<R>(this: &Gd<Self>, question: impl FnOnce(&Self) -> R) -> R {
        let may_place = threads::is_main() || !this.is_inside_tree();
        let is_behind =
            |scatter: &Self| scatter.runtime.placing.is_due() || !threads::lock(&scatter.edits).unshown.is_empty();
        if may_place && is_behind(&this.bind()) {
            this.clone().bind_mut().place(Pace::AtOnce);
        }
        question(&this.bind())
    }

    pub(super) fn standing(&self) -> Vec<&Placed> {
        self.standing_near(DVec2::ZERO, f64::INFINITY)
    }

    /// Returns the props of the regions within some metres of a place.
    fn standing_near(&self, place: DVec2, reach: f64) -> Vec<&Placed> {
        let Some(placements) = &self.runtime.placing.current else { return Vec::new() };
        let edits = threads::lock(&self.edits);
        let near =
            placements.regions().filter(|(key, _)| placements.pattern().distance(key.at(), place) <= reach + 0.01);
        near.flat_map(|(_, region)| &region.props).filter(|placed| placed.stands(&edits.removals)).collect()
    }

    fn standing_at(&self, mut index: usize) -> Option<Placed> {
        for (key, region) in self.runtime.placing.current.as_ref()?.regions() {
            let count = self.runtime.counts.get(&key).copied().unwrap_or_default();
            if index < count {
                let edits = threads::lock(&self.edits);
                return region.props.iter().filter(|placed| placed.stands(&edits.removals)).nth(index).copied();
            }
            index -= count;
        }
        None
    }

    fn index_of(&self, id: PropId) -> Option<usize> {
        let placements = self.runtime.placing.current.as_ref()?;
        let (key, _) = placements.find(id)?;
        let before: usize =
            self.runtime.counts.iter().filter(|(region, _)| **region < key).map(|(_, count)| count).sum();
        let edits = threads::lock(&self.edits);
        let mut standing = placements.region(key)?.props.iter().filter(|placed| placed.stands(&edits.removals));
        Some(before + standing.position(|placed| placed.id == id)?)
    }

    fn set_removed(this: &Gd<Self>, id: i64, is_removed: bool, method: &str) -> Error {
        if Self::refuses_thread(this, method) {
            return Error::ERR_UNAVAILABLE;
        }
        // A saved game may be put back before the first frame.
        if this.bind().runtime.placing.wanted.is_none() {
            Self::read_settings(this, Pace::AtOnce);
        }
        let outcome = aftermath::change(this, |scatter| {
            scatter.place_around(PropId(id as u64));
            scatter.change_removal(PropId(id as u64), is_removed)
        });
        match outcome {
            None => Error::ERR_UNAVAILABLE,
            Some(Ok(())) => Error::OK,
            Some(Err((error, cause))) => {
                godot_error!("{method}({id}) did nothing: {cause}.");
                error
            }
        }
    }

    /// Waits for the placements only if those that there are do not know of a prop.
    fn place_around(&mut self, id: PropId) {
        let is_known = self.runtime.placing.current.as_ref().is_some_and(|placements| placements.find(id).is_some());
        if !is_known {
            self.place(Pace::AtOnce);
        }
    }

    fn change_removal(&mut self, id: PropId, is_removed: bool) -> Result<(), (Error, &'static str)> {
        let unplaced = (Error::ERR_UNCONFIGURED, "nothing is placed. Wait for the terrain, and see get_diagnostics()");
        let placements = self.runtime.placing.current.clone().ok_or(unplaced)?;
        let unknown = "no prop has that id. Take it from get_placement_ids(), with the same seed, density and spacing";
        // Far from the viewer there may be a prop that has not been placed.
        let may_stand = !is_removed || self.near_viewer_only || placements.find(id).is_some();
        let removal =
            Removal::of_id(id, &placements).filter(|_| may_stand).ok_or((Error::ERR_DOES_NOT_EXIST, unknown))?;
        let mut edits = self.hand_edits();
        if edits.is_of_newer_format {
            return Err((Error::ERR_FILE_UNRECOGNIZED, "hand_edits is of a newer format. Update the add-on"));
        }
        if !edits.set_removed(removal, is_removed) {
            let cause = if is_removed { "it has been removed already" } else { "it has not been removed" };
            return Err((Error::ERR_DOES_NOT_EXIST, cause));
        }
        drop(edits);
        self.place(Pace::InFrame);
        Ok(())
    }

    /// Takes a placement out for good, and returns the terrain's world transform and the placement's item.
    fn take_out(&mut self, placed: &Placed) -> Option<(Transform3D, Option<Gd<TerrainScatterItem>>)> {
        let mut edits = Some(self.hand_edits()).filter(|edits| !edits.is_of_newer_format)?;
        if placed.id.is_adopted() {
            edits.forget_adopted(placed.id);
        } else {
            edits.set_removed(Removal::of(placed), true);
        }
        drop(edits);
        self.place(Pace::InFrame);
        Some((self.to_world(), self.items.entry(placed.prop.item)))
    }
}
