//! How much earth the rails and the stations move.

use crate::grid::TILE;
use crate::model::rail::Structure;
use crate::solve::cave::Section;
use crate::solve::rail::Line;
use crate::terrain::Terrain;
use crate::terrain::distance::Target;
use glam::{DVec2, IVec2, Vec3Swizzles};

/// Cubic metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Volumes {
    pub cut: f64,
    pub fill: f64,
    /// What tunnels' bores take out.
    pub tunnel: f64,
}

impl Terrain {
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
