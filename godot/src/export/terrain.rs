//! `TerrainGenerator`'s exports.

use super::gltf;
use super::surfaces::Looks;
use crate::convert::{dvec3, world_transform};
use crate::file_job::{TerrainFileJob, proceed};
use crate::files::{self, Options};
use crate::generator::TerrainGenerator;
use crate::scatter::{Listing, TerrainScatter};
use crate::{aftermath, threads, workers};
use belvedere_files::write::export::{self, Export};
use belvedere_files::{Error as FileError, Result};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::terrain::Quantity;
use belvedere_internal::view::View;
use godot::global::Error;
use godot::prelude::*;
use std::sync::Arc;

/// The part of an export that any thread may do.
trait Work: FnOnce(&Monitor) -> Result<()> + Send + 'static {}

impl<T: FnOnce(&Monitor) -> Result<()> + Send + 'static> Work for T {}

#[godot_api(secondary)]
impl TerrainGenerator {
    /// Builds the terrain, and writes its heights, biomes, masks, channels and props to a folder in Jackdaw's
    /// export format. The options are `raw_heights`, `cell_size` and `elevation_step`. On an error, which is logged,
    /// an earlier export stays whole.
    #[func(gd_self)]
    fn export_terrain(this: Gd<Self>, dir: GString, #[opt(default = Options::default())] options: Options) -> Error {
        files::report("export to", &dir, terrain_work(&this, &dir, &options).and_then(wait_for))
    }

    /// Builds the terrain, and writes one of [method get_map_names] as `.png`, `.r16` or `.exr`. EXR holds the
    /// values themselves. The others have 16 bits, and a `.json` file beside them gives the values of 0 and 65535.
    #[func(gd_self)]
    fn export_map(this: Gd<Self>, name: GString, path: GString) -> Error {
        files::report("export", &path, map_work(&this, &name, &path).and_then(wait_for))
    }

    /// Builds the terrain, and writes [method build_mesh] as `.glb` or `.gltf`, with the biomes as vertex colours, and
    /// with its structures and its water.
    #[func(gd_self)]
    fn export_mesh(this: Gd<Self>, path: GString, #[opt(default = 0)] lod: i32) -> Error {
        // A worker would wait for this thread to read it the textures.
        files::report("export", &path, mesh_work(&this, &path, lod).and_then(|work| work(&Monitor::default())))
    }

    /// Like [method export_terrain], but the files are written in the background, from the terrain as it is now.
    #[func(gd_self)]
    fn export_terrain_async(
        this: Gd<Self>,
        dir: GString,
        #[opt(default = Options::default())] options: Options,
    ) -> Gd<TerrainFileJob> {
        TerrainFileJob::start("export to", &dir, terrain_work(&this, &dir, &options))
    }

    /// Like [method export_map], but the file is written in the background.
    #[func(gd_self)]
    fn export_map_async(this: Gd<Self>, name: GString, path: GString) -> Gd<TerrainFileJob> {
        TerrainFileJob::start("export", &path, map_work(&this, &name, &path))
    }

    /// Like [method export_mesh], but the mesh is made and written in the background.
    #[func(gd_self)]
    fn export_mesh_async(this: Gd<Self>, path: GString, #[opt(default = 0)] lod: i32) -> Gd<TerrainFileJob> {
        TerrainFileJob::start("export", &path, mesh_work(&this, &path, lod))
    }
}

fn wait_for(work: impl Work) -> Result<()> {
    workers::run(|| work(&Monitor::default()))
}

/// Returns the terrain as its properties now describe it.
fn current(this: &Gd<TerrainGenerator>) -> Result<Arc<View>> {
    if let Some(refusal) = threads::refusal(this.upcast_ref(), "export") {
        return Err(FileError::Refused(refusal));
    }
    let is_built = aftermath::change(this, TerrainGenerator::is_up_to_date) == Some(true)
        || TerrainGenerator::generate(this.clone()) == Error::OK && this.is_instance_valid();
    let view = is_built.then(|| this.bind().shared_view()).flatten();
    view.ok_or_else(|| FileError::Refused("The terrain does not build. Mend what its diagnostics name.".into()))
}

fn map_work(this: &Gd<TerrainGenerator>, name: &GString, path: &GString) -> Result<impl Work + use<>> {
    let file = files::on_disk(path);
    let terrain = current(this)?.terrain.clone();
    let map = crate::generator::api_maps::named(&terrain, name).map_err(FileError::Refused)?;
    let span = match map.quantity() {
        Quantity::Id => Some((0.0, 65535.0)),
        Quantity::Share => Some((0.0, 1.0)),
        _ => None,
    };
    Ok(move |monitor: &Monitor| {
        let rect = terrain.lattice().rect();
        let values = terrain.sampler(&map).read(rect, 1);
        belvedere_files::write::map(&file, rect.size().as_uvec2(), &values, span, &|done| proceed(monitor, done))
    })
}

fn mesh_work(this: &Gd<TerrainGenerator>, path: &GString, lod: i32) -> Result<impl Work + use<>> {
    let view = current(this)?;
    if !["glb", "gltf"].contains(&path.get_extension().to_string().as_str()) {
        return Err(FileError::Refused("Its name gives no format. End it in .glb or .gltf.".into()));
    }
    let looks = Looks::of(&this.bind().style_assets());
    // A glTF node needs a name, and a terrain that has never been in a tree may have none.
    let name = Some(this.get_name().to_string()).filter(|name| !name.is_empty()).unwrap_or_else(|| "Terrain".into());
    let file = files::on_disk(path);
    Ok(move |monitor: &Monitor| gltf::write(&view, lod.clamp(0, 14) as u32, &looks, &name, &file, monitor))
}

fn terrain_work(this: &Gd<TerrainGenerator>, dir: &GString, options: &Options) -> Result<impl Work + use<>> {
    options.only(&["raw_heights", "cell_size", "elevation_step"])?;
    let options = export::Options {
        cell_size: options.number("cell_size")?,
        elevation_step: options.number("elevation_step")?,
        raw_heights: options.flag("raw_heights")?.unwrap_or_default(),
    };
    if dir.is_empty() {
        return Err(FileError::Refused("No folder is named. Name one.".into()));
    }
    let terrain = current(this)?.terrain.clone();
    let place = world_transform(this);
    let layers = this.bind().control_layers.clone().unwrap_or_else(crate::control::TerrainControlLayers::new_gd);
    let listings = TerrainScatter::listings_on(this);
    let lattice = terrain.lattice();
    let mut export = Export {
        source_scene: this.get_owner().unwrap_or(this.clone().upcast()).get_scene_file_path().into(),
        size: lattice.size.as_uvec2(),
        cell_size: lattice.spacing.x,
        max_height: this.bind().max_height,
        centre: dvec3(place.origin),
        yaw: place.basis.get_euler().y.into(),
        channels: layers.bind().exported_channels(&terrain),
        placements: Vec::new(),
        has_water: !terrain.water().is_empty(),
        rails: terrain.network().lines.iter().map(|line| line.points.clone()).collect(),
    };
    let folder = files::on_disk(dir);
    Ok(move |monitor: &Monitor| {
        export.placements = listings.iter().flat_map(Listing::placements).collect();
        let sample = |name: &str, places: &[_], values: &mut [f32]| {
            if let Some(map) = terrain.map_named(name) {
                terrain.sampler(&map).fill(places, values);
            }
        };
        export.write(&folder, options, sample, &|done| proceed(monitor, done))
    })
}
