//! How the water moves at one sample.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

/// Steps in a metre a second.
const SPEED_STEPS: f32 = 256.0;

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Current {
    velocity: [i16; 2],
    foam: u8,
    flags: u8,
}

impl Current {
    pub const NONE: Self = Self { velocity: [0; 2], foam: 0, flags: 0 };

    /// It is in a river, and not in still water.
    pub const RUNNING: u8 = 1;
    /// It is in the very middle of a river.
    pub const CORE: u8 = 2;
    /// That river is small enough for a culvert.
    pub const STREAM: u8 = 4;

    pub(super) fn new(velocity: Vec2, foam: f32, flags: u8) -> Self {
        let velocity = velocity.to_array().map(|speed| (speed * SPEED_STEPS).round() as i16);
        Self { velocity, foam: (foam * 255.0).round() as u8, flags }
    }

    /// In metres a second, along X and Z.
    pub fn velocity(self) -> Vec2 {
        Vec2::from(self.velocity.map(f32::from)) / SPEED_STEPS
    }

    /// From 0 on calm water to 1 on a fall.
    pub fn foam(self) -> f32 {
        f32::from(self.foam) / 255.0
    }

    /// Whether the water here is a river's, which it also is where one is still felt in a lake.
    pub fn is_in_channel(self) -> bool {
        self.is(Self::RUNNING) || self.velocity != [0; 2]
    }

    pub fn is(self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}
