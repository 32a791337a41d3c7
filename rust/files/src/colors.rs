//! Matches a colour-coded map to a palette.

use crate::read::Picture;
use rayon::prelude::*;
use std::collections::BTreeMap;

pub type Rgb = [u8; 3];

/// Colours nearer than this, in steps of 0 to 255, are the same colour.
const ALIKE: i32 = 24;
/// A colour with no match needs this share of the pixels to count. Rarer ones are soft edges.
const LEAST_SHARE: f64 = 0.005;

fn distance_squared(a: Rgb, b: Rgb) -> i32 {
    a.into_iter().zip(b).map(|(a, b)| (i32::from(a) - i32::from(b)).pow(2)).sum()
}

/// The index in `palette` of each pixel. Common colours that are not there yet are appended, up to 256 entries.
/// A transparent pixel is 0.
pub fn match_palette(picture: &Picture, palette: &mut Vec<Option<Rgb>>) -> Vec<u8> {
    let color = |index| {
        let [red, green, blue, alpha] = picture.color(index).map(|value| (value * 255.0 + 0.5) as u8);
        (alpha >= 128).then_some([red, green, blue])
    };
    let colors: Vec<_> = (0..crate::area(picture.size)).into_par_iter().map(color).collect();
    let mut counts = BTreeMap::new();
    for run in colors.chunk_by(|a, b| a == b) {
        *counts.entry(run[0]).or_insert(0) += run.len();
    }
    let mut common: Vec<_> =
        counts.into_iter().filter(|&(_, count)| count as f64 >= LEAST_SHARE * colors.len() as f64).collect();
    common.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    for color in common.into_iter().filter_map(|(color, _)| color) {
        if palette.len() < 256 && palette.iter().flatten().all(|&known| distance_squared(known, color) > ALIKE * ALIKE)
        {
            palette.push(Some(color));
        }
    }
    let nearest = |color| {
        let distances =
            (0..=255).zip(palette.iter()).filter_map(|(id, known)| Some((distance_squared((*known)?, color), id)));
        distances.min().map(|(_, id)| id)
    };
    colors.into_par_iter().map(|color| color.and_then(nearest).unwrap_or(0)).collect()
}
