//! Triangles with their per-vertex data, for a chunk or for any rectangle.
//!
//! Where a chunk meets a coarser one it leaves out every second vertex of that edge, and takes the coarser chunk's
//! values for the rest. So the meshes are closed as they stand, under any material.

use super::layout::Chunk;
use super::level::{Hold, Level, holds};
use crate::grid::Rect;
use crate::math::{max, min};
use crate::paint::{BiomePixel, Palette, Placed};
use crate::{Change, Terrain};
use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Vec3, ivec2};

/// The most vertices in a mesh from [`Terrain::mesh`].
pub const MAX_MESH_VERTICES: usize = 4097 * 4097;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Attributes {
    /// The biome colour, sRGB.
    pub color: [u8; 4],
    /// Corner to corner of the terrain.
    pub uv: [f32; 2],
    /// Biome id, second id, its share, and the strongest mask's index or 255.
    pub biome: [u8; 4],
    pub masks: [u8; 8],
    /// The rise to the next coarser level's surface, the rise from that to the one after, and the side of a chunk
    /// of this vertex's level in metres. A shader that adds these as the viewer recedes hides every change of level.
    pub morph: [f32; 3],
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<Vec3>,
    pub attributes: Vec<Attributes>,
    /// Clockwise from above.
    pub indices: Vec<u32>,
    /// The corners of a box around it, morphed or not.
    pub bounds: [Vec3; 2],
}

/// Whether a chunk's mesh reads anything that has changed.
pub fn depends_on(chunk: Chunk, coarser: u16, change: &Change) -> bool {
    // Normals on a seam reach one cell of the next level outside. The coarsest level that a vertex morphs to is
    // lowered by beds up to one of its cells outside.
    let (samples, step) = (chunk.samples(), 1 << chunk.level);
    change.paint.touches(samples)
        || change.heights.touches(samples.grow(step << u32::from(coarser != 0)))
        || change.holds.touches(samples.grow((4 << u32::from(coarser != 0)) * step + 1))
}

pub struct Mesher<'a> {
    terrain: &'a Terrain,
    holds: Vec<Hold<'a>>,
    palette: Palette,
    biomes: Option<Placed<'a, BiomePixel>>,
    masks: Vec<(usize, Placed<'a, u8>)>,
}

impl Terrain {
    /// One mesh of a rectangle of samples, widened to the vertices of the level. `None` when it would have no
    /// triangles, or more than [`MAX_MESH_VERTICES`].
    pub fn mesh(&self, samples: Rect, level: u32) -> Option<Mesh> {
        let (samples, level) = (samples.intersect(self.lattice.rect()), level.min(14));
        let round_up = |at: IVec2| ((at + (1 << level) - 1) >> level) << level;
        let wide = Rect::new((samples.min >> level) << level, round_up(samples.max - 1) + 1);
        let count = ((wide.size() >> level) + i32::from(level > 0)).as_u64vec2().element_product();
        (samples.size().min_element() >= 2 && count <= MAX_MESH_VERTICES as u64)
            .then(|| Mesher::new(self).mesh(wide, level, 0))
    }
}

impl<'a> Mesher<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let (controls, lattice) = (&terrain.inputs.controls, &terrain.lattice);
        let masks = controls
            .masks
            .iter()
            .enumerate()
            .filter_map(|(index, mask)| Some((index, mask.raster.as_ref()?.on(lattice))));
        Self {
            terrain,
            holds: holds(terrain),
            palette: controls.palette(),
            biomes: controls.biome_map.as_ref().map(|map| map.on(lattice)),
            masks: masks.collect(),
        }
    }

    pub fn chunk(&self, chunk: Chunk, coarser: u16) -> Mesh {
        self.mesh(chunk.samples(), chunk.level, coarser)
    }

    fn mesh(&self, samples: Rect, level: u32, coarser: u16) -> Mesh {
        let lattice = &self.terrain.lattice;
        let samples = samples.intersect(lattice.rect());
        let [xs, zs] = [0, 1].map(|axis| {
            let last = samples.max[axis] - 1;
            (samples.min[axis]..last).step_by(1 << level).chain([last]).collect::<Vec<_>>()
        });
        let seams = Seams { last: ivec2(xs.len() as i32, zs.len() as i32) - 1, coarser };
        let levels: Vec<_> = (level..level + 3 + u32::from(coarser != 0))
            .map(|level| Level::new(self.terrain, &self.holds, level, samples).over(&xs, &zs))
            .collect();

        let count = xs.len() * zs.len();
        let mut mesh = Mesh {
            positions: Vec::with_capacity(count),
            normals: Vec::with_capacity(count),
            attributes: Vec::with_capacity(count),
            ..Mesh::default()
        };
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        let metres = [(&xs, 0), (&zs, 1)]
            .map(|(along, axis)| along.iter().map(|&i| lattice.position(IVec2::splat(i))[axis]).collect::<Vec<_>>());
        let us: Vec<_> = xs.iter().map(|&x| x as f32 / (lattice.size.x - 1) as f32).collect();
        let sides =
            [level, level + 1].map(|level| (super::CHUNK_CELLS << level) as f32 * self.terrain.inputs.cell_size);
        let color = self.palette.color([0; 3]);
        for (row, &z) in zs.iter().enumerate() {
            let v = z as f32 / (lattice.size.y - 1) as f32;
            for (column, &u) in us.iter().enumerate() {
                let up = usize::from(coarser != 0 && seams.is_shared(ivec2(column as i32, row as i32)));
                let (own, next, after) = (
                    levels[up].height(column, row),
                    levels[up + 1].height(column, row),
                    levels[up + 2].height(column, row),
                );
                (low, high) = (min(low, min(own, min(next, after))), max(high, max(own, max(next, after))));
                mesh.positions.push([metres[0][column] as f32, own, metres[1][row] as f32]);
                mesh.normals.push(levels[up].normal(column, row));
                let morph = [next - own, after - next, sides[up]];
                mesh.attributes.push(Attributes { color, uv: [u, v], biome: [0, 0, 0, 255], masks: [0; 8], morph });
            }
        }
        self.paint(&metres, &mut mesh.attributes);
        let (first, end) = (mesh.positions[0], mesh.positions[count - 1]);
        mesh.bounds = [Vec3::new(first[0], low, first[2]), Vec3::new(end[0], high, end[2])];
        mesh.indices = seams.indices();
        mesh
    }

    fn paint(&self, positions: &[Vec<f64>; 2], attributes: &mut [Attributes]) {
        if let Some(map) = &self.biomes {
            let mut last = ([0; 3], self.palette.color([0; 3]));
            map.each_nearest(positions, |index, pixel| {
                if pixel != last.0 {
                    last = (pixel, self.palette.color(pixel));
                }
                attributes[index].color = last.1;
                attributes[index].biome = [pixel[0], pixel[1], pixel[2], 255];
            });
        }
        let mut strongest = vec![0; attributes.len()];
        for (mask, map) in &self.masks {
            map.each_bilinear(positions, f32::from, |index, value| {
                let (vertex, value) = (&mut attributes[index], crate::math::round(value).1 as u8);
                if let Some(slot) = vertex.masks.get_mut(*mask) {
                    *slot = value;
                }
                if value > strongest[index] {
                    (strongest[index], vertex.biome[3]) = (value, *mask as u8);
                }
            });
        }
    }
}

/// Which edges and corners of a grid of vertices touch a coarser chunk.
struct Seams {
    last: IVec2,
    coarser: u16,
}

impl Seams {
    #[inline]
    fn is_coarser(&self, toward: IVec2) -> bool {
        toward != IVec2::ZERO && self.coarser >> (toward.y * 3 + toward.x + 4) & 1 == 1
    }

    /// -1 on the first row or column, 1 on the last, and otherwise 0.
    #[inline]
    fn border(&self, vertex: IVec2) -> IVec2 {
        IVec2::from(vertex.cmpeq(self.last)) - IVec2::from(vertex.cmpeq(IVec2::ZERO))
    }

    #[inline]
    fn is_shared(&self, vertex: IVec2) -> bool {
        let border = self.border(vertex);
        border != IVec2::ZERO
            && [border, border * IVec2::X, border * IVec2::Y].into_iter().any(|toward| self.is_coarser(toward))
    }

    /// A vertex that the coarser neighbour lacks slides along the edge onto the next. Sliding backward on the near
    /// edges and forward on the far ones flattens no triangle at a corner.
    fn used(&self, vertex: IVec2) -> IVec2 {
        let border = self.border(vertex);
        match (border.x, border.y) {
            (0, side) if vertex.x % 2 == 1 && self.is_coarser(border) => vertex + ivec2(side, 0),
            (side, 0) if vertex.y % 2 == 1 && self.is_coarser(border) => vertex + ivec2(0, side),
            _ => vertex,
        }
    }

    fn indices(&self) -> Vec<u32> {
        let (width, cells) = (self.last.x as u32 + 1, Rect::sized(IVec2::ZERO, self.last));
        let mut indices = Vec::with_capacity(cells.area() * 6);
        let inner = if self.coarser == 0 { cells } else { cells.grow(-1) };
        for z in 0..self.last.y {
            for cell in (0..self.last.x).map(|x| ivec2(x, z)) {
                let first = cell.y as u32 * width + cell.x as u32;
                if inner.contains(cell) {
                    indices.extend_from_slice(&[
                        first,
                        first + 1,
                        first + width,
                        first + 1,
                        first + width + 1,
                        first + width,
                    ]);
                    continue;
                }
                let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| self.used(cell + corner));
                let [a, b, c, d] = corners.map(|at| at.y as u32 * width + at.x as u32);
                indices.extend(
                    [[a, b, c], [b, d, c]].into_iter().filter(|[a, b, c]| a != b && b != c && a != c).flatten(),
                );
            }
        }
        indices
    }
}
