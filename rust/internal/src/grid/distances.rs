//! Exact distances from a block of samples to the nearest of some segments.

use super::{Lattice, Rect};
use crate::geometry::Segment;
use glam::{DVec2, IVec2};

/// A block with no more points than this, or no more candidates, is measured without being split.
const FEW_POINTS: usize = 16;
const FEW_CANDIDATES: usize = 2;

/// Writes the distance to the nearest of some segments at the points `rect` of a lattice, row after row.
pub fn fill_distances(segments: &[Segment], lattice: &Lattice, rect: Rect, out: &mut [f32]) {
    fill_block(&mut segments.iter().collect(), 0, lattice, rect, &mut |at, distance| out[rect.index(at)] = distance);
}

/// Returns the middle and the radius of a circle that holds a block.
pub fn circle(lattice: &Lattice, rect: Rect) -> (DVec2, f64) {
    let low = lattice.position(rect.min);
    let high = lattice.position(rect.max - 1);
    (low.midpoint(high), low.distance(high) * 0.5)
}

/// Narrows the candidates, `stack[first..]`, to those that can be nearest somewhere in the block, then splits it.
fn fill_block(
    stack: &mut Vec<&Segment>,
    first: usize,
    lattice: &Lattice,
    block: Rect,
    write: &mut impl FnMut(IVec2, f32),
) {
    let (centre, radius) = circle(lattice, block);
    let end = stack.len();
    let offsets = stack[first..].iter().map(|segment| segment.offset(centre));
    let to_best = offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
    let best = to_best.length();
    let best_way = to_best.normalize_or_zero();
    for index in first..end {
        // Distance to a segment is convex, so its tangent plane bounds a rival from below. The distance to the
        // best one's nearest point bounds that one from above.
        let offset = stack[index].offset(centre);
        let distance = offset.length();
        let lead = radius * (offset / distance - best_way).length() + radius * radius / (2.0 * best);
        if distance - best <= (2.0 * radius).min(lead) + 1e-6 {
            stack.push(stack[index]);
        }
    }
    if block.area() <= FEW_POINTS || stack.len() - end <= FEW_CANDIDATES {
        for at in block.points() {
            let position = lattice.position(at);
            let squares = stack[end..].iter().map(|segment| segment.offset(position).length_squared());
            let least = squares.fold(f64::INFINITY, |least, square| if square < least { square } else { least });
            write(at, least.sqrt() as f32);
        }
    } else {
        let half = (block.size() + 1) / 2;
        for quarter in Rect::sized(IVec2::ZERO, IVec2::splat(2)).points() {
            let quarter = Rect::sized(block.min + quarter * half, half).intersect(block);
            if !quarter.is_empty() {
                fill_block(stack, end, lattice, quarter, write);
            }
        }
    }
    stack.truncate(end);
}
