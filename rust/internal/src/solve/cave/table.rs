//! The triangles for each of marching cubes' 256 cases, worked out from one rule.
//!
//! On each face of a cube, every run of air corners is cut off by a segment. That depends on the face alone, so two
//! cubes always agree, ambiguous faces included. The segments join into loops, and each loop is filled with
//! triangles whose inner edges stay off the faces, where the next cube could have the same edge.

use glam::{IVec3, ivec3};
use std::sync::LazyLock;

/// A chord costs this much if it lies on a face, which is more than any choice of other chords does.
const ON_FACE_COST: i32 = 100_000;
/// It costs this much for each unit of its squared length.
const LENGTH_COST: i32 = 16;

/// An edge of a cube: its first corner, and the axis that it runs along.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub corner: IVec3,
    pub axis: usize,
}

impl Edge {
    /// Returns twice its middle, so that this is a whole number.
    fn middle(self) -> IVec3 {
        self.corner * 2 + IVec3::AXES[self.axis]
    }

    fn shares_a_face(self, other: Self) -> bool {
        (self.middle().cmpeq(other.middle()) & self.middle().cmpne(IVec3::ONE)).any()
    }
}

#[derive(Default)]
pub struct Case {
    /// The edges that the surface crosses.
    pub edges: Vec<Edge>,
    /// Places in `edges`, three for each triangle, clockwise as seen from the air.
    pub corners: Vec<u8>,
}

/// By the corners that are air. The corner (x, y, z) is bit x + 2z + 4y.
pub static CASES: LazyLock<[Case; 256]> = LazyLock::new(|| std::array::from_fn(case));

fn case(air: usize) -> Case {
    let mut segments = segments(air);
    let mut case = Case::default();
    while let Some([first, mut next]) = segments.pop() {
        let start = case.edges.len();
        case.edges.push(first);
        while let Some(found) = segments.iter().position(|[from, _]| *from == next) {
            case.edges.push(next);
            next = segments.swap_remove(found)[1];
        }
        case.corners.extend(fill(&case.edges, start, case.edges.len() - 1).1);
    }
    case
}

fn segments(air: usize) -> Vec<[Edge; 2]> {
    let is_air = |corner: IVec3| air >> corner.dot(ivec3(1, 4, 2)) & 1 == 1;
    let mut segments = Vec::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        // Anticlockwise as seen from outside.
        let [u, v] = [2 - side, 1 + side].map(|turn| IVec3::AXES[(axis + turn) % 3]);
        let corner = |step: usize| IVec3::AXES[axis] * side as i32 + [IVec3::ZERO, u, u + v, v][step % 4];
        let edge = |step: usize| {
            let a = corner(step);
            let b = corner(step + 1);
            Edge { corner: a.min(b), axis: (a - b).abs().max_position() }
        };
        for enters in (0..4).filter(|&step| !is_air(corner(step)) && is_air(corner(step + 1))) {
            let leaves = (enters + 1..enters + 4).find(|&step| !is_air(corner(step + 1)));
            segments.extend(leaves.map(|leaves| [edge(enters), edge(leaves)]));
        }
    }
    segments
}

/// The cheapest triangles over the part of a loop from `first` to `last`, with their cost.
fn fill(edges: &[Edge], first: usize, last: usize) -> (i32, Vec<u8>) {
    let chord = |a: usize, b: usize| {
        let way = edges[a].middle() - edges[b].middle();
        let on_face = i32::from(edges[a].shares_a_face(edges[b]));
        // The last term breaks a tie toward the heightfield's diagonal.
        let cost = on_face * ON_FACE_COST + way.length_squared() * LENGTH_COST + way.x * way.z;
        if b == a + 1 { 0 } else { cost }
    };
    let through = |apex: usize| {
        let (left_cost, left) = fill(edges, first, apex);
        let (right_cost, right) = fill(edges, apex, last);
        let triangle = [first, apex, last].map(|place| place as u8).to_vec();
        (left_cost + right_cost + chord(first, apex) + chord(apex, last), [left, triangle, right].concat())
    };
    (first + 1..last).map(through).min_by_key(|&(cost, _)| cost).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::{CASES, segments};

    #[test]
    fn no_case_has_an_inner_edge_on_a_face() {
        for (air, case) in CASES.iter().enumerate() {
            assert_eq!(case.edges.is_empty(), air == 0 || air == 255);
            for triangle in case.corners.chunks(3) {
                for side in 0..3 {
                    let [a, b] = [side, (side + 1) % 3].map(|corner| case.edges[usize::from(triangle[corner])]);
                    assert!(segments(air).contains(&[a, b]) || !a.shares_a_face(b), "case {air}");
                }
            }
        }
    }
}
