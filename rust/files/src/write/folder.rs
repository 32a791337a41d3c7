//! Replaces several files of a folder, all or none.

use crate::{Result, refuse};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// Holds new files inside the folder until all are written. Dropping it removes them.
pub struct Staging {
    folder: PathBuf,
    staging: PathBuf,
    names: Vec<String>,
}

impl Staging {
    pub fn new(folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(Path::new(".").join(folder))?;
        let staging = super::guard::beside(&folder.join("belvedere-export"));
        fs::create_dir_all(&staging)?;
        Ok(Self { folder, staging, names: Vec::new() })
    }

    pub fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = fs::File::create(self.staging.join(self.names.len().to_string()))?;
        file.write_all(bytes)?;
        // Some disks say that they are full only when the data reaches them.
        file.sync_all()?;
        self.names.push(name.into());
        Ok(())
    }

    /// Moves the new files in and the `stale` ones out. On a failure, everything is moved back.
    pub fn commit(self, stale: &[String]) -> Result<()> {
        let mut moves = Vec::new();
        for name in self.names.iter().chain(stale.iter().filter(|name| !self.names.contains(name))) {
            let path = self.folder.join(name);
            let parent = path.parent().unwrap_or(&self.folder);
            fs::create_dir_all(parent)?;
            if path.is_dir() || !parent.canonicalize()?.starts_with(self.folder.canonicalize()?) {
                return refuse(format!("{name} is a folder, or lies behind a link. Move it, or export elsewhere."));
            }
            if path.symlink_metadata().is_ok() {
                moves.push((path, self.staging.join(format!("old-{}", moves.len()))));
            }
        }
        let arrivals = self.names.iter().enumerate();
        moves.extend(arrivals.map(|(index, name)| (self.staging.join(index.to_string()), self.folder.join(name))));
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(error) = fs::rename(from, to) {
                if moves[..done].iter().rev().try_for_each(|(from, to)| fs::rename(to, from)).is_err() {
                    // What could not be put back is kept.
                    std::mem::forget(self);
                }
                return Err(error.into());
            }
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.staging).ok();
    }
}
