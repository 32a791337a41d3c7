//! Small flat polygons, such as cross-sections. X runs to the right and Y up.

use super::Segment;
use glam::Vec2;

/// Returns whether the corners go clockwise, if the last were joined to the first.
pub fn is_clockwise(corners: &[Vec2]) -> bool {
    let next_corners = corners.iter().cycle().skip(1);
    corners.iter().zip(next_corners).map(|(from, to)| from.perp_dot(*to)).sum::<f32>() <= 0.0
}

/// Returns whether a point is inside a polygon, by counting the sides that a ray from it crosses.
pub fn contains(corners: &[Vec2], point: Vec2) -> bool {
    let crosses_ray = |(from, to): &(&Vec2, &Vec2)| {
        (from.y > point.y) != (to.y > point.y) && ((**to - **from).perp_dot(point - **from) > 0.0) == (to.y > from.y)
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).filter(crosses_ray).count() % 2 == 1
}

/// Returns whether two sides of a chain of corners cross. Sides that follow each other do not count.
pub fn crosses_itself(corners: &[Vec2], closed: bool) -> bool {
    let count = corners.len() - usize::from(!closed);
    let side = |index: usize| Segment::new(corners[index].into(), corners[(index + 1) % corners.len()].into());
    let are_neighbours = |first: usize, second: usize| closed && first == 0 && second == count - 1;
    (0..count).any(|first| {
        (first + 2..count).any(|second| !are_neighbours(first, second) && side(first).distance_to(&side(second)) == 0.0)
    })
}

/// Returns clockwise triangles that fill a polygon, as indexes of its corners. The method is ear clipping.
pub fn triangles(corners: &[Vec2]) -> Vec<[usize; 3]> {
    let mut indexes: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(corners.iter().map(Vec2::to_array), &[], &mut indexes);
    let turned = |&[a, b, c]: &[usize; 3]| match is_clockwise(&[corners[a], corners[b], corners[c]]) {
        true => [a, b, c],
        false => [a, c, b],
    };
    indexes.as_chunks().0.iter().map(turned).collect()
}

/// Returns the corners reflected from right to left, and still clockwise.
pub fn mirrored(corners: &[Vec2]) -> Vec<Vec2> {
    corners.iter().rev().map(|corner| Vec2::new(-corner.x, corner.y)).collect()
}

/// Returns a closed, clockwise rectangle whose last corner repeats its first.
pub fn rectangle([left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> Vec<Vec2> {
    [[left, bottom], [left, top], [right, top], [right, bottom], [left, bottom]].map(Vec2::from).into()
}
