//! `TerrainGenerator`'s questions about how the ground looks.

use super::TerrainGenerator;
use super::api_maps::{clipped, stepped};
use super::api_queries::ask;
use crate::scatter_rule::TerrainScatterRule;
use crate::{images, threads, workers};
use belvedere_internal::query::textures::strongest;
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainGenerator {
    /// The slot in [member TerrainControlLayers.textures] that is drawn most strongly at a position, for footsteps and
    /// tyres. It looks at the wall or the roof of a cave that the position touches, or at a cave's floor under it, or
    /// else at the heightfield above or below. The ground textures of line styles are numbered after the terrain's own.
    /// -1 with no textures, outside the terrain, and in a hole.
    #[func(gd_self)]
    fn get_texture_index(this: Gd<Self>, position: Vector3) -> i32 {
        let slot =
            ask(&this, position, |terrain, frame, _| strongest(&terrain.texture_weights(frame.local(position))?));
        slot.map_or(-1, |slot| slot as i32)
    }

    /// The share that each slot is drawn with where [method get_texture_index] looks. They add up to 1. It is empty
    /// where that gives -1.
    #[func(gd_self)]
    fn get_texture_weights(this: Gd<Self>, position: Vector3) -> PackedFloat32Array {
        let weights = ask(&this, position, |terrain, frame, _| {
            let count = terrain.inputs().controls.textures.len();
            Some(PackedFloat32Array::from(&terrain.texture_weights(frame.local(position))?[..count]))
        });
        weights.unwrap_or_default()
    }

    /// The colour that [constant TerrainControlPainter.MODE_TINT] has left at a position, with the painted wetness as its
    /// alpha. Where nothing is painted it is white, with an alpha of 0.
    #[func(gd_self)]
    fn get_tint(this: Gd<Self>, position: Vector3) -> Color {
        let tint = ask(&this, position, |terrain, _, at| at.is_finite().then(|| terrain.tint_at(at).to_array()));
        let [red, green, blue, wetness] = tint.unwrap_or([1.0, 1.0, 1.0, 0.0]);
        Color::from_rgba(red, green, blue, wetness)
    }

    /// The ground's colour without light, as an sRGB image with the region and the step of [method get_map]. It blends
    /// the mean colours of the textures, or with none the biomes' colours, with the tint, the wetness and the variation.
    #[func]
    fn get_color_map(
        &mut self,
        #[opt(default = Rect2i::default())] region: Rect2i,
        #[opt(default = 1)] step: i32,
    ) -> Option<Gd<Image>> {
        if threads::refuses(&self.base(), "get_color_map") {
            return None;
        }
        let (rect, step) = stepped(clipped(self.built()?, region)?, step);
        let coloring = self.finished_coloring();
        let terrain = self.built()?;
        let colors = workers::run(|| terrain.colors(&coloring, rect, step));
        images::image(rect.size(), Format::RGBA8, false, colors.as_flattened())
    }

    /// Internal: shows where a rule allows anything, in place of any overlay. Null takes that away.
    #[func]
    fn _preview_rule(&mut self, rule: Option<Gd<TerrainScatterRule>>) {
        self.runtime.previewed_rule = rule;
    }
}
