//! How a terrain is being looked at, before it is known what ground lies under the eyes.

use super::{Picture, ViewSettings, Viewer};
use crate::terrain::Terrain;
use glam::{DVec3, Vec3Swizzles};

#[derive(Clone)]
pub struct Sight {
    pub eyes: Vec<DVec3>,
    pub detail: f32,
    pub pictures: Vec<Picture>,
}

impl Sight {
    pub fn on(&self, terrain: &Terrain) -> ViewSettings {
        let half = terrain.lattice().extent() * 0.5;
        let viewer = |eye: &DVec3| {
            let ground = terrain.height(eye.xz().clamp(-half, half)).unwrap_or_default();
            Viewer { position: eye.xz(), altitude: (eye.y - f64::from(ground)).abs() }
        };
        ViewSettings {
            viewers: self.eyes.iter().map(viewer).collect(),
            detail: self.detail,
            pictures: self.pictures.clone(),
        }
    }
}
