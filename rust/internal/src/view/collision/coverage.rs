//! Where colliders are wanted, and where they are wanted first.

use crate::geometry::Area;
use glam::DVec2;

/// A collider is kept this many times as far as it is wanted, so that a body on a border does not churn it.
pub const KEPT_REACH: f64 = 1.5;

#[derive(Clone, Default, PartialEq)]
pub enum Coverage {
    #[default]
    Nowhere,
    Everywhere,
    /// Within a radius of some places.
    Around(Vec<DVec2>, f64),
}

impl Coverage {
    /// Whether it covers any of an area, with its radius multiplied by `reach`.
    pub(super) fn reaches(&self, area: Area, reach: f64) -> bool {
        match self {
            Self::Nowhere => false,
            Self::Everywhere => true,
            Self::Around(places, radius) => places.iter().any(|&place| area.grow(radius * reach).contains(place)),
        }
    }
}

/// The places of the viewers and the bodies. With none, the terrain's centre comes first.
#[derive(Clone, Default, PartialEq)]
pub struct Urgency(pub Vec<DVec2>);

impl Urgency {
    /// Returns the whole metres from an area to the nearest place.
    pub(super) fn metres_to(&self, area: Area) -> u64 {
        let distance = |place: DVec2| place.distance(place.clamp(area.low, area.high)) as u64;
        self.0.iter().copied().map(distance).min().unwrap_or_else(|| distance(DVec2::ZERO))
    }
}
