//! `TerrainGenerator`'s questions about one place. None needs a collider.

use super::{TerrainGenerator, published};
use crate::convert::{Frame, dvec3, vector2, vector2i};
use belvedere_internal::terrain::{Map, Terrain};
use glam::{DVec2, IVec2};
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainGenerator {
    /// The world's Y of the ground above or below a position. It is the heightfield's, whatever has been dug or
    /// built there: [method raycast] sees caves. NAN outside the terrain, and in a hole.
    #[func(gd_self)]
    fn get_height(this: Gd<Self>, position: Vector3) -> f32 {
        let height = |terrain: &Terrain, frame: &Frame, at| {
            Some(frame.elevation(at, terrain.height(at).filter(|_| !terrain.is_hole(at))?))
        };
        ask(&this, position, height).unwrap_or(f32::NAN)
    }

    /// Like [method get_height], before slope limits, water, rails, stations and holes.
    #[func(gd_self)]
    fn get_natural_height(this: Gd<Self>, position: Vector3) -> f32 {
        let height = |terrain: &Terrain, frame: &Frame, at| {
            Some(frame.elevation(at, terrain.sampler(&Map::NaturalHeight).at(at)?))
        };
        ask(&this, position, height).unwrap_or(f32::NAN)
    }

    /// The smooth normal that the ground is lit by, in world space. NAN outside the terrain.
    #[func(gd_self)]
    fn get_normal(this: Gd<Self>, position: Vector3) -> Vector3 {
        ask(&this, position, |terrain, frame, at| Some(frame.world_direction(terrain.normal(at)?.as_dvec3())))
            .unwrap_or(Vector3::splat(f32::NAN))
    }

    /// The first point of the ground on a ray, as `{position, normal, distance}`, or an empty dictionary. It sees
    /// caves, overhangs and tunnels, and passes through holes.
    #[func(gd_self)]
    fn raycast(this: Gd<Self>, from: Vector3, direction: Vector3) -> VarDictionary {
        let hit = ask(&this, from, |terrain, frame, _| {
            let hit = terrain.raycast(frame.local(from), frame.to_local.transform_vector3(dvec3(direction)))?;
            let position = frame.world(hit.position);
            let normal = frame.world_direction(hit.normal.as_dvec3());
            Some(vdict! { "position" => position, "normal" => normal, "distance" => from.distance_to(position) })
        });
        hit.unwrap_or_default()
    }

    /// The main biome's id, never interpolated. -1 outside the terrain.
    #[func(gd_self)]
    fn get_biome_id(this: Gd<Self>, position: Vector3) -> i32 {
        Some(value(&this, &Map::BiomeId, position)).filter(|id| !id.is_nan()).map_or(-1, |id| id as i32)
    }

    /// How steep the ground is, in degrees. NAN outside the terrain.
    #[func(gd_self)]
    fn get_slope(this: Gd<Self>, position: Vector3) -> f32 {
        value(&this, &Map::Slope, position)
    }

    /// The lower of the painted limit and [member max_slope_degrees]. NAN outside the terrain.
    #[func(gd_self)]
    fn get_slope_limit(this: Gd<Self>, position: Vector3) -> f32 {
        value(&this, &Map::SlopeLimit, position)
    }

    /// The horizontal distance to the nearest solved line. INF when there is none, and NAN outside the terrain.
    #[func(gd_self)]
    fn get_rail_distance(this: Gd<Self>, position: Vector3) -> f32 {
        value(&this, &Map::RailDistance(None), position)
    }

    /// The horizontal distance to the nearest station's origin. INF when there is none, and NAN outside the terrain.
    #[func(gd_self)]
    fn get_station_distance(this: Gd<Self>, position: Vector3) -> f32 {
        value(&this, &Map::StationDistance(None), position)
    }

    /// A mask's value from 0 to 1. `platform` and `rail` are built in. NAN outside the terrain, or for no such mask.
    #[func(gd_self)]
    fn get_mask(this: Gd<Self>, name: GString, position: Vector3) -> f32 {
        let map = published::read(this.instance_id(), |terrain| terrain.map_named(&format!("mask:{name}")));
        map.map_or(f32::NAN, |map| value(&this, &map, position))
    }

    /// A channel's value, never interpolated. -1 outside the terrain, or for no such channel.
    #[func(gd_self)]
    fn get_channel(this: Gd<Self>, name: GString, position: Vector3) -> i32 {
        ask(&this, position, |terrain, _, at| terrain.sampler(&terrain.map_named(&format!("channel:{name}"))?).at(at))
            .map_or(-1, |value| value as i32)
    }

    /// The sample nearest to a position, which is its pixel in any map. It may lie outside the terrain.
    #[func]
    fn world_to_sample(&self, position: Vector3) -> Vector2i {
        vector2i(self.lattice().nearest(published::frame(&self.to_gd()).plan(position)))
    }

    /// The world position of a sample on the ground. Its Y is NAN outside the terrain.
    #[func]
    fn sample_to_world(&self, sample: Vector2i) -> Vector3 {
        let at = self.lattice().position(crate::convert::ivec2(sample));
        let position = published::frame(&self.to_gd()).world(glam::DVec3::new(at.x, 0.0, at.y));
        Vector3 { y: Self::get_height(self.to_gd(), position), ..position }
    }

    /// The terrain's size in metres along its X and Z.
    #[func]
    fn get_extent(&self) -> Vector2 {
        vector2(self.lattice().extent())
    }
}

impl TerrainGenerator {
    /// That of the built terrain, or else the one that the properties describe.
    fn lattice(&self) -> belvedere_internal::grid::Lattice {
        self.runtime.terrain().map_or_else(|| self.planned_lattice(), |terrain| *terrain.lattice())
    }

    pub fn planned_lattice(&self) -> belvedere_internal::grid::Lattice {
        let resolution = crate::convert::ivec2(self.resolution)
            .clamp(IVec2::splat(2), IVec2::splat(belvedere_internal::grid::MAX_RESOLUTION));
        let mut inputs = belvedere_internal::model::inputs::Inputs {
            resolution,
            cell_size: self.cell_size as f32,
            ..Default::default()
        };
        inputs.repair();
        inputs.lattice()
    }
}

#[inline]
pub(super) fn ask<R>(
    this: &Gd<TerrainGenerator>,
    position: Vector3,
    question: impl FnOnce(&Terrain, &Frame, DVec2) -> Option<R>,
) -> Option<R> {
    let frame = published::frame(this);
    published::read(this.instance_id_unchecked(), |terrain| question(terrain, &frame, frame.plan(position)))
}

fn value(this: &Gd<TerrainGenerator>, map: &Map, position: Vector3) -> f32 {
    ask(this, position, |terrain, _, at| terrain.sampler(map).at(at)).unwrap_or(f32::NAN)
}
