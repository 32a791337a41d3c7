//! Keeps the last good file while a writer that does not notice a full disk replaces it.

use std::fs::{self, OpenOptions};
use std::io::{Result, Write};
use std::path::{Path, PathBuf};

/// A hidden name beside a file, with the same extension, that no other write of this process is using.
pub fn beside(path: &Path) -> PathBuf {
    use std::sync::atomic::{AtomicU32, Ordering};
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    path.with_file_name(format!(".{}-{}-{name}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed)))
}

/// Fails if a file that was just written ran out of room, and otherwise waits until it is on the disk.
///
/// A write that was cut off has filled all the room that the file had, so one more byte cannot be added to it.
pub fn check_complete(path: &Path) -> Result<()> {
    let mut file = OpenOptions::new().append(true).open(path)?;
    let length = file.metadata()?.len();
    file.write_all(b"\n")?;
    // A file that is open for appending cannot be shortened on Windows.
    let file = OpenOptions::new().write(true).open(path)?;
    file.set_len(length)?;
    file.sync_all()
}

/// A file's contents from before a write. Dropping it lets them go.
pub struct LastGood {
    path: PathBuf,
    /// `None` when there was no file.
    kept: Option<PathBuf>,
}

impl LastGood {
    /// With `is_replaced`, the writer makes a new file and renames it, so a link is enough, and takes no room.
    pub fn keep(path: &Path, is_replaced: bool) -> Result<Self> {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let last_good = Self { kept: path.exists().then(|| beside(&path)), path };
        if let Some(kept) = &last_good.kept
            && !(is_replaced && fs::hard_link(&last_good.path, kept).is_ok())
        {
            fs::copy(&last_good.path, kept)?;
        }
        Ok(last_good)
    }

    /// Puts the file back as it was, or removes it if there was none.
    pub fn restore(mut self) -> Result<()> {
        match self.kept.take() {
            Some(kept) => {
                fs::rename(&kept, &self.path)?;
                // Renaming one link of a file onto another leaves both.
                self.kept = Some(kept);
                Ok(())
            }
            None if self.path.exists() => fs::remove_file(&self.path),
            None => Ok(()),
        }
    }
}

impl Drop for LastGood {
    fn drop(&mut self) {
        if let Some(kept) = &self.kept {
            fs::remove_file(kept).ok();
        }
    }
}
