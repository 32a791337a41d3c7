//! Encodes ETC2 blocks with EAC alpha, in the modes that ETC1 has: each half of a block is its mean colour, and each
//! texel is lighter or darker by one of four amounts. The layout is that of the Khronos Data Format Specification.

use super::{Block, range};
use crate::math::round;

/// The lesser and the greater change of brightness of each table.
const TABLES: [[i32; 2]; 8] = [[2, 8], [5, 17], [9, 29], [13, 42], [18, 60], [24, 80], [33, 106], [47, 183]];
/// Alpha always takes this table, whose steps are the most even. They are -10, -7, -5, -2, 1, 4, 6 and 9.
const ALPHA_TABLE: u64 = 11;
const ALPHA_SPAN: i32 = 19;
/// The format counts texels column after column.
const ORDER: [u32; 16] = [0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15];
/// 1 for each texel of the second half, when the halves lie side by side and when one lies over the other.
const SECOND_HALVES: [[i32; 16]; 2] =
    [[0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1], [0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1]];

#[inline(always)]
pub fn encode(block: &Block) -> [u8; 16] {
    (u128::from(alpha(&block[3])) << 64 | u128::from(color(block))).to_be_bytes()
}

#[inline(always)]
fn alpha(values: &[i32; 16]) -> u64 {
    let [low, high] = range(values);
    let multiplier = ((high - low + ALPHA_SPAN - 1) / ALPHA_SPAN).max(1);
    let base = (low + high + multiplier) / 2;
    let scale = 7.0 / (ALPHA_SPAN * multiplier) as f32;
    let mut codes = 0;
    for (&value, order) in values.iter().zip(ORDER) {
        let step = round((value - base + 10 * multiplier) as f32 * scale).1.clamp(0, 7);
        // The four steps below the base are numbered downward.
        let code = if step < 4 { 3 - step } else { step };
        codes |= (code as u64) << (45 - 3 * order);
    }
    (base as u64) << 56 | (multiplier as u64) << 52 | ALPHA_TABLE << 48 | codes
}

/// Returns the sums of some values over the two halves.
#[inline(always)]
fn half_sums(values: &[i32; 16], second_half: &[i32; 16]) -> [i32; 2] {
    let second: i32 = values.iter().zip(second_half).map(|(value, is_second)| value * is_second).sum();
    [values.iter().sum::<i32>() - second, second]
}

/// Green counts for most, as the eye and the normals need it.
#[inline(always)]
fn brightness([red, green, blue]: [i32; 3]) -> i32 {
    (red + 6 * green + blue + 4) / 8
}

#[inline(always)]
fn color(block: &Block) -> u64 {
    // The block is split in the way that makes its halves differ most.
    let sums_by_split = [0, 1].map(|split| [0, 1, 2].map(|channel| half_sums(&block[channel], &SECOND_HALVES[split])));
    let contrasts = sums_by_split.map(|sums| sums.iter().map(|[first, second]| (first - second).abs()).sum::<i32>());
    let split = usize::from(contrasts[1] > contrasts[0]);
    let second_half = &SECOND_HALVES[split];
    let (mean_bits, means) = means(sums_by_split[split]);

    let levels = means.map(brightness);
    let mut changes = [0; 16];
    for place in 0..16 {
        let level = levels[0] + (levels[1] - levels[0]) * second_half[place];
        changes[place] = brightness([block[0][place], block[1][place], block[2][place]]) - level;
    }
    let tables = half_sums(&changes.map(i32::abs), second_half).map(|sum| {
        // A table suits a half whose mean change lies about halfway between its two amounts.
        TABLES[..7].iter().filter(|[lesser, greater]| sum * 2 > (lesser + greater) * 9).count()
    });
    let thresholds = tables.map(|table| TABLES[table][0] + TABLES[table][1]);
    let mut codes = 0;
    for place in 0..16 {
        let threshold = thresholds[0] + (thresholds[1] - thresholds[0]) * second_half[place];
        let is_greater = changes[place].abs() * 2 > threshold;
        codes |= (u32::from(changes[place] < 0) << 16 | u32::from(is_greater)) << ORDER[place];
    }
    mean_bits | (tables[0] as u64) << 37 | (tables[1] as u64) << 34 | (split as u64) << 32 | u64::from(codes)
}

/// Takes each channel's sums over the halves. Returns the bits of the two mean colours, and those colours as they decode.
/// They have five bits a channel if the second is near enough to the first to be stored as a difference, and otherwise four.
#[inline(always)]
fn means(sums: [[i32; 2]; 3]) -> (u64, [[i32; 3]; 2]) {
    const DIFFERENTIAL: u64 = 1 << 33;
    let stored = |most: i32| sums.map(|halves| halves.map(|sum| (sum * most + 1020) / 2040));
    let fine = stored(31);
    let is_differential = fine.iter().all(|[first, second]| (-4..4).contains(&(second - first)));
    let mut bits = if is_differential { DIFFERENTIAL } else { 0 };
    let mut colors = [[0; 3]; 2];
    for (channel, [first, second]) in if is_differential { fine } else { stored(15) }.into_iter().enumerate() {
        let byte = if is_differential { first << 3 | (second - first) & 7 } else { first << 4 | second };
        bits |= (byte as u64) << (56 - 8 * channel);
        for (color, value) in colors.iter_mut().zip([first, second]) {
            color[channel] = if is_differential { value << 3 | value >> 2 } else { value * 17 };
        }
    }
    (bits, colors)
}
