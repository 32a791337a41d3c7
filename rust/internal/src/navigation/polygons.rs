//! Turns a tile's triangles into the convex polygons that an engine searches.
//!
//! Two tiles join only where their edges have the same ends, so each takes the other's vertices on their common border.
//! Triangles that are nearly in one plane are then joined, longest edge first (Hertel and Mehlhorn 1983).

use super::layout::Layout;
use super::ring::turn;
use super::tile::{TOLERANCE, Tile, Vertex, share_a_side};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// How many metres a polygon's corners may lie off the plane of its first three, which an engine takes for the whole.
const FLATNESS: f32 = 0.12;
const MOST_CORNERS: usize = 12;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygons {
    /// In the terrain's space.
    pub vertices: Vec<Vec3>,
    /// Clockwise from above.
    pub polygons: Vec<Vec<u32>>,
}

impl Polygons {
    /// `beside` are the vertices that its neighbours have on its border.
    pub(super) fn of(tile: &Tile, beside: &[Vertex], layout: &Layout) -> Self {
        let mut vertices = tile.vertices.clone();
        let triangles = split_at(tile, beside, &mut vertices);
        let position = |vertex: &Vertex| {
            let place = layout.corners.position(vertex.at).as_vec2();
            Vec3::new(place.x, vertex.height, place.y)
        };
        Self { polygons: merged(&triangles, &vertices), vertices: vertices.iter().map(position).collect() }
    }

    pub(super) fn joined(parts: Vec<Self>) -> Self {
        let mut whole = Self::default();
        let mut indexes = FxHashMap::default();
        for Self { vertices, mut polygons } in parts {
            for index in polygons.iter_mut().flatten() {
                let vertex = vertices[*index as usize];
                *index = *indexes.entry(vertex.to_array().map(f32::to_bits)).or_insert_with(|| {
                    whole.vertices.push(vertex);
                    whole.vertices.len() as u32 - 1
                });
            }
            whole.polygons.extend(polygons);
        }
        whole
    }
}

/// Splits each triangle at the points that lie on one of its edges along the border.
fn split_at(tile: &Tile, points: &[Vertex], vertices: &mut Vec<Vertex>) -> Vec<[u32; 3]> {
    let mut waiting = tile.triangles.clone();
    let mut triangles = Vec::with_capacity(waiting.len());
    while let Some([a, b, c]) = waiting.pop() {
        let point_on = |corners: [u32; 3]| {
            let [from, to, _] = corners.map(|index| vertices[index as usize]);
            let on_border = points.iter().filter(|_| share_a_side(tile.cells, from.at, to.at));
            Some((corners, on_border.copied().find(|&point| lies_between(point, from, to))?))
        };
        let Some(([from, to, opposite], point)) = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(point_on)
        else {
            triangles.push([a, b, c]);
            continue;
        };
        let added = vertices.len() as u32;
        vertices.push(point);
        waiting.extend([[from, added, opposite], [added, to, opposite]]);
    }
    triangles
}

/// A point of a floor above or below does not count.
fn lies_between(point: Vertex, from: Vertex, to: Vertex) -> bool {
    let along = to.at - from.at;
    let reached = (point.at - from.at).dot(along);
    let height = from.height + (to.height - from.height) * reached as f32 / along.length_squared() as f32;
    turn(from.at, to.at, point.at) == 0
        && (1..along.length_squared()).contains(&reached)
        && (point.height - height).abs() <= TOLERANCE * 1.5
}

fn edges_of(polygon: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    (0..polygon.len()).map(|place| [polygon[place], polygon[(place + 1) % polygon.len()]])
}

fn merged(triangles: &[[u32; 3]], vertices: &[Vertex]) -> Vec<Vec<u32>> {
    let mut polygons: Vec<_> = triangles.iter().map(|triangle| triangle.to_vec()).collect();
    let mut owners = FxHashMap::default();
    for (index, polygon) in polygons.iter().enumerate() {
        owners.extend(edges_of(polygon).map(|edge| (edge, index)));
    }
    let mut inner: Vec<_> = owners.keys().copied().filter(|&[a, b]| a < b && owners.contains_key(&[b, a])).collect();
    inner.sort_by_key(|&[a, b]| (Reverse(vertices[a as usize].at.distance_squared(vertices[b as usize].at)), a, b));
    for [a, b] in inner {
        let first = owners[&[a, b]];
        let second = owners[&[b, a]];
        // Each is walked from the end of the common edge round to just before its start.
        let from = |polygon: usize, start: u32| {
            let corners = &polygons[polygon];
            corners.iter().copied().cycle().skip_while(move |&corner| corner != start).take(corners.len() - 1)
        };
        if let Some(union) = as_convex_and_flat(from(first, b).chain(from(second, a)).collect(), vertices) {
            owners.extend(edges_of(&union).map(|edge| (edge, first)));
            polygons[first] = union;
            polygons[second].clear();
        }
    }
    polygons.retain(|polygon| !polygon.is_empty());
    polygons
}

/// Returns a ring that starts at its widest corner, if it can be one polygon.
fn as_convex_and_flat(mut ring: Vec<u32>, vertices: &[Vertex]) -> Option<Vec<u32>> {
    let three_from = |start: usize| [0, 1, 2].map(|step| vertices[ring[(start + step) % ring.len()] as usize]);
    let turn_from = |start: usize| {
        let [a, b, c] = three_from(start);
        turn(a.at, b.at, c.at)
    };
    let widest = (0..ring.len()).max_by_key(|&start| turn_from(start))?;
    let [a, b, c] = three_from(widest);
    let rises = Vec2::new(b.height - a.height, c.height - a.height) / turn_from(widest) as f32;
    let is_in_plane = |index: &u32| {
        let vertex = vertices[*index as usize];
        let weights = Vec2::new(turn(a.at, vertex.at, c.at) as f32, turn(a.at, b.at, vertex.at) as f32);
        (a.height + rises.dot(weights) - vertex.height).abs() <= FLATNESS
    };
    let is_convex = (0..ring.len()).all(|start| turn_from(start) >= 0);
    (ring.len() <= MOST_CORNERS && is_convex && ring.iter().all(is_in_plane)).then(|| {
        ring.rotate_left(widest);
        ring
    })
}
