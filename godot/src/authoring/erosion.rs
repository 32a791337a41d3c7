//! The erosion dialog's preview.

use super::TerrainAuthoring;
use crate::erosion::TerrainErosion;
use crate::generator::TerrainGenerator;
use crate::images::image;
use crate::workers;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainAuthoring {
    /// Internal: the ground under the lowest layers, shaded from above, before and after a coarse erosion. Empty before
    /// the first build.
    #[func]
    fn _preview_erosion(
        terrain: Option<Gd<TerrainGenerator>>,
        erosion: Option<Gd<TerrainErosion>>,
        layer_count: i32,
    ) -> Array<Gd<Image>> {
        let Some((terrain, settings)) = terrain.zip(erosion) else { return Array::new() };
        let Some(built) = terrain.bind().shared_terrain() else { return Array::new() };
        let edit_count = terrain.bind().edits_in_layers(layer_count);
        let mask = terrain.bind().erosion_mask(&settings.bind());
        let mut erosion = settings.bind().read();
        erosion.repair();
        let (size, shades) = workers::run(|| erosion.preview(&built, edit_count, mask.as_ref()));
        shades.iter().filter_map(|shades| image(size, Format::L8, false, shades)).collect()
    }
}
