//! The `TerrainLandscape` resource.

use crate::hints::slider;
use belvedere_internal::model::landscape::{self, Landscape, RangeShape, Relief};
use godot::prelude::*;

/// A kind of country: ranges with branching ridges, valleys that drain, crags and scree.
///
/// As [member TerrainGenerator.landscape] it replaces the noise, and the terrain's seed picks the place. Its main valleys
/// lie at [member TerrainGenerator.min_height], and its high peaks near [member TerrainGenerator.max_height]. With a
/// [member TerrainGenerator.base_heightmap] it gives only its fine relief. `addons/belvedere/landscapes` has four.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct TerrainLandscape {
    /// About how far it is from a main valley to the middle of the range beside it. Every feature is in proportion.
    /// Slopes look natural while the terrain's heights span no more than a quarter of this.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::RANGE_WIDTH))]
    #[init(val = landscape::RANGE_WIDTH.default)]
    range_width: f64,
    /// 0 gives gorges, and 1 broad plains between the ranges.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::VALLEY_WIDTH))]
    #[init(val = landscape::VALLEY_WIDTH.default)]
    valley_width: f64,
    /// 0 gives rounded hills, and 1 steep peaks and sharp crests.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::SHARPNESS))]
    #[init(val = landscape::SHARPNESS.default)]
    sharpness: f64,
    /// 0 gives great even faces, and 1 many side valleys.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::BRANCHING))]
    #[init(val = landscape::BRANCHING.default)]
    branching: f64,
    /// How much of the high ground is planed off. At 1 the valleys are canyons in a plain.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::PLATEAU))]
    #[init(val = landscape::PLATEAU.default)]
    plateau: f64,
    /// How much scree and how many fans lie at the feet of slopes.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::SCREE))]
    #[init(val = landscape::SCREE.default)]
    scree: f64,
    /// How far a sea reaches in from +Z, with cliffs and inlets. Its shore is at the terrain's `min_height`. 0 is none.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::COAST))]
    #[init(val = landscape::COAST.default)]
    coast: f64,

    /// How deeply running water has cut the slopes.
    #[export_group(name = "Fine Relief")]
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::GULLIES))]
    #[init(val = landscape::GULLIES.default)]
    gullies: f64,
    /// How much steep ground is broken rock.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::CRAGS))]
    #[init(val = landscape::CRAGS.default)]
    crags: f64,
    /// How strongly beds of rock show as benches and cliffs. Above 0.5 they begin to lie level, and to show everywhere.
    #[export]
    #[var(hint = RANGE, hint_string = slider(landscape::LEDGES))]
    #[init(val = landscape::LEDGES.default)]
    ledges: f64,
    base: Base<Resource>,
}

impl TerrainLandscape {
    pub fn read(&self) -> Landscape {
        Landscape {
            range_width: self.range_width as f32,
            ranges: RangeShape {
                valley_width: self.valley_width as f32,
                sharpness: self.sharpness as f32,
                branching: self.branching as f32,
                plateau: self.plateau as f32,
                scree: self.scree as f32,
            },
            coast: self.coast as f32,
            relief: Relief { gullies: self.gullies as f32, crags: self.crags as f32, ledges: self.ledges as f32 },
        }
    }
}
