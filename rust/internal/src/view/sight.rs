//! How a terrain is being looked at, before it is known what ground lies under the eyes.

use super::{Picture, ViewSettings, Viewer};
use crate::terrain::Terrain;
use glam::{DVec2, DVec3, Vec3Swizzles};

/// A camera with Godot's default field of view, 75°, shows a metre of height from this many metres away.
const DISTANCE_PER_HEIGHT: f64 = 0.65;
/// A view along the ground shows ground without end. It counts as looking down at no less than this sine.
const LEAST_DIP: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Eye {
    /// A camera with perspective, or any other node.
    At(DVec3),
    /// It shows the same picture however far back it stands.
    Orthogonal(Beam),
}

/// The box that an orthogonal camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Beam {
    /// The middle of its near end.
    pub start: DVec3,
    pub direction: DVec3,
    /// The picture's width and height in metres.
    pub size: DVec2,
}

impl Beam {
    /// Returns the metres from which a camera with perspective would show things as large.
    pub fn apparent_distance(&self) -> f64 {
        self.size.y * DISTANCE_PER_HEIGHT
    }

    /// Returns the metres from the middle of the picture to its corners, on level ground.
    pub fn spread(&self) -> f64 {
        DVec2::new(self.size.x, self.size.y / self.direction.y.abs().max(LEAST_DIP)).length() / 2.0
    }

    /// Returns the ground in the middle of the picture, or else the place in it that is nearest to the terrain's middle.
    fn focus(&self, terrain: &Terrain) -> DVec3 {
        if let Some(hit) = terrain.raycast(self.start, self.direction) {
            return hit.position;
        }
        let middle = DVec3::Y * f64::from(terrain.height(DVec2::ZERO).unwrap_or_default());
        self.start + self.direction * (middle - self.start).dot(self.direction).max(0.0)
    }
}

impl Eye {
    pub fn beam(&self) -> Option<Beam> {
        if let Self::Orthogonal(beam) = self { Some(*beam) } else { None }
    }

    /// Returns where it stands, or where a camera with perspective would to see as much.
    pub fn place_on(&self, terrain: &Terrain) -> DVec3 {
        match self {
            Self::At(place) => *place,
            Self::Orthogonal(beam) => beam.focus(terrain) + DVec3::Y * beam.apparent_distance(),
        }
    }
}

#[derive(Clone)]
pub struct Sight {
    pub eyes: Vec<Eye>,
    pub detail: f32,
    pub pictures: Vec<Picture>,
    pub occludes: bool,
}

impl Sight {
    pub fn on(&self, terrain: &Terrain) -> ViewSettings {
        let half = terrain.lattice().extent() * 0.5;
        let viewer = |eye: &Eye| {
            let place = eye.place_on(terrain);
            let ground = terrain.height(place.xz().clamp(-half, half)).unwrap_or_default();
            let altitude = match eye {
                Eye::At(_) => (place.y - f64::from(ground)).abs(),
                Eye::Orthogonal(beam) => beam.apparent_distance(),
            };
            Viewer { position: place.xz(), altitude }
        };
        ViewSettings {
            viewers: self.eyes.iter().map(viewer).collect(),
            detail: self.detail,
            pictures: self.pictures.clone(),
            occludes: self.occludes,
        }
    }
}
