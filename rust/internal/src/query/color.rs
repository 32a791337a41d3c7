//! The ground's blended colour, and the pattern by which it varies. The shaders draw the same, from the same pattern.

use super::block::Block;
use super::in_blocks;
use super::textures::Weights;
use crate::grid::Rect;
use crate::math::{clamp, lerp, mix, smoothstep, split};
use crate::model::dressing::WETNESS;
use crate::terrain::Terrain;
use glam::{DVec2, Mat2, Vec2, Vec3, Vec4, Vec4Swizzles};
use std::array::from_fn;
use std::sync::LazyLock;

/// Texels along the side of the pattern.
pub const PATTERN_SIDE: usize = 256;
/// The pattern's largest patches are this share of its side.
const PATTERN_CELLS: u32 = 8;
/// The pattern is laid twice. The second is this many times finer, and is turned.
const FINER: Mat2 = Mat2::from_cols(Vec2::new(5.9, 4.4), Vec2::new(-4.4, 5.9));
/// What the pattern's second channel does to linear red, green and blue, from lush to parched.
const PARCHING: Vec3 = Vec3::new(1.0, 0.35, -0.15);
/// Ground that is wet through keeps this share of its linear colour.
const WET_LIGHT: f32 = 0.42;

/// Four noises that tile, each from 0 to 255 around 128, row after row.
pub static PATTERN: LazyLock<Vec<[u8; 4]>> = LazyLock::new(|| {
    let texel = |index: usize| {
        let at = Vec2::new((index % PATTERN_SIDE) as f32, (index / PATTERN_SIDE) as f32) / PATTERN_SIDE as f32;
        from_fn(|channel| (clamp(0.5 + tiling_noise(channel as u32, at), 0.0, 1.0) * 255.0 + 0.5) as u8)
    };
    (0..PATTERN_SIDE * PATTERN_SIDE).map(texel).collect()
});

/// Returns octaves of value noise over the unit square, within about a half of zero.
fn tiling_noise(seed: u32, at: Vec2) -> f32 {
    const AMPLITUDES: [f32; 5] = [0.44, 0.33, 0.24, 0.17, 0.11];
    let of_octave = |(octave, amplitude): (u32, f32)| {
        let cells = PATTERN_CELLS << octave;
        // Each octave is shifted, or all their lattice lines would coincide.
        let [(column, across), (row, down)] = (at * cells as f32 + 0.37 * (octave + seed) as f32).to_array().map(split);
        let corner = |x: i32, z: i32| {
            let cell = (column + x) as u32 % cells + (row + z) as u32 % cells * cells;
            mix(cell ^ mix(seed * 16 + octave + 1)) as f32 / u32::MAX as f32 - 0.5
        };
        let [near, far] = [0, 1].map(|z| lerp(corner(0, z), corner(1, z), smoothstep(across)));
        lerp(near, far, smoothstep(down)) * amplitude
    };
    (0..).zip(AMPLITUDES).map(of_octave).sum()
}

/// Reads the pattern as a sampler does, less a half.
fn pattern_at(uv: Vec2) -> Vec4 {
    let [(column, across), (row, down)] = (uv.fract_gl() * PATTERN_SIDE as f32 - 0.5).to_array().map(split);
    let texel = |x: i32, z: i32| {
        let [x, z] = [column + x, row + z].map(|index| index.rem_euclid(PATTERN_SIDE as i32) as usize);
        Vec4::from(PATTERN[z * PATTERN_SIDE + x].map(f32::from))
    };
    let [near, far] = [0, 1].map(|z| texel(0, z).lerp(texel(1, z), across));
    near.lerp(far, down) / 255.0 - 0.5
}

/// How one texture slot looks from too far away to see its pattern.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SlotColor {
    /// Linear.
    pub mean: Vec3,
    /// The share of the colour's variation that it takes.
    pub variation: f32,
}

/// What the ground's colour is made from, apart from the terrain. The default is its biomes' colours and its tint.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coloring {
    pub slots: Vec<SlotColor>,
    pub variation: f32,
    /// The width in metres of the variation's largest patches.
    pub variation_size: f32,
    /// How wet a shore is drawn.
    pub shore_wetness: f32,
}

impl Coloring {
    /// Returns the repeats of the pattern in a metre.
    pub fn pattern_scale(&self) -> f32 {
        1.0 / (self.variation_size.max(0.1) * PATTERN_CELLS as f32)
    }

    fn varied(&self, color: Vec3, share: f32, position: DVec2) -> Vec3 {
        if self.variation * share == 0.0 {
            return color;
        }
        let uv = position.as_vec2() * self.pattern_scale();
        let noise = (pattern_at(uv) + pattern_at(FINER * uv) * 0.7).xy();
        color * (1.0 + (noise.x + noise.y * PARCHING) * self.variation * share).max(Vec3::splat(0.1))
    }

    /// Returns the linear colour of some slots together, and the share of the variation that they take.
    fn blended(&self, weights: &Weights) -> (Vec3, f32) {
        let slots = || self.slots.iter().zip(weights);
        let color = slots().map(|(slot, &weight)| slot.mean * weight).sum();
        (color, slots().map(|(slot, &weight)| slot.variation * weight).sum())
    }
}

pub fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
}

/// The linear value of each sRGB byte.
pub static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| from_fn(|byte| linear_from_srgb(byte as f32 / 255.0)));

/// Returns the nearest sRGB byte.
pub fn srgb_byte(linear: f32) -> u8 {
    let above = LINEAR.partition_point(|&value| value < linear).clamp(1, 255);
    (above - usize::from(linear - LINEAR[above - 1] < LINEAR[above] - linear)) as u8
}

impl Terrain {
    /// Returns the sRGB colour that the paint multiplies the ground by, with the painted wetness as a fourth value.
    pub fn tint_at(&self, position: DVec2) -> Vec4 {
        let amount = |index: usize| {
            let paint = self.inputs.dressing.tint[index].as_ref();
            paint.map_or(0.0, |paint| paint.on(&self.lattice).bilinear(position) / 255.0)
        };
        (1.0 - Vec3::from(from_fn(amount))).extend(amount(WETNESS))
    }

    /// Returns the opaque sRGB colour at every `stride`th sample, row after row. `rect` counts those samples.
    pub fn colors(&self, coloring: &Coloring, rect: Rect, stride: i32) -> Vec<[u8; 4]> {
        let lattice = self.every(stride);
        in_blocks(rect, |rect, out| {
            let colors = Block { terrain: self, lattice: &lattice, rect }.colors(coloring);
            for (out, color) in out.iter_mut().zip(colors) {
                *out = [srgb_byte(color.x), srgb_byte(color.y), srgb_byte(color.z), 255];
            }
        })
    }
}

impl Block<'_> {
    /// Returns the linear colour at each point.
    pub(crate) fn colors(&self, coloring: &Coloring) -> Vec<Vec3> {
        let tint = self.terrain.inputs.dressing.tint.each_ref().map(|paint| self.coverage(paint.as_ref()));
        let shores = if coloring.shore_wetness > 0.0 { self.shores() } else { vec![0.0; self.rect.area()] };
        let of_point = |((index, point), (color, variation)): ((usize, _), (Vec3, f32))| {
            let kept = Vec3::from(from_fn(|channel| LINEAR[((1.0 - tint[channel][index]) * 255.0 + 0.5) as usize]));
            let wetness = tint[WETNESS][index].max(shores[index] * coloring.shore_wetness);
            coloring.varied(color, variation, self.lattice.position(point)) * kept * lerp(1.0, WET_LIGHT, wetness)
        };
        self.rect.points().enumerate().zip(self.plain_colors(coloring)).map(of_point).collect()
    }

    /// Returns the linear colour of the textures or else the biomes, with the share of the variation that it takes.
    fn plain_colors(&self, coloring: &Coloring) -> Vec<(Vec3, f32)> {
        let controls = &self.terrain.inputs.controls;
        if !controls.textures.is_empty() {
            return self.drawn_weights().iter().map(|weights| coloring.blended(weights)).collect();
        }
        let palette = controls.palette();
        let biomes = controls.biome_map.as_ref().map(|map| map.on(&self.terrain.lattice));
        let of_point = |point| {
            let color = palette.color(biomes.map_or([0; 3], |map| map.nearest(self.lattice.position(point))));
            (Vec3::from(from_fn(|channel| LINEAR[usize::from(color[channel])])), 1.0)
        };
        self.rect.points().map(of_point).collect()
    }
}
