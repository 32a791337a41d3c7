//! A curve that remaps the base or scales a width, held as a dense table.

use crate::math::{clamp, lerp};
use std::sync::Arc;

/// Even samples over base 0..1. Outside that the ends hold. The values may leave 0..1 and need not rise.
#[derive(Clone, Debug)]
pub struct Profile(Arc<[f32; Profile::STEPS + 1]>);

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Profile {
    const STEPS: usize = 2048;

    /// `None` when the curve gives a value that is not finite.
    pub fn from_fn(mut curve: impl FnMut(f32) -> f32) -> Option<Self> {
        let table = std::array::from_fn(|i| curve(i as f32 / Self::STEPS as f32));
        table.iter().all(|value| value.abs() < 1e20).then(|| Self(Arc::new(table)))
    }

    #[inline(always)]
    pub fn at(&self, base: f32) -> f32 {
        let scaled = clamp(base, 0.0, 1.0) * Self::STEPS as f32;
        let index = (scaled as i32 as usize).min(Self::STEPS - 1);
        lerp(self.0[index], self.0[index + 1], scaled - index as i32 as f32)
    }
}
