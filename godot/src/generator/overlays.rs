//! The table of overlays, and their constants. The shader, the `biome_preview_mode` property and the editor's legend
//! all read it.

use super::TerrainGenerator;
use super::TerrainGenerator as Terrain;
use godot::classes::ShaderMaterial;
use godot::prelude::*;

pub struct Overlay {
    pub mode: i32,
    /// Among the choices of the property, and over the legend.
    name: &'static str,
    title: &'static str,
    pub style: Style,
}

pub enum Style {
    Biomes,
    Mask,
    Channel,
    Contours,
    /// Where a rule allows anything.
    Rule,
    /// The slope of the normals that the ground is lit by, which are finer than a map.
    Steepness(Ramp),
    Map(&'static str, Ramp),
}

pub struct Ramp {
    /// sRGB, at even steps.
    colors: [[f32; 3]; 5],
    /// The values at its two ends.
    range: [f32; 2],
    /// Under its start, its middle and its end in the legend.
    labels: [&'static str; 3],
    opacity: f32,
    /// The magnitudes at which it is invisible and at which it is full, if it fades.
    fade: Option<[f32; 2]>,
    /// A line is drawn at each multiple of this.
    line_step: Option<f32>,
}

const STEEPNESS: Ramp = Ramp {
    colors: [[0.2, 0.45, 0.75], [0.25, 0.7, 0.55], [0.95, 0.88, 0.3], [0.92, 0.5, 0.18], [0.7, 0.12, 0.2]],
    range: [0.0, 60.0],
    labels: ["0°", "30°", "60°"],
    opacity: 0.85,
    fade: None,
    line_step: None,
};
const NEARNESS: Ramp = Ramp {
    colors: [[1.0, 0.92, 0.4], [0.95, 0.55, 0.25], [0.75, 0.25, 0.45], [0.4, 0.18, 0.55], [0.12, 0.12, 0.3]],
    range: [0.0, 200.0],
    labels: ["0", "100", "200 m"],
    line_step: Some(25.0),
    ..STEEPNESS
};
const EARTHWORKS: Ramp = Ramp {
    colors: [[0.7, 0.1, 0.12], [0.95, 0.55, 0.4], [0.9, 0.9, 0.9], [0.45, 0.7, 0.92], [0.12, 0.3, 0.7]],
    range: [-10.0, 10.0],
    labels: ["Cut 10", "0", "Fill 10 m"],
    opacity: 0.9,
    fade: Some([0.02, 0.4]),
    line_step: None,
};
const LIMITS: Ramp = Ramp { fade: Some([90.0, 75.0]), ..STEEPNESS };

const fn row(mode: i32, name: &'static str, title: &'static str, style: Style) -> Overlay {
    Overlay { mode, name, title, style }
}

/// In the order of their modes.
const OVERLAYS: &[Overlay] = &[
    row(Terrain::PREVIEW_BIOME, "Biome", "Biomes", Style::Biomes),
    row(Terrain::PREVIEW_SLOPE, "Slope", "Slope", Style::Steepness(STEEPNESS)),
    row(Terrain::PREVIEW_MASK_INDEX, "Mask Index", "Mask", Style::Mask),
    row(Terrain::PREVIEW_SLOPE_LIMIT, "Slope Limit", "Slope limit", Style::Map("slope_limit", LIMITS)),
    row(Terrain::PREVIEW_RAIL_DISTANCE, "Rail Distance", "Rail distance", Style::Map("rail_distance", NEARNESS)),
    row(
        Terrain::PREVIEW_STATION_DISTANCE,
        "Station Distance",
        "Station distance",
        Style::Map("station_distance", NEARNESS),
    ),
    row(Terrain::PREVIEW_CUT_FILL, "Cut and Fill", "Cut and fill", Style::Map("cut_fill", EARTHWORKS)),
    row(Terrain::PREVIEW_CONTOURS, "Contours", "Contours every 2 m, heavy every 10 m", Style::Contours),
    row(Terrain::PREVIEW_CHANNEL, "Channel", "Channel", Style::Channel),
];

#[godot_api(secondary)]
impl TerrainGenerator {
    /// No overlay.
    #[constant]
    pub const PREVIEW_NONE: i32 = 0;
    /// The biome colours, with their borders.
    #[constant]
    pub const PREVIEW_BIOME: i32 = 1;
    /// How steep the ground is.
    #[constant]
    pub const PREVIEW_SLOPE: i32 = 2;
    /// The mask chosen by [member preview_mask_index].
    #[constant]
    pub const PREVIEW_MASK_INDEX: i32 = 3;
    /// The slope limit in force.
    #[constant]
    pub const PREVIEW_SLOPE_LIMIT: i32 = 4;
    /// The distance to the nearest line.
    #[constant]
    pub const PREVIEW_RAIL_DISTANCE: i32 = 5;
    /// The distance to the nearest station.
    #[constant]
    pub const PREVIEW_STATION_DISTANCE: i32 = 6;
    /// How far the ground is below or above the natural ground.
    #[constant]
    pub const PREVIEW_CUT_FILL: i32 = 7;
    /// Contour lines.
    #[constant]
    pub const PREVIEW_CONTOURS: i32 = 8;
    /// The channel chosen by [member preview_mask_index], in its palette's colours.
    #[constant]
    pub const PREVIEW_CHANNEL: i32 = 9;

    /// Internal: describes an overlay to the editor's legend, as `{title, style}`, and for a ramp `colors` and `labels`.
    #[func]
    fn _describe_overlay(mode: i32) -> VarDictionary {
        let Some(overlay) = Overlay::of_mode(mode) else { return VarDictionary::new() };
        let mut description = vdict! { "title" => overlay.title, "style" => overlay.style.name() };
        if let Some(ramp) = overlay.style.ramp() {
            let colors: PackedColorArray =
                ramp.colors.iter().map(|&[red, green, blue]| Color::from_rgb(red, green, blue)).collect();
            description.set("colors", &colors);
            description.set("labels", &ramp.labels.into_iter().map(GString::from).collect::<PackedStringArray>());
        }
        description
    }
}

/// Returns the choices of the `biome_preview_mode` property.
pub fn mode_names() -> GString {
    let names: Vec<_> = ["None"].into_iter().chain(OVERLAYS.iter().map(|overlay| overlay.name)).collect();
    GString::from(&names.join(","))
}

impl Overlay {
    /// It has no mode, since only the editor shows it.
    pub const OF_RULE: Self = row(-1, "Rule", "Rule", Style::Rule);

    pub fn of_mode(mode: i32) -> Option<&'static Self> {
        OVERLAYS.iter().find(|overlay| overlay.mode == mode)
    }

    /// Sets the uniforms of `overlay.gdshader`, which has a switch for each style.
    pub fn bind(&self, material: &mut ShaderMaterial) {
        let mut set = |name: &str, value: Variant| material.set_shader_parameter(name, &value);
        for overlay in OVERLAYS.iter().chain([&Self::OF_RULE]) {
            set(&format!("shows_{}", overlay.style.name()), (overlay.style.name() == self.style.name()).to_variant());
        }
        let Some(ramp) = self.style.ramp() else { return };
        set(
            "ramp_colors",
            ramp.colors.into_iter().map(Vector3::from_array).collect::<PackedVector3Array>().to_variant(),
        );
        set("ramp_range", Vector2::from_array(ramp.range).to_variant());
        set("ramp_opacity", ramp.opacity.to_variant());
        // Every magnitude is past the end of a fade that lies below zero.
        set("ramp_fade", Vector2::from_array(ramp.fade.unwrap_or([-2.0, -1.0])).to_variant());
        set("ramp_line_step", ramp.line_step.unwrap_or(0.0).to_variant());
    }
}

impl Style {
    fn name(&self) -> &'static str {
        match self {
            Self::Biomes => "biomes",
            Self::Mask => "mask",
            Self::Channel => "channel",
            Self::Contours => "contours",
            Self::Rule => "rule",
            Self::Steepness(_) => "steepness",
            Self::Map(..) => "map",
        }
    }

    fn ramp(&self) -> Option<&Ramp> {
        if let Self::Steepness(ramp) | Self::Map(_, ramp) = self { Some(ramp) } else { None }
    }
}
