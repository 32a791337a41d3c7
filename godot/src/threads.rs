//! The thread rule: a node in the scene tree is changed on the main thread only, and one outside it by whichever
//! thread is setting it up. Any thread may save resources, since it saves a snapshot of them.

use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[inline]
pub fn is_main() -> bool {
    thread_local! {
        static IS_MAIN: bool = godot::init::is_main_thread();
    }
    IS_MAIN.with(|is_main| *is_main)
}

/// Why this thread may not call a method of a node, if so.
pub fn refusal(node: &Node, method: &str) -> Option<String> {
    (!is_main() && node.is_inside_tree()).then(|| {
        format!(
            "{method}() was called on a thread for a node that is in the scene tree, so it did nothing. Call it on the \
             main thread, or before the node is added to the tree."
        )
    })
}

/// Logs the [`refusal`], and returns whether there was one.
pub fn refuses(node: &Node, method: &str) -> bool {
    refusal(node, method).inspect(|message| godot_error!("{message}")).is_some()
}

/// Reads a resource that another thread may be reading too, with no other thread borrowing it meanwhile.
///
/// gdext lets a second thread join a shared borrow. If the first thread then sets a property while the second is still
/// there, gdext takes that for a re-entrant call and panics, where it should wait. An exclusive borrow cannot be joined.
pub fn alone<T, R>(resource: &Gd<T>, read: impl FnOnce(&T) -> R) -> R
where
    T: GodotClass + Bounds<Declarer = DeclUser>,
{
    read(&resource.clone().bind_mut())
}

/// A panic has been logged where it happened, and must not make every later call panic too.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The engine's own array, filled on a worker so that the main thread has nothing to copy.
pub struct Bytes(pub PackedByteArray);

// SAFETY: the array is a value whose storage the engine counts atomically and copies before any write.
#[allow(unsafe_code, reason = "gdext marks no array as Send")]
unsafe impl Send for Bytes {}

impl Bytes {
    pub fn of<T: bytemuck::Pod>(values: &[T]) -> Self {
        Self(bytemuck::cast_slice::<_, u8>(values).into())
    }
}
