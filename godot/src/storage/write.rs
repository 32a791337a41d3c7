//! Writes a resource so that a failure leaves the last good file.
//!
//! The engine does not notice a full disk: it cuts the file short, and reports success.

use super::data::Data;
use super::folder;
use super::named::Named;
use crate::{editor, files, stored, threads};
use belvedere_files::write::guard::{self, LastGood};
use godot::classes::ResourceSaver;
use godot::classes::resource_saver::SaverFlags;
use godot::global::Error;
use godot::obj::EngineBitfield;
use godot::prelude::*;
use std::cell::Cell;

thread_local! {
    static IS_WRITING: Cell<bool> = const { Cell::new(false) };
}

pub struct Failure {
    pub code: Error,
    cause: String,
}

impl Failure {
    pub fn message(&self, path: &GString) -> String {
        format!(
            "Could not write {path} ({}). Any earlier file is as it was, and your work is still here: make room on the \
             disk, or make the folder writable, and save again.",
            self.cause
        )
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self { code: Error::ERR_FILE_CANT_WRITE, cause: error.to_string() }
    }
}

/// Whether this thread is inside [`unchecked`], so that the saver leaves the work to the engine.
pub fn is_writing() -> bool {
    IS_WRITING.get()
}

/// Whether this thread is the editor's own, and a path is one that the editor keeps track of.
pub fn is_tracked_by_editor(path: &GString) -> bool {
    editor::is_running() && threads::is_main() && folder::is_in_project(path)
}

/// The engine's own save.
pub fn unchecked(resource: &Gd<Resource>, path: &GString, flags: u32) -> Error {
    let inside = Named::by(resource).all_data().into_iter().filter(|data| data.resource().is_built_in());
    let encode = |data: Data| Some((data.resource().instance_id(), data.encode()?));
    let encoded = inside.chain(Data::of(resource)).filter_map(encode).collect();
    let was_writing = IS_WRITING.replace(true);
    let flags = SaverFlags::from_ord(flags.into());
    let result =
        stored::with_encoded(encoded, || ResourceSaver::singleton().save_ex(resource).path(path).flags(flags).done());
    IS_WRITING.set(was_writing);
    result
}

/// Makes the folder if it is missing.
pub fn checked(resource: &Gd<Resource>, path: &GString, flags: u32) -> Result<(), Failure> {
    let file = files::on_disk(path);
    if let Some(parent) = file.parent() {
        std::fs::create_dir_all(parent)?;
    }
    if is_tracked_by_editor(path) {
        // The editor ties a file's UID and the ids inside it to its path, so it is written where it belongs.
        let last_good = LastGood::keep(&file, editor::saves_by_renaming())?;
        let written = write_and_check(resource, path, flags);
        if written.is_err() {
            last_good.restore()?;
        }
        editor::update_file(path);
        return written;
    }
    let staged = guard::beside(&file);
    let written = write_and_check(resource, &GString::from(staged.to_string_lossy().as_ref()), flags)
        .and_then(|()| Ok(std::fs::rename(&staged, &file)?));
    if written.is_err() {
        std::fs::remove_file(&staged).ok();
    }
    written
}

fn write_and_check(resource: &Gd<Resource>, path: &GString, flags: u32) -> Result<(), Failure> {
    match unchecked(resource, path, flags) {
        Error::OK => guard::check_complete(&files::on_disk(path))?,
        code => return Err(Failure { code, cause: godot::global::error_string(code.ord().into()).into() }),
    }
    if Data::of_any_kind(resource).is_some_and(|data| !data.is_held_by(path)) {
        return Err(Failure {
            code: Error::ERR_FILE_CANT_WRITE,
            cause: "it does not read back as it was written".into(),
        });
    }
    Ok(())
}
