//! Notices when a resource that is too large to compare has changed.

use godot::prelude::*;
use std::sync::atomic::{AtomicBool, Ordering};

/// Receives `changed`. It is an object of its own so that the signal never re-enters a borrowed owner.
#[derive(GodotClass)]
#[class(tool, init, internal, base = RefCounted)]
struct TerrainWatcher {
    changed: AtomicBool,
}

#[godot_api]
impl TerrainWatcher {
    #[func]
    fn notice(&self) {
        self.changed.store(true, Ordering::Relaxed);
    }
}

pub struct Watch<T: GodotClass> {
    pub resource: Gd<T>,
    watcher: Option<Gd<TerrainWatcher>>,
}

/// A clone watches for itself, starting afresh.
impl<T: GodotClass> Clone for Watch<T> {
    fn clone(&self) -> Self {
        Self { resource: self.resource.clone(), watcher: None }
    }
}

impl<T: Inherits<Resource>> Watch<T> {
    pub fn new(resource: Gd<T>) -> Self {
        Self { resource, watcher: None }
    }

    /// True the first time, and after each `changed`. It connects only now, as a loading thread may have made it.
    pub fn take_change(&mut self) -> bool {
        if let Some(watcher) = &self.watcher {
            return watcher.bind().changed.swap(false, Ordering::Relaxed);
        }
        let watcher = self.watcher.insert(TerrainWatcher::new_gd());
        self.resource.upcast_mut::<Resource>().connect("changed", &watcher.callable("notice"));
        true
    }
}
