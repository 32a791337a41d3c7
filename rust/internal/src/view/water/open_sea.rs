//! The sea beyond the terrain's edge, on rings. Where there is a horizon it has that one's rings, and laps against its land.

use super::{WaterMesh, WaterVertex};
use crate::math::smoothstep;
use crate::solve::horizon::{RING_CELLS, place_on};
use crate::terrain::Terrain;
use glam::{Vec2, Vec3};

/// The sea reaches at least this many metres from the terrain's middle, where it is as good as level with the eye.
const REACH: f64 = 200_000.0;
/// Each ring beyond the land is this many times as large as the last.
const GROWTH: f64 = 1.6;
/// The depth that is given where no ground is drawn, in metres.
const OPEN_DEPTH: f32 = 50.0;
/// The bed fades from sight over this many of the horizon's last rings.
const FADING_RINGS: f32 = 8.0;

pub fn mesh(terrain: &Terrain) -> WaterMesh {
    let Some(level) = terrain.water().sea_level() else { return WaterMesh::default() };
    let horizon = terrain.stages.horizon.as_deref();
    let mut rings = horizon.map_or_else(|| vec![terrain.lattice.extent() * 0.5], |horizon| horizon.rings.clone());
    let last_of_land = rings.len() - 1;
    while rings.len() == last_of_land + 1 || rings[rings.len() - 1].min_element() < REACH {
        let last = rings[rings.len() - 1];
        rings.push(last + last.max_element() * (GROWTH - 1.0));
    }
    let vertex_of = |index: usize| {
        let ring = index / RING_CELLS;
        let at = place_on(rings[ring], index).as_vec2();
        let ground = horizon.and_then(|horizon| horizon.heights.get(index));
        let rings_left = last_of_land.saturating_sub(ring) as f32;
        WaterVertex {
            position: Vec3::new(at.x, level, at.y),
            normal: Vec3::Y,
            flow: Vec2::ZERO,
            depth: ground.map_or(OPEN_DEPTH, |ground| level - ground),
            foam: 0.0,
            bottomless: smoothstep(1.0 - rings_left / FADING_RINGS.min(last_of_land as f32).max(1.0)),
        }
    };

    let mut mesh = WaterMesh::default();
    let mut indexes = vec![u32::MAX; rings.len() * RING_CELLS];
    for inner in 0..(rings.len() - 1) * RING_CELLS {
        let next = inner - inner % RING_CELLS + (inner + 1) % RING_CELLS;
        let corners = [inner + RING_CELLS, next + RING_CELLS, inner, next];
        if corners.iter().all(|&corner| vertex_of(corner).depth <= 0.0) {
            continue;
        }
        let [a, b, c, d] = corners.map(|corner| {
            if indexes[corner] == u32::MAX {
                indexes[corner] = mesh.vertices.len() as u32;
                mesh.vertices.push(vertex_of(corner));
            }
            indexes[corner]
        });
        mesh.indices.extend([a, b, c, b, d, c]);
    }
    mesh
}
