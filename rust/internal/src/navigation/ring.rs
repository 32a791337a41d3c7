//! Cuts a ring of vertices into triangles by clipping its ears (Meisters 1975), the best shaped first.
//!
//! Unlike a general triangulator it keeps vertices that lie in a line, since a neighbouring triangle needs them. Corners are
//! whole numbers, so every test is exact.

use super::tile::Vertex;
use glam::IVec2;

/// Twice the area of a triangle, which is positive if that is clockwise from above.
pub fn turn(a: IVec2, b: IVec2, c: IVec2) -> i32 {
    (b - a).perp_dot(c - a)
}

/// Returns `None` unless the ring is simple and clockwise.
pub fn triangles(mut ring: Vec<u32>, vertices: &[Vertex]) -> Option<Vec<[u32; 3]>> {
    let at = |index: u32| vertices[index as usize].at;
    let mut triangles = Vec::with_capacity(ring.len());
    while ring.len() >= 3 {
        let ear_at = |tip: usize| [tip + ring.len() - 1, tip, tip + 1].map(|place| ring[place % ring.len()]);
        let mut best = None;
        let mut best_shape = 0.0;
        for tip in 0..ring.len() {
            let ear = ear_at(tip);
            let [a, b, c] = ear.map(at);
            let sides = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
            let shape = turn(a, b, c) as f32 / sides as f32;
            let holds = |point: IVec2| turn(a, b, point) >= 0 && turn(b, c, point) >= 0 && turn(c, a, point) >= 0;
            if shape > best_shape && !ring.iter().any(|other| !ear.contains(other) && holds(at(*other))) {
                best = Some(tip);
                best_shape = shape;
            }
        }
        triangles.push(ear_at(best?));
        ring.remove(best?);
    }
    Some(triangles)
}
