//! Installs a private Godot into the user's cache. Nothing else on the system changes.

use crate::engine::is_usable;
use crate::run;
use anyhow::{Context, Result, bail, ensure};
use std::path::PathBuf;
use std::process::{Command, Stdio};

const RELEASE: &str = "4.6.3-stable";

pub fn cache() -> Result<PathBuf> {
    let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let base = variable("XDG_CACHE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(|| Some(variable("HOME")?.join(".cache")));
    Ok(base.context("there is no home folder to install into")?.join("belvedere"))
}

pub fn private_godot() -> Result<PathBuf> {
    let is_debian =
        std::fs::read_to_string("/etc/os-release").is_ok_and(|release| release.lines().any(|line| line == "ID=debian"));
    if is_debian {
        match from_debian() {
            Ok(program) => return Ok(program),
            Err(error) => eprintln!("Debian's Godot could not be unpacked ({error:#}), so the official one is tried."),
        }
    }
    official()
}

fn from_debian() -> Result<PathBuf> {
    let folder = cache()?.join("godot-debian");
    run(Command::new("bash")
        .args(["-c", include_str!("debian-godot.sh"), "debian-godot.sh"])
        .arg(&folder)
        .stdout(Stdio::null()))?;
    ensure!(is_usable(&folder.join("godot")), "it is too old");
    Ok(folder.join("godot"))
}

fn official() -> Result<PathBuf> {
    let named = |platform: &str| format!("Godot_v{RELEASE}_{platform}");
    let (archive, program) = match (std::env::consts::OS, std::env::consts::ARCH) {
        ("linux", "x86_64") => (named("linux.x86_64"), named("linux.x86_64")),
        ("linux", "aarch64") => (named("linux.arm64"), named("linux.arm64")),
        ("windows", "x86_64") => (named("win64.exe"), named("win64_console.exe")),
        ("macos", _) => (named("macos.universal"), "Godot.app/Contents/MacOS/Godot".into()),
        (system, processor) => bail!("there is no official build for {system} on {processor}"),
    };
    let folder = cache()?.join(RELEASE);
    let program = folder.join(program);
    if !is_usable(&program) {
        eprintln!("Downloading Godot {RELEASE} into {}", folder.display());
        std::fs::create_dir_all(&folder)?;
        let address = format!("https://github.com/godotengine/godot/releases/download/{RELEASE}/{archive}.zip");
        run(Command::new("curl")
            .args(["--fail", "--location", "--output", "godot.zip", &address])
            .current_dir(&folder))?;
        // The tar of Windows and macOS reads zip files, and GNU's does not.
        let (tool, flags) = if cfg!(target_os = "linux") { ("unzip", "-oq") } else { ("tar", "-xf") };
        run(Command::new(tool).args([flags, "godot.zip"]).current_dir(&folder))?;
        std::fs::remove_file(folder.join("godot.zip"))?;
        ensure!(is_usable(&program), "{} does not run", program.display());
    }
    Ok(program)
}
