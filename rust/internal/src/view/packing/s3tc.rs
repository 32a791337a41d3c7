//! Encodes BC3 blocks by a diagonal of their bounding box, as in van Waveren's "Real-Time DXT Compression" (2006).

use super::{Block, range};
use crate::math::round;

/// The bits of red, green and blue in an end colour.
const BITS: [u32; 3] = [5, 6, 5];
/// Green counts for most, as the eye and the normals need it.
const IMPORTANCE: [i32; 3] = [1, 4, 1];

#[inline(always)]
pub fn encode(block: &Block) -> [u8; 16] {
    (u128::from(alpha(&block[3])) | u128::from(color(block)) << 64).to_le_bytes()
}

#[inline(always)]
fn alpha(values: &[i32; 16]) -> u64 {
    let [low, high] = range(values);
    let scale = 7.0 / (high - low).max(1) as f32;
    let mut halves = [0; 2];
    for (half, values) in halves.iter_mut().zip(values.as_chunks::<8>().0) {
        for (place, &value) in values.iter().enumerate() {
            // The two ends have the codes 0 and 1, and the six steps between them follow.
            let step = round((high - value) as f32 * scale).1;
            let code = if step == 7 { 1 } else { step + i32::from(step > 0) };
            *half |= code << (3 * place);
        }
    }
    high as u64 | (low as u64) << 8 | (halves[0] as u64) << 16 | (halves[1] as u64) << 40
}

#[inline(always)]
fn color(block: &Block) -> u64 {
    let ranges = [range(&block[0]), range(&block[1]), range(&block[2])];
    let widest =
        (0..3).max_by_key(|&channel| (ranges[channel][1] - ranges[channel][0]) * IMPORTANCE[channel]).unwrap_or(1);
    let from_middle =
        |channel: usize, place: usize| block[channel][place] * 2 - ranges[channel][0] - ranges[channel][1];
    let mut codes = [0; 2];
    let mut ends = [[0; 3]; 2];
    for channel in 0..3 {
        // The ends are drawn in a little, since few texels lie at the very corners.
        let [low, high] = ranges[channel];
        let inset = (high - low) / 16;
        let covariance: i32 = (0..16).map(|place| from_middle(channel, place) * from_middle(widest, place)).sum();
        let values = if covariance < 0 { [low + inset, high - inset] } else { [high - inset, low + inset] };
        let bits = BITS[channel];
        for end in 0..2 {
            let stored = (values[end] * ((1 << bits) - 1) + 127) / 255;
            codes[end] = codes[end] << bits | stored as u64;
            ends[end][channel] = stored << (8 - bits) | stored >> (2 * bits - 8);
        }
    }
    // Some decoders take the other order for BC1's three colours.
    if codes[0] < codes[1] {
        codes.swap(0, 1);
        ends.swap(0, 1);
    }

    let way = [0, 1, 2].map(|channel| (ends[1][channel] - ends[0][channel]) * IMPORTANCE[channel]);
    let along = |color: [i32; 3]| {
        (color[0] - ends[0][0]) * way[0] + (color[1] - ends[0][1]) * way[1] + (color[2] - ends[0][2]) * way[2]
    };
    let scale = 3.0 / along(ends[1]).max(1) as f32;
    let mut indexes = 0;
    for (place, &red) in block[0].iter().enumerate() {
        let step = round(along([red, block[1][place], block[2][place]]) as f32 * scale).1.clamp(0, 3);
        let code = if step == 3 { 1 } else { step + i32::from(step > 0) };
        indexes |= (code as u32) << (2 * place);
    }
    codes[0] | codes[1] << 16 | u64::from(indexes) << 32
}
