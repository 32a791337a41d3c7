//! Builds, runs, packs, tests and measures Belvedere: `cargo xtask COMMAND`.

mod bench;
mod download;
mod engine;
mod layers;
mod lint;
mod log;
mod notices;
mod oldest_api;
mod package;
mod pictures;
mod platforms;
mod project;
mod shipped;
mod test;

use anyhow::{Context, Result, ensure};
use engine::Godot;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const USAGE: &str = "Usage: cargo xtask COMMAND

  demo              build and run the demo; with no display, write out/demo.png instead
  editor            build and open the project in Godot
  build             build the optimised library into addons/belvedere/bin
  install PROJECT   build the add-on and put it into another Godot project
  package [FOLDER]  write the add-on as a zip under dist, with this machine's library or those in FOLDER
  test [SUITE [NAME]]
                    run all tests, or one suite: core, runtime, editor, render or package
  lint              check formatting, clippy, gdlint, GDScript's types, and that scripts suit the oldest Godot
  platforms [NAME]  run the Rust tests for arm64 under qemu, and for windows under Wine
  bench [NAME]      measure speed and memory
  art               make the shipped textures and meshes, and the demo, again
  pictures [NAME]   retake the manual's pictures

Godot comes from $GODOT, then PATH, and is otherwise installed privately.";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let argument = |index: usize| arguments.get(index).map(String::as_str);
    let result = match argument(0) {
        Some("build") => build(),
        Some("demo") => demo(),
        Some("editor") => {
            open_project().and_then(|godot| run(godot.command(&root()).arg("--editor").args(&arguments[1..])))
        }
        Some("test") => test::run(argument(1), argument(2)),
        Some("install") => package::install(argument(1).map(Path::new)),
        Some("package") => package::package(argument(1).map(Path::new)).map(drop),
        Some("pictures") => pictures::run(argument(1)),
        Some("platforms") => platforms::run(argument(1)),
        Some("art") => art(),
        Some("lint") => lint::run(),
        Some("bench") => bench::run(argument(1)),
        Some("help" | "--help" | "-h") => {
            println!("{USAGE}");
            Ok(())
        }
        _ => Err(anyhow::anyhow!(USAGE)),
    };
    result.map_or_else(
        |error| {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap_or(Path::new(".")).to_owned()
}

fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("rust/target".into()))
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command.status().with_context(|| format!("Could not start {program}. Is it installed?"))?;
    ensure!(status.success(), "{program} failed ({status}).");
    Ok(())
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root()).args(arguments.split(' '));
    // `cargo run` sets these for this program, and build scripts that watch them would run again.
    for (name, _) in std::env::vars_os().filter(|(name, _)| {
        ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix))
    }) {
        command.env_remove(name);
    }
    command
}

/// The name of this machine's library in the add-on.
fn library_name() -> String {
    let architecture = if cfg!(all(target_os = "linux", target_arch = "aarch64")) { ".arm64" } else { "" };
    format!("{DLL_PREFIX}belvedere{architecture}{DLL_SUFFIX}")
}

/// Returns the library's path. One that is `portable` ignores the user's own flags, such as `target-cpu=native`.
fn compile(portable: bool) -> Result<PathBuf> {
    let mut command = cargo("build --release --locked --package belvedere-godot");
    run(command.envs(portable.then_some(("CARGO_ENCODED_RUSTFLAGS", ""))))?;
    Ok(target().join("release").join(format!("{DLL_PREFIX}belvedere{DLL_SUFFIX}")))
}

fn build() -> Result<()> {
    project::replace(&root().join("addons/belvedere/bin").join(library_name()), &std::fs::read(compile(false)?)?)
}

/// Builds the library, and makes the repository ready to open as a project.
fn open_project() -> Result<Godot> {
    build()?;
    project::register_extension(&root())?;
    Godot::find()
}

fn demo() -> Result<()> {
    let mut command = open_project()?.command(&root());
    if !engine::has_display() {
        command.arg("--headless");
    }
    run(&mut command)
}

fn art() -> Result<()> {
    let godot = open_project()?;
    let scripts = ["styles", "ground", "props", "models", "demo"].map(|part| format!("res://art/make_{part}.gd"));
    scripts.iter().try_for_each(|script| run(godot.command(&root()).args(["--headless", "--script", script])))
}
