//! The surface of one level of detail over a patch of the terrain.
//!
//! A vertex depends only on its level and its place, so chunks that share it agree to the bit. A coarse vertex is
//! lowered to any bed, platform or river within one of its cells, so no triangle of it can cover one.

use crate::geometry::Area;
use crate::grid::triangles::{normal_of, on_triangles};
use crate::grid::{Lattice, Rect};
use crate::math::min;
use crate::simd::vectorized;
use crate::solve::footprint::{Pad, Ribbon, Shape};
use crate::solve::water::Channel;
use crate::terrain::Terrain;
use glam::{IVec2, Vec3, Vec3Swizzles, vec2};

/// Half the longest step between a ribbon's points, in metres.
const HALF_STEP: f64 = 0.5;
/// Under track or a road, coarse ground lies this share of its cell below the bed. That is more than a 24-bit depth
/// buffer can confuse at the distance from which the level is seen.
const SINKING: f32 = 0.08;

pub struct Level {
    shift: u32,
    /// The terrain's last sample, which the last vertex is pulled back to.
    last: IVec2,
    cell_size: f32,
    /// The vertices held, in steps of this level, with one more all round for the normals.
    vertices: Rect,
    width: usize,
    raw: Vec<f32>,
    lowered: Vec<f32>,
}

impl Level {
    /// Covers `samples`, which lie on the terrain.
    pub fn new(terrain: &Terrain, shift: u32, samples: Rect) -> Self {
        let step = 1 << shift;
        let last = terrain.lattice.size - 1;
        let vertices = Rect::new(samples.min >> shift, ((samples.max - 1 + step - 1) >> shift) + 1).grow(1);
        let columns: Vec<_> = (vertices.min.x..vertices.max.x).map(|x| x * step).collect();
        let mut raw = Vec::with_capacity(vertices.area());
        let mut row = Vec::new();
        for z in vertices.min.y..vertices.max.y {
            terrain.heights().gather(&columns, z * step, &mut row);
            raw.extend_from_slice(&row);
        }
        let mut level = Self {
            shift,
            last,
            cell_size: terrain.inputs.cell_size,
            vertices,
            width: columns.len(),
            lowered: raw.clone(),
            raw,
        };
        if shift > 0 {
            level.lower(terrain);
        }
        level
    }

    fn lower(&mut self, terrain: &Terrain) {
        let lattice = &terrain.lattice;
        let step = 1 << self.shift;
        let covered =
            lattice.area_of(Rect::new(self.vertices.min * step, self.vertices.max * step).intersect(lattice.rect()));
        for footprint in terrain.footprints().any_near(covered) {
            match &footprint.shape {
                Shape::Pad(pad) => self.lower_to_pad(pad, lattice),
                Shape::Ribbon(ribbon) if ribbon.pins_ground() => self.lower_to_bed(ribbon, covered, lattice),
                Shape::Ribbon(_) => {}
            }
        }
        for channel in terrain.water().rivers.near(covered) {
            self.lower_to_river(channel, covered, lattice);
        }
    }

    /// A river that is narrower than a cell would otherwise be buried.
    fn lower_to_river(&mut self, channel: &Channel, covered: Area, lattice: &Lattice) {
        let sunk = SINKING * 0.5 * self.cell_size * (1 << self.shift) as f32;
        // Finer cells show the banks well enough, and only the middle needs keeping clear.
        let widest_margin = self.cell_size * (1 << self.shift) as f32 * 0.5;
        let mut corners = Rect::default();
        let mut lowest = f32::INFINITY;
        for segment in channel.plan.any_segments_near(covered.grow(channel.widest.into())) {
            let [from, to] = [segment, segment + 1].map(|section| &channel.sections[section]);
            let area = Area { low: from.at.min(to.at), high: from.at.max(to.at) };
            let touched = self.corners_around(area.grow(min(from.half_width * 0.5, widest_margin).into()), lattice);
            if touched != corners {
                self.lower_all(corners, lowest);
                corners = touched;
                lowest = f32::INFINITY;
            }
            lowest = min(lowest, to.level - sunk);
        }
        self.lower_all(corners, lowest);
    }

    fn lower_to_pad(&mut self, pad: &Pad, lattice: &Lattice) {
        let diagonal = lattice.diagonal() * f64::from(1 << self.shift);
        for vertex in self.corners_around(pad.area(0.0), lattice).points() {
            if pad.distance(lattice.position((vertex << self.shift).min(self.last))) <= diagonal {
                self.lower_all(Rect::sized(vertex, IVec2::ONE), pad.height);
            }
        }
    }

    fn lower_to_bed(&mut self, ribbon: &Ribbon, covered: Area, lattice: &Lattice) {
        // At a coarse level many points in a row touch the same cells, and only the lowest of them matters.
        let mut corners = Rect::default();
        let mut lowest = f32::INFINITY;
        let sunk = if ribbon.is_built_on { SINKING * self.cell_size * (1 << self.shift) as f32 } else { 0.0 };
        let near = ribbon.plan.any_segments_near(covered.grow(ribbon.widest + HALF_STEP));
        for segment in near.filter(|&segment| ribbon.is_on_ground(segment)) {
            let ends_a_run = ribbon.structures.get(segment + 1).is_none() || !ribbon.is_on_ground(segment + 1);
            for point in segment..=segment + usize::from(ends_a_run) {
                let half_width = ribbon.half_widths[point];
                let area = Area::at(ribbon.points[point].xz()).grow(f64::from(half_width) + HALF_STEP);
                let touched = self.corners_around(area, lattice);
                if touched != corners {
                    self.lower_all(corners, lowest);
                    corners = touched;
                    lowest = f32::INFINITY;
                }
                let low_edge = ribbon.points[point].y as f32 - ribbon.cross_slopes[point].abs() * half_width;
                lowest = min(lowest, low_edge - sunk);
            }
        }
        self.lower_all(corners, lowest);
    }

    /// Returns the corners of every cell that an area touches.
    #[inline]
    fn corners_around(&self, area: Area, lattice: &Lattice) -> Rect {
        let scale = 1.0 / (lattice.spacing * f64::from(1 << self.shift));
        let [low, high] = [area.low, area.high].map(|corner| Lattice::floor((corner - lattice.origin) * scale));
        Rect::new(low, high + 2).intersect(self.vertices)
    }

    fn lower_all(&mut self, vertices: Rect, height: f32) {
        for vertex in vertices.points() {
            let lowered = &mut self.lowered[self.vertices.index(vertex)];
            *lowered = min(*lowered, height);
        }
    }

    /// For a sample along an axis: the held vertex at or before it, how far the sample is toward the next, and
    /// one over the metres between that vertex's two neighbours.
    #[inline]
    fn place(&self, sample: i32, axis: usize) -> Place {
        let at = |vertex: i32| (vertex << self.shift).min(self.last[axis]).max(0);
        let vertex =
            (sample >> self.shift) + i32::from(sample == self.last[axis] && at(sample >> self.shift) != sample);
        Place {
            index: (vertex - self.vertices.min[axis]) as usize,
            across: (sample - at(vertex)) as f32 / (at(vertex + 1) - at(vertex)).max(1) as f32,
            per_run: 1.0 / ((at(vertex + 1) - at(vertex - 1)) as f32 * self.cell_size),
        }
    }

    /// The height of its triangles.
    #[inline]
    fn height(&self, x: Place, z: Place) -> f32 {
        let cell = &self.lowered[z.index * self.width + x.index..][..self.width + 2];
        on_triangles([cell[0], cell[1], cell[self.width], cell[self.width + 1]], vec2(x.across, z.across))
    }

    /// The normal at a place that is one of its vertices.
    #[inline]
    fn normal(&self, x: Place, z: Place) -> Vec3 {
        let index = z.index * self.width + x.index;
        let raw = &self.raw;
        normal_of(vec2(
            (raw[index + 1] - raw[index - 1]) * x.per_run,
            (raw[index + self.width] - raw[index - self.width]) * z.per_run,
        ))
    }

    /// The height and the normal at one sample.
    pub fn at(&self, sample: IVec2) -> (f32, Vec3) {
        let x = self.place(sample.x, 0);
        let z = self.place(sample.y, 1);
        (self.height(x, z), self.normal(x, z))
    }

    /// This level at every pairing of the given samples.
    pub fn over(self, xs: &[i32], zs: &[i32]) -> Patch {
        let locate = |samples: &[i32], axis| samples.iter().map(|&sample| self.place(sample, axis)).collect();
        Patch { columns: locate(xs, 0), rows: locate(zs, 1), level: self }
    }
}

#[derive(Clone, Copy)]
struct Place {
    index: usize,
    across: f32,
    per_run: f32,
}

pub struct Patch {
    level: Level,
    columns: Vec<Place>,
    rows: Vec<Place>,
}

impl Patch {
    /// Returns the heights of all its places, row after row.
    pub fn heights(&self) -> Vec<f32> {
        let Level { lowered, width, .. } = &self.level;
        let mut heights = Vec::with_capacity(self.columns.len() * self.rows.len());
        for z in &self.rows {
            let (near, far) = lowered[z.index * width..][..2 * width].split_at(*width);
            heights.extend(self.columns.iter().map(|x| {
                let corners = [near[x.index], near[x.index + 1], far[x.index], far[x.index + 1]];
                on_triangles(corners, vec2(x.across, z.across))
            }));
        }
        heights
    }

    /// Returns the normals of all its places, which must be the level's own vertices.
    pub fn normals(&self) -> Vec<Vec3> {
        let Level { raw, width, .. } = &self.level;
        let count = self.columns.len();
        let per_runs: Vec<_> = self.columns.iter().map(|x| x.per_run).collect();
        let mut normals = vec![Vec3::ZERO; count * self.rows.len()];
        vectorized!(for (z, row) in self.rows.iter().zip(normals.chunks_exact_mut(count)) {
            let first = z.index * width + self.columns[0].index;
            let west = &raw[first - 1..][..count];
            let east = &raw[first + 1..][..count];
            let north = &raw[first - width..][..count];
            let south = &raw[first + width..][..count];
            let per_runs = &per_runs[..count];
            for (x, normal) in row.iter_mut().enumerate() {
                *normal = normal_of(vec2((east[x] - west[x]) * per_runs[x], (south[x] - north[x]) * z.per_run));
            }
        });
        normals
    }

    #[inline]
    pub fn normal(&self, column: usize, row: usize) -> Vec3 {
        self.level.normal(self.columns[column], self.rows[row])
    }
}
