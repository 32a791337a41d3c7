//! `TerrainGenerator`'s methods that erode it.

use super::runtime::Event;
use super::scene::Snapshot;
use super::{TerrainGenerator, pipeline};
use crate::edit_layer::TerrainEditLayer;
use crate::erosion::{Making, TerrainErosion};
use crate::workers::{self, Job, Lane, Progress};
use crate::{lost, threads};
use belvedere_internal::model::inputs::BUILT_IN_MASKS;
use belvedere_internal::model::layer::Layer;
use belvedere_internal::model::map_names::{MapNames, MapReference};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::terrain::{Map, Terrain};
use godot::global::Error;
use godot::prelude::*;

pub type Eroding = Job<Option<(Layer, Making)>>;

fn wrap((layer, making): (Layer, Making)) -> Gd<TerrainEditLayer> {
    let mut made = TerrainEditLayer::with("Erosion", TerrainEditLayer::KIND_EROSION, layer);
    made.bind_mut().making = Some(making);
    made
}

#[godot_api(secondary)]
impl TerrainGenerator {
    /// Erodes the natural ground as the properties describe it now, and waits. Returns the result as a new layer,
    /// not yet in [member edit_layers], or null after an error. Once added, it also gives the maps `flow` and
    /// `sediment`. With a `layer_count`, only that many of the layers count, from the bottom.
    #[func]
    fn erode(
        &mut self,
        erosion: Option<Gd<TerrainErosion>>,
        #[opt(default = -1)] layer_count: i32,
    ) -> Option<Gd<TerrainEditLayer>> {
        let work = self.erosion_work(erosion, layer_count).map_err(|message| godot_error!("{message}")).ok()?;
        workers::run(|| work(&Monitor::default())).map(wrap)
    }

    /// Like [method erode], in the background: [signal eroded] gives the layer. It replaces one that is running.
    #[func]
    fn erode_async(&mut self, erosion: Option<Gd<TerrainErosion>>, #[opt(default = -1)] layer_count: i32) -> Error {
        let Ok(work) = self.erosion_work(erosion, layer_count).map_err(|message| godot_error!("{message}")) else {
            return Error::ERR_INVALID_PARAMETER;
        };
        self.runtime.erosion = Some(Job::start(Lane::Tools, work));
        self.start_ticking();
        Error::OK
    }

    /// Makes one of [member edit_layers] again with the settings that it remembers, on the ground that now lies under it,
    /// and waits. It keeps its place, its name and its alphas.
    #[func]
    fn erode_again(&mut self, layer: Option<Gd<TerrainEditLayer>>) -> Error {
        let refuse = |message: &str| {
            godot_error!("{message}");
            Error::ERR_INVALID_PARAMETER
        };
        let Some((index, mut layer)) = self.index_of_layer(layer.as_ref()).zip(layer) else {
            return refuse("That layer is not in edit_layers, so nothing was eroded. Pass one that is.");
        };
        let Some(settings) = layer.bind().get_erosion() else {
            return refuse("That layer remembers no erosion, so nothing was eroded. Pass one that erode() made.");
        };
        if let Some(refusal) = layer.bind().refusal(None) {
            return refuse(&refusal);
        }
        let work = match self.erosion_work(Some(settings), index as i32) {
            Ok(work) => work,
            Err(message) => return refuse(&message),
        };
        let Some((eroded, making)) = workers::run(|| work(&Monitor::default())) else { return Error::FAILED };
        let mut layer = layer.bind_mut();
        layer.contents.change(|contents| *contents = eroded);
        layer.making = Some(making);
        Error::OK
    }

    /// Whether the ground under an erosion layer, as of the last build, is not what that was made on.
    #[func]
    fn is_erosion_stale(&self, layer: Option<Gd<TerrainEditLayer>>) -> bool {
        self.index_of_layer(layer.as_ref())
            .zip(self.terrain())
            .is_some_and(|(index, built)| built.is_erosion_stale(index))
    }

    /// Stops [method erode_async].
    #[func]
    fn cancel_erosion(&mut self) {
        if self.runtime.erosion.take().is_some() {
            self.runtime.events.push(Event::Eroded(None));
        }
    }

    /// Whether [method erode_async] is running.
    #[func]
    fn is_eroding(&self) -> bool {
        self.runtime.erosion.is_some()
    }
}

impl TerrainGenerator {
    fn index_of_layer(&self, layer: Option<&Gd<TerrainEditLayer>>) -> Option<usize> {
        self.edit_layers.iter_shared().position(|listed| listed.is_some() && listed.as_ref() == layer)
    }

    /// Returns how many of the edits that a build has come from the lowest layers. A negative count is all of them.
    pub(crate) fn edits_in_layers(&self, layer_count: i32) -> usize {
        let layers = self.edit_layers.iter_shared().take(layer_count as usize).flatten();
        layers.filter(|layer| !lost::is_lost(layer.upcast_ref()) && layer.bind().edit_now().is_some()).count()
    }

    fn erosion_work(
        &mut self,
        settings: Option<Gd<TerrainErosion>>,
        layer_count: i32,
    ) -> Result<impl FnOnce(&Monitor) -> Option<(Layer, Making)> + Send + use<>, String> {
        if let Some(refusal) = threads::refusal(&self.base(), "erode") {
            return Err(refusal);
        }
        let settings = settings.ok_or("There is nothing to erode with. Pass a TerrainErosion.")?;
        let mut erosion = settings.bind().read();
        let mut making = settings.bind().making();
        let Snapshot { mut inputs, map_names, .. } = self.snapshot();
        inputs.edits.truncate(self.edits_in_layers(layer_count));
        inputs.eroded_layers.clear();
        let mask = mask_of(&settings.bind(), &map_names);
        let painted = inputs.controls.masks.iter().filter(|mask| !mask.is_vacant());
        let names: Vec<_> = painted.map(|mask| mask.name.as_str()).chain(BUILT_IN_MASKS).collect();
        if !mask.is_empty() && !names.contains(&mask.as_str()) {
            return Err(format!("There is no mask \"{mask}\" to erode under. Use one of: {}.", names.join(", ")));
        }
        if let Some((_, message)) = pipeline::refusal(&inputs, self.runtime.view.as_deref()) {
            return Err(message);
        }
        for found in erosion.repair().iter() {
            godot_warn!("{}", found.message);
        }
        let known = self.shared_terrain();
        Ok(move |monitor: &Monitor| {
            let terrain = Terrain::build(inputs, known.as_deref(), &Monitor::default()).ok()?;
            let mask = terrain.map_named(&format!("mask:{mask}")).filter(|_| !mask.is_empty());
            making.stamp = terrain.natural_stamp();
            Some((erosion.run(&terrain, mask.as_ref(), monitor).ok()?.layer, making))
        })
    }

    pub(super) fn collect_erosion(&mut self) {
        let Some(job) = &self.runtime.erosion else { return };
        let layer = match job.poll() {
            Progress::Running => return self.runtime.events.push(Event::ErosionProgress(job.monitor.fraction())),
            Progress::Done(layer) => layer,
            Progress::Failed => None,
        };
        self.runtime.erosion = None;
        self.runtime.events.push(Event::Eroded(layer.map(wrap)));
    }

    /// Returns the map of the built terrain that some settings erode under, if they name one that it has.
    pub fn erosion_mask(&self, settings: &TerrainErosion) -> Option<Map> {
        let mask = Some(mask_of(settings, &self.runtime.built.as_ref()?.map_names)).filter(|mask| !mask.is_empty())?;
        self.terrain()?.map_named(&format!("mask:{mask}"))
    }
}

/// Returns the name that the settings' mask has now. They may give it with the prefix of its map, or by a former name.
fn mask_of(settings: &TerrainErosion, map_names: &MapNames) -> String {
    let written = settings.mask.to_string();
    let map = format!("mask:{}", written.strip_prefix("mask:").unwrap_or(&written));
    MapReference::default().follow(&map, map_names).split_off("mask:".len())
}
