//! Triangles with their per-vertex data, for a chunk or for any rectangle.

use super::layout::Chunk;
use super::level::{Level, Patch};
use super::refine::{self, Refinement, Refiner};
use super::seams::Seams;
use crate::grid::triangles::cell_at;
use crate::grid::{Placed, Rect};
use crate::math::{lerp, max, min, round};
use crate::model::controls::{BiomePixel, Palette};
use crate::query::Change;
use crate::simd::vectorized;
use crate::solve::cave::{Caves, Surface};
use crate::terrain::Terrain;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, IVec2, Vec3, Vec3Swizzles, ivec2};

/// The most vertices in a mesh from [`Terrain::mesh`].
pub const MAX_MESH_VERTICES: usize = 4097 * 4097;
/// At this level, one cell spans any terrain.
const COARSEST_LEVEL: u32 = 14;
/// This stands for the strongest mask's index at a vertex that has none.
pub(super) const NO_MASK: u8 = 255;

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
    ///
    /// On the volume the last is negative: -2 less the vertex's `depth`. The first two then hold its `paint`, each
    /// two entries of 12 bits as a whole number.
    pub morph: [f32; 3],
}

impl Attributes {
    #[inline]
    fn set_mask(&mut self, index: usize, value: u8, strongest: &mut u8) {
        if let Some(slot) = self.masks.get_mut(index) {
            *slot = value;
        }
        if value > *strongest {
            *strongest = value;
            self.biome[3] = index as u8;
        }
    }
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

impl Mesh {
    fn with_room(vertices: usize) -> Self {
        Self {
            positions: Vec::with_capacity(vertices),
            normals: Vec::with_capacity(vertices),
            attributes: Vec::with_capacity(vertices),
            ..Self::default()
        }
    }
}

/// A finer chunk holds too few openings for its refinement to be worth keeping.
const FIRST_KEPT_LEVEL: u32 = 3;

/// Whether a chunk's mesh reads anything that has changed.
pub fn depends_on(chunk: Chunk, coarser: u16, change: &Change) -> bool {
    // Normals on a seam reach one cell of the next level outside. The coarsest level that a vertex morphs to is
    // lowered by beds up to one of its cells outside.
    let samples = chunk.samples();
    let step = 1 << chunk.level;
    change.paint.touches(samples)
        || change.heights.touches(samples.grow(step << u32::from(coarser != 0)))
        || change.openings.touches(samples.grow(refine::reach(chunk.level)))
        || change.holds.touches(samples.grow((4 << u32::from(coarser != 0)) * step + 1))
}

pub struct Mesher<'a> {
    terrain: &'a Terrain,
    palette: Palette,
    biomes: Option<Placed<'a, BiomePixel>>,
    masks: Vec<(usize, Placed<'a, u8>)>,
}

impl Terrain {
    /// One mesh of a rectangle of samples, widened to the vertices of the level, with the caves in it. `None` when
    /// it spans no cell, or has more than [`MAX_MESH_VERTICES`] in its grid.
    pub fn mesh(&self, samples: Rect, level: u32) -> Option<Mesh> {
        let samples = samples.intersect(self.lattice.rect());
        let level = level.min(COARSEST_LEVEL);
        let round_up = |at: IVec2| ((at + (1 << level) - 1) >> level) << level;
        let wide = Rect::new((samples.min >> level) << level, round_up(samples.max - 1) + 1);
        let count = ((wide.size() >> level) + i32::from(level > 0)).as_u64vec2().element_product();
        (samples.size().min_element() >= 2 && count <= MAX_MESH_VERTICES as u64).then(|| {
            let mesher = Mesher::new(self);
            let mut mesh = mesher.mesh(wide, level, 0, Refinement::default()).0;
            let cells = Rect::new(wide.min, wide.max - 1);
            for (_, surface) in self.caves().chunks().filter(|&(key, _)| Caves::samples(key).grow(1).overlaps(cells)) {
                mesher.add_surface(surface, |middle| cells.contains(cell_at(&self.lattice, middle).0), &mut mesh);
            }
            mesh
        })
    }
}

impl<'a> Mesher<'a> {
    pub fn new(terrain: &'a Terrain) -> Self {
        let controls = &terrain.inputs.controls;
        let lattice = &terrain.lattice;
        let masks = controls
            .masks
            .iter()
            .enumerate()
            .filter_map(|(index, mask)| Some((index, mask.raster.as_ref()?.on(lattice))));
        Self {
            terrain,
            palette: controls.palette(),
            biomes: controls.biome_map.as_ref().map(|map| map.on(lattice)),
            masks: masks.collect(),
        }
    }

    /// `known` is what still holds of the chunk's last refinement. The new one is returned if it has any.
    pub fn chunk(&self, chunk: Chunk, coarser: u16, known: Refinement) -> (Mesh, Option<Refinement>) {
        self.mesh(chunk.samples(), chunk.level, coarser, known)
    }

    pub fn cave(&self, surface: &Surface) -> Mesh {
        let mut mesh = Mesh {
            bounds: surface.bounds,
            indices: Vec::with_capacity(surface.indices.len()),
            ..Mesh::with_room(surface.vertices.len())
        };
        self.add_surface(surface, |_| true, &mut mesh);
        mesh
    }

    /// Adds the triangles whose middles are wanted.
    fn add_surface(&self, surface: &Surface, wanted: impl Fn(DVec2) -> bool, mesh: &mut Mesh) {
        let mut known = vec![u32::MAX; surface.vertices.len()];
        for corners in surface.indices.as_chunks::<3>().0 {
            let places = corners.iter().map(|&index| surface.vertices[index as usize].position.xz().as_dvec2());
            if !wanted(places.sum::<DVec2>() / 3.0) {
                continue;
            }
            for index in corners.map(|index| index as usize) {
                if known[index] == u32::MAX {
                    let vertex = &surface.vertices[index];
                    let pair = |first: usize| {
                        (u32::from(vertex.paint[first]) | u32::from(vertex.paint[first + 1]) << 12) as f32
                    };
                    known[index] = mesh.positions.len() as u32;
                    mesh.positions.push(vertex.position.into());
                    mesh.normals.push(vertex.normal);
                    mesh.attributes.push(
                        self.attributes(vertex.position.xz().as_dvec2(), [pair(0), pair(2), -2.0 - vertex.depth]),
                    );
                    mesh.bounds = [mesh.bounds[0].min(vertex.position), mesh.bounds[1].max(vertex.position)];
                }
                mesh.indices.push(known[index]);
            }
        }
    }

    /// Returns the side of a chunk of a level, in metres.
    pub(super) fn side(&self, level: u32) -> f32 {
        (super::CHUNK_CELLS << level) as f32 * self.terrain.inputs.cell_size
    }

    /// Returns the attributes of a vertex that is on no grid.
    pub(super) fn attributes(&self, at: DVec2, morph: [f32; 3]) -> Attributes {
        let lattice = &self.terrain.lattice;
        let [id, second, share] = self.biomes.map_or([0; 3], |map| map.nearest(at));
        let uv = ((at - lattice.origin) / lattice.extent()).as_vec2().into();
        let mut vertex = Attributes {
            color: self.palette.color([id, second, share]),
            uv,
            biome: [id, second, share, NO_MASK],
            masks: [0; 8],
            morph,
        };
        let mut strongest = 0;
        for (mask, map) in self.masks.iter() {
            vertex.set_mask(*mask, round(map.bilinear(at)).1 as u8, &mut strongest);
        }
        vertex
    }

    fn mesh(&self, samples: Rect, level: u32, coarser: u16, known: Refinement) -> (Mesh, Option<Refinement>) {
        let lattice = &self.terrain.lattice;
        let samples = samples.intersect(lattice.rect());
        let [xs, zs] = [0, 1].map(|axis| {
            let last = samples.max[axis] - 1;
            (samples.min[axis]..last).step_by(1 << level).chain([last]).collect::<Vec<_>>()
        });
        let seams = Seams { last: ivec2(xs.len() as i32, zs.len() as i32) - 1, coarser };
        // A vertex morphs through the next two levels, and one on a seam starts a level higher.
        let levels: Vec<_> = (level..level + 3 + u32::from(coarser != 0))
            .map(|level| Level::new(self.terrain, level, samples).over(&xs, &zs))
            .collect();

        let count = xs.len() * zs.len();
        let heights: Vec<_> = levels.iter().map(Patch::heights).collect();
        let metres = [(&xs, 0), (&zs, 1)]
            .map(|(along, axis)| along.iter().map(|&i| lattice.position(IVec2::splat(i))[axis]).collect::<Vec<_>>());
        let us: Vec<_> = xs.iter().map(|&x| x as f32 / (lattice.size.x - 1) as f32).collect();
        let color = self.palette.color([0; 3]);
        let side = self.side(level);
        let mut mesh = Mesh {
            positions: Vec::with_capacity(count),
            normals: levels[0].normals(),
            attributes: Vec::with_capacity(count),
            ..Mesh::default()
        };
        for (row, &z) in zs.iter().enumerate() {
            let v = z as f32 / (lattice.size.y - 1) as f32;
            let [drawn, next, after] = [0, 1, 2].map(|up| &heights[up][row * xs.len()..][..xs.len()]);
            mesh.positions.extend(metres[0].iter().zip(drawn).map(|(&x, &y)| [x as f32, y, metres[1][row] as f32]));
            mesh.attributes.extend(us.iter().enumerate().map(|(x, &u)| {
                let morph = [next[x] - drawn[x], after[x] - next[x], side];
                Attributes { color, uv: [u, v], biome: [0, 0, 0, NO_MASK], masks: [0; 8], morph }
            }));
        }
        let mut ranges: Vec<_> = heights[..3].iter().map(|heights| range_of(heights)).collect();
        // The vertices that a coarser chunk has too take its values.
        for vertex in seams.shared() {
            let index = vertex.y as usize * xs.len() + vertex.x as usize;
            let [height, next, after] = [1, 2, 3].map(|up| heights[up][index]);
            mesh.positions[index][1] = height;
            mesh.normals[index] = levels[1].normal(vertex.x as usize, vertex.y as usize);
            mesh.attributes[index].morph = [next - height, after - next, self.side(level + 1)];
            ranges.push([after; 2]);
        }
        let [low, high] = range_of(ranges.as_flattened());
        self.paint(&metres, &mut mesh.attributes);
        let first = mesh.positions[0];
        let end = mesh.positions[count - 1];
        mesh.bounds = [Vec3::new(first[0], low, first[2]), Vec3::new(end[0], high, end[2])];
        if self.terrain.caves().openings.may_cut(samples.grow(refine::reach(level))) {
            let refinement = Refiner::new(self.terrain, samples, level, &seams, known).run(self, &mut mesh);
            return (mesh, (level >= FIRST_KEPT_LEVEL).then_some(refinement));
        }
        mesh.indices = seams.indices();
        (mesh, None)
    }

    fn paint(&self, positions: &[Vec<f64>; 2], attributes: &mut [Attributes]) {
        if let Some(map) = &self.biomes {
            let mut last_pixel = [0; 3];
            let mut color = self.palette.color(last_pixel);
            map.each_nearest(positions, |index, pixel| {
                if pixel != last_pixel {
                    last_pixel = pixel;
                    color = self.palette.color(pixel);
                }
                attributes[index].color = color;
                attributes[index].biome = [pixel[0], pixel[1], pixel[2], NO_MASK];
            });
        }
        let mut strongest = vec![0; attributes.len()];
        let mut values = vec![0; attributes.len()];
        let width = positions[0].len();
        for (mask, map) in &self.masks {
            map.each_bilinear_row(positions, f32::from, |row, near, far, down| {
                let values = &mut values[..width];
                vectorized!(for (value, (&near, &far)) in values.iter_mut().zip(near.iter().zip(far)) {
                    *value = round(lerp(near, far, down)).1 as u8;
                });
                if values.iter().fold(0, |any, value| any | value) != 0 {
                    let vertices = attributes[row * width..].iter_mut().zip(&mut strongest[row * width..]);
                    for ((vertex, strongest), &value) in vertices.zip(values.iter()) {
                        vertex.set_mask(*mask, value, strongest);
                    }
                }
            });
        }
    }
}

/// Returns the lowest and the highest of some heights. Each lane keeps its own, so that they can be compared together.
fn range_of(heights: &[f32]) -> [f32; 2] {
    const LANES: usize = 8;
    let (groups, rest) = heights.as_chunks::<LANES>();
    let mut lows = [f32::INFINITY; LANES];
    let mut highs = [f32::NEG_INFINITY; LANES];
    for group in groups {
        for lane in 0..LANES {
            lows[lane] = min(lows[lane], group[lane]);
            highs[lane] = max(highs[lane], group[lane]);
        }
    }
    [
        lows.iter().chain(rest).copied().fold(f32::INFINITY, min),
        highs.iter().chain(rest).copied().fold(f32::NEG_INFINITY, max),
    ]
}
