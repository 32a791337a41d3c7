//! Tells a resource that it is being made as a copy of another, which Godot does not.

use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::Var;
use std::sync::atomic::{AtomicBool, Ordering};

/// A stored property that always reads as its default, so no file holds it and loading never sets it. `duplicate()`
/// and `resource_local_to_scene` set every stored property, in order, so it is declared before those that hold paint.
#[derive(Default)]
pub struct Copying(AtomicBool);

impl Copying {
    pub fn start(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// A reload from disk sets every property too, but on a resource that has a path.
    pub fn is_underway(&self, resource: &Resource) -> bool {
        self.0.load(Ordering::Relaxed) && resource.get_path().is_empty()
    }

    /// Like [`Self::is_underway`], for the last property that needs to know.
    pub fn finish(&self, resource: &Resource) -> bool {
        let is_underway = self.is_underway(resource);
        self.0.store(false, Ordering::Relaxed);
        is_underway
    }
}

impl GodotConvert for Copying {
    type Via = bool;

    fn godot_shape() -> GodotShape {
        bool::godot_shape()
    }
}

impl Var for Copying {
    type PubType = bool;

    fn var_get(_: &Self) -> bool {
        false
    }

    fn var_set(field: &mut Self, _: bool) {
        field.start();
    }

    fn var_pub_get(field: &Self) -> bool {
        Self::var_get(field)
    }

    fn var_pub_set(field: &mut Self, value: bool) {
        Self::var_set(field, value);
    }
}
