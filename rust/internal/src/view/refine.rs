//! Brings a mesh of any level down to the finest around the heightfield's openings, and cuts them out.
//!
//! A cell is split into four if it is within its own size of an opening's rim. That keeps neighbours within one
//! level of each other, and costs a few dozen triangles a level. Where a split cell meets one that is not, its middle
//! vertex slides to a corner, as on the seams between chunks. A vertex never takes a coarser level than the cells
//! around it have, so a rim neither morphs nor moves, and always meets the volume.

use super::level::Level;
use super::mesh::{Attributes, Mesh, Mesher};
use super::seams::Seams;
use crate::grid::Rect;
use crate::query::Change;
use crate::solve::cave::Openings;
use crate::terrain::Terrain;
use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Cells along a side of the pieces in which levels are read.
const PIECE: i32 = 8;
/// A cell's triangles depend on the ground, and on rims, no further than this many cells from it.
const GROUND_CELLS: i32 = 6;
const RIM_CELLS: i32 = 8;

/// How far outside a mesh of a level, in samples, an opening can change it.
pub fn reach(level: u32) -> i32 {
    (16 << level) + 2
}

/// What refining one mesh worked out. A coarse mesh can hold hundreds of openings, and an edit is near few of them.
#[derive(Default)]
pub struct Refinement {
    /// By the cell of the mesh that has been split.
    patches: FxHashMap<IVec2, Arc<Patch>>,
    /// By level, and then by place.
    pieces: FxHashMap<(u32, IVec2), Arc<Level>>,
}

/// The triangles of one cell.
#[derive(Default)]
struct Patch {
    /// In order of first use, each with its own values unless it is one of the mesh's grid.
    vertices: Vec<(IVec2, Option<Vertex>)>,
    indices: Vec<u32>,
}

struct Vertex {
    position: [f32; 3],
    normal: Vec3,
    attributes: Attributes,
}

impl Refinement {
    /// Returns the parts that a change leaves as they were, in a mesh of a level.
    pub fn untouched_by(&self, change: &Change, level: u32) -> Self {
        // A vertex may be of the next level up. It reads its neighbours, and those are lowered by beds beside them.
        let has_new_ground = |samples: Rect, level: u32| {
            let read = samples.grow((GROUND_CELLS << level) + 2);
            change.heights.touches(read) || change.holds.touches(read)
        };
        let mut kept = Self { patches: self.patches.clone(), pieces: self.pieces.clone() };
        kept.patches.retain(|&cell, _| {
            let samples = Rect::sized(cell << level, IVec2::splat((1 << level) + 1));
            !has_new_ground(samples, level)
                && !change.paint.touches(samples)
                && !change.openings.touches(samples.grow((RIM_CELLS << level) + 2))
        });
        kept.pieces.retain(|&(level, key), _| !has_new_ground(samples_of_piece(level, key), level.saturating_sub(1)));
        kept
    }
}

fn samples_of_piece(level: u32, key: IVec2) -> Rect {
    let side = PIECE << level;
    Rect::sized(key * side, IVec2::splat(side + 1))
}

pub struct Refiner<'a> {
    terrain: &'a Terrain,
    openings: &'a Openings,
    samples: Rect,
    level: u32,
    seams: &'a Seams,
    known: Refinement,
    /// The vertices that the mesh's own grid lacks and that two cells may share, by sample.
    added: FxHashMap<IVec2, u32>,
}

impl<'a> Refiner<'a> {
    pub fn new(terrain: &'a Terrain, samples: Rect, level: u32, seams: &'a Seams, known: Refinement) -> Self {
        let openings = &terrain.caves().openings;
        Self { terrain, openings, samples, level, seams, known, added: FxHashMap::default() }
    }

    /// `mesh` has its grid of vertices, and no triangles yet.
    pub fn run(mut self, mesher: &Mesher, mesh: &mut Mesh) -> Refinement {
        // Near an opening, the grid's own vertices stop morphing and take a finer level's surface.
        for (index, vertex) in Rect::sized(IVec2::ZERO, self.seams.last + 1).points().enumerate() {
            let sample = self.sample_of(vertex);
            let vertex_level = self.level + u32::from(self.seams.is_shared(vertex));
            if !self.is_within(vertex_level + 2, sample) {
                continue;
            }
            mesh.attributes[index].morph[1] = 0.0;
            if self.is_within(vertex_level + 1, sample) {
                let (height, normal) = self.surface_at(sample);
                mesh.positions[index][1] = height;
                mesh.normals[index] = normal;
                mesh.attributes[index].morph[0] = 0.0;
            }
        }
        // Each cell near an opening gets a patch of finer triangles, and the others get their own two.
        for cell in Rect::sized(self.samples.min >> self.level, self.seams.last).points() {
            if self.openings.is_near(self.level, cell) {
                let patch =
                    self.known.patches.get(&cell).cloned().unwrap_or_else(|| Arc::new(self.patch(mesher, cell)));
                self.add_patch(&patch, cell, mesh);
                self.known.patches.insert(cell, patch);
            } else {
                self.each_triangle(self.level, cell, &mut |corners| {
                    mesh.indices.extend(corners.map(|corner| self.grid_index(corner)))
                });
            }
        }
        for position in &mesh.positions {
            mesh.bounds[0].y = mesh.bounds[0].y.min(position[1]);
            mesh.bounds[1].y = mesh.bounds[1].y.max(position[1]);
        }
        // Finer pieces are quick to make again, and would take more memory than the mesh.
        self.known.pieces.retain(|&(level, _), _| level + 1 >= self.level.max(3));
        self.known
    }

    fn last(&self) -> IVec2 {
        self.terrain.lattice.size - 1
    }

    fn sample_of(&self, vertex: IVec2) -> IVec2 {
        (self.samples.min + (vertex << self.level)).min(self.samples.max - 1)
    }

    /// Whether every cell of a level that touches a sample is split.
    fn is_within(&self, level: u32, sample: IVec2) -> bool {
        let [first, last] = [sample - 1, sample].map(|at| at.clamp(IVec2::ZERO, self.last() - 1) >> level);
        Rect::new(first, last + 1).points().all(|cell| self.openings.is_near(level, cell))
    }

    /// The height and the normal of a vertex that has only split cells of some level around it.
    fn surface_at(&mut self, sample: IVec2) -> (f32, Vec3) {
        let level = (0..=self.level).find(|&level| self.is_within(level + 1, sample)).unwrap_or(self.level + 1);
        let key = sample / (PIECE << level);
        let samples = samples_of_piece(level, key).intersect(self.terrain.lattice.rect());
        self.known
            .pieces
            .entry((level, key))
            .or_insert_with(|| Arc::new(Level::new(self.terrain, level, samples)))
            .at(sample)
    }

    fn patch(&mut self, mesher: &Mesher, cell: IVec2) -> Patch {
        let mut patch = Patch::default();
        let mut samples = Vec::new();
        let mut places = FxHashMap::default();
        self.each_triangle(self.level, cell, &mut |corners| {
            for corner in corners {
                patch.indices.push(*places.entry(corner).or_insert_with(|| {
                    samples.push(corner);
                    samples.len() as u32 - 1
                }));
            }
        });
        patch.vertices = samples.into_iter().map(|sample| (sample, self.vertex(mesher, sample))).collect();
        patch
    }

    fn add_patch(&mut self, patch: &Patch, cell: IVec2, mesh: &mut Mesh) {
        let first = cell << self.level;
        let last = ((cell + 1) << self.level).min(self.last());
        let mut places = Vec::with_capacity(patch.vertices.len());
        for (sample, vertex) in &patch.vertices {
            let Some(vertex) = vertex else {
                places.push(self.grid_index(*sample));
                continue;
            };
            let next = mesh.positions.len() as u32;
            let is_inside = sample.cmpgt(first).all() && sample.cmplt(last).all();
            let place = if is_inside { next } else { *self.added.entry(*sample).or_insert(next) };
            if place == next {
                mesh.positions.push(vertex.position);
                mesh.normals.push(vertex.normal);
                mesh.attributes.push(vertex.attributes);
            }
            places.push(place);
        }
        mesh.indices.extend(patch.indices.iter().map(|&index| places[index as usize]));
    }

    /// Calls `visit` with the samples at the corners of each triangle in a cell of a level.
    fn each_triangle(&self, level: u32, cell: IVec2, visit: &mut impl FnMut([IVec2; 3])) {
        if self.openings.is_near(level, cell) {
            for child in Rect::sized(cell * 2, IVec2::splat(2)).points() {
                if (child << (level - 1)).cmplt(self.last()).all() {
                    self.each_triangle(level - 1, child, visit);
                }
            }
            return;
        }
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        let [a, b, c, d] = corners.map(|corner| self.slide(level, ((cell + corner) << level).min(self.last())));
        for corners in [[a, b, c], [b, d, c]].into_iter().filter(|[a, b, c]| a != b && b != c && a != c) {
            if !corners.iter().any(|&corner| self.openings.is_cut(corner)) {
                visit(corners);
            }
        }
    }

    /// The sample that stands for a corner of a cell of a level.
    fn slide(&self, level: u32, sample: IVec2) -> IVec2 {
        if level == self.level {
            let vertex = self.grid_vertex(sample);
            let used = self.seams.used(vertex);
            return if used == vertex || self.is_within(level + 1, sample) { sample } else { self.sample_of(used) };
        }
        let steps = sample >> level;
        let last = self.last();
        for (along, across) in [(0, 1), (1, 0)] {
            let is_middle = steps[along] % 2 == 1 && sample[along] < last[along];
            if is_middle && steps[across] % 2 == 0 && (1..last[across]).contains(&sample[across]) {
                let after = steps >> 1;
                let way = match [after - IVec2::AXES[across], after].map(|cell| self.openings.is_near(level + 1, cell))
                {
                    [false, _] => -1,
                    [_, false] => 1,
                    _ => 0,
                };
                return (sample + IVec2::AXES[along] * (way << level)).min(last);
            }
        }
        sample
    }

    /// The vertex of the mesh's own grid at or after a sample.
    fn grid_vertex(&self, sample: IVec2) -> IVec2 {
        (sample - self.samples.min + (1 << self.level) - 1) >> self.level
    }

    fn grid_index(&self, sample: IVec2) -> u32 {
        let vertex = self.grid_vertex(sample);
        (vertex.y * (self.seams.last.x + 1) + vertex.x) as u32
    }

    /// Returns `None` for a sample that the mesh's own grid has.
    fn vertex(&mut self, mesher: &Mesher, sample: IVec2) -> Option<Vertex> {
        if self.sample_of(self.grid_vertex(sample)) == sample {
            return None;
        }
        let (height, normal) = self.surface_at(sample);
        let at = self.terrain.lattice.position(sample);
        let attributes = mesher.attributes(at, [0.0, 0.0, mesher.side(self.level)]);
        Some(Vertex { position: [at.x as f32, height, at.y as f32], normal, attributes })
    }
}
