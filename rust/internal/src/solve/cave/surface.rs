//! The triangles of one chunk of the volume.

use glam::{DVec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// 0 on the heightfield. It reaches -1 just above that and 1 just below, and goes on to 2 deep in a cave.
    pub depth: f32,
    /// The four strongest painted textures: each a slot in the high byte, and a weight in 255ths in the low one.
    pub paint: [u16; 4],
}

impl Vertex {
    pub(super) fn on_ground(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, depth: 0.0, paint: [0; 4] }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    pub vertices: Vec<Vertex>,
    /// Clockwise as seen from the air.
    pub indices: Vec<u32>,
    /// The corners of a box around it.
    pub bounds: [Vec3; 2],
}

impl Surface {
    #[inline]
    pub(super) fn push(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        self.vertices.len() as u32 - 1
    }

    /// Returns whether it has any triangles.
    pub(super) fn finish(&mut self) -> bool {
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        self.bounds = positions.fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        self.vertices.shrink_to_fit();
        self.indices.shrink_to_fit();
        !self.indices.is_empty()
    }

    pub fn triangles(&self) -> impl Iterator<Item = [&Vertex; 3]> {
        self.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|index| &self.vertices[index as usize]))
    }

    /// The nearest triangle on a ray, from either side, with the distance to it and the weight of each corner there.
    pub(crate) fn raycast(&self, from: DVec3, direction: DVec3) -> Option<(f64, [&Vertex; 3], Vec3)> {
        // Triangles overlap by this share, so that no ray slips between two.
        const SLACK: f64 = 1e-4;
        let hits = self.triangles().filter_map(|corners| {
            let [a, b, c] = corners.map(|corner| corner.position.as_dvec3() - from);
            let weights = DVec3::new(b.cross(c).dot(direction), c.cross(a).dot(direction), a.cross(b).dot(direction));
            let weights = weights / weights.element_sum();
            let distance = (a * weights.x + b * weights.y + c * weights.z).dot(direction);
            (weights.cmpge(DVec3::splat(-SLACK)).all() && distance >= 0.0)
                .then(|| (distance, corners, weights.as_vec3()))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
