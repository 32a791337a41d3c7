//! The control maps that artists paint or assign, and the biomes, masks, channels and textures that they select.

use super::inputs::HEIGHTS;
use super::profile::Profile;
use crate::grid::Raster;
use crate::setting::Setting;

pub const MAX_BIOMES: usize = 256;
pub const MAX_MASKS: usize = 32;
pub const MAX_TEXTURES: usize = 16;
/// Slope limits are stored in hundredths of a degree. This one means that there is none.
pub const NO_LIMIT: u16 = 9000;

pub const BLEND_DISTANCE: Setting =
    Setting::new("biome_blend_distance", 32.0, [0.0, 2000.0]).slider(0.0, 200.0, 0.5).unit("m");
pub const BIOME_SCALE: Setting = Setting::new("height_scale", 1.0, [-100.0, 100.0]).slider(0.0, 4.0, 0.01);
pub const BIOME_OFFSET: Setting = Setting::new("height_offset", 0.0, HEIGHTS).slider(-100.0, 100.0, 0.1).unit("m");
pub const MASK_OFFSET: Setting = Setting::new("mask_height_offsets", 0.0, HEIGHTS);
pub const CARVE_DEPTH: Setting = Setting::new("paint_carve_depth", 0.0, HEIGHTS).slider(-5.0, 5.0, 0.01).unit("m");

/// A biome id, a second id, and the second's share in 255ths.
pub type BiomePixel = [u8; 3];

/// One control map of any kind.
#[derive(Clone, Debug, PartialEq)]
pub enum ControlMap {
    Biome(Raster<BiomePixel>),
    SlopeLimit(Raster<u16>),
    Mask(Raster<u8>),
    Channel(Raster<u16>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    Biome,
    SlopeLimit,
    Mask,
    Channel,
}

/// Evaluates an expression for the raster inside a [`ControlMap`], whatever its pixel type.
macro_rules! with_raster {
    ($map:expr, $raster:ident => $body:expr) => {
        match $map {
            ControlMap::Biome($raster) => $body,
            ControlMap::SlopeLimit($raster) => $body,
            ControlMap::Mask($raster) => $body,
            ControlMap::Channel($raster) => $body,
        }
    };
}
pub(crate) use with_raster;

#[derive(Clone, Debug, PartialEq)]
pub struct Biome {
    /// sRGB.
    pub color: [u8; 3],
    pub shape: BiomeShape,
}

/// What a biome does to the ground. The default does nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct BiomeShape {
    /// Replaces the shared profile.
    pub profile: Option<Profile>,
    /// Multiplies the height above `min_height`.
    pub scale: f32,
    /// Metres.
    pub offset: f32,
}

impl Default for BiomeShape {
    fn default() -> Self {
        Self { profile: None, scale: BIOME_SCALE.initial(), offset: BIOME_OFFSET.initial() }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mask {
    pub name: String,
    /// Zero everywhere when absent.
    pub raster: Option<Raster<u8>>,
    /// Metres added to the ground where the mask is full.
    pub height_offset: f32,
}

/// Returns what a mask with no name of its own is called.
pub fn default_mask_name(index: usize) -> String {
    format!("mask_{index}")
}

impl Mask {
    /// A removed mask leaves its place empty, so that the others keep their indexes.
    pub fn is_vacant(&self) -> bool {
        self.name.is_empty() && self.raster.is_none()
    }
}

/// Whole numbers for a game's own use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Channel {
    pub name: String,
    /// Zero everywhere when absent.
    pub raster: Option<Raster<u16>>,
}

/// Where one texture goes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextureSlot {
    /// It appears by itself in these biomes, or with none in any.
    pub biomes: Vec<i32>,
    /// And in proportion to this map, if one is named.
    pub map: String,
    /// Absent when unpainted or hidden.
    pub paint: Option<Raster<u8>>,
    /// Metres that the ground is lowered under full paint.
    pub carve_depth: f32,
    /// What edit layers call its paint on caves. 0 when it has none, or that is hidden.
    pub cave_paint_id: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Controls {
    /// Biome 0 everywhere when absent.
    pub biome_map: Option<Raster<BiomePixel>>,
    pub slope_limit_map: Option<Raster<u16>>,
    pub masks: Vec<Mask>,
    /// By id. An id with no entry is neutral.
    pub biomes: Vec<Option<Biome>>,
    /// The width in metres over which one biome's ground turns into the next one's.
    pub blend_distance: f32,
    pub profile: Option<Profile>,
    pub channels: Vec<Channel>,
    pub textures: Vec<TextureSlot>,
    /// Where painted textures have been handed back to the automatic ones.
    pub restored: Option<Raster<u8>>,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            biome_map: None,
            slope_limit_map: None,
            masks: Vec::new(),
            biomes: Vec::new(),
            blend_distance: BLEND_DISTANCE.initial(),
            channels: Vec::new(),
            textures: Vec::new(),
            restored: None,
            profile: None,
        }
    }
}

impl Controls {
    pub fn biome(&self, id: u8) -> Option<&Biome> {
        self.biomes.get(usize::from(id))?.as_ref()
    }

    /// The colour of every id.
    pub fn palette(&self) -> Palette {
        Palette(std::array::from_fn(|id| self.biome(id as u8).map_or(default_color(id as u8), |biome| biome.color)))
    }
}

#[derive(Clone, PartialEq)]
pub struct Palette([[u8; 3]; MAX_BIOMES]);

impl Palette {
    /// Opaque sRGB.
    #[inline]
    pub fn color(&self, [id, second, share]: BiomePixel) -> [u8; 4] {
        let a = self.0[usize::from(id)];
        let b = self.0[usize::from(second)];
        let share = u32::from(share);
        let blend = |i: usize| ((u32::from(a[i]) * (255 - share) + u32::from(b[i]) * share + 127) / 255) as u8;
        [blend(0), blend(1), blend(2), 255]
    }
}

/// The sRGB colour of an id that has no biome, and of a new biome.
pub fn default_color(id: u8) -> [u8; 3] {
    const LANDSCAPE: [[u8; 3]; 8] = [
        [104, 138, 70],
        [46, 94, 58],
        [196, 172, 112],
        [134, 128, 124],
        [232, 236, 240],
        [158, 96, 66],
        [76, 128, 140],
        [138, 104, 146],
    ];
    let scrambled = crate::math::mix(id.into()).to_le_bytes();
    LANDSCAPE.get(usize::from(id)).copied().unwrap_or([0, 1, 2].map(|i| 56 + (u32::from(scrambled[i]) * 5 / 8) as u8))
}
