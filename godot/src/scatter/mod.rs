//! The `TerrainScatter` node: its properties and its methods.

mod hand_edits;
mod listing;
mod region;
mod runtime;

use crate::convert::{Frame, world_transform};
use crate::generator::TerrainGenerator;
use crate::hints::slider;
use crate::list::List;
use crate::scatter_item::TerrainScatterItem;
use crate::scatter_rule::TerrainScatterRule;
use crate::{aftermath, threads};
use belvedere_internal::scatter;
use belvedere_internal::scatter::Prop;
use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, MeshInstance3D};
use godot::global::Error;
use godot::prelude::*;
use hand_edits::HandEdits;
use std::sync::{Mutex, MutexGuard};

/// Every scatter in the tree is in it, so that a terrain can find its obstacles.
const GROUP: &str = "_belvedere_scatters";

/// Places props on a [TerrainGenerator] by rules, and keeps them on the ground as it changes.
///
/// Placement is seeded and local: an edit changes only the props near it. Nothing placed is saved with the scene.
/// With no [member items], [method get_placements] still gives the transforms, for a props system of your own.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TerrainScatter {
    /// The terrain to scatter on. When empty, the parent.
    #[export]
    #[var(get)]
    terrain: Option<Gd<TerrainGenerator>>,
    /// The things to place. Adopted props follow their item when the list is rearranged.
    #[export]
    items: List<Option<Gd<TerrainScatterItem>>>,
    /// Each allows a share of the density.
    #[export]
    rules: List<Option<Gd<TerrainScatterRule>>>,
    /// Picks the places.
    #[export]
    seed: i64,
    /// Props per square metre, where the rules and the spacing allow. A scatter holds at most a million.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::DENSITY))]
    #[init(val = scatter::DENSITY.default)]
    density: f64,
    /// No two props are closer than this. It caps the density at about 0.55 divided by its square.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::MIN_SPACING))]
    #[init(val = scatter::MIN_SPACING.default)]
    min_spacing: f64,

    /// The least and the greatest size.
    #[export_group(name = "Variation")]
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::SCALE))]
    #[init(val = Vector2::splat(scatter::SCALE.initial()))]
    scale_range: Vector2,
    /// The least and the greatest factor on the height alone.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::STRETCH))]
    #[init(val = Vector2::splat(scatter::STRETCH.initial()))]
    stretch_range: Vector2,
    /// Props turn by up to this either way.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::YAW))]
    #[init(val = scatter::YAW.default)]
    yaw_degrees: f64,
    /// 0 stands props upright, and 1 along the ground's normal.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::ALIGNMENT))]
    #[init(val = scatter::ALIGNMENT.default)]
    normal_alignment: f64,

    /// Props further from the camera than this are not drawn, a region at a time. 0 is no limit.
    #[export_group(name = "Rendering")]
    #[export(range = (0.0, 4000.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = 1000.0)]
    view_distance: f64,
    /// For grass: props exist only within [member view_distance] of the terrain's viewers.
    #[export]
    near_viewer_only: bool,
    /// As [member GeometryInstance3D.cast_shadow].
    #[export]
    #[var(hint = ENUM, hint_string = "Off,On,Double-Sided,Shadows Only")]
    #[init(val = 1)]
    cast_shadow: i32,

    /// Whether the props have colliders.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export]
    collision_enabled: bool,
    /// As [member CollisionObject3D.collision_layer].
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,

    /// The stored form of the promoted and the adopted props, with a format version.
    #[var(get, set, usage_flags = [STORAGE])]
    hand_edits: PhantomVar<VarDictionary>,

    edits: Mutex<HandEdits>,
    runtime: runtime::Runtime,
    followed: Option<Gd<TerrainGenerator>>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TerrainScatter {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::READY {
            self.base_mut().add_to_group(GROUP);
            let tick = self.base().callable("_tick");
            let tree = Engine::singleton().get_main_loop();
            tree.filter(|tree| !tree.is_connected("process_frame", &tick))
                .map(|mut tree| tree.connect("process_frame", &tick));
            self.follow();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.runtime
            .refusal
            .iter()
            .chain(&self.runtime.diagnostics)
            .map(|found| GString::from(&found.message))
            .collect()
    }
}

#[godot_api]
impl TerrainScatter {
    /// Places the props now, building the terrain first if it has never been built. This also happens by itself
    /// after any change. On an error nothing is placed, and [method get_diagnostics] says why.
    #[func(gd_self)]
    fn scatter(this: Gd<Self>) -> Error {
        if Self::refuses_thread(&this, "scatter") {
            return Error::ERR_UNAVAILABLE;
        }
        let unbuilt = this.bind().get_target().filter(|terrain| terrain.bind().terrain().is_none());
        unbuilt.map(TerrainGenerator::generate);
        aftermath::change(&this, Self::follow);
        Self::refresh(&this, true);
        let outcome =
            |scatter: &mut Self| match scatter.get_target().and_then(|terrain| terrain.bind().shared_terrain()) {
                None => Error::ERR_UNCONFIGURED,
                Some(_) if scatter.runtime.refusal.is_some() => Error::ERR_INVALID_PARAMETER,
                Some(_) => Error::OK,
            };
        aftermath::change(&this, outcome).unwrap_or(Error::ERR_UNAVAILABLE)
    }

    /// Returns [member terrain], or null if that has been freed.
    #[func]
    fn get_terrain(&self) -> Option<Gd<TerrainGenerator>> {
        aftermath::alive(&self.terrain)
    }

    /// Returns [member hand_edits].
    #[func]
    fn get_hand_edits(&self) -> VarDictionary {
        self.hand_edits().stored.clone()
    }

    /// Sets [member hand_edits]. Its adopted props are taken to belong to [member items] as they are now.
    #[func]
    fn set_hand_edits(&mut self, stored: VarDictionary) {
        *threads::lock(&self.edits) = HandEdits::new(stored, self.items.iter_shared().collect());
    }

    /// Every prop's transform in world space.
    #[func]
    fn get_placements(&self) -> Array<Transform3D> {
        let place = self.to_world();
        self.runtime.props().map(|prop| place * region::transform(prop.transform)).collect()
    }

    /// The index in [member items] of each of [method get_placements].
    #[func]
    fn get_placement_items(&self) -> PackedInt32Array {
        self.runtime.props().map(|prop| prop.item as i32).collect()
    }

    /// How many props there are.
    #[func]
    fn get_count(&self) -> i64 {
        self.runtime.count() as i64
    }

    /// The index of the placement nearest to a world position, or -1 if none is within `reach` metres.
    #[func]
    fn find_placement(&self, position: Vector3, #[opt(default = f64::INFINITY)] reach: f64) -> i64 {
        let at = Vec3::from((self.to_world().affine_inverse() * position).to_array());
        let distances =
            (0..).zip(self.runtime.props().map(|prop| f64::from(at.distance(prop.transform.translation.into()))));
        distances.filter(|entry| entry.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1)).map_or(-1, |entry| entry.0)
    }

    /// Takes a placement out for good, and returns a node that stands for it, in no tree and with the placement's
    /// world transform. Null when there is no such placement. To undo it, put [member hand_edits] back.
    #[func(gd_self)]
    fn promote(this: Gd<Self>, index: i64) -> Option<Gd<Node3D>> {
        if Self::refuses_thread(&this, "promote") {
            return None;
        }
        let (transform, item) = aftermath::change(&this, |scatter| scatter.take_out(index))??;
        let scene = item.as_ref().and_then(|item| item.bind().scene.clone());
        let mut node = scene.and_then(|scene| instantiate(&scene)).unwrap_or_else(|| {
            let mut drawn = MeshInstance3D::new_alloc();
            drawn.set_name("Prop");
            drawn.set_mesh(item.and_then(|item| item.bind().mesh.clone()).as_ref());
            drawn.upcast()
        });
        node.set_transform(transform);
        Self::refresh(&this, true);
        Some(node)
    }

    /// Adds a placement where a scene instance or a [MeshInstance3D] stands, and an item for it if there is none.
    /// It keeps its height above the ground, whatever the rules. The node is left for you to remove.
    #[func]
    fn adopt(&mut self, node: Option<Gd<Node3D>>) -> Error {
        if threads::refuses(&self.base(), "adopt") {
            return Error::ERR_UNAVAILABLE;
        }
        let (Some(node), Some(target), true) = (node, self.get_target(), self.hand_edits().is_readable()) else {
            return Error::ERR_UNCONFIGURED;
        };
        let scene = Some(node.get_scene_file_path())
            .filter(|path| !path.is_empty())
            .and_then(|path| try_load::<PackedScene>(&path).ok());
        let mesh = node
            .clone()
            .try_cast::<MeshInstance3D>()
            .ok()
            .and_then(|drawn| drawn.get_mesh())
            .filter(|_| scene.is_none());
        let mut transform = region::affine(self.to_world().affine_inverse() * world_transform(&node));
        let ground = target
            .bind()
            .terrain()
            .and_then(|terrain| terrain.height(Frame::of(&target).plan(world_transform(&node).origin)));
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

    /// What is wrong, in the form of [method TerrainGenerator.get_diagnostics].
    #[func]
    fn get_diagnostics(&self) -> Array<VarDictionary> {
        let position = self.to_world().origin;
        let node = NodePath::from(".");
        let all = self.runtime.refusal.iter().chain(&self.runtime.diagnostics);
        all.map(|found| vdict! { "code" => found.code.name(), "message" => found.message.as_str(), "position" => position, "node" => &node }).collect()
    }

    /// [member terrain], or else the parent if that is a terrain.
    #[func]
    fn get_target(&self) -> Option<Gd<TerrainGenerator>> {
        self.get_terrain().or_else(|| self.base().get_parent()?.try_cast().ok())
    }

    /// Internal: one frame's work.
    #[func(gd_self)]
    fn _tick(this: Gd<Self>) {
        if threads::is_main() && this.is_inside_tree() {
            aftermath::change(&this, Self::follow);
            Self::refresh(&this, false);
        }
    }

    /// Internal: follows a build, so that props are current when [method TerrainGenerator.generate] returns.
    #[func(gd_self)]
    fn _on_generated(this: Gd<Self>, _changed: Aabb) {
        // A scatter in the tree catches up in its next frame with a terrain that was built on a thread.
        if threads::is_main() || !this.is_inside_tree() {
            Self::refresh(&this, false);
        }
    }
}

/// `None` when the scene is empty, or its root is no [Node3D].
fn instantiate(scene: &Gd<PackedScene>) -> Option<Gd<Node3D>> {
    let root = scene.can_instantiate().then(|| scene.instantiate())??;
    root.try_cast().map_err(Gd::free).ok()
}

impl TerrainScatter {
    /// Logs why this thread may not place the props, and returns whether it may not.
    fn refuses_thread(this: &Gd<Self>, method: &str) -> bool {
        threads::refuses(this.upcast_ref(), method)
            || this.bind().get_target().is_some_and(|terrain| threads::refuses(terrain.upcast_ref(), method))
    }

    /// The hand edits, with the adopted props following whatever has been done to the items.
    fn hand_edits(&self) -> MutexGuard<'_, HandEdits> {
        let mut edits = threads::lock(&self.edits);
        edits.follow(self.items.iter_shared().collect());
        edits
    }

    /// Takes a placement out for good, and returns its world transform and its item.
    fn take_out(&mut self, index: i64) -> Option<(Transform3D, Option<Gd<TerrainScatterItem>>)> {
        let prop = *self.runtime.props().nth(usize::try_from(index).ok()?)?;
        let mut edits = Some(self.hand_edits()).filter(|edits| edits.is_readable())?;
        edits.take_out(&prop);
        Some((self.to_world() * region::transform(prop.transform), self.items.entry(prop.item)))
    }

    fn to_world(&self) -> Transform3D {
        self.get_target().map_or(Transform3D::IDENTITY, |terrain| world_transform(&terrain))
    }

    fn follow(&mut self) {
        let target = self.get_target();
        if self.followed.as_ref().map(Gd::instance_id_unchecked) != target.as_ref().map(Gd::instance_id_unchecked) {
            let handler = self.base().callable("_on_generated");
            self.followed
                .take()
                .filter(Gd::is_instance_valid)
                .into_iter()
                .for_each(|mut old| old.disconnect("generated", &handler));
            target.clone().map(|mut new| new.connect("generated", &handler));
            self.followed = target;
        }
    }
}
