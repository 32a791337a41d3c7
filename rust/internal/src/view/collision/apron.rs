//! Hides the border between two colliders.
//!
//! A physics engine knows which edges are inside one shape, but takes the outer ones for real, and throws a body that
//! meets one. So each collider carries on under its neighbour as an apron, which sinks gently until its edge is too deep to
//! be touched. Every place is at its true height in some collider, so rays and resting bodies meet the true surface.

use crate::geometry::{Area, AreaIndex};
use glam::{IVec3, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

/// An apron is at least this many metres wide. A body at 40 m/s rises less than a centimetre on it.
pub const WIDTH: f32 = 3.5;
/// Jolt lets a body sink 2 cm, and makes contacts from 2 cm away. The rest covers its rounding of heights.
const DEPTH: f32 = 0.06;
/// Corners within this many metres of each other are one.
const WELD: f32 = 0.001;
/// A neighbour with a corner this many metres from an edge carries on from it.
const TOUCH: f32 = 0.03;

pub type Triangle = [Vec3; 3];

/// Returns how many metres an apron has sunk, some share of the way across it. It starts level, so no crease is felt.
pub fn sinking(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    DEPTH * share * share
}

fn welded(corner: Vec3) -> IVec3 {
    (corner / WELD).round().as_ivec3()
}

/// Returns the edges that only one triangle has.
fn open_edges(triangles: &[Triangle]) -> Vec<[Vec3; 2]> {
    let edges = || triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let known: FxHashSet<_> = edges().map(|edge| edge.map(welded)).collect();
    edges().filter(|&[from, to]| !known.contains(&[to, from].map(welded))).collect()
}

fn distance_to(point: Vec3, [from, to]: [Vec3; 2]) -> f32 {
    let along = to - from;
    let share = ((point - from).dot(along) / along.length_squared()).max(0.0).min(1.0);
    point.distance(from + along * share)
}

/// Returns the part of some `neighbours` that lies within `width` metres of where they meet a mesh, sunk into the solid.
pub fn under(own: &[Triangle], neighbours: &[Triangle], width: f32) -> Vec<Triangle> {
    if neighbours.is_empty() {
        return Vec::new();
    }
    let mut corners = FxHashMap::<IVec3, Corner>::default();
    for &[a, b, c] in neighbours {
        let normal = (c - a).cross(b - a).normalize_or_zero();
        for position in [a, b, c] {
            corners.entry(welded(position)).or_insert_with(|| Corner::at(position)).face(normal);
        }
    }
    let border = touched(open_edges(own), corners.values().map(|corner| corner.position));
    for corner in corners.values_mut() {
        corner.share =
            border.iter().map(|&edge| distance_to(corner.position, edge)).fold(f32::INFINITY, f32::min) / width;
    }
    let triangles = neighbours.iter().map(|triangle| triangle.map(|position| &corners[&welded(position)]));
    triangles
        .filter(|triangle| triangle.iter().any(|corner| corner.share < 1.0))
        .map(|triangle| triangle.map(Corner::sunk))
        .collect()
}

/// Returns the edges that some points lie on.
fn touched(edges: Vec<[Vec3; 2]>, points: impl Iterator<Item = Vec3>) -> Vec<[Vec3; 2]> {
    let area_of = |edge: &[Vec3; 2]| Area::around(edge.map(|end| end.xz().as_dvec2())).grow(TOUCH.into());
    let index = AreaIndex::new(edges.iter().map(area_of).collect());
    let mut is_touched = vec![false; edges.len()];
    for point in points {
        for edge in index.overlapping(Area::at(point.xz().as_dvec2())) {
            is_touched[edge] |= distance_to(point, edges[edge]) <= TOUCH;
        }
    }
    edges.into_iter().zip(is_touched).filter_map(|(edge, is_touched)| is_touched.then_some(edge)).collect()
}

struct Corner {
    position: Vec3,
    /// The normals of its faces, without those that repeat another.
    normals: Vec<Vec3>,
    /// How far across the apron it is.
    share: f32,
}

impl Corner {
    fn at(position: Vec3) -> Self {
        Self { position, normals: Vec::new(), share: f32::INFINITY }
    }

    fn face(&mut self, normal: Vec3) {
        /// The cosine of about 20°.
        const SAME_WAY: f32 = 0.94;
        if normal != Vec3::ZERO && self.normals.iter().all(|known| known.dot(normal) < SAME_WAY) {
            self.normals.push(normal);
        }
    }

    /// At a crease it moves further, up to twice as far, so that each of its faces sinks in full.
    fn sunk(&self) -> Vec3 {
        let outward = self.normals.iter().sum::<Vec3>().normalize_or(Vec3::Y);
        let least_effect = self.normals.iter().map(|normal| normal.dot(outward)).fold(1.0, f32::min).max(0.5);
        self.position - outward * sinking(self.share) / least_effect
    }
}
