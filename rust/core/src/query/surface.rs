//! The one surface. Each cell is split from (x + 1, z) to (x, z + 1), as Godot's heightfield colliders split it.

use super::distance::Target;
use crate::Terrain;
use crate::cave::Section;
use crate::grid::{Grid, Lattice, Rect, TILE};
use crate::math::{max, min, terraced};
use crate::rail::{Line, Structure};
use crate::simd::vectorized;
use glam::{DVec2, IVec2, Vec2, Vec3, Vec3Swizzles, vec2};
use rayon::prelude::*;

/// The cell under a position, and the way across it. Off the lattice, the nearest edge.
#[inline]
pub fn cell_at(lattice: &Lattice, position: DVec2) -> (IVec2, Vec2) {
    let indexes = lattice.locate(position);
    let cell = indexes.as_ivec2().min(lattice.size - 2).max(IVec2::ZERO);
    (cell, (indexes - cell.as_dvec2()).as_vec2().clamp(Vec2::ZERO, Vec2::ONE))
}

/// The height within a cell whose corners are in the order of [`Grid::quad`].
#[inline]
pub fn on_triangles([a, b, c, d]: [f32; 4], across: Vec2) -> f32 {
    if across.x + across.y > 1.0 {
        d + (c - d) * (1.0 - across.x) + (b - d) * (1.0 - across.y)
    } else if across.x == 1.0 {
        b
    } else if across.y == 1.0 {
        c
    } else {
        a + (b - a) * across.x + (c - a) * across.y
    }
}

#[inline]
pub fn height_at(grid: &Grid<f32>, lattice: &Lattice, position: DVec2) -> f32 {
    let (cell, across) = cell_at(lattice, position);
    on_triangles(grid.quad(cell), across)
}

pub fn normal_of(gradient: Vec2) -> Vec3 {
    Vec3::new(-gradient.x, 1.0, -gradient.y).normalize()
}

/// Cubic metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Volumes {
    pub cut: f64,
    pub fill: f64,
    /// What tunnels' bores take out.
    pub tunnel: f64,
}

impl Terrain {
    /// `None` off the terrain.
    #[inline]
    pub fn height(&self, position: DVec2) -> Option<f32> {
        self.lattice.holds(position).then(|| height_at(self.heights(), &self.lattice, position))
    }

    /// Whether the heightfield has a hole at a position. Its heights go on across one.
    #[inline]
    pub fn is_hole(&self, position: DVec2) -> bool {
        self.caves().openings.is_hole(&self.lattice, position)
    }

    /// The smooth normal that the ground is lit by.
    pub fn normal(&self, position: DVec2) -> Option<Vec3> {
        self.lattice.holds(position).then(|| normal_of(self.gradient(position)))
    }

    pub(super) fn natural_height(&self, position: DVec2) -> f32 {
        let (cell, across) = cell_at(&self.lattice, position);
        on_triangles(self.natural_heights().quad(cell).map(|height| terraced(height, self.inputs.height_step)), across)
    }

    pub(super) fn gradient(&self, position: DVec2) -> Vec2 {
        let (cell, across) = cell_at(&self.lattice, position);
        let corners = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| self.sample_gradient(cell + corner));
        vec2(on_triangles(corners.map(|at| at.x), across), on_triangles(corners.map(|at| at.y), across))
    }

    /// Central differences, and one-sided ones at the edge.
    pub(super) fn sample_gradient(&self, sample: IVec2) -> Vec2 {
        let along = |axis: IVec2| {
            let (low, high) = ((sample - axis).max(IVec2::ZERO), (sample + axis).min(self.lattice.size - 1));
            (self.heights().get(high) - self.heights().get(low))
                / ((high - low).element_sum() as f32 * self.inputs.cell_size)
        };
        vec2(along(IVec2::X), along(IVec2::Y))
    }

    /// The lowest and highest sample in a rectangle.
    pub fn height_range(&self, rect: Rect) -> [f32; 2] {
        let of_tile = |key: IVec2| {
            let part = rect.intersect(Rect::of_tile(key)).shift(-Rect::of_tile(key).min);
            let (mut low, mut high) = ([f32::INFINITY; TILE], [f32::NEG_INFINITY; TILE]);
            vectorized!(for row in
                self.heights().tile(key).iter().flat_map(|tile| &tile[part.min.y as usize..part.max.y as usize])
            {
                for x in 0..TILE {
                    (low[x], high[x]) = (min(low[x], row[x]), max(high[x], row[x]));
                }
            });
            (part.min.x as usize..part.max.x as usize).map(|x| [low[x], high[x]]).fold(EMPTY, widen)
        };
        const EMPTY: [f32; 2] = [f32::INFINITY, f32::NEG_INFINITY];
        fn widen(a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
            [min(a[0], b[0]), max(a[1], b[1])]
        }
        rect.tiles().points().collect::<Vec<_>>().into_par_iter().with_min_len(32).map(of_tile).reduce(|| EMPTY, widen)
    }

    /// The width of a line's tunnels at their floor, and their height.
    pub fn tunnel_size(&self, line: &Line) -> DVec2 {
        Section::of(line, &self.lattice).size()
    }

    /// The earth that rails and stations move: all of it, or what lies within the radius of one rail's line.
    pub fn earthworks(&self, rail: Option<usize>) -> Volumes {
        let (land, mut volumes) = (self.land_heights(), Volumes::default());
        let line = rail.map(|rail| self.network.lines.iter().position(|line| line.members.contains(&rail)));
        let reach = match line {
            Some(None) => return volumes,
            Some(Some(line)) => {
                Some((self.field(Target::Bed(line)), self.network.lines[line].settings.influence_radius))
            }
            None => None,
        };
        for line in self.network.lines.iter().filter(|line| rail.is_none_or(|rail| line.members.contains(&rail))) {
            let pairs = line.parts(|structure| structure == Structure::Tunnel).flat_map(|points| points.windows(2));
            let length: f64 = pairs.map(|pair| pair[0].xz().distance(pair[1].xz())).sum();
            volumes.tunnel += if length > 0.0 { length * Section::of(line, &self.lattice).area() } else { 0.0 };
        }
        let mut distances = [0.0; TILE * TILE];
        for key in self.heights().tiles().unshared(land.tiles()) {
            let (Some((built, land)), rect) = (self.heights().tile(key).zip(land.tile(key)), land.tile_rect(key))
            else {
                continue;
            };
            let radius = reach.as_ref().map_or(f32::INFINITY, |(field, radius)| {
                field.fill(&self.lattice, rect, &mut distances);
                *radius
            });
            for (at, _) in rect.points().zip(distances).filter(|&(_, distance)| distance <= radius) {
                let (x, z) = (at.x as usize % TILE, at.y as usize % TILE);
                // A sample on the edge stands for half a cell.
                let share = DVec2::select(
                    at.cmpeq(IVec2::ZERO) | at.cmpeq(self.lattice.size - 1),
                    DVec2::splat(0.5),
                    DVec2::ONE,
                );
                let moved = f64::from(built[z][x] - land[z][x]) * (self.lattice.spacing * share).element_product();
                *(if moved > 0.0 { &mut volumes.fill } else { &mut volumes.cut }) += moved.abs();
            }
        }
        volumes
    }
}
