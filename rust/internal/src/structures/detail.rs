//! The levels of detail of structures, in one table.

use crate::model::style::Details;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    Near,
    Middle,
    Far,
    Distant,
}

/// How finely one level is made. Lengths are in metres.
#[derive(Clone, Copy)]
pub struct Quality {
    pub detail: Detail,
    /// It is used up to this far from a viewer, and for no more than this much line. That bounds the triangles of a view.
    pub reach: f64,
    pub most_length: f64,
    /// How far an edge may stray from the line, to the side and in height.
    pub tolerances: [f32; 2],
    /// The straight pieces in a half circle.
    pub arch_steps: usize,
    /// How far edges and foundations go on into the ground, which is coarser and lower from further away.
    pub footing: f32,
    /// The share of an embankment's height that they go on for as well.
    pub fill_share: f32,
    /// Markings are raised by this, so that the depth buffer tells them from the road.
    pub marking_lift: f32,
    /// Whether only what collides is made.
    pub is_solid: bool,
}

const NEAR: Quality = Quality {
    detail: Detail::Near,
    reach: 70.0,
    most_length: 380.0,
    tolerances: [0.01, 0.005],
    arch_steps: 14,
    footing: 1.5,
    fill_share: 0.0,
    marking_lift: 0.0,
    is_solid: false,
};

const MIDDLE: Quality = Quality {
    detail: Detail::Middle,
    reach: 260.0,
    most_length: 1400.0,
    tolerances: [0.05, 0.02],
    arch_steps: 10,
    footing: 3.0,
    fill_share: 0.5,
    marking_lift: 0.03,
    is_solid: false,
};

const FAR: Quality = Quality {
    detail: Detail::Far,
    reach: 900.0,
    most_length: 4500.0,
    tolerances: [0.25, 0.06],
    arch_steps: 6,
    footing: 8.0,
    fill_share: 1.0,
    marking_lift: 0.12,
    is_solid: false,
};

const DISTANT: Quality = Quality {
    detail: Detail::Distant,
    reach: f64::INFINITY,
    most_length: f64::INFINITY,
    tolerances: [1.0, 0.2],
    arch_steps: 3,
    footing: 24.0,
    fill_share: 1.0,
    marking_lift: 0.4,
    is_solid: false,
};

impl Detail {
    pub const ALL: [Self; 4] = [Self::Near, Self::Middle, Self::Far, Self::Distant];

    pub fn is_in(self, details: Details) -> bool {
        details.0 >> self as u32 & 1 == 1
    }

    pub fn quality(self) -> Quality {
        match self {
            Self::Near => NEAR,
            Self::Middle => MIDDLE,
            Self::Far => FAR,
            Self::Distant => DISTANT,
        }
    }
}

impl Quality {
    /// What bodies and navigation get. Its surfaces are the nearest level's.
    pub const SOLID: Self = Self { is_solid: true, arch_steps: 6, ..NEAR };

    /// Returns the quality that suits ground with every 2^`lod`th vertex.
    pub fn for_ground(lod: u32) -> Self {
        Detail::ALL[(lod as usize).div_ceil(2).min(Detail::ALL.len() - 1)].quality()
    }

    /// Whether bands, rings and ribs are made.
    pub fn has_trim(&self) -> bool {
        self.detail <= Detail::Middle && !self.is_solid
    }
}
