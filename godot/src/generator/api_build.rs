//! `TerrainGenerator`'s constants and signals, and the methods that build it.

use super::nodes::Nodes;
use super::runtime::Event;
use super::{__godot_TerrainGenerator_Funcs, TerrainGenerator};
use crate::convert::{Frame, packed_strings, rect2i, vector3, world_transform};
use crate::list::List;
use crate::tree::top_of;
use crate::{aftermath, diagnostics, threads};
use belvedere_internal::model::diagnostic::Diagnostic;
use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, Path3D};
use godot::global::Error;
use godot::prelude::*;

#[godot_api]
impl TerrainGenerator {
    /// Gradient noise on a square lattice. The fastest kind.
    #[constant]
    const NOISE_PERLIN: i32 = 0;
    /// Gradient noise on a triangular lattice.
    #[constant]
    const NOISE_SIMPLEX: i32 = 1;
    /// Blocky hills.
    #[constant]
    const NOISE_VALUE: i32 = 2;
    /// Bowls with sharp rims.
    #[constant]
    const NOISE_CELLULAR: i32 = 3;
    /// Soft, round hills.
    #[constant]
    const NOISE_OPEN_SIMPLEX: i32 = 4;
    /// Level ground at [member min_height].
    #[constant]
    const NOISE_FLAT: i32 = 5;
    /// The octaves are simply added.
    #[constant]
    const FRACTAL_FBM: i32 = 0;
    /// Sharp crests.
    #[constant]
    const FRACTAL_RIDGED: i32 = 1;
    /// Round hills with creased valleys.
    #[constant]
    const FRACTAL_BILLOW: i32 = 2;
    /// Smooth valleys and rough peaks.
    #[constant]
    const FRACTAL_HYBRID: i32 = 3;
    /// The line takes the curve's own heights.
    #[constant]
    const RAIL_HEIGHT_CURVE: i32 = 0;
    /// The line is fitted to the land.
    #[constant]
    const RAIL_HEIGHT_TERRAIN: i32 = 1;
    /// Upright walls under a rounded roof.
    #[constant]
    const TUNNEL_ARCH: i32 = 0;
    /// A circle through the crown and the edges of the floor.
    #[constant]
    const TUNNEL_ROUND: i32 = 1;
    /// Upright walls under a flat roof.
    #[constant]
    const TUNNEL_BOX: i32 = 2;
    /// Lines that cross are both made level there.
    #[constant]
    const CROSSING_LEVEL: i32 = 0;
    /// The line takes the other one's surface, cross-slope included, and leaves that line alone.
    #[constant]
    const CROSSING_MATCH: i32 = 1;
    /// The line goes over the other one, on a bridge.
    #[constant]
    const CROSSING_OVER: i32 = 2;
    /// The line goes under the other one, in a tunnel.
    #[constant]
    const CROSSING_UNDER: i32 = 3;
    /// As [constant CROSSING_MATCH], unless one of the two lines would be on a bridge over the other there, or in a
    /// tunnel under it. They then keep clear of each other.
    #[constant]
    const CROSSING_AUTOMATIC: i32 = 4;
    /// The platform takes the node's height.
    #[constant]
    const STATION_HEIGHT_NODE: i32 = 0;
    /// The platform takes the height of the natural ground under the node.
    #[constant]
    const STATION_HEIGHT_TERRAIN: i32 = 1;
    /// Textures are compressed when they are large.
    #[constant]
    const COMPRESSION_AUTOMATIC: i32 = 0;
    /// Textures are never compressed.
    #[constant]
    const COMPRESSION_OFF: i32 = 1;
    /// Textures are compressed for desktops.
    #[constant]
    const COMPRESSION_S3TC: i32 = 2;
    /// Textures are compressed for phones.
    #[constant]
    const COMPRESSION_ETC2: i32 = 3;

    /// Emitted each frame while a build runs in the background, and with 1 at the end of every build.
    #[signal]
    fn progress(fraction: f64);

    /// Emitted after every build. `changed` is a box in world space around the ground that differs, or empty.
    #[signal]
    fn generated(changed: Aabb);

    /// Emitted for each build, when the colliders within [member collision_radius] of the viewers and of
    /// [member collision_body_paths] are current. A game can start here, while the rest are still being made.
    #[signal]
    fn ground_ready();

    /// Emitted after a build, once for each region in which maps differ. `region` covers the samples that changed in
    /// each of the maps that are named, and no map is named twice in one build.
    #[signal]
    fn maps_changed(names: PackedStringArray, region: Rect2i);

    /// Emitted when [method get_diagnostics] would give something new.
    #[signal]
    fn diagnostics_changed();

    /// Emitted each frame while [method erode_async] runs.
    #[signal]
    fn erosion_progress(fraction: f64);

    /// Emitted when [method erode_async] ends: with its layer, or with null if it was cancelled.
    #[signal]
    fn eroded(layer: Option<Gd<crate::edit_layer::TerrainEditLayer>>);

    /// Builds the terrain and waits for it, redoing only what has changed. On return, queries, meshes and
    /// colliders are current. On an error the last terrain stays, and [method get_diagnostics] says why.
    ///
    /// On another thread, the colliders of a large terrain are left until it enters the tree. Those near viewers and
    /// bodies are then made before the next physics frame, and the rest in the frames that follow.
    #[func(gd_self)]
    pub fn generate(this: Gd<Self>) -> Error {
        if threads::refuses(this.upcast_ref(), "generate") {
            return Error::ERR_UNAVAILABLE;
        }
        let result = aftermath::change(&this, Self::build_now).and_then(Result::err);
        if result.is_none() {
            Self::finish_build(&this);
        }
        Self::emit_events(this);
        result.unwrap_or(Error::OK)
    }

    /// Builds in the background. The newest request wins, and a steady stream of them still shows results.
    #[func(gd_self)]
    fn generate_async(this: Gd<Self>) {
        if !threads::refuses(this.upcast_ref(), "generate_async") {
            aftermath::change(&this, Self::request_build);
            Self::emit_events(this);
        }
    }

    /// Stops a build in the background, however far it has come. The terrain that queries see at this moment stays.
    /// If that is the new one, and only its colliders were still to come, [signal generated] is emitted now.
    #[func(gd_self)]
    fn cancel_generation(this: Gd<Self>) {
        if !threads::refuses(this.upcast_ref(), "cancel_generation") {
            aftermath::change(&this, |terrain| terrain.runtime.cancel());
            Self::emit_events(this);
        }
    }

    /// Whether a build has been asked for, and [signal generated] is still to come.
    #[func]
    pub fn is_generating(&self) -> bool {
        self.runtime.is_generating()
    }

    /// Whether there is a terrain to query.
    #[func]
    fn is_built(&self) -> bool {
        self.runtime.view.is_some()
    }

    /// Whether the colliders under and over a world position have been made, and are those of the last build.
    #[func]
    fn has_collision_at(&self, position: Vector3) -> bool {
        self.runtime.display.collision.is_current_at(Frame::of(&self.base()).plan(position))
    }

    /// Adds a path to [member rail_paths], unless it is there. A path with no parent becomes the terrain's child.
    #[func(gd_self)]
    fn add_rail(this: Gd<Self>, path: Option<Gd<Path3D>>) {
        Self::list(this, path.map(Gd::upcast), "add_rail", |terrain| &mut terrain.rail_paths);
    }

    /// Takes a path out of [member rail_paths]. The node stays in the scene.
    #[func]
    fn remove_rail(&mut self, path: Option<Gd<Path3D>>) {
        self.rail_paths = self.without(&self.rail_paths, path.map(Gd::upcast));
    }

    /// Adds a node to [member station_paths], unless it is there. A node with no parent becomes the terrain's child.
    #[func(gd_self)]
    fn add_station(this: Gd<Self>, node: Option<Gd<Node3D>>) {
        Self::list(this, node.map(Gd::upcast), "add_station", |terrain| &mut terrain.station_paths);
    }

    /// Takes a node out of [member station_paths]. The node stays in the scene.
    #[func]
    fn remove_station(&mut self, node: Option<Gd<Node3D>>) {
        self.station_paths = self.without(&self.station_paths, node.map(Gd::upcast));
    }

    /// What is wrong, as `{code, severity, title, message, position, node}`. `severity` is "error", "warning" or
    /// "note". `position` is in world space, or the terrain's origin when there is no one place. `node` is a [NodePath]
    /// from the terrain. Some also have a `remedy`: metadata for that node, by name, that would mend it.
    #[func]
    fn get_diagnostics(&self) -> Array<VarDictionary> {
        let frame = Frame::of(&self.base());
        let nodes = self.runtime.built.as_ref().map(|snapshot| &snapshot.nodes);
        let with_feature = |found: &Diagnostic| {
            let mut described = describe(found, nodes, &frame);
            let feature = found.feature.filter(|_| found.subject.is_none()).and_then(|index| nodes?.feature(index));
            // A feature that has left the scene since the build has no path from here.
            if let Some(feature) = feature.filter(|node| top_of(node) == top_of(&self.to_gd())) {
                described.set("node", &self.base().get_path_to(&feature));
            }
            described
        };
        self.runtime.diagnostics().map(with_feature).collect()
    }

    /// The milliseconds that each stage of the latest build took, by name. The names are for reading, and may change.
    #[func]
    fn get_timings(&self) -> VarDictionary {
        let mut timings = VarDictionary::new();
        let stages = self.runtime.terrain().into_iter().flat_map(|terrain| terrain.timings().iter().copied());
        for (stage, time) in stages.chain([("meshes and textures", self.runtime.view_time)]) {
            timings.set(stage, time.as_secs_f64() * 1000.0);
        }
        timings
    }

    /// Shows an overlay without changing [member biome_preview_mode], as a tool does while it is in use. A `mode`
    /// of -1 goes back to the property.
    #[func]
    fn override_preview(&mut self, mode: i32, #[opt(default = 0)] mask_index: i32) {
        self.runtime.preview = (mode >= 0).then_some((mode, mask_index));
    }

    /// Internal: one frame's work. It follows the tree's signal, so builds finish while the game is paused.
    #[func(gd_self)]
    fn _tick(this: Gd<Self>) {
        if !threads::is_main() {
            return;
        }
        aftermath::retry();
        if !this.is_instance_valid() {
            return;
        }
        // A scene that the editor opened in a tab behind another was not in the tree when its turn came.
        Self::_first_build(this.clone());
        if let Some(budget) = aftermath::change(&this, Self::advance).flatten() {
            Self::finish_frame(&this, budget);
        }
        Self::emit_events(this);
    }

    /// Internal: has [method _tick] called each frame, for work that was asked for on another thread.
    #[func]
    fn _start_ticking(&mut self) {
        self.start_ticking();
    }

    /// Internal: the build that [member generate_on_ready] asks for, unless it was made ahead of time.
    #[func(gd_self)]
    fn _first_build(mut this: Gd<Self>) {
        if !threads::is_main()
            || !this.is_inside_tree()
            || !std::mem::take(&mut this.bind_mut().runtime.has_just_entered)
        {
            return;
        }
        let is_build_due = std::mem::take(&mut this.bind_mut().runtime.first_build_due);
        if is_build_due && Engine::singleton().is_editor_hint() {
            Self::generate_async(this);
        } else if is_build_due && aftermath::change(&this, Self::is_up_to_date) == Some(false) {
            Self::generate(this);
        } else if aftermath::change(&this, |terrain| is_build_due || terrain.runtime.owes_ground) == Some(true) {
            Self::resume(&this, is_build_due);
            Self::emit_events(this);
        }
    }
}

/// Returns a diagnostic as scripts see it.
pub(super) fn describe(found: &Diagnostic, nodes: Option<&Nodes>, frame: &Frame) -> VarDictionary {
    let node = found.subject.and_then(|subject| nodes?.path(subject).cloned()).unwrap_or_else(|| ".".into());
    let position = frame.world(found.position.unwrap_or_default());
    diagnostics::describe(found, position, &node)
}

impl TerrainGenerator {
    fn follow_tree(&mut self, signal: &str, method: &str, flags: ConnectFlags) {
        let callable = self.base().callable(method);
        let tree = Engine::singleton().get_main_loop();
        if let Some(mut tree) = tree.filter(|tree| tree.has_signal(signal) && !tree.is_connected(signal, &callable)) {
            tree.connect_flags(signal, &callable, flags);
        }
    }

    pub(super) fn start_ticking(&mut self) {
        if threads::is_main() {
            self.follow_tree("process_frame", "_tick", ConnectFlags::from_ord(0));
        } else {
            self.base_mut().call_deferred("_start_ticking", &[]);
        }
    }

    /// Outside the tree another thread may build the terrain, and the main thread must then not wait on it.
    pub(super) fn stop_ticking_if_idle(&mut self) {
        let tick = self.base().callable("_tick");
        let is_idle = !self.runtime.is_generating() && self.runtime.erosion.is_none() && self.runtime.events.is_empty();
        let tree = Engine::singleton().get_main_loop().filter(|tree| is_idle && tree.has_signal("process_frame"));
        if let Some(mut tree) = tree.filter(|tree| tree.is_connected("process_frame", &tick)) {
            tree.disconnect("process_frame", &tick);
        }
    }

    pub(super) fn schedule_first_build(&mut self) {
        self.runtime.first_build_due =
            self.generate_on_ready || self.auto_regenerate && Engine::singleton().is_editor_hint();
        self.runtime.has_just_entered = true;
        // Deferred calls of a main scene can come after its first physics frame, so whichever is first builds.
        self.follow_tree("physics_frame", "_first_build", ConnectFlags::ONE_SHOT);
        self.base_mut().call_deferred("_first_build", &[]);
    }

    /// A handler may do anything to the terrain, even free it.
    fn emit_events(this: Gd<Self>) {
        let Some(events) = aftermath::change(&this, |terrain| std::mem::take(&mut terrain.runtime.events)) else {
            return;
        };
        let mut node = this.upcast::<Node3D>();
        for event in events {
            if !node.is_instance_valid() {
                return;
            }
            let (signal, arguments) = match event {
                Event::Output(write) => {
                    write.run();
                    continue;
                }
                Event::Progress(fraction) => ("progress", vec![fraction.to_variant()]),
                Event::MapsChanged(names, region) => {
                    ("maps_changed", vec![packed_strings(&names).to_variant(), rect2i(region).to_variant()])
                }
                Event::Generated(bounds) => {
                    let local = bounds.map(|[low, high]| Aabb::new(vector3(low), vector3(high - low)));
                    let changed = local.map(|local| world_transform(&node) * local).unwrap_or_default();
                    ("generated", vec![changed.to_variant()])
                }
                Event::GroundReady => ("ground_ready", Vec::new()),
                Event::ErosionProgress(fraction) => ("erosion_progress", vec![fraction.to_variant()]),
                Event::Eroded(layer) => ("eroded", vec![layer.to_variant()]),
                Event::DiagnosticsChanged => {
                    node.update_configuration_warnings();
                    ("diagnostics_changed", Vec::new())
                }
            };
            node.emit_signal(signal, &arguments);
        }
    }

    /// Lists are replaced rather than changed, since the undo history or a duplicate may share them.
    fn without(&self, paths: &Array<NodePath>, node: Option<Gd<Node>>) -> List<NodePath> {
        let leads_to_it = |path: &NodePath| node.is_some() && super::nodes::lookup(&self.base(), path) == node;
        paths.iter_shared().filter(|path| !leads_to_it(path)).collect()
    }

    /// Adds a node to one of the lists, and to the terrain's children if it has no parent.
    fn list(mut this: Gd<Self>, node: Option<Gd<Node>>, method: &str, list: fn(&mut Self) -> &mut List<NodePath>) {
        if threads::refuses(this.upcast_ref(), method) {
            return;
        }
        let mut terrain = this.clone().upcast::<Node>();
        if let Some(orphan) =
            node.as_ref().filter(|node| node.get_parent().is_none() && top_of(node) != top_of(&terrain))
        {
            terrain.add_child_ex(orphan).force_readable_name(true).done();
        }
        if !this.is_instance_valid() {
            return;
        }
        let Some(node) = node.filter(|node| node.is_instance_valid() && top_of(node) == top_of(&terrain)) else {
            return godot_error!(
                "The node is null or in another tree, so it was not added. Put it in the terrain's scene first."
            );
        };
        let mut generator = this.bind_mut();
        let mut paths = list(&mut generator).duplicate_shallow();
        if generator.without(&paths, Some(node.clone())).len() == paths.len() {
            paths.push(&terrain.get_path_to(&node));
        }
        *list(&mut generator) = List(paths);
    }
}
