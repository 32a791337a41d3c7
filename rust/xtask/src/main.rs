//! Builds, runs, tests and measures Belvedere: `cargo xtask COMMAND`.

mod bench;
mod engine;
mod install;
mod lint;
mod log;
mod project;
mod test;

use anyhow::{Context, Result, bail, ensure};
use engine::Godot;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

const USAGE: &str = "Usage: cargo xtask COMMAND

  demo              build and run the demo; with no display, write out/demo.png instead
  editor            build and open the project in Godot
  build             build the optimised library into addons/belvedere/bin
  test [SUITE [NAME]]
                    run all tests, or one suite: core, runtime, editor or render
  lint              check formatting, clippy, gdlint and GDScript's types
  bench [NAME]      measure speed and memory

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
    for (name, _) in std::env::vars_os()
        .filter(|(name, _)| ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|own| name.to_string_lossy().starts_with(own)))
    {
        command.env_remove(name);
    }
    command
}

fn build() -> Result<()> {
    run(&mut cargo("build --release --locked --package belvedere-godot"))?;
    let name = format!("{}belvedere{}", std::env::consts::DLL_PREFIX, std::env::consts::DLL_SUFFIX);
    let (built, folder) = (target().join("release").join(&name), root().join("addons/belvedere/bin"));
    if std::fs::read(folder.join(&name)).ok() == Some(std::fs::read(&built)?) {
        return Ok(());
    }
    // Writing over a library that an editor has loaded would crash it; a rename leaves the old one mapped.
    std::fs::create_dir_all(&folder)?;
    std::fs::copy(&built, folder.join("new.tmp"))?;
    if let Err(error) = std::fs::rename(folder.join("new.tmp"), folder.join(&name)) {
        bail!("Could not replace {name}: {error}. Close Godot, and build again.");
    }
    Ok(())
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
