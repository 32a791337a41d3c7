//! Takes out the vertices that a tile's shape does not need, and then its smallest islands.
//!
//! This is decimation by vertex removal (Schroeder, Zarge and Lorensen 1992). Each hole is filled only if the new triangles
//! fit the floors themselves, so errors do not add up. Where the mesh meets the tile's border, it keeps its exact extent.

use super::ring;
use super::tile::{Site, TOLERANCE, Tile, share_a_side};
use glam::IVec2;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

/// How many cells an edge may stray from the steps of the cells that it runs along.
const EDGE_TOLERANCE: f32 = 1.1;

pub fn thinned(tile: Tile, site: &Site, least_island_cells: f32) -> Tile {
    let mut mesh = Mesh { fans: vec![Vec::new(); tile.vertices.len()], passed: FxHashMap::default(), tile, site };
    for triangle in std::mem::take(&mut mesh.tile.triangles) {
        mesh.add(triangle);
    }
    // The neighbours of a vertex that has gone wait for the next round, which keeps the triangles even in size.
    let mut is_due = vec![true; mesh.fans.len()];
    while is_due.contains(&true) {
        let mut is_next = vec![false; mesh.fans.len()];
        for vertex in 0..mesh.fans.len() {
            if is_due[vertex] && !is_next[vertex] {
                for neighbour in mesh.remove(vertex as u32).unwrap_or_default() {
                    is_next[neighbour as usize] = true;
                }
            }
        }
        is_due = is_next;
    }
    mesh.without_islands(least_island_cells)
}

struct Mesh<'a> {
    site: &'a Site,
    tile: Tile,
    /// For each vertex, the other two corners of each of its triangles, clockwise.
    fans: Vec<Vec<[u32; 2]>>,
    /// For an outer edge, the corners that it has cut off.
    passed: FxHashMap<[u32; 2], Vec<IVec2>>,
}

impl Mesh<'_> {
    fn at(&self, vertex: u32) -> IVec2 {
        self.tile.vertices[vertex as usize].at
    }

    fn add(&mut self, [a, b, c]: [u32; 3]) {
        self.fans[a as usize].push([b, c]);
        self.fans[b as usize].push([c, a]);
        self.fans[c as usize].push([a, b]);
    }

    fn has_edge(&self, from: u32, to: u32) -> bool {
        self.fans[from as usize].iter().any(|corners| corners[0] == to)
    }

    /// Returns a vertex's neighbours in order, and whether they go all the way round. `None` where two parts only touch.
    fn ring_around(&self, vertex: u32) -> Option<(Vec<u32>, bool)> {
        let fan = &self.fans[vertex as usize];
        let loose_end = fan.iter().find(|first| fan.iter().all(|other| other[1] != first[0]));
        let mut ring = vec![loose_end.or(fan.first())?[0]];
        for _ in 0..fan.len() {
            ring.push(fan.iter().find(|corners| Some(&corners[0]) == ring.last())?[1]);
        }
        let is_closed = loose_end.is_none();
        ring.truncate(ring.len() - usize::from(is_closed));
        Some((ring, is_closed))
    }

    /// Returns the vertex's neighbours if it could be taken out.
    fn remove(&mut self, vertex: u32) -> Option<Vec<u32>> {
        let (ring, is_closed) = self.ring_around(vertex).filter(|_| !self.site.is_shared(self.at(vertex)))?;
        let passed = if is_closed { None } else { Some(self.shortcut(vertex, &ring)?) };
        let triangles = ring::triangles(ring.clone(), &self.tile.vertices)?;
        let fits = |triangle: &[u32; 3]| {
            let corners = triangle.map(|index| self.tile.vertices[index as usize]);
            // An ear's last side is the one that is new.
            self.site.fits_edge(corners[2], corners[0], TOLERANCE) && self.site.fits_triangle(corners)
        };
        if !triangles.iter().all(fits) {
            return None;
        }
        self.fans[vertex as usize].clear();
        for &neighbour in &ring {
            self.fans[neighbour as usize].retain(|corners| !corners.contains(&vertex));
        }
        for triangle in triangles {
            self.add(triangle);
        }
        if let Some(corners) = passed {
            self.passed.insert([ring[ring.len() - 1], ring[0]], corners);
        }
        Some(ring)
    }

    /// Tries an outer edge that goes past a vertex, from the last of its ring to the first. Returns the corners that it cuts off.
    fn shortcut(&self, vertex: u32, ring: &[u32]) -> Option<Vec<IVec2>> {
        let from = ring[ring.len() - 1];
        let to = ring[0];
        // A lone triangle stays, and so does a hole of three sides.
        let is_free = if ring.len() == 2 { self.has_edge(from, to) } else { !self.has_edge(to, from) };
        let runs_on_border = share_a_side(self.site.cells, self.at(from), self.at(to));
        let is_straight = ring::turn(self.at(from), self.at(vertex), self.at(to)) == 0;
        let keeps_border =
            if self.site.is_on_border(self.at(vertex)) { runs_on_border && is_straight } else { !runs_on_border };
        if !is_free || !keeps_border {
            return None;
        }
        let earlier = [[from, vertex], [vertex, to]].into_iter().filter_map(|edge| self.passed.get(&edge));
        let corners: Vec<_> = earlier.flatten().copied().chain([self.at(vertex)]).collect();
        let start = self.at(from).as_vec2();
        let along = self.at(to).as_vec2() - start;
        let is_near = |corner: &IVec2| {
            let offset = corner.as_vec2() - start;
            offset.distance(along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0)) <= EDGE_TOLERANCE
        };
        // The neighbouring tile may add a vertex to an edge on the border, which moves it by as much as it is off.
        let tolerance = if runs_on_border { TOLERANCE / 2.0 } else { TOLERANCE };
        let [first, last] = [from, to].map(|index| self.tile.vertices[index as usize]);
        (corners.iter().all(is_near) && self.site.fits_edge(first, last, tolerance)).then_some(corners)
    }

    /// An island that touches the border may go on in the next tile, so it stays.
    fn without_islands(self, least_cells: f32) -> Tile {
        let fans = (0..).zip(&self.fans).flat_map(|(a, fan)| fan.iter().map(move |&[b, c]| [a, b, c]));
        let triangles: Vec<_> = fans.filter(|&[a, b, c]| a < b && a < c).collect();
        let mut islands = UnionFind::<u32>::new(self.fans.len());
        for &[a, b, c] in &triangles {
            islands.union(a, b);
            islands.union(a, c);
        }
        let mut cells = vec![0.0; self.fans.len()];
        for triangle in &triangles {
            let [a, b, c] = triangle.map(|vertex| self.at(vertex));
            let is_on_border = [a, b, c].into_iter().any(|corner| self.site.is_on_border(corner));
            let area = if is_on_border { f32::INFINITY } else { ring::turn(a, b, c) as f32 / 2.0 };
            cells[islands.find_mut(triangle[0]) as usize] += area;
        }

        let mut tile = Tile { cells: self.tile.cells, ..Tile::default() };
        let mut indexes = vec![None; self.fans.len()];
        for triangle in
            triangles.into_iter().filter(|triangle| cells[islands.find(triangle[0]) as usize] >= least_cells)
        {
            let renumber = |vertex: u32| {
                *indexes[vertex as usize].get_or_insert_with(|| {
                    tile.vertices.push(self.tile.vertices[vertex as usize]);
                    tile.vertices.len() as u32 - 1
                })
            };
            let renumbered = triangle.map(renumber);
            tile.triangles.push(renumbered);
        }
        tile
    }
}
