//! The contents of a resource that is saved in a file of its own, and what keeps them from being lost.
//!
//! They are behind a lock, so that one thread may save them while another paints.

use crate::{editor, lost, threads, workers};
use belvedere_internal::grid::codec::DecodeError;
use godot::prelude::*;
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

thread_local! {
    static ENCODED: RefCell<HashMap<InstanceId, PackedByteArray>> = RefCell::default();
}

/// Runs a save for which these resources' bytes are ready.
///
/// The engine asks for them twice. This way they are compressed once.
pub fn with_encoded<R>(encoded: HashMap<InstanceId, PackedByteArray>, save: impl FnOnce() -> R) -> R {
    let outer = ENCODED.replace(encoded);
    let result = save();
    ENCODED.set(outer);
    result
}

pub trait Codec: Clone + PartialEq + Send + Sync {
    fn to_bytes(&self) -> Vec<u8>;
    fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError>;
}

#[derive(Clone)]
enum Contents<T> {
    Sound(T),
    /// The bytes are saved again untouched.
    Unreadable(PackedByteArray, DecodeError),
    /// The file did not load.
    Lost,
}

impl<T> Contents<T> {
    fn value(&self) -> Option<&T> {
        if let Self::Sound(value) = self { Some(value) } else { None }
    }
}

#[derive(Clone)]
struct State<T> {
    contents: Contents<T>,
    /// What was last loaded or marked as saved.
    saved: Option<T>,
    /// The file's new contents, while the user decides between them and unsaved work.
    incoming: Option<Contents<T>>,
}

pub struct Stored<T>(Mutex<State<T>>);

impl<T: Codec> Clone for Stored<T> {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.state().clone()))
    }
}

impl<T: Codec> Stored<T> {
    pub fn new(value: Option<T>) -> Self {
        let nothing = || Contents::Unreadable(PackedByteArray::new(), DecodeError::Damaged);
        Self(Mutex::new(State { contents: value.map_or_else(nothing, Contents::Sound), saved: None, incoming: None }))
    }

    /// A copy that shares its tiles. `None` when there is nothing readable.
    pub fn value(&self) -> Option<T> {
        self.read(T::clone)
    }

    pub fn read<R>(&self, read: impl FnOnce(&T) -> R) -> Option<R> {
        self.state().contents.value().map(read)
    }

    /// Does nothing when there is nothing readable.
    pub fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> Option<R> {
        if let Contents::Sound(value) = &mut self.state().contents { Some(change(value)) } else { None }
    }

    pub fn is_readable(&self) -> bool {
        self.read(|_| ()).is_some()
    }

    /// Takes on another's contents, as an edit.
    pub fn assign(&self, other: &Self) {
        let contents = other.state().contents.clone();
        self.state().contents = contents;
    }

    /// Takes on another's contents as those of the file, whatever is unsaved.
    pub fn reload_from(&self, other: &Self) {
        self.assign(other);
        self.state().incoming = None;
        self.mark_saved();
    }

    pub fn mark_lost(&self) {
        self.state().contents = Contents::Lost;
    }

    /// Like [`Self::bytes`], unless a save has them ready for the resource that holds this.
    pub fn bytes_for(&self, resource: &Gd<Resource>) -> PackedByteArray {
        ENCODED.with_borrow(|encoded| encoded.get(&resource.instance_id()).cloned()).unwrap_or_else(|| self.bytes())
    }

    pub fn bytes(&self) -> PackedByteArray {
        let contents = self.state().contents.clone();
        match contents {
            Contents::Sound(value) => workers::run(|| value.to_bytes()).into(),
            Contents::Unreadable(bytes, _) => bytes,
            Contents::Lost => PackedByteArray::new(),
        }
    }

    pub fn set_bytes(&self, data: PackedByteArray) {
        let bytes = data.as_slice();
        let incoming = match workers::run(|| T::from_bytes(bytes)) {
            Ok(value) => Contents::Sound(value),
            Err(error) => Contents::Unreadable(data, error),
        };
        // The editor reloads a file that has changed on disk by setting its data, which must not cost unsaved work.
        let is_at_risk = editor::is_running() && self.was_stored() && self.is_unsaved();
        let mut state = self.state();
        let is_news = incoming.value() != state.saved.as_ref();
        state.incoming = (is_news || !is_at_risk).then_some(incoming);
        drop(state);
        if !is_at_risk {
            self.resolve_conflict(true);
        }
    }

    pub fn has_conflict(&self) -> bool {
        self.state().incoming.is_some()
    }

    pub fn resolve_conflict(&self, use_file: bool) {
        let mut state = self.state();
        let Some(incoming) = state.incoming.take() else { return };
        if use_file || incoming.value().is_some() {
            state.saved = incoming.value().cloned();
        }
        if use_file {
            state.contents = incoming;
        }
    }

    /// Whether it has ever been loaded or saved, or is a copy of contents that have.
    pub fn was_stored(&self) -> bool {
        self.state().saved.is_some()
    }

    pub fn is_unsaved(&self) -> bool {
        let state = self.state();
        state.contents.value() != state.saved.as_ref()
    }

    pub fn mark_saved(&self) {
        let mut state = self.state();
        state.saved = state.contents.value().cloned();
    }

    /// Why there is no value, to follow a colon.
    pub fn error(&self) -> Option<String> {
        match &self.state().contents {
            Contents::Sound(_) => None,
            Contents::Unreadable(_, error) => Some(error.to_string()),
            Contents::Lost => Some(lost::PROBLEM.into()),
        }
    }

    fn state(&self) -> MutexGuard<'_, State<T>> {
        threads::lock(&self.0)
    }
}
