//! Packs one texture slot's five textures into two images with mipmaps, and compresses those for the GPU.
//!
//! Exported games have none of Godot's encoders. The crates that have one take a tenth of a microsecond a texel, which
//! is many seconds for sixteen slots, so these two give up a little quality for speed.

mod etc2;
mod s3tc;

use super::texels::{fill_mipmaps, mipmapped};
use crate::simd::vectorized;
use rayon::prelude::*;

/// Red, green, blue and alpha of four by four texels, each row after row.
type Block = [[i32; 16]; 4];
type Texel = [u8; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Four bytes a texel.
    Plain,
    /// BC3, of one byte a texel, for desktops.
    S3tc,
    /// ETC2 with EAC alpha, of one byte a texel, for phones.
    Etc2,
}

/// The textures of one slot. Each is a square of one side, as RGBA bytes.
#[derive(Default)]
pub struct Sources<'a> {
    pub albedo: Option<&'a [Texel]>,
    pub height: Option<&'a [Texel]>,
    pub normal: Option<&'a [Texel]>,
    /// Each of these two has the index of the channel that holds it.
    pub roughness: Option<(&'a [Texel], usize)>,
    pub occlusion: Option<(&'a [Texel], usize)>,
}

pub struct Packed {
    /// The colour, with the height as alpha.
    pub colors: Vec<u8>,
    /// The normal's X and Y, the roughness and the occlusion. When compressed, the first and the last change places,
    /// since only alpha is stored apart from the other channels.
    pub surfaces: Vec<u8>,
    /// The last mipmap of the colours.
    pub mean: Texel,
}

impl Sources<'_> {
    /// `side` is a power of two.
    pub fn pack(&self, side: usize, encoding: Encoding) -> Packed {
        let color = |index: usize| {
            let [red, green, blue, _] = self.albedo.map_or([255; 4], |texels| texels[index]);
            let brightness = ((u16::from(red) + u16::from(green) + u16::from(blue) + 1) / 3) as u8;
            let implied = if self.albedo.is_some() { brightness } else { 128 };
            [red, green, blue, self.height.map_or(implied, |texels| texels[index][0])]
        };
        let surface = |index: usize| {
            let [x, y, ..] = self.normal.map_or([128; 4], |texels| texels[index]);
            let [roughness, occlusion] = [self.roughness, self.occlusion]
                .map(|source| source.map_or(255, |(texels, channel)| texels[index][channel]));
            if encoding == Encoding::Plain { [x, y, roughness, occlusion] } else { [occlusion, y, roughness, x] }
        };
        let make_colors = || {
            let texels = with_mipmaps(side, color);
            (texels[texels.len() - 1], encode(texels, side, encoding))
        };
        let ((mean, colors), surfaces) =
            rayon::join(make_colors, || encode(with_mipmaps(side, surface), side, encoding));
        Packed { colors, surfaces, mean }
    }
}

fn with_mipmaps(side: usize, texel: impl Fn(usize) -> Texel) -> Vec<Texel> {
    let mut texels = Vec::with_capacity(mipmapped(side));
    texels.extend((0..side * side).map(texel));
    texels.resize(mipmapped(side), [0; 4]);
    vectorized!(fill_mipmaps(&mut texels, side));
    texels
}

fn encode(texels: Vec<Texel>, largest_side: usize, encoding: Encoding) -> Vec<u8> {
    if encoding == Encoding::Plain {
        return texels.into_flattened();
    }
    let mut blocks = Vec::new();
    let mut rest = texels.as_slice();
    for side in (0..=largest_side.ilog2()).map(|level| largest_side >> level) {
        let (level, smaller) = rest.split_at(side * side);
        let across = side.div_ceil(4);
        let first = blocks.len();
        blocks.resize(first + across * across, [0; 16]);
        blocks[first..].par_chunks_mut(across).zip(level.par_chunks(side * 4)).with_min_len(8).for_each(
            |(out, rows)| {
                vectorized!(for (column, out) in out.iter_mut().enumerate() {
                    let block = block_at(rows, side, column);
                    *out = if encoding == Encoding::S3tc { s3tc::encode(&block) } else { etc2::encode(&block) };
                });
            },
        );
        rest = smaller;
    }
    blocks.into_flattened()
}

/// A mipmap that is smaller than a block is repeated to fill it.
#[inline(always)]
fn block_at(rows: &[Texel], side: usize, column: usize) -> Block {
    let mut words = [0; 16];
    for (y, words) in words.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        if side >= 4 {
            *words = bytemuck::pod_read_unaligned(rows[y * side + column * 4..][..4].as_flattened());
        } else {
            *words = [0, 1, 2, 3].map(|x| u32::from_ne_bytes(rows[y % side * side + x % side]));
        }
    }
    let mut block = [[0; 16]; 4];
    for (channel, values) in block.iter_mut().enumerate() {
        for (value, word) in values.iter_mut().zip(words) {
            *value = (u32::from_le(word) >> (8 * channel) & 255) as i32;
        }
    }
    block
}

/// Returns the least and the greatest of a channel.
#[inline(always)]
fn range(values: &[i32; 16]) -> [i32; 2] {
    [values.iter().copied().fold(255, i32::min), values.iter().copied().fold(0, i32::max)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::noise::perlin;

    const SIDE: usize = 64;

    fn rough_picture(seed: u32, base: [f32; 3]) -> Vec<Texel> {
        let texel = |index: usize| {
            let noise = |seed, scale: f32| perlin(seed, (index % SIDE) as f32 * scale, (index / SIDE) as f32 * scale);
            let light = 1.0 + noise(seed, 0.23) * 0.5;
            let [red, green, blue] =
                [0, 1, 2].map(|i| (base[i] * light + noise(seed + i as u32 + 1, 0.05) * 40.0) as u8);
            [red, green, blue, 255]
        };
        (0..SIDE * SIDE).map(texel).collect()
    }

    /// Returns the root mean square error of each channel of the largest mipmap, as another decoder reads it.
    fn errors(bytes: &[u8], encoding: Encoding, expected: impl Iterator<Item = Texel>) -> [f32; 4] {
        let mut decoded = vec![0; SIDE * SIDE];
        let decode = match encoding {
            Encoding::S3tc => texture2ddecoder::decode_bc3,
            _ => texture2ddecoder::decode_etc2_rgba8,
        };
        decode(bytes, SIDE, SIDE, &mut decoded).unwrap();
        let mut sums = [0.0; 4];
        for ([blue, green, red, alpha], expected) in decoded.into_iter().map(u32::to_le_bytes).zip(expected) {
            for (channel, value) in [red, green, blue, alpha].into_iter().enumerate() {
                sums[channel] += f32::from(value.abs_diff(expected[channel])).powi(2);
            }
        }
        sums.map(|sum| (sum / (SIDE * SIDE) as f32).sqrt())
    }

    #[test]
    fn both_encodings_take_a_byte_a_texel_and_decode_to_nearly_the_same_picture() {
        let albedo = rough_picture(1, [90.0, 130.0, 50.0]);
        let normal: Vec<_> = (rough_picture(5, [128.0; 3]).iter().zip(rough_picture(9, [128.0; 3])))
            .map(|(x, y)| [x[0], y[1], 255, 255])
            .collect();
        let sources = Sources { albedo: Some(&albedo), normal: Some(&normal), ..Sources::default() };
        let plain = sources.pack(SIDE, Encoding::Plain);
        for encoding in [Encoding::S3tc, Encoding::Etc2] {
            let packed = sources.pack(SIDE, encoding);
            assert_eq!(packed.colors.len(), 4096 + 1024 + 256 + 64 + 3 * 16);
            assert_eq!(packed.mean, plain.mean);
            let of_colors = errors(&packed.colors, encoding, plain.colors.as_chunks().0.iter().copied());
            assert!(of_colors.iter().all(|&error| error < 7.0), "{encoding:?}: {of_colors:?}");
            let swapped = plain.surfaces.as_chunks().0.iter().map(|&[x, y, roughness, ao]| [ao, y, roughness, x]);
            let [_, y, _, x] = errors(&packed.surfaces, encoding, swapped);
            assert!(x < 4.0 && y < 7.0, "{encoding:?}: {x} and {y}");
        }
    }

    #[test]
    fn hard_edges_and_extremes_survive() {
        let halves: Vec<_> =
            (0..SIDE * SIDE).map(|index| if index % 4 < 2 { [255, 0, 0, 0] } else { [0, 0, 255, 0] }).collect();
        let sources = Sources { albedo: Some(&halves), height: Some(&halves), ..Sources::default() };
        for encoding in [Encoding::S3tc, Encoding::Etc2] {
            let expected = halves.iter().map(|&[red, green, blue, _]| [red, green, blue, red]);
            let found = errors(&sources.pack(SIDE, encoding).colors, encoding, expected);
            assert!(found.iter().all(|&error| error < 18.0), "{encoding:?}: {found:?}");
        }
    }
}
