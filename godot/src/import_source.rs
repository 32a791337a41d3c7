//! Opens a file to import by any path that Godot knows. In an exported game, `res://` is in the pack and not on disk.

use crate::files;
use belvedere_files::read::{self, Layout, Picture, Source};
use belvedere_files::{Error as FileError, Result, memory};
use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, Os, ResourceUid};
use godot::prelude::*;
use std::io::{Error as IoError, ErrorKind};
use std::path::{Path, PathBuf};

const PROJECT: &str = "res://";

/// A path as plain data, which a worker can open.
pub enum Location {
    /// From the root of the project.
    Project(PathBuf),
    Disk(PathBuf),
}

impl Location {
    pub fn of(path: &GString) -> Self {
        let ids = ResourceUid::singleton();
        let id = ids.text_to_id(path);
        let mut path = if ids.has_id(id) { ids.get_id_path(id) } else { path.clone() };
        if path.is_relative_path() && !Os::singleton().has_feature("editor") && !files::on_disk(&path).exists() {
            path = GString::from(PROJECT).path_join(&path);
        }
        match path.to_string().strip_prefix(PROJECT) {
            Some(inside) => Self::Project(inside.into()),
            None => Self::Disk(files::on_disk(&path)),
        }
    }

    pub fn open(&self, layout: Layout) -> Result<Picture> {
        match self {
            Self::Project(path) => read::open_from(&Project, path, layout),
            Self::Disk(path) => read::open(path, layout),
        }
    }
}

struct Project;

fn in_project(path: &Path) -> GString {
    GString::from(&format!("{PROJECT}{}", path.to_string_lossy().replace('\\', "/")))
}

impl Source for Project {
    fn has(&self, path: &Path) -> bool {
        FileAccess::file_exists(&in_project(path))
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let Some(mut file) = FileAccess::open(&in_project(path), ModeFlags::READ) else {
            let cause = if Os::singleton().has_feature("editor") {
                format!("{} does not open", in_project(path))
            } else {
                format!(
                    "{} is not in the exported game: turn on the Belvedere plugin and name the file in the script, \
                     or import it as Keep File and add it to the export's filters",
                    in_project(path)
                )
            };
            return Err(FileError::Unreadable(IoError::new(ErrorKind::NotFound, cause)));
        };
        let length = file.get_length();
        // The engine's copy and ours are both held for a moment.
        if !memory::has_room(2 * length) {
            return Err(FileError::TooLarge(2 * length));
        }
        Ok(file.get_buffer(length as i64).to_vec())
    }
}
