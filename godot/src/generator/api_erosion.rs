//! `TerrainGenerator`'s methods that erode it.

use super::runtime::Event;
use super::scene::Snapshot;
use super::{TerrainGenerator, pipeline};
use crate::edit_layer::TerrainEditLayer;
use crate::erosion::TerrainErosion;
use crate::threads;
use crate::workers::{self, Job, Lane, Progress};
use belvedere_internal::model::inputs::BUILT_IN_MASKS;
use belvedere_internal::model::layer::Layer;
use belvedere_internal::model::map_names::MapReference;
use belvedere_internal::monitor::Monitor;
use belvedere_internal::terrain::Terrain;
use godot::global::Error;
use godot::prelude::*;

pub type Eroding = Job<Option<Layer>>;

fn wrap(layer: Layer) -> Gd<TerrainEditLayer> {
    TerrainEditLayer::with("Erosion", TerrainEditLayer::KIND_EROSION, layer)
}

#[godot_api(secondary)]
impl TerrainGenerator {
    /// Erodes the natural ground as the properties describe it now, and waits. Returns the result as a new layer,
    /// not yet in [member edit_layers], or null after an error. Once added, it also gives the maps `flow` and
    /// `sediment`.
    #[func]
    fn erode(&mut self, erosion: Option<Gd<TerrainErosion>>) -> Option<Gd<TerrainEditLayer>> {
        let work = self.erosion_work(erosion).map_err(|message| godot_error!("{message}")).ok()?;
        workers::run(|| work(&Monitor::default())).map(wrap)
    }

    /// Like [method erode], in the background: [signal eroded] gives the layer. It replaces one that is running.
    #[func]
    fn erode_async(&mut self, erosion: Option<Gd<TerrainErosion>>) -> Error {
        let Ok(work) = self.erosion_work(erosion).map_err(|message| godot_error!("{message}")) else {
            return Error::ERR_INVALID_PARAMETER;
        };
        self.runtime.erosion = Some(Job::start(Lane::Tools, work));
        self.start_ticking();
        Error::OK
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
    fn erosion_work(
        &mut self,
        settings: Option<Gd<TerrainErosion>>,
    ) -> Result<impl FnOnce(&Monitor) -> Option<Layer> + Send + use<>, String> {
        if let Some(refusal) = threads::refusal(&self.base(), "erode") {
            return Err(refusal);
        }
        let settings = settings.ok_or("There is nothing to erode with. Pass a TerrainErosion.")?;
        let mut erosion = settings.bind().read();
        let Snapshot { inputs, map_names, .. } = self.snapshot();
        let written = settings.bind().mask.to_string();
        let map = format!("mask:{}", written.strip_prefix("mask:").unwrap_or(&written));
        let mask = MapReference::default().follow(&map, &map_names).split_off("mask:".len());
        let names: Vec<_> = inputs
            .controls
            .masks
            .iter()
            .filter(|mask| !mask.is_vacant())
            .map(|mask| mask.name.as_str())
            .chain(BUILT_IN_MASKS)
            .collect();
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
            Some(erosion.run(&terrain, mask.as_ref(), monitor).ok()?.layer)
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
}
