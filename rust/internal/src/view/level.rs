//! The surface of one level of detail over a patch of the terrain.
//!
//! A vertex depends only on its level and its place, so chunks that share it agree to the bit. A coarse vertex is
//! lowered to any bed or platform within one of its cells, so no triangle of it can cover one.

use crate::grid::Rect;
use crate::grid::triangles::{normal_of, on_triangles};
use crate::model::rail::Structure;
use crate::terrain::Terrain;
use glam::{DVec3, IVec2, Vec3, Vec3Swizzles, vec2};

/// A short run of points on a line.
pub struct Hold<'a> {
    /// The samples that its bed covers.
    samples: Rect,
    points: &'a [DVec3],
    half_width: f64,
}

pub fn holds(terrain: &Terrain) -> Vec<Hold<'_>> {
    let lines = terrain.network.lines.iter().filter(|line| line.settings.strength == 1.0);
    let runs = lines.flat_map(|line| {
        let beds = line.parts(|structure| structure == Structure::Earthworks);
        beds.flat_map(|points| points.chunks(32)).map(move |points| (points, line.half_bed() + 0.5))
    });
    let hold = runs.map(|(points, half_width)| {
        let corner = |pick: fn(DVec3, DVec3) -> DVec3| points.iter().copied().fold(points[0], pick).xz();
        Hold {
            samples: terrain.lattice.cover(corner(DVec3::min) - half_width, corner(DVec3::max) + half_width),
            points,
            half_width,
        }
    });
    hold.collect()
}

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
    pub fn new(terrain: &Terrain, holds: &[Hold], shift: u32, samples: Rect) -> Self {
        let (step, last) = (1 << shift, terrain.lattice.size - 1);
        let vertices = Rect::new(samples.min >> shift, ((samples.max - 1 + step - 1) >> shift) + 1).grow(1);
        let columns: Vec<_> = (vertices.min.x..vertices.max.x).map(|x| x * step).collect();
        let (mut raw, mut row) = (Vec::with_capacity(vertices.area()), Vec::new());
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
            level.lower(terrain, holds);
        }
        level
    }

    fn lower(&mut self, terrain: &Terrain, holds: &[Hold]) {
        let (lattice, step) = (&terrain.lattice, 1 << self.shift);
        let (vertices, scale) = (self.vertices, 1.0 / (lattice.spacing * f64::from(step)));
        // The corners of every cell that a box touches.
        let corners = |low: glam::DVec2, high| {
            let [low, high] = [low, high].map(|at| crate::grid::Lattice::floor((at - lattice.origin) * scale));
            Rect::new(low, high + 2).intersect(vertices)
        };
        let mut lower = |at: IVec2, height: f32| {
            let own = &mut self.lowered[vertices.index(at)];
            *own = crate::math::min(*own, height);
        };
        let covered = Rect::new(vertices.min * step, vertices.max * step).intersect(lattice.rect());
        for hold in holds.iter().filter(|hold| hold.samples.overlaps(covered)) {
            // At a coarse level many points in a row touch the same cells.
            let mut run = (Rect::default(), f32::INFINITY);
            for point in hold.points {
                let cells = corners(point.xz() - hold.half_width, point.xz() + hold.half_width);
                if cells != run.0 {
                    run.0.points().for_each(|at| lower(at, run.1));
                    run = (cells, f32::INFINITY);
                }
                run.1 = crate::math::min(run.1, point.y as f32);
            }
            run.0.points().for_each(|at| lower(at, run.1));
        }
        let diagonal = lattice.spacing.length() * f64::from(step);
        for platform in &terrain.network.platforms {
            let (low, high) = platform.bounds(0.0);
            for at in corners(low, high).points() {
                if platform.distance(lattice.position((at * step).min(self.last))) <= diagonal {
                    lower(at, platform.height);
                }
            }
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
        let (index, raw) = (z.index * self.width + x.index, &self.raw);
        normal_of(vec2(
            (raw[index + 1] - raw[index - 1]) * x.per_run,
            (raw[index + self.width] - raw[index - self.width]) * z.per_run,
        ))
    }

    /// The height and the normal at one sample.
    pub fn at(&self, sample: IVec2) -> (f32, Vec3) {
        let (x, z) = (self.place(sample.x, 0), self.place(sample.y, 1));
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
    #[inline]
    pub fn height(&self, column: usize, row: usize) -> f32 {
        self.level.height(self.columns[column], self.rows[row])
    }

    #[inline]
    pub fn normal(&self, column: usize, row: usize) -> Vec3 {
        self.level.normal(self.columns[column], self.rows[row])
    }
}
