//! Progress and cancellation, shared between a piece of work and whoever waits for it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

#[derive(Debug, Default)]
pub struct Monitor {
    cancelled: AtomicBool,
    /// The bits of an `f32` in 0..=1, which order as the values do.
    fraction: AtomicU32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("The work was cancelled.")]
pub struct Cancelled;

impl Monitor {
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    /// How much is done, from 0 to 1. It never falls.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Relaxed))
    }

    pub fn reach(&self, fraction: f32) {
        self.fraction.fetch_max(fraction.clamp(0.0, 1.0).to_bits(), Relaxed);
    }
}
