//! The `TerrainGenerator` node. This file holds its properties; each job that it delegates has a file of its own.

mod api_erosion;
mod api_import;
pub(crate) mod api_maps;
mod api_network;
mod api_queries;
mod api_rails;
mod api_textures;
mod api_water;
mod bake;
mod chunks;
mod colliders;
mod collision;
mod display;
mod frame;
mod heightmap;
pub(crate) mod materials;
mod nodes;
mod occluder;
mod pictures;
mod pipeline;
mod published;
pub(crate) mod rail_curve;
mod runtime;
mod scene;
pub(crate) mod spans;
pub(crate) mod structures;
mod surface;
mod textures;
mod viewers;
pub(crate) mod water;

pub(crate) use nodes::PreviewSettings;

pub use frame::SCATTERS;
pub use runtime::Haste;

use crate::control::TerrainControlLayers;
use crate::edit_layer::TerrainEditLayer;
use crate::hints::slider;
use crate::landscape::TerrainLandscape;
use crate::list::List;
use crate::shading::TerrainShading;
use crate::style::TerrainLineStyle;
use crate::{lost, storage};
use belvedere_internal::model::inputs;
use belvedere_internal::model::island;
use belvedere_internal::model::rail;
use belvedere_internal::model::station;
use belvedere_internal::noise;
use godot::classes::Curve;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Image, Material, PhysicsMaterial};
use godot::prelude::*;
use runtime::Runtime;

/// A terrain solved from noise, paint, rails and stations.
///
/// Stations ([Node3D]) and rails ([Path3D]) are hard constraints: the ground is level under each platform and
/// follows each line. Metadata on such a node with the name of a `rail_*` or `station_*` property overrides that
/// property for the node. A rail's metadata `rail_forced_spans`, an array of `{kind, start, end}` as
/// [method get_rail_spans] gives, makes stretches tunnels, bridges or earthworks whatever their depth. Its
/// `rail_stops`, an array of [NodePath], are stations that the line runs through wherever they are moved. Its
/// `rail_height_pins`, a [PackedVector3Array] in its own space, hold the line at the height of each. Its
/// `rail_anchors`, two [NodePath]s, keep its ends on other rails, and `rail_beside` makes it run `rail_spacing` metres
/// from one. Nothing generated is saved with the scene.
///
/// Positions in and out of methods are in world space. Maps, meshes and curves are in the terrain's local space,
/// where the grid is centred on the origin. The node may be moved, and turned about Y.
///
/// Outside the scene tree, it may be set up and built on any one thread. Once it is in the tree it is changed on the
/// main thread only, while the queries of one place, [method get_map] and [method sample_map] work on any.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct TerrainGenerator {
    /// Builds the terrain now, in the background.
    #[export_tool_button(fn = Self::request_build, name = "Regenerate", icon = "Reload")]
    regenerate: PhantomVar<Callable>,

    /// Samples along X and Z, each from 2 to 16384.
    #[export_group(name = "Shape")]
    #[export]
    #[var(hint = RANGE, hint_string = &format!("{},hide_slider", slider(inputs::RESOLUTION)))]
    #[init(val = Vector2i::splat(inputs::RESOLUTION.default as i32))]
    resolution: Vector2i,
    /// Metres between samples.
    #[export]
    #[var(hint = RANGE, hint_string = slider(inputs::CELL_SIZE))]
    #[init(val = inputs::CELL_SIZE.default)]
    cell_size: f64,
    /// The height that base 0 maps to.
    #[export]
    #[var(hint = RANGE, hint_string = slider(inputs::LOWEST))]
    #[init(val = inputs::LOWEST.default)]
    min_height: f64,
    /// The height that base 1 maps to.
    #[export]
    #[var(hint = RANGE, hint_string = slider(inputs::HIGHEST))]
    #[init(val = inputs::HIGHEST.default)]
    pub max_height: f64,

    /// Picks the land. A seed gives the same ground on every machine.
    #[export_group(name = "Base")]
    #[export]
    seed: i64,
    /// Replaces the noise with ranges and valleys that drain, or gives [member base_heightmap] its fine relief.
    /// `addons/belvedere/landscapes` has alpine country, hills, a canyon and a coast.
    #[export]
    landscape: Option<Gd<TerrainLandscape>>,
    /// Replaces the noise. Its red channel is the base, from 0 to 1, and it covers the terrain corner to corner.
    /// After editing it in place, call `emit_changed()` on it.
    #[export]
    base_heightmap: Option<Gd<Image>>,
    /// Coarse land is drawn for this far beyond the edge. It has no collision, props or queries. 0 is off.
    #[export]
    #[var(hint = RANGE, hint_string = slider(inputs::HORIZON))]
    #[init(val = inputs::HORIZON.default)]
    horizon_distance: f64,
    /// The kind of noise. Perlin is the fastest. Flat is level ground at [member min_height].
    #[export_subgroup(name = "Noise", prefix = "noise_")]
    #[export(enum = (Perlin, Simplex, Value, Cellular, OpenSimplex, Flat))]
    noise_type: i32,
    /// How the octaves add up: evenly, into sharp crests, into round hills, or smooth below and rough above.
    #[export(enum = (FBM, Ridged, Billow, Hybrid))]
    noise_fractal: i32,
    /// Hills per metre, in the first octave.
    #[export]
    #[var(hint = RANGE, hint_string = slider(noise::FREQUENCY))]
    #[init(val = noise::FREQUENCY.default)]
    noise_frequency: f64,
    /// How many ever finer layers of noise are added.
    #[export]
    #[var(hint = RANGE, hint_string = slider(noise::OCTAVES))]
    #[init(val = noise::OCTAVES.default as i32)]
    noise_octaves: i32,
    /// The ratio of each octave's frequency to the last's.
    #[export]
    #[var(hint = RANGE, hint_string = slider(noise::LACUNARITY))]
    #[init(val = noise::LACUNARITY.default)]
    noise_lacunarity: f64,
    /// The ratio of each octave's height to the last's. More is rougher.
    #[export]
    #[var(hint = RANGE, hint_string = slider(noise::GAIN))]
    #[init(val = noise::GAIN.default)]
    noise_gain: f64,
    /// About how far the noise is pushed sideways, which bends ridges and valleys.
    #[export]
    #[var(hint = RANGE, hint_string = slider(noise::WARP))]
    #[init(val = noise::WARP.default)]
    noise_warp: f64,
    /// How often the push of [member noise_warp] changes direction, per metre.
    #[export]
    #[var(hint = RANGE, hint_string = slider(noise::WARP_FREQUENCY))]
    #[init(val = noise::WARP_FREQUENCY.default)]
    noise_warp_frequency: f64,
    /// The X and Z of the place in the noise or the landscape that lies at the terrain's middle. Terrains side by side
    /// continue each other if each has its own position here.
    #[export]
    #[var(hint = NONE, hint_string = "suffix:m")]
    noise_offset: Vector2,
    /// Sinks the land toward the edge, to below [member sea_level].
    #[export_subgroup(name = "Island", prefix = "island_")]
    #[export]
    island_enabled: bool,
    /// The share of the way from the edge to the centre over which the land rises.
    #[export]
    #[var(hint = RANGE, hint_string = slider(island::FALLOFF))]
    #[init(val = island::FALLOFF.default)]
    island_falloff: f64,
    /// How far below [member sea_level] the edge ends.
    #[export]
    #[var(hint = RANGE, hint_string = slider(island::DEPTH))]
    #[init(val = island::DEPTH.default)]
    island_depth: f64,
    /// 0 gives an oval coast, and 1 deep bays.
    #[export]
    #[var(hint = RANGE, hint_string = slider(island::ROUGHNESS))]
    #[init(val = island::ROUGHNESS.default)]
    island_roughness: f64,

    /// The painted biomes, slope limits and masks. The first stroke creates them.
    #[export_group(name = "Layers")]
    #[export]
    pub control_layers: Option<Gd<TerrainControlLayers>>,
    /// Sculpting, erosion, caves and holes, bottom first. They are kept as differences, so they outlive a change of seed.
    #[export]
    pub edit_layers: List<Option<Gd<TerrainEditLayer>>>,
    /// No ground is steeper than this, earthworks included. 90 is no limit. A lower painted limit wins.
    #[export]
    #[var(hint = RANGE, hint_string = slider(inputs::MAX_SLOPE))]
    #[init(val = inputs::MAX_SLOPE.default)]
    max_slope_degrees: f64,
    /// How much of an over-steep slope is mended by cutting. 1 only cuts, and 0 only fills.
    #[export]
    #[var(hint = RANGE, hint_string = slider(inputs::CUT_SHARE))]
    #[init(val = inputs::CUT_SHARE.default)]
    slope_cut_share: f64,
    /// Snaps the natural ground to terraces this far apart. 0 is off, and turning it off loses nothing.
    #[export]
    #[var(hint = RANGE, hint_string = slider(inputs::HEIGHT_STEP))]
    #[init(val = inputs::HEIGHT_STEP.default)]
    height_step: f64,

    /// Fills all the land under [member sea_level] that the edge can reach, and carries the sea on to the horizon.
    /// Rivers and lakes are nodes: see [TerrainRiver] and [TerrainLake].
    #[export_group(name = "Water")]
    #[export]
    sea_enabled: bool,
    /// The height of the sea. An island ends below it, and fitted rails on an island stay above it.
    #[export]
    #[var(hint = RANGE, hint_string = slider(inputs::SEA_LEVEL))]
    #[init(val = inputs::SEA_LEVEL.default)]
    sea_level: f64,
    /// Draws rivers, lakes and the sea. When empty, `addons/belvedere/shaders/water.tres` is used. A shader of your own
    /// gets the depth and the flow from `water.gdshaderinc` beside that.
    #[export]
    water_material: Option<Gd<Material>>,
    /// Leaves ground that is deeper under water than [member water_wading_depth] out of navigation meshes.
    #[export]
    #[init(val = true)]
    water_blocks_navigation: bool,
    /// The deepest water that agents walk through.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 0.3)]
    water_wading_depth: f64,

    /// The [Path3D] nodes that the ground must follow: railways, roads, paths or canals. The earlier wins a conflict.
    #[export_group(name = "Rails", prefix = "rail_")]
    #[export]
    rail_paths: List<NodePath>,
    /// The kind of line: what is built on it, and values that override those below. `addons/belvedere/styles` has a
    /// railway, a road and a trail. With none, only the ground is shaped.
    #[export]
    rail_style: Option<Gd<TerrainLineStyle>>,
    /// How far from the line the earthworks meet untouched land.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::INFLUENCE_RADIUS))]
    #[init(val = rail::INFLUENCE_RADIUS.default)]
    rail_influence_radius: f64,
    /// How far the ground moves to the bed. At 0 the rail only gives its distance map.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::STRENGTH))]
    #[init(val = rail::STRENGTH.default)]
    rail_flatten_strength: f64,
    /// The width of the level bed.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::BED_WIDTH))]
    #[init(val = rail::BED_WIDTH.default)]
    rail_bed_width: f64,
    /// Multiplies the bed's width, from the line's start to its end.
    #[export]
    rail_width_curve: Option<Gd<Curve>>,
    /// The steepest that the line may be, as rise over run: 0.07 is 7%.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::MAX_GRADE))]
    #[init(val = rail::MAX_GRADE.default)]
    rail_max_grade: f64,
    /// The least radius of a curve, seen from above. Above 0, points without handles are the waypoints of a fair curve,
    /// and a span with handles is followed as drawn. 0 is off.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::MIN_RADIUS))]
    #[init(val = rail::MIN_RADIUS.default)]
    rail_min_radius: f64,
    /// The least radius of a change of grade. 0 chooses one that suits the grade.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::VERTICAL_RADIUS))]
    #[init(val = rail::VERTICAL_RADIUS.default)]
    rail_vertical_radius: f64,
    /// Whether the line takes the curve's own heights, or is fitted to the land.
    #[export(enum = (Curve, Terrain))]
    rail_height_mode: i32,
    /// Turns a span without handles between two stations into a smooth curve that follows the land.
    #[export]
    #[init(val = rail::RailSettings::default().fill_gaps)]
    rail_fill_gaps: bool,
    /// Rails with the same non-empty line name are stubs of one line, joined in the order of [member rail_paths].
    #[export]
    rail_line: GString,
    /// A [Path3D] that is kept on the first solved line, for trains to follow. Its curve is replaced.
    #[export(node_path = ("Path3D"))]
    rail_output_path: NodePath,
    /// Gives cuttings and embankments straight faces at this angle. 0 gives a rounded blend.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::SIDE_SLOPE))]
    #[init(val = rail::SIDE_SLOPE.default)]
    rail_side_slope_degrees: f64,
    /// Banks the bed, and the floor of a tunnel, with the tilt of the curve's points.
    #[export]
    rail_use_tilt: bool,
    /// Banks the bed on curves as suits this speed. It is level at stops and junctions. 0 is off.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::DESIGN_SPEED))]
    #[init(val = rail::DESIGN_SPEED.default)]
    rail_design_speed: f64,
    /// The most that [member rail_design_speed] banks the bed.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::MAX_BANK))]
    #[init(val = rail::MAX_BANK.default)]
    rail_max_bank_degrees: f64,
    /// What the line does where it crosses another: both are level, or it takes the other's surface, goes over it on a
    /// bridge or goes under it in a tunnel. Under also takes it under water, and Over bridges even a small stream.
    /// Automatic is Match, except where a bridge or a tunnel already takes one line past the other.
    #[export(enum = (Level, Match, Over, Under, Automatic))]
    rail_crossing: i32,
    /// The least height from the lower bed to the upper, where one line passes over another, and from water to a bridge.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::CLEARANCE))]
    #[init(val = rail::CLEARANCE.default)]
    rail_clearance: f64,
    /// The line is a bridge where it is more than this above the land, and where it crosses over a rail. The ground
    /// there is left alone, and a [member rail_style] builds the bridge. 0 is off.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::BRIDGE_HEIGHT))]
    #[init(val = rail::BRIDGE_HEIGHT.default)]
    rail_bridge_height: f64,
    /// The line tunnels where the land is more than this above it. Keep it a few metres over
    /// [member rail_tunnel_height], or the roof breaks through. 0 is off.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::TUNNEL_DEPTH))]
    #[init(val = rail::TUNNEL_DEPTH.default)]
    rail_tunnel_depth: f64,
    /// The shape of a tunnel's walls and roof.
    #[export(enum = (Arch, Round, Box))]
    rail_tunnel_profile: i32,
    /// The width of a tunnel's floor. It is at least the bed's, and a cell's diagonal more on each side.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::TUNNEL_WIDTH))]
    #[init(val = rail::TUNNEL_WIDTH.default)]
    rail_tunnel_width: f64,
    /// From a tunnel's floor to its crown.
    #[export]
    #[var(hint = RANGE, hint_string = slider(rail::TUNNEL_HEIGHT))]
    #[init(val = rail::TUNNEL_HEIGHT.default)]
    rail_tunnel_height: f64,

    /// The [Node3D] nodes that stand on level platforms. The earlier wins a conflict.
    #[export_group(name = "Stations", prefix = "station_")]
    #[export]
    station_paths: List<NodePath>,
    /// The radius of a round platform.
    #[export]
    #[var(hint = RANGE, hint_string = slider(station::RADIUS))]
    #[init(val = station::RADIUS.default)]
    station_influence_radius: f64,
    /// Added to the station's height to give the platform's.
    #[export]
    #[var(hint = RANGE, hint_string = slider(station::FLATTEN_HEIGHT))]
    #[init(val = station::FLATTEN_HEIGHT.default)]
    station_flatten_height: f64,
    /// How far from the platform's edge the earthworks meet untouched land.
    #[export]
    #[var(hint = RANGE, hint_string = slider(station::BLEND_DISTANCE))]
    #[init(val = station::BLEND_DISTANCE.default)]
    station_blend_distance: f64,
    /// How far from the station `mask:platform` reaches, when that is beyond the platform.
    #[export]
    #[var(hint = RANGE, hint_string = slider(station::YARD_RADIUS))]
    #[init(val = station::YARD_RADIUS.default)]
    station_yard_radius: f64,
    /// The sides of a rectangular platform that turns with the node, along its X and Z. Zero is round.
    #[export]
    #[var(hint = RANGE, hint_string = slider(station::SIZE))]
    #[init(val = Vector2::splat(station::SIZE.initial()))]
    station_size: Vector2,
    /// The corners of a platform, in order, along the node's X and Z. It replaces the size and the radius.
    #[export]
    station_outline: PackedVector2Array,
    /// Whether a platform takes its height from the node, or from the natural ground under it.
    #[export(enum = (Node, Terrain))]
    station_height_mode: i32,
    /// A line is level with each stop that it touches. Any other station is a lookout, which gives way to the bed.
    #[export]
    #[init(val = station::StationSettings::default().is_stop)]
    station_is_stop: bool,

    /// Draws the ground. When empty, a material that shows the biome colours is used.
    #[export_group(name = "Output")]
    #[export]
    material: Option<Gd<Material>>,
    /// Gives the ground varied colour, shade in its hollows and a dark band by the water. When empty, it has none.
    #[export]
    shading: Option<Gd<TerrainShading>>,
    /// How the texture slots are held on the GPU. Compressed, they take a quarter of the memory. Automatic compresses
    /// them, as suits the GPU, once they would take over 64 MiB.
    #[export]
    #[var(hint = ENUM, hint_string = "Automatic,Off,S3TC (Desktop),ETC2 (Mobile)")]
    texture_compression: i32,
    /// An overlay that is drawn over any material.
    #[export]
    #[var(hint = ENUM, hint_string = overlays::mode_names())]
    biome_preview_mode: i32,
    /// The mask that the Mask Index overlay shows, or the channel that the Channel overlay does.
    #[export(range = (0.0, 31.0, 1.0))]
    preview_mask_index: i32,
    /// Rebuilds in the background whenever anything that the terrain is made from changes.
    #[export]
    #[init(val = true)]
    auto_regenerate: bool,
    /// Builds after the scene's `_ready` calls and before its first physics frame.
    #[export]
    #[init(val = true)]
    generate_on_ready: bool,

    /// The nodes around which the ground is most detailed, four at most. When empty, the current camera.
    #[export_group(name = "Rendering")]
    #[export]
    viewer_paths: List<NodePath>,
    /// Scales how far each level of detail reaches. Twice the detail draws about four times the triangles.
    #[export(range = (1.0, 8.0, 0.05))]
    #[init(val = 1.0)]
    lod_detail: f64,
    /// As [member GeometryInstance3D.cast_shadow].
    #[export]
    #[var(hint = ENUM, hint_string = "Off,On,Double-Sided,Shadows Only")]
    #[init(val = 1)]
    cast_shadow: i32,
    /// As [member VisualInstance3D.layers].
    #[export(flags_3d_render)]
    #[init(val = 1)]
    render_layers: u32,
    /// As [member GeometryInstance3D.gi_mode].
    #[export(enum = (Disabled, Static, Dynamic))]
    #[init(val = 1)]
    gi_mode: i32,
    /// Lets hills cull what lies behind them, here and in a [method bake]. The project's Use Occlusion Culling must be on.
    #[export]
    occluder_enabled: bool,

    /// Whether the ground has colliders. Queries and [method raycast] need none.
    #[export_group(name = "Collision", prefix = "collision_")]
    #[export]
    #[init(val = true)]
    collision_enabled: bool,
    /// As [member CollisionObject3D.collision_layer].
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: u32,
    /// As [member CollisionObject3D.collision_mask].
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// The ground's friction and bounce.
    #[export]
    collision_material: Option<Gd<PhysicsMaterial>>,
    /// When not empty, colliders exist only around these nodes, and follow them.
    #[export]
    collision_body_paths: List<NodePath>,
    /// How far around each of [member collision_body_paths] colliders exist, and how far around those and the viewers
    /// [signal ground_ready] waits for them.
    #[export(range = (1.0, 512.0, 1.0, or_greater, suffix = "m"))]
    #[init(val = 64.0)]
    collision_radius: f64,

    runtime: Runtime,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for TerrainGenerator {
    fn on_notification(&mut self, what: Node3DNotification) {
        let tell_storage = match what {
            Node3DNotification::READY => return self.schedule_first_build(),
            Node3DNotification::LOCAL_TRANSFORM_CHANGED => return self.move_props(),
            Node3DNotification::ENTER_TREE => {
                self.base_mut().set_notify_local_transform(true);
                self.start_ticking();
                storage::entered
            }
            Node3DNotification::EXIT_TREE => {
                self.stop_ticking_if_idle();
                storage::left
            }
            Node3DNotification::EDITOR_PRE_SAVE => {
                // This notices an edit of the heightmap that no build has seen.
                self.runtime.heightmap.read(self.base_heightmap.as_ref(), &mut Vec::new());
                storage::before_save
            }
            Node3DNotification::EDITOR_POST_SAVE => storage::after_save,
            _ => return,
        };
        // Storage reads and sets our properties, which this guard allows.
        let terrain = self.base_mut();
        tell_storage(&terrain.clone().upcast());
    }

    #[func(gd_self)]
    fn on_set(mut this: Gd<Self>, property: StringName, value: Variant) -> bool {
        let is_heightmap = value.get_type() == VariantType::OBJECT && property == "base_heightmap";
        let Some(stand_in) = is_heightmap.then(|| lost::stand_in_for_bare(&value, "Image")).flatten() else {
            return false;
        };
        this.bind_mut().base_heightmap = stand_in.try_cast().ok();
        true
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        crate::diagnostics::warnings(self.runtime.diagnostics())
    }
}

// After the class, because the block that declares its signals uses macros that the derive defines.
mod api_build;

mod overlays;
