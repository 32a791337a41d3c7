//! `TerrainGenerator`'s bulk output: maps and meshes.

use super::surface::Surface;
use super::{TerrainGenerator, published};
use crate::{convert, images, threads, workers};
use belvedere_internal::grid::Rect;
use belvedere_internal::model::map_names::MapNames;
use belvedere_internal::model::style::Asset;
use belvedere_internal::terrain::{Map, Quantity, Terrain};
use belvedere_internal::view::View;
use godot::classes::image::Format;
use godot::classes::{ArrayMesh, Image, MeshInstance3D};
use godot::prelude::*;
use rayon::prelude::*;
use std::sync::Arc;

/// Points sampled by one thread at a time. Fewer than this are sampled where they are asked for.
const BATCH: usize = 2048;
/// The most samples between two pixels of a map.
const MAX_STEP: i32 = 1 << 14;
/// The coarsest level of detail of a bake.
const MAX_BAKE_LOD: i32 = 8;

#[godot_api(secondary)]
impl TerrainGenerator {
    /// The names that [method get_map] and [method sample_map] take.
    #[func]
    fn get_map_names(&self) -> PackedStringArray {
        self.runtime.terrain().iter().flat_map(|terrain| terrain.map_names()).map(|name| GString::from(&name)).collect()
    }

    /// A copy of a map, one pixel for each sample, in local space. `biome_id` is R8, and the rest are RF. An
    /// empty region is the whole terrain, and any other is clipped to it. A `step` above 1 gives every so many
    /// samples, for previews.
    #[func(gd_self)]
    fn get_map(
        this: Gd<Self>,
        name: GString,
        #[opt(default = Rect2i::default())] region: Rect2i,
        #[opt(default = 1)] step: i32,
    ) -> Option<Gd<Image>> {
        let (terrain, map) = find_map(&this, &name)?;
        let (rect, step) = stepped(clipped(&terrain, region)?, step);
        let values = workers::run(|| terrain.sampler(&map).read(rect, step));
        match map {
            Map::BiomeId => {
                images::image(rect.size(), Format::R8, false, &values.iter().map(|&id| id as u8).collect::<Vec<_>>())
            }
            _ => images::image(rect.size(), Format::RF, false, bytemuck::cast_slice(&values)),
        }
    }

    /// A map's value under each world position, or NAN outside the terrain. Heights are the world's Y, as
    /// [method get_height] gives them.
    #[func(gd_self)]
    fn sample_map(this: Gd<Self>, name: GString, positions: PackedVector3Array) -> PackedFloat32Array {
        let mut values = PackedFloat32Array::new();
        let Some((terrain, map)) = find_map(&this, &name) else { return values };
        values.resize(positions.len());
        let frame = published::frame(&this);
        let sampler = terrain.sampler(&map);
        let is_height = map.quantity() == Quantity::Elevation;
        let has_holes = map == Map::Height && terrain.caves().openings.may_cut(terrain.lattice().rect());
        let fill = |(values, positions): (&mut [f32], &[Vector3])| {
            let places: Vec<_> = positions.iter().map(|&position| frame.plan(position)).collect();
            sampler.fill(&places, values);
            if has_holes {
                for (value, &at) in values.iter_mut().zip(&places) {
                    if terrain.is_hole(at) {
                        *value = f32::NAN;
                    }
                }
            }
            if is_height {
                values.iter_mut().zip(places).for_each(|(value, at)| *value = frame.elevation(at, *value));
            }
        };
        let positions = positions.as_slice();
        let unfilled = values.as_mut_slice();
        if positions.len() <= BATCH {
            fill((unfilled, positions));
        } else {
            workers::run(|| unfilled.par_chunks_mut(BATCH).zip(positions.par_chunks(BATCH)).for_each(fill));
        }
        values
    }

    /// One surface over a region of samples, caves included, in local space. An empty region is the whole terrain, and each step
    /// of `lod` halves the vertices along a side. `UV` runs corner to corner of the terrain, and `COLOR` is the
    /// biome colour. `CUSTOM0` is the biome id, a second id, its share, and the strongest mask's index or 255.
    /// `CUSTOM1` and `CUSTOM2` are the first eight masks.
    #[func]
    pub(crate) fn build_mesh(
        &self,
        #[opt(default = Rect2i::default())] region: Rect2i,
        #[opt(default = 0)] lod: i32,
    ) -> Option<Gd<ArrayMesh>> {
        let terrain = self.built()?;
        let Some(mesh) = terrain.mesh(clipped(terrain, region)?, lod.max(0) as u32) else {
            godot_error!("A mesh needs from 2 × 2 to 4097 × 4097 vertices. Change the region, or raise lod.");
            return None;
        };
        Some(Surface::pack(mesh).to_mesh())
    }

    /// The nodes that draw the ground now. They are internal, and their meshes change as the viewer moves.
    #[func]
    fn get_chunks(&self) -> Array<Gd<MeshInstance3D>> {
        self.runtime.display.chunks.nodes().filter(|node| node.is_instance_valid()).cloned().collect()
    }

    /// The nodes that draw track, bridges and all else that styles build. They are internal, and change as the viewer moves.
    #[func]
    fn get_structures(&self) -> Array<Gd<godot::classes::GeometryInstance3D>> {
        self.runtime.display.structures.nodes().collect()
    }

    /// The terrain, its structures and its water as plain mesh and [StaticBody3D] nodes that need no extension, under a new node
    /// that is in no tree. Each step of `lod` halves the vertices along a side; colliders keep every sample. The
    /// meshes of the ground and the structures have `UV2`, for a [LightmapGI].
    #[func]
    fn bake(&self, #[opt(default = 0)] lod: i32) -> Option<Gd<Node3D>> {
        if threads::refuses(&self.base(), "bake") {
            return None;
        }
        let settings = super::bake::Settings {
            lod: lod.clamp(0, MAX_BAKE_LOD) as u32,
            look: self.look(),
            water_material: self.water_material.clone(),
            physics: self.collision_enabled.then(|| self.physics()),
            occludes: self.occluder_enabled,
        };
        let baked = super::bake::bake(self.built().and(self.runtime.view.as_ref())?, settings);
        let mut root = baked.map_err(|message| godot_error!("{message}")).ok()?;
        root.set_name(&format!("{}Baked", self.base().get_name()));
        root.set_transform(self.base().get_transform());
        Some(root)
    }
}

/// Returns the pixels that cover some samples at one for every `step`, and that step once it is held in range.
pub(super) fn stepped(samples: Rect, step: i32) -> (Rect, i32) {
    let step = step.clamp(1, MAX_STEP);
    (Rect::new(samples.min / step, (samples.max - 1) / step + 1), step)
}

/// Returns the terrain's samples in a region, or all of them for an empty one. If there are none, it logs that.
pub(crate) fn clipped(terrain: &Terrain, region: Rect2i) -> Option<Rect> {
    let all = terrain.lattice().rect();
    let rect = if region.size == Vector2i::ZERO { all } else { convert::rect(region).intersect(all) };
    if rect.is_empty() {
        godot_error!(
            "The region {region} holds no samples. Keep it within the resolution, {}.",
            convert::vector2i(all.size())
        );
    }
    Some(rect).filter(|rect| !rect.is_empty())
}

impl TerrainGenerator {
    pub fn structures(&self) -> Option<&belvedere_internal::structures::Structures> {
        self.runtime.view.as_ref().map(|view| &**view.structures())
    }

    pub fn shared_view(&self) -> Option<Arc<View>> {
        self.runtime.view.clone()
    }

    /// Returns the meshes and the materials that the structures may use.
    pub fn style_assets(&self) -> Vec<Asset> {
        self.runtime.built.iter().flat_map(|snapshot| snapshot.nodes.styles.assets.all()).collect()
    }

    pub fn terrain(&self) -> Option<&Terrain> {
        self.runtime.terrain()
    }

    pub fn shared_terrain(&self) -> Option<Arc<Terrain>> {
        self.runtime.view.as_ref().map(|view| view.terrain.clone())
    }

    /// The masks and channels of the built terrain.
    pub fn built_map_names(&self) -> MapNames {
        self.runtime.built.as_ref().map(|snapshot| snapshot.map_names.clone()).unwrap_or_default()
    }

    pub(crate) fn built(&self) -> Option<&Terrain> {
        self.runtime.terrain().or_else(not_built)
    }
}

fn not_built<T>() -> Option<T> {
    godot_error!("The terrain is not built yet. Call generate(), or wait for the generated signal.");
    None
}

fn find_map(generator: &Gd<TerrainGenerator>, name: &GString) -> Option<(Arc<Terrain>, Map)> {
    let terrain = published::terrain(generator.instance_id()).or_else(not_built)?;
    let map = named(&terrain, name).map_err(|message| godot_error!("{message}")).ok()?;
    Some((terrain, map))
}

pub(crate) fn named(terrain: &Terrain, name: &GString) -> Result<Map, String> {
    let unknown = || format!("There is no map \"{name}\". Use one of: {}.", terrain.map_names().join(", "));
    terrain.map_named(&name.to_string()).ok_or_else(unknown)
}
