//! `TerrainGenerator`'s questions about water.

use super::api_queries::ask;
use super::{TerrainGenerator, published};
use crate::convert::{Frame, vector3};
use crate::lake::TerrainLake;
use crate::river::TerrainRiver;
use belvedere_internal::solve::footprint::Culvert;
use belvedere_internal::solve::water::Section;
use belvedere_internal::terrain::{Map, Terrain};
use glam::{DVec2, DVec3};
use godot::classes::MeshInstance3D;
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainGenerator {
    /// The world's Y of the water above or below a position. NAN on dry land. Beyond the terrain's edge it is the sea's,
    /// where the sea comes to that edge.
    #[func(gd_self)]
    fn get_water_height(this: Gd<Self>, position: Vector3) -> f32 {
        ask(&this, position, |terrain, frame, at| Some(frame.elevation(at, terrain.water_at(at)?[0])))
            .unwrap_or(f32::NAN)
    }

    /// The metres from the water's surface down to the ground. 0 on dry land.
    #[func(gd_self)]
    fn get_water_depth(this: Gd<Self>, position: Vector3) -> f32 {
        ask(&this, position, |terrain, _, at| Some(terrain.water_depth(at))).unwrap_or_default()
    }

    /// The water's velocity in world space, in metres a second. It is level, and zero on dry land and in still water.
    #[func(gd_self)]
    fn get_water_flow(this: Gd<Self>, position: Vector3) -> Vector3 {
        let flow = |terrain: &Terrain, frame: &Frame, at: DVec2| {
            let flow = terrain.water_flow(at).as_dvec2();
            Some(frame.world_direction(DVec3::new(flow.x, 0.0, flow.y).try_normalize()?) * flow.length() as f32)
        };
        ask(&this, position, flow).unwrap_or_default()
    }

    /// The horizontal distance to the nearest water. 0 on it, INF when there is none, and NAN outside the terrain.
    #[func(gd_self)]
    fn get_water_distance(this: Gd<Self>, position: Vector3) -> f32 {
        ask(&this, position, |terrain, _, at| terrain.sampler(&Map::WaterDistance).at(at)).unwrap_or(f32::NAN)
    }

    /// A river as it was solved, from its source to its mouth, as `{points, widths, depths, speeds}`. The points are in the
    /// middle of its surface, in the terrain's space. It is empty for a river that is not part of the built terrain.
    #[func]
    fn get_river_profile(&self, river: Option<Gd<TerrainRiver>>) -> VarDictionary {
        let index = river.and_then(|river| self.index_of_feature(river.instance_id()));
        let Some(channel) = index.and_then(|index| self.terrain()?.water().rivers.channel_of(index)) else {
            return VarDictionary::new();
        };
        let values = |read: fn(&Section) -> f32| channel.sections.iter().map(read).collect::<PackedFloat32Array>();
        let point = |section: &Section| Vector3::new(section.at.x as f32, section.level, section.at.y as f32);
        vdict! {
            "points" => &channel.sections.iter().map(point).collect::<PackedVector3Array>(),
            "widths" => &values(|section| section.half_width * 2.0),
            "depths" => &values(|section| section.depth),
            "speeds" => &values(|section| section.speed),
        }
    }

    /// Where streams pass under a rail's line, as `{start, end, mouths}`. The first two are offsets on
    /// [method get_rail_curve], and the mouths are on the water at each side of the bed, in the terrain's space.
    #[func]
    fn get_rail_culverts(&self, index: i32) -> Array<VarDictionary> {
        let Some(terrain) = self.terrain() else { return Array::new() };
        let Some(line) = terrain.network().line_of(index as usize) else { return Array::new() };
        let describe = |culvert: &Culvert| {
            let mouths = line.mouths_of(culvert, terrain.lattice()).map(vector3);
            let [start, end] = culvert.points.map(|point| line.offsets[point]);
            vdict! { "start" => start, "end" => end, "mouths" => &mouths.collect::<PackedVector3Array>() }
        };
        line.culverts.iter().map(describe).collect()
    }

    /// The world's Y of a lake's surface, which is lower than its node if it spills. NAN if it holds no water.
    #[func]
    fn get_lake_level(&self, lake: Option<Gd<TerrainLake>>) -> f32 {
        let index = lake.and_then(|lake| self.index_of_feature(lake.instance_id()));
        let level = index.and_then(|index| self.terrain()?.water().level_of_lake(index));
        level.map_or(f32::NAN, |level| published::frame(&self.to_gd()).elevation(DVec2::ZERO, level))
    }

    /// The way that water runs down from a position, to other water or to the edge, as `{points, lakes}` in world space.
    /// The points suit a [TerrainRiver]'s curve. Each of the lakes is the position for a [TerrainLake] that fills a deep
    /// hollow on the way. It is empty off the terrain and on water.
    #[func(gd_self)]
    fn trace_river(this: Gd<Self>, position: Vector3) -> VarDictionary {
        let frame = published::frame(&this);
        let trace =
            published::terrain(this.instance_id()).and_then(|terrain| terrain.trace_river(frame.plan(position)));
        let in_world =
            |places: &[DVec3]| places.iter().map(|&place| frame.world(place)).collect::<PackedVector3Array>();
        trace
            .map(|trace| vdict! { "points" => &in_world(&trace.points), "lakes" => &in_world(&trace.lakes) })
            .unwrap_or_default()
    }

    /// The world position for a [TerrainLake] that floods the hollow at a position, or just downhill of it. NAN if there is none.
    #[func(gd_self)]
    fn find_hollow(this: Gd<Self>, position: Vector3) -> Vector3 {
        ask(&this, position, |terrain, frame, at| Some(frame.world(terrain.find_hollow(at)?)))
            .unwrap_or(Vector3::splat(f32::NAN))
    }

    /// The world's Y up to which a [TerrainLake] at a position can be raised before it spills. NAN outside the terrain.
    #[func(gd_self)]
    fn get_spill_level(this: Gd<Self>, position: Vector3) -> f32 {
        ask(&this, position, |terrain, frame, at| Some(frame.elevation(at, terrain.spill_level(at)?)))
            .unwrap_or(f32::NAN)
    }

    /// The nodes that draw the water now. They are internal.
    #[func]
    fn get_water_surfaces(&self) -> Array<Gd<MeshInstance3D>> {
        self.runtime.display.water.nodes().filter(|node| node.is_instance_valid()).cloned().collect()
    }
}

impl TerrainGenerator {
    fn index_of_feature(&self, node: InstanceId) -> Option<usize> {
        self.runtime.built.as_ref()?.nodes.index_of_feature(node)
    }
}

impl TerrainGenerator {
    /// Returns the metres of water that navigation may lead through.
    pub fn wading_depth(&self) -> f32 {
        if self.water_blocks_navigation { self.water_wading_depth.max(0.0) as f32 } else { f32::INFINITY }
    }
}
