//! The surface of one level of detail over a patch of the terrain.
//!
//! A vertex depends only on its level and its place, so chunks that share it agree to the bit. A coarse vertex is
//! lowered to any bed or platform within one of its cells, so no triangle of it can cover one.

use crate::Terrain;
use crate::grid::Rect;
use crate::query::surface::{normal_of, on_triangles};
use glam::{DVec3, IVec2, Vec3, Vec3Swizzles, ivec2, vec2};

/// A short run of points on a line.
pub struct Hold<'a> {
    /// The samples that its bed covers.
    samples: Rect,
    points: &'a [DVec3],
    half_width: f64,
}

pub fn holds(terrain: &Terrain) -> Vec<Hold<'_>> {
    let lines = terrain.network.lines.iter().filter(|line| line.settings.strength == 1.0);
    let runs = lines.flat_map(|line| line.points.chunks(32).map(move |points| (points, line.half_bed() + 0.5)));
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
    raw: Vec<f32>,
    lowered: Vec<f32>,
}

impl Level {
    /// Covers `samples`, which lie on the terrain.
    pub fn new(terrain: &Terrain, holds: &[Hold], shift: u32, samples: Rect) -> Self {
        let (step, last) = (1 << shift, terrain.lattice.size - 1);
        let vertices = Rect::new(samples.min >> shift, ((samples.max - 1 + step - 1) >> shift) + 1).grow(1);
        let raw = match shift {
            0 => terrain.heights().read(vertices),
            _ => vertices.points().map(|at| terrain.heights().get(at * step)).collect(),
        };
        let mut level = Self { shift, last, cell_size: terrain.inputs.cell_size, vertices, lowered: raw.clone(), raw };
        if shift > 0 {
            level.lower(terrain, holds);
        }
        level
    }

    fn lower(&mut self, terrain: &Terrain, holds: &[Hold]) {
        let (lattice, step) = (&terrain.lattice, 1 << self.shift);
        let (vertices, scale) = (self.vertices, 1.0 / f64::from(step));
        // The corners of every cell that a box touches.
        let corners = |low, high| {
            let [low, high] = [low, high].map(|at| crate::grid::Lattice::floor(lattice.locate(at) * scale));
            Rect::new(low, high + 2).intersect(vertices)
        };
        let mut lower = |at: IVec2, height: f32| {
            let own = &mut self.lowered[vertices.index(at)];
            *own = crate::math::min(*own, height);
        };
        let covered = Rect::new(vertices.min * step, vertices.max * step).intersect(lattice.rect());
        for hold in holds.iter().filter(|hold| hold.samples.overlaps(covered)) {
            for point in hold.points {
                corners(point.xz() - hold.half_width, point.xz() + hold.half_width)
                    .points()
                    .for_each(|at| lower(at, point.y as f32));
            }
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

    /// The vertex at or before a sample, and how far the sample is toward the next.
    #[inline]
    fn locate(&self, sample: i32, axis: usize) -> (i32, f32) {
        let first = sample >> self.shift;
        let start = first << self.shift;
        let end = (start + (1 << self.shift)).min(self.last[axis]);
        match sample - start {
            0 => (first, 0.0),
            _ if sample == end => (first + 1, 0.0),
            into => (first, into as f32 / (end - start) as f32),
        }
    }

    /// The height of this level's triangles at a sample.
    #[inline]
    pub fn height(&self, sample: IVec2) -> f32 {
        let ((x, across), (z, down)) = (self.locate(sample.x, 0), self.locate(sample.y, 1));
        let (index, width) = (self.vertices.index(ivec2(x, z)), self.vertices.size().x as usize);
        if across == 0.0 && down == 0.0 {
            return self.lowered[index];
        }
        on_triangles([0, 1, width, width + 1].map(|corner| self.lowered[index + corner]), vec2(across, down))
    }

    /// The normal at a sample that is one of this level's vertices.
    #[inline]
    pub fn normal(&self, sample: IVec2) -> Vec3 {
        let at = (sample + (1 << self.shift) - 1) >> self.shift;
        let (index, width) = (self.vertices.index(at), self.vertices.size().x as usize);
        let run = (((at + 1) << self.shift).min(self.last) - ((at - 1) << self.shift).max(IVec2::ZERO)).as_vec2()
            * self.cell_size;
        normal_of(
            vec2(self.raw[index + 1] - self.raw[index - 1], self.raw[index + width] - self.raw[index - width]) / run,
        )
    }
}
