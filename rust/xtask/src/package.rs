//! `cargo xtask package` and `cargo xtask install`: the add-on as users get it.

use crate::project::{files_in, register_extension, replace};
use crate::{compile, library_name, notices, root};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;

const ADDON: &str = "addons/belvedere";
const LIBRARIES: [&str; 4] = ["libbelvedere.so", "libbelvedere.arm64.so", "belvedere.dll", "libbelvedere.dylib"];
/// The newest glibc that a packaged library may need: Ubuntu 22.04's.
const GLIBC: (u32, u32) = (2, 35);

/// By their paths in a project.
type Files = BTreeMap<String, Vec<u8>>;

/// With a folder, it packs the libraries that are in it instead of building this machine's. Returns the zip's path.
pub fn package(libraries: Option<&Path>) -> Result<PathBuf> {
    let files = gather(libraries)?;
    let for_linux = files.iter().filter(|(name, _)| name.ends_with(".so"));
    if let Some((major, minor)) = for_linux.filter_map(|(_, library)| newest_glibc(library)).max() {
        ensure!(
            (major, minor) <= GLIBC,
            "The library needs glibc {major}.{minor}, and a package may need {}.{} at most. Build it on an older \
             system, such as Ubuntu 22.04, or use `cargo xtask install` for this machine.",
            GLIBC.0,
            GLIBC.1
        );
    }
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in &files {
        let mode = if name.contains("/bin/") { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(bytes)?;
    }
    let path = root().join(format!("dist/belvedere-{}.zip", env!("CARGO_PKG_VERSION")));
    replace(&path, &zip.finish()?.into_inner())?;
    replace(&root().join("dist/.gdignore"), &[])?;
    println!("Wrote {}", path.display());
    Ok(path)
}

/// Files that are there already are replaced, and any others are left alone.
pub fn install(project: Option<&Path>) -> Result<()> {
    let project = project.context("Name the project to install into: cargo xtask install PROJECT")?;
    let project = if project.ends_with("project.godot") { &project.with_file_name(".") } else { project };
    ensure!(
        project.join("project.godot").is_file(),
        "{} has no project.godot. Name the folder of a Godot project.",
        project.display()
    );
    ensure!(
        project.join(ADDON).canonicalize().ok() != Some(root().join(ADDON).canonicalize()?),
        "That project uses this checkout's own add-on. Run `cargo xtask build` instead."
    );
    gather(None)?.iter().try_for_each(|(name, bytes)| replace(&project.join(name), bytes))?;
    register_extension(project)?;
    println!(
        "Installed into {}. Open it, or restart Godot, and tick Belvedere under Project Settings > Plugins.",
        project.display()
    );
    Ok(())
}

fn gather(libraries: Option<&Path>) -> Result<Files> {
    let mut files = Files::new();
    let mut add = |name: &str, from: &Path| -> Result<()> {
        files.insert(
            format!("{ADDON}/{name}"),
            fs::read(from).with_context(|| format!("Could not read {}", from.display()))?,
        );
        Ok(())
    };
    for (from, to) in [(ADDON, ""), ("docs", "docs/")] {
        for name in files_in(&root().join(from))?.into_iter().filter(|name| !name.starts_with("bin/")) {
            add(&format!("{to}{name}"), &root().join(from).join(name))?;
        }
    }
    ["LICENSE", "README.md"].into_iter().try_for_each(|name| add(name, &root().join(name)))?;
    match libraries {
        None => add(&format!("bin/{}", library_name()), &compile(true)?)?,
        Some(folder) => {
            let found: Vec<_> = LIBRARIES.into_iter().filter(|name| folder.join(name).is_file()).collect();
            ensure!(
                !found.is_empty(),
                "{} holds no library. Put in it any of: {}.",
                folder.display(),
                LIBRARIES.join(", ")
            );
            found.into_iter().try_for_each(|name| add(&format!("bin/{name}"), &folder.join(name)))?;
        }
    }
    files.insert(format!("{ADDON}/THIRD_PARTY.txt"), notices::text()?.into());

    // Godot then says that a platform has no library, rather than that a file is missing.
    let manifest = format!("{ADDON}/belvedere.gdextension");
    let is_absent = |line: &str| {
        LIBRARIES
            .iter()
            .any(|name| line.contains(&format!("bin/{name}")) && !files.contains_key(&format!("{ADDON}/bin/{name}")))
    };
    let kept: String =
        String::from_utf8_lossy(&files[&manifest]).split_inclusive('\n').filter(|line| !is_absent(line)).collect();
    files.insert(manifest, kept.into());
    Ok(files)
}

/// The highest of the symbol versions that a library names.
fn newest_glibc(library: &[u8]) -> Option<(u32, u32)> {
    let version = |text: &[u8]| {
        let mut numbers =
            str::from_utf8(text.strip_prefix(b"GLIBC_")?).ok()?.split('.').map(|number| number.parse().ok());
        numbers.next()?.zip(numbers.next()?)
    };
    library.split(|&byte| byte == 0).filter_map(version).max()
}

#[cfg(test)]
mod tests {
    use super::{install, newest_glibc};

    #[test]
    fn glibc_versions_compare_as_numbers() {
        assert_eq!(newest_glibc(b"\0GLIBC_2.4\0GLIBC_2.39\0GLIBC_PRIVATE\0GLIBC_2.2.5\0"), Some((2, 39)));
    }

    #[test]
    fn only_another_godot_project_is_installed_into() {
        let empty = tempfile::tempdir().unwrap();
        assert!(install(Some(empty.path())).unwrap_err().to_string().contains("has no project.godot"));
        assert!(install(Some(&crate::root())).unwrap_err().to_string().contains("cargo xtask build"));
        assert_eq!(empty.path().read_dir().unwrap().count(), 0);
    }
}
