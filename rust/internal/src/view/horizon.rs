//! The meshes of the horizon, and the strips that join it to the chunks on the terrain's edge.
//!
//! A strip belongs to its chunk and shares that chunk's own vertices, so there is no crack at any level of detail.

use super::mesh::{Attributes, Mesh, Mesher, NO_MASK};
use crate::query::Change;
use crate::solve::horizon::{Horizon, RING_CELLS, SIDE_CELLS, place_on};
use crate::terrain::Terrain;
use glam::{Vec2, Vec3, Vec3Swizzles};
use std::ops::RangeInclusive;

/// The horizon is drawn in this many wedges, so that those out of view are culled.
const WEDGES: u8 = 16;
const WEDGE_CELLS: usize = RING_CELLS / WEDGES as usize;

/// What has to be meshed again.
#[derive(Default)]
pub struct Difference {
    pub wedges: Vec<u8>,
    /// Whether the strips do.
    pub is_at_edge: bool,
}

impl Difference {
    /// With no `change`, the two terrains are the same one.
    pub fn between(old: Option<&Terrain>, new: &Terrain, change: Option<&Change>) -> Self {
        let Some(change) = change else { return Self::default() };
        let inside = new.lattice.rect().grow(-2);
        let is_repainted = change.paint.rects().iter().any(|&rect| rect.intersect(inside) != rect);
        match (old.and_then(|old| old.stages.horizon.as_deref()), new.stages.horizon.as_deref()) {
            (None, None) => Self::default(),
            (Some(old), Some(new)) if !is_repainted => {
                let differs = |&wedge: &u8| {
                    let first = usize::from(wedge) * WEDGE_CELLS + RING_CELLS;
                    differs_at(old, new, 0..=new.rings.len() - 1, first - 1..=first + WEDGE_CELLS + 1)
                };
                Self {
                    wedges: (0..WEDGES).filter(differs).collect(),
                    is_at_edge: differs_at(old, new, 0..=2, 0..=RING_CELLS),
                }
            }
            _ => Self { wedges: (0..WEDGES).collect(), is_at_edge: true },
        }
    }
}

fn differs_at(old: &Horizon, new: &Horizon, mut rings: RangeInclusive<usize>, vertices: RangeInclusive<usize>) -> bool {
    let differs = |index: usize| old.heights[index] != new.heights[index];
    !std::ptr::eq(old, new)
        && (old.rings != new.rings
            || rings.any(|ring| vertices.clone().any(|vertex| differs(ring * RING_CELLS + vertex % RING_CELLS))))
}

pub struct HorizonMesher<'a> {
    pub terrain: &'a Terrain,
    pub horizon: &'a Horizon,
    pub ground: &'a Mesher<'a>,
}

impl HorizonMesher<'_> {
    pub fn wedge(&self, wedge: u8) -> Mesh {
        let mut mesh = Mesh { bounds: [Vec3::MAX, Vec3::MIN], ..Mesh::default() };
        let first = usize::from(wedge) * WEDGE_CELLS;
        let width = WEDGE_CELLS as u32 + 1;
        for ring in 1..self.horizon.rings.len() {
            for vertex in first..=first + WEDGE_CELLS {
                let outer = self.add_vertex(&mut mesh, ring, vertex);
                if ring > 1 && vertex > first {
                    let inner = outer - width;
                    mesh.indices.extend([outer - 1, outer, inner - 1, outer, inner, inner - 1]);
                }
            }
        }
        mesh
    }

    /// Zips the vertices that a chunk has on the terrain's edge to the first ring.
    pub fn join(&self, mesh: &mut Mesh) {
        let half = self.horizon.rings[0].as_vec2();
        let count = mesh.positions.len();
        for (side, outward) in [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X].into_iter().enumerate() {
            let on_square = |index: usize| Vec3::from(mesh.positions[index]).xz() / half;
            let on_side = (0..count).filter(|&index| on_square(index).dot(outward) == 1.0);
            let along = |index: usize| (on_square(index).dot(outward.perp()) + 1.0) * 0.5 * SIDE_CELLS as f32;
            let mut edge: Vec<_> = on_side.map(|index| (along(index), index as u32)).collect();
            edge.sort_by(|a, b| a.0.total_cmp(&b.0));
            let Some(&(start, mut inner)) = edge.first() else { continue };
            let mut vertex = start.round() as usize;
            let mut outer = self.add_vertex(mesh, 1, side * SIDE_CELLS + vertex);
            for &(along, next_inner) in &edge[1..] {
                mesh.indices.extend([outer, next_inner, inner]);
                inner = next_inner;
                while vertex < along.round() as usize {
                    vertex += 1;
                    let next_outer = self.add_vertex(mesh, 1, side * SIDE_CELLS + vertex);
                    mesh.indices.extend([outer, next_outer, inner]);
                    outer = next_outer;
                }
            }
        }
    }

    /// It has the biome of the edge, and no masks. Returns the new vertex's index.
    fn add_vertex(&self, mesh: &mut Mesh, ring: usize, vertex: usize) -> u32 {
        let at = |ring: usize, vertex: usize| self.horizon.position(ring.min(self.horizon.rings.len() - 1), vertex);
        let along = at(ring, vertex + 1) - at(ring, vertex + RING_CELLS - 1);
        let outward = at(ring + 1, vertex) - at(ring - 1, vertex);
        let place = at(ring, vertex);
        let Attributes { color, biome: [id, second, share, _], .. } =
            self.ground.attributes(place_on(self.horizon.rings[0], vertex), [0.0; 3]);
        let uv = (place.xz() / self.terrain.lattice().extent().as_vec2() + 0.5).into();
        mesh.positions.push(place.into());
        mesh.normals.push(along.cross(outward).normalize_or(Vec3::Y));
        mesh.attributes.push(Attributes {
            color,
            uv,
            biome: [id, second, share, NO_MASK],
            masks: [0; 8],
            morph: [0.0; 3],
        });
        mesh.bounds = [mesh.bounds[0].min(place), mesh.bounds[1].max(place)];
        mesh.positions.len() as u32 - 1
    }
}
