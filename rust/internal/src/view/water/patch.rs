//! Meshes the water on some cells, as a quadtree whose leaves are fans.
//!
//! Whether a square is split depends only on the samples in it, so patches agree along their seams and no vertex lies on
//! another triangle's side.

use super::{WaterMesh, WaterVertex};
use crate::grid::Rect;
use crate::grid::triangles::normal_of;
use crate::math::{max, min, smoothstep};
use crate::solve::water::{Current, DRY};
use crate::terrain::Terrain;
use glam::{IVec2, Vec2, Vec3, ivec2};

/// The largest leaf is 2 to this power of cells across.
const TOP_LEVEL: usize = 4;
/// A mesh depends on the samples that are up to this far outside it.
pub const MARGIN: i32 = (1 << TOP_LEVEL) + 1;
/// A square is one leaf if its depths differ by no more than the least of them, and this many metres.
const DEPTH_SLACK: f32 = 0.05;
/// The sea's bed fades from sight over this many metres toward an edge with no land beyond it, or this share of the terrain.
const FADE_METRES: f64 = 120.0;
const FADE_SHARE: f64 = 0.06;
/// It fades this many times as fast as would take it right to the edge, so it is gone a little before that.
const FADE_PACE: f32 = 1.3;
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

/// What the samples of a square have between them.
#[derive(Clone, Copy)]
struct Summary {
    /// Moving water counts as infinitely shallow, so that its squares are always split.
    shallowest: f32,
    deepest: f32,
    lowest_level: f32,
    highest_level: f32,
}

struct Mesher<'a> {
    terrain: &'a Terrain,
    /// The cells that are summarised. They start at a multiple of the largest leaf.
    window: Rect,
    /// For each level, a summary of each square, row after row.
    pyramid: Vec<Vec<Summary>>,
    /// The index of each sample's vertex, once it has one.
    indexes: Vec<u32>,
    mesh: WaterMesh,
}

pub fn mesh(terrain: &Terrain, cells: Rect) -> WaterMesh {
    let levels = &terrain.water().levels;
    let mut mesh = WaterMesh::default();
    // Tiles are meshed one at a time, since a river passes through few of a patch's.
    for key in cells.tiles().points() {
        let samples = Rect::new(Rect::of_tile(key).min, Rect::of_tile(key).max + 1);
        if samples.tiles().points().any(|key| levels.tile(key).is_some()) && levels.uniform(samples) != Some(DRY) {
            let mut mesher = Mesher::new(terrain, Rect::of_tile(key), mesh);
            for square in Rect::of_tile(key).intersect(cells).blocks(1 << TOP_LEVEL).points() {
                mesher.add_square(TOP_LEVEL, square);
            }
            mesh = mesher.mesh;
        }
    }
    mesh
}

impl Summary {
    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Self {
            shallowest: min(self.shallowest, other.shallowest),
            deepest: max(self.deepest, other.deepest),
            lowest_level: min(self.lowest_level, other.lowest_level),
            highest_level: max(self.highest_level, other.highest_level),
        }
    }

    /// A square that is split always lies in a larger one that is split too.
    fn is_split(self) -> bool {
        let is_even = self.shallowest > 0.0 && self.deepest <= 2.0 * self.shallowest + DEPTH_SLACK;
        self.deepest > 0.0 && !(is_even && self.lowest_level == self.highest_level)
    }
}

/// Returns the summary of each four neighbours, taken every `step` entries of rows that are `width` long.
fn summarise(entries: &[Summary], width: usize, step: usize) -> Vec<Summary> {
    let mut squares = Vec::with_capacity(entries.len() / (step * step));
    for z in (0..entries.len() / width - 1).step_by(step) {
        let [near, far] = [z, z + 1].map(|row| &entries[row * width..][..width]);
        squares.extend((0..width - 1).step_by(step).map(|x| near[x].with(near[x + 1]).with(far[x]).with(far[x + 1])));
    }
    squares
}

impl<'a> Mesher<'a> {
    fn new(terrain: &'a Terrain, cells: Rect, mesh: WaterMesh) -> Self {
        let water = terrain.water();
        let window = cells.grow(1 << TOP_LEVEL);
        let samples = Rect::new(window.min, window.max + 1);
        let width = samples.size().x as usize;
        let summary_of = |((level, height), current): ((f32, f32), Current)| {
            let shallowest = if current == Current::NONE { level - height } else { DRY };
            Summary { shallowest, deepest: level - height, lowest_level: level, highest_level: level }
        };
        let read = water.levels.read(samples).into_iter().zip(terrain.heights().read(samples));
        let mut of_samples: Vec<_> = read.zip(water.currents.read(samples)).map(summary_of).collect();
        // A square that runs over the far edge is split until it does not.
        if terrain.lattice.size.cmplt(samples.max).any() {
            for sample in samples.points().filter(|sample| sample.cmpge(terrain.lattice.size).any()) {
                of_samples[samples.index(sample)].shallowest = DRY;
            }
        }
        let mut pyramid = vec![summarise(&of_samples, width, 1)];
        for level in 0..TOP_LEVEL {
            pyramid.push(summarise(&pyramid[level], (width - 1) >> level, 2));
        }
        Self { terrain, window, pyramid, indexes: vec![u32::MAX; samples.area()], mesh }
    }

    fn summary(&self, level: usize, square: IVec2) -> Summary {
        self.pyramid[level][self.window.blocks(1 << level).index(square)]
    }

    fn is_split(&self, level: usize, square: IVec2) -> bool {
        level > 0 && self.summary(level, square).is_split()
    }

    fn add_square(&mut self, level: usize, square: IVec2) {
        let first = square << level as u32;
        if self.summary(level, square).deepest <= 0.0 || first.cmpge(self.terrain.lattice.size - 1).any() {
            return;
        }
        if self.is_split(level, square) {
            for child in CORNERS {
                self.add_square(level - 1, square * 2 + child);
            }
            return;
        }
        let mut rim = Vec::new();
        for side in 0..CORNERS.len() {
            self.add_side(level, square, side, &mut rim);
        }
        let rim: Vec<_> = rim.into_iter().map(|sample| self.vertex(sample, first)).collect();
        if let [a, b, d, c] = rim[..] {
            // These are the ground's own two triangles.
            return self.mesh.indices.extend([a, b, c, b, d, c]);
        }
        let middle = self.vertex(first + (1 << (level - 1)), first);
        let edges = rim.iter().zip(rim.iter().cycle().skip(1));
        self.mesh.indices.extend(edges.flat_map(|(&from, &to)| [middle, from, to]));
    }

    /// Adds the samples along one side of a square, clockwise and without the last. It has all that its neighbour has.
    fn add_side(&self, level: usize, square: IVec2, side: usize, rim: &mut Vec<IVec2>) {
        let [from, to] = [side, (side + 1) % 4].map(|corner| CORNERS[corner]);
        if self.is_split(level, square - (to - from).perp()) {
            self.add_side(level - 1, square * 2 + from, side, rim);
            self.add_side(level - 1, square * 2 + to, side, rim);
        } else {
            rim.push((square + from) << level as u32);
        }
    }

    /// `cell` is one that the vertex is used by, which gives it a level if it has none.
    fn vertex(&mut self, sample: IVec2, cell: IVec2) -> u32 {
        let place = Rect::new(self.window.min, self.window.max + 1).index(sample);
        if self.indexes[place] == u32::MAX {
            self.indexes[place] = self.mesh.vertices.len() as u32;
            self.mesh.vertices.push(vertex_at(self.terrain, sample, cell));
        }
        self.indexes[place]
    }
}

fn vertex_at(terrain: &Terrain, sample: IVec2, cell: IVec2) -> WaterVertex {
    let water = terrain.water();
    let lattice = &terrain.lattice;
    let level_at = |sample: IVec2| Some(water.levels.get(sample)).filter(|&level| level != DRY);
    let level = level_at(sample).unwrap_or_else(|| water.levels.quad(cell).into_iter().fold(DRY, max));
    let current = water.currents.get(sample);
    let slope = |axis: IVec2| {
        let [before, after] = [sample - axis, sample + axis].map(level_at);
        let cells = f32::from(before.is_some()) + f32::from(after.is_some());
        (after.unwrap_or(level) - before.unwrap_or(level)) / (cells.max(1.0) * lattice.spacing.x as f32)
    };
    let at = lattice.position(sample);
    let is_open_sea = Some(level) == water.sea_level() && terrain.stages.horizon.is_none();
    let fade = FADE_METRES.min(FADE_SHARE * lattice.extent().min_element());
    let from_edge = (lattice.extent() * 0.5 - at.abs()).min_element();
    WaterVertex {
        position: Vec3::new(at.x as f32, level, at.y as f32),
        normal: if current == Current::NONE {
            Vec3::Y
        } else {
            normal_of(Vec2::new(slope(ivec2(1, 0)), slope(ivec2(0, 1))))
        },
        flow: current.velocity(),
        depth: level - terrain.heights().get(sample),
        foam: current.foam(),
        bottomless: if is_open_sea { smoothstep((1.0 - from_edge / fade) as f32 * FADE_PACE) } else { 0.0 },
    }
}
