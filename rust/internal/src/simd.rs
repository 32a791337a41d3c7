//! Run-time choice of instruction set.
//!
//! Kernels are plain loops over fixed-size rows, compiled once for each level. Rust never fuses or reorders
//! float operations, so all levels give the same bits.

use pulp::{Arch, Simd, WithSimd};
use std::sync::atomic::{AtomicBool, Ordering};

static BASELINE_ONLY: AtomicBool = AtomicBool::new(false);

/// Keeps the whole process to the target's baseline instructions, so that the levels can be compared.
pub fn set_baseline_only(on: bool) {
    BASELINE_ONLY.store(on, Ordering::Relaxed);
}

struct Kernel<F>(F);

impl<R, F: FnOnce() -> R> WithSimd for Kernel<F> {
    type Output = R;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> R {
        (self.0)()
    }
}

#[inline(always)]
pub(crate) fn dispatch<R>(kernel: impl FnOnce() -> R) -> R {
    let arch = if BASELINE_ONLY.load(Ordering::Relaxed) { Arch::Scalar } else { Arch::new() };
    arch.dispatch(Kernel(kernel))
}

/// Runs an expression at the best level. Only what is inlined into it gains, so mark callees `#[inline(always)]`.
macro_rules! vectorized {
    ($body:expr) => {
        $crate::simd::dispatch(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use vectorized;
