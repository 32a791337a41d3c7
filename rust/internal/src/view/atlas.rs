//! Lays a mesh out flat for a lightmap, so that no texel belongs to two places.
//!
//! Each chart is grown from one triangle across those that face the same way along an axis, and is projected along that
//! axis. The charts are then packed on shelves, tallest first.

use super::Mesh;
use crate::grid::Rect;
use crate::structures;
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::VecDeque;

/// The texels around each chart, which keep its light from bleeding into the next.
const GUTTER: i32 = 2;
/// A triangle joins a chart if the cosine between its normal and the chart's axis is at least this.
const LEAST_FACING: f32 = 0.45;
/// A chart grows no further than this many texels from its start, since a long and slanting one would waste its box.
const CHART_RADIUS: f32 = 48.0;
/// Corners within this many metres of each other are one.
const WELD: f32 = 0.001;

pub struct Atlas {
    /// For each vertex, the mesh's own that it is a copy of, and its place from 0 to 1.
    pub sources: Vec<u32>,
    pub places: Vec<Vec2>,
    /// The mesh's triangles, in their own order.
    pub indices: Vec<u32>,
    /// In texels.
    pub size: IVec2,
}

struct Chart {
    axis: usize,
    triangles: Vec<usize>,
}

struct Unwrapping<'a> {
    positions: &'a [Vec3],
    triangles: &'a [[u32; 3]],
    texel: f32,
}

impl Atlas {
    /// The first `sheet` triangles are of a heightfield, and make one chart. `texel` is in metres.
    pub fn of(positions: &[Vec3], indices: &[u32], sheet: usize, texel: f32) -> Self {
        let mesh = Unwrapping { positions, triangles: indices.as_chunks().0, texel };
        let mut charts = mesh.charts_from(sheet);
        if sheet > 0 {
            charts.push(Chart { axis: 1, triangles: (0..sheet).collect() });
        }
        let boxes: Vec<_> = charts.iter().map(|chart| mesh.texels_of(chart).grow(GUTTER)).collect();
        let (corners, size) = shelve(&boxes);

        let mut atlas = Self { sources: Vec::new(), places: Vec::new(), indices: indices.to_vec(), size };
        let mut copies = FxHashMap::default();
        for ((chart, texels), corner) in charts.iter().zip(boxes).zip(corners) {
            copies.clear();
            for place in chart.triangles.iter().flat_map(|triangle| triangle * 3..triangle * 3 + 3) {
                let source = indices[place];
                atlas.indices[place] = *copies.entry(source).or_insert_with(|| {
                    let texel = mesh.flattened(source, chart.axis) - texels.min.as_vec2() + corner.as_vec2();
                    atlas.sources.push(source);
                    atlas.places.push(texel / size.as_vec2());
                    atlas.sources.len() as u32 - 1
                });
            }
        }
        atlas
    }
}

impl Mesh {
    /// Returns the mesh with its vertices split along the seams of its atlas, and that atlas.
    pub fn unwrapped(self, texel: f32) -> (Self, Atlas) {
        let positions: Vec<_> = self.positions.iter().copied().map(Vec3::from).collect();
        let is_of_heightfield = |corners: &&[u32]| self.attributes[corners[0] as usize].morph[2] >= 0.0;
        let sheet = self.indices.chunks_exact(3).take_while(is_of_heightfield).count();
        let mut atlas = Atlas::of(&positions, &self.indices, sheet, texel);
        let mesh = Self {
            positions: picked(&self.positions, &atlas.sources),
            normals: picked(&self.normals, &atlas.sources),
            attributes: picked(&self.attributes, &atlas.sources),
            indices: std::mem::take(&mut atlas.indices),
            bounds: self.bounds,
        };
        (mesh, atlas)
    }
}

impl structures::mesh::Mesh {
    /// Splits its corners along the seams of one atlas. Returns each surface's places in that, and its size in texels.
    pub fn unwrap(&mut self, texel: f32) -> (Vec<Vec<Vec2>>, IVec2) {
        let mut positions = Vec::new();
        let mut indices = Vec::new();
        for surface in &self.surfaces {
            indices.extend(surface.indices.iter().map(|index| index + positions.len() as u32));
            positions.extend(surface.corners.iter().map(|corner| corner.position));
        }
        let atlas = Atlas::of(&positions, &indices, 0, texel);
        let mut split_indices = atlas.indices.iter();
        let mut places = Vec::new();
        for surface in &mut self.surfaces {
            // Each of the atlas's vertices that the surface uses becomes one of its corners.
            let mut corners = FxHashMap::default();
            let mut sources = Vec::new();
            let mut used = Vec::new();
            for (index, &split) in surface.indices.iter_mut().zip(&mut split_indices) {
                *index = *corners.entry(split).or_insert_with(|| {
                    sources.push(*index);
                    used.push(split);
                    used.len() as u32 - 1
                });
            }
            surface.corners = picked(&surface.corners, &sources);
            surface.tangents = picked(&surface.tangents, &sources);
            places.push(picked(&atlas.places, &used));
        }
        (places, atlas.size)
    }
}

fn picked<T: Copy>(values: &[T], indexes: &[u32]) -> Vec<T> {
    indexes.iter().map(|&index| values[index as usize]).collect()
}

impl Unwrapping<'_> {
    /// Returns a vertex's place in texels, as seen along an axis.
    fn flattened(&self, vertex: u32, axis: usize) -> Vec2 {
        let position = self.positions[vertex as usize];
        [position.zy(), position.xz(), position.xy()][axis] / self.texel
    }

    fn normal(&self, triangle: usize) -> Vec3 {
        let [a, b, c] = self.triangles[triangle].map(|vertex| self.positions[vertex as usize]);
        (c - a).cross(b - a).normalize_or(Vec3::Y)
    }

    fn edges(&self, triangle: usize) -> [[IVec3; 2]; 3] {
        let [a, b, c] =
            self.triangles[triangle].map(|vertex| (self.positions[vertex as usize] / WELD).round().as_ivec3());
        [[a, b], [b, c], [c, a]]
    }

    fn texels_of(&self, chart: &Chart) -> Rect {
        let vertices = chart.triangles.iter().flat_map(|&triangle| self.triangles[triangle]);
        texels_around(vertices.map(|vertex| self.flattened(vertex, chart.axis)))
    }

    /// Returns the texels whose middles are inside a triangle.
    fn texels_in(&self, triangle: usize, axis: usize) -> Vec<IVec2> {
        let [a, b, c] = self.triangles[triangle].map(|vertex| self.flattened(vertex, axis));
        let is_inside = |texel: &IVec2| {
            let middle = texel.as_vec2() + 0.5;
            let sides = Vec3::from([[a, b], [b, c], [c, a]].map(|[from, to]| (to - from).perp_dot(middle - from)));
            sides.min_element() > 0.0 || sides.max_element() < 0.0
        };
        texels_around([a, b, c].into_iter()).points().filter(is_inside).collect()
    }

    fn charts_from(&self, first: usize) -> Vec<Chart> {
        let all = first..self.triangles.len();
        let owners: FxHashMap<_, _> =
            all.clone().flat_map(|triangle| self.edges(triangle).map(|edge| (edge, triangle))).collect();
        let mut is_taken = vec![false; self.triangles.len()];
        let mut charts = Vec::new();
        for start in all {
            if !is_taken[start] {
                charts.push(self.grow(start, &owners, &mut is_taken));
            }
        }
        charts
    }

    fn grow(&self, start: usize, owners: &FxHashMap<[IVec3; 2], usize>, is_taken: &mut [bool]) -> Chart {
        let axis = self.normal(start).abs().max_position();
        let side = self.normal(start)[axis].signum();
        let place_of = |triangle: usize| self.flattened(self.triangles[triangle][0], axis);
        let mut chart = Chart { axis, triangles: Vec::new() };
        let mut covered = FxHashSet::default();
        let mut waiting = VecDeque::from([start]);
        while let Some(triangle) = waiting.pop_front() {
            let faces_its_way = self.normal(triangle)[axis] * side >= LEAST_FACING;
            if is_taken[triangle] || !faces_its_way || place_of(triangle).distance(place_of(start)) > CHART_RADIUS {
                continue;
            }
            // A ramp that winds round comes back over itself.
            let texels = self.texels_in(triangle, axis);
            if texels.iter().any(|texel| covered.contains(texel)) {
                continue;
            }
            covered.extend(texels);
            is_taken[triangle] = true;
            chart.triangles.push(triangle);
            waiting.extend(self.edges(triangle).into_iter().filter_map(|[from, to]| owners.get(&[to, from])));
        }
        chart
    }
}

fn texels_around(places: impl Iterator<Item = Vec2>) -> Rect {
    places.map(|place| Rect::sized(place.floor().as_ivec2(), IVec2::ONE)).fold(Rect::default(), Rect::union)
}

/// Returns a place for each box, and the size that holds them all, which is about square.
fn shelve(boxes: &[Rect]) -> (Vec<IVec2>, IVec2) {
    let widest = boxes.iter().map(|rect| rect.size().x).max().unwrap_or(1);
    let width = widest.max(boxes.iter().map(|rect| rect.area()).sum::<usize>().isqrt() as i32);
    let mut order: Vec<_> = (0..boxes.len()).collect();
    order.sort_by_key(|&index| Reverse(boxes[index].size().y));
    let mut corners = vec![IVec2::ZERO; boxes.len()];
    let mut next = IVec2::ZERO;
    let mut size = IVec2::ONE;
    for index in order {
        if next.x + boxes[index].size().x > width {
            next = IVec2::new(0, size.y);
        }
        corners[index] = next;
        size = size.max(next + boxes[index].size());
        next.x += boxes[index].size().x;
    }
    (corners, size)
}
