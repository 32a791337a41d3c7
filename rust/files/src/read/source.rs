//! Where files come from: the disk, or whatever else a caller can read, such as a game's pack.

use super::manifest::Manifest;
use super::text;
use crate::write::export::EXTRAS;
use crate::{Error, MAX_SIDE, Result, refuse};
use std::path::{Path, PathBuf};

/// Four channels of `f32` at the largest size, and room for a header.
const MAX_BYTES: u64 = 17 * MAX_SIDE as u64 * MAX_SIDE as u64;

pub trait Source {
    fn has(&self, path: &Path) -> bool;

    fn read(&self, path: &Path) -> Result<Vec<u8>>;

    /// Whether a file lies in a folder, by a name that does so on every system.
    fn is_inside(&self, _folder: &Path, name: &str) -> std::io::Result<bool> {
        Ok(is_plain(name))
    }
}

fn is_plain(name: &str) -> bool {
    name.split(['/', '\\']).all(|part| !["", ".."].contains(&part) && !part.contains(':'))
}

pub struct Disk;

impl Source for Disk {
    fn has(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        let about = path.metadata().map_err(Error::Unreadable)?;
        if !about.is_file() || about.len() > MAX_BYTES {
            return refuse("It is not a file, or is over 4 GB. Choose a heightmap, cropped if need be.");
        }
        crate::require_memory(about.len())?;
        std::fs::read(path).map_err(Error::Unreadable)
    }

    /// Links are followed, so the file must exist.
    fn is_inside(&self, folder: &Path, name: &str) -> std::io::Result<bool> {
        let folder = Path::new(".").join(folder);
        Ok(is_plain(name) && folder.join(name).canonicalize()?.starts_with(folder.canonicalize()?))
    }
}

/// A file that says more about the one that it is named after.
#[derive(Clone, Copy)]
pub enum Sidecar {
    /// ESRI's layout of a file of bare samples.
    Header,
    /// The coordinate system.
    Projection,
    /// The spacing of a TIFF.
    World,
    /// Whatever GDAL could not store in the file itself.
    Auxiliary,
    /// A TIFF that is 0 at the voids.
    Mask,
}

/// The file that is being read.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub source: &'a dyn Source,
    pub path: &'a Path,
}

impl Origin<'_> {
    /// In lower case.
    pub fn extension(&self) -> String {
        self.path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    fn find(&self, sidecar: Sidecar) -> Option<PathBuf> {
        let extensions: &[&str] = match sidecar {
            Sidecar::Header => &["hdr", "HDR"],
            Sidecar::Projection => &["prj", "PRJ"],
            Sidecar::World => &["tfw", "TFW", "tifw", "tiffw", "wld"],
            Sidecar::Auxiliary => &["aux.xml"],
            Sidecar::Mask => &["msk", "MSK"],
        };
        let names = |extension| [self.path.with_added_extension(extension), self.path.with_extension(extension)];
        extensions.iter().flat_map(names).find(|path| path != self.path && self.source.has(path))
    }

    /// Returns `None` when there is no such file, and an error when there is one that cannot be read.
    pub fn sidecar(&self, sidecar: Sidecar) -> Result<Option<Vec<u8>>> {
        self.find(sidecar).map(|path| self.source.read(&path)).transpose()
    }

    pub fn sidecar_text(&self, sidecar: Sidecar) -> Result<Option<String>> {
        Ok(self.sidecar(sidecar)?.map(|bytes| text(&bytes).into_owned()))
    }
}

/// Returns the other files on the disk that reading a file would read.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    let origin = Origin { source: &Disk, path };
    if origin.extension() == "json" {
        let manifest = Disk.read(path).and_then(|bytes| Manifest::parse(&text(&bytes)));
        let names = manifest.into_iter().flat_map(|manifest| [manifest.heightmap.file, EXTRAS.into()]);
        let inside = names.filter(|name| Disk.is_inside(origin.folder(), name).unwrap_or_default());
        return inside.map(|name| origin.folder().join(name)).collect();
    }
    let sidecars = [Sidecar::Header, Sidecar::Projection, Sidecar::World, Sidecar::Auxiliary, Sidecar::Mask];
    sidecars.into_iter().filter_map(|sidecar| origin.find(sidecar)).collect()
}
