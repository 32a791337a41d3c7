//! What a terrain is made from.

use super::diagnostic::{Diagnostic, released};
use super::{Convert, convert_lists, released_struct};
use belvedere_internal::glam::{DVec2, DVec3, IVec2, Vec2};
use belvedere_internal::grid::{Lattice, Raster};
use belvedere_internal::model::controls::Controls;
use belvedere_internal::model::island::Island;
use belvedere_internal::model::layer::Edit;
use belvedere_internal::model::rail::{self, ForcedSpan, Knot, TunnelShape};
use belvedere_internal::model::{inputs, station};
use belvedere_internal::noise::Noise;

released_struct! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Inputs from inputs::Inputs {
        /// Samples along X and Z.
        pub resolution: IVec2,
        /// Metres between samples.
        pub cell_size: f32,
        /// The heights that base 0 and base 1 map to.
        pub min_height: f32,
        pub max_height: f32,
        pub noise: Noise,
        /// Replaces the noise. Nominally 0..1.
        pub heightmap: Option<Raster<f32>>,
        pub island: Option<Island>,
        pub sea_level: f32,
        pub controls: Controls,
        /// Bottom first.
        pub edits: Vec<Edit>,
        /// The height of a terrace in metres, or 0.
        pub height_step: f32,
        /// 90 is no limit.
        pub max_slope_degrees: f32,
        /// How much of an over-steep slope is mended by cutting rather than filling.
        pub slope_cut_share: f32,
        /// In order of precedence.
        pub rails: Vec<Rail>,
        /// In order of precedence.
        pub stations: Vec<Station>,
    }
}

released_struct! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Rail from rail::Rail {
        /// The caller's number for it, which diagnostics and queries give back.
        pub index: usize,
        pub name: String,
        pub groups: Vec<String>,
        pub knots: Vec<Knot>,
        pub closed: bool,
        /// Rails with the same non-empty name are stubs of one line, which takes the first one's settings.
        pub line: String,
        pub settings: RailSettings,
        /// Where two overlap, the later counts.
        pub forced_spans: Vec<ForcedSpan>,
    }
}

released_struct! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct RailSettings from rail::RailSettings {
        /// Metres from the line to untouched land.
        pub influence_radius: f32,
        /// Below 1 the ground only moves part of the way to the bed.
        pub strength: f32,
        pub bed_width: f32,
        /// Rise over run.
        pub max_grade: f32,
        /// Fits the line to the land instead of using the curve's heights.
        pub follows_terrain: bool,
        pub fill_gaps: bool,
        /// Of straight cut and fill faces. 0 gives a rounded blend.
        pub side_slope_degrees: f32,
        /// The line tunnels where the land is more than this many metres above it. 0 is never.
        pub tunnel_depth: f32,
        /// The line is a bridge where it is more than this above the land, and over other lines. 0 is never.
        pub bridge_height: f32,
        pub tunnel: TunnelShape,
    }
}

released_struct! {
    #[derive(Clone, Debug, PartialEq)]
    pub struct Station from station::Station {
        /// The caller's number for it, which diagnostics give back.
        pub index: usize,
        pub name: String,
        pub groups: Vec<String>,
        pub position: DVec3,
        /// The station's own X axis in plan. Zero stands for the terrain's.
        pub axis: DVec2,
        pub settings: StationSettings,
    }
}

released_struct! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct StationSettings from station::StationSettings {
        /// Of a round platform, in metres.
        pub radius: f32,
        /// Added to the station's height.
        pub flatten_height: f32,
        /// Metres from the platform's edge to untouched land.
        pub blend_distance: f32,
        /// How far from the station `mask:platform` reaches, when that is beyond the platform.
        pub yard_radius: f32,
        /// Of a rectangular platform, along the station's own X and Z. Zero is round.
        pub size: Vec2,
        /// Takes the height from the natural ground instead of from the station.
        pub on_ground: bool,
        /// Lines are level with a stop. A lookout gives way to them.
        pub is_stop: bool,
    }
}

convert_lists!(Rail, rail::Rail);
convert_lists!(Station, station::Station);

impl Inputs {
    pub fn lattice(&self) -> Lattice {
        Lattice::centred(self.resolution, DVec2::splat(self.cell_size.into()))
    }

    /// Replaces or drops whatever cannot be used, and says so. Afterwards every number is finite and in range.
    pub fn repair(&mut self) -> Vec<Diagnostic> {
        let mut current: inputs::Inputs = std::mem::take(self).convert();
        let found = current.repair();
        *self = current.convert();
        released(&found)
    }
}
