//! The `TerrainScatter` node: its properties and its methods.

mod api_props;
mod bodies;
mod display;
mod draws;
mod fading;
mod hand_edits;
mod listing;
mod placing;
mod runtime;
mod settings;
mod stock;
mod tile;
mod tiling;

pub use listing::Listing;

use crate::convert::world_transform;
use crate::generator::{Haste, SCATTERS, TerrainGenerator};
use crate::hints::slider;
use crate::list::List;
use crate::scatter_item::TerrainScatterItem;
use crate::scatter_rule::TerrainScatterRule;
use crate::{aftermath, diagnostics, threads};
use belvedere_internal::scatter;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, RenderingServer};
use godot::global::Error;
use godot::prelude::*;
use hand_edits::HandEdits;
use runtime::Pace;
use std::sync::{Mutex, MutexGuard};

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
    /// Each allows a share of the density.
    #[export]
    rules: List<Option<Gd<TerrainScatterRule>>>,

    /// 0 spreads the props evenly, and 1 leaves none between their clumps.
    #[export_group(name = "Grouping")]
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::CLUMPING))]
    #[init(val = scatter::CLUMPING.default)]
    clumping: f64,
    /// The width of the largest clumps. They lie where the map `noise:SIZE` is high, so a texture can follow them.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::CLUMP_SIZE))]
    #[init(val = scatter::CLUMP_SIZE.default)]
    clump_size: f64,
    /// Multiplies the size of props where the rules and the clumps thin out, as at the edge of a wood.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::EDGE_SCALE))]
    #[init(val = scatter::EDGE_SCALE.default)]
    edge_scale: f64,
    /// Other scatters, whose props these keep clear of. Removing one of theirs moves none of these.
    #[export]
    avoid_paths: List<NodePath>,
    /// How far these keep from those, foot to foot.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::CLEARANCE))]
    #[init(val = scatter::CLEARANCE.default)]
    avoid_distance: f64,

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
    /// Props have their full size where these allow everything, and shrink to [member least_size] where they allow
    /// nothing, as trees do toward the tree line.
    #[export]
    size_rules: List<Option<Gd<TerrainScatterRule>>>,
    /// Multiplies the size where [member size_rules] allow nothing.
    #[export]
    #[var(hint = RANGE, hint_string = slider(scatter::LEAST_SIZE))]
    #[init(val = scatter::LEAST_SIZE.default)]
    least_size: f64,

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
    /// Props further from the camera than about this cast no shadows. 0 is no limit.
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "m"))]
    shadow_distance: f64,
    /// The share of its distance that each change of level, and the end of [member view_distance], is spread over. At 0 a
    /// tile of props changes all at once. A shader fades only if it includes `props.gdshaderinc`.
    #[export(range = (0.0, 0.8, 0.01))]
    fade: f64,

    /// Whether the props have colliders.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export]
    collision_enabled: bool,
    /// As [member CollisionObject3D.collision_layer].
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,

    /// The stored form of the removed, promoted and adopted props, with a format version.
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
        match what {
            Node3DNotification::READY => self.start(),
            Node3DNotification::LOCAL_TRANSFORM_CHANGED => drop(self.align()),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        diagnostics::warnings(&self.runtime.diagnostics)
    }
}

#[godot_api]
impl TerrainScatter {
    /// Emitted when a change has been followed through: every prop is placed and drawn, and collides.
    #[signal]
    fn scattered();

    /// Places the props now, building the terrain first if it has never been built. After any change this also happens by
    /// itself, in the background. On an error nothing is placed, and [method get_diagnostics] says why.
    #[func(gd_self)]
    fn scatter(this: Gd<Self>) -> Error {
        if Self::refuses_thread(&this, "scatter") {
            return Error::ERR_UNAVAILABLE;
        }
        let unbuilt = this.bind().get_target().filter(|terrain| terrain.bind().terrain().is_none());
        if let Some(terrain) = unbuilt {
            TerrainGenerator::generate(terrain);
        }
        Self::refresh(&this, Pace::AtOnce);
        let outcome =
            |scatter: &mut Self| match scatter.get_target().and_then(|terrain| terrain.bind().shared_terrain()) {
                None => Error::ERR_UNCONFIGURED,
                Some(_) if scatter.runtime.placing.refusal().is_some() => Error::ERR_INVALID_PARAMETER,
                Some(_) => Error::OK,
            };
        aftermath::change(&this, outcome).unwrap_or(Error::ERR_UNAVAILABLE)
    }

    /// Whether props are being placed or built in the background. Asking for any of them meanwhile waits until all are
    /// placed, so a game that must not stall waits for [signal scattered] first.
    #[func]
    fn is_scattering(&self) -> bool {
        self.runtime.is_busy()
    }

    /// Returns [member terrain], or null if that has been freed.
    #[func]
    fn get_terrain(&self) -> Option<Gd<TerrainGenerator>> {
        aftermath::alive(&self.terrain)
    }

    /// Returns [member hand_edits].
    #[func]
    fn get_hand_edits(&self) -> VarDictionary {
        self.hand_edits().stored()
    }

    /// Sets [member hand_edits]. Its adopted props are taken to belong to [member items] as they are now.
    #[func]
    fn set_hand_edits(&mut self, stored: VarDictionary) {
        threads::lock(&self.edits).replace(stored, self.items.iter_shared().collect());
    }

    /// What is wrong, in the form of [method TerrainGenerator.get_diagnostics].
    #[func]
    fn get_diagnostics(&self) -> Array<VarDictionary> {
        let position = self.to_world().origin;
        let node = NodePath::from(".");
        let all = self.runtime.diagnostics.iter();
        all.map(|found| diagnostics::describe(found, position, &node)).collect()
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
            Self::refresh(&this, Pace::InFrame);
        }
    }

    /// Internal: puts the props where the terrain is.
    #[func]
    fn _align(&self) {
        if threads::is_main() && self.base().is_inside_tree() {
            self.align();
        }
    }

    /// Internal: catches a move of the terrain's parents, of which nothing else tells in time.
    #[func]
    fn _before_draw(&self) {
        // By now the engine has passed this frame's transforms on, so it must be told to do so again.
        if let Some(mut moved) = (threads::is_main() && self.base().is_inside_tree()).then(|| self.align()).flatten() {
            moved.propagate_call("force_update_transform");
        }
    }

    /// Internal: follows a build, so that props are current when [method TerrainGenerator.generate] returns.
    #[func(gd_self)]
    fn _on_generated(this: Gd<Self>, _changed: Aabb) {
        // A scatter in the tree catches up in its next frame with a terrain that was built on a thread.
        if threads::is_main() || !this.is_inside_tree() {
            // Props that were placed ahead of time, as their terrain was, have only to follow the viewers.
            let has_props = this.bind().runtime.placing.current.is_some();
            let was_waited_for = this.bind().get_target().is_some_and(|terrain| match terrain.bind().haste() {
                Haste::WaitedFor => true,
                Haste::BuiltAhead => !has_props,
                Haste::Background => false,
            });
            Self::refresh(&this, if was_waited_for || !this.is_inside_tree() { Pace::AtOnce } else { Pace::InFrame });
        }
    }
}

impl TerrainScatter {
    fn start(&mut self) {
        self.base_mut().add_to_group(SCATTERS);
        self.base_mut().set_notify_local_transform(true);
        let tree = Engine::singleton().get_main_loop().map(Gd::upcast::<Object>);
        let server = Some(RenderingServer::singleton().upcast());
        for (source, signal, method) in [(tree, "process_frame", "_tick"), (server, "frame_pre_draw", "_before_draw")] {
            let handler = self.base().callable(method);
            if let Some(mut source) = source.filter(|source| !source.is_connected(signal, &handler)) {
                source.connect(signal, &handler);
            }
        }
        self.follow();
    }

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

    fn to_world(&self) -> Transform3D {
        self.get_target().map_or(Transform3D::IDENTITY, |terrain| world_transform(&terrain))
    }

    /// Listens to the builds of the terrain that it is on now, and of no other.
    fn follow(&mut self) {
        let target = self.get_target();
        if self.followed.as_ref().map(Gd::instance_id_unchecked) != target.as_ref().map(Gd::instance_id_unchecked) {
            let handler = self.base().callable("_on_generated");
            if let Some(mut old) = self.followed.take().filter(Gd::is_instance_valid) {
                old.disconnect("generated", &handler);
            }
            if let Some(mut new) = target.clone() {
                new.connect("generated", &handler);
            }
            self.followed = target;
        }
    }
}
