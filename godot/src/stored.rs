//! The contents of a resource that is saved in a file of its own, and what keeps them from being lost.

use crate::workers;
use belvedere_core::codec::DecodeError;
use godot::classes::Engine;
use godot::prelude::*;

pub trait Codec: Clone + PartialEq + Send + Sync {
    fn to_bytes(&self) -> Vec<u8>;
    fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError>;
}

#[derive(Clone)]
pub struct Stored<T> {
    /// `None` when there is nothing, or nothing readable.
    pub value: Option<T>,
    /// Data that could not be read. It is saved again untouched.
    unreadable: Option<(PackedByteArray, DecodeError)>,
    saved: Option<T>,
    /// The file's new contents, while the user decides between them and unsaved work.
    incoming: Option<PackedByteArray>,
}

impl<T: Codec> Stored<T> {
    pub fn new(value: Option<T>) -> Self {
        Self { value, unreadable: None, saved: None, incoming: None }
    }

    pub fn bytes(&self) -> PackedByteArray {
        match (&self.unreadable, &self.value) {
            (Some((bytes, _)), _) => bytes.clone(),
            (None, Some(value)) => workers::run(|| value.to_bytes()).into(),
            (None, None) => PackedByteArray::new(),
        }
    }

    pub fn set_bytes(&mut self, data: PackedByteArray) {
        // The editor reloads a file that has changed on disk by setting its data, which must not cost unsaved work.
        let at_risk = Engine::singleton().is_editor_hint() && self.saved.is_some() && self.is_unsaved();
        self.incoming = Some(data);
        if !at_risk {
            self.resolve_conflict(true);
        }
    }

    pub fn has_conflict(&self) -> bool {
        self.incoming.is_some()
    }

    pub fn resolve_conflict(&mut self, use_file: bool) {
        let Some(data) = self.incoming.take().filter(|_| use_file) else { return };
        let bytes = data.as_slice();
        let decoded = workers::run(|| T::from_bytes(bytes));
        self.unreadable = decoded.as_ref().err().map(|&error| (data, error));
        self.value = decoded.ok();
        self.mark_saved();
    }

    pub fn is_unsaved(&self) -> bool {
        self.value != self.saved
    }

    pub fn mark_saved(&mut self) {
        self.saved.clone_from(&self.value);
    }

    /// Why there is no value, to follow a colon, or an empty string.
    pub fn error(&self) -> GString {
        let error = self.unreadable.as_ref().map_or(DecodeError::Damaged, |(_, error)| *error);
        if self.value.is_some() { GString::new() } else { error.to_string().as_str().into() }
    }
}
