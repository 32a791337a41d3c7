//! How authored work is owned, copied, saved and missed. It is one rule for every kind of [`data::Data`].
//!
//! - **Owned.** Data belongs to the file that holds it: a scene, or control layers, a texture or a channel in a file
//!   of its own. Its own files lie in that file's folder (`folder`). A file anywhere else is the user's, and is shared
//!   by whatever names it.
//! - **Copied.** A scene never changes data that is another's. It takes a copy first (`claim`).
//! - **Saved.** A file is overwritten only if nothing else names it (`filing`), and every write is checked (`write`).
//!   Any other save holds the data itself wherever a file would not give it back (`embed`). `saver` hooks these into
//!   the engine's saving, and a save on another thread is of a `snapshot`.
//! - **Missed.** A file that does not load is replaced by a stand-in (`loader`).
//!
//! A terrain is only a node with three properties here, so nothing in this folder depends on the generator.

mod api;
mod claim;
mod data;
mod discard;
mod embed;
mod filing;
mod folder;
mod loader;
mod named;
mod namers;
mod pack;
mod saver;
mod scenes;
mod snapshot;
mod write;

pub use claim::{Claim, Work, claim, is_in_own_scene};
pub use data::note_heightmap_edit;
pub use scenes::{after_save, before_save, entered, left};

/// Adds the loaders and the saver to the engine's.
pub fn install() {
    loader::install();
    saver::install();
}

pub fn uninstall() {
    saver::uninstall();
    loader::uninstall();
}
