//! Narrows down which segments can be nearest to the samples of a tile, so that a wide reach costs no more for each.

use super::site::{BedSegment, Stretch};
use crate::grid::TILE;
use glam::{Vec2, vec2};
use std::ops::Range;

/// Some columns and some rows of a tile.
pub type Block = [Range<usize>; 2];

/// The side of a block, in samples.
const BLOCK: usize = 16;
/// With a reach of fewer cells than this, each segment touches few samples anyway.
const WIDE_CELLS: f32 = 32.0;
/// Metres by which a segment may seem to lose and still be kept, for the rounding of single precision.
const ROUNDING: f32 = 0.01;

/// Returns each segment with each block in which it may be the nearest.
pub fn maybe_nearest(stretch: &Stretch, cell: f32) -> Vec<(&BedSegment, Block)> {
    let all: Vec<_> = stretch.segments.iter().collect();
    let whole = [0..TILE, 0..TILE];
    if stretch.radius < WIDE_CELLS * cell {
        return all.into_iter().map(|segment| (segment, whole.clone())).collect();
    }
    let for_tile = narrow(&all, &whole, cell);
    let strips = || (0..TILE).step_by(BLOCK).map(|first| first..first + BLOCK);
    let blocks = strips().flat_map(|rows| strips().map(move |columns| [columns, rows.clone()]));
    blocks
        .flat_map(|block| narrow(&for_tile, &block, cell).into_iter().map(move |segment| (segment, block.clone())))
        .collect()
}

/// Distance to a segment is convex, so its tangent plane at the block's centre bounds it from below. A segment is
/// dropped if that is everywhere above the distance to the point that is nearest to the centre.
fn narrow<'a>(segments: &[&'a BedSegment], [columns, rows]: &Block, cell: f32) -> Vec<&'a BedSegment> {
    let first = vec2(columns.start as f32, rows.start as f32) * cell;
    let last = vec2((columns.end - 1) as f32, (rows.end - 1) as f32) * cell;
    let centre = first.midpoint(last);
    let radius = first.distance(centre);
    let offset_from = |segment: &&BedSegment| {
        let offset = centre - segment.from;
        offset - segment.direction * offset.dot(segment.direction).clamp(0.0, segment.length)
    };
    let offsets: Vec<_> = segments.iter().map(offset_from).collect();
    let to_best =
        offsets.iter().copied().min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or(Vec2::ZERO);
    let best = to_best.length();
    let may_win = |offset: Vec2| {
        let distance = offset.length();
        let lead = radius * (offset / distance - to_best / best).length() + radius * radius / (2.0 * best);
        distance - best <= (2.0 * radius).min(lead) + ROUNDING + best * 1e-6
    };
    segments.iter().zip(offsets).filter(|&(_, offset)| may_win(offset)).map(|(&segment, _)| segment).collect()
}
