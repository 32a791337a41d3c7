//! The props that have been taken out by hand or by a game. They are still placed, so that restoring one costs nothing.

use super::placer::Placed;
use super::{Placements, PropId};
use glam::{Vec2, Vec3Swizzles};
use rustc_hash::FxHashSet;

/// A scattered prop is known by its place, which is what is stored, and an adopted one by its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Removal {
    /// The bits of its X and Z.
    Scattered([u32; 2]),
    Adopted(PropId),
}

impl Removal {
    pub fn at(place: Vec2) -> Self {
        Self::Scattered(place.to_array().map(f32::to_bits))
    }

    pub fn of(placed: &Placed) -> Self {
        if placed.id.is_adopted() { Self::Adopted(placed.id) } else { Self::at(placed.prop.transform.translation.xz()) }
    }

    /// Returns `None` for an id that no prop of these placements could have.
    pub fn of_id(id: PropId, placements: &Placements) -> Option<Self> {
        if id.is_adopted() {
            return PropId::of_adopted(&placements.request.recipe.scatter.adopted)
                .contains(&id)
                .then_some(Self::Adopted(id));
        }
        placements.place_of(id).map(Self::at)
    }

    pub fn place(self) -> Option<Vec2> {
        if let Self::Scattered(bits) = self { Some(bits.map(f32::from_bits).into()) } else { None }
    }

    /// Returns `None` for a place that was a candidate only with another seed, density or spacing.
    pub fn id(self, placements: &Placements) -> Option<PropId> {
        match self {
            Self::Adopted(id) => Some(id),
            Self::Scattered(_) => placements.id_at(self.place()?),
        }
    }
}

pub type Removals = FxHashSet<Removal>;

impl Placed {
    pub fn stands(&self, removals: &Removals) -> bool {
        removals.is_empty() || !removals.contains(&Removal::of(self))
    }
}
