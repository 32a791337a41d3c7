//! Brings a mesh of any level down to the finest around the heightfield's openings, and cuts them out.
//!
//! A cell is split into four if it is within its own size of an opening's rim. That keeps neighbours within one
//! level of each other, and costs a few dozen triangles a level. Where a split cell meets one that is not, its middle
//! vertex slides to a corner, as on the seams between chunks. A vertex never takes a coarser level than the cells
//! around it have, so a rim neither morphs nor moves, and always meets the volume.

use super::level::Level;
use super::mesh::{Mesh, Mesher};
use super::seams::Seams;
use crate::grid::Rect;
use crate::solve::cave::Openings;
use crate::terrain::Terrain;
use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;

/// Cells along a side of the pieces in which levels are read.
const PIECE: i32 = 8;

/// How far outside a mesh of a level, in samples, an opening can change it.
pub fn reach(level: u32) -> i32 {
    (16 << level) + 2
}

pub struct Refiner<'a> {
    terrain: &'a Terrain,
    openings: &'a Openings,
    samples: Rect,
    level: u32,
    seams: &'a Seams,
    pieces: FxHashMap<(u32, IVec2), Level>,
    /// The vertices that the mesh's own grid lacks, by sample.
    added: FxHashMap<IVec2, u32>,
}

impl<'a> Refiner<'a> {
    pub fn new(terrain: &'a Terrain, samples: Rect, level: u32, seams: &'a Seams) -> Self {
        let openings = &terrain.caves().openings;
        Self { terrain, openings, samples, level, seams, pieces: FxHashMap::default(), added: FxHashMap::default() }
    }

    /// `mesh` has its grid of vertices, and no triangles yet.
    pub fn run(mut self, mesher: &Mesher, mesh: &mut Mesh) {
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
        for cell in Rect::sized(self.samples.min >> self.level, self.seams.last).points() {
            self.add_cell(mesher, mesh, self.level, cell);
        }
        for position in &mesh.positions {
            (mesh.bounds[0].y, mesh.bounds[1].y) =
                (mesh.bounds[0].y.min(position[1]), mesh.bounds[1].y.max(position[1]));
        }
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
        let side = PIECE << level;
        let samples = Rect::sized(key * side, IVec2::splat(side + 1)).intersect(self.terrain.lattice.rect());
        self.pieces.entry((level, key)).or_insert_with(|| Level::new(self.terrain, level, samples)).at(sample)
    }

    fn add_cell(&mut self, mesher: &Mesher, mesh: &mut Mesh, level: u32, cell: IVec2) {
        if self.openings.is_near(level, cell) {
            for child in Rect::sized(cell * 2, IVec2::splat(2)).points() {
                if (child << (level - 1)).cmplt(self.last()).all() {
                    self.add_cell(mesher, mesh, level - 1, child);
                }
            }
            return;
        }
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];
        let [a, b, c, d] = corners.map(|corner| self.slide(level, ((cell + corner) << level).min(self.last())));
        for corners in [[a, b, c], [b, d, c]].into_iter().filter(|[a, b, c]| a != b && b != c && a != c) {
            if !corners.iter().any(|&corner| self.openings.is_cut(corner)) {
                let indices = corners.map(|corner| self.vertex(mesher, mesh, corner));
                mesh.indices.extend(indices);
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

    fn vertex(&mut self, mesher: &Mesher, mesh: &mut Mesh, sample: IVec2) -> u32 {
        let vertex = self.grid_vertex(sample);
        if self.sample_of(vertex) == sample {
            return (vertex.y * (self.seams.last.x + 1) + vertex.x) as u32;
        } else if let Some(&known) = self.added.get(&sample) {
            return known;
        }
        let (height, normal) = self.surface_at(sample);
        let at = self.terrain.lattice.position(sample);
        self.added.insert(sample, mesh.positions.len() as u32);
        mesh.positions.push([at.x as f32, height, at.y as f32]);
        mesh.normals.push(normal);
        mesh.attributes.push(mesher.attributes(at, [0.0, 0.0, mesher.side(self.level)]));
        mesh.positions.len() as u32 - 1
    }
}
