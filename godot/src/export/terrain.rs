//! `TerrainGenerator`'s exports.

use super::gltf;
use crate::convert::{dvec3, world_transform};
use crate::files::{self, Options};
use crate::generator::TerrainGenerator;
use crate::scatter::TerrainScatter;
use crate::{threads, workers};
use belvedere_files::write::export::{self, Export};
use belvedere_files::{Error as FileError, Result};
use belvedere_internal::terrain::{Quantity, Terrain};
use godot::global::Error;
use godot::prelude::*;
use std::sync::Arc;

#[godot_api(secondary)]
impl TerrainGenerator {
    /// Builds the terrain, and writes its heights, biomes, masks, channels and props to a folder in Jackdaw's
    /// export format. The options are `raw_heights`, `cell_size` and `elevation_step`. On an error, which is logged,
    /// an earlier export stays whole.
    #[func(gd_self)]
    fn export_terrain(this: Gd<Self>, dir: GString, #[opt(default = Options::default())] options: Options) -> Error {
        files::report("export to", &dir, export_terrain(&this, &dir, &options))
    }

    /// Builds the terrain, and writes one of [method get_map_names] as `.png`, `.r16` or `.exr`. EXR holds the
    /// values themselves. The others have 16 bits, and a `.json` file beside them gives the values of 0 and 65535.
    #[func(gd_self)]
    fn export_map(this: Gd<Self>, name: GString, path: GString) -> Error {
        let file = files::on_disk(&path);
        let written = current(&this).and_then(|terrain| {
            let map = crate::generator::api_maps::named(&terrain, &name).map_err(FileError::Refused)?;
            let span = match map.quantity() {
                Quantity::Id => Some((0.0, 65535.0)),
                Quantity::Share => Some((0.0, 1.0)),
                _ => None,
            };
            let rect = terrain.lattice().rect();
            workers::run(|| {
                belvedere_files::write::map(&file, rect.size().as_uvec2(), &terrain.sampler(&map).read(rect, 1), span)
            })
        });
        files::report("export", &path, written)
    }

    /// Builds the terrain, and writes [method build_mesh] as `.glb` or `.gltf`, with the biomes as vertex colours, and
    /// with its structures and its water.
    #[func(gd_self)]
    fn export_mesh(this: Gd<Self>, path: GString, #[opt(default = 0)] lod: i32) -> Error {
        let written = current(&this).and_then(|_| {
            if !["glb", "gltf"].contains(&path.get_extension().to_string().as_str()) {
                return Err(FileError::Refused("Its name gives no format. End it in .glb or .gltf.".into()));
            }
            let too_large = || FileError::Refused("The mesh is too large. Raise lod.".into());
            let mesh = this.bind().build_mesh(Rect2i::default(), lod).ok_or_else(too_large)?;
            gltf::write(
                &mesh,
                || this.bind().exported_nodes(lod.max(0) as u32),
                &this.get_name(),
                &files::on_disk(&path),
            )
        });
        files::report("export", &path, written)
    }
}

/// The terrain as its properties now describe it.
fn current(this: &Gd<TerrainGenerator>) -> Result<Arc<Terrain>> {
    if let Some(refusal) = threads::refusal(this.upcast_ref(), "export") {
        return Err(FileError::Refused(refusal));
    }
    let built = TerrainGenerator::generate(this.clone()) == Error::OK && this.is_instance_valid();
    let terrain = built.then(|| this.bind().shared_terrain()).flatten();
    terrain.ok_or_else(|| FileError::Refused("The terrain does not build. Mend what its diagnostics name.".into()))
}

fn export_terrain(this: &Gd<TerrainGenerator>, dir: &GString, options: &Options) -> Result<()> {
    options.only(&["raw_heights", "cell_size", "elevation_step"])?;
    let options = export::Options {
        cell_size: options.number("cell_size")?,
        elevation_step: options.number("elevation_step")?,
        raw_heights: options.flag("raw_heights")?.unwrap_or_default(),
    };
    if dir.is_empty() {
        return Err(FileError::Refused("No folder is named. Name one.".into()));
    }
    let terrain = current(this)?;
    let place = world_transform(this);
    let layers = this.bind().control_layers.clone().unwrap_or_else(crate::control::TerrainControlLayers::new_gd);
    let placements = TerrainScatter::placements_on(this);
    let lattice = terrain.lattice();
    let export = Export {
        source_scene: this.get_owner().unwrap_or(this.clone().upcast()).get_scene_file_path().into(),
        size: lattice.size.as_uvec2(),
        cell_size: lattice.spacing.x,
        max_height: this.bind().max_height,
        centre: dvec3(place.origin),
        yaw: place.basis.get_euler().y.into(),
        channels: layers.bind().exported_channels(&terrain),
        placements,
        has_water: !terrain.water().is_empty(),
        rails: terrain.network().lines.iter().map(|line| line.points.clone()).collect(),
    };
    let folder = files::on_disk(dir);
    workers::run(|| {
        export.write(&folder, options, |name, places, values| {
            if let Some(map) = terrain.map_named(name) {
                terrain.sampler(&map).fill(places, values);
            }
        })
    })
}
