//! Every triangle that a renderer is given for one viewer, and a slow, obvious way to cast rays at them.

use belvedere_internal::glam::{DVec3, IVec2, Vec3, Vec3Swizzles};
use belvedere_internal::monitor::Monitor;
use belvedere_internal::terrain::Terrain;
use belvedere_internal::view::{View, ViewSettings, Viewer};
use std::collections::HashMap;
use std::sync::Arc;

/// Triangles are sorted into squares of this many metres.
const SQUARE: f64 = 4.0;

pub struct Drawn {
    pub view: View,
    /// Each with whether it is of a structure.
    triangles: Vec<([DVec3; 3], bool)>,
    squares: HashMap<IVec2, Vec<usize>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub distance: f64,
    pub position: DVec3,
    pub corners: [[f64; 3]; 3],
    pub is_structure: bool,
    pub is_front: bool,
}

fn squares_around(points: &[DVec3]) -> impl Iterator<Item = IVec2> + use<> {
    let squares = points.iter().map(|point| (point.xz() / SQUARE).floor().as_ivec2());
    let low = squares.clone().fold(IVec2::MAX, IVec2::min);
    let high = squares.fold(IVec2::MIN, IVec2::max);
    (low.y..=high.y).flat_map(move |z| (low.x..=high.x).map(move |x| IVec2::new(x, z)))
}

impl Drawn {
    pub fn new(terrain: &Arc<Terrain>, viewer: Viewer) -> Self {
        let settings = ViewSettings { viewers: vec![viewer], detail: 1.0, pictures: Vec::new(), occludes: false };
        let update = View::update(None, terrain.clone(), &settings, &Monitor::default()).unwrap();
        let mut triangles = Vec::new();
        for (_, mesh) in &update.meshes {
            let corner = |index: u32| Vec3::from(mesh.positions[index as usize]).as_dvec3();
            triangles.extend(mesh.indices.as_chunks().0.iter().map(|indices: &[u32; 3]| (indices.map(corner), false)));
        }
        for (_, mesh) in &update.structures.meshes {
            triangles.extend(mesh.triangles().map(|corners| (corners.map(|corner| corner.as_dvec3()), true)));
        }
        let mut squares: HashMap<IVec2, Vec<usize>> = HashMap::new();
        for (index, (corners, _)) in triangles.iter().enumerate() {
            for square in squares_around(corners) {
                squares.entry(square).or_default().push(index);
            }
        }
        Self { view: update.view, triangles, squares }
    }

    /// Returns all that lies between two points, nearest first, by Möller and Trumbore's method.
    pub fn hits(&self, from: DVec3, to: DVec3) -> Vec<Hit> {
        let mut near: Vec<_> =
            squares_around(&[from, to]).filter_map(|square| self.squares.get(&square)).flatten().collect();
        near.sort_unstable();
        near.dedup();
        let way = to - from;
        let hit = |&index: &usize| {
            let ([a, b, c], is_structure) = self.triangles[index];
            let across = way.cross(c - a);
            let size = (b - a).dot(across);
            let turned = (from - a).cross(b - a);
            let [u, v, share] = [(from - a).dot(across), way.dot(turned), (c - a).dot(turned)].map(|part| part / size);
            let is_inside = u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..=1.0).contains(&share);
            is_inside.then(|| Hit {
                distance: share * way.length(),
                position: from + way * share,
                corners: [a, b, c].map(|corner| corner.to_array()),
                is_structure,
                is_front: size < 0.0,
            })
        };
        let mut hits: Vec<_> = near.into_iter().filter_map(hit).collect();
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }

    /// Whether the first surface between two points is seen from behind, and has no other side.
    pub fn shows_a_back(&self, from: DVec3, to: DVec3) -> bool {
        let hits = self.hits(from, to);
        !hits.is_empty()
            && hits.iter().take_while(|hit| hit.distance < hits[0].distance + 0.001).all(|hit| !hit.is_front)
    }

    /// Returns the highest ground that is drawn under a point.
    pub fn ground_under(&self, at: DVec3) -> Option<DVec3> {
        let hits = self.hits(at, at - DVec3::Y * 200.0);
        hits.iter().find(|hit| !hit.is_structure).map(|hit| hit.position)
    }
}
